package diff

import (
	"maps"
	"slices"
	"strings"
	"unicode"
)

// family is a coarse row of one state and the finer rows that stand for it in the other.
type family struct {
	whole int
	parts []int // the best status first
	// listed says that the whole names each of the parts, as "CSV and PDF" does.
	listed bool
}

// pairSplits pairs a row with the finer ones that it was split into or merged from.
//
// "init" never promised every flag, so it still holds if its best part does.
// "CSV and PDF" promised both, so it holds only as far as its worst part does.
func (m *rowMatching) pairSplits(scope identity) {
	for _, find := range []func(wholes, parts []*row, coarse, fine []int, scope identity) []family{refinements, enumerations} {
		for _, f := range find(m.before, m.after, m.loose(m.before, m.removed()), m.loose(m.after, m.added()), scope) {
			heir := f.parts[0]
			if f.listed {
				heir = f.parts[len(f.parts)-1]
			}
			if !f.listed || listsOnly(m.before[f.whole], m.after, f.parts) {
				m.pair(f.whole, heir)
				m.adopt(m.before[f.whole], m.after, f.parts)
			}
		}
		for _, f := range find(m.after, m.before, m.loose(m.after, m.added()), m.loose(m.before, m.removed()), scope) {
			whole := m.after[f.whole]
			gainedSubFeatures := whole.Feature != "" && whole.feature() == m.before[f.parts[0]].feature()
			if !f.listed || gainedSubFeatures || listsOnly(whole, m.before, f.parts) {
				m.pair(f.parts[0], f.whole)
				m.adopt(whole, m.before, f.parts)
			}
		}
	}
}

// loose returns those of the single rows that have no id and are no part of
// another, the best status first.
func (m *rowMatching) loose(rows []*row, single []int) []int {
	single = slices.DeleteFunc(single, func(i int) bool { return !rows[i].Unnamed || m.whole[rows[i]] != nil })
	slices.SortStableFunc(single, func(a, b int) int { return statusRanks[rows[b].Status] - statusRanks[rows[a].Status] })
	return single
}

// adopt notes a family. With one part, the row was only reworded.
func (m *rowMatching) adopt(whole *row, rows []*row, parts []int) {
	for _, i := range parts {
		if len(parts) > 1 {
			m.whole[rows[i]] = whole
		}
	}
}

// refinements finds the rows that go on from a coarse row's name: in a further
// column, in more words, or under it as a heading. It takes two of the last
// kinds to tell a split from a row that was replaced.
func refinements(wholes, parts []*row, coarse, fine []int, scope identity) []family {
	named := groupSingles(wholes, coarse, within(scope, func(r *row) string { return r.name }))
	members := map[int][]int{}
	for _, i := range fine {
		for _, name := range append(openings(parts[i].Title), parts[i].feature(), lastGroup(parts[i])) {
			if found := named[joined(scope(parts[i]), name)]; len(found) == 1 {
				members[found[0]] = append(members[found[0]], i)
				break
			}
		}
	}
	maps.DeleteFunc(members, func(whole int, list []int) bool {
		return len(list) == 1 && parts[list[0]].feature() != wholes[whole].name
	})
	return familiesOf(members, false)
}

// openings returns the folded starts of a title, the longest first. "merge" is
// one of "merge --squash", and none of "merge-base".
func openings(title string) (list []string) {
	const most = 8
	last := ' '
	for i, r := range title {
		if len(list) < most && last != ' ' && (strings.ContainsRune(" (（:：", r) || isIdeograph(last) && r < unicode.MaxASCII) {
			list = append(list, folded(title[:i]))
		}
		last = r
	}
	slices.Reverse(list)
	return list
}

// enumerations finds the rows whose every word is in exactly one coarse row.
func enumerations(wholes, parts []*row, coarse, fine []int, scope identity) []family {
	index := indexWords(wholes, coarse, scope)
	members := map[int][]int{}
	for _, i := range fine {
		words := distinctWords(parts[i].wording())
		found := slices.DeleteFunc(index.near(parts[i], words), func(whole int) bool { return shared(words, index.words[whole]) < len(words) })
		if len(found) == 1 {
			members[found[0]] = append(members[found[0]], i)
		}
	}
	return familiesOf(members, true)
}

func familiesOf(members map[int][]int, listed bool) (families []family) {
	for whole, parts := range members {
		families = append(families, family{whole, parts, listed})
	}
	return families
}

// listsOnly reports whether several parts say all that a whole does.
func listsOnly(whole *row, rows []*row, parts []int) bool {
	said := "and or 和 与 及 或"
	for _, i := range parts {
		said += " " + rows[i].Title
	}
	words := distinctWords(whole.Title)
	return len(parts) > 1 && shared(words, distinctWords(said)) == len(words)
}
