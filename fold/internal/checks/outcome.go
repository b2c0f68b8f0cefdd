package checks

import (
	"slices"
	"strings"

	"clearai/fold/internal/shell"
	"clearai/ingest/event"
)

// judge holds what is known of the end of one command line.
type judge struct {
	Line
	Report
	outcome event.Outcome
	exit    event.Int
}

// Runs gives each of the line's checks its outcome. Those that the line never
// reached are left out.
func (l Line) Runs(outcome event.Outcome, exit event.Int, report Report) []event.Run {
	l.checks = slices.Clone(l.checks)
	j := judge{Line: l, Report: report, outcome: outcome, exit: exit}
	j.findTestsInScripts()
	runs := make([]event.Run, len(j.checks))
	for i, c := range j.checks {
		runs[i] = c.Run
		runs[i].Outcome, runs[i].Basis = j.verdict(i)
	}
	if outcome == event.Failed && !j.wasKilled() && !j.shows(errorRecord) {
		runs = j.blame(runs)
	}
	runs = append(runs, j.implied(runs)...)
	j.addCounts(runs)
	return runs
}

// findTestsInScripts takes a script or a task that printed a runner's summary for a run of tests.
func (j *judge) findTestsInScripts() {
	if !j.shows(testsPassed|somePassed|testsFailed|oneFailed) || j.peers(event.CheckTest) > 0 {
		return
	}
	for i := range j.checks {
		// A build that goes on to pass its tests is both; see implied.
		if c := &j.checks[i]; c.open && (c.Kind == event.CheckProbe || j.shows(testsFailed|oneFailed)) {
			c.Kind = event.CheckTest
		}
	}
}

// verdict returns the outcome of one check and its basis, without regard to the others.
func (j *judge) verdict(i int) (outcome, basis string) {
	c := j.checks[i]
	passed, failed := j.says(i)
	exitedZero := j.outcome == event.Succeeded && c.Proves && !j.shows(errorRecord)
	if printed, ok := j.witnessed[i]; ok {
		exitedZero = printed
		if !printed && !passed && !j.shows(notStarted) && !j.ranNoTest(c) {
			return event.RunFailed, event.BasisExit
		}
	}
	isTroubled := c.Kind == event.CheckProbe && j.shows(trouble) || c.isHTTP && j.shows(httpBad)
	switch {
	case j.outcome == event.Refused:
		return event.RunUnknown, event.BasisNotStarted
	case j.wasKilled():
		return event.RunUnknown, event.BasisUnfinished
	case !exitedZero && !passed && j.didNotStart():
		return event.RunUnknown, event.BasisNotStarted
	case j.ranNoTest(c):
		return event.RunUnknown, event.BasisNoTests
	case exitedZero && (failed && j.peers(c.Kind) == 1 || isTroubled): // a script may swallow a failure
		return event.RunUnknown, event.BasisDisagree
	case failed && j.peers(c.Kind) == 1, failed && !passed && !exitedZero && c.Kind == event.CheckTest:
		return event.RunFailed, event.BasisSummary
	case passed && !failed && !isTroubled:
		return event.RunPassed, event.BasisSummary
	case exitedZero:
		return event.RunPassed, event.BasisExit
	case j.outcome == event.Running || j.outcome == "":
		return event.RunUnknown, event.BasisUnfinished
	case isCompiler(c.Kind) && j.shows(fault) && j.compilers() == 1:
		return event.RunFailed, event.BasisSummary
	case isCompiler(c.Kind) && j.shows(silent) && c.Heard && j.outcome == event.Succeeded:
		return event.RunPassed, event.BasisSilence
	}
	return event.RunUnknown, event.BasisMasked
}

// isCompiler reports whether checks of a kind name each fault that they find.
func isCompiler(kind event.CheckKind) bool {
	return kind == event.CheckBuild || kind == event.CheckLint || kind == event.CheckTypes
}

// says returns whether the output shows a pass, and whether a failure, of a check's kind.
func (j *judge) says(i int) (passed, failed bool) {
	c := j.checks[i]
	// Good news of a part is good news of the whole only if the end of the output is there.
	seesEnd := !c.Filtered && (c.Head == 0 || j.shows(uncut)) && j.outcome != event.Running
	var whole, part, bad sign
	switch {
	case c.Kind == event.CheckTest:
		whole, part, bad = testsPassed|taskPassed, somePassed, testsFailed|oneFailed
	case c.Kind == event.CheckLint && j.compilers() > 1:
		whole, bad = lintPassed|taskPassed, lintFailed
	case isCompiler(c.Kind):
		whole, part, bad = buildPassed|taskPassed, bundled, buildFailed
		if c.Kind == event.CheckLint {
			whole, bad = whole|lintPassed, bad|lintFailed
		}
	case c.isHTTP && !j.shows(errorRecord):
		whole = httpGood
	}
	// A task runner's failure does not say which of several it was, and head causes one by closing the pipe.
	if len(j.checks) == 1 && seesEnd {
		bad |= taskFailed
	}
	if c.Kind == event.CheckTest && len(j.checks) == 1 && !j.shows(testsPassed|somePassed) {
		bad |= buildFailed
	}
	if !seesEnd || j.shows(taskFailed) {
		part = 0
	}
	return j.shows(whole | part), j.shows(bad)
}

