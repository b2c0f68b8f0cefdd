package codex

import (
	"fmt"
	"slices"
	"testing"

	"clearai/ingest/event"
	"clearai/ingest/internal/jsonl"
	"clearai/ingest/internal/lines"
	"clearai/ingest/internal/readtest"
)

func callOf(events []*event.Event, id string) *event.Call {
	return events[slices.IndexFunc(events, func(e *event.Event) bool { return e.Call != nil && e.Call.ID == id })].Call
}

func TestAnEnvelopeLog(t *testing.T) {
	events := readtest.File(t, Format, "envelope.jsonl")
	readtest.Expect(t, events, "turn turn-end prompt message reasoning setting compaction rollback unknown problem",
		"turn", "prompt Fix the ramp", "setting model gpt-x", "setting approval on-request", "setting sandbox workspace-write",
		"reasoning Plan.", "compaction automatic", "message It still fails.", "turn-end completed", "rollback",
		`unknown event_msg:weather {"type":"weather"}`)
	readtest.Expect(t, events, "call result todos approval",
		"call c0 other", "todos Fix=pending", "result c0 succeeded",
		"call c1 edit ramp.go NOTES.md", "result c1 succeeded 0",
		"call c2 shell bash go test ./...", "result c2 running", "call c3 job", "result c3 running",
		"call c4 job", "result c4 failed 1 error", "result c2 late failed 1 FAIL kiln exit status 1",
		"call c5 shell bash git push", "approval c5 Needs the network", "approval c5 rejected", "result c5 refused rejected",
		"call w1 hosted web")
	// A repeated total adds nothing, and one that falls has restarted.
	readtest.Expect(t, events, "usage", "usage 60 40 10", "usage 50 100 20", "usage 20 0 5")
	want := []event.Edit{{Path: "ramp.go", Patch: " @@\n-60\n+90\n"}, {Path: "NOTES.md", Patch: "+hot\n", How: event.ChangeWritten}}
	if edits := callOf(events, "c1").Edits; !slices.Equal(edits, want) {
		t.Errorf("the edits are %+v", edits)
	}
}

func TestAScriptsCommandsKeepTheirOrderAndTheirOwnOutcomes(t *testing.T) {
	readtest.Expect(t, readtest.File(t, Format, "scripts.jsonl"), "call result",
		"call s1 program", "call s1#64 in s1 shell bash go test ./...",
		"call exec-1 in s1 edit /srv/kiln/ramp.go", "result exec-1 succeeded",
		"result s1#64 succeeded 0", "call s1#152 in s1 shell bash go vet", "result s1#152 failed 2 error", "result s1 succeeded",
		"call s2 program", "call s2#34 in s2 shell bash make", "result s2 running", "call w1 job",
		"result s2#34 unknown", "result w1 succeeded", "result s2 late succeeded")
}

func TestAScriptsPatchWithNoRecordIsReadFromItsSource(t *testing.T) {
	source := "const p = '*** Begin Patch\\n*** Delete File: a.go\\n*** End Patch'; await tools.apply_patch(p)"
	for output, want := range map[string][]string{
		"Script completed": {"call s program", "call s#90 in s edit a.go"},
		"Script failed":    {"call s program"},
	} {
		readtest.Expect(t, readtest.Lines(t, Format,
			fmt.Sprintf(`{"type":"response_item","payload":{"type":"custom_tool_call","name":"exec","call_id":"s","input":%q}}`, source),
			fmt.Sprintf(`{"type":"response_item","payload":{"type":"custom_tool_call_output","call_id":"s","output":%q}}`, output),
		), "call", want...)
	}
}

func TestAPaginatedSubAgent(t *testing.T) {
	events := readtest.File(t, Format, "paginated.jsonl")
	readtest.Expect(t, events, "prompt message call result usage problem",
		"inherited prompt delegated Fix the ramp", "inherited usage 60 40 10", "prompt delegated Run the tests",
		"call s1 program", "call i1 in s1 edit /srv/kiln/a.go", "result i1 succeeded",
		"call i2 in s1 shell bash go test ./...", "result i2 succeeded 0", "result s1 succeeded",
		"call c1 shell bash ls", "result c1 failed 2 error",
		"usage 100 100 20", "usage 0 0 0", "usage 100 100 20", "usage 50 0 5", "usage 0 0 0", "message Tests pass.")
	if h := events[0].Header; h.Format != "Codex (paginated)" || h.Parent != "t1" || h.Origin != "subagent" {
		t.Errorf("the header is %+v", h)
	}
	if dir := callOf(events, "i2").Dir; dir != "/srv/kiln/my pkg" {
		t.Errorf("the command ran in %q", dir)
	}
}

