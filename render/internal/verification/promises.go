package verification

import (
	"slices"
	"strings"

	"clearai/fold/ledger"
	"clearai/render/internal/factsheet"
	"clearai/render/internal/markdown"
)

// How much of a subject's texts a section quotes, in characters.
const (
	titleLength = 160
	noteLength  = 300
)

// promises gives a section to each declared row that has evidence or a fault.
func (b *builder) promises() []*Section {
	var sections []*Section
	for _, row := range b.scope.rows {
		s := &Section{Entry: b.RowEntry(row), Covers: []string{row.Key}, Urgent: row.LastCheck == ledger.CheckFailed}
		for _, c := range row.Cites {
			s.Lines = append(s.Lines, Line{Entry: b.CitationEntry(c)})
		}
		for _, a := range row.Anchors {
			if a.State != ledger.AnchorOK && a.State != ledger.AnchorUnchecked {
				s.Lines = append(s.Lines, Line{Entry: b.AnchorEntry(a)})
			}
		}
		if len(s.Lines) > 0 || b.raised[row.Key] {
			sections = append(sections, b.bounded(s))
		}
	}
	return sections
}

// criteria gives a section to each goal, research task and contract, newest
// first, and to each claim of no task.
func (b *builder) criteria() []*Section {
	var sections []*Section
	for _, t := range slices.Backward(b.scope.tasks) {
		if t.Kind == ledger.TaskRequest {
			continue
		}
		s := &Section{Entry: b.TaskEntry(t), Covers: []string{t.Key}, Lines: b.terms(t)}
		b.addClaims(s, b.scope.claimsOf[t.Key])
		if len(s.Lines) > 0 || b.raised[t.Key] {
			sections = append(sections, b.bounded(s))
		}
	}
	for _, c := range slices.Backward(b.scope.claimsOf[""]) {
		s := &Section{Entry: factsheet.Entry{Key: c.Key, Text: b.Name(c.Key)}}
		b.addClaims(s, []*ledger.Claim{c})
		sections = append(sections, b.bounded(s))
	}
	return sections
}

// criteriaDetails are the names under which producers state a task's criteria.
var criteriaDetails = []string{"criteria", "done-criteria"}

// terms lists when a task is done, what came of each step or check, and what its audits and attempts found.
func (b *builder) terms(t *ledger.Task) []Line {
	var criteria []string
	var audits []Line
	for _, item := range b.ItemsOf(t.Key) {
		switch item.Kind {
		case ledger.ItemCriterion:
			criteria = append(criteria, item.Title)
		case ledger.ItemAudit, ledger.ItemAttempt:
			audit := b.ItemEntry(item)
			audit.Key = "" // its task's page has it, and the section leads there
			audits = append(audits, Line{Entry: audit})
		}
	}
	for _, d := range t.Details {
		if slices.Contains(criteriaDetails, d.Name) && len(criteria) == 0 {
			criteria = strings.Split(d.Value, "\n")
		}
	}
	var lines []Line
	for _, criterion := range criteria {
		lines = append(lines, Line{Entry: factsheet.Entry{Label: b.T("factsheet.criteria"), Text: criterion}})
	}
	for _, step := range t.Steps {
		e := factsheet.Entry{Label: b.T("md.step"), Tags: []string{b.T("status." + step.Status)}, Text: step.Title, At: step.At}
		for _, name := range []string{"done-criteria", "result"} {
			e.Notes = append(e.Notes, b.Field("detail."+name, ledger.DetailValue(step.Details, name))...)
		}
		lines = append(lines, Line{Entry: e})
	}
	return append(lines, audits...)
}

// maxLines bounds a section of the project's record, so that one subject leaves room for others.
const maxLines = 20

// bounded cuts a section's texts and, in the project's record, its lines. What
// speaks against something is the last to go.
func (b *builder) bounded(s *Section) *Section {
	s.Text = markdown.Cut(s.Text, titleLength)
	for i := range s.Lines {
		s.Lines[i].shorten()
	}
	if b.scope.isProject {
		s.dropOldest(func(l Line) bool { return !slices.Contains(adverse, l.Tone) })
		s.dropOldest(func(Line) bool { return true })
	}
	return s
}

// dropOldest leaves out the first lines that can be spared, until maxLines are left.
func (s *Section) dropOldest(spare func(Line) bool) {
	excess := len(s.Lines) - maxLines
	var kept []Line
	for _, line := range s.Lines {
		if excess > 0 && spare(line) {
			excess--
			s.Omitted++
		} else {
			kept = append(kept, line)
		}
	}
	s.Lines = kept
}

// adverse are the standings and outcomes that speak against something.
var adverse = []string{"refuted", "contested", "stale", "refute", "failed"}

func (l *Line) shorten() {
	l.Entry = shortened(l.Entry)
	for i, e := range l.Evidence {
		l.Evidence[i] = shortened(e)
	}
}

func shortened(e factsheet.Entry) factsheet.Entry {
	e.Text, e.Notes = markdown.Cut(e.Text, noteLength), slices.Clone(e.Notes)
	for i := range e.Notes {
		e.Notes[i].Value = markdown.Cut(e.Notes[i].Value, noteLength)
	}
	return e
}
