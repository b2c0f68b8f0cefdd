package diffreport

import (
	"fmt"
	"strings"

	"clearai/fold/ledger"
	"clearai/render/internal/markdown"
	"clearai/render/internal/view"
)

// text is for a terminal, where all commands speak English. It marks changed
// words as `git diff --word-diff` does.
func text(d ledger.Diff) []byte {
	v := &view.View{}
	var b strings.Builder
	line := func(indent, s string) {
		s = markdown.OneLine(s)
		if s != "" {
			b.WriteString(indent + s + "\n")
		}
	}
	line("", title(v, d))
	heading := ""
	for _, c := range d.Changes {
		if kind := KindOf(c); kind != heading {
			heading = kind
			b.WriteString("\n" + v.T("changes."+kind) + "\n")
		}
		kind, id := c.Subject, c.ID
		if isWholeTable(c) {
			kind, id = "table", c.At.Source
		}
		line("  ", kind+" "+markdown.OneLine(id)+": "+what(v, c))
		for _, s := range append([]string{markedTitle(c)}, remarks(v, c)...) {
			line("      ", s)
		}
		if c.Regression {
			line("      ", place(c))
		}
	}
	b.WriteString("\n" + summary(v, d) + "\n")
	return []byte(b.String())
}

// markedTitle gives the title, word by word where it changed; none if the id says it all.
func markedTitle(c ledger.Change) (marked string) {
	if len(c.Words) == 0 && !strings.HasSuffix(c.ID, c.Title) && !isWholeTable(c) {
		return c.Title
	}
	for _, span := range c.Words {
		marks := map[string][2]string{"removed": {"[-", "-]"}, "added": {"{+", "+}"}}[span.Op]
		marked += marks[0] + markdown.Printable(span.Text) + marks[1]
	}
	return marked
}

func place(c ledger.Change) string {
	if c.At.Source == "" || c.ID == ledger.WholeTable {
		return ""
	}
	return fmt.Sprintf("%s:%d", c.At.Source, c.At.Line)
}
