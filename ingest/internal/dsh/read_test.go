package dsh

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"
	"testing/fstest"
	"unicode/utf8"

	"clearai/ingest/event"
	"clearai/ingest/internal/format"
	"clearai/ingest/internal/lines"
)

func TestSniff(t *testing.T) {
	for first, want := range map[string]string{
		header: "DSH format 4 s",
		`{"header":{"version":3,"id":"d","createdAt":2,"parentSession":"p"}}`: "DSH format 3 d fork",
		`{"time":5,"type":"tool/call","data":{}}`:                             "DSH events without a header log-",
		`{"type":"session","version":3,"id":"x","timestamp":"2026"}`:          "",
		`{"type":"progress","data":{}}`:                                       "",
		`{"header":{"title":"x"}}`:                                            "",
	} {
		h, ok := sniff(input(first))
		if got := h.Format + " " + h.ID + " " + h.Origin; ok != (want != "") || !strings.HasPrefix(got, want) {
			t.Errorf("%s: %v, %q", first, ok, got)
		}
	}
}

func TestHeaderlessIDFollowsTheFirstRecord(t *testing.T) {
	first := with(`"time":5`, prompt("a"))
	short, _ := sniff(input(first))
	grown, _ := sniff(input("", strings.TrimSuffix(prompt("a"), "}")+`, "time": 5}`, prompt("b")))
	other, _ := sniff(input(with(`"time":6`, prompt("a"))))
	if short.ID != grown.ID || short.ID == other.ID {
		t.Errorf("ids %s, %s, %s", short.ID, grown.ID, other.ID)
	}
}

func TestNewerFormat(t *testing.T) {
	expect(t, input(strings.Replace(header, ":4", ":5", 1), prompt("a")), "problem 1 DSH format 5 is unsupported")
	expect(t, input(strings.Replace(header, ":4", `:"next"`, 1), prompt("a")), `problem 1 DSH format "next" is unsupported`)
}

func TestMessages(t *testing.T) {
	expect(t, input(header,
		prompt("fix it"),
		user(`{"kind":"plugin","plugin":"@deepseek-ai/dsh-system-prompt"}`, "old"),
		user(`{"kind":"runtime-context"}`, "new"),
		user(`{"kind":"plugin:user"}`, "no prompt"),
		with(`"surfaceOp":{"op":"replace","startSeq":0,"endSeq":2}`, prompt("summary")),
		record("assistant/message", `{"turn":1,"step":1,"content":`+blocks("flat")+`,"provenance":{"model":"m"},"usage":{"inputTokens":3}}`),
		record("assistant/message", `{"interrupted":true,"extra":1,"message":{"content":`+blocks("hal")+`}}`),
		record("plugin:x/y", `{}`),
	), "prompt fix it", "context runtime-context old", "context runtime-context new", "context plugin no prompt",
		"setting model m", "message flat", "usage 1.1.0 3/0", "message interrupted hal", `unknown plugin:x/y {"type":"plugin:x/y","data":{}}`)
}

func TestCostlyContentIsOptional(t *testing.T) {
	in := input(header,
		record("request/header", `{"header":{"system":"rules"}}`),
		record("system/message", `{"message":{"content":`+blocks("rules")+`}}`),
		record("assistant/message", `{"message":{"content":[{"type":"reasoning","text":"hm"}]}}`))
	expect(t, in)
	in.Want = format.Want{Reasoning: true, SystemPrompts: true}
	expect(t, in, "system rules", "reasoning hm")
}

func TestStreams(t *testing.T) {
	chunk := func(step int, chunk string) string {
		return record("assistant/chunk", fmt.Sprintf(`{"turn":1,"step":%d,"chunk":%s}`, step, chunk))
	}
	usage := func(n int) string { return fmt.Sprintf(`{"type":"usage","usage":{"inputTokens":%d}}`, n) }
	expect(t, input(header,
		chunk(1, usage(1)),
		record("llm/retry", `{"failure":{"message":"busy"}}`),
		record("llm/retry-started", `{}`),
		chunk(1, `{"type":"text-delta","text":"whole"}`),
		chunk(1, usage(2)),
		record("assistant/message", `{"turn":1,"step":1,"message":{"content":`+blocks("whole")+`}}`),
		record("step/start", `{"turn":1,"step":2}`),
		record("assistant/attempt", `{"turn":1,"step":2,"stream":[{"type":"text-chunks","texts":["lo","st"]},{"type":"chunk","chunk":`+usage(3)+`}]}`),
		`{"type":"text-chunks","seq0":8,"time0":1,"data":{"turn":1,"step":3,"index":0,"dt":[0,1],"texts":["k","\ud83d","\ude00"]}}`,
		`{"seq0":11,"type":"text-chunks","data":{"turn":1,"step":3,"texts":["\",\"",","]}}`,
		with(`"seq":13`, chunk(3, `{"type":"text-delta","text":"!"}`)),
	), "usage 1.1.0 1/0", "retry busy", "message whole", "usage 1.1.1 2/0",
		"message interrupted lost", "usage 1.2.0 3/0", `message interrupted k😀",",!`)
}

