package changes

import (
	"fmt"
	"strings"

	"clearai/fold/ledger"
	"clearai/render/internal/md"
)

// A comment on GitHub holds 65,536 characters, and people read far fewer.
const (
	maxRegressions = 50
	maxOthers      = 20
	sectionBytes   = 18_000
)

// markdown shows the regressions, and folds the rest away.
func markdown(d ledger.Diff) []byte {
	var b strings.Builder
	fmt.Fprintf(&b, "### %s\n\n%s\n", md.Text(md.Cut(title(d), 300)), summary(d))
	for i, s := range sections(d) {
		switch {
		case len(s.Changes) == 0:
		case i == 0:
			fmt.Fprintf(&b, "\n#### %s\n\n%s", s.Heading(), list(s.Changes, maxRegressions))
		default:
			fmt.Fprintf(&b, "\n<details><summary>%s</summary>\n\n%s\n</details>\n", s.count(), list(s.Changes, maxOthers))
		}
	}
	return []byte(b.String())
}

func list(changes []ledger.Change, limit int) string {
	var b strings.Builder
	for i, c := range changes {
		line := item(c)
		if i == limit || b.Len()+len(line) > sectionBytes {
			fmt.Fprintf(&b, "- and %d more; `clearai diff --format html` shows them all\n", len(changes)-i)
			break
		}
		fmt.Fprintf(&b, "- %s\n", line)
	}
	return b.String()
}

func item(c ledger.Change) md.Inline {
	kind, id := subject(c)
	parts := []md.Inline{md.Text(kind) + " " + md.Code(md.Cut(id, 120)) + ": " + md.Bold(md.Text(md.Cut(what(c), 200))), words(c)}
	for _, remark := range remarks(c) {
		parts = append(parts, md.Text(md.Cut(remark, 300)))
	}
	return md.Join(" · ", parts...)
}

// words marks changed words with tags: Markdown's own marks do not take effect
// between Chinese characters and punctuation.
func words(c ledger.Change) (line md.Inline) {
	for _, span := range spans(c) {
		text := md.Text(md.Cut(span.Text, 200))
		if tag := map[string]md.Inline{"removed": "del", "added": "ins"}[span.Op]; tag != "" && text != "" {
			text = "<" + tag + ">" + text + "</" + tag + ">"
		}
		if strings.HasPrefix(span.Text, " ") {
			text = " " + text
		}
		if strings.HasSuffix(span.Text, " ") && text != " " {
			text += " "
		}
		line += text
	}
	return line
}
