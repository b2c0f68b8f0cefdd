package wiki

import (
	"cmp"
	"slices"

	"clearai/fold/ledger"
	"clearai/render/internal/md"
)

// claims lists claims with what stands behind each. All of them count for the
// page's confidence and conflicts, also those that the list has no room for.
func (b *body) claims(claims []*ledger.Claim) {
	for _, c := range claims {
		b.shown = append(b.shown, c)
		b.involve(c.Key)
	}
	claims = slices.DeleteFunc(slices.Clone(claims), b.w.isRestated)
	b.List(capped(b, claims, b.claim)...)
}

// restatement identifies a sentence within a task.
type restatement struct{ task, text string }

// isRestated reports whether a hypothesis became a fact of the same words, which
// then speaks for both.
func (w *wiki) isRestated(c *ledger.Claim) bool {
	return c.Kind == ledger.ClaimHypothesis && w.facts[restatement{c.Task, c.Text}] && c.Task != ""
}

func (b *body) claim(c *ledger.Claim) md.Inline {
	w := b.w
	about := md.Join(" · ", w.Kind(c), md.Text(c.Level), md.Inline(w.Date(c.At.Time)), b.citeText(c.At, c.Text))
	var terms []*page
	for _, a := range c.Assertions {
		for _, key := range []string{a.Subject, a.Object} {
			if p := w.byKey[key]; p != nil && p != b.page && !slices.Contains(terms, p) {
				terms = append(terms, p)
			}
		}
	}
	evidence := w.Evidence(c)
	evidence = evidence[max(len(evidence)-4, 0):]
	return md.Nested(
		w.Field(md.Bold(w.Word("standing", string(c.Standing))), w.Aside(md.Text(c.Text), about)),
		md.Join(" ", md.Text(c.Reason), w.Field(w.Say("wiki.about"), b.series(terms, maxList))),
		md.Join("; ", md.Each(evidence, func(e *ledger.Evidence) md.Inline { return b.evidence(c, e) })...),
	)
}

func (b *body) evidence(c *ledger.Claim, e *ledger.Evidence) md.Inline {
	if source := b.w.sourceItem(c.Task, e.ID); source != nil && e.Kind == "source" {
		return b.w.Field(b.w.Verdict(e), b.citeArticle(source))
	}
	return b.w.Field(b.w.Verdict(e), b.w.Aside(b.w.Subject(e), b.cite(e.At)))
}

// involve notes the conflicts that a claim or a term is part of.
func (b *body) involve(key string) {
	for _, c := range b.w.conflictsOf[key] {
		if p := b.w.byKey[c.Key]; p != b.page && !slices.Contains(b.conflicts, c) {
			b.conflicts = append(b.conflicts, c)
			if b.w.IsOpen(c) {
				b.against = append(b.against, p)
			}
		}
	}
}

func (b *body) conflictList() {
	b.Section(2, b.w.Say("wiki.conflicts"))
	b.List(capped(b, b.conflicts, func(c *ledger.Conflict) md.Inline { return b.linkKey(c.Key) })...)
}

func (w *wiki) planConflict(c *ledger.Conflict) {
	name := "conflict"
	if e, p := w.EntityOf[c.Subject], w.PredicateOf[c.Predicate]; e != nil && p != nil {
		name += " " + e.ID + " " + p.ID
	} else if len(c.Claims) > 0 && w.ClaimOf[c.Claims[0]] != nil {
		name += " " + w.ClaimOf[c.Claims[0]].Text
	}
	w.add(c.Workspace, &page{key: c.Key, kind: comparison, title: c.Title, tags: []string{"conflict"}}, name).body = func(b *body) {
		b.date(c.At.Time)
		state := "wiki.conflict-open"
		if b.confidence = "low"; !w.IsOpen(c) {
			b.confidence, state = "medium", "wiki.conflict-closed"
		}
		b.summary = w.T(state+"-summary", w.day(c.At.Time))
		b.Para(w.Say(state), w.Word("hint", c.Hint))
		b.List(w.Field(w.Say("wiki.subject"), b.linkKey(c.Subject)), w.Field(w.Say("wiki.relation"), b.linkKey(c.Predicate)))
		parties := []*page{w.byKey[c.Subject]}
		for i, side := range c.Sides {
			heading := w.Say("wiki.side", i+1)
			if c.Kind == ledger.ConflictValue {
				heading = md.Join(" · ", heading, md.Text(md.Cut(side.Value, 80)))
			}
			b.Heading(2, heading)
			parties = append(parties, b.side(side)...)
		}
		for _, p := range parties {
			if p != nil && w.IsOpen(c) && !slices.Contains(b.against, p) {
				b.against = append(b.against, p)
			}
		}
		// An update of a wiki reads these to tell an ended conflict from absent logs.
		b.extra = func(f *md.Front) { f.List("clearai_claims", c.Claims) }
	}
}

// side lists one side's claims, and returns the pages that they come from.
func (b *body) side(side ledger.Side) (from []*page) {
	var items []md.Inline
	for _, key := range side.Claims {
		if c := b.w.ClaimOf[key]; c != nil {
			p := cmp.Or(b.w.byKey[c.Task], b.space.unowned)
			from = append(from, p)
			items = append(items, md.Nested(b.claim(c), b.w.Field(b.w.Say("wiki.from"), b.link(p))))
		}
	}
	b.List(items...)
	return from
}
