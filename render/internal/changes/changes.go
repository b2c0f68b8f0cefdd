// Package changes writes the result of `clearai diff`: for a terminal, a
// pull-request comment, a program or a browser.
package changes

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"clearai/fold/ledger"
	"clearai/render/internal/md"
)

// Write writes a diff in a format: text, json, markdown or html.
func Write(w io.Writer, format string, d ledger.Diff) error {
	var data []byte
	var err error
	switch format {
	case "text":
		data = text(d)
	case "markdown":
		data = markdown(d)
	case "html":
		data, err = page(d)
	case "json":
		d.Changes = append([]ledger.Change{}, d.Changes...)
		data, err = json.MarshalIndent(d, "", "  ")
		data = append(escapeControls(data), '\n')
	default:
		err = fmt.Errorf("%q is not one of text, json, markdown and html", format)
	}
	if err == nil {
		_, err = w.Write(data)
	}
	return err
}

// escapeControls escapes what JSON may hold bare but a terminal would obey.
func escapeControls(data []byte) []byte {
	out := make([]byte, 0, len(data))
	for _, r := range string(data) {
		if r >= 0x7f && r <= 0x9f || r >= 0x202a && r <= 0x202e || r >= 0x2066 && r <= 0x2069 {
			out = fmt.Appendf(out, `\u%04x`, r)
		} else {
			out = append(out, string(r)...)
		}
	}
	return out
}

// section is the changes of one kind.
type section struct {
	Noun    string
	Changes []ledger.Change
}

func (s section) Heading() string { return strings.ToUpper(s.Noun[:1]) + s.Noun[1:] + "s" }

func (s section) count() string {
	if len(s.Changes) == 1 {
		return "1 " + s.Noun
	}
	return fmt.Sprintf("%d %ss", len(s.Changes), s.Noun)
}

// sections returns the regressions, the gains and the edits.
func sections(d ledger.Diff) []section {
	list := []section{{Noun: "regression"}, {Noun: "gain"}, {Noun: "edit"}}
	for _, c := range d.Changes {
		s := &list[2]
		if c.Regression {
			s = &list[0]
		} else if c.Gain {
			s = &list[1]
		}
		s.Changes = append(s.Changes, c)
	}
	return list
}

func title(d ledger.Diff) string {
	return "Changes from " + cmp.Or(d.Old, "the old state") + " to " + cmp.Or(d.New, "the new state")
}

func summary(d ledger.Diff) string {
	if len(d.Changes) == 0 {
		return "No changes."
	}
	s := sections(d)
	return s[0].count() + ", " + s[1].count() + ", " + s[2].count() + "."
}

// subject names what changed, in two parts: its kind and its id.
func subject(c ledger.Change) (kind, id string) {
	if c.Subject == ledger.SubjectRow && c.ID == ledger.WholeTable {
		return "table", c.At.Source
	}
	return c.Subject, c.ID
}

// what says in a few words what happened.
func what(c ledger.Change) string {
	aside := func(word, state string) string {
		if state == "" {
			return word
		}
		return word + " (" + state + ")"
	}
	switch c.Change {
	case ledger.ChangeAdded:
		return aside("added", c.To)
	case ledger.ChangeRemoved:
		return aside("gone", strings.TrimSuffix("was "+c.From, "was "))
	case ledger.ChangeStatus:
		return cmp.Or(c.From, "none") + " → " + cmp.Or(c.To, "none")
	case ledger.ChangeRenamed:
		if c.Guess {
			return "renamed from " + c.From + " (a guess)"
		}
		return "renamed from " + c.From
	}
	return aside("edited", c.To)
}

// spans gives the title, word by word where it changed; none if the id says it all.
func spans(c ledger.Change) []ledger.Span {
	if len(c.Words) > 0 || c.Title == "" || c.Title == c.ID || c.ID == ledger.WholeTable {
		return c.Words
	}
	return []ledger.Span{{Op: "same", Text: c.Title}}
}

// remarks are the sentences that explain a change, but for one that only repeats what it is.
func remarks(c ledger.Change) (list []string) {
	repeats := c.Change == ledger.ChangeRemoved ||
		c.Change == ledger.ChangeStatus && c.Subject == ledger.SubjectRow && !strings.ContainsAny(c.Note, ";；")
	if c.Note != "" && !repeats {
		list = append(list, c.Note)
	}
	if c.Acknowledged != "" {
		list = append(list, "Acknowledged: "+c.Acknowledged)
	}
	return list
}

func place(c ledger.Change) string {
	if c.At.Source == "" || c.ID == ledger.WholeTable {
		return ""
	}
	return fmt.Sprintf("%s:%d", c.At.Source, c.At.Line)
}

// text marks changed words as `git diff --word-diff` does.
func text(d ledger.Diff) []byte {
	var b strings.Builder
	line := func(indent, s string) {
		if s = md.OneLine(s); s != "" {
			b.WriteString(indent + s + "\n")
		}
	}
	line("", title(d))
	for _, s := range sections(d) {
		if len(s.Changes) > 0 {
			b.WriteString("\n" + s.Heading() + "\n")
		}
		for _, c := range s.Changes {
			kind, id := subject(c)
			line("  ", kind+" "+md.OneLine(id)+": "+what(c))
			words := ""
			for _, span := range spans(c) {
				marks := map[string][2]string{"removed": {"[-", "-]"}, "added": {"{+", "+}"}}[span.Op]
				words += marks[0] + md.Printable(span.Text) + marks[1]
			}
			for _, s := range append([]string{words}, remarks(c)...) {
				line("      ", s)
			}
			if c.Regression {
				line("      ", place(c))
			}
		}
	}
	b.WriteString("\n" + summary(d) + "\n")
	return []byte(b.String())
}
