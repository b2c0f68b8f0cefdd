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
	"clearai/render/internal/turtle"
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

// chains run side by side, and the stages of each in order.
var chains = [][]stage{
	{wiki.Write},
	{graph.Write, page.Write},
	{record.Write, turtle.Write, truthtable.Write, report.Badge},
}

// Site writes every output of a build but ledger.json and the manifest.
func Site(ctx context.Context, l *ledger.Ledger, o Options, logs Logs, out Output) error {
	v := view.New(l, o)
	// Links to log lines need to know where the transcripts' pages were split.
	if err := transcript.Write(ctx, v, logs, out); err != nil {
		return err
	}
	return v.Each(ctx, len(chains), func(ctx context.Context, i int) error {
		for _, write := range chains[i] {
			if err := write(ctx, v, logs, out); err != nil {
				return err
			}
		}
		return nil
	})
}
