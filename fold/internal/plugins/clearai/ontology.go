package clearai

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"clearai/fold/internal/plugins/clearai/internal/knowledge"
	"clearai/fold/internal/plugins/clearai/internal/payload"
	"clearai/fold/internal/producer"
	"clearai/fold/ledger"
)

// addOntology adds the terms, each with the ties that are filed under its key.
func (x *writer) addOntology(ties map[string][]ledger.Tie) {
	var unused []*knowledge.Term
	for _, t := range x.base.Terms {
		x.addTerm(t, ties[x.keys[t]])
		if t.Unused {
			unused = append(unused, t)
		}
	}
	for _, e := range x.base.Entities {
		x.addEntity(e, ties[x.keys[e]])
	}
	for _, p := range x.base.Problems {
		x.Find(x.w, ledger.Finding{Rule: p.Rule, Message: p.Message, Subject: cmp.Or(x.keys[p.Term], x.keys[p.Entity]), At: p.At}, p.Code, p.About)
	}
	if len(unused) > 0 {
		var ids []string
		for _, t := range unused {
			ids = append(ids, t.ID)
		}
		x.Find(x.w, ledger.Finding{Rule: ruleUnusedTerms, Count: len(ids), Subject: x.keys[unused[0]], At: unused[0].At,
			Message: x.Say("Nothing uses {0}.", some(x.Lang, ids))})
	}
}

// some lists the first few words and counts the rest.
func some(lang producer.Lang, words []string) string {
	const shown = 5
	if len(words) > shown+1 {
		words = append(slices.Clone(words[:shown]), lang.Say("{0} more", len(words)-shown))
	}
	return lang.List(words)
}

func (x *writer) addTerm(t *knowledge.Term, ties []ledger.Tie) {
	term := ledger.Term{Key: x.keys[t], ID: t.ID, Label: t.Label, Workspace: x.w.Key, Gloss: t.Gloss, Aliases: t.Aliases,
		Status: "admitted", At: t.At, Ties: ties}
	if t.Deprecated {
		term.Status = "deprecated"
	}
	var n payload.Notes
	if t.Version > 1 {
		n.Add("version", strconv.Itoa(t.Version))
	}
	for _, ref := range [...][2]string{{"parent", t.Parent}, {"domain", t.Domain}, {"range", t.Range}} {
		if ref[1] != "" && x.base.Concept(ref[1]) == nil {
			n.Add(ref[0], x.Say("{0} (not in the vocabulary)", ref[1]))
		}
	}
	if t.IsPredicate {
		term.Details = details(t.Notes, n)
		x.Ontology.Predicates = append(x.Ontology.Predicates, ledger.Predicate{
			Term: term, Domain: x.conceptKey(t.Domain), Range: x.conceptKey(t.Range), Form: t.Form, Unit: t.Unit, Functional: t.Functional,
		})
		return
	}
	term.Details = details(producer.Details("unit", t.Unit), t.Notes, n)
	x.Ontology.Concepts = append(x.Ontology.Concepts, ledger.Concept{Term: term, Parent: x.conceptKey(t.Parent)})
}

func (x *writer) conceptKey(id string) string { return x.keys[x.base.Concept(id)] }

func (x *writer) addEntity(e *knowledge.Entity, ties []ledger.Tie) {
	entity := ledger.Entity{
		Term: ledger.Term{Key: x.keys[e], ID: e.Name.ID, Label: e.Label, Workspace: x.w.Key, Aliases: e.Aliases,
			Status: e.Origin, Details: details(e.Notes), At: e.At, Ties: ties},
		Type: x.conceptKey(e.Name.Type),
	}
	if entity.Type == "" {
		entity.Details = append(entity.Details, producer.Details("type", e.Name.Type)...)
	}
	if e.PartOf != e {
		entity.PartOf = x.keys[e.PartOf]
	}
	for i := range e.Statements {
		s := &e.Statements[i]
		a := x.assertion(&s.Assertion, s.At)
		a.Source = s.Source
		entity.Assertions = append(entity.Assertions, a)
	}
	x.Ontology.Entities = append(x.Ontology.Entities, entity)
}

func (x *writer) assertions(all []payload.Assertion, at ledger.Ref) []ledger.Assertion {
	var list []ledger.Assertion
	for i := range all {
		list = append(list, x.assertion(&all[i], at))
	}
	return list
}

func (x *writer) assertion(a *payload.Assertion, at ledger.Ref) ledger.Assertion {
	out := ledger.Assertion{
		Text: producer.Excerpt(x.base.Sentence(a), textLength), Qualifiers: producer.Excerpt(a.QualifierText(), textLength), At: at,
		Subject: x.keys[x.base.Subject(a)], Predicate: x.keys[x.base.Predicate(a.Predicate)], Object: x.keys[x.base.Object(a)],
	}
	if out.Object == "" {
		out.Value = producer.Excerpt(a.Literal(), textLength)
	}
	return out
}

func describeHint(lang producer.Lang, hint string) string {
	switch hint {
	case ledger.HintSameQuantity:
		return lang.Say("The values agree after unit conversion or within the tolerance.")
	case ledger.HintDifferentScope:
		return lang.Say("Their scopes or qualifiers do not overlap.")
	}
	return ""
}

func (x *writer) addConflicts() {
	for _, c := range x.base.Conflicts {
		first := c.First()
		out := ledger.Conflict{
			Key: x.keys[c], Kind: ledger.ConflictValue, Workspace: x.w.Key, Hint: c.Hint,
			Subject: x.keys[x.base.Subject(first)], Predicate: x.keys[x.base.Predicate(first.Predicate)],
		}
		var values []string
		listed := map[*knowledge.Fact]bool{}
		for _, s := range c.Sides {
			side := ledger.Side{Value: producer.Excerpt(x.base.ObjectText(s.Assertions[0]), textLength)}
			for _, f := range slices.Compact(slices.Clone(s.Facts)) {
				side.Claims = append(side.Claims, x.keys[f])
				if !listed[f] {
					listed[f] = true
					out.Claims = append(out.Claims, x.keys[f])
				}
				if f.At.Time >= out.At.Time {
					out.At = f.At
				}
			}
			out.Sides, values = append(out.Sides, side), append(values, producer.Title(side.Value, 40))
		}
		topic := producer.Title(x.base.Topic(first), briefLength)
		out.Title = producer.Title(topic+x.Mark(": ")+strings.Join(values, " "+x.Word("or")+" "), titleLength)
		x.Conflicts = append(x.Conflicts, out)
		x.Find(x.w, ledger.Finding{Rule: producer.OpenConflict.Name, Subject: out.Key, At: out.At,
			Message: payload.Phrase(x.Mark(" "), x.Say("Facts disagree about {0}: {1}.", topic, some(x.Lang, values)), describeHint(x.Lang, c.Hint))}, out.Key)
	}
}
