package plaintext

import (
	"slices"
	"strings"
)

// Words is a list of words, kept as one string so that it costs nothing at start-up.
type Words string

// Has reports whether the list holds the word.
func (s Words) Has(word string) bool {
	for end := 0; word != ""; {
		i := strings.Index(string(s[end:]), word)
		if i < 0 {
			break
		}
		i += end
		end = i + len(word)
		if (i == 0 || s[i-1] == ' ') && (end == len(s) || s[end] == ' ') {
			return !strings.Contains(word, " ")
		}
	}
	return false
}

// Any reports whether the list holds one of the words.
func (s Words) Any(list []string) bool { return slices.ContainsFunc(list, s.Has) }

// ContainsAny reports whether s holds one of the parts.
func ContainsAny(s string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(p string) bool { return strings.Contains(s, p) })
}

// HasAnyPrefix reports whether s begins with one of the prefixes.
func HasAnyPrefix(s string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(p string) bool { return strings.HasPrefix(s, p) })
}

// IsWordByte reports whether c can be a part of an ASCII identifier.
func IsWordByte(c byte) bool {
	return c == '_' || '0' <= c && c <= '9' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
}
