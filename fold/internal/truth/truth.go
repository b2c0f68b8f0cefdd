// Package truth folds declared truth tables, and checks each row against the
// source tree and the evidence that it cites.
package truth

import (
	"cmp"
	"encoding/gob"
	"strings"

	"clearai/fold/internal/producer"
	"clearai/fold/ledger"
	"clearai/ingest/event"
	"clearai/ingest/projectinfo"
)

const (
	ruleBrokenAnchor   = "broken-anchor"
	ruleOutdatedAnchor = "outdated-anchor"
	ruleMismatch       = "known-mismatch"
	ruleOutdatedCopy   = "outdated-table-copy"
	ruleContradicted   = "contradicted-row"
	ruleFailed         = "failed-row"
	ruleUntested       = "untested-row"
	ruleCitation       = "unresolved-citation"
)

// Producer folds truth tables. It joins last, because rows cite the others' claims.
var Producer = producer.Producer{
	Name: "truth",
	Rules: []ledger.Rule{{
		Name: ruleBrokenAnchor, Severity: ledger.Error,
		Summary: "A row is declared implemented, and a file or symbol that it points to is not there.",
		Advice:  "If the code moved, correct the anchor. If it is gone, lower the row's status.",
	}, {
		Name: ruleOutdatedAnchor, Severity: ledger.Note,
		Summary: "A row is declared partial, and a file or symbol that it points to is not there.",
		Advice:  "Correct the anchor, unless it names a part that is still to be written.",
	}, {
		Name: ruleMismatch, Severity: ledger.Note,
		Summary: "A row records that the docs say one thing and the code does another.",
		Advice:  "Change the docs or the code, and then take the mismatch out of the row.",
	}, {
		Name: ruleOutdatedCopy, Severity: ledger.Warning,
		Summary: "A Markdown page that is generated from a truth table disagrees with that table.",
		Advice:  "Generate the page again. If someone edited the page, make the edit in the table first.",
	}, {
		Name: ruleContradicted, Severity: ledger.Warning,
		Summary: "A row is declared implemented, and a claim or a fact that it cites is refuted or withdrawn.",
		Advice:  "Fix the fault and run the check again, cite the evidence that replaced it, or lower the row's status.",
	}, {
		Name: ruleFailed, Severity: ledger.Error,
		Summary: "A row is declared implemented, and its test or its check fails.",
		Advice:  "Fix the fault and run the test again, or lower the row's status.",
	}, {
		Name: ruleUntested, Severity: ledger.Warning,
		Summary: "A row is declared implemented, and its test was skipped, is absent from the results, or has not run again since it failed.",
		Advice:  "Run the test, correct its name in the row, or lower the row's status.",
	}, {
		Name: ruleCitation, Severity: ledger.Note,
		Summary: "A row cites a claim or a fact that no input holds.",
		Advice:  "Cite its key, its id or its whole text as `ledger.json` has it, and save the session that made it.",
	}},
	Observer: func(*producer.Options) producer.Observer { return &observer{} },
	Ask:      ask,
	Join:     join,
}

func init() { gob.Register(&Part{}) }

// Part is the table that an input holds.
type Part struct{ Table event.Table }

type observer struct{ part *Part }

func (o *observer) Observe(e *event.Event, _ producer.Pos) {
	if e.Kind == event.KindTable && e.Table != nil {
		o.part = &Part{*e.Table}
	}
}

func (o *observer) Part() any {
	if o.part == nil {
		return nil
	}
	return o.part
}

func join(b *producer.Builder) {
	for _, w := range b.Spaces {
		cited := citations{b: b, w: w}
		evidence := newEvidence(b, w)
		for _, t := range tablesOf(w) {
			table := t.declare(b, w)
			tree := newTree(w, t)
			if tree.isElsewhere() {
				tree.Answers = projectinfo.Answers{}
				table.Checked = false
			}
			for i := range table.Rows {
				row := &table.Rows[i]
				row.Anchors = tree.check(t.Rows[i].Anchors)
				reportAnchors(b, w, row)
				evidence.weigh(row, &t.Rows[i], tree)
				cited.resolve(row, t.Rows[i].Cites)
				if row.Mismatch != "" {
					find(b, w, row, ruleMismatch, b.Say("Row {0} has a known mismatch: {1}", name(b.Lang, row), producer.Excerpt(row.Mismatch, 200)))
				}
			}
			t.checkCopies(b, w, &table)
			b.TruthTables = append(b.TruthTables, table)
		}
	}
}

func find(b *producer.Builder, w *producer.Workspace, row *ledger.Row, rule, message string, identity ...string) {
	b.Find(w, ledger.Finding{Rule: rule, Message: message, Subject: row.Key, At: row.At}, append(identity, row.Key)...)
}

func name(lang producer.Lang, row *ledger.Row) string {
	return lang.Say(`"{0}"`, producer.Excerpt(row.ID, 80))
}

// declare returns the table as it is written, with a unique id for each row.
func (t *table) declare(b *producer.Builder, w *producer.Workspace) ledger.TruthTable {
	table := ledger.TruthTable{
		Key: b.Key(w, "table", t.source), Source: t.source, Title: cmp.Or(producer.Excerpt(t.Title, 200), t.source),
		Checked: w.IsProject(), Fields: t.Fields, Rows: make([]ledger.Row, len(t.Rows)),
	}
	ids, given := t.ids(b)
	for i, id := range ids {
		r := &t.Rows[i]
		table.Rows[i] = ledger.Row{
			Key: b.Key(w, "row", t.source, id), ID: id, Unnamed: !given[i], Feature: producer.Excerpt(r.Feature, 1000), Column: producer.Excerpt(r.Column, 200),
			Title: producer.Excerpt(r.Title, 1000),
			Group: producer.Excerpt(groupOf(r), 300), Status: r.Status, RawStatus: producer.Excerpt(r.RawStatus, 1000),
			Mismatch: r.Mismatch, Enforcement: r.Enforcement, Blocks: r.Blocks, Fields: r.Fields, Details: details(r),
			At: ledger.Ref{Source: t.source, Line: r.Line},
		}
	}
	t.keepFormerKeys(b, w, table.Rows)
	return table
}

// details are the fields that no other part of the row shows.
func details(r *event.Row) []ledger.Detail {
	var list []ledger.Detail
	for _, f := range r.Fields {
		shown := f.Role != "" && f.Role != event.FieldDescribing && f.Role != event.FieldEnforcement && (f.Role != event.FieldTitle || f.Value == r.Title)
		if !shown && strings.Trim(f.Value, "—-") != "" {
			label := strings.NewReplacer("source.", "", "_", "-", ".", "-").Replace(f.Name)
			list = append(list, ledger.Detail{Name: label, Value: producer.Excerpt(f.Value, 2000)})
		}
	}
	return list
}
