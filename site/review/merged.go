package review

import (
	"context"
	"slices"
	"strings"

	"clearai/fold"
	"clearai/fold/ledger"
	"clearai/ingest"
	"clearai/ingest/event"
	"clearai/ingest/projectinfo"
	"clearai/site/internal/history"
	"clearai/site/pipeline"
)

// maxReviews is how many of the newest merged changes a ledger holds.
const maxReviews = 500

// AddTo gives the ledger the changes that were merged into the default
// branch since the first session began, and the branch that is checked out.
// Only what is committed is published.
func AddTo(ctx context.Context, p *pipeline.Project) error {
	first := slices.IndexFunc(p.Ledger.Sessions, func(session ledger.Session) bool { return session.Workspace == event.ProjectWorkspace })
	repo, err := ingest.OpenRepository(p.Settings.Project)
	if err != nil || first < 0 || len(p.Compared) == 0 {
		return nil //nolint:nilerr // the timeline reports a repository that cannot be read
	}
	open := openBranch(ctx, repo)
	merged, err := repo.Merged(ctx, open.Base, p.Ledger.Sessions[first].Start, maxReviews, fold.IsMerge)
	if err != nil {
		return err
	}
	p.Comparer.Secrets.Rules.NewGate().Value(&merged)
	var changes []fold.Change
	for i, span := range merged {
		if c := p.Compared[span.Head]; c.Counted {
			change := p.Comparer.Change(span, c)
			change.Merged = true
			change.CheckedOut = i == len(merged)-1 && span.Head == open.Head
			changes = append(changes, change)
		}
	}
	if len(open.Commits) > 0 {
		if change, err := p.Comparer.CompareRange(repo, open, history.PageLimits); err == nil { // a partial clone may lack the base
			change.CheckedOut = true
			changes = append(changes, change)
		}
	}
	if len(changes) == 0 {
		return nil
	}
	reviewer := p.Arranged.Reviewer(p.Ledger, nil)
	for _, change := range changes {
		p.Ledger.Reviews = append(p.Ledger.Reviews, reviewer.Review(change))
	}
	return ctx.Err()
}

// openBranch returns the commits since HEAD parted from the default branch.
// Without such a branch there are none, and HEAD's own merges are the changes.
func openBranch(ctx context.Context, repo *ingest.Repository) projectinfo.Range {
	if name, err := repo.DefaultBranch(); err == nil {
		if span, err := repo.Range(ctx, name+"...HEAD", "HEAD"); err == nil && span.Branch != strings.TrimPrefix(name, "origin/") {
			return span
		}
	}
	span, _ := repo.Range(ctx, "HEAD", "HEAD") // before the first commit it is empty
	return span
}
