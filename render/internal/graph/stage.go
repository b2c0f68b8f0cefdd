package graph

import (
	"bytes"
	"context"
	"errors"

	"clearai/fold/ledger"
	"clearai/ingest/plaintext"
	"clearai/render/internal/view"
)

// Figure is a drawing of the whole project.
type Figure struct {
	Name  string // ontology or entities
	Title string
	// Caption says what an overview leaves out; it is empty for a whole graph.
	Caption  string
	SVG, DOT string // addresses
	// Inline is the svg element, for a page one folder below the site's root.
	// It is nil when there is nothing to draw.
	Inline []byte
}

// At returns Inline for a page that reaches the site's root by root.
func (f Figure) At(root string) []byte {
	// Quotes in text are escaped, so only attributes match.
	return bytes.ReplaceAll(f.Inline, []byte(` href="../`), []byte(` href="`+root))
}

// Write writes graphs/. It returns the ontology graph and the entity graph, for a page to show.
func Write(ctx context.Context, v *view.View, out view.Output) ([]Figure, error) {
	var figures []Figure
	k := view.Once(v, indexKnowledge)
	for _, whole := range []struct {
		name     string
		graph    *graph
		overview func(*view.View, *graph) *graph
	}{{"ontology", k.ontology, ontologyOverview}, {"entities", k.entities, entityOverview}} {
		shown := whole.graph
		if !fitsWhole(shown) {
			shown = whole.overview(v, shown)
		}
		written, err := writeWhole(v, out, whole.name, whole.graph, shown)
		if err != nil {
			return nil, err
		}
		figures = append(figures, written)
	}
	for i := range v.Claims {
		if err := errors.Join(ctx.Err(), writeProvenance(v, out, &v.Claims[i])); err != nil {
			return nil, err
		}
	}
	return figures, nil
}

// writeWhole writes all of a graph as DOT, and what is shown of it as SVG.
func writeWhole(v *view.View, out view.Output, name string, whole, shown *graph) (Figure, error) {
	const root = "../"
	written := Figure{Name: name, Title: whole.title, Caption: shown.caption, SVG: "graphs/" + name + ".svg", DOT: "graphs/" + name + ".dot"}
	if err := out.Write(written.DOT, dot(whole, root)); err != nil {
		return written, err
	}
	if len(shown.nodes) == 0 {
		empty := &graph{title: whole.title, nodes: []node{{kind: kindMore, label: v.T("graph.empty")}}}
		return written, out.Write(written.SVG, file(empty, inColumns(empty), root))
	}
	stamp := plaintext.SHA256(append(dot(shown, root), shown.caption...))
	var err error
	written.Inline, err = out.Unit(written.SVG, stamp, func(out view.Output) ([]byte, error) {
		l, err := inParts(shown)
		if err != nil {
			return nil, err
		}
		// A page sets the caption as text; the file has to carry its own.
		return svg(shown, l, root), out.Write(written.SVG, file(shown, l, root))
	})
	return written, err
}

// ProvenanceFile returns the address, without .svg or .dot, of the files that
// hold a claim's provenance graph. Completion claims, of which a project has
// thousands, have the graph on their page only, and give "".
func ProvenanceFile(c *ledger.Claim) string {
	if c.Kind == ledger.ClaimCompletion {
		return ""
	}
	return "graphs/claims/" + c.Key
}

func writeProvenance(v *view.View, out view.Output, c *ledger.Claim) error {
	const root = "../../"
	name := ProvenanceFile(c)
	if name == "" {
		return nil
	}
	g := provenance(v, c)
	return errors.Join(out.Write(name+".svg", file(g, inColumns(g), root)), out.Write(name+".dot", dot(g, root)))
}
