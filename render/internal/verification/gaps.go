package verification

import (
	"cmp"
	"slices"

	"clearai/fold/ledger"
	"clearai/render/internal/factsheet"
	"clearai/render/internal/view"
)

// gaps lists what the record does not verify, each kind newest first.
func (b *builder) gaps() []List {
	var lists []List
	add := func(name, rest string, entries []factsheet.Entry) {
		if len(entries) == 0 {
			return
		}
		l := List{Title: b.T("record.gap-" + name), Total: len(entries), Rest: rest}
		for _, e := range slices.Backward(entries) {
			line := Line{Entry: e}
			line.shorten()
			l.Lines = append(l.Lines, line)
		}
		lists = append(lists, l)
	}
	for _, standing := range []ledger.Standing{ledger.Refuted, ledger.Contested, ledger.Stale, ledger.Unverified} {
		add(string(standing), "claims-"+string(standing)+".html", b.claimsThatAre(standing))
	}
	sc := b.scope
	add("promises", view.SectionPage("truth"), pick(sc.rows, b.RowEntry, func(r *ledger.Row) bool {
		isBacked := func(c ledger.Citation) bool { return c.Standing == ledger.Supported }
		return r.Status == ledger.RowImplemented && r.LastCheck != ledger.CheckPassed &&
			(r.LastCheck != "" && r.LastCheck != ledger.CheckNone || !slices.ContainsFunc(r.Cites, isBacked))
	}))
	isHarmful := func(r *ledger.Review) bool {
		return r.Verdict == ledger.VerdictFailing || r.Verdict == ledger.VerdictWeakened
	}
	add("harmful", view.SectionPage("reviews"), pick(sc.reviews, b.briefChange, isHarmful))
	add("changes", view.SectionPage("reviews"), pick(sc.reviews, b.briefChange, func(r *ledger.Review) bool {
		return r.Verdict != ledger.VerdictBacked && !isHarmful(r)
	}))
	add("conflicts", view.SectionPage("conflicts"), pick(sc.conflicts, b.ConflictEntry, b.IsOpen))
	add("open", view.SectionPage("tasks"), pick(sc.items, b.briefItem, func(item *ledger.Item) bool { return item.Open }))
	add("waived", view.SectionPage("findings"), pick(sc.findings, b.FindingEntry, func(f *ledger.Finding) bool { return f.Waiver != nil }))
	add("unread", view.SectionPage("inputs"), b.unread())
	add("limits", view.SectionPage("inputs"), b.limits())
	return lists
}

// pick returns the entries of the members of a list that are wanted.
func pick[T any](list []T, entry func(T) factsheet.Entry, wanted func(T) bool) []factsheet.Entry {
	return view.Map(view.Filter(list, wanted), entry)
}

// claimsThatAre lists the claims of a standing, with the work that each is about.
func (b *builder) claimsThatAre(standing ledger.Standing) []factsheet.Entry {
	return pick(b.scope.claims, func(c *ledger.Claim) factsheet.Entry {
		e := b.ClaimEntry(c)
		e.Notes = b.Field("factsheet.why", c.Reason)
		if c.Kind == ledger.ClaimCompletion { // whose last check says why
			e.Notes = b.Field("factsheet.from", b.Name(c.Task))
		}
		return e
	}, func(c *ledger.Claim) bool { return c.Standing == standing })
}

func (b *builder) briefChange(r *ledger.Review) factsheet.Entry {
	e := b.changeEntry(r)
	e.Notes = nil
	return e
}

func (b *builder) briefItem(item *ledger.Item) factsheet.Entry {
	e := b.ItemEntry(item)
	e.Key = item.Task
	e.Notes = e.Notes[:min(len(e.Notes), 1)]
	return e
}

// unread lists what could not be read.
func (b *builder) unread() []factsheet.Entry {
	var entries []factsheet.Entry
	diagnosed := map[string]bool{}
	for _, d := range b.scope.diagnostics {
		diagnosed[d.Source] = true
		entries = append(entries, factsheet.Entry{Text: d.Message, At: ledger.Ref{Source: d.Source, Line: d.Line}})
	}
	for i := 0; b.scope.isProject && i < len(b.Inputs); i++ {
		if in := &b.Inputs[i]; in.State == ledger.InputPartial && !diagnosed[in.Source] {
			entries = append(entries, factsheet.Entry{Text: cmp.Or(in.Reason, b.T("input."+in.State)), At: ledger.Ref{Source: in.Source}})
		}
	}
	return entries
}

// limits lists what could not be looked at.
func (b *builder) limits() []factsheet.Entry {
	if !b.scope.isProject {
		return pick(b.scope.sessions, func(s *ledger.Session) factsheet.Entry {
			return factsheet.Entry{Text: b.T("record.open-turn"), At: ledger.Ref{Source: s.Source, Session: s.ID}}
		}, func(s *ledger.Session) bool { return s.Ended == "open" })
	}
	var entries []factsheet.Entry
	if slices.ContainsFunc(b.Workspaces, func(w ledger.Workspace) bool { return !w.Checked }) {
		entries = append(entries, factsheet.Entry{Text: b.T("record.no-tree")})
	}
	skipped := 0
	for _, in := range b.Inputs {
		if in.State == ledger.InputSkipped {
			skipped++
		}
	}
	if skipped > 0 {
		entries = append(entries, factsheet.Entry{Text: b.T("record.skipped", skipped)})
	}
	return entries
}
