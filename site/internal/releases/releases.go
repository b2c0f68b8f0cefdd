// Package releases folds a project at each of its tags, and finds what each changed.
package releases

import (
	"cmp"
	"context"
	"slices"

	"clearai/fold"
	"clearai/fold/ledger"
	"clearai/ingest"
	"clearai/ingest/projectinfo"
	"clearai/site/internal/cache"
	"clearai/site/internal/digest"
	"clearai/site/internal/input"
	"clearai/site/pipeline"
	"clearai/site/settings"
)

// releasesName is the cache's list of steps.
const releasesName = "releases"

// step is what one tag changed. Git objects never change, so it holds for as
// long as its key does.
type step struct {
	Key string // digests the settings, and the trees of this tag and the one before
	fold.Step
	// Empty says that the tag has nothing to compare.
	Empty bool
	// Tables are kept for the last tag that can be read, to match the working tree's rows with.
	Tables []ledger.TruthTable
}

// AddTo gives the ledger the project's state at each tag. Given paths are the
// only inputs, so with them there are none.
func AddTo(ctx context.Context, p *pipeline.Project) error {
	set := p.Settings
	if len(set.Paths) > 0 || !fold.HasComparable(p.Ledger) {
		return nil
	}
	tags, _ := ingest.Tags(set.Project) // the timeline reports a repository that cannot be read
	sortTags(tags)
	w := newTagWalk(p)
	var steps []step
	var releases []fold.Step
	gate := set.Rules.NewGate()
	for i, tag := range tags {
		st, err := w.step(ctx, tag)
		if err != nil {
			return err
		}
		steps = append(steps, st)
		if !st.Empty || len(releases) > 0 {
			st.Release.Tag = gate.Text(tag.Name)
			st.Release.Commit = tag.Commit
			st.Release.Time = tag.Time
			releases = append(releases, st.Step)
		}
		set.Progress("reading tags", int64(i+1), 0)
	}
	last := &ledger.Ledger{TruthTables: w.lastTables(ctx, steps)}
	if w.folded {
		cache.Store(p.Cache, releasesName, steps)
	}
	if len(releases) > 0 {
		fold.AddReleases(p.Ledger, releases, fold.NewStep(last, &ledger.Ledger{TruthTables: p.Ledger.TruthTables}, set.FoldOptions()))
	}
	return ctx.Err()
}

// tagWalk folds each tag at most once, and keeps two ledgers at a time.
type tagWalk struct {
	settings   settings.Settings
	stamp      string // of the settings that a step depends on
	tablesOnly bool   // the project has no saved knowledge that is worth reading at each tag
	known      map[string]step
	readOnce   func(input.ReadFunc) input.ReadFunc
	folded     bool

	previous projectinfo.Tag
	// latest is the ledger that was folded last, from the tree latestTree.
	latest     *ledger.Ledger
	latestTree string
}

func newTagWalk(p *pipeline.Project) *tagWalk {
	set, c := *p.Settings, p.Settings.Config
	set.Progress = settings.NoProgress
	set.NoCache = true // the steps are cached, and a tag's inputs must not push out a base's
	w := &tagWalk{settings: set, known: map[string]step{}, readOnce: input.OncePerSession()}
	w.tablesOnly = !fold.HasKnowledge(p.Ledger) && !hasCheckedRows(p.Ledger)
	w.stamp = digest.Of(c.Inputs, c.TruthTables, c.Folders, c.Tolerance, c.SameEntities, c.Removed, c.Renamed, set.After, set.ExcludeSessions, set.Transcripts, set.Lang, w.tablesOnly)
	for _, cached := range cache.Load[step](p.Cache, releasesName) {
		w.known[cached.Key] = cached
	}
	return w
}

// hasCheckedRows reports whether any row rests on a run, which a tag's saved logs may hold too.
func hasCheckedRows(l *ledger.Ledger) bool {
	return slices.ContainsFunc(l.TruthTables, func(t ledger.TruthTable) bool {
		return slices.ContainsFunc(t.Rows, func(r ledger.Row) bool {
			return slices.ContainsFunc(r.Cites, func(c ledger.Citation) bool { return c.Kind == "check" })
		})
	})
}

func (w *tagWalk) step(ctx context.Context, tag projectinfo.Tag) (step, error) {
	key := digest.Of(w.stamp, w.previous.Tree, tag.Tree)
	st, ok := w.known[key]
	if !ok {
		before, after := w.at(ctx, w.previous), w.at(ctx, tag)
		w.folded = true
		st = step{Key: key, Empty: after == nil || !fold.HasComparable(after)}
		st.Unread = after == nil
		if after != nil {
			st.Step = fold.NewStep(cmp.Or(before, &ledger.Ledger{}), after, w.settings.FoldOptions())
		}
	}
	if !st.Unread {
		w.previous = tag
	}
	return st, ctx.Err()
}

// at folds the project at a tag. It returns nil for one that cannot be read:
// nobody can mend an old release, so that is no reason to fail a build.
func (w *tagWalk) at(ctx context.Context, tag projectinfo.Tag) *ledger.Ledger {
	if tag.Tree == "" {
		return nil
	}
	if tag.Tree == w.latestTree {
		return w.latest
	}
	stages := pipeline.At(&w.settings, tag.Commit)
	stages.Where.TablesOnly = w.tablesOnly
	stages.Read = w.readOnce(stages.Read)
	p, err := stages.Run(ctx)
	if err != nil {
		return nil
	}
	defer p.Close()
	if p.UnreadTable() != nil {
		return nil
	}
	w.latest, w.latestTree = p.Ledger, tag.Tree
	return p.Ledger
}

// lastTables returns the tables of the last tag that can be read, and leaves
// them in its step alone.
func (w *tagWalk) lastTables(ctx context.Context, steps []step) (tables []ledger.TruthTable) {
	found := false
	for i := range slices.Backward(steps) {
		st := &steps[i]
		if found || st.Unread {
			st.Tables = nil
			continue
		}
		if st.Tables == nil && len(st.Release.Rows) > 0 {
			st.Tables = cmp.Or(w.at(ctx, w.previous), &ledger.Ledger{}).TruthTables
			w.folded = true
		}
		found, tables = true, st.Tables
	}
	return tables
}
