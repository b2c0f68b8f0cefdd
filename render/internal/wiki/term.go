package wiki

import (
	"cmp"
	"slices"
	"strings"

	"clearai/fold/ledger"
	"clearai/render/internal/md"
)

// statement is an assertion, with the claim that makes it if one does.
type statement struct {
	ledger.Assertion
	claim *ledger.Claim
}

func (w *wiki) groupStatements(c *ledger.Claim, assertions []ledger.Assertion) {
	for _, a := range assertions {
		for _, key := range slices.Compact([]string{a.Subject, a.Object, a.Predicate}) {
			w.statements[key] = append(w.statements[key], statement{a, c})
		}
	}
}

// relation ties a term to another, under a label.
type relation struct{ label, key string }

func (w *wiki) planTerms() {
	o := &w.Ontology
	for _, c := range o.Concepts {
		w.planTerm(c.Term, concept, "concept", nil, relation{"kind-of", c.Parent})
	}
	for _, p := range o.Predicates {
		facts := []md.Inline{w.Field(w.Say("wiki.range"), w.Aside(md.Text(p.Form), md.Text(p.Unit)))}
		if p.Functional {
			facts = append(facts, w.Say("wiki.functional"))
		}
		w.planTerm(p.Term, concept, "relation", facts, relation{"domain", p.Domain}, relation{"range", p.Range})
	}
	for _, e := range o.Entities {
		w.planTerm(e.Term, entity, "entity", nil, relation{"instance-of", e.Type}, relation{"part-of", e.PartOf})
	}
}

func (w *wiki) planTerm(t ledger.Term, k kind, tag string, facts []md.Inline, relations ...relation) {
	p := w.add(t.Workspace, &page{key: t.Key, kind: k, title: t.Label, tags: []string{tag}}, t.ID)
	for _, r := range relations {
		if list := w.below[r.key]; len(list) == 0 || list[len(list)-1] != p {
			w.below[r.key] = append(list, p)
		}
	}
	p.body = func(b *body) {
		b.aliases = t.Aliases
		b.summary = md.Cut(t.Gloss, 120)
		b.Para(md.Text(t.Gloss))
		defined := b.citeText(t.At, t.Label+"\n\n"+t.Gloss)
		var lines []md.Inline
		for _, r := range relations {
			if other := w.byKey[r.key]; other != nil {
				lines = append(lines, w.Field(w.Say("wiki."+r.label), b.link(other)))
				b.summary = cmp.Or(b.summary, w.T("md.field", w.T("wiki."+r.label), other.title))
			}
		}
		b.summary = cmp.Or(b.summary, w.T("wiki.is-"+tag))
		b.List(slices.Concat(lines, facts, []md.Inline{
			w.Field(w.Say("wiki.aliases"), w.Series(md.Each(t.Aliases, md.Text))),
			w.Field(w.Say("md.status"), w.Word("status", t.Status)),
		}, w.Details(t.Details), []md.Inline{w.Field(w.Say("md.id"), w.Aside(md.Code(t.ID), defined))}, b.writers(t.At))...)
		b.statements(t.Key)
		b.below(tag, w.below[t.Key])
	}
}

// writers names the tasks that wrote the file in clear/ which defines a term.
func (b *body) writers(at ledger.Ref) []md.Inline {
	i := strings.LastIndex("/"+at.Source, "/clear/")
	if i < 0 {
		return nil
	}
	return capped(b, b.space.stored[at.Source[i:]], func(c change) md.Inline {
		return b.w.Field(b.w.Say("wiki.written-for"), b.w.Aside(b.link(c.task), b.cite(c.At)))
	})
}

// below lists the terms that point to this one.
func (b *body) below(own string, pages []*page) {
	for _, tag := range []string{"concept", "entity", "relation"} {
		label := "wiki.below-" + tag
		if own == "entity" {
			label = "wiki.parts"
		}
		list := tagged(pages, tag)
		b.Section(2, b.w.Say(label))
		if len(list) > maxList {
			b.Para(b.series(list, len(list)))
		} else {
			b.List(md.Each(list, b.link)...)
		}
	}
}

// statements lists what is asserted about a term, and then the claims that
// assert it, each with its standing.
func (b *body) statements(key string) {
	w := b.w
	b.involve(key)
	list := w.statements[key]
	var claims []*ledger.Claim
	for _, s := range list {
		if s.claim != nil && (len(claims) == 0 || claims[len(claims)-1] != s.claim) {
			claims = append(claims, s.claim)
			b.shown = append(b.shown, s.claim)
		}
	}
	b.Section(2, w.Say("wiki.statements"))
	b.List(capped(b, list, b.statement)...)
	b.Section(2, w.Say("wiki.claims"))
	b.List(capped(b, claims, func(c *ledger.Claim) md.Inline {
		return md.Nested(b.claim(c), w.Field(w.Say("wiki.from"), b.linkKey(c.Task)))
	})...)
}

func (b *body) statement(s statement) md.Inline {
	w := b.w
	text := md.Text(s.Text)
	subject, predicate, object := b.linkKey(s.Subject), b.linkKey(s.Predicate), cmp.Or(b.linkKey(s.Object), md.Bold(md.Text(s.Value)))
	if subject != "" && predicate != "" && object != "" {
		text = md.Join(" · ", subject, predicate, object)
	}
	if s.claim != nil {
		return md.Join(" — ", text, w.Aside(w.Standing(s.claim.Standing), md.Inline(w.Date(s.claim.At.Time))))
	}
	return md.Join(" — ", text, w.Aside(w.Say("wiki.unweighed"), cmp.Or(md.Text(s.Source), b.cite(s.At))))
}
