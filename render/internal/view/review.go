package view

import (
	"cmp"
	"strconv"
	"strings"

	"clearai/fold/ledger"
)

// ReviewTitle returns what a change is called wherever it is named.
func (v *View) ReviewTitle(r *ledger.Review) string {
	title := cmp.Or(r.Title, v.T("review.change"))
	if number := "#" + strconv.Itoa(r.Number); r.Number > 0 && !strings.Contains(title, number) {
		title += " " + number
	}
	return title
}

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
