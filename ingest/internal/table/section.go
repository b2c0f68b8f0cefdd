package table

import (
	"slices"
	"strings"

	"clearai/ingest/event"
	"clearai/ingest/plaintext"
)

// readSection reads a heading that is itself a row: an entry in the detail of
// a generated page, or a numbered section of a verification record.
func (p *page) readSection(heading block, after []block) {
	if id, title, ok := strings.Cut(heading.text, " · "); ok && strings.HasPrefix(id, "`") {
		cells := []cell{{role: roleID, text: plain(id)}, {name: "title", role: roleTitle, text: title}}
		for _, b := range after {
			if b.kind == blockHeading {
				break
			}
			cells = append(cells, labelledValues(b.text)...)
		}
		row, _ := newRow(heading.line, cells, p.legend)
		p.restated = append(p.restated, row)
		return
	}
	end := strings.IndexFunc(p.heading, func(r rune) bool { return r > 'z' || !plaintext.IsWordByte(byte(r)) })
	if end > 1 && p.heading[0] == 'R' && strings.Trim(strings.TrimRight(p.heading[1:end], "abcdefgh"), "0123456789") == "" && p.heading[1] <= '9' {
		p.sections = appendTitled(p.sections, event.Row{
			ID: p.heading[:end], Title: strings.TrimLeft(p.heading[end:], " .:：、-—–·"),
			Line: heading.line, RawStatus: listed, Status: event.RowImplemented,
		})
	}
}

// labelledValues reads "**Label**: value · **Label**: value". The values are
// those of a JSON table, and so are no Markdown.
func labelledValues(text string) (cells []cell) {
	text, ok := strings.CutPrefix(text, "**")
	if !ok {
		return nil
	}
	for part := range strings.SplitSeq(text, " · **") {
		label, value, _ := strings.Cut(part, "**")
		trimmed := strings.TrimLeft(value, ":：")
		if n := len(cells); trimmed == value && n > 0 { // bold words inside a value
			cells[n-1].text += " · **" + part
			continue
		}
		key := keyOf(label)
		cells = append(cells, cell{name: key, role: keyRole(key), text: strings.TrimSpace(trimmed)})
	}
	return cells
}

// addDetails completes the rows of a generated page's summary, which has only
// the first anchor and no mismatch, from the entries below it.
func (d *document) addDetails(entries []event.Row) {
	entries = slices.DeleteFunc(entries, func(e event.Row) bool { return e.RawStatus == "" })
	byID := map[string]event.Row{}
	for _, e := range entries {
		byID[e.ID] = e
	}
	for i := range d.Rows {
		row := &d.Rows[i]
		if e, ok := byID[row.ID]; ok {
			row.Title = plain(row.Title)
			row.Group = e.Group
			row.Anchors, row.Mismatch, row.Fields = e.Anchors, e.Mismatch, e.Fields
		}
	}
	d.Restated = entries
}
