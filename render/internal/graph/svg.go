package graph

import (
	"html"
	"math"
	"slices"
	"strconv"
	"strings"
)

const (
	margin    = 10.0
	arrowSize = 8.0
	ink       = "#1f2328"
	faintInk  = "#57606a"
	fonts     = "system-ui, 'Segoe UI', 'PingFang SC', 'Microsoft YaHei', 'Noto Sans CJK SC', sans-serif"
)

// canvas collects SVG. It writes presentation attributes and classes only, and
// no ids, so that any number of drawings can sit in a page under a strict
// content security policy.
type canvas struct {
	out  []byte
	root string
	// alone is set for a file. In a page, the stylesheet gives the colours,
	// the font and its sizes, and the width of a plain line.
	alone bool
}

// svg returns the svg element of a placed graph for a page, with root before each link.
func svg(g *graph, l layout, root string) []byte {
	return paint(g, l, canvas{root: root}).raw("</svg>\n").out
}

// file returns a placed graph as a file of its own, with its caption under it.
func file(g *graph, l layout, root string) []byte {
	const declaration = `<?xml version="1.0" encoding="UTF-8"?>` + "\n"
	if g.caption != "" {
		l.w = max(l.w, textWidth(g.caption, noteSize))
		l.h += 2 * noteHeight
	}
	c := paint(g, l, canvas{out: []byte(declaration), root: root, alone: true})
	if g.caption != "" {
		c.label("note", g.caption, point{l.w / 2, l.h - 2}, false)
	}
	return c.raw("</svg>\n").out
}

// paint leaves the svg element open.
func paint(g *graph, l layout, blank canvas) *canvas {
	c := &blank
	c.out = slices.Grow(c.out, 512+520*(len(g.nodes)+len(g.edges)))
	w, h := math.Ceil(l.w+2*margin), math.Ceil(l.h+2*margin)
	c.raw("<svg").forFile("xmlns", "http://www.w3.org/2000/svg").raw(` class="graph" role="group"`).attr("aria-label", clean(g.title))
	c.num("width", w).num("height", h).raw(` viewBox="`).pair(point{-margin, -margin}).raw(" ").pair(point{w, h})
	c.raw(`"`).forFile("font-family", fonts).raw(` text-anchor="middle">` + "\n")
	if c.alone {
		c.raw(`<rect class="backdrop" fill="#ffffff"`).num("x", -margin).num("y", -margin).num("width", w).num("height", h).raw("/>\n")
	}
	for i := range g.edges {
		c.edge(&g.edges[i], l.routes[i])
	}
	for i := range g.nodes {
		c.node(&g.nodes[i], l.boxes[i])
	}
	return c
}

func (c *canvas) node(n *node, b box) {
	p := n.mark.pen()
	class := "node " + n.kind
	if n.focus {
		class += " focus"
		p.width = max(p.width, 2)
	}
	c.open(class, n.mark, n.href)
	if c.alone || len(b.lines) > 1 || isCut(b.lines[0]) || isCut(b.note) {
		c.raw("<title>").text(shorten(clean(dotted(n.label, n.note)), 1, 200)).raw("</title>")
	}
	c.raw(`<rect class="shape"`).num("x", b.x-b.w/2).num("y", b.y-b.h/2).num("width", b.w).num("height", b.h)
	if radius := corner(n.kind); radius > 0 {
		c.num("rx", radius)
	}
	c.forFile("fill", p.fill).stroke(p).raw("/>")
	y := b.y - b.h/2 + padY
	for _, line := range b.lines {
		y += lineHeight
		c.label("label", line, point{b.x, y - 4}, n.mark == withdrawn)
	}
	if b.note != "" {
		c.label("note", b.note, point{b.x, y + noteHeight - 3.5}, false)
	}
	c.close(n.href)
}

// isCut reports whether a text was shortened, and so needs a tooltip.
func isCut(text string) bool { return strings.HasSuffix(text, "…") }

// corner tells kinds of node apart by their outline.
func corner(kind string) float64 {
	switch kind {
	case kindValue, kindMore, kindPredicate:
		return 15
	case kindEntity, kindLog, kindEvidence:
		return 0
	}
	return 6
}

