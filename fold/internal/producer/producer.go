// Package producer is what the fold's producers share: the contract that each
// implements, the observed logs, and the ledger under construction.
package producer

import (
	"clearai/fold/ledger"
	"clearai/ingest/event"
	"clearai/ingest/projectinfo"
)

// Producer folds one kind of record into the common vocabulary. Every
// function is optional and pure.
type Producer struct {
	Name  string
	Rules []ledger.Rule
	// Sealer returns a function that sees one input's events before they are
	// redacted and adds Seals to them. It does not run on a saved copy.
	Sealer func() func(*event.Event)
	// Observer returns what collects this producer's part of one input from
	// its redacted events, the header included.
	Observer func(*Options) Observer
	// Keeps says that the arguments of calls to a tool are a part of this
	// producer's record, so that they stay when only evidence is kept.
	Keeps func(tool string) bool
	// Ask adds what Join will want to know about the project's workspace.
	Ask func(project *Workspace, q *projectinfo.Questions)
	// Join adds the producer's part of every workspace to the ledger.
	Join func(*Builder)
}

// Observer collects what one producer needs from one input. Memory follows
// the model: it keeps references and short, cloned excerpts.
type Observer interface {
	Observe(*event.Event, Pos)
	// Part returns a pointer to what was collected, or nil for nothing. It is
	// cached with encoding/gob: register its type, export its fields, and use
	// no pointer to a number, string or bool. Join must not change it.
	Part() any
}

// Pos is where an event stands in its input.
type Pos struct {
	N    int // its place in the stream; good for ordering, never for keys
	Line int
	Seq  event.Int
	Time int64
	Turn int
}