func TestInheritedEvents(t *testing.T) {
	expect(t, input(`{"type":"session","version":0,"id":"c","createdAt":1,"seedLength":4,"origin":"subagent"}`,
		record("reasoning-chunks", `{"texts":["a","b","c"]}`), prompt("theirs"), prompt("own"),
	), "prompt theirs inherited", "prompt delegated own")

	seeded := `{"type":"session","version":2,"id":"c","createdAt":1,"isSeeded":true}`
	cut := record("session/end-seed", `{"inherited":true}`)
	expect(t, input(seeded, prompt("a"), cut, prompt("b"), cut, prompt("c"), record("session/end-seed", `{}`), prompt("d")),
		"prompt a inherited", "prompt b inherited", "prompt c", "prompt d")
	if got := eventsOf(t, input(seeded, prompt("a"))); got[1].Kind != event.KindProblem || got[2].Inherited {
		t.Errorf("without a marker: %s", brief(got[1]))
	}
}

func TestSequence(t *testing.T) {
	at := func(seq int, text string) string { return with(fmt.Sprintf(`"seq":%d`, seq), prompt(text)) }
	expect(t, input(header, at(0, "a"), at(0, "b"), at(5, "c"), at(9, "d")),
		"prompt a", "prompt b", "prompt c", "prompt d", "problem 3 sequence collision", "problem 4 sequence gap (the first of 2)")
	expect(t, input(header, at(0, "a"), `{"type":"us`, at(2, "c")), "prompt a", "problem 3 bad line skipped", "prompt c")
	expect(t, input(at(7, "a"), at(70, "b")), "prompt a", "prompt b")
}

func TestRealResultAfterCrashRepair(t *testing.T) {
	in := input(header,
		record("turn/start", `{"turn":3}`), call("c", "bash", `{}`), failed("c", "TOOL_OUTCOME_UNKNOWN"),
		record("turn/end", `{"turn":3,"reason":{"kind":"interrupted"}}`),
		with(`"seq":2`, strings.Replace(result("c", "[exit code: 1]"), `{"message"`, `{"turn":3,"message"`, 1)))
	expect(t, in, "turn", "call c shell", "result c unknown placeholder", "turn-end interrupted",
		"result c failed [exit code: 1]", "problem 6 sequence collision")
	if turn := eventsOf(t, in)[5].Turn; turn != 3 {
		t.Errorf("the real result is in turn %d", turn)
	}
}

func TestDriftIsReported(t *testing.T) {
	drifted := record("user/message", `{"parts":[],"source":{"kind":"agent"}}`)
	expect(t, input(header, drifted, drifted), "problem 2 this user/message record has no content that can be read")
	expect(t, input(header, record("human/said", `{}`)),
		`unknown human/said {"type":"human/said","data":{}}`, "problem 1 no prompt is recognised, and some records are of unknown types")
}

func TestState(t *testing.T) {
	member := record("team/member", `{"member":{"id":"t","name":"tester"}}`)
	in := input(header,
		record("goal/change", `{"goal":{"id":"g","objective":"ship","phase":"active"}}`),
		record("goal/change", `{"cleared":{"id":"g"}}`),
		record("todo/write", `{"todos":[{"content":"x","status":"pending"}]}`),
		record("approval/decided", `{"id":"a","outcome":"rejected"}`),
		record("deliverables/presented", `{"files":[{"path":"r.md"}]}`),
		member, member,
		record("compact/summary", `{"summary":`+blocks("so far")+`,"sourceCommandId":"k"}`),
		record("turn/end", `{"reason":{"kind":"error","error":{"message":"quota"}}}`))
	expect(t, in, "goal active ship", "goal cleared", "todos", "approval", "delivery", "child tester", "compaction manual so far", "turn-end error quota")
	e := eventsOf(t, in)
	if e[2].ID != "g" || e[3].Todos[0] != (event.Todo{Text: "x", Status: "pending"}) || e[4].Approval.Outcome != "rejected" || e[5].Files[0].Path != "r.md" {
		t.Error("a payload is misread")
	}
}

