package claimtext

import (
	"slices"
	"strings"
	"unicode/utf8"

	"clearai/ingest/plaintext"
)

// sentence is one sentence of an answer.
type sentence struct {
	text string
	// leadsIn marks a heading, or a sentence that ends in a colon. Its items
	// are those of the list or the table that follows it.
	leadsIn bool
	items   []string
}

// line is a line of Markdown without its marks.
type line struct {
	text              string
	isItem, isHeading bool
	// isCommand marks a check in a code block, which counts only as an item of a lead-in.
	isCommand bool
}

// linesOf returns the lines of a Markdown text that can state something. It
// leaves out code blocks, block quotes, the heads of tables and open check
// boxes, and writes a table's row as "cell: cell, cell".
func linesOf(text string) []line {
	var lines []line
	var fences plaintext.Fences
	// takesCommands says whether the last line leads in to commands. It is worked
	// out once for a code block, when there were as many lines as judged.
	takesCommands, judged := false, 0
	rest := text
	for raw := range strings.Lines(text) {
		rest = rest[len(raw):]
		raw = strings.TrimSpace(raw)
		if fences.Cross(raw) {
			continue
		}
		body, isItem := cutMarker(raw)
		switch {
		case fences.InCode() && !strings.HasPrefix(raw, "✅"): // no runner prints that; it is the agent's own list
			command := strings.TrimPrefix(raw, "$ ")
			if judged < len(lines) {
				judged = len(lines)
				takesCommands = lines[judged-1].isCommand || announcesChecks(lines[judged-1].text)
			}
			if takesCommands && markOf(command, nil) != markCode && !strings.Contains(command, "`") {
				lines = append(lines, line{text: "`" + command + "`", isItem: true, isCommand: true})
			}
		case body == "", raw[0] == '>', plaintext.HasAnyPrefix(body, "[ ]", "☐", "⬜"):
		case raw[0] == '|' && (isTableRule(raw) || isTableRule(strings.TrimLeft(rest, " "))):
		case raw[0] == '|':
			lines = append(lines, line{text: unlink(joinCells(raw)), isItem: true})
		default:
			isHeading := raw[0] == '#' || !isItem && isBold(body)
			body = strings.ReplaceAll(strings.TrimLeft(body, "# "), "**", "")
			lines = append(lines, line{text: unlink(body), isItem: isItem, isHeading: isHeading})
		}
	}
	return lines
}

func announcesChecks(text string) bool {
	text = strings.ToLower(text)
	return anything.Matches(text) || verifies.Matches(text)
}

func isTableRule(text string) bool { return plaintext.HasAnyPrefix(text, "|-", "| -", "|:-", "| :-") }

func isBold(text string) bool {
	return strings.HasPrefix(text, "**") && strings.Count(text, "**") == 2 && strings.HasSuffix(text, "**") && !strings.ContainsAny(text, ".。!！")
}

func joinCells(row string) string {
	var cells []string
	for cell := range strings.SplitSeq(strings.ReplaceAll(row, "**", ""), "|") {
		cell = strings.TrimSpace(cell)
		if cell != "" {
			cells = append(cells, cell)
		}
	}
	if len(cells) < 2 {
		return strings.Join(cells, "")
	}
	return cells[0] + ": " + strings.Join(cells[1:], " ")
}

// cutMarker returns a line without its list marker.
func cutMarker(text string) (string, bool) {
	for _, marker := range []string{"- ", "* ", "+ ", "• "} {
		if body, ok := strings.CutPrefix(text, marker); ok {
			return strings.Replace(strings.TrimSpace(body), "[x] ", "✓ ", 1), true
		}
	}
	if body := strings.TrimLeft(text, "0123456789"); body != text && plaintext.HasAnyPrefix(body, ". ", ") ") {
		return strings.TrimSpace(body[2:]), true
	}
	return text, false
}

func endsInColon(text string) bool {
	return strings.HasSuffix(text, ":") || strings.HasSuffix(text, "：")
}

// maxItems is how many items of a list are read with its lead-in.
const maxItems = 20

// sentencesOf returns the sentences of an answer, without the sections about
// what is planned or proposed.
func sentencesOf(text string) []sentence {
	var all []sentence
	lines := linesOf(text)
	ahead, listed := false, false
	for i, l := range lines {
		isLabel := l.isHeading || !l.isItem && (endsInColon(l.text) || len(l.text) < 24 && !strings.ContainsAny(l.text, ".。!！"))
		if isLabel || listed && !l.isItem {
			ahead = isLabel && looksAhead(l.text)
			listed = false
		}
		listed = listed || l.isItem && ahead
		if ahead && !isLabel || l.isCommand {
			continue
		}
		parts := split(l.text)
		if i > 0 && len(parts) > 0 && lines[i-1].isHeading && startsWithAll.Matches(strings.ToLower(parts[0])) {
			parts[0] = strings.TrimRight(lines[i-1].text, ":：") + ": " + parts[0] // "All passing" is said of its heading
		}
		for _, part := range parts {
			all = append(all, sentence{text: part})
		}
		if len(parts) > 0 && (l.isHeading || endsInColon(l.text)) {
			last := &all[len(all)-1]
			last.leadsIn = true
			for _, next := range lines[i+1:] {
				if !next.isItem || ahead || len(last.items) == maxItems {
					break
				}
				last.items = append(last.items, next.text)
			}
		}
	}
	return all
}

// looksAhead reports whether a heading opens a section about what is not done yet.
func looksAhead(heading string) bool {
	heading = simplified(strings.ToLower(heading))
	if i := strings.LastIndexAny(strings.TrimRight(heading, ".。"), ".。"); i >= 0 {
		heading = heading[i:]
	}
	return plaintext.ContainsAny(heading, "next step", "what's next", "to do", "todo", "remaining work", "remaining:", "test plan", "to verify", "to test", "expected",
		"acceptance", "criteria", "you should see", "you'll see", "definition of done", "propos", "the plan", "my plan", "make sure", "option ", "options:", "alternative",
		"下一步", "后续", "待办", "待完成", "验收标准", "预期", "计划：", "完成标准", "备选")
}

// unlink leaves only the text of each Markdown link.
func unlink(line string) string {
	if !strings.Contains(line, "](") {
		return line
	}
	var out strings.Builder
	for {
		before, after, ok := strings.Cut(line, "](")
		open := strings.LastIndexByte(before, '[')
		end, depth := 0, 1
		for ; ok && end < len(after) && depth > 0; end++ {
			switch after[end] {
			case '(':
				depth++
			case ')':
				depth--
			}
		}
		if open < 0 || depth > 0 {
			return out.String() + line
		}
		out.WriteString(before[:open] + before[open+1:])
		line = after[end:]
	}
}

// split divides a line into sentences, never within a span of code.
func split(text string) []string {
	var list []string
	start, inCode := 0, false
	for i, r := range text {
		end := i + utf8.RuneLen(r)
		isLatinStop := (r == '.' || r == '!' || r == '?') && strings.HasPrefix(text[i+1:], " ") &&
			!strings.HasSuffix(text[:i], "e.g") && !strings.HasSuffix(text[:i], "i.e")
		switch {
		case r == '`':
			inCode = !inCode
		case !inCode && (isLatinStop || r == '。' || r == '！' || r == '？'):
			list = append(list, strings.TrimSpace(text[start:end]))
			start = end
		}
	}
	list = append(list, strings.TrimSpace(text[start:]))
	return slices.DeleteFunc(list, func(s string) bool { return s == "" })
}
