package changes

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"html/template"
	"strings"

	"clearai/fold/ledger"
	"clearai/render/internal/md"
	"clearai/render/internal/view"
	"clearai/templates"
)

// page returns one HTML file with no script, which makes no request.
func page(v *view.View, d ledger.Diff) ([]byte, error) {
	style, err := templates.FS.ReadFile("diff/diff.css")
	if err != nil {
		return nil, err
	}
	t, err := template.New("diff.html").Funcs(template.FuncMap{
		"t": v.T, "clean": md.Printable, "join": strings.Join,
	}).ParseFS(templates.FS, "diff/diff.html")
	if err != nil {
		return nil, err
	}
	style = bytes.ReplaceAll(style, []byte("\r"), nil) // a browser hashes the text with its line ends unified
	sum := sha256.Sum256(style)
	var b bytes.Buffer
	err = t.Execute(&b, struct {
		Lang, Title, Summary, StyleHash string
		Style                           template.CSS
		Sections                        []Section
	}{v.Lang, title(v, d), summary(v, d), base64.StdEncoding.EncodeToString(sum[:]), template.CSS(style), Notes(v, d.Changes)}) //nolint:gosec // our own embedded file
	return b.Bytes(), err
}
