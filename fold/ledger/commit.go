package ledger

// Commit is one entry of the git timeline.
type Commit struct {
	Key     string   `json:"key"`
	Hash    string   `json:"hash"`
	Repo    string   `json:"repo"` // workspace or ledger
	Parents []string `json:"parents"`
	Refs    []string `json:"refs,omitempty"`
	Author  string   `json:"author"`
	Time    int64    `json:"time"`
	Subject string   `json:"subject"`
	Body    string   `json:"body,omitempty"`
	// Role is delivery, snapshot, worldline, merge, orphan or baseline for a
	// commit that a plugin made.
	Role string `json:"role,omitempty"`
	// Unresolved marks a hash that a log names and no repository at hand has.
	Unresolved bool `json:"unresolved,omitempty"`
	// Aside marks a commit that the checked-out one does not descend from.
	Aside bool `json:"aside,omitempty"`
	// Unlisted counts the changed files that Files leaves out.
	Unlisted int `json:"unlisted,omitempty"`

	Session string `json:"session,omitempty"`
	Turn    int    `json:"turn,omitempty"`
	Task    string `json:"task,omitempty"`
	Step    string `json:"step,omitempty"`
	// Inferred says that the tie to the session is a guess from files and times.
	Inferred bool         `json:"inferred,omitempty"`
	Files    []CommitFile `json:"files"`
	At       Ref          `json:"at,omitzero"`
}

// CommitFile is what a commit did to one file. Cut says that Diff is not the
// whole change; with no lines added or removed too, they were not counted.
type CommitFile struct {
	Path    string `json:"path"`
	From    string `json:"from,omitempty"` // the path before a rename
	Status  string `json:"status"`
	Added   int    `json:"added"`
	Removed int    `json:"removed"`
	Diff    string `json:"diff,omitempty"`
	Cut     bool   `json:"cut,omitempty"`
	// Calls are the write and edit calls that probably made the change.
	Calls []Ref `json:"calls,omitempty"`
}
