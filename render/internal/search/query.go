package search

import (
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"
)

// Query is the words of a search, in lower case. It finds and ranks as
// assets/search.js does in the browser.
type Query []string

var queryWord = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`["“]([^"”]+)["”]|[\x{3040}-\x{d7af}]+|[^\s\p{Z}"“”\x{3040}-\x{d7af}]+`)
})

// ParseQuery splits a query into words. Quotes keep a phrase together, and a
// change from Chinese to Latin letters parts words as a space does.
func ParseQuery(text string) Query {
	var words Query
	for _, match := range queryWord().FindAllStringSubmatch(strings.ToLower(text), -1) {
		if match[1] != "" {
			words = append(words, match[1])
		} else {
			words = append(words, match[0])
		}
	}
	return words
}

// Finds reports whether a text holds every word.
func (q Query) Finds(text string) bool {
	text = strings.ToLower(text)
	for _, word := range q {
		if !strings.Contains(text, word) {
			return false
		}
	}
	return true
}

// Rank is lowest for a document whose title is little more than the query.
func (q Query) Rank(d Document) int {
	if d.Title == "" || !q.Finds(d.Title) {
		return 9
	}
	return min(utf8.RuneCountInString(d.Title)-utf8.RuneCountInString(strings.Join(q, " ")), 8)
}

// Around returns a text from a little before the first word that it holds, if
// its first n characters would not show that word.
func (q Query) Around(text string, n int) string {
	const lead = 60
	lower := strings.ToLower(text) // which has as many characters, though not always as many bytes
	first := len(lower)
	for _, word := range q {
		if i := strings.Index(lower, word); i >= 0 {
			first = min(first, i)
		}
	}
	before := utf8.RuneCountInString(lower[:first])
	if first == len(lower) || before+lead < n {
		return text
	}
	return "…" + string([]rune(text)[max(before-lead, 0):])
}
