package truth

import (
	"sync"

	"clearai/fold/internal/completion"
	"clearai/fold/internal/producer"
	"clearai/fold/ledger"
	"clearai/ingest/event"
)

// The kinds of citation that have a lastCheck.
const (
	citeOfCheck = "check"
	citeOfTest  = "test"
)

var standings = map[ledger.LastCheck]ledger.Standing{
	ledger.CheckPassed: ledger.Supported, ledger.CheckFailed: ledger.Refuted, ledger.CheckOutdated: ledger.Stale,
	ledger.CheckUnknown: ledger.Unverified, ledger.CheckNone: ledger.Unverified,
}

// evidence gives the rows of one workspace their lastCheck.
type evidence struct {
	b          *producer.Builder
	w          *producer.Workspace
	runHistory func() *runHistory
	results    func() results
}

func newEvidence(b *producer.Builder, w *producer.Workspace) evidence {
	return evidence{
		b, w,
		sync.OnceValue(func() *runHistory { return newRunHistory(b, w) }),
		sync.OnceValue(func() results { return indexResults(b.Results) }),
	}
}

func isCheck(cite event.Cite) bool { return cite.Kind == citeOfCheck }

// weigh cites a row's tests and checks, and gives it the worst of their verdicts.
func (e evidence) weigh(row *ledger.Row, declared *event.Row, t tree) {
	var verdicts []completion.Verdict
	add := func(cite ledger.Citation, v completion.Verdict, counts bool) {
		cite.Standing = standings[v.LastCheck]
		if v.LastCheck == ledger.CheckFailed && v.Changed { // nothing has refuted the present files
			cite.Standing = ledger.Unverified
		}
		row.Cites = append(row.Cites, cite)
		if counts {
			verdicts = append(verdicts, v)
			e.report(row, cite)
		}
	}
	if len(e.b.Results) > 0 && e.w.IsProject() {
		for _, cite := range e.results().cite(e.b.Lang, declared.Anchors) {
			add(cite, completion.Verdict{LastCheck: cite.LastCheck}, true)
		}
	}
	hasResults := len(verdicts) > 0
	for _, check := range declared.Cites {
		if !isCheck(check) {
			continue
		}
		v, sighting := e.runHistory().check(check.Text, t.sourcePlaces(declared.Anchors, e.b.Options.NotSource), t.base)
		cite := ledger.Citation{Kind: citeOfCheck, Text: producer.Excerpt(check.Text, 500), LastCheck: v.LastCheck}
		cite.Reason = describe(e.b.Lang, producer.Excerpt(check.Text, 100), v, sighting)
		if v.Run != nil {
			cite.At = v.Run.At
		}
		// Results are of the checked-out tree, and so outrank any recorded run of tests.
		isOtherFailure := v.LastCheck == ledger.CheckFailed && !v.Changed && v.Run.Kind != event.CheckTest
		add(cite, v, !hasResults || isOtherFailure)
	}
	row.LastCheck = completion.Worst(verdicts).LastCheck
}

// report raises a finding where a row is declared implemented against its evidence.
func (e evidence) report(row *ledger.Row, cite ledger.Citation) {
	var rule string
	switch {
	case row.Status != ledger.RowImplemented:
		return
	case cite.Standing == ledger.Refuted:
		rule = ruleFailed
	case cite.LastCheck == ledger.CheckFailed, cite.Kind == citeOfTest && cite.LastCheck == ledger.CheckUnknown:
		rule = ruleUntested
	default:
		return
	}
	find(e.b, e.w, row, rule, e.b.Say("Row {0} is declared implemented.", name(e.b.Lang, row))+e.b.Mark(" ")+cite.Reason, cite.Text)
}
