package factsheet

import (
	"clearai/render/internal/markdown"
	"clearai/render/internal/view"
)

// Statement gives an entry's label, text and scope in Markdown.
func (e Entry) Statement(w markdown.Words) markdown.Inline {
	return e.Around(w, markdown.TextOrCode(e.Text, e.Code))
}

// Around is Statement with another form of the entry's text, such as a link.
func (e Entry) Around(w markdown.Words, text markdown.Inline) markdown.Inline {
	label := w.Aside(markdown.Bold(markdown.Text(e.Label)), w.Series(view.Map(e.Tags, markdown.Text)))
	return w.Pair(label, w.Scoped(text, e.Scope))
}
