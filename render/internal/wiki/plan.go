package wiki

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"clearai/fold/ledger"
	"clearai/ingest/plaintext"
	"clearai/render/internal/factsheet"
	"clearai/render/internal/markdown"
	"clearai/render/internal/view"
)

// kind is a type of page, with its folder and its section of the index.
type kind struct{ Type, Folder, Section string }

var (
	entity     = kind{"entity", "entities", "Entities"}
	concept    = kind{"concept", "concepts", "Concepts"}
	comparison = kind{"comparison", "comparisons", "Comparisons"}
	query      = kind{"query", "queries", "Queries"}
)

// page is a fact sheet with its place in the wiki. It holds all that its text is
// made from, but for the targets of its links.
type page struct {
	factsheet.FactSheet
	Slug string
	Kind kind
	Tag  string
	// Around leads to the project's page and to the work before and after.
	Around []factsheet.Field
	// Properties are further keys of the frontmatter.
	Properties []ledger.Detail
	// Holds are the keys of the things that it was made for. An update of a wiki
	// that knows them all, and has no such page, knows that the page has ended.
	Holds            []string
	Created, Updated string
	Sources          []source
	// Raw are the raw pages that no other page writes.
	Raw []rawFile
}

func (p *page) path() string { return p.Kind.Folder + "/" + p.Slug + ".md" }

func plan(v *view.View) *wiki {
	w := &wiki{
		Words: markdown.Words{View: v}, about: factsheet.Of(v), pageOf: map[string]*page{}, slugs: map[string]bool{},
		articles: map[string]source{}, turns: map[*ledger.Turn]source{},
	}
	for _, s := range v.Sessions {
		w.began = cmp.Or(w.began, s.Start)
	}
	for i := range v.Claims {
		w.began = cmp.Or(w.began, v.Claims[i].At.Time)
	}
	for _, space := range v.Workspaces {
		w.planHome(space)
	}
	w.planTasks()
	w.planClaims()
	w.planTerms()
	for _, f := range w.about.Files {
		d := w.about.File(f)
		w.add(f.Workspace, &page{FactSheet: d, Kind: entity, Tag: "file"}, d.ID)
	}
	for i := range v.Conflicts {
		w.planConflict(&v.Conflicts[i])
	}
	for i := range v.Items {
		item := &v.Items[i]
		w.placeOn(cmp.Or(w.pageOf[item.Task], w.pageOf[homeKey(item.Workspace)]), item.Key)
	}
	for _, p := range slices.Clone(w.pages) {
		w.shorten(p)
	}
	for _, p := range w.pages {
		w.trace(p)
	}
	return w
}

func homeKey(workspace string) string    { return "workspace-" + digest(workspace)[:12] }
func unownedKey(workspace string) string { return "claims-" + digest(workspace)[:12] }

// add names a page after words that seldom change, and after its key.
func (w *wiki) add(workspace string, p *page, name string) *page {
	id := digest(p.Key)
	p.Slug = slug(name) + "-" + id[:6]
	if w.slugs[p.Slug] {
		p.Slug += id[6:20]
	}
	if home := w.pageOf[homeKey(workspace)]; home != nil {
		p.Around = append(p.Around, factsheet.Field{Label: w.T("factsheet.project"), Value: home.Name, Key: home.Key})
	}
	w.pages = append(w.pages, p)
	w.pageOf[p.Key] = p
	w.slugs[p.Slug] = true
	return p
}

// placeOn leads links to a key to a page that tells of it.
func (w *wiki) placeOn(p *page, key string) {
	if p != nil {
		w.pageOf[key] = p
	}
}

// planHome adds the page that leads into a workspace, and one for its claims of no task.
func (w *wiki) planHome(space ledger.Workspace) {
	home := w.about.Project(space.Key)
	unowned := w.about.Unowned(space.Key)
	if len(home.Sections)+len(unowned.Sections) == 0 {
		return
	}
	home.Key, unowned.Key = homeKey(space.Key), unownedKey(space.Key)
	p := w.add(space.Key, &page{FactSheet: home, Kind: entity, Tag: "project"}, space.Name)
	w.homes = append(w.homes, p)
	if len(unowned.Sections) > 0 {
		w.add(space.Key, &page{FactSheet: unowned, Kind: query, Tag: "project"}, "other claims "+space.Name)
		p.Around = append(p.Around, factsheet.Field{Label: w.T("wiki.see-also"), Value: unowned.Name, Key: unowned.Key})
	}
}

