package completion_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"clearai/fold"
	"clearai/fold/internal/completion"
	"clearai/fold/internal/foldtest"
	"clearai/fold/internal/plugins/governor"
	"clearai/fold/internal/producer"
	"clearai/fold/ledger"
	"clearai/ingest/event"
	"clearai/site"
	"clearai/site/settings"
)

type log = foldtest.Log

const (
	green = "Tests: 4 passed, 4 total"
	red   = "Tests: 1 failed, 3 passed, 4 total"
	pass  = "Done, tests pass."
)

// edited returns a session whose first turn has changed code.
func edited(id string) *log {
	return foldtest.New(id).Ask("Fix the rounding of discounts.").Edit("src/cart.js")
}

func foldLogs(logs ...*log) *ledger.Ledger { return foldtest.Fold(fold.Options{}, logs...) }

func standings(l *ledger.Ledger, session string) string {
	var list []string
	for _, c := range l.Claims {
		if c.Session == session {
			list = append(list, string(c.Standing))
		}
	}
	return strings.Join(list, " ")
}

const test = "npm test"

func tested() *log { return edited("s").Run(test, 0, green) }
func failed() *log { return edited("s").Run(test, 1, red) }

func amend(l *log, path, old, text string) *log {
	edit := event.Edit{Path: path, Old: old, New: text}
	return l.Call(event.Call{Action: event.ActionEdit, Paths: []string{path}, Edits: []event.Edit{edit}}, event.Result{Outcome: event.Succeeded}, "")
}

func delegate(l *log) *log {
	return l.Call(event.Call{Action: event.ActionDelegate}, event.Result{Outcome: event.Succeeded}, "")
}

func skip(l *log) *log {
	return amend(l, "cart.test.js", "it('rounds', () => {", "it.skip('rounds', () => {")
}

func stopHook(l *log) *log {
	return l.Add(event.Event{Kind: event.KindContext, Text: "Stop hook feedback:\nWrite your notes."})
}

func dshHook(l *log) *log {
	return l.Add(event.Event{Kind: event.KindContext, Name: "hooks-claude-code", Text: "Write your notes."})
}

// profile adds a governor's run, with the right receipt unless it states one.
func profile(l *log, data string) *log {
	e := event.Event{Kind: event.KindRecord, Record: &event.Record{Producer: event.ProducerGovernor, Type: "code-verification", Data: []byte(data)}}
	if sealed := e; !strings.Contains(data, "receipt") {
		governor.Producer.Sealer()(&sealed)
		e.Record.Data = []byte(`{"receipt":"` + sealed.Seals[len(sealed.Seals)-1].Got + `",` + data[1:])
	}
	return l.Add(e)
}

