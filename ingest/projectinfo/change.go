package projectinfo

import "clearai/ingest/event"

// Comparison is what differs between two states of the project's folder.
type Comparison struct {
	// Files are in the order of their paths, but saved logs come last.
	Files []Change
	// Unlisted counts the changed files that Files leaves out.
	Unlisted int
}

// Change is what happened to one file.
type Change struct {
	Path   string
	From   string // the path before a rename
	Status string // added, modified, deleted or renamed
	// Uncounted says that its lines were not compared: it is binary, large or
	// absent, or only names were asked for.
	Uncounted      bool
	Added, Removed int
	Diff           string // unified
	Cut            bool   // the diff is incomplete
	// Uncommitted marks a file of the working tree that differs from HEAD.
	Uncommitted bool

	// Before and After are the whole texts. The caller drops them once it has
	// redacted the diff and filled in the next two fields from it.
	Before, After string
	// Lines holds the digest of each added line, blank ones included.
	Lines []event.LineDigest
	// RemovedLines counts the removed lines that are not blank.
	RemovedLines int
}

// Values of Change.Status.
const (
	FileAdded    = "added"
	FileModified = "modified"
	FileDeleted  = "deleted"
	FileRenamed  = "renamed"
)

// Range is the commits that lead from one commit to another.
type Range struct {
	// Base and Head are hashes. Head is empty for the working tree.
	Base, Head string
	// BaseTime is when Base was committed.
	BaseTime int64
	// Branch is the checked-out branch, for a range that ends in it.
	Branch string
	// Commits have no files. They are ordered by time, and the head is the last.
	Commits []Commit
}

// FirstParent returns the hash that the commit is compared with; "" for the first commit.
func (c *Commit) FirstParent() string {
	if len(c.Parents) == 0 {
		return ""
	}
	return c.Parents[0]
}
