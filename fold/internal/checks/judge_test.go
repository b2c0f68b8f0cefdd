package checks

import (
	"strings"
	"testing"

	"clearai/fold/internal/shell"
	"clearai/ingest/event"
)

var endings = []struct {
	shell, command string
	exit           int64
	output, want   string
}{
	{"bash", "cd a && go test ./...", 0, "", "passed"},
	{"bash", "cd a && go test ./...", 1, "", "failed"},
	{"bash", "cd a && go test ./...", 1, "bash: cd: a: No such file or directory", "inconclusive"},
	{"bash", "cd a && go test .", 1, "(eval):cd:1: no such file or directory: a", "inconclusive"},
	{"bash", "go test ./a", 1, "stat /kiln/a: directory not found\nFAIL\t./a [setup failed]\nFAIL", "inconclusive"},
	{"bash", "pytest", 127, "", "inconclusive"},
	{"bash", "python -m pytest", 1, "/usr/bin/python: No module named pytest", "inconclusive"},
	{"bash", "pytest", 5, "no tests ran in 0.01s", "inconclusive"},
	{"bash", "pytest -k tax", 5, "", "inconclusive"},
	{"bash", "pytest a.py::test_tax", 4, "", "inconclusive"},
	{"bash", "pytest -k tax | tail", 0, "== 12 deselected, 1 warning in 0.1s ==", "inconclusive"},
	{"bash", "pytest -k tax | tail", 0, "== 2 passed, 12 deselected in 0.1s ==", "passed"},
	{"bash", "npm run lint", 1, "? How would you like to configure ESLint?\n ELIFECYCLE  Command failed.", "inconclusive"},
	{"bash", "python shop.py", 1, "HTTPError: 401 Unauthorized", "failed"},
	{"bash", "go test -run Nothing .", 0, "ok  \tshop\t0.1s [no tests to run]", "inconclusive"},
	{"bash", "node shop.js", 1, "listening\nCommand timed out after 15 seconds.", "inconclusive"},
	{"bash", `perl -0777 -i -pe "s/a/b/" src/shop.py`, 0, "", ""},
	{"bash", "timeout 5 npm test", 124, "", "inconclusive"},
	{"bash", "timeout 5 npm test", 124, "35 passed, 0 failed", "inconclusive"},
	{"bash", "npm install && npm test", 1, "", "inconclusive"},
	{"bash", "npm test && git push", 1, "Tests: 4 passed, 4 total\nrejected", "passed"},
	{"bash", "go vet . && go test .", 1, "--- FAIL: TestA\nFAIL", "passed failed"},
	{"bash", "go vet . && go test .", 1, "a.go:1:2: unused", "failed"},
	{"bash", "tsc && npm test", 2, "a.ts(1,1): error TS2304: no", "failed"},
	{"bash", "npm test && npm run lint", 1, "4 passing", "passed failed"},
	{"bash", "npm run build", 1, "✓ Compiled successfully\nExport failed", "failed"},
	{"bash", "pytest --cov", 1, "4 passed in 1.0s", "failed"},
	{"bash", "python try.py", 0, "Traceback (most recent call last):", "inconclusive"},
	{"bash", "python fit.py", 0, "mean error: 0.21", "passed"},
	{"bash", "curl -i localhost:80", 0, "HTTP/1.1 500 Oops", "inconclusive"},

	// The exit status is not the check's.
	{"bash", "go test ./... || true", 0, "", "inconclusive"},
	{"bash", "npm test | tail", 0, "", "inconclusive"},
	{"bash", "npm test | grep boom", 1, "", "inconclusive"},
	{"bash", "npm test &", 0, "", "inconclusive"},
	{"bash", "npm test; echo done", 0, "done", "inconclusive"},
	{"bash", "! npm test", 0, "", "inconclusive"},
	{"bash", "true || npm test", 0, "", "inconclusive"},
	{"bash", "if npm test; then echo a; fi", 0, "", "inconclusive"},
	{"bash", "set -e; npm test && ls; ls", 0, "", "inconclusive"},
	{"bash", "(set -e; npm test; ls) | cat", 0, "", "inconclusive"},
	{"bash", "go test ./... | head -1", 0, "ok  \tshop/a\t0.1s", "inconclusive"},
	{"bash", "go test ./... | tail -2", 0, "ok  \tshop/a\t0.1s\nFAIL", "failed"},
	{"bash", "npm test || true", 0, "# pass 1\n# fail 1", "failed"},
	{"bash", "pnpm lint 2>&1 | tail", 0, " ELIFECYCLE  Command failed with exit code 1.", "failed"},
	{"bash", "pnpm test 2>&1 | head -1", 0, " ELIFECYCLE  Test failed.", "inconclusive"},
	{"bash", "pnpm test 2>&1 | head", 0, " ELIFECYCLE  Test failed.", "failed"},
	{"bash", "go test ./... | head -n 40", 0, "ok  \tshop/a\t0.1s", "passed"},
	{"bash", "go test ./... | head -n 40", 0, "ok  \tshop/a\t0.1s\n... [30 lines truncated] ...", "inconclusive"},
	{"bash", "go test ./... | head -40 | tail -1", 0, "ok  \tshop/a\t0.1s", "inconclusive"},
	{"bash", "go test ./... | head -c 40", 0, "ok  \tshop/a\t0.1s", "inconclusive"},
	{"bash", "go test ./... | grep ok | head -40", 0, "ok  \tshop/a\t0.1s", "inconclusive"},
	{"bash", "xcodebuild build | grep -E 'error:|BUILD'", 0, "** BUILD SUCCEEDED **", "passed"},
	{"bash", "biome check . | tail -3", 0, "Checked 11 files in 4ms. No fixes applied.", "passed"},
	{"bash", "biome check . | tail -3", 0, "Checked 11 files in 4ms. No fixes applied.\nFound 2 errors.", "failed"},
	{"bash", "rubocop | tail", 0, "3 files inspected, no offenses detected", "passed"},
	{"bash", "rubocop | tail", 0, "3 files inspected, 2 offenses detected", "failed"},

	// Compilers and linters say nothing when they find nothing.
	{"bash", "npx tsc --noEmit 2>&1 | head -20", 0, "", "passed"},
	{"bash", "go vet ./... | tail", 0, "(Bash completed with no output)", "passed"},
	{"bash", "npm run typecheck 2>&1 | tail", 0, "> shop@1.0.0 typecheck\n> tsc --noEmit", "passed"},
	{"bash", "npx tsc --noEmit | head", 0, "npm notice\nnpm notice New major version of npm available! 10.8.2 -> 11.0.0", "passed"},
	{"bash", "npx eslint . | tail && echo checked", 0, "npm warn exec The following package was not found and will be installed: eslint@9.1.0\nchecked", "passed"},
	{"bash", "yarn lint | tail", 0, "yarn run v1.22.22\n$ eslint .\nDone in 1.20s.", "passed"},
	{"bash", "npx tsc --noEmit 2>&1 | head", 0, "Killed", "inconclusive"},
	{"bash", "go build ./... | head", 0, "bash: line 1:  4211 Killed                  go build ./...", "inconclusive"},
	{"bash", "npm run build", 0, "> kiln@1.0.0 build\n> tsc && vite build\n✓ built in 1s", "passed passed"},
	{"bash", "npm test | tail", 0, "> shop@1.0.0 test\n> node test.js", "inconclusive"},
	{"bash", "go vet ./... | tail", 0, "a.go:1:2: unused", "failed"},
	{"bash", "tsc | grep cart.ts | head", 0, "", "inconclusive"},
	{"bash", "go vet . 2>/dev/null | head", 0, "", "inconclusive"},
	{"bash", "tsc | head > log", 0, "", "inconclusive"},
	{"bash", "tsc > log | head", 0, "", "inconclusive"},
	{"bash", "timeout 9 tsc | head", 0, "", "inconclusive"},
	{"bash", "tsc | head &", 0, "", "inconclusive"},
	{"bash", "out=$(tsc | head)", 0, "", "inconclusive"},
	{"bash", "go vet . || true", 0, "", "inconclusive"},
	{"bash", "set -o pipefail; npm test | tail", 0, "", "passed"},
	{"bash", "set -euo pipefail\nnpm test | tee log\necho ok", 0, "", "passed"},
	{"bash", "npm test || exit 1; ls", 0, "", "passed"},
	{"bash", `npm test; echo "exit=$?"`, 0, "exit=0", "passed"},
	{"bash", `npm test; echo "Exit code $?"`, 0, "Exit code 1", "failed"},
	{"bash", `npm test; echo "exit=$?"`, 0, "exit=1", "failed"},
	{"bash", `cd a && npm test; echo "exit=$?"`, 0, "exit=1", "failed"},
	{"bash", `go build -o /tmp/kiln . && /tmp/kiln --bad; echo "exit=$?"`, 0, "unknown flag\nexit=1", "inconclusive inconclusive"},
	{"bash", `go vet . && go test .; echo "exit=$?"`, 0, "--- FAIL: TestA\nFAIL\nexit=1", "inconclusive failed"},
	{"bash", `go vet . && go test .; echo "exit=$?"`, 0, "exit=0", "passed passed"},
	{"bash", `npm test; echo "exit=$?"; tsc; echo "exit=$?"`, 0, "exit=1\nexit=0", "inconclusive inconclusive"},
	{"bash", `npm test; echo "exit=$?"; tsc; echo "exit=$?"`, 0, "exit=137\nexit=0", "inconclusive inconclusive"},
	{"bash", `npm test; echo "exit=$?"; tsc; echo "exit=$?"`, 0, "exit=0\nexit=0", "passed passed"},
	{"bash", `npm test; echo "test=$?"; tsc; echo "tsc=$?"`, 0, "test=1\ntsc=0", "failed passed"},
	{"bash", `for p in a b; do go test ./$p; echo "exit=$?"; done`, 0, "exit=1\nexit=0", "inconclusive"},
	{"bash", `npm test && echo FINE; tsc && echo FINE; ls`, 0, "FINE", "inconclusive inconclusive"},
	{"bash", `npm test && echo FINE; tsc && echo FINE; ls`, 0, "FINE\nFINE", "passed passed"},
	{"bash", `npm test | tail; echo "exit=$?"`, 0, "exit=0", "inconclusive"},
	{"bash", `tsc && echo FINE || echo BROKEN`, 0, "FINE", "passed"},
	{"bash", `tsc && echo FINE || echo BROKEN`, 0, "BROKEN", "inconclusive"},
	{"pwsh", "cd web; npm test", 0, "", "passed"},
	{"pwsh", "npm test; Write-Host done", 0, "done", "inconclusive"},
	{"pwsh", "npm test | Select-Object -Last 3", 0, "", "inconclusive"},
	{"pwsh", "npm test", 0, "    + CategoryInfo : NotSpecified", "inconclusive"},
	{"pwsh", "npm test 2>&1", 1, "    + FullyQualifiedErrorId : NativeCommandError", "inconclusive"},
	{"pwsh", "npm test 2>&1", 1, "    + FullyQualifiedErrorId : NativeCommandError\n3 passing", "passed"},
	{"pwsh", "npm test; if ($LASTEXITCODE -ne 0) { exit 1 }; ls", 0, "", "passed"},
	{"pwsh", `node --check a.js; "code: $LASTEXITCODE"`, 0, "code: 0", "passed"},
	{"pwsh", `try { (iwr http://localhost:1).StatusCode } catch { "no" }`, 0, "200", "passed"},
	{"cmd", "npm test & echo done", 0, "done", "inconclusive"},
}

