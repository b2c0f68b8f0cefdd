// Package projectinfo holds the questions that the fold asks about the project's
// files and history, and the answers that ingest gives. Both are plain data,
// so the fold never touches a file or git.
package projectinfo

import "clearai/ingest/plaintext"

// Questions lists what the fold wants to know. Paths are relative to the
// project, with forward slashes.
type Questions struct {
	Files   []string // does it exist?
	Digests []string // does it exist, and what is its SHA-256?
	// Patterns are globs, in which ** crosses folders: does any path match?
	// They are answered in Answers.Files.
	Patterns []string
	// Former are paths or Patterns that are asked about as well. If nothing is
	// there now, did the repository once have it? See File.Existed.
	Former  []string
	Symbols []Symbol
	Watch   Watch
	Commits []string // full or short hashes that a log names
	// States asks for the state of every file that git does not ignore.
	States bool
	// LedgerSlugs name the bypass ledgers of the recorded working directories.
	LedgerSlugs []string
	// History asks for the commits made from Since (Unix milliseconds) on.
	History bool
	Since   int64
	// FilesSince asks for the files of the commits from this time on, even of a
	// command that shows no commit. It is 0 for none.
	FilesSince int64
	// Tip is the commit at which the history ends, when that is not HEAD.
	Tip string
}

// LedgerSlug names the bypass ledger of a working directory, spelled exactly
// as the session recorded it.
func LedgerSlug(dir string) string {
	return plaintext.SHA256([]byte(dir))[:12]
}

// Symbol asks whether Name occurs as a whole word in the file Path or, when
// Path is one of the Patterns, in any file that matches it.
type Symbol struct {
	Path, Name string
}

// Answers holds what could be found out. A question with no entry was not
// checked: no source tree is at hand, or the path leads out of the project.
type Answers struct {
	Files   map[string]File
	Symbols map[Symbol]bool
	Past    Past
	States  map[string]FileState
	// Commits maps a hash as asked to its full form, or to "" when the
	// repositories at hand do not have it.
	Commits map[string]string
	// History is ordered by time, parents first. It also holds the last commit
	// before Since, and every one of Commits that resolved.
	History []Commit
	// Searched lists the repositories that were at hand, as values of Commit.Repo.
	Searched []string
	// Branch is the one that the working tree has checked out. It is empty for a revision.
	Branch string
	// Shallow says that the workspace's repository lacks the start of its history.
	Shallow bool
	// Unversioned says that Files were looked for in a folder that is in no repository.
	Unversioned bool
	// Problems say why a repository could not be read, or not all of it.
	Problems []string
	// Damaged says that one of the Problems is a fault of a repository, not a limit.
	Damaged bool
}

// File is the state of one path.
type File struct {
	Exists bool
	// Existed says that it is gone and that an earlier commit had it. It is set
	// for Questions.Former.
	Existed bool
	SHA256  string // hexadecimal; set for Questions.Digests
	// OtherEnds is the SHA256 of a text file with CRLF for LF, or the reverse, as
	// git may have checked it out where it was recorded.
	OtherEnds string
}

// Values of Commit.Repo.
const (
	RepoWorkspace = "workspace"
	RepoLedger    = "ledger"
)

// Commit is one commit of the workspace's repository or of a bypass ledger.
type Commit struct {
	Hash    string
	Repo    string
	Parents []string
	Refs    []string
	Author  string
	// Time is the author's. Committed is later after an amendment or a rebase.
	Time, Committed int64
	Subject         string
	Body            string
	// Comparison is with its first parent. Ingest leaves it empty, and the caller
	// fills it in if the commit's files are to be shown.
	Comparison
	// Merged says that the default branch holds it.
	Merged bool
	// Orphaned says that its first parent is not at hand.
	Orphaned bool
	// Checkpoints are the ids that its Entire-Checkpoint trailers name.
	Checkpoints []string
	// Aside marks a commit that the checked-out one does not descend from.
	Aside bool
}

// Tag is a git tag of a commit at which the project's folder exists.
type Tag struct {
	Name, Commit string
	Tree         string // equal for tags at which the folder is the same
	Time         int64  // of the commit
}
