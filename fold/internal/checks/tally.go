package checks

import (
	"strconv"
	"strings"
	"unicode"

	"clearai/fold/internal/shell"
	"clearai/ingest/plaintext"
)

// The words of a summary such as "3 failed, 12 passed" or "Tests run: 5, Failures: 0".
const (
	passedWords  shell.Words = "passed passing pass 通过 通過"
	failedWords  shell.Words = "failed failing fail failures failure 失败 失敗"
	errorWords   shell.Words = "error errors"
	skippedWords shell.Words = "skipped skip skips ignored pending todo excluded xfailed 跳过 跳過"
	totalWords   shell.Words = "test tests example examples runs run ran total specs"
	otherWords   shell.Words = "deselected result results ok suites suite files file in s ms m measured filtered out finished warning warnings xpassed spec assertions assertion " +
		"executed with unexpected seconds of and flaky info subtests cases case checks summary found problem problems i ℹ time elapsed sec doctests " +
		"completed notrun inconclusive scenarios steps rerun informations all source checked 测试 个 项 共 总计 结果 測試 個 項 總計 結果"
)

// tally sums the counts of an output's summaries.
type tally struct {
	passed, failed, skipped, total int
	// countsPasses says that some summary gave the number of passes.
	countsPasses bool
}

// passes returns the number of tests that passed, which some runners leave to be worked out.
func (t tally) passes() int {
	if t.countsPasses || t.total == 0 {
		return t.passed
	}
	return max(t.total-t.failed-t.skipped, 0)
}

// summary is the numbers of one line. Each is -1 where the line has none.
type summary struct {
	passed, failed, errors, skipped, total int
	// strangers counts the words that no summary has.
	strangers int
}

// count adds a line if it is a summary, and returns what it shows. A line with
// other words, such as the name of a test, is none.
func (t *tally) count(line string) sign {
	hasWords := plaintext.ContainsAny(line, "pass", "fail", "error", "skip", "pending", "deselected", "通过", "失败", "通過", "失敗") || plaintext.HasAnyPrefix(line, "ran ", "ok (")
	isOneTest := plaintext.HasAnyPrefix(line, "✓", "✔", "ok ", "#  ") && !plaintext.HasAnyPrefix(line, "ok | ", "ok (") || strings.Contains(line, " test #")
	if !hasWords || isOneTest {
		return 0
	}
	s := summaryOf(line)
	if s.passed < 0 && s.failed < 0 && s.strangers == 0 && strings.Contains(line, " deselected") {
		s.passed = 0
	}
	isOfTests := s.passed >= 0 || s.failed >= 0 || s.skipped >= 0 || s.total >= 0
	switch {
	case s.strangers > 1, s.strangers == 1 && (s.passed < 0 || s.failed < 0) && !plaintext.ContainsAny(line, "test", "found"):
		return 0
	case isOfTests || s.errors > 0 && strings.HasPrefix(line, "="):
		s.failed = max(s.failed, min(s.errors, 0)) + max(s.errors, 0)
		return t.add(s, line)
	case s.errors > 0 && plaintext.ContainsAny(line, "found", "problem", "warning", "(s)"):
		return buildFailed | lintFailed
	case s.errors == 0:
		return bundled | lintPassed
	}
	return 0
}

// add takes a summary of tests.
func (t *tally) add(s summary, line string) sign {
	// Lines that count files, or one class of many, come beside one that counts the tests.
	if !plaintext.HasAnyPrefix(line, "test suites", "test files") && !strings.Contains(line, "time elapsed") {
		t.passed += max(s.passed, 0)
		t.failed += max(s.failed, 0)
		t.skipped += max(s.skipped, 0)
		t.total += max(s.total, 0)
		t.countsPasses = t.countsPasses || s.passed >= 0
	}
	switch {
	case s.failed > 0:
		return testsFailed
	case s.passed > 0 && strings.HasPrefix(line, "test result"): // cargo prints one for each target
		return somePassed
	case s.passed > 0, s.passed < 0 && s.failed == 0 && s.total > max(s.skipped, 0):
		return testsPassed
	case s.passed == 0, s.total == 0, s.skipped > 0:
		return noTests // unless another line counts a pass
	}
	return 0
}

func summaryOf(line string) summary {
	line, _, _ = strings.Cut(line, "duration")
	if _, rest, ok := strings.Cut(line, "% tests passed"); ok { // CTest, which leaves out "0 tests failed" in some versions
		line = "failed: 0, " + strings.Replace(rest, "out of", "total:", 1)
	}
	s := summary{passed: -1, failed: -1, errors: -1, skipped: -1, total: -1}
	tokens := summaryTokens(line)
	for i, word := range tokens {
		switch n := countAt(tokens, i); {
		case passedWords.Has(word):
			s.passed = max(s.passed, n)
		case failedWords.Has(word):
			s.failed = max(s.failed, n)
		case errorWords.Has(word):
			s.errors = max(s.errors, n)
		case skippedWords.Has(word):
			s.skipped = max(s.skipped, n)
		case totalWords.Has(word):
			if i+1 == len(tokens) || !passedWords.Has(tokens[i+1]) && !failedWords.Has(tokens[i+1]) {
				s.total = max(s.total, n)
			}
		case unicode.IsLetter([]rune(word)[0]) && !otherWords.Has(word):
			s.strangers++
		case word == "/" && i+2 < len(tokens) && s.failed < 0: // "3/5 passed"
			some, all := numberAt(tokens, i-1), numberAt(tokens, i+1)
			if some >= 0 && all > some && strings.Contains(line, "pass") {
				s.failed = all - some
			}
		}
	}
	return s
}

// summaryTokens splits a line into words, numbers and the marks that bind or part them.
func summaryTokens(line string) []string {
	const none, digit, letter, punctuation = 0, 1, 2, 3
	class := func(r rune) int {
		switch {
		case unicode.IsDigit(r):
			return digit
		case unicode.IsLetter(r):
			return letter
		case strings.ContainsRune(":=：/,;|，", r):
			return punctuation
		}
		return none
	}
	var tokens []string
	start, current := 0, none
	for i, r := range line + " " {
		if next := class(r); next != current || next == punctuation {
			if current != none {
				tokens = append(tokens, line[start:i])
			}
			start, current = i, next
		}
	}
	return tokens
}

// countAt returns the number that belongs to the word at i, or -1.
func countAt(tokens []string, i int) int {
	isAt := func(j int, words shell.Words) bool { return j >= 0 && j < len(tokens) && words.Has(tokens[j]) }
	places := []int{i - 1, i + 1}
	switch {
	case isAt(i+1, ": = ："):
		places = []int{i + 2, i - 1}
	case isAt(i-1, "test tests checks specs cases 个 项 個 項"):
		places = []int{i - 2, i + 1}
	}
	for _, j := range places {
		if isAt(j-1, "/") { // the first number of "3/5"
			j -= 2
		}
		if n := numberAt(tokens, j); n >= 0 {
			return n
		}
	}
	return -1
}

func numberAt(tokens []string, i int) int {
	if i < 0 || i >= len(tokens) || len(tokens[i]) > 9 {
		return -1
	}
	n, err := strconv.Atoi(tokens[i])
	if err != nil {
		return -1
	}
	return n
}
