// Package wiki writes the ledger as an llm-wiki: pages about tasks, concepts,
// entities and conflicts, over raw sources that never change.
//
// No page links to anything outside the wiki, so the folder can be moved, or
// merged into a wiki that others edit.
package wiki

import (
	"cmp"
	"context"
	"slices"

	"clearai/fold/ledger"
	"clearai/render/internal/md"
	"clearai/render/internal/view"
)

// root is the wiki's folder in the site.
const root = "wiki/"

// wiki is the plan of all pages, and the look-ups that their bodies need.
type wiki struct {
	md.Words
	pages    []*page
	byKey    map[string]*page
	spaces   map[string]*space
	paths    map[string]bool
	began    int64                 // the first session or claim, which dates what has no time of its own
	turns    map[*ledger.Turn]bool // those that a page cites
	articles map[*ledger.Item]bool // the sources that a page cites
	excerpts map[string][]byte     // raw pages about files, by path

	facts       map[restatement]bool
	turnsOf     map[string][]*ledger.Turn // by task
	itemsOf     map[string][]*ledger.Item // by task
	claimsOf    map[string][]*ledger.Claim
	conflictsOf map[string][]*ledger.Conflict // by claim, entity or predicate
	statements  map[string][]statement        // by entity or predicate
	below       map[string][]*page            // the terms that point to a term, and the tasks that a request led to
}

// space holds the pages of one workspace.
type space struct {
	home    *page
	pages   []*page
	tasks   []*page
	files   map[string]*file
	stored  map[string][]change // the changes to files in clear/, by path
	loose   []*ledger.Claim     // those of no task
	unowned *page               // the page about them
}

// Write is the stage that writes the wiki and llms.txt.
func Write(ctx context.Context, v *view.View, logs view.Logs, out view.Output) error {
	w := plan(v)
	var doc md.Doc
	for _, p := range w.pages {
		if err := ctx.Err(); err != nil {
			return err
		}
		doc.Reset()
		if err := out.Write(root+p.path(), w.render(p, &doc)); err != nil {
			return err
		}
	}
	if err := w.writeTurns(ctx, logs, out); err != nil {
		return err
	}
	if err := w.writeArticles(out); err != nil {
		return err
	}
	return w.writeCatalogue(out)
}

// plan names every page. Each workspace's own page comes last, because it takes
// in the pages that no other links to.
func plan(v *view.View) *wiki {
	w := &wiki{
		Words: md.Words{View: v},
		byKey: map[string]*page{}, spaces: map[string]*space{}, paths: map[string]bool{},
		turns: map[*ledger.Turn]bool{}, articles: map[*ledger.Item]bool{},
		excerpts: map[string][]byte{}, facts: map[restatement]bool{},
		turnsOf: map[string][]*ledger.Turn{}, itemsOf: map[string][]*ledger.Item{}, claimsOf: map[string][]*ledger.Claim{},
		conflictsOf: map[string][]*ledger.Conflict{}, statements: map[string][]statement{}, below: map[string][]*page{},
	}
	w.group()
	for i := range v.Tasks {
		w.planTask(&v.Tasks[i])
	}
	w.planTerms()
	for i := range v.Conflicts {
		w.planConflict(&v.Conflicts[i])
	}
	for _, ws := range v.Workspaces {
		if s := w.spaces[ws.Key]; s != nil {
			w.planLoose(ws, s)
			w.planHome(ws, s)
		}
	}
	return w
}

func (w *wiki) space(key string) *space {
	if w.spaces[key] == nil {
		w.spaces[key] = &space{files: map[string]*file{}, stored: map[string][]change{}}
	}
	return w.spaces[key]
}

// group files the ledger's lists under the things that they are about.
func (w *wiki) group() {
	for _, s := range w.Sessions {
		w.began = cmp.Or(w.began, s.Start)
		for i := range s.History {
			w.turnsOf[s.History[i].Task] = append(w.turnsOf[s.History[i].Task], &s.History[i])
		}
	}
	for i := range w.Items {
		w.itemsOf[w.Items[i].Task] = append(w.itemsOf[w.Items[i].Task], &w.Items[i])
	}
	for i := range w.Claims {
		c := &w.Claims[i]
		w.began = cmp.Or(w.began, c.At.Time)
		if w.TaskOf[c.Task] != nil {
			w.claimsOf[c.Task] = append(w.claimsOf[c.Task], c)
		} else {
			w.space(c.Workspace).loose = append(w.space(c.Workspace).loose, c)
		}
		if c.Kind == ledger.ClaimFact {
			w.facts[restatement{c.Task, c.Text}] = true
		}
	}
	for i := range w.Claims {
		if c := &w.Claims[i]; !w.isRestated(c) {
			w.groupStatements(c, c.Assertions)
		}
	}
	for _, e := range w.Ontology.Entities {
		w.groupStatements(nil, e.Assertions)
	}
	for i := range w.Conflicts {
		c := &w.Conflicts[i]
		for _, key := range append([]string{c.Subject, c.Predicate}, c.Claims...) {
			w.conflictsOf[key] = append(w.conflictsOf[key], c)
		}
	}
}

// planLoose adds a page for the claims that belong to no task.
func (w *wiki) planLoose(ws ledger.Workspace, s *space) {
	if len(s.loose) == 0 {
		return
	}
	p := &page{key: "claims-" + digest(ws.Key)[:12], kind: query, title: w.T("wiki.other-claims"), tags: []string{"project"}}
	s.unowned = w.add(ws.Key, p, "other claims "+ws.Name)
	p.body = func(b *body) {
		b.summary = string(w.Tally(s.loose))
		b.claims(s.loose)
	}
}

// planHome adds the page that leads into a workspace.
func (w *wiki) planHome(ws ledger.Workspace, s *space) {
	name := ws.Name
	if ws.Key == "project" || len(w.Workspaces) == 1 {
		name = cmp.Or(w.Title, name)
	}
	others := s.pages
	s.home = w.add(ws.Key, &page{key: "workspace-" + digest(ws.Key)[:12], kind: entity, title: name, tags: []string{"project"}}, ws.Name)
	s.home.body = func(b *body) {
		b.summary = w.T("wiki.home-summary")
		b.Para(w.Say("wiki.home-intro"))
		b.Section(2, w.Say("wiki.conflicts"))
		b.links(tagged(others, "conflict"))
		b.Section(2, w.Say("wiki.latest"))
		latest := slices.Clone(s.tasks[max(len(s.tasks)-maxList, 0):])
		slices.Reverse(latest)
		b.links(latest)
		b.Para(b.link(s.unowned))
		for _, tag := range []string{"concept", "relation", "entity"} {
			b.Section(2, w.Say("wiki.all-"+tag))
			b.Para(b.series(tagged(others, tag), 2*maxList))
		}
		b.Section(2, w.Say("wiki.other-pages"))
		unreached := slices.DeleteFunc(slices.Clone(others), func(p *page) bool { return p.reached })
		b.Para(b.series(unreached, len(unreached)))
		for _, p := range others {
			b.date(p.first)
			b.date(p.last)
		}
		for _, p := range append(latest[:min(len(latest), 5)], others[0]) {
			b.source(p.firstSource, "")
		}
	}
}

func tagged(pages []*page, tag string) (list []*page) {
	for _, p := range pages {
		if p.tags[0] == tag {
			list = append(list, p)
		}
	}
	return list
}
