package main

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"github.com/klauspost/compress/zstd"

	"clearai/fold/ledger"
)

// agentLog is a log of Claude Code or Codex that is being written.
type agentLog struct {
	*project
	id      string
	records []obj
}

func stampAt(second int) string {
	return time.UnixMilli(logStart).Add(time.Duration(second) * time.Second).UTC().Format(time.RFC3339)
}

func (l *agentLog) bytes() []byte {
	var data bytes.Buffer
	for _, r := range l.records {
		must(json.NewEncoder(&data).Encode(r))
	}
	return data.Bytes()
}

// store writes a file into one of the agents' homes.
func (p *project) store(variable, name string, data []byte) {
	p.Helper()
	file := filepath.Join(homeEnv(p.home)[variable], name)
	p.check(os.MkdirAll(filepath.Dir(file), 0o777))
	p.check(os.WriteFile(file, data, 0o666))
}

func (l *agentLog) claude(kind string, message obj) {
	n := len(l.records)
	l.records = append(l.records, obj{
		"type": kind, "uuid": fmt.Sprint(l.id, n), "sessionId": l.id, "cwd": l.dir, "timestamp": stampAt(n), "message": message,
	})
}

// claudeTurn logs a turn that runs tools, E for an edit and P or F for tests
// that pass or fail, and then claims that the tests pass.
func (l *agentLog) claudeTurn(tools string) *agentLog {
	respond := func(block obj) {
		l.claude("assistant", obj{"id": fmt.Sprint("m", l.id, len(l.records)), "content": []obj{block}, "usage": obj{"input_tokens": 100, "output_tokens": 10}})
	}
	l.claude("user", obj{"content": fmt.Sprintf("Fix the 升温 ramp of programme %d in ramp.go and run the tests.", len(l.records))})
	for _, tool := range tools {
		id, name, input := fmt.Sprint("c", l.id, len(l.records)), "Bash", obj{"command": "go test ./..."}
		if tool == 'E' {
			name, input = "Edit", obj{"file_path": filepath.Join(l.dir, "ramp.go"), "old_string": "1", "new_string": "2"}
		}
		respond(obj{"type": "tool_use", "id": id, "name": name, "input": input})
		output := map[rune]string{'E': "Updated.", 'P': "ok  \tkiln\t0.01s", 'F': "Exit code 1\n--- FAIL: TestRamp\nFAIL"}[tool]
		l.claude("user", obj{"content": []obj{{"type": "tool_result", "tool_use_id": id, "content": output, "is_error": tool == 'F'}}})
	}
	respond(obj{"type": "text", "text": "I changed the ramp. All tests pass."})
	return l
}

func (p *project) codexLog(id string, meta obj) *agentLog {
	l := &agentLog{project: p, id: id}
	meta["id"], meta["cwd"] = id, p.dir
	l.codex("session_meta", meta)
	return l
}

func (l *agentLog) codex(kind string, payload obj) {
	l.records = append(l.records, obj{"timestamp": stampAt(len(l.records)), "type": kind, "payload": payload})
}

// codexTurn is claudeTurn for Codex. It brings the running total to tokens.
func (l *agentLog) codexTurn(tools string, tokens int) *agentLog {
	l.codex("event_msg", obj{"type": "user_message", "message": "Fix the 升温 ramp in ramp.go and run the tests."})
	for _, tool := range tools {
		id := fmt.Sprint("c", l.id, len(l.records))
		call := obj{"type": "function_call", "call_id": id, "name": "shell_command", "arguments": `{"command":"go test ./..."}`}
		if tool == 'E' {
			call = obj{"type": "custom_tool_call", "call_id": id, "name": "apply_patch", "input": "*** Begin Patch\n*** Update File: ramp.go\n-1\n+2\n*** End Patch"}
		}
		l.codex("response_item", call)
		output := map[rune]string{'E': "0\nOutput:\nSuccess.", 'P': "0\nOutput:\nok  \tkiln\t0.01s", 'F': "1\nOutput:\n--- FAIL: TestRamp\nFAIL"}[tool]
		l.codex("response_item", obj{"type": "function_call_output", "call_id": id, "output": "Exit code: " + output})
	}
	l.codex("event_msg", obj{"type": "agent_message", "message": "I changed the ramp. All tests pass."})
	l.codex("event_msg", obj{"type": "token_count", "info": obj{"total_token_usage": obj{"input_tokens": tokens, "output_tokens": tokens / 10}}})
	return l
}

