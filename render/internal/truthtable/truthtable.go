// Package truthtable writes truth-table.md: every claim with its standing, and
// then the tables that the project declares.
package truthtable

import (
	"cmp"
	"slices"

	"clearai/fold/ledger"
	"clearai/render/internal/md"
	"clearai/render/internal/view"
)

// File is the address of the table.
const File = "truth-table.md"

type writer struct {
	md.Words
	doc md.Doc
}

// Write writes the table.
func Write(v *view.View, out view.Output) error {
	w := &writer{Words: md.Words{View: v}}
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
		all, bySpace[c.Workspace] = append(all, c), append(bySpace[c.Workspace], c)
	}
	w.doc.Para(md.Bold(md.Text(w.Tally(all))), w.Say("table.intro"))
	w.doc.Section(2, w.Say("table.claims"))
	if len(bySpace) <= 1 {
		w.claimTable(all)
		return
	}
	for _, space := range w.Workspaces {
		if claims := bySpace[space.Key]; len(claims) > 0 {
			w.doc.Heading(3, md.Text(space.Name))
			w.claimTable(claims)
		}
	}
}

var kindOrder = []string{ledger.ClaimFact, ledger.ClaimHypothesis, ledger.ClaimResearch, ledger.ClaimContract, ledger.ClaimCompletion}

func (w *writer) claimTable(claims []*ledger.Claim) {
	slices.SortStableFunc(claims, func(a, b *ledger.Claim) int {
		return cmp.Compare(slices.Index(kindOrder, a.Kind), slices.Index(kindOrder, b.Kind))
	})
	rows := make([][]md.Inline, len(claims))
	for i, c := range claims {
		evidence := view.Map(w.EvidenceFor(c), func(e *ledger.Evidence) md.Inline { return w.Field(w.Verdict(e), w.Subject(e)) })
		if len(evidence) > 3 {
			evidence = append([]md.Inline{w.Say("table.earlier", len(evidence)-3)}, evidence[len(evidence)-3:]...)
		}
		text := md.Text(c.Text)
		if c.Scope != "" {
			text = w.Aside(text, w.Say("notes.scope", c.Scope))
		}
		rows[i] = []md.Inline{
			text, w.Kind(c), w.Standing(c.Standing), cmp.Or(md.Text(c.Level), "–"),
			cmp.Or(md.Join("; ", evidence...), w.NoEvidence(c)), md.Join(" · ", md.Inline(w.Date(c.At.Time)), w.Where(c.At)),
		}
	}
	w.doc.Table(w.Head("claim", "kind", "standing", "level", "evidence", "recorded"), rows)
}

func (w *writer) declared(t ledger.TruthTable) {
	w.doc.Heading(2, w.Say("table.declared", cmp.Or(t.Title, t.Source)))
	w.doc.Para(w.Say("table.declared-in", len(t.Rows), md.Code(t.Source)))
	var rows [][]md.Inline
	var mismatches []md.Inline
	for _, r := range t.Rows {
		status := w.Word("row", r.Status)
		if r.RawStatus != r.Status && md.Text(r.RawStatus) != status {
			status = w.Aside(status, md.Text(md.Cut(r.RawStatus, 60)))
		}
		cites := view.Map(r.Cites, func(c ledger.Citation) md.Inline {
			if c.LastCheck != "" {
				return w.Field(w.Word("last-check", string(c.LastCheck)), md.Text(c.Text))
			}
			return w.Field(w.Standing(c.Standing), md.Text(c.Text))
		})
		rows = append(rows, []md.Inline{
			md.Code(r.ID), md.Text(r.Group), md.Text(r.Title), status, md.Join("; ", w.anchors(r.Anchors)...), md.Join("; ", cites...),
		})
		if r.Mismatch != "" {
			mismatches = append(mismatches, w.Field(md.Code(r.ID), md.Text(r.Mismatch)))
		}
	}
	w.doc.Table(w.Head("id", "group", "promise", "declared", "anchors", "evidence"), rows)
	w.doc.Section(3, w.Say("table.mismatches"))
	w.doc.List(mismatches...)
}

// anchors names each broken anchor and counts the others.
func (w *writer) anchors(anchors []ledger.Anchor) (parts []md.Inline) {
	counts := map[string]int{}
	for _, a := range anchors {
		if counts[a.State]++; a.State != ledger.AnchorOK && a.State != ledger.AnchorUnchecked {
			parts = append(parts, w.Field(md.Bold(w.Word("anchor", a.State)), md.Code(a.Text)))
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
	w.doc.List(view.Map(view.Standings, func(s ledger.Standing) md.Inline {
		return w.Field(md.Bold(w.Word("standing", string(s))), w.Word("meaning", string(s)))
	})...)
	w.doc.Para(w.Say("table.legend-note"))
}
