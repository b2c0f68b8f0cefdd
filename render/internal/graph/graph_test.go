package graph

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os/exec"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/sebdah/goldie/v2"

	"clearai/fold/ledger"
	"clearai/render/internal/view"
)

func write(t testing.TB, v *view.View, out *files) *files {
	t.Helper()
	figures, err := Write(t.Context(), v, out)
	if err != nil {
		t.Fatal(err)
	}
	out.figures = figures
	return out
}

// inspect parses an SVG, holds it to the content security policy, and returns
// its text and its links.
func inspect(t testing.TB, data []byte) (text string, links []string) {
	t.Helper()
	elements := []string{"svg", "g", "a", "rect", "path", "polygon", "text", "title"}
	for d := xml.NewDecoder(bytes.NewReader(data)); ; {
		token, err := d.Token()
		if errors.Is(err, io.EOF) {
			return text, links
		} else if err != nil {
			t.Fatalf("%v in\n%s", err, data)
		}
		switch token := token.(type) {
		case xml.CharData:
			text += string(token) + "\n"
		case xml.StartElement:
			if !slices.Contains(elements, token.Name.Local) {
				t.Errorf("unexpected element %s", token.Name.Local)
			}
			for _, a := range token.Attr {
				if name := a.Name.Local; name == "style" || name == "id" || strings.HasPrefix(name, "on") {
					t.Errorf("unexpected attribute %s", name)
				} else if name == "href" {
					links = append(links, a.Value)
				}
			}
		}
	}
}

func wantAll(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("%q is missing from\n%s", want, text)
		}
	}
}

func TestGolden(t *testing.T) {
	v := viewOf(pumps(), "en")
	out := write(t, v, newFiles())
	golden := goldie.New(t, goldie.WithNameSuffix(""))
	for _, name := range []string{"ontology", "entities", "claims/claim-f1"} {
		for _, ext := range []string{".svg", ".dot"} {
			golden.Assert(t, strings.TrimPrefix(name, "claims/")+ext, out.data["graphs/"+name+ext])
		}
	}
	golden.Assert(t, "neighbourhood.svg", Neighbourhood(v, "entity-p1", "../"))
	golden.Assert(t, "neighbourhood-zh.svg", Neighbourhood(viewOf(pumps(), "zh"), "concept-pump", "../"))
}

func TestStatesReadWithoutColour(t *testing.T) {
	text, links := inspect(t, write(t, viewOf(pumps(), "en"), newFiles()).data["graphs/entities.svg"])
	wantAll(t, text, "质量 · L3 · ≠ Conflict", "质量 · L3 · ⊘ Withdrawn", "part of")
	wantAll(t, strings.Join(links, " "), "../ontology/entity-p1.html", "../claims/claim-f3.html")
}

func TestProvenanceLeadsFromGoalToLog(t *testing.T) {
	v := viewOf(pumps(), "en")
	text, links := inspect(t, Provenance(v, v.ClaimOf["claim-f1"], "../"))
	wantAll(t, text, "≠ Contested · L3", "✓ Supports · L3", "↻ Stale", "? Inconclusive · L1", "Line 21")
	wantAll(t, strings.Join(links, " "), "../tasks/task-1.html", "../conflicts/conflict-1.html", "../transcripts/session-1.html#L21")
}

func TestRefutationIsNeverLeftOut(t *testing.T) {
	l := pumps()
	for i := range 40 {
		e := ledger.Evidence{Key: fmt.Sprint("evidence-x", i), Verdict: ledger.Support, Title: "agrees"}
		if i == 39 {
			e.Verdict, e.Title = ledger.Refute, "disagrees"
		}
		l.Evidence, l.Claims[1].Evidence = append(l.Evidence, e), append(l.Claims[1].Evidence, e.Key)
	}
	text, _ := inspect(t, Provenance(viewOf(l, "en"), &l.Claims[1], ""))
	wantAll(t, text, "disagrees", "27 more")
}

