// Package otherpeople keeps other people's work from holding a gate red. A
// session from another worktree or from the checkpoint branch raises a finding
// only if the turn that it is about went into the checked-out history.
package otherpeople

import (
	"cmp"
	"slices"

	"clearai/fold/internal/completion"
	"clearai/fold/internal/producer"
	"clearai/fold/internal/session"
	"clearai/fold/internal/trailers"
	"clearai/fold/ledger"
	"clearai/ingest/event"
	"clearai/ingest/projectinfo"
)

// Producer joins after the timeline.
var Producer = producer.Producer{Name: "others", Ask: ask, Join: join}

// ask wants the files of the commits that such sessions may have written.
func ask(w *producer.Workspace, q *projectinfo.Questions) {
	for _, l := range w.Logs {
		if l.From != "" && l.Start > 0 && (q.FilesSince == 0 || l.Start < q.FilesSince) {
			q.FilesSince = l.Start
		}
	}
}

// tie joins a session, with its sub-agents, to a commit of the checked-out history.
type tie struct {
	commit string
	// time is that of an edit which the commit holds, or else that of the commit.
	time int64
	// last says that the commit names the session's last checkpoint, and so all of its log.
	last bool
}

func join(b *producer.Builder) {
	findings := b.TakeOthers()
	if len(b.Spaces) == 0 || !slices.ContainsFunc(b.Spaces[0].Logs, func(l *producer.Log) bool { return l.From != "" }) {
		return
	}
	w := b.Spaces[0] // only the project has such sessions, and it is the first
	leaders := map[string]*producer.Log{}
	for _, l := range w.Logs {
		leaders[l.Header.ID] = l.Leader()
	}
	ties := tiesOf(b, w, leaders)
	sessions := session.Index(b)
	for _, l := range w.Logs {
		if l.IsSession() && l.Leader().From != "" && len(ties[l.Leader()]) == 0 {
			l.Unrelated = true
			sessions[l.Key].Unrelated = true
		}
	}
	for _, f := range findings {
		leader := leaders[f.At.Session]
		f.Commits = commitsOf(f.At.Time, leader, ties[leader])
		if len(f.Commits) > 0 {
			f.Others = f.Count
			b.Add(f)
		}
	}
}

// tiesOf returns the ties of each session that has any, in order of time.
func tiesOf(b *producer.Builder, w *producer.Workspace, leaders map[string]*producer.Log) map[*producer.Log][]tie {
	ties := map[*producer.Log][]tie{}
	lastCheckpoint := map[string]int64{}
	for _, entries := range w.Checkpoints {
		for _, entry := range entries {
			lastCheckpoint[entry.Session] = max(lastCheckpoint[entry.Session], entry.Time)
		}
	}
	for i := range w.Answers.History {
		c := &w.Answers.History[i]
		for _, named := range trailers.Named(w, c) {
			if named.Log != nil && !c.Aside {
				isLast := named.Time == lastCheckpoint[named.Session] && named.Log.From == event.FromCheckpoints
				ties[named.Log] = append(ties[named.Log], tie{c.Hash, c.Time, isLast})
			}
		}
	}
	telling := tellingEdits(w)
	for _, c := range b.Commits {
		if c.Aside || c.Repo != projectinfo.RepoWorkspace {
			continue
		}
		if l := leaders[c.Session]; l != nil && !c.Inferred {
			ties[l] = append(ties[l], tie{commit: c.Hash, time: c.Time})
		}
		for _, f := range c.Files {
			for _, at := range f.Calls {
				l := leaders[at.Session]
				if telling[edit{at, f.Path}] && f.Added > 0 {
					ties[l] = append(ties[l], tie{commit: c.Hash, time: at.Time})
				}
			}
		}
	}
	for _, list := range ties {
		slices.SortStableFunc(list, func(a, b tie) int { return cmp.Compare(a.time, b.time) })
	}
	return ties
}

type edit struct {
	at   ledger.Ref
	path string
}

// tellingEdits returns other people's edits that a commit's lines can speak for.
// The timeline lists the rest by path and time alone, which would tie a commit
// to whoever had the same file open in another worktree.
func tellingEdits(w *producer.Workspace) map[edit]bool {
	telling := map[edit]bool{}
	isLong := func(line event.LineDigest) bool { return line != 0 && !line.Short() }
	for _, l := range w.Logs {
		if l.From == "" || l.Leader() != l {
			continue
		}
		for _, step := range completion.Steps(l) {
			if step.Change != nil && slices.ContainsFunc(step.Change.Added, isLong) {
				telling[edit{step.At, step.Change.Path}] = true
			}
		}
	}
	return telling
}

// commitsOf returns the commits that a session's turn at some time went into:
// those made in it or from its edits, or else the next. A turn after the last
// commit counts for that one, unless the session has gone on to other edits.
func commitsOf(time int64, l *producer.Log, ties []tie) []string {
	if len(ties) == 0 {
		return nil
	}
	start, end := turnAround(time, l)
	var commits []string
	for _, t := range ties {
		if t.time+999 >= start && (t.time <= end || len(commits) == 0) && !slices.Contains(commits, t.commit) {
			commits = append(commits, t.commit)
		}
	}
	last := ties[len(ties)-1]
	isLaterEdit := func(s completion.Step) bool { return s.Change != nil && s.At.Time > last.time+999 && s.At.Time <= end }
	if len(commits) == 0 && (slices.ContainsFunc(ties, func(t tie) bool { return t.last }) || !slices.ContainsFunc(completion.Steps(l), isLaterEdit)) {
		return []string{last.commit}
	}
	return commits
}

// turnAround returns the times of the first and last event of the turn at a time.
func turnAround(time int64, l *producer.Log) (start, end int64) {
	start, end = time, time
	for _, t := range session.Of(l).Turns {
		if t.Pos.Time <= time {
			start = t.Pos.Time
			end = max(time, t.Last.Time)
		}
	}
	return start, end
}
