// Package event defines the one stream that every input is decoded into.
//
// A session log, a judge ledger, a clear/ folder and a truth table all become
// a Header event followed by other events in file order. A saved log is this
// stream written as JSON lines, so the JSON names here are a stored format.
package event

// Kind says what an Event is and which of its fields are set.
type Kind string

// The kinds of event. Each comment lists the fields that the kind uses beyond
// the position.
const (
	KindHeader     Kind = "header"     // Header. Always first, exactly once.
	KindTurnStart  Kind = "turn"       // Name is Delegated when the agent's format does not count the turn.
	KindTurnEnd    Kind = "turn-end"   // Name is the reason (completed, aborted, error, interrupted, ...); Text a detail.
	KindPrompt     Kind = "prompt"     // Text, Images. Name is Delegated when another agent wrote it.
	KindContext    Kind = "context"    // Text that the host or a plugin injected; Name is its source.
	KindSystem     Kind = "system"     // Text of a system prompt.
	KindMessage    Kind = "message"    // Text that the model said, Images. Name is Interrupted when it was cut off.
	KindReasoning  Kind = "reasoning"  // Text of the model's reasoning.
	KindCall       Kind = "call"       // Call.
	KindResult     Kind = "result"     // Result, Text (the output), Images.
	KindUsage      Kind = "usage"      // Usage of the response ID. A later event with the same ID replaces it.
	KindRetry      Kind = "retry"      // A model call was tried again; Text is the failure.
	KindCompaction Kind = "compaction" // Name is Manual or Automatic; Text is the summary.
	KindRollback   Kind = "rollback"   // The latest Count turns are withdrawn.
	KindSetting    Kind = "setting"    // Name is a Setting constant; Text its new value.
	KindTodos      Kind = "todos"      // Todos: the whole list.
	KindGoal       Kind = "goal"       // The host's goal ID: Text is the objective, Name the phase or "cleared".
	KindApproval   Kind = "approval"   // Approval, joined by ID; Text is the reason.
	KindDelivery   Kind = "delivery"   // Files that the agent presented.
	KindChild      Kind = "child"      // Session ID was started from here; Text is its label or team name.
	KindCommand    Kind = "command"    // A slash command: Name, and Text for its arguments.
	KindRecord     Kind = "record"     // Record: a plugin's payload.
	KindTable      Kind = "table"      // Table.
	KindUnknown    Kind = "unknown"    // A record of the unknown type Name; Text is its raw JSON.
	KindProblem    Kind = "problem"    // Something at Line could not be read; Text says what and why.
)

// Values of Event.Name.
const (
	Delegated   = "delegated"
	Interrupted = "interrupted"
	Manual      = "manual"
	Automatic   = "automatic"
	// Housekeeping marks a message or a call that only a Stop hook asked for.
	Housekeeping = "housekeeping"
	// CompactionSummary is the source of a context that retells the earlier turns.
	CompactionSummary = "compaction summary"
	// InCopy marks a problem whose line is that of a saved copy, not of its original.
	InCopy = "in-copy"

	SettingTitle    = "title"
	SettingModel    = "model"
	SettingDir      = "dir"
	SettingTop      = "top" // a folder that stands for the project's top; with none, Header.Dir does
	SettingSandbox  = "sandbox"
	SettingApproval = "approval"
	SettingPreset   = "preset"
	SettingPlanMode = "plan-mode"
	SettingLabel    = "label" // what a sub-agent was started for
)

