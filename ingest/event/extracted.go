package event

import (
	"unicode"
	"unicode/utf8"
)

// The types of this file are what a log reduces to: runs, changes and claims.
// No reader sets them. The fold reads them from the redacted text, and a saved
// log keeps them when it drops that text.

// CheckKind says what a check looks at.
type CheckKind string

// The kinds of check.
const (
	CheckTest   CheckKind = "test"
	CheckBuild  CheckKind = "build"
	CheckLint   CheckKind = "lint"
	CheckTypes  CheckKind = "types"
	CheckProbe  CheckKind = "probe" // running the program, a script or a request to a local server
	CheckSyntax CheckKind = "syntax"
)

// The outcomes of a Run.
const (
	RunPassed = "passed"
	RunFailed = "failed"
	// RunUnknown is spelt as ledger.json has always spelt it.
	RunUnknown = "inconclusive"
)

// How the outcome of a Run is known, or why it is not.
const (
	BasisExit       = "exit-status"
	BasisSummary    = "summary"
	BasisSilence    = "silence" // a compiler or a linter named no fault
	BasisMasked     = "masked"  // the exit status is not the check's own, and there is no summary
	BasisDisagree   = "disagreement"
	BasisNoTests    = "no-tests"
	BasisUnfinished = "unfinished"
	BasisNotStarted = "not-started"
	BasisDamaged    = "damaged-log"
)

// Run is one check that a command line ran, and how it went.
type Run struct {
	// Check is the check's own command, without wrappers, pipes and redirections.
	Check string `json:"check,omitempty"`
	// Kind is test, build, lint, types, probe or syntax.
	Kind CheckKind `json:"kind,omitempty"`
	// Selection holds the arguments that narrow the run. It is empty for an unfiltered one.
	Selection string `json:"selection,omitempty"`
	// Selects holds the names of tests, or else the paths, that the selection asks for.
	Selects []string `json:"selects,omitempty"`
	// Outcome is passed, failed or inconclusive.
	Outcome string `json:"outcome"`
	// Basis says how the outcome is known, or why it is not.
	Basis string `json:"basis,omitempty"`
	// Passed, Failed and Skipped count tests, as far as the output does.
	Passed      int      `json:"passed,omitempty"`
	Failed      int      `json:"failed,omitempty"`
	Skipped     int      `json:"skipped,omitempty"`
	FailedTests []string `json:"failedTests,omitempty"`
	// Step orders the runs and changes of one command line.
	Step int `json:"step,omitempty"`
}

// Change is what one call does to one file, if the call takes effect.
type Change struct {
	// Path is as the call wrote it, like Call.Paths.
	Path string `json:"path"`
	// How is one of the constants below, or empty for an edit of a part of the file.
	How string `json:"how,omitempty"`
	// Stash is StashPushed or StashPopped for `git stash` of the whole tree.
	Stash string `json:"stash,omitempty"`
	// Added holds a digest of each line that it adds, in order, without the blank ones.
	Added []LineDigest `json:"added,omitempty"`
	// Removed counts the lines that it takes out, without the blank ones.
	Removed int        `json:"removed,omitempty"`
	Tests   []TestEdit `json:"tests,omitempty"`
	// Step orders the runs and changes of one command line.
	Step int `json:"step,omitempty"`
}

// Values of Change.How.
const (
	ChangeWritten  = "written"  // the whole file was written, or copied into place
	ChangeCaptured = "captured" // a program's output was sent to it
	ChangeRemoved  = "removed"
	ChangeMoved    = "moved"    // it was moved away, to the path of the change before this one
	ChangeRestored = "restored" // git put earlier contents back
)

// Values of Change.Stash.
const (
	StashPushed = "pushed"
	StashPopped = "popped"
)

// TestEdit is what a change does to one test. Whether that weakens the test
// can depend on other changes, as when it moves to another file.
type TestEdit struct {
	// Test is the test's name. It is empty outside any test, and where the
	// edit does not show which test it is in.
	Test    string `json:"test,omitempty"`
	Line    int    `json:"line,omitempty"`
	Added   bool   `json:"added,omitempty"`
	Removed bool   `json:"removed,omitempty"`
	// Skips and Exclusives say how many more such marks it has than before.
	Skips      int `json:"skips,omitempty"`
	Exclusives int `json:"exclusives,omitempty"`
	// Lost and Gained hold a digest for each assertion that went or came.
	Lost   []LineDigest `json:"lost,omitempty"`
	Gained []LineDigest `json:"gained,omitempty"`
	// Old and New are the one line before and after that shows the edit best.
	// They are the only content of a file in a Change.
	Old string `json:"old,omitempty"`
	New string `json:"new,omitempty"`
}

// Claim is what a message says about the agent's work.
type Claim struct {
	// Rule names the kind of sentence. It is empty when the message claims nothing.
	Rule     string `json:"rule,omitempty"`
	Sentence string `json:"sentence,omitempty"`
	// Kinds are the kinds of check that the message says pass.
	Kinds []CheckKind `json:"kinds,omitempty"`
	// SomeTests says that it speaks only of some tests, such as the new ones.
	SomeTests bool `json:"someTests,omitempty"`
	// ReportsFailure says that the message itself tells of a check that fails.
	ReportsFailure bool `json:"reportsFailure,omitempty"`
}

// LineDigest identifies a line of a file, white space aside.
type LineDigest uint32

// shortLine is the most characters that a short line has.
const shortLine = 8

// DigestLine returns the digest of a line, or 0 for a blank one. Saved logs
// hold these numbers, so the function must never change.
func DigestLine(line string) LineDigest {
	const offset, prime = 2166136261, 16777619 // FNV-1a, taken over characters
	sum := uint32(offset)
	length := 0
	for _, r := range line {
		isPlain := r > ' ' && r < utf8.RuneSelf
		if isPlain || !unicode.IsSpace(r) && r != '\ufeff' {
			sum = (sum ^ uint32(r)) * prime
			length++
		}
	}
	switch {
	case length == 0:
		return 0
	case length <= shortLine:
		return LineDigest(sum<<1 | 1)
	}
	return LineDigest(max(sum<<1, 2))
}

// Short reports whether the line has eight characters or fewer. Such lines
// occur everywhere, so a match of one proves little.
func (d LineDigest) Short() bool { return d&1 == 1 }
