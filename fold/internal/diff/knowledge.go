package diff

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"clearai/fold/internal/producer"
	"clearai/fold/ledger"
)

// compareClaims leaves out completion claims, which are history and promise nothing.
func compareClaims(lang producer.Lang, before, after []ledger.Claim) (changes []ledger.Change) {
	lasting := func(claims []ledger.Claim) (list []*ledger.Claim) {
		for i := range claims {
			if claims[i].Kind != ledger.ClaimCompletion {
				list = append(list, &claims[i])
			}
		}
		return list
	}
	m := newMatching(lasting(before), lasting(after))
	m.by(func(c *ledger.Claim) string { return c.Key })
	m.by(func(c *ledger.Claim) string { return joined(c.Kind, c.ID, c.Text) })
	m.by(func(c *ledger.Claim) string { return onlyIf(c.ID != "", joined(c.Kind, c.Session, c.ID)) })
	for _, i := range m.removed() {
		old := m.before[i]
		c := claimChange(old, ledger.ChangeRemoved, old.Standing, "")
		c.Regression = isRelied(old)
		c.Note = lang.Say("The {0} was {1}, and is gone.", lang.Word(old.Kind), lang.Word(string(old.Standing)))
		changes = append(changes, c)
	}
	for i, now := range m.after {
		if m.partner[i] < 0 {
			c := claimChange(now, ledger.ChangeAdded, "", now.Standing)
			c.Gain = now.Standing == ledger.Supported
			changes = append(changes, c)
		} else if c, changed := compareClaim(lang, m.before[m.partner[i]], now); changed {
			changes = append(changes, c)
		}
	}
	return changes
}

// isRelied reports whether others may have built on a claim.
func isRelied(c *ledger.Claim) bool {
	return c.Standing == ledger.Supported && (c.Kind == ledger.ClaimFact || c.Kind == ledger.ClaimHypothesis)
}

func claimChange(c *ledger.Claim, change string, from, to ledger.Standing) ledger.Change {
	return ledger.Change{
		Subject: ledger.SubjectClaim, ID: cmp.Or(c.ID, c.Key), Change: change, From: string(from), To: string(to),
		Title: producer.Excerpt(c.Text, 300), Scope: producer.Excerpt(scopeOf(c), 300), At: c.At,
	}
}

func compareClaim(lang producer.Lang, old, now *ledger.Claim) (ledger.Change, bool) {
	c := claimChange(now, ledger.ChangeEdited, old.Standing, now.Standing)
	if old.Text != now.Text {
		c.Words = compareWords(producer.Excerpt(old.Text, 1000), producer.Excerpt(now.Text, 1000))
		c.Note = lang.Say("Its text changed.")
	}
	if old.Level != now.Level {
		c.Fields = []ledger.FieldChange{{Name: "level", Change: ledger.ChangeEdited, From: old.Level, To: now.Level}}
		c.Note = strings.TrimSpace(c.Note + lang.Mark(" ") + lang.Say("Its level went from {0} to {1}.", cmp.Or(old.Level, lang.Word("none")), cmp.Or(now.Level, lang.Word("none"))))
	}
	if scopeOf(old) != scopeOf(now) {
		c.Fields = append(c.Fields, ledger.FieldChange{Name: "scope", Change: ledger.ChangeEdited, From: scopeOf(old), To: scopeOf(now)})
		c.Note = strings.TrimSpace(c.Note + lang.Mark(" ") + lang.Say("Its scope changed."))
	}
	if old.Standing != now.Standing {
		// For a contested claim, the new conflict is the regression.
		c.Regression = isRelied(old) && now.Standing != ledger.Contested
		c.Gain = now.Standing == ledger.Supported
		c.Change = ledger.ChangeStatus
		c.Note = strings.TrimSpace(now.Reason + lang.Mark(" ") + c.Note)
	}
	return c, c.Change == ledger.ChangeStatus || c.Note != ""
}

// scopeOf also finds the scope in a ledger.json that keeps it among the details.
func scopeOf(c *ledger.Claim) string {
	i := slices.IndexFunc(c.Details, func(d ledger.Detail) bool { return d.Name == "scope" })
	if c.Scope != "" || i < 0 {
		return c.Scope
	}
	return c.Details[i].Value
}

