package main

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"clearai/fold/ledger"
)

type expectedResearch struct {
	TaskID, Outcome, Grounding, Phase, FinalArtifactSha256 string
	SchemaVersion, Revision, SteeringRevision              int
	Checkpoints                                            []struct{ Stage, ArtifactSha256 string }
	Sources, Claims, Independence                          map[string]string
	Conflicts                                              [][]string
	Limitations                                            []string
	Verification                                           *struct{ Checked, Reachable int }
}

func TestCorpusOfRaven(t *testing.T) {
	var expected map[string]struct {
		Sessions []struct {
			SessionID, CurrentTaskID string
			LostSnapshotSeqs         []int
		}
		Tasks          []expectedResearch
		LastStatusLine *struct {
			Phase    string
			Revision int
		}
	}
	dir := expectedOf(t, "raven", &expected)
	for name, want := range expected {
		t.Run(name, func(t *testing.T) {
			l := newProject(t).ledger("--strict " + filepath.Join(dir, name))
			tasks := tasksOfKind(l, ledger.TaskResearch)
			if len(tasks) != len(want.Tasks) {
				t.Fatalf("there are %d tasks", len(tasks))
			}
			for i, task := range tasks {
				expectResearch(t, l, task, want.Tasks[i])
			}
			lost := 0
			for _, s := range want.Sessions {
				i := slices.IndexFunc(l.Sessions, func(got ledger.Session) bool { return got.ID == s.SessionID })
				expectPrinted(t, "current task", detailNamed(l.Sessions[i].Details, "current-research-task"), s.CurrentTaskID)
				lost += len(s.LostSnapshotSeqs)
			}
			for _, f := range l.Findings {
				if f.Rule == "lost-snapshot" && strings.Contains(f.Message, fmt.Sprintf("revision %d (%s)", want.LastStatusLine.Revision, want.LastStatusLine.Phase)) {
					lost -= f.Count
				} else if f.Rule != "open-conflict" && f.Severity != ledger.Note {
					t.Errorf("unexpected finding: %s", f.Message)
				}
			}
			expectPrinted(t, "lost snapshots not reported", lost, 0)
		})
	}
}

func expectResearch(t *testing.T, l *ledger.Ledger, task ledger.Task, want expectedResearch) {
	t.Helper()
	got := expectedResearch{
		TaskID: task.ID, Phase: task.Status, Outcome: detailNamed(task.Details, "raven-outcome"),
		Grounding: detailNamed(task.Details, "grounding"), FinalArtifactSha256: detailNamed(task.Details, "raven-artifact-sha256"),
		Sources: map[string]string{}, Claims: map[string]string{}, Independence: map[string]string{},
	}
	got.Revision, _ = strconv.Atoi(detailNamed(task.Details, "revision"))
	got.SchemaVersion, _ = strconv.Atoi(detailNamed(task.Details, "schema"))
	for _, item := range l.Items {
		switch {
		case item.Task != task.Key:
		case item.Kind == "checkpoint":
			got.Checkpoints = append(got.Checkpoints, struct{ Stage, ArtifactSha256 string }{item.Status, detailNamed(item.Details, "artifact-sha256")})
		case item.Kind == "steering":
			got.SteeringRevision++
		case item.Kind == "source":
			got.Sources[item.ID] = item.Status
		case item.Kind == "limitation":
			got.Limitations = append(got.Limitations, item.ID)
		}
	}
	ids := map[string]string{}
	for _, c := range l.Claims {
		if c.Task == task.Key {
			ids[c.Key], got.Claims[c.ID] = c.ID, c.Status
			if words, _, _ := strings.Cut(detailNamed(c.Details, "independence"), ":"); words != "" {
				got.Independence[c.ID] = strings.ReplaceAll(words, " ", "-")
			}
		}
	}
	for _, c := range l.Conflicts {
		if ids[c.Claims[0]] != "" {
			got.Conflicts = append(got.Conflicts, []string{ids[c.Claims[0]], ids[c.Claims[1]]})
		}
	}
	if v := want.Verification; v != nil && strings.Contains(detailNamed(task.Details, "source-check"), fmt.Sprintf("%d sources: %d reachable", v.Checked, v.Reachable)) {
		got.Verification = v
	}
	expectPrinted(t, "task", got, want)
	if hashes := detailNamed(task.Details, "hashes"); !strings.HasPrefix(hashes, "The artifact matches") {
		t.Errorf("%s: %s", task.ID, hashes)
	}
}

