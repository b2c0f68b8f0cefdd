package diffreport

import (
	"cmp"
	"slices"
	"strings"

	"clearai/fold/ledger"
	"clearai/render/internal/view"
)

// Section is one part of the release notes.
type Section struct {
	// Name is lost, withdrawn, gained, reworded or other.
	Name    string
	Heading string
	Entries []Entry
}

// Entry is a change in the words that every format shows.
type Entry struct {
	// Kind names the subject, unless it is a row. Name is what people know it by,
	// and ID its id where that says more.
	Kind, Name, ID string
	// What says in a few words what happened, with the statuses before and after.
	What string
	// Words shows a changed name word by word.
	Words   []ledger.Span
	Remarks []string
	// Values are the other things that differ, before and after.
	Values []ledger.FieldChange
	Rows   []string // that one table-wide edit touched
	At     ledger.Ref
}

// Notes sorts changes into what was lost, withdrawn, gained and reworded, and
// the rest. It leaves out the sections that are empty.
func Notes(v *view.View, changes []ledger.Change) (sections []Section) {
	for _, name := range []string{"lost", "withdrawn", "gained", "reworded", "other"} {
		s := Section{Name: name, Heading: v.T("notes." + name)}
		for _, c := range changes {
			if sectionOf(c) == name {
				s.Entries = append(s.Entries, entryOf(v, c))
			}
		}
		if len(s.Entries) > 0 {
			sections = append(sections, s)
		}
	}
	return sections
}

func sectionOf(c ledger.Change) string {
	rescoped := slices.ContainsFunc(c.Fields, func(f ledger.FieldChange) bool { return f.Name == "scope" })
	switch {
	case c.Regression:
		return "lost"
	case c.Gain:
		return "gained"
	case c.Change == ledger.ChangeRemoved && !c.Guess, c.Change == ledger.ChangeStatus && c.Acknowledged != "":
		return "withdrawn"
	case len(c.Words) > 0, c.Change == ledger.ChangeRenamed, rescoped:
		return "reworded"
	}
	return "other"
}

func entryOf(v *view.View, c ledger.Change) Entry {
	e := Entry{Name: cmp.Or(c.Title, c.ID), What: what(v, c), Words: c.Words, Remarks: remarks(v, c), Rows: c.Rows, At: c.At}
	switch {
	case isWholeTable(c):
		e.Kind = v.T("notes.table")
		e.Name = c.At.Source
	case strings.Contains(c.ID, e.Name): // the id is the title with its group
		e.Name = c.ID
	case !strings.HasPrefix(e.Name, strings.TrimSuffix(c.ID, "…")) && c.Subject != ledger.SubjectConflict:
		e.ID = c.ID
	}
	if c.Subject != ledger.SubjectRow {
		e.Kind = v.T("subject." + c.Subject)
	}
	if len(c.Rows) == 0 {
		e.Values = values(v, c)
	}
	return e
}

// values lists the changed title once, and then the other fields.
func values(v *view.View, c ledger.Change) (list []ledger.FieldChange) {
	title := ledger.FieldChange{Name: v.T("notes.wording")}
	for _, span := range c.Words {
		if span.Op != "added" {
			title.From += span.Text
		}
		if span.Op != "removed" {
			title.To += span.Text
		}
	}
	if len(c.Words) > 0 {
		list = append(list, title)
	}
	for _, f := range c.Fields {
		if f.From != title.From || f.To != title.To {
			list = append(list, f)
		}
	}
	return list
}

func isWholeTable(c ledger.Change) bool {
	return c.Subject == ledger.SubjectRow && c.ID == ledger.WholeTable
}

// word gives a status or a standing. In English it is the one that tables and JSON use.
func word(v *view.View, c ledger.Change, state string) string {
	switch {
	case state == "":
		return v.T("notes.none")
	case v.Lang != "zh":
		return state
	case c.Subject == ledger.SubjectRow:
		return v.T("row." + state)
	}
	return v.T("standing." + state)
}

func what(v *view.View, c ledger.Change) string {
	withState := func(key, state string) string {
		if state == "" {
			return v.T(key)
		}
		return v.T(key+"-as", word(v, c, state))
	}
	switch {
	case c.Change == ledger.ChangeAdded:
		return withState("notes.added", c.To)
	case c.Change == ledger.ChangeRemoved:
		return withState("notes.gone", c.From)
	case c.Change == ledger.ChangeStatus:
		return word(v, c, c.From) + " → " + word(v, c, c.To)
	case c.Change == ledger.ChangeRenamed && c.Guess:
		return v.T("notes.renamed-guess", c.From)
	case c.Change == ledger.ChangeRenamed:
		return v.T("notes.renamed", c.From)
	}
	return withState("notes.edited", c.To)
}

// remarks are the sentences that explain a change, but for one that only repeats what it is.
func remarks(v *view.View, c ledger.Change) (list []string) {
	repeats := c.Change == ledger.ChangeRemoved && !c.Guess ||
		c.Change == ledger.ChangeStatus && c.Subject == ledger.SubjectRow && !strings.ContainsAny(c.Note, ";；,，")
	if c.Scope != "" {
		list = append(list, v.T("notes.scope", c.Scope))
	}
	if c.Note != "" && !repeats {
		list = append(list, c.Note)
	}
	if c.Acknowledged != "" {
		list = append(list, v.T("notes.acknowledged", c.Acknowledged))
	}
	return list
}

// Kinds are what the gate tells apart, in the order in which they are listed.
var Kinds = []string{"regression", "gain", "edit"}

// KindOf returns one of Kinds.
func KindOf(c ledger.Change) string {
	switch {
	case c.Regression:
		return "regression"
	case c.Gain:
		return "gain"
	}
	return "edit"
}

func title(v *view.View, d ledger.Diff) string {
	return v.T("notes.title", cmp.Or(d.Old, v.T("notes.old")), cmp.Or(d.New, v.T("notes.new")))
}

func summary(v *view.View, d ledger.Diff) string {
	if len(d.Changes) == 0 {
		return v.T("notes.same")
	}
	counts := map[string]int{}
	for _, c := range d.Changes {
		counts[KindOf(c)]++
	}
	count := func(kind string) string { return v.T("count."+kind, counts[kind]) }
	return v.T("notes.summary", count("regression"), count("gain"), count("edit"))
}
