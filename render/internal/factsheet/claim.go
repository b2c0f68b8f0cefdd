package factsheet

import (
	"cmp"
	"slices"
	"strings"

	"clearai/fold/ledger"
	"clearai/render/internal/markdown"
	"clearai/render/internal/view"
)

// IsLasting reports whether a claim is knowledge, and not a report of work done.
func IsLasting(c *ledger.Claim) bool {
	return c.Kind == ledger.ClaimFact || c.Kind == ledger.ClaimHypothesis || c.Kind == ledger.ClaimResearch
}

// ClaimEntry states a claim with its standing, its scope and the reason for the
// standing. Where no scope is recorded, what would refute it is its only known limit.
func (x *Index) ClaimEntry(c *ledger.Claim) Entry {
	e := x.judged(c, c.Text)
	if c.Scope == "" {
		e.Notes = x.Field("md.refuted-if", markdown.Cut(c.RefutedIf, maxText))
	}
	e.Notes = slices.Concat(x.Field("factsheet.why", c.Reason), e.Notes, x.followUp(c))
	return e
}

func (x *Index) followUp(c *ledger.Claim) []Field {
	if c.FollowUp == nil {
		return nil
	}
	return x.Field("factsheet.follow-up", c.FollowUp.Text)
}

// judged gives some words of a claim its standing and its scope.
func (x *Index) judged(c *ledger.Claim, text string) Entry {
	kind := x.T("claim-kind." + c.Kind)
	if c.Inferred {
		kind = x.T("factsheet.inferred")
	}
	e := Entry{
		Key: c.Key, Label: x.T("standing." + string(c.Standing)), Tone: string(c.Standing),
		Tags: tags(kind, c.Level), Text: text, Scope: c.Scope, At: c.At,
	}
	if c.LastCheck != "" {
		e.Tags = append(e.Tags, x.lastCheck(c.LastCheck))
	}
	return e
}

func (x *Index) lastCheck(state ledger.LastCheck) string { return x.T("last-check." + string(state)) }

// Statement returns the entry of the claim or the item with a key.
func (x *Index) Statement(key string) (e Entry, ok bool) {
	if c := x.ClaimOf[key]; c != nil {
		return x.ClaimEntry(c), true
	}
	if item := x.itemOf[key]; item != nil {
		return x.ItemEntry(item), true
	}
	return Entry{}, false
}

// backedEntry is ClaimEntry with the claim's latest evidence as notes.
func (x *Index) backedEntry(c *ledger.Claim) Entry {
	const shown = 4
	e := x.ClaimEntry(c)
	evidence := x.EvidenceEntries(c)
	for _, piece := range evidence[max(len(evidence)-shown, 0):] {
		label := piece.Label
		if len(piece.Tags) > 0 {
			label = x.T("md.aside", label, x.Enumerate(piece.Tags...))
		}
		e.Notes = append(e.Notes, Field{Label: label, Value: markdown.Cut(piece.Text, 2*maxName), Key: piece.Key, Code: piece.Code})
	}
	return e
}

// Claim returns a claim's fact sheet.
func (x *Index) Claim(c *ledger.Claim) FactSheet {
	d := FactSheet{Entry: x.judged(c, c.Text), Type: c.Kind, Name: x.Name(c.Key), ID: c.ID, Confidence: confidence(c)}
	d.Fields = x.Field("factsheet.why", cmp.Or(c.Reason, x.T("meaning."+string(c.Standing))))
	d.Fields = slices.Concat(d.Fields, x.Field("md.refuted-if", c.RefutedIf), x.followUp(c))
	if IsLasting(c) && c.Scope == "" {
		d.Fields = append(d.Fields, Field{Label: x.T("factsheet.no-scope")})
	}
	var others []ledger.Detail
	var related []Entry
	for _, detail := range c.Details {
		if other := x.ClaimOf[detail.Link]; other == nil {
			others = append(others, detail)
		} else if other.PromotedTo != c.Key {
			e := x.ClaimEntry(other)
			e.Tags = append(e.Tags, x.T("detail."+detail.Name))
			related = append(related, e)
		}
	}
	if c.Commit != "" {
		at := Field{Label: x.T("record.at-commit"), Value: view.ShortHash(c.Commit)}
		if c.CommitInferred {
			at.Label = x.T("md.inferred", at.Label)
		}
		d.Fields = append(d.Fields, at)
	}
	d.Fields = slices.Concat(d.Fields, x.link("factsheet.from", c.Task), x.details(others))
	statements := view.Map(c.Assertions, func(a ledger.Assertion) Entry { return Entry{Text: a.Text} })
	d.Sections = slices.Concat(
		x.conflictSection(&d, c.Key),
		x.section("evidence", x.EvidenceEntries(c)),
		x.section("raised", view.Map(view.Filter(x.itemsOn[c.Key], isRaised), x.ItemEntry)),
		x.section("related", related),
		x.section("statements", statements),
		x.section("terms", nil, x.TermsOf(c)...),
	)
	return d
}

