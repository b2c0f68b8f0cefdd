// Package diffreport writes the result of `clearai diff`: for a terminal, a
// pull-request comment, a program or a browser.
package diffreport

import (
	"cmp"
	"fmt"
	"io"

	"clearai/fold/ledger"
	"clearai/render/internal/report"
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
		return report.WriteJSON(w, d)
	default:
		err = fmt.Errorf("%q is not one of text, json, markdown and html", format)
	}
	if err == nil {
		_, err = w.Write(data)
	}
	return err
}
