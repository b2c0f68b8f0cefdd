package dsh

import (
	"bytes"
	"fmt"

	"clearai/ingest/event"
	"clearai/ingest/internal/format"
	"clearai/ingest/internal/jsonl"
)

// position is where an event lies.
type position struct {
	Line, Turn int
	Seq        event.Int
	Time       int64
	Inherited  bool
}

// reader holds the state of one pass over a log.
type reader struct {
	opening
	in   format.Input
	out  format.Emit
	err  error        // the first error of out
	args jsonl.Parser // for JSON inside a string

	at      position    // of the current record
	record  jsonl.Value // the current record
	order   order
	seedEnd int // the line that ends the inherited events, when seeded

	stream   stream
	marked   bool // the log says where its turns start
	answered bool // the latest message or call is a message from the model
	retries  int
	failure  string // of the model call that is about to be retried
	model    string
	system   string
	calls    map[string]openCall
	jobs     map[string]string // the call that started each background job
	children map[string]bool

	known, unknown, heard, said int // records, and messages to and from the model
	drifted                     map[string]bool
}

func read(in format.Input, emit format.Emit) error {
	r := &reader{
		in: in, out: emit,
		calls: map[string]openCall{}, jobs: map[string]string{}, children: map[string]bool{}, drifted: map[string]bool{},
	}
	if err := r.begin(); err != nil || r.Unsupported != "" {
		return err
	}
	damaged := func(problem *event.Event) error {
		r.order.excused = true
		return emit(problem)
	}
	if err := jsonl.EachUnless(in, damaged, r.skipPacked, r.visit); err != nil {
		return err
	}
	r.finish()
	return r.err
}

func (r *reader) begin() (err error) {
	var ok bool
	r.opening, ok = open(r.in)
	if !ok {
		r.Header = event.Header{Content: event.ContentSession, Agent: agent, Format: "DSH", Unsupported: "it is not a DSH session log"}
	}
	if r.seeded && r.Unsupported == "" {
		r.seedEnd, err = seedEnd(r.in)
		if err != nil {
			return err
		}
	}
	r.send(&event.Event{Kind: event.KindHeader, Line: r.line, Time: r.Created, Header: new(r.Header)})
	if r.Unsupported != "" {
		r.send(jsonl.Problem(max(1, r.line), r.Unsupported))
	} else if r.seeded && r.seedEnd == 0 {
		r.send(jsonl.Problem(r.line, "the header says that this session inherited events, but nothing marks where they end; all are counted as its own"))
	}
	return r.err
}

func (r *reader) visit(line int, v jsonl.Value) error {
	if line == r.line && headerIn(v).Exists() {
		return nil
	}
	kind := v.Get("type").Word()
	data := v.Get("data")
	if len(kind) == 0 && !headerIn(v).Exists() {
		r.order.excused = true
		r.send(jsonl.Problem(line, "bad line skipped: it has no event type"))
		return r.err
	}
	r.record = v
	r.locate(line, v, data)
	if handle, ok := handlers[string(kind)]; ok {
		r.known++
		handle(r, data)
	} else if name, ok := bytes.CutPrefix(kind, []byte(governorPrefix)); ok {
		r.known++
		r.carry(event.Record{Producer: event.ProducerGovernor, Type: string(name), Carrier: event.CarrierEvent}, data.Raw())
	} else {
		r.other(string(kind), v)
	}
	return r.err
}

// locate sets the position of the record on a line.
func (r *reader) locate(line int, v, data jsonl.Value) {
	if bytes.HasSuffix(v.Get("type").Escaped(), []byte("-chunks")) {
		r.moveTo(line, v.Get("seq0").Number(), v.Get("time0").Int(), data.Get("texts").Or(data.Get("args")).Len())
	} else {
		r.moveTo(line, v.Get("seq").Number(), v.Get("time").Int(), 1)
	}
}

// moveTo sets the position to a line that holds count events.
func (r *reader) moveTo(line int, seq event.Int, time int64, count int) {
	// A log without a header is an excerpt: its gaps are meant, and its
	// records cannot be numbered by their position.
	if r.line > 0 {
		seq = r.order.place(line, seq, count)
	}
	r.at.Line, r.at.Seq, r.at.Time = line, seq, time
	r.at.Inherited = line < r.seedEnd || seq.Set && seq.N < r.seedLength
}

func (r *reader) other(kind string, v jsonl.Value) {
	switch {
	case headerIn(v).Exists():
		r.order.excused = true
		r.problem("a second session header: the file joins several logs, which are read as one session; keep each in a file of its own")
	default:
		r.unknown++
		r.emit(event.Event{Kind: event.KindUnknown, Name: kind, Text: string(v.Raw())})
	}
}

func (r *reader) finish() {
	r.flush()
	for _, problem := range r.order.problems() {
		r.send(problem)
	}
	if r.line > 0 && r.unknown > 0 && r.heard == 0 && (r.known == 0 || r.said > 0) {
		r.send(jsonl.Problem(r.line, "no prompt is recognised, and some records are of unknown types: the format may have changed"))
	}
}

// emit sends e from the current position.
func (r *reader) emit(e event.Event) { r.emitAt(&r.at, e) }

func (r *reader) emitAt(at *position, e event.Event) {
	e.Line, e.Seq, e.Time, e.Turn, e.Inherited = at.Line, at.Seq, at.Time, at.Turn, at.Inherited
	if e.Kind == event.KindMessage || e.Kind == event.KindCall {
		r.answered = e.Kind == event.KindMessage
	}
	r.send(&e)
}

func (r *reader) send(e *event.Event) {
	if r.err == nil {
		r.err = r.out(e)
	}
}

func (r *reader) problem(text string) { r.send(jsonl.Problem(r.at.Line, text)) }

// drift reports, once for each type, a record that lacks what its type promises.
func (r *reader) drift(missing string) {
	if kind := r.record.Get("type").Str(); !r.drifted[kind] {
		r.drifted[kind] = true
		r.problem(fmt.Sprintf("this %s record has no %s that can be read: the format may have changed", kind, missing))
	}
}

// replaces reports whether the current record stands in for earlier messages,
// as after a compaction. Those stay the history.
func (r *reader) replaces() bool { return r.record.Get("surfaceOp").Get("op").Is("replace") }

// enter follows a record into its turn. The turn's start may be lost, or crash
// repair may have closed it too early.
func (r *reader) enter(data jsonl.Value) {
	if turn := data.Get("turn").Int(); turn > 0 {
		r.at.Turn = int(turn)
	}
}
