package wiki

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"time"

	"clearai/fold/ledger"
	"clearai/render/internal/md"
)

// file is a file that tasks changed, with the page about it.
type file struct {
	page    *page
	changes []change
}

type change struct {
	task *page
	ledger.FileChange
}

// ravenOutcomes are the kinds of work that Raven's export uses as tags.
var ravenOutcomes = []string{"research", "general-writing", "academic-writing", "learning"}

func (w *wiki) planTask(t *ledger.Task) {
	p := &page{key: t.Key, kind: query, title: t.Title, tags: []string{t.Kind}}
	if outcome := md.Detail(t.Details, "raven-outcome"); slices.Contains(ravenOutcomes, outcome) {
		p.tags[0] = outcome
	}
	w.add(t.Workspace, p, utcDate(t.At.Time)+" "+t.Title)
	s := p.space
	place := len(s.tasks)
	s.tasks = append(s.tasks, p)
	for _, f := range t.Files {
		// What ClearAI keeps in clear/ has pages as concepts and entities.
		if strings.HasPrefix(f.Path, "clear/") {
			s.stored[f.Path] = append(s.stored[f.Path], change{p, f})
		} else {
			w.planFile(t.Workspace, change{p, f})
		}
	}
	var request string // the key of the request in whose turn it began
	if turn := w.turnAt(t.At); turn != nil && t.Kind != ledger.TaskRequest {
		request = turn.Task
		w.below[request] = append(w.below[request], p)
	}
	p.body = func(b *body) {
		b.task(t)
		b.Section(2, w.Say("wiki.sequence"))
		around := []md.Inline{
			w.Field(w.Say("wiki.asked-in"), b.linkKey(request)),
			w.Field(w.Say("wiki.led-to"), b.series(w.below[t.Key], maxList)),
		}
		if place > 0 && !b.linked[s.tasks[place-1]] {
			around = append(around, w.Field(w.Say("wiki.before"), b.link(s.tasks[place-1])))
		}
		if place+1 < len(s.tasks) && !b.linked[s.tasks[place+1]] {
			around = append(around, w.Field(w.Say("wiki.after"), b.link(s.tasks[place+1])))
		}
		b.List(around...)
	}
}

// utcDate is the date in a file's name, which must not move with the time zone.
func utcDate(ms int64) string {
	if ms == 0 {
		return ""
	}
	return time.UnixMilli(ms).UTC().Format(time.DateOnly)
}

func (b *body) task(t *ledger.Task) {
	w := b.w
	claims := w.claimsOf[t.Key]
	b.date(t.End)
	b.summary = w.taskSummary(t, claims)
	b.Para(md.Join(" · ", w.Word("task-kind", t.Kind), w.Word("status", t.Status), md.Inline(w.Date(t.At.Time)), b.cite(t.At)))
	if md.OneLine(t.Text) != b.title {
		b.Quote(md.FirstLines(t.Text, 12))
	}
	for _, turn := range w.turnsOf[t.Key] {
		if w.finishedTurn(turn.At) == turn {
			b.citeTurn(turn)
		}
	}
	b.result(t)
	b.Section(2, w.Say("wiki.claims"))
	b.claims(claims)
	b.Section(2, w.Say("wiki.steps"))
	b.List(capped(b, t.Steps, func(s ledger.Step) md.Inline {
		return w.Aside(md.Text(md.Cut(s.Title, 200)), w.Word("status", s.Status))
	})...)
	b.files(t)
	b.items(t)
	if t.Kind == ledger.TaskResearch {
		b.raven(t)
	} else if t.Kind != ledger.TaskRequest {
		b.Section(2, w.Say("wiki.details"))
		b.List(w.Details(t.Details)...)
	}
}

func (w *wiki) taskSummary(t *ledger.Task, claims []*ledger.Claim) string {
	parts := []string{w.T("task-kind." + t.Kind), w.Date(t.At.Time), w.T("status." + t.Status)}
	if len(t.Files) > 0 {
		parts = append(parts, w.T("wiki.file-count", len(t.Files)))
	}
	if len(claims) > 0 {
		parts = append(parts, string(w.Tally(claims)))
	}
	return strings.Join(slices.DeleteFunc(parts, func(s string) bool { return s == "" }), " · ")
}

