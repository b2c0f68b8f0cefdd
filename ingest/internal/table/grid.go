package table

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"clearai/ingest/event"
	"clearai/ingest/plaintext"
)

// listed is the raw status of a row in a record of evidence, where being
// listed is the claim.
const listed = "(listed)"

// grid reads the rows of one pipe table.
type grid struct {
	layout
	legend  legend
	heading string
	section string   // from a row inside the table that only names a group
	above   []string // the last value of each column, for cells that continue it
}

// readGrid returns a table's rows, or none when it is no status table.
func readGrid(lines []tableLine, heading string, l legend) []event.Row {
	lines = withoutCaption(lines)
	// A table that writes + for yes means no by -.
	if _, defined := l["-"]; !defined && slices.ContainsFunc(lines[1:], func(t tableLine) bool { return slices.Contains(t.cells[min(1, len(t.cells)):], "+") }) {
		l = maps.Clone(l)
		l["-"] = event.RowMissing
	}
	g := grid{layout: layOut(lines, l), legend: l, heading: heading}
	if g.title < 0 && !slices.Contains(g.roles, roleID) || len(g.statuses) == 0 && !slices.Contains(g.roles, roleEvidence) || g.isTally() {
		return nil
	}
	g.above = make([]string, len(g.names))
	var body []bodyLine
	for _, line := range lines[1:] {
		if !g.isSection(line) {
			cells, group := g.cellsOf(line)
			body = append(body, bodyLine{line, cells, group})
		}
	}
	g.tellApart(body)
	var rows []event.Row
	for _, line := range body {
		rows = append(rows, g.rowsOf(line)...)
	}
	return rows
}

// bodyLine is a line of the table, with a value for each column.
type bodyLine struct {
	tableLine
	values []cell
	group  string
}

// tellApart completes the titles that repeat, with the describing cells in
// which those lines differ: "index v1" and "index v2".
func (g *grid) tellApart(body []bodyLine) {
	if g.title < 0 || slices.Contains(g.roles, roleID) {
		return
	}
	for column, r := range g.roles {
		if r != roleDescribing || isRemark(g.names[column]) { // a description is too long for a title
			continue
		}
		namesakes := map[string][]*cell{}
		for _, line := range body {
			name := line.group
			for _, c := range line.values {
				if c.role == roleTitle || c.role == roleQualifier {
					name += "\x00" + c.text
				}
			}
			namesakes[name] = append(namesakes[name], &line.values[column])
		}
		for _, cells := range namesakes {
			if slices.ContainsFunc(cells, func(c *cell) bool { return c.text != cells[0].text }) {
				for _, c := range cells {
					c.role = roleQualifier
				}
			}
		}
	}
}

// withoutCaption drops the lines above the header that hold at most a title.
func withoutCaption(lines []tableLine) []tableLine {
	for i, line := range lines[:min(len(lines), 4)] {
		if line.filled() > 1 {
			if namesStatus(line) {
				return lines[i:]
			}
			break
		}
	}
	return lines
}

func namesStatus(header tableLine) bool {
	return slices.ContainsFunc(header.cells, func(c string) bool { return len(c) < 30 && headerRole(canonical(plain(c))) == roleStatus })
}

// isTally reports whether the table only counts the rows of each status.
func (g *grid) isTally() bool {
	return g.title >= 0 && g.roles[0] == roleStatus && plaintext.Words("count counts total number rows % 数量 数目 个数 计数 占比").Has(canonical(g.names[g.title]))
}

// isSection notes a line that repeats the header or holds only a name: in bold
// or, in a grid, as a link.
func (g *grid) isSection(line tableLine) bool {
	first := line.cell(0)
	repeats, empty := len(g.statuses) > 0, true
	for _, i := range g.statuses {
		repeats = repeats && g.names[i] != "" && strings.EqualFold(plain(line.cell(i)), g.names[i])
	}
	for i := 1; i < len(line.cells); i++ {
		empty = empty && line.cells[i] == ""
	}
	isBold := strings.HasPrefix(first, "**") && strings.HasSuffix(first, "**")
	isLink := len(g.statuses) > 1 && strings.HasPrefix(first, "[") && strings.HasSuffix(first, ")")
	if !repeats && (!empty || !isBold && !isLink) {
		return false
	}
	if name := plain(first); !strings.EqualFold(name, g.names[0]) {
		g.section = name
	}
	return true
}

