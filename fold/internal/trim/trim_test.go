package trim_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"iter"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"clearai/fold"
	"clearai/fold/internal/foldtest"
	"clearai/fold/ledger"
	"clearai/ingest"
	"clearai/ingest/event"
)

type log = foldtest.Log

func stream(events []*event.Event) iter.Seq2[*event.Event, error] {
	return func(yield func(*event.Event, error) bool) {
		for _, e := range events {
			if !yield(e, nil) {
				return
			}
		}
	}
}

// save trims the logs, and returns them as JSON lines and as read back from those.
func save(t *testing.T, o fold.Options, l *ledger.Ledger, logs []*log) ([]*log, string) {
	t.Helper()
	trimmer := fold.NewTrimmer(l, &o)
	var saved []*log
	var text bytes.Buffer
	for _, in := range logs {
		out := &log{Input: in.Input}
		observer := fold.NewObserver(&o)
		for _, e := range in.Events {
			observer.Observe(e)
		}
		for e, err := range trimmer.Trim(in.Input.Name, stream(in.Events)) {
			var line bytes.Buffer
			encoder, read := json.NewEncoder(&line), new(event.Event)
			encoder.SetEscapeHTML(false)
			if err := errors.Join(err, encoder.Encode(e), json.Unmarshal(line.Bytes(), read)); err != nil {
				t.Fatal(err)
			}
			if read.Header != nil && read.Header.Saved == nil {
				seen := observer.Observation()
				read.Header.Saved = &event.Saved{Source: in.Input.Name, Events: seen.Events, Start: seen.Start, End: seen.End}
			} else {
				text.Write(line.Bytes())
			}
			out.Events = append(out.Events, read)
		}
		saved = append(saved, out)
	}
	return saved, text.String()
}

// essence returns, line by line, what trimming must not change.
func essence(l *ledger.Ledger) []string {
	var things []any
	for _, s := range l.Sessions {
		s.Saved, s.Repeated = false, nil
		things = append(things, s)
	}
	for _, t := range l.Tasks {
		if t.Kind != ledger.TaskRequest {
			t.Details = nil // plugins say there that a hash was checked when saved
		}
		things = append(things, t)
	}
	for _, c := range l.Claims {
		if things = append(things, []any{c.Key, c.Text, c.Standing, c.Evidence}); c.Kind == ledger.ClaimCompletion {
			things = append(things, c)
		}
	}
	for _, e := range l.Evidence {
		things = append(things, []any{e.Key, e.Verdict, e.Run})
	}
	for _, f := range l.Findings {
		things = append(things, []any{f.Key, f.Count, f.At})
	}
	var lines []string
	for _, thing := range append(things, l.Activity) {
		line, _ := json.Marshal(thing)
		lines = append(lines, string(line))
	}
	return lines
}

// holdEquivalence checks that trimmed logs fold as their originals do, and that
// trimming them again changes nothing. It returns what would be saved.
func holdEquivalence(t *testing.T, mode string, logs []*log) string {
	t.Helper()
	o := fold.Options{Transcripts: mode}
	original := foldtest.Fold(o, logs...)
	saved, text := save(t, o, original, logs)
	trimmed := foldtest.Fold(o, saved...)
	want, got := essence(original), essence(trimmed)
	for i := range min(len(want), len(got)) {
		if want[i] != got[i] {
			at := 0
			for want[i][at] == got[i][at] {
				at++
			}
			t.Fatalf("%s: %.80s\n was …%.300s\n now …%.300s", mode, want[i], want[i][max(at-100, 0):], got[i][max(at-100, 0):])
		}
	}
	if len(want) != len(got) {
		t.Fatalf("%s: %d things became %d", mode, len(want), len(got))
	}
	if again, _ := save(t, o, trimmed, saved); !reflect.DeepEqual(again, saved) {
		t.Fatalf("%s: trimming twice changes something", mode)
	}
	return text
}

func story() (parent, child *log) {
	parent = foldtest.New("s").Ask("Fix the rounding.\nSECOND LINE").Say("A NOTE ON THE WAY").
		Add(event.Event{Kind: event.KindReasoning, Text: "REASONING"}).Add(event.Event{Kind: event.KindContext, Text: "CONTEXT"}).
		Read("a.js", "FILE CONTENT").Run("cat a.js", 0, "FILE CONTENT").Run("npm test | tail", 0, "UNCITED\n1 passing").
		Edit("a.js").Run("cat > b.js <<'E'\nFILE CONTENT of b\nE", 0, "")
	child = parent.Delegate("child", func(l *log) { l.Ask("Test it").Run("npm test | tail", 0, "CITED OUTPUT\n2 passing").Answer("Bye.") })
	parent.Run("git commit -m x", 0, "[main e4c4440] x").Answer("THE REST OF THE ANSWER. Tests pass. Shall I push?").Ask("push to the main branch").Answer("No.")
	return parent, child
}

