package view

import (
	"slices"
	"sort"
	"strings"

	"clearai/fold/ledger"
	"clearai/templates/labels"
)

// EvidenceFor returns the evidence that a claim lists.
func (v *View) EvidenceFor(c *ledger.Claim) []*ledger.Evidence {
	var list []*ledger.Evidence
	for _, key := range c.Evidence {
		if e := v.EvidenceOf[key]; e != nil && !slices.Contains(list, e) {
			list = append(list, e)
		}
	}
	return list
}

// IsOpen reports whether a conflict still bears on a claim. One whose other
// side was rejected stays in the ledger as history.
func (v *View) IsOpen(c *ledger.Conflict) bool {
	stands := func(key string) bool {
		claim := v.ClaimOf[key]
		return claim == nil || claim.Standing != ledger.Withdrawn && claim.Standing != ledger.Refuted
	}
	live := 0
	for _, side := range c.Sides {
		if len(side.Claims) == 0 || slices.ContainsFunc(side.Claims, stands) {
			live++
		}
	}
	return live > 1 || len(c.Sides) < 2
}

// Standings are in the order in which summaries name them.
var Standings = []ledger.Standing{
	ledger.Supported, ledger.Refuted, ledger.Contested, ledger.Stale, ledger.Unverified, ledger.Withdrawn,
}

// Tally sums up claims: "5 claims: 3 supported, 2 stale." A hypothesis that
// became a fact counts once.
func (v *View) Tally(claims []*ledger.Claim) string {
	counts, total := map[ledger.Standing]int{}, 0
	for _, c := range claims {
		if c.PromotedTo == "" {
			counts[c.Standing]++
			total++
		}
	}
	if total == 0 {
		return v.T("md.no-claims")
	}
	var parts []string
	for _, s := range Standings {
		if counts[s] > 0 {
			parts = append(parts, v.T("md.count", counts[s], strings.ToLower(v.T("standing."+string(s)))))
		}
	}
	return v.T("md.tally", total, v.Enumerate(parts...))
}

// Enumerate joins the items that are not empty, as within a sentence.
func (v *View) Enumerate(items ...string) string {
	items = slices.DeleteFunc(slices.Clone(items), func(item string) bool { return item == "" })
	return strings.Join(items, labels.Lang(v.Lang).Mark(", "))
}

// Some names the first few files, and counts the rest.
func (v *View) Some(paths []string) string {
	const shown = 4
	if len(paths) <= shown {
		return v.Enumerate(paths...)
	}
	return v.T("md.and-more", v.Enumerate(paths[:shown]...), len(paths)-shown)
}

// ShortHash abbreviates a hash as git does.
func ShortHash(hash string) string { return strings.ToValidUTF8(hash[:min(len(hash), 7)], "") }

// TestCounts says how many tests a run names: "12 passed, 1 failed". It is empty
// when the output counted none.
func (v *View) TestCounts(passed, failed, skipped int) string {
	count := func(label string, n int) string {
		if n == 0 {
			return ""
		}
		return v.T(label, n)
	}
	return v.Enumerate(count("factsheet.passed", passed), count("factsheet.failed", failed), count("factsheet.skipped", skipped))
}

// TurnAt returns the turn that holds a line, or nil.
func (v *View) TurnAt(at ledger.Ref) *ledger.Turn {
	s := v.SessionAt(at)
	if s == nil {
		return nil
	}
	i := sort.Search(len(s.History), func(i int) bool { return s.History[i].At.Line > at.Line }) - 1
	if i < 0 || at.Line > s.History[i].LastLine {
		return nil
	}
	return &s.History[i]
}
