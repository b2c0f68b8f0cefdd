package site

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"clearai/fold"
	"clearai/fold/ledger"
	"clearai/ingest"
	"clearai/ingest/event"
	"clearai/ingest/world"
	"clearai/site/internal/cache"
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

// addReleases gives the ledger the project's state at each tag. Given paths are
// the only inputs, so with them there are none.
func (s *state) addReleases(ctx context.Context) error {
	if len(s.Paths) > 0 || isEmpty(s.ledger) {
		return nil
	}
	tags, _ := ingest.Tags(s.Project) // the timeline reports a repository that cannot be read
	sortTags(tags)
	w := &tagWalk{run: s.run, known: map[string]step{}, seen: map[string]entry{}, tablesOnly: !fold.HasKnowledge(s.ledger) && !hasCheckedRows(s.ledger)}
	c := s.config
	w.settings = digest(c.Inputs, c.TruthTables, c.Folders, c.Tolerance, c.SameEntities, c.Removed, c.Renamed, s.After, s.ExcludeSessions, s.Transcripts, s.Lang, w.tablesOnly)
	for _, cached := range cache.Load[step](s.cache, releasesName) {
		w.known[cached.Key] = cached
	}
	var steps []step
	var releases []fold.Step
	gate := s.rules.NewGate()
	for i, tag := range tags {
		st, err := w.step(ctx, tag)
		if err != nil {
			return err
		}
		if steps = append(steps, st); !st.Empty || len(releases) > 0 {
			st.Release.Tag, st.Release.Commit, st.Release.Time = gate.Text(tag.Name), tag.Commit, tag.Time
			releases = append(releases, st.Step)
		}
		s.Progress("reading tags", int64(i+1), 0)
	}
	last := &ledger.Ledger{TruthTables: w.lastTables(ctx, steps)}
	if w.folded {
		cache.Store(s.cache, releasesName, steps)
	}
	if len(releases) > 0 {
		fold.AddReleases(s.ledger, releases, fold.NewStep(last, &ledger.Ledger{TruthTables: s.ledger.TruthTables}, s.foldOptions()))
	}
	return ctx.Err()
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
			st.Tables, w.folded = cmp.Or(w.at(ctx, w.previous), &ledger.Ledger{}).TruthTables, true
		}
		found, tables = true, st.Tables
	}
	return tables
}

// hasCheckedRows reports whether any row rests on a run, which a tag's saved logs may hold too.
func hasCheckedRows(l *ledger.Ledger) bool {
	return slices.ContainsFunc(l.TruthTables, func(t ledger.TruthTable) bool {
		return slices.ContainsFunc(t.Rows, func(r ledger.Row) bool {
			return slices.ContainsFunc(r.Cites, func(c ledger.Citation) bool { return c.Kind == "check" })
		})
	})
}

// tagWalk folds each tag at most once, and keeps two ledgers at a time.
type tagWalk struct {
	*run
	settings   string
	tablesOnly bool // the project has no saved knowledge that is worth reading at each tag
	known      map[string]step
	seen       map[string]entry // the inputs that earlier tags had, by content
	folded     bool

	previous world.Tag
	// latest is the ledger that was folded last, from the tree latestTree.
	latest     *ledger.Ledger
	latestTree string
}

func (w *tagWalk) step(ctx context.Context, tag world.Tag) (step, error) {
	key := digest(w.settings, w.previous.Tree, tag.Tree)
	st, ok := w.known[key]
	if !ok {
		before, after := w.at(ctx, w.previous), w.at(ctx, tag)
		st, w.folded = step{Key: key, Empty: after == nil || isEmpty(after)}, true
		st.Unread = after == nil
		if after != nil {
			st.Step = fold.NewStep(cmp.Or(before, &ledger.Ledger{}), after, w.foldOptions())
		}
	}
	if !st.Unread {
		w.previous = tag
	}
	return st, ctx.Err()
}

