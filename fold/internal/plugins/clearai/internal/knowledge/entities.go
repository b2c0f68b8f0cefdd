package knowledge

import (
	"cmp"
	"slices"

	"clearai/fold/internal/plugins/clearai/internal/payload"
	"clearai/fold/internal/plugins/clearai/internal/replay"
	"clearai/fold/internal/producer"
	"clearai/fold/ledger"
)

// How an entity came to be known, strongest first.
const (
	Registered = "registered"
	Promoted   = "promoted" // a fact names it
	Asserted   = "asserted" // a statement about an entity names it
)

// Entity is an instance of a concept.
type Entity struct {
	Name          payload.Name
	Label, Origin string
	Aliases       []string
	PartOf        *Entity
	Statements    []Statement
	Notes         payload.Notes
	At            ledger.Ref
	// InFact says that a fact names it.
	InFact bool

	onFile bool
}

// Statement is a sourced assertion about an entity that no audit has weighed.
type Statement struct {
	payload.Assertion
	Source string
	At     ledger.Ref
	Log    *producer.Log
}

// entity returns the entity with a name, which it adds if there is none.
func (b *Base) entity(name payload.Name, origin string, at ledger.Ref) *Entity {
	e := b.entities[name]
	if e == nil {
		e = &Entity{Name: name, Label: name.ID, Origin: origin, At: at}
		b.entities[name] = e
		b.Entities = append(b.Entities, e)
	}
	e.InFact = e.InFact || origin == Promoted
	if origin == Promoted && e.Origin == Asserted {
		e.Origin = origin
	}
	if origin == Registered && e.Origin != origin {
		e.Origin, e.At = origin, at
	}
	return e
}

// describe takes the fields that are not empty.
func (e *Entity) describe(o payload.Object) {
	e.Label = cmp.Or(o.Text("label"), e.Label)
	for _, alias := range o.Texts("aliases") {
		e.Aliases = producer.AppendNew(e.Aliases, alias)
	}
	e.Notes.Merge(o.Notes("basis", "note"))
	e.Notes.Merge(producer.Details("source", o.Nested("provenance").Text("ref")))
	for _, item := range o.Objects("history") {
		e.Notes.Add("history", payload.Phrase(": ", item.Text("at"), item.Text("what")))
	}
}

func (b *Base) register(m replay.Mutation) {
	if name := (payload.Name{Type: m.Text("type"), ID: m.Text("id")}); name.ID != "" {
		if e := b.entity(name, Registered, m.At); !e.onFile {
			e.describe(m.Object)
		}
	}
}

func (b *Base) assert(m replay.Mutation) {
	if a := payload.ParseAssertion(m.Object); a.Subject.ID != "" {
		e := b.entity(a.Subject, Asserted, m.At)
		e.Statements = append(e.Statements, Statement{Assertion: a, Source: m.Nested("evidence").Text("ref"), At: m.At, Log: m.Log})
	}
}

// declareSame makes the ids of each group share one name, whose id is the
// first of the group. Its type is settled once the entities are known.
func (b *Base) declareSame(groups [][]string) {
	b.same = map[string]*payload.Name{}
	for _, group := range groups {
		if len(group) == 0 {
			continue
		}
		name := cmp.Or(b.same[group[0]], &payload.Name{ID: group[0]})
		for _, id := range group {
			if joined := b.same[id]; joined != nil && joined != name {
				for other, n := range b.same {
					if n == joined {
						b.same[other] = name
					}
				}
			}
			b.same[id] = name
		}
	}
}

// canonical returns the name that stands for all that are declared the same.
func (b *Base) canonical(n payload.Name) payload.Name {
	same := b.same[n.ID]
	if same == nil {
		return n
	}
	return *same
}

// Subject returns the entity that an assertion is about, or nil.
func (b *Base) Subject(a *payload.Assertion) *Entity { return b.entities[b.canonical(a.Subject)] }

