package page

import (
	"html/template"
	"path"

	"clearai/fold/ledger"
	"clearai/render/internal/markup"
	"clearai/render/internal/record"
	"clearai/render/internal/view"
)

// recordData is a verification record. The matrix and the gaps grow with the
// project, so they come as rows.
type recordData struct {
	Title, Markdown string
	Session         string // an id; empty for the project
	Standings       []count
	Environment     []record.Field
	Matrix, Gaps    template.HTML
	Sections        []*record.Section
	Omitted         int
	Sessions        template.HTML
}

func (s *site) recordData(r *record.Record, markdown string) recordData {
	l := linker{s, "../"}
	var matrix, gaps markup.Buffer
	for _, g := range r.Matrix {
		l.matrixGroup(&matrix, g)
	}
	for _, g := range r.Gaps {
		l.gaps(&gaps, g)
	}
	return recordData{
		Title: markup.Clip(r.Title, titleWidth), Markdown: path.Base(markdown), Standings: tallyClaims(r.Claims), Environment: r.Environment,
		Matrix: trusted(matrix.B), Gaps: trusted(gaps.B), Sections: r.Sections, Omitted: r.Omitted,
	}
}

func (s *site) sessionRecord(x *ledger.Session) page {
	d := s.recordData(record.ForSession(s.View, x), record.File(x))
	d.Session = x.ID
	return page{view.RecordPage(x), "records", d.Title, "record", d}
}

func (s *site) projectRecord() []page {
	d := s.recordData(record.ForProject(s.View), record.ProjectFile)
	var b markup.Buffer
	for _, x := range latestFirst(pointers(s.Sessions)) {
		if !subordinate(x) || s.Session(x.Parent) == nil {
			l := linker{s, "../"}
			l.open(b.Raw("<li>"), "", view.RecordPage(x)).Text(s.things[x.Key].title).Raw("</a> <small>").Raw(s.Date(x.Start)).Raw("</small></li>\n")
		}
	}
	d.Sessions = trusted(b.B)
	return []page{{view.SectionPage("records"), "records", s.T("record.title"), "record", d}}
}

func (l linker) matrixGroup(b *markup.Buffer, g record.Group) {
	b.Raw(`<tbody><tr class="group"><th colspan="3" scope="rowgroup">`)
	if g.Task != nil {
		l.link(b, g.Task.Key)
		b.Raw(" <small>").Text(l.T("task-kind." + g.Task.Kind)).Raw(" ").Raw(l.Date(g.Task.At.Time)).Raw("</small>")
	} else {
		b.Text(l.T("record.no-task"))
	}
	b.Raw("</th></tr>\n")
	for _, criterion := range g.Criteria {
		b.Raw(`<tr><td class="when">`).Text(l.T("md.criterion")).Raw(`</td><td class="main" colspan="2">`).Text(criterion).Raw("</td></tr>\n")
	}
	sections := map[string]*record.Section{}
	for _, row := range g.Rows {
		sections[row.Claim.Key] = row.Section
		l.standing(b.Raw("<tr><td>"), row.Claim.Standing)
		l.link(b.Raw(`</td><td class="main">`), row.Claim.Key)
		b.Raw("</td><td>")
		sectionLink(b, row.Section)
		l.tally(b, tally("verdict", verdicts, row.Evidence, func(e *ledger.Evidence) string { return e.Verdict }))
		b.Text(row.Claim.Level).Raw("</td></tr>\n")
	}
	for _, step := range g.Steps {
		l.status(b.Raw("<tr><td>"), step.Status)
		inline(b.Raw(`</td><td class="main">`), step.Title)
		b.Raw("</td><td>")
		var last *record.Section
		for _, key := range step.Claims {
			if sections[key] != last {
				last = sections[key]
				sectionLink(b, last)
			}
		}
		b.Raw("</td></tr>\n")
	}
	b.Raw("</tbody>")
}

func sectionLink(b *markup.Buffer, s *record.Section) {
	if s != nil {
		b.Raw(`<a class="section" href="#`).Attr(s.ID).Raw(`">`).Text(s.ID).Raw("</a> ")
	}
}

func (l linker) gaps(b *markup.Buffer, group record.Gaps) {
	b.Raw("<h3>").Text(group.Title).Raw(`</h3><ul class="rows">`)
	for _, g := range group.Items {
		b.Raw("<li>")
		if t := l.things[g.Key]; t != nil {
			inline(l.open(b, "", t.address), markup.Clip(g.Text, 400))
			b.Raw("</a>")
		} else {
			inline(b, markup.Clip(g.Text, 400))
		}
		inline(b.Raw("<small>"), markup.Clip(g.Why, 400))
		sectionLink(b.Raw(" "), g.Section)
		l.log(b, g.At)
		b.Raw("</small></li>\n")
	}
	b.Raw("</ul>")
}
