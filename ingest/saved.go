package ingest

import (
	"io"
	"iter"

	"clearai/ingest/event"
	"clearai/ingest/internal/saved"
)

// WriteSaved writes events as a saved log, which Discover recognises by its
// content. The first event is the header, with Header.Saved set. The same
// events give the same bytes.
func WriteSaved(w io.Writer, events iter.Seq2[*event.Event, error]) error {
	return saved.Write(w, events)
}
