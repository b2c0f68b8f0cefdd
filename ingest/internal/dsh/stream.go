package dsh

import (
	"fmt"
	"strings"

	"clearai/ingest/event"
	"clearai/ingest/internal/jsonl"
	"clearai/ingest/internal/lines"
)

// stream is what the current model call has streamed so far. Its message
// repeats all of it, so it is decoded only when the message never comes.
type stream struct {
	text, reasoning deltas
	usage           *event.Usage
	usageID         string
	usageAt         event.Event
	step            int64
}

// deltas gathers streamed text, still escaped.
type deltas struct {
	escaped []byte
	at      event.Event // of the first delta
}

// add appends a delta to d, which is nil for text that is not wanted.
func (r *reader) add(d *deltas, text jsonl.Value) {
	if d == nil || len(d.escaped) > lines.MaxLine {
		return
	}
	if len(d.escaped) == 0 {
		d.at = r.at
	}
	d.escaped = append(d.escaped, text.Escaped()...)
}

func (r *reader) reasoning() *deltas {
	if r.in.Want.Reasoning {
		return &r.stream.reasoning
	}
	return nil
}

func (r *reader) packed(d *deltas, row jsonl.Value) {
	if d == nil {
		return
	}
	for text := range row.Get("texts").Items {
		r.add(d, text)
	}
}

func (r *reader) chunkRecord(data jsonl.Value) {
	// An excerpt may lack the records that end a step.
	if step := data.Get("turn").Int()<<32 | data.Get("step").Int(); step != r.stream.step {
		r.flush()
		r.stream.step = step
	}
	r.chunk(data, data.Get("chunk"))
}

func (r *reader) chunk(data, chunk jsonl.Value) {
	switch string(chunk.Get("type").Escaped()) {
	case "text-delta":
		r.add(&r.stream.text, chunk.Get("text"))
	case "reasoning-delta":
		r.add(r.reasoning(), chunk.Get("text"))
	case "usage":
		r.noteUsage(data, chunk.Get("usage"))
	}
}

// attempt reads a model call that left no message.
func (r *reader) attempt(data jsonl.Value) {
	r.enter(data)
	r.embedded(data)
	r.flush()
}

// embedded reads the stream that formats 2 and later put in the call's record.
func (r *reader) embedded(data jsonl.Value) {
	for item := range data.Get("stream").Items {
		switch string(item.Get("type").Escaped()) {
		case "chunk":
			r.chunk(data, item.Get("chunk"))
		case "text-chunks":
			r.packed(&r.stream.text, item)
		case "reasoning-chunks":
			r.packed(r.reasoning(), item)
		}
	}
}

// settle ends a model call whose message has been emitted.
func (r *reader) settle(data jsonl.Value) {
	if usage := data.Get("usage"); usage.IsObject() {
		r.noteUsage(data, usage)
	} else {
		r.embedded(data)
	}
	s := &r.stream
	s.text.escaped, s.reasoning.escaped, s.usageAt = s.text.escaped[:0], s.reasoning.escaped[:0], r.at
	r.flush()
}

// noteUsage keeps the latest usage of a model call: a turn, a step and a retry.
func (r *reader) noteUsage(data, usage jsonl.Value) {
	id := fmt.Sprintf("line-%d", r.at.Line)
	if step := data.Get("step").Number(); step.Set {
		id = fmt.Sprintf("%d.%d.%d", data.Get("turn").Int(), step.N, r.retries)
	}
	r.stream.usageID, r.stream.usageAt = id, r.at
	r.stream.usage = &event.Usage{
		Input:      usage.Get("inputTokens").Int(),
		Output:     usage.Get("outputTokens").Int(),
		CacheRead:  usage.Get("cacheReadTokens").Int(),
		CacheWrite: usage.Get("cacheWriteTokens").Int(),
		Model:      r.model,
	}
}

// flush emits what was streamed and has no message.
func (r *reader) flush() {
	s := &r.stream
	r.flushText(&s.reasoning, event.Event{Kind: event.KindReasoning})
	r.flushText(&s.text, event.Event{Kind: event.KindMessage, Name: event.Interrupted})
	if s.usage != nil {
		r.emitAt(&s.usageAt, event.Event{Kind: event.KindUsage, ID: s.usageID, Usage: s.usage})
		s.usage = nil
	}
}

func (r *reader) flushText(d *deltas, e event.Event) {
	if e.Text = jsonl.Unescape(d.escaped); strings.TrimSpace(e.Text) != "" {
		r.emitAt(&d.at, e)
	}
	d.escaped = d.escaped[:0]
}
