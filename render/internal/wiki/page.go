package wiki

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"clearai/fold/ledger"
	"clearai/render/internal/md"
)

// kind is a type of page, with its folder and its section of the index.
type kind struct{ name, folder, section string }

var (
	entity     = kind{"entity", "entities", "Entities"}
	concept    = kind{"concept", "concepts", "Concepts"}
	comparison = kind{"comparison", "comparisons", "Comparisons"}
	query      = kind{"query", "queries", "Queries"}
)

// maxList bounds a list, so that a page stays under the format's 200 lines.
const maxList = 25

// page is one page of the wiki.
type page struct {
	key, slug, title string
	kind             kind
	tags             []string // the first says what the page is about
	space            *space
	place            int // in space.pages
	body             func(*body)

	// These are known once the page, or one that links to it, is rendered.
	summary     string
	first, last int64
	firstSource string
	reached     bool
}

func (p *page) path() string { return p.kind.folder + "/" + p.slug + ".md" }

// add names a page after words that seldom change, and after its key.
func (w *wiki) add(workspace string, p *page, name string) *page {
	id := digest(p.key)
	if p.slug = slug(name) + "-" + id[:6]; w.paths[p.slug] {
		p.slug += id[6:20]
	}
	p.title = md.Cut(cmp.Or(md.OneLine(p.title), md.OneLine(name), p.key), 120)
	p.space = w.space(workspace)
	p.place, p.space.pages = len(p.space.pages), append(p.space.pages, p)
	w.pages, w.byKey[p.key], w.paths[p.slug] = append(w.pages, p), p, true
	return p
}

func digest(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:])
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

// body writes one page, and notes what its frontmatter has to say.
type body struct {
	*md.Doc
	*page
	w *wiki

	linked     map[*page]bool
	sources    []string
	labels     map[string]string // of the sources
	shown      []*ledger.Claim
	conflicts  []*ledger.Conflict
	against    []*page // the pages that it contradicts
	confidence string  // worked out from the claims unless it is set
	aliases    []string
	extra      func(*md.Front)
}

func (w *wiki) render(p *page, doc *md.Doc) []byte {
	b := &body{Doc: doc, page: p, w: w, linked: map[*page]bool{}, labels: map[string]string{}}
	b.Heading(1, md.Text(p.title))
	p.body(b)
	b.conflictList()
	b.sourceList()
	b.footer()
	return b.front().Page(b.Bytes())
}

// link returns a link to a page, or nothing for nil.
func (b *body) link(p *page) md.Inline {
	switch p {
	case nil:
		return ""
	case b.page:
		return md.Text(p.title)
	}
	b.linked[p], p.reached = true, true
	return md.Wikilink(p.slug, md.Cut(p.title, 80))
}

func (b *body) linkKey(key string) md.Inline { return b.link(b.w.byKey[key]) }

// series links to the first n pages within a sentence, and counts the rest.
func (b *body) series(pages []*page, n int) md.Inline {
	links := make([]md.Inline, len(pages))
	copy(links, md.Each(pages[:min(len(pages), n)], b.link))
	return b.w.Some(links, n)
}

// links lists pages that are rendered already, with their summaries.
func (b *body) links(pages []*page) {
	b.List(capped(b, pages, func(p *page) md.Inline { return md.Join(" — ", b.link(p), md.Text(p.summary)) })...)
}

// capped converts the last maxList items of a list, and counts the earlier ones.
func capped[T any](b *body, list []T, convert func(T) md.Inline) []md.Inline {
	cut := max(len(list)-maxList, 0)
	items := md.Each(list[cut:], convert)
	if cut > 0 {
		return append([]md.Inline{b.w.Say("wiki.earlier", cut)}, items...)
	}
	return items
}

// date widens the time that the page covers.
func (b *body) date(ms int64) {
	if ms != 0 && (b.first == 0 || ms < b.first) {
		b.first = ms
	}
	b.last = max(b.last, ms)
}

// source adds a raw file to the page's sources.
func (b *body) source(path, label string) {
	if _, listed := b.labels[path]; !listed && path != "" {
		b.sources, b.labels[path] = append(b.sources, path), label
		b.firstSource = b.sources[0]
	}
}