func (w *wiki) planTasks() {
	latest := map[string]*page{} // by workspace
	for i := range w.Tasks {
		t := &w.Tasks[i]
		p := &page{FactSheet: w.about.Task(t), Kind: query, Tag: cmp.Or(t.Genre, t.Kind), Properties: t.Properties}
		w.add(t.Workspace, p, utcDate(t.At.Time)+" "+t.Title)
		p.Body = markdown.FirstLines(p.Body, 12)
		if t.Kind != ledger.TaskResearch { // whose result is the work itself
			p.Result = markdown.FirstLines(p.Result, 30)
		}
		for _, item := range w.about.ItemsOf(t.Key) {
			if item.Kind == ledger.ItemSource {
				w.planArticle(p, item)
			}
		}
		if turn := w.TurnAt(t.At); turn != nil && t.Kind != ledger.TaskRequest && w.pageOf[turn.Task] != nil {
			w.join(w.pageOf[turn.Task], p, "wiki.led-to", "wiki.asked-in")
		}
		if before := latest[t.Workspace]; before != nil {
			w.join(before, p, "wiki.after", "wiki.before")
		}
		latest[t.Workspace] = p
	}
	for i := range w.Sessions {
		for _, turn := range w.Sessions[i].History {
			if p := w.pageOf[turn.Task]; p != nil {
				w.cite(p, turn.At)
			}
		}
	}
}

// join links two pages to each other.
func (w *wiki) join(from, to *page, forward, back string) {
	from.Around = append(from.Around, factsheet.Field{Label: w.T(forward), Value: to.Name, Key: to.Key})
	to.Around = append(to.Around, factsheet.Field{Label: w.T(back), Value: from.Name, Key: from.Key})
}

// utcDate is the date in a file's name, which must not move with the time zone.
func utcDate(ms int64) string {
	if ms == 0 {
		return ""
	}
	return time.UnixMilli(ms).UTC().Format(time.DateOnly)
}

// planClaims gives facts and hypotheses pages. Other claims are told with their task.
func (w *wiki) planClaims() {
	for i := range w.Claims {
		c := &w.Claims[i]
		if c.Kind != ledger.ClaimFact && c.Kind != ledger.ClaimHypothesis {
			w.placeOn(cmp.Or(w.pageOf[c.Task], w.pageOf[unownedKey(c.Workspace)]), c.Key)
		} else if c.PromotedTo == "" {
			p := &page{FactSheet: w.about.Claim(c), Kind: concept, Tag: c.Kind}
			p.Properties = []ledger.Detail{{Name: "standing", Value: string(c.Standing)}, {Name: "scope", Value: c.Scope}}
			w.add(c.Workspace, p, c.Kind+" "+c.ID)
			w.planExcerpt(p, c.Text, c.Scope)
		}
	}
	for i := range w.Claims {
		w.placeOn(w.pageOf[w.Claims[i].PromotedTo], w.Claims[i].Key)
	}
}

func (w *wiki) planTerms() {
	for _, t := range w.about.Terms {
		if w.about.IsMinor(t) {
			continue
		}
		p := &page{FactSheet: w.about.Term(t), Kind: concept, Tag: t.Kind}
		switch t.Kind {
		case "entity":
			p.Kind = entity
		case "predicate":
			p.Tag = "relation"
		}
		w.add(t.Workspace, p, t.ID)
		w.planExcerpt(p, t.Label, t.Gloss)
	}
	for _, t := range w.about.Terms {
		if w.about.IsMinor(t) {
			w.placeOn(cmp.Or(w.pageOf[t.Host], w.pageOf[homeKey(t.Workspace)]), t.Key)
		}
	}
}

func (w *wiki) planConflict(c *ledger.Conflict) {
	name := "conflict"
	if e, p := w.EntityOf[c.Subject], w.PredicateOf[c.Predicate]; e != nil && p != nil {
		name += " " + e.ID + " " + p.ID
	} else if len(c.Claims) > 0 && w.ClaimOf[c.Claims[0]] != nil {
		name += " " + w.ClaimOf[c.Claims[0]].Text
	}
	w.add(c.Workspace, &page{FactSheet: w.about.Conflict(c), Kind: comparison, Tag: "conflict", Holds: c.Claims}, name)
}

