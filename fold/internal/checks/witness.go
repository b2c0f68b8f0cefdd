package checks

import (
	"slices"
	"strings"

	"clearai/fold/internal/shell"
)

// witness gathers what a command line prints of a check's exit status, as
// `npm test; echo "exit $?"` and `tsc && echo fine` do.
type witness struct {
	shell.Witnessing
	passes, failures int
}

// hear reads one trimmed line of the output.
func (w *witness) hear(line string) {
	if !w.Numbered {
		if w.Text != "" && line == w.Text {
			w.passes++
		}
		return
	}
	rest, ok := strings.CutPrefix(strings.ToLower(line), w.Text)
	switch status := strings.Trim(rest, " -=)]"); {
	case !ok:
	case status == "0" || status == "true":
		w.passes++
	case slices.Contains([]string{"1", "2", "101", "false"}, status):
		w.failures++
	}
}

// verdict returns the status, if it is the check's own. Where the same words
// tell of several commands, only success of them all says anything of each.
func (w *witness) verdict() (passed, known bool) {
	passed = w.failures == 0 && w.passes >= max(w.Echoes, 1)
	failed := w.passes == 0 && w.failures > 0 && w.Commands == 1
	return passed, passed || failed
}