func compareConflicts(lang producer.Lang, before, after []ledger.Conflict) (changes []ledger.Change) {
	m := newMatching(before, after)
	m.by(func(c ledger.Conflict) string { return c.Key })
	m.by(func(c ledger.Conflict) string { return onlyIf(c.Subject != "", joined(c.Kind, c.Subject, c.Predicate)) })
	change := func(c ledger.Conflict, change, from, to, note string) ledger.Change {
		return ledger.Change{
			Subject: ledger.SubjectConflict, ID: c.Key, Change: change, From: from, To: to, Title: c.Title, Note: note, At: c.At,
			Regression: change == ledger.ChangeAdded, Gain: change == ledger.ChangeRemoved,
		}
	}
	for i, now := range after {
		if old := m.partner[i]; old < 0 {
			changes = append(changes, change(now, ledger.ChangeAdded, "", "open", lang.Say("A new conflict")+sides(lang, now)))
		} else if sides(lang, before[old]) != sides(lang, now) {
			changes = append(changes, change(now, ledger.ChangeEdited, "open", "open", lang.Say("Its sides changed")+sides(lang, now)))
		}
	}
	for _, i := range m.removed() {
		changes = append(changes, change(before[i], ledger.ChangeRemoved, "open", "", lang.Say("The conflict has ended.")))
	}
	return changes
}

// sides ends a sentence with the positions of a conflict.
func sides(lang producer.Lang, c ledger.Conflict) string {
	var values []string
	for _, side := range c.Sides {
		values = append(values, strings.TrimRight(producer.Excerpt(side.Value, 80), ".。"))
	}
	slices.Sort(values)
	if len(values) == 0 {
		return lang.Mark(".")
	}
	text := values[0]
	for _, value := range values[1:] {
		text = lang.Say("{0} against {1}", text, value)
	}
	return lang.Mark(": ") + text + lang.Mark(".")
}

// term is a concept or a predicate, with what else defines it as fields.
type term struct {
	ledger.Term
	fields []ledger.Field
}

func newTerm(t ledger.Term, more ...ledger.Field) term {
	aliases := strings.Join(slices.Sorted(slices.Values(t.Aliases)), ", ")
	return term{t, append(more, ledger.Field{Name: "label", Value: t.Label}, ledger.Field{Name: "gloss", Value: t.Gloss}, ledger.Field{Name: "aliases", Value: aliases})}
}

func conceptIDs(l *ledger.Ledger) map[string]string {
	ids := map[string]string{}
	for _, c := range l.Ontology.Concepts {
		ids[c.Key] = c.ID
	}
	return ids
}

func conceptsOf(l *ledger.Ledger) (terms []term) {
	ids := conceptIDs(l)
	for _, c := range l.Ontology.Concepts {
		terms = append(terms, newTerm(c.Term, ledger.Field{Name: "parent", Value: ids[c.Parent]}))
	}
	return terms
}

func predicatesOf(l *ledger.Ledger) (terms []term) {
	ids := conceptIDs(l)
	for _, p := range l.Ontology.Predicates {
		terms = append(terms, newTerm(p.Term,
			ledger.Field{Name: "domain", Value: ids[p.Domain]}, ledger.Field{Name: "range", Value: cmp.Or(ids[p.Range], p.Form)},
			ledger.Field{Name: "unit", Value: p.Unit}, ledger.Field{Name: "functional", Value: strconv.FormatBool(p.Functional)}))
	}
	return terms
}

func compareTerms(subject string, before, after []term, o *producer.Options) (changes []ledger.Change) {
	id := func(t term) string { return t.ID }
	m := newMatching(before, after)
	m.by(func(t term) string { return joined(t.Workspace, t.ID) })
	m.by(id)
	reasons := m.byDeclaration(o, id)
	m.by(func(t term) string { return folded(t.Label) })
	for _, i := range m.removed() {
		t := before[i]
		changes = append(changes, ledger.Change{Subject: subject, ID: t.ID, Change: ledger.ChangeRemoved, From: t.Status, Title: t.Label, At: t.At})
	}
	for i, now := range after {
		c := ledger.Change{Subject: subject, ID: now.ID, Change: ledger.ChangeAdded, To: now.Status, Title: now.Label, At: now.At, Gain: m.partner[i] < 0}
		if c.Gain || editTerm(o.Lang, &c, before[m.partner[i]], now, reasons) {
			changes = append(changes, c)
		}
	}
	return changes
}

// editTerm describes in c how a term changed, and reports whether it did.
func editTerm(lang producer.Lang, c *ledger.Change, old, now term, reasons map[string]string) bool {
	c.Change, c.From = ledger.ChangeEdited, old.Status
	var names []string
	for _, f := range compareFields(old.fields, now.fields) {
		c.Fields = append(c.Fields, f.FieldChange)
		names = append(names, f.Name)
	}
	if len(names) > 0 {
		c.Note = lang.Say("Changed: {0}.", strings.Join(names, lang.Mark(", ")))
	}
	if old.Label != now.Label {
		c.Words = compareWords(old.Label, now.Label)
	}
	if old.ID != now.ID {
		renamed(c, old.ID, reasons)
	} else if old.Status != now.Status {
		c.Change = ledger.ChangeStatus
	}
	return c.Change != ledger.ChangeEdited || len(names) > 0
}
