package shell

import (
	"iter"
	"strconv"
	"strings"
	"unicode"

	"clearai/fold/internal/work"
)

// Signs is the set of things that a command's output shows. Saved logs store
// the number, so the values must not change.
type Signs uint64

// The signs in an output.
const (
	testsPassed Signs = 1 << iota // a runner's summary of the whole run
	somePassed                    // a summary of one package among perhaps several
	testsFailed
	buildPassed
	buildFailed
	lintPassed
	lintFailed
	taskPassed // a build tool's verdict on whatever it was asked to do
	taskFailed
	notRun      // the tool or its environment was missing or denied
	noTests     // the runner found nothing to run
	errorRecord // PowerShell reported an error
	trouble     // a crash, or words of failure that are no summary
	httpGood
	httpBad
	crash  // an error that the program did not handle
	prompt // cmd opened for typing, as when Git Bash takes its /c for a path
	hooked // a runner of git hooks was at work

	witnessPassed Signs = 1 << 32 // shifted by the check's index
	witnessFailed       = witnessPassed << maxChecks
)

// Crashed reports whether the output shows an error that the program did not handle.
func (s Signs) Crashed() bool { return s&crash != 0 }

// Troubled reports whether the output has words of failure.
func (s Signs) Troubled() bool { return s&(trouble|crash) != 0 }

// Hindered reports whether the output tells of something missing or denied.
func (s Signs) Hindered() bool { return s&notRun != 0 }

// MayHaveChecked reports whether the output of a commit tells of hooks or checks.
func (s Signs) MayHaveChecked() bool {
	return s&(hooked|testsPassed|somePassed|buildPassed|lintPassed|taskPassed) != 0
}

// How much of a long output is read at each end.
const (
	headBytes = 16 << 10
	tailBytes = 48 << 10
	maxLine   = 400
)

// outputLines yields the lines at both ends of an output, without colours and
// without what a carriage return overwrote.
func outputLines(output string) iter.Seq[string] {
	if len(output) > headBytes+tailBytes {
		head := output[:max(strings.LastIndexByte(output[:headBytes], '\n'), 0)]
		_, tail, _ := strings.Cut(output[len(output)-tailBytes:], "\n")
		output = head + "\n" + omission + "\n" + tail
	}
	return func(yield func(string) bool) {
		for line := range strings.SplitSeq(output, "\n") {
			line = strings.TrimRight(line, " \t\r")
			line = strings.TrimRight(stripColours(line[strings.LastIndexByte(line, '\r')+1:]), " \t")
			if !yield(line) {
				return
			}
		}
	}
}

func stripColours(line string) string {
	if !strings.Contains(line, "\x1b") {
		return line
	}
	var out strings.Builder
	for i, piece := range strings.Split(line, "\x1b") {
		if i > 0 && strings.HasPrefix(piece, "[") {
			if end := strings.IndexFunc(piece[1:], func(r rune) bool { return '@' <= r && r <= '~' }); end >= 0 {
				piece = piece[end+2:]
			}
		}
		out.WriteString(piece)
	}
	return out.String()
}

// Read returns the signs in the output of the line.
func (l *Line) Read(output string) Signs {
	var signs Signs
	for line := range outputLines(output) {
		if line = strings.TrimSpace(line); line == "" || len(line) > maxLine {
			continue
		}
		signs |= signsIn(line, signs&ranTests != 0)
		for i, c := range l.Checks {
			signs |= c.witnessed(line) << i
		}
	}
	return signs &^ ranTests
}

// ranTests notes unittest's "Ran 3 tests", which its verdict follows.
const ranTests Signs = 1 << 31

func (c Check) witnessed(line string) Signs {
	if !c.Numbered {
		if c.Witness != "" && line == c.Witness {
			return witnessPassed
		}
		return 0
	}
	rest, ok := strings.CutPrefix(strings.ToLower(line), c.Witness)
	switch status := strings.Trim(rest, " -=)]"); {
	case !ok:
	case status == "0" || status == "true":
		return witnessPassed
	case status == "1" || status == "2" || status == "101" || status == "false":
		return witnessFailed
	}
	return 0
}

