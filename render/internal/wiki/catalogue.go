package wiki

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"clearai/render/internal/factsheet"
	"clearai/render/internal/markdown"
	"clearai/render/internal/truthtable"
	"clearai/render/internal/turtle"
	"clearai/render/internal/verification"
	"clearai/render/internal/view"
	"clearai/templates"
)

// The format's bounds on a section of the index and on the log.
const (
	maxSection = 50
	maxLog     = 500
)

// writeCatalogue writes the files about the wiki as a whole.
func (w *wiki) writeCatalogue(out view.Output) error {
	name := "markdown/schema.en.md"
	if w.Lang == "zh" {
		name = "markdown/schema.zh.md"
	}
	schema, err := templates.FS.ReadFile(name)
	if err != nil {
		return err
	}
	files := w.logs()
	files[root+"SCHEMA.md"] = schema
	files[root+"index.md"] = w.index()
	files[root+".gitattributes"] = []byte("# A changed line end would break a raw file's sha256.\nraw/** -text\n# Teammates all append to the log.\nlog.md merge=union\n")
	files["llms.txt"] = w.llms()
	for _, path := range slices.Sorted(maps.Keys(files)) {
		if err := out.Write(path, files[path]); err != nil {
			return err
		}
	}
	return nil
}

// sorted returns the pages of a kind in the order of their names.
func (w *wiki) sorted(k kind) []*page {
	pages := slices.DeleteFunc(slices.Clone(w.pages), func(p *page) bool { return p.Kind != k })
	slices.SortFunc(pages, func(a, b *page) int { return cmp.Compare(a.Slug, b.Slug) })
	return pages
}

// index keeps the format's English headings in any language, because tools and
// agents look for them.
func (w *wiki) index() []byte {
	last := w.day(w.began)
	for _, p := range w.pages {
		last = max(last, p.Updated)
	}
	homes := view.Map(w.homes, func(p *page) markdown.Inline { return markdown.Wikilink(p.Slug, p.Name) })
	var d markdown.Doc
	d.Heading(1, "Wiki Index")
	d.Para(">", w.Say("wiki.index-intro"), w.Field(w.Say("wiki.index-start"), w.Some(homes, maxSection))+"\n>",
		markdown.Inline("Last updated: "+last+" | Total pages: "+strconv.Itoa(len(w.pages))))
	for _, k := range []kind{entity, concept, comparison, query} {
		d.Heading(2, markdown.Inline(k.Section))
		pages := w.sorted(k)
		for part := range slices.Chunk(pages, maxSection) {
			if len(pages) > maxSection {
				d.Heading(3, markdown.Text(guideWord(part[0])+" – "+guideWord(part[len(part)-1])))
			}
			d.List(view.Map(part, w.indexLine)...)
		}
	}
	return d.Bytes()
}

func (w *wiki) indexLine(p *page) markdown.Inline {
	summary := markdown.Text(p.Summary)
	if p.isClaim() {
		summary = p.Statement(w.Words)
	}
	return markdown.Join(" — ", markdown.Wikilink(p.Slug, markdown.Cut(p.title(), 120)), summary)
}

// guideWord is as much of a page's name as a date takes.
func guideWord(p *page) string {
	name := []rune(p.Slug)
	return strings.TrimRight(string(name[:min(len(name), 10)]), "-")
}

// logs tells the wiki's history from the records' own dates, with an entry for
// each day on which pages began. Past the format's bound, earlier years move out.
func (w *wiki) logs() map[string][]byte {
	byDay := map[string][]markdown.Inline{}
	for _, p := range w.pages {
		byDay[p.Created] = append(byDay[p.Created], markdown.Code(p.path()))
	}
	days := slices.Sorted(maps.Keys(byDay))
	docs := map[string]*markdown.Doc{}
	open := func(name string) *markdown.Doc {
		if docs[name] == nil {
			docs[name] = &markdown.Doc{}
			docs[name].Heading(1, "Wiki Log")
			docs[name].Para(">", w.Say("wiki.log-intro"))
		}
		return docs[name]
	}
	open("log.md")
	for _, day := range days {
		name := "log.md"
		if year := day[:4]; len(days) > maxLog && !strings.HasPrefix(days[len(days)-1], year) {
			name = "log-" + year + ".md"
		}
		open(name).Heading(2, markdown.Inline("["+day+"] ingest | ")+w.Say("wiki.log-entry", len(byDay[day])))
		open(name).List(byDay[day]...)
	}
	files := map[string][]byte{}
	for name, d := range docs {
		files[root+name] = d.Bytes()
	}
	return files
}

// llms follows llmstxt.org: a title, a summary, and lists of Markdown files. The
// lists begin with what the project knows, as its page does.
func (w *wiki) llms() []byte {
	var d markdown.Doc
	project := w.about.Project("")
	d.Heading(1, markdown.Text(cmp.Or(project.Name, w.T("wiki.llms-title"))))
	d.Para(">", w.Say("wiki.llms-summary"))
	d.Para(w.Say("wiki.llms-caution"))
	for _, s := range project.Sections {
		lines := view.Map(s.Entries[:min(len(s.Entries), sectionEntries)], w.llmsLine)
		if rest := len(s.Entries) - len(lines); rest > 0 {
			lines = append(lines, markdown.Link(w.T("wiki.more", rest), root+"index.md"))
		}
		d.Section(2, markdown.Text(s.Title))
		d.List(lines...)
	}
	item := func(label, path string) markdown.Inline {
		return markdown.Link(w.T(label), path) + ": " + w.Say(label+"-note")
	}
	d.Heading(2, w.Say("wiki.llms-start"))
	d.List(append(view.Map(w.homes[:min(len(w.homes), maxSection)], func(p *page) markdown.Inline { return p.fileLink() + ": " + markdown.Text(p.Summary) }),
		item("wiki.llms-index", root+"index.md"), item("wiki.llms-record", verification.ProjectFile),
		item("wiki.llms-table", truthtable.File), item("wiki.llms-schema", root+"SCHEMA.md"),
	)...)
	d.Heading(2, "Optional")
	d.List(item("wiki.llms-ledger", "ledger.json"), item("wiki.llms-ontology", turtle.File), item("wiki.llms-log", root+"log.md"))
	return d.Bytes()
}

func (w *wiki) llmsLine(e factsheet.Entry) markdown.Inline {
	p := w.pageOf[e.Key]
	if p == nil {
		return markdown.Link(w.T("wiki.llms-record"), verification.ProjectFile) + ": " + e.Statement(w.Words)
	}
	if p.Key == e.Key && p.Kind == query { // the link has a task's title already
		e.Text = ""
	}
	return p.fileLink() + ": " + e.Statement(w.Words)
}

// fileLink is a plain Markdown link to the page, from the site's root.
func (p *page) fileLink() markdown.Inline {
	return markdown.Link(p.Name, root+p.Kind.Folder+"/"+url.PathEscape(p.Slug)+".md")
}