// Each of these standings rests on text that saving cuts.
func TestStandingsOutliveTheirText(t *testing.T) {
	start := func() *log { return foldtest.New("s").Ask("Fix the rounding.").Edit("a.js") }
	loosen := event.Call{Action: event.ActionEdit, Edits: []event.Edit{{Path: "a.test.js", Old: "expect(CUT).toBe(1)\nf()", New: "f()"}}}
	for want, l := range map[ledger.Standing]*log{
		ledger.Contested:  start().Run("npm test", 1, "").Call(loosen, event.Result{Outcome: event.Succeeded}, "").Run("npm test", 0, "").Answer("Tests pass."),
		ledger.Unverified: start().Run("npm test", 0, "CUT\n4 skipped").Answer("Tests pass."),
		ledger.Stale:      start().Run("npm run lint", 0, "").Edit("b.js").Run("npm test", 0, "").Answer("Tests pass. CUT. Lint is clean."),
		ledger.Supported: start().Run("npm test", 0, "").Say("Tests pass.").Add(event.Event{Kind: event.KindContext, Text: "Stop hook feedback: CUT"}).
			Run("git status", 0, "").Answer("CUT is done."),
	} {
		if claims := foldtest.Fold(fold.Options{}, l).Claims; len(claims) != 1 || claims[0].Standing != want {
			t.Errorf("%s: the claims are %+v", want, claims)
		}
		holdEquivalence(t, "evidence", []*log{l})
		if text := holdEquivalence(t, "none", []*log{l}); strings.Contains(text, "CUT") {
			t.Errorf("%s: the text was kept", want)
		}
	}
}

// Format 1 kept stand-ins in place of an output, of an edit's text and of an answer.
func TestFormatOneStandInsBecomeRunsAndClaims(t *testing.T) {
	l := foldtest.New("s").Ask("Fix it.").Call(event.Call{Action: event.ActionEdit, Paths: []string{"a.js"}}, event.Result{Outcome: event.Succeeded}, "")
	l.Run("npm test | tail", 0, "").Last().Seals = []event.Seal{{Name: "signs", Got: "4"}}
	l.Last().Trimmed = true
	l.Say("| Unit | yes |").Last().Seals = []event.Seal{{Name: "claim", Got: "tests-pass"}}
	if c := foldtest.Fold(fold.Options{}, l).Claims[0]; c.Standing != ledger.Refuted || len(c.Changed) != 1 {
		t.Errorf("the claim is %+v", c)
	}
	if text := holdEquivalence(t, "evidence", []*log{l}); strings.Contains(text, "signs") {
		t.Errorf("saved again as %s", text)
	}
}

func TestWhatEachModeKeeps(t *testing.T) {
	for mode, kept := range map[string]string{
		"full":     "SECOND LINE|THE REST|CITED OUTPUT|A NOTE|REASONING|CONTEXT|FILE CONTENT|written text|UNCITED|Tests pass.|npm test|b.js",
		"evidence": "SECOND LINE|THE REST|CITED OUTPUT|Tests pass.|npm test|b.js",
		"none":     "Tests pass.|npm test|b.js",
	} {
		parent, child := story()
		text := holdEquivalence(t, mode, []*log{parent, child})
		for word := range strings.SplitSeq("SECOND LINE|THE REST|CITED OUTPUT|A NOTE|REASONING|CONTEXT|FILE CONTENT|written text|UNCITED|Tests pass.|npm test|b.js", "|") {
			if strings.Contains(text, word) != strings.Contains(kept, word) {
				t.Errorf("%s: %q is kept: %t", mode, word, strings.Contains(text, word))
			}
		}
	}
}

func TestACheckSavedAloneBacksALaterClaim(t *testing.T) {
	parent, child := story()
	o := fold.Options{Transcripts: "evidence"}
	saved, text := save(t, o, foldtest.Fold(o, child), []*log{child})
	if l := foldtest.Fold(o, parent, saved[0]); strings.Contains(text, "2 passing") || l.Claims[0].Standing != ledger.Supported {
		t.Errorf("saved %s, and the claim is %+v", text, l.Claims[0])
	}
}

func read(t *testing.T, paths ...string) []*log {
	t.Helper()
	found, err := ingest.Discover(t.Context(), ingest.Options{Project: t.TempDir(), Paths: paths, Getenv: func(string) string { return "" }})
	if err != nil {
		t.Fatal(err)
	}
	defer found.Close()
	var logs []*log
	for _, source := range found.Sources {
		if source.Skipped != "" {
			continue
		}
		l := &log{Input: source.Input}
		if _, err := source.Read(t.Context(), ingest.Want{}, func(e *event.Event) error {
			l.Events = append(l.Events, e)
			return nil
		}); err != nil {
			t.Fatal(err)
		}
		logs = append(logs, l)
	}
	return logs
}

// TestTheCorpusFoldsTheSameWhenTrimmed reads each folder that has ids of its
// own. $CLEARAI_LOGS names further ones.
func TestTheCorpusFoldsTheSameWhenTrimmed(t *testing.T) {
	corpus := os.Getenv("CLEARAI_CORPUS")
	if corpus == "" {
		t.Skip("CLEARAI_CORPUS is not set")
	}
	folders := filepath.SplitList(os.Getenv("CLEARAI_LOGS"))
	for _, pattern := range []string{
		"dsh/homes/*", "dsh/exports", "dsh/derived/*", "dsh/upstream/*/*", "claude-code/*s", "codex/*s", "raven/*", "governor/*", "clearai/logs/*", "judge",
	} {
		matches, _ := filepath.Glob(filepath.Join(corpus, pattern))
		folders = append(folders, matches...)
	}
	total := 0
	for _, folder := range folders {
		t.Run(filepath.Base(folder), func(t *testing.T) {
			logs := read(t, folder)
			total += len(logs)
			holdEquivalence(t, "evidence", logs)
			holdEquivalence(t, "none", logs)
		})
	}
	if t.Logf("%d logs", total); total < 200 {
		t.Errorf("only %d logs were read", total)
	}
}