// rowsOf returns a line's row, or one for each status column of a grid.
func (g *grid) rowsOf(line bodyLine) []event.Row {
	base, filled := newRow(line.number, line.values, g.legend)
	if !filled || base.Title == "" {
		return nil
	}
	base.Group = line.group
	hasEvidence := len(base.Anchors) > 0
	for i, c := range line.values {
		if c.code == "" { // a link is an anchor in whichever column it stands
			base.Anchors = withLinks(base.Anchors, line.cell(i))
		}
	}
	if len(g.statuses) == 0 {
		base.RawStatus, base.Status = listed, event.RowImplemented
		if !hasEvidence {
			base.RawStatus, base.Status = "", event.RowUnknown
		}
		return []event.Row{base}
	}
	rows := make([]event.Row, len(g.statuses))
	for n, i := range g.statuses {
		row := base
		row.RawStatus = plain(withoutStruck(line.cell(i)))
		row.Status = g.legend.status(row.RawStatus)
		if len(g.statuses) > 1 {
			row.Column = g.names[i]
			for _, name := range []*string{&row.ID, &row.Title, &row.Feature} {
				if *name != "" {
					*name += " (" + g.names[i] + ")"
				}
			}
		}
		rows[n] = row
	}
	return rows
}

// withoutStruck leaves out what is struck through, which is a status that no longer holds.
func withoutStruck(markdown string) string {
	before, rest, _ := strings.Cut(markdown, "~~")
	_, after, isClosed := strings.Cut(rest, "~~")
	if !isClosed {
		return markdown
	}
	return before + withoutStruck(after)
}

// cellsOf returns a value for each column of a line, and its group. Statuses
// and groups are no values of the row, and get roleNone.
func (g *grid) cellsOf(line tableLine) (cells []cell, group string) {
	groups := []string{g.heading, g.section}
	for i, r := range g.roles {
		c := cell{name: g.keys[i], role: r, text: plain(line.cell(i)), markdown: line.cell(i)}
		switch {
		case r == roleStatus:
			c.role = roleNone
			// A soul map's last column holds both the tests and the status.
			if plaintext.ContainsAny(c.name, "test", "测试", "evidence", "证据") && strings.Contains(withCode(c.markdown), "`") {
				c.role = roleTest
				c.code = onlyCode(withCode(c.markdown))
			}
		case r == roleGroup || i == 0 && i < g.title && r == roleOther && !isRemark(g.names[i]):
			g.above[i] = cmp.Or(c.text, g.above[i])
			groups = append(groups, g.above[i])
			c.role = roleNone
		case r == roleCode || r == roleTest || r == roleDoc || r == roleEvidence:
			c.code = withCode(c.markdown)
			if len(c.text) < 16 && g.legend.recognise(c.text) != "" && !strings.ContainsAny(c.code, "./") {
				c.role, c.code = roleOther, "" // a tick under "Tests"
			}
		}
		cells = append(cells, c)
	}
	if g.title >= 0 {
		g.completeTitle(cells)
	}
	return cells, joinGroups(groups)
}

// completeTitle fills an empty title. Beside a sub-feature it continues the one
// above, as a merged cell does; beside a group, the line is about the group itself.
func (g *grid) completeTitle(cells []cell) {
	title := &cells[g.title]
	isFiner := g.title+1 < len(cells) && cells[g.title+1].text != "" && (g.roles[g.title+1] == roleQualifier || g.roles[g.title+1] == roleDescribing)
	hasStatus := slices.ContainsFunc(g.statuses, func(i int) bool { return cells[i].text != "" })
	switch {
	case title.text != "":
		g.above[g.title] = title.text
	case !hasStatus || slices.Contains(g.roles, roleID):
	case isFiner:
		title.text = g.above[g.title]
	case g.title > 0 && cells[g.title-1].role == roleNone && g.roles[g.title-1] != roleStatus:
		title.text = cells[g.title-1].text
	}
}

// onlyCode keeps the segments of a cell that hold code.
func onlyCode(code string) string {
	return strings.Join(slices.DeleteFunc(segments(code), func(s string) bool { return !strings.Contains(s, "`") }), "\n")
}

func joinGroups(groups []string) string {
	return strings.Join(slices.DeleteFunc(groups, func(g string) bool { return g == "" }), " › ")
}
