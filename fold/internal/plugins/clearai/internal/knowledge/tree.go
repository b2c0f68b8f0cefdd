package knowledge

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"clearai/fold/internal/plugins/clearai/internal/payload"
	"clearai/fold/internal/producer"
)

var forms = []string{"statement", payload.Quantity, "formula", payload.Code, "reference"}

// shapes lists, for each kind of ontology file, the fields that it must have,
// those that it may have, and the values allowed in some of them.
var shapes = map[string]struct {
	required, optional []string
	enums              map[string][]string
}{
	payload.FileConcept: {
		[]string{"label", "gloss"},
		[]string{"id", "kind", "unit", "aliases", "basis", "status", "replaced_by", "note"},
		map[string][]string{"kind": {"category", "measure", "phenomenon"}, "status": {"active", "deprecated"}},
	},
	payload.FileRelation: {
		[]string{"label", "range"},
		[]string{"id", "gloss", "domain", "functional", "kind", "shape", "check", "basis", "status", "replaced_by", "note"},
		map[string][]string{
			"kind": {"affects", "defines", "measures", "manifests_as"}, "status": {"active", "deprecated"},
			"shape": {"increasing", "decreasing", "peak", "threshold", "coupled"},
		},
	},
	payload.FileEntity: {
		[]string{"label", "type", "basis", "provenance"},
		[]string{"id", "aliases", "history", "note", "relations"},
		nil,
	},
}

// readOntology builds vocabulary and entities from the file tree, leaving out
// what ClearAI leaves out.
func (b *Base) readOntology() {
	var entities []entityFile
	first := map[string]string{}
	for _, f := range b.files {
		if !f.IsOntology() {
			continue
		}
		o := b.open(f, shapes[f.Kind].required...)
		if o == nil {
			continue
		}
		if why := fault(b.Lang, f, o); why != "" {
			b.leaveOut(f, "file_invalid", why)
			continue
		}
		if other, taken := first[f.identity()]; taken {
			b.leaveOut(f, "duplicate_id", b.Say("{0} already has its id", other))
			continue
		}
		first[f.identity()] = f.Path
		if f.Kind == payload.FileEntity {
			entities = append(entities, entityFile{File: f, data: o})
			continue
		}
		t := newTerm(f.ID, o, f.Kind == payload.FileRelation, f.Parent, f.Seal, f.At)
		t.Deprecated = o.Text("status") == "deprecated"
		b.addTerm(t)
	}
	b.readEntities(entities)
}

// fault says what is wrong with one file taken alone, or returns "".
func fault(lang producer.Lang, f File, o payload.Object) string {
	shape := shapes[f.Kind]
	for _, field := range o {
		if !slices.Contains(shape.required, field.Key) && !slices.Contains(shape.optional, field.Key) {
			return lang.Say("ClearAI does not know the field {0}", strconv.Quote(field.Key))
		}
		if allowed := shape.enums[field.Key]; allowed != nil && !slices.Contains(allowed, payload.Text(field.Value)) {
			return lang.Say("{0} must be one of {1}", field.Key, strings.Join(allowed, lang.Mark(", ")))
		}
	}
	term, form, _ := payload.ParseRange(o)
	switch {
	case !validID(f.ID, f.Kind == payload.FileEntity):
		return lang.Say("its name cannot be an id")
	case o.Has("id") && o.Text("id") != f.ID:
		return lang.Say("its id differs from its name")
	case o.Text("kind") == "measure" && o.Text("unit") == "":
		return lang.Say("a measure needs a unit")
	case o.Has("functional") && !o.Get("functional").IsBool():
		return lang.Say("functional must be true or false")
	case f.Kind == payload.FileRelation && term == "" && !slices.Contains(forms, form):
		return lang.Say("range must be a concept, or one of the forms {0}", strings.Join(forms, lang.Mark(", ")))
	case f.Kind == payload.FileEntity:
		return entityFault(lang, o)
	}
	return ""
}

func entityFault(lang producer.Lang, o payload.Object) string {
	if !validSource(o.Nested("provenance")) {
		return lang.Say("provenance needs a ref, and url, named or backref for its kind")
	}
	for i, v := range o.List("relations") {
		switch relation := payload.ObjectOf(v); {
		case relation.Has("object") == relation.Has("value"):
			return lang.Say("relation {0} needs either an object or a value", i+1)
		case !validSource(relation.Nested("evidence")):
			return lang.Say("the evidence of relation {0} needs a ref, and url, named or backref for its kind", i+1)
		}
	}
	return ""
}

func validSource(o payload.Object) bool {
	return o.Text("ref") != "" && slices.Contains([]string{"url", "named", "backref"}, o.Text("kind"))
}

