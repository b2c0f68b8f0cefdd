package review

import (
	"cmp"
	"math"
	"slices"

	"clearai/fold/internal/linematch"
	"clearai/fold/internal/producer"
	"clearai/fold/internal/trailers"
	"clearai/ingest/event"
	"clearai/ingest/projectinfo"
)

// never is a time later than any record's.
const never = math.MaxInt64

// traced is the recorded work behind a change.
type traced struct {
	Change
	files []*tracedFile
	// sessions took part in the change. They are in the order of their start.
	sessions []*linematch.Session
	// committers are the authors of the commits whose trailers name a session, by its id.
	committers map[string][]string
	// missing are the ids of those that a commit names and whose logs are not at hand.
	missing []string
	// checks are the test runs that may have seen it, and the sub-agents whose
	// runs are not known, in order.
	checks []*linematch.Step
	// witnesses are the sessions that those are taken from.
	witnesses []*linematch.Session
}

// tracedFile is one file of a change.
type tracedFile struct {
	*projectinfo.Change
	linematch.File
	// own are the edits that the change's sessions made to it for this change,
	// also those of which no line is left.
	own []*linematch.Edit
}

// trace finds the sessions, edits and runs behind a change on a branch.
func (r *Reviewer) trace(c Change, branch string) *traced {
	t := &traced{Change: c, committers: map[string][]string{}}
	inChange := map[string]bool{}
	for _, commit := range c.Commits {
		inChange[commit.Hash] = true
	}
	inBase := func(i int) bool {
		commit := &r.history[i]
		return commit.Committed <= c.BaseTime && !commit.Aside && !inChange[commit.Hash]
	}
	end, lastCommitOf := r.cutoffs(c)
	for i := range c.Files {
		f := &c.Files[i]
		if r.isLog(f.Path) {
			continue
		}
		scope := linematch.Scope{Until: end, BaseTime: c.BaseTime, InBase: inBase}
		if cutoff, ok := lastCommitOf[f.Path]; ok && !f.Uncommitted {
			scope.Until = cutoff
		}
		t.files = append(t.files, &tracedFile{Change: f, File: r.index.Match(f, scope)})
	}
	t.sessions = slices.DeleteFunc(r.sessionsOf(t, branch), t.didOtherWork)
	t.findOwnEdits()
	// A trailer names every session that was open, so those that edited speak for the change.
	editors := t.editors()
	named := t.sessions
	if len(editors) > 0 {
		t.sessions = editors
	}
	t.witnesses = t.withBystanders(slices.Concat(named, r.byBranch[branch]))
	t.checks = r.checksOf(t.witnesses, end)
	return t
}

// cutoffs returns the time of the last edit that a change can hold, and the same
// for each of the files that its commits changed.
func (r *Reviewer) cutoffs(c Change) (end int64, byPath map[string]int64) {
	byPath = map[string]int64{}
	for i := range c.Commits {
		commit := &c.Commits[i]
		if c.Merged && len(commit.Parents) > 1 && commit.Hash == c.Head && end > 0 {
			continue // the work ended before it was merged
		}
		end = max(end, linematch.Cutoff(commit))
		if at, ok := r.positions[commit.Hash]; ok && len(commit.Parents) < 2 {
			for _, f := range r.history[at].Files {
				byPath[f.Path] = max(byPath[f.Path], linematch.Cutoff(commit))
			}
		}
	}
	if slices.ContainsFunc(c.Files, func(f projectinfo.Change) bool { return f.Uncommitted }) {
		end = never
	}
	return end, byPath
}

// sessionsOf returns the sessions that wrote a change's lines, or that a record
// ties to its commits. An edit that left no line to match, such as a deletion,
// counts if it was made on the change's branch. Where the branch is not known,
// it must have been made in the folder of the change's other sessions, by one
// that is not known to have gone into other commits.
func (r *Reviewer) sessionsOf(t *traced, branch string) []*linematch.Session {
	var sessions []*linematch.Session
	for _, f := range t.files {
		for _, e := range f.Writers {
			sessions = producer.AppendNew(sessions, e.Session)
		}
	}
	for i, commit := range t.Commits {
		for _, named := range trailers.Named(r.workspace, &t.Commits[i]) {
			sessions = producer.AppendNew(sessions, r.trees[named.Session])
			t.committers[named.Session] = producer.AppendNew(t.committers[named.Session], producer.Excerpt(commit.Author, 100))
			if named.Log == nil {
				t.missing = producer.AppendNew(t.missing, named.Session)
			}
		}
		if c := r.commits[commit.Hash]; c != nil && !c.Inferred {
			sessions = producer.AppendNew(sessions, r.trees[c.Session])
		}
	}
	known := slices.Clone(sessions)
	for _, f := range t.files {
		for _, e := range f.Edits[f.Recent:] {
			began := e.Session.Log.Header.Branch
			mayBeThere := branch == "" || slices.Contains([]string{"", "HEAD", "main", "master", "trunk"}, began)
			isNear := (len(known) == 0 || sharesFolder(e.Session, known)) && len(r.sessions[e.Session.Log.Key].Commits) == 0
			if f.CannotTell(e) && (began == branch && branch != "" || mayBeThere && isNear) {
				sessions = producer.AppendNew(sessions, e.Session)
			}
		}
	}
	slices.SortFunc(sessions, func(a, b *linematch.Session) int {
		return cmp.Or(cmp.Compare(a.Log.Start, b.Log.Start), cmp.Compare(a.Log.Key, b.Log.Key))
	})
	return sessions
}

