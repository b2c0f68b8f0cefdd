package session

import (
	"strings"
	"unicode/utf8"

	"clearai/ingest/event"
)

// largeOutput is the number of characters above which an output is large.
const largeOutput = 4000

// newSealer returns a function that measures each result's output, so that the
// figures survive redaction and trimming.
func newSealer() func(*event.Event) {
	seen := map[string]struct{}{}
	return func(e *event.Event) {
		if e.Result == nil {
			return
		}
		size := event.Size{Chars: utf8.RuneCountInString(e.Text)}
		if size.Chars > largeOutput {
			for line := range strings.Lines(e.Text) {
				line = strings.TrimSpace(line)
				if line != "" {
					size.Lines++
					seen[line] = struct{}{}
				}
			}
			size.Distinct = len(seen)
			// Clearing costs as much as the map's largest size so far.
			if len(seen) > 4096 {
				seen = map[string]struct{}{}
			}
			clear(seen)
		}
		e.Result.Size = size
	}
}
