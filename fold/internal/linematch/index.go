// Package linematch finds the recorded edits that wrote the lines of a diff. It
// compares digests of lines, white space aside, so a match survives a rebase, a
// squash and a formatter.
package linematch

import (
	"cmp"
	"slices"
	"sort"

	"clearai/fold/internal/completion"
	"clearai/fold/internal/producer"
	"clearai/fold/internal/session"
	"clearai/ingest/event"
	"clearai/ingest/projectinfo"
)

const (
	// stockSessions is how many sessions must have written a line for it to be a
	// stock line, such as `if err != nil {`, which says nothing of its author.
	stockSessions = 3
	// maxWriters is how many of the latest edits that wrote a line are considered.
	maxWriters = 50
)

// Session is a session together with its sub-agents.
type Session struct {
	Log *producer.Log
	// Steps are its own runs and changes, in an order in which Time never falls.
	Steps []Step
}

// Step is a run or a change.
type Step struct {
	completion.Step
	Time int64
	// Path is that of the changed file, from the project's top.
	Path string
	// serial counts the steps of all sessions.
	serial int
}

// Order compares two steps by time. Within a session, it keeps their order.
func Order(a, b *Step) int {
	return cmp.Or(cmp.Compare(a.Time, b.Time), cmp.Compare(a.serial, b.serial))
}

// Edit is a step that changes a file.
type Edit struct {
	*Step
	Session *Session
	// long counts its distinct lines that are not short.
	long int
	// takers are the later commits that added some of those lines to the file.
	takers []taker
}

type taker struct {
	commit int
	overlap
}

// Index holds a workspace's edits and commits by the file that they change.
type Index struct {
	Sessions []*Session
	history  []projectinfo.Commit
	files    map[string]*file
	authors  map[event.LineDigest]authors
}

// authors counts the sessions that wrote a line.
type authors struct {
	count int
	last  *Session
}

// file is what happened to one path. Its lists are in order of time.
type file struct {
	edits   []*Edit
	commits []touch
	// uncounted are the commits whose lines were not compared.
	uncounted []touch
	// earlier are the paths that it was moved from.
	earlier []string
	// writers lists the edits that wrote each long line. It is made on first use.
	writers map[event.LineDigest][]*Edit
}

// touch is a commit's change to a file. The commit is an index into the history.
type touch struct {
	commit int
	*projectinfo.Change
}

// New indexes a workspace's edits against a history. Paths are more files that
// the project is known to have, which help to place the sessions' folders.
func New(w *producer.Workspace, history []projectinfo.Commit, paths []string) *Index {
	x := &Index{history: history, files: map[string]*file{}, authors: map[event.LineDigest]authors{}}
	known := map[string]bool{}
	for _, path := range paths {
		known[path] = true
	}
	for i, c := range history {
		if len(c.Parents) > 1 {
			continue // a merge repeats the changes of its branch
		}
		for j := range c.Files {
			change := &c.Files[j]
			known[change.Path] = true
			f := x.file(change.Path)
			f.commits = append(f.commits, touch{i, change})
			f.movedFrom(change.From)
		}
	}
	steps := 0
	for _, l := range w.Logs {
		if l.IsSession() && (l.Parent == nil || !session.IsSubagent(l)) {
			s := sessionOf(l, steps)
			x.Sessions = append(x.Sessions, s)
			steps += len(s.Steps)
		}
	}
	placeSteps(x.Sessions, known)
	for _, s := range x.Sessions {
		x.addEdits(s)
	}
	for _, f := range x.files {
		slices.SortFunc(f.edits, byTime)
		slices.SortStableFunc(f.commits, func(a, b touch) int { return cmp.Compare(history[a.commit].Committed, history[b.commit].Committed) })
		f.uncounted = slices.DeleteFunc(slices.Clone(f.commits), func(t touch) bool { return !t.Uncounted })
	}
	return x
}

func sessionOf(l *producer.Log, stepsBefore int) *Session {
	s := &Session{Log: l}
	var latest int64
	for _, step := range completion.Steps(l) {
		if step.Own() {
			latest = max(latest, step.At.Time)
			s.Steps = append(s.Steps, Step{Step: step, Time: latest, serial: stepsBefore + len(s.Steps)})
		}
	}
	return s
}

func (x *Index) file(path string) *file {
	if x.files[path] == nil {
		x.files[path] = &file{}
	}
	return x.files[path]
}

func (f *file) movedFrom(path string) {
	if path != "" && !slices.Contains(f.earlier, path) {
		f.earlier = append(f.earlier, path)
	}
}

func (x *Index) addEdits(s *Session) {
	for i := range s.Steps {
		step := &s.Steps[i]
		if step.Change == nil {
			continue
		}
		if step.Change.How == event.ChangeMoved && i > 0 {
			x.file(s.Steps[i-1].Path).movedFrom(step.Path)
		}
		f := x.file(step.Path)
		f.edits = append(f.edits, &Edit{Step: step, Session: s})
		for _, line := range step.Change.Added {
			if a := x.authors[line]; a.last != s {
				x.authors[line] = authors{a.count + 1, s}
			}
		}
	}
}

// prepared returns a file whose edits know their lines and their takers.
func (x *Index) prepared(path string) *file {
	f := x.file(path)
	if f.writers != nil || len(f.edits) == 0 {
		return f
	}
	f.writers = map[event.LineDigest][]*Edit{}
	for _, e := range f.edits {
		for _, line := range distinctLong(e.Change.Added) {
			f.writers[line] = append(f.writers[line], e)
			e.long++
		}
	}
	for _, t := range f.commits {
		for e, o := range x.overlaps(f, distinctLong(t.Lines), Cutoff(&x.history[t.commit])) {
			e.takers = append(e.takers, taker{t.commit, o})
		}
	}
	return f
}

// Cutoff is the last moment at which an edit can have gone into a commit. Git
// keeps whole seconds.
func Cutoff(c *projectinfo.Commit) int64 { return c.Committed + 999 }

func distinctLong(lines []event.LineDigest) []event.LineDigest {
	long := slices.DeleteFunc(slices.Clone(lines), func(d event.LineDigest) bool { return !isLong(d) })
	slices.Sort(long)
	return slices.Compact(long)
}

func isLong(d event.LineDigest) bool { return d != 0 && !d.Short() }

// overlap is what an edit has in common with a diff.
type overlap struct {
	lines int
	// telling says that one of the lines is no stock line.
	telling bool
}

// overlaps returns the edits, up to a time, that wrote any of some distinct long lines.
func (x *Index) overlaps(f *file, lines []event.LineDigest, until int64) map[*Edit]overlap {
	found := map[*Edit]overlap{}
	for _, line := range lines {
		writers := madeBy(f.writers[line], until)
		for _, e := range writers[max(0, len(writers)-maxWriters):] {
			found[e] = overlap{found[e].lines + 1, found[e].telling || x.authors[line].count < stockSessions}
		}
	}
	return found
}

// madeBy returns the edits up to a time.
func madeBy(edits []*Edit, until int64) []*Edit {
	return edits[:sort.Search(len(edits), func(i int) bool { return edits[i].Time > until })]
}
