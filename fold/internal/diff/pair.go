package diff

import (
	"slices"
	"strings"

	"clearai/fold/internal/work"
	"clearai/fold/ledger"
	"clearai/ingest/event"
)

// row is a row with its table.
type row struct {
	*ledger.Row
	table *ledger.TruthTable
}

func rowsOf(tables []ledger.TruthTable) (rows []row) {
	for i := range tables {
		for j := range tables[i].Rows {
			rows = append(rows, row{&tables[i].Rows[j], &tables[i]})
		}
	}
	return rows
}

func joined(parts ...string) string { return strings.Join(parts, "\x00") }

// pairRows finds each row's earlier self, from the surest sign to the weakest.
// It returns the reasons of the declared renames, by old id.
func pairRows(before, after []ledger.TruthTable, o *work.Options) (*matching[row], map[string]string) {
	m := newMatching(rowsOf(before), rowsOf(after))
	// The id made for an unnamed row changes when its title comes to be repeated.
	m.by(func(r row) string { return onlyIf(r.Unnamed, joined(r.table.Source, r.Group, r.Title)) })
	m.by(func(r row) string { return joined(r.table.Source, r.ID) })
	m.by(func(r row) string { return joined(r.ID, r.Title) }) // it moved to another table
	// A table that is on one side only was moved, or rewritten in another form.
	sides := map[string]int{}
	for _, t := range slices.Concat(before, after) {
		sides[t.Source]++
	}
	m.by(func(r row) string { return onlyIf(sides[r.table.Source] == 1, r.ID) })

	reasons := m.byDeclaration(o, func(r row) string { return r.ID })
	m.by(func(r row) string { return onlyIf(r.Unnamed, joined(r.Group, folded(r.Title))) })
	m.by(func(r row) string { return onlyIf(!r.Unnamed, folded(r.Title)) })
	m.by(codeOf)
	pairSimilar(m)
	return m, reasons
}

func onlyIf(condition bool, identity string) string {
	if condition {
		return identity
	}
	return ""
}

// codeOf identifies a row by where its code is. Many rows share a file, so
// with no symbol it takes the same long explanation too.
func codeOf(r row) string {
	var code []string
	precise := false
	for _, a := range r.Anchors {
		if a.Kind == "code" && a.Path != "" {
			code, precise = append(code, joined(a.Path, joined(a.Symbols...))), precise || len(a.Symbols) > 0
		}
	}
	if precise || len(code) == 0 {
		return joined(code...)
	}
	const long = 30
	longest := ""
	for _, f := range r.Fields {
		if f.Role != event.FieldAnchor && len(f.Value) > max(long, len(longest)) {
			longest = f.Value
		}
	}
	return onlyIf(longest != "", joined(append(code, longest)...))
}

// maxCompared bounds the pairs of titles that are weighed in one group.
const maxCompared = 10_000

// pairSimilar pairs the unnamed rows of a group whose titles were reworded.
func pairSimilar(m *matching[row]) {
	byGroup := func(rows []row, single []int) map[string][]int {
		groups := map[string][]int{}
		for _, i := range single {
			if rows[i].Unnamed {
				groups[rows[i].Group] = append(groups[rows[i].Group], i)
			}
		}
		return groups
	}
	removed := byGroup(m.before, m.removed())
	for group, added := range byGroup(m.after, m.added()) {
		if len(added)*len(removed[group]) > maxCompared {
			continue
		}
		likeOld, likeNew := map[int][]int{}, map[int][]int{}
		for _, old := range removed[group] {
			words := wordsOf(m.before[old].Title)
			for _, now := range added {
				if isRewording(words, wordsOf(m.after[now].Title)) {
					likeOld[old], likeNew[now] = append(likeOld[old], now), append(likeNew[now], old)
				}
			}
		}
		for old, like := range likeOld {
			if len(like) == 1 && len(likeNew[like[0]]) == 1 {
				m.pair(old, like[0])
			}
		}
	}
}

// isRewording reports whether one title is the other with a few words added,
// or a long one with hardly any changed. A wrong guess would hide a removal,
// so "Export to CSV" is no rewording of "Export to PDF".
func isRewording(a, b []string) bool {
	shared := 0
	for _, word := range a {
		if slices.Contains(b, word) {
			shared++
		}
	}
	shorter, longer := min(len(a), len(b)), max(len(a), len(b))
	return shared >= 2 && (shared == shorter && shared*10 >= longer*6 || shared*100 >= longer*85)
}
