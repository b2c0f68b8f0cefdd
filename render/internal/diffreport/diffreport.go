// Package diffreport writes the result of `clearai diff`: for a terminal, a
// pull-request comment, a program or a browser.
package diffreport

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"

	"clearai/fold/ledger"
	"clearai/render/internal/view"
)

// Write writes a diff in a format: text, json, markdown or html. The last two are in lang.
func Write(w io.Writer, format, lang string, d ledger.Diff) error {
	v := &view.View{Options: view.Options{Lang: cmp.Or(lang, "en")}}
	var data []byte
	var err error
	switch format {
	case "text":
		data = text(d)
	case "markdown":
		data = asMarkdown(v, d)
	case "html":
		data, err = page(v, d)
	case "json":
		d.Changes = append([]ledger.Change{}, d.Changes...)
		data, err = json.MarshalIndent(d, "", "  ")
		data = append(escapeControls(data), '\n')
	default:
		err = fmt.Errorf("%q is not one of text, json, markdown and html", format)
	}
	if err == nil {
		_, err = w.Write(data)
	}
	return err
}

// escapeControls escapes what JSON may hold bare but a terminal would obey.
func escapeControls(data []byte) []byte {
	out := make([]byte, 0, len(data))
	for _, r := range string(data) {
		if r >= 0x7f && r <= 0x9f || r >= 0x202a && r <= 0x202e || r >= 0x2066 && r <= 0x2069 {
			out = fmt.Appendf(out, `\u%04x`, r)
		} else {
			out = append(out, string(r)...)
		}
	}
	return out
}
