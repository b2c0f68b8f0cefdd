// Package input selects the sources that a command reads, and reads them in
// parallel through the cache. No event leaves it before it is redacted.
package input

import (
	"context"
	"errors"
	"fmt"
	"iter"

	"clearai/fold"
	"clearai/ingest"
	"clearai/ingest/event"
	"clearai/site/internal/cache"
	"clearai/site/internal/redact"
	"clearai/site/internal/withhold"
	"clearai/site/settings"
)

// Input is one source on its way through the pipeline.
type Input struct {
	// Input has the source's name and the reason for skipping it, redacted.
	event.Input
	Source *ingest.Source
	reading
	// Secrets are those that were recognised in its family.
	Secrets Secrets
	// Withheld says that an earlier save was told to leave it out.
	Withheld bool

	settings *settings.Settings
	family   *family
	// ancestors are the redacted ids of the sessions that it descends from.
	ancestors []string
}

// New returns the input for a source that is yet to be read.
func New(set *settings.Settings, source *ingest.Source) *Input {
	return &Input{Input: source.Input, Source: source, Secrets: secretsOf(set.Rules), settings: set}
}

// IsSession reports whether the input is the log of a session.
func (in *Input) IsSession() bool { return in.Source.Header.Content == event.ContentSession }

// Events is a stream of events, to be ranged over once.
type Events = iter.Seq2[*event.Event, error]

// Stream is the only way that events leave ingest: sealed, then cleaned. It
// returns the input's digest.
func (in *Input) Stream(ctx context.Context, want ingest.Want, clean func(*event.Event) bool, yield func(*event.Event) error) (string, error) {
	seal := fold.NewSealer()
	return in.Source.Read(ctx, want, func(e *event.Event) error {
		seal(e)
		if !clean(e) {
			return nil
		}
		return yield(e)
	})
}

// kindForgotten counts, among what is redacted, the events that were left out.
const kindForgotten = "forgotten"

// Cleaner returns a function that withholds and redacts the input's events,
// given in their order, and the gate that counts what it removes. The function
// reports false for an event that must go altogether.
func (in *Input) Cleaner() (func(*event.Event) bool, *redact.Gate) {
	gate := in.Secrets.Rules.NewGate()
	withholder := withhold.New(in.settings.ExcludesPath, gate)
	isForgotten := in.settings.Forgotten.Filter(in.ancestors)
	return func(e *event.Event) bool {
		withholder.Event(e)
		redactEvent(gate, e)
		if isForgotten(e) {
			gate.Counts[kindForgotten]++
			return false
		}
		return true
	}, gate
}

// redactEvent spares the words by which a saved file is read, such as the name
// of the file that it continues, which a project's own pattern may match.
func redactEvent(gate *redact.Gate, e *event.Event) {
	if e.Header == nil || e.Header.Saved == nil {
		gate.Event(e)
		return
	}
	saved, kept := e.Header.Saved, *e.Header.Saved
	saved.Continues, saved.Transcripts, saved.With = "", "", nil
	gate.Event(e)
	saved.Continues, saved.Transcripts, saved.With = kept.Continues, kept.Transcripts, kept.With
}

// Clean redacts events that come from no log as those of a log are. The second
// pass removes what the first recognised from the text before it.
func Clean(set *settings.Settings, events []*event.Event) {
	in := New(set, &ingest.Source{})
	for range 2 {
		clean, gate := in.Cleaner()
		for _, e := range events {
			clean(e)
		}
		in.Secrets = secretsOf(set.Rules, gate.Learned())
	}
}

// Replay returns the redacted events that the input was observed to have. They
// come from its spool or, where that is lost, from the input again, without
// whatever has been appended since.
func (in *Input) Replay(ctx context.Context, c *cache.Cache) Events {
	return func(yield func(*event.Event, error) bool) {
		spooled, ok := c.Replay(in.Spool)
		if !ok {
			clean, _ := in.Cleaner()
			in.Reread(ctx, in.settings.Want(), clean, in.Seen.Events)(yield)
			return
		}
		for e, err := range spooled {
			err = errors.Join(err, ctx.Err())
			if !yield(e, err) || err != nil {
				return
			}
		}
	}
}

// errEnough stops reading an input early.
var errEnough = errors.New("enough was read")

// Reread gives at most limit events of Stream.
func (in *Input) Reread(ctx context.Context, want ingest.Want, clean func(*event.Event) bool, limit int) Events {
	return func(yield func(*event.Event, error) bool) {
		left := limit
		_, err := in.Stream(ctx, want, clean, func(e *event.Event) error {
			left--
			if !yield(e, nil) || left == 0 {
				return errEnough
			}
			return nil
		})
		if err != nil && !errors.Is(err, errEnough) {
			yield(nil, fmt.Errorf("%s: %w", in.Name, err))
		}
	}
}
