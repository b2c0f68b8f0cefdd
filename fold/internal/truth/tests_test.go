package truth

import (
	"testing"

	"clearai/fold/ledger"
	"clearai/ingest/event"
)

func TestNamedTestsAreFound(t *testing.T) {
	const pass, fail = event.TestPassed, event.TestFailed
	x := indexResults([]ledger.Results{{Tests: []ledger.Test{
		{Suite: "example.org/kiln", Name: "TestRamp", Outcome: pass},
		{Suite: "example.org/kiln/gas", Name: "TestRamp", Outcome: fail},
		{Suite: "example.org/kiln/gas", Name: "TestRamp/slow", Outcome: pass},
		{Suite: "example.org/kiln", Name: "TestRampDown", Outcome: fail},
		{Suite: "tests.test_door.TestLock", Name: "test_opens[cold]", Outcome: pass},
		{Suite: "tests.test_door.TestLock", Name: "test_closes[cold]", Outcome: pass},
		{Suite: "tests.test_door.TestLock", Name: "test_closes[hot]", Outcome: fail},
		{Suite: "tests.test_vent", Name: "test_vent", Outcome: pass},
		{Suite: "tests.test_vent", Name: "test_flap", Outcome: fail},
		{File: `C:\ci\test\soak.test.js`, Name: "the soak lasts an hour", Outcome: pass},
	}}})
	for _, c := range []struct {
		path, name string
		want       ledger.LastCheck
	}{
		{"ramp_test.go", "TestRamp", "passed"}, {"gas/ramp_test.go", "TestRamp", "failed"}, {"gas/ramp_test.go", "TestRamp::slow", "passed"},
		{"wood/ramp_test.go", "TestRamp", "unknown"}, {"", "TestRamp", "failed"},
		{"tests/test_door.py", "TestLock::test_opens", "passed"}, {"tests/test_door.py", "test_closes", "failed"},
		{"tests/test_door.py", "TestLock::test_gone", "unknown"}, {"tests/test_door.py", "", "failed"},
		{"tests/test_vent.py", "test_vent", "passed"}, {"tests/test_door.py", "test_vent", "unknown"}, {"tests/test_door.py", "test_door", "unknown"},
		{"test/soak.test.js", "lasts an hour", "passed"}, {"test/cool.test.js", "lasts an hour", "unknown"}, {"test/soak.test.js", "", "passed"},
	} {
		if got := citeTest("", c.name, x.find(event.Anchor{Path: c.path}, c.name)).LastCheck; got != c.want {
			t.Errorf("%s %s is %s, want %s", c.path, c.name, got, c.want)
		}
	}
}
