package save

import (
	"context"
	"errors"
	"io"
	"iter"
	"math"
	"slices"

	"clearai/fold"
	"clearai/ingest"
	"clearai/ingest/event"
	"clearai/site/internal/input"
	"clearai/site/internal/safefile"
)

// removeRuledOut removes from a log's files what today's rules, a stricter setting
// or a forgotten session rule out, and reports whether any file changed. A
// file keeps its name, so that a part on another branch still continues it.
func (v *saver) removeRuledOut(ctx context.Context, l *savedLog) (changed bool, err error) {
	files := filesOf(l.copies)
	limit := v.limitFor(l, files)
	// A secret that is recognised now may be in a line of which only the digest was saved.
	knowing := slices.IndexFunc(l.originals, func(in *input.Input) bool { return in.Secrets.Digest != "" && !isSavedWhole(in, l) })
	// Reasoning and system prompts are not read unless they are asked for.
	isUnread := func(file *ingest.Source) bool { return file.Header.Saved.Transcripts == "full" }
	mayChange := func(c *input.Input) bool { return c.Seen == nil || len(c.Redacted) > 0 || knowing >= 0 }
	if limit == "" && !slices.ContainsFunc(l.copies, mayChange) && !slices.ContainsFunc(files, isUnread) {
		return false, nil
	}
	whole := *l.copies[0]
	whole.Source = ingest.WholeFiles(files)
	everything := ingest.Want{Reasoning: true, SystemPrompts: true, Images: true}
	var stored []string // the digests of the files' events as they are now
	asStored := whole.Reread(ctx, everything, func(*event.Event) bool { return true }, math.MaxInt)
	err = eachFile(asStored, func(_ int, events input.Events) error {
		sum, err := ingest.WriteSaved(io.Discard, events)
		stored = append(stored, sum)
		return err
	})
	if err != nil {
		return false, err
	}
	clean, _ := whole.Cleaner()
	kept := whole.Reread(ctx, everything, clean, math.MaxInt)
	if knowing >= 0 {
		kept = fold.ReviseChanges(kept, l.originals[knowing].Seen, withPresentDigests)
	}
	if limit != "" {
		trimmed := v.trimmers[limit].Trim(whole.Source.Header.Saved.Source, kept)
		kept = limitedTo(limit, fold.ReviseChanges(trimmed, whole.Seen, v.withoutPrivateLines))
	}
	err = eachFile(kept, func(i int, events input.Events) error {
		differs, err := v.rewrite(files[i].File, stored[i], events)
		changed = changed || differs
		return err
	})
	return changed, err
}

// limitFor returns the setting that a log's files must be cut down to, or "".
// A save of some PATHs leaves the other sessions alone.
func (v *saver) limitFor(l *savedLog, files []*ingest.Source) string {
	isMeant := l.header.Content == event.ContentSession && (len(v.settings.Flags.Paths) == 0 || len(l.originals) > 0)
	if isMeant && slices.ContainsFunc(files, func(file *ingest.Source) bool { return savedDetail(file) > fold.Detail(v.limit) }) {
		return v.limit
	}
	return ""
}

func isSavedWhole(original *input.Input, l *savedLog) bool {
	return slices.ContainsFunc(l.copies, func(c *input.Input) bool { return c.Seen != nil && fold.Reaches(c.Seen, original.Seen) })
}

// withPresentDigests gives a saved change the digests of its lines as they are redacted now.
func withPresentDigests(change, observed event.Change) event.Change {
	if len(change.Added) > 0 && observed.Path != "" {
		change.Added = observed.Added
	}
	return change
}

// rewrite replaces a file, unless the events have the digest of those that it holds.
func (v *saver) rewrite(file, stored string, events input.Events) (changed bool, err error) {
	write := func(w io.Writer) error {
		sum, err := ingest.WriteSaved(w, events)
		if err == nil && sum == stored {
			return errNothingNew
		}
		return err
	}
	if v.dryRun {
		err = write(io.Discard)
	} else {
		err = safefile.Write(file, 0o644, write)
	}
	if errors.Is(err, errNothingNew) {
		return false, nil
	}
	return err == nil, err
}

// limitedTo notes in each header that its file holds no more than a setting keeps.
func limitedTo(transcripts string, events input.Events) input.Events {
	return func(yield func(*event.Event, error) bool) {
		for e, err := range events {
			if err == nil && e.Header != nil && e.Header.Saved != nil {
				saved := e.Header.Saved
				saved.Transcripts = stricter(transcripts, saved.Transcripts)
				saved.With = nil
			}
			if !yield(e, err) {
				return
			}
		}
	}
}

// eachFile splits a stream at its headers. Visit must read its events to their end, or fail.
func eachFile(events input.Events, visit func(i int, events input.Events) error) error {
	next, stop := iter.Pull2(events)
	defer stop()
	e, err, more := next()
	for i := 0; more; i++ {
		file := func(yield func(*event.Event, error) bool) {
			for yield(e, err) {
				e, err, more = next()
				if !more || err == nil && e.Kind == event.KindHeader {
					return
				}
			}
		}
		if err := visit(i, file); err != nil {
			return err
		}
	}
	return nil
}