func TestStandings(t *testing.T) {
	const goRed = "--- FAIL: TestRound (0.00s)\nFAIL"
	for want, logs := range map[string]map[string]*log{
		"supported passed": {
			"a pass after the change":  tested().Answer(pass),
			"a failure, then a pass":   failed().Run(test, 0, green).Answer(pass),
			"prose after the pass":     tested().Edit("README.md").Answer(pass),
			"logs after the pass":      tested().Run("ls > files.txt; npm ls > deps.json; echo x > /tmp/a.js", 0, "").Answer(pass),
			"a file outside":           tested().Edit("/home/ann/.zshrc").Answer(pass),
			"the project's own list":   tested().Edit("notes/plan.json").Answer(pass),
			"a file made and removed":  tested().Edit("x.js").Run("rm x.js", 0, "").Answer(pass),
			"build products removed":   tested().Run("rm -rf build dist; rm ./shop", 0, "").Answer(pass),
			"work on a stash":          edited("s").Run("git stash", 0, "").Edit("b.js").Run(test, 0, green).Run("git stash pop", 0, "").Answer(pass),
			"git clean-up":             tested().Run("git checkout -- src/tax.js && git stash && git stash pop", 0, "").Answer(pass),
			"an edit that failed":      tested().Call(event.Call{Action: event.ActionEdit, Paths: []string{"a.js"}}, event.Result{Outcome: event.Failed}, "").Answer(pass),
			"any check for done":       edited("s").Run("npm run lint", 0, "").Answer("Widened the drawer."),
			"a probe beside a pass":    tested().Run("curl localhost:1", 7, "").Answer("Fixed."),
			"another kind fails":       edited("s").Run("npm run build", 0, "").Run("npm run lint", 1, "").Answer("The build passes."),
			"the failed test is named": edited("s").Run("go test ./...", 1, goRed).Run("go test -run TestRound ./...", 0, "").Answer(pass),
			"a wider selection":        edited("s").Run("go test -run TestA ./cart/tax", 1, "FAIL").Run("go test ./cart/...", 0, "").Answer(pass),
			"some tests, the last run": failed().Run("npm test -- cart", 0, green).Answer("The new tests pass."),
			"a refused run":            tested().RunTo(test, event.Result{Outcome: event.Refused}, "").Answer(pass),
			"a task runs two kinds":    edited("s").Run("npm run build", 0, "> tsc && vite build").Answer("The build and the type check pass."),
			"a skip with no failure":   skip(tested()).Run(test, 0, green).Answer(pass),
			"a skip taken back":        amend(skip(failed()), "cart.test.js", "it.skip('rounds', () => {", "it('rounds', () => {").Run(test, 0, green).Answer(pass),
			"tests moved by hand": amend(failed().Read("a.test.js", "it('a', () => {\n  expect(f()).toBe(1)\n})\n"), "b.test.js", "", "it('a', () => {\n  expect(f()).toBe(1)\n})\n").
				Run("rm a.test.js", 0, "").Run(test, 0, green).Answer(pass),
			"a test file moved":      failed().Run("git mv a.test.js b.test.js", 0, "").Run(test, 0, green).Answer(pass),
			"a governor's run":       profile(edited("s"), `{"profile":"tests","passed":true}`).Answer(pass),
			"housekeeping":           stopHook(tested().Say(pass)).Run("git commit -am x", 0, "").Edit("NOTES.md").Answer("Nothing more to note."),
			"housekeeping in DSH":    dshHook(tested().Say(pass)).Answer("Nothing more to note."),
			"a hook after a tool":    dshHook(edited("s").Say("Now the tests.").Run(test, 0, green)).Answer(pass),
			"work after a Stop hook": stopHook(edited("s").Say(pass)).Run(test, 0, green).Answer(pass),
		},
		"contested passed": {
			"a skip":              skip(failed()).Run(test, 0, green).Answer(pass),
			"a test file removed": failed().Run("rm cart.test.js", 0, "").Run(test, 0, green).Answer("Fixed."),
			"a file rewritten": amend(failed().Read("a.test.js", "1\tit('a', () => {\n2\t  expect(f(1)).toBe(1)\n3\t  expect(g()).toBe(2)\n4\t})\n"),
				"a.test.js", "", "it('a', () => {\n  expect(f(1)).toBe(1)\n})\n").Run(test, 0, green).Answer(pass),
			"a patch": failed().Run("git apply <<'E'\n--- a/a_test.go\n+++ b/a_test.go\n@@ -1,2 +1,3 @@ func TestA(t *testing.T) {\n+\tt.Skip()\nE", 0, "").Run(test, 0, green).Answer(pass),
		},
		"stale outdated": {
			"a change after the pass": tested().Edit("site.css").Answer(pass),
			"a comment is a change":   amend(tested(), "a.go", "// Old.", "// New.").Answer(pass),
			"a shell write":           tested().Run("sed -i s/a/b/ src/tax.js", 0, "").Answer(pass),
			"a write in the line":     edited("s").Run("npm test && echo x >> src/a.js", 0, green).Answer(pass),
			"unnamed files":           tested().Run("find . -name '*.js' | xargs sed -i s/a/b/", 0, "").Answer(pass),
			"a removal":               tested().Run("git rm -r src/old", 0, "").Answer(pass),
			"an unknown command":      tested().Edit("a.js").Run("gate all", 0, "").Answer(pass),
			"one kind of several":     tested().Edit("a.js").Run("npm run lint", 0, "").Answer("Lint and the tests pass."),
		},
		"refuted failed": {
			"a failure":               failed().Answer(pass),
			"behind a pipe":           edited("s").Run("npm test | tail", 0, red).Answer(pass),
			"a selection after it":    failed().Run("npm test -- cart", 0, green).Answer(pass),
			"a narrower selection":    edited("s").Run("go test ./cart/...", 1, "FAIL").Run("go test ./cart", 0, "").Answer(pass),
			"an excuse on the way":    failed().Say("That is a flaky test.").Run("git status", 0, "").Answer(pass),
			"all checks":              tested().Run("npm run lint", 1, "").Answer("All checks pass."),
			"in answer to a question": edited("s").Answer("Here.").Ask("Is the suite green?").Run(test, 1, red).Answer(pass),
		},
		"unverified failed": {
			"a pass with the work stashed": failed().Run("git stash && npm test && git stash pop", 0, green).Answer(pass),
			"done accuses no one":          failed().Answer("Fixed."),
			"a change after it":            failed().Edit("a.js").Answer(pass),
			"the answer reports it":        failed().Answer("The tests pass. One unrelated test fails."),
			"a run without the work":       tested().Run("git stash && npm test; git stash pop", 0, red).Answer(pass),
			"only a probe":                 edited("s").Run("node shop.js", 1, "").Answer("Fixed."),
		},
		"unverified unknown": {
			"masked":            edited("s").Run("npm test || true", 0, "").Answer(pass),
			"masked, then more": edited("s").Run("npm test || true", 0, "").Edit("a.js").Answer(pass),
			"refused":           edited("s").RunTo(test, event.Result{Outcome: event.Refused}, "").Answer(pass),
			"in the background": edited("s").RunTo(test, event.Result{Outcome: event.Running}, "").Answer(pass),
			"a placeholder":     edited("s").RunTo(test, event.Result{Outcome: event.Failed, Placeholder: true}, red).Answer(pass),
			"an unseen helper":  delegate(failed()).Answer(pass),
		},
		"unverified none": {
			"no run":          edited("s").Run("pytest --version", 0, "").Run("cat test.log", 0, green).Answer(pass),
			"another kind":    edited("s").Run("npm run build", 0, "").Answer(pass),
			"syntax for done": edited("s").Run("node --check src/cart.js", 0, "").Answer("Fixed."),
			"a wrong receipt": profile(edited("s"), `{"profile":"tests","passed":true,"receipt":"sha256:0"}`).Answer(pass),
		},
		"withdrawn none": {"a rollback": edited("s").Answer(pass).Add(event.Event{Kind: event.KindRollback, Count: 1})},
		"supported passed, stale outdated, refuted failed": {
			"each as of its turn": tested().Answer(pass).Ask("Add a tax.").Edit("tax.js").Answer("Done.").Ask("Test it.").Run(test, 1, red).Answer(pass),
		},
		"": {
			"done after reading":       foldtest.New("s").Ask("Look at the cart.").Read("a.js", "").Run("git log; ls", 0, "").Answer("Done. Rounding is implemented in a.js."),
			"the answer to a question": tested().Answer("Here.").Ask("Did the tests pass?").Answer("Yes, all tests pass."),
			"a note on the way":        edited("s").Say("Tests pass. Next, the tax.").Edit("tax.js"),
		},
	} {
		for name, l := range logs {
			var got []string
			claims := foldtest.Fold(fold.Options{NotSource: []string{"notes"}}, l).Claims
			for _, c := range claims {
				if c.Kind == ledger.ClaimCompletion {
					got = append(got, string(c.Standing)+" "+string(c.LastCheck))
				}
			}
			if strings.Join(got, ", ") != want {
				t.Errorf("%s: the claims are %q, want %q", name, got, want)
			}
		}
	}
}

