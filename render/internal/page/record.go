package page

import (
	"html/template"
	"path"

	"clearai/fold/ledger"
	"clearai/render/internal/htmltext"
	"clearai/render/internal/verification"
	"clearai/render/internal/view"
)

// recordData is a verification record with what only its page has.
type recordData struct {
	*verification.Record
	Heading, Markdown string
	Standings         []count
	Sessions          template.HTML
}

func (s *site) sessionRecord(x *ledger.Session) page {
	r := verification.ForSession(s.View, x)
	d := recordData{Record: r, Heading: htmltext.Clip(r.Title, titleWidth), Markdown: path.Base(verification.File(x)), Standings: tallyClaims(verification.Claims(s.View, x))}
	return page{view.RecordPage(x), "records", d.Heading, "record", d}
}

func (s *site) projectRecord() []page {
	r := verification.ForProject(s.View)
	var b htmltext.Buffer
	for _, x := range latestFirst(pointers(s.Sessions)) {
		if !subordinate(x) || s.Session(x.Parent) == nil {
			l := linker{s, "../"}
			l.open(b.Raw("<li>"), "", view.RecordPage(x)).Text(s.things[x.Key].title).Raw("</a> <small>").Raw(s.Date(x.Start)).Raw("</small></li>\n")
		}
	}
	d := recordData{r, htmltext.Clip(r.Title, titleWidth), path.Base(verification.ProjectFile), tallyClaims(verification.Claims(s.View, nil)), trusted(b.B)}
	return []page{{view.SectionPage("records"), "records", s.T("record.title"), "record", d}}
}
