package graph

import (
	"bytes"
	"fmt"
	"strings"
)

// dotEscaper keeps text inert in a quoted string. Graphviz reads backslashes as
// commands, such as \N for the node's name, and decodes HTML entities.
var dotEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;", "<", "&lt;", ">", "&gt;", "\n", `\n`)

func quote(s string) string { return `"` + dotEscaper.Replace(s) + `"` }

// dot returns the graph in Graphviz's language, for other programs to draw or
// query. Nodes are named by their index, so that no name comes from a log;
// the attribute id holds a term's key, and source_id the id that its producer gave it.
func dot(g *graph, root string) []byte {
	var b bytes.Buffer
	fmt.Fprintf(&b, "digraph %s {\n", quote(clean(g.title)))
	b.WriteString("  graph [rankdir=LR];\n  node [shape=box, fontname=\"sans-serif\", fontsize=13];\n  edge [fontname=\"sans-serif\", fontsize=11];\n")
	attribute := func(name, value string) {
		if value != "" {
			b.WriteString(", " + name + "=" + quote(clean(value)))
		}
	}
	link := func(href string) {
		if href != "" {
			b.WriteString(", URL=" + quote(root+href))
		}
		b.WriteString("];\n")
	}
	for i, n := range g.nodes {
		text := shorten(clean(n.label), 1, 200)
		if note := shorten(clean(n.note), 1, 200); note != "" {
			text += "\n" + note
		}
		style := n.mark.pen().dot
		if corner(n.kind) > 0 {
			style += ",rounded"
		}
		fmt.Fprintf(&b, "  n%d [label=%s, class=%s, style=%s", i, quote(text), quote(n.kind), quote(style))
		if n.name != "" {
			attribute("id", n.id)
			attribute("source_id", n.name)
		}
		attribute("scope", n.scope)
		link(n.href)
	}
	for _, e := range g.edges {
		fmt.Fprintf(&b, "  n%d -> n%d [label=%s, style=%s", e.from, e.to, quote(clean(e.label)), e.mark.pen().dot)
		if e.mark == structural {
			b.WriteString(", arrowhead=empty")
		}
		if e.claim != nil {
			attribute("standing", string(e.claim.Standing))
			attribute("scope", e.claim.Scope)
		}
		link(e.href)
	}
	b.WriteString("}\n")
	return b.Bytes()
}
