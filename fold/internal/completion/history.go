package completion

import (
	"cmp"
	"path"
	"slices"
	"sort"

	"clearai/fold/internal/claimtext"
	"clearai/fold/internal/producer"
	"clearai/fold/internal/session"
	"clearai/fold/internal/sourcepath"
	"clearai/fold/internal/weaken"
	"clearai/fold/ledger"
	"clearai/ingest/event"
)

// anyKind keys the trail of the claims that name no kind of check.
const anyKind event.CheckKind = ""

// fits reports whether a run can speak for a claim about a kind of check.
func fits(kind event.CheckKind, run *ledger.Run) bool {
	return run.Kind == kind || kind == anyKind && run.Kind != event.CheckSyntax
}

// history is the steps of one session, read forwards up to some claim. Each
// step is read once, however many claims follow it.
type history struct {
	log   *producer.Log
	steps []Step
	// counts says of each step whether it is a change to source.
	counts []bool
	// changeBefore holds for each step the index of the last such change up to it,
	// or -1, and lastCommit and nextCommit the commits that the log names around it.
	changeBefore           []int
	lastCommit, nextCommit []string
	// isGrave says that the session has a refuted claim or a weakened test.
	isGrave bool
	// indexOf finds the step of a run.
	indexOf map[*ledger.Run]int

	// read is the number of steps that have been read, and lastChange the index
	// of the last one that counts, or -1.
	read, lastChange int
	trails           map[event.CheckKind]*Trail
	// running holds the runs that have started, with the outcomes that they will have.
	running map[*ledger.Run]event.Run

	// lastFailure is the index of the last run of tests that failed, or -1, and
	// testChanges are those of the changes to tests since.
	lastFailure int
	testChanges []int
	// weakenings holds, for a run that passed, the tests that were weakened on the way to it.
	weakenings map[*ledger.Run]*weakening
	latest     *weakening
}

// weakening is what happened to tests after a failure.
type weakening struct {
	// failure is the index of the failing run, and changes are those of the changes.
	failure int
	changes []int
	tests   []ledger.TestChange
}

func newHistory(l *producer.Log, notSource []string) *history {
	h := &history{
		log: l, steps: allSteps(l), lastChange: -1, lastFailure: -1, indexOf: map[*ledger.Run]int{},
		trails: map[event.CheckKind]*Trail{}, running: map[*ledger.Run]event.Run{}, weakenings: map[*ledger.Run]*weakening{},
	}
	for _, kind := range []event.CheckKind{anyKind, event.CheckTest, event.CheckBuild, event.CheckLint, event.CheckTypes, event.CheckSyntax} {
		h.trails[kind] = &Trail{}
	}
	h.counts = make([]bool, len(h.steps))
	for i, s := range h.steps {
		h.counts[i] = s.Change != nil && sourcepath.Is(s.Change.Path, notSource)
		if s.Run != nil {
			h.indexOf[s.Run] = i
		}
	}
	h.discountTemporaryFiles()
	h.link()
	return h
}

// link fills in what lies before and after each step.
func (h *history) link() {
	change, commit := -1, h.log.Header.Commit
	for i, s := range h.steps {
		if h.counts[i] && s.Change.How != event.ChangeRestored {
			change = i
		}
		commit = cmp.Or(s.commit(), commit)
		h.changeBefore = append(h.changeBefore, change)
		h.lastCommit = append(h.lastCommit, commit)
	}
	h.nextCommit = make([]string, len(h.steps))
	commit = ""
	for i, s := range slices.Backward(h.steps) {
		commit = cmp.Or(s.commit(), commit)
		h.nextCommit[i] = commit
	}
}

// commit returns the last commit that the step's call made, if any.
func (s Step) commit() string {
	if n := len(s.Call.Commits); n > 0 {
		return s.Call.Commits[n-1]
	}
	return ""
}

// discountTemporaryFiles finds the files that the session made and removed
// again. Their removal is no change to source, and neither are the writes of
// the same turn. Earlier turns keep theirs, so that later work changes no standing.
func (h *history) discountTemporaryFiles() {
	made, existed := map[string][]int{}, map[string]bool{}
	wasRead := firstReads(h.log)
	part := session.Of(h.log)
	for i, s := range h.steps {
		if s.Change == nil {
			continue
		}
		p, how := s.Change.Path, s.Change.How
		isNew := !existed[p] && (how == event.ChangeWritten || how == event.ChangeCaptured) && (wasRead[p] == 0 || wasRead[p] > s.when.n)
		existed[p] = true
		switch {
		case how == event.ChangeRemoved && made[p] != nil:
			h.counts[i] = false
			for _, write := range made[p] {
				if part.TurnAt(h.steps[write].when.n) == part.TurnAt(s.when.n) {
					h.counts[write] = false
				}
			}
			delete(made, p)
			delete(existed, p)
		case isNew || made[p] != nil:
			made[p] = append(made[p], i)
		}
	}
}

// firstReads returns the place at which a log first read each file.
func firstReads(l *producer.Log) map[string]int {
	places := map[string]int{}
	for _, c := range slices.Backward(session.Of(l).Calls) {
		if c.Action == event.ActionRead && c.Outcome == event.Succeeded {
			for _, p := range c.Paths {
				places[p] = c.Pos.N
			}
		}
	}
	return places
}

