package shell

import (
	"slices"
	"strings"

	"clearai/ingest/event"
)

// shortestContent is the length in bytes below which a quoted text stays.
const shortestContent = 12

// noteTexts notes the quoted texts of a command that may be the content of a file.
func (w *walker) noteTexts(n *node, program string) {
	for _, text := range n.texts {
		isContent := len(n.words) == 0 || text == n.input || strings.Contains(text, "\n") || authors.Has(program) || Interpreters.Has(program)
		if isContent && len(text) >= shortestContent {
			w.texts = append(w.texts, text)
		}
	}
}

// elide returns the command line without those texts, if it writes a file.
func (w *walker) elide(command string) string {
	hasContent := func(w Write) bool { return w.How == "" || w.How == event.ChangeWritten }
	if len(w.texts) == 0 || !slices.ContainsFunc(w.line.Writes, hasContent) && !w.writesUnseen {
		return command
	}
	// One text can lie within another, so the longest are tried first.
	slices.SortStableFunc(w.texts, func(a, b string) int { return len(b) - len(a) })
	var pairs []string
	for _, text := range w.texts {
		pairs = append(pairs, text, "…")
	}
	return strings.NewReplacer(pairs...).Replace(w.source)
}