// at folds the project at a tag. It returns nil for one that cannot be read:
// nobody can mend an old release, so that is no reason to fail a build.
func (w *tagWalk) at(ctx context.Context, tag world.Tag) *ledger.Ledger {
	if tag.Tree == "" {
		return nil
	}
	if tag.Tree == w.latestTree {
		return w.latest
	}
	quiet := *w.run
	quiet.Progress = func(string, int64, int64) {}
	s, err := quiet.load(ctx, request{revision: tag.Commit, tablesOnly: w.tablesOnly, seen: w.seen})
	if err != nil {
		return nil
	}
	defer s.close()
	if s.unreadTable() != nil {
		return nil
	}
	w.latest, w.latestTree = s.ledger, tag.Tree
	return s.ledger
}

// readUnseen reads the inputs, apart from the sessions that another revision
// had too. With no seen, it reads them all.
func (s *state) readUnseen(ctx context.Context, seen map[string]entry) error {
	if seen == nil {
		return s.readAll(ctx, s.inputs)
	}
	unseen := slices.DeleteFunc(slices.Clone(s.inputs), func(in *input) bool {
		if in.Skipped != "" || in.source.Header.Content != event.ContentSession {
			return false
		}
		sum, err := in.source.Digest()
		e, ok := seen[content(in, sum)]
		return err == nil && ok && s.reuse(in, &e)
	})
	err := s.readAll(ctx, unseen)
	for _, in := range unseen {
		if in.Seen != nil && in.source.Header.Content == event.ContentSession {
			seen[content(in, in.SHA256)] = in.entry
		}
	}
	return err
}

// sortTags puts the versions of the main product in their order, so that a late
// fix to an old release stays with it. Other tags keep their place in time.
func sortTags(tags []world.Tag) {
	byVersion := func(a, b world.Tag) int {
		return cmp.Or(cmp.Compare(versionKey(a.Name), versionKey(b.Name)), len(a.Name)-len(b.Name), cmp.Compare(a.Name, b.Name))
	}
	slices.SortFunc(tags, func(a, b world.Tag) int { return cmp.Or(cmp.Compare(a.Time, b.Time), byVersion(a, b)) })
	isMain := mainVersions(tags)
	versions := slices.DeleteFunc(slices.Clone(tags), func(t world.Tag) bool { return !isMain(t) })
	slices.SortFunc(versions, byVersion)
	for i, t := range tags {
		if isMain(t) {
			tags[i], versions = versions[0], versions[1:]
		}
	}
}

// mainVersions returns the test for the versions under the prefix that most tags
// have. A second name for one of them, such as sdk/v1.2 on the day of v1.2, passes too.
func mainVersions(tags []world.Tag) func(world.Tag) bool {
	times := map[string]map[string]int64{} // by prefix and version
	for _, t := range tags {
		if start := strings.IndexAny(t.Name, digits); start >= 0 {
			prefix := strings.TrimRight(t.Name[:start], "vV")
			if times[prefix] == nil {
				times[prefix] = map[string]int64{}
			}
			times[prefix][versionKey(t.Name)] = t.Time
		}
	}
	var most map[string]int64
	for _, prefix := range slices.Sorted(maps.Keys(times)) {
		if len(times[prefix]) > len(most) {
			most = times[prefix]
		}
	}
	return func(t world.Tag) bool {
		const day = 24 * 60 * 60 * 1000
		released, found := most[versionKey(t.Name)]
		return found && max(released-t.Time, t.Time-released) < day
	}
}

const digits = "0123456789"

// versionKey sorts numbers by value, and 1.0-rc1 before 1.0 before 1.0.1.
func versionKey(name string) string {
	var key strings.Builder
	for name = name[max(0, strings.IndexAny(name, digits)):]; name != ""; {
		rest := strings.TrimLeft(name, digits)
		switch number := strings.TrimLeft(name[:len(name)-len(rest)], "0"); {
		case rest != name:
			key.WriteString("3" + string(rune('a'+len(number))) + number)
		case name[0] == '.':
			rest = name[1:]
		default:
			key.WriteString("1" + name[:1])
			rest = name[1:]
		}
		name = rest
	}
	return key.String() + "2"
}
