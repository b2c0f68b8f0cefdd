package changes

import (
	"fmt"
	"strings"

	"clearai/fold/ledger"
	"clearai/render/internal/md"
	"clearai/render/internal/view"
)

// A comment on GitHub holds 65,536 characters, and a release a little more.
// Each section may use maxBytes, less what is kept for those after it.
const (
	maxBytes     = 60_000
	sectionBytes = 4_000
	maxValue     = 400 // characters
)

// markdown writes notes that can be pasted into a release or a pull request.
func markdown(v *view.View, d ledger.Diff) []byte {
	var b strings.Builder
	fmt.Fprintf(&b, "### %s\n\n%s\n", md.Text(md.Cut(title(v, d), 300)), summary(v, d))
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
func Item(v *view.View, e Entry) md.Inline {
	text := func(s string) md.Inline { return md.Text(md.Cut(s, maxValue)) }
	name := md.Join(" ", text(e.Kind), md.Bold(text(e.Name)))
	if e.ID != "" {
		name += " (" + md.Code(md.Cut(e.ID, 120)) + ")"
	}
	head := md.Join(" · ", append([]md.Inline{name + ": " + text(e.What)}, view.Map(e.Remarks, text)...)...)
	value := func(s string) md.Inline {
		if s == "" {
			return text(v.T("notes.empty"))
		}
		return "“" + text(s) + "”"
	}
	return md.Nested(head, view.Map(e.Values, func(f ledger.FieldChange) md.Inline {
		return text(f.Name) + ": " + value(f.From) + " → " + value(f.To)
	})...)
}
