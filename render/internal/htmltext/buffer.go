// Package htmltext writes HTML into a byte buffer. It serves the parts of the
// site that are too large for html/template: transcripts, diffs, long tables.
package htmltext

import (
	"bytes"
	"strconv"
	"strings"
	"unicode/utf8"

	"clearai/ingest/plaintext"
)

// Buffer is HTML under construction. Its methods chain.
type Buffer struct{ B []byte }

// Raw appends markup of our own. It must never be given text from an input.
func (b *Buffer) Raw(html string) *Buffer {
	b.B = append(b.B, html...)
	return b
}

// Int appends a number.
func (b *Buffer) Int(n int) *Buffer {
	b.B = strconv.AppendInt(b.B, int64(n), 10)
	return b
}

// String returns a copy of what was written.
func (b *Buffer) String() string { return string(b.B) }

const escape = 0x1b

// special marks the bytes that Text does not copy.
var special = func() (table [256]bool) {
	for c := range byte(' ') {
		table[c] = c != '\n' && c != '\t'
	}
	table['<'], table['>'], table['&'], table[0x7f] = true, true, true, true
	return table
}()

// Text appends s as the content of an element. A terminal's colour codes are
// dropped, and other control characters are shown as their pictures.
func (b *Buffer) Text(s string) *Buffer {
	out, from := b.B, 0
	for i := 0; i < len(s); i++ {
		c := s[i]
		if !special[c] {
			continue
		}
		out = append(out, s[from:i]...)
		switch c {
		case '<':
			out = append(out, "&lt;"...)
		case '>':
			out = append(out, "&gt;"...)
		case '&':
			out = append(out, "&amp;"...)
		case '\r':
			if i+1 < len(s) && s[i+1] != '\n' {
				out = append(out, '\n')
			}
		case 0x7f:
			out = append(out, "␡"...)
		default:
			if n := plaintext.EscapeLength(s[i:]); n > 0 {
				i += n - 1
			} else {
				out = utf8.AppendRune(out, '␀'+rune(c))
			}
		}
		from = i + 1
	}
	b.B = out
	return b.Raw(s[from:])
}

// WithoutEscapes does for finished HTML what Text does for text, if it holds
// an escape or a bell. Templates and the Markdown renderer let those through.
func WithoutEscapes(html []byte) []byte {
	if bytes.IndexByte(html, escape) < 0 && bytes.IndexByte(html, '\a') < 0 {
		return html
	}
	text := string(html)
	out := make([]byte, 0, len(html))
	for i := 0; i < len(html); i++ {
		c := html[i]
		if c >= ' ' || c == '\n' || c == '\t' || c == '\r' {
			out = append(out, c)
			continue
		}
		// A sequence stays if it would take a quote or a tag with it.
		if n := plaintext.EscapeLength(text[i:]); n > 0 && !strings.ContainsAny(text[i:i+n], `<>&"'`) {
			i += n - 1
		} else {
			out = utf8.AppendRune(out, '␀'+rune(c))
		}
	}
	return out
}

// Attr appends s as the value of an attribute in double quotes.
func (b *Buffer) Attr(s string) *Buffer {
	for {
		before, after, quoted := strings.Cut(s, `"`)
		b.Text(before)
		if !quoted {
			return b
		}
		b.Raw("&#34;")
		s = after
	}
}

// Badge appends a status: a word, and a mark that the tone selects, so that
// colour is never the only sign.
func (b *Buffer) Badge(word, label string) *Buffer {
	return b.Raw(`<span class="badge `).Raw(Tone(word)).Raw(`">`).Text(label).Raw("</span>")
}

// Tone returns the class that shows a status. Colour is kept for the ledger's
// own vocabulary: an agent that says "done" has not shown that it is.
func Tone(word string) string {
	switch word {
	case "supported", "support", "passed", "succeeded", "implemented", "ok", "read", "gain":
		return "good"
	case "refuted", "refute", "failed", "error", "missing", "missing-file", "missing-symbol", "regression":
		return "bad"
	case "stale":
		return "stale"
	case "contested":
		return "contested"
	case "warning", "refused", "aborted", "interrupted", "blocked":
		return "warn"
	case "partial", "partly-read":
		return "partial"
	case "unverified", "inconclusive", "unknown", "unchecked":
		return "unknown"
	case "withdrawn", "removed", "superseded", "skipped", "waived":
		return "off"
	case "note", "design-only":
		return "note"
	}
	return "plain"
}