func sharesFolder(s *linematch.Session, others []*linematch.Session) bool {
	return slices.ContainsFunc(others, func(other *linematch.Session) bool { return other.Log.Header.Dir == s.Log.Header.Dir })
}

// didOtherWork reports whether a session wrote lines to the change's files, and
// none of them is in the change. Its deletions and its runs are then of other work too.
func (t *traced) didOtherWork(s *linematch.Session) bool {
	isItsOwn := func(e *linematch.Edit) bool { return e.Session == s }
	wroteOthers := false
	for _, f := range t.files {
		if slices.ContainsFunc(f.Writers, isItsOwn) {
			return false
		}
		wroteOthers = wroteOthers || slices.ContainsFunc(f.Edits[f.Recent:], func(e *linematch.Edit) bool {
			return isItsOwn(e) && len(e.Change.Added) > 0 && !f.CannotTell(e)
		})
	}
	return wroteOthers
}

// findOwnEdits gives each file the edits that the change's sessions made since
// the base last changed it, or since they began to write the change. The second
// is the earlier after a rebase.
func (t *traced) findOwnEdits() {
	began := map[*linematch.Session]int64{}
	for _, s := range t.sessions {
		began[s] = never
	}
	for _, f := range t.files {
		for _, e := range f.Writers {
			began[e.Session] = min(began[e.Session], e.Time)
		}
	}
	for _, f := range t.files {
		for i, e := range f.Edits {
			if since, tookPart := began[e.Session]; tookPart && (i >= f.Recent || e.Time >= since) {
				f.own = append(f.own, e)
			}
		}
	}
}

// editors returns the change's sessions that edited one of its files.
func (t *traced) editors() []*linematch.Session {
	edited := map[*linematch.Session]bool{}
	for _, f := range t.files {
		for _, e := range f.own {
			edited[e.Session] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(t.sessions), func(s *linematch.Session) bool { return !edited[s] })
}

// writingEdits returns the file's edits whose work is in the change, oldest first.
func (f *tracedFile) writingEdits() []*linematch.Edit {
	wrote := map[*linematch.Edit]bool{}
	for _, e := range f.Writers {
		wrote[e] = true
	}
	return slices.DeleteFunc(slices.Clone(f.own), func(e *linematch.Edit) bool { return !wrote[e] && !f.CannotTell(e) })
}

func (t *traced) writingEdits() []*linematch.Edit {
	var edits []*linematch.Edit
	for _, f := range t.files {
		edits = append(edits, f.writingEdits()...)
	}
	slices.SortFunc(edits, func(a, b *linematch.Edit) int { return linematch.Order(a.Step, b.Step) })
	return edits
}

// withBystanders returns a change's sessions, and those bystanders that ran in the same folder.
func (t *traced) withBystanders(bystanders []*linematch.Session) []*linematch.Session {
	sessions := slices.Clone(t.sessions)
	for _, s := range bystanders {
		inTime := !t.Merged || s.Log.Start <= t.Commits[len(t.Commits)-1].Committed
		if inTime && sharesFolder(s, t.sessions) {
			sessions = producer.AppendNew(sessions, s)
		}
	}
	return sessions
}

// judgedEdits returns a file's own edits, after the first of a witness's that they
// wrote over. A run that followed that one saw an earlier state of the file.
func (t *traced) judgedEdits(f *tracedFile) []*linematch.Edit {
	for _, e := range f.Edits[f.Recent:] {
		if len(f.own) > 0 && e.Time < f.own[0].Time && slices.Contains(t.witnesses, e.Session) {
			return slices.Concat([]*linematch.Edit{e}, f.own)
		}
	}
	return f.own
}

// checksOf returns the test runs of some sessions. A session's runs count until
// it edits source again after the change's end: then it tests other work.
func (r *Reviewer) checksOf(sessions []*linematch.Session, end int64) []*linematch.Step {
	var checks []*linematch.Step
	for _, s := range sessions {
		for i := range s.Steps {
			step := &s.Steps[i]
			if step.Change != nil && step.Time > end && r.isSource(step.Path) {
				break
			}
			if step.Unseen || step.Run != nil && step.Run.Kind == event.CheckTest {
				checks = append(checks, step)
			}
		}
	}
	slices.SortFunc(checks, linematch.Order)
	return checks
}
