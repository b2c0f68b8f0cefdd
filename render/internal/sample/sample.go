// Package sample gives tests of the Markdown outputs a small ledger with one of
// everything, and somewhere to render it.
package sample

import (
	"context"
	"iter"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"clearai/fold/ledger"
	"clearai/ingest/event"
	"clearai/render/internal/view"
)

const (
	workspace = "project"
	start     = 1790000000000
)

func at(session string, line int) ledger.Ref {
	return ledger.Ref{Source: session + ".jsonl", Session: session, Line: line, Time: start + int64(line)*60_000}
}

// Ledger returns the ledger. Every text that would come from a log ends with suffix.
func Ledger(suffix string) *ledger.Ledger {
	t := func(s string) string { return s + suffix }
	details := []ledger.Detail{{Name: "criteria", Value: t("The cone bends")}}
	run := &ledger.Run{Command: t("go test ./... | tail"), Shell: "bash", Grade: "test", Run: event.Run{Kind: event.CheckTest, Outcome: event.RunPassed}, Exit: "0", Output: t("ok kiln"), At: at("helper", 3)}
	term := func(key, label string) ledger.Term {
		return ledger.Term{Key: key, ID: t(key), Label: t(label), Workspace: workspace, Gloss: t("About " + label), Aliases: []string{t(key + "s")}, At: at("main", 12),
			Ties: []ledger.Tie{{Key: "fact-a", Kind: ledger.TieAsserts}, {Key: "item-3", Kind: ledger.TieMentions, Inferred: true}}}
	}
	fact := func(key, value string) ledger.Claim {
		return ledger.Claim{
			Key: key, Kind: ledger.ClaimFact, Session: "main", Workspace: workspace, Task: "task-goal", Text: t("It peaks at " + value),
			ID: t(key), Scope: t("only when dry"), RefutedIf: t("A cone stays straight"),
			Standing: ledger.Contested, Reason: t("Another fact differs."), Level: "L3", Evidence: []string{"audit"}, At: at("main", 14),
			Assertions: []ledger.Assertion{{Text: t("peak " + value), Subject: "old-kiln", Predicate: "peak", Value: t(value)}},
		}
	}
	return &ledger.Ledger{
		Workspaces: []ledger.Workspace{{Key: workspace, Name: t("pottery"), Checked: true}},
		Sessions: []ledger.Session{{
			Key: "session-main", ID: "main", Agent: "dsh", Source: "main.jsonl", Title: t("Fix the ramp"), Start: start, End: at("main", 20).Time,
			Format: "DSH format 4", Models: []string{t("m1")}, Dir: t("/srv/shop"), Commits: []string{"0123456789abcdef"}, Ended: "open",
			History: []ledger.Turn{
				{Key: "turn-1", Number: 1, Task: "task-ask", Ended: "completed", At: at("main", 2), LastLine: 15},
				{Key: "turn-2", Number: 2, Ended: "open", At: at("main", 16), LastLine: 20},
			},
		}, {Key: "session-helper", ID: "helper", Parent: "main", Origin: "subagent", Agent: "dsh", Source: "helper.jsonl", Start: start + 1}},
		Tasks: []ledger.Task{{
			Key: "task-ask", Kind: ledger.TaskRequest, Session: "main", Workspace: workspace, Title: t("Fix the ramp"), Text: t("Fix the ramp, please."),
			Status: "completed", Result: t("**Fixed.**"), ResultAt: at("main", 9), At: at("main", 2),
			Files: []ledger.FileChange{{Path: t("ramp.go"), Count: 2, At: at("main", 4), LastCheck: ledger.CheckOutdated, Run: run}}, Deliverables: []ledger.FileChange{{Path: t("plan.md"), Note: t("The plan")}},
		}, {
			Key: "task-goal", Kind: ledger.TaskGoal, Session: "main", Workspace: workspace, Title: t("Find the peak"), Status: t("open"), Details: details, At: at("main", 11),
			Steps: []ledger.Step{{Title: t("Fire a cone"), Status: t("done"), Claims: []string{"fact-a"}, Details: details}},
		}, {
			Key: "task-read", Kind: ledger.TaskResearch, Session: "main", Workspace: workspace, Title: t("Read up"), Result: t("Cones bend [Chart](https://example.org/c)."), At: at("main", 13),
			Confidence: "low", Genre: "learning", Properties: []ledger.Detail{{Name: "raven_task", Value: t("rvn-0123456789ab-1")}},
		}},
		Claims: []ledger.Claim{{
			Key: "claim-done", Kind: ledger.ClaimCompletion, Session: "main", Workspace: workspace, Task: "task-ask", Text: t("Tests pass."), Inferred: true,
			Standing: ledger.Stale, Reason: t("ramp.go changed after the test."), Evidence: []string{"check"}, Commit: "0123456789abcdef", At: at("main", 9),
			LastCheck: ledger.CheckOutdated,
			Story: []ledger.StoryStep{
				{Run: &ledger.Run{Command: t("go test ./..."), Grade: "test", Output: t("--- FAIL: TestUp"), At: at("main", 3),
					Run: event.Run{Check: t("go test ./..."), Kind: event.CheckTest, Outcome: event.RunFailed, Failed: 1, FailedTests: []string{t("TestUp")}}}},
				{Changes: []ledger.FileChange{{Path: t("up.go")}}}, {Run: run, Decides: true},
				{Changes: []ledger.FileChange{{Path: t("ramp.go")}}}, {Run: &ledger.Run{Command: t("pwd"), At: at("main", 8)}},
			},
			Changed: []ledger.FileChange{{Path: t("ramp.go")}}, RanAfter: []ledger.Run{*run, {Command: t("ls"), Run: event.Run{Outcome: event.RunPassed}, At: at("main", 8)}},
		}, fact("fact-a", "1200 C"), fact("fact-b", "1300 C"), {
			Key: "claim-loose", Kind: ledger.ClaimHypothesis, Session: "helper", Workspace: workspace, Text: t("窑温不均"), Standing: ledger.Unverified, At: at("helper", 4),
		}},
		Evidence: []ledger.Evidence{
			{Key: "check", Kind: "check", Verdict: ledger.Support, Stale: true, Run: run, At: run.At},
			{Key: "audit", Kind: "evaluation", Verdict: ledger.Support, Title: t("Audit of the firing"), Basis: t("The log shows it."), Level: "L3", Details: details, At: at("main", 13)},
		},
		Conflicts: []ledger.Conflict{{
			Key: "conflict-1", Kind: ledger.ConflictValue, Workspace: workspace, Title: t("Two peaks"), Claims: []string{"fact-a", "fact-b"}, Subject: "old-kiln", Predicate: "peak",
			Hint: ledger.HintDifferentScope, At: at("main", 14), Sides: []ledger.Side{{Value: t("1200 C"), Claims: []string{"fact-a"}}, {Value: t("1300 C"), Claims: []string{"fact-b"}}},
		}},
		Ontology: ledger.Ontology{
			Concepts:   []ledger.Concept{{Term: term("kiln", "Kiln")}},
			Predicates: []ledger.Predicate{{Term: term("peak", "peaks at"), Domain: "kiln", Form: t("quantity"), Unit: t("C"), Functional: true}},
			Entities:   []ledger.Entity{{Term: term("old-kiln", "Old kiln"), Type: "kiln"}},
		},
		Items: []ledger.Item{
			{Key: "item-3", Kind: ledger.ItemLesson, Workspace: workspace, Task: "task-goal", Title: t("Dry the kiln first"), Scope: t("in winter"), At: at("main", 14)},
			{Key: "item-1", Workspace: workspace, Kind: "limitation", Session: "main", Task: "task-read", Title: t("One chart only"), Open: true, At: at("main", 17)},
			{
				Key: "item-2", ID: t("S1"), Kind: "source", Task: "task-read", Title: t("Chart, 2nd ed."), Text: t("Cone 6 bends."), Status: "failed", At: at("main", 13),
				Details: []ledger.Detail{{Name: "url", Value: "https://example.org/c"}, {Name: "locator", Value: t("page 2")}},
			},
		},
		TruthTables: []ledger.TruthTable{{Key: "table-1", Source: t("truth-table.yaml"), Title: t("Promises"), Rows: []ledger.Row{{
			Key: "row-1", ID: t("ramp"), Title: t("Ramps up"), Status: ledger.RowImplemented, RawStatus: t("done"), Mismatch: t("The docs say 5."),
			Anchors: []ledger.Anchor{{Text: t("ramp.go Up"), State: ledger.AnchorMissingSymbol}, {State: ledger.AnchorOK}},
			Cites:   []ledger.Citation{{Text: t("go test"), Standing: ledger.Stale}},
		}}}},
		Findings: []ledger.Finding{
			{Key: "finding-1", Rule: "broken-anchor", Severity: ledger.Error, Message: t("Up is gone."), Count: 2, At: ledger.Ref{Source: t("docs/truth table.md"), Line: 3}},
			{Key: "finding-2", Rule: "open-conflict", Severity: ledger.Warning, Message: t("Two peaks."), Count: 1, Subject: "conflict-1", Waiver: &ledger.Waiver{Reason: t("Retest booked"), Expires: "2027-01-01"}},
			{Key: "finding-3", Rule: "unverified-completion", Severity: ledger.Note, Message: t("Nothing ran."), Count: 1, At: at("main", 9)},
		},
		Diagnostics: []ledger.Diagnostic{{Source: "helper.jsonl", Line: 5, Message: t("the line is cut short")}},
	}
}

