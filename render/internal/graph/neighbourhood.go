package graph

import (
	"cmp"
	"slices"

	"clearai/render/internal/view"
)

// Neighbourhood returns an svg element that shows a concept, a predicate or an
// entity between what points to it and what it points to. For a conflict it
// shows the entity concerned. Its links start with root.
func Neighbourhood(v *view.View, key, root string) []byte {
	g := neighbourhood(v, key)
	if g == nil || len(g.edges) == 0 {
		return nil
	}
	return svg(g, inColumns(g), root)
}

// spoke is a neighbour and the edge that joins it. A neighbour with two edges
// is drawn twice, which keeps every label beside its own line.
type spoke struct {
	node node
	edge edge
}

func neighbourhood(v *view.View, key string) *graph {
	if c := v.ConflictOf[key]; c != nil {
		key = c.Subject
	}
	k := view.Once(v, indexKnowledge)
	instanceOf := edge{label: v.T("graph.instance-of"), mark: structural}
	switch {
	case v.ConceptOf[key] != nil:
		centre, in, out := k.around(k.ontology, key)
		for _, instance := range k.instances[key] {
			in = append(in, spoke{k.entities.nodes[k.entities.byID[instance]], instanceOf})
		}
		return star(v, centre, in, out)
	case v.EntityOf[key] != nil:
		centre, in, out := k.around(k.entities, key)
		if c := v.ConceptOf[v.EntityOf[key].Type]; c != nil {
			out = append([]spoke{{termNode(v, kindConcept, &c.Term), instanceOf}}, out...)
		}
		return star(v, centre, in, out)
	case v.PredicateOf[key] != nil:
		p := v.PredicateOf[key]
		from := domainNode(v, p)
		to := rangeNode(v, p)
		to.note = cmp.Or(p.Unit, to.note)
		return star(v, termNode(v, kindPredicate, &p.Term),
			[]spoke{{from, edge{label: v.T("graph.domain")}}}, []spoke{{to, edge{label: v.T("graph.range")}}})
	}
	return nil
}

func (k *knowledge) around(g *graph, key string) (centre node, in, out []spoke) {
	i := g.byID[key]
	for _, j := range k.touching[g][i] {
		if e := g.edges[j]; e.from == i {
			out = append(out, spoke{g.nodes[e.to], e})
		} else {
			in = append(in, spoke{g.nodes[e.from], e})
		}
	}
	return g.nodes[i], in, out
}

func star(v *view.View, centre node, in, out []spoke) *graph {
	g := &graph{title: v.T("graph.neighbourhood")}
	centre.column, centre.focus, centre.href = 1, true, ""
	hub := g.add(centre)
	for _, s := range bounded(v, in) {
		s.node.id, s.node.column = "", 0
		s.edge.from = g.add(s.node)
		s.edge.to = hub
		g.edges = append(g.edges, s.edge)
	}
	for _, s := range bounded(v, out) {
		s.node.id, s.node.column = "", 2
		s.edge.from, s.edge.to = hub, g.add(s.node)
		g.edges = append(g.edges, s.edge)
	}
	return g
}

// bounded keeps the spokes that most need to be seen, and counts the rest.
func bounded(v *view.View, spokes []spoke) []spoke {
	if len(spokes) <= maxSpokes {
		return spokes
	}
	slices.SortStableFunc(spokes, func(a, b spoke) int {
		return cmp.Compare(max(urgency(b.edge.mark), urgency(b.node.mark)), max(urgency(a.edge.mark), urgency(a.node.mark)))
	})
	rest := node{kind: kindMore, label: v.T("graph.more", len(spokes)-maxSpokes+1)}
	return append(spokes[:maxSpokes-1], spoke{node: rest})
}

func urgency(m mark) int {
	return slices.Index([]mark{supported, stale, withdrawn, refuted, contested}, m)
}
