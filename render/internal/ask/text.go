// Package ask answers the questions of `clearai search`, `show` and `mcp` in
// plain text that is short enough for an agent's context.
//
// Whatever comes from a log stands in double quotes, on one line and escaped, so
// that a reader can tell it from our own words and it cannot pass for them.
package ask

import (
	"strconv"
	"strings"

	"clearai/fold/ledger"
	"clearai/render/internal/factsheet"
	"clearai/render/internal/markdown"
	"clearai/render/internal/view"
)

// Bounds of an answer's texts, in characters. A scope is never cut.
const (
	maxLabel = 200
	maxNote  = 320
	maxText  = 600
	maxBody  = 1500
	maxNotes = 6 // of one entry
)

// answer is a text under construction.
type answer struct {
	*view.View
	strings.Builder
}

func newAnswer(v *view.View) *answer {
	a := &answer{View: v}
	a.line(v.T("ask.quoted"))
	if n := len(v.Diagnostics); n > 0 {
		a.line(v.T("ask.unread", n))
	}
	return a
}

func (a *answer) line(parts ...string) {
	a.WriteString(join(" ", parts...))
	a.WriteByte('\n')
}

func join(separator string, parts ...string) string {
	return string(markdown.Join(separator, view.Map(parts, func(part string) markdown.Inline { return markdown.Inline(part) })...))
}

func quote(text string, n int) string {
	text = markdown.Cut(text, n)
	if text == "" {
		return ""
	}
	return strconv.Quote(text)
}

// label keeps on one line a label that may be made from a producer's own word.
func label(text string) string { return markdown.Cut(strings.ReplaceAll(text, `"`, "'"), maxLabel) }

// pair returns "name: value", or whichever of the two there is.
func pair(name, value string) string { return join(": ", label(name), value) }

// key marks what can be given to show.
func key(key string) string {
	if key == "" {
		return ""
	}
	if strings.Trim(key, "abcdefghijklmnopqrstuvwxyzL0123456789-#") != "" {
		key = strconv.Quote(key) // a path
	}
	return "[" + key + "]"
}

// statement gives an entry's label, text and scope.
func (a *answer) statement(e factsheet.Entry, n int) string {
	name := e.Label
	if len(e.Tags) > 0 {
		name = join(" ", name, "("+a.Enumerate(e.Tags...)+")")
	}
	line := pair(name, quote(e.Text, n))
	if e.Scope != "" {
		line += " " + pair(a.T("md.scope"), strconv.Quote(markdown.OneLine(e.Scope)))
	}
	return line
}

func (a *answer) entry(e factsheet.Entry) {
	reference := key(e.Key)
	if reference == "" {
		reference = a.place(e.At)
	}
	a.line("-", a.statement(e, maxText), reference)
	if notes := a.fields(e.Notes[:min(len(e.Notes), maxNotes)], maxText); len(notes) > 0 {
		a.line(" ", strings.Join(notes, "; "))
	}
}

func (a *answer) fields(fields []factsheet.Field, n int) []string {
	var lines []string
	for _, group := range factsheet.Grouped(fields) {
		values := make([]string, len(group))
		for i, f := range group {
			values[i] = join(" ", quote(f.Value, n), key(f.Key))
		}
		if group[0].Value == "" {
			lines = append(lines, markdown.OneLine(group[0].Label))
		} else {
			lines = append(lines, pair(group[0].Label, strings.Join(values, ", ")))
		}
	}
	return lines
}

// place names a record: by the key of a line where that is in a session's log.
func (a *answer) place(at ledger.Ref) string {
	if s := a.SessionAt(at); s != nil && at.Line > 0 {
		return "(" + a.T("ask.line", label(markdown.Words{View: a.View}.ShortID(s.ID)), strconv.Itoa(at.Line)) + ")"
	}
	if at.Source == "" {
		return ""
	}
	return "(" + quote(at.Source, maxNote) + ")"
}

// more counts what a list leaves out.
func (a *answer) more(n int) {
	if n > 0 {
		a.line("-", a.T("ask.more", n))
	}
}

// first returns at most limit members of a list, and all of them for 0.
func first[T any](list []T, limit int) []T {
	if limit > 0 && len(list) > limit {
		return list[:limit]
	}
	return list
}
