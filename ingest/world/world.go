// Package world holds the questions that the fold asks about the project's
// files and history, and the answers that ingest gives. Both are plain data,
// so the fold never touches a file or git.
package world

// Questions lists what the fold wants to know. Paths are relative to the
// project, with forward slashes.
type Questions struct {
	Files   []string // does it exist?
	Digests []string // does it exist, and what is its SHA-256?
	Symbols []Symbol
	Commits []string // full or short hashes that a log names
	// LedgerSlugs name the bypass ledgers of the recorded working directories.
	LedgerSlugs []string
	// History asks for the commits made from Since (Unix milliseconds) on.
	History bool
	Since   int64
}

// Symbol asks whether Name occurs in the file Path as a whole word.
type Symbol struct {
	Path, Name string
}

// Answers holds what could be found out. A question with no entry was not
// checked: no source tree is at hand, or the path leads out of the project.
type Answers struct {
	Files   map[string]File
	Symbols map[Symbol]bool
	// Commits maps a hash as asked to its full form, or to "" when the
	// repositories at hand do not have it.
	Commits map[string]string
	History []Commit
}

// File is the state of one path.
type File struct {
	Exists bool
	SHA256 string // hexadecimal; set for Questions.Digests
}

// Commit is one commit of the workspace's repository or of a bypass ledger.
type Commit struct {
	Hash    string
	Repo    string
	Parents []string
	Refs    []string
	Author  string
	Time    int64
	Subject string
	Body    string
	Files   []Change
}

// Change is what a commit did to one file.
type Change struct {
	Path           string
	Status         string // added, modified, deleted or renamed
	Added, Removed int
	Diff           string // unified and bounded
	Cut            bool   // the diff is incomplete
}
