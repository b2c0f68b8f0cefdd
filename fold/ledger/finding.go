package ledger

// Severities of a Finding.
const (
	Error   = "error"
	Warning = "warning"
	Note    = "note"
)

// Finding is something about the work that needs a person. Repeats are one
// finding with a count.
type Finding struct {
	Key      string `json:"key"`
	Rule     string `json:"rule"`
	Severity string `json:"severity"`
	Message  string `json:"message"`
	Count    int    `json:"count"`
	// Subject is the key of the claim, task, conflict or other thing concerned.
	Subject   string  `json:"subject,omitempty"`
	Workspace string  `json:"workspace"`
	Waiver    *Waiver `json:"waiver,omitempty"`
	At        Ref     `json:"at"`
}

// Waiver is a person's decision to let a finding pass the gate.
type Waiver struct {
	Reason  string `json:"reason"`
	Expires string `json:"expires,omitempty"` // the last day on which it holds, YYYY-MM-DD
}

// Rule describes one kind of finding.
type Rule struct {
	Name     string
	Severity string // by default
	Summary  string // what it means, in one sentence
	Advice   string // what to do about it
}

// Fails reports whether the finding fails a gate that is set to failOn: Error,
// Warning or "never".
func (f Finding) Fails(failOn string) bool {
	return f.Waiver == nil && failOn != "never" && (f.Severity == Error || f.Severity == failOn)
}
