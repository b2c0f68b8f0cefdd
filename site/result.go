package site

import "clearai/fold/ledger"

// Result is what a command read.
type Result struct {
	Ledger *ledger.Ledger
}

func (s *state) result() Result { return Result{Ledger: s.ledger} }
