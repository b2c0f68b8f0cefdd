// Package review says whether a change is backed: the one that a person names,
// or those that a site shows.
package review

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"clearai/fold"
	"clearai/fold/ledger"
	"clearai/ingest"
	"clearai/ingest/projectinfo"
	"clearai/render"
	"clearai/site/gate"
	"clearai/site/internal/config"
	"clearai/site/internal/history"
	"clearai/site/internal/lastrun"
	"clearai/site/internal/ledgerjson"
	"clearai/site/pipeline"
	"clearai/site/settings"
)

// wideLimits are wider than those of a site's pages, because one change is all that is shown.
var wideLimits = history.Limits{Files: 5000, FileDiff: 256 << 10, InAll: 4 << 20}

// Options name a change, and say how strictly to judge it.
type Options struct {
	settings.Options
	// Change is BASE, A..B or A...B. The default branch is the BASE when it is empty.
	Change string
	// FailOn is error, warning or never.
	FailOn string
	// Format is text, markdown, json or html.
	Format string
	// Now is the time at which waivers are judged.
	Now time.Time
}

// Reviewed is the outcome of a review.
type Reviewed struct {
	Diagnostics []ledger.Diagnostic
	Gate        ledger.Verdict
	// BaseName is the name of the revision that the change was compared with.
	BaseName string
}

// lastReviewName is the cache's name for a lastReview.
const lastReviewName = "last-review"

// lastReview is a review's outcome and its report, as it is printed.
type lastReview struct {
	Reviewed Reviewed
	Text     []byte
}

// Review judges one change, and writes the report to w.
func Review(ctx context.Context, o Options, w io.Writer) (_ Reviewed, err error) {
	o.FailOn, err = gate.ParseFailOn(o.FailOn)
	if err != nil {
		return Reviewed{}, err
	}
	o.Format, err = config.Word(o.Format, "text", "markdown", "json", "html")
	if err != nil {
		return Reviewed{}, fmt.Errorf("--format: %w", err)
	}
	set, err := settings.Load(o.Options)
	if err != nil {
		return Reviewed{}, err
	}
	today := set.Today(o.Now) // a waiver may expire
	watch := lastrun.Look(ctx, set, o.Change, o.FailOn, o.Format, today, ingest.WorkTreeStamp(set.Project))
	defer watch.Close()
	last, unchanged := lastrun.Recall[lastReview](ctx, watch, lastReviewName)
	if !unchanged {
		last, err = judge(ctx, set, watch, o)
	}
	if err != nil {
		return Reviewed{}, err
	}
	_, err = w.Write(last.Text)
	return last.Reviewed, err
}

func judge(ctx context.Context, set *settings.Settings, watch *lastrun.Watch, o Options) (lastReview, error) {
	target, err := findChange(ctx, set, o.Change)
	if err != nil {
		return lastReview{}, err
	}
	base, err := gate.BaselineAt(ctx, set, target.baseName, target.Head)
	if err != nil {
		return lastReview{}, err
	}
	p, end, err := foldChange(ctx, base.Settings, watch, target.Head)
	if err != nil {
		return lastReview{}, err
	}
	defer p.Close()
	change, err := p.Comparer.CompareRange(target.repo, target.Range, wideLimits, resultPaths(set)...)
	if err != nil {
		return lastReview{}, err
	}
	change.CheckedOut = target.checkedOut

	reviewer := p.Arranged.Reviewer(p.Ledger, change.Files)
	review, ofItsTurns := reviewer.Describe(change)
	report := ledger.Report{Review: review, BaseName: set.Rules.NewGate().Text(target.baseName)}
	judged := *end
	judged.Findings = reviewer.GateFindings(&review, end.Findings, ofItsTurns)
	report.Gate = base.Verdict(&judged, o.FailOn, o.Now)
	reviewer.Conclude(&report.Review, change, report.Gate.Findings)
	report.Changes, err = changesSince(ctx, p, watch, base.Base, end, target.Head)
	if err != nil {
		return lastReview{}, err
	}
	if o.Format == "json" {
		ledgerjson.FillLists(p.Ledger, &report)
	}
	var text bytes.Buffer
	if err := render.Review(&text, o.Format, p.Ledger, &report, set.RenderOptions()); err != nil {
		return lastReview{}, err
	}
	last := lastReview{Reviewed{p.Ledger.Diagnostics, report.Gate, report.BaseName}, text.Bytes()}
	lastrun.Remember(watch, p, lastReviewName, last)
	return last, nil
}

