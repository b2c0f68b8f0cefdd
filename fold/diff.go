package fold

import (
	"cmp"
	"slices"

	"clearai/fold/internal/diff"
	"clearai/fold/internal/work"
	"clearai/fold/ledger"
)

// Diff compares two states by their declared rows, claims, conflicts and
// vocabulary. Either may have been read back from ledger.json.
func Diff(before, after *ledger.Ledger, o *Options) ledger.Diff {
	return ledger.Diff{Schema: ledger.Schema, Changes: diff.Compare(before, after, cmp.Or(o, &Options{}))}
}

// HasKnowledge reports whether a ledger holds anything for Diff to compare
// apart from truth tables.
func HasKnowledge(l *ledger.Ledger) bool {
	return len(l.Conflicts)+len(l.Ontology.Concepts)+len(l.Ontology.Predicates) > 0 ||
		slices.ContainsFunc(l.Claims, func(c ledger.Claim) bool { return c.Kind != ledger.ClaimCompletion })
}

// Release returns the rows of a state, and its changes since the state before.
// The caller says which tag it is.
func Release(before, state *ledger.Ledger, o *Options) ledger.Release {
	r := ledger.Release{Changes: Diff(before, state, o).Changes}
	for _, t := range state.TruthTables {
		for _, row := range t.Rows {
			r.Rows = append(r.Rows, ledger.RowState{Key: row.Key, ID: row.ID, Title: row.Title, Status: row.Status})
		}
	}
	return r
}

// AddReleases puts releases, oldest first, into the ledger. A row keeps its
// latest key through all of them, though it was renamed or its table moved, so
// that one line of a matrix shows its whole history.
func AddReleases(l *ledger.Ledger, releases []ledger.Release) {
	later := Release(l, l, nil)
	l.Releases = slices.Clone(releases)
	for i := range slices.Backward(l.Releases) {
		r := &l.Releases[i]
		r.Key, r.Rows = work.Key("release", r.Tag), slices.Clone(r.Rows)
		continueKeys(r.Rows, later)
		if len(r.Rows) > 0 {
			later = *r
		}
	}
}

// continueKeys gives rows the keys that they have in the next release.
func continueKeys(rows []ledger.RowState, next ledger.Release) {
	free := map[string]bool{}
	for _, row := range next.Rows {
		free[row.Key] = true
	}
	var unmatched []*ledger.RowState
	for i, row := range rows {
		if !free[row.Key] {
			unmatched = append(unmatched, &rows[i])
		}
		delete(free, row.Key)
	}
	keys := map[string]string{}
	for _, row := range next.Rows {
		if free[row.Key] {
			keys[row.ID] = row.Key
		}
	}
	for _, c := range next.Changes {
		if c.Subject == ledger.SubjectRow && c.Change == ledger.ChangeRenamed {
			keys[c.From] = keys[c.To]
		}
	}
	for _, row := range unmatched {
		if key := keys[row.ID]; free[key] {
			row.Key, free[key] = key, false
		}
	}
}
