package dsh

import (
	"reflect"
	"testing"

	"clearai/ingest/event"
)

const spillNotice = "\n\n(Omitted 9 bytes. Full formatted result stored at: /tmp/x. Use read.)"

func TestShellStatus(t *testing.T) {
	const reset = "\nThe persistent bash shell was reset; the next call starts afresh."
	for text, want := range map[string]event.Result{
		"ok":                                  {Outcome: event.Succeeded, Exit: event.Some(0)},
		"[exit code: 3]\nprinted":             {Outcome: event.Succeeded, Exit: event.Some(0)},
		"[exit code: 3]\n":                    {Outcome: event.Succeeded, Exit: event.Some(0)},
		"[Command finished with exit code 0]": {Outcome: event.Succeeded, Exit: event.Some(0)},
		"[exit code: -1]":                     {Outcome: event.Failed, Exit: event.Some(-1)},
		"x\n[exit code: 2]" + spillNotice:     {Outcome: event.Failed, Exit: event.Some(2)},
		"[shell exited: code 4]" + reset:      {Outcome: event.Failed, Exit: event.Some(4)},
		"[shell exited]" + reset:              {Outcome: event.Unknown},
		"[stopped: by the user]":              {Outcome: event.Unknown},
		"[killed by signal: SIGKILL]":         {Outcome: event.Unknown, Code: "SIGKILL"},

		"[timed out after 5ms]\n[killed by signal: SIGTERM]":               {Outcome: event.Unknown, Code: "timeout"},
		"Your command timed out after 1 seconds.\npartial" + reset:         {Outcome: event.Unknown, Code: "timeout"},
		"[sandbox: file access denied]\n[exit code: 1]":                    {Outcome: event.Refused, Code: "sandbox", Exit: event.Some(1)},
		"x\n[still running after 5ms; moved to background job j]\nIt runs": {Outcome: event.Running},
	} {
		want.Call = "c"
		if got := *eventsOf(t, input(header, call("c", "pwsh", `{}`), result("c", text)))[2].Result; !reflect.DeepEqual(got, want) {
			t.Errorf("%q: %+v", text, got)
		}
	}
}

func TestResults(t *testing.T) {
	expect(t, input(header,
		call("a", "read", `not JSON`), result("a", "[exit code: 1]"),
		call("a", "edit", `{}`), failed("a", "FS_NOT_FOUND"),
		call("b", "bash", `{}`), failed("b", ""),
		call("c", "bash", `{}`), failed("c", "ABORTED"),
		call("d", "subagent", `{}`), result("d", "started subagent kid"),
		with(`"surfaceOp":{"op":"replace"}`, result("a", "pruned")),
		record("tool/result", `{"message":{"content":[{"toolCallId":"e","isError":true,"content":`+blocks("wrapped")+`}]}}`),
		record("tool/result", `{"callId":"f","content":`+blocks("flat")+`}`),
		record("tool/ptc-dispatch", `{"parentCallId":"p","subCallId":"p:1","name":"bash","arguments":{},"content":`+blocks("[exit code: 1]")+`}`),
	), "call a read", "result a succeeded [exit code: 1]", "call a edit", "result a failed", "call b shell", "result b refused",
		"call c shell", "result c unknown", "call d delegate", "result d succeeded kid started subagent kid",
		"result e failed wrapped", "result f succeeded flat", "call p:1 shell p", "result p:1 failed nested [exit code: 1]")
}

func TestBackgroundJobs(t *testing.T) {
	const notice = "background job j (bash: go test) finished [status: completed, exit code: 0]. Output:\nok"
	settled := func(job, call string) string {
		return record("job/settled", `{"jobId":"`+job+`","toolCall":{"callId":"`+call+`"},"status":"completed","detail":"exit code: 1"}`)
	}
	started, running := result("c", "started background job j"), "result c running started background job j"
	start := call("c", "bash", `{}`)
	expect(t, input(header, start, started, call("d", "job_output", `{"job_id":"j"}`), result("d", "FAIL\n[status: completed, exit code: 1]")),
		"call c shell", running, "call d job", "result d succeeded FAIL\n[status: completed, exit code: 1]", "result c failed late FAIL")
	expect(t, input(header, start, started, user(`{"kind":"tool-jobs"}`, notice)),
		"call c shell", running, "context tool-jobs "+notice, "result c succeeded late ok")
	expect(t, input(header, start, started, settled("j", "c")), "call c shell", running, "result c failed late")
	expect(t, input(header, start, settled("j", "c"), started), "call c shell", running, "result c failed late")
	expect(t, input(header, start, settled("j", "c"), result("c", "[exit code: 1]")), "call c shell", "result c failed [exit code: 1]")
}

func TestEdits(t *testing.T) {
	patch := "*** Begin Patch\n*** Add File: a\n+new\n*** Update File: b\n@@\n-x\n+y\n*** End Patch"
	for _, c := range []struct {
		tool, args string
		want       []event.Edit
	}{
		{"edit", `{"file_path":"a","old_string":"x","new_string":"y"}`, []event.Edit{{Path: "a", Old: "x", New: "y"}}},
		{"write", `{"file_path":"a","content":"y"}`, []event.Edit{{Path: "a", New: "y"}}},
		{"str_replace_editor", `{"command":"create","path":"a","file_text":"y"}`, []event.Edit{{Path: "a", New: "y"}}},
		{"str_replace_editor", `{"command":"view","path":"a"}`, nil},
		{"apply_patch", `{"input":` + quote(patch) + `}`, []event.Edit{{Path: "a", Patch: "+new\n", How: event.ChangeWritten}, {Path: "b", Patch: " @@\n-x\n+y\n"}}},
	} {
		got := eventsOf(t, input(header, call("c", c.tool, c.args)))[1].Call
		if !reflect.DeepEqual(got.Edits, c.want) || got.Paths[0] != "a" || (got.Action == event.ActionEdit) != (c.want != nil) {
			t.Errorf("%s: %+v", c.args, got)
		}
	}
}
