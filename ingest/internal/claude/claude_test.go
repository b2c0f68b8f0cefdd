package claude

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"clearai/ingest/event"
	"clearai/ingest/internal/lines"
	"clearai/ingest/internal/readtest"
)

func record(kind, uuid, content string, more ...string) string {
	return fmt.Sprintf(`{"type":%q,"uuid":%q,"sessionId":"s","message":{"id":"m","content":%s}%s}`, kind, uuid, content, strings.Join(more, ""))
}

func first(events []*event.Event, kind event.Kind) *event.Event {
	return events[slices.IndexFunc(events, func(e *event.Event) bool { return e.Kind == kind })]
}

func TestOnlyWhatAPersonSaidMakesATurn(t *testing.T) {
	events := readtest.File(t, Format, "s1.jsonl")
	readtest.Expect(t, events, "turn turn-end prompt command compaction message retry unknown problem setting",
		"setting title Ramp fix",
		"turn", "prompt Fix the 升温 ramp", "message I will edit it.", "prompt and the docs", "message Started the tests.", "turn-end completed",
		"turn delegated", "turn-end interrupted [Request interrupted by user]",
		"turn", "command compact", "compaction manual", "turn-end completed",
		"turn", "prompt /ship v2", "retry HTTP 429: Slow down", `unknown weather {"type":"weather","sky":"clear"}`, "turn-end error")
	if h := events[0].Header; h.ID != "s1" || h.Dir != "/srv/kiln" || h.Version != "2.1.7" || h.Branch != "main" {
		t.Errorf("the header is %+v", h)
	}
	if images := first(events, event.KindPrompt).Images; len(images) != 1 || string(images[0].Data) != "hi" {
		t.Errorf("the images are %+v", images)
	}
}

func TestAResponseCountsItsGreatestUsage(t *testing.T) {
	usage := func(uuid string, output int) string {
		return fmt.Sprintf(`{"type":"assistant","uuid":%q,"sessionId":"s","message":{"id":"m","content":[],"usage":{"input_tokens":5,"output_tokens":%d}}}`, uuid, output)
	}
	readtest.Expect(t, readtest.Lines(t, Format, usage("a", 9), usage("b", 9), usage("c", 159), usage("d", 12)), "usage", "usage 5 0 9", "usage 5 0 159")
}

func TestCallsJobsAndTasks(t *testing.T) {
	events := readtest.File(t, Format, "s1.jsonl")
	readtest.Expect(t, events, "call result todos",
		"call e1 edit /srv/kiln/ramp.go", "result e1 succeeded",
		"call b1 shell bash go test ./...", "result b1 running",
		"call t1 other", "result t1 succeeded", "todos Test=pending",
		"result b1 late failed 1",
		"call o1 job", "result o1 succeeded", "result b1 late failed 1 FAIL kiln",
		"call t2 other", "result t2 succeeded", "todos Test=completed",
		"call a1 delegate", "result a1 succeeded agent-x9@s1")
	if edits := first(events, event.KindCall).Call.Edits; !slices.Equal(edits, []event.Edit{{Path: "/srv/kiln/ramp.go", Old: "60", New: "90"}}) {
		t.Errorf("the edits are %+v", edits)
	}
}

func TestHowACommandEnded(t *testing.T) {
	for _, c := range []struct {
		text, detail string
		isError      bool
		want         string
	}{
		{"Exit code 1", "null", false, "succeeded"},
		{"Exit code 2\nFAIL", "null", true, "failed 2 error"},
		{"sh: ./run: Permission denied", "null", true, "failed error"},
		{"Exit code 143\nCommand timed out after 2m", "null", true, "unknown 143 timeout error"},
		{"Exit code 137", "null", true, "unknown 137 SIGKILL error"},
		{"[Request interrupted by user for tool use]", "null", true, "unknown interrupted error"},
		{"The user doesn't want to proceed with this tool use.", "null", true, "refused rejected error"},
		{"Permission to use Bash has been denied.", "null", true, "refused permission-denied error"},
		{"<tool_use_error>Bad input</tool_use_error>", "null", true, "refused error"},
		{"", `{"returnCodeInterpretation":"No matches found"}`, false, "failed"},
		{"", `{"interrupted":true}`, false, "unknown interrupted"},
		{"", `{"backgroundTaskId":"j"}`, false, "running"},
	} {
		readtest.Expect(t, readtest.Lines(t, Format,
			record("assistant", "a", `[{"type":"tool_use","id":"c","name":"Bash","input":{"command":"make"}}]`),
			record("user", "b", fmt.Sprintf(`[{"type":"tool_result","tool_use_id":"c","content":%q,"is_error":%v}]`, c.text, c.isError), `,"toolUseResult":`+c.detail),
		), "result", "result c "+c.want)
	}
}

func TestParallelInlineSubAgentsKeepTheirLanes(t *testing.T) {
	readtest.Expect(t, readtest.File(t, Format, "s2.jsonl"), "turn prompt message result",
		"turn", "prompt Survey", "[tb] prompt delegated B", "[ta] prompt delegated A", "[tb] message from B", "[ta] message from A",
		"result ta succeeded ta", "result tb succeeded tb", "message Surveyed.")
}

func TestASubAgentReadsItsSidecarAndSpilledOutput(t *testing.T) {
	events := readtest.File(t, Format, "s1/subagents/agent-x9.jsonl")
	readtest.Expect(t, events, "setting turn prompt", "setting label Vet the code", "turn delegated", "prompt delegated Check it")
	if h := events[0].Header; h.ID != "agent-x9@s1" || h.Parent != "s1" || h.Origin != "subagent" || h.ParentCall != "a1" {
		t.Errorf("the header is %+v", h)
	}
	if text := first(events, event.KindResult).Text; text != "the whole output\n" {
		t.Errorf("the output is %q", text)
	}
}

func TestARecordWrittenTwiceIsReadOnce(t *testing.T) {
	prompt := record("user", "a", `"Go"`)
	readtest.Expect(t, readtest.Lines(t, Format, prompt, prompt), "prompt", "prompt Go")
}

func TestADriftedFormatIsReported(t *testing.T) {
	events := readtest.Lines(t, Format, record("human", "a", `"Go"`), record("assistant", "b", `"Gone."`))
	readtest.Expect(t, events, "problem", "problem no prompt was recognised in this Claude Code log: its start is missing, or its format has changed")
}

func TestSniff(t *testing.T) {
	if h, ok := sniff(lines.FromBytes("a.jsonl", []byte(`{"type":"summary","summary":"x","leafUuid":"u"}`))); !ok || h.Ignored == "" {
		t.Errorf("bookkeeping alone gives %+v, %v", h, ok)
	}
	for _, text := range []string{`{"display":"hi","sessionId":"s"}`, `{"type":"summary","total":3}`, "# Notes"} {
		if _, ok := sniff(lines.FromBytes("a.jsonl", []byte(text))); ok {
			t.Errorf("%s was taken for a log", text)
		}
	}
}

func TestCutLogs(t *testing.T) { readtest.Cuts(t, Format) }

func FuzzRead(f *testing.F) { readtest.Fuzz(f, Format) }
