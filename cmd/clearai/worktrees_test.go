package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"clearai/fold/ledger"
)

// gitAt runs git in the project, some seconds after the logs began.
func (p *project) gitAt(second int, args ...string) string {
	p.Helper()
	if _, err := exec.LookPath("git"); err != nil {
		p.Skip("git is not installed")
	}
	cmd := exec.Command("git", append([]string{"-C", p.dir, "-c", "user.name=Jo", "-c", "user.email=jo@example.org"}, args...)...)
	cmd.Env = append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_AUTHOR_DATE="+stampAt(second), "GIT_COMMITTER_DATE="+stampAt(second))
	out, err := cmd.CombinedOutput()
	if err != nil {
		p.Fatalf("git %s: %v\n%s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

func (p *project) commitAllAt(second int, message string) {
	p.Helper()
	p.gitAt(second, "add", "-A")
	p.gitAt(second, "commit", "--allow-empty", "-m", message)
}

// teamProject is a repository with one commit, which is tagged as base.
func teamProject(t *testing.T) *project {
	t.Helper()
	p := newProject(t)
	p.gitAt(-60, "init", "-b", "main")
	p.put("ramp.go", "1\n")
	p.put(".gitignore", ".claude/\nprivate/\n")
	p.commitAllAt(-60, "Start")
	p.gitAt(-60, "tag", "base")
	return p
}

// in is the same machine, seen from another folder.
func (p *project) in(dir string) *project {
	if !filepath.IsAbs(dir) {
		dir = p.path(dir)
	}
	return &project{T: p.T, dir: dir, home: p.home}
}

func (p *project) claudeSession(id string) *agentLog { return &agentLog{project: p, id: id} }

// writing makes the log's edits write a line that a commit can be matched by.
func (l *agentLog) writing(line string) []byte {
	return []byte(strings.ReplaceAll(string(l.bytes()), `"new_string":"2"`, `"new_string":"`+line+`"`))
}

func (l *agentLog) file() { l.store("CLAUDE_CONFIG_DIR", "projects/any/"+l.id+".jsonl", l.bytes()) }

func (p *project) expectSessionsFrom(want ...string) *ledger.Ledger {
	p.Helper()
	l := p.ledger("")
	var got []string
	for _, s := range l.Sessions {
		got = append(got, strings.TrimSpace(s.ID+" "+s.From))
	}
	if slices.Sort(got); !slices.Equal(got, want) {
		p.Errorf("the sessions are %q, want %q", got, want)
	}
	return l
}

func TestWhichFoldersAreTheProject(t *testing.T) {
	p := teamProject(t)
	p.put("clearai.yaml", "folders: ['/home/*/kiln', 'D:\\Work\\kiln-*']\n")
	p.put("glaze/clearai.yaml", "")
	p.gitAt(0, "init", "private")
	p.gitAt(0, "init", ".worktrees/clone")
	for _, dir := range []string{"../beside", "trees/inner", ".worktrees/jo/deep"} {
		p.gitAt(0, "worktree", "add", "--detach", dir)
	}
	for id, dir := range map[string]string{
		"own": ".", "sub": "src", "beside": "../beside/src", "inner": "trees/inner", "deep": ".worktrees/jo/deep", "removed": ".claude/worktrees/gone",
		"pattern": "/home/al/kiln/src", "subproject": "glaze/src", "nested": "private", "clone": ".worktrees/clone", "parent": "..", "theirs": "../beside/glaze",
	} {
		p.in(dir).claudeSession(id).claudeTurn("EP").file()
	}
	p.in("../beside").put("glaze/clearai.yaml", "")
	(&project{T: t, dir: `d:\work\Kiln-2`, home: p.home}).claudeSession("windows").claudeTurn("P").file()
	managed := p.in(filepath.Join(homeEnv(p.home)["CODEX_HOME"], "worktrees", "9f", "kiln"))
	for id, commit := range map[string]string{"managed": p.gitAt(0, "rev-parse", "HEAD"), "namesake": strings.Repeat("a", 40)} {
		log := managed.in("../../"+id+"/kiln").codexLog(id, obj{"git": obj{"commit_hash": commit}}).codexTurn("P", 10)
		p.store("CODEX_HOME", "sessions/rollout-"+id+".jsonl", log.bytes())
	}
	l := p.expectSessionsFrom("beside worktree", "deep worktree", "inner worktree", "managed worktree", "own", "pattern", "removed worktree", "sub", "windows")
	for _, s := range l.Sessions {
		want := map[string]string{"beside": "src/ramp.go", "sub": "src/ramp.go", "pattern": "src/ramp.go"}[s.ID]
		if files := s.Activity.Files; len(files) > 0 && files[0].Name != want && (want != "" || files[0].Name != "ramp.go") {
			t.Errorf("%s edited %s", s.ID, files[0].Name)
		}
	}
	p.expectAsCold("")
	p.gitAt(0, "init", "src")
	p.gitAt(0, "worktree", "remove", "--force", "../beside")
	p.expectSessionsFrom("deep worktree", "inner worktree", "managed worktree", "own", "removed worktree", "windows")
}

func TestTheHomeFolderIsNotTheProjectOfAllUnderIt(t *testing.T) {
	p := newProject(t)
	home := p.in(p.home)
	home.gitAt(0, "init")
	home.put("clearai.yaml", "")
	home.put("work/truth-table.yaml", "rows:\n  - {id: a, status: planned}\n")
	home.claudeSession("at-home").claudeTurn("P").file()
	home.in("work").claudeSession("at-work").claudeTurn("P").file()
	if l := home.expectSessionsFrom("at-home"); len(l.TruthTables) != 0 {
		t.Error("a table below the home folder was read")
	}
	home.in("work").expectSessionsFrom("at-work")
}

func TestASubfolderTakesTheProjectAbove(t *testing.T) {
	p := teamProject(t)
	p.put("clearai.yaml", "redact:\n  patterns: ['programme \\d+']\n")
	log := p.claudeSession("one").claudeTurn("EP")
	log.file()
	p.put("src/copy.jsonl", string(log.bytes()))
	src := p.in("src")
	src.expect(0, "build")
	src.expect(0, "build copy.jsonl -o here")
	src.expect(0, "verify here")
	p.expectNowhere([]string{"programme 0"}, p.path("clearai-site"), src.path("here"))
}

func TestOnlyTheTurnsThatRanInTheProjectAreKept(t *testing.T) {
	p := teamProject(t)
	away := p.in("../accounts")
	log := away.claudeSession("mover")
	errand := func() {
		log.project = away
		log.claude("user", obj{"content": "<system-reminder>ledger-of-wages</system-reminder>Sum the wages"})
		log.claude("assistant", obj{"id": fmt.Sprint("m", len(log.records)), "content": "The wages are summed."})
		log.project = p
	}
	errand()
	log.records = append(log.records, obj{"type": "ai-title", "aiTitle": "All about wages"})
	log.claudeTurn("EP")
	errand()
	log.claude("user", obj{"content": "Earlier we summed the wages."})
	log.records[len(log.records)-1]["isCompactSummary"] = true
	log.claudeTurn("P")
	log.file()
	if s := p.expectSessionsFrom("mover").Sessions[0]; s.Turns != 2 || s.Activity.Files[0].Name != "ramp.go" {
		t.Errorf("it has %d turns and edited %v", s.Turns, s.Activity.Files)
	}
	p.expectAsCold("")
	p.expect(0, "save --transcripts full")
	p.expectNowhere([]string{"wages", "accounts"}, p.path("clearai-site"), p.path(".clearai"))
	p.elsewhere().expectStandings(ledger.Supported, ledger.Supported)
}

func TestAnotherWorktreeCountsOnceItsWorkIsMerged(t *testing.T) {
	p := teamProject(t)
	p.gitAt(0, "worktree", "add", "-b", "slow", "../slow")
	slow := p.in("../slow")
	p.store("CLAUDE_CONFIG_DIR", "projects/any/theirs.jsonl", slow.claudeSession("theirs").claudeTurn("EFF").writing("rate := slowest(ramp)"))
	slow.put("ramp.go", "rate := slowest(ramp)\n")
	slow.commitAllAt(60, "Slow the ramp")
	p.claudeSession("ours").claudeTurn("EP").file()
	p.put("ramp.go", "2\n")
	p.commitAllAt(70, "Change the same file")

	p.put("truth-table.yaml", "rows:\n  - {id: ramp, status: implemented, check: go test ./...}\n")
	if row := p.ledger("").TruthTables[0].Rows[0]; row.LastCheck == ledger.CheckFailed {
		t.Error("a run on another branch fails the row")
	}
	p.remove("truth-table.yaml")
	slow.expect(1, "check", "refuted-claim")
	p.expect(0, "check")
	p.expect(0, "save")
	if l := p.elsewhere().expectSessionsFrom("ours"); len(p.ledger("").Saved.Unsaved) > 0 {
		t.Errorf("there is more to save than %v", l.Sessions)
	}
	p.gitAt(80, "merge", "-X", "theirs", "--no-edit", "slow")
	p.expect(1, "check", "refuted-claim")
	p.expect(1, "check --since base", "refuted-claim")
	p.expect(0, "check --since HEAD")
	p.expect(0, "save")
	p.elsewhere().expectSessionsFrom("ours", "theirs")
}

func TestLogsThatVanishAreNamed(t *testing.T) {
	p := teamProject(t)
	for _, id := range []string{"first-log", "second-log", "third-log"} {
		p.claudeSession(id).claudeTurn("P").file()
	}
	remove := func(id string) {
		p.check(os.Remove(filepath.Join(homeEnv(p.home)["CLAUDE_CONFIG_DIR"], "projects/any", id+".jsonl")))
	}
	idle := int(time.Since(time.UnixMilli(logStart)).Hours() / 24)
	keepFor := func(days int) {
		p.store("CLAUDE_CONFIG_DIR", "settings.json", fmt.Appendf(nil, `{"cleanupPeriodDays": %d}`, days))
	}
	expectQuiet := func(command string) {
		t.Helper()
		if o := p.expect(0, command); o.stderr != "" {
			t.Errorf("%s warned: %s", command, o.stderr)
		}
	}
	keepFor(idle + 30)
	expectQuiet("build")
	remove("first-log")
	p.expect(0, "build", "1 session that can no longer be found: first-log")
	expectQuiet("build --exclude-session second-log")
	keepFor(idle + 1)
	p.expect(0, "build", "2 unsaved sessions will be deleted soon")
	p.expect(0, "save")
	remove("second-log")
	expectQuiet("build")
}

func TestASubagentOutlivesItsOwnLog(t *testing.T) {
	p := teamProject(t)
	log := p.claudeSession("parent").claudeTurn("E")
	for _, record := range p.claudeSession("child").claudeTurn("P").records {
		log.records = append(log.records, obj{"type": "progress", "parentToolUseID": "task", "data": obj{"type": "agent_progress", "agentId": "x", "message": record}})
	}
	log.file()
	p.store("CLAUDE_CONFIG_DIR", "projects/any/parent/subagents/agent-x.jsonl", nil)
	before := p.ledger("").Sessions[0].ToolCalls
	p.check(os.RemoveAll(filepath.Join(homeEnv(p.home)["CLAUDE_CONFIG_DIR"], "projects/any/parent")))
	if after := p.ledger("").Sessions[0].ToolCalls; before != 1 || after != 2 {
		t.Errorf("the parent has %d calls beside its sub-agent's log, and %d without it", before, after)
	}
}

func TestALinkToTheProjectsLogsIsNamed(t *testing.T) {
	p := teamProject(t)
	p.claudeSession("one").claudeTurn("P").file()
	projects := filepath.Join(homeEnv(p.home)["CLAUDE_CONFIG_DIR"], "projects")
	for _, name := range []string{strings.NewReplacer("/", "-", `\`, "-", ":", "-").Replace(p.dir), "-srv-accounts"} {
		if err := os.Symlink(t.TempDir(), filepath.Join(projects, name)); err != nil {
			t.Skip(err)
		}
	}
	if o := p.expect(0, "build", "kiln:1: it is a link"); strings.Contains(o.stderr, "accounts") {
		t.Errorf("another project's folder is named: %s", o.stderr)
	}
}
