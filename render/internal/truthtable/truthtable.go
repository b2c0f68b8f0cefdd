// Package truthtable writes truth-table.md: every claim with its standing, and
// then the tables that the project declares.
package truthtable

import (
	"cmp"
	"slices"

	"clearai/fold/ledger"
	"clearai/render/internal/markdown"
	"clearai/render/internal/view"
)

// File is the address of the table.
const File = "truth-table.md"

type writer struct {
	markdown.Words
	doc markdown.Doc
}

// Write writes the table.
func Write(v *view.View, out view.Output) error {
	w := &writer{Words: markdown.Words{View: v}}
	w.doc.Heading(1, w.Say("table.title"))
	w.claims()
	for _, t := range v.TruthTables {
		w.declared(t)
	}
	w.legend()
	return out.Write(File, w.doc.Bytes())
}

// claims lists lasting knowledge before completion claims, which are history.
func (w *writer) claims() {
	var all []*ledger.Claim
	bySpace := map[string][]*ledger.Claim{}
	for i := range w.Claims {
		c := &w.Claims[i]
		if c.PromotedTo != "" { // its fact stands for it
			continue
		}
		all = append(all, c)
		bySpace[c.Workspace] = append(bySpace[c.Workspace], c)
	}
	w.doc.Para(markdown.Bold(markdown.Text(w.Tally(all))), w.Say("table.intro"))
	w.doc.Section(2, w.Say("table.claims"))
	if len(bySpace) <= 1 {
		w.claimTable(all)
		return
	}
	for _, space := range w.Workspaces {
		if claims := bySpace[space.Key]; len(claims) > 0 {
			w.doc.Heading(3, markdown.Text(space.Name))
			w.claimTable(claims)
		}
	}
}

var kindOrder = []string{ledger.ClaimFact, ledger.ClaimHypothesis, ledger.ClaimResearch, ledger.ClaimContract, ledger.ClaimCompletion}

func (w *writer) claimTable(claims []*ledger.Claim) {
	slices.SortStableFunc(claims, func(a, b *ledger.Claim) int {
		return cmp.Compare(slices.Index(kindOrder, a.Kind), slices.Index(kindOrder, b.Kind))
	})
	rows := make([][]markdown.Inline, len(claims))
	for i, c := range claims {
		evidence := view.Map(w.EvidenceFor(c), func(e *ledger.Evidence) markdown.Inline { return w.Field(w.Verdict(e), w.Subject(e)) })
		if len(evidence) > 3 {
			evidence = append([]markdown.Inline{w.Say("table.earlier", len(evidence)-3)}, evidence[len(evidence)-3:]...)
		}
		text := markdown.Text(c.Text)
		if c.Scope != "" {
			text = w.Aside(text, w.Say("notes.scope", c.Scope))
		}
		rows[i] = []markdown.Inline{
			text, w.Kind(c), w.Standing(c.Standing), cmp.Or(markdown.Text(c.Level), "–"),
			cmp.Or(markdown.Join("; ", evidence...), w.NoEvidence(c)), markdown.Join(" · ", markdown.Inline(w.Date(c.At.Time)), w.Where(c.At)),
		}
	}
	w.doc.Table(w.Head("claim", "kind", "standing", "level", "evidence", "recorded"), rows)
}

func (w *writer) declared(t ledger.TruthTable) {
	w.doc.Heading(2, w.Say("table.declared", cmp.Or(t.Title, t.Source)))
	w.doc.Para(w.Say("table.declared-in", len(t.Rows), markdown.Code(t.Source)))
	var rows [][]markdown.Inline
	var mismatches []markdown.Inline
	for _, r := range t.Rows {
		status := w.Word("row", r.Status)
		if r.RawStatus != r.Status && markdown.Text(r.RawStatus) != status {
			status = w.Aside(status, markdown.Text(markdown.Cut(r.RawStatus, 60)))
		}
		cites := view.Map(r.Cites, func(c ledger.Citation) markdown.Inline {
			if c.LastCheck != "" {
				return w.Field(w.Word("last-check", string(c.LastCheck)), markdown.Text(c.Text))
			}
			return w.Field(w.Standing(c.Standing), markdown.Text(c.Text))
		})
		rows = append(rows, []markdown.Inline{
			markdown.Code(r.ID), markdown.Text(r.Group), markdown.Text(r.Title), status, markdown.Join("; ", w.anchors(r.Anchors)...), markdown.Join("; ", cites...),
		})
		if r.Mismatch != "" {
			mismatches = append(mismatches, w.Field(markdown.Code(r.ID), markdown.Text(r.Mismatch)))
		}
	}
	w.doc.Table(w.Head("id", "group", "promise", "declared", "anchors", "evidence"), rows)
	w.doc.Section(3, w.Say("table.mismatches"))
	w.doc.List(mismatches...)
}

// anchors names each broken anchor and counts the others.
func (w *writer) anchors(anchors []ledger.Anchor) (parts []markdown.Inline) {
	counts := map[string]int{}
	for _, a := range anchors {
		counts[a.State]++
		if a.State != ledger.AnchorOK && a.State != ledger.AnchorUnchecked {
			parts = append(parts, w.Field(markdown.Bold(w.Word("anchor", a.State)), markdown.Code(a.Text)))
		}
	}
	for _, state := range []string{ledger.AnchorOK, ledger.AnchorUnchecked} {
		if counts[state] > 0 {
			parts = append(parts, w.Say("table.anchors-"+state, counts[state]))
		}
	}
	return parts
}

func (w *writer) legend() {
	if len(w.Claims) == 0 {
		return
	}
	w.doc.Heading(2, w.Say("table.legend"))
	w.doc.List(view.Map(view.Standings, func(s ledger.Standing) markdown.Inline {
		return w.Field(markdown.Bold(w.Word("standing", string(s))), w.Word("meaning", string(s)))
	})...)
	w.doc.Para(w.Say("table.legend-note"))
}
