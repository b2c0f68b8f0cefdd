package page

import (
	"cmp"
	"html/template"
	"slices"

	"clearai/fold/ledger"
	"clearai/render/internal/htmltext"
	"clearai/render/internal/view"
)

type taskData struct {
	*ledger.Task
	Heading   string
	Asked     string
	Standings []count
	Findings  []finding
	// Loop is the task along its stages, and Rest what belongs to none of them.
	Loop    []stage
	Rest    stage
	Commits []string
	Changes []string
}

// stage is what a task holds at one point of its loop.
type stage struct {
	Name   string
	Claims []string
	Steps  []ledger.Step
	Items  []itemGroup
	// Terms are the task's own details, with which its loop begins.
	Terms []ledger.Detail
	Size  int
}

// Claims and steps carry no stage. Where a loop has a stage of the usual name
// for them, they are shown there.
var claimStages = map[string]string{ledger.ClaimHypothesis: "hypothesize", ledger.ClaimFact: "record"}

const stepStage = "plan"

func (s *site) taskPage(t *ledger.Task) page {
	d := taskData{
		Task: t, Heading: s.things[t.Key].title, Commits: s.taskCommits[t.Key], Changes: s.changes[t.Key],
		Standings: tallyClaims(s.taskClaims[t.Key]), Findings: s.advised(s.findings[t.Key]),
	}
	if t.Text != d.Heading {
		d.Asked = t.Text
	}
	at := func(name string) stage {
		here := func(stage string) bool { return stage == name || name == "" && !slices.Contains(t.Stages, stage) }
		items := view.Filter(s.taskItems[t.Key], func(i *ledger.Item) bool { return here(i.Stage) })
		st := stage{Name: name, Items: s.groupItems(items, true)}
		st.Claims = keysOf(view.Filter(s.taskClaims[t.Key], func(c *ledger.Claim) bool { return here(claimStages[c.Kind]) }))
		if here(stepStage) {
			st.Steps = t.Steps
		}
		st.Size = len(items) + len(st.Claims) + len(st.Steps)
		return st
	}
	for _, name := range t.Stages {
		d.Loop = append(d.Loop, at(name))
	}
	d.Rest = at("")
	if len(d.Loop) == 0 {
		d.Rest.Terms = t.Details
	} else if len(t.Details) > 0 {
		d.Loop[0].Terms = t.Details
		d.Loop[0].Size++
	}
	return page{s.Page(t.Key), "tasks", d.Heading, "task", d}
}

func (s *site) taskList() []page {
	l := linker{site: s}
	var b htmltext.Buffer
	for _, t := range latestFirst(pointers(s.Tasks)) {
		l.link(b.Raw(`<tr><td class="main">`), t.Key)
		if session := s.sessionThing(s.Session(t.Session)); session != nil && session.title != t.Title {
			b.Raw(`<small class="within">`).Text(htmltext.Clip(session.title, 80)).Raw("</small>")
		}
		b.Raw("</td><td>").Text(s.T("task-kind." + t.Kind)).Raw("</td><td>")
		l.status(&b, t.Status)
		l.tally(b.Raw("</td><td>"), tallyClaims(s.taskClaims[t.Key]))
		l.numberCell(b.Raw("</td>"), "files", int64(len(t.Files)))
		b.Raw(`<td class="when">`).Raw(s.Date(t.At.Time)).Raw("</td></tr>\n")
	}
	return s.section("tasks", trusted(b.B))
}

// file is the latest change to a path, and how many tasks touched it.
type file struct {
	*ledger.FileChange
	task  string
	tasks int
}

func changedFiles(t *ledger.Task) []ledger.FileChange   { return t.Files }
func presentedFiles(t *ledger.Task) []ledger.FileChange { return t.Deliverables }

// files gathers the files of all tasks, latest first.
func (s *site) files(of func(*ledger.Task) []ledger.FileChange) []*file {
	var all []*file
	byPath := map[[2]string]*file{}
	for _, t := range latestFirst(pointers(s.Tasks)) {
		for _, change := range pointers(of(t)) {
			key := [2]string{t.Workspace, change.Path}
			if byPath[key] == nil {
				byPath[key] = &file{FileChange: change, task: t.Key}
				all = append(all, byPath[key])
			}
			byPath[key].tasks++
		}
	}
	slices.SortStableFunc(all, func(a, b *file) int { return cmp.Compare(b.At.Time, a.At.Time) })
	return all
}

func (s *site) deliverables() []page {
	l := linker{site: s}
	rows := func(files []*file) template.HTML {
		var b htmltext.Buffer
		for _, f := range files {
			b.Raw(`<tr><td class="main"><span class="path">`).Text(f.Path).Raw("</span>")
			if f.Inferred {
				b.Raw(` <span class="tag">`).Text(s.T("inferred")).Raw("</span>")
			}
			if f.Note != "" {
				b.Raw("<small>").Text(f.Note).Raw("</small>")
			}
			l.link(b.Raw(`</td><td class="side">`), f.task)
			l.numberCell(b.Raw("</td>"), "tasks", int64(f.tasks))
			l.log(b.Raw("<td>"), f.At)
			b.Raw(`</td><td class="when">`).Raw(s.Date(f.At.Time)).Raw("</td></tr>\n")
		}
		return trusted(b.B)
	}
	return s.section("deliverables", struct{ Presented, Changed template.HTML }{rows(s.files(presentedFiles)), rows(s.files(changedFiles))})
}
