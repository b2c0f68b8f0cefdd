package changes

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"html/template"
	"strings"

	"clearai/fold/ledger"
	"clearai/render/internal/md"
	"clearai/templates"
)

// page returns one HTML file with no script, which makes no request.
func page(d ledger.Diff) ([]byte, error) {
	style, err := templates.FS.ReadFile("diff/diff.css")
	if err != nil {
		return nil, err
	}
	t, err := template.New("diff.html").Funcs(template.FuncMap{
		"kind":  func(c ledger.Change) string { kind, _ := subject(c); return kind },
		"id":    func(c ledger.Change) string { _, id := subject(c); return id },
		"clean": md.Printable, "join": strings.Join,
		"what": what, "spans": spans, "remarks": remarks, "place": place,
	}).ParseFS(templates.FS, "diff/diff.html")
	if err != nil {
		return nil, err
	}
	style = bytes.ReplaceAll(style, []byte("\r"), nil) // a browser hashes the text with its line ends unified
	sum := sha256.Sum256(style)
	var b bytes.Buffer
	err = t.Execute(&b, struct {
		Title, Summary, StyleHash string
		Style                     template.CSS
		Sections                  []section
	}{title(d), summary(d), base64.StdEncoding.EncodeToString(sum[:]), template.CSS(style), sections(d)}) //nolint:gosec // our own embedded file
	return b.Bytes(), err
}