func (c *canvas) edge(e *edge, r route) {
	if len(r.path) == 0 {
		return
	}
	p := e.mark.pen()
	c.open("edge", e.mark, e.href)
	c.raw(`<path class="line"`).forFile("fill", "none").raw(` d="M`).pair(r.path[0]).raw(" C")
	for i := 1; i+2 < len(r.path); i += 3 {
		curve := r.path[i : i+3]
		from := r.path[i-1]
		if i == 1 || [3]point(curve) != [3]point{from, from, from} { // else it goes nowhere
			c.raw(" ").pair(curve[0]).raw(" ").pair(curve[1]).raw(" ").pair(curve[2])
		}
	}
	c.raw(`"`).stroke(p).raw("/>")

	base := r.path[len(r.path)-1]
	side := point{(r.tip.y - base.y) * 0.45, (base.x - r.tip.x) * 0.45}
	class, fill := "head", p.colour
	if e.mark == structural {
		class, fill = "head hollow", "none"
	}
	c.raw("<polygon").attr("class", class).forFile("fill", fill).forFile("stroke", p.colour).raw(` points="`)
	c.pair(r.tip).raw(" ").pair(point{base.x + side.x, base.y + side.y}).raw(" ").pair(point{base.x - side.x, base.y - side.y}).raw(`"/>`)
	if e.label != "" {
		c.label("note", clean(e.label), point{r.label.x, r.label.y + 4}, false)
	}
	c.close(e.href)
}

func (c *canvas) label(class, text string, at point, struck bool) {
	size, colour := labelSize, ink
	if class == "note" {
		size, colour = noteSize, faintInk
	}
	c.raw("<text").attr("class", class).num("x", at.x).num("y", at.y)
	if c.alone {
		c.num("font-size", size).attr("fill", colour)
	}
	if struck {
		c.attr("text-decoration", "line-through")
	}
	c.raw(">").text(text).raw("</text>")
}

func (c *canvas) open(class string, m mark, href string) {
	if m != plain {
		class += " " + string(m)
	}
	c.raw("<g").attr("class", class).raw(">")
	if href != "" {
		c.raw("<a").attr("href", c.root+href).raw(">")
	}
}

func (c *canvas) close(href string) {
	if href != "" {
		c.raw("</a>")
	}
	c.raw("</g>\n")
}

func (c *canvas) stroke(p pen) *canvas {
	c.forFile("stroke", p.colour)
	if c.alone || p.width != plain.pen().width {
		c.num("stroke-width", p.width)
	}
	if p.dash != "" {
		c.attr("stroke-dasharray", p.dash)
	}
	return c
}

func (c *canvas) raw(s string) *canvas {
	c.out = append(c.out, s...)
	return c
}

func (c *canvas) text(s string) *canvas { return c.raw(html.EscapeString(s)) }

func (c *canvas) attr(name, value string) *canvas {
	return c.raw(" ").raw(name).raw(`="`).text(value).raw(`"`)
}

// forFile writes an attribute, of our own, that a page can do without.
func (c *canvas) forFile(name, value string) *canvas {
	if c.alone {
		c.raw(" ").raw(name).raw(`="`).raw(value).raw(`"`)
	}
	return c
}

func (c *canvas) num(name string, value float64) *canvas {
	return c.raw(" ").raw(name).raw(`="`).float(value).raw(`"`)
}

func (c *canvas) pair(p point) *canvas { return c.float(p.x).raw(" ").float(p.y) }

// float writes a number to one decimal place. The small bias keeps a value
// that ends in 5 from rounding by how the processor fused its arithmetic.
func (c *canvas) float(f float64) *canvas {
	tenths := int64(math.Round(f*10 + 1e-4))
	if tenths < 0 {
		c.out = append(c.out, '-')
		tenths = -tenths
	}
	c.out = strconv.AppendInt(c.out, tenths/10, 10)
	if tenths%10 != 0 {
		c.out = append(c.out, '.', byte('0'+tenths%10))
	}
	return c
}