// TermsOf names the terms that a claim speaks of, the closest ties first.
func (x *Index) TermsOf(c *ledger.Claim) []Field {
	var terms []Field
	for _, kind := range []string{ledger.TieAsserts, ledger.TieDefines, ledger.TieAbout, ledger.TieMentions} {
		for _, tie := range x.termsOf[x.Current(c.Key)] {
			if tie.Kind == kind {
				terms = append(terms, x.link("factsheet.tie-"+kind, tie.Key)...)
			}
		}
	}
	return terms
}

// isRaised reports whether an item speaks against what it names, or leaves it open.
func isRaised(item *ledger.Item) bool {
	return item.Open || item.Kind == ledger.ItemAnomaly || item.Kind == ledger.ItemNegative
}

// EvidenceEntries tells a completion claim's story: its checks, and the changes
// between them. For any other claim it lists the evidence.
func (x *Index) EvidenceEntries(c *ledger.Claim) []Entry {
	if len(c.Story) == 0 {
		return view.Map(x.EvidenceFor(c), func(e *ledger.Evidence) Entry { return x.evidenceEntry(c.Task, e) })
	}
	var entries []Entry
	if c.Omitted > 0 {
		entries = append(entries, Entry{Label: x.T("story.omitted", c.Omitted)})
	}
	for _, step := range c.Story {
		switch {
		case step.Run != nil && step.Run.Grade != "":
			entries = append(entries, x.RunEntry(step.Run))
		case step.Unseen.Source != "":
			entries = append(entries, Entry{Label: x.T("story.unseen"), At: step.Unseen})
		case len(step.Changes) > 0:
			paths := make([]string, len(step.Changes))
			var notes []Field
			for i, f := range step.Changes {
				paths[i] = f.Path
				for _, test := range f.Tests {
					notes = append(notes, x.Field("test-change."+test.How, cmp.Or(test.Test, test.Path))...)
				}
			}
			entries = append(entries, Entry{Label: x.T("factsheet.changed"), Text: x.Some(paths), Notes: notes, At: step.Changes[len(paths)-1].At})
		}
	}
	return entries
}

func (x *Index) evidenceEntry(task string, e *ledger.Evidence) Entry {
	entry := Entry{Label: x.T("verdict." + e.Verdict), Tone: e.Verdict, Tags: tags(e.Level), Text: cmp.Or(e.Title, e.ID), At: e.At}
	if e.Run != nil {
		entry = x.RunEntry(e.Run)
	}
	if e.Stale {
		entry.Tags = append(entry.Tags, x.T("md.out-of-date"))
	}
	if quoted := x.sources[source{task, e.ID}]; quoted != nil && e.Kind == "source" {
		entry.Key = quoted.Key
	}
	entry.Notes = append(entry.Notes, x.Field("factsheet.reasons", e.Basis)...)
	return entry
}

// RunEntry shows a run with its outcome, its counts and the tests that failed.
func (x *Index) RunEntry(r *ledger.Run) Entry {
	return Entry{
		Label: x.T("run." + r.Label()), Tone: r.Label(), Tags: tags(x.TestCounts(r.Passed, r.Failed, r.Skipped)),
		Text: markdown.Cut(cmp.Or(r.Check, r.Command), maxText), Code: true, At: r.At,
		Notes: x.Field("factsheet.failed-tests", markdown.Cut(x.Enumerate(r.FailedTests...), maxText)),
	}
}

