package completion

import (
	"cmp"
	"slices"
	"strings"

	"clearai/fold/internal/producer"
	"clearai/fold/ledger"
	"clearai/ingest/event"
)

// passes finds the later pass that closes a finding. Only one that had the same
// work in it does: in the same session, on the same branch, or at a commit that
// holds the work.
type passes struct {
	// bySession holds each session's passes in order.
	bySession map[*history][]located
	// latest holds the last pass of each place, kind and selection, and under
	// anySelection the last of each place and kind.
	latest map[passKey]pass
	// changes holds every change to tests by path, in order of time.
	changes map[string][]located
	main    *mainLine
	// results and manual are the runs that no session made.
	results []ledger.Results
	manual  []ledger.ManualRun
}

type passKey struct {
	place     string
	kind      event.CheckKind
	selection string
}

const anySelection = "\x00"

// located is a step of a history.
type located struct {
	history *history
	index   int
}

func (l located) step() Step { return l.history.steps[l.index] }

// lastChange returns the last change to source up to the step. Its index is -1 if there is none.
func (l located) lastChange() located {
	if l.index < 0 {
		return l
	}
	return located{l.history, l.history.changeBefore[l.index]}
}

// time is 0 for the index -1.
func (l located) time() int64 {
	if l.index < 0 {
		return 0
	}
	return l.step().when.time
}

// pass is a run that passed.
type pass struct {
	located
	// saw says how late the work was that it had in it: a time, or in the place
	// onMainLine a position there.
	saw int64
}

// onMainLine is the place of the passes that had a part of the default branch in them.
const onMainLine = "main line"

// placeOf names the branch of a session, or its directory if the log names none.
func placeOf(l *producer.Log) string {
	if branch := l.Header.Branch; branch != "" && branch != "HEAD" {
		return "branch " + branch
	}
	return "directory " + l.Header.Dir
}

// Where either of two logs names no branch, the same directory stands for the
// same branch. So a pass counts in placesGiven, and a finding looks in placesTaken.
func placesGiven(l *producer.Log) []string {
	return []string{placeOf(l), "any branch in " + l.Header.Dir}
}

func placesTaken(l *producer.Log) []string {
	if inDirectory := "directory " + l.Header.Dir; placeOf(l) != inDirectory {
		return []string{placeOf(l), inDirectory}
	}
	return []string{"any branch in " + l.Header.Dir}
}

func newPasses(l *ledger.Ledger, w *producer.Workspace, histories []*history) *passes {
	p := &passes{bySession: map[*history][]located{}, latest: map[passKey]pass{}, changes: map[string][]located{}, main: newMainLine(w)}
	if w.IsProject() {
		p.results, p.manual = l.Results, l.Runs
	}
	for _, h := range histories {
		for i, s := range h.steps {
			if s.Change != nil && s.Own() && touchesTests(s.Change) {
				p.changes[s.Change.Path] = append(p.changes[s.Change.Path], located{h, i})
			}
			if s.Run != nil && s.Run.Outcome == event.RunPassed {
				p.add(located{h, i})
			}
		}
	}
	for _, changes := range p.changes {
		slices.SortStableFunc(changes, func(a, b located) int { return cmp.Compare(a.time(), b.time()) })
	}
	return p
}

func (p *passes) add(at located) {
	h := at.history
	run := at.step().Run
	p.bySession[h] = append(p.bySession[h], at)
	seen := map[string]int64{onMainLine: int64(p.main.seenBy(at, h.lastCommit[at.index]))}
	for _, place := range placesGiven(h.log) {
		seen[place] = at.time()
	}
	for place, saw := range seen {
		for _, selection := range []string{run.Selection, anySelection} {
			key := passKey{place, run.Kind, selection}
			if known := p.latest[key]; saw > known.saw || saw == known.saw && saw > 0 && at.time() > known.time() {
				p.latest[key] = pass{at, saw}
			}
		}
	}
}

// closers returns the kinds of run whose pass answers for a kind. Tests that
// pass were built, and so were the types of a build that passes.
func closers(kind event.CheckKind) []event.CheckKind {
	switch kind {
	case anyKind:
		return []event.CheckKind{event.CheckTest, event.CheckBuild, event.CheckLint, event.CheckTypes, event.CheckProbe}
	case event.CheckBuild:
		return []event.CheckKind{kind, event.CheckTest}
	case event.CheckTypes, event.CheckSyntax:
		return []event.CheckKind{kind, event.CheckBuild}
	default:
		return []event.CheckKind{kind}
	}
}

// closesClaim reports whether later passes close every kind of check in a claim that had not passed.
func (p *passes) closesClaim(c judged) bool {
	for i, v := range c.each {
		kind, failure := anyKind, v.Run
		if len(c.Kinds) > 0 {
			kind = c.Kinds[i]
		}
		if v.LastCheck == ledger.CheckFailed {
			kind = v.Run.Kind
		} else {
			failure = nil
		}
		if v.LastCheck == c.Verdict.LastCheck && !p.closes(c.history, c.end, kind, failure) {
			return false
		}
	}
	return true
}

