package linematch

import (
	"cmp"
	"iter"
	"slices"
	"sort"

	"clearai/ingest/event"
	"clearai/ingest/projectinfo"
)

// Scope says which edits can have gone into a change.
type Scope struct {
	// Until is the time of the latest such edit.
	Until int64
	// BaseTime is when the change's base was committed.
	BaseTime int64
	// InBase reports whether the commit at an index of the history lies in the change's base.
	InBase func(commit int) bool
}

// File is how the change of one file came about.
type File struct {
	// Lines holds the edit that wrote each added line, or nil. A blank line has none.
	Lines []*Edit
	// Writers are those edits, each once and oldest first.
	Writers []*Edit
	// Edits are all of the file's edits in scope, oldest first. Those from the
	// index Recent on were made after the base last changed the file.
	Edits  []*Edit
	Recent int
	// Unexplained says that the file has long lines from no recorded edit, or
	// lines that were not compared.
	Unexplained bool
	uncounted   bool
}

// CannotTell reports whether the file's lines can speak neither for nor against
// an edit. It may have only removed lines, written short ones, or replaced a
// part of one; or its text is not recorded.
func (f *File) CannotTell(e *Edit) bool {
	// Of another worktree's single lines, too many are simply not in this history.
	mayBePart := f.Unexplained && len(e.Change.Added) == 1 && len(e.takers) == 0 && e.Session.Log.From == ""
	return e.Change.How != event.ChangeRestored && (f.uncounted || e.long == 0 || mayBePart)
}

// Match finds the edits that wrote a file's added lines.
func (x *Index) Match(change *projectinfo.Change, scope Scope) File {
	result := File{uncounted: change.Uncounted, Unexplained: change.Uncounted && change.Status != projectinfo.FileDeleted}
	var fitting []*Edit
	lines := distinctLong(change.Lines)
	for i, path := range x.pathsOf(change) {
		f := x.prepared(path)
		for e, o := range x.overlaps(f, lines, scope.Until) {
			// Stock lines speak for an edit only when they are all that it wrote.
			if (o.telling || o.lines == e.long) && !e.isInBase(scope, o.lines) {
				fitting = append(fitting, e)
			}
		}
		edits := madeBy(f.edits, scope.Until)
		if i == 0 {
			result.Edits = edits
		} else if len(edits) > 0 {
			result.Edits = slices.SortedFunc(slices.Values(slices.Concat(edits, result.Edits)), byTime)
		}
	}
	inBase := x.file(cmp.Or(change.From, change.Path))
	result.Recent = len(madeBy(result.Edits, x.lastInBase(inBase.commits, scope)))
	// An edit before a commit whose lines are not known is taken to be in it.
	unknownSince := x.lastInBase(inBase.uncounted, scope)
	fitting = slices.DeleteFunc(fitting, func(e *Edit) bool { return e.Time <= unknownSince })
	slices.SortFunc(fitting, func(a, b *Edit) int { return byTime(b, a) })
	result.Lines = assign(change.Lines, fitting)
	wrote := map[*Edit]bool{}
	for i, e := range result.Lines {
		wrote[e] = true
		result.Unexplained = result.Unexplained || e == nil && isLong(change.Lines[i])
	}
	result.Writers = slices.DeleteFunc(fitting, func(e *Edit) bool { return !wrote[e] })
	slices.Reverse(result.Writers)
	return result
}

func byTime(a, b *Edit) int { return Order(a.Step, b.Step) }

// pathsOf returns a file's path, and then those that it had before.
func (x *Index) pathsOf(change *projectinfo.Change) []string {
	const most = 8
	paths := []string{change.Path}
	if change.From != "" {
		paths = append(paths, change.From)
	}
	for i := 0; i < len(paths) && i < most; i++ {
		for _, earlier := range x.file(paths[i]).earlier {
			if !slices.Contains(paths, earlier) {
				paths = append(paths, earlier)
			}
		}
	}
	return paths
}

// isInBase reports whether an edit went into a commit of the base, and not into
// a change that has so many of its lines.
func (e *Edit) isInBase(scope Scope, lines int) bool {
	// A whole file holds the lines that it had already, so no count can be compared.
	isWhole := e.Change.How == event.ChangeWritten
	return slices.ContainsFunc(e.takers, func(t taker) bool {
		return (t.lines >= lines || isWhole && t.telling) && scope.InBase(t.commit)
	})
}

// lastInBase returns the cutoff of the last of some commits that is in the base, or -1.
func (x *Index) lastInBase(commits []touch, scope Scope) int64 {
	later := sort.Search(len(commits), func(i int) bool { return x.history[commits[i].commit].Committed > scope.BaseTime })
	for _, t := range slices.Backward(commits[:later]) {
		if scope.InBase(t.commit) {
			return Cutoff(&x.history[t.commit])
		}
	}
	return -1
}

// assign gives each line to the latest of the edits, which come newest first,
// that wrote it. An edit accounts for as many copies of a line as it wrote, and
// for a short line only if it wrote a long one too. Where a line could be any of
// several copies, its neighbours decide.
func assign(lines []event.LineDigest, edits []*Edit) []*Edit {
	a := assignment{lines: lines, owners: make([]*Edit, len(lines)), left: map[event.LineDigest][]spare{}, wrote: map[*Edit]bool{}}
	copies := map[event.LineDigest]int{}
	for _, line := range lines {
		copies[line]++
	}
	for _, e := range edits {
		for _, line := range e.Change.Added {
			if left := a.left[line]; len(left) > 0 && left[len(left)-1].edit == e {
				left[len(left)-1].copies++
			} else if copies[line] > 0 {
				a.left[line] = append(left, spare{e, 1})
			}
		}
	}
	a.toLatest(func(line event.LineDigest, _ *Edit) bool { return isLong(line) && copies[line] == 1 })
	a.toNeighbours()
	a.toLatest(func(line event.LineDigest, _ *Edit) bool { return isLong(line) })
	a.toNeighbours()
	a.toLatest(func(_ event.LineDigest, e *Edit) bool { return a.wrote[e] })
	return a.owners
}

type assignment struct {
	lines  []event.LineDigest
	owners []*Edit
	left   map[event.LineDigest][]spare
	wrote  map[*Edit]bool
}

// spare counts the copies of a line that an edit wrote and has not been given yet.
type spare struct {
	edit   *Edit
	copies int
}

// give gives line i to the latest edit that has a copy left and is accepted.
func (a *assignment) give(i int, accept func(*Edit) bool) {
	if a.owners[i] != nil {
		return
	}
	left := a.left[a.lines[i]]
	if at := slices.IndexFunc(left, func(s spare) bool { return s.copies > 0 && accept(s.edit) }); at >= 0 {
		left[at].copies--
		a.owners[i], a.wrote[left[at].edit] = left[at].edit, true
	}
}

func (a *assignment) toLatest(accept func(event.LineDigest, *Edit) bool) {
	for i, line := range a.lines {
		a.give(i, func(e *Edit) bool { return accept(line, e) })
	}
}

// toNeighbours gives lines to the edit of the line above, or else of the line below.
func (a *assignment) toNeighbours() {
	a.follow(slices.All(a.lines))
	a.follow(slices.Backward(a.lines))
}

// follow offers each line to the edit of the one before it, blank lines aside.
func (a *assignment) follow(lines iter.Seq2[int, event.LineDigest]) {
	var neighbour *Edit
	for i, line := range lines {
		if neighbour != nil {
			a.give(i, func(e *Edit) bool { return e == neighbour })
		}
		if line != 0 {
			neighbour = a.owners[i]
		}
	}
}
