package markdown

import (
	"strings"

	"clearai/ingest/plaintext"
)

// Prose adds Markdown that a model or a person wrote. Its paragraphs, lists,
// tables, bold type and code stay. Its headings become bold lines, and its links,
// images and HTML become text. When cite is not nil it is given the address of
// each link, and returns what replaces the link, or "" to leave it as text.
func (d *Doc) Prose(text string, cite func(address string) Inline) {
	lines := strings.Split(strings.TrimSpace(Printable(text)), "\n")
	st := style{spans: true, prose: true, cite: cite}
	open := false // whether a block is being written
	var b strings.Builder
	var fences plaintext.Fences
	for i := 0; i < len(lines); i++ {
		line := strings.TrimSpace(lines[i])
		if fences.Cross(line) {
			end := i + 1
			for end < len(lines) && !fences.Cross(lines[end]) {
				end++
			}
			d.Fence(knownLanguage(strings.TrimLeft(line, line[:1])), strings.Join(lines[i+1:end], "\n"))
			i, open = end, false
			continue
		}
		if strings.Trim(line, "-*_ ") == "" { // blank, or a rule
			open = false
			continue
		}
		title := strings.TrimLeft(line, "#")
		isHeading := title != line && strings.HasPrefix(title, " ")
		if !open || isHeading {
			d.block()
		}
		open = !isHeading
		b.Reset()
		if isHeading {
			b.WriteString(string(Bold(Text(strings.ReplaceAll(title, "**", "")))))
		} else {
			st.proseLine(&b, lines[i])
		}
		d.line("", Inline(b.String()))
	}
}

// proseLine keeps what makes a line part of a list, a quote or a table.
func (st style) proseLine(b *strings.Builder, line string) {
	rest := strings.TrimSpace(line)
	indent := strings.Repeat(" ", min(len(line)-len(strings.TrimLeft(line, " \t")), 8))
	marker := blockMarker(rest)
	switch {
	case rest[0] == '|' && strings.Trim(rest, "|-: ") == "":
		b.WriteString(rest)
		return
	case rest[0] == '|':
		b.WriteString("| ")
		rest = rest[1:]
	case strings.HasPrefix(rest, "* "), strings.HasPrefix(rest, "- "), strings.HasPrefix(rest, "+ "):
		b.WriteString(indent + "- ")
		rest = rest[2:]
	case marker > 0 || rest[0] == '>':
		b.WriteString(indent + rest[:marker+1] + " ")
		rest = rest[marker+1:]
	}
	escapeLine(b, strings.TrimSpace(rest), st)
}

// keepProse is keep for bold type and links.
func (st style) keepProse(b *strings.Builder, rest string) int {
	if strings.HasPrefix(rest, "**") {
		b.WriteString("**")
		return 2
	}
	label, after, closed := strings.Cut(rest, "]")
	if rest[0] != '[' || !closed {
		return 0
	}
	target, _, closed := strings.Cut(after, ")")
	if !closed || !strings.HasPrefix(target, "(") || strings.Contains(label[1:], "[") {
		return 0
	}
	length := len(label) + len(target) + 2
	if st.cite != nil {
		if link := st.cite(strings.Trim(target[1:], "<>")); link != "" {
			if strings.HasSuffix(b.String(), "]") {
				b.WriteByte(' ')
			}
			b.WriteString("(" + string(link) + ")")
			return length
		}
	}
	escapeLine(b, strings.TrimSpace(label[1:]), style{spans: true})
	if label[1:] != target[1:] {
		b.WriteString(" (")
		writeCode(b, target[1:])
		b.WriteString(")")
	}
	return length
}

// knownLanguage keeps the name of a language that is only highlighted. Others,
// such as mermaid, query and dataviewjs, are run by the program that shows them.
func knownLanguage(info string) string {
	info = strings.ToLower(strings.TrimSpace(info))
	switch info {
	case "bash", "sh", "console", "powershell", "go", "python", "js", "javascript", "ts", "typescript", "rust",
		"java", "c", "cpp", "json", "yaml", "toml", "sql", "diff", "css":
		return info
	}
	return "text"
}
