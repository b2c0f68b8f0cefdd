package graph

import (
	"fmt"
	"math"
	"strconv"

	"github.com/d2lang/dagro"
)

// inLayers places a connected graph in layers from left to right, with few
// crossings. The library gets only the sizes of boxes and labels.
func inLayers(g *graph) (layout, error) {
	l := layout{boxes: measure(g), routes: make([]route, len(g.edges))}
	in := dagro.DefaultLayoutInput()
	in.RankDir, in.RankSep, in.NodeSep, in.EdgeSep = "LR", 64, 18, 12
	for i, b := range l.boxes {
		in.Nodes = append(in.Nodes, dagro.LayoutNode{ID: strconv.Itoa(i), Parent: -1, Width: b.w, Height: b.h})
	}
	for i, e := range g.edges {
		sized := dagro.NewLayoutEdge(e.from, e.to)
		sized.Name, sized.HasName = strconv.Itoa(i), true // two nodes may share several edges
		sized.LabelOffset = 2
		if e.label != "" || e.from == e.to { // a loop is drawn in the room of its label
			sized.Width = textWidth(clean(e.label), noteSize) + 4
			sized.Height = noteHeight
		}
		in.Edges = append(in.Edges, sized)
	}
	var out dagro.LayoutOutput
	if err := dagro.LayoutTyped(&in, &out); err != nil {
		return l, fmt.Errorf("laying out the graph %q: %w", g.title, err)
	}
	l.w, l.h = out.Width, out.Height
	for i, n := range out.Nodes {
		l.boxes[i].point = point{n.X, n.Y}
	}
	for i, placed := range out.Edges {
		label := point{placed.X, placed.Y}
		if e := g.edges[i]; e.from == e.to {
			l.routes[i] = loopBelow(l.boxes[e.from], label.y-noteHeight/2)
		} else {
			l.routes[i] = curveThrough(levelAlong(placed, in.Edges[i].Width))
		}
		l.routes[i].label = label
	}
	return l, nil
}

// levelAlong returns an edge's corners, with the one beside its label drawn
// out to the label's width, so that the line does not cut the text.
func levelAlong(e dagro.EdgeLayout, labelWidth float64) []point {
	var points []point
	for i, p := range e.Points {
		if labelWidth > 0 && i > 0 && i < len(e.Points)-1 && math.Abs(p.X-e.X) < 1 {
			half := math.Copysign(labelWidth/2, p.X-e.Points[0].X)
			points = append(points, point{p.X - half, p.Y}, point{p.X + half, p.Y})
		} else {
			points = append(points, point{p.X, p.Y})
		}
	}
	return points
}

// curveThrough returns a route that passes its inner points level, and stops
// short of the last one by the length of an arrow's head.
func curveThrough(points []point) route {
	last := len(points) - 1
	r := route{path: []point{points[0]}, tip: points[last]}
	approach := point{(points[last-1].x + r.tip.x) / 2, points[last-1].y}
	for i := 1; i < last; i++ {
		r.path = append(r.path, bend(points[i-1], points[i])...)
	}
	r.path = append(r.path, approach, approach, towards(r.tip, approach, arrowSize))
	return r
}

// loopBelow returns the route from a box to itself, which reaches down to bottom.
func loopBelow(b box, bottom float64) route {
	top := b.y + b.h/2
	left, right := b.x-b.w/3, b.x+b.w/3
	bottom = max(bottom, top+2*arrowSize)
	return route{
		path: []point{{left, top}, {left, bottom}, {left, bottom}, {b.x, bottom}, {right, bottom}, {right, bottom}, {right, top + arrowSize}},
		tip:  point{right, top},
	}
}

func distance(a, b point) float64 { return math.Hypot(b.x-a.x, b.y-a.y) }

// towards returns the point at a length from start, in the direction of target.
func towards(start, target point, length float64) point {
	scale := length / max(distance(start, target), 0.01)
	return point{start.x + (target.x-start.x)*scale, start.y + (target.y-start.y)*scale}
}
