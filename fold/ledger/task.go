package ledger

// Kinds of Task.
const (
	TaskRequest  = "request"
	TaskGoal     = "goal"
	TaskResearch = "research"
	TaskContract = "contract"
)

// Task is a piece of work.
type Task struct {
	Key       string `json:"key"`
	ID        string `json:"id"`
	Kind      string `json:"kind"`
	Session   string `json:"session"`
	Workspace string `json:"workspace"`
	Title     string `json:"title"`
	Text      string `json:"text,omitempty"` // what was asked, at more length
	Status    string `json:"status"`         // the producer's word
	Steps     []Step `json:"steps"`
	At        Ref    `json:"at"`
	End       int64  `json:"end,omitempty"`

	// Result is what came of it, in Markdown: an excerpt of the last answer,
	// or the task's artifact.
	Result   string `json:"result,omitempty"`
	ResultAt Ref    `json:"resultAt,omitzero"`
	// Confidence (high, medium or low), Genre (a tag) and Properties (further
	// frontmatter) are set where the producer has a wiki export of its own.
	Confidence string   `json:"confidence,omitempty"`
	Genre      string   `json:"genre,omitempty"`
	Properties []Detail `json:"properties,omitempty"`
	// Stages orders the Stage of its items, where the producer has a loop.
	Stages       []string     `json:"stages,omitempty"`
	Files        []FileChange `json:"files,omitempty"`
	Deliverables []FileChange `json:"deliverables,omitempty"`
	Permissions  []Permission `json:"permissions,omitempty"`
	Details      []Detail     `json:"details,omitempty"`
}

// Step is a plan's step, a todo or a check of a contract.
type Step struct {
	ID      string   `json:"id"`
	Plan    string   `json:"plan,omitempty"`
	Title   string   `json:"title"`
	Status  string   `json:"status"`
	Claims  []string `json:"claims,omitempty"`
	Details []Detail `json:"details,omitempty"`
	At      Ref      `json:"at"`
}

// FileChange is a file that was changed or presented. Its Path is relative to
// the session's directory where it lies inside it.
type FileChange struct {
	Path  string `json:"path"`
	Note  string `json:"note,omitempty"`
	Count int    `json:"count,omitempty"`
	Prose bool   `json:"prose,omitempty"`
	// Inferred marks a change read from a shell command, not from an edit tool.
	Inferred bool `json:"inferred,omitempty"`
	At       Ref  `json:"at"` // the last change
	Removed  bool `json:"removed,omitempty"`
	// Restored marks a file, in a claim's story, whose earlier contents git put back.
	Restored bool `json:"restored,omitempty"`
	// NotSource marks a file in a claim's story whose change outdates no check.
	NotSource bool `json:"notSource,omitempty"`
	// Tests lists, in a claim's story, the tests that were weakened or expect something else.
	Tests []TestChange `json:"tests,omitempty"`
	// LastCheck says, for a source file of a request, how the tests stood after
	// its last change when the request ended. Run is the run that decides, without its output.
	LastCheck LastCheck `json:"lastCheck,omitempty"`
	Run       *Run      `json:"run,omitempty"`
}

// Permission is one entry in a request's trail of permissions.
type Permission struct {
	Kind    string `json:"kind"` // approval, sandbox, policy or denial
	Subject string `json:"subject"`
	Outcome string `json:"outcome,omitempty"`
	Reason  string `json:"reason,omitempty"`
	At      Ref    `json:"at"`
}