func TestNothingToDraw(t *testing.T) {
	v := viewOf(&ledger.Ledger{Claims: []ledger.Claim{{Key: "claim-1", Kind: ledger.ClaimCompletion}}}, "en")
	out := write(t, v, newFiles())
	text, _ := inspect(t, out.data["graphs/ontology.svg"])
	wantAll(t, text, "Nothing recorded")
	if len(out.data) != 4 || len(out.figures) != 2 || out.figures[0].Inline != nil {
		t.Errorf("wrote %d files and %d graphs", len(out.data), len(out.figures))
	}
	if Provenance(v, &v.Claims[0], "") != nil || Neighbourhood(v, "claim-1", "") != nil || Neighbourhood(viewOf(pumps(), "en"), "concept-machine", "") != nil {
		t.Error("drew a graph with no edge")
	}
}

// labelled puts one text into every field that a log can fill.
func labelled(text string) *ledger.Ledger {
	l := pumps()
	l.Tasks[0].Title, l.Claims[0].Text, l.Claims[0].Level, l.Evidence[0].Title, l.Conflicts[0].Title = text, text, text, text, text
	l.Claims[0].Assertions[0].Value, l.Sessions[0].Title = text, text
	l.Ontology.Concepts[0].Label, l.Ontology.Concepts[1].ID, l.Ontology.Predicates[0].Label, l.Ontology.Entities[0].Label = text, text, text, text
	return l
}

const hostile = `"];x[URL="javascript:1"]\N<script>&lt;]]>` + "\x00\u202e\n\\"

func TestGraphvizDrawsTheDOTFilesAsText(t *testing.T) {
	if _, err := exec.LookPath("dot"); err != nil {
		t.Skip(err)
	}
	for _, l := range []*ledger.Ledger{{}, labelled(hostile)} {
		for name, data := range write(t, viewOf(l, "en"), newFiles()).data {
			if !strings.HasSuffix(name, ".dot") {
				continue
			}
			cmd := exec.Command("dot", "-Tsvg")
			cmd.Stdin = bytes.NewReader(data)
			drawn, err := cmd.Output()
			if err != nil || bytes.Contains(drawn, []byte(`href="javascript`)) || bytes.Contains(drawn, []byte("<script")) {
				t.Errorf("%s: %v\n%s", name, err, drawn)
			}
		}
	}
}

func TestLogTextIsInert(t *testing.T) {
	for name, data := range write(t, viewOf(labelled(hostile), "en"), newFiles()).data {
		if strings.HasSuffix(name, ".dot") {
			continue
		}
		text, links := inspect(t, data)
		wantAll(t, text, `\N<script>&lt;]]>`)
		if i := slices.IndexFunc(links, func(link string) bool { return !strings.HasPrefix(link, "../") }); i >= 0 {
			t.Errorf("%s links to %s", name, links[i])
		}
	}
}

func FuzzLabels(f *testing.F) {
	for _, seed := range []string{"", `<a href="x">`, "很长的中文标签，带有 Latin words 和标点。", "\xff\ufffe", strings.Repeat("w", 400)} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		v := viewOf(labelled(text), "en")
		inspect(t, Provenance(v, &v.Claims[0], ""))
		inspect(t, Neighbourhood(v, "entity-p1", ""))
	})
}