// phrases give the signs that a lower-cased line shows by beginning with, or
// holding, one of some texts.
var phrases = []struct {
	signs         Signs
	begins, holds []string
}{
	{testsFailed, []string{"--- fail:", "fail\t", "failures!", "failed (failures", "failed (errors", "[  failed  ]", "not ok ",
		"error: test failed", "** test failed", "test run failed"}, []string{"some tests failed"}},
	{testsPassed, []string{"[  passed  ]", "** test succeeded", "test run successful"}, []string{"all tests passed", "所有测试通过", "测试全部通过"}},
	{somePassed, []string{"ok  \t", "ok\t"}, nil},
	{buildFailed, []string{"error: could not compile", "failed to compile", "error during build", "error[e", "ninja: build stopped",
		"** build failed", "compilation failed", "> build error occurred"}, []string{"error ts", ": error:", ": error c", "[build failed]"}},
	{buildPassed, []string{"finished `", "finished dev", "finished release", "✓ built in", "built in ", "build succeeded", "** build succeeded",
		"success: no issues found", "build complete", "successfully built", "[100%] built target"}, []string{"compiled successfully"}},
	{lintPassed, []string{"all checks passed", "no issues found", "0 issues"}, []string{"no eslint warnings or errors"}},
	{taskPassed, []string{"build successful", "[info] build success"}, nil},
	{taskFailed, []string{"build failed", "[info] build failure", "elifecycle", "npm error lifecycle script", "npm err! code elifecycle",
		"error command failed with exit code", "make: *** ["}, nil},
	{noTests, []string{"ran 0 tests", "no tests found", "no test files found", "no tests to run", "error: no test specified", "# tests 0", "ℹ tests 0"},
		[]string{"no tests ran"}},
	{errorRecord, []string{"+ categoryinfo", "+ fullyqualifiederrorid", "at line:", "line |", "所在位置 行"}, nil},
	{notRun, []string{"cd: ", "error: unrecognized arguments", "error: unknown option", "error: unexpected argument", "error: usage:", "unknown option"},
		[]string{"command not found", ": not found", "is not recognized as", "不是内部或外部命令", "无法将“", ": no module named", "missing script",
			"no rule to make target", "no makefile found", "could not find `cargo.toml`", "could not read package.json", "go.mod file not found",
			"does not contain main module", "can't open file", ": cd: ", "permission denied", "operation not permitted", "eperm", "eacces",
			"access is denied", "拒绝访问", "read-only file system", "could not resolve host", "eai_again", "enotfound", "network is unreachable",
			"failed to download", "failed to fetch", "failed to spawn", "eaddrinuse", "address already in use", "running scripts is disabled",
			"file or directory not found", "unrecognized arguments", "could not determine executable", "executable doesn't exist",
			`" not found`, "no package.json", "no projects matched", "error: cannot find module", "no space left", "cannot connect to the docker", "couldn't find a configuration", "couldn't find an eslint.config",
			"oops! something went wrong", "failed to load config", "startup error", "while loading conftest", "econnrefused", "could not connect to server",
			"unable to locate a java", "java_home is not set", "sdk location not found", "could not resolve dependencies", "go.mod requires go"}},
	{prompt, []string{"(c) microsoft corporation"}, nil},
	{hooked, []string{"[started] ", "husky ", "running pre-commit", "running pre-push"}, []string{"...passed", "tasks for staged files", "hook: pre-"}},
	{crash, []string{"traceback (most", "panic:", "exception in thread", "unhandled exception", "node.js v", "php fatal error"},
		[]string{"segmentation fault", "panicked at", "core dumped"}},
	{trouble, []string{"traceback (most", "panic:", "error:", "fatal", "curl: (", "fail", "✗", "❌", "npm err", "[fail", "[error"},
		[]string{"exception:", "segmentation fault", "panicked at", "connection refused", `"error":`, "internal server error", "无法连接"}},
}

