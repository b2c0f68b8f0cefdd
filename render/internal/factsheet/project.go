package factsheet

import (
	"cmp"
	"slices"

	"clearai/fold/ledger"
	"clearai/ingest/event"
	"clearai/render/internal/view"
)

// latestTasks is how many tasks the project's fact sheet lists.
const latestTasks = 15

// space holds what belongs to one workspace, in the ledger's order.
type space struct {
	name      string
	claims    []*ledger.Claim
	conflicts []*ledger.Conflict
	items     []*ledger.Item
	rows      []*ledger.Row
	findings  []*ledger.Finding
	tasks     []*ledger.Task
	terms     []*Term
}

// addSpaces files everything under its workspace, and under "" for the whole project.
func (x *Index) addSpaces() {
	x.spaces = map[string]*space{"": {name: x.Title}}
	for _, w := range x.Workspaces {
		x.spaces[w.Key] = &space{name: w.Name}
		if w.Key == event.ProjectWorkspace || len(x.Workspaces) == 1 {
			x.spaces[w.Key].name = cmp.Or(x.Title, w.Name)
			x.spaces[""].name = x.spaces[w.Key].name
		}
	}
	add := func(workspace string, to func(*space)) {
		to(x.spaces[""])
		if s := x.spaces[workspace]; s != nil && workspace != "" {
			to(s)
		}
	}
	for i := range x.Claims {
		if c := &x.Claims[i]; IsLasting(c) && c.PromotedTo == "" {
			add(c.Workspace, func(s *space) { s.claims = append(s.claims, c) })
		}
	}
	for i := range x.Conflicts {
		add(x.Conflicts[i].Workspace, func(s *space) { s.conflicts = append(s.conflicts, &x.Conflicts[i]) })
	}
	for i := range x.Items {
		add(x.Items[i].Workspace, func(s *space) { s.items = append(s.items, &x.Items[i]) })
	}
	for _, table := range x.TruthTables {
		for i := range table.Rows {
			add(event.ProjectWorkspace, func(s *space) { s.rows = append(s.rows, &table.Rows[i]) })
		}
	}
	for i := range x.Findings {
		add(x.Findings[i].Workspace, func(s *space) { s.findings = append(s.findings, &x.Findings[i]) })
	}
	for i := range x.Tasks {
		add(x.Tasks[i].Workspace, func(s *space) { s.tasks = append(s.tasks, &x.Tasks[i]) })
	}
	for _, t := range x.Terms {
		add(t.Workspace, func(s *space) { s.terms = append(s.terms, t) })
	}
}

// Project returns the fact sheet of a workspace or, for "", of them all. It begins
// with what the next session should know, newest first.
func (x *Index) Project(workspace string) FactSheet {
	s := x.spaces[workspace]
	lists, listed := map[string][]Entry{}, map[string]bool{}
	add := func(section string, e Entry) {
		lists[section] = append(lists[section], e)
		listed[e.Key] = true
	}
	for _, c := range s.claims {
		add(standingSections[c.Standing], x.ClaimEntry(c))
	}
	for _, c := range view.Filter(s.conflicts, x.IsOpen) {
		add("open-conflicts", x.ConflictEntry(c))
	}
	for _, item := range s.items {
		if section := projectSection(item); section != "" {
			add(section, x.ItemEntry(item))
		}
	}
	for _, r := range s.rows {
		if section := rowSection(r); section != "" {
			add(section, x.RowEntry(r))
		}
	}
	d := FactSheet{
		Entry: Entry{Key: "project", Label: x.T("factsheet.project"), Text: s.name},
		Type:  "project", Name: s.name, Summary: x.T("factsheet.project-summary"), Confidence: confidence(s.claims...),
	}
	for _, name := range []string{"holds", "fallen", "open-conflicts", "doubted", "lessons", "questions", "corrections"} {
		d.Sections = append(d.Sections, x.section(name, newestFirst(lists[name]))...)
	}
	findings := view.Filter(s.findings, func(f *ledger.Finding) bool { return f.Fails(ledger.Warning) && !listed[f.Subject] })
	latest := s.tasks[max(len(s.tasks)-latestTasks, 0):]
	terms := view.Filter(s.terms, func(t *Term) bool { return x.termOf[t.Host] == nil || !x.IsMinor(t) })
	d.Sections = slices.Concat(d.Sections,
		x.section("attention", view.Map(findings, x.FindingEntry)),
		x.section("latest", newestFirst(view.Map(latest, x.workEntry))),
		x.termSections("", terms),
	)
	return d
}

var standingSections = map[ledger.Standing]string{
	ledger.Supported: "holds", ledger.Refuted: "fallen", ledger.Withdrawn: "fallen",
	ledger.Contested: "doubted", ledger.Stale: "doubted", ledger.Unverified: "questions",
}

// rowSection names the section of the project that lists a promise. Only one
// that a check has spoken on is knowledge.
func rowSection(r *ledger.Row) string {
	if r.Status != ledger.RowImplemented {
		return ""
	}
	return map[ledger.LastCheck]string{ledger.CheckPassed: "holds", ledger.CheckFailed: "fallen", ledger.CheckOutdated: "doubted"}[r.LastCheck]
}

// projectSection names the section of the project that lists an item, or gives "".
func projectSection(item *ledger.Item) string {
	switch {
	case item.Open:
		return "questions"
	case item.Kind == ledger.ItemNegative, item.Kind == ledger.ItemLesson && item.Withdrawn:
		return "fallen"
	case item.Kind == ledger.ItemLesson:
		return "lessons"
	case item.Kind == ledger.ItemAnomaly: // which may correct a figure that another entry gives
		return "corrections"
	}
	return ""
}

// workEntry shows a task with how its claims stand.
func (x *Index) workEntry(t *ledger.Task) Entry {
	e := x.TaskEntry(t)
	if claims := x.claimsOf[t.Key]; len(claims) > 0 {
		e.Notes = []Field{{Label: x.Tally(claims)}}
	}
	return e
}

// FindingEntry shows a finding. Its key is that of the thing concerned.
func (x *Index) FindingEntry(f *ledger.Finding) Entry {
	e := Entry{Key: f.Subject, Label: x.T("severity." + f.Severity), Tone: f.Severity, Tags: tags(f.Rule), Text: f.Message, At: f.At}
	if f.Count > 1 {
		e.Tags = append(e.Tags, x.T("findings.times", f.Count))
	}
	if f.Waiver != nil {
		e.Notes = x.Field("severity.waived", f.Waiver.Reason)
	}
	return e
}

// Unowned returns the fact sheet of a workspace's claims that belong to no task.
func (x *Index) Unowned(workspace string) FactSheet {
	claims := x.claimsOf[workspace]
	name := x.T("record.no-task")
	return FactSheet{
		Entry: Entry{Text: name}, Type: "project", Name: name, Summary: x.Tally(claims), Confidence: confidence(claims...),
		Sections: x.section("claims", view.Map(claims, x.backedEntry)),
	}
}