// target is the change that a person named.
type target struct {
	repo *ingest.Repository
	projectinfo.Range
	baseName   string
	checkedOut bool
}

// findChange reads A..B and A...B as git diff does. BASE alone runs from where
// it and HEAD parted to the working tree.
func findChange(ctx context.Context, set *settings.Settings, typed string) (t target, err error) {
	t.repo, err = ingest.OpenRepository(set.Project)
	if err != nil {
		return t, fmt.Errorf("a review compares commits, and the project's repository cannot be used: %w", err)
	}
	if typed == "" {
		typed, err = t.repo.DefaultBranch()
		if err != nil {
			return t, fmt.Errorf("%w; name the base, as in `clearai review develop`, and in CI fetch it first", err)
		}
	}
	start, to, isRange := ingest.SplitRange(typed)
	if !isRange {
		start, to = start+"...", ""
	}
	t.baseName, _, _ = strings.Cut(start, "...")
	t.Range, err = t.repo.Range(ctx, start, to)
	if err != nil {
		return t, err
	}
	t.checkedOut = t.Head == "" || t.Head == ingest.Head(set.Project)
	if len(set.Results) > 0 && !t.checkedOut {
		return t, errors.New("--results speak of the checked-out tree, and this change ends elsewhere; check out " + to + " first")
	}
	return t, nil
}

// foldChange returns the project whose sessions explain a change, and the
// ledger at the change's end. The end of a range has only what was saved by
// then, so the working tree explains it, unless that lacks one of its sessions.
func foldChange(ctx context.Context, set *settings.Settings, watch *lastrun.Watch, head string) (*pipeline.Project, *ledger.Ledger, error) {
	askUpToHead := func(arranged *fold.Project) (projectinfo.Questions, bool) {
		questions, ok := arranged.Questions()
		questions.Tip = head
		return questions, ok
	}
	stages := watch.WorkingTree(set)
	stages.Ask = askUpToHead
	p, err := stages.Run(ctx)
	if err != nil {
		return nil, nil, err
	}
	if head == "" {
		return p, p.Ledger, nil
	}
	end, err := pipeline.LedgerAt(ctx, set, head)
	if err != nil {
		p.Close()
		return nil, nil, err
	}
	reached := map[string]int64{}
	for _, session := range p.Ledger.Sessions {
		reached[session.ID] = session.End
	}
	if slices.ContainsFunc(end.Sessions, func(session ledger.Session) bool { return reached[session.ID] < session.End }) {
		p.Close()
		stages = pipeline.At(set, head)
		stages.Ask = askUpToHead
		p, err = stages.Run(ctx)
	}
	return p, end, err
}

// resultPaths returns the results files as git would name them. They are no part of a change.
func resultPaths(set *settings.Settings) []string {
	var paths []string
	for _, file := range set.Results {
		if path, err := filepath.Rel(set.Project, set.Abs(file)); err == nil {
			paths = append(paths, filepath.ToSlash(path))
		}
	}
	return paths
}

// changesSince returns what `clearai diff` says of a change's two ends.
func changesSince(ctx context.Context, p *pipeline.Project, watch *lastrun.Watch, base, end *ledger.Ledger, head string) ([]ledger.Change, error) {
	if p.UnreadTable() != nil {
		return nil, nil // it has a finding, and its rows are not known to be gone
	}
	// The base holds only saved sessions, so what only live ones know is no gain.
	if head == "" && fold.HasKnowledge(end) {
		stages := pipeline.OwnFiles(p.Settings)
		stages.Answer = watch.Answer
		own, err := stages.Run(ctx)
		if err != nil {
			return nil, err
		}
		defer own.Close()
		end = own.Ledger
	}
	changes := fold.Diff(base, end, p.Settings.FoldOptions()).Changes
	p.Settings.Rules.NewGate().Value(&changes)
	return changes, nil
}
