package record

import (
	"cmp"
	"slices"
	"strings"

	"clearai/fold/ledger"
	"clearai/render/internal/md"
	"clearai/render/internal/view"
)

// Gaps lists the things of one kind that a record does not verify.
type Gaps struct {
	Title string
	Items []Gap
}

// Gap is one thing that is not verified.
type Gap struct {
	Text string
	Why  string // may be empty
	// Key is that of the claim, conflict or task concerned, or "".
	Key     string
	Section *Section // where the record shows what there is, or nil
	At      ledger.Ref
}

// gapList collects gaps under their titles, in the order of first use.
type gapList struct {
	view   *view.View
	groups []Gaps
}

func (l *gapList) add(title string, g Gap) {
	i := slices.IndexFunc(l.groups, func(group Gaps) bool { return group.Title == title })
	if i < 0 {
		i, l.groups = len(l.groups), append(l.groups, Gaps{Title: title})
	}
	l.groups[i].Items = append(l.groups[i].Items, g)
}

func gaps(v *view.View, sc *scope, matrix []Group) []Gaps {
	l := gapList{view: v}
	// said holds what is listed already, so that a finding does not repeat it.
	said := map[string]bool{}
	for _, standing := range []ledger.Standing{ledger.Refuted, ledger.Stale, ledger.Contested, ledger.Unverified} {
		for _, g := range matrix {
			for _, row := range g.openRows(standing) {
				c := row.Claim
				said[c.Key] = true
				l.add(v.T("record.gap-"+string(standing)), Gap{Text: c.Text, Why: c.Reason, Key: c.Key, Section: row.Section, At: c.At})
			}
		}
	}
	for _, c := range sc.conflicts {
		if (md.Words{View: v}).IsOpen(c) {
			said[c.Key] = true
			l.add(v.T("record.gap-conflicts"), Gap{Text: c.Title, Why: sides(v, c), Key: c.Key, At: c.At})
		}
	}
	for _, item := range sc.items {
		if item.Open {
			said[item.Key] = true
			l.add(v.T("kind."+item.Kind), Gap{Text: item.Title, Why: item.Text, Key: item.Task, At: item.At})
		}
	}
	for _, f := range sc.findings {
		if f.Severity == ledger.Error || f.Severity == ledger.Warning && !said[f.Subject] {
			l.finding(f)
		}
	}
	l.unread(sc)
	return l.groups
}

// openRows returns the rows with a standing. A refuted hypothesis is a result,
// not a gap, and one that a fact restates is left to the fact.
func (g Group) openRows(standing ledger.Standing) (rows []Row) {
	facts := map[string]bool{}
	for _, row := range g.Rows {
		if c := row.Claim; c.Standing == standing {
			rows = append(rows, row)
			facts[c.Text] = facts[c.Text] || c.Kind == ledger.ClaimFact
		}
	}
	return slices.DeleteFunc(rows, func(row Row) bool {
		return row.Claim.Kind == ledger.ClaimHypothesis && (standing == ledger.Refuted || facts[row.Claim.Text])
	})
}

func sides(v *view.View, c *ledger.Conflict) string {
	var values []string
	for _, s := range c.Sides {
		if s.Value != "" && c.Kind == ledger.ConflictValue && !strings.Contains(c.Title, s.Value) {
			values = append(values, s.Value)
		}
	}
	why := strings.Join(values, " ≠ ")
	if c.Hint != "" {
		why = strings.TrimPrefix(why+" · "+v.T("hint."+c.Hint), " · ")
	}
	return why
}

func (l *gapList) finding(f *ledger.Finding) {
	g := Gap{Text: f.Message, Key: f.Subject, At: f.At}
	if f.Waiver != nil {
		g.Why = l.view.T("check.waived", f.Waiver.Reason)
	}
	l.add(l.view.T("record.gap-findings"), g)
}

// unread lists what could not be read, and what could not be looked at.
func (l *gapList) unread(sc *scope) {
	v := l.view
	title := v.T("record.gap-unread")
	diagnosed := map[string]bool{}
	for _, d := range sc.diagnostics {
		diagnosed[d.Source] = true
		l.add(title, Gap{Text: d.Message, At: ledger.Ref{Source: d.Source, Line: d.Line}})
	}
	for i := 0; sc.isProject && i < len(v.Inputs); i++ {
		if in := &v.Inputs[i]; in.State == ledger.InputPartial && !diagnosed[in.Source] {
			l.add(title, Gap{Text: cmp.Or(in.Reason, v.T("input."+in.State)), At: ledger.Ref{Source: in.Source}})
		}
	}
	title = v.T("record.gap-limits")
	if sc.isProject {
		l.projectLimits(title)
		return
	}
	for _, s := range sc.sessions {
		if s.Ended == "open" {
			l.add(title, Gap{Text: v.T("record.open-turn"), At: ledger.Ref{Source: s.Source, Session: s.ID}})
		}
	}
}

func (l *gapList) projectLimits(title string) {
	v := l.view
	if slices.ContainsFunc(v.Workspaces, func(w ledger.Workspace) bool { return !w.Checked }) {
		l.add(title, Gap{Text: v.T("record.no-tree")})
	}
	skipped := 0
	for _, in := range v.Inputs {
		if in.State == ledger.InputSkipped {
			skipped++
		}
	}
	if skipped > 0 {
		l.add(title, Gap{Text: v.T("record.skipped", skipped)})
	}
	if v.Saved != nil && len(v.Saved.CommitsSince) > 0 {
		l.add(title, Gap{Text: v.T("record.commits-since", len(v.Saved.CommitsSince))})
	}
}
