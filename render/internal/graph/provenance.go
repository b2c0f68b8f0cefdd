package graph

import (
	"cmp"
	"path"
	"slices"

	"clearai/fold/ledger"
	"clearai/render/internal/view"
)

// maxSpokes bounds the nodes on one side of a small graph.
const maxSpokes = 14

// Provenance returns an svg element that traces a claim from its task through
// its evidence to the log. Its links start with root.
func Provenance(v *view.View, c *ledger.Claim, root string) []byte {
	if c == nil {
		return nil
	}
	g := provenance(v, c)
	if len(g.edges) == 0 {
		return nil
	}
	return svg(g, inColumns(g), root)
}

func provenance(v *view.View, c *ledger.Claim) *graph {
	g := &graph{title: v.T("graph.provenance")}
	self := claimNode(v, c)
	self.column, self.focus = 1, true
	hub := g.add(self)
	before := func(n node, e edge) {
		e.from = g.add(n)
		e.to = hub
		g.edges = append(g.edges, e)
	}
	if t := v.TaskOf[c.Task]; t != nil {
		before(node{kind: kindTask, label: t.Title, note: dotted(v.T("task-kind."+t.Kind), v.T("status."+t.Status)), href: v.Page(t.Key)}, edge{})
	}
	if c.Scope != "" {
		before(node{kind: kindValue, label: c.Scope, note: v.T("md.scope")}, edge{})
	}
	for _, d := range c.Details {
		if other := v.ClaimOf[d.Link]; other != nil && other != c && len(g.nodes) < maxSpokes {
			n := claimNode(v, other)
			n.note = dotted(v.T("graph."+d.Name), n.mark.word(v))
			if other.Scope != c.Scope && other.Scope != "" {
				n.note = dotted(n.note, v.T("md.scoped"))
			}
			before(n, edge{})
		}
	}
	for _, conflict := range view.Once(v, indexConflicts).ofClaim[c.Key] {
		note := dotted(contested.signed(v.T("graph.conflict")), v.T("graph."+conflict.Hint))
		before(node{kind: kindConflict, label: conflict.Title, note: note, href: v.Page(conflict.Key), mark: contested}, edge{mark: contested})
	}
	addEvidence(g, v, c, hub)
	if c.At.Source != "" {
		n := logNode(v, c.At)
		n.label = v.T("graph.recorded", c.At.Line)
		n.column = 2
		g.edges = append(g.edges, edge{from: hub, to: g.add(n)})
	}
	return g
}

func addEvidence(g *graph, v *view.View, c *ledger.Claim, hub int) {
	var all []*ledger.Evidence
	for _, key := range c.Evidence {
		if e := v.EvidenceOf[key]; e != nil {
			all = append(all, e)
		}
	}
	shown := all
	if len(all) > maxSpokes {
		// What speaks against the claim is never the part left out.
		rank := map[string]int{ledger.Refute: 0, ledger.Support: 1, ledger.Inconclusive: 2}
		slices.SortStableFunc(all, func(a, b *ledger.Evidence) int {
			return cmp.Or(cmp.Compare(rank[a.Verdict], rank[b.Verdict]), cmp.Compare(b.Level, a.Level))
		})
		shown = all[:maxSpokes-1]
	}
	for _, e := range shown {
		n := evidenceNode(v, e)
		n.column = 2
		i := g.add(n)
		g.edges = append(g.edges, edge{from: hub, to: i, mark: n.mark})
		if e.At.Source != "" {
			line := logNode(v, e.At)
			line.column, line.beside = 3, i
			g.edges = append(g.edges, edge{from: i, to: g.add(line)})
		}
	}
	if rest := len(all) - len(shown); rest > 0 {
		g.edges = append(g.edges, edge{from: hub, to: g.add(node{kind: kindMore, label: v.T("graph.more", rest), column: 2})})
	}
}

func claimNode(v *view.View, c *ledger.Claim) node {
	m := mark(c.Standing)
	kind := v.T("claim-kind." + c.Kind)
	if c.Inferred {
		kind = v.T("graph.inferred")
	}
	return node{kind: kindClaim, name: c.ID, label: c.Text, note: dotted(m.word(v), c.Level, kind), scope: c.Scope, href: v.Page(c.Key), mark: m}
}

func evidenceNode(v *view.View, e *ledger.Evidence) node {
	m := unverified
	switch e.Verdict {
	case ledger.Support:
		m = supported
	case ledger.Refute:
		m = refuted
	}
	note := dotted(m.signed(v.T("verdict."+e.Verdict)), e.Level)
	if e.Stale {
		m = stale
		note = dotted(note, stale.word(v))
	}
	return node{kind: kindEvidence, label: cmp.Or(e.Title, e.ID), note: note, href: v.LogLine(e.At), mark: m}
}

// logNode has one line of label, so that it is never taller than its evidence.
func logNode(v *view.View, at ledger.Ref) node {
	n := node{kind: kindLog, label: v.T("graph.line", at.Line), note: path.Base(at.Source), href: v.LogLine(at)}
	if s := v.SessionAt(at); s != nil {
		n.note = cmp.Or(s.Title, s.ID)
		n.href = cmp.Or(n.href, view.SessionPage(s))
	}
	n.note = shorten(clean(n.note), noteSize, 110)
	return n
}

// conflicts finds the open conflicts that a claim or an entity is part of.
type conflicts struct {
	ofClaim   map[string][]*ledger.Conflict
	ofSubject map[string]bool
}

func indexConflicts(v *view.View) *conflicts {
	x := &conflicts{ofClaim: map[string][]*ledger.Conflict{}, ofSubject: map[string]bool{}}
	for i := range v.Conflicts {
		c := &v.Conflicts[i]
		x.ofSubject[c.Subject] = true
		for _, key := range c.Claims {
			x.ofClaim[key] = append(x.ofClaim[key], c)
		}
	}
	return x
}
