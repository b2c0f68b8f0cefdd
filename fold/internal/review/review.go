// Package review judges one change: which requests wrote its lines, what ran
// after them, and what it does to the tests.
package review

import (
	"cmp"
	"slices"
	"strings"

	"clearai/fold/internal/linematch"
	"clearai/fold/internal/producer"
	"clearai/fold/internal/session"
	"clearai/fold/ledger"
	"clearai/ingest/event"
	"clearai/ingest/projectinfo"
)

// Change is what git says of a change.
type Change struct {
	projectinfo.Range
	// Comparison has the files' Lines, and their diffs as far as they are shown.
	projectinfo.Comparison
	Weakened []ledger.TestChange
	// Merged says that the last of its commits merged it.
	Merged bool
	// CheckedOut says that it ends in the checked-out tree, of which test
	// results and a person's runs speak.
	CheckedOut bool
}

// Reviewer judges changes by one ledger.
type Reviewer struct {
	ledger    *ledger.Ledger
	options   *producer.Options
	workspace *producer.Workspace
	history   []projectinfo.Commit
	index     *linematch.Index

	sessions  map[string]*ledger.Session    // by key
	trees     map[string]*linematch.Session // by the id of any of its sessions
	byBranch  map[string][]*linematch.Session
	commits   map[string]*ledger.Commit // by hash
	positions map[string]int            // in the history, by hash
	inputs    map[string]bool           // by name
	// logs says of each session's file whether a commit has it, as one under `inputs` may.
	logs map[string]bool
	// contested holds the keys of the contested completion claims that no waiver covers.
	contested map[string]bool
	// claims and findings are listed by the key of the turn that they point into.
	claims   map[string][]*ledger.Claim
	findings map[string][]*ledger.Finding
}

// New returns a reviewer for a ledger and its project's workspace. Paths are
// files that the changes have and the workspace's history may not.
func New(l *ledger.Ledger, w *producer.Workspace, o *producer.Options, paths []string) *Reviewer {
	history := slices.DeleteFunc(slices.Clone(w.Answers.History), func(c projectinfo.Commit) bool { return c.Repo != projectinfo.RepoWorkspace })
	r := &Reviewer{
		ledger: l, options: o, workspace: w, history: history, index: linematch.New(w, history, paths),
		sessions: session.Index(&producer.Builder{Ledger: l}), trees: map[string]*linematch.Session{}, byBranch: map[string][]*linematch.Session{},
		commits: map[string]*ledger.Commit{}, positions: map[string]int{}, logs: map[string]bool{}, inputs: map[string]bool{}, contested: map[string]bool{},
		claims: map[string][]*ledger.Claim{}, findings: map[string][]*ledger.Finding{},
	}
	bySource := map[string]*ledger.Session{}
	for _, s := range r.index.Sessions {
		if branch := s.Log.Header.Branch; branch != "" {
			r.byBranch[branch] = append(r.byBranch[branch], s)
		}
		for _, log := range treeOf(s.Log) {
			r.trees[log.Header.ID] = s
			bySource[log.Source] = r.sessions[log.Key]
			r.logs[log.Source] = false
		}
	}
	turnAt := func(at ledger.Ref) string {
		if s := bySource[at.Source]; s != nil {
			return cmp.Or(session.TurnOf(s, at.Line), &ledger.Turn{}).Key
		}
		return ""
	}
	for i, c := range l.Claims {
		turn := turnAt(c.At)
		r.claims[turn] = append(r.claims[turn], &l.Claims[i])
		if c.Kind == ledger.ClaimCompletion && c.Standing == ledger.Contested {
			r.contested[c.Key] = true
		}
	}
	for i, f := range l.Findings {
		turn := turnAt(f.At)
		r.findings[turn] = append(r.findings[turn], &l.Findings[i])
		if f.Waiver != nil {
			delete(r.contested, f.Subject)
		}
	}
	for _, in := range l.Inputs {
		r.inputs[in.Source] = in.State == ledger.InputRead
	}
	for i, c := range l.Commits {
		r.commits[c.Hash] = &l.Commits[i]
	}
	for i, c := range history {
		r.positions[c.Hash] = i
		for _, f := range c.Files {
			if r.isLog(f.Path) {
				r.logs[f.Path] = true
			}
		}
	}
	return r
}

// treeOf returns a log and those of its sub-agents.
func treeOf(l *producer.Log) []*producer.Log {
	logs := []*producer.Log{l}
	for _, child := range l.Children {
		if session.IsSubagent(child) {
			logs = append(logs, treeOf(child)...)
		}
	}
	return logs
}

// Review judges a change by the findings that the ledger has about its turns.
func (r *Reviewer) Review(c Change) ledger.Review {
	review, findings := r.Describe(c)
	r.Conclude(&review, c, findings)
	return review
}