func ending(exit int64, output string) lineEnd {
	if exit != 0 {
		return lineEnd{Outcome: event.Failed, Exit: event.Some(exit), Output: output}
	}
	return lineEnd{Outcome: event.Succeeded, Exit: event.Some(exit), Output: output}
}

func outcomes(shellName, command string, exit int64, output string) string {
	var list []string
	for _, run := range runsOf(shellName, command, ending(exit, output)) {
		list = append(list, run.Outcome)
	}
	return strings.Join(list, " ")
}

func TestWhatAnlineEndProves(t *testing.T) {
	for _, c := range endings {
		if got := outcomes(c.shell, c.command, c.exit, c.output); got != c.want {
			t.Errorf("%q with status %d and output %q is %s, want %s", c.command, c.exit, c.output, got, c.want)
		}
	}
}

var summaries = map[string][]string{
	"passed": {
		"\x1b[32m===== 12 passed, 1 skipped, 2 warnings in 0.31s =====\x1b[0m", "Ran 3 tests in 0.1s\n\nOK", "Tests:  5 passed, 5 total",
		" Test Files  2 passed (2)\n      Tests  9 passed (9)", "  7 passing (20ms)", "ℹ pass 2\nℹ fail 0", " 4 pass\n 0 fail", "ok  \tshop\t(cached)",
		"test result: ok. 8 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.04s", "5 examples, 0 failures",
		"Passed!  - Failed: 0, Passed: 5, Skipped: 0, Total: 5, Duration: 1 s - Shop.dll (net8.0)", "OK (5 tests, 8 assertions)",
		"Tests run: 5, Failures: 0, Errors: 0, Skipped: 0", "100% tests passed, 0 tests failed out of 5", "[  PASSED  ] 5 tests.",
		"00:02 +9: All tests passed!", "Tests Passed: 5, Failed: 0, Skipped: 0 NotRun: 0", "5 runs, 8 assertions, 0 failures, 0 errors, 0 skips",
		"BUILD SUCCESSFUL in 3s", "6/6 tests passed", "web:test:  4 pass", "通過: 5, 失敗: 0", "通过: 5, 失败: 0", "✓ rejects 3 failed logins\n2 passing",
	},
	"failed": {
		"=== 1 failed, 11 passed in 0.3s ===", "=== 2 errors in 0.1s ===", "Ran 3 tests in 0.1s\nFAILED (failures=1)", "Tests: 1 failed, 4 passed, 5 total",
		"Test Suites: 1 failed, 1 passed, 2 total\nTests: 4 passed, 4 total", "7 passing\n1 failing", "FAIL\tshop [build failed]",
		"test result: FAILED. 7 passed; 1 failed; 0 ignored", "5 examples, 1 failure", "Failed!  - Failed: 1, Passed: 4, Skipped: 0, Total: 5",
		"Tests run: 5, Failures: 0, Errors: 1, Skipped: 0", "80% tests passed, 1 tests failed out of 5", "4/6 passed", "web:test:  4 pass\napi:test:  1 fail", "[test:ci] ERROR task failed", `error: script "test" exited with code 1`, "not ok 2 - totals",
	},
	"inconclusive": {"OK", " Tasks:    2 successful, 3 total", "db:pool: 2 failed", "[mailer] 2 failed", "the server passed 3 requests to the cache", "retrying after 2 failed connection attempts", "0 passed", "not ok 1 # TODO later"},
}