func rawLink(path, label string) md.Inline {
	return md.Wikilink(strings.TrimSuffix(path, ".md"), label)
}

// cite links to the raw page that holds a record. Where there is none, because
// the turn is not finished or the input is no session, it names the place.
func (b *body) cite(at ledger.Ref) md.Inline {
	b.date(at.Time)
	t := b.w.finishedTurn(at)
	if t == nil {
		return b.w.Where(at)
	}
	return rawLink(b.citeTurn(t), b.w.T("wiki.line", strconv.Itoa(at.Line)))
}

func (b *body) citeTurn(t *ledger.Turn) (path string) {
	b.w.turns[t], path = true, b.w.turnPath(t)
	b.source(path, b.w.turnTitle(t))
	return path
}

func (b *body) sourceList() {
	var links []md.Inline
	for _, path := range b.sources {
		if label := b.labels[path]; label != "" {
			links = append(links, rawLink(path, label))
		}
	}
	b.Section(2, b.w.Say("wiki.sources"))
	if len(links) > maxList {
		b.Para(md.Join(" · ", links...))
	} else {
		b.List(links...)
	}
}

// footer leads back to the workspace, and sees to it that there are two links.
func (b *body) footer() {
	var parts []md.Inline
	if home := b.space.home; home != nil && home != b.page {
		parts = append(parts, b.w.Field(b.w.Say("wiki.project"), b.link(home)))
	}
	if len(b.linked) < 2 {
		next := md.Wikilink("index", b.w.T("wiki.index"))
		for _, i := range []int{b.place - 1, b.place + 1} {
			if i >= 0 && i < len(b.space.pages) && !b.linked[b.space.pages[i]] {
				next = b.link(b.space.pages[i])
				break
			}
		}
		parts = append(parts, b.w.Field(b.w.Say("wiki.see-also"), next))
	}
	b.Section(2, b.w.Say("wiki.related"))
	b.List(parts...)
}

func (b *body) front() *md.Front {
	if b.first == 0 {
		b.date(b.w.began)
	}
	tags := b.tags
	if len(b.against) > 0 {
		tags = append(slices.Clip(tags), "contested")
	}
	var f md.Front
	f.Text("title", b.title)
	f.Bare("created", b.w.day(b.first))
	f.Bare("updated", b.w.day(b.last))
	f.Bare("type", b.kind.name)
	f.Bare("tags", "["+strings.Join(tags, ", ")+"]")
	f.List("sources", b.sources)
	f.Bare("confidence", b.confidenceLevel())
	if len(b.against) > 0 {
		slugs := make([]string, len(b.against))
		for i, p := range b.against {
			slugs[i] = p.slug
		}
		f.Bare("contested", "true")
		f.List("contradictions", slugs)
	}
	if len(b.aliases) > 0 {
		f.List("aliases", b.aliases)
	}
	if b.extra != nil {
		b.extra(&f)
	}
	f.Text("clearai_key", b.key)
	return &f
}

// confidenceLevel is high only when evidence settles every claim, and several
// records do; it is low when evidence settles none.
func (b *body) confidenceLevel() string {
	level := b.confidence
	if level == "" {
		settled, open, evidence := 0, 0, map[string]bool{}
		for _, c := range b.shown {
			switch {
			case c.Standing == ledger.Supported, c.Standing == ledger.Refuted && c.Kind == ledger.ClaimHypothesis:
				settled++
				for _, key := range c.Evidence {
					evidence[key] = true
				}
			case c.Standing != ledger.Withdrawn:
				open++
			}
		}
		switch {
		case settled == 0 && open > 0:
			level = "low"
		case open == 0 && len(evidence) > 1:
			level = "high"
		}
	}
	if level == "" || level == "high" && (len(b.against) > 0 || len(b.sources) < 2) {
		return "medium"
	}
	return level
}

// day is Date for a key that must have a value.
func (w *wiki) day(ms int64) string { return cmp.Or(w.Date(ms), "1970-01-01") }
