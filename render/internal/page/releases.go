package page

import (
	"cmp"
	"html/template"
	"slices"
	"strings"

	"clearai/fold/ledger"
	"clearai/render/internal/diffreport"
	"clearai/render/internal/htmltext"
	"clearai/render/internal/view"
)

type releaseData struct {
	Key, Tag, Commit string
	Time             int64
	Previous, Next   string
	Counts           []count
	Summary          []count
	Sections         []diffreport.Section
}

func (s *site) releases() []page {
	var pages []page
	var list []releaseData
	for i, r := range pointers(s.Releases) {
		d := releaseData{
			Key: r.Key, Tag: r.Tag, Commit: r.Commit, Time: r.Time,
			Counts:  tally("row", rowStatuses, r.Rows, func(r ledger.RowState) string { return r.Status }),
			Summary: tally("changes", diffreport.Kinds, r.Changes, diffreport.KindOf),
		}
		list = append(list, d)
		if i > 0 {
			d.Previous = s.Releases[i-1].Key
		}
		if i+1 < len(s.Releases) {
			d.Next = s.Releases[i+1].Key
		}
		d.Sections = diffreport.Notes(s.View, r.Changes)
		pages = append(pages, page{view.ReleasePage(r), "releases", r.Tag, "release", d})
	}
	return append(pages, s.section("releases", struct {
		List   []releaseData
		Matrix template.HTML
	}{latestFirst(list), linker{site: s}.matrix()})...)
}

// era is a run of releases in which every row had the same status.
type era struct {
	first, last *ledger.Release
	statuses    map[string]string // by the row's key
}

// eras returns the present state and then the releases, the latest first. One
// whose table could not be read has no rows, and is left out.
func (s *site) eras() []era {
	now := &ledger.Release{}
	for _, r := range s.declaredRows() {
		now.Rows = append(now.Rows, ledger.RowState{Key: r.Key, ID: r.ID, Title: r.Title, Status: r.Status})
	}
	eras := []era{newEra(now)}
	for _, r := range latestFirst(pointers(s.Releases)) {
		later := &eras[len(eras)-1]
		differs := func(row ledger.RowState) bool { return later.statuses[row.Key] != row.Status }
		switch {
		case len(r.Rows)+len(r.Changes) == 0:
		case len(eras) > 1 && len(r.Rows) == len(later.statuses) && !slices.ContainsFunc(r.Rows, differs):
			later.first = r
		default:
			eras = append(eras, newEra(r))
		}
	}
	return eras
}

func newEra(r *ledger.Release) era {
	e := era{r, r, make(map[string]string, len(r.Rows))}
	for _, row := range r.Rows {
		e.statuses[row.Key] = row.Status
	}
	return e
}

// matrix returns the table of rows against releases, with one line for each row.
func (l linker) matrix() template.HTML {
	eras := l.eras()
	var body htmltext.Buffer
	shown, changed := map[string]bool{}, 0
	history := make([]string, len(eras))
	for _, e := range eras {
		for _, row := range e.last.Rows {
			if shown[row.Key] {
				continue
			}
			shown[row.Key] = true
			for i := range eras {
				history[i] = eras[i].statuses[row.Key]
			}
			if l.matrixLine(&body, row, history) {
				changed++
			}
		}
	}
	if len(shown) == 0 {
		return ""
	}
	var b htmltext.Buffer
	b.Raw(`<thead><tr><th scope="col" class="main fixed">`).Text(l.T("column.promise"))
	b.Raw(`<label><input type="checkbox"> `).Text(l.T("matrix.changed-only", changed)).Raw("</label></th>")
	b.Raw(`<th scope="col" class="now facet">`).Text(l.T("releases.now")).Raw("</th>")
	for _, e := range eras[1:] {
		l.detail(b.Raw(`<th scope="col" class="fixed">`), ledger.Detail{Value: htmltext.Clip(e.first.Tag, 40), Link: e.first.Key})
		if e.first != e.last {
			b.Raw(" <small>").Text(l.T("matrix.until", htmltext.Clip(e.last.Tag, 40))).Raw("</small>")
		}
		b.Raw("</th>")
	}
	b.Raw("</tr></thead><tbody>\n")
	return trusted(append(b.B, body.Raw("</tbody>").B...))
}

// matrixLine appends a row's statuses, from now back to the first release, and
// reports whether they ever changed. A status that goes on is one wide cell.
func (l linker) matrixLine(b *htmltext.Buffer, row ledger.RowState, history []string) bool {
	changed := slices.ContainsFunc(history, func(status string) bool { return status != history[0] })
	if changed {
		b.Raw("<tr>")
	} else {
		b.Raw(`<tr class="steady">`)
	}
	name := htmltext.Clip(cmp.Or(row.Title, row.ID), titleWidth)
	if strings.Contains(row.ID, name) { // the id is the title with its group
		name = row.ID
	}
	l.detail(b.Raw(`<td class="main" title="`).Attr(name).Raw(`">`), ledger.Detail{Value: name, Link: row.Key})
	l.matrixStatus(b.Raw(`</td><td class="now">`), history[0], true)
	for from, to := 1, 1; from < len(history); from = to {
		for to < len(history) && history[to] == history[from] {
			to++
		}
		b.Raw(`<td class="bar"`)
		if to-from > 1 {
			b.Raw(` colspan="`).Int(to - from).Raw(`"`)
		}
		l.matrixStatus(b.Raw(">"), history[from], to < len(history))
	}
	b.Raw("</tr>\n")
	return changed
}

// matrixStatus ends a cell. A row that is absent is gone, if it had a past.
func (l linker) matrixStatus(b *htmltext.Buffer, status string, hasPast bool) {
	switch {
	case status != "":
		b.Raw(`<span class="badge bare `).Raw(htmltext.Tone(status)).Raw(`">`).Text(l.T("row." + status)).Raw("</span>")
	case hasPast:
		b.Raw(`<span class="badge bare off">`).Text(l.T("releases.gone")).Raw("</span>")
	}
	b.Raw("</td>")
}
