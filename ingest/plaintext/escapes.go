package plaintext

import "strings"

// maxEscape bounds the search for the end of an escape sequence, in bytes.
const maxEscape = 512

// EscapeLength returns the length of the terminal's escape sequence that s
// starts with: a colour or a movement, a link or a title, or a choice of
// character set. It returns 0 if s starts with no whole one.
func EscapeLength(s string) int {
	s = s[:min(len(s), maxEscape)]
	if rest, ok := strings.CutPrefix(s, "\x1b["); ok {
		end := strings.IndexFunc(rest, func(r rune) bool { return r < ' ' || r > '?' })
		if end >= 0 && '@' <= rest[end] && rest[end] <= '~' {
			return 2 + end + 1
		}
	}
	if rest, ok := strings.CutPrefix(s, "\x1b]"); ok {
		end := strings.IndexAny(rest, "\a\x1b\n")
		if end >= 0 && rest[end] == '\a' {
			return 2 + end + 1
		}
		if end >= 0 && strings.HasPrefix(rest[end:], "\x1b\\") {
			return 2 + end + 2
		}
	}
	if strings.HasPrefix(s, "\x1b(B") {
		return 3
	}
	return 0
}

// WithoutEscapes removes a terminal's escape sequences, and any stray escape character.
func WithoutEscapes(s string) string {
	var out strings.Builder
	for {
		at := strings.IndexByte(s, '\x1b')
		if at < 0 {
			return out.String() + s
		}
		out.WriteString(s[:at])
		s = s[at+max(1, EscapeLength(s[at:])):]
	}
}
