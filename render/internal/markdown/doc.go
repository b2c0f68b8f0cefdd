package markdown

import (
	"bytes"
	"strings"
)

// Doc is a Markdown document under construction. Its methods add one block
// each, and add nothing when they are given nothing.
type Doc struct {
	buf bytes.Buffer
	// pending is a heading that is written only if a block follows it.
	pending Inline
	level   int
}

// Bytes returns the document.
func (d *Doc) Bytes() []byte { return d.buf.Bytes() }

// block starts a new block.
func (d *Doc) block() {
	if heading := d.pending; heading != "" {
		d.Heading(d.level, heading)
	}
	if d.buf.Len() > 0 {
		d.buf.WriteByte('\n')
	}
}

func (d *Doc) line(prefix string, s Inline) {
	d.buf.WriteString(prefix)
	d.buf.WriteString(string(s))
	d.buf.WriteByte('\n')
}

// Heading adds a heading.
func (d *Doc) Heading(level int, s Inline) {
	if level <= d.level {
		d.pending = ""
	}
	d.block()
	d.line("######"[:level]+" ", s)
}

// Section adds a heading that is left out if its section stays empty.
func (d *Doc) Section(level int, s Inline) { d.pending, d.level = s, level }

// Para adds a paragraph made of the parts, with spaces between them.
func (d *Doc) Para(parts ...Inline) {
	if s := Join(" ", parts...); s != "" {
		d.block()
		d.line("", s)
	}
}

// List adds a bulleted list.
func (d *Doc) List(items ...Inline) {
	started := false
	for _, item := range items {
		if item == "" {
			continue
		}
		if !started {
			d.block()
			started = true
		}
		d.line("- ", item)
	}
}

// Nested returns a list item with a list of its own under it.
func Nested(item Inline, children ...Inline) Inline {
	return Join("\n  - ", append([]Inline{item}, children...)...)
}

// WithOutput returns a list item with a program's output in a code block under it.
func WithOutput(item Inline, output string) Inline {
	var block Doc
	block.Fence("text", output)
	for line := range strings.Lines(block.buf.String()) {
		item += Inline("\n  " + strings.TrimSuffix(line, "\n"))
	}
	return item
}

// Quote adds text from a log as a block quote, line for line.
func (d *Doc) Quote(text string) {
	text = strings.TrimSpace(Printable(text))
	if text == "" {
		return
	}
	d.block()
	for line := range strings.SplitSeq(text, "\n") {
		if s := Text(line); s != "" {
			d.line("> ", s)
		} else {
			d.line(">", "")
		}
	}
}

// Fence adds text from a log as a code block that the text cannot close.
func (d *Doc) Fence(language, text string) {
	text = strings.Trim(Printable(text), "\n")
	if text == "" {
		return
	}
	fence := strings.Repeat("`", max(3, longestRun(text, '`')+1))
	d.block()
	d.line(fence, Inline(language))
	d.line("", Inline(text))
	d.line(fence, "")
}

// Table adds a table, without the columns that are empty in every row.
func (d *Doc) Table(head []Inline, rows [][]Inline) {
	if len(rows) == 0 {
		return
	}
	used := make([]bool, len(head))
	rule := make([]Inline, len(head))
	for i := range head {
		rule[i] = "---"
		for _, row := range rows {
			used[i] = used[i] || row[i] != ""
		}
	}
	d.block()
	for _, row := range append([][]Inline{head, rule}, rows...) {
		for i, cell := range row {
			if used[i] {
				d.buf.WriteString("| ")
				d.buf.WriteString(escapePipes(string(cell)))
				d.buf.WriteByte(' ')
			}
		}
		d.buf.WriteString("|\n")
	}
}

// escapePipes escapes each | that is not escaped yet.
func escapePipes(s string) string {
	if !strings.Contains(s, "|") {
		return s
	}
	var b strings.Builder
	for i := 0; i < len(s); i++ {
		if s[i] == '\\' && i+1 < len(s) {
			b.WriteByte('\\')
			i++
		} else if s[i] == '|' {
			b.WriteByte('\\')
		}
		b.WriteByte(s[i])
	}
	return b.String()
}
