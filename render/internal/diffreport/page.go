package diffreport

import (
	"bytes"
	"html/template"
	"strings"

	"clearai/fold/ledger"
	"clearai/render/internal/layout"
	"clearai/render/internal/markdown"
	"clearai/render/internal/view"
	"clearai/templates"
)

// page returns one HTML file with no script, which makes no request.
func page(v *view.View, d ledger.Diff) ([]byte, error) {
	style, err := layout.StyleOf("diff/diff.css")
	if err != nil {
		return nil, err
	}
	t, err := template.New("diff.html").Funcs(template.FuncMap{
		"t": v.T, "clean": markdown.Printable, "join": strings.Join,
	}).ParseFS(templates.FS, "diff/diff.html")
	if err != nil {
		return nil, err
	}
	var b bytes.Buffer
	err = t.Execute(&b, struct {
		Lang, Title, Summary string
		Style                layout.Style
		Sections             []Section
	}{v.Lang, title(v, d), summary(v, d), style, Notes(v, d.Changes)})
	return b.Bytes(), err
}
