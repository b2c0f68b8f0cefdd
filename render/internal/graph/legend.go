package graph

import (
	"cmp"
	"strings"

	"clearai/render/internal/view"
)

// Legend returns a paragraph of HTML that shows and names each kind of line in
// a drawing. Its labels are graph.line-<mark>.
func Legend(v *view.View, drawing string) []byte {
	c := &canvas{}
	for _, m := range []mark{supported, unverified, stale, contested, refuted, withdrawn, structural, plain} {
		if !strings.Contains(drawing, `"`+strings.TrimSpace("edge "+string(m))+`"`) {
			continue
		}
		c.raw(`<span><svg width="44" height="10" aria-hidden="true">`)
		c.edge(&edge{mark: m}, route{path: []point{{0, 5}, {0, 5}, {35, 5}, {35, 5}}, tip: point{35 + arrowSize, 5}})
		c.raw("</svg>").text(v.T("graph.line-" + cmp.Or(string(m), "plain"))).raw("</span> ")
	}
	if len(c.out) == 0 {
		return nil
	}
	return []byte(`<p class="key lines">` + string(c.out) + "</p>")
}
