package truth

import (
	"cmp"
	"fmt"
	"slices"

	"clearai/fold/internal/producer"
	"clearai/fold/ledger"
	"clearai/ingest/event"
)

const (
	maxID     = 120 // characters of each part of an id
	separator = " › "
)

func groupOf(r *event.Row) string {
	if r.Outer == "" {
		return r.Group
	}
	return r.Outer + separator + r.Group
}

// ids names each row, and says which names the table gave as unique ids. A row
// with no id is known by its title. Namesakes add what tells them apart: their
// title, their group, or another cell.
func (t *table) ids(b *producer.Builder) (ids []string, given []bool) {
	ids, given = make([]string, len(t.Rows)), make([]bool, len(t.Rows))
	for i, r := range t.Rows {
		ids[i], given[i] = producer.Excerpt(cmp.Or(r.ID, r.Title), maxID), r.ID != ""
	}
	for _, rows := range namesakes(ids) {
		for n, i := range rows {
			if given[i] && n > 0 && !t.Markdown {
				b.Diagnose(ledger.Ref{Source: t.source, Line: t.Rows[i].Line}, fmt.Sprintf("the id %q is used twice; both rows are kept", ids[i]))
			}
			given[i] = false
		}
	}
	t.tellApart(ids, after, func(r *event.Row) string { return onlyIf(r.ID != "" && r.Title != r.ID, r.Title) })
	t.tellApart(ids, before, groupOf)
	const mostCells = 8
	for n := range mostCells {
		t.tellApart(ids, after, func(r *event.Row) string {
			if n >= len(r.Fields) || r.Fields[n].Role == event.FieldTitle {
				return ""
			}
			return r.Fields[n].Value
		})
	}
	return numbered(ids), given
}

func before(id, part string) string { return part + separator + id }
func after(id, part string) string  { return id + separator + part }

func onlyIf(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

// tellApart adds a part to the ids of namesakes that differ in it.
func (t *table) tellApart(ids []string, add func(id, part string) string, partOf func(*event.Row) string) {
	for _, rows := range namesakes(ids) {
		first := partOf(&t.Rows[rows[0]])
		if !slices.ContainsFunc(rows, func(i int) bool { return partOf(&t.Rows[i]) != first }) {
			continue
		}
		for _, i := range rows {
			if part := partOf(&t.Rows[i]); part != "" {
				ids[i] = add(ids[i], producer.Title(part, maxID))
			}
		}
	}
}

// namesakes returns the indexes of each id that repeats, in the table's order.
func namesakes(ids []string) (groups [][]int) {
	rows := make(map[string][]int, len(ids))
	for i, id := range ids {
		rows[id] = append(rows[id], i)
	}
	for i, id := range ids {
		if len(rows[id]) > 1 && rows[id][0] == i {
			groups = append(groups, rows[id])
		}
	}
	return groups
}

// numbered makes ids unique where nothing else does.
func numbered(ids []string) []string {
	taken, repeats := map[string]bool{}, map[string]int{}
	for i, base := range ids {
		for taken[ids[i]] {
			repeats[base]++
			ids[i] = fmt.Sprintf("%s #%d", base, repeats[base]+1)
		}
		taken[ids[i]] = true
	}
	return ids
}

// keepFormerKeys gives each row the key that sites published it under when rows
// were named by their first cell and their position, so that those links still land.
func (t *table) keepFormerKeys(b *producer.Builder, w *producer.Workspace, rows []ledger.Row) {
	ids := make([]string, len(rows))
	current := map[string]bool{}
	for i, r := range t.Rows {
		ids[i], current[rows[i].ID] = producer.Excerpt(cmp.Or(r.ID, r.Feature, r.Title), maxID), true
	}
	for _, i := range slices.Concat(namesakes(ids)...) {
		switch r := &t.Rows[i]; {
		case !t.Markdown:
		case r.ID != "" && r.Title != r.ID:
			ids[i] = after(ids[i], producer.Excerpt(cmp.Or(r.Feature, r.Title), maxID))
		case r.Group != "":
			ids[i] = before(ids[i], producer.Excerpt(r.Group, maxID))
		}
	}
	for i, id := range numbered(ids) {
		if !current[id] {
			rows[i].FormerKeys = []string{b.Key(w, "row", t.source, id)}
		}
	}
}
