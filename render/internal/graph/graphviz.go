package graph

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"sync"

	"github.com/goccy/go-graphviz"
)

// pointsPerInch converts to Graphviz's unit; one of its points is one pixel here.
const pointsPerInch = 72

// engine guards Graphviz, which is one WebAssembly module for the whole process.
var engine sync.Mutex

// withGraphviz places a graph with dot. Graphviz gets only the sizes of boxes
// and labels: it has no metrics for Chinese, and it need never parse a log's text.
func withGraphviz(ctx context.Context, g *graph) (layout, error) {
	l := layout{boxes: measure(g), routes: make([]route, len(g.edges))}
	var b bytes.Buffer
	b.WriteString("digraph {\ngraph [rankdir=LR, nodesep=0.2, ranksep=0.35, nslimit=4, nslimit1=4, mclimit=0.5];\n")
	b.WriteString("node [shape=box, fixedsize=true, label=\"\"];\nedge [arrowsize=0.8];\n")
	for i, box := range l.boxes {
		fmt.Fprintf(&b, "%d [width=%.3f, height=%.3f];\n", i, box.w/pointsPerInch, box.h/pointsPerInch)
	}
	for i, e := range g.edges {
		// The plain format has no edge ids, so the colour carries the index.
		fmt.Fprintf(&b, `%d -> %d [color="#%06d"`, e.from, e.to, i)
		if e.label != "" {
			fmt.Fprintf(&b, `, label=<<table border="0" cellspacing="0" cellpadding="0"><tr><td fixedsize="true" width="%.0f" height="%.0f"></td></tr></table>>`,
				textWidth(clean(e.label), noteSize)+4, noteHeight+2)
		}
		b.WriteString("];\n")
	}
	b.WriteString("}\n")
	placed, err := runGraphviz(ctx, b.Bytes(), "plain")
	if err == nil {
		err = readPlain(string(placed), g, &l)
	}
	if err != nil {
		return l, fmt.Errorf("laying out the graph %q: %w", g.title, err)
	}
	return l, nil
}

func runGraphviz(ctx context.Context, source []byte, format graphviz.Format) (out []byte, err error) {
	engine.Lock()
	defer engine.Unlock()
	viz, err := graphviz.New(ctx)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, viz.Close()) }()
	parsed, err := graphviz.ParseBytes(source)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, parsed.Close()) }()
	var b bytes.Buffer
	err = viz.Render(ctx, parsed, format, &b)
	return b.Bytes(), err
}

// readPlain takes positions from Graphviz's plain format, whose lines are
//
//	graph scale width height
//	node name x y ...
//	edge tail head n x1 y1 ... xn yn [label x y] style colour
func readPlain(text string, g *graph, l *layout) error {
	for line := range strings.Lines(strings.ReplaceAll(text, "\\\n", "")) {
		f := strings.Fields(line)
		if len(f) < 4 {
			continue
		}
		at := func(i int) point { return point{inches(f[i]), l.h - inches(f[i+1])} }
		switch f[0] {
		case "graph":
			l.w, l.h = inches(f[2]), inches(f[3])
		case "node":
			i, err := strconv.Atoi(f[1])
			if err != nil || i < 0 || i >= len(l.boxes) {
				return fmt.Errorf("unexpected line %q", line)
			}
			l.boxes[i].point = at(2)
		case "edge":
			i, err := strconv.Atoi(strings.Trim(f[len(f)-1], `#"`))
			n, _ := strconv.Atoi(f[3])
			if err != nil || i < 0 || i >= len(l.routes) || n < 2 || n > (len(f)-6)/2 {
				return fmt.Errorf("unexpected line %q", line)
			}
			r := route{label: at(len(f) - 4)}
			for j := range n {
				r.path = append(r.path, at(4+2*j))
			}
			r.tip = tipOf(r.path, l.boxes[g.edges[i].to].point)
			l.routes[i] = r
		}
	}
	return nil
}

func inches(field string) float64 {
	value, _ := strconv.ParseFloat(field, 64) // Graphviz writes only numbers there
	return value * pointsPerInch
}

// tipOf continues a path by the length of an arrow's head, for which Graphviz
// has left room.
func tipOf(path []point, target point) point {
	end, before := path[len(path)-1], path[len(path)-2]
	dx, dy := end.x-before.x, end.y-before.y
	if math.Hypot(dx, dy) < 0.01 {
		dx, dy = target.x-end.x, target.y-end.y
	}
	scale := (arrowSize + 1) / max(math.Hypot(dx, dy), 0.01)
	return point{end.x + dx*scale, end.y + dy*scale}
}
