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
	file              string // the address of a session's Markdown; "" for the project
}

func (s *site) sessionRecord(x *ledger.Session) page {
	r := verification.ForSession(s.View, x)
	d := recordData{Record: r, Heading: htmltext.Clip(r.Title, titleWidth), Markdown: path.Base(verification.File(x)), Standings: tallyClaims(verification.Claims(s.View, x))}
	d.file = verification.File(x)
	return page{view.RecordPage(x), "records", d.Heading, "record", d}
}

// writeMarkdown writes the Markdown that the page of a session's record links to.
// It is in that page's unit, so that the record is gathered and stamped only once.
func (s *site) writeMarkdown(p page, out view.Output) error {
	d, isRecord := p.Data.(recordData)
	if !isRecord || d.file == "" {
		return nil
	}
	return out.Write(d.file, verification.Markdown(s.View, d.Record))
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
	d := recordData{r, htmltext.Clip(r.Title, titleWidth), path.Base(verification.ProjectFile), tallyClaims(verification.Claims(s.View, nil)), trusted(b.B), ""}
	return []page{{view.SectionPage("records"), "records", s.T("record.title"), "record", d}}
}