// Options are plain English settings.
func Options() view.Options {
	return view.Options{Lang: "en", Zone: time.UTC, Transcripts: "full", Jobs: 2, Rules: []ledger.Rule{
		{Name: "broken-anchor", Severity: ledger.Error, Summary: "An anchor is gone.", Advice: "Mend it."},
		{Name: "failed-check", Severity: ledger.Warning, Summary: "A check failed.", Advice: "Run it again."},
	}}
}

// Logs holds the events of the ledger's first session; its value is their suffix.
type Logs string

// Stamp implements view.Logs.
func (Logs) Stamp(*ledger.Session) string { return "" }

// Events implements view.Logs.
func (l Logs) Events(*ledger.Session) iter.Seq2[*event.Event, error] {
	events := []event.Event{
		{Kind: event.KindPrompt, Line: 2, Text: "Fix the ramp, please." + string(l)},
		{Kind: event.KindMessage, Line: 3, Text: "Let me look."},
		{Kind: event.KindCall, Line: 4, Call: &event.Call{ID: "1", Action: event.ActionShell, Command: "make" + string(l)}},
		{Kind: event.KindResult, Line: 5, Text: "long output", Result: &event.Result{Call: "1", Outcome: event.Failed, Exit: event.Some(2)}},
		{Kind: event.KindMessage, Line: 9, Text: "**Fixed.**" + string(l)},
		{Kind: event.KindRecord, Line: 14, Record: &event.Record{Producer: "clearai", Type: "mutations", Data: []byte(`[{"t":"fact"}]`)}},
		{Kind: event.KindPrompt, Line: 16, Text: "An unfinished turn."},
	}
	return func(yield func(*event.Event, error) bool) {
		for i := 0; i < len(events) && yield(&events[i], nil); {
			i++
		}
	}
}