func TestABareLog(t *testing.T) {
	events := readtest.File(t, Format, "bare.jsonl")
	readtest.Expect(t, events, "turn turn-end prompt message call result unknown problem",
		"turn", "prompt List it", "call c1 shell bash ls 'my dir'", "result c1 succeeded 0", "message One file.", "turn-end completed")
	if h := events[0].Header; h.ID != "t4" || h.Dir != "/srv/kiln" {
		t.Errorf("the header is %+v", h)
	}
}

func TestOutputs(t *testing.T) {
	for text, want := range map[string]string{
		"Exit code: 0\nWall time: 1 seconds\nOutput:\nExit code: 1":                                    "succeeded  false",
		"Chunk ID: a\nProcess running with session ID 4\nOutput:\nProcess exited with code 0":          "running  false",
		"Command: cat <<E\nOutput:\nExit code: 0\nE\nChunk ID: a\nProcess exited with code 3\nOutput:": "failed  true",
		`{"output":"command timed out after 10 ms","metadata":{"exit_code":124}}`:                      "unknown timeout true",
		"failed in sandbox Seatbelt with execution error: sandbox denied exec error, exit code: 1":     "unknown sandbox false",
		"shell failed: no such session":         "refused  true",
		"patch rejected by user":                "refused rejected false",
		"Wall time: 9 seconds\naborted by user": "unknown interrupted false",
		"ok\nExit code: 0":                      "  false",
	} {
		if p := parseOutput("shell", text); fmt.Sprintf("%s %s %v", p.Outcome, p.Code, p.IsError) != want {
			t.Errorf("%q gives %+v, want %s", text, p.Result, want)
		}
	}
}

func TestCommands(t *testing.T) {
	for command, want := range map[string]string{
		`["C:\\Windows\\powershell.exe","-NoProfile","-Command","npm test"]`:                    `pwsh "npm test" [] `,
		`["apply_patch","*** Begin Patch\n*** Delete File: a\n*** End Patch"]`:                  ` "" [a] `,
		`"cd sub && apply_patch <<'E'\n*** Begin Patch\n*** Add File: b\n+x\n*** End Patch\nE"`: ` "" [b] sub`,
		`"apply_patch <<'E'\n*** End Patch\nE\nmake"`:                                           `bash "apply_patch <<'E'\n*** End Patch\nE\nmake" [] `,
	} {
		v, _ := jsonl.Parse([]byte(command))
		c := &event.Call{Shell: "bash"}
		setCommand(c, v)
		if got := fmt.Sprintf("%s %q %v %s", c.Shell, c.Command, c.Paths, c.Dir); got != want {
			t.Errorf("%s gives %s, want %s", command, got, want)
		}
	}
}

func TestARevertedThreadDoesNotTakeItsOriginalsPlace(t *testing.T) {
	h, _ := sniff(lines.FromBytes("log", []byte(`{"type":"session_meta","payload":{"id":"t","history_base":{"thread_id":"t","end_ordinal_exclusive":9}}}`)))
	if h.ID == "t" || h.Parent != "t" || h.Origin != "fork" {
		t.Errorf("the header is %+v", h)
	}
}

func TestDriftAndRepeatedOrdinalsAreReported(t *testing.T) {
	readtest.Expect(t, readtest.Lines(t, Format,
		`{"type":"session_meta","payload":{"id":"t"}}`,
		`{"ordinal":1,"type":"event_msg","payload":{"type":"person_said","message":"Go"}}`,
		`{"ordinal":1,"type":"event_msg","payload":{"type":"agent_message","message":"Gone."}}`,
	), "message problem",
		"problem ordinal 1 follows 1, as after a fault in writing; both records are kept", "message Gone.",
		"problem no prompt was recognised in this Codex log: its start is missing, or its format has changed")
}

func TestAPromptWithoutTextIsReported(t *testing.T) {
	readtest.Expect(t, readtest.Lines(t, Format, `{"type":"event_msg","payload":{"type":"user_message","words":"Go"}}`),
		"problem", "problem a prompt has no text that can be read: the format may have changed")
}

func TestTokensThatAreNoNumbersAreReported(t *testing.T) {
	readtest.Expect(t, readtest.Lines(t, Format, `{"type":"event_msg","payload":{"type":"token_count","info":{"total_token_usage":{"input_tokens":"9"}}}}`),
		"usage problem", "problem a usage was left out, because its input_tokens is no number")
}

func TestCutLogs(t *testing.T) { readtest.Cuts(t, Format) }

func FuzzRead(f *testing.F) { readtest.Fuzz(f, Format) }
