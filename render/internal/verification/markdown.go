package verification

import (
	"strings"

	"clearai/fold/ledger"
	"clearai/render/internal/factsheet"
	"clearai/render/internal/markdown"
	"clearai/render/internal/view"
)

// ProjectFile is the address of the project's record in Markdown.
const ProjectFile = "records/verification.md"

// File returns the address of a session's record in Markdown.
func File(s *ledger.Session) string { return "records/" + s.Key + ".md" }

// WriteProject writes the project's record as Markdown. A session's is written with its page.
func WriteProject(v *view.View, out view.Output) error {
	return out.Write(ProjectFile, Markdown(v, ForProject(v)))
}

type writer struct {
	markdown.Words
	doc markdown.Doc
}

func newWriter(v *view.View) *writer { return &writer{Words: markdown.Words{View: v}} }

// Markdown returns a record as Markdown. Its only links out of itself lead to
// what it has no room for.
func Markdown(v *view.View, r *Record) []byte {
	w := newWriter(v)
	d := &w.doc
	d.Heading(1, markdown.Text(markdown.Cut(r.Title, titleLength)))
	d.Para(markdown.Bold(markdown.Text(r.Tally)), w.Say("record.intro"))
	var rows [][]markdown.Inline
	for _, f := range r.Environment {
		values := view.Map(f.Values, func(value string) markdown.Inline { return markdown.TextOrCode(value, f.Code) })
		rows = append(rows, []markdown.Inline{markdown.Text(f.Label), w.Series(values)})
	}
	d.Table(w.Head("item", "value"), rows)
	w.list(2, r.Attention)
	if r.Attention.Total == 0 {
		d.Para(w.Say("record.no-attention"))
	}
	for _, part := range r.Parts {
		d.Heading(2, w.Aside(markdown.Text(part.Title), markdown.Inline(view.Number(int64(part.Total)))))
		for _, s := range part.Sections {
			w.section(s)
		}
		d.Para(w.rest(part.LeftOut(), part.Rest))
	}
	d.Heading(2, w.Say("record.gaps"))
	if len(r.Gaps) == 0 {
		d.Para(w.Say("record.no-gaps"))
	}
	d.Para(w.Say("record.gaps-intro"))
	for _, list := range r.Gaps {
		w.list(3, list)
	}
	d.Section(2, w.Say("record.logs"))
	d.List(view.Map(r.Logs, func(e factsheet.Entry) markdown.Inline { return w.line(Line{Entry: e}) })...)
	return d.Bytes()
}

func (w *writer) list(level int, l List) {
	w.doc.Heading(level, w.Aside(markdown.Text(l.Title), markdown.Inline(view.Number(int64(l.Total)))))
	w.doc.List(view.Map(l.Lines, w.line)...)
	w.doc.Para(w.rest(l.LeftOut(), l.Rest))
}

// rest links to the page of the site that has what is left out. With the site's
// address set, the link holds wherever the record is copied.
func (w *writer) rest(n int, address string) markdown.Inline {
	if n == 0 {
		return ""
	}
	if w.URL == "" {
		return markdown.Link(w.T("record.rest", n), "../"+address)
	}
	return markdown.Link(w.T("record.rest", n), string(markdown.URL(strings.TrimSuffix(w.URL, "/")+"/"+address)))
}

func (w *writer) section(s *Section) {
	d, head := &w.doc, s.Entry
	d.Heading(3, markdown.Inline(`<a id="`+strings.ToLower(s.ID)+`"></a>`+s.ID+". ")+markdown.TextOrCode(s.Text, s.Code))
	head.Text = ""
	d.Para(markdown.Join(" · ", head.Statement(w.Words), w.notes(s.Notes), w.Where(s.At)))
	d.List(view.Map(s.Lines, w.line)...)
	if s.Omitted > 0 {
		d.Para(w.Say("record.omitted", s.Omitted))
	}
}

func (w *writer) line(l Line) markdown.Inline {
	place := w.Where(l.At)
	if l.See != "" {
		place = markdown.Link(l.See, "#"+strings.ToLower(l.See))
	}
	below := []markdown.Inline{w.notes(l.Notes)}
	for _, e := range l.Evidence {
		below = append(below, markdown.Join(" · ", e.Statement(w.Words), w.notes(e.Notes), w.Where(e.At)))
	}
	return markdown.WithOutput(markdown.Nested(markdown.Join(" · ", l.Statement(w.Words), place), below...), l.Output)
}

func (w *writer) notes(notes []factsheet.Field) markdown.Inline {
	return markdown.Join(" · ", view.Map(notes, func(f factsheet.Field) markdown.Inline {
		return w.Pair(markdown.Text(f.Label), markdown.TextOrCode(f.Value, f.Code))
	})...)
}

func lineSize(v *view.View, l Line) int { return len(newWriter(v).line(l)) }

func sectionSize(v *view.View, s *Section) int {
	w := newWriter(v)
	w.section(s)
	return len(w.doc.Bytes())
}
