// Package markdown writes Markdown in which text from a log stays text, on GitHub
// and in Obsidian alike. Such text enters only through functions that escape
// it; the Inline type keeps it apart from what is already Markdown.
package markdown

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"clearai/ingest/plaintext"
)

// Inline is one line of finished Markdown.
type Inline string

// Printable drops a terminal's escape sequences from s, and replaces other
// control characters, and those that reorder text, by U+FFFD. Line ends become
// \n; they and tabs stay.
func Printable(s string) string {
	first := strings.IndexFunc(s, IsControl)
	if first < 0 {
		return s
	}
	var b strings.Builder
	b.Grow(len(s))
	b.WriteString(s[:first])
	for s = s[first:]; s != ""; {
		r, n := utf8.DecodeRuneInString(s)
		switch {
		case r == '\x1b':
			n = max(1, plaintext.EscapeLength(s))
		case r == '\r', r == '\u2028', r == '\u2029':
			if !strings.HasPrefix(s[n:], "\n") {
				b.WriteByte('\n')
			}
		case IsControl(r):
			b.WriteRune(utf8.RuneError)
		default:
			b.WriteRune(r)
		}
		s = s[n:]
	}
	return b.String()
}

// IsControl reports whether Printable removes or replaces r.
func IsControl(r rune) bool {
	if r < 0x7f {
		return r < ' ' && r != '\n' && r != '\t'
	}
	return r <= 0x9f || r >= '\u2028' && r <= '\u202e' || r >= '\u2066' && r <= '\u2069' || r >= utf8.RuneError && r <= 0xffff
}

// OneLine is Printable with every run of white space as one space.
func OneLine(s string) string {
	s = strings.TrimSpace(Printable(s))
	if strings.ContainsAny(s, "\n\t") || strings.Contains(s, "  ") {
		return strings.Join(strings.Fields(s), " ")
	}
	return s
}

// Cut returns s on one line and in at most n characters.
func Cut(s string, n int) string {
	s = OneLine(s)
	count, last := 0, 0
	for i := range s {
		if count == n {
			return strings.TrimSpace(s[:last]) + "…"
		}
		count, last = count+1, i
	}
	return s
}

// FirstLines returns at most n lines of s, and an ellipsis when there are more.
func FirstLines(s string, n int) string {
	if lines := strings.SplitN(strings.TrimSpace(s), "\n", n+1); len(lines) > n {
		return strings.Join(lines[:n], "\n") + "\n\n…"
	}
	return s
}

// Text returns s on one line, escaped. What s has in backticks stays code, and
// a web address becomes code, so that it is no link.
func Text(s string) Inline {
	var b strings.Builder
	escapeLine(&b, OneLine(s), style{spans: true})
	return Inline(b.String())
}

// Code returns s as a code span. Text that would be a tag or a link to a
// careless parser, or once a table has split the span, is escaped instead.
func Code(s string) Inline {
	var b strings.Builder
	writeCode(&b, OneLine(s))
	return Inline(b.String())
}

// TextOrCode is Code for a command, a path or an identifier, and otherwise Text.
func TextOrCode(s string, isCode bool) Inline {
	if isCode {
		return Code(s)
	}
	return Text(s)
}

func writeCode(b *strings.Builder, s string) {
	if s == "" || looksActive(s) {
		escapeLine(b, s, style{})
		return
	}
	ticks := strings.Repeat("`", longestRun(s, '`')+1)
	pad := ""
	if len(ticks) > 1 {
		pad = " "
	}
	if strings.HasSuffix(b.String(), "`") {
		b.WriteByte(' ')
	}
	b.WriteString(ticks + pad + s + pad + ticks)
}

func looksActive(s string) bool {
	for i := 1; i < len(s); i++ {
		switch pair := s[i-1 : i+1]; {
		case pair == "[[", pair == "](", pair == `\|`, pair[0] == '<' && pair[1] != ' ' && pair[1] != '<' && pair[1] != '=':
			return true
		}
	}
	return false
}

func longestRun(s string, c byte) (longest int) {
	for i := strings.IndexByte(s, c); i >= 0; i = strings.IndexByte(s, c) {
		rest := strings.TrimLeft(s[i:], string(c))
		longest = max(longest, len(s)-i-len(rest))
		s = rest
	}
	return longest
}

// style says how much of a line's own Markdown is kept.
type style struct {
	spans bool // code spans, and addresses as code
	prose bool // bold type and the labels of links too
	cite  func(address string) Inline
}

func escapeLine(b *strings.Builder, s string, st style) {
	b.Grow(len(s) + 8)
	marker := blockMarker(s)
	for i := 0; i < len(s); i++ {
		c := s[i]
		if !special[c] && i != marker {
			b.WriteByte(c)
			continue
		}
		if n := st.keep(b, s, i); n > 0 {
			i += n - 1
			continue
		}
		switch {
		case c == '<' && i+1 < len(s) && strings.IndexByte("0123456789= ", s[i+1]) >= 0: // a comparison, and no tag
		case c == '<':
			b.WriteString("&lt;")
			continue
		case st.spans && isPlainBracket(s, i):
		case i == marker || isActive(s, i):
			b.WriteByte('\\')
		}
		b.WriteByte(c)
	}
}

