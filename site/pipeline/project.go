package pipeline

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"clearai/fold"
	"clearai/fold/ledger"
	"clearai/ingest"
	"clearai/ingest/event"
	"clearai/ingest/projectinfo"
	"clearai/site/internal/cache"
	"clearai/site/internal/history"
	"clearai/site/internal/input"
	"clearai/site/settings"
)

// Project is what the stages gave: the ledger, and what it was folded from.
type Project struct {
	Settings *settings.Settings
	Cache    *cache.Cache
	Found    *ingest.Inputs
	Inputs   []*input.Input
	Arranged *fold.Project
	Answers  projectinfo.Answers
	// Compared holds the comparisons of the history's commits by hash, and Comparer makes more.
	Compared map[string]history.Comparison
	Comparer history.Comparer
	Ledger   *ledger.Ledger
	// Redacted counts the removed values by kind.
	Redacted map[string]int

	byName map[string]*input.Input
}

// Close releases the inputs. The ledger stays valid.
func (p *Project) Close() {
	p.Cache.Close()
	p.Found.Close()
}

// Input returns the input with a name, or nil.
func (p *Project) Input(name string) *input.Input { return p.byName[name] }

// InputOf returns the input that a session was read from.
func (p *Project) InputOf(session *ledger.Session) *input.Input {
	return p.byName[p.Arranged.ReadFrom(session)]
}

// ErrNoInput says that nothing readable was found.
var ErrNoInput = errors.New("found nothing to read")

// RequireInput fails, saying where it looked and what to try, when no input
// could be read.
func (p *Project) RequireInput(ctx context.Context) error {
	if slices.ContainsFunc(p.Inputs, func(in *input.Input) bool { return in.Skipped == "" }) {
		return nil
	}
	const listed = 10
	var b strings.Builder
	for _, place := range p.Found.Searched {
		fmt.Fprintf(&b, "\n  looked in %s", place)
	}
	for _, in := range p.Inputs[:min(listed, len(p.Inputs))] {
		fmt.Fprintf(&b, "\n  skipped %s: %s", in.Name, in.Skipped)
	}
	if len(p.Inputs) > listed {
		fmt.Fprintf(&b, "\n  skipped %d more", len(p.Inputs)-listed)
	}
	if len(p.Settings.Paths) == 0 {
		b.WriteString("\nRun clearai in the folder where the agent worked, or name that folder with -C DIR." +
			"\nYou can also give a log or a folder of logs as PATH, or take every session with --all." +
			"\nIn CI, run `clearai save` on your own machine first and commit .clearai/.\n" + TableAdvice(ctx, p.Settings.Project))
	}
	return fmt.Errorf("%w%s", ErrNoInput, b.String())
}

// TableAdvice tells a project with no truth table how to get one.
func TableAdvice(ctx context.Context, project string) string {
	likely := ingest.LikelyTables(ctx, project)
	if len(likely) == 0 {
		return "Start a truth table with `clearai init --truth-table`, or list a file of your own under `truthTables` in clearai.yaml."
	}
	return fmt.Sprintf("These files look like truth tables: %s\nList those that are in clearai.yaml, as in `truthTables: [%s]`.", strings.Join(likely, ", "), likely[0])
}

// UnreadTable returns a truth table that could not be read, or nil. Comparing
// without it would report that all its rows are gone.
func (p *Project) UnreadTable() *input.Input {
	for _, in := range p.Inputs {
		if in.Faulty && in.Source.Header.Content == event.ContentTable {
			return in
		}
	}
	return nil
}

// Logs gives the renderers the sessions' events, trimmed to what is published.
type Logs struct {
	ctx     context.Context
	project *Project
	trimmer *fold.Trimmer
}

// Logs returns the logs of the ledger's sessions.
func (p *Project) Logs(ctx context.Context) Logs {
	return Logs{ctx, p, fold.NewTrimmer(p.Ledger, p.Settings.FoldOptions())}
}

// Stamp changes whenever the session's events do.
func (l Logs) Stamp(session *ledger.Session) string {
	in := l.project.InputOf(session)
	return in.Content + in.Spool + l.trimmer.Stamp(session.Source)
}

// Events replays a session.
func (l Logs) Events(session *ledger.Session) input.Events {
	return l.trimmer.Trim(session.Source, l.project.InputOf(session).Replay(l.ctx, l.project.Cache))
}
