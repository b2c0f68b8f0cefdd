package claude

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"clearai/ingest/event"
	"clearai/ingest/internal/lines"
	"clearai/ingest/internal/readtest"
)

// turnAfter is a prompt that follows the record parent, and its answer.
func turnAfter(name, parent string) string {
	answer := fmt.Sprintf(`{"type":"assistant","uuid":"%s-answer","parentUuid":%q,"sessionId":"s","message":{"id":%q,"content":"ok"}}`, name, name, name)
	return record("user", name, `"`+name+`"`, `,"parentUuid":"`+parent+`"`) + "\n" + answer
}

func TestARewindWithdrawsTheTurnsBetween(t *testing.T) {
	events := readtest.Lines(t, Format, turnAfter("a", ""), turnAfter("b", "a-answer"), turnAfter("c", "b-answer"),
		turnAfter("d", "a-answer"), turnAfter("e", "d-answer"), turnAfter("f", "a-answer"), turnAfter("g", "another-log"))
	readtest.Expect(t, events, "prompt rollback", "prompt a", "prompt b", "prompt c", "rollback", "prompt d", "prompt e", "rollback", "prompt f", "prompt g")
	for _, e := range events {
		if e.Kind == event.KindRollback && e.Count != 2 {
			t.Errorf("line %d withdraws %d turns, want 2", e.Line, e.Count)
		}
	}
}

func TestASubagentIsReadFromProgressUnlessItHasALog(t *testing.T) {
	progress := func(uuid, inner string) string {
		return `{"type":"progress","uuid":"` + uuid + `","sessionId":"s","parentToolUseID":"task","data":{"type":"agent_progress","agentId":"x7","message":` + inner + `}}`
	}
	call := record("assistant", "i1", `[{"type":"tool_use","id":"run","name":"Bash","input":{"command":"make check"}}]`)
	log := strings.Join([]string{
		record("user", "u1", `"Check it"`),
		record("assistant", "u2", `[{"type":"tool_use","id":"task","name":"Task","input":{}}]`),
		progress("p1", call), progress("p2", call),
		progress("p3", record("user", "i2", `[{"type":"tool_result","tool_use_id":"run","content":"fine"}]`)),
		record("user", "u3", `[{"type":"tool_result","tool_use_id":"task","content":"Checked.\nagentId: x7"}]`),
	}, "\n")
	home := fstest.MapFS{"s.jsonl": {Data: []byte(log)}}
	readtest.Expect(t, readtest.Read(t, Format, lines.FromFS(home, "s.jsonl")), "call result",
		"call task delegate", "[task] call run shell bash make check", "[task] result run succeeded", "result task succeeded task")
	home["s/subagents/agent-x7.jsonl"] = &fstest.MapFile{}
	readtest.Expect(t, readtest.Read(t, Format, lines.FromFS(home, "s.jsonl")), "call result", "call task delegate", "result task succeeded agent-x7@s")
}

func TestAnAdvisorsTokensAreCountedOnce(t *testing.T) {
	const line = `{"type":"assistant","uuid":%q,"sessionId":"s","message":{"id":"m","content":[],"usage":{"input_tokens":3,"output_tokens":8,` +
		`"iterations":[{"type":"message","input_tokens":3,"output_tokens":8},{"type":"advisor_message","input_tokens":400,"output_tokens":60}]}}}`
	readtest.Expect(t, readtest.Lines(t, Format, fmt.Sprintf(line, "a"), fmt.Sprintf(line, "b")), "usage", "usage 3 0 8", "usage 400 0 60")
}

func TestAMoveLiesBetweenTurns(t *testing.T) {
	records := []string{
		record("user", "u1", `"One"`, `,"cwd":"/srv/kiln"`), record("assistant", "u2", `"ok"`, `,"cwd":"/srv/kiln"`),
		record("user", "u3", `"Two"`, `,"toolUseResult":{"cwd":"/nested"},"cwd":"C:\\glaze"`),
	}
	readtest.Expect(t, readtest.Lines(t, Format, records...), "turn turn-end setting", "turn", "turn-end completed", `setting dir C:\glaze`, "turn")
	if got := moves(lines.FromBytes("s.jsonl", []byte(strings.Join(records, "\n")))); !slices.Equal(got, []string{"/srv/kiln", `C:\glaze`}) {
		t.Errorf("the directories are %q", got)
	}
}
