package diff

import (
	"cmp"
	"slices"
	"strings"

	"clearai/fold/internal/producer"
	"clearai/fold/internal/truth"
	"clearai/fold/ledger"
	"clearai/ingest/event"
)

func compareTables(m *rowMatching, after []ledger.TruthTable, o *producer.Options) []ledger.Change {
	var changes, wide []ledger.Change
	for _, i := range m.removed() {
		changes = append(changes, removedRow(o.Lang, m.before[i], m.whole[m.before[i]]))
	}
	pairs := map[*ledger.TruthTable][]*pair{}
	for i, now := range m.after {
		if m.partner[i] < 0 {
			changes = append(changes, addedRow(o.Lang, now, m.whole[now]))
			continue
		}
		old := m.before[m.partner[i]]
		p := newPair(old, now)
		p.split, p.merged = m.whole[now] != nil, m.whole[old] != nil
		pairs[now.table] = append(pairs[now.table], p)
	}
	for i := range after {
		list := pairs[&after[i]]
		wide = append(wide, takeTableWide(o.Lang, list)...)
		for _, p := range list {
			if c, changed := p.change(o.Lang, m.reasons); changed {
				changes = append(changes, c)
			}
		}
	}
	return append(changes, wide...)
}

// removedRow describes a row that is gone, or that was merged into a whole.
func removedRow(lang producer.Lang, r, whole *row) ledger.Change {
	c := ledger.Change{Subject: ledger.SubjectRow, ID: r.ID, Change: ledger.ChangeRemoved, From: r.Status, Title: r.Title, At: r.At}
	if whole != nil {
		c.Guess = true
		c.Note = sentence(lang, []string{lang.Say("it was merged into {0}", quoted(lang, whole))})
	} else {
		c.Regression = r.Status == ledger.RowImplemented
		c.Note = lang.Say("It was {0}, and is no longer in the table.", lang.Word(r.Status))
	}
	return c
}

func quoted(lang producer.Lang, r *row) string {
	return lang.Say(`"{0}"`, producer.Excerpt(r.Title, 120))
}

// addedRow takes nothing away, so even with a fault it is no regression; nor is
// it then a gain. Neither is a part that only restates the whole it was split from.
func addedRow(lang producer.Lang, r, whole *row) ledger.Change {
	c := ledger.Change{Subject: ledger.SubjectRow, ID: r.ID, Change: ledger.ChangeAdded, To: r.Status, Title: r.Title, At: r.At}
	var faults []string
	if promises(r.Status) {
		faults = truth.Faults(lang, r.Row)
	}
	if r.Mismatch != "" {
		faults = append(faults, lang.Say("it has a known mismatch: {0}", producer.Excerpt(r.Mismatch, 200)))
	}
	if r.LastCheck == ledger.CheckFailed {
		faults = append(faults, lang.Say("its check failed"))
	}
	c.Gain = promises(r.Status) && len(faults) == 0 && (whole == nil || statusRanks[r.Status] > statusRanks[whole.Status])
	var clauses []string
	if whole != nil {
		clauses = append(clauses, lang.Say("it was split from {0}", quoted(lang, whole)))
	}
	if len(faults) > 0 {
		clauses = append(clauses, lang.Say("it is new, and {0}", strings.Join(faults, lang.Mark("; "))))
	}
	c.Note = sentence(lang, clauses)
	return c
}

func promises(status string) bool {
	return status == ledger.RowImplemented || status == ledger.RowPartial
}

// pair is one row in both states.
type pair struct {
	old, now *row
	fields   []fieldChange
	// split says that now is one of several rows that stand for old, and merged the reverse.
	split, merged bool
}

// fieldChange is a changed field, with its role in the row.
type fieldChange struct {
	ledger.FieldChange
	role string
}

func newPair(old, now *row) *pair {
	p := &pair{old: old, now: now, fields: compareFields(old.Fields, now.Fields)}
	if old.Unnamed || now.Unnamed {
		// The title says it all, whatever its columns are called, and an empty cell says nothing.
		p.fields = slices.DeleteFunc(p.fields, func(f fieldChange) bool {
			return f.role == event.FieldTitle || f.role == event.FieldQualifier || f.From == "" && f.To == ""
		})
	}
	if old.Status == now.Status && old.RawStatus != now.RawStatus && len(wordsOf(old.RawStatus+now.RawStatus)) > 0 && folded(old.RawStatus) != folded(now.RawStatus) && folded(old.RawStatus) != folded(old.Status) {
		p.fields = append(p.fields, fieldChange{FieldChange: ledger.FieldChange{Name: "status", Change: ledger.ChangeEdited, From: old.RawStatus, To: now.RawStatus}})
	}
	return p
}

