package factsheet

import (
	"cmp"
	"slices"
	"strings"

	"clearai/fold/ledger"
	"clearai/render/internal/markdown"
	"clearai/render/internal/view"
)

// Term is a concept, a predicate or an entity.
type Term struct {
	*ledger.Term
	// Kind is concept, predicate or entity.
	Kind string
	// Host is the key of the concept that lists it: its parent, domain or type.
	// It is empty when there is none.
	Host string

	relations  []relation
	properties []Field
	assertions []ledger.Assertion
	writers    []change // of the file that defines it
}

// relation leads to another term.
type relation struct{ label, key string }

// statement is an assertion, with the claim that makes it if one does.
type statement struct {
	ledger.Assertion
	claim *ledger.Claim
}

func (x *Index) addStatements(c *ledger.Claim, assertions []ledger.Assertion) {
	for _, a := range assertions {
		for _, key := range slices.Compact([]string{a.Subject, a.Object, a.Predicate}) {
			x.statements[key] = append(x.statements[key], statement{a, c})
		}
	}
}

func (x *Index) addTerms() {
	o := &x.Ontology
	for i := range o.Concepts {
		c := &o.Concepts[i]
		x.addTerm(&Term{Term: &c.Term, Kind: "concept", Host: c.Parent, relations: []relation{{"kind-of", c.Parent}}})
	}
	for i := range o.Predicates {
		p := &o.Predicates[i]
		t := &Term{Term: &p.Term, Kind: "predicate", Host: p.Domain, relations: []relation{{"domain", p.Domain}, {"range", p.Range}}}
		t.properties = x.Field("factsheet.range", strings.TrimSpace(p.Form+" "+p.Unit))
		if p.Functional {
			t.properties = append(t.properties, x.Field("factsheet.values", x.T("term.functional"))...)
		}
		x.addTerm(t)
	}
	for i := range o.Entities {
		e := &o.Entities[i]
		x.addStatements(nil, e.Assertions)
		x.addTerm(&Term{Term: &e.Term, Kind: "entity", Host: e.Type, assertions: e.Assertions,
			relations: []relation{{"instance-of", e.Type}, {"part-of", e.PartOf}}})
	}
}

func (x *Index) addTerm(t *Term) {
	x.Terms = append(x.Terms, t)
	x.termOf[t.Key] = t
	for _, r := range slices.CompactFunc(slices.Clone(t.relations), func(a, b relation) bool { return a.key == b.key }) {
		if r.key != "" {
			x.below[r.key] = append(x.below[r.key], t)
		}
	}
	for _, tie := range t.Ties {
		x.termsOf[tie.Key] = append(x.termsOf[tie.Key], ledger.Tie{Key: t.Key, Kind: tie.Kind, Inferred: tie.Inferred})
	}
}

// IsMinor reports whether one line on its host says all about a term: no claim
// speaks of it, no term points to it, and it has few statements of its own.
func (x *Index) IsMinor(t *Term) bool {
	const fitOnALine = 4
	if t.Kind == "predicate" && len(x.statements[t.Key]) > 0 {
		return false
	}
	return len(t.Ties)+len(x.below[t.Key])+len(x.conflictsOf[t.Key]) == 0 && len(t.assertions) <= fitOnALine
}

