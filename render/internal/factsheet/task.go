package factsheet

import (
	"cmp"
	"slices"
	"strings"

	"clearai/fold/ledger"
	"clearai/render/internal/markdown"
	"clearai/render/internal/view"
)

// Task returns a task's fact sheet.
func (x *Index) Task(t *ledger.Task) FactSheet {
	claims := x.claimsOf[t.Key]
	d := FactSheet{
		Entry: x.TaskEntry(t), Type: t.Kind, Name: x.Name(t.Key), ID: t.ID, Summary: x.taskSummary(t),
		Result: t.Result, ResultAt: t.ResultAt, End: t.End, Confidence: cmp.Or(t.Confidence, confidence(claims...)),
	}
	if markdown.OneLine(t.Text) != markdown.OneLine(t.Title) {
		d.Body = t.Text
	}
	if t.Kind != ledger.TaskRequest && len(t.Properties) == 0 {
		d.Fields = x.details(t.Details)
	}
	var keys []string
	for _, c := range claims {
		keys = append(keys, c.Key)
	}
	items := map[string][]Entry{}
	for _, item := range x.itemsOf[t.Key] {
		if name := sectionOf(item); name != "" {
			items[name] = append(items[name], x.ItemEntry(item))
		}
	}
	d.Sections = slices.Concat(
		x.section("answers", items["answers"]),
		x.conflictSection(&d, keys...),
		x.section("claims", view.Map(claims, x.backedEntry)),
		x.section("open", items["open"]),
		x.section("corrections", items["corrections"]),
		x.section("lessons", items["lessons"]),
		x.section("audits", items["audits"]),
		x.section("criteria", items["criteria"]),
		x.section("steps", view.Map(t.Steps, x.stepEntry)),
		x.section("files", nil, x.fileLinks(t)...),
		x.section("commits", view.Map(x.commitsOf[t.Key], x.commitEntry)),
		x.section("deliverables", view.Map(t.Deliverables, func(f ledger.FileChange) Entry {
			return Entry{Text: f.Path, Code: true, Notes: x.Field("", f.Note)}
		})),
	)
	return d
}

// sectionOf names the section of a task that lists an item. The items that only
// tell how the work went are in none.
func sectionOf(item *ledger.Item) string {
	if item.Open {
		return "open"
	}
	return itemSections[item.Kind]
}

var itemSections = map[string]string{
	ledger.ItemAnswer: "answers", ledger.ItemAnomaly: "corrections", ledger.ItemLesson: "lessons",
	ledger.ItemNegative: "lessons", ledger.ItemAudit: "audits", ledger.ItemAttempt: "audits", ledger.ItemCriterion: "criteria",
}

// TaskEntry shows a task with its status and date.
func (x *Index) TaskEntry(t *ledger.Task) Entry {
	return Entry{Key: t.Key, Label: x.T("task-kind." + t.Kind), Tags: tags(x.word("status", t.Status), x.Date(t.At.Time)), Text: t.Title, At: t.At}
}

func (x *Index) taskSummary(t *ledger.Task) string {
	parts := tags(x.T("task-kind."+t.Kind), x.Date(t.At.Time), x.word("status", t.Status))
	if len(t.Files) > 0 {
		parts = append(parts, x.T("factsheet.file-count", len(t.Files)))
	}
	if claims := x.claimsOf[t.Key]; len(claims) > 0 {
		parts = append(parts, x.Tally(claims))
	}
	return strings.Join(parts, " · ")
}

func (x *Index) stepEntry(s ledger.Step) Entry {
	return Entry{Label: x.word("status", s.Status), Text: markdown.Cut(s.Title, 200)}
}

func (x *Index) commitEntry(c *ledger.Commit) Entry {
	e := Entry{Key: c.Key, Label: x.T("commit"), Tags: tags(view.ShortHash(c.Hash)), Text: c.Subject}
	if c.Inferred {
		e.Tags = append(e.Tags, x.T("inferred"))
	}
	return e
}

func (x *Index) fileLinks(t *ledger.Task) []Field {
	links := make([]Field, len(t.Files))
	for i, f := range t.Files {
		links[i] = Field{Value: f.Path, Key: fileKey(t.Workspace, f.Path), Code: true}
		if f.Inferred {
			links[i].Label = x.T("factsheet.by-command")
		}
	}
	slices.SortStableFunc(links, func(a, b Field) int { return cmp.Compare(a.Label, b.Label) })
	return links
}

// ItemsOf returns a task's items.
func (x *Index) ItemsOf(task string) []*ledger.Item { return x.itemsOf[task] }
