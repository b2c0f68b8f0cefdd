package main

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// stop answers a Stop hook, and returns the reason that the agent is given.
func (p *project) stop(input obj) string {
	p.Helper()
	data, _ := json.Marshal(input)
	cmd := p.process("hook")
	cmd.Stdin = bytes.NewReader(data)
	out, err := cmd.Output()
	p.check(err)
	if len(out) == 0 {
		return ""
	}
	var answer map[string]string
	if err := json.Unmarshal(out, &answer); err != nil || len(answer) != 2 || answer["decision"] != "block" {
		p.Fatalf("the answer is %s", out)
	}
	return answer["reason"]
}

func (p *project) expectObjection(input obj, want string) {
	p.Helper()
	if got := p.stop(input); !strings.Contains(got, want) || want == "" && got != "" {
		p.Errorf("%v: the agent is told %q, want %q", input, got, want)
	}
}

func TestTheStopHookSaysWhatToRunOnceForARequest(t *testing.T) {
	p := newProject(t)
	for tools, want := range map[string]string{"EP": "", "EPE": "Run `go test ./...` now", "EF": "Fix what failed", "E": "Run the project's checks"} {
		claude := (&agentLog{project: p, id: "claude-" + tools}).claudeTurn(tools)
		p.store("CLAUDE_CONFIG_DIR", "projects/kiln/"+claude.id+".jsonl", claude.bytes())
		codex := p.codexLog("codex-"+tools, obj{}).codexTurn(tools, 100)
		p.store("CODEX_HOME", "sessions/2026/01/02/rollout-1-"+codex.id+".jsonl", codex.bytes())
		for _, id := range []string{claude.id, codex.id} {
			p.expectObjection(obj{"session_id": id, "stop_hook_active": true}, "")
			p.expectObjection(obj{"session_id": id, "transcript_path": nil, "last_assistant_message": nil}, want)
			p.expectObjection(obj{"session_id": id, "last_assistant_message": "I repeat that the tests pass."}, "")
		}
	}
	log, input := p.session("s").work(false), obj{"session_id": "s", "transcript_path": ""}
	p.expectObjection(input, "Fix what failed")
	log.ask("What is a kiln?").answer("An oven.")
	p.expectObjection(input, "")
	log.work(false)
	p.expectObjection(input, "Fix what failed")
	log.ask("Rename it").edit("a.go").answer("Done.")
	p.expectObjection(input, "")
}

func TestTheStopHookTakesTheAnswerThatTheLogLacks(t *testing.T) {
	p := newProject(t)
	log := (&agentLog{project: p, id: "s"}).claudeTurn("EPE")
	whole := log.bytes()
	log.records = log.records[:len(log.records)-1]
	input := obj{"transcript_path": p.path("s.jsonl"), "last_assistant_message": "I have not run the tests again."}
	p.put("s.jsonl", string(whole))
	p.expectObjection(input, "")
	p.put("s.jsonl", string(log.bytes())+`{"type":"assist`)
	input["last_assistant_message"] = "All tests pass."
	p.expectObjection(input, "`ramp.go` changed after it")
}

func TestTheStopHookCountsTheRunsOfSubagents(t *testing.T) {
	p := newProject(t)
	parent := p.session("s").ask("Fix the ramp").edit("ramp.go").call("subagent", obj{"prompt": "Test it"}, "started subagent helper")
	helper := p.session("helper", obj{"parentSession": "s", "origin": "subagent"}).ask("Test it")
	for range 3 {
		helper.test(false)
	}
	helper.answer("It fails.")
	for range 3 {
		parent.call("read", obj{"file_path": "ramp.go"}, "package kiln")
	}
	parent.answer("All tests pass.")
	p.expectObjection(obj{"session_id": "s"}, "`go test ./...` failed")
}

func TestTheStopHookAlwaysExitsZero(t *testing.T) {
	p := newProject(t)
	p.put("not-a-log", "\x00\x01")
	for _, input := range []obj{{}, {"session_id": "../s"}, {"transcript_path": p.path("not-a-log")}, {"transcript_path": 7}, {"cwd": "/no/such"}} {
		p.expectObjection(input, "")
	}
	p.put("clearai.yaml", "title: [\n")
	p.expectObjection(obj{"session_id": "s"}, "")
	p.check(p.process("hook", "--no-such-flag", "word").Run())
}

// hookedProject is a git repository in which clearai is on the PATH.
type hookedProject struct{ *project }

func newHookedProject(t *testing.T) hookedProject {
	t.Helper()
	if _, err := exec.LookPath("git"); err != nil || runtime.GOOS == "windows" {
		t.Skip("needs git and sh")
	}
	p := hookedProject{newProject(t)}
	self, err := os.Executable()
	p.check(err)
	p.check(os.Symlink(self, filepath.Join(p.home, "clearai")))
	p.sh("git config --global user.name dev; git config --global user.email dev@example.org; git init -qb main; echo a >a; git add a; git commit -qm a")
	return p
}

