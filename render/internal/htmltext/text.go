package htmltext

import (
	"net/url"
	"strings"
	"unicode/utf8"
)

// Cut splits s after at most n bytes: at a line end if one is near, and never
// inside a character. n must be at least utf8.UTFMax.
func Cut(s string, n int) (head, rest string) {
	if len(s) <= n {
		return s, ""
	}
	if i := strings.LastIndexByte(s[:n], '\n'); i >= n/2 {
		return s[:i+1], s[i+1:]
	}
	for back := 0; back < utf8.UTFMax-1 && !utf8.RuneStart(s[n]); back++ {
		n--
	}
	return s[:n], s[n:]
}

// Clip shortens s to about n columns, in which a Chinese character takes two,
// and ends it with an ellipsis when it did.
func Clip(s string, n int) string {
	s = strings.TrimSpace(s)
	if len(s) <= n {
		return s
	}
	width := 0
	for i, r := range s {
		width++
		if r >= '⺀' {
			width++
		}
		if width > n {
			if space := strings.LastIndexByte(s[:i], ' '); space > 0 && space > i-12 {
				i = space
			}
			return s[:i] + "…"
		}
	}
	return s
}

// IsWebAddress reports whether s is an http or https address, the only kind
// that text from a log may link to.
func IsWebAddress(s string) bool {
	if len(s) > 2000 {
		return false
	}
	u, err := url.Parse(s)
	return err == nil && (u.Scheme == "http" || u.Scheme == "https") && u.Host != ""
}

// OutsideLink appends the start tag of a link to a web address.
func (b *Buffer) OutsideLink(address string) *Buffer {
	return b.Raw(`<a href="`).Attr(address).Raw(`" rel="nofollow noopener noreferrer">`)
}

// Patch appends the lines of a unified diff, for a pre element. The signs stay
// in the text, so that it reads without colour. A run of added or removed lines
// is one element.
func (b *Buffer) Patch(patch string) *Buffer {
	var open element
	for line := range strings.Lines(patch) {
		if next := elementOf(line); next != open {
			b.Raw(open.end).Raw(next.start)
			open = next
		}
		b.Text(line)
	}
	return b.Raw(open.end)
}

type element struct{ start, end string }

// elementOf returns the element that marks a line of a diff, if any does.
func elementOf(line string) element {
	switch {
	case line[0] == '+':
		return element{"<ins>", "</ins>"}
	case line[0] == '-':
		return element{"<del>", "</del>"}
	case strings.HasPrefix(line, "@@"):
		return element{"<i>", "</i>"}
	}
	return element{}
}

// Inline appends a title or a quoted sentence, with its code spans set as code.
func (b *Buffer) Inline(text string) *Buffer {
	for {
		before, rest, _ := strings.Cut(text, "`")
		code, after, closed := strings.Cut(rest, "`")
		if !closed || code == "" {
			return b.Text(text)
		}
		b.Text(before).Raw("<code>").Text(code).Raw("</code>")
		text = after
	}
}
