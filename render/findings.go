package render

import (
	"io"

	"clearai/fold/ledger"
	"clearai/render/internal/report"
)

// Findings writes the report of `clearai check` in a format: text, json,
// markdown, junit or sarif. A finding that has a Waiver is shown as waived.
// failOn is the lowest severity that fails the gate, or "never".
func Findings(w io.Writer, format, failOn string, findings []ledger.Finding, o Options) error {
	return report.Write(w, format, failOn, findings, o)
}
