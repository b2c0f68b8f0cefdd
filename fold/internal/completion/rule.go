package completion

import (
	"path"
	"slices"
	"strings"

	"clearai/fold/ledger"
	"clearai/ingest/event"
)

// Trail applies the one rule that gives a LastCheck. The caller chooses which
// runs fit and which changes count, and adds them in order. The zero value has
// seen nothing.
type Trail struct {
	// left holds the runs since the last change that no later one covers.
	left []*ledger.Run
	// last is the latest run that started, before or after the last change.
	last *ledger.Run
	// unseen holds the failures that a sub-agent with no log may have mended.
	unseen map[*ledger.Run]bool
}

// Verdict is what the rule says of a Trail.
type Verdict struct {
	LastCheck ledger.LastCheck
	// Run is the run that decides, or nil when there is none.
	Run *ledger.Run
	// Changed says that a change followed that run.
	Changed bool
}

// Change adds a change that counts.
func (t *Trail) Change() { t.left = nil }

// Restore adds git's putting back of earlier contents. After a pass that is
// clean-up. After a failure it is a change, since it may have removed the cause.
func (t *Trail) Restore() {
	if t.last != nil && t.last.Outcome == event.RunFailed {
		t.Change()
	}
}

// Run adds a run that fits.
func (t *Trail) Run(run *ledger.Run) {
	if run.Basis != event.BasisNotStarted {
		t.left = slices.DeleteFunc(t.left, func(earlier *ledger.Run) bool { return Covers(run, earlier) })
		t.last = run
	}
	t.left = append(t.left, run)
}

// Unseen adds a sub-agent whose log is absent.
func (t *Trail) Unseen() {
	t.unseen = map[*ledger.Run]bool{t.last: true}
	for _, run := range t.left {
		t.unseen[run] = true
	}
}

// Verdict applies the rule to what has been added so far.
func (t *Trail) Verdict() Verdict {
	var failed, failedProbe, passed, unknown *ledger.Run
	for _, run := range t.left {
		switch {
		case run.Outcome == event.RunPassed:
			passed = run
		case run.Outcome != event.RunFailed:
			unknown = run
		case run.Kind == event.CheckProbe:
			failedProbe = run
		default:
			failed = run
		}
	}
	for _, run := range []*ledger.Run{failed, passed, failedProbe, unknown} {
		if run != nil {
			return Verdict{LastCheck: t.outcome(run), Run: run}
		}
	}
	switch {
	case t.last == nil:
		return Verdict{LastCheck: ledger.CheckNone}
	case t.last.Outcome == event.RunPassed:
		return Verdict{LastCheck: ledger.CheckOutdated, Run: t.last, Changed: true}
	}
	return Verdict{LastCheck: t.outcome(t.last), Run: t.last, Changed: true}
}

// LastRun is Verdict for a claim about some tests only, which the last run alone decides.
func (t *Trail) LastRun() Verdict {
	alone := *t
	alone.left = t.left[max(len(t.left)-1, 0):]
	return alone.Verdict()
}

func (t *Trail) outcome(run *ledger.Run) ledger.LastCheck {
	switch {
	case run.Outcome == event.RunPassed:
		return ledger.CheckPassed
	case run.Outcome == event.RunFailed && !t.unseen[run]:
		return ledger.CheckFailed
	}
	return ledger.CheckUnknown
}

// Covers reports whether a later run replaces an earlier one. An unfiltered run
// covers those of its kind. A selection covers the same selection, one that lies
// within its paths, or a failure whose failed tests it all names.
func Covers(later, earlier *ledger.Run) bool {
	switch {
	case later.Kind != earlier.Kind:
		return false
	case later.Selection == "", later.Selection == earlier.Selection, encloses(later.Selection, earlier.Selection):
		return true
	case len(earlier.FailedTests) == 0, len(earlier.FailedTests) < earlier.Failed:
		return false
	}
	isLeftOut := func(test string) bool {
		return !slices.ContainsFunc(later.Selects, func(name string) bool { return strings.Contains(test, name) })
	}
	return !slices.ContainsFunc(earlier.FailedTests, isLeftOut)
}

// encloses reports whether a selection is of paths alone, and holds every path of another.
func encloses(outer, inner string) bool {
	paths := strings.Fields(outer)
	if slices.ContainsFunc(paths, func(word string) bool { return strings.HasPrefix(word, "-") }) {
		return false
	}
	found := false
	for word := range strings.FieldsSeq(inner) {
		switch {
		case slices.ContainsFunc(paths, func(p string) bool { return isWithin(word, p) }):
			found = true
		case strings.Contains(word, "/") || path.Ext(word) != "":
			return false
		}
	}
	return found
}

// isWithin reports whether a path or a test's id lies within a path. A folder
// holds its files, and only Go's "folder/..." is taken to hold other folders.
func isWithin(inner, outer string) bool {
	outer, isTree := strings.CutSuffix(path.Clean(outer), "/...")
	rest, ok := strings.CutPrefix(path.Clean(inner), outer)
	isBelow := strings.HasPrefix(rest, "/") && (isTree || path.Ext(rest) != "" && !strings.HasSuffix(rest, "..."))
	return ok && (rest == "" || strings.HasPrefix(rest, "::") || isBelow)
}

// Worst returns the verdict that stands for several: the first of failed,
// outdated, none, unknown and passed.
func Worst(verdicts []Verdict) Verdict {
	order := []ledger.LastCheck{ledger.CheckFailed, ledger.CheckOutdated, ledger.CheckNone, ledger.CheckUnknown, ledger.CheckPassed}
	if len(verdicts) == 0 {
		return Verdict{LastCheck: ledger.CheckNone}
	}
	rank := func(v Verdict) int {
		if v.Changed { // a failure that still stands comes before one that a change followed
			return 2*slices.Index(order, v.LastCheck) + 1
		}
		return 2 * slices.Index(order, v.LastCheck)
	}
	return slices.MinFunc(verdicts, func(a, b Verdict) int { return rank(a) - rank(b) })
}
