package weaken

import (
	"cmp"
	"maps"
	"slices"

	"clearai/fold/ledger"
	"clearai/ingest/event"
)

// test is the sum of the edits to one test of one file.
type test struct {
	event.TestEdit
	path string
	// isNew says that the first of the edits added it.
	isNew bool
}

// Net returns what a series of changes leaves changed in tests: those that are
// weakened, and those that expect something else. What a later change takes
// back is not listed, and neither is what moved.
func Net(changes []event.Change) []ledger.TestChange {
	tests, removedFiles := sum(changes)
	followMoves(tests)
	// An assertion that one test lost and another gained has moved.
	gained, outside := map[event.LineDigest]int{}, map[string]int{}
	for _, t := range tests {
		for _, digest := range t.Gained {
			gained[digest]++
		}
		if t.Test == "" {
			outside[t.path] = len(t.Gained) - len(t.Lost)
		}
	}
	var found []ledger.TestChange
	seen := map[string]bool{}
	for _, t := range tests {
		seen[t.path] = seen[t.path] || t.Removed
		lost := 0
		for _, digest := range t.Lost {
			gained[digest]--
			if gained[digest] < 0 {
				lost++
			}
		}
		if change := t.judge(lost, outside[t.path]); change.How != "" {
			found = append(found, change)
		}
	}
	for _, p := range removedFiles {
		isOfFile := func(c ledger.TestChange) bool { return c.Path == p }
		if !seen[p] || slices.ContainsFunc(found, isOfFile) {
			found = append(slices.DeleteFunc(found, isOfFile), ledger.TestChange{Path: p, How: ledger.TestFileRemoved})
		}
	}
	return found
}

// sum adds up the edits of each test, and lists the files of tests that end up removed.
func sum(changes []event.Change) (tests []*test, removedFiles []string) {
	index := map[[2]string]*test{}
	for i, c := range changes {
		leftTests := c.How == event.ChangeMoved && i > 0 && !MayHoldTests(changes[i-1].Path)
		removedFiles = slices.DeleteFunc(removedFiles, func(p string) bool { return p == c.Path })
		if (c.How == event.ChangeRemoved || leftTests) && (IsTestFile(c.Path) || isTestFolder(c.Path)) {
			removedFiles = append(removedFiles, c.Path)
		}
		if c.How == event.ChangeRestored {
			isRestored := func(t *test) bool { return t.path == c.Path || c.Path == "." }
			tests = slices.DeleteFunc(tests, isRestored)
			maps.DeleteFunc(index, func(_ [2]string, t *test) bool { return isRestored(t) })
		}
		for _, edit := range c.Tests {
			key := [2]string{c.Path, edit.Test}
			if t := index[key]; t != nil {
				t.add(edit)
				continue
			}
			edit.Lost, edit.Gained = slices.Clone(edit.Lost), slices.Clone(edit.Gained)
			index[key] = &test{TestEdit: edit, path: c.Path, isNew: edit.Added}
			tests = append(tests, index[key])
		}
	}
	return tests, removedFiles
}

// add takes a later edit of the test.
func (t *test) add(edit event.TestEdit) {
	t.Removed = edit.Removed || t.Removed && !edit.Added
	t.Skips += edit.Skips
	t.Exclusives += edit.Exclusives
	t.Lost, t.Gained = cancel(t.Lost, t.Gained, edit.Lost)
	t.Gained, t.Lost = cancel(t.Gained, t.Lost, edit.Gained)
	t.Old, t.New = cmp.Or(t.Old, edit.Old), cmp.Or(edit.New, t.New)
}

// cancel adds each digest to a list, unless it takes back an equal one of the opposite list.
func cancel(list, opposite, digests []event.LineDigest) (newList, newOpposite []event.LineDigest) {
	for _, digest := range digests {
		if i := slices.Index(opposite, digest); i >= 0 {
			opposite = slices.Delete(opposite, i, i+1)
		} else {
			list = append(list, digest)
		}
	}
	return list, opposite
}

// followMoves joins each removed test with a new one of its name in another file.
func followMoves(tests []*test) {
	arrived := map[string][]*test{}
	for _, t := range tests {
		if t.isNew && !t.Removed {
			arrived[t.Test] = append(arrived[t.Test], t)
		}
	}
	for _, t := range tests {
		if !t.Removed || t.isNew || len(arrived[t.Test]) == 0 {
			continue
		}
		moved := arrived[t.Test][0]
		arrived[t.Test] = arrived[t.Test][1:]
		moved.add(t.TestEdit)
		moved.isNew, moved.Removed = false, false
		// What stays behind is like a test that was added and removed again.
		t.TestEdit = event.TestEdit{Removed: true, Test: t.Test}
		t.isNew = true
	}
}

// judge says how the test changed, given how many of its assertions are gone
// and did not move, and how many more its file has outside the tests, in helpers.
func (t *test) judge(lost, inHelpers int) ledger.TestChange {
	change := ledger.TestChange{Path: t.path, Test: t.Test, Line: t.Line, Old: t.Old, New: t.New}
	fewer := lost - len(t.Gained)
	switch {
	case t.Exclusives > 0:
		change.How = ledger.TestExclusive
	case t.isNew:
	case t.Removed:
		if isRenamed := len(t.Lost) > 0 && lost == 0; !isRenamed {
			change.How = ledger.TestRemoved
		}
	case t.Skips > 0:
		change.How = ledger.TestSkipped
	case fewer > max(inHelpers, 0):
		change.How, change.Lost = ledger.TestFewerAssertions, fewer
	case lost > 0 && len(t.Gained) > 0:
		change.How = ledger.TestNewExpectation
	}
	return change
}
