package git

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	myers "github.com/go-git/go-git/v5/utils/diff"
	anchored "github.com/rogpeppe/go-internal/diff"
	"github.com/sergi/go-diff/diffmatchpatch"

	"clearai/ingest/projectinfo"
)

const (
	// maxExact is how many lines two texts may have together for the search for
	// the shortest diff, which takes quadratic time at worst.
	maxExact = 20000
	// maxRenames bounds the pairs of a deleted and an added file whose lines are compared.
	maxRenames = 10000
)

// compareLines fills in the diff of a file whose texts are at hand.
func compareLines(change *projectinfo.Change) {
	if change.Uncounted || change.Before == change.After {
		return
	}
	diff := unified(change.Before, change.After)
	diff = diff[max(0, strings.Index(diff, "@@")):]
	change.Added, change.Removed = strings.Count(diff, "\n+"), strings.Count(diff, "\n-")
	change.Diff = validText(diff)
}

// unified returns the diff of two texts. It is the shortest, as git's mostly is:
// an unchanged line that it showed as added would come from no recorded edit.
func unified(before, after string) string {
	if strings.Count(before, "\n")+strings.Count(after, "\n") > maxExact {
		return string(anchored.Diff("a", []byte(before), "b", []byte(after)))
	}
	var edits []udiff.Edit
	at, end := commonEnds(before, after)
	for _, part := range myers.DoWithTimeout(before[at:len(before)-end], after[at:len(after)-end], 0) {
		switch part.Type {
		case diffmatchpatch.DiffInsert:
			edits = append(edits, udiff.Edit{Start: at, End: at, New: part.Text})
			continue
		case diffmatchpatch.DiffDelete:
			edits = append(edits, udiff.Edit{Start: at, End: at + len(part.Text)})
		case diffmatchpatch.DiffEqual:
		}
		at += len(part.Text)
	}
	diff, _ := udiff.ToUnified("a", "b", before, edits, udiff.DefaultContextLines) // the edits are in order and in range
	return diff
}

// commonEnds returns how many bytes of whole lines two texts share at their start
// and at their end. Most changes are small, and these lines need no search.
func commonEnds(a, b string) (start, end int) {
	for line := range strings.Lines(a) {
		if !strings.HasSuffix(line, "\n") || !strings.HasPrefix(b[start:], line) {
			break
		}
		start += len(line)
	}
	a, b = a[start:], b[start:]
	for end < min(len(a), len(b)) && a[len(a)-1-end] == b[len(b)-1-end] {
		end++
	}
	_, wholeLines, _ := strings.Cut(a[len(a)-end:], "\n")
	return start, len(wholeLines)
}

// joinSimilar makes one change of a deleted and an added file that have at
// least half of their text in common.
func joinSimilar(changes []projectinfo.Change) []projectinfo.Change {
	var deleted, added []*projectinfo.Change
	for i := range changes {
		switch c := &changes[i]; {
		case c.Status == projectinfo.FileDeleted && c.Before != "":
			deleted = append(deleted, c)
		case c.Status == projectinfo.FileAdded && c.After != "":
			added = append(added, c)
		}
	}
	if len(added) == 0 || len(deleted)*len(added) > maxRenames {
		return changes
	}
	weights := make([]map[string]int, len(added))
	for i, c := range added {
		weights[i] = lineWeights(c.After)
	}
	for _, gone := range deleted {
		old := lineWeights(gone.Before)
		var best *projectinfo.Change
		most := 0
		for i, c := range added {
			common := commonBytes(old, weights[i])
			if c.From == "" && common > most && 2*common >= max(len(gone.Before), len(c.After)) {
				best, most = c, common
			}
		}
		if best != nil {
			best.Status, best.From, best.Before = projectinfo.FileRenamed, gone.Path, gone.Before
			gone.Path = ""
		}
	}
	return slices.DeleteFunc(changes, func(c projectinfo.Change) bool { return c.Path == "" })
}

// lineWeights gives how many bytes of a text each distinct line makes up.
func lineWeights(text string) map[string]int {
	weights := map[string]int{}
	for line := range strings.Lines(text) {
		weights[line] += len(line)
	}
	return weights
}

func commonBytes(a, b map[string]int) int {
	n := 0
	for line, weight := range a {
		n += min(weight, b[line])
	}
	return n
}