// compareFields lists the fields that differ, by name.
func compareFields(before, after []ledger.Field) (changes []fieldChange) {
	if slices.Equal(before, after) {
		return nil
	}
	rest := slices.Clone(before)
	for _, now := range after {
		c := fieldChange{ledger.FieldChange{Name: now.Name, Change: ledger.ChangeAdded, To: now.Value}, now.Role}
		if i := slices.IndexFunc(rest, func(old ledger.Field) bool { return old.Name == now.Name }); i >= 0 {
			c.Change, c.From = ledger.ChangeEdited, rest[i].Value
			rest = slices.Delete(rest, i, i+1)
			if c.From == c.To {
				continue
			}
		}
		changes = append(changes, c)
	}
	for _, old := range rest {
		changes = append(changes, fieldChange{ledger.FieldChange{Name: old.Name, Change: ledger.ChangeRemoved, From: old.Value}, old.Role})
	}
	slices.SortStableFunc(changes, func(a, b fieldChange) int { return cmp.Compare(a.Name, b.Name) })
	return changes
}

// verdict collects what is said about one change.
type verdict struct {
	worse, better, other []string
}

// move notes a step along a scale, on which a higher rank is better.
func (v *verdict) move(from, to int, fell, rose string) {
	if to < from {
		v.worse = append(v.worse, fell)
	} else if to > from {
		v.better = append(v.better, rose)
	}
}

// note words a verdict. Beside a loss, a gain gets a sentence of its own.
func (v *verdict) note(lang producer.Lang) string {
	if len(v.worse) == 0 || len(v.better) == 0 {
		return sentence(lang, slices.Concat(v.worse, v.better, v.other))
	}
	gains := lang.Say("On the other hand, {0}.", strings.Join(v.better, lang.Mark("; ")))
	return sentence(lang, slices.Concat(v.worse, v.other)) + lang.Mark(" ") + gains
}

// change describes the pair, and reports whether anything changed.
func (p *pair) change(lang producer.Lang, reasons map[string]string) (ledger.Change, bool) {
	old, now := p.old, p.now
	c := ledger.Change{Subject: ledger.SubjectRow, ID: now.ID, Change: ledger.ChangeEdited, From: old.Status, To: now.Status, Title: now.Title, At: now.At}
	var v verdict
	if old.Status != now.Status {
		c.Change = ledger.ChangeStatus
		p.judgeStatus(lang, &v)
	}
	p.judgeAnchors(lang, &v)
	p.judgeEnforcement(lang, &v)
	p.judgeMismatch(lang, &v)
	p.judgeCheck(lang, &v)
	retitled := old.name != now.name && old.full != now.full
	if retitled {
		c.Words = compareWords(old.Title, now.Title)
	}
	switch _, declared := reasons[old.ID]; {
	case p.split:
		c.Guess = true
		v.other = append(v.other, lang.Say("it was split from {0}", quoted(lang, old)))
	case p.merged:
		c.Guess = true
		v.other = append(v.other, lang.Say("several rows were merged into it"))
	case old.ID != now.ID && (!old.Unnamed || !now.Unnamed || retitled || declared):
		renamed(&c, old.ID, reasons)
	case retitled && c.Change == ledger.ChangeEdited:
		v.other = append(v.other, lang.Say("the title changed under the same id and status"))
	}
	var names []string
	for _, f := range p.fields {
		c.Fields = append(c.Fields, f.FieldChange)
		if f.role != event.FieldTitle || !retitled {
			names = append(names, f.Name)
		}
	}
	if len(names) > 0 && len(v.worse)+len(v.better) == 0 {
		v.other = append(v.other, lang.Say("changed: {0}", strings.Join(names, lang.Mark(", "))))
	}
	c.Regression = len(v.worse) > 0
	c.Gain = len(v.better) > 0
	c.Note = v.note(lang)
	return c, c.Change != ledger.ChangeEdited || c.Note != ""
}

// statusRanks leaves out unknown, which is off the scale.
var statusRanks = map[string]int{ledger.RowImplemented: 4, ledger.RowPartial: 3, ledger.RowDesignOnly: 2, ledger.RowMissing: 1, ledger.RowRemoved: 1}

