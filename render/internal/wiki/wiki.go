// Package wiki writes the ledger as an llm-wiki: a page for each fact sheet that
// has something to say, over raw sources that never change.
//
// No page links to anything outside the wiki, so the folder can be moved, or
// merged into a wiki that others edit.
package wiki

import (
	"context"

	"clearai/fold/ledger"
	"clearai/render/internal/factsheet"
	"clearai/render/internal/markdown"
	"clearai/render/internal/stamp"
	"clearai/render/internal/view"
)

// root is the wiki's folder in the site.
const root = "wiki/"

// wiki is the plan of all pages.
type wiki struct {
	markdown.Words
	about *factsheet.Index
	pages []*page
	homes []*page
	// pageOf gives the page that tells of a key. Things with no page of their
	// own have that of their task or their concept.
	pageOf map[string]*page
	slugs  map[string]bool
	// articles are the raw pages of the sources that research quoted, by key.
	articles map[string]source
	// turns are the raw pages of the turns that a page cites.
	turns map[*ledger.Turn]source
	// began is the time of the first record, which dates what has no time of its own.
	began int64
}

// Write is the stage that writes the wiki and llms.txt.
func Write(ctx context.Context, v *view.View, logs view.Logs, out view.Output) error {
	w := plan(v)
	err := v.Each(ctx, len(w.pages), func(_ context.Context, i int) error {
		p := w.pages[i]
		_, err := out.Unit(root+p.path(), w.stamp(p), func(out view.Output) ([]byte, error) { return nil, w.writePage(p, out) })
		return err
	})
	if err != nil {
		return err
	}
	if err := w.writeTurns(ctx, logs, out); err != nil {
		return err
	}
	return w.writeCatalogue(out)
}

// stamp digests a page, and where its keys and references lead.
func (w *wiki) stamp(p *page) string {
	return stamp.Lookups{
		String: func(d *stamp.Digest, key string) {
			if other := w.pageOf[key]; other != nil {
				d.Text(other.Slug, other.Name, other.Label, other.Type)
			} else if article, ok := w.articles[key]; ok {
				d.Text(article.Path, article.Label)
			}
		},
		Ref: func(d *stamp.Digest, at ledger.Ref) {
			d.Text(w.turns[w.finishedTurn(at)].Path, w.ShortID(at.Session))
		},
	}.Of(p)
}
