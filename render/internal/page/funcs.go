package page

import (
	"cmp"
	"html/template"
	"path"
	"slices"
	"strconv"
	"strings"

	"clearai/fold/ledger"
	"clearai/ingest/event"
	"clearai/render/internal/graph"
	"clearai/render/internal/htmltext"
	"clearai/render/internal/markdowntohtml"
	"clearai/render/internal/view"
)

// linker writes the pieces that pages share, for pages at one depth. Whatever
// it reads beyond its arguments must be covered by stamp.go.
type linker struct {
	*site
	root string
}

// html adapts a function that appends to a buffer for use in a template.
func html[T any](write func(*htmltext.Buffer, T)) func(T) template.HTML {
	return func(arg T) template.HTML {
		var b htmltext.Buffer
		write(&b, arg)
		return trusted(b.B)
	}
}

// trusted marks markup that was escaped as it was written.
func trusted(html []byte) template.HTML { return template.HTML(html) } //nolint:gosec // See above.

func (l linker) funcs() template.FuncMap {
	return template.FuncMap{
		"t":        l.T,
		"word":     func(group, word string) string { return l.T(group + "." + word) },
		"date":     l.Date,
		"time":     l.DateTime,
		"number":   func(n int) string { return view.Number(int64(n)) },
		"clip":     func(width int, s string) string { return htmltext.Clip(s, width) },
		"root":     func() string { return l.root },
		"next":     func(i int) int { return i + 1 },
		"tone":     htmltext.Tone,
		"gist":     gist,
		"listed":   listed,
		"usage":    l.usage,
		"href":     l.href,
		"link":     html(l.link),
		"commit":   html(l.commit),
		"session":  html(l.session),
		"log":      html(l.log),
		"claims":   html(l.claims),
		"details":  html(l.details),
		"run":      html(l.run),
		"status":   html(l.status),
		"standing": html(l.standing),
		"followUp": html(l.followUp),
		"lineKey":  func(svg template.HTML) template.HTML { return trusted(graph.Legend(l.View, string(svg))) },
		"prose":    html(prose),
		"inline":   html(inline),
		"outside":  html(outside),
		"patch":    html(func(b *htmltext.Buffer, patch string) { b.Patch(patch) }),
		"tally":    html(l.tally),
		"counts":   html(l.counts),
		"legend":   html(l.legend),
		"badge": func(group, word string) template.HTML {
			return trusted(new(htmltext.Buffer).Badge(word, l.T(group+"."+word)).B)
		},
		"head":       func(columns ...string) template.HTML { return html(l.head)(columns) },
		"provenance": func(c *ledger.Claim) template.HTML { return drawing(graph.Provenance(l.View, c, l.root)) },
	}
}

// drawing passes a graph on, unless it would make its page too large.
func drawing(svg []byte) template.HTML {
	if len(svg) > maxDrawing {
		return ""
	}
	return trusted(svg)
}

func (l linker) href(key string) string {
	if t := l.things[key]; t != nil {
		return l.root + t.address
	}
	return ""
}

func (l linker) open(b *htmltext.Buffer, class, address string) *htmltext.Buffer {
	b.Raw("<a")
	if class != "" {
		b.Raw(` class="`).Raw(class).Raw(`"`)
	}
	return b.Raw(` href="`).Raw(l.root).Attr(address).Raw(`">`)
}

// link appends a link to the thing with a key; nothing, if there is none.
func (l linker) link(b *htmltext.Buffer, key string) {
	if t := l.things[key]; t != nil {
		inline(l.open(b, "", t.address), t.title)
		b.Raw("</a>")
	}
}

// commit appends a hash, linked when the timeline has it.
func (l linker) commit(b *htmltext.Buffer, hash string) {
	if t := l.things[hash]; t != nil {
		l.open(b, "hash", t.address).Text(view.ShortHash(hash)).Raw("</a>")
	} else if hash != "" {
		b.Raw(`<span class="hash">`).Text(view.ShortHash(hash)).Raw("</span>")
	}
}