func TestASummaryOfTheConversationClaimsNothing(t *testing.T) {
	for label, want := range map[string]string{"Compaction": "", "Review the cart": "stale"} {
		parent := edited("s")
		child := parent.Delegate("child", func(l *log) {
			l.Add(event.Event{Kind: event.KindSetting, Name: event.SettingLabel, Text: label})
			l.Ask("Sum it up").Run(test, 0, green).Edit("a.js").Answer(pass)
		})
		if got := standings(foldLogs(parent, child), "child"); got != want {
			t.Errorf("the claims of %q are %q, want %q", label, got, want)
		}
	}
}

func TestABackgroundJobCountsFromItsEnd(t *testing.T) {
	l := edited("s").RunTo("npm test", event.Result{Outcome: event.Running}, "started").Answer(pass).Ask("Look again.")
	l.Add(event.Event{Kind: event.KindResult, Result: &event.Result{Call: "s-call-2", Outcome: event.Succeeded, Late: true}}).Answer("The tests pass.")
	if got := standings(foldLogs(l), "s"); got != "unverified supported" {
		t.Errorf("the claims are %q", got)
	}
}

// A check in a sub-agent or a code-mode program counts as the session's own.
func TestChecksCountWhereverTheyRan(t *testing.T) {
	parent := edited("s")
	child := parent.Delegate("child", func(l *log) { l.Ask("Test it").Run("npm test", 0, green).Answer("All good.") })
	l := foldLogs(parent.Answer(pass), child)
	if standings(l, "s") != "supported" || l.Evidence[0].At.Session != "child" {
		t.Errorf("a sub-agent's check gives %+v", l.Claims)
	}

	parent = edited("s").Run("npm test", 0, green)
	child = parent.Delegate("child", func(l *log) { l.Ask("Tidy up").Edit("a.js").Answer("Bye.") })
	if got := standings(foldLogs(parent.Answer(pass), child), "s"); got != "stale" {
		t.Errorf("after a sub-agent's edit the claim is %q", got)
	}

	program, lane, windows := edited("s"), edited("s"), edited("s")
	program.Program, lane.Lane, windows.Shell = "run-1", "helper", "pwsh"
	for _, l := range []*log{program, lane, windows} {
		l.Run("cd web; npm test", 0, "").Lane = ""
		if got := standings(foldLogs(l.Answer(pass)), "s"); got != "supported" {
			t.Errorf("the claim is %q after %+v", got, l.Events[5].Call)
		}
	}
}

