package knowledge

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"clearai/fold/internal/plugins/clearai/internal/payload"
)

// checkVocabulary reports references that lead nowhere, and marks the terms
// that nothing uses.
func (b *Base) checkVocabulary() {
	used := map[string]bool{}
	for _, t := range b.Terms {
		used[t.Parent], used[t.Domain], used[t.Range] = true, true, true
		b.checkTerm(t)
	}
	use := func(a *payload.Assertion) { used[a.Predicate], used[a.Subject.Type], used[a.Type] = true, true, true }
	for _, e := range b.Entities {
		used[e.Name.Type] = true
		for i := range e.Statements {
			use(&e.Statements[i].Assertion)
		}
		b.checkSingleValues(e)
	}
	for _, r := range b.Runs {
		for _, h := range r.Hypotheses {
			for i := range h.Assertions {
				use(&h.Assertions[i])
			}
		}
	}
	for _, f := range b.Facts {
		for _, d := range f.definitions {
			used[d.Key] = true
		}
		for i := range f.Assertions {
			use(&f.Assertions[i])
			if !f.Retracted() {
				b.checkUse(f, &f.Assertions[i])
			}
		}
	}
	for _, t := range b.Terms {
		t.Unused = !used[t.ID] && !t.Deprecated
	}
}

func (b *Base) checkTerm(t *Term) {
	problem := func(code string) Problem {
		return Problem{Rule: RuleVocabulary, Code: code, About: t.ID, Term: t, At: t.At}
	}
	for _, ref := range [...][2]string{{"parent", t.Parent}, {"domain", t.Domain}, {"range", t.Range}} {
		role, id := ref[0], ref[1]
		if id != "" && b.Concept(id) == nil && b.lacks(id, t) {
			b.report(problem("dangling_"+role), b.Say("The {0} of {1} is {2}, but there is no such concept", b.Word(role), t.ID, id))
		}
	}
	if t.Parent != "" && b.isA(t.Parent, t.ID) {
		b.report(problem("cycle"), b.Say("The concept {0} is its own ancestor", t.ID))
	}
}

// lacks reports whether a missing term really is missing. An excerpt of a log
// holds only some of the ontology's files.
func (b *Base) lacks(id string, user *Term) bool {
	return b.complete || b.removed["term/"+id] || user != nil && user.run != nil
}

func (b *Base) checkUse(f *Fact, a *payload.Assertion) {
	var anyTerm *Term
	if len(b.Terms) > 0 {
		anyTerm = b.Terms[0]
	}
	if b.Predicate(a.Predicate) == nil && b.lacks(a.Predicate, anyTerm) {
		b.report(Problem{Rule: RuleVocabulary, Code: "unknown_predicate_in_fact", About: a.Predicate, At: f.At},
			b.Say("A fact uses the predicate {0}, which the vocabulary lacks, so it cannot be checked for conflicts", a.Predicate))
	}
	for _, id := range []string{a.Predicate, a.Subject.Type, a.Type} {
		if t := b.terms[id]; t != nil && t.Deprecated {
			b.report(Problem{Rule: RuleDeprecated, Code: "deprecated_in_use", About: id, Term: t, At: f.At},
				b.Say("A fact still uses {0}, which is deprecated", id))
		}
	}
}

// checkSingleValues reports two statements that give a single-valued predicate
// two values. Only facts make a conflict.
func (b *Base) checkSingleValues(e *Entity) {
	first := map[string]*Statement{}
	for i := range e.Statements {
		s := &e.Statements[i]
		if p := b.Predicate(s.Predicate); p == nil || !p.Functional {
			continue
		}
		if other := first[s.Predicate]; other == nil {
			first[s.Predicate] = s
		} else if b.objectID(&other.Assertion) != b.objectID(&s.Assertion) {
			b.report(Problem{Rule: RuleVocabulary, Code: "functional_conflict", About: e.Name.Key() + " " + s.Predicate, Entity: e, At: s.At},
				b.Say("{0} is single-valued, but is stated as both {1} and {2}", b.Topic(&s.Assertion), b.ObjectText(&other.Assertion), b.ObjectText(&s.Assertion)))
		}
	}
}

// findAliases reports entities that look like one thing under two names.
// Merely sharing a label is no sign of that: every router has a "WAN port".
func (b *Base) findAliases() {
	named := map[string][]*Entity{}
	for _, e := range b.Entities {
		id, label := fold(e.Name.ID), fold(e.Label)
		named[id] = append(named[id], e)
		if label != id {
			named[label] = append(named[label], e)
		}
	}
	reported := map[[2]*Entity]bool{}
	for _, e := range b.Entities {
		for i, name := range append([]string{e.Label, e.Name.ID}, e.Aliases...) {
			const maxCandidates = 8 // more than a few is a common word, not a name
			candidates := named[fold(name)]
			if len(candidates) > maxCandidates {
				continue
			}
			for _, other := range candidates {
				alike := other != e && (i > 0 || other.Label != e.Label)
				related := e.Origin != Registered || other.Origin != Registered || b.isA(e.Name.Type, other.Name.Type) || b.isA(other.Name.Type, e.Name.Type)
				if alike && related && !reported[[2]*Entity{e, other}] {
					reported[[2]*Entity{e, other}], reported[[2]*Entity{other, e}] = true, true
					b.reportAlias(e, other)
				}
			}
		}
	}
}

func (b *Base) reportAlias(x, y *Entity) {
	if x.Name.Key() > y.Name.Key() {
		x, y = y, x
	}
	show := func(e *Entity) string {
		if x.Name.ID == y.Name.ID {
			return e.Name.ID + " (" + e.Name.Type + ")"
		}
		return e.Name.ID
	}
	b.report(Problem{Rule: RuleAlias, About: x.Name.Key() + " " + y.Name.Key(), Entity: x, At: y.At},
		b.Say("{0} and {1} may be two names for one entity; facts about them are not compared", show(x), show(y)))
}

// fold removes the differences of case, width and spacing.
func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKC.String(name))
}