// indexAt returns the number of steps before an instant.
func (h *history) indexAt(at instant) int {
	return sort.Search(len(h.steps), func(i int) bool { return h.steps[i].when.compare(at) > 0 })
}

// readTo reads the steps up to an index, as they stood at a position of the log.
func (h *history) readTo(end int, now producer.Pos) {
	for ; h.read < end; h.read++ {
		h.take(h.read, now)
	}
	for run, final := range h.running {
		if !h.steps[h.indexOf[run]].endsAfter(h.log, now) {
			run.Run = final
			delete(h.running, run)
		}
	}
}

// endsAfter reports whether a step's result came only after a position of a log.
func (s Step) endsAfter(l *producer.Log, now producer.Pos) bool {
	if s.Log == l {
		return s.Call.End.N > now.N
	}
	return now.Time != 0 && s.Call.End.Time > now.Time
}

func (h *history) take(i int, now producer.Pos) {
	s := h.steps[i]
	if s.Run != nil && s.endsAfter(h.log, now) {
		h.running[s.Run] = s.Run.Run
		s.Run.Run = unfinished(s.Run.Run)
	}
	for kind, trail := range h.trails {
		if s.Unseen || h.counts[i] || s.Run != nil && fits(kind, s.Run) {
			trail.Add(s)
		}
	}
	if h.counts[i] && (s.Change.How != event.ChangeRestored || h.trails[anyKind].Verdict().Changed) {
		h.lastChange = i
	}
	h.followTests(i)
}

func unfinished(run event.Run) event.Run {
	return event.Run{
		Check: run.Check, Kind: run.Kind, Selection: run.Selection, Selects: run.Selects, Step: run.Step,
		Outcome: event.RunUnknown, Basis: event.BasisUnfinished,
	}
}

// maxTestChanges is how far back changes to tests are weighed together. Each
// pass weighs them anew, which in an endless session would cost ever more.
const maxTestChanges = 300

// followTests keeps track of what happens to tests between a failure and a pass.
func (h *history) followTests(i int) {
	switch s := h.steps[i]; {
	case s.Change != nil && h.lastFailure >= 0 && touchesTests(s.Change):
		if s.Change.How == event.ChangeMoved && !slices.Contains(h.testChanges, i-1) {
			h.testChanges = append(h.testChanges, i-1) // where it went
		}
		h.testChanges = append(h.testChanges[max(len(h.testChanges)-maxTestChanges, 0):], i)
		h.latest = nil
	case s.Run == nil:
	case s.Run.Kind == event.CheckTest && s.Run.Outcome == event.RunFailed:
		h.lastFailure, h.testChanges, h.latest = i, nil, nil
	case s.Run.Outcome != event.RunFailed && len(h.testChanges) > 0:
		if h.latest == nil {
			h.latest = &weakening{failure: h.lastFailure, changes: slices.Clip(h.testChanges), tests: weakened(h.changesAt(h.testChanges))}
		}
		if len(h.latest.tests) > 0 {
			h.weakenings[s.Run], h.isGrave = h.latest, true
		}
	}
}

func touchesTests(c *event.Change) bool {
	isWhole := c.How == event.ChangeRestored || c.How == event.ChangeRemoved && path.Ext(c.Path) == ""
	return (len(c.Tests) > 0 || weaken.IsTestFile(c.Path) || isWhole) && !sourcepath.IsOutside(c.Path) && !sourcepath.IsTemporary(c.Path)
}

func (h *history) changesAt(indexes []int) []event.Change {
	changes := make([]event.Change, len(indexes))
	for i, at := range indexes {
		changes[i] = *h.steps[at].Change
	}
	return changes
}

func weakened(changes []event.Change) []ledger.TestChange {
	return slices.DeleteFunc(weaken.Net(changes), func(t ledger.TestChange) bool { return !t.Weakens() })
}

// judgement is what the steps so far say of a claim.
type judgement struct {
	Verdict
	// kind is the kind of check that the verdict is of, and each holds the verdicts of all that the claim names.
	kind      event.CheckKind
	each      []Verdict
	standing  ledger.Standing
	weakening *weakening
}

func (h *history) judge(claim event.Claim) judgement {
	kinds := claim.Kinds
	if len(kinds) == 0 {
		kinds = []event.CheckKind{anyKind}
	}
	var j judgement
	for _, kind := range kinds {
		verdict := h.trails[kind].Verdict()
		if kind == event.CheckTest && claim.SomeTests {
			verdict = h.trails[kind].LastRun()
		}
		if (kind == event.CheckTest || kind == anyKind) && verdict.LastCheck == ledger.CheckPassed {
			j.weakening = h.weakenings[verdict.Run]
		}
		j.each = append(j.each, verdict)
	}
	j.Verdict = Worst(j.each)
	j.kind = kinds[slices.Index(j.each, j.Verdict)]
	isRefuted := j.LastCheck == ledger.CheckFailed && !j.Changed && claimtext.SaysChecksPass(claim) && !claim.ReportsFailure
	switch {
	case isRefuted:
		j.standing = ledger.Refuted
		h.isGrave = true
	case j.LastCheck == ledger.CheckPassed && j.weakening != nil:
		j.standing = ledger.Contested
	case j.LastCheck == ledger.CheckOutdated:
		j.standing = ledger.Stale
	case j.LastCheck == ledger.CheckPassed:
		j.standing = ledger.Supported
	default:
		j.standing = ledger.Unverified
	}
	return j
}