// Term returns a term's fact sheet.
func (x *Index) Term(t *Term) FactSheet {
	d := FactSheet{
		Entry: Entry{Key: t.Key, Label: x.T("term." + t.Kind), Text: cmp.Or(t.Label, t.ID), At: t.At},
		Type:  t.Kind, Name: x.Name(t.Key), ID: t.ID, Body: t.Gloss, Fields: x.termFields(t), Aliases: t.Aliases,
	}
	for _, c := range newestChanges(t.writers, 3) {
		d.Fields = append(d.Fields, x.link("factsheet.written-for", c.task.Key)...)
	}
	var claims []*ledger.Claim
	var said, lessons []Entry
	for _, tie := range t.Ties {
		if c := x.ClaimOf[tie.Key]; c != nil {
			claims, said = append(claims, c), append(said, x.tied(x.ClaimEntry(c), tie))
		} else if item := x.itemOf[tie.Key]; item != nil {
			lessons = append(lessons, x.tied(x.ItemEntry(item), tie))
		}
	}
	statements := "statements"
	if t.Kind == "predicate" {
		statements = "values"
	}
	d.Sections = slices.Concat(
		x.conflictSection(&d, t.Key),
		x.section("facts", newestFirst(said)),
		x.section(statements, view.Map(x.statements[t.Key], func(s statement) Entry { return x.statementEntry(s, t.Key) })),
		x.section("lessons", lessons),
		x.termSections(t.Kind, x.below[t.Key]),
	)
	d.Confidence = confidence(claims...)
	d.Summary = cmp.Or(markdown.Cut(t.Gloss, 120), x.Enumerate(d.Label, x.Name(t.Host)))
	if len(claims) > 0 {
		d.Summary += " · " + x.Tally(claims)
	}
	return d
}

func (x *Index) tied(e Entry, tie ledger.Tie) Entry {
	e.Tags = append(e.Tags, x.T("factsheet.tied-"+tie.Kind))
	return e
}

// Definition gives the parent of a concept, the type of an entity, or the ends of a predicate.
func (x *Index) Definition(t *Term) []Field {
	var fields []Field
	for _, r := range t.relations {
		fields = append(fields, x.link("factsheet."+r.label, r.key)...)
	}
	return append(fields, t.properties...)
}

func (x *Index) termFields(t *Term) []Field {
	fields := x.Definition(t)
	if t.Status == "deprecated" {
		fields = append(fields, Field{Label: x.T("graph.deprecated")})
	}
	return slices.Concat(fields, x.Field("term.aliases", x.Enumerate(t.Aliases...)), x.details(t.Details))
}

// statementEntry shows an assertion on the fact sheet of the term with the key own.
func (x *Index) statementEntry(s statement, own string) Entry {
	e := Entry{Label: x.T("factsheet.unweighed"), Tone: string(ledger.Unverified), Text: s.Text, Notes: x.Field("factsheet.source", s.Source), At: s.At}
	if s.claim != nil {
		e = x.judged(s.claim, s.Text)
	}
	for _, key := range slices.Compact([]string{s.Subject, s.Predicate, s.Object}) {
		if t := x.termOf[key]; t != nil && key != own && !x.IsMinor(t) {
			e.Notes = append(e.Notes, x.link("factsheet.see", key)...)
		}
	}
	return e
}

// termSections lists terms by kind, below a term of the kind own or, for "",
// below the project. A minor term is an entry, and any other a link.
func (x *Index) termSections(own string, terms []*Term) []Section {
	var sections []Section
	for _, kind := range []string{"concept", "predicate", "entity"} {
		var entries []Entry
		var links []Field
		for _, t := range terms {
			switch {
			case t.Kind != kind:
			case x.IsMinor(t):
				entries = append(entries, x.minorEntry(t))
			default:
				links = append(links, Field{Value: x.Name(t.Key), Key: t.Key})
			}
		}
		name := "below-" + kind
		switch own {
		case "":
			name = "all-" + kind
		case "entity":
			name = "parts"
		}
		sections = append(sections, x.section(name, entries, links...)...)
	}
	return sections
}

// minorEntry says all of a term on one line, and nothing twice.
func (x *Index) minorEntry(t *Term) Entry {
	e := Entry{Key: t.Key, Text: x.Name(t.Key), At: t.At}
	notes := x.Field("factsheet.meaning", t.Gloss)
	for _, a := range t.assertions {
		notes = slices.Concat(notes, x.Field("factsheet.unweighed", a.Text), x.Field("factsheet.source", a.Source))
	}
	if !strings.EqualFold(t.ID, e.Text) {
		notes = append(notes, Field{Label: x.T("md.id"), Value: t.ID, Code: true})
	}
	for _, f := range append(notes, x.termFields(t)...) {
		if (f.Key == "" || f.Key != t.Host) && !slices.Contains(e.Notes, f) {
			e.Notes = append(e.Notes, f)
		}
	}
	return e
}