// special holds the bytes that can start markup; h and w start addresses.
var special = func() (table [256]bool) {
	for _, c := range []byte("\\`*_[]<&~$#%=^{:.(@hw") {
		table[c] = true
	}
	return table
}()

// blockMarker returns the place of the character that would make s a list, a
// quote, a heading or a rule at the start of a line, or -1.
func blockMarker(s string) int {
	digits := len(s) - len(strings.TrimLeft(s, "0123456789"))
	switch rest := s[digits:]; {
	case rest == "":
	case digits == 0 && strings.IndexByte("-+>=#|:", s[0]) >= 0:
		return 0
	case digits > 0 && (rest[0] == '.' || rest[0] == ')') && (len(rest) == 1 || rest[1] == ' '):
		return digits
	}
	return -1
}

// isActive reports whether the character at i would be markup where it stands.
func isActive(s string, i int) bool {
	before, _ := utf8.DecodeLastRuneInString(s[:i])
	after, _ := utf8.DecodeRuneInString(s[i+1:])
	switch c := s[i]; c {
	case '\\', '`', '*', '[', ']', '~', '$':
		return true
	case '_':
		return !isWord(before) || !isWord(after)
	case '&':
		return after == '#' || unicode.IsLetter(after) && strings.Contains(s[i:min(i+34, len(s))], ";")
	case '#', '^':
		return !isWord(before)
	case '%', '=':
		return after == rune(c) || before == rune(c)
	case '{':
		return before == '{' || after == '%'
	case '(':
		return before == ']'
	case ':':
		return strings.HasPrefix(s[i:], "://")
	case '.':
		return strings.HasSuffix(s[:i], "www")
	case '@':
		return isWord(before) && isWord(after)
	}
	return false
}

// isPlainBracket reports whether the character at i is a square bracket that
// can stay as it is, as in [0,1]. It makes no link, because a ( after it is
// escaped, and so is the [ that would begin a definition or a checkbox.
func isPlainBracket(s string, i int) bool {
	doubled := strings.HasSuffix(s[:i], s[i:i+1]) || strings.HasPrefix(s[i+1:], s[i:i+1])
	switch s[i] {
	case '[':
		return !doubled && i > 0 && s[i-1] != '^'
	case ']':
		return !doubled
	}
	return false
}

func isWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// keep writes the piece of Markdown at i if the style keeps it, and returns its length.
func (st style) keep(b *strings.Builder, s string, i int) int {
	rest := s[i:min(len(s), i+2048)]
	switch {
	case !st.spans:
	case rest[0] == '`' && !strings.HasSuffix(s[:i], "`"):
		if code, _, closed := strings.Cut(rest[1:], "`"); closed && strings.TrimSpace(code) != "" {
			writeCode(b, code)
			return len(code) + 2
		}
	case strings.HasPrefix(rest, "http://"), strings.HasPrefix(rest, "https://"), strings.HasPrefix(rest, "www."):
		if end := strings.IndexFunc(rest, endsAddress); end >= 0 {
			rest = rest[:end]
		}
		rest = strings.TrimRight(rest, ".,;:!?")
		writeCode(b, rest)
		return len(rest)
	case st.prose:
		return st.keepProse(b, rest)
	}
	return 0
}

func endsAddress(r rune) bool { return r > '~' || strings.ContainsRune(" \t<>()[]\"'`|*\\", r) }

// URL returns a link to a web address. Any other address is shown as code.
func URL(address string) Inline {
	if !strings.HasPrefix(address, "https://") && !strings.HasPrefix(address, "http://") {
		return Code(address)
	}
	var b strings.Builder
	for _, c := range []byte(address) {
		if c <= ' ' || c > '~' || strings.IndexByte("<>\"'`\\|[]{}", c) >= 0 {
			fmt.Fprintf(&b, "%%%02X", c)
		} else {
			b.WriteByte(c)
		}
	}
	return Inline("<" + b.String() + ">")
}

// Link returns a link to one of our own addresses.
func Link(label, address string) Inline {
	var b strings.Builder
	escapeLine(&b, OneLine(label), style{})
	return Inline("[" + b.String() + "](" + address + ")")
}

// Wikilink returns a link to one of our own wiki pages. Nothing can be escaped
// inside a wikilink, so a label that would need it stands before the link.
func Wikilink(target, label string) Inline {
	plain := OneLine(strings.ReplaceAll(label, "`", ""))
	switch {
	case plain == "" || plain == target:
		return Inline("[[" + target + "]]")
	case strings.ContainsAny(plain, "[]|<>*\\$@") || slices.ContainsFunc([]string{"%%", "://", "www."}, func(s string) bool { return strings.Contains(plain, s) }):
		return Text(label) + Inline(" [["+target+"|→]]")
	}
	return Inline("[[" + target + "|" + plain + "]]")
}

// Bold returns s in bold type.
func Bold(s Inline) Inline {
	if s == "" {
		return ""
	}
	return "**" + s + "**"
}

// Join joins the parts that are not empty.
func Join(separator string, parts ...Inline) Inline {
	var b strings.Builder
	for _, p := range parts {
		if p != "" && b.Len() > 0 {
			b.WriteString(separator)
		}
		b.WriteString(string(p))
	}
	return Inline(b.String())
}
