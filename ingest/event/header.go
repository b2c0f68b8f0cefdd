package event

// What an input holds, for Header.Content.
const (
	ContentSession   = "session"
	ContentJudge     = "judge"     // a judge ledger
	ContentWorkspace = "workspace" // a clear/ folder
	ContentTable     = "table"     // a truth table
	ContentResults   = "results"   // a file of test results
	ContentRun       = "run"       // a command that a person ran with `clearai run`
)

// Which logs may repeat a log's Shared records, for Header.Shares.
const (
	SharesLineage = "lineage" // only its ancestors and descendants
	SharesAny     = "any"     // any log of the same agent
)

// Header opens every stream and says what the input is.
type Header struct {
	Content string `json:"content"`
	Format  string `json:"format"`            // for people, such as "DSH format 4"
	Agent   string `json:"agent,omitempty"`   // such as dsh; the label agent.NAME says how it is shown
	Version string `json:"version,omitempty"` // of the agent, where the log names it

	// ID is the session's id. A reader makes a stable one for a headerless log
	// from its first record, never from its path.
	ID     string `json:"id,omitempty"`
	Parent string `json:"parent,omitempty"`
	// Origin is "subagent", "fork", "side" or empty.
	Origin string `json:"origin,omitempty"`
	// ParentCall is the call that started this sub-agent, where its log says.
	ParentCall string `json:"parentCall,omitempty"`
	Shares     string `json:"shares,omitempty"`

	Created int64  `json:"created,omitempty"` // Unix milliseconds
	Dir     string `json:"dir,omitempty"`     // recorded working directory, in the writer's syntax
	Preset  string `json:"preset,omitempty"`
	Branch  string `json:"branch,omitempty"`
	Commit  string `json:"commit,omitempty"`
	// Machine is set for a person's run.
	Machine *Machine `json:"machine,omitempty"`

	// Unsupported is set by Sniff for an input that it recognises but cannot
	// read, such as a newer format. Discovery skips the input with this reason.
	Unsupported string `json:"-"`
	// Ignored is set by Sniff for a sound input that holds nothing to read.
	// Discovery skips it with this reason, and reports no fault.
	Ignored string `json:"-"`

	// Saved is set when the stream comes from a copy that `clearai save` made.
	Saved *Saved `json:"saved,omitempty"`
}

// Saved describes the original of a saved copy.
type Saved struct {
	Source      string `json:"source"` // the original's name; the events' lines refer to it
	SHA256      string `json:"sha256"`
	Lines       int    `json:"lines"`           // the last line of the original that gave an event
	Events      int    `json:"events"`          // how many events the original gave, before trimming
	Start       int64  `json:"start,omitempty"` // the earliest and latest time of the original's own events
	End         int64  `json:"end,omitempty"`
	Transcripts string `json:"transcripts"` // full, evidence or none
	// With lists what a full copy was asked to hold as well: reasoning, system-prompts, images.
	With []string `json:"with,omitempty"`
	// By lists the git user names of those who saved it.
	By []string `json:"by,omitempty"`

	// Continues names the file, in the same folder, that holds the events up to
	// the original's line After. It is empty for a file that starts at the beginning.
	Continues string `json:"continues,omitempty"`
	After     int    `json:"after,omitempty"`
	// Branches says that the file which it continues goes on in another way, and
	// so stays a copy in its own right.
	Branches bool `json:"branches,omitempty"`
}
