package dossier

import (
	"cmp"
	"slices"

	"clearai/fold/ledger"
)

// latestTasks is how many tasks the project's dossier lists.
const latestTasks = 15

// Project returns the dossier of a workspace or, for "", of them all. It begins
// with what the next session should know, newest first.
func (x *Index) Project(workspace string) Dossier {
	inside := func(key string) bool { return workspace == "" || key == workspace }
	lists := map[string][]Entry{}
	listed := map[string]bool{}
	add := func(section string, e Entry) {
		lists[section], listed[e.Key] = append(lists[section], e), true
	}
	var claims []*ledger.Claim
	for i := range x.Claims {
		if c := &x.Claims[i]; inside(c.Workspace) && IsLasting(c) && c.PromotedTo == "" {
			claims = append(claims, c)
			add(standingSections[c.Standing], x.ClaimEntry(c))
		}
	}
	for i := range x.Conflicts {
		if c := &x.Conflicts[i]; inside(c.Workspace) && x.IsOpen(c) {
			add("open-conflicts", x.ConflictEntry(c))
		}
	}
	for i := range x.Items {
		if item := &x.Items[i]; inside(item.Workspace) && projectSection(item) != "" {
			add(projectSection(item), x.ItemEntry(item))
		}
	}
	for _, table := range x.TruthTables {
		for i := range table.Rows {
			if section := rowSection(&table.Rows[i]); section != "" && (workspace == "" || workspace == x.Workspaces[0].Key) {
				add(section, x.RowEntry(&table.Rows[i]))
			}
		}
	}
	d := Dossier{
		Entry: Entry{Key: "project", Label: x.T("dossier.project"), Text: x.projectName(workspace)},
		Type:  "project", Summary: x.T("dossier.project-summary"), Confidence: confidence(claims...),
	}
	d.Name = d.Text
	for _, name := range []string{"holds", "fallen", "open-conflicts", "doubted", "lessons", "questions", "corrections"} {
		d.Sections = append(d.Sections, x.section(name, newestFirst(lists[name]))...)
	}
	var findings []Entry
	for i := range x.Findings {
		if f := &x.Findings[i]; inside(f.Workspace) && f.Fails(ledger.Warning) && (f.Subject == "" || !listed[f.Subject]) {
			findings = append(findings, x.FindingEntry(f))
		}
	}
	terms := filter(x.Terms, func(t *Term) bool { return inside(t.Workspace) && (x.termOf[t.Host] == nil || !x.IsMinor(t)) })
	d.Sections = slices.Concat(d.Sections, x.section("attention", findings), x.section("latest", x.latestWork(inside)), x.termSections("", terms))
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

func (x *Index) projectName(workspace string) string {
	for _, w := range x.Workspaces {
		switch {
		case w.Key == workspace && (w.Key == "project" || len(x.Workspaces) == 1), workspace == "" && len(x.Workspaces) == 1:
			return cmp.Or(x.Title, w.Name)
		case w.Key == workspace:
			return w.Name
		}
	}
	return x.Title
}

func (x *Index) latestWork(inside func(workspace string) bool) []Entry {
	var entries []Entry
	for i := len(x.Tasks) - 1; i >= 0 && len(entries) < latestTasks; i-- {
		if t := &x.Tasks[i]; inside(t.Workspace) {
			entries = append(entries, x.workEntry(t))
		}
	}
	return entries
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

// Unowned returns the dossier of a workspace's claims that belong to no task.
func (x *Index) Unowned(workspace string) Dossier {
	claims := x.claimsOf[workspace]
	name := x.T("record.no-task")
	return Dossier{
		Entry: Entry{Text: name}, Type: "project", Name: name, Summary: x.Tally(claims), Confidence: confidence(claims...),
		Sections: x.section("claims", each(claims, x.backedEntry)),
	}
}
