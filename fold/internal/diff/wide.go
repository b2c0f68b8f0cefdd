package diff

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"clearai/fold/internal/work"
	"clearai/fold/ledger"
	"clearai/ingest/event"
)

// An edit is table-wide when it is made to at least wideRows rows, and to one
// in wideShare of those that both states have.
const (
	wideRows  = 3
	wideShare = 3
)

// sweep is one edit that many rows can have in common.
type sweep struct {
	field ledger.FieldChange // with no From
	how   string
}

// sweepOf classifies a changed field. It reports false for an edit that is the row's own.
func sweepOf(f fieldChange) (sweep, bool) {
	s := sweep{field: ledger.FieldChange{Name: f.Name, Change: f.Change}}
	switch {
	case f.Change == ledger.ChangeAdded:
		s.how = "was added to"
	case f.Change == ledger.ChangeRemoved:
		s.how = "was dropped from"
	case folded(f.From) == folded(f.To):
		s.how = "changed only in punctuation or spacing in"
	case f.role == event.FieldAnchor && withoutLineNumbers(f.From) == withoutLineNumbers(f.To):
		s.how = "changed only in line numbers in"
	case f.role == event.FieldMismatch || f.role == event.FieldTitle:
		return s, false
	case f.To == "":
		s.how = "was emptied in"
	default:
		s.field.To, s.how = f.To, `became "`+work.Excerpt(f.To, 80)+`" in`
	}
	return s, true
}

// takeTableWide removes from a table's pairs the edits that they share, and
// returns each once, followed by the changes to the table's own fields. A
// row's status, title, anchors and enforcement are still judged one by one.
func takeTableWide(pairs []*pair) (changes []ledger.Change) {
	if len(pairs) == 0 {
		return nil
	}
	rows := map[sweep][]string{}
	for _, p := range pairs {
		for _, f := range p.fields {
			if s, ok := sweepOf(f); ok {
				rows[s] = append(rows[s], p.now.ID)
			}
		}
	}
	maps.DeleteFunc(rows, func(_ sweep, ids []string) bool { return len(ids) < wideRows || len(ids)*wideShare < len(pairs) })
	for _, p := range pairs {
		p.fields = slices.DeleteFunc(p.fields, func(f fieldChange) bool {
			s, ok := sweepOf(f)
			return ok && rows[s] != nil
		})
	}
	old, now := pairs[0].old.table, pairs[0].now.table
	whole := ledger.Change{Subject: ledger.SubjectRow, ID: ledger.WholeTable, Change: ledger.ChangeEdited, Title: now.Title, At: ledger.Ref{Source: now.Source, Line: 1}}
	for _, s := range slices.SortedFunc(maps.Keys(rows), func(a, b sweep) int {
		return cmp.Or(cmp.Compare(a.field.Name, b.field.Name), cmp.Compare(a.how, b.how), cmp.Compare(a.field.To, b.field.To))
	}) {
		c := whole
		c.Rows, c.Fields = rows[s], []ledger.FieldChange{s.field}
		c.Note = fmt.Sprintf("The field %s %s %d of %d rows.", s.field.Name, s.how, len(c.Rows), len(pairs))
		changes = append(changes, c)
	}
	var names []string
	for _, f := range compareFields(old.Fields, now.Fields) {
		f.From, f.To = work.Excerpt(f.From, 300), work.Excerpt(f.To, 300)
		whole.Fields, names = append(whole.Fields, f.FieldChange), append(names, f.Name+" ("+f.Change+")")
	}
	if len(names) > 0 {
		whole.Note = "The table's own fields changed: " + strings.Join(names, ", ") + "."
		changes = append(changes, whole)
	}
	return changes
}

// withoutLineNumbers keeps the words of an anchor that are not numbers.
func withoutLineNumbers(anchor string) string {
	return joined(slices.DeleteFunc(wordsOf(anchor), func(w string) bool { return strings.Trim(w, "l0123456789") == "" })...)
}