// session appends a link to a session, or its id when its log is not at hand.
func (l linker) session(b *htmltext.Buffer, id string) {
	if t := l.sessionThing(l.Session(id)); t != nil {
		l.open(b, "", t.address).Text(htmltext.Clip(t.title, 70)).Raw("</a>")
	} else {
		b.Text(htmltext.Clip(id, 70))
	}
}

// log appends a link to the line behind a statement. Where no transcript shows
// that line, it names the file and the line.
func (l linker) log(b *htmltext.Buffer, at ledger.Ref) {
	if address := l.LogLine(at); address != "" {
		label := l.T("transcript")
		if at.Line > 0 {
			label = l.T("log.line", strconv.Itoa(at.Line))
		}
		l.open(b, "log", address).Text(label).Raw("</a>")
	} else if at.Source != "" {
		b.Raw(`<span class="path" title="`).Attr(htmltext.Clip(at.Source, 400)).Raw(`">`).Text(htmltext.Clip(path.Base(at.Source), 80))
		if at.Line > 0 {
			b.Raw(":").Int(at.Line)
		}
		b.Raw("</span>")
	}
}

func (l linker) standing(b *htmltext.Buffer, s ledger.Standing) {
	b.Badge(string(s), l.T("standing."+string(s)))
}

// status appends a producer's own word. It is no verdict of ours, so only
// trouble gets a colour.
func (l linker) status(b *htmltext.Buffer, word string) {
	if word == "" {
		return
	}
	word = htmltext.Clip(word, 80)
	tone := word
	if htmltext.Tone(word) == "good" {
		tone = ""
	}
	b.Badge(tone, l.T("status."+word))
}

// claims appends a list of claims, each with its standing.
func (l linker) claims(b *htmltext.Buffer, keys []string) {
	keys = slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return l.ClaimOf[key] == nil })
	if len(keys) == 0 {
		return
	}
	b.Raw(`<ul class="claims">`)
	for _, key := range keys {
		t := l.things[key]
		l.standing(b.Raw("<li>"), ledger.Standing(t.status))
		l.link(b.Raw(" <span>"), key)
		l.claimNotes(b, t)
		b.Raw("</span> <small>").Text(l.T(t.kind))
		if weight := cmp.Or(l.lastCheck(t), t.level); weight != "" {
			b.Raw(" · ").Text(weight)
		}
		b.Raw("</small></li>\n")
	}
	b.Raw("</ul>")
}

// lastCheck says how the checks stood at a completion claim; "" for any other claim.
func (s *site) lastCheck(t *thing) string {
	if t.lastCheck == "" {
		return ""
	}
	return s.T("last-check." + string(t.lastCheck))
}

// claimNotes appends what a claim must not be read without: its scope, and a
// person's word that the work is still broken.
func (l linker) claimNotes(b *htmltext.Buffer, t *thing) {
	if t.scope != "" {
		b.Raw(`<small class="aside-note">`).Text(l.T("claim.scope", htmltext.Clip(t.scope, titleWidth))).Raw("</small>")
	}
	if t.followUp != nil {
		b.Raw(`<small class="aside-note follow-up">`).Text(l.T("claim.follow-up", t.followUp.Text)).Raw("</small>")
	}
}

// followUp appends a person's word that the work is still broken, with its place in the log.
func (l linker) followUp(b *htmltext.Buffer, f *ledger.FollowUp) {
	if f != nil {
		l.log(b.Raw(`<p class="callout is-warning">`).Text(l.T("claim.follow-up", f.Text)).Raw(" "), f.At)
		b.Raw("</p>")
	}
}