func TestRunnersSummaries(t *testing.T) {
	for want, outputs := range summaries {
		for _, output := range outputs {
			if got := outcomes("bash", "make test | tail", 0, output); got != want {
				t.Errorf("%q reads as %s, want %s", output, got, want)
			}
		}
	}
}

func TestARunThatExecutedNoTestIsUnknown(t *testing.T) {
	for _, output := range []string{
		"3 skipped in 0.02s", "Tests:       3 skipped, 3 total", "      Tests  3 skipped (3)", "  0 passing (1ms)\n  3 pending", "Ran 3 tests in 0.0s\n\nOK (skipped=3)",
		"Ran 0 tests in 0.000s\n\nOK", "3 examples, 0 failures, 3 pending", "0 examples, 0 failures", "Tests run: 3, Failures: 0, Errors: 0, Skipped: 3\n[INFO] BUILD SUCCESS",
		"# tests 3\n# pass 0\n# fail 0\n# skipped 3", "--- SKIP: TestRamp (0.00s)\nPASS\nok  \tkiln\t0.1s", "3 runs, 0 assertions, 0 failures, 0 errors, 3 skips",
		"testing: warning: no tests to run\nPASS\nok  \tkiln\t0.1s [no tests to run]", "No tests found, exiting with code 0",
	} {
		if run := runsOf("bash", "make test", ending(0, output))[0]; run.Outcome != event.RunUnknown || run.Basis != event.BasisNoTests {
			t.Errorf("%q reads as %+v", output, run)
		}
	}
}

