package site

import (
	"context"
	"slices"
	"strings"

	"clearai/fold"
	"clearai/fold/ledger"
	"clearai/ingest"
	"clearai/ingest/event"
	"clearai/ingest/world"
)

// maxReviews is how many of the newest merged changes a ledger holds.
const maxReviews = 500

// addReviews gives the ledger the changes that were merged into the default
// branch since the first session began, and the branch that is checked out.
// Only what is committed is published.
func (s *state) addReviews(ctx context.Context) error {
	first := slices.IndexFunc(s.ledger.Sessions, func(session ledger.Session) bool { return session.Workspace == event.ProjectWorkspace })
	repo, err := ingest.OpenRepository(s.Project)
	if err != nil || first < 0 || len(s.compared) == 0 {
		return nil //nolint:nilerr // the timeline reports a repository that cannot be read
	}
	open := openBranch(ctx, repo)
	merged, err := repo.Merged(ctx, open.Base, s.ledger.Sessions[first].Start, maxReviews, fold.IsMerge)
	if err != nil {
		return err
	}
	s.projectGate().Value(&merged)
	var changes []fold.Change
	for i, span := range merged {
		if c := s.compared[span.Head]; c.Counted {
			changes = append(changes, fold.Change{
				Range: span, Comparison: s.published(c.Comparison, true), Weakened: c.Weakened,
				Merged: true, CheckedOut: i == len(merged)-1 && span.Head == open.Head,
			})
		}
	}
	if len(open.Commits) > 0 {
		if change, err := s.compareRange(repo, open, commitLimits); err == nil { // a partial clone may lack the base
			change.CheckedOut = true
			changes = append(changes, change)
		}
	}
	if len(changes) == 0 {
		return nil
	}
	reviewer := s.project.Reviewer(s.ledger, nil)
	for _, change := range changes {
		s.ledger.Reviews = append(s.ledger.Reviews, reviewer.Review(change))
	}
	return ctx.Err()
}

// openBranch returns the commits since HEAD parted from the default branch.
// Without such a branch there are none, and HEAD's own merges are the changes.
func openBranch(ctx context.Context, repo *ingest.Repository) world.Range {
	if name, err := repo.DefaultBranch(); err == nil {
		if span, err := repo.Range(ctx, name+"...HEAD", "HEAD"); err == nil && span.Branch != strings.TrimPrefix(name, "origin/") {
			return span
		}
	}
	span, _ := repo.Range(ctx, "HEAD", "HEAD") // before the first commit it is empty
	return span
}

// compareRange compares the two ends of a range, and redacts what it says. The
// ignored paths are left out unless they are committed.
func (s *state) compareRange(repo *ingest.Repository, span world.Range, most limits, ignored ...string) (fold.Change, error) {
	detail := ingest.Detail{Files: most.files, Lines: true}
	var raw world.Comparison
	var err error
	if span.Head == "" {
		raw, err = repo.CompareWorkTree(s.Project, span.Base, detail)
	} else {
		raw, err = repo.Compare(span.Base, span.Head, detail)
	}
	raw.Files = slices.DeleteFunc(raw.Files, func(f world.Change) bool {
		// An empty new file is most likely the one that the report is being sent to.
		isEmpty := f.Status == world.FileAdded && !f.Uncounted && f.After == ""
		return f.Uncommitted && (isEmpty || slices.Contains(ignored, f.Path))
	})
	c := s.prepare(raw, most, true)
	s.projectGate().Value(&span)
	return fold.Change{Range: span, Comparison: s.published(c.Comparison, true), Weakened: c.Weakened}, err
}
