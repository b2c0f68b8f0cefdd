package linematch

import (
	"slices"

	"clearai/ingest/event"
)

// RemovesMore reports whether a diff takes more lines out of a file than the
// file's recorded changes did. Blank lines do not count. The answer is no when a
// change does not show what it removed, as when it writes the whole file.
func RemovesMore(added, removed int, changes []*event.Change) bool {
	for _, c := range changes {
		if c.How != "" || len(c.Added)+c.Removed == 0 {
			return false
		}
		added -= len(c.Added)
		removed -= c.Removed
	}
	// Each further added line may stand in place of a removed one, as after a formatter.
	return removed > max(added, 0)
}

// LacksLines reports whether a file's lines lack a long one that a change wrote.
func LacksLines(lines []event.LineDigest, c *event.Change) bool {
	present := distinctLong(lines)
	return slices.ContainsFunc(distinctLong(c.Added), func(line event.LineDigest) bool {
		_, found := slices.BinarySearch(present, line)
		return !found
	})
}
