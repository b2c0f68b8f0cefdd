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
	usageAt         position
	step            [2]int64 // the turn and the step
}

// deltas gathers streamed text without decoding it.
type deltas struct {
	array []byte   // of JSON strings, with a comma in place of its end
	at    position // of the first
}

// add appends JSON strings, with commas between them, to d. That is nil for
// text that is not wanted.
func (r *reader) add(d *deltas, texts []byte) {
	if d == nil || len(texts) == 0 || len(d.array) > lines.MaxLine {
		return
	}
	if len(d.array) == 0 {
		d.at = r.at
		d.array = append(d.array, '[')
	}
	d.array = append(append(d.array, texts...), ',')
}

func (r *reader) reasoning() *deltas {
	if r.in.Want.Reasoning {
		return &r.stream.reasoning
	}
	return nil
}

func (r *reader) packed(d *deltas, row jsonl.Value) {
	if texts := row.Get("texts"); texts.Len() > 0 {
		raw := texts.Raw()
		r.add(d, raw[1:len(raw)-1])
	}
}

// packedRecord reads a packed row that skipPacked has left.
func (r *reader) packedRecord(d *deltas, data jsonl.Value) {
	r.enterStep(data.Get("turn").Int(), data.Get("step").Int())
	r.packed(d, data)
}

func (r *reader) chunkRecord(data jsonl.Value) {
	r.enterStep(data.Get("turn").Int(), data.Get("step").Int())
	r.chunk(data, data.Get("chunk"))
}

// enterStep notices a new model call where the records that end a step are lost.
func (r *reader) enterStep(turn, step int64) {
	if now := [2]int64{turn, step}; now != r.stream.step {
		r.flush()
		r.stream.step = now
	}
}

func (r *reader) chunk(data, chunk jsonl.Value) {
	switch string(chunk.Get("type").Escaped()) {
	case "text-delta":
		r.add(&r.stream.text, chunk.Get("text").Raw())
	case "reasoning-delta":
		r.add(r.reasoning(), chunk.Get("text").Raw())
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
	s.text.array, s.reasoning.array, s.usageAt = s.text.array[:0], s.reasoning.array[:0], r.at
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
	if len(d.array) == 0 {
		return
	}
	d.array[len(d.array)-1] = ']'
	texts, _ := jsonl.Parse(d.array) // damage in a row that was never parsed costs only this text
	// A character can be split between two deltas, so they are joined first.
	var escaped []byte
	for text := range texts.Items {
		escaped = append(escaped, text.Escaped()...)
	}
	e.Text = jsonl.Unescape(escaped)
	if strings.TrimSpace(e.Text) != "" {
		r.emitAt(&d.at, e)
	}
	d.array = d.array[:0]
}
