package fold

import (
	"slices"
	"strings"

	"clearai/fold/internal/producer"
	"clearai/fold/ledger"
	"clearai/ingest/event"
)

// savedState says how far the saved sessions reach, and which are unsaved.
func savedState(inputs []Input) ledger.Saved {
	var state ledger.Saved
	// A project that has never saved may well commit the logs that lie in it.
	saves := slices.ContainsFunc(inputs, func(in Input) bool { return in.Seen != nil && isSaved(in) })
	for id, copies := range copiesOf(inputs) {
		if id.content != event.ContentSession {
			continue
		}
		if slices.ContainsFunc(copies, isSaved) {
			state.Sessions++
		}
		for _, in := range copies {
			isLatest := state.Last == "" || in.Seen.End > state.Time || in.Seen.End == state.Time && id.id < state.Last
			if isSaved(in) && isLatest {
				state.Last, state.Time = id.id, in.Seen.End
			}
			if isUnsaved(in, copies) && (saves || strings.HasPrefix(in.Name, "$")) {
				state.Unsaved = append(state.Unsaved, id.id)
			}
		}
	}
	slices.Sort(state.Unsaved)
	state.Unsaved = slices.Compact(state.Unsaved)
	return state
}

// isUnsaved reports whether a save would add work from a log to its copies.
func isUnsaved(in Input, copies []Input) bool {
	if isSaved(in) || in.NeedsNoSave || in.Workspace != event.ProjectWorkspace {
		return false
	}
	return !slices.ContainsFunc(copies, func(c Input) bool {
		isInGit := isSaved(c) || c.From == event.FromCheckpoints
		return isInGit && !c.Seen.Damaged() && Reaches(c.Seen, in.Seen)
	})
}

// savers lists those who saved any of the copies.
func savers(copies []Input) []string {
	var names []string
	for _, in := range copies {
		if isSaved(in) {
			names = append(names, in.Seen.Header.Saved.By...)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// withCommitsSince adds the commits which may hold unsaved work: those after
// the last saved event and after the last commit of saved logs, unless a
// session accounts for them. It returns nil when no session is saved.
func withCommitsSince(s ledger.Saved, commits []ledger.Commit) *ledger.Saved {
	if s.Sessions == 0 {
		return nil
	}
	isLog := func(f ledger.CommitFile) bool { return strings.HasPrefix(f.Path, ".clearai/sessions/") }
	isWork := func(f ledger.CommitFile) bool { return !strings.HasPrefix(f.Path, ".clearai/") }
	for _, c := range commits {
		switch {
		case c.Aside:
		case slices.ContainsFunc(c.Files, isLog):
			s.CommitsSince = nil
		case c.Time > s.Time && c.Session == "" && slices.ContainsFunc(c.Files, isWork):
			s.CommitsSince = append(s.CommitsSince, c.Hash)
		}
	}
	return &s
}

// KeepOpenTurns makes the trimmer keep the output of the checks in each turn
// that is not over. A hook saves in the middle of a turn, before the claim
// that will cite them, and what is saved is not written again.
func (t *Trimmer) KeepOpenTurns(l *ledger.Ledger) {
	for _, s := range l.Sessions {
		if s.Ended != "open" {
			continue
		}
		turn := s.History[len(s.History)-1]
		for line := turn.At.Line; line <= turn.LastLine; line++ {
			t.cite(ledger.Ref{Source: s.Source, Line: line})
		}
	}
}

// savedLogs names who saved each session, and takes the support from the
// claims that a damaged copy bears on. It joins after those that make claims.
var savedLogs = producer.Producer{Name: "saved", Join: func(b *producer.Builder) {
	logs, doubted := map[string]*producer.Log{}, map[string]bool{}
	for _, w := range b.Spaces {
		for _, l := range w.Logs {
			logs[l.Key] = l
			// The lost line may be a sub-agent's edit or failure, which counts for its parent.
			for above := l; l.Damaged() && above != nil; above = above.Parent {
				doubted[above.Header.ID] = true
				if above.Header.Origin != "subagent" {
					break
				}
			}
		}
	}
	for i := range b.Sessions {
		if l := logs[b.Sessions[i].Key]; l != nil {
			b.Sessions[i].SavedBy = l.SavedBy
		}
	}
	if len(doubted) > 0 {
		doubt(b, doubted)
	}
}}

// doubt takes the support from the claims that were made in some sessions, or
// have evidence from them.
func doubt(b *producer.Builder, sessions map[string]bool) {
	evidence := map[string]bool{}
	for _, e := range b.Evidence {
		evidence[e.Key] = sessions[e.At.Session]
	}
	for i := range b.Claims {
		c := &b.Claims[i]
		rests := sessions[c.At.Session] || slices.ContainsFunc(c.Evidence, func(key string) bool { return evidence[key] })
		if !rests || c.Standing != ledger.Supported && c.Standing != ledger.Unverified {
			continue
		}
		c.Standing = ledger.Unverified
		c.Reason = b.Say("The saved log behind it is damaged, so a failure or a later change may be missing.")
		if c.LastCheck != "" {
			c.LastCheck = ledger.CheckUnknown
		}
	}
}
