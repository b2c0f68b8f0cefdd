package site

import (
	"bytes"
	"cmp"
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
	"clearai/ingest/world"
	"clearai/render"
	"clearai/site/internal/config"
	"clearai/site/internal/ledgerjson"
)

// reviewLimits are wider than those of a site's pages, because one change is all that is shown.
var reviewLimits = limits{files: 5000, fileDiff: 256 << 10, inAll: 4 << 20}

// ReviewOptions name a change, and say how strictly to judge it.
type ReviewOptions struct {
	Options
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
func Review(ctx context.Context, o ReviewOptions, w io.Writer) (Reviewed, error) {
	failOn, err := parseFailOn(o.FailOn)
	if err != nil {
		return Reviewed{}, err
	}
	format, err := config.Word(o.Format, "text", "markdown", "json", "html")
	if err != nil {
		return Reviewed{}, fmt.Errorf("--format: %w", err)
	}
	r, err := newRun(o.Options)
	if err != nil {
		return Reviewed{}, err
	}
	o.FailOn, o.Format = failOn, format
	today := o.Now.In(r.zone).Format(time.DateOnly) // a waiver may expire
	r.look(ctx, o.Change, o.FailOn, o.Format, today, ingest.WorkTreeStamp(r.Project))
	defer r.stopLooking()
	last, unchanged := recall[lastReview](ctx, r, lastReviewName)
	if !unchanged {
		if last, err = r.review(ctx, o); err != nil {
			return Reviewed{}, err
		}
	}
	_, err = w.Write(last.Text)
	return last.Reviewed, err
}

func (r *run) review(ctx context.Context, o ReviewOptions) (lastReview, error) {
	target, err := r.findChange(ctx, o.Change)
	if err != nil {
		return lastReview{}, err
	}
	base, err := r.baselineAt(ctx, target.baseName, target.Head)
	if err != nil {
		return lastReview{}, err
	}
	base.run.lookout = r.lookout
	s, end, err := base.run.loadForReview(ctx, target.Head)
	if err != nil {
		return lastReview{}, err
	}
	defer s.close()
	change, err := s.compareRange(target.repo, target.Range, reviewLimits, r.resultPaths()...)
	if err != nil {
		return lastReview{}, err
	}
	change.CheckedOut = target.checkedOut

	reviewer := s.project.Reviewer(s.ledger, change.Files)
	review, ofItsTurns := reviewer.Describe(change)
	report := ledger.Report{Review: review, BaseName: r.rules.NewGate().Text(target.baseName)}
	judged := *end
	judged.Findings = reviewer.GateFindings(&review, end.Findings, ofItsTurns)
	report.Gate = base.verdict(&judged, o.FailOn, o.Now)
	reviewer.Conclude(&report.Review, change, report.Gate.Findings)
	if report.Changes, err = s.changesSince(ctx, base.base, end, target.Head); err != nil {
		return lastReview{}, err
	}
	if o.Format == "json" {
		ledgerjson.FillLists(s.ledger, &report)
	}
	var text bytes.Buffer
	if err := render.Review(&text, o.Format, s.ledger, &report, r.renderOptions()); err != nil {
		return lastReview{}, err
	}
	last := lastReview{Reviewed{s.ledger.Diagnostics, report.Gate, report.BaseName}, text.Bytes()}
	remember(s, lastReviewName, last)
	return last, nil
}

// target is the change that a person named.
type target struct {
	repo *ingest.Repository
	world.Range
	baseName   string
	checkedOut bool
}

// findChange reads A..B and A...B as git diff does. BASE alone runs from where
// it and HEAD parted to the working tree.
func (r *run) findChange(ctx context.Context, typed string) (t target, err error) {
	if t.repo, err = ingest.OpenRepository(r.Project); err != nil {
		return t, fmt.Errorf("a review compares commits, and the project's repository cannot be used: %w", err)
	}
	if typed == "" {
		if typed, err = t.repo.DefaultBranch(); err != nil {
			return t, fmt.Errorf("%w; name the base, as in `clearai review develop`, and in CI fetch it first", err)
		}
	}
	from, to, isRange := strings.Cut(typed, "..")
	to, fromParting := strings.CutPrefix(to, ".")
	t.baseName = cmp.Or(from, "HEAD")
	if isRange {
		to = cmp.Or(to, "HEAD")
	}
	start := t.baseName
	if fromParting || !isRange {
		start += "..." + to
	}
	if t.Range, err = t.repo.Range(ctx, start, to); err != nil {
		return t, err
	}
	t.checkedOut = t.Head == "" || t.Head == ingest.Head(r.Project)
	if len(r.Results) > 0 && !t.checkedOut {
		return t, errors.New("--results speak of the checked-out tree, and this change ends elsewhere; check out " + to + " first")
	}
	return t, nil
}

// loadForReview returns the state whose sessions explain a change, and the
// ledger at the change's end. The end of a range has only what was saved by
// then, so the working tree explains it, unless that lacks one of its sessions.
func (r *run) loadForReview(ctx context.Context, head string) (*state, *ledger.Ledger, error) {
	s, err := r.load(ctx, request{tip: head})
	if err != nil {
		return nil, nil, err
	}
	if head == "" {
		return s, s.ledger, nil
	}
	end, err := r.ledgerAt(ctx, head)
	if err != nil {
		s.close()
		return nil, nil, err
	}
	reached := map[string]int64{}
	for _, session := range s.ledger.Sessions {
		reached[session.ID] = session.End
	}
	if slices.ContainsFunc(end.Sessions, func(session ledger.Session) bool { return reached[session.ID] < session.End }) {
		s.close()
		s, err = r.load(ctx, request{revision: head, tip: head})
	}
	return s, end, err
}

// resultPaths returns the results files as git would name them. They are no part of a change.
func (r *run) resultPaths() []string {
	var paths []string
	for _, file := range r.Results {
		if path, err := filepath.Rel(r.Project, r.abs(file)); err == nil {
			paths = append(paths, filepath.ToSlash(path))
		}
	}
	return paths
}

// changesSince returns what `clearai diff` says of a change's two ends.
func (s *state) changesSince(ctx context.Context, base, end *ledger.Ledger, head string) ([]ledger.Change, error) {
	if s.unreadTable() != nil {
		return nil, nil // it has a finding, and its rows are not known to be gone
	}
	// The base holds only saved sessions, so what only live ones know is no gain.
	if head == "" && fold.HasKnowledge(end) {
		own, err := s.load(ctx, request{own: true})
		if err != nil {
			return nil, err
		}
		defer own.close()
		end = own.ledger
	}
	changes := fold.Diff(base, end, s.foldOptions()).Changes
	s.rules.NewGate().Value(&changes)
	return changes, nil
}
