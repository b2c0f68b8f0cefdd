package markdown

import (
	"strings"

	"clearai/render/internal/markup"
)

// writeSimple renders text that is only paragraphs, with code spans at most.
// Most messages are, and this is many times as fast as the parser. It reports
// false, perhaps having appended something, for any other text.
func writeSimple(b *markup.Buffer, text string) bool {
	open := false
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, " \r\n")
		switch {
		case line == "":
			if open {
				b.Raw("</p>\n")
			}
			open = false
			continue
		case startsBlock(line):
			return false
		case open:
			b.Raw("<br>\n")
		default:
			b.Raw("<p>")
		}
		open = true
		if !writeLine(b, line) {
			return false
		}
	}
	if open {
		b.Raw("</p>\n")
	}
	return true
}

// startsBlock reports whether a line might be more than part of a paragraph.
func startsBlock(line string) bool {
	if rest := strings.TrimLeft(line, "0123456789"); len(rest) < len(line) {
		return rest != "" && (rest[0] == '.' || rest[0] == ')')
	}
	return strings.IndexByte(" #>-+=:", line[0]) >= 0
}

// active marks the bytes that can start inline markup, and control characters.
var active = func() (table [256]bool) {
	for c := range byte(' ') {
		table[c] = true
	}
	for _, c := range []byte("`*_[<&|~\\\x7f") {
		table[c] = true
	}
	return table
}()

func writeLine(b *markup.Buffer, line string) bool {
	from := 0
	for i := 0; i < len(line); i++ {
		switch c := line[i]; {
		case !active[c]:
		case c == '_' && i > 0 && i+1 < len(line) && isAlphanumeric(line[i-1]) && isAlphanumeric(line[i+1]):
		case c == '`':
			code, rest, closed := strings.Cut(line[i+1:], "`")
			if !closed || code == "" || code[0] == ' ' || strings.HasPrefix(rest, "`") || strings.ContainsFunc(code, isControl) {
				return false
			}
			b.Text(line[from:i]).Raw("<code>").Text(code).Raw("</code>")
			from = len(line) - len(rest)
			i = from - 1
		default:
			return false
		}
	}
	b.Text(line[from:])
	return true
}

func isControl(r rune) bool { return r < ' ' || r == 0x7f }

func isAlphanumeric(c byte) bool {
	return c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z'
}
