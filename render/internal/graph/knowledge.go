package graph

import (
	"cmp"
	"slices"

	"clearai/fold/ledger"
	"clearai/render/internal/view"
)

// knowledge is the two whole graphs of a project, indexed for neighbourhoods.
type knowledge struct {
	ontology, entities *graph
	// touching lists, for each node of a graph, the edges that start or end there.
	touching  map[*graph][][]int
	instances map[string][]string // entities by the key of their type
}

func indexKnowledge(v *view.View) *knowledge {
	k := &knowledge{touching: map[*graph][][]int{}, instances: map[string][]string{}}
	k.ontology = ontology(v)
	k.addEntities(v)
	for _, g := range []*graph{k.ontology, k.entities} {
		touching := make([][]int, len(g.nodes))
		for i, e := range g.edges {
			touching[e.from] = append(touching[e.from], i)
			if e.to != e.from {
				touching[e.to] = append(touching[e.to], i)
			}
		}
		k.touching[g] = touching
	}
	return k
}

func label(t *ledger.Term) string { return cmp.Or(t.Label, t.ID) }

func termNode(v *view.View, kind string, t *ledger.Term) node {
	n := node{id: t.Key, name: t.ID, kind: kind, label: label(t), href: v.Page(t.Key)}
	if t.ID != n.label {
		n.note = t.ID
	}
	if t.Status == "deprecated" {
		n.mark = withdrawn
		n.note = dotted(withdrawn.signed(v.T("graph.deprecated")), n.note)
	}
	return n
}

// ontology has concepts and value forms for nodes, and is_a and predicates for edges.
func ontology(v *view.View) *graph {
	g := &graph{title: v.T("graph.ontology")}
	for i := range v.Ontology.Concepts {
		g.add(termNode(v, kindConcept, &v.Ontology.Concepts[i].Term))
	}
	for _, c := range v.Ontology.Concepts {
		g.link(c.Key, c.Parent, edge{label: v.T("graph.is-a"), mark: structural})
	}
	for i := range v.Ontology.Predicates {
		p := &v.Ontology.Predicates[i]
		e := edge{label: name(label(&p.Term)), href: v.Page(p.Key)}
		if p.Functional {
			e.label = dotted(e.label, v.T("graph.single-valued"))
		}
		if p.Status == "deprecated" {
			e.label = dotted(e.label, withdrawn.signed(v.T("graph.deprecated")))
			e.mark = withdrawn
		}
		e.from, e.to = g.add(domainNode(v, p)), g.add(rangeNode(v, p))
		g.edges = append(g.edges, e)
	}
	return g
}

// domainNode and rangeNode are the ends of a predicate. Their ids keep
// workspaces apart, so that no path leads from one into another.
func domainNode(v *view.View, p *ledger.Predicate) node {
	if c := v.ConceptOf[p.Domain]; c != nil {
		return termNode(v, kindConcept, &c.Term)
	}
	return node{id: "any:" + p.Workspace, kind: kindValue, label: v.T("graph.any-subject")}
}

func rangeNode(v *view.View, p *ledger.Predicate) node {
	if c := v.ConceptOf[p.Range]; c != nil {
		return termNode(v, kindConcept, &c.Term)
	}
	return node{id: "form:" + p.Workspace + ":" + p.Form, kind: kindValue, label: cmp.Or(v.T("graph."+p.Form), "?")}
}

// addEntities builds the graph of entities and values, joined by what facts
// assert, by statements that no audit weighed, and by part-of.
func (k *knowledge) addEntities(v *view.View) {
	g := &graph{title: v.T("graph.entities")}
	k.entities = g
	conflicts := view.Once(v, indexConflicts)
	for i := range v.Ontology.Entities {
		e := &v.Ontology.Entities[i]
		n := termNode(v, kindEntity, &e.Term)
		n.note = ""
		if c := v.ConceptOf[e.Type]; c != nil {
			n.note = label(&c.Term)
		}
		if conflicts.ofSubject[e.Key] {
			n.mark = contested
			n.note = dotted(contested.signed(v.T("graph.conflict")), n.note)
		}
		n.group = e.Type
		g.add(n)
		k.instances[e.Type] = append(k.instances[e.Type], e.Key)
	}
	for i := range v.Claims {
		if c := &v.Claims[i]; c.Kind == ledger.ClaimFact {
			for _, a := range c.Assertions {
				k.assert(v, a, factEdge(v, c, a, conflicts.ofClaim[c.Key]))
			}
		}
	}
	for _, e := range v.Ontology.Entities {
		g.link(e.Key, e.PartOf, edge{label: v.T("graph.part-of"), mark: structural})
		for _, a := range e.Assertions {
			k.assert(v, a, edge{mark: unverified, href: v.Page(a.Predicate)})
		}
	}
}

// factEdge says in words what the line also shows: the level, any standing
// but supported, and that the fact holds only within a scope.
func factEdge(v *view.View, c *ledger.Claim, a ledger.Assertion, open []*ledger.Conflict) edge {
	e := edge{label: c.Level, href: v.Page(c.Key), mark: mark(c.Standing), claim: c}
	if c.Scope != "" || a.Qualifiers != "" {
		e.label = dotted(e.label, v.T("md.scoped"))
	}
	if slices.ContainsFunc(open, func(x *ledger.Conflict) bool { return x.Subject == a.Subject && x.Predicate == a.Predicate }) {
		e.label = dotted(e.label, contested.signed(v.T("graph.conflict")))
		if e.mark == contested {
			return e
		}
	}
	if e.mark != supported {
		e.label = dotted(e.label, e.mark.word(v))
	}
	return e
}

func (k *knowledge) assert(v *view.View, a ledger.Assertion, e edge) {
	g := k.entities
	from, ok := g.byID[a.Subject]
	if !ok {
		return
	}
	to, ok := g.byID[a.Object]
	if !ok {
		to = g.add(node{id: "value:" + cmp.Or(a.Predicate, a.Subject) + ":" + a.Value, kind: kindValue, label: a.Value})
	}
	predicate := "?"
	if p := v.PredicateOf[a.Predicate]; p != nil {
		predicate = name(label(&p.Term))
	}
	e.from = from
	e.to = to
	e.label = dotted(predicate, e.label)
	g.edges = append(g.edges, e)
}
