// Package record makes verification records: what was claimed, what was run to
// check it, and what remains unchecked. A Record is the model that both the
// Markdown and the HTML are written from.
package record

import (
	"slices"
	"strconv"
	"strings"

	"clearai/fold/ledger"
	"clearai/render/internal/view"
)

// Record is the verification record of a session with its sub-agents, or of
// the project. All its strings are plain text in the site's language.
type Record struct {
	// Session is nil for the project's record.
	Session *ledger.Session
	Title   string
	// Sessions are those that the record covers, oldest first.
	Sessions    []*ledger.Session
	Claims      []*ledger.Claim
	Environment []Field
	// Matrix holds the criteria and claims, by task.
	Matrix   []Group
	Sections []*Section
	// Omitted counts the older claims that have a section only in their
	// session's record, because the project's would grow too long.
	Omitted int
	// Gaps is "What is not verified here".
	Gaps []Gaps
}

// Field is one row of the environment table.
type Field struct {
	Label  string
	Values []string
	Code   bool // the values are identifiers
}

// Group is the part of the matrix that belongs to one task.
type Group struct {
	Task *ledger.Task // nil for claims that belong to none
	// Criteria are the task's own terms of success, where it states any.
	Criteria []string
	// Steps are the steps of its plan or the checks of its contract. A
	// request's todos are no criteria and are left out.
	Steps []ledger.Step
	Rows  []Row
}

// Row sets a claim against its evidence.
type Row struct {
	Claim    *ledger.Claim
	Evidence []*ledger.Evidence
	Section  *Section // nil when there is nothing to show, or it was omitted
}

// Section is a numbered result. Claims that rest on the same records share one.
type Section struct {
	ID      string // R1, R2, ...
	Claims  []*ledger.Claim
	Results []Result
	// Changed and OtherRuns are set for completion claims: the files that changed
	// before them, and the commands after the last change that are not in Results.
	Changed   []ledger.FileChange
	OtherRuns []ledger.Run
}

// Result is a piece of evidence within a section.
type Result struct {
	*ledger.Evidence
	// ShownIn is the ID of an earlier section that has it in full, or "".
	ShownIn string
}

// maxSections bounds the project's record.
const maxSections = 150

// ForSession returns the record of a session and the sub-agents under it.
func ForSession(v *view.View, s *ledger.Session) *Record {
	x := view.Once(v, newIndex)
	sc := x.scopeOf(s)
	title := s.Title
	if title == "" {
		title = s.ID
	}
	return build(v, &Record{Session: s, Title: v.T("record.title-of", title)}, sc, len(sc.claims))
}

// ForProject returns the record of everything in the ledger.
func ForProject(v *view.View) *Record {
	r := &Record{Title: v.T("record.title")}
	if v.Title != "" {
		r.Title = v.T("record.title-of", v.Title)
	}
	return build(v, r, &view.Once(v, newIndex).all, maxSections)
}

func build(v *view.View, r *Record, sc *scope, limit int) *Record {
	r.Sessions, r.Claims = sc.sessions, sc.claims
	r.Environment = environment(v, r, sc)
	r.Matrix = matrix(v, sc)
	r.number(limit)
	r.Gaps = gaps(v, sc, r.Matrix)
	return r
}

// criteriaDetails are the names under which producers state a task's criteria.
var criteriaDetails = []string{"criteria", "done-criteria", "success-criteria", "done-when"}

func matrix(v *view.View, sc *scope) []Group {
	rows := map[*ledger.Task][]Row{}
	tasks := slices.Clone(sc.tasks)
	listed := map[*ledger.Task]bool{nil: true}
	for _, t := range tasks {
		listed[t] = true
	}
	for _, c := range sc.claims {
		row := Row{Claim: c}
		for _, key := range c.Evidence {
			if e := v.EvidenceOf[key]; e != nil {
				row.Evidence = append(row.Evidence, e)
			}
		}
		t := v.TaskOf[c.Task]
		if !listed[t] { // begun in another session
			listed[t], tasks = true, append(tasks, t)
		}
		rows[t] = append(rows[t], row)
	}
	var groups []Group
	for _, t := range append(tasks, nil) {
		g := Group{Task: t, Rows: rows[t]}
		if t != nil && t.Kind != ledger.TaskRequest {
			g.Steps = t.Steps
			for _, d := range t.Details {
				if slices.Contains(criteriaDetails, d.Name) {
					g.Criteria = append(g.Criteria, strings.Split(d.Value, "\n")...)
				}
			}
		}
		if len(g.Rows)+len(g.Steps)+len(g.Criteria) > 0 {
			groups = append(groups, g)
		}
	}
	return groups
}

// basis is equal for claims that rest on the same records, and empty for one
// that rests on none.
func basis(c *ledger.Claim) string {
	key := strings.Join(c.Evidence, " ")
	if len(c.Changed)+len(c.RanAfter) > 0 {
		key += "\n" + c.At.Source + ":" + strconv.Itoa(c.At.Line)
	}
	return key
}

// chosen returns the bases that get a section. Past the limit, lasting
// knowledge goes before completion claims, and the newer before the older.
func (r *Record) chosen(limit int) map[string]bool {
	bases := map[string]bool{}
	for _, completions := range []bool{false, true} {
		for _, c := range slices.Backward(r.Claims) {
			if len(bases) < limit && (c.Kind == ledger.ClaimCompletion) == completions {
				if b := basis(c); b != "" {
					bases[b] = true
				}
			}
		}
	}
	return bases
}

// number makes the sections, in the order of the matrix.
func (r *Record) number(limit int) {
	chosen := r.chosen(limit)
	sections := map[string]*Section{}
	shown := map[*ledger.Evidence]string{}
	for _, g := range r.Matrix {
		for i := range g.Rows {
			row := &g.Rows[i]
			b := basis(row.Claim)
			if !chosen[b] {
				if b != "" {
					r.Omitted++
				}
				continue
			}
			if sections[b] == nil {
				sections[b] = newSection("R"+strconv.Itoa(len(r.Sections)+1), row, shown)
				r.Sections = append(r.Sections, sections[b])
			}
			row.Section = sections[b]
			row.Section.Claims = append(row.Section.Claims, row.Claim)
		}
	}
}

func newSection(id string, row *Row, shown map[*ledger.Evidence]string) *Section {
	s := &Section{ID: id, Changed: row.Claim.Changed}
	for _, e := range row.Evidence {
		s.Results = append(s.Results, Result{e, shown[e]})
		if shown[e] == "" {
			shown[e] = id
		}
	}
	for _, run := range row.Claim.RanAfter {
		isResult := func(e *ledger.Evidence) bool { return e.Run != nil && e.Run.At == run.At }
		if !slices.ContainsFunc(row.Evidence, isResult) {
			s.OtherRuns = append(s.OtherRuns, run)
		}
	}
	return s
}
