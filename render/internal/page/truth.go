package page

import (
	"cmp"
	"html/template"
	"slices"

	"clearai/fold/ledger"
	"clearai/render/internal/htmltext"
	"clearai/render/internal/view"
)

var rowStatuses = []string{ledger.RowImplemented, ledger.RowPartial, ledger.RowDesignOnly, ledger.RowMissing, ledger.RowRemoved, ledger.RowUnknown}

var checkTones = map[ledger.LastCheck]string{
	ledger.CheckPassed: "good", ledger.CheckFailed: "bad", ledger.CheckOutdated: "stale", ledger.CheckUnknown: "unknown", ledger.CheckNone: "unknown",
}

func (s *site) declaredRows() []*ledger.Row {
	var rows []*ledger.Row
	for _, t := range s.TruthTables {
		rows = append(rows, pointers(t.Rows)...)
	}
	return rows
}

func tallyRows(rows []*ledger.Row) []count {
	return tally("row", rowStatuses, rows, func(r *ledger.Row) string { return r.Status })
}

func (s *site) rowCounts() []count { return tallyRows(s.declaredRows()) }

type declaredTable struct {
	Key, Title, Source string
	Counts             []count
	Rows               []declaredRow
}

type declaredRow struct {
	*ledger.Row
	States []count
	Broken []ledger.Anchor
	// Declared is the table's own wording, where it says more than the status.
	Declared string
	// CheckTone colours its lastCheck. It is empty for a row that names no test and no check.
	CheckTone string
}

func (s *site) truth() []page {
	data := struct {
		Tables     []declaredTable
		Mismatches []*ledger.Row
		Derived    template.HTML
		Releases   bool
	}{
		Mismatches: view.Filter(s.declaredRows(), func(r *ledger.Row) bool { return r.Mismatch != "" }),
		// A completion claim is history, not a promise.
		Derived:  s.claimTable(func(c *ledger.Claim) bool { return c.Kind != ledger.ClaimCompletion }),
		Releases: len(s.Releases) > 0,
	}
	states := []string{ledger.AnchorOK, ledger.AnchorMissingFile, ledger.AnchorMissingSymbol, ledger.AnchorUnchecked}
	for _, t := range s.TruthTables {
		table := declaredTable{Key: t.Key, Title: cmp.Or(t.Title, t.Source), Source: t.Source, Counts: tallyRows(pointers(t.Rows))}
		for _, r := range pointers(t.Rows) {
			row := declaredRow{
				Row:    r,
				States: tally("anchor", states, r.Anchors, func(a ledger.Anchor) string { return a.State }),
				Broken: view.Filter(r.Anchors, func(a ledger.Anchor) bool { return htmltext.Tone(a.State) == "bad" }),
			}
			if r.RawStatus != r.Status {
				row.Declared = r.RawStatus
			}
			if slices.ContainsFunc(r.Cites, func(c ledger.Citation) bool { return c.LastCheck != "" }) {
				row.CheckTone = checkTones[r.LastCheck]
			}
			table.Rows = append(table.Rows, row)
		}
		data.Tables = append(data.Tables, table)
	}
	return s.section("truth", data)
}
