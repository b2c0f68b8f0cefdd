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
	// Others is the part of Count that sessions of other worktrees or of the
	// checkpoint branch raise, and Commits are those that tie them to the history.
	Others  int      `json:"others,omitempty"`
	Commits []string `json:"commits,omitempty"`
}

// Waiver is a person's decision to let a finding pass the gate.
type Waiver struct {
	Reason  string `json:"reason"`
	Expires string `json:"expires,omitempty"` // the last day on which it holds, YYYY-MM-DD
}

// Rule describes one kind of finding. The Chinese of its summary and advice is
// in templates/labels/rules.txt.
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

// Verdict is what the gate makes of a project, or of a change to it.
type Verdict struct {
	// FailOn is the lowest severity that fails the gate, or "never".
	FailOn string
	// Findings are those that count, gravest first. One whose waiver has expired has none.
	Findings []Finding
	// Settings are what the change alters of the gate itself.
	Settings []SettingChange
	// Old counts the findings that the base had already.
	Old int
	// Expired and Unused are the keys in waivers that no longer hold, and in
	// those that match no finding.
	Expired, Unused []string
}

// Failing counts the findings that fail the gate.
func (v Verdict) Failing() int {
	n := 0
	for _, f := range v.Findings {
		if f.Fails(v.FailOn) {
			n++
		}
	}
	return n
}

// SettingChange is one thing that a change alters in how the project is judged.
type SettingChange struct {
	// Setting is a key of clearai.yaml, or "forgotten".
	Setting string `json:"setting"`
	// Subject is the entry concerned, such as a rule, a finding's key or a path.
	Subject string `json:"subject,omitempty"`
	// Change is added, removed or changed.
	Change string `json:"change"`
	Old    string `json:"old,omitempty"`
	New    string `json:"new,omitempty"`
	Reason string `json:"reason,omitempty"`
	// Deferred marks a lowered severity, which applies only to later changes.
	Deferred bool `json:"deferred,omitempty"`
}
