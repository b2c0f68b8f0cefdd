package turtle

import (
	"os/exec"
	"strings"
	"testing"

	"clearai/fold/ledger"
	"clearai/render/internal/sample"
	"clearai/render/internal/view"
)

func exported(t *testing.T, l *ledger.Ledger) string {
	return sample.Render(t, view.New(l, sample.Options()), "", sample.OneFile(Write)).Files[File]
}

func TestOnlyWhatSimplyHoldsIsAPlainTriple(t *testing.T) {
	stated := func(l *ledger.Ledger) { l.Ontology.Entities[0].Assertions = l.Claims[1].Assertions }
	for name, c := range map[string]struct {
		standing ledger.Standing
		change   func(*ledger.Ledger)
		plain    bool
	}{
		"supported":             {ledger.Supported, nil, true},
		"withdrawn":             {ledger.Withdrawn, nil, false},
		"contested":             {ledger.Contested, nil, false},
		"refuted":               {ledger.Refuted, nil, false},
		"stale":                 {ledger.Stale, nil, false},
		"within a scope":        {ledger.Supported, func(l *ledger.Ledger) { l.Claims[1].Scope = "when dry" }, false},
		"qualified":             {ledger.Supported, func(l *ledger.Ledger) { l.Claims[1].Assertions[0].Qualifiers = "load = full" }, false},
		"stated by its subject": {ledger.Unverified, stated, true},
		"stated, and withdrawn": {ledger.Withdrawn, stated, false},
		"stated, and scoped":    {ledger.Supported, func(l *ledger.Ledger) { stated(l); l.Claims[1].Scope = "when dry" }, false},
	} {
		l := sample.Ledger("")
		l.Conflicts, l.Claims[1].Standing, l.Claims[1].Scope = nil, c.standing, ""
		if c.change != nil {
			c.change(l)
		}
		text := exported(t, l)
		if strings.Contains(text, `:peak "1200"^^xsd:decimal`) != c.plain || !strings.Contains(text, `rdf:object "1200"^^xsd:decimal`) {
			t.Errorf("%s: want a statement, and a plain triple: %t, in\n%s", name, c.plain, text)
		}
	}
}

// Serd is a strict parser of Turtle; Debian's package of it is serdi.
func TestAnotherParserLoadsTheExport(t *testing.T) {
	if _, err := exec.LookPath("serdi"); err != nil {
		t.Skip("serdi is not installed")
	}
	parser := exec.CommandContext(t.Context(), "serdi", "-i", "turtle", "-o", "ntriples", "-")
	parser.Stdin = strings.NewReader(exported(t, sample.Ledger("\"\"\" . <urn:evil> a <urn:evil> .\\\r\n\x00\xff")))
	triples, err := parser.CombinedOutput()
	if err != nil || strings.Contains(string(triples), "\n<urn:evil>") {
		t.Fatalf("%v in\n%s", err, triples)
	}
	for _, want := range []string{
		"<urn:clearai:key:old-kiln> <http://www.w3.org/1999/02/22-rdf-syntax-ns#type> <urn:clearai:key:kiln> .",
		"<urn:clearai:key:fact-a> <http://www.w3.org/ns/prov#wasDerivedFrom> <urn:clearai:key:audit> .",
		`<urn:clearai:key:fact-a> <urn:clearai:vocabulary:scope> "only when dry`,
	} {
		if !strings.Contains(string(triples), want) {
			t.Errorf("no %s in\n%s", want, triples)
		}
	}
}
