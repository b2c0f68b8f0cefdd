package fold

import (
	"fmt"
	"iter"
	"maps"
	"slices"

	"clearai/fold/internal/producer"
	"clearai/fold/internal/trim"
	"clearai/fold/ledger"
	"clearai/ingest/event"
)

// Trimmer cuts event streams down to what a project publishes or saves. A
// trimmed stream folds to the same counts, claims, keys and standings.
type Trimmer struct {
	options *Options
	// cited holds, by source, the lines whose output the ledger points to.
	cited map[string]map[int]bool
}

// NewTrimmer returns the trimmer for o.Transcripts; the ledger tells it which
// output the claims cite.
func NewTrimmer(l *ledger.Ledger, o *Options) *Trimmer {
	t := &Trimmer{options: o, cited: map[string]map[int]bool{}}
	if o.Transcripts != producer.TranscriptsEvidence {
		return t
	}
	for _, e := range l.Evidence {
		if e.Run != nil {
			t.cite(e.Run.At)
		}
	}
	for _, c := range l.Claims {
		for _, step := range c.Story {
			if step.Run != nil && step.Run.Output != "" {
				t.cite(step.Run.At)
			}
		}
	}
	for _, f := range l.Findings {
		if f.Rule == producer.FailedCheck.Name {
			t.cite(f.At)
		}
	}
	return t
}

func (t *Trimmer) cite(at ledger.Ref) {
	if t.cited[at.Source] == nil {
		t.cited[at.Source] = map[int]bool{}
	}
	t.cited[at.Source][at.Line] = true
}

// Stamp changes whenever Trim would treat the source's events differently.
func (t *Trimmer) Stamp(source string) string {
	return producer.Key("trim", t.options.Transcripts, fmt.Sprint(t.options.Checks, slices.Sorted(maps.Keys(t.cited[source]))))
}

// Trim returns the events of one source that are kept.
func (t *Trimmer) Trim(source string, events iter.Seq2[*event.Event, error]) iter.Seq2[*event.Event, error] {
	if mode := t.options.Transcripts; mode != producer.TranscriptsEvidence && mode != producer.TranscriptsNone {
		return events
	}
	return trim.Events(events, trim.Rules{Options: t.options, Cited: t.cited[source], Keeps: keeps})
}

// keeps reports whether calls to a tool are a part of some producer's record.
func keeps(tool string) bool {
	return slices.ContainsFunc(producers, func(p producer.Producer) bool { return p.Keeps != nil && p.Keeps(tool) })
}