// confidence is high only when evidence settles every claim, and several records
// do. It is low when evidence settles none.
func confidence(claims ...*ledger.Claim) string {
	settled, open, evidence := 0, 0, map[string]bool{}
	for _, c := range claims {
		switch {
		case c.Standing == ledger.Supported, c.Standing == ledger.Refuted && c.Kind == ledger.ClaimHypothesis:
			settled++
			for _, key := range c.Evidence {
				evidence[key] = true
			}
		case c.Standing != ledger.Withdrawn || len(claims) == 1:
			open++
		}
	}
	switch {
	case settled == 0 && open > 0:
		return "low"
	case open == 0 && len(evidence) > 1:
		return "high"
	}
	return "medium"
}

// ItemEntry shows an item with its details. Those of an audit are left out, as
// its claims have them for evidence.
func (x *Index) ItemEntry(item *ledger.Item) Entry {
	const maxDetails = 12
	e := Entry{Key: item.Key, Label: x.T("kind." + item.Kind), Tags: tags(x.word("status", item.Status)), Text: item.Title, Scope: item.Scope, At: item.At}
	if strings.HasPrefix(item.Text, strings.TrimSuffix(item.Title, "…")) {
		e.Text = item.Text
	} else {
		e.Notes = x.Field("", item.Text)
	}
	if item.Kind != ledger.ItemAudit {
		e.Notes = append(e.Notes, x.details(item.Details[:min(len(item.Details), maxDetails)])...)
	}
	e.Text = markdown.Cut(e.Text, 2*maxText)
	for i := range e.Notes {
		e.Notes[i].Value = markdown.Cut(e.Notes[i].Value, maxText)
	}
	return e
}

// conflictSection lists the conflicts that some claims or terms are part of, and
// notes the open ones in d.
func (x *Index) conflictSection(d *FactSheet, keys ...string) []Section {
	var entries []Entry
	seen := map[*ledger.Conflict]bool{}
	for _, key := range keys {
		for _, c := range x.conflictsOf[key] {
			if seen[c] {
				continue
			}
			seen[c] = true
			entries = append(entries, x.ConflictEntry(c))
			if x.IsOpen(c) {
				d.Against = append(d.Against, c.Key)
			}
		}
	}
	return x.section("conflicts", entries)
}

// ConflictEntry shows a conflict, and whether it is open.
func (x *Index) ConflictEntry(c *ledger.Conflict) Entry {
	e := Entry{Key: c.Key, Label: x.T("factsheet.conflict-past"), Text: c.Title, At: c.At}
	if x.IsOpen(c) {
		e.Label = x.T("factsheet.conflict-open")
		e.Tone = string(ledger.Contested)
	}
	e.Notes = x.Field("factsheet.hint", x.word("hint", c.Hint))
	return e
}

// Conflict returns a conflict's fact sheet, with a section for each side.
func (x *Index) Conflict(c *ledger.Conflict) FactSheet {
	d := FactSheet{Entry: x.ConflictEntry(c), Type: "conflict", Name: x.Name(c.Key), Confidence: "medium"}
	d.Summary = x.T("factsheet.conflict-past-summary", x.Date(c.At.Time))
	d.Fields = slices.Concat(d.Notes, x.link("factsheet.subject", c.Subject), x.link("factsheet.relation", c.Predicate))
	if x.IsOpen(c) {
		d.Summary = x.T("factsheet.conflict-open-summary", x.Date(c.At.Time))
		d.Confidence = "low"
		d.Against = append([]string{c.Subject}, c.Claims...)
	}
	for i, side := range c.Sides {
		s := Section{Name: "side", Title: x.T("factsheet.side", i+1)}
		for _, key := range side.Claims {
			if claim := x.ClaimOf[key]; claim != nil {
				e := x.backedEntry(claim)
				if c.Kind == ledger.ConflictValue {
					e.Notes = slices.Concat(x.Field("md.value", side.Value), e.Notes)
				}
				s.Entries = append(s.Entries, e)
			}
		}
		d.Sections = append(d.Sections, s)
	}
	return d
}
