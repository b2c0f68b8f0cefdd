// Package diff compares two ledgers. It uses only what ledger.json holds, so
// either may have been read back from a file.
package diff

import (
	"cmp"
	"slices"
	"strings"

	"clearai/fold/internal/producer"
	"clearai/fold/ledger"
	"clearai/ingest/plaintext"
)

// Lineage gives, for the key of each row that an earlier state had too, its key there.
type Lineage map[string]string

func (m *rowMatching) lineage() Lineage {
	keys := make(Lineage, len(m.after))
	for now, old := range m.partner {
		if old >= 0 {
			keys[m.after[now].Key] = m.before[old].Key
		}
	}
	return keys
}

// Compare lists what changed from one state to another: regressions, then
// gains, then edits. It also returns the matching of rows that the list rests on.
func Compare(before, after *ledger.Ledger, o *producer.Options) ([]ledger.Change, Lineage) {
	rows := pairRows(before.TruthTables, after.TruthTables, o)
	changes := slices.Concat(
		compareTables(rows, after.TruthTables, o),
		compareClaims(o.Lang, before.Claims, after.Claims),
		compareConflicts(o.Lang, before.Conflicts, after.Conflicts),
		compareTerms(ledger.SubjectConcept, conceptsOf(before), conceptsOf(after), o),
		compareTerms(ledger.SubjectPredicate, predicatesOf(before), predicatesOf(after), o),
	)
	for i := range changes {
		c := &changes[i]
		gone := c.Change == ledger.ChangeRemoved || c.Change == ledger.ChangeStatus && (c.To == ledger.RowRemoved || c.To == string(ledger.Withdrawn))
		if reason, ok := o.Removed[c.ID]; ok && gone {
			c.Regression, c.Acknowledged = false, reason
		}
		c.Gain = c.Gain && !c.Regression
	}
	slices.SortStableFunc(changes, func(a, b ledger.Change) int { return cmp.Compare(weight(a), weight(b)) })
	return append([]ledger.Change{}, changes...), rows.lineage()
}

// weight orders changes. Among edits, those that may alter a promise come
// before those of wording.
func weight(c ledger.Change) int {
	switch {
	case c.Regression:
		return 0
	case c.Gain:
		return 1
	case c.Change != ledger.ChangeEdited || len(c.Words) > 0:
		return 2
	case c.ID != ledger.WholeTable:
		return 3
	}
	return 4
}

// sentence joins clauses into a note.
func sentence(lang producer.Lang, clauses []string) string {
	if len(clauses) == 0 {
		return ""
	}
	s := strings.Join(clauses, lang.Mark("; "))
	return plaintext.Capital(strings.TrimRight(s, ".。")) + lang.Mark(".")
}

// matching pairs the things of an old list with those of a new one.
type matching[T any] struct {
	before, after []T
	// partner holds for each new thing the index of its old one, or -1.
	partner []int
	taken   []bool // by index in before
}

func newMatching[T any](before, after []T) *matching[T] {
	return &matching[T]{before, after, slices.Repeat([]int{-1}, len(after)), make([]bool, len(before))}
}

func (m *matching[T]) pair(old, now int) { m.partner[now], m.taken[old] = old, true }

// by pairs things that are still single and alone have the same identity.
func (m *matching[T]) by(identity func(T) string) { m.byEach(identity, identity) }

// byEach is by with an identity for each side. An empty one matches nothing.
func (m *matching[T]) byEach(ofOld, ofNew func(T) string) {
	unique := func(list []T, single []int, identity func(T) string) map[string]int {
		index := map[string]int{}
		for _, i := range single {
			id := identity(list[i])
			if _, seen := index[id]; seen || id == "" {
				i = -1
			}
			index[id] = i
		}
		return index
	}
	removed := m.removed()
	added := m.added()
	if len(removed) == 0 || len(added) == 0 {
		return
	}
	olds := unique(m.before, removed, ofOld)
	for id, now := range unique(m.after, added, ofNew) {
		if old, ok := olds[id]; ok && old >= 0 && now >= 0 {
			m.pair(old, now)
		}
	}
}

func (m *matching[T]) removed() (single []int) {
	for i, taken := range m.taken {
		if !taken {
			single = append(single, i)
		}
	}
	return single
}

func (m *matching[T]) added() (single []int) {
	for i, old := range m.partner {
		if old < 0 {
			single = append(single, i)
		}
	}
	return single
}

// byDeclaration pairs the things that the settings say were renamed, through
// any number of renames, and returns the reasons by old id.
func (m *matching[T]) byDeclaration(o *producer.Options, id func(T) string) map[string]string {
	next, now, reasons := map[string]producer.Rename{}, map[string]bool{}, map[string]string{}
	for _, r := range o.Renamed {
		next[r.From] = r
	}
	for _, i := range m.added() {
		now[id(m.after[i])] = true
	}
	m.byEach(func(old T) string {
		at := id(old)
		for range len(next) {
			r, ok := next[at]
			at = r.To
			if !ok {
				break
			} else if now[at] {
				reasons[id(old)] = r.Reason
				return at
			}
		}
		return ""
	}, id)
	return reasons
}

// renamed turns a change into the rename that it is a part of.
func renamed(c *ledger.Change, from string, reasons map[string]string) {
	reason, declared := reasons[from]
	c.Change, c.From, c.To, c.Guess, c.Acknowledged = ledger.ChangeRenamed, from, c.ID, !declared, reason
}
