package site

import "clearai/fold/ledger"

// Result is what a command read.
type Result struct {
	Ledger *ledger.Ledger
	// Redacted counts the values that were removed, by kind.
	Redacted map[string]int
}

func (s *state) result() Result { return Result{Ledger: s.ledger, Redacted: s.redacted} }
