package table

import (
	"cmp"
	"slices"

	"clearai/ingest/event"
)

// rowLists are the keys under which rows are listed: ours, then ClearAI's.
var rowLists = []string{"rows", "mechanisms", "features", "entries", "items"}

// readTree reads a JSON or YAML table. The shape is told from the fields, and
// those that mean nothing to us are kept.
func (d *document) readTree(root node) error {
	rows, found := root, root.isList
	for _, key := range rowLists {
		if list, ok := root.get(key); ok && !found {
			rows, found = list, true
		}
	}
	if !found {
		return &problem{1, `it has no list of "rows" or "mechanisms"`}
	}
	d.ours = rows.key == "rows" || rows.key == "mechanisms"
	if rows.text != "" {
		return &problem{rows.line, `"` + rows.key + `" must be a list of rows`}
	}
	for _, member := range root.children {
		if root.isMap && member.key != rows.key {
			for _, c := range flatten(member) {
				d.Fields = append(d.Fields, event.Field{Name: c.name, Value: c.text})
			}
		}
	}
	if title, ok := root.get("title"); ok {
		d.Title = title.String()
	}
	for _, item := range rows.children {
		d.readTreeRow(item)
	}
	return nil
}

func (d *document) readTreeRow(item node) {
	if !item.isMap {
		if item.String() != "" {
			d.report(item.line, "this row is left out: it must have keys such as id, title and status")
		}
		return
	}
	var cells []cell
	if item.key != "" { // rows may be keyed by their ids
		cells = append(cells, cell{name: "id", role: roleID, text: item.key})
	}
	for _, member := range item.children {
		cells = append(cells, flatten(member)...)
	}
	// The order of keys means nothing, but anchors read best as code, tests, docs.
	rank := func(c cell) int { return slices.Index([]role{roleCode, roleTest, roleDoc}, c.role) }
	slices.SortStableFunc(cells, func(a, b cell) int { return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(a.name, b.name)) })
	row, filled := newRow(item.line, cells, nil)
	switch {
	case !filled:
		return
	case row.Title == "":
		d.report(item.line, "this row is left out: it has no id and no title")
		return
	case !slices.ContainsFunc(cells, func(c cell) bool { return c.role == roleStatus }):
		d.report(item.line, `this row has no "status" key, so its status is unknown`)
	}
	d.Rows = append(d.Rows, row)
}

// flatten gives a member as one value, or a map as one for each of its keys,
// named like source.code.
func flatten(member node) []cell {
	if !member.isMap || keyRole(member.key) == roleMismatch {
		return []cell{{name: member.key, role: keyRole(member.key), text: member.String()}}
	}
	var cells []cell
	for _, child := range member.children {
		c := cell{name: member.key + "." + child.key, text: child.String()}
		if r := keyRole(child.key); among(" source anchors cite cites evidence ", member.key) && !slices.Contains([]role{roleID, roleTitle, roleStatus, roleGroup}, r) {
			c.role = r
		}
		cells = append(cells, c)
	}
	return cells
}
