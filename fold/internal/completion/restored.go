package completion

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"clearai/fold/ledger"
	"clearai/ingest/event"
	"clearai/ingest/projectinfo"
)

// watchWeakened asks for the history of the files in which a session weakened
// a test, since a person may have restored it.
func watchWeakened(h *history, q *projectinfo.Questions) {
	paths := map[string]bool{}
	for _, w := range h.weakenings {
		for _, t := range w.tests {
			paths[t.Path] = true
		}
	}
	for _, path := range slices.Sorted(maps.Keys(paths)) {
		q.Files, q.Watch.Places = append(q.Files, path), append(q.Watch.Places, path)
		q.Watch.Since = min(cmp.Or(q.Watch.Since, h.log.Start), h.log.Start)
	}
}

// isRestored reports whether git shows that a test, which was weakened at some
// time, is as before. The latest change to the line that shows the weakening decides.
func isRestored(t ledger.TestChange, time int64, past *projectinfo.Past) bool {
	text := past.Texts[t.Path]
	if text == "" || !strings.Contains(text, t.Test) {
		return false
	}
	for _, r := range past.Revisions[t.Path] {
		if r.Time < time {
			break
		}
		var undone int
		switch t.How {
		case ledger.TestFileRemoved:
			return true
		case ledger.TestSkipped, ledger.TestExclusive:
			undone = -copiesGained(r.Diff, t.New)
		default:
			undone = copiesGained(r.Diff, t.Old)
		}
		if undone != 0 {
			return undone > 0
		}
	}
	return false
}

// copiesGained returns how many more times a line is in a file after a diff than before it.
func copiesGained(diff, line string) int {
	wanted := event.DigestLine(line)
	gained := 0
	for changed := range strings.Lines(diff) {
		switch {
		case wanted == 0 || event.DigestLine(changed[1:]) != wanted:
		case changed[0] == '+':
			gained++
		case changed[0] == '-':
			gained--
		}
	}
	return gained
}
