package render

import (
	"io"

	"clearai/fold/ledger"
	"clearai/render/internal/diffreport"
)

// Diff writes the result of `clearai diff` in a format: text, json, markdown or html.
func Diff(w io.Writer, format, lang string, d ledger.Diff) error {
	return diffreport.Write(w, format, lang, d)
}
