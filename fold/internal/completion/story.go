package completion

import (
	"cmp"
	"maps"
	"slices"

	"clearai/fold/internal/session"
	"clearai/fold/internal/sourcepath"
	"clearai/fold/internal/weaken"
	"clearai/fold/ledger"
	"clearai/ingest/event"
)

const (
	// maxSteps is how many of the latest changes and commands a story goes back,
	// besides those that decide. It keeps the ledger in proportion to the logs.
	maxSteps = 200
	// maxFailures is how many of the latest failures that do not decide show their output.
	maxFailures = 3
)

// tell gives a claim its story: its own turn, which began at the step start,
// and as much before that as its standing rests on.
func (j *joiner) tell(claim *ledger.Claim, h *history, verdict judgement, start int) {
	decides, needed := map[int]bool{}, map[int]bool{}
	for _, v := range verdict.each {
		if v.Run != nil {
			decides[h.indexOf[v.Run]] = true
		}
	}
	maps.Copy(needed, decides)
	from := start
	if w := verdict.weakening; w != nil {
		from = min(from, w.failure)
		needed[w.failure] = true
		for _, i := range w.changes {
			needed[i] = true
		}
	}
	if h.lastChange >= 0 {
		needed[h.lastChange] = true
	}
	for i := range decides {
		from = min(from, i)
	}
	cut := max(h.read-maxSteps, from)
	claim.Omitted = cut - from
	for i := range needed {
		if i >= from && i < cut {
			claim.Omitted--
		}
	}
	for i := cut; i < h.read; i++ {
		// A command that is no check may be one that clearai does not know, which helps to see where none passed.
		helps := verdict.LastCheck != ledger.CheckPassed && i > h.lastChange && i >= start
		if helps || !h.steps[i].isOtherCommand() {
			needed[i] = true
		}
	}
	indexes := slices.Sorted(maps.Keys(needed))
	claim.Story = j.story(h, indexes, decides)
	var files session.Files
	for _, i := range indexes {
		switch s := h.steps[i]; {
		case s.Change != nil:
			files.Add(s.Log, s.Call, s.Change.Path)
		case i > h.lastChange && !s.Unseen:
			claim.RanAfter = append(claim.RanAfter, *withoutOutput(j.shownRun(s)))
		}
	}
	claim.Changed = files.List()
}

// story turns steps into those of a story, where the changes between two runs are one.
func (j *joiner) story(h *history, indexes []int, decides map[int]bool) []ledger.StoryStep {
	var story []ledger.StoryStep
	for len(indexes) > 0 {
		first := h.steps[indexes[0]]
		n := 1
		switch {
		case first.Change != nil:
			for n < len(indexes) && h.steps[indexes[n]].Change != nil {
				n++
			}
			story = append(story, ledger.StoryStep{Changes: h.files(indexes[:n])})
		case first.Unseen:
			story = append(story, ledger.StoryStep{Unseen: first.At})
		default:
			story = append(story, ledger.StoryStep{Run: j.shownRun(first), Decides: decides[indexes[0]]})
		}
		indexes = indexes[n:]
	}
	keepTellingOutput(story)
	return story
}

// shownRun returns a copy of a step's run, or its command as one that is no check.
func (j *joiner) shownRun(s Step) *ledger.Run {
	if s.Run != nil {
		run := *j.originalOf(s).Run
		return &run
	}
	outcomes := map[event.Outcome]string{event.Succeeded: event.RunPassed, event.Failed: event.RunFailed}
	return s.withRun(event.Run{Outcome: cmp.Or(outcomes[s.Call.Outcome], event.RunUnknown)}).Run
}

// keepTellingOutput leaves output only on the runs that decide and on the
// latest failures, and only once for a command line with several checks.
func keepTellingOutput(story []ledger.StoryStep) {
	shown, failures := map[ledger.Ref]bool{}, 0
	for _, step := range slices.Backward(story) {
		run := step.Run
		if run == nil {
			continue
		}
		isFailure := run.Label() == event.RunFailed && !step.Decides
		if isFailure {
			failures++
		}
		if shown[run.At] || !step.Decides && (!isFailure || failures > maxFailures) {
			run.Output = ""
		}
		shown[run.At] = shown[run.At] || run.Output != ""
	}
}

// files lists the files of some changes, with what those did to tests.
func (h *history) files(indexes []int) []ledger.FileChange {
	var files session.Files
	last, counts := map[string]*event.Change{}, map[string]bool{}
	for _, i := range indexes {
		s := h.steps[i]
		files.Add(s.Log, s.Call, s.Change.Path)
		last[s.Change.Path] = s.Change
		counts[s.Change.Path] = counts[s.Change.Path] || h.counts[i] && s.Change.How != event.ChangeRestored
	}
	tests := map[string][]ledger.TestChange{}
	for _, t := range weaken.Net(h.changesAt(indexes)) {
		if !sourcepath.IsOutside(t.Path) {
			tests[t.Path] = append(tests[t.Path], t)
		}
	}
	list := files.List()
	for i := range list {
		f := &list[i]
		how := last[f.Path].How
		f.Removed, f.Restored = how == event.ChangeRemoved || how == event.ChangeMoved, how == event.ChangeRestored
		f.NotSource, f.Tests = !counts[f.Path] && !f.Restored, tests[f.Path]
	}
	return list
}
