package event

// ProjectWorkspace is the Input.Workspace of everything that belongs to the project.
const ProjectWorkspace = "project"

// Where a session was found, for Input.From.
const (
	FromWorktree    = "worktree"    // it ran in another worktree of the repository
	FromCheckpoints = "checkpoints" // the checkpoint branch
)

// UnreadAgent is the Header.Ignored of a log on the checkpoint branch that no
// reader knows. Its stream is that header alone.
const UnreadAgent = "this session's agent has a format that is not read"

// Checkpoint is a session's entry on the checkpoint branch. A commit names its
// ID in a trailer.
type Checkpoint struct {
	ID   string
	Time int64 // Unix milliseconds; 0 when unknown
}

// Input is what discovery knows about a stream before it is read.
type Input struct {
	// Name is the input's path from a named root, with forward slashes; never
	// absolute. A member of an archive or a database follows a "!".
	Name string
	// Workspace is equal for inputs that may join. It is ProjectWorkspace or
	// an opaque digest, and never depends on the order of the paths.
	Workspace string
	// Skipped says why the input is not read; it is empty for one that is.
	Skipped string
	// Superseded marks a skipped input that another one replaces.
	Superseded bool
	// Faulty marks a skipped input that was meant to be read, so that the
	// reason is also a diagnostic.
	Faulty bool
	// NeedsNoSave marks a session that `clearai save` leaves alone, so that
	// nobody is reminded to save it.
	NeedsNoSave bool
	// From is empty for an input of this worktree.
	From string
	// Checkpoints are those that name the session, even when its log is missing.
	Checkpoints []Checkpoint
	// SHA256 is the digest of the stored bytes, known once they are read.
	SHA256 string
}
