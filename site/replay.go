package site

import (
	"context"
	"errors"
	"fmt"
	"iter"

	"clearai/fold"
	"clearai/fold/ledger"
	"clearai/ingest"
	"clearai/ingest/event"
)

// errEnough stops reading an input early.
var errEnough = errors.New("enough was read")

// events replays the redacted events that an input was observed to have. They
// come from its spool or, where that is lost, from the input again, without
// whatever has been appended since.
func (s *state) events(ctx context.Context, in *input) iter.Seq2[*event.Event, error] {
	return func(yield func(*event.Event, error) bool) {
		if spooled, ok := s.cache.Replay(in.Spool); ok {
			for e, err := range spooled {
				if err = errors.Join(err, ctx.Err()); !yield(e, err) || err != nil {
					return
				}
			}
			return
		}
		s.reread(ctx, in, s.want(), in.Seen.Events)(yield)
	}
}

// reread streams at most limit events from the input itself.
func (r *run) reread(ctx context.Context, in *input, want ingest.Want, limit int) iter.Seq2[*event.Event, error] {
	clean, _ := r.cleaner(in)
	return streamed(ctx, in, want, clean, limit)
}

// streamed gives at most limit events of stream, to be ranged over once.
func streamed(ctx context.Context, in *input, want ingest.Want, clean func(*event.Event) bool, limit int) iter.Seq2[*event.Event, error] {
	return func(yield func(*event.Event, error) bool) {
		left := limit
		_, err := stream(ctx, in, want, clean, func(e *event.Event) error {
			if left--; !yield(e, nil) || left == 0 {
				return errEnough
			}
			return nil
		})
		if err != nil && !errors.Is(err, errEnough) {
			yield(nil, fmt.Errorf("%s: %w", in.Name, err))
		}
	}
}

// logs gives the renderers the sessions' events, trimmed to what is published.
type logs struct {
	ctx     context.Context
	state   *state
	trimmer *fold.Trimmer
}

func (s *state) logs(ctx context.Context) logs {
	return logs{ctx: ctx, state: s, trimmer: fold.NewTrimmer(s.ledger, s.foldOptions())}
}

func (l logs) input(session *ledger.Session) *input {
	return l.state.byName[l.state.project.ReadFrom(session)]
}

func (l logs) Stamp(session *ledger.Session) string {
	in := l.input(session)
	return in.Content + in.Spool + l.trimmer.Stamp(session.Source)
}

func (l logs) Events(session *ledger.Session) iter.Seq2[*event.Event, error] {
	return l.trimmer.Trim(session.Source, l.state.events(l.ctx, l.input(session)))
}