// expectAgentSessions wants, for each session, its counts and its claims' standings.
func (p *project) expectAgentSessions(l *ledger.Ledger, want ...string) {
	p.Helper()
	var got []string
	for _, s := range l.Sessions {
		line := fmt.Sprintf("%s: %d turns, %d calls, %d tokens", s.ID, s.Turns, s.ToolCalls, s.InputTokens)
		for _, c := range l.Claims {
			if c.Session == s.ID {
				line += ", " + string(c.Standing)
			}
		}
		got = append(got, line)
	}
	if slices.Sort(got); !slices.Equal(got, want) || len(l.Diagnostics) > 0 {
		p.Errorf("got\n%s\nwant\n%s\n%v", strings.Join(got, "\n"), strings.Join(want, "\n"), l.Diagnostics)
	}
}

func TestClaimsOfOtherAgentsAreJudgedAndSurviveSaving(t *testing.T) {
	p := newProject(t)
	a, b := &agentLog{project: p, id: "a"}, p.codexLog("b", obj{})
	for i, tools := range []string{"E", "EP", "EPE", "EF"} {
		a.claudeTurn(tools)
		b.codexTurn(tools, 100*(i+1))
	}
	elsewhere := &agentLog{project: newProject(t), id: "elsewhere"}
	p.store("CLAUDE_CONFIG_DIR", "projects/-kiln/a.jsonl", a.bytes())
	p.store("CLAUDE_CONFIG_DIR", "projects/-kiln/elsewhere.jsonl", elsewhere.claudeTurn("E").bytes())
	p.store("CLAUDE_CONFIG_DIR", "projects/-kiln/empty.jsonl", []byte(`{"type":"summary","summary":"x","leafUuid":"u"}`))
	p.store("CODEX_HOME", "sessions/2026/09/21/rollout-b.jsonl", b.bytes())
	live := p.ledger("--strict")
	p.expectAgentSessions(live,
		"a: 4 turns, 8 calls, 1200 tokens, unverified, supported, stale, refuted",
		"b: 4 turns, 8 calls, 400 tokens, unverified, supported, stale, refuted")
	p.expect(0, "save")
	p.commit("Save")
	p.expectJudgement(p.clone().ledger(""), live)
}

func TestAClaudeCodeForkCountsWhatItCopiedOnce(t *testing.T) {
	for _, rewritten := range []bool{false, true} {
		p := newProject(t)
		source := (&agentLog{project: p, id: "source"}).claudeTurn("EP")
		fork := (&agentLog{project: p, id: "source"}).claudeTurn("EP")
		fork.id = "fork"
		for _, r := range fork.records {
			if rewritten {
				r["sessionId"] = fork.id
			}
		}
		p.store("CLAUDE_CONFIG_DIR", "projects/-kiln/source.jsonl", source.claudeTurn("EP").bytes())
		p.store("CLAUDE_CONFIG_DIR", "projects/-kiln/fork.jsonl", fork.claudeTurn("EPF").bytes())
		p.expectAgentSessions(p.ledger(""), "fork: 1 turns, 3 calls, 400 tokens, refuted", "source: 2 turns, 4 calls, 600 tokens, supported, supported")
	}
}

func TestResponsesThatOnlyShareAnIDAreBothCounted(t *testing.T) {
	p := newProject(t)
	for i, id := range []string{"a", "b"} {
		l := &agentLog{project: p, id: id}
		l.claude("user", obj{"content": "Hello"})
		l.claude("assistant", obj{"id": "msg_20260921120000", "content": "Hello.", "usage": obj{"input_tokens": 10 + i}})
		p.store("CLAUDE_CONFIG_DIR", "projects/-kiln/"+id+".jsonl", l.bytes())
	}
	p.expectAgentSessions(p.ledger(""), "a: 1 turns, 0 calls, 10 tokens", "b: 1 turns, 0 calls, 11 tokens")
}

func TestAResponseInTwoLogsCountsItsGreatestOutputOnce(t *testing.T) {
	p := newProject(t)
	for id, output := range map[string]int{"a": 9, "b": 159} {
		l := &agentLog{project: p, id: id}
		l.claude("user", obj{"content": "Hello"})
		l.claude("assistant", obj{"id": "m", "content": "Hello.", "usage": obj{"input_tokens": 10, "output_tokens": output}})
		p.store("CLAUDE_CONFIG_DIR", "projects/-kiln/"+id+".jsonl", l.bytes())
	}
	if totals := p.ledger("").Activity.Totals; totals.InputTokens != 10 || totals.OutputTokens != 159 {
		t.Errorf("the totals are %+v", totals)
	}
}