func TestWrap(t *testing.T) {
	for text, want := range map[string]string{
		"short": "short",
		"The north pump weighs twelve kilograms when dry": "The north pump weighs|twelve kilograms when dry",
		"一二三四五六七八九十一二三四，五六":                               "一二三四五六七八九十一二三|四，五六",
		strings.Repeat("泵", 60):                           strings.Repeat("泵", 14) + "|" + strings.Repeat("泵", 14) + "|" + strings.Repeat("泵", 13) + "…",
	} {
		if got := strings.Join(wrap(text), "|"); got != want {
			t.Errorf("wrap(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestBoxesStayApart(t *testing.T) {
	v := viewOf(large(40, 60), "en")
	k := view.Once(v, indexKnowledge)
	placed, err := inParts(k.ontology)
	if err != nil {
		t.Fatal(err)
	}
	for i, r := range placed.routes {
		half := textWidth(k.ontology.edges[i].label, noteSize) / 2
		for _, b := range placed.boxes {
			if math.Abs(r.label.x-b.x) < half+b.w/2 && math.Abs(r.label.y-b.y) < b.h/2 {
				t.Errorf("the label %q lies on %v", k.ontology.edges[i].label, b.lines)
			}
		}
	}
	small := viewOf(pumps(), "en")
	for _, l := range []layout{placed, inColumns(neighbourhood(v, "concept-c0")), inColumns(provenance(small, &small.Claims[0]))} {
		for i, a := range l.boxes {
			if a.x-a.w/2 < -1 || a.y-a.h/2 < -1 || a.x+a.w/2 > l.w+1 || a.y+a.h/2 > l.h+1 {
				t.Errorf("%v leaves the drawing", a.lines)
			}
			for _, b := range l.boxes[:i] {
				if math.Abs(a.x-b.x) < (a.w+b.w)/2 && math.Abs(a.y-b.y) < (a.h+b.h)/2 {
					t.Errorf("%v overlaps %v", a.lines, b.lines)
				}
			}
		}
		if slices.ContainsFunc(l.routes, func(r route) bool { return len(r.path)%3 != 1 }) {
			t.Error("an edge has no route")
		}
	}
}

func TestAnyGraphIsLaidOutTheSameEachTime(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 100 {
		g := &graph{}
		size := 1 + random.IntN(25)
		for range size {
			g.add(node{label: strings.Repeat("w ", random.IntN(20))})
		}
		for range random.IntN(2 * size) { // with loops, cycles and parallel edges
			g.edges = append(g.edges, edge{from: random.IntN(size), to: random.IntN(size), label: strings.Repeat("x", random.IntN(3)*6)})
		}
		first, err := inParts(g)
		second, _ := inParts(g)
		if err != nil || !reflect.DeepEqual(first, second) { // NaN equals nothing
			t.Fatalf("%+v: %v", g.edges, err)
		}
	}
}

func TestLargeGraphsBecomeOverviews(t *testing.T) {
	v := viewOf(large(500, 5000), "en")
	out := write(t, v, newFiles())
	ontology, _ := inspect(t, out.data["graphs/ontology.svg"])
	wantAll(t, ontology, "Overview: 60 of 500 nodes", "more below it")
	entities, links := inspect(t, out.data["graphs/entities.svg"])
	wantAll(t, entities, "5,000 entities, grouped by type", "≠ 1 in conflict")
	wantAll(t, strings.Join(links, " "), "entity-e7.html")
	if n := bytes.Count(out.data["graphs/entities.dot"], []byte(`class="entity"`)); n != 5000 {
		t.Errorf("the DOT file has %d entities", n)
	}
	if Neighbourhood(v, "entity-e4999", "") == nil {
		t.Error("an entity outside the overview has no neighbourhood")
	}
}

func TestUnchangedGraphsAreNotLaidOutAgain(t *testing.T) {
	out := write(t, viewOf(pumps(), "en"), newFiles())
	changed := pumps()
	changed.Ontology.Entities[1].Label = "Spare pump"
	v := viewOf(changed, "en")
	if write(t, v, out); out.produced != 3 {
		t.Errorf("laid out %d graphs, want 3", out.produced)
	}
	_, links := inspect(t, out.figures[0].At(""))
	if len(links) == 0 || !strings.HasPrefix(links[0], "ontology/") {
		t.Errorf("links from the root: %v", links)
	}
}

// BenchmarkLargeProject draws both overviews, both DOT files and the
// neighbourhood of each of 500 concepts and 5,000 entities.
func BenchmarkLargeProject(b *testing.B) {
	l := large(500, 5000)
	for b.Loop() {
		v := viewOf(l, "en")
		write(b, v, newFiles())
		for key := range v.ConceptOf {
			Neighbourhood(v, key, "../")
		}
		for key := range v.EntityOf {
			Neighbourhood(v, key, "../")
		}
	}
}
