package checks

import (
	"iter"
	"strings"

	"clearai/fold/internal/producer"
	"clearai/ingest/plaintext"
)

// omission stands for the lines that are left out.
const omission = "…"

// How much of a long output is read at each end.
const (
	headBytes = 16 << 10
	tailBytes = 48 << 10
	maxLine   = 400
)

// outputLines yields the lines at both ends of an output, without colours and
// without what a carriage return overwrote.
func outputLines(output string) iter.Seq[string] {
	if len(output) > headBytes+tailBytes {
		head := output[:max(strings.LastIndexByte(output[:headBytes], '\n'), 0)]
		_, tail, _ := strings.Cut(output[len(output)-tailBytes:], "\n")
		output = head + "\n" + omission + "\n" + tail
	}
	return func(yield func(string) bool) {
		for line := range strings.SplitSeq(output, "\n") {
			line = strings.TrimRight(line, " \t\r")
			line = strings.TrimRight(plaintext.WithoutEscapes(line[strings.LastIndexByte(line, '\r')+1:]), " \t")
			if !yield(line) {
				return
			}
		}
	}
}

// The size of an Excerpt.
const (
	excerptTail    = 12
	excerptTelling = 8
	excerptWidth   = 200
)

// Excerpt returns the end of an output, after the earlier lines that tell how
// the check went. An omission mark stands for what is left out. The excerpt of
// an excerpt is the same.
func Excerpt(output string) string {
	var lines []string
	for line := range outputLines(output) {
		if strings.TrimSpace(line) != "" {
			indent := len(line) - len(strings.TrimLeft(line, " \t"))
			lines = append(lines, line[:min(indent, 8)]+producer.Excerpt(line, excerptWidth))
		}
	}
	if len(lines) <= excerptTail+2*excerptTelling+1 {
		return strings.Join(lines, "\n")
	}
	var kept []string
	tail := len(lines) - excerptTail
	for i, telling := 0, 0; i < tail; i++ {
		if telling < excerptTelling && isTelling(strings.TrimSpace(lines[i])) {
			kept = append(kept, lines[i])
			telling++
		} else if len(kept) == 0 || kept[len(kept)-1] != omission {
			kept = append(kept, omission)
		}
	}
	return strings.Join(append(kept, lines[tail:]...), "\n")
}

// isTelling reports whether a line tells of a failure, or sums a run up.
func isTelling(line string) bool {
	var r Report
	r.read(line, strings.ToLower(line))
	return len(r.failedTests) > 0 || r.signs&^(httpGood|httpBad|onePassed|somePassed|noTests|namesTest) != 0
}
