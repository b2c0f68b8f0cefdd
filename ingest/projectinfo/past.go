package projectinfo

import "math"

// Watch asks how the files at some places changed. A place is as PathIndex.Files takes it.
type Watch struct {
	Places []string
	Since  int64 // Unix milliseconds
}

// Past answers a Watch. Its texts are not redacted, so they are only to be compared.
type Past struct {
	// Revisions holds each file's changes, the latest first.
	Revisions map[string][]Revision
	// Texts holds the present text of each place that is a file.
	Texts map[string]string
	// Horizon is the time before which the history is not at hand; 0 if all of it is.
	Horizon int64
}

// Uncommitted is the Time of a change that is only in the working tree.
const Uncommitted = math.MaxInt64

// Revision is one change to a file, on the line of first parents.
type Revision struct {
	Time int64 // when it was committed
	// Root marks the repository's first commit, whose files may be older than it.
	Root bool
	// Diff is unified. It is empty for a binary or large file, and for a change
	// that many later ones have followed.
	Diff string
}
