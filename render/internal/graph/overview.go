package graph

import (
	"cmp"
	"slices"

	"clearai/render/internal/view"
)

// A graph within the first two bounds is drawn whole. Past them a picture is no
// longer readable, and the time to lay it out grows steeply.
const (
	maxWholeNodes    = 120
	maxWholeEdges    = 180
	maxOverviewNodes = 60
	maxOverviewEdges = 90
	maxShownDisputes = 12
)

func fitsWhole(g *graph) bool { return len(g.nodes) <= maxWholeNodes && len(g.edges) <= maxWholeEdges }

// ontologyOverview keeps the concepts that have the most below and around
// them, and says on each how many hidden concepts descend from it.
func ontologyOverview(v *view.View, g *graph) *graph {
	parent := make([]int, len(g.nodes))
	for i := range parent {
		parent[i] = -1
	}
	for _, e := range g.edges {
		if e.mark == structural {
			parent[e.from] = e.to
		}
	}
	// ancestors visits from the parent upwards, a bounded way: a log can hold a cycle.
	ancestors := func(i int, visit func(int) bool) {
		const deepest = 64
		for steps := 0; parent[i] >= 0 && steps < deepest && visit(parent[i]); steps++ {
			i = parent[i]
		}
	}
	weights := degrees(g)
	for i, own := range slices.Clone(weights) {
		ancestors(i, func(a int) bool {
			weights[a] += own + 1
			return true
		})
	}
	small, index := thin(g, weights)
	hidden := make([]int, len(small.nodes))
	for i := range g.nodes {
		if index[i] < 0 {
			ancestors(i, func(a int) bool {
				if index[a] >= 0 {
					hidden[index[a]]++
				}
				return index[a] < 0
			})
		}
	}
	for i, n := range hidden {
		if n > 0 {
			small.nodes[i].note = dotted(small.nodes[i].note, v.T("graph.below", n))
		}
	}
	small.caption = v.T("graph.overview", len(small.nodes), len(g.nodes), len(small.edges), len(g.edges))
	return small
}

// entityOverview has a node for each type of entity, and beside them the
// entities that are in conflict.
func entityOverview(v *view.View, g *graph) *graph {
	types := &graph{title: g.title}
	typeOf := make([]int, len(g.nodes))
	members, disputed, retracted := map[int]int{}, map[int]int{}, map[int]int{}
	var disputes []int
	for i, n := range g.nodes {
		typeOf[i] = -1
		if n.kind != kindEntity {
			continue
		}
		t := node{id: "untyped", kind: kindConcept, label: v.T("graph.no-type")}
		if c := v.ConceptOf[n.group]; c != nil {
			t = termNode(v, kindConcept, &c.Term)
		}
		typeOf[i] = types.add(t)
		members[typeOf[i]]++
		if n.mark == contested {
			disputed[typeOf[i]]++
			disputes = append(disputes, i)
		}
	}
	for _, e := range g.edges {
		if e.mark == withdrawn {
			retracted[typeOf[e.from]]++
		}
	}
	types.edges = bundle(v, g.edges, typeOf)
	weights := degrees(types)
	for i := range types.nodes {
		n := &types.nodes[i]
		n.note = v.T("graph.count", members[i])
		weights[i] += members[i]
		if disputed[i] > 0 {
			n.mark = contested
			n.note = dotted(n.note, contested.signed(v.T("graph.in-conflict", disputed[i])))
			weights[i] += len(g.nodes)
		}
		if retracted[i] > 0 {
			n.note = dotted(n.note, withdrawn.signed(v.T("graph.withdrawn", retracted[i])))
		}
	}
	for _, i := range disputes[:min(len(disputes), maxShownDisputes)] {
		types.edges = append(types.edges, edge{from: types.add(g.nodes[i]), to: typeOf[i], label: v.T("graph.instance-of"), mark: structural})
		weights = append(weights, 2*len(g.nodes))
	}
	small, _ := thin(types, weights)
	small.caption = v.T("graph.by-type", len(v.Ontology.Entities))
	if len(small.nodes) < len(types.nodes) {
		small.add(node{kind: kindMore, label: v.T("graph.more", len(types.nodes)-len(small.nodes))})
	}
	return small
}

// bundle merges the edges between each two groups into one, the fullest first.
func bundle(v *view.View, edges []edge, groupOf []int) []edge {
	counts := map[[2]int]int{}
	var bundles []edge
	for _, e := range edges {
		ends := [2]int{groupOf[e.from], groupOf[e.to]}
		if ends[1] < 0 {
			continue
		}
		counts[ends]++
		if counts[ends] == 1 {
			bundles = append(bundles, edge{from: ends[0], to: ends[1]})
		}
	}
	size := func(e edge) int { return counts[[2]int{e.from, e.to}] }
	slices.SortStableFunc(bundles, func(a, b edge) int { return cmp.Compare(size(b), size(a)) })
	for i := range bundles {
		bundles[i].label = v.T("graph.links", size(bundles[i]))
	}
	return bundles
}

func degrees(g *graph) []int {
	d := make([]int, len(g.nodes))
	for _, e := range g.edges {
		d[e.from]++
		d[e.to]++
	}
	return d
}

// thin keeps the heaviest nodes and the edges among them, structure first. It
// also returns each node's index in the result, or -1.
func thin(g *graph, weights []int) (*graph, []int) {
	order, index := make([]int, len(g.nodes)), make([]int, len(g.nodes))
	for i := range order {
		order[i] = i
		index[i] = -1
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(weights[b], weights[a]) })
	small := &graph{title: g.title}
	for _, i := range order[:min(len(order), maxOverviewNodes)] {
		index[i] = small.add(g.nodes[i])
	}
	for _, wantStructure := range []bool{true, false} {
		for _, e := range g.edges {
			e.from, e.to = index[e.from], index[e.to]
			if (e.mark == structural) == wantStructure && e.from >= 0 && e.to >= 0 && len(small.edges) < maxOverviewEdges {
				small.edges = append(small.edges, e)
			}
		}
	}
	return small, index
}
