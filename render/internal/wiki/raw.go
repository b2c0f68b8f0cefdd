package wiki

import (
	"cmp"
	"strings"
	"time"

	"clearai/fold/ledger"
	"clearai/ingest/plaintext"
	"clearai/render/internal/markdown"
	"clearai/render/internal/view"
)

// source is a raw page that a page cites.
type source struct {
	Path, Label string
	URL         string // of what it quotes, or ""
}

func (s source) link() markdown.Inline {
	return markdown.Wikilink(strings.TrimSuffix(s.Path, ".md"), s.Label)
}

// rawFile is an excerpt of something that is no log.
type rawFile struct {
	Path, Title, Text string
	// Notes are details to list under the text, and Remark the label of a last sentence.
	Notes      []ledger.Detail
	Remark     string
	Ingested   string
	Properties []ledger.Detail
}

// rawPage returns a raw file. Its sha256 covers every byte after the line end
// of the closing ---.
func rawPage(f *markdown.Front, ingested, capture string, body []byte) []byte {
	f.Bare("ingested", ingested)
	f.Bare("sha256", plaintext.SHA256(body))
	f.Bare("capture", capture)
	f.Bare("generator", "clearai")
	return f.Page(body)
}

// planArticle gives a source that a task quoted its raw page. The source gets a
// new file whenever it is checked again, so that no file has to change.
func (w *wiki) planArticle(p *page, quoted *ledger.Item) {
	detail := func(name string) string { return ledger.DetailValue(quoted.Details, name) }
	id := digest(quoted.Key, quoted.Status, detail("verified-at"))
	inspected := quoted.At.Time
	if t, err := time.Parse(time.RFC3339, detail("inspected-at")); err == nil {
		inspected = t.UnixMilli()
	}
	file := rawFile{
		Path:  "raw/articles/" + slug(quoted.ID+" "+quoted.Title) + "-" + id[:10] + ".md",
		Title: quoted.Title, Text: quoted.Text, Remark: "wiki.excerpt-found", Ingested: w.day(inspected), Properties: quoted.Properties,
		Notes: []ledger.Detail{
			{Name: "url", Value: detail("url")}, {Name: "locator", Value: detail("locator")},
			{Name: "check", Value: strings.TrimSuffix(quoted.Status+" — "+detail("check-detail"), " — ")},
		},
	}
	cited := source{Path: file.Path, Label: markdown.Cut(quoted.Title, 80), URL: detail("url")}
	if !quoted.Confirmed {
		file.Remark = "wiki.excerpt-unconfirmed"
		cited.Label += " — " + quoted.Status
	}
	w.articles[quoted.Key] = cited
	p.Raw, p.Sources = append(p.Raw, file), append(p.Sources, cited)
}

// planExcerpt keeps what a file that is no log said of a page's subject. Such a
// file can change, so the raw page is named after those words.
func (w *wiki) planExcerpt(p *page, words ...string) {
	name := p.At.Source
	if p.At.Session != "" || name == "" {
		return
	}
	text := strings.Join(words, "\n\n")
	file := rawFile{
		Path:  "raw/articles/" + slug(name) + "-" + digest(p.Key, text)[:10] + ".md",
		Title: name, Text: text, Remark: "wiki.excerpt-of-file", Ingested: w.day(cmp.Or(p.At.Time, w.began)),
		Properties: []ledger.Detail{{Name: "source_uri", Value: name}},
	}
	p.Raw = append(p.Raw, file)
	p.Sources = append(p.Sources, source{Path: file.Path, Label: name})
}

func (w *wiki) rawArticle(file rawFile) []byte {
	var d markdown.Doc
	d.Heading(1, markdown.Text(file.Title))
	d.Quote(file.Text)
	d.List(view.Map(file.Notes, func(note ledger.Detail) markdown.Inline {
		if note.Name == "url" {
			return markdown.URL(note.Value)
		}
		return w.Field(w.Word("detail", note.Name), markdown.Text(note.Value))
	})...)
	d.Para(w.Say(file.Remark))
	var f markdown.Front
	for _, property := range file.Properties {
		f.Word(property.Name, property.Value)
	}
	return rawPage(&f, file.Ingested, "excerpt-only", d.Bytes())
}
