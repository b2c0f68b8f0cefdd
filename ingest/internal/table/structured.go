package table

import (
	"cmp"
	"fmt"
	"slices"

	"clearai/ingest/event"
	"clearai/ingest/plaintext"
)

// rowLists are the keys under which rows are listed: ours, then ClearAI's.
var rowLists = []string{"rows", "mechanisms", "features", "entries", "items"}

var errNoRows = &problem{1, `it has no list of "rows", no list of items with a status, and no map from item to status`}

// standIns are the keys that give a row its status or its title when it has no
// key for that, in the order in which they are tried.
var standIns = []struct {
	role role
	keys []string
}{
	{roleStatus, []string{"passes", "passing", "passed", "pass", "implemented", "done", "completed", "complete", "supported", "result"}},
	{roleTitle, []string{"description", "summary", "text", "content", "task", "story", "requirement", "item", "label"}},
}

// readTree reads a JSON table, or a YAML table of any number of documents. The
// shape is told from the fields, and those that mean nothing to us are kept.
func (d *document) readTree(text string) error {
	parse := parseYAML
	if d.form == formJSON {
		parse = parseJSON
	}
	documents, err := parse(text)
	if err != nil {
		return err
	}
	found := false
	for _, root := range documents {
		rows, listed := root, root.isList
		for _, key := range rowLists {
			if list, ok := root.get(key); ok && !listed && !isRow(root) {
				rows, listed = list, true
			}
		}
		if listed && rows.text != "" {
			return &problem{rows.line, `"` + rows.key + `" must be a list of rows`}
		}
		d.ours = d.ours || rows.key == "rows" || rows.key == "mechanisms"
		d.strict = d.strict || rows.key == "rows"
		if title, ok := root.get("title"); ok && !isRow(root) {
			d.Title = cmp.Or(d.Title, title.String())
		}
		switch {
		case listed:
			found = true
			d.readListed(rows, "")
			d.keepFields(root, func(member node) bool { return member.key != rows.key })
		case isRow(root) && len(documents) > 1:
			d.readTreeRow(root, "")
		default:
			d.search(root, "")
			d.keepFields(root, func(member node) bool { return member.text != "" && !isStatusOfItem(member) })
		}
	}
	if !found && len(d.Rows) == 0 {
		return errNoRows
	}
	return nil
}

// keepFields takes some members of a document as the table's own fields.
func (d *document) keepFields(root node, keep func(member node) bool) {
	for _, member := range root.children {
		if root.isMap && keep(member) {
			for _, c := range flatten(member) {
				d.Fields = append(d.Fields, event.Field{Name: c.name, Value: c.text})
			}
		}
	}
}

// readListed reads a list or a map in which every member is meant as a row, or as a group of rows.
func (d *document) readListed(rows node, group string) {
	for _, item := range rows.children {
		switch {
		case item.isList:
			d.readListed(item, joinGroups([]string{group, item.name}))
		case item.isMap && !isRow(item) && d.search(item, joinGroups([]string{group, nameOf(item)})):
		case item.isMap:
			d.readTreeRow(item, group)
		case item.name != "":
			d.readItemStatus(item, group)
		case item.text != "":
			d.report(item.line, "this row is left out: it must have keys such as id, title and status")
		}
	}
}

// search finds the rows in a value of a shape that is not ours, by their
// statuses. It reports whether there were any.
func (d *document) search(n node, group string) bool {
	before := len(d.Rows)
	mapsItems := mapsItemsToStatuses(n)
	listsRows := n.isList && slices.ContainsFunc(n.children, isRow)
	for _, child := range n.children {
		switch {
		case isRow(child), listsRows && child.isMap:
			d.readTreeRow(child, group)
		case child.isMap, child.isList:
			d.search(child, joinGroups([]string{group, nameOf(child)}))
		case mapsItems && keyRole(child.key) == roleOther, mapsItems && isStatusOfItem(child):
			d.readItemStatus(child, group)
		}
	}
	return len(d.Rows) > before
}