type expectedContract struct {
	Seq                           int64
	ContractID, Status, Outcome   string
	Version                       int
	Attempts                      []expectedAttempt
	NonGovernorCallsAfterTerminal []int
}

type expectedAttempt struct {
	Seq          int64
	Trigger      string
	Passed       bool
	FailedChecks []string
}

func TestCorpusOfTheGovernor(t *testing.T) {
	var expected map[string]struct {
		Contracts []expectedContract
		Freshness []struct {
			AttemptSeq, BoundarySeq int64
			Profile                 string
			FreshRunSeqs            []int
		}
		ReceiptsRecomputed int
		ReceiptMismatches  []struct {
			Seq   int64
			Field string
		}
		ReplayDisagreements []struct {
			AttemptSeq int64
			Check      string
		}
	}
	dir := expectedOf(t, "governor", &expected)
	for name, want := range expected {
		t.Run(name, func(t *testing.T) {
			l := newProject(t).ledger("--strict " + filepath.Join(dir, name))
			var contracts []expectedContract
			for _, task := range tasksOfKind(l, ledger.TaskContract) {
				contracts = append(contracts, contractOf(l, task))
			}
			expectPrinted(t, "contracts", contracts, want.Contracts)
			recomputed := 0
			for _, item := range itemsOfKind(l, "receipt-check") {
				n, _ := strconv.Atoi(detailNamed(item.Details, "receipts-recomputed"))
				recomputed += n
			}
			expectPrinted(t, "receipts", recomputed, want.ReceiptsRecomputed)

			faults := slices.DeleteFunc(l.Findings, func(f ledger.Finding) bool { return f.Rule != "receipt-mismatch" && f.Rule != "replay-disagreement" })
			expectPrinted(t, "faults", len(faults), len(want.ReceiptMismatches)+len(want.ReplayDisagreements))
			expectFault := func(seq int64, words string) {
				if !slices.ContainsFunc(faults, func(f ledger.Finding) bool {
					return f.Severity == ledger.Error && f.At.Seq.N == seq && strings.Contains(f.Message, words)
				}) {
					t.Errorf("no error at seq %d says %q", seq, words)
				}
			}
			for _, m := range want.ReceiptMismatches {
				expectFault(m.Seq, "its "+m.Field+":")
			}
			for _, d := range want.ReplayDisagreements {
				expectFault(d.AttemptSeq, "the check "+d.Check+" ")
			}
			for _, f := range want.Freshness {
				words := fmt.Sprintf("No run since seq %d.", f.BoundarySeq)
				if len(f.FreshRunSeqs) > 0 {
					words = fmt.Sprintf("Runs since seq %d: seq %d.", f.BoundarySeq, f.FreshRunSeqs[0])
				}
				attempt := l.Items[slices.IndexFunc(l.Items, func(item ledger.Item) bool { return item.At.Seq.N == f.AttemptSeq })]
				if !slices.ContainsFunc(attempt.Details, func(d ledger.Detail) bool {
					return strings.Contains(d.Value, f.Profile+":") && strings.HasSuffix(d.Value, words)
				}) {
					t.Errorf("%s does not say %q of %s", attempt.Title, words, f.Profile)
				}
			}
		})
	}
}