// Bounds that keep a page under the format's 200 lines. An entry takes two.
const (
	pageEntries    = 56
	sectionEntries = 25
	sectionLinks   = 100
)

// shorten moves what a page has no room for to further pages, and links to them.
// They are filled from the end of a list, so that a new entry at its start
// changes only one of them.
func (w *wiki) shorten(p *page) {
	total := 0
	for _, s := range p.Sections {
		total += len(s.Entries)
	}
	room := pageEntries
	if total > pageEntries {
		room = min(pageEntries/len(p.Sections), sectionEntries)
	}
	for i := range p.Sections {
		s := &p.Sections[i]
		entries := s.Entries[min(len(s.Entries), room):]
		links := s.Links[min(len(s.Links), sectionLinks):]
		s.Entries, s.Links = s.Entries[:len(s.Entries)-len(entries)], slices.Clip(s.Links[:len(s.Links)-len(links)])
		var more []factsheet.Field
		for n := 1; len(entries)+len(links) > 0; n++ {
			part := factsheet.Section{Name: s.Name, Title: s.Title}
			entries, part.Entries = splitLast(entries, pageEntries)
			links, part.Links = splitLast(links, sectionLinks)
			more = append(more, w.planPart(p, part, i, n))
		}
		slices.Reverse(more)
		s.Links = append(s.Links, more...)
	}
}

func splitLast[T any](list []T, n int) (rest, last []T) {
	cut := max(len(list)-n, 0)
	return list[:cut], list[cut:]
}

// planPart adds the page with part n of a section, and returns the link to it.
func (w *wiki) planPart(whole *page, part factsheet.Section, place, n int) factsheet.Field {
	name := part.Name + "-" + strconv.Itoa(n)
	if part.Name == "side" {
		name += "-" + strconv.Itoa(place)
	}
	count := w.T("wiki.more", len(part.Entries)+len(part.Links))
	title := w.T("wiki.part", whole.Name, part.Title, n)
	p := &page{
		FactSheet: factsheet.FactSheet{
			Entry: factsheet.Entry{Key: whole.Key + "-" + name, Text: title},
			Name:  title, Summary: count, Confidence: "medium", Sections: []factsheet.Section{part},
		},
		Kind: whole.Kind, Tag: whole.Tag, Holds: []string{whole.Key},
		Around: []factsheet.Field{{Label: w.T("wiki.part-of"), Value: whole.Name, Key: whole.Key}},
	}
	w.add("", p, name+" "+whole.Slug)
	return factsheet.Field{Label: w.T("wiki.continued"), Value: count, Key: p.Key}
}

// trace gives a page its dates, and the raw pages that it cites.
func (w *wiki) trace(p *page) {
	first, last := int64(0), p.End
	for _, at := range p.Refs() {
		if at.Time != 0 && (first == 0 || at.Time < first) {
			first = at.Time
		}
		last = max(last, at.Time)
		w.cite(p, at)
	}
	first = cmp.Or(first, w.began)
	p.Created, p.Updated = w.day(first), w.day(max(first, last))
}

// cite adds the finished turn that holds a record to a page's sources.
func (w *wiki) cite(p *page, at ledger.Ref) {
	turn := w.finishedTurn(at)
	if turn == nil {
		return
	}
	if _, known := w.turns[turn]; !known {
		w.turns[turn] = source{Path: w.turnPath(turn), Label: w.turnTitle(turn)}
	}
	if !slices.Contains(p.Sources, w.turns[turn]) {
		p.Sources = append(p.Sources, w.turns[turn])
	}
}

// day is Date for a key that must have a value.
func (w *wiki) day(ms int64) string { return cmp.Or(w.Date(ms), "1970-01-01") }

func digest(parts ...string) string {
	return plaintext.SHA256([]byte(strings.Join(parts, "\x00")))
}

// slug keeps the first letters and digits of a name, in lower case with hyphens.
// It leaves out letters that a file system may store in another form.
func slug(name string) string {
	const maxBytes = 56
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < '0' || r > '9') && !unicode.In(r, unicode.Han)
	})
	s := strings.Join(words, "-")
	if len(s) > maxBytes {
		s = strings.ToValidUTF8(s[:maxBytes], "")
		if i := strings.LastIndexByte(s, '-'); i > maxBytes/2 {
			s = s[:i]
		}
	}
	return cmp.Or(s, "page")
}
