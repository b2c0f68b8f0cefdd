package review

import (
	"fmt"
	"io"
	"strings"

	"clearai/fold/ledger"
	"clearai/render/internal/markdown"
	"clearai/render/internal/report"
	"clearai/render/internal/view"
)

// Write writes a report as text, markdown, json or html.
func Write(w io.Writer, format string, v *view.View, r *ledger.Report) (err error) {
	s := newSheet(v, r)
	switch format {
	case "text":
		_, err = io.WriteString(w, s.text())
	case "markdown":
		_, err = w.Write(s.markdown())
	case "html":
		err = s.writePage(w)
	case "json":
		err = report.WriteJSON(w, s.data(r))
	default:
		err = fmt.Errorf("%q is not one of text, markdown, json and html", format)
	}
	return err
}

// data is the review as ledger.json has it, with the things that its keys name
// in their place.
type data struct {
	Schema int `json:"schema"`
	ledger.Review
	Tasks    []*ledger.Task         `json:"tasks"`
	Claims   []*ledger.Claim        `json:"claims"`
	Findings []ledger.Finding       `json:"findings"`
	Changes  []ledger.Change        `json:"changes"`
	Settings []ledger.SettingChange `json:"settings"`
}

func (s *sheet) data(r *ledger.Report) *data {
	d := &data{Schema: ledger.Schema, Review: r.Review, Findings: r.Gate.Findings, Changes: r.Changes, Settings: r.Gate.Settings}
	d.Tasks = []*ledger.Task{}
	d.Claims = append([]*ledger.Claim{}, s.claims()...)
	for _, request := range s.Requests {
		d.Tasks = append(d.Tasks, request.Task)
	}
	return d
}

func (s *sheet) text() string {
	var b strings.Builder
	line := func(indent string, parts ...string) {
		for _, part := range parts {
			part = markdown.OneLine(part)
			if part != "" {
				b.WriteString(indent + part)
				indent = " · "
			}
		}
		b.WriteByte('\n')
	}
	heading := func(label string, entries int) {
		if entries > 0 {
			b.WriteString("\n" + s.T(label) + "\n")
		}
	}
	list := func(indent string, items []item) {
		for _, i := range items {
			text := i.Text
			if i.Label != "" {
				text = s.T("md.field", i.Label, text)
			}
			line(indent, text)
			if len(i.Details) > 0 {
				line(indent+"    ", i.Details...)
			}
		}
	}
	section := func(label string, items []item) {
		heading(label, len(items))
		list("  ", items)
	}
	line("", s.Review.Answer)
	line("", append([]string{s.Heading}, s.Facts...)...)
	section("review.needs", s.Needs)
	heading("review.files", len(s.Files))
	for _, f := range s.Files {
		line("  ", f.Name, f.Lines, s.fileNote("review.of-requests", numbers(f.Requests)), s.fileNote("review.not-recorded", f.Unrecorded))
		line("      ", f.Check, f.Command)
	}
	heading("review.asked", len(s.Requests))
	for _, r := range s.Requests {
		line("  ", fmt.Sprint(r.Number, ". ", r.Title), r.Where)
		list("      ", r.Claims)
	}
	section("review.promises", s.Promises)
	section("review.notes", s.Notes)
	section("review.sessions", s.Sessions)
	heading("review.tokens", len(s.Tokens))
	for _, tokens := range s.Tokens {
		line("  ", tokens)
	}
	return b.String()
}

// fileNote returns a label with a value in it, or nothing for no value.
func (s *sheet) fileNote(label, value string) string {
	if value == "" {
		return ""
	}
	return s.T(label, value)
}
