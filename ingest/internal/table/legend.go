package table

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"clearai/ingest/plaintext"
)

// definition is a mark and the words that explain it.
type definition struct{ mark, meaning string }

// findLegend reads what a page says that its marks mean, and returns the
// blocks that are no part of the legend.
func findLegend(blocks []block) (legend, []block) {
	l := legend{}
	var rest []block
	announced := false // by the block before
	for i := 0; i < len(blocks); {
		n := 1
		for blocks[i].kind == blockItem && i+n < len(blocks) && blocks[i+n].kind == blockItem {
			n++
		}
		run, text := blocks[i:i+n], blocks[i].text
		var definitions []definition
		for _, b := range run {
			definitions = append(definitions, definitionsIn(b)...)
		}
		sure := announced || announcesLegend(text) || run[0].kind == blockTable
		isLegend := l.learn(definitions, sure)
		if !isLegend || run[0].kind == blockHeading || len(definitions) < n {
			rest = append(rest, run...)
		}
		announced = run[0].kind != blockItem && announcesLegend(text)
		i += n
	}
	return l, rest
}

func announcesLegend(text string) bool {
	text = canonical(text)
	return plaintext.ContainsAny(text, "legend", "key:", "status key", "symbols", " means ", "图例", "状态说明", "状态定义", "状态标记", "状态约定", "符号", "标记说明")
}

// learn adds definitions if they are a legend. Unless the page says that they
// are, each must be a status and nothing more: "✅ Login fixed" defines no mark.
func (l legend) learn(definitions []definition, sure bool) bool {
	learned, seen := legend{}, map[string]bool{}
	for _, d := range definitions {
		mark, meaning := canonical(d.mark), canonical(d.meaning)
		// The first words name the status; any others only explain it.
		head, _, _ := strings.Cut(strings.NewReplacer(":", ",", " - ", ",", "—", ",", ";", ",").Replace(strings.TrimLeft(meaning, " :=-—–")), ",")
		status := statusOfWords(head)
		if status == "" && sure {
			status = statusOfWords(meaning)
		}
		if seen[mark] || !sure && (status == "" || len(strings.Fields(head)) > 3 || len(head) > 24) {
			return false
		}
		seen[mark] = true
		if status != "" {
			learned[mark] = status
		}
	}
	if len(learned) == 0 || !sure && len(learned) < 2 {
		return false
	}
	for mark, status := range learned {
		// A status word keeps its own meaning, however the page explains it.
		if _, defined := l[mark]; !defined && (statusOfWords(mark) == "" || len(mark) == 1) {
			l[mark] = status
		}
	}
	return true
}

func definitionsIn(b block) (list []definition) {
	if b.kind == blockTable {
		if isLegendTable(b.rows[0]) {
			for _, row := range b.rows[1:] {
				list = append(list, definition{plain(row.cell(0)), plain(row.cell(1)) + ", " + plain(row.cell(2))})
			}
		}
		return list
	}
	text := strings.ReplaceAll(b.text, "\n", " ")
	from := 0
	for i := 0; i < len(text); {
		mark, size := markAt(text, i)
		if mark != "" {
			if n := len(list); n > 0 {
				list[n-1].meaning = plain(text[from:i])
			}
			list = append(list, definition{mark: mark})
			from = i + size
		}
		i += size
	}
	if n := len(list); n > 0 {
		list[n-1].meaning = plain(text[from:])
	}
	return list
}

// markAt returns the mark at text[i], if any, and how far to go on. A mark is
// a symbol, or a short code or a letter that a word such as "means" follows.
func markAt(text string, i int) (string, int) {
	r, size := utf8.DecodeRuneInString(text[i:])
	if isMark(r) {
		return string(r), size
	}
	links := []string{"=", "means", "表示"}
	switch {
	case r == '`' && enclosed(text[i:]) > 0:
		size = enclosed(text[i:])
		links = append(links, ":", "：", "-", "—")
	case unicode.IsSpace(r) || i > 0 && text[i-1] != ' ':
		return "", size
	}
	mark := strings.Trim(text[i:i+size], "`")
	after := strings.TrimLeft(text[i+size:], " ")
	first, _ := utf8.DecodeRuneInString(mark)
	if isMark(first) {
		return string(first), 1 + utf8.RuneLen(first)
	}
	if len(mark) <= 4 && slices.ContainsFunc(links, func(link string) bool { return strings.HasPrefix(after, link) }) {
		return mark, size
	}
	return "", size
}

func isLegendTable(header tableLine) bool {
	first, second := canonical(plain(header.cell(0))), canonical(plain(header.cell(1)))
	return len(header.cells) <= 3 && plaintext.Words("symbol icon mark marker emoji legend status state 符号 图标 标记 图例 状态").Has(first) &&
		plaintext.Words("meaning description definition status means 含义 说明 定义 描述 意义 状态").Has(second)
}
