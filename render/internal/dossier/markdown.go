package dossier

import (
	"clearai/render/internal/md"
	"clearai/render/internal/view"
)

// Statement gives an entry's label, text and scope in Markdown.
func (e Entry) Statement(w md.Words) md.Inline { return e.Around(w, md.TextOrCode(e.Text, e.Code)) }

// Around is Statement with another form of the entry's text, such as a link.
func (e Entry) Around(w md.Words, text md.Inline) md.Inline {
	label := w.Aside(md.Bold(md.Text(e.Label)), w.Series(view.Map(e.Tags, md.Text)))
	return w.Pair(label, w.Scoped(text, e.Scope))
}
