package main

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
)

// checkpoint is one session in one checkpoint; a nil log is missing.
type checkpoint struct {
	id, session string
	log         []byte
}

// pushCheckpoints makes the checkpoint branch as a clone has it. Each checkpoint
// is a minute later than the one before.
func (p *project) pushCheckpoints(list ...checkpoint) {
	p.Helper()
	branch := p.in(p.TempDir())
	branch.gitAt(0, "init", "-b", "all")
	for n, c := range list {
		folder := fmt.Sprintf("%s/%s/%d/", c.id[:2], c.id[2:], n)
		branch.put(folder+"../metadata.json", `{"sessions": []}`)
		branch.put(folder+"metadata.json", fmt.Sprintf(`{"session_id": %q, "created_at": %q, "files_touched": ["src/ramp.go"]}`, c.session, stampAt(60*n)))
		if c.log != nil {
			branch.put(folder+"full.jsonl", string(c.log))
		}
	}
	branch.commitAllAt(0, "Checkpoints")
	p.gitAt(0, "fetch", branch.dir, "+all:refs/remotes/origin/entire/checkpoints/v1")
}

const (
	firstCheckpoint  = "1a2b3c4d5e6f"
	secondCheckpoint = "2a2b3c4d5e6f"
	thirdCheckpoint  = "3a2b3c4d5e6f"
)

func (p *project) commitNaming(second int, subject, checkpoint string) {
	p.commitAllAt(second, subject+"\n\nEntire-Checkpoint: "+checkpoint)
}

func TestSessionsOnTheCheckpointBranch(t *testing.T) {
	p := teamProject(t)
	log := p.in("/home/wrenna/kiln/src").claudeSession("teammate").claudeTurn("EP")
	early := log.bytes()
	log.claudeTurn("EP")
	p.pushCheckpoints(
		checkpoint{firstCheckpoint, "2026-03-04-teammate", early}, checkpoint{secondCheckpoint, "teammate", log.bytes()},
		checkpoint{thirdCheckpoint, "lost-log", nil},
		checkpoint{"4a2b3c4d5e6f", "other-1", []byte("{\n\"messages\": []\n}")}, checkpoint{"4a2b3c4d5e6f", "other-2", []byte("{\"messages\": [1]}")})
	p.commitNaming(-30, "Before any log", thirdCheckpoint)
	p.commitNaming(5, "First", firstCheckpoint)
	p.commitNaming(60, "Second\n\n"+strings.Repeat("A long message. ", 2000), secondCheckpoint)
	p.commitNaming(70, "Unknown", "ffffffffffff")

	l := p.expectSessionsFrom("teammate checkpoints")
	var ties []string
	for _, c := range l.Commits {
		if c.Session != "" && !c.Inferred {
			ties = append(ties, fmt.Sprint(c.Subject, ": ", c.Session, " ", c.Turn))
		}
	}
	if want := []string{"Before any log: lost-log 0", "First: teammate 1", "Second: teammate 2"}; !slices.Equal(ties, want) {
		t.Errorf("the ties are %q", ties)
	}
	if s := l.Sessions[0]; s.Turns != 2 || s.Activity.Files[0].Name != "src/ramp.go" || len(l.Diagnostics) != 2 {
		t.Errorf("it has %d turns and edited %v, with the diagnostics %v", s.Turns, s.Activity.Files, l.Diagnostics)
	}
	p.expect(0, "build --exclude checkpoints", "1 session", "lack 1 file", "hold 2 such")
	p.expectAsCold("")
	p.expect(0, "verify clearai-site")
	p.expectNowhere([]string{"wrenna"}, p.path("clearai-site"), homeEnv(p.home)["XDG_CACHE_HOME"])
	p.try("save")
	if _, err := os.Stat(p.path(".clearai/sessions")); err == nil {
		t.Error("a session of the branch was saved")
	}
	if l := p.ledger("--exclude-session teammate"); len(l.Sessions) > 0 {
		t.Error("an excluded session was read")
	}

	// A warm build reads no blob of the branch. Without its site, a build fills the cache again.
	p.remove("clearai-site")
	p.expect(0, "build")
	for line := range strings.Lines(p.gitAt(0, "ls-tree", "-r", "origin/entire/checkpoints/v1")) {
		object := strings.Fields(line)[2]
		_ = os.Remove(p.path(".git/objects/" + object[:2] + "/" + object[2:])) // some are listed twice
	}
	p.expect(0, "build", "1 session", "lack 1 file")
	if o := p.try("build", "--no-cache"); !strings.Contains(o.stderr, "lack") || strings.Contains(o.stdout, "1 session") {
		t.Errorf("the blobs were still there: %s%s", o.stdout, o.stderr)
	}
}

func TestACheckpointsFindingsCountWhereItsCommitsDo(t *testing.T) {
	p := teamProject(t)
	log := p.in("/home/wrenna/kiln").claudeSession("teammate").claudeTurn("EP")
	sound := log.bytes()
	log.claudeTurn("EF")
	p.pushCheckpoints(checkpoint{firstCheckpoint, "teammate", sound}, checkpoint{secondCheckpoint, "teammate", log.bytes()})
	p.expect(0, "check")
	p.commitNaming(5, "The first turn", firstCheckpoint)
	p.expect(0, "check")
	p.commitNaming(60, "The second turn", secondCheckpoint)
	p.expect(1, "check", "refuted-claim")
	p.expect(1, "check --since HEAD~1", "refuted-claim")
	p.commitAllAt(90, "Something else")
	p.expect(0, "check --since HEAD~1")
}

func TestUntiedWorkHidesNoFinding(t *testing.T) {
	p := teamProject(t)
	onMain := func(log []byte) []byte {
		return []byte(strings.ReplaceAll(string(log), `"cwd":`, `"gitBranch":"main","cwd":`))
	}
	log := p.in("/home/wrenna/kiln").claudeSession("teammate").claudeTurn("EF")
	first := log.bytes()
	p.pushCheckpoints(checkpoint{firstCheckpoint, "teammate", onMain(first)}, checkpoint{secondCheckpoint, "teammate", onMain(log.claudeTurn("EF").bytes())})
	p.store("CLAUDE_CONFIG_DIR", "projects/any/own.jsonl", onMain(p.claudeSession("own").claudeTurn("EF").bytes()))
	expectFindings := func(want ...string) {
		t.Helper()
		var got []string
		for _, f := range p.ledger("").Findings {
			got = append(got, fmt.Sprint(f.Rule, " ", f.At.Session, " ", f.Count))
		}
		if slices.Sort(got); !slices.Equal(got, want) {
			t.Errorf("the findings are %q", got)
		}
	}
	expectFindings("failed-check own 1", "refuted-claim own 1")
	p.commitNaming(5, "The first turn", firstCheckpoint)
	expectFindings("failed-check own 1", "failed-check teammate 1", "refuted-claim own 1", "refuted-claim teammate 1")
}

func TestDamageAndRewrittenCommitsAreEachSaidOnce(t *testing.T) {
	p := teamProject(t)
	for _, hash := range []string{"1234abc", "5678def"} {
		p.session("session-"+hash).ask("Commit it").call("bash", obj{"command": "git commit -am Ramp"}, "[main "+hash+"] Ramp").answer("Committed.")
	}
	if findings := p.ledger("").Findings; len(findings) != 1 || findings[0].Count != 2 {
		t.Errorf("the findings are %+v", findings)
	}
	p.put(".git/HEAD", "")
	p.expect(1, "build --strict", ".git:1:")
}
