package dsh

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"clearai/ingest/event"
	"clearai/ingest/internal/format"
	"clearai/ingest/internal/lines"
)

const header = `{"type":"session","version":4,"id":"s","createdAt":1,"cwd":"/w"}`

func quote(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted)
}

func record(kind, data string) string { return fmt.Sprintf(`{"type":%q,"data":%s}`, kind, data) }

// with adds fields to a record's envelope.
func with(fields, record string) string { return "{" + fields + "," + record[1:] }

func blocks(text string) string { return `[{"type":"text","text":` + quote(text) + `}]` }

func user(source, text string) string {
	return record("user/message", `{"content":`+blocks(text)+`,"source":`+source+`}`)
}

func prompt(text string) string { return user(`{"kind":"user"}`, text) }

func call(id, tool, args string) string {
	return record("tool/call", fmt.Sprintf(`{"callId":%q,"name":%q,"arguments":%s}`, id, tool, quote(args)))
}

func result(id, text string) string {
	return record("tool/result", fmt.Sprintf(`{"message":{"toolCallId":%q,"content":%s}}`, id, blocks(text)))
}

func failed(id, code string) string {
	return record("tool/result", fmt.Sprintf(`{"message":{"toolCallId":%q,"content":[],"isError":true},"error":{"code":%q}}`, id, code))
}

func input(records ...string) format.Input {
	return lines.FromBytes("session.jsonl", []byte(strings.Join(records, "\n")+"\n"))
}

func eventsOf(t *testing.T, in format.Input) (events []*event.Event) {
	t.Helper()
	if err := read(in, func(e *event.Event) error { events = append(events, e); return nil }); err != nil {
		t.Fatal(err)
	}
	return events
}

// brief words what a test needs to see of an event.
func brief(e *event.Event) string {
	parts := []string{string(e.Kind), e.Name}
	switch {
	case e.Call != nil:
		parts = append(parts, e.Call.ID, string(e.Call.Action), e.Call.Parent)
	case e.Result != nil:
		r := e.Result
		parts = append(parts, r.Call, string(r.Outcome), r.Child, flag(r.Late, "late"), flag(r.Nested, "nested"), flag(r.Placeholder, "placeholder"))
	case e.Usage != nil:
		parts = append(parts, e.ID, fmt.Sprint(e.Usage.Input, "/", e.Usage.Output))
	case e.Record != nil:
		parts = append(parts, e.Record.Producer, e.Record.Type, e.Record.Carrier, e.Record.Call, string(e.Record.Data))
	}
	text := e.Text
	if e.Kind == event.KindProblem {
		text, _, _ = strings.Cut(fmt.Sprint(e.Line, " ", text), ":")
	}
	parts = append(parts, text, flag(e.Inherited, "inherited"))
	return strings.Join(slices.DeleteFunc(parts, func(s string) bool { return s == "" }), " ")
}

func flag(is bool, word string) string {
	if is {
		return word
	}
	return ""
}

// expect compares the events after the header.
func expect(t *testing.T, in format.Input, want ...string) {
	t.Helper()
	var got []string
	for _, e := range eventsOf(t, in)[1:] {
		got = append(got, brief(e))
	}
	if !slices.Equal(got, want) {
		t.Errorf("got\n\t%s\nwant\n\t%s", strings.Join(got, "\n\t"), strings.Join(want, "\n\t"))
	}
}
