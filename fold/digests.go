package fold

import (
	"iter"
	"slices"

	"clearai/fold/internal/extract"
	"clearai/fold/internal/producer"
	"clearai/fold/internal/session"
	"clearai/fold/internal/sourcepath"
	"clearai/ingest/event"
)

// ReadEvidence adds to the redacted events of a person's run the checks that
// their text shows, as the observer does for a session.
func ReadEvidence(events []*event.Event, o *Options) {
	reader := extract.NewReader(o)
	for _, e := range events {
		reader.Read(e)
	}
}

// ReviseChanges passes each change in a session's events through revise. That
// is also given the change as it was observed in a copy of the session, with
// its path from the project. That path is empty for a file outside the project,
// and for a change that the copy lacks.
func ReviseChanges(events iter.Seq2[*event.Event, error], seen *Observation, revise func(change, observed event.Change) event.Change) iter.Seq2[*event.Event, error] {
	type place struct {
		time int64
		call string
	}
	observed := map[place][]event.Change{}
	if seen != nil {
		for _, c := range session.Of(&producer.Log{Observation: seen}).Calls {
			observed[place{c.Pos.Time, c.ID}] = c.Changed
		}
	}
	return func(yield func(*event.Event, error) bool) {
		for e, err := range events {
			if err == nil && e.Call != nil && len(e.Call.Changes) > 0 {
				known := observed[place{e.Time, e.Call.ID}]
				if len(known) != len(e.Call.Changes) {
					known = make([]event.Change, len(e.Call.Changes))
				}
				e.Call.Changes = slices.Clone(e.Call.Changes)
				for i, change := range e.Call.Changes {
					as := known[i]
					if sourcepath.IsOutside(as.Path) {
						as.Path = ""
					}
					e.Call.Changes[i] = revise(change, as)
				}
			}
			if !yield(e, err) {
				return
			}
		}
	}
}