// sh runs a script that must succeed, and returns what it printed.
func (p hookedProject) sh(script string) string {
	p.Helper()
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir = p.dir
	cmd.Env = []string{asCommand + "=1", "GIT_CONFIG_NOSYSTEM=1", "GIT_EDITOR=true", "PATH=" + p.home + ":" + os.Getenv("PATH")}
	for name, value := range homeEnv(p.home) {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	out, err := cmd.CombinedOutput()
	if err != nil {
		p.Fatalf("%s: %v\n%s", script, err, out)
	}
	return string(out)
}

// expectSavedBy starts a session, and wants the script's commit to hold it and
// to leave nothing of the saved logs behind.
func (p hookedProject) expectSavedBy(id, script string) {
	p.Helper()
	p.session(id).ask("Describe the " + id).answer("It is hot.")
	p.sh(script + "\ngit grep -q 'Describe the " + id + "' HEAD; test -z \"$(git status --porcelain -- '*.clearai/*')\"")
}

func TestTheGitHookSavesInEveryKindOfCommit(t *testing.T) {
	p := newHookedProject(t)
	p.sh("clearai init --hooks")
	before := p.files(p.dir)
	p.sh("clearai init --hooks")
	p.expectSameFiles(p.files(p.dir), before)
	if said := p.sh("git add -A; git commit -qm 'With no session'"); said != "" {
		t.Errorf("with no session the hook said %q", said)
	}
	p.expectSavedBy("plain", "echo b >a; git add a; git commit -qm b")
	p.expectSavedBy("all", "echo c >a; git commit -qam c")
	p.expectSavedBy("path", "echo d >a; echo e >e; git add e; git commit -qm d a; git diff --cached --name-only | grep -qx e")
	p.expectSavedBy("amend", "git commit -q --amend --no-edit")
	p.sh("git worktree add -q ../other")
	other := hookedProject{&project{T: t, dir: p.path("../other"), home: p.home}}
	other.expectSavedBy("worktree", "echo f >a; git commit -qm f a")

	p.session("late").ask("Describe the glaze").answer("It is blue.")
	p.sh(`echo g >a; git commit -qnam g; git merge -q other || true; echo h >a; git commit -qam Merge
		GIT_SEQUENCE_EDITOR="sed -i.old 1s/pick/edit/" git rebase -qi HEAD~2; git commit -q --amend --no-edit
		if git grep -q glaze HEAD main; then exit 1; fi; git rebase --abort`)
}

func TestTheGitHookNeverStopsACommit(t *testing.T) {
	p := newHookedProject(t)
	p.sh("clearai init --hooks")
	p.store("CLAUDE_CONFIG_DIR", "projects/kiln/s.jsonl", append((&agentLog{project: p.project, id: "s"}).claudeTurn("EP").bytes(), "{\x00\n{}\n"...))
	for _, fault := range []string{"true", "echo .clearai >.gitignore", "echo 'title: [' >clearai.yaml", "rm ~/clearai; PATH=$(dirname $(command -v git)):/bin"} {
		p.sh(fault + "; git commit -q --allow-empty -m again")
	}
}

func TestTheGitHookKeepsTheHookThatIsThere(t *testing.T) {
	const old = `printf '%s\n' '#!/bin/sh -eu' 'basename "$0" >>~/ran' 'exec test ! -e ~/refuse' >$hook; chmod +x $hook;`
	for name, setup := range map[string]string{
		"a script":         "hook=.git/hooks/pre-commit;" + old,
		"another language": "hook=.git/hooks/pre-commit;" + old + "ln -s /bin/sh ~/other; sed -i.old \"1s|.*|#!$HOME/other|\" $hook",
		"a link":           "hook=all-hooks;" + old + "ln -s ../../all-hooks .git/hooks/pre-commit",
		"core.hooksPath":   "mkdir tools; git config core.hooksPath tools; hook=tools/pre-commit;" + old,
		"a shared folder":  `mkdir ~/h; git config -f ~/more core.hooksPath '~/h'; git config --global include.path more; hook=~/h/pre-commit;` + old,
	} {
		t.Run(name, func(t *testing.T) {
			p := newHookedProject(t)
			p.sh("mkdir -p .git/hooks;" + setup + "\nclearai init --hooks; clearai init --hooks")
			p.expectSavedBy("kiln", "git commit -q --allow-empty -m b")
			p.sh(`test $(grep -c ^pre-commit ~/ran) = 1; touch ~/refuse; if git commit -q --allow-empty -m c; then exit 1; fi; rm ~/refuse`)
			p.session("other", obj{"cwd": filepath.Join(p.home, "other-project")}).work(true)
			p.sh("git init -q ~/other-project; cd ~/other-project; git commit -q --allow-empty -m a; test ! -e .clearai")
		})
	}
}

func TestTheGitHookServesAProjectBelowTheTop(t *testing.T) {
	p := newHookedProject(t)
	p.sh(`mkdir "jo's kiln"; clearai -C "jo's kiln" init --hooks`)
	p.dir = p.path("jo's kiln")
	p.expectSavedBy("kiln", "echo b >../a; git commit -qm b ../a")
}

func TestHooksNeedARepositoryAndValidSettings(t *testing.T) {
	p := newProject(t)
	p.expect(2, "init --hooks", "not in a git repository")
	p.commit("Start")
	p.put(".claude/settings.json", "{\n  // mine\n}")
	p.expect(2, "init --hooks", "settings.json: line 2 is not valid JSON", "hooks.json")
	if got := p.files(p.path(".claude"))["settings.json"]; got != "{\n  // mine\n}" {
		t.Errorf("the settings became %q", got)
	}
}
