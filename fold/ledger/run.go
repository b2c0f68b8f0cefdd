package ledger

import "clearai/ingest/event"

// LastCheck says how the checks stood after the last change, for a claim, a
// changed file or a row of a truth table.
type LastCheck string

// The values of LastCheck.
const (
	CheckFailed   LastCheck = "failed"
	CheckOutdated LastCheck = "outdated" // the last run passed, and a change followed it
	CheckNone     LastCheck = "none"
	CheckUnknown  LastCheck = "unknown"
	CheckPassed   LastCheck = "passed"
)

// Run is one check of a command line, and how it ended.
type Run struct {
	// Command is the whole command line.
	Command string `json:"command"`
	Shell   string `json:"shell,omitempty"`
	// Grade is Kind, with lint and type checks counted as build. Both are empty
	// for a command that is no check.
	Grade string `json:"grade,omitempty"`
	event.Run
	Exit   string `json:"exit,omitempty"`
	Output string `json:"output,omitempty"` // an excerpt
	At     Ref    `json:"at"`               // the result
}

// NewRun returns a check of a command line as the ledger shows it.
func NewRun(command string, check event.Run, at Ref) Run {
	grade := check.Kind
	if grade == event.CheckLint || grade == event.CheckTypes {
		grade = event.CheckBuild
	}
	return Run{Command: command, Grade: string(grade), Run: check, At: at}
}

// Label is the one word by which every format shows a run: passed, failed,
// unknown or not-a-check.
func (r Run) Label() string {
	switch {
	case r.Grade == "":
		return "not-a-check"
	case r.Outcome == event.RunUnknown:
		return "unknown"
	}
	return r.Outcome
}

// StoryStep is one step on the way to a completion claim. It has either
// Changes, a Run or Unseen.
type StoryStep struct {
	// Changes are the files that changed between two runs.
	Changes []FileChange `json:"changes,omitempty"`
	Run     *Run         `json:"run,omitempty"`
	// Decides marks a run that gave the claim its LastCheck.
	Decides bool `json:"decides,omitempty"`
	// Unseen is the call that started a sub-agent whose log is absent.
	Unseen Ref `json:"unseen,omitzero"`
}

// Values of TestChange.How. All but the last weaken the test.
const (
	TestSkipped         = "skipped"
	TestExclusive       = "exclusive"
	TestRemoved         = "removed"
	TestFileRemoved     = "file-removed"
	TestFewerAssertions = "fewer-assertions"
	TestNewExpectation  = "new-expectation"
)

// TestChange is a change to a test that a reader should see.
type TestChange struct {
	Path string `json:"path"`
	// Test is empty for a whole file, and where the edit does not show the name.
	Test string `json:"test,omitempty"`
	// How is skipped, exclusive, removed, file-removed, fewer-assertions or new-expectation.
	How string `json:"how"`
	// Line is that of the test in the text that was compared.
	Line int `json:"line,omitempty"`
	// Lost is how many assertions fewer it has.
	Lost int `json:"lost,omitempty"`
	// Old and New are the one line before and after that shows the change best.
	Old string `json:"old,omitempty"`
	New string `json:"new,omitempty"`
}

// Weakens reports whether the test checks less than it did.
func (t TestChange) Weakens() bool { return t.How != TestNewExpectation }