// Object returns the entity that an assertion points to, or nil.
func (b *Base) Object(a *payload.Assertion) *Entity {
	if a.Kind != payload.Instance {
		return nil
	}
	return b.entities[b.canonical(b.objectName(a))]
}

// objectName gives an untyped instance the predicate's range for its type.
func (b *Base) objectName(a *payload.Assertion) payload.Name {
	name := payload.Name{Type: a.Type, ID: a.Value}
	if p := b.Predicate(a.Predicate); p != nil && name.Type == "" {
		name.Type = p.Range
	}
	return name
}

// settleEntities adds the entities that only assertions name, and merges those
// that are declared the same.
func (b *Base) settleEntities() {
	name := func(a *payload.Assertion, origin string, at ledger.Ref) {
		if a.Subject.ID != "" {
			b.entity(a.Subject, origin, at)
		}
		if a.Kind == payload.Instance && a.Value != "" {
			b.entity(b.objectName(a), origin, at)
		}
	}
	for _, f := range b.Facts {
		for i := range f.Assertions {
			name(&f.Assertions[i], Promoted, f.At)
		}
	}
	for _, e := range slices.Clone(b.Entities) {
		for i := range e.Statements {
			name(&e.Statements[i].Assertion, Asserted, e.Statements[i].At)
		}
	}
	b.mergeSame()
	for _, e := range b.Entities {
		e.dropRepeats()
	}
}

func (b *Base) mergeSame() {
	// The entity that has the group's first id lends its type, or else the first known.
	heads := map[*payload.Name]*Entity{}
	for _, e := range b.Entities {
		if name := b.same[e.Name.ID]; name != nil && (heads[name] == nil || heads[name].Name.ID != name.ID && e.Name.ID == name.ID) {
			heads[name] = e
		}
	}
	for name, head := range heads {
		*name = head.Name
	}
	b.Entities = slices.DeleteFunc(b.Entities, func(e *Entity) bool {
		head := heads[b.same[e.Name.ID]]
		if head == nil || head == e {
			return false
		}
		for _, alias := range append([]string{e.Name.ID, e.Label}, e.Aliases...) {
			if alias != head.Label && alias != head.Name.ID {
				head.Aliases = producer.AppendNew(head.Aliases, alias)
			}
		}
		head.Notes.Add("declared-same-as", e.Name.ID)
		head.Statements = append(head.Statements, e.Statements...)
		head.PartOf = cmp.Or(head.PartOf, e.PartOf)
		return true
	})
	for _, e := range b.Entities {
		if e.PartOf != nil {
			e.PartOf = b.entities[b.canonical(e.PartOf.Name)]
		}
	}
}

// dropRepeats keeps one of the statements that several sessions made alike.
func (e *Entity) dropRepeats() {
	seen := make(map[[3]string]bool, len(e.Statements))
	e.Statements = slices.DeleteFunc(e.Statements, func(s Statement) bool {
		id := [3]string{s.Predicate, s.ObjectID, s.Source}
		repeat := seen[id]
		seen[id] = true
		return repeat
	})
}

// Sentence words an assertion with the labels of what it names.
func (b *Base) Sentence(a *payload.Assertion) string {
	text := b.Topic(a) + ": " + b.ObjectText(a)
	if qualifiers := a.QualifierText(); qualifiers != "" {
		text += " (" + qualifiers + ")"
	}
	return text
}

// Topic words an assertion's subject and predicate.
func (b *Base) Topic(a *payload.Assertion) string {
	subject, predicate := a.Subject.ID, a.Predicate
	if e := b.Subject(a); e != nil {
		subject = e.Label
	}
	if p := b.Predicate(predicate); p != nil {
		predicate = p.Label
	}
	return payload.Phrase(" · ", subject, predicate)
}

// ObjectText words an assertion's object.
func (b *Base) ObjectText(a *payload.Assertion) string {
	if e := b.Object(a); e != nil {
		return e.Label
	}
	return a.Literal()
}
