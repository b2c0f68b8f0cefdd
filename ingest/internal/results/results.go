// Package results reads what test runners report: JUnit XML, the output of
// `go test -json`, and TAP. Unlike a log, such a file is read whole or not at
// all, because the part that is missing may be the failure.
package results

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"clearai/ingest/event"
	"clearai/ingest/internal/format"
	"clearai/ingest/plaintext"
)

// Report is the content of one results file.
type Report struct {
	Format string
	Tests  []event.Test
}

// ErrNoTest says that a file is sound but reports no test.
var ErrNoTest = errors.New("holds no test")

// line is a line of the file, and its number from 1.
type line struct {
	number int
	text   string
}

// forms are recognised by the first line that belongs to one of them, so that
// what a package manager prints before the report does no harm.
var forms = []struct {
	name   string
	begins *regexp.Regexp
	parse  func(lines []line, first int) ([]event.Test, error)
}{
	{"JUnit XML", regexp.MustCompile(`^\s*<(\?xml|!--|testsuite)`), parseJUnit},
	{"go test -json", regexp.MustCompile(`^\s*\{.*"Action"\s*:`), parseGoTest},
	// In "ok", a tab and a package, go test's plain output looks like TAP.
	{"TAP", regexp.MustCompile(`^\s*(TAP version \d|1\.\.\d|(not )?ok( [^ \t]|$)|Bail out!)`), parseTAP},
}

// escapeReference is how a runner may write the escape character in XML.
var escapeReference = regexp.MustCompile(`&#27;|&#x0*1[bB];`)

// Read returns the tests of a results file. It fails for a file that is in no
// known form, is cut short or holds no test.
func Read(in format.Input) (Report, error) {
	lines, err := readLines(in)
	if err != nil {
		return Report{}, err
	}
	for i, l := range lines {
		for _, form := range forms {
			if !form.begins.MatchString(l.text) {
				continue
			}
			tests, err := form.parse(lines, i)
			if err == nil && len(tests) == 0 {
				err = fmt.Errorf("it is %s, but %w", form.name, ErrNoTest)
			}
			return Report{Format: form.name, Tests: tests}, err
		}
	}
	if len(lines) == 0 {
		return Report{}, errors.New("it is empty")
	}
	return Report{}, errors.New("it is not JUnit XML, the output of `go test -json`, or TAP")
}

func readLines(in format.Input) ([]line, error) {
	stored, err := in.Open()
	if err != nil {
		return nil, err
	}
	defer stored.Close()
	var lines []line
	for stored.Next() {
		l := stored.Line()
		if l.Problem != nil {
			return nil, fmt.Errorf("line %d: %s", l.Number, l.Problem)
		}
		lines = append(lines, line{l.Number, plain(strings.ReplaceAll(string(l.Bytes), "\u00a0", " "))})
	}
	return lines, nil
}

// plain removes the colours and control characters that runners leave in their reports. XML forbids them.
func plain(text string) string {
	if strings.Contains(text, "&#") {
		text = escapeReference.ReplaceAllString(text, "\x1b")
	}
	return strings.Map(func(r rune) rune {
		if r < ' ' && r != '\t' && r != '\n' && r != '\r' {
			return -1
		}
		return r
	}, plaintext.WithoutEscapes(text))
}

func cutShort(at int, why string) error {
	return fmt.Errorf("line %d: it is cut short: %s", at, why)
}
