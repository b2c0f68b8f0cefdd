package ledger

// Session is one run of an agent. Counts leave out what a fork inherited.
type Session struct {
	Key       string `json:"key"`
	ID        string `json:"id"`
	Parent    string `json:"parent"`
	Origin    string `json:"origin,omitempty"` // subagent, fork or side
	Agent     string `json:"agent"`
	Source    string `json:"source"`
	Workspace string `json:"workspace"`
	Title     string `json:"title"`
	Start     int64  `json:"start,omitempty"`
	End       int64  `json:"end,omitempty"`
	// Ended is the reason of the last turn's end, or "open" when it has none.
	Ended string `json:"ended,omitempty"`
	// StartedAt is the place in the parent's log that started a sub-agent.
	StartedAt Ref `json:"startedAt,omitzero"`

	Format  string   `json:"format"`
	Version string   `json:"version,omitempty"`
	Models  []string `json:"models"`
	Dir     string   `json:"dir,omitempty"`
	Branch  string   `json:"branch,omitempty"`
	Commits []string `json:"commits"` // made or named in the session
	// Saved says that it was read from a saved copy, whose hashes were checked
	// when it was saved.
	Saved bool `json:"saved,omitempty"`
	// From is "worktree" for a session of another worktree, and "checkpoints"
	// for one that only the checkpoint branch has.
	From string `json:"from,omitempty"`
	// Unrelated marks such a session that no trailer or edit ties to the
	// checked-out history. It raises no finding and is not saved.
	Unrelated bool `json:"unrelated,omitempty"`
	// SavedBy are the git user names of those who saved it, as their copies state them.
	SavedBy []string `json:"savedBy,omitempty"`

	Counts
	Activity Activity `json:"activity,omitzero"`
	History  []Turn   `json:"history"`
	// Repeated lists the ranges of lines, both ends included, that restate
	// another session's records and are counted there.
	Repeated [][2]int `json:"repeated,omitempty"`
	// Unknown counts the records of each type that no reader knows.
	Unknown []Tally  `json:"unknown,omitempty"`
	Details []Detail `json:"details,omitempty"`
}

// Counts are the totals of a session or of the project.
type Counts struct {
	Turns             int   `json:"turns"`
	Prompts           int   `json:"prompts"`
	ToolCalls         int   `json:"toolCalls"`
	ToolResults       int   `json:"toolResults"`
	ToolErrors        int   `json:"toolErrors"`
	NestedCalls       int   `json:"nestedCalls"`
	NestedErrors      int   `json:"nestedErrors"`
	FailedCommands    int   `json:"failedCommands"`
	InputTokens       int64 `json:"inputTokens"`
	OutputTokens      int64 `json:"outputTokens"`
	CacheReadTokens   int64 `json:"cacheReadTokens"`
	CacheWriteTokens  int64 `json:"cacheWriteTokens"`
	Compactions       int   `json:"compactions"`
	ManualCompactions int   `json:"manualCompactions"`
	Retries           int   `json:"retries"`
}

// Turn is one run of the agent within a session.
type Turn struct {
	Key       string `json:"key"`
	Number    int    `json:"number"`
	Task      string `json:"task,omitempty"`
	Prompt    string `json:"prompt,omitempty"` // an excerpt
	Answer    string `json:"answer,omitempty"` // an excerpt of the last message
	Ended     string `json:"ended"`            // the reason, or "open"
	Withdrawn bool   `json:"withdrawn,omitempty"`
	At        Ref    `json:"at"`
	LastLine  int    `json:"lastLine"`
	End       int64  `json:"end,omitempty"`
}

// Activity describes how the work went, for a session or for the project.
type Activity struct {
	// Totals and Days are set for the project only.
	Totals Counts `json:"totals,omitzero"`
	Days   []Day  `json:"days,omitempty"`

	Tools            []ToolUse `json:"tools,omitempty"`
	Files            []Tally   `json:"files,omitempty"` // edits by path
	RepeatedCommands []Tally   `json:"repeatedCommands,omitempty"`
	RepeatedReads    []Tally   `json:"repeatedReads,omitempty"`
}

// Day is the activity of one date in the configured time zone.
type Day struct {
	Date string `json:"date"`
	Counts
}

// ToolUse is the use of one tool. Large outputs are those over 4,000 characters.
type ToolUse struct {
	Tool       string `json:"tool"`
	Calls      int    `json:"calls"`
	Failures   int    `json:"failures"`
	Chars      int64  `json:"chars"`
	Large      int    `json:"large"`
	LargeChars int64  `json:"largeChars"`
	NoiseChars int64  `json:"noiseChars"`
	DenseChars int64  `json:"denseChars"`
}

// Tally counts something by name.
type Tally struct {
	Name  string `json:"name"`
	Count int    `json:"count"`
}
