// Package render turns a ledger, and events for transcripts, into bytes. It
// derives no status: what it shows is in the ledger.
package render

import (
	"context"

	"clearai/fold/ledger"
	"clearai/render/internal/graph"
	"clearai/render/internal/page"
	"clearai/render/internal/report"
	"clearai/render/internal/search"
	"clearai/render/internal/transcript"
	"clearai/render/internal/truthtable"
	"clearai/render/internal/turtle"
	"clearai/render/internal/verification"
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

// Site writes every output of a build but ledger.json and the manifest.
func Site(ctx context.Context, l *ledger.Ledger, o Options, logs Logs, out Output) error {
	unlinked := view.New(l, o)
	// The transcripts come first, because a link to a log's line names the page that shows it.
	transcripts, err := transcript.Write(ctx, unlinked, logs, out)
	if err != nil {
		return err
	}
	v := unlinked.WithTranscripts(transcripts.PageStarts)
	return v.SideBySide(ctx,
		func(ctx context.Context) error { return wiki.Write(ctx, v, logs, out) },
		func(ctx context.Context) error { return writePages(ctx, v, transcripts.Shards, out) },
		func(context.Context) error { return writeExports(v, out) },
	)
}

// writePages writes the graphs, and then the HTML pages that show them.
func writePages(ctx context.Context, v *view.View, sessionShards []search.Shard, out Output) error {
	figures, err := graph.Write(ctx, v, out)
	if err != nil {
		return err
	}
	return page.Write(ctx, v, figures, sessionShards, out)
}

// writeExports writes the files that are made to be used outside the site.
func writeExports(v *view.View, out Output) error {
	if err := verification.WriteProject(v, out); err != nil {
		return err
	}
	if err := turtle.Write(v, out); err != nil {
		return err
	}
	if err := truthtable.Write(v, out); err != nil {
		return err
	}
	return report.Badge(v, out)
}
