package render

import (
	"io"

	"clearai/fold/ledger"
	"clearai/render/internal/report"
)

// Findings writes the report of `clearai check` in a format: text, json,
// markdown, junit or sarif. A finding that has a Waiver is shown as waived.
func Findings(w io.Writer, format string, findings []ledger.Finding, o Options) error {
	return report.Write(w, format, findings, o)
}
