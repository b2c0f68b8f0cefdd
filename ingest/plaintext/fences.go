package plaintext

import "strings"

// Fences follows the fenced code blocks of a Markdown text, line by line.
type Fences struct {
	open string // the marks that opened the current block
}

// InCode reports whether a block is open.
func (f *Fences) InCode() bool { return f.open != "" }

// Cross takes the next line, and reports whether it opens or closes a block.
// As in CommonMark, a block ends at a line of at least as many of the same marks.
func (f *Fences) Cross(line string) bool {
	line = strings.TrimSpace(line)
	if !HasAnyPrefix(line, "```", "~~~") {
		return false
	}
	info := strings.TrimLeft(line, line[:1])
	switch {
	case f.InCode() && info == "" && strings.HasPrefix(line, f.open):
		f.open = ""
	case f.InCode(), line[0] == '`' && strings.Contains(info, "`"):
		return false
	default:
		f.open = line[:len(line)-len(info)]
	}
	return true
}
