// Package render turns a ledger, and events for transcripts, into bytes. It
// derives no status: what it shows is in the ledger.
package render

import (
	"context"

	"clearai/fold/ledger"
	"clearai/render/internal/graph"
	"clearai/render/internal/page"
	"clearai/render/internal/record"
	"clearai/render/internal/report"
	"clearai/render/internal/transcript"
	"clearai/render/internal/truthtable"
	"clearai/render/internal/view"
	"clearai/render/internal/wiki"
)

type (
	// Options are the settings that bear on rendering.
	Options = view.Options
	// Output takes rendered files.
	Output = view.Output
	// Logs gives the events of the ledger's sessions.
	Logs = view.Logs
)

// stage writes one output.
type stage func(context.Context, *view.View, Logs, Output) error

// stages run in this order. Transcripts are first, because links to log lines
// need to know where their pages were split.
var stages = []stage{
	// transcripts
	transcript.Write,

	// graphs
	graph.Write,

	// records
	record.Write,
	truthtable.Write,
	report.Badge,

	// wiki
	wiki.Write,

	// pages
	page.Write,
}

// Site writes every output of a build but ledger.json and the manifest.
func Site(ctx context.Context, l *ledger.Ledger, o Options, logs Logs, out Output) error {
	v := view.New(l, o)
	for _, write := range stages {
		if err := write(ctx, v, logs, out); err != nil {
			return err
		}
	}
	return nil
}