// Output keeps files in memory.
type Output struct {
	mu    sync.Mutex
	Files map[string]string
}

// Write implements view.Output.
func (o *Output) Write(path string, data []byte) error {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.Files[path] = string(data)
	return nil
}

// Unit implements view.Output.
func (o *Output) Unit(_, _ string, produce func(view.Output) ([]byte, error)) ([]byte, error) {
	return produce(o)
}

// Archive returns all the files as one text, for a golden file.
func (o *Output) Archive() []byte {
	var b strings.Builder
	for _, path := range slices.Sorted(maps.Keys(o.Files)) {
		b.WriteString("-- " + path + " --\n" + o.Files[path])
	}
	return []byte(b.String())
}

// Render runs stages of rendering.
func Render(t *testing.T, v *view.View, logs Logs, stages ...Stage) *Output {
	t.Helper()
	out := &Output{Files: map[string]string{}}
	for _, stage := range stages {
		if err := stage(t.Context(), v, logs, out); err != nil {
			t.Fatal(err)
		}
	}
	return out
}

// Stage writes an output from all that any output needs.
type Stage func(context.Context, *view.View, view.Logs, view.Output) error

// WithoutLogs makes a Stage of a function that reads no log.
func WithoutLogs(write func(context.Context, *view.View, view.Output) error) Stage {
	return func(ctx context.Context, v *view.View, _ view.Logs, out view.Output) error { return write(ctx, v, out) }
}

// OneFile makes a Stage of a function that needs only the view.
func OneFile(write func(*view.View, view.Output) error) Stage {
	return func(_ context.Context, v *view.View, _ view.Logs, out view.Output) error { return write(v, out) }
}
