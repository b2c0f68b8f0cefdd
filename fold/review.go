package fold

import (
	"strings"

	"clearai/fold/internal/review"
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
