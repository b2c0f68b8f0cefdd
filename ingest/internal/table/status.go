package table

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"clearai/ingest/event"
)

// canonical removes the differences of case, width, spacing and emoji style.
func canonical(s string) string {
	s = strings.Map(func(r rune) rune {
		switch r {
		case '\uFE0F', '\uFE0E', '\u200B', '\uFEFF', '`', '*':
			return -1
		case '’':
			return '\''
		}
		return unicode.ToLower(r)
	}, norm.NFKC.String(s))
	return strings.Join(strings.Fields(s), " ")
}

// legend holds what a file says that its own marks mean, by canonical mark.
type legend map[string]string

// status normalises a cell. The file's legend comes first, then words, then symbols.
func (l legend) status(cell string) string { return cmp.Or(l.recognise(cell), event.RowUnknown) }

// recognise is status, but returns "" for a cell that says nothing known.
func (l legend) recognise(cell string) string {
	cell = canonical(cell)
	if status, ok := l[cell]; ok {
		return status
	}
	status := cmp.Or(statusOfWords(cell), l.statusOfMarks(cell), vocabulary().signs[cell])
	switch {
	case status == event.RowImplemented && strings.HasPrefix(cell, "[ ]"): // a box that is not ticked
		return event.RowMissing
	case status == event.RowImplemented && strings.HasSuffix(cell, "?"):
		return ""
	case status == "" && strings.HasSuffix(cell, "%"):
		return statusOfShare(cell)
	}
	return status
}

func (l legend) statusOfMarks(cell string) string {
	var found []string
	for _, r := range cell {
		if !isMark(r) {
			continue
		}
		if status := cmp.Or(l[string(r)], vocabulary().signs[string(r)]); status != "" {
			found = append(found, status)
		}
	}
	return combine(found)
}

func isMark(r rune) bool {
	return unicode.Is(unicode.So, r) && r != utf8.RuneError && r != '°' || r == '√' || r == '×'
}

// statusOfWords reads canonical text. A remark in brackets does not change the
// words before it, unless it says that they hold only in part.
func statusOfWords(text string) string {
	var outside, inside []string
	depth, start := 0, 0
	describes := false // the cell opens with a description of what there is
	for i, r := range text + ";" {
		if !strings.ContainsRune(";,.。、:()—→", r) {
			continue
		}
		found := clauseStatuses(text[start:i])
		if depth > 0 {
			inside = append(inside, found...)
		} else {
			describes = describes || start == 0 && len(found) == 0 && (r == ';' || r == ',') && isDescription(text[:i])
			outside = append(outside, found...)
		}
		start = i + utf8.RuneLen(r)
		switch r {
		case '(':
			depth++
		case ')':
			depth = max(0, depth-1)
		}
	}
	status := combine(outside)
	if status == event.RowImplemented && slices.Contains(inside, event.RowPartial) ||
		describes && (status == event.RowMissing || status == event.RowDesignOnly) { // "list view; editing pending"
		return event.RowPartial
	}
	return cmp.Or(status, combine(inside))
}

func isDescription(clause string) bool {
	return (strings.Contains(clause, " ") || !isASCII(clause) && utf8.RuneCountInString(clause) > 3) && !strings.ContainsFunc(clause, isMark)
}

// combine gives one status to a cell that states several: one that is both
// done and not done is partial.
func combine(found []string) string {
	has := func(status string) bool { return slices.Contains(found, status) }
	someDone, someUndone := has(event.RowImplemented) || has(unclear), has(event.RowMissing) || has(event.RowDesignOnly)
	first := slices.IndexFunc(found, func(status string) bool { return status != unclear })
	switch {
	case first < 0:
		return ""
	case found[first] == event.RowRemoved:
		return event.RowRemoved
	case has(event.RowPartial), someDone && someUndone:
		return event.RowPartial
	}
	return found[first]
}

// enforcementOf normalises how strongly a promise is enforced.
func enforcementOf(cell string) string {
	switch word := strings.ReplaceAll(keyOf(cell), "_", "-"); word {
	case "hard-boundary", "enforced", "硬边界", "强制":
		return "hard"
	case "soft", "建议":
		return "advisory"
	case "原生":
		return "native"
	case "仅提示词":
		return "prompt-only"
	case "废弃":
		return "deprecated"
	default:
		return word
	}
}

// yesOrNo normalises a boolean; it returns "" for anything else.
func yesOrNo(cell string) string {
	switch canonical(cell) {
	case "true", "yes", "y", "是":
		return "yes"
	case "false", "no", "n", "否":
		return "no"
	}
	return ""
}

// isNothing reports whether a cell is one of the ways to write "none".
func isNothing(cell string) bool {
	switch strings.Trim(canonical(cell), "-—–/.。 ") {
	case "", "none", "null", "n/a", "na", "no", "false", "无", "暂无", "否":
		return true
	}
	return false
}
