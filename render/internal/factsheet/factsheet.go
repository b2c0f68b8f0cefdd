// Package factsheet gathers what the ledger says about one thing: a claim, a
// term, a task, a file, a conflict or the whole project. The wiki, `clearai
// show` and the site's pages of facts and terms only give a fact sheet its form,
// so they all say the same.
//
// A fact sheet holds plain text and no pointer into the ledger. Labels, tags and
// titles of sections are ours, in the site's language; all else is from a log.
package factsheet

import (
	"cmp"
	"slices"

	"clearai/fold/ledger"
)

// FactSheet is all that is said about one thing.
type FactSheet struct {
	// Entry is the thing itself, as a list would show it.
	Entry
	// Type is an untranslated word, such as fact, goal, concept or file.
	Type string
	// Name is short, and states no claim, so that it can label a link.
	Name string
	ID   string
	// Summary says in a few words what it is. For a claim, Entry does that.
	Summary string
	// Body is what was asked, or what a term means, at more length than Text.
	Body   string
	Fields []Field
	// Result is the Markdown that came of a task.
	Result   string
	ResultAt ledger.Ref
	Sections []Section

	// Confidence is high, medium or low.
	Confidence string
	// Against holds the keys of the things that an open conflict sets it against.
	Against []string
	Aliases []string
	End     int64
}

// Entry is one line of a list. One that states a claim always has its standing
// as Label, and its Scope.
type Entry struct {
	// Key is that of the thing that says more, or "".
	Key   string
	Label string
	// Tone is the untranslated word of Label, where that is a standing or a verdict.
	Tone  string
	Tags  []string
	Text  string
	Code  bool // Text is a command or a path
	Scope string
	Notes []Field
	At    ledger.Ref
}

// Field is a labelled value, or a remark of ours if it has only a label. With a
// Key, the value names another thing.
type Field struct {
	Label, Value string
	Key          string
	Code         bool
}

// Section is a list of entries, and of links to things that have fact sheets.
type Section struct {
	// Name is the untranslated word of Title.
	Name, Title string
	Entries     []Entry
	Links       []Field
}

// Lengths of the texts of an entry, in characters. A scope is never cut.
const (
	maxText = 600
	maxName = 80
)

// Field returns one labelled value, or none when the value is empty. The label may be "".
func (x *Index) Field(label, value string) []Field {
	if value == "" {
		return nil
	}
	return []Field{{Label: x.T(label), Value: value}}
}

// link returns a field that names the thing with a key, or none when there is no such thing.
func (x *Index) link(label, key string) []Field {
	name := x.Name(key)
	if name == "" {
		return nil
	}
	return []Field{{Label: x.T(label), Value: name, Key: key}}
}

func (x *Index) details(details []ledger.Detail) []Field {
	var fields []Field
	for _, d := range details {
		if x.ClaimOf[d.Link] != nil { // its value may quote the claim, without standing or scope
			fields = append(fields, x.link("detail."+d.Name, d.Link)...)
		} else {
			fields = append(fields, x.Field("detail."+d.Name, x.ValueOf(d))...)
		}
	}
	return fields
}

// word translates a word of a group, such as a status; "" stays "".
func (x *Index) word(group, word string) string {
	if word == "" {
		return ""
	}
	return x.T(group + "." + word)
}

func tags(words ...string) []string {
	return slices.DeleteFunc(words, func(word string) bool { return word == "" })
}

// section returns a section of a name, or none when it would be empty.
func (x *Index) section(name string, entries []Entry, links ...Field) []Section {
	if len(entries)+len(links) == 0 {
		return nil
	}
	return []Section{{Name: name, Title: x.T("factsheet." + name), Entries: entries, Links: links}}
}

func newestFirst(entries []Entry) []Entry {
	slices.Reverse(entries)
	slices.SortStableFunc(entries, func(a, b Entry) int { return cmp.Compare(b.At.Time, a.At.Time) })
	return entries
}

// Refs returns the references of a fact sheet and of its entries, in order.
func (d *FactSheet) Refs() []ledger.Ref {
	refs := []ledger.Ref{d.At, d.ResultAt}
	for _, s := range d.Sections {
		for _, e := range s.Entries {
			refs = append(refs, e.At)
		}
	}
	return refs
}

// Grouped returns the runs of fields that name things under one label. Any other
// field is a run of its own.
func Grouped(fields []Field) [][]Field {
	var groups [][]Field
	for i, f := range fields {
		if i > 0 && f.Label == fields[i-1].Label && f.Key != "" {
			groups[len(groups)-1] = append(groups[len(groups)-1], f)
		} else {
			groups = append(groups, []Field{f})
		}
	}
	return groups
}
