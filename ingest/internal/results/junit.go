package results

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"clearai/ingest/event"
)

// junitCase is a testcase element. Surefire's flakyFailure marks a test that
// passed when it was tried again, and so is not looked at.
type junitCase struct {
	Name     string      `xml:"name,attr"`
	Class    string      `xml:"classname,attr"`
	File     string      `xml:"file,attr"`
	Status   string      `xml:"status,attr"`
	Failures []junitNote `xml:"failure"`
	Errors   []junitNote `xml:"error"`
	Skipped  *junitNote  `xml:"skipped"`
}

type junitNote struct {
	Type    string `xml:"type,attr"`
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

func (n junitNote) message() string { return cmp.Or(n.Message, strings.TrimSpace(n.Text)) }

// junitSuite is an element that encloses test cases.
type junitSuite struct{ name, file string }

// parseJUnit counts the cases. The totals that suites state are often wrong.
func parseJUnit(lines []line, first int) ([]event.Test, error) {
	lines = lines[first:]
	var text strings.Builder
	for _, l := range lines {
		text.WriteString(l.text + "\n")
	}
	decoder := xml.NewDecoder(strings.NewReader(text.String()))
	// The lines are UTF-8 by now, whatever the declaration says.
	decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	var tests []event.Test
	suites := []junitSuite{{}}
	for {
		offset, _ := decoder.InputPos()
		at := min(lines[0].number+offset-1, lines[len(lines)-1].number)
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return tests, nil
		}
		suite := suites[len(suites)-1]
		switch element := token.(type) {
		case xml.EndElement:
			suites = suites[:len(suites)-1]
		case xml.StartElement:
			var c junitCase
			switch element.Name.Local {
			case "testsuites", "testsuite":
				suites = append(suites, junitSuite{cmp.Or(attribute(element, "name"), suite.name), cmp.Or(attribute(element, "file"), suite.file)})
			case "testcase":
				err = decoder.DecodeElement(&c, &element)
				tests = append(tests, c.test(suite, at))
			case "failure", "error": // of the suite itself, as when its set-up fails
				c.Name = suite.name
				c.Errors = make([]junitNote, 1)
				err = decoder.DecodeElement(&c.Errors[0], &element)
				tests = append(tests, c.test(suite, at))
			default:
				err = decoder.Skip()
			}
		}
		if err != nil {
			return nil, junitError(err, lines)
		}
	}
}

func junitError(err error, lines []line) error {
	syntax, ok := errors.AsType[*xml.SyntaxError](err)
	switch {
	case !ok:
		return fmt.Errorf("it is not valid XML: %w", err)
	case strings.HasPrefix(syntax.Msg, "unexpected EOF"):
		return cutShort(lines[len(lines)-1].number, "an element is not closed")
	}
	return fmt.Errorf("line %d: it is not valid XML: %s", lines[0].number+syntax.Line-1, syntax.Msg)
}

func attribute(element xml.StartElement, name string) string {
	for _, a := range element.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

func (c junitCase) test(suite junitSuite, at int) event.Test {
	t := event.Test{Name: c.Name, Suite: cmp.Or(c.Class, suite.name), File: cmp.Or(c.File, suite.file), Outcome: event.TestPassed, Line: at}
	if c.Class == "test" { // Node gives every case this class
		t.Suite = suite.name
	}
	failures := slices.Concat(c.Failures, c.Errors)
	status := strings.ToLower(c.Status)
	switch {
	case c.Skipped != nil && c.Skipped.Type == "todo": // Node adds the failure that was expected
		t.Outcome = event.TestSkipped
	case len(failures) > 0:
		t.Outcome = event.TestFailed
		t.Message = failures[0].message()
	case slices.Contains([]string{"fail", "failed", "error"}, status):
		t.Outcome = event.TestFailed
	case c.Skipped != nil || slices.Contains([]string{"notrun", "disabled", "skipped"}, status):
		t.Outcome = event.TestSkipped
	}
	return t
}
