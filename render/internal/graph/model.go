// Package graph draws the ontology, the entities and the provenance of claims.
//
// One model has two layouts: the graphs of the whole project are placed in
// layers, and small graphs in columns, which is quicker, because a project has
// thousands of them. One writer makes all SVG, so that it holds no style and no script,
// and its boxes are measured for Chinese as well as Latin text.
package graph

import (
	"clearai/fold/ledger"
	"clearai/render/internal/view"
)

// Kinds of node. They are also classes in the SVG.
const (
	kindConcept   = "concept"
	kindPredicate = "predicate"
	kindEntity    = "entity"
	kindValue     = "value"
	kindTask      = "task"
	kindClaim     = "claim"
	kindEvidence  = "evidence"
	kindConflict  = "conflict"
	kindLog       = "log"
	kindMore      = "more"
)

// mark is the state of a node or an edge, and a class in the SVG. A mark is
// always also written in words, and most change the line.
type mark string

const (
	plain      mark = ""
	supported  mark = "supported"
	refuted    mark = "refuted"
	contested  mark = "contested"
	stale      mark = "stale"
	withdrawn  mark = "withdrawn"
	unverified mark = "unverified"
	structural mark = "structural" // is_a, part of, instance of
)

var signs = map[mark]string{supported: "✓", refuted: "✗", contested: "≠", stale: "↻", withdrawn: "⊘", unverified: "?"}

// signed puts the mark's sign before some words.
func (m mark) signed(words string) string { return signs[m] + " " + words }

// word names a mark that is a standing.
func (m mark) word(v *view.View) string { return m.signed(v.T("standing." + string(m))) }

// pen is how a mark is drawn where no stylesheet says otherwise.
type pen struct {
	colour, fill, dash, dot string
	width                   float64
}

func (m mark) pen() pen {
	switch m {
	case supported:
		return pen{colour: "#1a7f37", fill: "#eefbf1", dot: "solid", width: 1.2}
	case refuted:
		return pen{colour: "#cf222e", fill: "#fff1f0", dash: "9 3 2 3", dot: "dashed", width: 1.8}
	case contested:
		return pen{colour: "#9a6700", fill: "#fff8e1", dot: "bold", width: 2.6}
	case stale:
		return pen{colour: "#9a6700", fill: "#fffdf3", dash: "9 3", dot: "dashed", width: 1.2}
	case withdrawn:
		return pen{colour: "#6e7781", fill: "#f6f8fa", dash: "2 3", dot: "dotted", width: 1.2}
	case unverified:
		return pen{colour: "#6e7781", fill: "#ffffff", dash: "5 3", dot: "dashed", width: 1.1}
	default:
		return pen{colour: "#6e7781", fill: "#f6f8fa", dot: "solid", width: 1.1}
	}
}

type node struct {
	id    string
	name  string // the producer's id of a term or a claim
	kind  string
	label string
	note  string // a smaller line under the label
	href  string // from the site's root
	mark  mark
	group string // the key of an entity's type
	scope string // of a claim, in full
	focus bool   // what the graph is about

	// column and beside place the node of a small graph: beside, when above
	// zero, is the index of the node whose row it shares.
	column, beside int
}

type edge struct {
	from, to int
	label    string
	href     string
	mark     mark
	// claim makes the statement that the edge stands for, or is nil.
	claim *ledger.Claim
}

type graph struct {
	title   string
	caption string
	nodes   []node
	edges   []edge
	byID    map[string]int
}

// add returns the index of the node with n's id, adding n if it is new. A node
// with no id is always new.
func (g *graph) add(n node) int {
	if n.id != "" {
		if i, ok := g.byID[n.id]; ok {
			return i
		}
		if g.byID == nil {
			g.byID = map[string]int{}
		}
		g.byID[n.id] = len(g.nodes)
	}
	g.nodes = append(g.nodes, n)
	return len(g.nodes) - 1
}

// link joins two nodes by their ids, if the graph has both.
func (g *graph) link(from, to string, e edge) {
	var hasFrom, hasTo bool
	e.from, hasFrom = g.byID[from]
	e.to, hasTo = g.byID[to]
	if hasFrom && hasTo {
		g.edges = append(g.edges, e)
	}
}

type point struct{ x, y float64 }

// box is a node's measured text, and its centre once it is placed.
type box struct {
	point
	w, h  float64
	lines []string
	note  string
}

// route is a placed edge: a start and then three points for each cubic curve.
// The arrow's head begins at the last point and ends at tip.
type route struct {
	path  []point
	tip   point
	label point // the centre
}

// layout holds a box for each node and a route for each edge.
type layout struct {
	w, h   float64
	boxes  []box
	routes []route
}