func TestImages(t *testing.T) {
	digest := fmt.Sprintf("%x", sha256.Sum256([]byte("png")))
	stored := "attachments/v1/objects/" + digest[:2] + "/" + digest
	for _, c := range []struct{ log, file, content, want string }{
		{"sessions/p/s/session.jsonl", stored, "png", "png"},
		{"subagents/s/session.jsonl", "media/sha256:" + digest + ".png", "png", "png"},
		{"sessions/p/s/session.jsonl", stored, "another file", ""},
	} {
		in := input(header, record("user/message", `{"content":[{"type":"image","attachment":{"attachmentId":"sha256:`+digest+`","mediaType":"image/png"}}]}`))
		in.Path, in.Dir, in.Want.Images = c.log, fstest.MapFS{c.file: {Data: []byte(c.content)}}, true
		if image := eventsOf(t, in)[1].Images[0]; string(image.Data) != c.want || image.MediaType != "image/png" {
			t.Errorf("%s: %+v", c.file, image)
		}
	}
}

func FuzzRead(f *testing.F) {
	add := func(records ...string) { f.Add([]byte(header + "\n" + strings.Join(records, "\n"))) }
	add(prompt(gateMarker+` {"action":"keep_fact"}`), call("c", "apply_patch", `{"input":"*** Add File: a\n+b"}`), failed("c", "ABORTED"))
	add(call("c", "bash", `{}`), result("c", "started background job j"), call("d", "job_output", `{"job_id":"j"}`), result("d", "[status: killed, signal: X]"))
	add(`{"type":"text-chunks","seq0":0,"time0":1,"data":{"turn":1,"step":1,"index":0,"dt":[0,1],"texts":["a","b","c"]}}`)
	add(ravenResult(comment(envelope)+spillNotice), user(clearaiSource(`{"mutations":[]}`), "card"), record("reliability/attempt", `{}`))
	for kind := range handlers {
		add(record(kind, `{"message":{"content":[{"type":"image"}]},"stream":[{"type":"chunk"}],"texts":["a"]}`))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		in := lines.FromBytes("session.jsonl", data)
		in.Want = format.Want{Reasoning: true, SystemPrompts: true, Images: true}
		for i, e := range eventsOf(t, in) {
			if (i == 0) != (e.Kind == event.KindHeader) || !utf8.ValidString(brief(e)) {
				t.Fatalf("event %d: %+v", i, e)
			}
		}
	})
}

func TestALineWithoutATypeIsOneProblem(t *testing.T) {
	expect(t, input(header, with(`"seq":0`, prompt("a")), `{}`, with(`"seq":1`, prompt("b"))), "prompt a", "problem 3 bad line skipped", "prompt b")
}

func TestTurnsAreInferredOnlyWhereNoneIsMarked(t *testing.T) {
	answer := record("assistant/message", `{"content":`+blocks("done")+`}`)
	expect(t, input(header, prompt("a"), answer, prompt("b")), "prompt a", "message done", "turn-end completed", "turn delegated", "prompt b")
	expect(t, input(header, record("turn/start", `{}`), prompt("a"), answer, prompt("b")), "turn", "prompt a", "message done", "prompt b")
}

func TestAPluginsRecordNeedsNoCall(t *testing.T) {
	for _, e := range eventsOf(t, input(header, record("tool/result", `{"meta":{"kind":"clearai","mutations":[]}}`))) {
		if e.Kind == event.KindProblem {
			t.Error(e.Text)
		}
	}
}

func TestRelayedPromptsAndWorkspaceChanges(t *testing.T) {
	log := input(header, user(`{"kind":"im"}`, "Fire it"), record("workspace-root/change", `{"cwd":"/srv/glaze"}`),
		record("agent/retry", `{}`), record("action-cards/decision", `{}`), call("c", "subagent_oar", `{}`))
	expect(t, log, "prompt Fire it", "setting dir /srv/glaze", "call c delegate")
	if got := moves(log); len(got) != 1 || got[0] != "/srv/glaze" {
		t.Errorf("the directories are %q", got)
	}
}