func (l linker) details(b *htmltext.Buffer, details []ledger.Detail) {
	if len(details) == 0 {
		return
	}
	// Short values can share a line.
	b.Raw(`<dl class="facts`)
	if !slices.ContainsFunc(details, func(d ledger.Detail) bool { return len(d.Value) > 72 }) {
		b.Raw(" brief")
	}
	b.Raw(`"><div>`)
	for i, d := range details {
		if i == 0 || details[i-1].Name != d.Name {
			if i > 0 {
				b.Raw("</div><div>")
			}
			b.Raw("<dt>").Text(l.T("detail." + d.Name)).Raw("</dt>")
		}
		l.detail(b.Raw("<dd>"), d)
		b.Raw("</dd>")
	}
	b.Raw("</div></dl>\n")
}

func (l linker) detail(b *htmltext.Buffer, d ledger.Detail) {
	switch t := l.things[d.Link]; {
	case t == nil:
		outside(b, l.ValueOf(d))
	case t.kind == "commit" || t.kind == "session": // Their ids tell a reader nothing.
		l.open(b, "", t.address).Text(htmltext.Clip(t.title, 48)).Raw("</a>")
	default:
		l.open(b, "", t.address).Text(cmp.Or(d.Value, t.title)).Raw("</a>")
	}
}

// run appends a command with its output, as a terminal showed them.
func (l linker) run(b *htmltext.Buffer, r ledger.Run) {
	// A line can hold several checks, so only the one that shows its output shows all of it.
	command := r.Command
	if r.Output == "" && r.Check != "" {
		command = r.Check
	}
	b.Raw(`<div class="run"><pre tabindex="0"><span class="command">`).Text(command).Raw("</span>")
	if r.Output != "" {
		b.Raw("\n").Text(r.Output)
	}
	b.Raw(`</pre><p class="meta">`).Badge(r.Label(), l.T("run."+r.Label()))
	var notes []string
	if r.Kind != "" {
		notes = append(notes, l.T("check-kind."+string(r.Kind)))
	}
	if r.Selection != "" && r.Kind != event.CheckProbe {
		notes = append(notes, l.T("run.selection"))
	}
	notes = append(notes, l.TestCounts(r.Passed, r.Failed, r.Skipped))
	if len(r.FailedTests) > 0 {
		notes = append(notes, l.T("run.failed-tests", l.Enumerate(r.FailedTests...)))
	}
	if r.Label() == "unknown" && r.Basis != "" {
		notes = append(notes, l.T("basis."+r.Basis))
	}
	for _, note := range notes {
		if note != "" {
			b.Raw(" <span>").Text(note).Raw("</span>")
		}
	}
	if r.Exit != "" && command == r.Command { // it is the whole line's
		b.Raw(" <span>").Text(l.T("run.exit", r.Exit)).Raw("</span>")
	}
	l.log(b.Raw(" "), r.At)
	b.Raw("</p></div>\n")
}

// head appends a table's head. A column is the name of its label and then its
// classes: main, num, or facet for one that can be filtered by its values.
func (l linker) head(b *htmltext.Buffer, columns []string) {
	b.Raw("<thead><tr>")
	for _, column := range columns {
		name, classes, _ := strings.Cut(column, " ")
		b.Raw(`<th scope="col" class="`).Raw(classes).Raw(`">`).Text(l.T("column." + name)).Raw("</th>")
	}
	b.Raw("</tr></thead>")
}

func prose(b *htmltext.Buffer, text string) {
	if text == "" {
		return
	}
	b.Raw(`<div class="prose">`)
	if !markdowntohtml.Write(b, text) {
		b.Raw(`<p class="verbatim">`).Text(text).Raw("</p>")
	}
	b.Raw("</div>")
}

func inline(b *htmltext.Buffer, text string) { b.Inline(text) }

// outside appends text, as a link if it is a web address.
func outside(b *htmltext.Buffer, text string) {
	if strings.HasPrefix(text, "http") && !strings.ContainsAny(text, " \n") && htmltext.IsWebAddress(text) {
		b.OutsideLink(text).Text(text).Raw("</a>")
	} else {
		b.Text(text)
	}
}
