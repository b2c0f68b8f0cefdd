package timeline

import (
	"cmp"
	"slices"

	"clearai/fold/internal/linematch"
	"clearai/fold/internal/producer"
	"clearai/fold/internal/session"
	"clearai/fold/ledger"
	"clearai/ingest/projectinfo"
)

// maxCalls is how many of the latest calls are listed for one file of a commit.
const maxCalls = 20

// tieEdits gives each changed file the calls that wrote it, and ties a commit
// that no log names to the session that wrote the most of it.
func tieEdits(w *producer.Workspace, sessions map[string]*ledger.Session, commits []ledger.Commit, branches map[string]string) {
	if !slices.ContainsFunc(commits, func(c ledger.Commit) bool { return len(c.Files) > 0 }) {
		return
	}
	history := historyOf(w, commits, branches)
	index := linematch.New(w, history, nil)
	for i := range commits {
		c := &commits[i]
		if len(c.Parents) > 1 {
			continue // a merge repeats the changes of its branch
		}
		scope := linematch.Scope{Until: linematch.Cutoff(&history[i]), BaseTime: history[i].Committed, InBase: func(n int) bool {
			// The commit that replaced an amended one has its edits too.
			return n < i && commits[n].Repo == c.Repo && (!commits[n].Aside || branches[commits[n].Hash] != "")
		}}
		var edits []*linematch.Edit
		lines := map[*linematch.Session]int{}
		for j := range c.Files {
			file := index.Match(&history[i].Files[j], scope)
			for _, e := range file.Lines {
				if e != nil {
					lines[e.Session]++
				}
			}
			calls := callsOf(file, c.Session)
			for _, e := range calls[max(0, len(calls)-maxCalls):] {
				c.Files[j].Calls = append(c.Files[j].Calls, e.At)
			}
			c.Files[j].Calls = slices.Compact(c.Files[j].Calls) // one call can change a file in several places
			edits = append(edits, calls...)
		}
		if c.At.Source == "" && len(edits) > 0 {
			last := slices.MaxFunc(edits, func(a, b *linematch.Edit) int {
				return cmp.Or(cmp.Compare(lines[a.Session], lines[b.Session]), linematch.Order(a.Step, b.Step))
			})
			c.At, c.Session, c.Inferred = last.At, last.At.Session, true
			if turn := session.TurnOf(sessions[last.Log.Key], last.At.Line); turn != nil {
				c.Turn, c.Task = turn.Number, turn.Task
			}
		}
	}
}

// callsOf returns, oldest first, the edits that wrote a file's lines. It adds
// those since the file's previous commit that the lines cannot speak for or
// against, and those of the session that is known to have made the commit.
func callsOf(file linematch.File, committer string) []*linematch.Edit {
	calls := slices.Clone(file.Writers)
	for _, e := range file.Edits[file.Recent:] {
		if file.CannotTell(e) || e.At.Session == committer {
			calls = append(calls, e)
		}
	}
	slices.SortFunc(calls, func(a, b *linematch.Edit) int { return linematch.Order(a.Step, b.Step) })
	return slices.Compact(calls)
}

// historyOf returns what git says of each commit. The files of a worldline's
// commits get the paths under which they were edited.
func historyOf(w *producer.Workspace, commits []ledger.Commit, branches map[string]string) []projectinfo.Commit {
	byHash := map[string]*projectinfo.Commit{}
	for i := range w.Answers.History {
		byHash[w.Answers.History[i].Hash] = &w.Answers.History[i]
	}
	history := make([]projectinfo.Commit, len(commits))
	for i := range commits {
		history[i] = *byHash[commits[i].Hash]
		c := &history[i]
		if branch := branches[c.Hash]; branch != "" {
			c.Files = slices.Clone(c.Files)
			for j := range c.Files {
				c.Files[j].Path = linematch.WorldlineDir + branch + "/" + c.Files[j].Path
			}
		}
	}
	return history
}
