package review

import (
	"bytes"
	"html/template"
	"io"
	"slices"
	"strings"
	"sync"

	"clearai/fold/ledger"
	"clearai/render/internal/htmltext"
	"clearai/render/internal/layout"
	"clearai/render/internal/markdown"
	"clearai/render/internal/view"
	"clearai/templates"
)

// page is the data of the HTML template.
type page struct {
	*sheet
	// InSite says that addresses lead somewhere. The page is then one folder down.
	InSite bool
	// Style is for the page that stands alone.
	Style layout.Style
}

// list is the data of the template for a list of items.
type list struct {
	InSite bool
	Items  []item
}

// List prepares items for their template.
func (p page) List(items []item) list { return list{p.InSite, items} }

var parse = sync.OnceValues(func() (*template.Template, error) {
	return template.New("").Funcs(template.FuncMap{
		"tone": htmltext.Tone, "verdictTone": view.VerdictTone, "checkStatus": checkStatus,
		"clean": markdown.Printable, "clip": htmltext.Clip, "columns": func() []string { return columns },
		"inline": func(text string) template.HTML {
			return trusted(new(htmltext.Buffer).Inline(markdown.Printable(text)).B)
		},
	}).ParseFS(templates.FS, "review/review.html")
})

// trusted marks markup that was escaped as it was written.
func trusted(html []byte) template.HTML { return template.HTML(html) } //nolint:gosec // See above.

func (p page) execute(w io.Writer, name string) error {
	t, err := parse()
	if err != nil {
		return err
	}
	return t.ExecuteTemplate(w, name, p)
}

// Body returns a review for its page in the site.
func Body(v *view.View, r *ledger.Review) (template.HTML, error) {
	report := &ledger.Report{Review: *r}
	findings := view.Once(v, indexFindings)
	for _, key := range r.Findings {
		report.Gate.Findings = append(report.Gate.Findings, (*findings)[key])
	}
	var b bytes.Buffer
	err := page{sheet: newSheet(v, report), InSite: true}.execute(&b, "body")
	return trusted(b.Bytes()), err
}

type findingsByKey map[string]ledger.Finding

func indexFindings(v *view.View) *findingsByKey {
	index := findingsByKey{}
	for _, f := range v.Findings {
		index[f.Key] = f
	}
	return &index
}

// writePage writes one HTML file with no script, which makes no request.
func (s *sheet) writePage(w io.Writer) error {
	style, err := layout.StyleOf("assets/base.css", "assets/status.css", "assets/parts.css", "assets/review.css", "review/alone.css")
	if err != nil {
		return err
	}
	return page{sheet: s, Style: style}.execute(w, "page")
}

// hunk is a part of a file's diff, with the requests that wrote it.
type hunk struct {
	Head     string
	Lines    template.HTML
	Requests []request
	// Unrecorded counts its added lines that no recorded edit wrote.
	Unrecorded int
	// Address is that of the line of the transcript which made its first recorded edit.
	Address string
}

// Hunks divides a file's diff. A hunk that adds no line leads to all of the file's requests.
func (p page) Hunks(f file) []hunk {
	var origins []*ledger.Origin // of each added line
	for i, origin := range f.Origins {
		origins = append(origins, slices.Repeat([]*ledger.Origin{&f.Origins[i]}, origin.Lines)...)
	}
	var hunks []hunk
	for text := range strings.SplitSeq(strings.TrimSuffix(f.Diff, "\n"), "\n@@") {
		head, lines, _ := strings.Cut(text, "\n")
		h := hunk{Head: "@@" + strings.TrimPrefix(head, "@@")}
		var b htmltext.Buffer
		var tasks []string
		var ordinary strings.Builder // the lines since the last unrecorded one
		for line := range strings.Lines(markdown.Printable(lines) + "\n") {
			if line[0] != '+' || len(origins) == 0 {
				ordinary.WriteString(line)
				continue
			}
			origin := origins[0]
			origins = origins[1:]
			tasks = append(tasks, origin.Task)
			if h.Address == "" && p.InSite {
				h.Address = p.LogLine(origin.At)
			}
			if origin.At.Source != "" || strings.TrimSpace(line) == "+" {
				ordinary.WriteString(line)
				continue
			}
			h.Unrecorded++
			b.Patch(ordinary.String()).Raw(`<ins class="unrecorded">`).Text(line).Raw("</ins>")
			ordinary.Reset()
		}
		b.Patch(ordinary.String())
		if len(tasks) == 0 {
			tasks = f.Tasks
		}
		for _, number := range p.numbersOf(tasks) {
			h.Requests = append(h.Requests, p.Requests[number-1])
		}
		h.Lines = trusted(b.B)
		hunks = append(hunks, h)
	}
	return hunks
}

// HasDiff reports whether there is any diff to show.
func (p page) HasDiff() bool {
	return slices.ContainsFunc(p.Files, func(f file) bool { return f.Diff != "" })
}
