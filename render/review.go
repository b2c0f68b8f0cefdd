package render

import (
	"io"

	"clearai/fold/ledger"
	"clearai/render/internal/review"
	"clearai/render/internal/view"
)

// Review writes the report of `clearai review` in a format: text, markdown,
// json or html. The ledger holds the requests, claims and sessions that it names.
func Review(w io.Writer, format string, l *ledger.Ledger, r *ledger.Report, o Options) error {
	return review.Write(w, format, view.New(l, o), r)
}
