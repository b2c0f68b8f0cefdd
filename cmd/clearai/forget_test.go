package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAForgottenSessionStaysOut(t *testing.T) {
	p := newProject(t)
	p.session("session-0a1b2c3d").ask("Draft the resignation letter in letter.md.").answer("Drafted.")
	p.session("helper", obj{"parentSession": "session-0a1b2c3d", "origin": "subagent"}).ask("Proofread the resignation letter.").answer("Fine.")
	p.session("kept").work(true)
	p.expect(0, "save", "3 added")
	p.expect(0, "build")
	p.expect(2, "save --forget ffffff", "no session")
	p.expect(0, "save --forget 0a1b2c3d", "2 saved files removed", "git history still holds")
	p.expect(0, "save", "0 added")
	p.expect(0, "build", "1 session")
	p.expectNowhere([]string{"resignation"}, p.dir, homeEnv(p.home)["XDG_CACHE_HOME"])
}

// claudeLog writes a Claude Code log with one turn for each prompt. A prompt's
// records have the same ids in every log, as they do when a session is resumed.
func (p *project) claudeLog(id string, prompts ...string) string {
	var log strings.Builder
	parent := ""
	for turn, prompt := range prompts {
		for i, message := range []obj{
			{"role": "user", "content": prompt},
			{"role": "assistant", "id": "note " + prompt[:9], "content": text("A note on: " + prompt), "stop_reason": "tool_use"},
			{"role": "assistant", "id": "call " + prompt[:9], "content": []obj{{"type": "tool_use", "id": "c", "name": "Glob", "input": obj{}}}},
			{"role": "assistant", "id": "answer " + prompt[:9], "content": text("An answer to: " + prompt)},
		} {
			uuid := fmt.Sprintf("%x-%d", prompt[:9], i)
			at := fmt.Sprintf("2026-11-03T10:%02d:%02d.%03dZ", turn, i, len(prompt))
			record := obj{"type": message["role"], "sessionId": id, "uuid": uuid, "parentUuid": parent, "cwd": p.dir, "timestamp": at, "message": message}
			p.check(json.NewEncoder(&log).Encode(record))
			parent = uuid
		}
	}
	file := filepath.Join(homeEnv(p.home)["CLAUDE_CONFIG_DIR"], "projects", "kiln", id+".jsonl")
	p.check(os.MkdirAll(filepath.Dir(file), 0o777))
	p.check(os.WriteFile(file, []byte(log.String()), 0o666))
	return file
}

const (
	privatePrompt = "Draft the resignation letter."
	laterPrompt   = "Describe the kiln's shelves."
)

func TestForgettingReachesResumedSessionsAlsoLater(t *testing.T) {
	p := newProject(t)
	first := p.claudeLog("first-session", privatePrompt)
	p.claudeLog("second-session", privatePrompt, laterPrompt)
	p.expect(0, "save", "2 added")
	p.check(os.Remove(first))
	p.expect(0, "save --forget first-session", "removed from the saved session second-session")
	p.expectNowhere([]string{"resignation"}, p.path(".clearai"))
	p.expectSaved(laterPrompt)

	p.claudeLog("third-session", privatePrompt, "List the glazes that we stock.")
	p.expect(0, "save --transcripts full", "1 added")
	p.expect(0, "build --strict", "2 sessions")
	p.expectNowhere([]string{"resignation"}, p.dir, homeEnv(p.home)["XDG_CACHE_HOME"])

	p.put(".clearai/forgotten", "")
	p.expect(0, "fold", "resignation")
}

func TestForgettingAResumedSessionKeepsTheOneThatItResumed(t *testing.T) {
	p := newProject(t)
	p.claudeLog("first-session", laterPrompt)
	p.claudeLog("second-session", laterPrompt, privatePrompt)
	p.expect(0, "save")
	p.expect(0, "save --forget second-session", "first-session, which is kept")
	p.expectNowhere([]string{"resignation"}, p.path(".clearai"))
	p.expectSaved(laterPrompt)
}

func TestForgettingReachesWhatAForkInherited(t *testing.T) {
	p := newProject(t)
	p.session("parent").ask(privatePrompt).answer("Drafted.")
	fork := p.session("fork", obj{"parentSession": "parent", "isSeeded": true}).ask(privatePrompt).answer("Drafted.")
	fork.event("session/end-seed", obj{"inherited": true})
	fork.ask(laterPrompt).answer("There are four.")
	p.expect(0, "save --transcripts full")
	p.expect(0, "save --forget parent")
	p.expect(0, "build", "1 session")
	p.expectNowhere([]string{"resignation"}, p.dir)
	p.expectSaved(laterPrompt)
}
