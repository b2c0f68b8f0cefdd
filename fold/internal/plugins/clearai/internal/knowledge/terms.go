package knowledge

import (
	"cmp"
	"slices"
	"strings"

	"clearai/fold/internal/plugins/clearai/internal/payload"
	"clearai/fold/internal/plugins/clearai/internal/replay"
	"clearai/fold/internal/producer"
	"clearai/fold/ledger"
)

// Term is a concept or a predicate; the two share one space of ids.
type Term struct {
	ID, Label, Gloss, Unit string
	Aliases                []string
	Deprecated, Unused     bool
	Version                int
	Notes                  payload.Notes
	At                     ledger.Ref

	Parent string // of a concept

	IsPredicate, Functional bool
	Domain, Range, Form     string

	// prints are the fingerprints of its meaning, with spaces between them.
	prints string
	// run is the session that defined it; nil for a file.
	run *replay.Run
}

func newTerm(id string, o payload.Object, isPredicate bool, parent, seal string, at ledger.Ref) *Term {
	t := &Term{
		ID: id, Label: cmp.Or(o.Text("label"), id), Gloss: o.Text("gloss"), Aliases: o.Texts("aliases"), Version: 1, At: at,
		IsPredicate: isPredicate, prints: seal, Notes: o.Notes("kind", "shape", "check", "basis", "replaced_by", "note", "by"),
	}
	if isPredicate {
		t.Domain = o.Text("domain")
		t.Functional = o.Bool("functional")
		t.Range, t.Form, t.Unit = payload.ParseRange(o)
		if seal == "" {
			t.prints = payload.PredicatePrints(o)
		}
		return t
	}
	t.Parent = parent
	t.Unit = o.Text("unit")
	t.prints = cmp.Or(seal, payload.ConceptPrint(t.Gloss, t.Parent, t.Unit))
	return t
}

func (b *Base) addTerm(t *Term) { b.terms[t.ID], b.Terms = t, append(b.Terms, t) }

// isA reports whether a concept is another, or descends from it.
func (b *Base) isA(id, ancestor string) bool {
	for steps := 0; id != ancestor; steps++ {
		t := b.Concept(id)
		if t == nil || steps > len(b.Terms) {
			return false
		}
		id = t.Parent
	}
	return true
}

// applyVocabulary folds the mutations by which versions 0.2 and 0.3 built
// vocabulary and entities. A file outranks them, and a session that went on to
// sync ontology files has given up what its mutations built.
func (b *Base) applyVocabulary(mutations []replay.Mutation) {
	moved := map[*producer.Log]bool{}
	asserted := map[*replay.Run]map[string]bool{}
	for _, m := range mutations {
		if _, ok := moved[m.Log]; !ok {
			moved[m.Log] = slices.ContainsFunc(producer.PartOf[payload.Part](m.Log).Files, func(f payload.File) bool {
				return payload.Classify(f.Path).IsOntology()
			})
		}
		if moved[m.Log] {
			continue
		}
		if strings.HasPrefix(m.Kind, "gate/") && m.Has("entry") {
			m.Object = append(m.Nested("entry"), payload.Parse(`{"by":"user"}`)...)
		}
		switch m.Kind {
		case "ontology/term_added", "gate/register_term":
			b.define(newTerm(m.Text("id"), m.Object, false, m.Text("parent"), m.Seal, m.At), m.Run)
		case "ontology/predicate_added", "gate/register_predicate":
			b.define(newTerm(m.Text("id"), m.Object, true, "", m.Seal, m.At), m.Run)
		case "ontology/term_revised", "gate/revise_term":
			b.Concept(m.Text("id")).revise(m)
		case "ontology/predicate_revised":
			b.Predicate(m.Text("id")).revise(m)
		case "ontology/term_deprecated":
			b.Concept(m.Text("id")).deprecate(m)
		case "ontology/predicate_deprecated":
			b.Predicate(m.Text("id")).deprecate(m)
		case "gate/deprecate_entry":
			b.terms[m.Text("id")].deprecate(m)
		case "entity/registered":
			b.register(m)
		case "entity/asserted":
			if asserted[m.Run] == nil {
				asserted[m.Run] = map[string]bool{}
			}
			if id := m.Text("id"); id == "" || !asserted[m.Run][id] {
				asserted[m.Run][id] = true
				b.assert(m)
			}
		}
	}
}

// define adds a term. Up to 0.3 each session began with no vocabulary, so a
// later one defines the same terms again, and its wording counts.
func (b *Base) define(t *Term, run *replay.Run) {
	t.run = run
	old := b.terms[t.ID]
	switch {
	case t.ID == "":
	case old == nil:
		b.addTerm(t)
	case old.run == nil || old.run == run || old.Deprecated:
	default:
		if old.IsPredicate != t.IsPredicate || old.Functional != t.Functional ||
			[...]string{old.Parent, old.Domain, old.Range, old.Form, old.Unit} != [...]string{t.Parent, t.Domain, t.Range, t.Form, t.Unit} {
			b.report(Problem{Rule: RuleVocabulary, Code: "redefined", About: t.ID, Term: old, At: t.At},
				b.Say("Two sessions define {0} differently; the later definition is used", t.ID))
		}
		for _, alias := range old.Aliases {
			t.Aliases = producer.AppendNew(t.Aliases, alias)
		}
		*old = *t
	}
}

func (t *Term) revise(m replay.Mutation) {
	if t == nil || t.run == nil || t.Deprecated {
		return
	}
	t.Version++
	t.Notes.Add("former-wording", payload.Phrase(": ", t.Label, t.Gloss))
	t.Notes.Add("revised-because", m.Text("reason"))
	t.Label = cmp.Or(m.Text("label"), t.Label)
	t.Gloss = cmp.Or(m.Text("gloss"), t.Gloss)
	t.At = m.At
	if t.IsPredicate {
		return
	}
	if m.Get("aliases").IsArray() {
		t.Aliases = m.Texts("aliases")
	}
	if m.Text("gloss") != "" {
		t.prints = payload.ConceptPrint(t.Gloss, t.Parent, t.Unit)
	}
}

func (t *Term) deprecate(m replay.Mutation) {
	if t != nil && t.run != nil && !t.Deprecated {
		t.Deprecated = true
		t.Notes.Add("deprecated-because", m.Text("reason"))
	}
}
