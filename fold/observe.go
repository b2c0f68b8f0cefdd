// Package fold reduces events to the ledger. Each input is observed alone, so
// that inputs run in parallel and cache; one join then removes duplicates and
// assigns every standing. It touches no file, no git and no clock.
package fold

import (
	"clearai/fold/internal/producer"
	"clearai/ingest/event"
)

type (
	// Options are the project's settings that bear on the fold.
	Options = producer.Options
	// Lang is the language of the ledger's sentences: en or zh.
	Lang = producer.Lang
	// Check declares one of the project's own check commands.
	Check = producer.Check
	// Rename declares that a row or a term changed its id.
	Rename = producer.Rename
	// Observation is what was collected from one input. It can be stored with
	// encoding/gob.
	Observation = producer.Observation
)

// NewSealer returns a function that must see each event of one input before it
// is redacted. It adds the results of the checks that need the original bytes.
func NewSealer() func(*event.Event) {
	var sealers []func(*event.Event)
	for _, p := range producers {
		if p.Sealer != nil {
			sealers = append(sealers, p.Sealer())
		}
	}
	return func(e *event.Event) {
		if e.Header != nil && e.Header.Saved != nil {
			sealers = nil
		}
		for _, seal := range sealers {
			seal(e)
		}
	}
}

// Observer collects the observation of one input.
type Observer struct {
	seen      Observation
	observers []producer.Observer
}

// NewObserver returns an observer for one input.
func NewObserver(o *Options) *Observer {
	var observer Observer
	for _, p := range producers {
		if p.Observer != nil {
			observer.observers = append(observer.observers, p.Observer(o))
		}
	}
	return &observer
}

// Observe takes the next event, sealed and redacted.
func (o *Observer) Observe(e *event.Event) {
	s := &o.seen
	pos := producer.Pos{N: s.Events, Line: e.Line, Seq: e.Seq, Time: e.Time, Turn: e.Turn}
	s.Events++
	s.Stretches = extend(s.Stretches, e, pos)
	if e.Kind != event.KindProblem {
		s.LastLine = max(s.LastLine, e.Line)
	}
	switch {
	case e.Kind == event.KindHeader:
		s.Header = *e.Header
	case e.Kind == event.KindProblem:
		s.Problems = append(s.Problems, producer.Problem{Line: e.Line, Message: producer.Excerpt(e.Text, 500), InCopy: e.Name == event.InCopy})
	case e.Time != 0 && !e.Inherited:
		if s.Start == 0 || e.Time < s.Start {
			s.Start = e.Time
		}
		s.End = max(s.End, e.Time)
	}
	if e.Shared != "" && !e.Inherited {
		s.Shared = append(s.Shared, producer.SharedEvent{N: pos.N, Line: e.Line, Hash: RecordDigest(e.Shared)})
	}
	for _, observer := range o.observers {
		observer.Observe(e, pos)
	}
}

// Observation ends the input and returns what was collected.
func (o *Observer) Observation() *Observation {
	s := o.seen
	if saved := s.Header.Saved; saved != nil && saved.End != 0 {
		s.Start, s.End = saved.Start, saved.End // trimming may have dropped the first and last event
	}
	for _, observer := range o.observers {
		if part := observer.Part(); part != nil {
			s.Parts = append(s.Parts, part)
		}
	}
	return &s
}
