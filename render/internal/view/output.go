package view

import (
	"iter"

	"clearai/fold/ledger"
	"clearai/ingest/event"
)

// Output takes rendered files. It is safe for concurrent use.
type Output interface {
	// Write stores a file at a slash-separated path. It does not keep data.
	Write(path string, data []byte) error
	// Unit runs produce, unless an earlier build made the unit of this name
	// with the same stamp and settings, in which case its files are kept.
	// Either way it returns the note that produce returned. The stamp must
	// cover everything else that the files depend on. Units do not nest.
	Unit(name, stamp string, produce func(Output) (note []byte, err error)) ([]byte, error)
}

// Logs gives the redacted events of the ledger's sessions, already trimmed to
// what Options.Transcripts publishes. It is safe for concurrent use.
type Logs interface {
	// Stamp changes whenever the session's events do.
	Stamp(*ledger.Session) string
	// Events streams the events; a session can be far larger than memory.
	Events(*ledger.Session) iter.Seq2[*event.Event, error]
}
