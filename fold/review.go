package fold

import (
	"slices"
	"strings"

	"clearai/fold/internal/review"
	"clearai/fold/internal/work"
	"clearai/fold/ledger"
	"clearai/ingest/event"
	"clearai/ingest/world"
)

// IsMerge reports whether a commit is a merge or a squashed pull request.
func IsMerge(c world.Commit) bool { return review.IsMerge(c) }

// WeakenedTests returns the tests that a diff skips, removes or leaves with
// fewer assertions. It quotes the files' texts only through redact.
func WeakenedTests(files []world.Change, redact func(string) string) []ledger.TestChange {
	return review.Weakened(files, redact)
}

// DigestLines fills in a file's Lines and RemovedLines from its whole diff.
func DigestLines(f *world.Change) {
	for line := range strings.Lines(f.Diff) {
		switch line[0] {
		case '+':
			f.Lines = append(f.Lines, event.DigestLine(line[1:]))
		case '-':
			if strings.TrimSpace(line[1:]) != "" {
				f.RemovedLines++
			}
		}
	}
}

type (
	// Change is what git says of a change that is to be reviewed.
	Change = review.Change
	// Reviewer judges changes.
	Reviewer = review.Reviewer
)

// Reviewer returns what judges changes by the ledger that Join built. Files
// are those of a change that the history may not hold.
func (p *Project) Reviewer(l *ledger.Ledger, files []world.Change) *Reviewer {
	project := &work.Workspace{Key: event.ProjectWorkspace}
	if i := slices.IndexFunc(p.spaces, (*work.Workspace).IsProject); i >= 0 {
		project = p.spaces[i]
	}
	var paths []string
	for _, f := range files {
		paths = append(paths, f.Path)
	}
	return review.New(l, project, p.options, paths)
}