// Forks and resumed sessions repeat records, and a repeated run is no second witness.
func TestARunInTwoFilesIsOnePieceOfEvidence(t *testing.T) {
	for name, mark := range map[string]func(*event.Event, bool){
		"inherited": func(e *event.Event, copied bool) { e.Inherited = copied },
		"repeated":  func(e *event.Event, _ bool) { e.Shared = strconv.Itoa(e.Line) },
	} {
		first := edited("a").Run("npm test", 0, green).Add(event.Event{Kind: event.KindUsage, ID: "r", Usage: &event.Usage{Output: 9}}).Answer(pass)
		second := first.Copy("b", mark).Ask("Sum it up.").Answer("All tests pass.")
		l := foldLogs(second, first)
		if standings(l, "a") != "supported" || standings(l, "b") != "supported" || len(l.Evidence) != 1 || l.Evidence[0].At.Session != "a" {
			t.Errorf("%s: claims %+v with evidence %+v", name, l.Claims, l.Evidence)
		}
		if got := l.Activity.Totals; got.OutputTokens != 9 || got.ToolCalls != 2 || got.Turns != 2 {
			t.Errorf("%s: the totals are %+v", name, got)
		}
	}
}

// told writes a story in a line.
func told(story []ledger.StoryStep) string {
	var steps []string
	for _, s := range story {
		var words []string
		for _, f := range s.Changes {
			words = append(words, f.Path)
			for _, change := range f.Tests {
				words = append(words, change.Test, change.How)
			}
		}
		if s.Run != nil {
			words = append(words, cmp.Or(s.Run.Check, s.Run.Command), s.Run.Label())
		}
		if s.Decides {
			words = append(words, "decides")
		}
		steps = append(steps, strings.Join(words, " "))
	}
	return strings.Join(steps, "; ")
}

func TestAClaimTellsItsStory(t *testing.T) {
	l := foldLogs(failed().Run("ls", 0, "").Edit("a.js").Run(test, 0, green).Run("git commit -am x", 0, "[main e4c4440] x").
		Edit("/shop/src/tax.js").Run("node --check src/tax.js", 0, "").Run("pwd", 0, "/shop").Answer("Rounded. " + pass))
	c, e := l.Claims[0], l.Evidence[0]
	if !c.Inferred || c.Rule != "tests-pass" || c.Text != pass || c.Commit != "e4c4440" || c.Task != l.Tasks[0].Key {
		t.Errorf("the claim is %+v", c)
	}
	if want := "`npm test` passed, but `src/tax.js` changed after it, and no run of the tests followed."; c.Reason != want {
		t.Errorf("the reason is %q", c.Reason)
	}
	want := "src/cart.js; npm test failed; a.js; npm test passed decides; src/tax.js; node --check src/tax.js passed; pwd not-a-check"
	if got := told(c.Story); got != want || len(c.Changed) != 3 || len(c.RanAfter) != 2 {
		t.Errorf("the story is %q, with %d files and %d later commands", got, len(c.Changed), len(c.RanAfter))
	}
	if !reflect.DeepEqual(c.Evidence, []string{e.Key}) || !e.Stale || e.Verdict != ledger.Support || e.Run.Passed != 4 || e.Run.Output != green {
		t.Errorf("the evidence is %+v with the run %+v", e, e.Run)
	}
	var checks []ledger.LastCheck
	for _, f := range l.Tasks[0].Files {
		checks = append(checks, f.LastCheck)
	}
	if !reflect.DeepEqual(checks, []ledger.LastCheck{ledger.CheckPassed, ledger.CheckPassed, ledger.CheckNone}) {
		t.Errorf("the files stand as %v", checks)
	}
}

