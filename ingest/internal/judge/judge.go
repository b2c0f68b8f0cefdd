// Package judge reads the ledger of jev-judge: one JSON object a decision.
package judge

import (
	"bytes"

	"clearai/ingest/event"
	"clearai/ingest/internal/format"
	"clearai/ingest/internal/jsonl"
)

// Format reads judge ledgers.
var Format = format.Format{Name: "judge", Sniff: sniff, Read: read}

// sniffLines lets a ledger begin with a few damaged lines.
const sniffLines = 4

// sniff names a ledger by its first decision, which stays when it is rotated.
func sniff(in format.Input) (event.Header, bool) {
	header := event.Header{Content: event.ContentJudge, Format: "jev-judge ledger"}
	jsonl.Head(in, sniffLines, func(_ int, v jsonl.Value) bool {
		if isDecision(v) && v.Get("mode").IsString() && v.Get("ts").Exists() {
			header.ID = v.Get("id").Str()
		}
		return header.ID == ""
	})
	return header, header.ID != ""
}

func isDecision(v jsonl.Value) bool {
	return len(v.Get("id").Escaped()) > 0 && len(v.Get("point").Escaped()) > 0
}

// read emits each decision as a record. The event's Name is the id of the
// session that it is about, where it names one.
func read(in format.Input, emit format.Emit) error {
	header, _ := sniff(in)
	if err := emit(&event.Event{Kind: event.KindHeader, Line: 1, Header: &header}); err != nil {
		return err
	}
	return jsonl.Each(in, emit, func(line int, v jsonl.Value) error {
		if !isDecision(v) {
			return emit(jsonl.Problem(line, "line skipped: it is no decision, since it lacks an id or a point"))
		}
		subject := v.Get("subject")
		return emit(&event.Event{
			Kind: event.KindRecord, Line: line, Time: v.Get("ts").Time(), ID: v.Get("id").Str(),
			Name:   subject.Get("agent").Or(subject.Get("session")).Str(),
			Record: &event.Record{Producer: event.ProducerJudge, Type: "decision", Data: bytes.Clone(v.Raw())},
		})
	})
}
