package page

import (
	"cmp"
	"html/template"
	"slices"
	"strings"

	"clearai/fold/ledger"
	"clearai/render/internal/graph"
	"clearai/render/internal/markup"
	"clearai/render/internal/view"
)

// vocabulary indexes the ontology.
type vocabulary struct {
	terms []*term
	// By a term's key.
	relations     map[string][]ledger.Detail
	termClaims    map[string][]string
	termConflicts map[string][]string
}

type term struct {
	*ledger.Term
	Kind string // concept, predicate or entity
	// About is the parent of a concept, the type of an entity, or the ends of a predicate.
	About      []ledger.Detail
	Assertions []ledger.Assertion
}

func (x *index) addTerms(v *view.View) {
	x.relations, x.termClaims, x.termConflicts = map[string][]ledger.Detail{}, map[string][]string{}, map[string][]string{}
	add := func(t *ledger.Term, kind string) *term {
		x.add(t.Key, thing{address: v.Page(t.Key), title: cmp.Or(t.Label, t.ID), kind: "term." + kind})
		x.noteLinks(t.Details)
		x.terms = append(x.terms, &term{Term: t, Kind: kind})
		return x.terms[len(x.terms)-1]
	}
	relate := func(t *term, name, other, inverse string) {
		if v.Page(other) != "" {
			t.About = append(t.About, ledger.Detail{Name: name, Link: other})
			x.relations[other] = append(x.relations[other], ledger.Detail{Name: inverse, Link: t.Key})
		}
	}
	for _, c := range pointers(v.Ontology.Concepts) {
		relate(add(&c.Term, "concept"), "is-a", c.Parent, "narrower")
	}
	for _, p := range pointers(v.Ontology.Predicates) {
		t := add(&p.Term, "predicate")
		relate(t, "domain", p.Domain, "subject-of")
		relate(t, "range", p.Range, "object-of")
		if form := strings.TrimSpace(p.Form + " " + p.Unit); form != "" {
			t.About = append(t.About, ledger.Detail{Name: "value-form", Value: form})
		}
		if p.Functional {
			t.About = append(t.About, ledger.Detail{Name: "values", Value: v.T("term.functional")})
		}
	}
	for _, e := range pointers(v.Ontology.Entities) {
		t := add(&e.Term, "entity")
		relate(t, "instance-of", e.Type, "instances")
		relate(t, "part-of", e.PartOf, "parts")
		t.Assertions = e.Assertions
	}
	for _, c := range v.Claims {
		for _, a := range c.Assertions {
			note(x.termClaims, c.Key, a.Subject, a.Predicate, a.Object)
		}
	}
	for _, c := range v.Conflicts {
		note(x.termConflicts, c.Key, c.Subject, c.Predicate)
	}
}

// note lists a key under each of some terms, once.
func note(lists map[string][]string, key string, terms ...string) {
	for _, t := range terms {
		if list := lists[t]; t != "" && (len(list) == 0 || list[len(list)-1] != key) {
			lists[t] = append(list, key)
		}
	}
}

func (s *site) termPage(t *term) page {
	related := slices.Clone(s.relations[t.Key])
	slices.SortStableFunc(related, func(a, b ledger.Detail) int { return cmp.Compare(a.Name, b.Name) })
	heading := s.things[t.Key].title
	return page{s.Page(t.Key), "ontology", heading, "term", struct {
		Term              *term
		Heading           string
		Facts             []ledger.Detail
		Claims, Conflicts []string
		Findings          []finding
		Graph             template.HTML
	}{
		t, heading, slices.Concat(t.About, t.Details, related), s.termClaims[t.Key], s.termConflicts[t.Key],
		s.advised(s.findings[t.Key]), drawing(graph.Neighbourhood(s.View, t.Key, "../")),
	}}
}

func (s *site) ontology() []page {
	type figure struct {
		Title, Caption, SVG, DOT string
		Drawing                  template.HTML
	}
	type table struct {
		Kind string
		N    int
		Rows template.HTML
	}
	var data struct {
		Figures []figure
		Tables  []table
	}
	for _, g := range s.Graphs {
		if len(g.Inline) > 0 {
			data.Figures = append(data.Figures, figure{g.Title, g.Caption, g.SVG, g.DOT, drawing(g.At(""))})
		}
	}
	for _, kind := range []string{"concept", "predicate", "entity"} {
		terms := filter(s.terms, func(t *term) bool { return t.Kind == kind })
		var b markup.Buffer
		for _, t := range terms {
			linker{site: s}.termRow(&b, t)
		}
		if len(terms) > 0 {
			data.Tables = append(data.Tables, table{kind, len(terms), trusted(b.B)})
		}
	}
	return s.section("ontology", data)
}

func (l linker) termRow(b *markup.Buffer, t *term) {
	l.link(b.Raw(`<tr><td class="main">`), t.Key)
	if t.Label != "" && t.ID != t.Label {
		b.Raw(` <span class="path">`).Text(markup.Clip(t.ID, 60)).Raw("</span>")
	}
	if t.Gloss != "" {
		b.Raw("<small>").Text(markup.Clip(t.Gloss, titleWidth)).Raw("</small>")
	}
	b.Raw(`</td><td class="side">`)
	for i, d := range t.About {
		if i > 0 {
			b.Raw("<br>")
		}
		l.detail(b.Text(l.T("detail."+d.Name)).Raw(": "), d)
	}
	l.status(b.Raw("</td><td>"), t.Status)
	l.numberCell(b.Raw("</td>"), "claims", int64(len(l.termClaims[t.Key])))
	b.Raw("</tr>\n")
}
