package report

import (
	"encoding/xml"
	"io"
	"strings"
	"time"

	"clearai/render/internal/markdown"
)

// junitSuite has every part that the strictest schema, that of Ant, requires.
type junitSuite struct {
	Name       string      `xml:"name,attr"`
	Package    string      `xml:"package,attr"`
	ID         int         `xml:"id,attr"`
	Timestamp  string      `xml:"timestamp,attr"`
	Hostname   string      `xml:"hostname,attr"`
	Tests      int         `xml:"tests,attr"`
	Failures   int         `xml:"failures,attr"`
	Errors     int         `xml:"errors,attr"`
	Skipped    int         `xml:"skipped,attr"`
	Time       int         `xml:"time,attr"`
	Properties struct{}    `xml:"properties"`
	Cases      []junitCase `xml:"testcase"`
	Out        string      `xml:"system-out"`
	Err        string      `xml:"system-err"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	Time    int           `xml:"time,attr"`
	Failure *junitMessage `xml:"failure"`
	Skipped *junitMessage `xml:"skipped"`
}

type junitMessage struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr,omitempty"`
	Text    string `xml:",chardata"`
}

// junit writes a failed case for each finding that fails the gate, a skipped one
// for each other finding, and a passed one for each rule that found nothing.
func (r report) junit(w io.Writer, failOn string) error {
	suite := junitSuite{Name: "clearai check", Package: "clearai", Hostname: "localhost"}
	advice, found := map[string]string{}, map[string]bool{}
	for _, rule := range r.Rules {
		advice[rule.Name] = rule.Advice
	}
	var latest int64 // the report has no clock of its own
	for _, f := range r.Findings {
		found[f.Rule] = true
		latest = max(latest, f.At.Time)
		c := junitCase{Name: markdown.Cut(f.Message, 120) + " (" + f.Key + ")", Class: "clearai." + f.Rule}
		switch {
		case f.Waiver != nil:
			c.Skipped = &junitMessage{Message: r.waiver(f.Waiver)}
			suite.Skipped++
		case !f.Fails(failOn):
			c.Skipped = &junitMessage{Message: f.Severity + ": " + r.message(f)}
			suite.Skipped++
		default:
			// GitLab shows a failure's body, and not its message attribute.
			body := strings.TrimSpace(r.message(f) + "\n" + place(f.At) + "\n" + advice[f.Rule])
			c.Failure = &junitMessage{r.message(f), f.Severity, body}
			suite.Failures++
		}
		suite.Cases = append(suite.Cases, c)
	}
	for _, rule := range r.Rules {
		if !found[rule.Name] {
			suite.Cases = append(suite.Cases, junitCase{Name: rule.Name, Class: "clearai." + rule.Name})
		}
	}
	suite.Tests = len(suite.Cases)
	suite.Timestamp = time.UnixMilli(latest).UTC().Format("2006-01-02T15:04:05")
	data, err := xml.MarshalIndent(struct {
		XMLName xml.Name   `xml:"testsuites"`
		Suite   junitSuite `xml:"testsuite"`
	}{Suite: suite}, "", "  ")
	if err != nil {
		return err
	}
	_, err = io.WriteString(w, xml.Header+string(data)+"\n")
	return err
}
