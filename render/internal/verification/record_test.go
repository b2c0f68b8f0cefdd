package verification

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/sebdah/goldie/v2"

	"clearai/fold/ledger"
	"clearai/ingest/event"
	"clearai/render/internal/sample"
	"clearai/render/internal/view"
)

func project(l *ledger.Ledger) string {
	v := view.New(l, sample.Options())
	return string(Markdown(v, ForProject(v)))
}

// fullLedger is the sample with a merged change, test results and a person's runs.
func fullLedger() *ledger.Ledger {
	l := sample.Ledger("")
	l.Reviews = []ledger.Review{{
		Key: "review-1", Kind: ledger.ReviewMerge, Title: "Slow the ramp", Number: 7, Head: "fedcba9876543210", Time: l.Sessions[0].End,
		Verdict: ledger.VerdictUnchecked, Answer: "No pass saw ramp.go.", Tasks: []string{"task-ask"}, Claims: []string{"claim-done"},
		Files: []ledger.ReviewFile{{Path: "ramp.go", Source: true, LastCheck: "outdated"}, {Path: "README.md"}},
	}}
	l.Results = []ledger.Results{{Source: "junit.xml", Outcome: "failed", Passed: 1, Failed: 1, Tests: []ledger.Test{
		{Name: "TestDown", Outcome: event.TestPassed}, {Name: "TestHold", Suite: "kiln", Outcome: event.TestFailed, Message: "held 5 min, want 10"},
	}}}
	for _, outcome := range []string{event.RunFailed, event.RunPassed, event.RunPassed} {
		run := ledger.Run{Command: "./fire --dry", Run: event.Run{Outcome: outcome}, Output: "cone " + outcome}
		l.Runs = append(l.Runs, ledger.ManualRun{Run: run, By: "potter", System: "linux/arm64", Dir: ".", Changed: []string{"ramp.go"}})
	}
	return l
}

func TestRecords(t *testing.T) {
	v := view.New(fullLedger(), sample.Options())
	out := sample.Render(t, v, "", sample.OneFile(WriteProject))
	for i := range v.Sessions {
		out.Files[File(&v.Sessions[i])] = string(Markdown(v, ForSession(v, &v.Sessions[i])))
	}
	goldie.New(t).Assert(t, "records", out.Archive())
}

func TestAForkHasARecordOfItsOwn(t *testing.T) {
	l := sample.Ledger("")
	for origin, want := range map[string]int{"subagent": 4, "fork": 3} {
		l.Sessions[1].Origin = origin
		if got := len(Claims(view.New(l, sample.Options()), &l.Sessions[0])); got != want {
			t.Errorf("with a %s the parent's record has %d claims, want %d", origin, got, want)
		}
	}
}

func TestCommittingTheRecordDoesNotChangeIt(t *testing.T) {
	before, after := fullLedger(), fullLedger()
	for i, l := range []*ledger.Ledger{before, after} {
		open := l.Reviews[0]
		open.Kind, open.Branch, open.Title, open.Head, open.Time = ledger.ReviewOpen, "slow", fmt.Sprint("Commit ", i), fmt.Sprint("abc", i), int64(i)
		l.Reviews = append(l.Reviews, open)
		l.Claims[0].Commit, l.Claims[0].CommitInferred = fmt.Sprint("abc", i), true
	}
	after.Reviews = slices.Insert(after.Reviews, 1, ledger.Review{Title: "Update the record", Verdict: ledger.VerdictNoSource})
	after.Commits = []ledger.Commit{{Hash: "abc1", Session: "main", Task: "task-ask", Inferred: true}}
	after.Saved = &ledger.Saved{CommitsSince: []string{"abc1"}}
	if project(before) != project(after) {
		t.Errorf("it was\n%s\nand is\n%s", project(before), project(after))
	}
}

func TestALargeProjectsRecordIsSmallAndItsCountsAgree(t *testing.T) {
	for _, size := range []struct{ copies, padding int }{{40, 0}, {900, 0}, {200, 3000}} {
		l := sample.Ledger(strings.Repeat("长*", size.padding))
		for i := range size.copies {
			task, claim, fact, row := l.Tasks[0], l.Claims[0], l.Claims[1], l.TruthTables[0].Rows[0]
			task.Key = fmt.Sprint("task-", i)
			claim.Key, claim.Task, fact.Key, fact.Task, fact.Standing = fmt.Sprint("claim-", i), task.Key, fmt.Sprint("fact-", i), "", ledger.Supported
			if i == 3 { // old, and in need of attention
				claim.Standing, task.Title = ledger.Refuted, "The broken one"
			}
			l.Tasks, l.Claims = append(l.Tasks, task), append(l.Claims, claim, fact)
			l.TruthTables[0].Rows = append(l.TruthTables[0].Rows, row)
		}
		text := project(l)
		if len(text) >= 60_000 || !regexp.MustCompile(`R\d+\. The broken one`).MatchString(text) {
			t.Errorf("%v: %d bytes, or no section for the refuted claim", size, len(text))
		}
		stale := fmt.Sprint(size.copies)
		if !strings.Contains(text, " "+stale+" stale") || !strings.Contains(text, "Stale claims ("+stale+")") {
			t.Errorf("%v: the counts of stale claims are not both %s", size, stale)
		}
		if size.copies > 40 && !strings.Contains(text, "](../claims-stale.html)") {
			t.Errorf("%v: no link to the rest", size)
		}
	}
}

func TestAConflictWithOneSideLeftIsNotOpen(t *testing.T) {
	l := sample.Ledger("")
	l.Claims[1].Standing = ledger.Withdrawn
	if strings.Contains(project(l), "Open conflicts") {
		t.Errorf("it is listed in\n%s", project(l))
	}
}
