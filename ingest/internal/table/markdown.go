package table

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"clearai/ingest/event"
	"clearai/ingest/plaintext"
)

// page collects the rows of each kind that a Markdown page may hold.
type page struct {
	legend   legend
	title    string
	heading  string
	headings [7]string       // by level
	repeated map[string]bool // the headings that occur more than once
	// outer holds the line of each heading and, for a repeated one, those above it.
	outer   []outerHeading
	parents []block // the list items above the current one

	// stated rows have a status of their own, in a table or a check box. The
	// other kinds are guesses from a page's shape, and count only without those.
	stated, evidence, gaps, marked, sections, restated []event.Row
	// knownGaps says that a heading names the status of the bullets below it.
	knownGaps bool
}

func (d *document) readMarkdown(text string) error {
	l, blocks := findLegend(splitBlocks(withInlineLinks(text)))
	p := page{legend: l, repeated: repeatedHeadings(blocks)}
	d.Markdown = true
	for i, b := range blocks {
		switch b.kind {
		case blockHeading:
			p.enter(b)
			if b.level == 1 && p.title == "" {
				p.title = p.heading
				d.Title = p.heading
			}
			p.readSection(b, blocks[i+1:])
		case blockTable:
			p.readTable(b)
			d.statusColumn = d.statusColumn || namesStatus(b.rows[0])
		case blockItem:
			p.readItem(b)
		default:
			d.Generated = d.Generated || i < 4 && saysGenerated(canonical(b.text))
		}
		if len(p.stated)+len(p.evidence) > maxRows {
			return errTooManyRows
		}
	}
	if namesGaps(canonical(d.Title)) {
		p.stated = append(p.stated, p.gaps...)
		p.knownGaps = true
	}
	if !p.knownGaps {
		p.gaps = nil
	}
	for _, rows := range [][]event.Row{p.stated, p.evidence, p.marked, p.gaps, p.sections} {
		if len(d.Rows) == 0 {
			d.Rows = rows
		}
	}
	if len(d.Rows) == 0 {
		return &problem{1, "it has no table with a status column (such as Status or 状态), no checklist and no list of known gaps"}
	}
	slices.SortStableFunc(d.Rows, func(a, b event.Row) int { return cmp.Compare(a.Line, b.Line) })
	p.addOuterHeadings(d.Rows)
	d.addDetails(p.restated)
	return nil
}

func saysGenerated(text string) bool {
	return plaintext.ContainsAny(text, "generated", "生成") && plaintext.ContainsAny(text, ".json", ".yaml", ".yml")
}

func namesGaps(title string) bool {
	return plaintext.ContainsAny(title, "known gap", "known-gap", "known issue", "known limit", "已知缺口", "已知问题", "已知限制", "已知差距")
}

func (p *page) enter(heading block) {
	p.heading = strings.ReplaceAll(plain(heading.text), "\n", " ")
	p.parents = nil
	p.headings[heading.level] = p.heading
	clear(p.headings[heading.level+1:])
	outer := outerHeading{line: heading.line}
	if p.repeated[heading.text] && heading.level > 1 {
		outer.text = joinGroups(slices.Clone(p.headings[1:heading.level]))
		outer.text = strings.TrimPrefix(outer.text, p.title+" › ")
	}
	p.outer = append(p.outer, outer)
}

type outerHeading struct {
	line int
	text string
}

func repeatedHeadings(blocks []block) map[string]bool {
	repeated := map[string]bool{}
	for _, b := range blocks {
		if b.kind == blockHeading {
			_, seen := repeated[b.text]
			repeated[b.text] = seen
		}
	}
	return repeated
}

// addOuterHeadings tells "Files" under "Linux" from "Files" under "Windows".
// The rows are in the order of their lines.
func (p *page) addOuterHeadings(rows []event.Row) {
	current, rest := "", p.outer
	for i := range rows {
		for len(rest) > 0 && rest[0].line < rows[i].Line {
			current, rest = rest[0].text, rest[1:]
		}
		rows[i].Outer = current
	}
}

// group names the current section. The page's title names none.
func (p *page) group() string {
	if p.heading == p.headings[1] {
		return ""
	}
	return p.heading
}

func (p *page) readTable(b block) {
	rows := readGrid(b.rows, p.group(), p.legend)
	if slices.ContainsFunc(rows, func(r event.Row) bool { return r.RawStatus == listed }) {
		p.evidence = append(p.evidence, rows...)
	} else {
		p.stated = append(p.stated, rows...)
	}
}

