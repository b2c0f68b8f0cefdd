package diffreport

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/sebdah/goldie/v2"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer/html"

	"clearai/fold/ledger"
)

func written(t *testing.T, format string, d ledger.Diff) []byte {
	t.Helper()
	var b bytes.Buffer
	if err := Write(&b, format, "en", d); err != nil {
		t.Fatal(err)
	}
	return b.Bytes()
}

func TestGolden(t *testing.T) {
	at := ledger.Ref{Source: "truth-table.yaml", Line: 12}
	d := ledger.Diff{Schema: 1, Old: "v1", New: "v2", Changes: []ledger.Change{
		{Subject: "row", ID: "soak", Change: "status", From: "implemented", To: "partial", Regression: true, Title: "保温计时", Note: "The status fell from implemented to partial.", At: at},
		{Subject: "row", ID: "ramp", Change: "edited", From: "implemented", To: "implemented", Regression: true, Title: "The ramp is limited", Note: "An anchor broke: limitRamp does not occur in ramp.go.", At: at},
		{Subject: "claim", ID: "f-1", Change: "added", To: "supported", Gain: true, Title: "Cone 6 is enough."},
		{Subject: "row", ID: "door", Change: "removed", From: "implemented", Title: "The door locks", Acknowledged: "The kiln does it now."},
		{Subject: "row", ID: "alarm", Change: "renamed", From: "bell", To: "alarm", Guess: true, Note: "Changed: trigger.",
			Words:  []ledger.Span{{Op: "same", Text: "The alarm "}, {Op: "removed", Text: "never"}, {Op: "added", Text: "always"}, {Op: "same", Text: " rings"}},
			Fields: []ledger.FieldChange{{Name: "trigger", Change: "edited", From: "1300 °C", To: "1250 °C"}}},
		{Subject: "row", ID: "*", Change: "edited", Note: "The field owner was dropped from 3 of 4 rows.", Rows: []string{"soak", "ramp", "alarm"}, At: at},
	}}
	g := goldie.New(t, goldie.WithDiffEngine(goldie.ClassicDiff))
	for _, format := range []string{"text", "markdown", "json", "html"} {
		g.Assert(t, format, written(t, format, d))
	}
}

func TestTextFromALogIsInert(t *testing.T) {
	const s = "</details><script>x</script> ![a](https://e.org/a.png) [b](javascript:c) `` \x1b[2J\u009b\u202e\n# forged"
	d := ledger.Diff{Old: s, New: s, Changes: []ledger.Change{{
		Subject: s, ID: s, Change: "status", From: s, To: s, Regression: true, Title: s, Note: s, Acknowledged: s, At: ledger.Ref{Source: s},
		Words: []ledger.Span{{Op: "added", Text: s}, {Op: s, Text: s}}, Fields: []ledger.FieldChange{{Name: s, From: s, To: s}},
	}}}
	var comment bytes.Buffer
	parser := goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(html.WithUnsafe()))
	if err := parser.Convert(written(t, "markdown", d), &comment); err != nil {
		t.Fatal(err)
	}
	controls, markup := []string{"\x1b", "\u009b", "\u202e"}, []string{"<script", "<img", "<a ", "</details><"}
	for output, forbidden := range map[string][]string{
		string(written(t, "text", d)): append(controls, "\n#"), string(written(t, "json", d)): controls,
		string(written(t, "html", d)): slices.Concat(controls, markup), comment.String(): slices.Concat(controls, markup, []string{"<h1"}),
	} {
		for _, text := range forbidden {
			if strings.Contains(output, text) {
				t.Errorf("%q is in the output that starts %.30q", text, output)
			}
		}
	}
}

func TestMarkdownFitsInAComment(t *testing.T) {
	long := strings.Repeat("*很长* ", 500)
	changes := []ledger.Change{{ID: long, Title: long, Note: long, Regression: true}, {ID: long, Title: long, Gain: true}, {ID: long, Note: long}}
	out := written(t, "markdown", ledger.Diff{Changes: slices.Repeat(changes, 1000)})
	if len(out) > 65536 || !bytes.Contains(out, []byte("1,000 regressions")) || bytes.Count(out, []byte(" more\n")) != 3 {
		t.Errorf("%d bytes:\n%.500s", len(out), out)
	}
}
