package graph

import (
	"strings"
	"unicode"

	"golang.org/x/text/width"
)

// Sizes in pixels.
const (
	labelSize  = 13.0
	noteSize   = 11.0
	lineHeight = 17.0
	noteHeight = 15.0
	padX, padY = 11.0, 7.0
	labelWidth = 190.0
	noteWidth  = 230.0
	maxLines   = 3
)

// advance is the width of a character in ems. The reader's font is unknown, so
// these are the widths of the widest common sans-serif, DejaVu Sans, rounded up.
func advance(r rune) float64 {
	switch {
	case r > unicode.MaxASCII:
		return wideAdvance(r)
	case strings.ContainsRune(" ijlI.,:;'|/\\", r):
		return 0.33
	case strings.ContainsRune("frt!()[]-", r):
		return 0.42
	case strings.ContainsRune("mwMW@%#+<=>~^&", r):
		return 1
	case r >= 'A' && r <= 'Z':
		return 0.75
	}
	return 0.64
}

func wideAdvance(r rune) float64 {
	switch {
	case r == '·':
		return 0.4
	case unicode.Is(unicode.Mn, r):
		return 0
	case r >= 0x1F000 || unicode.Is(unicode.So, r):
		return 1.3 // emoji
	case unicode.IsLower(r) && !isWide(r):
		return 0.75
	}
	return 1
}

func isWide(r rune) bool {
	kind := width.LookupRune(r).Kind()
	return kind == width.EastAsianWide || kind == width.EastAsianFullwidth
}

func textWidth(s string, size float64) float64 {
	w := 0.0
	for _, r := range s {
		w += advance(r)
	}
	return w * size
}

// clean makes one line of text. It drops the characters that XML forbids and
// those that would reorder the text around them.
func clean(s string) string {
	return strings.Join(strings.Fields(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) || r == 0xFFFE || r == 0xFFFF {
			return ' '
		}
		return r
	}, s)), " ")
}

// fit returns the length of the longest start of s that is no wider than limit.
func fit(s string, size, limit float64) int {
	w := 0.0
	for i, r := range s {
		w += advance(r) * size
		if w > limit && i > 0 {
			return i
		}
	}
	return len(s)
}

// shorten cuts s to a width, with an ellipsis.
func shorten(s string, size, limit float64) string {
	if fit(s, size, limit) == len(s) {
		return s
	}
	return strings.TrimRight(s[:fit(s, size, limit-size)], " ") + "…"
}

// wrap breaks a clean label into lines: at spaces, or anywhere in Chinese.
func wrap(s string) []string {
	var lines []string
	for len(lines) < maxLines-1 {
		end := fit(s, labelSize, labelWidth)
		if end == len(s) {
			break
		}
		end = lastBreak(s, end)
		lines = append(lines, s[:end])
		s = strings.TrimLeft(s[end:], " ")
	}
	return append(lines, shorten(s, labelSize, labelWidth))
}

// lastBreak returns the last place up to end where a line may end, or end when
// that would leave the line less than half full.
func lastBreak(s string, end int) int {
	best, afterWide := 0, false
	for i, r := range s {
		if i > end {
			break
		}
		wide := r > unicode.MaxASCII && isWide(r)
		if r == ' ' || (wide || afterWide) && !unicode.IsPunct(r) {
			best = i
		}
		afterWide = wide
	}
	if best <= end/2 {
		return end
	}
	return best
}

// measure gives each node a box that holds its text.
func measure(g *graph) []box {
	boxes := make([]box, len(g.nodes))
	for i := range g.nodes {
		boxes[i] = boxOf(&g.nodes[i])
	}
	return boxes
}

func boxOf(n *node) box {
	b := box{lines: wrap(clean(n.label)), note: shorten(clean(n.note), noteSize, noteWidth)}
	b.w = max(textWidth(b.note, noteSize), 2*labelSize)
	for _, line := range b.lines {
		b.w = max(b.w, textWidth(line, labelSize))
	}
	b.w += 2 * padX
	b.h = float64(len(b.lines))*lineHeight + 2*padY
	if b.note != "" {
		b.h += noteHeight
	}
	return b
}

// name shortens a name from a log for use in an edge's label, so that the
// level and the state that follow it are never cut off.
func name(s string) string { return shorten(clean(s), noteSize, 140) }

// dotted joins the parts that are not empty.
func dotted(parts ...string) string {
	var b strings.Builder
	for _, p := range parts {
		if p != "" && b.Len() > 0 {
			b.WriteString(" · ")
		}
		b.WriteString(p)
	}
	return b.String()
}
