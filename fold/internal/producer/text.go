package producer

import (
	"strings"

	"clearai/fold/ledger"
)

// Excerpt returns a copy of s, trimmed and cut to at most n characters, the
// last of them an ellipsis when it was cut.
func Excerpt(s string, n int) string {
	s = strings.TrimSpace(s)
	count, cut := 0, 0
	for i := range s {
		if count == n-1 {
			cut = i
		}
		if count == n {
			return s[:cut] + "…"
		}
		count++
	}
	return strings.Clone(s)
}

// Title returns the first line of s as an excerpt of at most n characters,
// cut between words where there is a space near the end.
func Title(s string, n int) string {
	line, _, _ := strings.Cut(strings.TrimSpace(s), "\n")
	title := Excerpt(line, n)
	if space := strings.LastIndexByte(title, ' '); title != strings.TrimSpace(line) && space > 0 && len(title)-space < 16 {
		return strings.TrimRight(title[:space], ".,:; ") + "…"
	}
	return title
}

// Details turns name, value, name, value, ... into details, leaving out those
// with no value.
func Details(pairs ...string) []ledger.Detail {
	var details []ledger.Detail
	for i := 0; i+1 < len(pairs); i += 2 {
		if pairs[i+1] != "" {
			details = append(details, ledger.Detail{Name: pairs[i], Value: pairs[i+1]})
		}
	}
	return details
}
