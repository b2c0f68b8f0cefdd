package page

import (
	"cmp"
	"html/template"
	"slices"

	"clearai/fold/ledger"
	"clearai/render/internal/htmltext"
	"clearai/render/internal/view"
)

// addItems gives each item one home: its task's page, or else the page of its
// kind. A part is at home with the item that it is a part of.
func (x *index) addItems(v *view.View) {
	x.taskItems, x.sessionItems = map[string][]*ledger.Item{}, map[string][]*ledger.Item{}
	x.itemParts, x.claimItems = map[string][]*ledger.Item{}, map[string][]string{}
	roots := view.RootItems(v.Items)
	for i, item := range pointers(v.Items) {
		root := roots[i]
		home := cmp.Or(v.Page(root.Task), view.ItemsPage(root.Kind))
		switch {
		case root != item:
			x.itemParts[item.Parent] = append(x.itemParts[item.Parent], item)
		case v.TaskOf[item.Task] != nil:
			x.taskItems[item.Task] = append(x.taskItems[item.Task], item)
		default:
			x.looseItems = append(x.looseItems, item)
			x.sessionItems[item.Session] = append(x.sessionItems[item.Session], item)
		}
		x.add(item.Key, thing{address: home + "#" + item.Key, title: cmp.Or(item.Title, item.ID), kind: "kind." + item.Kind})
		x.noteLinks(item.Details)
		if item.Open || root.Task != "" { // a verification record may link to it
			x.linked[item.Key] = true
		}
		for _, claim := range item.Claims {
			x.claimItems[claim] = append(x.claimItems[claim], item.Key)
			x.linked[item.Key] = true
		}
	}
}

// itemGroup is the items of one kind: a table where they are many and alike,
// and otherwise entries.
type itemGroup struct {
	Kind    string
	N       int
	Table   template.HTML
	Entries []itemEntry
}

type itemEntry struct {
	*ledger.Item
	Anchored bool
	Parts    []itemGroup
}

// groupItems groups items by kind, for a page one folder down. Only at home do
// they have anchors.
func (s *site) groupItems(items []*ledger.Item, home bool) []itemGroup {
	var groups []itemGroup
	byKind := map[string][]*ledger.Item{}
	for _, item := range items {
		if byKind[item.Kind] == nil {
			groups = append(groups, itemGroup{Kind: item.Kind})
		}
		byKind[item.Kind] = append(byKind[item.Kind], item)
	}
	for i := range groups {
		g := &groups[i]
		g.N = len(byKind[g.Kind])
		if columns, ok := s.columnsOf(byKind[g.Kind]); ok {
			g.Table = linker{s, "../"}.itemTable(byKind[g.Kind], columns, home)
			continue
		}
		for _, item := range byKind[g.Kind] {
			g.Entries = append(g.Entries, itemEntry{item, home && s.linked[item.Key], s.groupItems(s.itemParts[item.Key], home)})
		}
	}
	return groups
}

// columnsOf returns the names of the items' details, if a table can hold them.
func (s *site) columnsOf(items []*ledger.Item) (columns []string, ok bool) {
	const minRows, maxColumns, maxCell = 4, 9, 70
	for _, item := range items {
		if len(item.Claims) > 0 || len(item.Text) > 300 || len(s.itemParts[item.Key]) > 0 {
			return nil, false
		}
		for _, d := range item.Details {
			if !slices.Contains(columns, d.Name) {
				columns = append(columns, d.Name)
			}
			if len(d.Value) > maxCell || len(columns) > maxColumns {
				return nil, false
			}
		}
	}
	return columns, len(items) >= minRows && len(columns) > 0
}

func (l linker) itemTable(items []*ledger.Item, columns []string, home bool) template.HTML {
	var b htmltext.Buffer
	b.Raw(`<thead><tr><th scope="col" class="main">`).Text(l.T("kind." + items[0].Kind))
	b.Raw(`</th><th scope="col" class="facet">`).Text(l.T("column.status")).Raw("</th>")
	for _, name := range columns {
		b.Raw(`<th scope="col" class="facet">`).Text(l.T("detail." + name)).Raw("</th>")
	}
	b.Raw(`<th scope="col">`).Text(l.T("column.record")).Raw("</th></tr></thead><tbody>\n")
	for _, item := range items {
		b.Raw("<tr")
		if home && l.linked[item.Key] {
			b.Raw(` id="`).Attr(item.Key).Raw(`"`)
		}
		b.Raw(`><td class="main">`).Text(cmp.Or(item.Title, item.ID))
		if item.Text != "" {
			b.Raw("<small>").Text(item.Text).Raw("</small>")
		}
		l.status(b.Raw("</td><td>"), item.Status)
		for _, name := range columns {
			b.Raw("</td><td>")
			for i, d := range view.Filter(item.Details, func(d ledger.Detail) bool { return d.Name == name }) {
				if i > 0 {
					b.Raw(", ")
				}
				l.detail(&b, d)
			}
		}
		l.log(b.Raw("</td><td>"), item.At)
		b.Raw("</td></tr>\n")
	}
	return trusted(b.Raw("</tbody>").B)
}

func (s *site) itemPages() []page {
	type kind struct {
		Kind, Address, Producer string
		N                       int
	}
	var kinds []kind
	var pages []page
	for _, g := range s.groupItems(s.looseItems, true) {
		i := slices.IndexFunc(s.looseItems, func(item *ledger.Item) bool { return item.Kind == g.Kind })
		kinds = append(kinds, kind{g.Kind, view.ItemsPage(g.Kind), s.looseItems[i].Producer, g.N})
		pages = append(pages, page{view.ItemsPage(g.Kind), "items", s.T("kind." + g.Kind), "kind", g})
	}
	return append(pages, s.section("items", kinds)...)
}