// Describe returns all of a review but its verdict, and the ledger's findings
// about the turns that wrote the change.
func (r *Reviewer) Describe(c Change) (ledger.Review, []ledger.Finding) {
	review := heading(c)
	w := r.trace(c, review.Branch)
	for _, f := range w.files {
		file := r.describeFile(f, w)
		review.Files = append(review.Files, file)
		review.AddedLines += file.AddedLines
		review.AgentLines += file.AgentLines
		if file.Source {
			review.SourceFiles++
		}
		if file.Source && file.LastCheck == ledger.CheckPassed {
			review.CheckedFiles++
		}
	}
	if n := len(c.Files); n > 0 && !isSavedLog(c.Files[n-1].Path) { // saved logs come last
		review.Unlisted = c.Unlisted
	}
	var findings []ledger.Finding
	for _, turn := range r.turnsOf(w.writingEdits()) {
		review.Tasks = producer.AppendNew(review.Tasks, turn.Task)
		for _, claim := range r.claims[turn.Key] {
			review.Claims = append(review.Claims, claim.Key)
		}
		for _, f := range r.findings[turn.Key] {
			findings = append(findings, *f)
		}
	}
	for _, s := range w.sessions {
		described := r.sessions[s.Log.Key]
		listed := ledger.ReviewSession{ID: described.ID, Saved: r.isSaved(described), SavedBy: described.SavedBy}
		if len(listed.SavedBy) == 0 {
			listed.SavedBy = w.committers[listed.ID] // a checkpoint is saved by the commit that names it
		}
		review.Sessions = append(review.Sessions, listed)
	}
	review.MissingSessions = w.missing
	review.Tokens = r.tokens(w.sessions, review.Tasks)
	review.Weakened = r.weakened(c.Weakened, findings)
	return review, withoutUndone(findings, review.Weakened)
}

// heading returns what git alone says of a change.
func heading(c Change) ledger.Review {
	review := ledger.Review{Kind: ledger.ReviewOpen, Base: c.Base, Head: c.Head, Branch: c.Branch}
	for _, commit := range c.Commits {
		review.Commits = append(review.Commits, commit.Hash)
	}
	var last projectinfo.Commit
	if len(c.Commits) > 0 {
		last = c.Commits[len(c.Commits)-1]
	}
	review.Author = producer.Excerpt(last.Author, 100)
	review.Time = last.Committed
	// A branch keeps its address while it grows.
	review.Key = producer.Key("review", ledger.ReviewOpen, c.Branch)
	review.Title = c.Branch
	for _, commit := range slices.Backward(c.Commits) {
		if len(commit.Parents) < 2 { // CI checks a pull request out as a merge, with no branch
			review.Title = cmp.Or(review.Title, commit.Subject)
		}
	}
	if IsMerge(last) && (c.Merged || c.Base == last.FirstParent() && c.Head != "") {
		n := namingOf(last)
		review.Key = producer.Key("review", last.Hash)
		review.Title = n.title
		review.Number = n.number
		review.Branch = n.branch
		review.Kind = ledger.ReviewSquash
		if len(last.Parents) > 1 {
			review.Kind = ledger.ReviewMerge
			review.Author = producer.Excerpt(c.Commits[0].Author, 100) // and not whoever merged it
		}
	}
	review.Title = producer.Excerpt(review.Title, 200)
	return review
}

// turnsOf returns the turns in which edits were made, and for those of a
// sub-agent the turns that it was working for.
func (r *Reviewer) turnsOf(edits []*linematch.Edit) []*ledger.Turn {
	var turns []*ledger.Turn
	for _, e := range edits {
		turns = producer.AppendNew(turns, r.turnOf(e))
		for l := e.Log; l != e.Session.Log && l.Parent != nil; l = l.Parent {
			turns = producer.AppendNew(turns, session.TurnOf(r.sessions[l.Parent.Key], r.sessions[l.Key].StartedAt.Line))
		}
	}
	return turns
}

// turnOf returns the turn in which an edit was made, or nil.
func (r *Reviewer) turnOf(e *linematch.Edit) *ledger.Turn {
	return session.TurnOf(r.sessions[e.Log.Key], e.At.Line)
}

func (r *Reviewer) taskOf(e *linematch.Edit) string {
	if turn := r.turnOf(e); turn != nil {
		return turn.Task
	}
	return ""
}

// isLog reports whether a file is part of the record, and so no part of a change.
func (r *Reviewer) isLog(path string) bool {
	_, isSession := r.logs[path]
	return isSession || isSavedLog(path)
}

func isSavedLog(path string) bool { return strings.HasPrefix(path, ".clearai/") }

// isSaved reports whether others can read all of a session.
func (r *Reviewer) isSaved(s *ledger.Session) bool {
	return s.Saved || r.logs[s.Source] || s.From == event.FromCheckpoints || r.ledger.Saved != nil && !slices.Contains(r.ledger.Saved.Unsaved, s.ID)
}

// tokens sums, by model, what the sessions spent on some requests.
func (r *Reviewer) tokens(sessions []*linematch.Session, tasks []string) []ledger.ModelTokens {
	var sums []ledger.ModelTokens
	add := func(model string, u session.Usage) {
		i := slices.IndexFunc(sums, func(t ledger.ModelTokens) bool { return t.Model == model })
		if i < 0 {
			i = len(sums)
			sums = append(sums, ledger.ModelTokens{Model: model})
		}
		sums[i].InputTokens += u.Input
		sums[i].OutputTokens += u.Output
		sums[i].CacheReadTokens += u.CacheRead
		sums[i].CacheWriteTokens += u.CacheWrite
	}
	for _, s := range sessions {
		for _, l := range treeOf(s.Log) {
			part := session.Of(l)
			taskAt := map[*session.Turn]string{}
			for i, turn := range session.OwnTurns(l) {
				taskAt[turn] = r.sessions[l.Key].History[i].Task
			}
			for _, u := range part.Usages {
				if i := part.TurnAt(u.N); i >= 0 && !l.Repeated[u.N] && slices.Contains(tasks, taskAt[&part.Turns[i]]) {
					add(cmp.Or(u.Model, onlyOne(part.Models)), u)
				}
			}
		}
	}
	return slices.DeleteFunc(sums, func(t ledger.ModelTokens) bool { return t == ledger.ModelTokens{Model: t.Model} })
}

func onlyOne(names []string) string {
	if len(names) != 1 {
		return ""
	}
	return names[0]
}
