package withhold

import (
	"regexp"
	"strings"
)

var (
	// assignmentLine is NAME=value, also numbered, commented out, or traced by the shell.
	assignmentLine = regexp.MustCompile(`^[\s\d:#+>-]*(export |declare -x )?[A-Z_][A-Z\d_]*=`)
	// reportLine is a line in which a test runner or a build gives a verdict or a count.
	reportLine = regexp.MustCompile(`^[\s=-]*(ok|not ok|OK|PASS(ED)?|FAIL(ED)?|SKIP|BUILD \w+|test result:)(:?\s|$)` +
		`|^\?\s.*\[no test files\]|(?i)^no tests? |\sno tests ran\b` +
		`|(^|\s)\d+ (pass(ed|ing)?|fail(ed|ing|ures?)?|skipped|tests?|errors?|examples?|problems?)\b` +
		`|(^|\s)(tests( run)?|pass(ed)?|fail(ed|ures)?|skipped|errors):? +\d{1,5}\b`)
)

// covers reports whether a line of output may be a private file's.
func (x exposure) covers(line string) bool {
	switch x {
	case assignments:
		return assignmentLine.MatchString(line)
	case allButReports:
		return assignmentLine.MatchString(line) || !reportLine.MatchString(line)
	default:
		return x == everything
	}
}

// dropLines puts one note in place of each run of lines that drops reports, and
// gives those lines to dropped.
func dropLines(text string, drops func(line string) bool, dropped func(line string)) string {
	var kept strings.Builder
	dropping := false
	for line := range strings.Lines(text) {
		bare := strings.TrimRight(line, "\r\n")
		switch {
		case bare == "" && dropping:
		case bare == "" || !drops(bare):
			if dropping {
				kept.WriteString("\n")
			}
			kept.WriteString(line)
			dropping = false
		default:
			dropped(bare)
			if !dropping {
				kept.WriteString(note)
			}
			dropping = true
		}
	}
	return kept.String()
}

// sectionStarts are the labels under which diffs, patches and head put the
// lines of one file, with how those lines start. Empty stands for any line.
var sectionStarts = []struct{ before, after, lines string }{
	{"diff --git ", "", `+- @\`},
	{"+++ ", "", `+- @\`},
	{"*** Add File: ", "", "+"},
	{"*** Update File: ", "", "+- @"},
	{"==> ", " <==", ""},
}

// sections follows the lines of an output that labels text with its file.
type sections struct {
	isPrivate func(file string) bool
	// inside says that the last label was a private file's, and lines is how
	// that file's lines start.
	inside bool
	lines  string
}

// withoutSections removes the lines of private files from the output of a
// search, or from a diff.
func (w *Withholder) withoutSections(text string) string {
	lookahead := sections{isPrivate: w.isPrivate}
	for line := range strings.Lines(text) {
		if lookahead.covers(strings.TrimRight(line, "\r\n")) {
			all := sections{isPrivate: w.isPrivate}
			return dropLines(text, all.covers, w.gate.Learn)
		}
	}
	return text
}

// covers takes the next line, and reports whether it is a private file's.
func (s *sections) covers(line string) bool {
	if line == "" {
		return false
	}
	for _, start := range sectionStarts {
		if label, ok := strings.CutPrefix(line, start.before); ok && strings.HasSuffix(label, start.after) {
			label, _, _ = strings.Cut(strings.TrimSuffix(label, start.after), "\t") // a time may follow
			s.inside = s.isPrivate(strings.Trim(label[strings.LastIndexByte(label, ' ')+1:], `"`))
			s.lines = start.lines
			return false
		}
	}
	if s.inside && (s.lines == "" || strings.Contains(s.lines, line[:1])) {
		return !strings.HasPrefix(line, "--- ")
	}
	s.inside = false
	return s.startsWithFile(line)
}

// startsWithFile reads a line of grep: FILE:text, or FILE-text around a match.
// A file's name alone heads its numbered lines.
func (s *sections) startsWithFile(line string) bool {
	const drive = len("C:")
	for i := range len(line) {
		switch b := line[i]; {
		case b == ' ' || b == '\t':
			return false
		case b == ':' && i >= drive:
			return s.isPrivate(line[:i])
		case b == '-' && i+1 < len(line) && line[i+1] <= 'Z' && s.isPrivate(line[:i]):
			return true
		}
	}
	s.inside, s.lines = s.isPrivate(line), "0123456789L" // L for "Line 3:"
	return false
}
