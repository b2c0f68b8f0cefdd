package git

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	anchored "github.com/rogpeppe/go-internal/diff"

	"clearai/ingest/world"
)

const (
	// exactSearch is about how many changed lines go-udiff finds before it gives up.
	exactSearch = 50
	// maxRenames bounds the pairs of a deleted and an added file whose lines are compared.
	maxRenames = 10000
)

// compareLines fills in the diff of a file whose texts are at hand.
func compareLines(change *world.Change) {
	if change.Uncounted || change.Before == change.After {
		return
	}
	diff := hunks(udiff.Unified("a", "b", change.Before, change.After))
	// Myers's search is exact for small changes. On large ones it replaces all
	// that is left, and a diff anchored on unique lines stays closer to git's.
	if n := changedLines(diff); n > exactSearch && change.Before != "" && change.After != "" {
		other := hunks(string(anchored.Diff("a", []byte(change.Before), "b", []byte(change.After))))
		if changedLines(other) < n {
			diff = other
		}
	}
	change.Added, change.Removed = strings.Count(diff, "\n+"), strings.Count(diff, "\n-")
	change.Diff = validText(diff)
}

// hunks returns a unified diff without the lines that name its files.
func hunks(diff string) string { return diff[max(0, strings.Index(diff, "@@")):] }

func changedLines(diff string) int { return strings.Count(diff, "\n+") + strings.Count(diff, "\n-") }

// joinSimilar makes one change of a deleted and an added file that have at
// least half of their text in common.
func joinSimilar(changes []world.Change) []world.Change {
	var deleted, added []*world.Change
	for i := range changes {
		switch c := &changes[i]; {
		case c.Status == world.FileDeleted && c.Before != "":
			deleted = append(deleted, c)
		case c.Status == world.FileAdded && c.After != "":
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
		var best *world.Change
		most := 0
		for i, c := range added {
			common := commonBytes(old, weights[i])
			if c.From == "" && common > most && 2*common >= max(len(gone.Before), len(c.After)) {
				best, most = c, common
			}
		}
		if best != nil {
			best.Status, best.From, best.Before = world.FileRenamed, gone.Path, gone.Before
			gone.Path = ""
		}
	}
	return slices.DeleteFunc(changes, func(c world.Change) bool { return c.Path == "" })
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
