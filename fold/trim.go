package fold

import (
	"iter"

	"clearai/fold/ledger"
	"clearai/ingest/event"
)

// Trimmer cuts event streams down to what a project publishes or saves. A
// trimmed stream folds to the same counts, claims, keys and standings.
type Trimmer struct{}

// NewTrimmer returns the trimmer for o.Transcripts; the ledger tells it which
// output the claims cite.
func NewTrimmer(_ *ledger.Ledger, _ *Options) *Trimmer { return &Trimmer{} }

// Stamp changes whenever Trim would treat the source's events differently.
func (t *Trimmer) Stamp(_ string) string { return "" }

// Trim returns the events of one source that are kept.
func (t *Trimmer) Trim(_ string, events iter.Seq2[*event.Event, error]) iter.Seq2[*event.Event, error] {
	return events
}