func TestACodexForkIsCutByLineage(t *testing.T) {
	p := newProject(t)
	parent := p.codexLog("parent", obj{}).codexTurn("EP", 100)
	fork := p.codexLog("fork", obj{"forked_from_id": "parent"})
	for _, r := range parent.records {
		fork.codex(r["type"].(string), r["payload"].(obj)) // under new times
	}
	p.store("CODEX_HOME", "archived_sessions/fork.jsonl", fork.codexTurn("EF", 130).bytes())
	if !slices.ContainsFunc(p.ledger("").Findings, func(f ledger.Finding) bool { return f.Rule == "uncertain-counts" }) {
		t.Error("the counts of a fork with no parent at hand are not marked uncertain")
	}
	// An unrelated session may do just the same, and is counted.
	p.store("CODEX_HOME", "sessions/twin.jsonl", p.codexLog("twin", obj{}).codexTurn("EP", 100).bytes())
	p.store("CODEX_HOME", "sessions/parent.jsonl", parent.bytes())
	p.expectAgentSessions(p.ledger(""),
		"fork: 1 turns, 2 calls, 30 tokens, refuted", "parent: 1 turns, 2 calls, 100 tokens, supported", "twin: 1 turns, 2 calls, 100 tokens, supported")
}

func zstdOf(data []byte) []byte {
	encoder, err := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1))
	must(err)
	return encoder.EncodeAll(data, nil)
}

func TestACompressedCodexLogYieldsToThePlainOne(t *testing.T) {
	p := newProject(t)
	log := p.codexLog("a", obj{}).codexTurn("EP", 100)
	p.store("CODEX_HOME", "sessions/rollout-2026-a.jsonl.zst", zstdOf(log.bytes()))
	p.expectAgentSessions(p.ledger(""), "a: 1 turns, 2 calls, 100 tokens, supported")
	p.store("CODEX_HOME", "sessions/rollout-2026-a.jsonl", log.codexTurn("EF", 200).bytes())
	l := p.ledger("")
	p.expectAgentSessions(l, "a: 2 turns, 4 calls, 200 tokens, supported, refuted")
	if last := l.Inputs[len(l.Inputs)-1]; last.State != ledger.InputSuperseded {
		t.Errorf("the compressed log is %+v", last)
	}
}

// savedOtherwise returns a file in the forms that people's tools give it.
func savedOtherwise(data []byte) map[string][]byte {
	crlf := bytes.ReplaceAll(data, []byte("\n"), []byte("\r\n"))
	var wide, zipped bytes.Buffer
	must(binary.Write(&wide, binary.LittleEndian, utf16.Encode([]rune("\ufeff"+string(crlf)))))
	w := gzip.NewWriter(&zipped)
	_, err := w.Write(data)
	must(err)
	must(w.Close())
	return map[string][]byte{
		"BOM.TXT": append([]byte("\ufeff"), data...), "crlf.log": crlf, "utf16": wide.Bytes(), "gzip.gz": zipped.Bytes(),
		"blank.json": bytes.ReplaceAll(append([]byte("\n"), data...), []byte("\n"), []byte("\n\n")), "unended.ndjson": bytes.TrimSpace(data),
	}
}

func TestOtherAgentsLogsReadTheSameHoweverTheyAreSaved(t *testing.T) {
	p := newProject(t)
	result := func(name string, data []byte) string {
		p.put(name, string(data))
		l := p.ledger("--strict " + p.path(name))
		var lines []string
		for _, s := range l.Sessions {
			lines = append(lines, fmt.Sprint(s.Key, s.Title, s.Counts))
		}
		for _, c := range l.Claims {
			lines = append(lines, fmt.Sprint(c.Key, c.Standing))
		}
		for _, item := range l.Items {
			lines = append(lines, fmt.Sprint(item.Key, item.Title, item.Details))
		}
		return strings.Join(lines, "\n")
	}
	for _, data := range [][]byte{
		(&agentLog{project: p, id: "a"}).claudeTurn("EP").bytes(),
		p.codexLog("b", obj{}).codexTurn("EF", 100).bytes(),
		[]byte(judgeLine("d1", "a", 1, "shadow") + judgeLine("d2", "a", 2, "active")),
	} {
		want := result("clean.jsonl", data)
		for name, other := range savedOtherwise(data) {
			if got := result(name, other); got != want || got == "" {
				t.Errorf("%s gives\n%s\nwant\n%s", name, got, want)
			}
		}
	}
}
