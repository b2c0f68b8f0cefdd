package completion_test

import (
	"os"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"clearai/fold"
	"clearai/fold/internal/foldtest"
	"clearai/fold/ledger"
	"clearai/ingest/event"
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

func TestStandings(t *testing.T) {
	const test = "npm test"
	for _, c := range []struct {
		name, want string
		log        *log
	}{
		{"a pass after the change", "supported", edited("s").Run(test, 0, green).Answer(pass)},
		{"no check", "unverified", edited("s").Answer(pass)},
		{"a failure", "refuted", edited("s").Run(test, 1, red).Answer(pass)},
		{"a failure, then a pass", "supported", edited("s").Run(test, 1, red).Run(test, 0, green).Answer(pass)},
		{"a pass, then a failure", "refuted", edited("s").Run("npm test -- cart", 0, green).Run(test, 1, red).Answer(pass)},
		{"a failure, then a change", "unverified", edited("s").Run(test, 1, red).Edit("src/cart.js").Answer(pass)},
		{"a change after the pass", "stale", edited("s").Run(test, 0, green).Edit("src/tax.js").Answer(pass)},
		{"a shell write after the pass", "stale", edited("s").Run(test, 0, green).Run("sed -i s/a/b/ src/tax.js", 0, "").Answer(pass)},
		{"a write after the check in one line", "stale", edited("s").Run("npm test && echo x >> src/a.js", 0, green).Answer(pass)},
		{"prose after the pass", "supported", edited("s").Run(test, 0, green).Edit("README.md").Answer(pass)},
		{"a log after the pass", "supported", edited("s").Run(test, 0, green).Run("ls > files.txt; echo x > /tmp/a.js", 0, "").Answer(pass)},
		{"scratch after the pass", "supported", edited("s").Run(test, 0, green).Edit("x.js").Run("rm x.js", 0, "").Answer(pass)},
		{"a failed edit after the pass", "supported", edited("s").Run(test, 0, green).
			Call(event.Call{Action: event.ActionEdit, Paths: []string{"a.js"}}, event.Result{Outcome: event.Failed}, "").Answer(pass)},
		{"a build for tests", "unverified", edited("s").Run("npm run build", 0, "").Answer(pass)},
		{"a build for fixed", "supported", edited("s").Run("npm run build", 0, "").Answer("Fixed.")},
		{"a probe for fixed", "supported", edited("s").Run("node src/cart.js", 0, "").Answer("Fixed.")},
		{"syntax for fixed", "unverified", edited("s").Run("node --check src/cart.js", 0, "").Answer("Fixed.")},
		{"lint for the build", "supported", edited("s").Run("npm run build", 0, "").Run("npm run lint", 1, "").Answer("The build passes.")},
		{"a probe before any change", "unverified", foldtest.New("s").Ask("Fix it").Run("node a.js", 0, "").Edit("a.js").Answer("Fixed.")},
		{"a failed request", "unverified", edited("s").Run("curl localhost:1", 7, "").Answer("Fixed.")},
		{"an admitted failure", "unverified", edited("s").Run(test, 1, red).Answer("Fixed the rounding. One unrelated test fails.")},
		{"another suite fails", "supported", edited("s").Run("npm run test:unit", 0, green).Run("npm run e2e", 1, red).Answer("The unit tests pass.")},
		{"an unknown program after the change", "unverified", edited("s").Run(test, 0, green).Edit("a.js").Run("gate all", 0, "").Answer(pass)},
		{"each as of its turn", "supported stale refuted", edited("s").Run(test, 0, green).Answer(pass).
			Ask("Add a tax function too.").Edit("tax.js").Answer("Done.").Ask("Is the suite green?").Run(test, 1, red).Answer("All tests pass.")},
		{"prose in a stale session", "stale unverified", edited("s").Run(test, 0, green).Edit("a.js").Answer(pass).
			Ask("Write the notes.").Edit("NOTES.md").Answer("Done.")},
		{"a rollback", "withdrawn", edited("s").Answer(pass).Add(event.Event{Kind: event.KindRollback, Count: 1})},

		{"15: done after reading", "", foldtest.New("s").Ask("Explain").Read("a.js", "").Run("git log; ls", 0, "").Answer("Done. It rounds down.")},
		{"15: a note on the way", "", edited("s").Say("Tests pass. Next, the tax.").Edit("tax.js")},
		{"16: no check", "unverified", edited("s").Run("pytest --version", 0, "").Run("cat test.log", 0, green).Answer(pass)},
		{"17: masked", "unverified", edited("s").Run("npm test || true", 0, "").Answer(pass)},
		{"17: masked after an old pass", "unverified", edited("s").Run(test, 0, green).Edit("a.js").Run("npm test | tail", 0, "").Answer(pass)},
		{"17: a masked failure", "refuted", edited("s").Run("npm test | tail", 0, red).Run("npm test --version", 0, "").Answer(pass)},
		{"17: refused", "unverified", edited("s").RunTo(test, event.Result{Outcome: event.Refused}, "").Answer(pass)},
		{"17: in the background", "unverified", edited("s").RunTo(test, event.Result{Outcome: event.Running}, "").Answer(pass)},
		{"a placeholder", "unverified", edited("s").RunTo(test, event.Result{Outcome: event.Failed, Placeholder: true}, red).Answer(pass)},
	} {
		l := foldLogs(c.log)
		if got := standings(l, "s"); got != c.want {
			t.Errorf("%s: the claims are %q, want %q: %+v", c.name, got, c.want, l.Claims)
		}
	}
}

func TestABackgroundJobCountsFromItsEnd(t *testing.T) {
	l := edited("s").RunTo("npm test", event.Result{Outcome: event.Running}, "started").Answer(pass).Ask("And now?")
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
		second := first.Copy("b", mark).Ask("Is the suite still green?").Answer("Yes, all tests pass.")
		l := foldLogs(second, first)
		if standings(l, "a") != "supported" || standings(l, "b") != "supported" || len(l.Evidence) != 1 || l.Evidence[0].At.Session != "a" {
			t.Errorf("%s: claims %+v with evidence %+v", name, l.Claims, l.Evidence)
		}
		if got := l.Activity.Totals; got.OutputTokens != 9 || got.ToolCalls != 2 || got.Turns != 2 {
			t.Errorf("%s: the totals are %+v", name, got)
		}
	}
}

