package results

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"clearai/ingest/event"
	"clearai/ingest/internal/lines"
)

func read(text string) (Report, error) { return Read(lines.FromBytes("results", []byte(text))) }

// listing gives each test as "outcome suite: name", sorted.
func listing(r Report) string {
	var tests []string
	for _, t := range r.Tests {
		tests = append(tests, fmt.Sprintf("%s %s: %s", t.Outcome, t.Suite, t.Name))
	}
	slices.Sort(tests)
	return strings.Join(tests, "; ")
}

const nodeTests = "failed soak: holds long; passed : ramps up; passed soak: holds #1; skipped : vents; skipped cooling: cools; skipped soak: holds overnight"

// The files in testdata come from runs of go test, node --test, pytest, Mocha and tape.
var realRuns = map[string]struct{ tests, message string }{
	"go.jsonl": {
		"failed example.org/kiln/broken: example.org/kiln/broken; failed example.org/kiln/hang: TestFire; " +
			"failed example.org/kiln/kiln: TestSoak; failed example.org/kiln/kiln: TestSoak/long_hold; passed example.org/kiln/glaze: TestMix; " +
			"passed example.org/kiln/kiln: TestRamp; passed example.org/kiln/kiln: TestSoak/short; skipped example.org/kiln/kiln: TestCool",
		"undefined: cone",
	},
	"node.tap": {nodeTests, "held 9 minutes"},
	"node.xml": {nodeTests, "held 9 minutes"},
	"pytest.xml": {
		"failed test_kiln.TestLoad: test_shelf; failed test_kiln: test_soak[10]; passed test_kiln: test_ramp; " +
			"passed test_kiln: test_soak[6]; skipped test_kiln: test_cool; skipped test_kiln: test_vent",
		"温度太高",
	},
	"mocha.xml": {"failed kiln: soaks; passed kiln: ramps; skipped kiln: cools", "9 !== 10"},
	"mocha.tap": {"failed : kiln soaks; passed : kiln ramps; skipped : kiln cools", ""},
	"tape.tap":  {"failed : soaks; passed : ramps; skipped : cools", ""},
}

func realRun(t testing.TB, name string) string {
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestRealRuns(t *testing.T) {
	for name, want := range realRuns {
		text := realRun(t, name)
		for _, text := range []string{text, "\n> kiln@1.0.0 test\n\n" + strings.ReplaceAll(text, "\n", "\r\n")} {
			r, err := read(text)
			if got := listing(r); err != nil || got != want.tests {
				t.Errorf("%s: %v\ngot  %s\nwant %s", name, err, got, want.tests)
			}
			if !slices.ContainsFunc(r.Tests, func(test event.Test) bool { return strings.Contains(test.Message, want.message) }) {
				t.Errorf("%s: no failure says %q", name, want.message)
			}
		}
	}
}

func TestACutFileNeverPasses(t *testing.T) {
	for name := range realRuns {
		text := realRun(t, name)
		for cut := 0; cut < len(text); cut += 7 {
			r, err := read(text[:cut])
			if err == nil && !strings.Contains(listing(r), "failed") {
				t.Fatalf("%s passes when it is cut at byte %d: %s", name, cut, listing(r))
			}
		}
	}
}

func TestDialects(t *testing.T) {
	for text, want := range map[string]string{
		`<testsuite name="s" failures="3"><testcase name="a"><flakyFailure/></testcase></testsuite>`:                               "passed s: a",
		`<testsuite name="s"><error message="set-up"/><testcase name="a" status="notrun"/></testsuite>`:                            "failed s: s; skipped s: a",
		"<?xml version='1.0' encoding='UTF-16'?><testsuite><testcase name='a'><error>&#27;[31m\x1b</error></testcase></testsuite>": "failed : a",
		`<testsuite><testcase name="a"><system-out><![CDATA[<failure/>]]></system-out></testcase></testsuite>`:                     "passed : a",
		"1..1\nnot\u00a0ok 1 – a\n":                                                                 "failed : a",
		"1..3\nok 1 a\nok 2 b\n":                                                                    "failed : 1..3; passed : a; passed : b",
		"1..2\nok 1 a\nBail out! no database\n":                                                     "failed : 1..2; failed : Bail out!; passed : a",
		"ok\nnot ok 2 b # todo soon\nok 3 # Skipped\n1..3":                                          "passed : 1; skipped : 3; skipped : b",
		"1..1\nok 1 a\n1..1\nnot ok 1 b\n  ok 1 quoted\n":                                           "failed : b; passed : a",
		"    ok 1 a\n    1..1\nnot ok 1 hook\n1..1\n":                                               "failed : hook; passed hook: a",
		`{"Action":"pass","Package":"p","Test":"TestA"}` + "\n" + `{"Action":"fail","Package":"p"}`: "failed p: p; passed p: TestA",
		`{"Action":"pass","Package":"p","Test":"TestA"}` + "\n" + `{"Action":"pass","Package":"p"}` + "\nFAIL\tq [build failed]": "failed q: q; passed p: TestA",
		"FAIL\tq [setup failed]\n" + `{"Action":"pass","Package":"p","Test":"TestA"}` + "\n" + `{"Action":"pass","Package":"p"}`: "failed q: q; passed p: TestA",
	} {
		if r, err := read(text); err != nil || listing(r) != want {
			t.Errorf("%q: %v\ngot  %s\nwant %s", text, err, listing(r), want)
		}
	}
}

func TestWhatIsNoResultIsRefused(t *testing.T) {
	for text, want := range map[string]string{
		"":                                  "empty",
		"ok  \tkiln\t0.01s\n":               "is not JUnit",
		"<testsuites tests='4'/>":           "holds no test",
		"1..0 # SKIP no database\n":         "holds no test",
		`{"Action":"skip","Package":"p"}`:   "holds no test",
		"ok 1 a\n":                          "line 1: it is cut short",
		"1..1\nok 1\nok 2\n":                "1 tests were planned, but 2",
		"<testsuite>\n<testcase name='a'/>": "line 2: it is cut short",
		"<testsuite>\n</testcase>":          "line 2: it is not valid XML",
		`{"Action":"pass","Package":"p","Test":"TestA"}`: "the package p has no outcome",
	} {
		if _, err := read(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	for name := range realRuns {
		f.Add(realRun(f, name))
	}
	f.Fuzz(func(t *testing.T, text string) {
		if r, err := read(text); err == nil && len(r.Tests) == 0 {
			t.Error("no test and no error")
		}
	})
}