// closes reports whether a pass of a kind had the work of a session's first steps in
// it. After a failure, the pass must cover that or follow a change, as in the rule.
func (p *passes) closes(h *history, steps int, kind event.CheckKind, failure *ledger.Run) bool {
	kinds := closers(kind)
	at := located{h, steps - 1}
	own := p.bySession[h]
	first, _ := slices.BinarySearchFunc(own, steps, func(later located, index int) int { return cmp.Compare(later.index, index) })
	for _, later := range own[first:] {
		run := later.step().Run
		if slices.Contains(kinds, run.Kind) && (failure == nil || later.lastChange().index > h.indexOf[failure] || Covers(run, failure)) {
			return true
		}
	}
	needs := map[string]int64{}
	for _, place := range placesTaken(h.log) {
		needs[place] = at.time()
	}
	if position := p.main.arrival(at.lastChange()); position > 0 {
		needs[onMainLine] = int64(position)
	}
	for place, least := range needs {
		for _, later := range p.candidates(place, kinds, failure) {
			if later.history == h || later.saw < least || later.time() <= at.time() {
				continue
			}
			if failure == nil || later.lastChange().time() > at.time() || h.lastChange > h.indexOf[failure] || Covers(later.step().Run, failure) {
				return true
			}
		}
	}
	return p.passedOutsideSessions(at, kinds, failure)
}

// passedOutsideSessions reports whether a person's run, or the results for the
// checked-out tree, passed with the work up to a step in them.
func (p *passes) passedOutsideSessions(at located, kinds []event.CheckKind, failure *ledger.Run) bool {
	if len(p.results)+len(p.manual) == 0 {
		return false
	}
	header := at.history.log.Header
	isInTree := p.isInTree(at)
	for _, m := range p.manual {
		hadWork := m.Current && isInTree || m.Branch != "" && m.Branch == header.Branch
		isLater := m.Run.Outcome == event.RunPassed && m.Run.At.Time > at.time() && slices.Contains(kinds, m.Run.Kind) && m.Run.Kind != event.CheckProbe
		if hadWork && isLater && (failure == nil || Covers(&m.Run, failure)) {
			return true
		}
	}
	return isInTree && slices.Contains(kinds, event.CheckTest) && resultsCover(p.results, failure)
}

// isInTree reports whether the checked-out tree has the work up to a step. A saved
// log travels with the branch that holds its work, and work that is not
// committed yet lies where it was done.
func (p *passes) isInTree(at located) bool {
	l := at.history.log
	isHere := l.From == "" && slices.Contains([]string{"", "HEAD", p.main.answers.Branch}, l.Header.Branch)
	return isHere || l.Header.Saved != nil || p.main.commitOf(at.lastChange()) != ""
}

// resultsCover reports whether all results pass, the tests of a failure among them.
func resultsCover(results []ledger.Results, failure *ledger.Run) bool {
	var passed []string
	for _, r := range results {
		if r.Failed > 0 {
			return false
		}
		for _, test := range r.Tests {
			if test.Outcome == event.TestPassed {
				passed = append(passed, test.Name)
			}
		}
	}
	isMissing := func(name string) bool {
		return !slices.ContainsFunc(passed, func(test string) bool { return strings.HasSuffix(name, test) || strings.HasSuffix(test, name) })
	}
	return len(passed) > 0 && (failure == nil || !slices.ContainsFunc(failure.FailedTests, isMissing))
}

// candidates returns the latest passes in a place that could close a finding.
// A probe is none, because it tries only its own session's work.
func (p *passes) candidates(place string, kinds []event.CheckKind, failure *ledger.Run) []pass {
	selections := []string{"", anySelection}
	if failure != nil {
		selections = append(selections, failure.Selection)
	}
	var found []pass
	for _, kind := range kinds {
		for _, selection := range selections {
			if later, ok := p.latest[passKey{place, kind, selection}]; ok && kind != event.CheckProbe {
				found = append(found, later)
			}
		}
	}
	return found
}

// changesTo returns the changes to a file of tests that followed a step, in its session or on its branch.
func (p *passes) changesTo(path string, at located) []event.Change {
	taken := placesTaken(at.history.log)
	var changes []event.Change
	for _, c := range p.changes[path] {
		follows := c.index > at.index
		if c.history != at.history {
			follows = c.time() > at.time() && slices.ContainsFunc(placesGiven(c.history.log), func(place string) bool { return slices.Contains(taken, place) })
		}
		if follows {
			changes = append(changes, *c.step().Change)
		}
	}
	return changes
}
