package fold

import (
	"slices"
	"strings"

	"clearai/fold/ledger"
	"clearai/ingest/event"
)

// savedState says how far the saved sessions reach; nil when there are none.
func savedState(inputs []Input) *ledger.Saved {
	var state ledger.Saved
	copies := map[identity]Input{}
	var live []Input
	for _, in := range inputs {
		switch {
		case in.Seen == nil || in.Seen.Header.Content != event.ContentSession:
		case isSaved(in):
			copies[identify(in)] = in
			if state.Last == "" || in.Seen.End > state.Time {
				state.Last, state.Time = in.Seen.Header.ID, in.Seen.End
			}
		case in.Workspace == event.ProjectWorkspace:
			live = append(live, in)
		}
	}
	if len(copies) == 0 {
		return nil
	}
	state.Sessions = len(copies)
	for _, in := range live {
		if saved, ok := copies[identify(in)]; !ok || outgrew(in.Seen, saved.Seen) {
			state.Unsaved = append(state.Unsaved, in.Seen.Header.ID)
		}
	}
	slices.Sort(state.Unsaved)
	state.Unsaved = slices.Compact(state.Unsaved)
	return &state
}

// outgrew reports whether a live log holds more than its saved copy. Lines
// only break a tie, because a format migration renumbers them.
func outgrew(live, saved *Observation) bool {
	return live.End > saved.End || live.End == saved.End && live.LastLine > saved.Header.Saved.Lines
}

// withCommitsSince returns a copy of state that lists the commits which no
// saved session can account for.
func withCommitsSince(state *ledger.Saved, commits []ledger.Commit) *ledger.Saved {
	if state == nil {
		return nil
	}
	s := *state
	isWork := func(f ledger.CommitFile) bool { return !strings.HasPrefix(f.Path, ".clearai/") }
	for _, c := range commits {
		if c.Time > s.Time && slices.ContainsFunc(c.Files, isWork) {
			s.CommitsSince = append(s.CommitsSince, c.Hash)
		}
	}
	return &s
}