func (p *pair) judgeStatus(lang producer.Lang, v *verdict) {
	from, to := p.old.Status, p.now.Status
	was, is := lang.Word(from), lang.Word(to)
	onScale := from != ledger.RowUnknown && to != ledger.RowUnknown
	if statusRanks[from] != statusRanks[to] && (onScale || promises(from) || promises(to)) {
		v.move(statusRanks[from], statusRanks[to], lang.Say("the status fell from {0} to {1}", was, is), lang.Say("the status rose from {0} to {1}", was, is))
	} else {
		v.other = append(v.other, lang.Say("the status went from {0} to {1}", was, is))
	}
}

// judgeAnchors blames a state only for what the old one is known to have had right.
func (p *pair) judgeAnchors(lang producer.Lang, v *verdict) {
	if p.now.Status == ledger.RowRemoved {
		return
	}
	if broke := newFaults(lang, p.old, p.now); len(broke) > 0 {
		v.worse = append(v.worse, lang.Say("an anchor broke: {0}", strings.Join(broke, lang.Mark(", and "))))
	} else if isChecked(p.now) && len(truth.Faults(lang, p.old.Row)) > 0 && len(truth.Faults(lang, p.now.Row)) == 0 {
		v.better = append(v.better, lang.Say("no anchor is broken any more"))
	}
}

func isChecked(r *row) bool {
	return r.table.Checked || slices.ContainsFunc(r.Anchors, func(a ledger.Anchor) bool { return a.State != ledger.AnchorUnchecked })
}

func newFaults(lang producer.Lang, old, now *row) []string {
	if !isChecked(old) {
		return nil
	}
	suspect := slices.DeleteFunc(slices.Clone(now.Anchors), func(a ledger.Anchor) bool {
		// A row that promises nothing may point to what is not written yet.
		held := promises(now.Status)
		for _, was := range old.Anchors {
			if was.Text == a.Text && was.State == ledger.AnchorOK {
				return false
			}
			if cmp.Or(was.Path, was.Text) == cmp.Or(a.Path, a.Text) && (was.State == ledger.AnchorMissingFile || was.State == ledger.AnchorUnchecked) {
				held = false
			}
		}
		return !held
	})
	known := truth.Faults(lang, old.Row)
	return slices.DeleteFunc(truth.Faults(lang, &ledger.Row{Anchors: suspect}), func(fault string) bool { return slices.Contains(known, fault) })
}

var enforcementRanks = map[string]int{"hard": 5, "native": 4, "advisory": 3, "prompt-only": 2, "deprecated": 1, "none": 1}

func (p *pair) judgeEnforcement(lang producer.Lang, v *verdict) {
	if from, to := p.old.Enforcement, p.now.Enforcement; enforcementRanks[from] > 0 && enforcementRanks[to] > 0 {
		was, is := lang.Word(from), lang.Word(to)
		v.move(enforcementRanks[from], enforcementRanks[to], lang.Say("enforcement weakened from {0} to {1}", was, is), lang.Say("enforcement grew from {0} to {1}", was, is))
	}
	if from, to := p.old.Blocks, p.now.Blocks; from != "" && to != "" {
		v.move(strings.Count(from, "yes"), strings.Count(to, "yes"), lang.Say("it no longer blocks execution"), lang.Say("it now blocks execution"))
	}
}

func (p *pair) judgeMismatch(lang producer.Lang, v *verdict) {
	switch from, to := p.old.Mismatch, p.now.Mismatch; {
	case from == "" && to != "":
		v.worse = append(v.worse, lang.Say("a mismatch was opened: {0}", producer.Excerpt(to, 200)))
	case from != "" && to == "" && p.now.Status != ledger.RowRemoved:
		v.better = append(v.better, lang.Say("its known mismatch was cleared"))
	}
}

func (p *pair) judgeCheck(lang producer.Lang, v *verdict) {
	switch from, to := p.old.LastCheck, p.now.LastCheck; {
	case from == ledger.CheckPassed && to == ledger.CheckFailed:
		v.worse = append(v.worse, lang.Say("its check passed before and now fails"))
	case from == ledger.CheckFailed && to == ledger.CheckPassed:
		v.better = append(v.better, lang.Say("its check failed before and now passes"))
	}
}