func TestAnExcerptKeepsTheFailuresAndTheEnd(t *testing.T) {
	output := strings.Repeat("noise\n", 50) + "--- FAIL: TestTotal\n" + strings.Repeat("more\n", 50) + "FAIL\n"
	if got, want := Excerpt(output), "…\n--- FAIL: TestTotal\n…\n"+strings.Repeat("more\n", 11)+"FAIL"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAnExcerptShowsTheTextOfALink(t *testing.T) {
	if got := Excerpt("\x1b]8;;file:///a.ts\aa.ts\x1b]8;;\a and \x1b]8;;file:///b.ts\x1b\\b.ts\x1b]8;;\x1b\\"); got != "a.ts and b.ts" {
		t.Errorf("got %q", got)
	}
}

// FuzzOutput holds that any output can be judged, and that saved logs can rely
// on an excerpt being its own excerpt.
func FuzzOutput(f *testing.F) {
	for _, c := range endings {
		f.Add(c.command, c.output)
	}
	for _, outputs := range summaries {
		f.Add("npm test", strings.Join(outputs, "\n"))
	}
	f.Fuzz(func(t *testing.T, command, output string) {
		for _, exit := range []int64{0, 1} {
			for _, run := range runsOf("bash", command, ending(exit, output)) {
				if run.Kind == "" || run.Outcome == "" || run.Passed < 0 || run.Failed < 0 {
					t.Fatalf("read %+v", run)
				}
			}
		}
		if once := Excerpt(output); Excerpt(once) != once {
			t.Fatalf("the excerpt %q is not its own excerpt", once)
		}
	})
}

func BenchmarkRead(b *testing.B) {
	line := Find(shell.Parse("bash", "go test -v ./... | tail -200"), nil)
	output := strings.Repeat("=== RUN   TestRamp\n    ramp_test.go:12: heating to 900 degrees\n--- PASS: TestRamp (0.00s)\n", 60) + "ok  \tkiln\t0.1s"
	b.SetBytes(int64(len(output)))
	for b.Loop() {
		line.Read(output, true)
	}
}

// lineEnd is how a command line ended.
type lineEnd struct {
	Outcome event.Outcome
	Exit    event.Int
	Output  string
}

// runsOf returns the checks that a command line ran, with their outcomes.
func runsOf(shellName, command string, end lineEnd) []event.Run {
	line := Find(shell.Parse(shellName, command), nil)
	return line.Runs(end.Outcome, end.Exit, line.Read(end.Output, true))
}