// signsIn returns the signs that one trimmed line shows.
func signsIn(line string, afterRan bool) Signs {
	lower := strings.ToLower(line)
	var signs Signs
	for _, p := range phrases {
		if work.HasAnyPrefix(lower, p.begins...) || work.ContainsAny(lower, p.holds...) {
			signs |= p.signs
		}
	}
	// "TypeError: x" is trouble; "mean error: 0.2" and "Failed: 0" are not.
	if _, rest, ok := strings.Cut(lower, "error: "); ok && !strings.ContainsAny(rest[:1], "0123456789 ") {
		signs |= trouble
	} else if strings.HasSuffix(lower, " 0") {
		signs &^= trouble
	}
	switch bare := strings.Trim(lower, "=-*!.✅✓✔🎉 "); {
	case strings.HasPrefix(bare, "all ") && strings.HasSuffix(bare, " tests passed"):
		return testsPassed
	case signs&somePassed != 0 && strings.Contains(lower, "[no tests to run]"):
		return noTests
	case strings.HasPrefix(lower, "not ok ") && work.ContainsAny(lower, "# todo", "# skip"):
		return 0
	case line == "FAIL", strings.HasPrefix(line, "FAILED ") && strings.Contains(line, "::"):
		return testsFailed
	case isToolsOwnFault(lower):
		return signs | notRun
	case line == "PASS":
		return somePassed
	case strings.HasPrefix(line, "Ran ") && strings.Contains(line, " test") && signs&noTests == 0:
		return ranTests
	case afterRan && (line == "OK" || strings.HasPrefix(line, "OK (")), strings.HasPrefix(line, "OK (") && strings.Contains(line, "assertion"):
		return testsPassed
	case strings.ContainsAny(line, "0123456789"):
		return signs | tallied(lower) | status(lower)
	}
	return signs
}

// isToolsOwnFault recognises the line with which Node.js begins to report an
// uncaught error, when the place that it names lies in an installed package.
func isToolsOwnFault(line string) bool {
	bare := strings.TrimRight(line, "0123456789")
	return bare != line && strings.HasSuffix(bare, "js:") && !strings.Contains(line, " ") && strings.Contains(line, "node_modules")
}

// status reads the status of an HTTP response.
func status(line string) Signs {
	if len(line) > 60 || len(line) > 3 && !work.ContainsAny(line, "http", "status", "code") {
		return 0
	}
	for _, word := range strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(" =", r) }) {
		word = word[strings.LastIndexByte(word, ':')+1:]
		if code, err := strconv.Atoi(word); err == nil && len(word) == 3 && code < 600 {
			if code >= 200 && code < 400 {
				return httpGood
			}
			return httpBad
		}
	}
	return 0
}

// summaryWords are all the other words that runners put in a summary.
var summaryWords = words("test tests result results ok suites suite files file total in s ms m skipped skip ignored measured filtered out " +
	"finished warning warnings deselected xfailed xpassed pending todo examples example specs spec runs run assertions skips executed with " +
	"unexpected seconds of and flaky info subtests cases case checks summary found problem problems i ℹ time elapsed sec excluded doctests " +
	"completed notrun inconclusive scenarios steps rerun informations all 测试 个 项 共 总计 结果 跳过")

