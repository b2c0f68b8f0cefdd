package site

import "clearai/fold/ledger"

// Result is what a command read.
type Result struct {
	Ledger *ledger.Ledger
	// Redacted counts the values that were removed, by kind.
	Redacted map[string]int
	// Chosen says that PATHs or --all gave the inputs, not the project.
	Chosen bool
	// Unsaved counts the live sessions with work that is not saved.
	Unsaved int
}

func (s *state) result() Result {
	return Result{Ledger: s.ledger, Redacted: s.redacted, Chosen: len(s.Paths) > 0 || s.All, Unsaved: s.project.Unsaved}
}
