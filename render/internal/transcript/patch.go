package transcript

import (
	"slices"
	"strings"

	"clearai/ingest/event"
)

// maxCompared bounds the table of line against line that a diff fills.
const maxCompared = 1 << 16

// patch returns an edit as the lines of a diff. An edit's two texts are short
// excerpts with no line numbers, so all of both is shown.
func patch(e event.Edit) string {
	if e.Patch != "" {
		return e.Patch
	}
	var b strings.Builder
	b.Grow(len(e.Old) + len(e.New) + len(e.New)/16)
	write := func(sign byte, lines ...string) {
		for _, line := range lines {
			b.WriteByte(sign)
			b.WriteString(line)
			b.WriteByte('\n')
		}
	}
	before, after := lines(e.Old), lines(e.New)
	for len(before) > 0 && len(after) > 0 && before[0] == after[0] {
		write(' ', before[0])
		before, after = before[1:], after[1:]
	}
	i, j := 0, 0
	if width := len(after) + 1; len(before) > 0 && len(before) <= maxCompared/width {
		common := commonLines(before, after)
		for i < len(before) && j < len(after) {
			switch {
			case before[i] == after[j]:
				write(' ', before[i])
				i, j = i+1, j+1
			case common[(i+1)*width+j] >= common[i*width+j+1]:
				write('-', before[i])
				i++
			default:
				write('+', after[j])
				j++
			}
		}
	}
	write('-', before[i:]...)
	write('+', after[j:]...)
	return b.String()
}

// commonLines returns the table whose cell i, j is the length of the longest
// common subsequence of a[i:] and b[j:].
func commonLines(a, b []string) []uint16 {
	width := len(b) + 1
	table := make([]uint16, (len(a)+1)*width)
	for i := range slices.Backward(a) {
		for j := range slices.Backward(b) {
			if a[i] == b[j] {
				table[i*width+j] = table[(i+1)*width+j+1] + 1
			} else {
				table[i*width+j] = max(table[(i+1)*width+j], table[i*width+j+1])
			}
		}
	}
	return table
}

func lines(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(text, "\n"), "\n")
}
