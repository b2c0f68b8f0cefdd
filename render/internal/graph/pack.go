package graph

import (
	"cmp"
	"slices"
)

const (
	shelfWidth = 960.0 // about a page's column
	shelfGap   = 22.0
)

// part is a connected component, with the indexes that its nodes and edges
// have in the whole graph.
type part struct {
	graph
	layout
	nodeIndex, edgeIndex []int
}

// inParts lays out each connected component alone and sets them in rows, the
// tallest first. Laid out together, they would stand in one long column.
func inParts(g *graph) (layout, error) {
	parts := components(g)
	width := shelfWidth
	for _, p := range parts {
		if len(p.edges) == 0 {
			p.layout = inColumns(&p.graph)
			continue
		}
		var err error
		p.layout, err = inLayers(&p.graph)
		if err != nil {
			return layout{}, err
		}
		width = max(width, p.w)
	}
	slices.SortStableFunc(parts, func(a, b *part) int { return cmp.Compare(b.h, a.h) })
	whole := layout{boxes: make([]box, len(g.nodes)), routes: make([]route, len(g.edges))}
	var at point
	for _, p := range parts {
		if at.x > 0 && at.x+p.w > width {
			at = point{0, whole.h + shelfGap}
		}
		p.copyTo(&whole, at)
		whole.w, whole.h = max(whole.w, at.x+p.w), max(whole.h, at.y+p.h)
		at.x += p.w + shelfGap
	}
	return whole, nil
}

func (p *part) copyTo(whole *layout, by point) {
	move := func(q point) point { return point{q.x + by.x, q.y + by.y} }
	for i, b := range p.boxes {
		b.point = move(b.point)
		whole.boxes[p.nodeIndex[i]] = b
	}
	for i, r := range p.routes {
		for j := range r.path {
			r.path[j] = move(r.path[j])
		}
		r.tip, r.label = move(r.tip), move(r.label)
		whole.routes[p.edgeIndex[i]] = r
	}
}

func components(g *graph) []*part {
	leader := make([]int, len(g.nodes))
	for i := range leader {
		leader[i] = i
	}
	find := func(i int) int {
		for leader[i] != i {
			i = leader[i]
		}
		return i
	}
	for _, e := range g.edges {
		leader[find(e.from)] = find(e.to)
	}
	var parts []*part
	partOf, local := make([]*part, len(g.nodes)), make([]int, len(g.nodes))
	for i, n := range g.nodes {
		p := partOf[find(i)]
		if p == nil {
			p = &part{graph: graph{title: g.title}}
			partOf[find(i)] = p
			parts = append(parts, p)
		}
		local[i] = p.add(n)
		p.nodeIndex = append(p.nodeIndex, i)
	}
	for i, e := range g.edges {
		p := partOf[find(e.from)]
		e.from, e.to = local[e.from], local[e.to]
		p.edges, p.edgeIndex = append(p.edges, e), append(p.edgeIndex, i)
	}
	return parts
}
