package render

import (
	"io"

	"clearai/fold/ledger"
	"clearai/render/internal/report"
)

// Findings writes the report of `clearai check` in a format: text, json,
// markdown, junit or sarif. A finding that has a Waiver is shown as waived.
// folder is the project's path from the top of its repository.
func Findings(w io.Writer, format string, verdict ledger.Verdict, folder string, o Options) error {
	return report.Write(w, format, verdict, folder, o)
}
