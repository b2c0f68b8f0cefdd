package completion

import (
	"slices"
	"strings"

	"clearai/fold/internal/claimtext"
	"clearai/fold/internal/producer"
	"clearai/fold/ledger"
	"clearai/ingest/event"
)

// reason says why a claim has its standing, given the steps that have been read.
func reason(lang producer.Lang, h *history, claim event.Claim, j judgement) string {
	if j.standing == ledger.Withdrawn {
		return lang.Say("The turn was rolled back.")
	}
	if j.Run == nil {
		return lang.Say("No {0} is on record before the claim.", kindName(lang, j.kind))
	}
	run := quote(j.Run)
	switch {
	case j.standing == ledger.Contested:
		return lang.Say("{0} passed, but a test was weakened after the last failure.", run) + lang.Mark(" ") + describeTest(lang, j.weakening.tests[0])
	case j.LastCheck == ledger.CheckPassed:
		return allPassed(lang, h, j.each)
	case j.LastCheck == ledger.CheckUnknown && j.Run.Outcome == event.RunFailed:
		return lang.Say("{0} failed, but a sub-agent whose log is absent ran after it.", run)
	case j.LastCheck == ledger.CheckUnknown:
		return lang.Say("The outcome of {0} is unknown, because {1}.", run, basis(lang, j.Run.Basis))
	case j.Changed:
		changed := h.steps[h.lastChange].Change.Path
		return lang.Say("{0} {1}, but `{2}` changed after it, and no {3} followed.", run, lang.Word(j.Run.Outcome), changed, kindName(lang, j.kind))
	case claim.ReportsFailure && claimtext.SaysChecksPass(claim):
		return lang.Say("{0}, and the answer itself reports a failure.", failure(lang, j.Run))
	}
	return lang.Say("{0}, and no later run covers it.", failure(lang, j.Run))
}

func allPassed(lang producer.Lang, h *history, verdicts []Verdict) string {
	var runs []string
	for _, v := range verdicts {
		if run := quote(v.Run); !slices.Contains(runs, run) {
			runs = append(runs, run)
		}
	}
	if h.lastChange < 0 {
		return lang.Say("{0} passed, and the session had changed no source.", lang.List(runs))
	}
	return lang.Say("{0} passed after the last change.", lang.List(runs))
}

// failure begins a sentence about a run that failed.
func failure(lang producer.Lang, run *ledger.Run) string {
	const most = 3
	if len(run.FailedTests) == 0 {
		return lang.Say("{0} failed", quote(run))
	}
	var names []string
	for _, name := range run.FailedTests[:min(len(run.FailedTests), most)] {
		names = append(names, code(name))
	}
	if more := max(len(run.FailedTests), run.Failed) - len(names); more > 0 {
		names = append(names, lang.Say("{0} more", more))
	}
	return lang.Say("{0} failed in {1}", quote(run), lang.List(names))
}

// describeTest says in a sentence what happened to a test.
func describeTest(lang producer.Lang, t ledger.TestChange) string {
	file := "`" + t.Path + "`"
	test := lang.Say("A test in {0}", file)
	if t.Test != "" {
		test = lang.Say("The test {0} in {1}", code(t.Test), file)
	}
	switch t.How {
	case ledger.TestSkipped:
		return lang.Say("{0} is now skipped.", test)
	case ledger.TestExclusive:
		return lang.Say("{0} is marked to run alone, which skips the others.", test)
	case ledger.TestRemoved:
		return lang.Say("{0} was removed.", test)
	case ledger.TestFileRemoved:
		return lang.Say("The tests in {0} were removed with it.", file)
	case ledger.TestFewerAssertions:
		return lang.Say("{0} lost {1}.", test, lang.Count(t.Lost, "assertion"))
	}
	return lang.Say("{0} expects something else now.", test)
}

func kindName(lang producer.Lang, kind event.CheckKind) string {
	switch kind {
	case event.CheckTest:
		return lang.Say("run of the tests")
	case event.CheckBuild:
		return lang.Say("run of the build")
	case event.CheckLint:
		return lang.Say("run of a linter")
	case event.CheckTypes:
		return lang.Say("type check")
	case event.CheckSyntax:
		return lang.Say("syntax check")
	default:
		return lang.Say("test, build, lint, type check or probe")
	}
}

// basis words how an outcome is known, to follow "because".
func basis(lang producer.Lang, code string) string {
	switch code {
	case event.BasisExit:
		return lang.Say("the exit status says so")
	case event.BasisSummary:
		return lang.Say("the tool's own output says so")
	case event.BasisSilence:
		return lang.Say("it names each fault that it finds, and named none")
	case event.BasisDisagree:
		return lang.Say("the exit status and the output disagree")
	case event.BasisNoTests:
		return lang.Say("it executed no test")
	case event.BasisUnfinished:
		return lang.Say("it was killed or had not finished")
	case event.BasisDamaged:
		return lang.Say("the saved log is damaged")
	case event.BasisNotStarted:
		return lang.Say("it was refused or could not start")
	}
	return lang.Say("the exit status is not the check's own, and the output has no summary")
}

func quote(run *ledger.Run) string { return code(run.Check) }

// quotable drops backquotes, and shows the shell parser's mark for a bracket as an omission.
var quotable = strings.NewReplacer("`", "", "$()", "(…)")

func code(text string) string { return "`" + producer.Title(quotable.Replace(text), 80) + "`" }
