package diff

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"clearai/fold/internal/producer"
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
	how   int
}

// The kinds of sweep, in the order in which those of one field are listed.
const (
	sweepReplaced = iota
	sweepLineNumbers
	sweepPunctuation
	sweepAdded
	sweepDropped
	sweepEmptied
)

// describe says that the edit was made to n of all rows.
func (s sweep) describe(lang producer.Lang, n, all int) string {
	switch name := s.field.Name; s.how {
	case sweepLineNumbers:
		return lang.Say("The field {0} changed only in line numbers in {1} of {2} rows.", name, n, all)
	case sweepPunctuation:
		return lang.Say("The field {0} changed only in punctuation or spacing in {1} of {2} rows.", name, n, all)
	case sweepAdded:
		return lang.Say("The field {0} was added to {1} of {2} rows.", name, n, all)
	case sweepDropped:
		return lang.Say("The field {0} was dropped from {1} of {2} rows.", name, n, all)
	case sweepEmptied:
		return lang.Say("The field {0} was emptied in {1} of {2} rows.", name, n, all)
	default:
		return lang.Say(`The field {0} became "{1}" in {2} of {3} rows.`, name, producer.Excerpt(s.field.To, 80), n, all)
	}
}

// sweepOf classifies a changed field. It reports false for an edit that is the row's own.
func sweepOf(f fieldChange) (sweep, bool) {
	s := sweep{field: ledger.FieldChange{Name: f.Name, Change: f.Change}}
	switch {
	case f.Change == ledger.ChangeAdded:
		s.how = sweepAdded
	case f.Change == ledger.ChangeRemoved:
		s.how = sweepDropped
	case folded(f.From) == folded(f.To):
		s.how = sweepPunctuation
	case f.role == event.FieldAnchor && withoutLineNumbers(f.From) == withoutLineNumbers(f.To):
		s.how = sweepLineNumbers
	case f.role == event.FieldMismatch || f.role == event.FieldTitle:
		return s, false
	case f.To == "":
		s.how = sweepEmptied
	default:
		s.field.To, s.how = f.To, sweepReplaced
	}
	return s, true
}

// takeTableWide removes from a table's pairs the edits that they share, and
// returns each once, followed by the changes to the table's own fields. A
// row's status, title, anchors and enforcement are still judged one by one.
func takeTableWide(lang producer.Lang, pairs []*pair) (changes []ledger.Change) {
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
		c.Rows = rows[s]
		c.Fields = []ledger.FieldChange{s.field}
		c.Note = s.describe(lang, len(c.Rows), len(pairs))
		changes = append(changes, c)
	}
	var names []string
	for _, f := range compareFields(old.Fields, now.Fields) {
		f.From, f.To = producer.Excerpt(f.From, 300), producer.Excerpt(f.To, 300)
		whole.Fields = append(whole.Fields, f.FieldChange)
		names = append(names, lang.Say("{0} ({1})", f.Name, lang.Word(f.Change)))
	}
	if len(names) > 0 {
		whole.Note = lang.Say("The table's own fields changed: {0}.", strings.Join(names, lang.Mark(", ")))
		changes = append(changes, whole)
	}
	return changes
}

// withoutLineNumbers keeps the words of an anchor that are not numbers.
func withoutLineNumbers(anchor string) string {
	return joined(slices.DeleteFunc(wordsOf(anchor), func(w string) bool { return strings.Trim(w, "l0123456789") == "" })...)
}
