package table

import (
	"strings"

	"clearai/ingest/plaintext"
)

// The kinds of block.
const (
	blockHeading = iota
	blockParagraph
	blockItem
	blockTable
)

// block is a piece of a Markdown page. Pages are split here and not by a
// CommonMark parser, because what people type is a table to them even with a
// blank line in it or a short rule under its header.
type block struct {
	kind  int
	line  int
	text  string // inline Markdown
	level int    // of a heading; the indentation of an item
	rows  []tableLine
}

type tableLine struct {
	number int
	cells  []string
}

// splitBlocks leaves out front matter, comments and fenced code.
func splitBlocks(text string) []block {
	lines := visibleLines(text)
	var blocks []block
	var open []string // the lines of the last block, while it may go on
	end := func() {
		if len(open) > 0 {
			blocks[len(blocks)-1].text = strings.Join(open, "\n")
			open = nil
		}
	}
	for i := 0; i < len(lines); i++ {
		line := strings.TrimSpace(lines[i])
		if rows := tableAt(lines, i); rows != nil {
			end()
			blocks = append(blocks, block{kind: blockTable, line: i + 1, rows: rows})
			i = max(i, rows[len(rows)-1].number-1)
			continue
		}
		title := strings.TrimLeft(line, "#")
		item, isItem := listItem(line)
		switch level := len(line) - len(title); {
		case len(line) > 2 && strings.Trim(line, "=") == "" || len(line) > 2 && strings.Trim(line, "-") == "":
			if last := len(blocks) - 1; len(open) == 1 && blocks[last].kind == blockParagraph {
				blocks[last].kind = blockHeading
				blocks[last].level = 1 + strings.Count(line[:1], "-")
			}
			end()
		case line == "":
			end()
		case level > 0 && level <= 6 && (title == "" || title[0] < '0' || title[0] > '9'):
			end()
			blocks = append(blocks, block{kind: blockHeading, line: i + 1, level: level, text: strings.Trim(title, " \t#")})
		case isItem:
			end()
			indent, _, _ := strings.Cut(strings.ReplaceAll(lines[i], "\t", "    "), line[:1])
			blocks = append(blocks, block{kind: blockItem, line: i + 1, level: len(indent)})
			open = []string{item}
		case len(open) == 0:
			blocks = append(blocks, block{kind: blockParagraph, line: i + 1})
			open = []string{line}
		default:
			open = append(open, line)
		}
	}
	end()
	return blocks
}

// visibleLines blanks the lines that show no prose, and takes the marks off quotations.
func visibleLines(text string) []string {
	lines := strings.Split(text, "\n")
	var fences plaintext.Fences
	until := ""
	for i, line := range lines {
		trimmed := strings.TrimSpace(line)
		if strings.HasPrefix(trimmed, ">") {
			trimmed = strings.TrimLeft(trimmed, "> ")
			lines[i] = trimmed
		}
		switch {
		case until == "-->" && strings.Contains(trimmed, until), until != "" && strings.HasPrefix(trimmed, until):
			until = ""
		case until != "", fences.Cross(trimmed), fences.InCode():
		case i == 0 && trimmed == "---" && strings.Contains(text, "\n---") && strings.Contains(lines[1], ":"):
			until = "---"
		case strings.HasPrefix(trimmed, "<!--") && !strings.Contains(trimmed, "-->"):
			until = "-->"
		case strings.HasPrefix(trimmed, "<!--") && strings.HasSuffix(trimmed, "-->"):
		default:
			continue
		}
		lines[i] = ""
	}
	return lines
}

// listItem returns the text after a bullet or a number.
func listItem(line string) (string, bool) {
	rest := strings.TrimLeft(line, "0123456789")
	marks := "-*+"
	if rest != line {
		marks = ".)"
	}
	if len(rest) < 2 || !strings.Contains(marks, rest[:1]) || !strings.ContainsAny(rest[1:2], " \t[") {
		return "", false
	}
	return strings.TrimSpace(rest[1:]), true
}

func hasPipe(line string) bool { return strings.ContainsAny(line, "|｜") }

func startsWithPipe(line string) bool {
	return strings.IndexAny(strings.TrimSpace(line), "|｜") == 0
}

func isRule(line string) bool {
	return hasPipe(line) && strings.ContainsAny(line, "-—") && strings.Trim(line, "|｜-—:：+= \t\u00a0\u3000") == ""
}

// nextFilled returns the index of the first line after i that is not blank.
func nextFilled(lines []string, i int) int {
	for i++; i < len(lines) && strings.TrimSpace(lines[i]) == ""; {
		i++
	}
	return i
}

// tableAt returns the table whose header is lines[i], or nil.
func tableAt(lines []string, i int) []tableLine {
	isHeader := func(i int) bool {
		if !hasPipe(lines[i]) {
			return false
		}
		next := nextFilled(lines, i)
		return next < len(lines) && isRule(lines[next])
	}
	if !isHeader(i) && (!startsWithPipe(lines[i]) || i+1 == len(lines) || !startsWithPipe(lines[i+1])) {
		return nil
	}
	rows := []tableLine{{i + 1, splitCells(lines[i], false)}}
	for {
		next := nextFilled(lines, i)
		if next == len(lines) || !hasPipe(lines[next]) {
			return rows
		}
		afterGap := next > i+1 && !isRule(lines[next])
		if afterGap && (isHeader(next) || startsWithPipe(lines[next]) != startsWithPipe(lines[i])) {
			return rows
		}
		i = next
		if isRule(lines[i]) {
			continue
		}
		cells := splitCells(lines[i], false)
		if len(cells) > len(rows[0].cells) {
			cells = splitCells(lines[i], true)
		}
		rows = append(rows, tableLine{i + 1, cells})
	}
}

// splitCells splits a table's line. With inCode, a pipe between backticks stays.
func splitCells(line string, inCode bool) []string {
	line = strings.TrimSpace(line)
	if !strings.Contains(line, "|") {
		line = strings.ReplaceAll(line, "｜", "|")
	}
	line = strings.TrimPrefix(line, "|")
	var cells []string
	add := func(cell string) { cells = append(cells, strings.TrimSpace(strings.ReplaceAll(cell, `\|`, "|"))) }
	start := 0
	for i := 0; i < len(line); i++ {
		switch {
		case strings.HasPrefix(line[i:], `\|`):
			i++
		case line[i] == '`' && inCode:
			i += max(0, enclosed(line[i:])-1)
		case line[i] == '|':
			add(line[start:i])
			start = i + 1
		}
	}
	if start < len(line) {
		add(line[start:])
	}
	return cells
}

func (t tableLine) cell(i int) string {
	if i < 0 || i >= len(t.cells) {
		return ""
	}
	return t.cells[i]
}

// filled counts the cells that are not empty.
func (t tableLine) filled() (n int) {
	for _, c := range t.cells {
		if c != "" {
			n++
		}
	}
	return n
}
