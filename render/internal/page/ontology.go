package page

import (
	"cmp"
	"html/template"

	"clearai/fold/ledger"
	"clearai/render/internal/factsheet"
	"clearai/render/internal/graph"
	"clearai/render/internal/htmltext"
	"clearai/render/internal/view"
)

func (x *index) addTerms(v *view.View) {
	for _, t := range factsheet.Of(v).Terms {
		x.add(t.Key, thing{address: v.Page(t.Key), title: cmp.Or(t.Label, t.ID), kind: "term." + t.Kind})
		x.noteLinks(t.Details)
		for _, tie := range t.Ties {
			x.linked[tie.Key] = true
		}
	}
}

func (s *site) termPage(t *factsheet.Term) page {
	heading := s.things[t.Key].title
	d := factsheet.Of(s.View).Term(t)
	return page{s.Page(t.Key), "ontology", heading, "term", struct {
		factsheet.FactSheet
		Heading, Status string
		Facts           [][]factsheet.Field
		Findings        []finding
		Graph           template.HTML
	}{
		d, heading, t.Status, factsheet.Grouped(d.Fields),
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
	for _, g := range s.figures {
		if len(g.Inline) > 0 {
			data.Figures = append(data.Figures, figure{g.Title, g.Caption, g.SVG, g.DOT, drawing(g.At(""))})
		}
	}
	for _, kind := range []string{"concept", "predicate", "entity"} {
		terms := view.Filter(factsheet.Of(s.View).Terms, func(t *factsheet.Term) bool { return t.Kind == kind })
		var b htmltext.Buffer
		for _, t := range terms {
			linker{site: s}.termRow(&b, t)
		}
		if len(terms) > 0 {
			data.Tables = append(data.Tables, table{kind, len(terms), trusted(b.B)})
		}
	}
	return s.section("ontology", data)
}

func (l linker) termRow(b *htmltext.Buffer, t *factsheet.Term) {
	l.link(b.Raw(`<tr><td class="main">`), t.Key)
	if t.Label != "" && t.ID != t.Label {
		b.Raw(` <span class="path">`).Text(htmltext.Clip(t.ID, 60)).Raw("</span>")
	}
	if t.Gloss != "" {
		b.Raw("<small>").Text(htmltext.Clip(t.Gloss, titleWidth)).Raw("</small>")
	}
	b.Raw(`</td><td class="side">`)
	for i, f := range factsheet.Of(l.View).Definition(t) {
		if i > 0 {
			b.Raw("<br>")
		}
		l.detail(b.Text(f.Label).Raw(": "), ledger.Detail{Value: f.Value, Link: f.Key})
	}
	l.status(b.Raw("</td><td>"), t.Status)
	l.numberCell(b.Raw("</td>"), "claims", int64(len(view.Filter(t.Ties, func(tie ledger.Tie) bool { return l.ClaimOf[tie.Key] != nil }))))
	b.Raw("</tr>\n")
}
