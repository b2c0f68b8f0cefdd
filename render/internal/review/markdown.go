package review

import (
	"fmt"
	"strconv"

	"clearai/render/internal/markdown"
	"clearai/render/internal/view"
)

// So many entries of each list are shown, so that an ordinary change fits one
// screen. The rest are folded, up to a size that keeps the whole report within
// the 65,536 characters of a comment on GitHub.
const (
	shownNeeds    = 6
	shownFiles    = 8
	shownRequests = 4
	shownClaims   = 2
	foldedBytes   = 7000
)

// document is a report in Markdown, under construction.
type document struct {
	markdown.Doc
	markdown.Words
}

func (s *sheet) markdown() []byte {
	d := &document{Words: markdown.Words{View: s.View}}
	d.Heading(3, markdown.Text(s.Review.Answer))
	d.Para(markdown.Join(" · ", view.Map(append([]string{s.Heading}, s.Facts...), markdown.Text)...))
	var files [][]markdown.Inline
	for _, f := range s.Files {
		check := markdown.Join(" ", markdown.Text(f.Check), markdown.Code(f.Command))
		files = append(files, []markdown.Inline{markdown.Code(markdown.Cut(f.Name, 200)), markdown.Inline(f.Lines), markdown.Inline(numbers(f.Requests)), markdown.Text(f.Unrecorded), check})
	}
	section(d, "review.needs", view.Map(s.Needs, d.item), shownNeeds, d.list)
	section(d, "review.files", files, shownFiles, d.files)
	section(d, "review.asked", view.Map(s.Requests, d.request), shownRequests, d.list)
	fold(d, d.Say("review.aside", d.Say("review.promises"), len(s.Promises)), view.Map(s.Promises, d.item), d.list)
	fold(d, d.Say("review.aside", d.Say("review.notes"), len(s.Notes)), view.Map(s.Notes, d.item), d.list)
	fold(d, d.Say("review.sessions-and-tokens"), append(view.Map(s.Sessions, d.item), view.Map(s.Tokens, markdown.Text)...), d.list)
	return d.Bytes()
}

// section shows the first entries under a label, and folds the others.
func section[T any](d *document, label string, entries []T, shown int, write func([]T)) {
	if len(entries) == 0 {
		return
	}
	if len(entries) <= shown+1 { // a fold takes a line too
		shown = len(entries)
	}
	d.Para(markdown.Bold(d.Say(label)))
	write(entries[:shown])
	fold(d, d.Say("review.more", len(entries)-shown), entries[shown:], write)
}

// fold hides entries behind a summary.
func fold[T any](d *document, summary markdown.Inline, entries []T, write func([]T)) {
	if len(entries) == 0 {
		return
	}
	fitting := 0
	for size := 0; fitting < len(entries) && size < foldedBytes; fitting++ {
		size += len(fmt.Sprint(entries[fitting]))
	}
	d.Para("<details><summary>" + summary + "</summary>")
	write(entries[:fitting])
	if fitting < len(entries) {
		d.Para(d.Say("review.see-html", len(entries)-fitting))
	}
	d.Para("</details>")
}

func (d *document) list(entries []markdown.Inline) { d.List(entries...) }

func (d *document) files(rows [][]markdown.Inline) {
	d.Table(view.Map(columns, func(column string) markdown.Inline { return d.Say(column) }), rows)
}

// columns are the labels of the table of files.
var columns = []string{"column.of-files", "column.lines", "review.column-requests", "review.column-unrecorded", "review.column-check"}

func (d *document) item(i item) markdown.Inline {
	text := markdown.Text(i.Text)
	if i.Label != "" {
		text = d.Field(markdown.Bold(markdown.Text(i.Label)), text)
	}
	return markdown.Join(" · ", append([]markdown.Inline{text}, view.Map(i.Details, markdown.Text)...)...)
}

func (d *document) request(r request) markdown.Inline {
	claims := view.Map(r.Claims[max(0, len(r.Claims)-shownClaims):], d.item)
	if earlier := len(r.Claims) - len(claims); earlier > 0 {
		claims = append(claims, d.Say("review.earlier-claims", earlier))
	}
	return markdown.Nested(markdown.Bold(markdown.Inline(strconv.Itoa(r.Number)))+" "+markdown.Text(r.Title), claims...)
}
