package completion

import (
	"slices"

	"clearai/fold/internal/session"
	"clearai/ingest/event"
)

// withoutStashedPasses leaves out the runs that passed while the work was put
// away, as in `git stash; go test; git stash pop`. They tried the code without it.
// Both ends lie in one turn, so that later work changes no standing.
func withoutStashedPasses(steps []Step, part *session.Part) []Step {
	pushed := -1
	for i, s := range steps {
		switch {
		case s.Change == nil:
		case s.Change.Stash == event.StashPushed:
			pushed = i
		case s.Change.Stash == event.StashPopped && pushed >= 0 && part.TurnAt(steps[pushed].when.n) == part.TurnAt(s.when.n):
			for j := pushed; j < i; j++ {
				if run := steps[j].Run; run != nil && run.Outcome == event.RunPassed {
					steps[j] = Step{}
				}
			}
			pushed = -1
		default:
			pushed = -1 // new work began, and the runs that follow are of that
		}
	}
	return slices.DeleteFunc(steps, func(s Step) bool { return s.Call == nil })
}
