package wiki

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"clearai/fold/ledger"
	"clearai/render/internal/factsheet"
	"clearai/render/internal/markdown"
	"clearai/render/internal/view"
)

// writer writes one page. Whatever it reads beyond the page must be covered by wiki.stamp.
type writer struct {
	*wiki
	page *page
	doc  markdown.Doc
}

func (w *wiki) writePage(p *page, out view.Output) error {
	for _, file := range p.Raw {
		if err := out.Write(root+file.Path, w.rawArticle(file)); err != nil {
			return err
		}
	}
	pw := writer{wiki: w, page: p}
	pw.head()
	pw.result()
	for _, s := range p.Sections {
		pw.doc.Heading(2, markdown.Text(s.Title))
		pw.doc.List(append(view.Map(s.Entries, pw.entry), pw.fields(s.Links)...)...)
	}
	pw.foot()
	return out.Write(root+p.path(), pw.front().Page(pw.doc.Bytes()))
}

// isClaim reports whether the page is about one claim, whose words may stand
// only beside its standing and its scope.
func (p *page) isClaim() bool { return p.Type == ledger.ClaimFact || p.Type == ledger.ClaimHypothesis }

// shortName labels a link that many lines of a list may have.
func (p *page) shortName() string {
	if p.Kind == query && p.Label != "" {
		return p.Label
	}
	return p.Name
}

func (p *page) title() string {
	if p.isClaim() {
		return p.Name
	}
	return cmp.Or(markdown.Cut(p.Text, 240), p.Name)
}

func (w *writer) head() {
	p, d := w.page, &w.doc
	d.Heading(1, markdown.Text(p.title()))
	if p.isClaim() {
		d.Para(p.Statement(w.Words))
	} else {
		d.Para(markdown.Text(cmp.Or(p.Summary, p.Label)))
	}
	if !strings.HasPrefix(p.Summary, p.Body) {
		d.Quote(p.Body)
	}
	recorded := w.Field(w.Say("md.recorded"), markdown.Join(" · ", markdown.Code(p.shownID()), w.place(p.At)))
	d.List(append(w.fields(p.Fields), recorded)...)
}

// shownID is the id by which `clearai show` and the producer know the thing.
func (p *page) shownID() string {
	if p.Type == ledger.TaskRequest || p.Type == "file" {
		return ""
	}
	return p.ID
}

func (w *writer) result() {
	if w.page.Result == "" {
		return
	}
	w.doc.Heading(2, w.Say("wiki.result"))
	w.doc.Para(w.Aside(w.Say("wiki.agent-words"), w.place(w.page.ResultAt)))
	w.doc.Prose(w.page.Result, func(address string) markdown.Inline {
		if i := slices.IndexFunc(w.page.Sources, func(s source) bool { return s.URL == address && address != "" }); i >= 0 {
			return w.page.Sources[i].link()
		}
		return ""
	})
}

// entry gives an entry with its notes, and leads to where more is said. If that
// page is named by the entry's own text, the text is the link.
func (w *writer) entry(e factsheet.Entry) markdown.Inline {
	var line markdown.Inline
	other := w.pageOf[e.Key]
	place := w.place(e.At)
	switch article, quoted := w.articles[e.Key]; {
	case quoted:
		line = e.Around(w.Words, article.link())
	case other == nil || other == w.page:
		line = e.Statement(w.Words)
	case other.Key == e.Key && !other.isClaim():
		line = e.Around(w.Words, markdown.Wikilink(other.Slug, e.Text))
	default:
		line = markdown.Join(" · ", e.Statement(w.Words), markdown.Wikilink(other.Slug, other.shortName()))
		place = "" // that page has it
	}
	return markdown.Nested(markdown.Join(" · ", line, place), markdown.Join(" · ", w.fields(e.Notes)...))
}

// fields gives each field, and those that follow it under the same label with it.
func (w *writer) fields(fields []factsheet.Field) []markdown.Inline {
	var lines []markdown.Inline
	for _, group := range factsheet.Grouped(fields) {
		lines = append(lines, w.Pair(markdown.Text(group[0].Label), w.Series(view.Map(group, w.value))))
	}
	return lines
}

func (w *writer) value(f factsheet.Field) markdown.Inline {
	if article, quoted := w.articles[f.Key]; quoted {
		return article.link()
	}
	if other := w.pageOf[f.Key]; other != nil && other != w.page {
		return markdown.Wikilink(other.Slug, f.Value)
	}
	return markdown.TextOrCode(f.Value, f.Code)
}

// place links to the raw page that holds a record. Where there is none, because
// the turn is not finished or the input is no session, it names the place.
func (w *writer) place(at ledger.Ref) markdown.Inline {
	if turn, ok := w.turns[w.finishedTurn(at)]; ok {
		return source{Path: turn.Path, Label: w.T("wiki.line", strconv.Itoa(at.Line))}.link()
	}
	if at.Session == "" {
		return markdown.Code(at.Source)
	}
	return w.Where(at)
}

// foot lists the sources and leads back, so that every page has two links.
func (w *writer) foot() {
	w.doc.Section(2, w.Say("wiki.sources"))
	w.doc.Para(markdown.Join(" · ", view.Map(w.page.Sources, source.link)...))
	w.doc.Heading(2, w.Say("wiki.related"))
	w.doc.List(append(w.fields(w.page.Around), markdown.Wikilink("index", w.T("wiki.index")))...)
}

func (w *writer) front() *markdown.Front {
	p := w.page
	var against, sources []string
	for _, key := range p.Against {
		if other := w.pageOf[key]; other != nil && other != p && !slices.Contains(against, other.Slug) {
			against = append(against, other.Slug)
		}
	}
	for _, s := range p.Sources {
		sources = append(sources, s.Path)
	}
	tags := []string{p.Tag}
	confidence := p.Confidence
	if len(against) > 0 {
		tags = append(tags, "contested")
	}
	if confidence == "high" && (len(against) > 0 || len(sources) < 2) {
		confidence = "medium" // the format's rule
	}
	var f markdown.Front
	f.Text("title", p.title())
	f.Bare("created", p.Created)
	f.Bare("updated", p.Updated)
	f.Bare("type", p.Kind.Type)
	f.Bare("tags", "["+strings.Join(tags, ", ")+"]")
	f.List("sources", sources)
	f.Bare("confidence", confidence)
	if len(against) > 0 {
		f.Bare("contested", "true")
		f.List("contradictions", against)
	}
	if len(p.Aliases) > 0 {
		f.List("aliases", p.Aliases)
	}
	for _, property := range p.Properties {
		f.Word(property.Name, property.Value)
	}
	if len(p.Holds) > 0 {
		f.List("clearai_claims", p.Holds)
	}
	f.Text("clearai_key", p.Key)
	return &f
}