// wasKilled recognises a timeout, an interrupt and a kill.
func (j *judge) wasKilled() bool {
	return j.outcome == event.Unknown || slices.Contains([]int64{-1, 124, 130, 137, 141, 143}, j.exit.N) || j.shows(killed)
}

func (j *judge) didNotStart() bool {
	const cannotRun, notFound = 126, 127
	if j.shows(noTarget) && !j.shows(oneFailed) {
		return true
	}
	return (j.shows(notStarted) || j.exit.N == cannotRun || j.exit.N == notFound) && !j.shows(testsFailed|oneFailed|buildFailed|lintFailed|fault)
}

// ranNoTest reports whether a run of tests executed none.
func (j *judge) ranNoTest(c check) bool {
	const pytestMisused, pytestFoundNone = 4, 5
	switch {
	case c.Kind != event.CheckTest, j.passes() > 0, j.shows(testsFailed | oneFailed | onePassed | buildFailed):
		return false
	case j.shows(oneSkipped) && c.Proves, c.Decides && (j.exit.N == pytestMisused || j.exit.N == pytestFoundNone) && strings.Contains(c.Check, "pytest"):
		return true
	}
	return j.shows(noTests) && !j.shows(somePassed) && (j.skipped > 0 || !j.shows(testsPassed))
}

// peers counts the line's checks of a kind.
func (j *judge) peers(kind event.CheckKind) int {
	n := 0
	for _, c := range j.checks {
		if c.Kind == kind {
			n++
		}
	}
	return n
}

func (j *judge) compilers() int {
	return j.peers(event.CheckBuild) + j.peers(event.CheckLint) + j.peers(event.CheckTypes)
}

// blame explains a failing exit status by the checks that could have set it.
// They ran in order until one failed, so those before it passed, and those
// after it never ran.
func (j *judge) blame(runs []event.Run) []event.Run {
	var chain, open []int
	for i, c := range j.checks {
		if c.Decides {
			chain = append(chain, i)
		}
		if c.Decides && runs[i].Outcome != event.RunPassed {
			open = append(open, i)
		}
	}
	if len(open) == 0 {
		if len(chain) > 0 && !j.shared { // every summary is good, and yet the last check ended badly
			last := &runs[chain[len(chain)-1]]
			last.Outcome, last.Basis = event.RunFailed, event.BasisExit
		}
		return runs
	}
	culprit := j.culprit(runs, open)
	if culprit < 0 {
		return runs
	}
	if runs[culprit].Outcome != event.RunFailed {
		runs[culprit].Outcome, runs[culprit].Basis = event.RunFailed, event.BasisExit
	}
	var reached []event.Run
	for i, run := range runs {
		isOpen := j.checks[i].Decides && run.Basis == event.BasisMasked
		if isOpen && i < culprit {
			run.Outcome, run.Basis = event.RunPassed, event.BasisExit
		}
		if !isOpen || i < culprit {
			reached = append(reached, run)
		}
	}
	return reached
}

// culprit returns the check among the open ones that failed, or -1.
func (j *judge) culprit(runs []event.Run, open []int) int {
	for _, i := range open {
		if runs[i].Outcome == event.RunFailed {
			return i
		}
	}
	first := runs[open[0]]
	isOfOtherKind := func(i int) bool { return runs[i].Kind != first.Kind }
	_, saysFailed := j.says(open[0])
	saysFailed = saysFailed || isCompiler(first.Kind) && j.shows(fault)
	// Where all are of one kind, a check of that kind failed, whichever it was.
	if first.Basis == event.BasisMasked && (saysFailed || !j.shared && !slices.ContainsFunc(open, isOfOtherKind)) {
		return open[0]
	}
	return -1
}

// implied returns the further kinds that the line's one check, a task that
// passed, is seen to have run: "npm run build" may echo "tsc && vite build".
func (j *judge) implied(runs []event.Run) []event.Run {
	if len(runs) != 1 || runs[0].Outcome != event.RunPassed || !j.checks[0].open && runs[0].Kind != event.CheckLint {
		return nil
	}
	var kinds []event.CheckKind
	if j.shows(testsPassed|somePassed) && !j.shows(testsFailed|oneFailed) {
		kinds = append(kinds, event.CheckTest)
	}
	for _, banner := range j.banners {
		for _, c := range Find(shell.Parse("bash", banner), nil).checks {
			if isCompiler(c.Kind) && c.Proves && j.checks[0].Proves {
				kinds = append(kinds, c.Kind)
			}
		}
	}
	slices.Sort(kinds)
	var more []event.Run
	for _, kind := range slices.Compact(kinds) {
		if run := runs[0]; kind != run.Kind {
			run.Kind = kind
			more = append(more, run)
		}
	}
	return more
}

// addCounts gives the output's numbers to the line's run of tests. Where there
// are several, it is not known whose they are.
func (j *judge) addCounts(runs []event.Run) {
	for i := range runs {
		run := &runs[i]
		if run.Kind != event.CheckTest {
			continue
		}
		if run.Outcome == event.RunFailed {
			run.FailedTests = j.failedTests
		}
		if j.peers(event.CheckTest) <= 1 {
			run.Passed = j.passes()
			run.Failed = j.failed
			run.Skipped = j.skipped
		}
	}
}
