package page

import (
	"cmp"
	"html/template"
	"slices"

	"clearai/fold/ledger"
	"clearai/render/internal/markup"
	"clearai/render/internal/view"
)

var rowStatuses = []string{ledger.RowImplemented, ledger.RowPartial, ledger.RowDesignOnly, ledger.RowMissing, ledger.RowRemoved, ledger.RowUnknown}

func (s *site) declaredRows() []*ledger.Row {
	var rows []*ledger.Row
	for _, t := range s.TruthTables {
		rows = append(rows, pointers(t.Rows)...)
	}
	return rows
}

func tallyRows(rows []*ledger.Row) []count {
	return tally("row", rowStatuses, rows, func(r *ledger.Row) string { return r.Status })
}

func (s *site) rowCounts() []count { return tallyRows(s.declaredRows()) }

type declaredTable struct {
	Key, Title, Source string
	Counts             []count
	Rows               []declaredRow
}

type declaredRow struct {
	*ledger.Row
	States []count
	Broken []ledger.Anchor
	// Declared is the table's own wording, where it says more than the status.
	Declared string
}

func (s *site) truth() []page {
	data := struct {
		Tables     []declaredTable
		Mismatches []*ledger.Row
		Derived    template.HTML
		Releases   bool
	}{
		Mismatches: filter(s.declaredRows(), func(r *ledger.Row) bool { return r.Mismatch != "" }),
		// A completion claim is history, not a promise.
		Derived:  s.claimTable(func(c *ledger.Claim) bool { return c.Kind != ledger.ClaimCompletion }),
		Releases: len(s.Releases) > 0,
	}
	states := []string{ledger.AnchorOK, ledger.AnchorMissingFile, ledger.AnchorMissingSymbol, ledger.AnchorUnchecked}
	for _, t := range s.TruthTables {
		table := declaredTable{Key: t.Key, Title: cmp.Or(t.Title, t.Source), Source: t.Source, Counts: tallyRows(pointers(t.Rows))}
		for _, r := range pointers(t.Rows) {
			row := declaredRow{
				Row:    r,
				States: tally("anchor", states, r.Anchors, func(a ledger.Anchor) string { return a.State }),
				Broken: filter(r.Anchors, func(a ledger.Anchor) bool { return markup.Tone(a.State) == "bad" }),
			}
			if r.RawStatus != r.Status {
				row.Declared = r.RawStatus
			}
			table.Rows = append(table.Rows, row)
		}
		data.Tables = append(data.Tables, table)
	}
	return s.section("truth", data)
}

type releaseData struct {
	Key, Tag, Commit string
	Time             int64
	Previous, Next   string
	Counts           []count
	// Groups are the regressions, the gains and the edits.
	Groups  []changeGroup
	Summary []count
}

type changeGroup struct {
	Name    string
	Changes []ledger.Change
}

func changeKind(c ledger.Change) string {
	switch {
	case c.Regression:
		return "regression"
	case c.Gain:
		return "gain"
	}
	return "edit"
}

func (s *site) releases() []page {
	var pages []page
	var list []releaseData
	kinds := []string{"regression", "gain", "edit"}
	for i, r := range pointers(s.Releases) {
		d := releaseData{
			Key: r.Key, Tag: r.Tag, Commit: r.Commit, Time: r.Time,
			Counts:  tally("row", rowStatuses, r.Rows, func(r ledger.RowState) string { return r.Status }),
			Summary: tally("changes", kinds, r.Changes, changeKind),
		}
		list = append(list, d)
		if i > 0 {
			d.Previous = s.Releases[i-1].Key
		}
		if i+1 < len(s.Releases) {
			d.Next = s.Releases[i+1].Key
		}
		for _, c := range d.Summary {
			d.Groups = append(d.Groups, changeGroup{c.Word, filter(r.Changes, func(x ledger.Change) bool { return changeKind(x) == c.Word })})
		}
		pages = append(pages, page{view.ReleasePage(r), "releases", r.Tag, "release", d})
	}
	return append(pages, s.section("releases", struct {
		List     []releaseData
		Matrices []template.HTML
	}{latestFirst(list), s.matrices()})...)
}

// matrices returns tables of rows against releases, the latest releases first.
// Each repeats one column of the next, so that every change is seen in one.
func (s *site) matrices() []template.HTML {
	const width = 10
	columns := slices.Clone(s.Releases)
	if rows := s.declaredRows(); len(rows) > 0 {
		now := ledger.Release{Tag: s.T("releases.now")}
		for _, r := range rows {
			now.Rows = append(now.Rows, ledger.RowState{Key: r.Key, ID: r.ID, Title: r.Title, Status: r.Status})
		}
		columns = append(columns, now)
	}
	var tables []template.HTML
	for end := len(columns); end > 1 || end == len(columns); end -= width - 1 {
		if table := (linker{site: s}).matrix(columns[max(end-width, 0):end]); table != "" {
			tables = append(tables, table)
		}
	}
	return tables
}

func (l linker) matrix(columns []ledger.Release) template.HTML {
	var rows []ledger.RowState
	history := map[string][]string{}
	for i, r := range slices.Backward(columns) {
		for _, row := range r.Rows {
			if history[row.Key] == nil {
				history[row.Key] = make([]string, len(columns))
				rows = append(rows, row)
			}
			history[row.Key][i] = row.Status
		}
	}
	if len(rows) == 0 {
		return ""
	}
	var b markup.Buffer
	b.Raw(`<thead><tr><th scope="col" class="main">`).Text(l.T("column.promise")).Raw("</th>")
	for _, r := range columns {
		l.detail(b.Raw(`<th scope="col" class="fixed">`), ledger.Detail{Value: markup.Clip(r.Tag, 40), Link: r.Key})
		b.Raw("</th>")
	}
	b.Raw("</tr></thead><tbody>\n")
	for _, row := range rows {
		l.detail(b.Raw(`<tr><td class="main">`), ledger.Detail{Value: markup.Clip(cmp.Or(row.Title, row.ID), titleWidth), Link: row.Key})
		b.Raw("</td>")
		for i, status := range history[row.Key] {
			l.matrixCell(&b, status, i > 0 && status != history[row.Key][i-1], i == 0)
		}
		b.Raw("</tr>\n")
	}
	return trusted(b.Raw("</tbody>").B)
}

// matrixCell spells a status out where it starts or changes; where it only
// goes on, its mark is enough.
func (l linker) matrixCell(b *markup.Buffer, status string, changed, opening bool) {
	label := l.T("row." + status)
	switch {
	case status == "" && changed:
		b.Raw(`<td class="changed">`).Badge("removed", l.T("releases.gone"))
	case status == "":
		b.Raw("<td>")
	case changed:
		b.Raw(`<td class="changed">`).Badge(status, label)
	case opening:
		b.Raw(`<td><span class="badge bare `).Raw(markup.Tone(status)).Raw(`">`).Text(label).Raw("</span>")
	default:
		b.Raw(`<td><span class="badge bare `).Raw(markup.Tone(status)).Raw(`" title="`).Attr(label).Raw(`"><span class="unseen">`).Text(label).Raw("</span></span>")
	}
	b.Raw("</td>")
}

// state returns one end of a change: a status, or an id for a rename.
func (l linker) state(c ledger.Change, word string) template.HTML {
	var b markup.Buffer
	switch {
	case word == "" || c.Change == "renamed":
		b.Text(word)
	case slices.Contains(standings, ledger.Standing(word)):
		l.standing(&b, ledger.Standing(word))
	default:
		b.Badge(word, l.T("row."+word))
	}
	return trusted(b.B)
}
