package diffreport

import (
	"fmt"
	"strings"

	"clearai/fold/ledger"
	"clearai/render/internal/markdown"
	"clearai/render/internal/view"
)

// A comment on GitHub holds 65,536 characters, and a release a little more.
// Each section may use maxBytes, less what is kept for those after it.
const (
	maxBytes     = 60_000
	sectionBytes = 4_000
	maxValue     = 400 // characters
)

// asMarkdown writes notes that can be pasted into a release or a pull request.
func asMarkdown(v *view.View, d ledger.Diff) []byte {
	var b strings.Builder
	fmt.Fprintf(&b, "### %s\n\n%s\n", markdown.Text(markdown.Cut(title(v, d), 300)), summary(v, d))
	sections := Notes(v, d.Changes)
	for n, s := range sections {
		fmt.Fprintf(&b, "\n#### %s\n\n", s.Heading)
		for i, e := range s.Entries {
			line := Item(v, e)
			if b.Len()+len(line) > maxBytes-sectionBytes*(len(sections)-1-n) {
				fmt.Fprintf(&b, "- %s\n", v.T("notes.more", len(s.Entries)-i))
				break
			}
			fmt.Fprintf(&b, "- %s\n", line)
		}
	}
	return []byte(b.String())
}

// Item writes an entry as a list item, with its changed values below it.
func Item(v *view.View, e Entry) markdown.Inline {
	text := func(s string) markdown.Inline { return markdown.Text(markdown.Cut(s, maxValue)) }
	name := markdown.Join(" ", text(e.Kind), markdown.Bold(text(e.Name)))
	if e.ID != "" {
		name += " (" + markdown.Code(markdown.Cut(e.ID, 120)) + ")"
	}
	head := markdown.Join(" · ", append([]markdown.Inline{name + ": " + text(e.What)}, view.Map(e.Remarks, text)...)...)
	value := func(s string) markdown.Inline {
		if s == "" {
			return text(v.T("notes.empty"))
		}
		return "“" + text(s) + "”"
	}
	return markdown.Nested(head, view.Map(e.Values, func(f ledger.FieldChange) markdown.Inline {
		return text(f.Name) + ": " + value(f.From) + " → " + value(f.To)
	})...)
}