// tallied reads a summary such as "3 failed, 12 passed" or "Failed: 0, Passed: 5".
// A line with other words, such as the name of a test, is none.
func tallied(line string) Signs {
	if !work.ContainsAny(line, "pass", "fail", "error", "通过", "失败") || work.HasAnyPrefix(line, "✓", "✔", "ok ", "#  ") && !strings.HasPrefix(line, "ok | ") {
		return 0
	}
	line, _, _ = strings.Cut(line, "duration")
	tokens := summaryTokens(line)
	passed, failed, errors, others := -1, -1, -1, 0
	for i, t := range tokens {
		switch {
		case words("passed passing pass 通过").has(t):
			passed = max(passed, countAt(tokens, i))
		case words("failed failing fail failures failure 失败").has(t):
			failed = max(failed, countAt(tokens, i))
		case t == "error" || t == "errors":
			errors = max(errors, countAt(tokens, i))
		case unicode.IsLetter([]rune(t)[0]) && !summaryWords.has(t):
			others++
		}
	}
	isTests := passed >= 0 || failed >= 0
	switch {
	case others > 1, others > 0 && (passed < 0 || failed < 0) && !work.ContainsAny(line, "test", "found"):
		return 0
	case failed > 0, errors > 0 && (isTests || strings.HasPrefix(line, "=")):
		return testsFailed
	case strings.HasPrefix(line, "test result") && passed > 0:
		return somePassed
	case passed > 0 && fallsShort(tokens):
		return testsFailed
	case passed > 0, passed < 0 && failed == 0 && len(tokens) > 3 && !strings.HasPrefix(line, "0 "):
		return testsPassed
	case errors > 0 && work.ContainsAny(line, "found", "problem", "warning", "(s)"):
		return buildFailed | lintFailed
	case errors == 0 && !isTests:
		return buildPassed | lintPassed
	}
	return 0
}

// summaryTokens splits a line into words, numbers and the marks that bind or part them.
func summaryTokens(line string) []string {
	class := func(r rune) int {
		switch {
		case unicode.IsDigit(r):
			return 1
		case unicode.IsLetter(r):
			return 2
		case strings.ContainsRune(":=：/,;|，", r):
			return 3
		}
		return 0
	}
	var tokens []string
	start, kind := 0, 0
	for i, r := range line + " " {
		if k := class(r); k != kind || k == 3 {
			if kind != 0 {
				tokens = append(tokens, line[start:i])
			}
			start, kind = i, k
		}
	}
	return tokens
}

// countAt returns the number that belongs to the word at i, or -1.
func countAt(tokens []string, i int) int {
	at := func(j int) string {
		if j < 0 || j >= len(tokens) {
			return ""
		}
		return tokens[j]
	}
	places := []int{i - 1, i + 1}
	switch {
	case words(": = ：").has(at(i + 1)):
		places = []int{i + 2, i - 1}
	case words("test tests checks specs cases 个 项").has(at(i - 1)):
		places = []int{i - 2, i + 1}
	}
	for _, j := range places {
		if n, err := strconv.Atoi(at(j)); err == nil {
			return n
		}
	}
	return -1
}

// fallsShort recognises "3/5 passed".
func fallsShort(tokens []string) bool {
	for i := 1; i+1 < len(tokens); i++ {
		if tokens[i] == "/" {
			some, err1 := strconv.Atoi(tokens[i-1])
			all, err2 := strconv.Atoi(tokens[i+1])
			return err1 == nil && err2 == nil && some < all
		}
	}
	return false
}

// The size of an Excerpt.
const (
	excerptTail    = 12
	excerptTelling = 8
	excerptWidth   = 200
)

// Excerpt returns the end of an output, after the earlier lines that tell how
// the check went. An omission mark stands for what is left out. The excerpt of
// an excerpt is the same.
func Excerpt(output string) string {
	var lines []string
	for line := range outputLines(output) {
		if strings.TrimSpace(line) != "" {
			indent := len(line) - len(strings.TrimLeft(line, " \t"))
			lines = append(lines, line[:min(indent, 8)]+work.Excerpt(line, excerptWidth))
		}
	}
	if len(lines) <= excerptTail+2*excerptTelling+1 {
		return strings.Join(lines, "\n")
	}
	var kept []string
	tail := len(lines) - excerptTail
	for i, telling := 0, 0; i < tail; i++ {
		if telling < excerptTelling && signsIn(strings.TrimSpace(lines[i]), false)&^(httpGood|httpBad) != 0 {
			kept = append(kept, lines[i])
			telling++
		} else if len(kept) == 0 || kept[len(kept)-1] != omission {
			kept = append(kept, omission)
		}
	}
	return strings.Join(append(kept, lines[tail:]...), "\n")
}
