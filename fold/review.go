package fold

import (
	"slices"
	"strings"

	"clearai/fold/internal/producer"
	"clearai/fold/internal/review"
	"clearai/fold/ledger"
	"clearai/ingest/event"
	"clearai/ingest/projectinfo"
)

// IsMerge reports whether a commit is a merge or a squashed pull request.
func IsMerge(c projectinfo.Commit) bool { return review.IsMerge(c) }

// WeakenedTests returns the tests that a diff skips, removes or leaves with
// fewer assertions. It quotes the files' texts only through redact.
func WeakenedTests(files []projectinfo.Change, redact func(string) string) []ledger.TestChange {
	return review.Weakened(files, redact)
}

// DigestLines fills in a file's Lines and RemovedLines from its whole diff.
func DigestLines(f *projectinfo.Change) {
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
func (p *Project) Reviewer(l *ledger.Ledger, files []projectinfo.Change) *Reviewer {
	project := &producer.Workspace{Key: event.ProjectWorkspace}
	if i := slices.IndexFunc(p.spaces, (*producer.Workspace).IsProject); i >= 0 {
		project = p.spaces[i]
	}
	var paths []string
	for _, f := range files {
		paths = append(paths, f.Path)
	}
	return review.New(l, project, p.options, paths)
}
