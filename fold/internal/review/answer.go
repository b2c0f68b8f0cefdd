package review

import (
	"slices"
	"strings"

	"clearai/fold/internal/completion"
	"clearai/fold/internal/producer"
	"clearai/fold/internal/results"
	"clearai/fold/ledger"
)

// weakened words the tests that a change weakens. A log that shows only a part
// of a test cannot name it. Such a finding keeps its key, so that one waiver
// serves the review and the gate.
func (r *Reviewer) weakened(changes []ledger.TestChange, ofItsTurns []ledger.Finding) []ledger.WeakenedTest {
	inLogs := map[string]bool{}
	for _, f := range ofItsTurns {
		inLogs[f.Key] = true
	}
	var tests []ledger.WeakenedTest
	for _, change := range changes {
		finding := completion.WeakenedFinding(r.options.Lang, change)
		unnamed := completion.WeakenedFinding(r.options.Lang, ledger.TestChange{Path: change.Path, How: change.How})
		if inLogs[unnamed.Key] && !inLogs[finding.Key] {
			finding.Key = unnamed.Key
			inLogs[unnamed.Key] = false
		}
		tests = append(tests, ledger.WeakenedTest{TestChange: change, Message: finding.Message, Finding: finding.Key})
	}
	return tests
}

// GateFindings returns the findings by which a change is gated: those at its
// end, those about its turns, which may not have been saved by then, a failure
// of the test results, and one for each test that it weakens.
func (r *Reviewer) GateFindings(review *ledger.Review, atEnd, ofItsTurns []ledger.Finding) []ledger.Finding {
	findings := slices.Clone(atEnd)
	find := func(list []ledger.Finding, key string) int {
		return slices.IndexFunc(list, func(f ledger.Finding) bool { return f.Key == key })
	}
	failedResults := slices.DeleteFunc(slices.Clone(r.ledger.Findings), func(f ledger.Finding) bool { return f.Rule != results.FailedResults.Name })
	for _, f := range slices.Concat(ofItsTurns, failedResults) {
		if find(findings, f.Key) < 0 {
			findings = append(findings, f)
		}
	}
	for _, test := range review.Weakened {
		f := completion.WeakenedFinding(r.options.Lang, test.TestChange)
		f.Key = test.Finding
		f.Workspace = r.workspace.Key
		f.At = ledger.Ref{Source: test.Path, Line: test.Line}
		switch at := find(findings, f.Key); {
		case at < 0:
			findings = append(findings, f)
		case find(ofItsTurns, f.Key) < 0: // an earlier change weakened it too
			f.Count += findings[at].Count
			findings[at] = f
		case !strings.Contains(findings[at].Message, f.Message): // the log does not name it
			findings[at].Message = f.Message
		}
	}
	return findings
}

// Conclude gives a review its findings, its verdict and its answer.
func (r *Reviewer) Conclude(review *ledger.Review, c Change, findings []ledger.Finding) {
	for _, f := range findings {
		review.Findings = append(review.Findings, f.Key)
	}
	say := r.options.Lang
	failures := r.failures(review, c, findings)
	weakened := r.countWeakened(review, findings)
	clauses := failures
	if weakened > 0 {
		clauses = append(clauses, say.Say("it weakens {0}", say.Count(weakened, "test")))
	}
	contested := r.countContested(review)
	if contested > 0 && weakened == 0 {
		clauses = append(clauses, say.Say("it has {0}, since a test was weakened on the way to a pass", say.Count(contested, "contested claim")))
	}
	var lead string
	switch {
	case len(failures) > 0:
		review.Verdict = ledger.VerdictFailing
		lead = say.Say("Not backed")
	case weakened+contested > 0:
		review.Verdict = ledger.VerdictWeakened
		lead = say.Say("Needs a look")
	case len(review.Files) == 0:
		review.Verdict = ledger.VerdictNoSource
		review.Answer = say.Say("Nothing to review: no file differs from the base.")
		return
	case review.SourceFiles+review.Unlisted == 0:
		review.Verdict = ledger.VerdictNoSource
		lead = say.Say("Nothing to test")
	case review.CheckedFiles == review.SourceFiles && review.Unlisted == 0:
		review.Verdict = ledger.VerdictBacked
		lead = say.Say("Backed")
	case review.CheckedFiles > 0:
		review.Verdict = ledger.VerdictPartly
		lead = say.Say("Partly backed")
	case len(review.Sessions) == 0:
		review.Verdict = ledger.VerdictUnrecorded
		lead = say.Say("Unknown")
	default:
		review.Verdict = ledger.VerdictUnchecked
		lead = say.Say("Unconfirmed")
	}
	if len(failures) == 0 {
		clauses = append(clauses, r.coverage(review, c)...)
	}
	clauses = append(clauses, r.authorship(review))
	if review.Unlisted > 0 {
		clauses = append(clauses, say.Say("this leaves out {0}", say.Count(review.Unlisted, "more file")))
	}
	clauses = slices.DeleteFunc(clauses, func(clause string) bool { return clause == "" })
	review.Answer = lead + say.Mark(": ") + strings.Join(clauses, say.Mark("; ")) + say.Mark(".")
}

