package site

import (
	"slices"
	"strings"

	"clearai/ingest/event"
)

// withheld stands in for the content of an excluded path.
const withheld = "[left out: the path is excluded]"

// withholder returns a function that removes, from one input's events, what
// was read from or written to an excluded path. The path itself, and the fact
// that it changed, stay: standings depend on them.
func (r *run) withholder() func(*event.Event) {
	if len(r.ExcludePaths) == 0 {
		return func(*event.Event) {}
	}
	calls := map[string]bool{}
	return func(e *event.Event) {
		switch {
		case e.Call != nil:
			c := e.Call
			delete(calls, c.ID)
			if slices.ContainsFunc(c.Paths, r.excludesPath) {
				c.Args, c.Edits, e.Trimmed = "", nil, true
				calls[c.ID] = true
			} else if slices.ContainsFunc(strings.FieldsFunc(c.Command, endsWord), r.excludesPath) {
				calls[c.ID] = true
			}
		case e.Result != nil && calls[e.Result.Call]:
			e.Text, e.Images, e.Trimmed = withheld, nil, true
		}
	}
}

// endsWord splits a command line, roughly, into what could be paths.
func endsWord(r rune) bool { return strings.ContainsRune(" \t\r\n\"'`;|&<>()=,", r) }
