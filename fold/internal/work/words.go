package work

import (
	"strconv"
	"strings"
)

// Count writes a number with its noun, which takes an s unless there is one.
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// List joins words as a sentence does: "a", "a and b", "a, b and c".
func List(words []string) string {
	last := len(words) - 1
	if last < 1 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:last], ", ") + " and " + words[last]
}

// CheckedWhen says when the log's seals were made, to follow "checked" or
// "recomputed" in a sentence. It is empty unless the log is a saved copy.
func (l *Log) CheckedWhen() string {
	if l.Header.Saved != nil {
		return " (checked when saved)"
	}
	return ""
}
