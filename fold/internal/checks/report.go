package checks

import (
	"slices"
	"strconv"
	"strings"
	"sync"

	"clearai/fold/internal/producer"
	"clearai/ingest/plaintext"
)

// sign is a set of the things that an output can show.
type sign uint32

const (
	testsPassed sign = 1 << iota // a runner's summary of the whole run
	somePassed                   // a summary of one package among perhaps several
	testsFailed
	noTests
	onePassed // a line about a single test
	oneFailed
	oneSkipped
	namesTest // a line that names a test, which failed if the run did
	buildPassed
	bundled // a step of a build succeeded, and later ones may still fail
	buildFailed
	lintPassed
	lintFailed
	fault      // a compiler or a linter names a place in a file
	taskPassed // a task runner's verdict on whatever it was asked to do
	taskFailed
	httpGood
	httpBad
	trouble // a crash or an error, in words that are no summary
	notStarted
	noTarget // the runner was pointed at nothing, and reports that as a failure
	killed
	errorRecord // PowerShell reported an error
	silent      // the command printed nothing but notices
	uncut       // no head had lines to drop
)

// maxFailedTests is the most names that a run keeps.
const maxFailedTests = 50

// Report is what the output of a command line says. The zero value says nothing.
type Report struct {
	signs sign
	tally
	failedTests []string
	// witnessed holds, by the index of a check, the exit status that the line printed for it.
	witnessed map[int]bool
	// banners are the commands that a task runner said it runs.
	banners []string
}

func (r *Report) shows(signs sign) bool { return r.signs&signs != 0 }

// Read returns what the line's output says. With whole false, some of the
// output is missing, so its silence and its length mean nothing.
func (l Line) Read(output string, whole bool) Report {
	r := Report{witnessed: map[int]bool{}}
	isSilent := whole
	witnesses := make([]witness, len(l.checks))
	for i, c := range l.checks {
		witnesses[i].Witnessing = c.witnessing
	}
	for line := range outputLines(output) {
		line = strings.TrimSpace(line)
		if len(line) > maxLine && line[0] == '=' { // pytest rules its summary to the terminal's width
			line = "= " + strings.Trim(line, "= ")
		}
		for i := range witnesses {
			witnesses[i].hear(line)
		}
		line = withoutTaskName(line)
		if line == "" || slices.Contains(l.echoes, line) {
			continue
		}
		if len(line) > maxLine {
			isSilent = false
			continue
		}
		lower := strings.ToLower(line)
		if plaintext.HasAnyPrefix(line, "> ", "$ ") && len(r.banners) < maxChecks {
			r.banners = append(r.banners, line[2:])
		}
		isSilent = isSilent && plaintext.HasAnyPrefix(lower, notices...)
		r.read(line, lower)
	}
	for i := range witnesses {
		if passed, known := witnesses[i].verdict(); known {
			r.witnessed[i] = passed
		}
	}
	if isSilent {
		r.signs |= silent
	}
	if whole && l.fitsHeads(output) {
		r.signs |= uncut
	}
	return r
}

// withoutTaskName takes off what a runner of several tasks puts before each
// line, as in "web:test: 4 passed" or "[lint] 0 issues".
func withoutTaskName(line string) string {
	name, rest, _ := strings.Cut(line, " ")
	isBracketed := strings.HasPrefix(name, "[") && strings.HasSuffix(name, "]")
	isQualified := strings.HasSuffix(name, ":") && strings.Count(name, ":") > 1 && !strings.Contains(name, ".")
	if (isBracketed || isQualified) && (name == "[fmt]" || task(name).Kind != "") {
		return strings.TrimSpace(rest)
	}
	return line
}

// fitsHeads reports whether an output is too short for the line's heads to have cut it.
func (l Line) fitsHeads(output string) bool {
	const trimmed = 2 // blank lines that the tool may have taken from the ends
	lines := strings.Count(output, "\n") + 1 + trimmed
	isCut := func(c check) bool {
		return c.Head > 0 && (c.Head <= lines || plaintext.ContainsAny(output, "truncated", "omitted", "<persisted-output>"))
	}
	return !slices.ContainsFunc(l.checks, isCut)
}

var (
	// faultLine is a compiler's "file:line:column: what is wrong".
	faultLine = producer.NewPattern(": ", `^(?:vet: )?[^\s:]+\.\w{1,6}:\d+:\d+: `)
	// killedLine is a shell's word that a signal ended a program.
	killedLine = producer.NewPattern("killed|terminated", `^(?:.*: line \d+: +\d+ |zsh: )?(?:killed|terminated)(?:: \d+| {2,}.*)?$|\*\*\* .*\] (?:killed|terminated)`)
)

