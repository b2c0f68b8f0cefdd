// Package patch reads the text that the apply_patch tool of several agents takes.
package patch

import (
	"strings"

	"clearai/ingest/event"
)

var hows = map[string]string{"Add File": event.ChangeWritten, "Delete File": event.ChangeRemoved}

// Describe adds to a call the files that a patch names, and its changes to each.
func Describe(c *event.Call, patch string) {
	var body strings.Builder
	flush := func() {
		if n := len(c.Edits); n > 0 {
			c.Edits[n-1].Patch += body.String()
		}
		body.Reset()
	}
	for line := range strings.Lines(patch) {
		directive, isDirective := strings.CutPrefix(line, "*** ")
		if !isDirective {
			if strings.HasPrefix(line, "@@") {
				line = " " + line // it separates hunks, and is shown as context
			}
			body.WriteString(line)
			continue
		}
		flush()
		switch verb, name, _ := strings.Cut(strings.TrimSpace(directive), ": "); verb {
		case "Add File", "Update File", "Delete File", "Move to":
			c.Paths = append(c.Paths, name)
			c.Edits = append(c.Edits, event.Edit{Path: name, How: hows[verb]})
		case "End Patch":
			return
		}
	}
	flush()
}
