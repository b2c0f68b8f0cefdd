package fold

import (
	"cmp"
	"slices"

	"clearai/fold/internal/diff"
	"clearai/fold/internal/producer"
	"clearai/fold/ledger"
)

// Diff compares two states by their declared rows, claims, conflicts and
// vocabulary. Either may have been read back from ledger.json.
func Diff(before, after *ledger.Ledger, o *Options) ledger.Diff {
	changes, _ := diff.Compare(before, after, cmp.Or(o, &Options{}))
	return ledger.Diff{Schema: ledger.Schema, Changes: changes}
}

// HasKnowledge reports whether a ledger holds anything for Diff to compare
// apart from truth tables.
func HasKnowledge(l *ledger.Ledger) bool {
	return len(l.Conflicts)+len(l.Ontology.Concepts)+len(l.Ontology.Predicates) > 0 ||
		slices.ContainsFunc(l.Claims, func(c ledger.Claim) bool { return c.Kind != ledger.ClaimCompletion })
}

// HasComparable reports whether a ledger holds anything at all for Diff to compare.
func HasComparable(l *ledger.Ledger) bool { return len(l.TruthTables) > 0 || HasKnowledge(l) }

// Step is a state's rows and its changes since the state before, with the
// matching of rows that those changes rest on.
type Step struct {
	Release ledger.Release // the caller says which tag it is
	Lineage diff.Lineage
	// Unread marks a state whose table cannot be read. It has no rows, and the
	// next state is compared with the one before it.
	Unread bool
}

// NewStep compares a state with the one before.
func NewStep(before, state *ledger.Ledger, o *Options) (s Step) {
	s.Release.Changes, s.Lineage = diff.Compare(before, state, cmp.Or(o, &Options{}))
	for _, t := range state.TruthTables {
		for _, row := range t.Rows {
			s.Release.Rows = append(s.Release.Rows, ledger.RowState{Key: row.Key, ID: row.ID, Title: row.Title, Status: row.Status})
		}
	}
	return s
}

// AddReleases puts releases, oldest first, into the ledger; present leads from
// the last of them to the ledger itself. A row has its latest key in all of
// them, so that one line of a matrix shows its whole history, and it keeps its
// earlier keys for the links that were made then.
func AddReleases(l *ledger.Ledger, steps []Step, present Step) {
	rows := map[string]*ledger.Row{}
	taken := map[string]bool{} // the keys that lead to a row of the present state
	for _, t := range l.TruthTables {
		for i, row := range t.Rows {
			rows[row.Key] = &t.Rows[i]
			taken[row.Key] = true
			for _, key := range row.FormerKeys {
				taken[key] = true
			}
		}
	}
	l.Releases = make([]ledger.Release, len(steps))
	later, lines := present, present.Release.Rows
	for i, step := range slices.Backward(steps) {
		r := step.Release
		r.Key, r.Rows = producer.Key("release", r.Tag), linesOf(step, later, lines)
		l.Releases[i] = r
		for j, line := range r.Rows {
			if key := step.Release.Rows[j].Key; rows[line.Key] != nil && !taken[key] {
				rows[line.Key].FormerKeys = append(rows[line.Key].FormerKeys, key)
				taken[key] = true
			}
		}
		if !step.Unread {
			later, lines = step, r.Rows
		}
	}
}

// linesOf returns a step's rows under the keys that they have in laterLines,
// which are the rows of the step after it.
func linesOf(step, later Step, laterLines []ledger.RowState) []ledger.RowState {
	continued, inUse := map[string]string{}, map[string]bool{}
	for i, row := range later.Release.Rows {
		continued[later.Lineage[row.Key]] = laterLines[i].Key
		inUse[laterLines[i].Key] = true
	}
	rows := slices.Clone(step.Release.Rows)
	for i, row := range rows {
		if key, goesOn := continued[row.Key]; goesOn {
			rows[i].Key = key
		} else if inUse[row.Key] { // another row took its name
			rows[i].Key = producer.Key("row", row.Key, step.Release.Tag)
		}
	}
	return rows
}
