package view

import "clearai/fold/ledger"

// ReviewPage returns the address of a change's review.
func ReviewPage(r *ledger.Review) string { return "reviews/" + r.Key + ".html" }

var verdictTones = map[ledger.Backing]string{
	ledger.VerdictFailing:    "failed",
	ledger.VerdictWeakened:   "contested",
	ledger.VerdictNoSource:   "skipped",
	ledger.VerdictBacked:     "passed",
	ledger.VerdictPartly:     "partial",
	ledger.VerdictUnrecorded: "unknown",
	ledger.VerdictUnchecked:  "warning",
}

// VerdictTone returns the status word whose mark and colour a change's verdict takes.
func VerdictTone(v ledger.Backing) string { return verdictTones[v] }