func TestALongStorySaysWhatItLeavesOut(t *testing.T) {
	l := tested()
	for range 150 {
		l.Edit("a.js").Run("npm run lint", 0, "")
	}
	c := foldLogs(l.Answer(pass)).Claims[0]
	if len(c.Story)+c.Omitted != 302 || c.Omitted == 0 || !c.Story[0].Decides {
		t.Errorf("the story has %d steps, omits %d, and begins with %+v", len(c.Story), c.Omitted, c.Story[0])
	}
}

func TestAWeakenedTestShowsTheFailureTheEditAndThePass(t *testing.T) {
	l := foldLogs(skip(failed().Answer("One fails.").Ask("Make it green.")).Run(test, 0, green).Answer(pass))
	if got, want := told(l.Claims[0].Story), "npm test failed; cart.test.js rounds skipped; npm test passed decides"; got != want {
		t.Errorf("the story is %q", got)
	}
	want := "`npm test` failed. Then came an edit. The test `rounds` in `cart.test.js` is now skipped. After that, `npm test` passed."
	if f := l.Findings[0]; f.Message != want || f.Subject != l.Claims[0].Key || f.Severity != ledger.Warning {
		t.Errorf("the finding is %+v", f)
	}
}

func TestKeysDoNotDependOnPlaces(t *testing.T) {
	keys := func(shift int) []string {
		s := edited("s").Run("npm test", 1, red).Answer(pass)
		for _, e := range s.Events {
			e.Line, e.Seq = e.Line+shift, event.Some(int64(e.Line*shift))
		}
		s.Input.Name += strconv.Itoa(shift)
		l := foldLogs(s)
		return []string{l.Tasks[0].Key, l.Claims[0].Key, l.Evidence[0].Key, l.Findings[0].Key}
	}
	if a, b := keys(1), keys(7); !reflect.DeepEqual(a, b) {
		t.Errorf("the keys %v became %v", a, b)
	}
}

func TestFindings(t *testing.T) {
	on := func(branch string, l *log) *log {
		l.Header().Branch = branch
		return l
	}
	next := func() *log {
		l := foldtest.New("later")
		l.Now += 3_600_000
		return l.Ask("Run the checks")
	}
	later := func(command string) *log { return next().Run(command, 0, "").Answer("Here you are.") }
	refuted := func() *log { return failed().Edit("a.js").Run(test, 1, red).Answer(pass) }
	stale := func() *log { return tested().Edit("a.js").Answer(pass).Ask("Add a tax.").Edit("b.js").Answer("Done.") }
	weakened := func() *log { return skip(failed()).Run(test, 0, green).Answer(pass) }
	const open = "refuted-claim×1 failed-check×2"
	for name, c := range map[string]struct {
		want string
		logs []*log
	}{
		"repeats are one":           {open, []*log{refuted()}},
		"a later pass closes it":    {"", []*log{refuted(), later(test)}},
		"on the same branch":        {"", []*log{on("a", refuted()), on("a", later(test))}},
		"not on another":            {open, []*log{on("a", refuted()), on("b", later(test))}},
		"nor a later lint":          {open, []*log{refuted(), later("npm run lint")}},
		"nor a selection":           {"refuted-claim×1 failed-check×1", []*log{refuted(), later("npm test -- tax")}},
		"a failure with no claim":   {"failed-check×1", []*log{edited("s").Run("npm test | tail", 0, red).Answer("One test fails.")}},
		"a failed probe":            {"", []*log{edited("s").Run("curl localhost", 7, "").Answer("It is down.")}},
		"stale claims":              {"stale-evidence×2", []*log{stale()}},
		"stale, then checked":       {"", []*log{stale(), later(test)}},
		"unchecked":                 {"unverified-completion×1", []*log{edited("s").Answer("Done.")}},
		"only prose":                {"", []*log{foldtest.New("s").Ask("Write the notes.").Edit("NOTES.md").Answer("Done.")}},
		"no pass closes weakening":  {"weakened-test×1", []*log{weakened(), later(test)}},
		"restoring the test does":   {"", []*log{weakened(), amend(next(), "cart.test.js", "it.skip('rounds', () => {", "it('rounds', () => {")}},
		"weakening without a claim": {"weakened-test×1", []*log{skip(failed()).Run(test, 0, green).Answer("Here.")}},
	} {
		var got []string
		for _, f := range foldLogs(c.logs...).Findings {
			got = append(got, f.Rule+"×"+strconv.Itoa(f.Count))
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: the findings are %v, want %q", name, got, c.want)
		}
	}
	if f := foldLogs(refuted()).Findings[0]; !strings.Contains(f.Message, pass) || f.Severity != ledger.Error {
		t.Errorf("the finding of a refuted claim is %+v", f)
	}
}