// Event is one thing that an input records. A reader gives up an event when it
// yields it: the receiver may keep or change it, and its strings are valid
// UTF-8. They may share memory with a whole line, so clone what is kept long.
type Event struct {
	Kind Kind  `json:"k"`
	Line int   `json:"l,omitempty"` // of the decoded original, from 1; several events can share one
	Seq  Int   `json:"s,omitzero"`
	Time int64 `json:"t,omitempty"` // Unix milliseconds; 0 when unknown
	Turn int   `json:"n,omitempty"` // the number of the turn that it lies in; 0 outside any

	// ID is the producer's id of the message, response, goal or approval. It
	// survives format migrations, which Line and Seq do not.
	ID string `json:"id,omitempty"`
	// Inherited marks the prefix that a fork is known to have copied.
	Inherited bool `json:"inherited,omitempty"`
	// Shared identifies a record that other logs may repeat without saying so.
	// The join counts it in one log only; see Header.Shares.
	Shared string `json:"shared,omitempty"`
	// Lane names a sub-agent whose events are written into its parent's log.
	Lane string `json:"lane,omitempty"`

	Name  string `json:"name,omitempty"`
	Text  string `json:"text,omitempty"`
	Count int    `json:"count,omitempty"`
	// Trimmed says that content was left out because only evidence is kept.
	Trimmed bool `json:"trimmed,omitempty"`
	// Question marks a prompt that asks for an answer, and not for work.
	Question bool `json:"question,omitempty"`
	// Claim is set on a message whose Text was cut down to the claim's sentence.
	Claim *Claim `json:"claim,omitempty"`

	Header   *Header   `json:"header,omitempty"`
	Call     *Call     `json:"call,omitempty"`
	Result   *Result   `json:"result,omitempty"`
	Usage    *Usage    `json:"usage,omitempty"`
	Approval *Approval `json:"approval,omitempty"`
	Record   *Record   `json:"record,omitempty"`
	Table    *Table    `json:"table,omitempty"`
	Todos    []Todo    `json:"todos,omitempty"`
	Files    []File    `json:"files,omitempty"`
	Images   []Image   `json:"images,omitempty"`
	Seals    []Seal    `json:"seals,omitempty"`
}

// IsComplete reports whether e has the part that its kind promises.
func (e *Event) IsComplete() bool {
	switch e.Kind {
	case KindCall:
		return e.Call != nil
	case KindResult:
		return e.Result != nil
	case KindUsage:
		return e.Usage != nil
	case KindApproval:
		return e.Approval != nil
	case KindRecord:
		return e.Record != nil
	case KindTable:
		return e.Table != nil
	}
	return e.Kind != ""
}

// Usage holds the four disjoint token counts of one model response.
type Usage struct {
	Input      int64  `json:"in,omitempty"`
	Output     int64  `json:"out,omitempty"`
	CacheRead  int64  `json:"read,omitempty"`
	CacheWrite int64  `json:"write,omitempty"`
	Model      string `json:"model,omitempty"`
}

// Approval is a request for permission, or its answer when Outcome is set.
type Approval struct {
	Tool    string `json:"tool,omitempty"`
	Call    string `json:"call,omitempty"`
	Outcome string `json:"outcome,omitempty"`
}

// Todo is one item of the host's task list.
type Todo struct {
	Text   string `json:"text"`
	Status string `json:"status"`
}

// File is a deliverable that the agent presented.
type File struct {
	Path        string `json:"path"`
	Description string `json:"description,omitempty"`
}

// Image is an attached picture. Data is empty when the bytes are not at hand
// or were not asked for.
type Image struct {
	Name      string `json:"name,omitempty"`
	MediaType string `json:"mediaType,omitempty"`
	Data      []byte `json:"data,omitempty"`
}

// Seal is the result of a computation on an event's original bytes, such as a
// recomputed receipt. Seals are made before redaction and saved with the
// event, so that redaction cannot make a sound hash look tampered with. They
// hold digests and verdicts, never text from the log.
type Seal struct {
	Name string `json:"name"`
	Want string `json:"want,omitempty"` // what the log states
	Got  string `json:"got,omitempty"`  // what was computed
}

// StandIn returns the value that trimming left on the event in place of text
// that it cut. Saved logs store stand-ins in the same list as seals.
func (e *Event) StandIn(name string) (string, bool) {
	for _, s := range e.Seals {
		if s.Name == name {
			return s.Got, true
		}
	}
	return "", false
}
