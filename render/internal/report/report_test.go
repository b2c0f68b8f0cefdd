package report

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"io"
	"strings"
	"testing"

	"github.com/sebdah/goldie/v2"

	"clearai/fold/ledger"
	"clearai/render/internal/sample"
	"clearai/render/internal/view"
)

var formats = []string{"text", "json", "markdown", "junit", "sarif"}

func write(t *testing.T, format string, findings []ledger.Finding) []byte {
	t.Helper()
	var b bytes.Buffer
	if err := Write(&b, format, ledger.Verdict{FailOn: ledger.Warning, Findings: findings}, ".", sample.Options()); err != nil {
		t.Fatal(err)
	}
	return b.Bytes()
}

func TestFormats(t *testing.T) {
	for _, format := range formats {
		goldie.New(t).Assert(t, format, write(t, format, sample.Ledger("").Findings))
		if empty := write(t, format, nil); len(empty) == 0 || bytes.Contains(empty, []byte("null")) {
			t.Errorf("%s with no findings:\n%s", format, empty)
		}
	}
	if err := Write(io.Discard, "csv", ledger.Verdict{}, ".", sample.Options()); err == nil {
		t.Error("an unknown format was accepted")
	}
}

func TestLogTextIsInert(t *testing.T) {
	findings := sample.Ledger("\x1b[2J\x00\u009b\u202e\r\n::error::</failure>]]><script>[a](b)").Findings
	for _, format := range formats {
		out := string(write(t, format, findings))
		if strings.ContainsAny(out, "\x1b\x00\r\u009b\u202e") || strings.Contains(out, "\n::") || format != "text" && strings.Contains(out, "<script") {
			t.Errorf("%s:\n%s", format, out)
		}
	}
	var suites struct {
		Cases []junitCase `xml:"testsuite>testcase"`
	}
	if err := xml.Unmarshal(write(t, "junit", findings), &suites); err != nil || len(suites.Cases) != 4 {
		t.Errorf("%d cases, error %v", len(suites.Cases), err)
	}
	var again struct{ Findings []ledger.Finding }
	if err := json.Unmarshal(write(t, "json", findings), &again); err != nil || again.Findings[0].Message != findings[0].Message {
		t.Errorf("JSON changed a message: %v", err)
	}
}

func TestBadge(t *testing.T) {
	l := sample.Ledger("")
	goldie.New(t).Assert(t, "badge", sample.Render(t, view.New(l, sample.Options()), "", sample.OneFile(Badge)).Archive())
	expect := func(message, colour string) {
		t.Helper()
		if m, c := status(view.New(l, sample.Options())); m != message || c != colour {
			t.Errorf("got %s in %s, want %s in %s", m, c, message, colour)
		}
	}
	l.Findings[0].Severity = ledger.Warning
	expect("1 warning", amber)
	l.Findings = l.Findings[1:]
	expect("0 of 4 supported", grey)
	l.Claims = []ledger.Claim{{Standing: ledger.Supported}, {Standing: ledger.Withdrawn}}
	expect("1 of 1 supported", green)
	l.Claims = nil
	expect("no claims", grey)
}