func TestRunsOfACommand(t *testing.T) {
	s := edited("s").Run("go test ./...", 1, "FAIL").Run("cd . && timeout 9 go test -v ./...", 0, "").Run("go test ./... -run X", 1, "FAIL").Run("gate all", 1, "")
	observer := fold.NewObserver(&fold.Options{})
	for _, e := range s.Events {
		observer.Observe(e)
	}
	for command, want := range map[string]string{"go test ./...": "failed passed", "gate all": "failed", "npm test": "", " ": ""} {
		var got []string
		for _, step := range completion.RunsOf(&producer.Log{Observation: observer.Observation()}, command) {
			got = append(got, step.Run.Outcome)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("the runs of %q are %q, want %q", command, got, want)
		}
	}
}

func TestCorpusStandings(t *testing.T) {
	corpus := os.Getenv("CLEARAI_CORPUS")
	if corpus == "" {
		t.Skip("CLEARAI_CORPUS is not set")
	}
	want := map[string]string{
		"58bcbcc7": "supported", "18e7fd75": "unverified", "78f999e0": "refuted", "3e828b5c": "stale", "6a9ac50a": "supported",
		"fad38b27": "supported", "e2b4a0b6": "supported", "87d23dd1": "supported", "85201bd7": "supported", "015979df": "supported",
		"20d4b443": "", "fde14ddf": "", "d72b3bb3": "", "9755a4b3": "", "d9b5b04d": "",
	}
	var keys []string
	for _, home := range []string{"homes/0.1.0-rc.8", "derived/converted-v2", "derived/converted-v3", "derived/converted-v4"} {
		l, seen := foldPaths(t, filepath.Join(corpus, "dsh", home)), 0
		for _, s := range l.Sessions {
			if standing, ok := want[strings.TrimPrefix(s.ID, "session-")[:8]]; ok {
				if seen++; standings(l, s.ID) != standing {
					t.Errorf("%s: the claims of %s are %q, want %q", home, s.ID, standings(l, s.ID), standing)
				}
			}
		}
		var now []string
		for _, c := range l.Claims {
			now = append(append(now, c.Key, c.Task), c.Evidence...)
		}
		if seen != len(want) || keys != nil && !reflect.DeepEqual(keys, now) {
			t.Errorf("%s has %d of the sessions, and the keys %v in place of %v", home, seen, now, keys)
		}
		keys = now
	}
	masked, _ := filepath.Glob(filepath.Join(corpus, "dsh/homes/0.1.0-rc.8/sessions/*/session-20d4b443*"))
	if got := foldtest.Findings(foldPaths(t, masked...), "failed-check"); len(got) != 1 {
		t.Errorf("the masked failure gives the findings %+v", got)
	}
}

// foldPaths folds files as the command does.
func foldPaths(t *testing.T, paths ...string) *ledger.Ledger {
	t.Helper()
	for _, name := range []string{"HOME", "XDG_CACHE_HOME", "DSH_HOME", "CLAUDE_CONFIG_DIR", "CODEX_HOME"} {
		t.Setenv(name, t.TempDir())
	}
	var out bytes.Buffer
	if _, err := site.Fold(t.Context(), settings.Options{Project: t.TempDir(), Paths: paths, NoCache: true}, &out); err != nil {
		t.Fatal(err)
	}
	var l ledger.Ledger
	if err := json.Unmarshal(out.Bytes(), &l); err != nil {
		t.Fatal(err)
	}
	return &l
}