func contractOf(l *ledger.Ledger, task ledger.Task) expectedContract {
	c := expectedContract{Seq: task.At.Seq.N, ContractID: task.ID, Status: task.Status}
	c.Version, _ = strconv.Atoi(detailNamed(task.Details, "contract-version"))
	for _, item := range l.Items {
		if item.Task == task.Key && item.Kind == "outcome" {
			c.Outcome = item.Status
		}
		if item.Task != task.Key || item.Kind != "attempt" {
			continue
		}
		attempt := expectedAttempt{Seq: item.At.Seq.N, Trigger: detailNamed(item.Details, "trigger"), Passed: item.Status == "passed"}
		for _, d := range item.Details {
			if id, _, _ := strings.Cut(d.Value, ":"); d.Name == "failed" {
				attempt.FailedChecks = append(attempt.FailedChecks, id)
			}
		}
		c.Attempts = append(c.Attempts, attempt)
	}
	for _, f := range l.Findings {
		if f.Rule == "stale-evidence" && f.Subject == task.Key {
			c.NonGovernorCallsAfterTerminal = append(c.NonGovernorCallsAfterTerminal, int(f.At.Seq.N))
		}
	}
	return c
}

func TestCorpusOfTheJudge(t *testing.T) {
	var want struct {
		Records, LatencyMsTotal, ElidedStrings, RecordsWithState int
		ByPoint, ByMode, BySource, ByReason                      map[string]int
		TurnCompletion                                           struct{ Records, Unanswered, Claims, UnverifiedClaims, NudgesActed, NudgesInShadow int }
		AdmissionActed                                           struct{ Records, HeadKept, CharsBefore, CharsAfter int }
		CompletionJoins                                          []struct {
			ID, SessionID string
			Turn          int
		}
	}
	dir := expectedOf(t, "judge", &want)
	l := newProject(t).ledger(dir)
	expectPrinted(t, "decisions and torn lines", []int{len(itemsOfKind(l, "judge-decision")), len(l.Diagnostics)}, []int{want.Records, 1})
	summaries := map[string]string{}
	for _, item := range itemsOfKind(l, "judge-summary") {
		summaries[strings.TrimPrefix(item.ID, "point:")] = fmt.Sprint(item.Title, item.Details)
	}
	says := func(point, format string, args ...any) {
		if words := fmt.Sprintf(format, args...); !strings.Contains(summaries[point], words) {
			t.Errorf("the summary does not say %q: %s", words, summaries[point])
		}
	}
	for point, n := range want.ByPoint {
		says(point, "%s: %d decision", point, n)
	}
	maps.Copy(want.ByMode, want.ByReason)
	for name, n := range want.ByMode {
		says("all", "%s × %d", name, n)
	}
	says("all", "verdicts-used %d ", want.BySource["judge"])
	says("all", "total %d ms", want.LatencyMsTotal)
	says("all", "strings-shortened %d } {with-stored-state %d ", want.ElidedStrings, want.RecordsWithState)
	c, a := want.TurnCompletion, want.AdmissionActed
	says("turn.completion", "%d of %d answered turns claimed completion, %d of them", c.Claims, c.Records-c.Unanswered, c.UnverifiedClaims)
	says("turn.completion", "active-outcomes nudge × %d", c.NudgesActed)
	says("turn.completion", "nudge × %d } {would-change-if-active", c.NudgesInShadow)
	says("tool.admission", "%d of %d characters in %d results; in %d ", a.CharsAfter, a.CharsBefore, a.Records, a.HeadKept)

	l = newProject(t).ledger(dir + " " + filepath.Join(dir, "..", "raven", "research"))
	for _, join := range want.CompletionJoins {
		item := l.Items[slices.IndexFunc(l.Items, func(item ledger.Item) bool { return item.ID == join.ID })]
		turn, _, _ := strings.Cut(detailNamed(item.Details, "turn"), " ")
		expectPrinted(t, join.ID, []any{item.Session, turn}, []any{join.SessionID, join.Turn})
	}
}
