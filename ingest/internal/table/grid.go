package table

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"clearai/ingest/event"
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
	g := grid{layout: layOut(lines, l), legend: l, heading: heading}
	if g.title < 0 && !slices.Contains(g.roles, roleID) || len(g.statuses) == 0 && !slices.Contains(g.roles, roleEvidence) || g.isTally() {
		return nil
	}
	g.above = make([]string, len(g.names))
	if _, defined := l["-"]; !defined && g.hasPlus(lines) {
		g.legend = maps.Clone(l)
		g.legend["-"] = event.RowMissing
	}
	var rows []event.Row
	for _, line := range lines[1:] {
		if !g.isSection(line) {
			rows = append(rows, g.rowsOf(line)...)
		}
	}
	return rows
}

// withoutCaption drops the lines above the header that hold at most a title.
func withoutCaption(lines []tableLine) []tableLine {
	filled := func(t tableLine) int {
		return len(slices.DeleteFunc(slices.Clone(t.cells), func(c string) bool { return c == "" }))
	}
	for i, line := range lines[:min(len(lines), 4)] {
		if filled(line) > 1 {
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
	return g.title >= 0 && g.roles[0] == roleStatus && among(" count counts total number rows % 数量 数目 个数 计数 占比 ", canonical(g.names[g.title]))
}

// hasPlus reports whether the table writes + for yes, so that - means no.
func (g *grid) hasPlus(lines []tableLine) bool {
	return slices.ContainsFunc(lines, func(t tableLine) bool {
		return slices.ContainsFunc(g.statuses, func(i int) bool { return t.cell(i) == "+" })
	})
}

// isSection notes a line that repeats the header or holds only a bold name.
func (g *grid) isSection(line tableLine) bool {
	first := line.cell(0)
	repeats, empty := len(g.statuses) > 0, true
	for _, i := range g.statuses {
		repeats = repeats && g.names[i] != "" && strings.EqualFold(plain(line.cell(i)), g.names[i])
	}
	for i := 1; i < len(line.cells); i++ {
		empty = empty && line.cells[i] == ""
	}
	if !repeats && (!empty || !strings.HasPrefix(first, "**") || !strings.HasSuffix(first, "**")) {
		return false
	}
	if name := plain(first); !strings.EqualFold(name, g.names[0]) {
		g.section = name
	}
	return true
}

// rowsOf returns a line's row, or one for each status column of a grid.
func (g *grid) rowsOf(line tableLine) []event.Row {
	cells, group := g.cellsOf(line)
	base, filled := newRow(line.number, cells, g.legend)
	if !filled || base.Title == "" {
		return nil
	}
	base.Group = group
	if len(g.statuses) == 0 {
		base.RawStatus, base.Status = listed, event.RowImplemented
		if len(base.Anchors) == 0 {
			base.RawStatus, base.Status = "", event.RowUnknown
		}
		return []event.Row{base}
	}
	rows := make([]event.Row, len(g.statuses))
	for n, i := range g.statuses {
		row := base
		row.RawStatus = plain(line.cell(i))
		row.Status = g.legend.status(row.RawStatus)
		if len(g.statuses) > 1 {
			row.Title += " (" + g.names[i] + ")"
			if row.ID != "" {
				row.ID += " (" + g.names[i] + ")"
			}
		}
		rows[n] = row
	}
	return rows
}

// cellsOf returns a line's values other than its statuses, and its group.
func (g *grid) cellsOf(line tableLine) (cells []cell, group string) {
	groups := []string{g.heading, g.section}
	for i, r := range g.roles {
		c := cell{name: cmp.Or(keyOf(g.names[i]), "column"), role: r, text: plain(line.cell(i))}
		switch {
		case r == roleStatus:
			// A soul map's last column holds both the tests and the status.
			if code := withCode(line.cell(i)); containsAny(canonical(g.names[i]), "test", "测试", "evidence", "证据") && strings.Contains(code, "`") {
				cells = append(cells, cell{name: c.name, role: roleTest, text: c.text, code: onlyCode(code)})
			}
			continue
		case r == roleGroup || i == 0 && i < g.title && r == roleOther:
			g.above[i] = cmp.Or(c.text, g.above[i])
			groups = append(groups, g.above[i])
			continue
		case r == roleCode || r == roleTest || r == roleDoc || r == roleEvidence:
			if c.code = withCode(line.cell(i)); len(c.text) < 16 && g.legend.recognise(c.text) != "" && !strings.ContainsAny(c.text, "./") {
				c.role = roleOther // a tick under "Tests"
			}
		}
		cells = append(cells, c)
	}
	return cells, joinGroups(groups)
}

// onlyCode keeps the segments of a cell that hold code.
func onlyCode(code string) string {
	return strings.Join(slices.DeleteFunc(segments(code), func(s string) bool { return !strings.Contains(s, "`") }), "\n")
}

func joinGroups(groups []string) string {
	return strings.Join(slices.DeleteFunc(groups, func(g string) bool { return g == "" }), " › ")
}
