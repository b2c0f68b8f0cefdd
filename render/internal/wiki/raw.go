package wiki

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"slices"
	"strings"
	"time"

	"clearai/fold/ledger"
	"clearai/render/internal/md"
	"clearai/render/internal/view"
)

// rawPage returns a raw file. Its sha256 covers every byte after the line end
// of the closing ---.
func rawPage(f *md.Front, ingested, capture string, body []byte) []byte {
	sum := sha256.Sum256(body)
	f.Bare("ingested", ingested)
	f.Bare("sha256", hex.EncodeToString(sum[:]))
	f.Bare("capture", capture)
	f.Bare("generator", "clearai")
	return f.Page(body)
}

// sourceItem returns the source of a task that has an id, or nil.
func (w *wiki) sourceItem(task, id string) *ledger.Item {
	for _, item := range w.itemsOf[task] {
		if item.Kind == "source" && item.ID == id && task != "" {
			return item
		}
	}
	return nil
}

// articlePath gives a source a new file whenever it is checked again, so that
// no file has to change.
func articlePath(source *ledger.Item) string {
	id := digest(source.Key, source.Status, md.Detail(source.Details, "verified-at"))
	return "raw/articles/" + slug(source.ID+" "+source.Title) + "-" + id[:10] + ".md"
}

// citeArticle links to a source, and says so when its quotation was not found.
func (b *body) citeArticle(source *ledger.Item) md.Inline {
	b.w.articles[source] = true
	path, label := articlePath(source), md.Cut(source.Title, 80)
	if source.Status != "reachable" {
		label += " — " + source.Status
	}
	b.source(path, label)
	return rawLink(path, label)
}

// citeText is cite for a record that may lie in a file which is no log, such as
// one in clear/. Such a file can change, so what it says is kept in a raw page
// that is named after those words.
func (b *body) citeText(at ledger.Ref, text string) md.Inline {
	if at.Session != "" || at.Source == "" {
		return b.cite(at)
	}
	b.date(at.Time)
	name := at.Source[max(strings.LastIndex("/"+at.Source, "/clear/"), 0):]
	path := "raw/articles/" + slug(name) + "-" + digest(name, text)[:10] + ".md"
	if b.w.excerpts[path] == nil {
		var d md.Doc
		d.Heading(1, md.Code(name))
		d.Quote(text)
		d.Para(b.w.Say("wiki.excerpt-of-file"))
		var f md.Front
		f.Text("source_uri", name)
		b.w.excerpts[path] = rawPage(&f, b.w.day(cmp.Or(at.Time, b.w.began)), "excerpt-only", d.Bytes())
	}
	b.source(path, name)
	return rawLink(path, name)
}

func (w *wiki) writeArticles(out view.Output) error {
	for _, path := range slices.Sorted(maps.Keys(w.excerpts)) {
		if err := out.Write(root+path, w.excerpts[path]); err != nil {
			return err
		}
	}
	for i := range w.Items {
		if source := &w.Items[i]; w.articles[source] {
			if err := out.Write(root+articlePath(source), w.article(source)); err != nil {
				return err
			}
		}
	}
	return nil
}

func (w *wiki) article(source *ledger.Item) []byte {
	detail := func(name string) string { return md.Detail(source.Details, name) }
	var d md.Doc
	d.Heading(1, md.Text(source.Title))
	d.Quote(source.Text)
	d.List(
		md.URL(detail("url")),
		w.Field(w.Word("detail", "locator"), md.Text(detail("locator"))),
		w.Field(w.Word("detail", "check"), md.Join(" — ", md.Text(source.Status), md.Text(detail("check-detail")))),
	)
	if source.Status == "reachable" {
		d.Para(w.Say("wiki.excerpt-found"))
	} else {
		d.Para(w.Say("wiki.excerpt-unconfirmed"))
	}

	var f md.Front
	if url := detail("url"); strings.HasPrefix(url, "http") {
		f.Text("source_url", url)
	}
	f.Text("source_uri", detail("url"))
	for _, name := range []string{"locator", "source-role", "source-family", "source-origin", "as-of", "verified-at"} {
		f.Word(strings.ReplaceAll(name, "-", "_"), detail(name))
	}
	if source.Status == "unchecked" {
		f.Bare("verification", "unverified")
	} else {
		f.Word("verification", source.Status)
	}
	f.Word("raven_task", md.Detail(w.TaskOf[source.Task].Details, "raven-task"))
	var inspected int64
	if t, err := time.Parse(time.RFC3339, detail("inspected-at")); err == nil {
		inspected = t.UnixMilli()
	}
	return rawPage(&f, w.day(cmp.Or(inspected, source.At.Time)), "excerpt-only", d.Bytes())
}
