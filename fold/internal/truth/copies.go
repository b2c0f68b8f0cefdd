package truth

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"clearai/fold/internal/producer"
	"clearai/fold/ledger"
	"clearai/ingest/event"
)

// table is one input's table, with the pages that were generated from it.
type table struct {
	*event.Table
	source string
	copies []*table
}

// tablesOf returns a workspace's tables by source. A page that restates a
// table beside it is a copy of that one, and no table of its own.
func tablesOf(w *producer.Workspace) []*table {
	var all []*table
	for _, l := range w.Logs {
		if p := producer.PartOf[Part](l); p != nil {
			all = append(all, &table{Table: &p.Table, source: l.Source})
		}
	}
	// Originals come first: data before pages, truth-table.md before truth-table.zh-CN.md.
	slices.SortFunc(all, func(a, b *table) int {
		return cmp.Or(a.rank()-b.rank(), cmp.Compare(len(a.source), len(b.source)), cmp.Compare(a.source, b.source))
	})
	var tables []*table
	families := map[string][]*table{}
	for _, t := range all {
		stem, _, _ := strings.Cut(path.Base(t.source), ".")
		family := path.Join(path.Dir(t.source), strings.ToLower(stem))
		if i := slices.IndexFunc(families[family], t.restates); i >= 0 {
			families[family][i].copies = append(families[family][i].copies, t)
		} else {
			tables = append(tables, t)
			families[family] = append(families[family], t)
		}
	}
	slices.SortFunc(tables, func(a, b *table) int { return cmp.Compare(a.source, b.source) })
	return tables
}

func (t *table) rank() int {
	if t.Markdown {
		return 1
	}
	return 0
}

// restates reports whether t is a page made from original, or from the same
// data: it says so, or most of its ids are the original's.
func (t *table) restates(original *table) bool {
	if !t.Markdown || original.Markdown && !t.Generated {
		return false
	}
	if t.Generated {
		return true
	}
	rows := byID(original.Rows)
	shared := 0
	for _, r := range t.Rows {
		if rows[r.ID] != nil {
			shared++
		}
	}
	return 2*shared > len(t.Rows)
}

func byID(rows []event.Row) map[string]*event.Row {
	index := make(map[string]*event.Row, len(rows))
	for i, r := range slices.Backward(rows) {
		if r.ID != "" {
			index[r.ID] = &rows[i]
		}
	}
	return index
}

// checkCopies accounts for the table's copies, and reports those that disagree.
func (t *table) checkCopies(b *producer.Builder, w *producer.Workspace, declared *ledger.TruthTable) {
	for _, c := range t.copies {
		declared.Copies = append(declared.Copies, c.source)
		for i := range b.Inputs {
			if in := &b.Inputs[i]; in.Source == c.source {
				in.State, in.Reason = ledger.InputSuperseded, "it restates "+t.source+", and was compared with it"
			}
		}
		differences, line := t.disagreements(b.Lang, c)
		if len(differences) == 0 {
			continue
		}
		const listed = 3
		message := b.Say("{0} disagrees with {1}: {2}", c.source, t.source, strings.Join(differences[:min(listed, len(differences))], b.Mark("; ")))
		if len(differences) > listed {
			message = b.Say("{0}; and {1} more", message, len(differences)-listed)
		}
		at := ledger.Ref{Source: c.source, Line: line}
		b.Find(w, ledger.Finding{Rule: ruleOutdatedCopy, Message: message + b.Mark("."), Count: len(differences), Subject: declared.Key, At: at}, c.source)
	}
}

// disagreements describes each row on which a copy differs, and gives the line of the first.
func (t *table) disagreements(lang producer.Lang, c *table) (differences []string, line int) {
	originals := byID(t.Rows)
	reported := map[string]bool{}
	report := func(id string, at int, what string) {
		if what != "" && id != "" && !reported[id] {
			reported[id] = true
			line = cmp.Or(line, at)
			differences = append(differences, lang.Say(`"{0}" {1}`, producer.Excerpt(id, 80), what))
		}
	}
	for i, r := range slices.Concat(c.Rows, c.Restated) {
		if original := originals[r.ID]; original == nil {
			report(r.ID, r.Line, lang.Say("is only in the page"))
		} else {
			report(r.ID, r.Line, t.difference(lang, original, &r, i >= len(c.Rows)))
		}
	}
	if copied := byID(c.Rows); len(copied) > 0 {
		for _, r := range t.Rows {
			if copied[r.ID] == nil {
				report(r.ID, 1, lang.Say("is not in the page"))
			}
		}
	}
	return differences, line
}

// difference compares what a copy states of a row. Only an entry in full
// states the mismatch and all the anchors.
func (t *table) difference(lang producer.Lang, original, copied *event.Row, inFull bool) string {
	differs := func(a, b string) bool { return a != "" && b != "" && a != b }
	hasTitle := func(f event.Field) bool { return f.Role == event.FieldTitle && gist(f.Value) == gist(copied.Title) }
	switch {
	case copied.Status != original.Status:
		return lang.Say("is {0} in the page and {1} in the table", lang.Word(copied.Status), lang.Word(original.Status))
	case differs(copied.Enforcement, original.Enforcement):
		return lang.Say("is enforced as {0} in the page and {1} in the table", lang.Word(producer.Excerpt(copied.Enforcement, 40)), lang.Word(producer.Excerpt(original.Enforcement, 40)))
	case differs(copied.Blocks, original.Blocks):
		return lang.Say("differs on whether it blocks execution")
	case !t.Markdown && copied.Title != copied.ID && !slices.ContainsFunc(original.Fields, hasTitle):
		return lang.Say("has another title")
	case inFull && gist(copied.Mismatch) != gist(original.Mismatch):
		return lang.Say("has another known mismatch")
	case inFull && !slices.EqualFunc(copied.Anchors, original.Anchors, func(a, b event.Anchor) bool { return gist(a.Text) == gist(b.Text) }):
		return lang.Say("has other anchors")
	}
	return ""
}

// gist keeps the letters and digits of a text, so that markup and punctuation
// make no difference.
func gist(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFKC.String(s))
}