// failures returns a clause for each way in which the record speaks against a change.
func (r *Reviewer) failures(review *ledger.Review, c Change, findings []ledger.Finding) []string {
	say := r.options.Lang
	var clauses []string
	failedFiles, errors := 0, 0
	for _, f := range review.Files {
		if f.Source && f.LastCheck == ledger.CheckFailed {
			failedFiles++
		}
	}
	_, failedTests := r.results()
	if c.CheckedOut && failedTests > 0 {
		clauses = append(clauses, say.Say("the test results have {0}", say.Count(failedTests, "failure")))
	} else if failedFiles > 0 {
		clauses = append(clauses, say.Say("the last test run failed for {0}", say.Count(failedFiles, "source file")))
	}
	var rules []string
	for _, f := range findings {
		if f.Fails(ledger.Error) && f.Rule != results.FailedResults.Name {
			errors++
			rules = producer.AppendNew(rules, f.Rule)
		}
	}
	if errors > 0 {
		clauses = append(clauses, say.Say("it has {0} ({1})", say.Count(errors, "error"), strings.Join(rules, say.Mark(", "))))
	}
	return clauses
}

// countWeakened counts the weakened tests that nobody has waived.
func (r *Reviewer) countWeakened(review *ledger.Review, findings []ledger.Finding) int {
	n := 0
	for _, test := range review.Weakened {
		_, isWaived := r.options.Waivers[test.Finding]
		// The finding knows better whether its waiver has expired.
		if i := slices.IndexFunc(findings, func(f ledger.Finding) bool { return f.Key == test.Finding }); i >= 0 {
			isWaived = findings[i].Waiver != nil
		}
		if !isWaived {
			n++
		}
	}
	return n
}

// countContested counts the change's completion claims that rest on a weakened
// test, unless that is waived. The diff does not show it for a test that is new.
func (r *Reviewer) countContested(review *ledger.Review) int {
	n := 0
	for _, key := range review.Claims {
		if r.contested[key] {
			n++
		}
	}
	return n
}

// withoutUndone leaves out the logs' weakened tests that the diff does not bear
// out, such as one that the change itself adds. They say nothing of the change.
func withoutUndone(findings []ledger.Finding, inDiff []ledger.WeakenedTest) []ledger.Finding {
	rule := completion.WeakenedFinding("", ledger.TestChange{}).Rule
	return slices.DeleteFunc(findings, func(f ledger.Finding) bool {
		return f.Rule == rule && !slices.ContainsFunc(inDiff, func(test ledger.WeakenedTest) bool { return test.Finding == f.Key })
	})
}

// coverage says how much of a change a passing run saw.
func (r *Reviewer) coverage(review *ledger.Review, c Change) []string {
	say := r.options.Lang
	files := say.Count(review.SourceFiles, "source file")
	passedTests, _ := r.results()
	unseen, selected := 0, 0
	for _, f := range review.Files {
		if f.Source && f.PassedUnseen() {
			unseen++
		} else if f.Source && f.PassedSome() {
			selected++
		}
	}
	var clauses []string
	switch {
	case review.SourceFiles == 0:
		return []string{say.Say("no source file changes")}
	case c.CheckedOut && passedTests > 0:
		return []string{say.Say("the test results pass ({0})", say.Count(passedTests, "test"))}
	case review.CheckedFiles == review.SourceFiles:
		clauses = append(clauses, say.Say("tests passed after the last edit of its {0}", files))
	case review.CheckedFiles > 0:
		clauses = append(clauses, say.Say("tests passed after the last edit of {0} of its {1}", review.CheckedFiles, files))
	case unseen > 0:
		return []string{say.Say("tests passed after the recorded edits of {0} of its {1}, but may not have seen their other lines", unseen, files)}
	default:
		return []string{say.Say("no passing test run is known to have seen its {0}", files)}
	}
	if selected > 0 {
		clauses = append(clauses, say.Say("for {0} only a selection ran", selected))
	}
	if unseen > 0 {
		clauses = append(clauses, say.Say("in {0} more they may have missed some lines", unseen))
	}
	return clauses
}

// authorship says how much of a change the record does not explain, if anything.
func (r *Reviewer) authorship(review *ledger.Review) string {
	say := r.options.Lang
	if len(review.Sessions) == 0 {
		return say.Say("no saved session wrote this change")
	}
	added, unrecorded := 0, 0
	for _, f := range review.Files {
		if f.Source {
			added += f.AddedLines
			unrecorded += f.AddedLines - f.AgentLines
		}
	}
	if unrecorded == 0 {
		return ""
	}
	return say.Say("it adds {0} of source, {1} from no recorded edit", say.Count(added, "line"), unrecorded)
}
