package knowledge

import (
	"slices"
	"strings"

	"clearai/fold/internal/plugins/clearai/internal/payload"
	"clearai/fold/internal/plugins/clearai/internal/replay"
	"clearai/fold/internal/producer"
	"clearai/fold/ledger"
)

// judgeFacts sets each fact's flags, and withdraws the hypotheses of retracted facts.
func (b *Base) judgeFacts() {
	for _, r := range b.Runs {
		for _, a := range r.Anomalies {
			for _, id := range a.Touches {
				if f := b.Fact(id); f != nil && a.Status == replay.Open {
					f.Questions = append(f.Questions, b.Say("an open anomaly touches it: {0}", producer.Title(a.What, 120)))
				}
			}
		}
	}
	for _, n := range b.Entries {
		for _, id := range n.targets {
			if f := b.Fact(id); f != nil && n.appliesTo(f) {
				f.Questions = append(f.Questions, b.Say("an unresolved negative touches it: {0}", producer.Title(n.Text, 120)))
			}
		}
	}
	for _, f := range b.Facts {
		f.Refutation = replay.Latest(f.Evidence, ledger.Refute)
		f.addOwnQuestions(b.Lang)
		for _, d := range f.definitions {
			if b.redefined(d.Key, payload.Text(d.Value)) {
				f.Redefined = append(f.Redefined, d.Key)
			}
		}
		if f.Retracted() {
			for _, h := range slices.Concat(f.Sources, f.run.Sources("", f.Text)) {
				h.Stored = replay.Retracted
			}
		}
	}
}

func (f *Fact) addOwnQuestions(lang producer.Lang) {
	if slices.ContainsFunc(f.challengedAt, func(at int64) bool { return f.Review == nil || at > f.Review.time() }) {
		f.Questions = append(f.Questions, lang.Say("a hypothesis that relied on it was refuted"))
	}
	if slices.ContainsFunc(f.rechecks, func(r payload.Object) bool { return r.Text("status") == replay.Pending }) {
		f.Questions = append(f.Questions, lang.Say("a recheck is pending"))
	}
}

func (b *Base) redefined(id, fingerprint string) bool {
	t := b.terms[id]
	if t == nil {
		return b.lacks(id, nil)
	}
	return !slices.Contains(strings.Fields(t.prints), fingerprint)
}

func (n *Entry) appliesTo(f *Fact) bool {
	resolved := func(r payload.Object) bool { return r.Text("status") == "resolved" && r.Text("source") == n.ID }
	return n.Open && n.scope.Apart(f.Scope) == "" && !f.keptSince(n.At.Time) && !slices.ContainsFunc(f.rechecks, resolved)
}

func (f *Fact) keptSince(ms int64) bool {
	return f.Review != nil && !f.Review.Retracted && f.Review.time() >= ms
}

// Overruled reports whether a person kept the fact after it was refuted.
func (f *Fact) Overruled() bool { return f.Refutation != nil && f.keptSince(f.Refutation.At.Time) }

// Status is ClearAI's word for the fact.
func (f *Fact) Status() string {
	switch {
	case f.Retracted():
		return replay.Retracted
	case f.Refutation != nil && f.Review == nil, len(f.Questions) > 0, len(f.Redefined) > 0:
		return replay.Pending
	}
	return "established"
}
