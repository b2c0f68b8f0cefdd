// Package page writes every HTML page but the transcripts.
//
// A page is a template and its data. Templates see nothing but that data and
// the look-ups of funcs.go, so a digest of the two (stamp.go) tells whether a
// page can be kept from the previous build.
package page

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"html/template"
	"sync"

	"clearai/render/internal/factsheet"
	"clearai/render/internal/graph"
	"clearai/render/internal/htmltext"
	"clearai/render/internal/layout"
	"clearai/render/internal/search"
	"clearai/render/internal/view"
	"clearai/templates"
)

// page is one address of the site. A long one is cut into several files.
type page struct {
	Address  string
	Section  string // its entry in the navigation
	Title    string
	Template string
	Data     any
}

// batch is pages that are kept or written again together.
type batch struct {
	// name is that of its unit; "" for pages that nearly every build changes.
	name  string
	pages func() []page
}

// site holds what pages are made from.
type site struct {
	*view.View
	*index
	layout        *layout.Layout
	figures       []graph.Figure
	sessionShards []search.Shard
	// sets holds the templates for pages at the root and one folder down.
	sets map[string]func() (*template.Template, error)
}

// Write writes the pages, the search data of the ledger, and the assets.
// sessionShards is the search data of the transcripts.
func Write(ctx context.Context, v *view.View, figures []graph.Figure, sessionShards []search.Shard, out view.Output) error {
	s := &site{
		View: v, index: newIndex(v), layout: layout.Of(v), figures: figures, sessionShards: sessionShards,
		sets: map[string]func() (*template.Template, error){},
	}
	for _, root := range []string{"", "../"} {
		s.sets[root] = sync.OnceValues(func() (*template.Template, error) {
			return template.New("").Funcs(linker{s, root}.funcs()).ParseFS(templates.FS, "html/parts.html", "html/pages/*.html")
		})
	}
	if err := layout.WriteAssets(v, out); err != nil {
		return err
	}
	batches := append(s.sections(), s.subjects()...)
	return v.Each(ctx, len(batches)+1, func(ctx context.Context, i int) error {
		if i == 0 {
			return s.writeSearch(out)
		}
		return s.writeBatch(ctx, batches[i-1], out)
	})
}

// sections returns the pages of the navigation.
func (s *site) sections() []batch {
	var batches []batch
	add := func(section string, steady bool, pages func() []page) {
		if !s.layout.Has(section) {
			return
		}
		b := batch{pages: pages}
		if steady {
			b.name = section
		}
		batches = append(batches, b)
	}
	add("claims", false, s.claimLists)
	add("tasks", false, s.taskList)
	add("index", false, s.overview)
	add("findings", true, s.findingList)
	add("reviews", true, s.reviewList)
	add("records", false, s.projectRecord)
	add("sessions", false, s.sessionList)
	add("deliverables", false, s.deliverables)
	add("timeline", true, s.timeline)
	add("activity", false, s.activity)
	add("facts", false, s.factList)
	add("conflicts", true, s.conflictPages)
	add("truth", true, s.truth)
	add("releases", true, s.releases)
	add("ontology", true, s.ontology)
	add("items", true, s.itemPages)
	add("inputs", false, s.inputs)
	return batches
}

// subjects returns the pages about single things. What a session made changes
// with it, so those are one batch. The rest are spread over batches by key.
func (s *site) subjects() []batch {
	var batches []batch
	members := map[string][]func() page{}
	add := func(name string, p func() page) {
		if members[name] == nil {
			batches = append(batches, batch{name, func() []page {
				var pages []page
				for _, p := range members[name] {
					pages = append(pages, p())
				}
				return pages
			}})
		}
		members[name] = append(members[name], p)
	}
	spread := func(key string) string { return "spread-" + key[max(len(key)-2, 0):] }
	owner := func(sessionID, key string) string {
		if session := s.Session(sessionID); session != nil {
			return session.Key
		}
		return spread(key)
	}
	for _, x := range pointers(s.Sessions) {
		add(x.Key, func() page { return s.sessionPage(x) })
		add(x.Key, func() page { return s.sessionRecord(x) })
	}
	for _, x := range pointers(s.Tasks) {
		add(owner(x.Session, x.Key), func() page { return s.taskPage(x) })
	}
	for _, x := range pointers(s.Claims) {
		add(owner(x.Session, x.Key), func() page { return s.claimPage(x) })
	}
	for _, x := range pointers(s.Reviews) {
		add("reviews-"+spread(x.Key), func() page { return s.reviewPage(x) })
	}
	for _, x := range pointers(s.Commits) {
		add("commits-"+spread(x.Key), func() page { return s.commitPage(x) })
	}
	for _, x := range factsheet.Of(s.View).Terms {
		add("terms-"+spread(x.Key), func() page { return s.termPage(x) })
	}
	return batches
}

func (s *site) writeBatch(ctx context.Context, b batch, out view.Output) error {
	pages := b.pages()
	write := func(out view.Output) ([]byte, error) {
		for _, p := range pages {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			if err := errors.Join(s.writePage(p, out), s.writeMarkdown(p, out)); err != nil {
				return nil, fmt.Errorf("%s: %w", p.Address, err)
			}
		}
		return nil, nil
	}
	var err error
	if b.name == "" {
		_, err = write(out)
	} else {
		_, err = out.Unit("pages/"+b.name, s.stamp(pages), write)
	}
	return err
}

type scratch struct {
	body bytes.Buffer
	file htmltext.Buffer
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

func (s *site) writePage(p page, out view.Output) error {
	set, err := s.sets[layout.Root(p.Address)]()
	if err != nil {
		return err
	}
	work := scratches.Get().(*scratch)
	defer scratches.Put(work)
	work.body.Reset()
	if err := set.ExecuteTemplate(&work.body, p.Template, p.Data); err != nil {
		return err
	}
	parts := split(htmltext.WithoutEscapes(work.body.Bytes()))
	homes := homesOf(parts)
	for i, part := range parts {
		b := &work.file
		address := partAddress(p.Address, i+1)
		b.B = b.B[:0]
		s.layout.Open(b, address, p.Section, p.Title)
		if len(parts) == 1 {
			b.B = append(b.B, part.html...)
		} else {
			s.writePart(b, p, parts, homes, i)
		}
		s.layout.Close(b, address, p.Section)
		if err := out.Write(address, b.B); err != nil {
			return err
		}
	}
	return nil
}

// section returns the page of an entry of the navigation.
func (s *site) section(name string, data any) []page {
	return []page{{view.SectionPage(name), name, s.T("nav." + name), name, data}}
}

func pointers[T any](list []T) []*T {
	all := make([]*T, len(list))
	for i := range list {
		all[i] = &list[i]
	}
	return all
}