// result shows a research artifact in full, and the start of any other answer.
func (b *body) result(t *ledger.Task) {
	if t.Result == "" {
		return
	}
	text := t.Result
	if t.Kind != ledger.TaskResearch {
		text = md.FirstLines(text, 30)
	}
	b.Heading(2, b.w.Say("wiki.result"))
	b.Para(b.w.Aside(b.w.Say("wiki.agent-words"), b.cite(t.ResultAt)))
	b.Prose(text, func(address string) md.Inline {
		for _, item := range b.w.itemsOf[t.Key] {
			if item.Kind == "source" && md.Detail(item.Details, "url") == address {
				return b.citeArticle(item)
			}
		}
		return ""
	})
}

func (b *body) files(t *ledger.Task) {
	links := md.Each(t.Files, func(f ledger.FileChange) md.Inline {
		link := md.Code(f.Path)
		if known := b.space.files[f.Path]; known != nil {
			link = b.link(known.page)
		}
		if f.Inferred {
			return b.w.Say("md.inferred", link)
		}
		return link
	})
	b.Section(2, b.w.Say("wiki.files"))
	if len(links) > maxList {
		b.Para(b.w.Series(links))
	} else {
		b.List(links...)
	}
	b.Section(2, b.w.Say("wiki.deliverables"))
	b.List(capped(b, t.Deliverables, func(f ledger.FileChange) md.Inline { return md.Join(" — ", md.Code(f.Path), md.Text(f.Note)) })...)
}

// items lists what a later reader must not miss: what is open, and lessons.
func (b *body) items(t *ledger.Task) {
	var open, lessons []*ledger.Item
	for _, item := range b.w.itemsOf[t.Key] {
		switch {
		case item.Open:
			open = append(open, item)
		case item.Kind == "lesson":
			lessons = append(lessons, item)
		case item.Kind == "source":
			b.citeArticle(item)
		}
	}
	describe := func(item *ledger.Item) md.Inline {
		text := md.Join(" — ", md.Text(item.Title), md.Text(md.Cut(item.Text, 400)))
		return b.w.Field(b.w.Word("kind", item.Kind), b.w.Aside(text, b.cite(item.At)))
	}
	b.Section(2, b.w.Say("wiki.open"))
	b.List(capped(b, open, describe)...)
	b.Section(2, b.w.Say("wiki.lessons"))
	b.List(capped(b, lessons, describe)...)
}

// raven adds the keys of Raven's own export, and takes over its confidence.
func (b *body) raven(t *ledger.Task) {
	switch md.Detail(t.Details, "raven-phase") {
	case "completed":
		b.confidence = "high"
	case "completed-with-limits":
		b.confidence = "medium"
	default:
		b.confidence = "low"
	}
	b.extra = func(f *md.Front) {
		for _, name := range []string{"raven-task", "raven-outcome", "raven-phase", "raven-artifact-sha256"} {
			f.Word(strings.ReplaceAll(name, "-", "_"), md.Detail(t.Details, name))
		}
	}
}

func (w *wiki) planFile(workspace string, c change) {
	files := w.space(workspace).files
	f := files[c.Path]
	if f == nil {
		key := "file-" + digest(workspace, c.Path)[:12]
		name := path.Base(strings.ReplaceAll(c.Path, `\`, "/"))
		f = &file{page: w.add(workspace, &page{key: key, kind: entity, title: tail(c.Path, 78), tags: []string{"file"}}, name)}
		f.page.body = func(b *body) { b.file(c.Path, f.changes) }
		files[c.Path] = f
	}
	f.changes = append(f.changes, c)
}

// tail cuts a long path at its start, where it says least.
func tail(s string, n int) string {
	if r := []rune(s); len(r) > n {
		return "…" + string(r[len(r)-n:])
	}
	return s
}

func (b *body) file(name string, changes []change) {
	w := b.w
	b.summary = w.T("wiki.file-summary", len(changes))
	b.Para(w.Say("wiki.file-intro", md.Code(name), len(changes)))
	b.Section(2, w.Say("wiki.history"))
	const shown = 4 * maxList
	var items, older []md.Inline
	for i, c := range slices.Backward(changes) {
		if len(changes)-i > shown {
			b.date(c.At.Time)
			older = append(older, b.link(c.task))
			continue
		}
		edits := w.Say("wiki.edits", cmp.Or(c.Count, 1))
		if c.Inferred {
			edits = w.Say("wiki.by-command")
		}
		items = append(items, md.Join(" · ", md.Inline(w.Date(c.At.Time)), b.link(c.task), edits, b.cite(c.At)))
	}
	b.List(append(items, w.Series(older))...)
}