// nameOf names the group that a value's rows are in.
func nameOf(n node) string {
	for _, child := range n.children {
		if keyRole(child.key) == roleTitle && child.text != "" && !isStatusOfItem(child) {
			return child.text
		}
	}
	return n.name
}

// isRow reports whether a value is a map with a status of its own.
func isRow(n node) bool {
	return n.isMap && slices.ContainsFunc(n.children, func(c node) bool {
		return c.text != "" && (keyRole(c.key) == roleStatus || slices.Contains(standIns[0].keys, c.key))
	}) && (n.name != "" || slices.ContainsFunc(n.children, namesRow)) && !mapsItemsToStatuses(n)
}

func namesRow(member node) bool {
	r := keyRole(member.key)
	return r == roleID || r == roleTitle || slices.Contains(standIns[1].keys, member.key)
}

// maxStatus is the length of the longest text that is taken for a status
// where no key or header says that it is one.
const maxStatus = 40

func isStatusOfItem(n node) bool {
	return n.name != "" && n.text != "" && len(n.text) <= maxStatus && legend(nil).recognise(n.text) != ""
}

// mapsItemsToStatuses reports whether at least half of a map's plain values are
// statuses. One whose keys describe a single row does not, whatever its values.
func mapsItemsToStatuses(n node) bool {
	values, statuses := 0, 0
	for _, child := range n.children {
		switch r := keyRole(child.key); {
		case child.text == "":
		case r == roleID, slices.Contains(standIns[0].keys, child.key):
			return false
		case r == roleStatus && len(n.children) <= fewKeys:
			return false
		case isStatusOfItem(child):
			values, statuses = values+1, statuses+1
		case r != roleTitle:
			values++
		}
	}
	return statuses > 0 && 2*statuses >= values
}

// fewKeys is how many keys a row may have for "status" to be surely its own,
// and not an item of that name.
const fewKeys = 20

// readItemStatus reads one member of a map from item to status.
func (d *document) readItemStatus(item node, group string) {
	d.addRow(item.line, []cell{{role: roleID, text: item.name}, {role: roleStatus, text: item.text}}, group)
}

func (d *document) readTreeRow(item node, group string) {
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
	for _, s := range standIns {
		for _, key := range s.keys {
			if i := slices.IndexFunc(cells, func(c cell) bool { return c.name == key }); i >= 0 && !hasRole(cells, s.role) {
				cells[i].role = s.role
			}
		}
	}
	d.addRow(item.line, cells, group)
}

func hasRole(cells []cell, r role) bool {
	return slices.ContainsFunc(cells, func(c cell) bool { return c.role == r })
}

func (d *document) addRow(line int, cells []cell, group string) {
	row, filled := newRow(line, cells, nil)
	switch {
	case !filled:
		return
	case row.Title == "":
		d.report(line, "this row is left out: it has no id and no title")
		return
	case !hasRole(cells, roleStatus):
		d.report(line, `this row has no "status" key, so its status is unknown`)
	case d.strict && row.Status == event.RowUnknown && legend(nil).recognise(row.RawStatus) == "":
		at := cells[slices.IndexFunc(cells, func(c cell) bool { return c.role == roleStatus })].line
		d.report(cmp.Or(at, line), fmt.Sprintf("the status %.60q is not understood; write implemented, partial, design-only, missing, removed or unknown", row.RawStatus))
	}
	row.Group = cmp.Or(row.Group, group)
	d.Rows = append(d.Rows, row)
}

// flatten gives a member as one value, or a map as one for each of its keys,
// named like source.code.
func flatten(member node) []cell {
	if !member.isMap || keyRole(member.key) == roleMismatch {
		return []cell{{name: member.key, role: keyRole(member.key), text: member.String(), line: member.line}}
	}
	var cells []cell
	for _, child := range member.children {
		c := cell{name: member.key + "." + child.key, text: child.String()}
		if r := keyRole(child.key); plaintext.Words("source anchors cite cites evidence").Has(member.key) && !slices.Contains([]role{roleID, roleTitle, roleStatus, roleGroup}, r) {
			c.role = r
		}
		cells = append(cells, c)
	}
	return cells
}
