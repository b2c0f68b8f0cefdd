package graph

const (
	rowGap   = 10.0
	bendRoom = 34.0 // for an edge to turn towards its row
)

// inColumns lays out a small graph whose nodes name their columns and whose
// edges join neighbouring columns. An edge runs level beside the end that has
// fewer edges, and carries its label there, so that labels never overlap.
func inColumns(g *graph) layout {
	l := layout{boxes: measure(g), routes: make([]route, len(g.edges))}
	count := 0
	for _, n := range g.nodes {
		count = max(count, n.column+1)
	}
	widths := make([]float64, count)
	heights := make([]float64, count)
	runs := make([]float64, count)
	for i, n := range g.nodes {
		widths[n.column] = max(widths[n.column], l.boxes[i].w)
		if n.beside == 0 {
			l.boxes[i].y = heights[n.column] + l.boxes[i].h/2
			heights[n.column] += l.boxes[i].h + rowGap
			l.h = max(l.h, heights[n.column]-rowGap)
		}
	}
	for _, e := range g.edges {
		left := min(g.nodes[e.from].column, g.nodes[e.to].column)
		if e.label != "" {
			runs[left] = max(runs[left], textWidth(clean(e.label), noteSize)+arrowSize+8)
		}
	}
	lefts := make([]float64, count)
	for c := range count {
		if widths[c] == 0 {
			continue
		}
		lefts[c] = l.w
		l.w += widths[c]
		if c < count-1 {
			l.w += runs[c] + bendRoom
		}
	}
	for i, n := range g.nodes {
		b := &l.boxes[i]
		b.w, b.x = widths[n.column], lefts[n.column]+widths[n.column]/2
		b.y += (l.h - heights[n.column] + rowGap) / 2
		if n.beside > 0 {
			b.y = l.boxes[n.beside].y
		}
	}
	routeAll(g, &l, runs)
	return l
}

func routeAll(g *graph, l *layout, runs []float64) {
	leaving, entering := make([]int, len(g.nodes)), make([]int, len(g.nodes))
	for _, e := range g.edges {
		leaving[e.from]++
		entering[e.to]++
	}
	for i, e := range g.edges {
		from, to := l.boxes[e.from], l.boxes[e.to]
		start, tip := point{from.x + from.w/2, from.y}, point{to.x - to.w/2, to.y}
		end := point{tip.x - arrowSize, tip.y}
		run := runs[g.nodes[e.from].column]
		r := route{tip: tip}
		if entering[e.to] > leaving[e.from] {
			turn := point{start.x + max(run-arrowSize, 0), start.y}
			r.path = append([]point{start, start, turn, turn}, bend(turn, end)...)
			r.label = point{start.x + run/2, start.y - 9}
		} else {
			turn := point{min(tip.x-run, end.x), end.y}
			r.path = append(append([]point{start}, bend(start, turn)...), turn, end, end)
			r.label = point{(turn.x + end.x) / 2, end.y - 9}
		}
		l.routes[i] = r
	}
}

// bend is a curve that leaves and arrives level.
func bend(from, to point) []point {
	middle := (from.x + to.x) / 2
	return []point{{middle, from.y}, {middle, to.y}, to}
}
