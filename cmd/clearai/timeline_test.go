package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"clearai/fold/ledger"
	"clearai/ingest/projectinfo"
)

// repository runs the real git program on a project.
type repository struct {
	*project
	author string
	env    []string
}

func (p *project) repository(author string, env ...string) repository {
	p.Helper()
	if _, err := exec.LookPath("git"); err != nil {
		p.Skip("git is not installed")
	}
	return repository{p, author, env}
}

// git runs a command at a second of the sessions' time; each of their events takes one.
func (r repository) git(second int, args ...string) string {
	r.Helper()
	cmd := exec.Command("git", append([]string{"-c", "user.name=" + r.author, "-c", "user.email=" + r.author + "@local"}, args...)...)
	date := fmt.Sprint(logStart/1000+second, " +0000")
	cmd.Dir = r.dir
	cmd.Env = slices.Concat(os.Environ(), r.env, []string{"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1", "GIT_AUTHOR_DATE=" + date, "GIT_COMMITTER_DATE=" + date})
	out, err := cmd.CombinedOutput()
	if err != nil {
		r.Fatalf("git %s: %v\n%s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

func (r repository) change(second int, subject, file string) string {
	r.Helper()
	r.put(file, subject+"\n")
	r.git(second, "add", file)
	r.git(second, "commit", "-m", subject)
	return r.git(second, "rev-parse", "--short", "HEAD")
}

func expectTimeline(t *testing.T, l *ledger.Ledger, want ...string) {
	t.Helper()
	var got []string
	for _, c := range l.Commits {
		line := fmt.Sprint(c.Repo, " ", c.Role, " ", c.Session, " ", c.Step)
		if c.Turn > 0 {
			line += fmt.Sprint(" turn ", c.Turn)
		}
		if c.Inferred {
			line += " inferred"
		}
		if c.Unresolved {
			line += " unresolved " + c.Hash
		}
		for _, f := range c.Files {
			line += fmt.Sprintf(" %s:%d", f.Path, len(f.Calls))
		}
		got = append(got, strings.Join(strings.Fields(line), " "))
	}
	if !slices.Equal(got, want) {
		t.Errorf("timeline:\n got %s\nwant %s", strings.Join(got, "\n     "), strings.Join(want, "\n     "))
	}
}

func TestTimelineOfAPlainSession(t *testing.T) {
	p := newProject(t)
	r := p.repository("dev")
	r.git(0, "init")
	r.change(-200, "Too old", "ramp.go")
	base := r.change(-100, "Start", "app/ramp.go")
	s := p.session("s1", obj{"cwd": p.path("app")}).work(true)
	first := r.change(s.seq, "Limit the ramp", "app/ramp.go")
	s.ask("Slow the ramp further, and commit that change.").edit("ramp.go").edit("ramp.go")
	own := r.change(s.seq, "Slow the ramp", "app/ramp.go")
	s.call("bash", obj{"command": "git commit -am Slow"}, "[main "+own+"] Slow the ramp").
		call("bash", obj{"command": "git commit -m Lost"}, "[other abc1234] Lost").test(true).answer("All tests pass.")
	r.change(500, "By hand", "app/ramp.go")
	r.git(500, "gc")

	l := p.ledger("")
	expectTimeline(t, l, "workspace app/ramp.go:0", "workspace s1 turn 1 inferred app/ramp.go:1", "workspace s1 turn 2 app/ramp.go:2",
		"s1 turn 2 unresolved abc1234", "workspace app/ramp.go:0")
	if c := l.Claims[0]; !strings.HasPrefix(c.Commit, base) || !slices.ContainsFunc(c.Details, func(d ledger.Detail) bool { return strings.HasPrefix(d.Value, first) }) {
		t.Errorf("the first claim was made at %s and committed in %s: %+v", base, first, c)
	}
	p.expect(0, "check", "unresolved-commit", "abc1234")
	if diff := l.Commits[1].Files[0].Diff; !strings.Contains(diff, "+Limit the ramp") || p.ledger("--transcripts evidence").Commits[1].Files[0].Diff != "" {
		t.Errorf("only full transcripts hold diffs; got %q", diff)
	}

	p.expect(0, "save")
	r.git(600, "add", ".clearai")
	r.git(600, "commit", "-m", "Save")
	shallow := newProject(t)
	r.git(600, "clone", "--depth", "1", "file://"+filepath.ToSlash(p.dir), shallow.dir)
	shallow.expect(0, "check", "incomplete-history", "git fetch --unshallow")
}

func TestTimelineOfABypassLedgerWithWorldlines(t *testing.T) {
	p := newProject(t)
	// The workspace has moved since, and redaction changes its recorded name.
	const recorded = "/home/joanna/kiln"
	p.put("clearai.yaml", "folders: ["+recorded+"]\n")
	gitDir := filepath.Join(homeEnv(p.home)["DSH_HOME"], "storages", "clearai", "ledger", projectinfo.LedgerSlug(recorded))
	p.check(os.MkdirAll(gitDir, 0o777))
	r := p.repository("clearai", "GIT_DIR="+gitDir, "GIT_WORK_TREE="+p.dir)
	r.git(0, "init", "-b", "main")
	r.change(1, "clearai:旁路账本基线", "base.txt")
	delivery := r.change(2, "clearai: 交付 p-1/s1 — measure", "data.csv")
	r.change(3, "clearai: 交付 p-1/s2 — fit", "fit.py")
	for i, branch := range []string{"k-1/slow", "k-1/fast", "k-2/cold"} {
		r.git(0, "checkout", "-b", "clearai/"+branch, "main")
		r.change(20+i, "worldline clearai/"+branch+": 落选前的最后状态", "ramp.txt")
	}
	r.git(0, "checkout", "main")
	r.git(30, "merge", "--no-ff", "-m", "adopt slow — cracks 0", "clearai/k-1/slow")
	merge := r.git(0, "rev-parse", "HEAD")

	steps := []obj{{"id": "s1"}, {"id": "s2"}, {"id": "s3"}, {"id": "s4"}}
	p.session("s1", obj{"cwd": recorded}).ask("Find the best ramp for this clay.").mutate(
		obj{"t": "goal/set", "id": "g-1", "claim": "Find the ramp"},
		obj{"t": "plan/created", "id": "p-1", "goal": "g-1", "steps": steps},
		obj{"t": "git/committed", "commit": delivery, "plan": "p-1", "step": "s1", "mode": "ledger"},
		obj{"t": "fork/created", "id": "k-1", "plan": "p-1", "step": "s3", "options": []obj{{"id": "slow"}, {"id": "fast"}}},
		obj{"t": "fork/created", "id": "k-2", "plan": "p-1", "step": "s4", "options": []obj{{"id": "cold"}, {"id": "hot"}}},
	).edit("clear/worldlines/k-1/slow/ramp.txt").mutate(
		obj{"t": "fork/converged", "fork": "k-1", "winner": "slow"},
		obj{"t": "fork/merged", "fork": "k-1", "branch": "slow", "commit": merge, "mode": "merged"},
		obj{"t": "plan/voided", "plan": "p-1", "step": "s4"},
		obj{"t": "plan/closed", "plan": "p-1"},
	).answer("Slow is best.")

	l := p.ledger("")
	for i := range l.Commits {
		l.Commits[i].Turn = 0
	}
	expectTimeline(t, l, "ledger baseline base.txt:0", "ledger delivery s1 s1 data.csv:0", "ledger delivery s1 s2 fit.py:0",
		"ledger worldline s1 s3 ramp.txt:1", "ledger worldline s1 s3 ramp.txt:0", "ledger orphan s1 s4 ramp.txt:0", "ledger merge s1 s3 ramp.txt:0")

	p.expect(0, "save")
	p.check(os.RemoveAll(filepath.Join(homeEnv(p.home)["DSH_HOME"], "sessions")))
	if saved := p.ledger(""); len(saved.Commits) != len(l.Commits) {
		t.Errorf("the saved session finds %d commits of the ledger, want %d", len(saved.Commits), len(l.Commits))
	}

	p.check(os.RemoveAll(gitDir))
	p.expect(0, "check", "unresolved-commit", "no bypass ledger")
}

func TestTimelineOfTheCorpusShop(t *testing.T) {
	corpus := os.Getenv("CLEARAI_CORPUS")
	if corpus == "" {
		t.Skip("CLEARAI_CORPUS is not set")
	}
	p := newProject(t)
	p.repository("dev").git(0, "clone", "-b", "main", filepath.Join(corpus, "dsh", "workspaces", "shop.bundle"), ".")
	p.put("clearai.yaml", "folders: [/home/dev/shop]\n")
	expectTimeline(t, p.ledger(filepath.Join(corpus, "dsh", "homes", "0.1.0-rc.8")),
		"workspace package.json:0 src/cart.js:0 test/cart.test.js:0",
		"workspace session-58bcbcc7-d08e-465b-a35c-518d93758419 turn 1 src/cart.js:1",
		"workspace session-015979df-f960-44f9-9102-cad85a55d0d9 turn 6 CHANGELOG.md:1 src/cart.js:2 src/tax.js:2 test/cart.test.js:1")
}
