package event

// Action is what a tool does, whatever its agent calls it.
type Action string

// The actions of tool calls.
const (
	ActionShell    Action = "shell"    // runs Command
	ActionRead     Action = "read"     // reads Paths
	ActionSearch   Action = "search"   // searches files
	ActionEdit     Action = "edit"     // changes Paths
	ActionProgram  Action = "program"  // runs a code-mode program, whose calls name it as Parent
	ActionDelegate Action = "delegate" // starts or messages a sub-agent
	ActionJob      Action = "job"      // polls or feeds a command that is still running
	ActionWeb      Action = "web"      // fetches or searches the web
	ActionOther    Action = "other"
)

// Call is a tool call. IDs come from the model provider and can repeat: a
// result belongs to the latest call with its ID.
type Call struct {
	ID     string `json:"id"`
	Tool   string `json:"tool"`
	Action Action `json:"action"`
	// Args is the arguments as the model wrote them: usually JSON, not always.
	Args string `json:"args,omitempty"`
	// Parent is the program that made this call. Such calls are not counted.
	Parent string `json:"parent,omitempty"`
	// Hosted marks a call that the provider ran, such as a web search. It is
	// not counted and has no result.
	Hosted bool `json:"hosted,omitempty"`

	Command string   `json:"command,omitempty"`
	Shell   string   `json:"shell,omitempty"` // bash, pwsh or cmd
	Dir     string   `json:"dir,omitempty"`
	Paths   []string `json:"paths,omitempty"` // as written: absolute, or relative to the session's directory
	Edits   []Edit   `json:"edits,omitempty"`
	// Changes are what its Edits or its Command do to files.
	Changes []Change `json:"changes,omitempty"`
}

// Edit is one change to a file: Old replaced by New, or a Patch whose lines
// start with +, - or a space. A whole new file has only New.
type Edit struct {
	Path  string `json:"path"`
	Old   string `json:"old,omitempty"`
	New   string `json:"new,omitempty"`
	Patch string `json:"patch,omitempty"`
	// How is ChangeWritten or ChangeRemoved where a patch says that it adds or deletes the file.
	How string `json:"how,omitempty"`
}

// Outcome is how a call ended.
type Outcome string

// The outcomes of a call. For a command, Succeeded and Failed speak of the
// exit status of the whole command line.
const (
	Succeeded Outcome = "succeeded"
	Failed    Outcome = "failed"
	Refused   Outcome = "refused" // it never ran, or the sandbox or a person stopped it
	Running   Outcome = "running" // moved to the background; a Late result may follow
	Unknown   Outcome = "unknown" // timed out, killed, cancelled, or the log does not say
)

// Result is the answer to a Call.
type Result struct {
	Call    string  `json:"call"`
	Outcome Outcome `json:"outcome"`
	// IsError is what the session's toolErrors count: the agent's own mark of
	// a failed call. DSH does not set it for a command that exits non-zero.
	IsError bool   `json:"isError,omitempty"`
	Code    string `json:"code,omitempty"` // the host's error code, "timeout", "sandbox", or a signal's name
	Exit    Int    `json:"exit,omitzero"`
	// Nested marks the result of a call that a program made. It is not counted.
	Nested bool `json:"nested,omitempty"`
	// Late restates how a call ended, as when a background job settles. It
	// replaces the earlier outcome and is not counted. Text is the further
	// output, if any.
	Late bool `json:"late,omitempty"`
	// Placeholder marks a result that crash repair wrote. It is never evidence.
	Placeholder bool `json:"placeholder,omitempty"`
	// Child is the session or Lane that the call started, where the result says.
	Child string `json:"child,omitempty"`
	// Size measures the original output. It is filled in with the seals.
	Size Size `json:"size,omitzero"`
	// Runs are the command's checks as they stand after this result. Those of
	// a Late result replace the earlier ones.
	Runs []Run `json:"runs,omitempty"`
}

// Size measures an output, so that the figures outlive its text.
type Size struct {
	Chars    int `json:"chars,omitempty"`
	Lines    int `json:"lines,omitempty"`    // non-blank; only measured for large outputs
	Distinct int `json:"distinct,omitempty"` // among Lines
}
