package site

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"clearai/fold/ledger"
	"clearai/ingest"
)

// SaveOptions say what to save.
type SaveOptions struct {
	Options
	// DryRun changes nothing.
	DryRun bool
}

// Saved describes what was stored, or would be.
type Saved struct {
	// Diagnostics are about the inputs as they were before the save.
	Diagnostics []ledger.Diagnostic
	// Redacted counts the values that were removed, by kind.
	Redacted    map[string]int
	Transcripts string
	Logs        []SavedLog
	// Withheld counts the sessions that an earlier or this save was told to leave out.
	Withheld int
	// Ignored says that a rule of git's keeps the saved logs out of commits.
	Ignored bool
}

// SavedLog is one session, ledger or run in .clearai/.
type SavedLog struct {
	Path    string // of its latest file, from the project
	Session string // its id; empty for a ledger or a run
	Title   string
	Size    int64 // of all its files
	// Change is "added", "updated", or empty when it stays as it is.
	Change string
	// Excluded says that the session was saved before it was excluded.
	Excluded bool
	// Stricter names the setting that it keeps from an earlier save, if that
	// is stricter than this one's.
	Stricter string
}

// Save stores redacted copies of the project's logs in .clearai/. It adds
// what they lack, and removes from them only what must not be published.
func Save(ctx context.Context, o SaveOptions) (Saved, error) {
	r, err := newSaveRun(o.Options)
	if err != nil {
		return Saved{}, err
	}
	// The originals are looked at first: one that grows from here on is saved next time.
	originals := r.originalsStamp()
	if originals != "" {
		r.lookout = &lookout{cache: r.openCache(r.cacheRoot())}
		r.lookAtCopies(originals)
		defer r.stopLooking()
	}
	saved, unchanged := recall[Saved](ctx, r, lastSaveName)
	if !unchanged {
		if saved, err = r.save(ctx, originals, o.DryRun); err != nil {
			return Saved{}, err
		}
	}
	saved.Ignored = !o.DryRun && r.gitIgnoresSavedLogs()
	return saved, nil
}

// newSaveRun returns a run with the settings of saving.
func newSaveRun(o Options) (*run, error) {
	r, err := newRun(o)
	if err != nil {
		return nil, err
	}
	if o.Transcripts == "" {
		r.Transcripts = cmp.Or(r.config.Save.Transcripts, "evidence")
	}
	// What is saved already must be seen, or it would be saved again.
	if dir := r.abs(savedDir); len(r.Paths) > 0 && exists(dir) && !slices.Contains(r.Paths, dir) {
		r.Paths = append(r.Paths, dir)
	}
	return r, nil
}

// originalPaths returns the PATHs without .clearai/, which joins them once it exists.
func (r *run) originalPaths() []string {
	return slices.DeleteFunc(slices.Clone(r.Paths), func(p string) bool { return p == r.abs(savedDir) })
}

func (r *run) save(ctx context.Context, originals string, dryRun bool) (Saved, error) {
	s, err := r.open(ctx, request{events: true, withoutDiffs: true})
	if err != nil {
		return Saved{}, err
	}
	defer s.close()
	logs, err := s.savedLogs()
	if err != nil {
		return Saved{}, err
	}
	withheld := s.withheldSessions()
	if len(logs) == 0 && len(s.ledger.Sessions) == 0 && len(withheld) == 0 {
		return Saved{}, fmt.Errorf("%w: there is no session to save\n  looked in %s", ErrNoInput, strings.Join(s.found.Searched, "\n  looked in "))
	}
	if !dryRun {
		if err := s.prepareForSave(withheld); err != nil {
			return Saved{}, err
		}
	}
	saved := Saved{Diagnostics: s.ledger.Diagnostics, Redacted: s.redacted, Transcripts: r.Transcripts, Withheld: len(withheld)}
	if saved.Logs, err = s.newSaver(dryRun).saveAll(ctx, logs); err != nil {
		return Saved{}, err
	}
	if !dryRun {
		s.rememberSave(originals, saved)
	}
	return saved, nil
}

// saveAll brings each log up to date, several at a time.
func (v *saver) saveAll(ctx context.Context, logs []*savedLog) ([]SavedLog, error) {
	reports := make([]SavedLog, len(logs))
	g, ctx := errgroup.WithContext(ctx)
	g.SetLimit(v.Jobs)
	for i, l := range logs {
		g.Go(func() (err error) {
			reports[i], err = v.save(ctx, l)
			return cmp.Or(err, ctx.Err())
		})
	}
	err := g.Wait()
	return slices.DeleteFunc(reports, func(r SavedLog) bool { return r.Path == "" }), err
}

// lastSaveName is the cache's name for what a save reports for as long as nothing changes.
const lastSaveName = "last-save"

// originalsStamp covers all that a save depends on, apart from .clearai/. It is
// empty when only reading can tell. Unlike a search for inputs it opens no log,
// which would cost a good part of a first save.
func (r *run) originalsStamp() string {
	o := r.ingestOptions("")
	o.Paths = r.originalPaths()
	logs := ingest.LogsStamp(o)
	if logs == "" || r.NoCache {
		return ""
	}
	return digest(logs, r.config, r.flags.Transcripts, r.After, r.ExcludeSessions, ingest.RepositoryStamp(r.Project))
}

// lookAtCopies completes the sight of a save with the saved logs as they are now.
func (r *run) lookAtCopies(originals string) {
	r.lookout.Inputs = digest(originals, ingest.Stamp(r.abs(savedDir)))
}

func (s *state) rememberSave(originals string, saved Saved) {
	repaired := slices.ContainsFunc(s.inputs, func(in *input) bool {
		return in.Faulty && isSavedFile(in.source) || in.Seen != nil && in.Seen.Damaged()
	})
	if s.lookout == nil || repaired {
		return
	}
	saved.Logs = slices.Clone(saved.Logs)
	for i := range saved.Logs {
		saved.Logs[i].Change = ""
	}
	s.lookAtCopies(originals)
	remember(s, lastSaveName, saved)
}