func validID(id string, entity bool) bool {
	const lower, upper, digits = "abcdefghijklmnopqrstuvwxyz", "ABCDEFGHIJKLMNOPQRSTUVWXYZ", "0123456789"
	first, rest, shortest, longest := lower, lower+digits+"_", 2, 40
	if entity {
		first, rest, shortest, longest = lower+upper+digits, lower+upper+digits+"_-", 1, 60
	}
	return len(id) >= shortest && len(id) <= longest && strings.Contains(first, id[:1]) && strings.Trim(id, rest) == ""
}

type entityFile struct {
	File
	data payload.Object
}

func (b *Base) readEntities(files []entityFile) {
	byID := map[string]*Entity{}
	for _, f := range files {
		kind := f.data.Text("type")
		if b.Concept(kind) == nil {
			b.leaveOut(f.File, "entity_type_unknown", b.Say("its type {0} is no concept", kind))
			continue
		}
		e := b.entity(payload.Name{Type: kind, ID: f.ID}, Registered, f.At)
		e.describe(f.data)
		e.onFile, byID[f.ID] = true, e
	}
	for _, f := range files {
		e := byID[f.ID]
		if e == nil {
			continue
		}
		e.PartOf = byID[f.Parent]
		if f.Parent != "" && e.PartOf == nil {
			b.report(Problem{Rule: RuleVocabulary, Code: "dangling_container", About: f.ID, Entity: e, At: f.At},
				b.Say("The entity {0} sits in the folder {1}, but there is no such entity", f.ID, f.Parent))
		}
		for i, relation := range f.data.Objects("relations") {
			if code, why := b.relate(e, relation, byID, f.File); code != "" {
				b.report(Problem{Rule: RuleVocabulary, Code: code, About: fmt.Sprintf("%s#%d", f.ID, i+1), Entity: e, At: f.At},
					b.Say("Relation {0} of the entity {1} is left out: {2}", i+1, f.ID, why))
			}
		}
	}
}

// relate adds one relation of an entity's file, or says why it cannot.
func (b *Base) relate(e *Entity, relation payload.Object, byID map[string]*Entity, f File) (code, why string) {
	p := b.Predicate(relation.Text("predicate"))
	if p == nil {
		return "relation_unknown", b.Say("there is no predicate {0}", relation.Text("predicate"))
	}
	a := payload.Assertion{Subject: e.Name, Predicate: p.ID, Kind: p.Form, Unit: cmp.Or(relation.Text("unit"), p.Unit)}
	value := relation.Get("value")
	switch {
	case relation.Has("object"):
		target := byID[relation.Text("object")]
		if target == nil {
			return "dangling_object", b.Say("there is no entity {0}", relation.Text("object"))
		}
		a.Kind, a.Type, a.Unit, value = payload.Instance, target.Name.Type, "", relation.Get("object")
	case a.Kind == "" && value.Type == gjson.Number:
		a.Kind = payload.Quantity
	case a.Kind == "":
		a.Kind = "statement"
	}
	a.SetValue(value)
	if why := b.invalid(&a, p); why != "" {
		return "relation_invalid", why
	}
	e.Statements = append(e.Statements, Statement{Assertion: a, Source: relation.Nested("evidence").Text("ref"), At: f.At, Log: f.log})
	return "", ""
}

// invalid says why an assertion does not fit its predicate, or returns "".
func (b *Base) invalid(a *payload.Assertion, p *Term) string {
	_, isNumber := a.Number()
	switch {
	case p.Deprecated:
		return b.Say("the predicate {0} is deprecated", p.ID)
	case b.Concept(a.Subject.Type).Deprecated:
		return b.Say("the concept {0} is deprecated", a.Subject.Type)
	case p.Domain != "" && !b.isA(a.Subject.Type, p.Domain):
		return b.Say("{0} needs a subject of the type {1}", p.ID, p.Domain)
	case p.Range != "" && (a.Kind != payload.Instance || !b.isA(a.Type, p.Range)):
		return b.Say("{0} needs an entity of the type {1}", p.ID, p.Range)
	case p.Form != "" && a.Kind != p.Form:
		return b.Say("{0} needs a value of the form {1}", p.ID, p.Form)
	case a.Kind == payload.Quantity && (!isNumber || a.Unit == ""):
		return b.Say("a quantity needs a number and a unit")
	case a.Value == "":
		return b.Say("its value is empty")
	case a.Kind == payload.Code && payload.Relative("", a.Value) == "":
		return b.Say("a code value must be a path inside the workspace")
	}
	return ""
}