// read adds what one trimmed line says.
func (r *Report) read(line, lower string) {
	signs := r.readMarks(line, lower)
	switch {
	case signs&noTests != 0:
		signs &^= somePassed // go test says "ok" of a package in which it ran nothing
	case signs&lintPassed != 0:
		signs &^= lintFailed
	case signs&(oneFailed|onePassed|oneSkipped) != 0:
		r.countOne(signs, line)
	case line == "FAIL", strings.HasPrefix(line, "FAILED ") && strings.Contains(line, "::"):
		signs |= testsFailed
	case line == "OK" || strings.HasPrefix(line, "OK ("): // unittest and PHPUnit
		signs |= r.count(lower)
		if r.passes() > 0 {
			signs |= testsPassed
		}
	case killedLine.Matches(lower):
		signs |= killed
	case strings.Count(line, ":") > 2 && faultLine.Matches(line) && !plaintext.ContainsAny(lower, "warning", "note:"):
		signs |= fault
	case strings.ContainsAny(line, "0123456789"):
		signs |= r.count(lower) | httpStatus(lower)
	}
	r.signs |= signs
}

// countOne counts a line about a single test. Subtests are a part of their test.
func (r *Report) countOne(signs sign, line string) {
	switch {
	case strings.Contains(line, "/"):
	case signs&oneFailed != 0:
		r.failed++
	case signs&onePassed != 0:
		r.passed++
	default:
		r.skipped++
	}
}

// markIndex files the marks by their first two bytes, so that a line is read
// once and not once for each mark.
var markIndex = sync.OnceValue(func() *[1 << 12][]mark {
	index := new([1 << 12][]mark)
	for _, row := range runners {
		for _, m := range row.marks {
			slot := slotOf(m.begins + m.holds)
			index[slot] = append(index[slot], m)
		}
	}
	return index
})

func slotOf(text string) int { return int(text[0]&63)<<6 | int(text[1]&63) }

// readMarks returns the signs of a line's marks, and notes the test that it names.
func (r *Report) readMarks(line, lower string) sign {
	if strings.HasPrefix(lower, "not ok ") && plaintext.ContainsAny(lower, "# todo", "# skip") {
		return 0
	}
	var signs sign
	index := markIndex()
	for i := range max(len(lower)-1, 0) {
		for _, m := range index[slotOf(lower[i:])] {
			if m.holds != "" && strings.HasPrefix(lower[i:], m.holds) || i == 0 && m.begins != "" && strings.HasPrefix(lower, m.begins) {
				signs |= m.sign
				r.noteTest(m, line)
			}
		}
	}
	return signs
}

func (r *Report) noteTest(m mark, line string) {
	if !m.test || len(line) < len(m.begins) || len(r.failedTests) == maxFailedTests {
		return
	}
	name, isEnded := line[len(m.begins):], m.until == ""
	if !isEnded {
		name, _, isEnded = strings.Cut(name, m.until)
	}
	if number, rest, ok := strings.Cut(name, " "); ok && strings.Trim(number, "0123456789") == "" { // TAP numbers its tests
		name = strings.TrimPrefix(rest, "- ")
	}
	name = producer.Excerpt(strings.ToValidUTF8(name, ""), 200)
	// Logs begin lines with these words too, and some headings look like tests.
	if m.begins == "failed " { // pytest's reason, after the test's id, is optional
		isEnded = strings.Contains(name, "::")
	}
	isTest := isEnded && !plaintext.HasAnyPrefix(name, "Console", "Test suite failed") && !strings.Contains(name, " problem")
	isSubtest := m.sign == oneFailed && strings.Contains(name, "/")
	if isTest && !isSubtest && name != "" && !slices.Contains(r.failedTests, name) {
		r.failedTests = append(r.failedTests, name)
	}
}

// httpStatus reads the status of an HTTP response.
func httpStatus(line string) sign {
	if len(line) > 60 || len(line) > 3 && !plaintext.ContainsAny(line, "http", "status", "code") {
		return 0
	}
	for word := range strings.FieldsFuncSeq(line, func(r rune) bool { return r == ' ' || r == '=' }) {
		word = word[strings.LastIndexByte(word, ':')+1:]
		code, err := strconv.Atoi(word)
		switch {
		case err != nil || len(word) != 3 || code >= 600:
		case code >= 200 && code < 400:
			return httpGood
		default:
			return httpBad
		}
	}
	return 0
}