func TestAClaimShowsWhatLiesBehindIt(t *testing.T) {
	l := foldLogs(edited("s").Run("npm test", 0, green).Run("git commit -am x", 0, "[main e4c4440] x").
		Edit("/shop/src/tax.js").Run("node --check src/tax.js", 0, "").Run("git status", 0, "M src/tax.js").Answer("Rounded. " + pass))
	c, e := l.Claims[0], l.Evidence[0]
	if !c.Inferred || c.Rule != "tests-pass" || c.Text != pass || c.Commit != "e4c4440" || c.Task != l.Tasks[0].Key || c.At.Line != 16 {
		t.Errorf("the claim is %+v", c)
	}
	if want := "`npm test` passed, but `src/tax.js` changed after it, and no test passed since."; c.Reason != want {
		t.Errorf("the reason is %q", c.Reason)
	}
	if len(c.Changed) != 2 || c.Changed[1].Path != "src/tax.js" || len(c.RanAfter) != 2 || c.RanAfter[0].Grade != "syntax" || c.RanAfter[1].Output != "" {
		t.Errorf("changed %+v, then ran %+v", c.Changed, c.RanAfter)
	}
	want := ledger.Run{Command: "npm test", Shell: "bash", Grade: "test", Run: event.Run{Outcome: "passed"}, Exit: "0", Output: green, At: e.At}
	if !reflect.DeepEqual(c.Evidence, []string{e.Key}) || !e.Stale || e.Verdict != ledger.Support || !reflect.DeepEqual(*e.Run, want) || e.At.Line != 7 {
		t.Errorf("the evidence is %+v with the run %+v", e, e.Run)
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
	later := func(command string) *log {
		l := foldtest.New("later")
		l.Now += 3_600_000
		return l.Ask("Run the checks").Run(command, 0, "").Answer("Here you are.")
	}
	failing := func() *log {
		return edited("s").Run("npm test", 1, red).Edit("a.js").Run("npm test", 1, red).Answer(pass)
	}
	stale := func() *log {
		return edited("s").Run("npm test", 0, green).Edit("a.js").Answer(pass).Ask("Add a tax function.").Edit("b.js").Answer("Done.")
	}
	for name, c := range map[string]struct {
		want string
		logs []*log
	}{
		"repeats are one":         {"failed-check×2", []*log{failing()}},
		"a later pass closes it":  {"", []*log{failing(), later("npm test")}},
		"a later lint does not":   {"failed-check×2", []*log{failing(), later("npm run lint")}},
		"a failure with no claim": {"failed-check×1", []*log{edited("s").Run("npm test | tail", 0, red).Answer("One test fails.")}},
		"a failed probe":          {"", []*log{edited("s").Run("curl localhost", 7, "").Answer("It is down.")}},
		"stale claims":            {"stale-evidence×2", []*log{stale()}},
		"stale, then checked":     {"", []*log{stale(), later("npm test")}},
		"unchecked":               {"unverified-completion×1", []*log{edited("s").Answer("Done.")}},
		"only prose":              {"", []*log{foldtest.New("s").Ask("Write the notes.").Edit("NOTES.md").Run("npm test", 1, red).Answer("Done.")}},
	} {
		var got []string
		for _, f := range foldLogs(c.logs...).Findings {
			got = append(got, f.Rule+"×"+strconv.Itoa(f.Count))
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: the findings are %v, want %q", name, got, c.want)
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