// maxParents bounds how many enclosing items name a row's group.
const maxParents = 8

func (p *page) readItem(b block) {
	for len(p.parents) > 0 && p.parents[len(p.parents)-1].level >= b.level {
		p.parents = p.parents[:len(p.parents)-1]
	}
	groups := []string{p.group()}
	for _, parent := range p.parents[:min(len(p.parents), maxParents)] {
		groups = append(groups, parent.text)
	}
	text := strings.ReplaceAll(b.text, "\n", " ")
	row := event.Row{Line: b.line, Group: joinGroups(groups), Anchors: withLinks(nil, text)}
	first, size := utf8.DecodeRuneInString(text)
	if box, rest, ok := checkBox(text); ok {
		text = rest
		row.Title = plain(text)
		row.RawStatus = box
		row.Status = p.legend.status(box)
		if strings.HasPrefix(text, "~~") && strings.HasSuffix(text, "~~") && row.Status != event.RowImplemented {
			row.Status = event.RowRemoved
		}
		p.stated = appendTitled(p.stated, row)
	} else if isMark(first) && p.legend.recognise(string(first)) != "" {
		text = strings.TrimLeft(text[size:], "\uFE0F ")
		row.Title = plain(text)
		row.RawStatus = string(first)
		row.Status = p.legend.status(string(first))
		p.marked = appendTitled(p.marked, row)
	} else if len(p.parents) == 0 {
		p.readGap(row, text)
	}
	title, _ := leadingBold(text)
	b.text = cmp.Or(title, plain(text))
	if len(b.text) > maxEnclosed {
		b.text = ""
	}
	p.parents = append(p.parents, b)
}

func appendTitled(rows []event.Row, row event.Row) []event.Row {
	if row.Title == "" {
		return rows
	}
	row.Fields = append(row.Fields, event.Field{Name: "title", Value: row.Title, Role: event.FieldTitle})
	return append(rows, row)
}

// checkBox splits the box off a task list's item.
func checkBox(text string) (box, rest string, ok bool) {
	inside, rest, closed := strings.Cut(strings.TrimPrefix(text, "["), "]")
	inside = strings.TrimSpace(inside)
	if !closed || text[0] != '[' || strings.IndexAny(rest, "([:") == 0 || utf8.RuneCountInString(inside) > 1 || strings.Trim(inside, "xX~/-✓✔√") != "" {
		return "", "", false
	}
	return "[" + cmp.Or(inside, " ") + "]", strings.TrimSpace(rest), true
}

// leadingBold splits off the bold words that an item opens with.
func leadingBold(text string) (title, rest string) {
	bold, rest, closed := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(text, "~~"), "**"), "**")
	if !closed || !strings.HasPrefix(strings.TrimPrefix(text, "~~"), "**") {
		return "", text
	}
	return strings.TrimRight(plain(bold), ".。:："), plain(strings.TrimPrefix(rest, "~~"))
}

// readGap reads a bullet of a known-gaps page. Its section gives the status,
// unless it is struck through, which marks a gap that has been closed.
func (p *page) readGap(row event.Row, text string) {
	section := cmp.Or(p.headings[2], p.heading)
	row.RawStatus = section
	row.Status = sectionStatus(canonical(section))
	title, rest := leadingBold(text)
	switch {
	case title != "":
		row.Title = title
		row.Fields = []event.Field{{Name: "text", Value: rest}}
	case row.Status != event.RowUnknown:
		row.Title = plain(text)
	}
	p.knownGaps = p.knownGaps || row.Status != event.RowUnknown
	if strings.HasPrefix(strings.TrimPrefix(text, "**"), "~~") {
		row.RawStatus, row.Status = "~~"+section+"~~", event.RowImplemented
	}
	p.gaps = appendTitled(p.gaps, row)
}

func sectionStatus(heading string) string {
	switch {
	case plaintext.ContainsAny(heading, "verified only", "only verified", "只验", "仅验"):
		return event.RowPartial
	case plaintext.ContainsAny(heading, "open decision", "open question", "待定", "待决"):
		return event.RowDesignOnly
	case plaintext.ContainsAny(heading, "limit", "限制", "局限"):
		return event.RowUnknown // a limit by design is neither built nor owed
	}
	return cmp.Or(statusOfWords(strings.TrimLeft(heading, "0123456789. ")), event.RowUnknown)
}
