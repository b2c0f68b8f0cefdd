// Package trailers ties commits to the sessions that their Entire-Checkpoint
// trailers name. A trailer says that a session was open at the commit, not that
// it wrote every line.
package trailers

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"clearai/fold/internal/producer"
	"clearai/fold/internal/session"
	"clearai/fold/ledger"
	"clearai/ingest/projectinfo"
)

// Producer joins after the producers that name commits, and before the timeline.
var Producer = producer.Producer{Name: "trailers", Ask: ask, Join: join}

// ask reaches back to the first checkpoint, whose log may be missing.
func ask(w *producer.Workspace, q *projectinfo.Questions) {
	const margin = 24 * 60 * 60 * 1000 // a commit is made before its checkpoint
	for _, entries := range w.Checkpoints {
		for _, entry := range entries {
			since := max(0, entry.Time-margin)
			if !q.History || since < q.Since {
				q.History, q.Since = true, since
			}
		}
	}
}

// Named lists the sessions that a commit's trailers name, each once, with
// its latest checkpoint among them.
func Named(w *producer.Workspace, c *projectinfo.Commit) []producer.Checkpointed {
	var named []producer.Checkpointed
	for _, id := range c.Checkpoints {
		for _, entry := range w.Checkpoints[id] {
			i := slices.IndexFunc(named, func(n producer.Checkpointed) bool { return n.Session == entry.Session })
			if i < 0 {
				named = append(named, entry)
			} else if entry.Time > named[i].Time {
				named[i] = entry
			}
		}
	}
	return named
}

func join(b *producer.Builder) {
	sessions := session.Index(b)
	for _, w := range b.Spaces {
		printed := map[string][]producer.CommitRef{}
		for _, ref := range w.Commits {
			hash := cmp.Or(w.Answers.Commits[ref.Hash], ref.Hash)
			printed[hash] = append(printed[hash], ref)
		}
		var refs []producer.CommitRef
		for i := range w.Answers.History {
			c := &w.Answers.History[i]
			if named := Named(w, c); len(named) > 0 {
				refs = append(refs, tie(c, named, printed[c.Hash], sessions))
			}
		}
		w.Commits = append(refs, w.Commits...) // the timeline takes a commit's first mention
	}
}

// tie lists the commit in each session that it names, and returns its tie to one
// of them: that whose log printed its hash, or else that which began a turn last.
func tie(c *projectinfo.Commit, named []producer.Checkpointed, printed []producer.CommitRef, sessions map[string]*ledger.Session) producer.CommitRef {
	var refs []producer.CommitRef
	for _, entry := range named {
		ref := producer.CommitRef{Hash: c.Hash, At: ledger.Ref{Source: entry.Source, Session: entry.Session, Line: 1}}
		if entry.Log != nil {
			s := sessions[entry.Log.Key]
			ref.At.Source = s.Source
			if !slices.ContainsFunc(s.Commits, func(short string) bool { return strings.HasPrefix(c.Hash, short) }) {
				s.Commits = append(s.Commits, c.Hash)
			}
			if n := sort.Search(len(s.History), func(i int) bool { return s.History[i].At.Time > c.Time }); n > 0 {
				turn := s.History[n-1]
				ref.At, ref.Turn, ref.Task = turn.At, turn.Number, turn.Task
			}
		}
		refs = append(refs, ref)
	}
	for _, ref := range printed {
		if slices.ContainsFunc(named, func(n producer.Checkpointed) bool { return n.Session == ref.At.Session }) {
			return ref
		}
	}
	return slices.MaxFunc(refs, func(a, b producer.CommitRef) int { return cmp.Compare(a.At.Time, b.At.Time) })
}
