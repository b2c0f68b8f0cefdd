package page

import (
	"slices"
	"strings"

	"clearai/fold/ledger"
	"clearai/render/internal/htmltext"
	"clearai/render/internal/view"
)

// standings is the order in which standings are listed, and gravity that in
// which claims are picked when there is room for a few.
var (
	standings = []ledger.Standing{ledger.Supported, ledger.Unverified, ledger.Stale, ledger.Contested, ledger.Refuted, ledger.Withdrawn}
	gravity   = []ledger.Standing{ledger.Refuted, ledger.Contested, ledger.Stale, ledger.Unverified, ledger.Supported, ledger.Withdrawn}
)

var verdicts = []string{ledger.Support, ledger.Refute, ledger.Inconclusive}

// count is how many things have one status, whose label is Group.Word.
type count struct {
	Group, Word string
	N           int
	Address     string // of a list of them, if there is one
}

// tally counts words in the given order, leaving out those that do not occur.
func tally[T any, W ~string](group string, order []W, list []T, word func(T) W) []count {
	seen := make([]int, len(order))
	for _, member := range list {
		if i := slices.Index(order, word(member)); i >= 0 {
			seen[i]++
		}
	}
	var counts []count
	for i, n := range seen {
		if n > 0 {
			counts = append(counts, count{Group: group, Word: string(order[i]), N: n})
		}
	}
	return counts
}

// tallyClaims counts claims by standing. A hypothesis that a fact restates does not count.
func tallyClaims(claims []*ledger.Claim) []count {
	claims = view.Filter(claims, func(c *ledger.Claim) bool { return c.PromotedTo == "" })
	return tally("standing", standings, claims, func(c *ledger.Claim) ledger.Standing { return c.Standing })
}

// graver orders claims by how much they need reading. One that a person has
// disputed comes before the others of its standing, and before any unverified one.
func graver(a, b *ledger.Claim) int {
	rank := func(c *ledger.Claim) int {
		if c.FollowUp != nil {
			return 2*min(slices.Index(gravity, c.Standing), slices.Index(gravity, ledger.Unverified)) - 1
		}
		return 2 * slices.Index(gravity, c.Standing)
	}
	return rank(a) - rank(b)
}

// tone returns the class of a count's mark.
func (c count) tone() string {
	if verdict, ok := strings.CutPrefix(c.Word, "verdict-"); ok {
		return htmltext.Tone(view.VerdictTone(ledger.Backing(verdict)))
	}
	return htmltext.Tone(c.Word)
}

// tally appends counts as marks with numbers, for a table's cell.
func (l linker) tally(b *htmltext.Buffer, counts []count) {
	for _, c := range counts {
		label := l.T(c.Group + "." + c.Word)
		b.Raw(`<span class="badge bare `).Raw(c.tone()).Raw(`" title="`).Attr(label).Raw(`">`).Int(c.N)
		b.Raw(`<span class="unseen"> `).Text(label).Raw("</span></span> ")
	}
}

// legend appends counts as a bar, and in words.
func (l linker) legend(b *htmltext.Buffer, counts []count) {
	if len(counts) == 0 {
		return
	}
	total, before := 0, 0
	for _, c := range counts {
		total += c.N
	}
	b.Raw(`<svg class="share" width="100%" height="8" aria-hidden="true">`)
	for _, c := range counts {
		b.Raw(`<rect class="`).Raw(c.tone()).Raw(`" height="8" x="`).Raw(percent(before, total))
		b.Raw(`" width="`).Raw(percent(c.N, total)).Raw(`"/>`)
		before += c.N
	}
	l.counts(b.Raw("</svg>"), counts)
}

// counts appends counts in words.
func (l linker) counts(b *htmltext.Buffer, counts []count) {
	b.Raw(`<ul class="legend">`)
	for _, c := range counts {
		b.Raw("<li>")
		if c.Address != "" {
			l.open(b, "", c.Address)
		}
		b.Raw(`<span class="badge bare `).Raw(c.tone()).Raw(`">`).Text(l.T(c.Group + "." + c.Word))
		b.Raw(" <b>").Raw(view.Number(int64(c.N))).Raw("</b></span>")
		if c.Address != "" {
			b.Raw("</a>")
		}
		b.Raw("</li>")
	}
	b.Raw("</ul>")
}

func keysOf(claims []*ledger.Claim) []string {
	return view.Map(claims, func(c *ledger.Claim) string { return c.Key })
}

// latestFirst returns a reversed copy of a list in the ledger's order.
func latestFirst[T any](list []T) []T {
	list = slices.Clone(list)
	slices.Reverse(list)
	return list
}

// first returns at most n members of a list, and how many it left out.
func first[T any](list []T, n int) ([]T, int) {
	n = min(n, len(list))
	return list[:n], len(list) - n
}
