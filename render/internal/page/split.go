package page

import (
	"bytes"
	"fmt"
	"path"
	"strconv"
	"strings"
	"unicode/utf8"

	"clearai/render/internal/htmltext"
	"clearai/render/internal/layout"
)

// Any list on any page can be long, so pages are cut after they are rendered.
// A part ends before a row or a block once it has partSize bytes, and anywhere
// at partLimit. With a drawing that began before that, and the forwarding
// links of the first part, it stays under layout.MaxPage.
const (
	partSize   = 400 << 10
	partLimit  = 450 << 10
	maxDrawing = 300 << 10
	maxForward = 180 << 10
)

// part is a piece of a page, well-formed by itself.
type part struct {
	html []byte
	ids  []string
}

// openElement is an element that a cut must close, and open again. For a table,
// start includes its head.
type openElement struct {
	name  string
	start []byte
}

// splitter reads HTML of our own, in which every element is closed and every
// "<" and ">" belongs to a tag.
type splitter struct {
	parts []part
	open  []openElement
	// uncut counts the open elements that must stay whole; head is where the
	// open thead began.
	uncut, head int
	tables      int // how many have begun
}

func split(html []byte) []part {
	if len(html) <= partLimit {
		return []part{{html: html}}
	}
	s := splitter{parts: []part{{}}}
	for at := 0; at < len(html); {
		rest := html[at:]
		if rest[0] != '<' {
			at += s.text(rest)
			continue
		}
		size := bytes.IndexByte(rest, '>') + 1
		if size == 0 {
			size = len(rest)
		}
		s.tag(html, at, at+size)
		at += size
	}
	return s.parts
}

func (s *splitter) last() *part { return &s.parts[len(s.parts)-1] }

// text copies a piece of the text that html starts with, and returns its size.
func (s *splitter) text(html []byte) int {
	const piece = 16 << 10
	size := bytes.IndexByte(html[:min(len(html), piece)], '<')
	if size < 0 {
		size = min(len(html), piece)
	}
	if size == piece && size < len(html) {
		for !utf8.RuneStart(html[size]) && size > piece-utf8.UTFMax {
			size--
		}
		if entity := bytes.LastIndexByte(html[size-10:size], '&'); entity >= 0 {
			size -= 10 - entity
		}
	}
	s.cutAt(partLimit)
	s.last().html = append(s.last().html, html[:size]...)
	return size
}

func (s *splitter) tag(html []byte, from, to int) {
	tag := html[from:to]
	name := tagName(tag)
	switch {
	case name == "":
	case tag[1] == '/':
		s.close(name, html[s.head:to])
	default:
		s.cutAt(sizeBefore(name))
		if _, id, ok := bytes.Cut(tag, []byte(` id="`)); ok {
			id, _, _ = bytes.Cut(id, []byte(`"`))
			s.last().ids = append(s.last().ids, string(id))
		}
		if name == "thead" {
			s.head = from
		}
		if name == "table" {
			// By this number, assets/tables.js finds the table's rows in the other parts.
			tag = fmt.Appendf(nil, `%s data-table="%d">`, tag[:len(tag)-1], s.tables)
			s.tables++
		}
		if !isVoid(name) && !bytes.HasSuffix(tag, []byte("/>")) {
			s.open = append(s.open, openElement{name, tag})
			s.uncut += staysWhole(name)
		}
	}
	s.last().html = append(s.last().html, tag...)
}

func (s *splitter) close(name string, head []byte) {
	if len(s.open) == 0 {
		return
	}
	s.open = s.open[:len(s.open)-1]
	s.uncut -= staysWhole(name)
	if name == "thead" && len(s.open) > 0 && len(head) < 16<<10 {
		table := &s.open[len(s.open)-1]
		table.start = append(bytes.Clone(table.start), head...)
	}
}

func (s *splitter) cutAt(size int) {
	p := s.last()
	if len(p.html) < size || s.uncut > 0 {
		return
	}
	next := part{html: make([]byte, 0, len(p.html)+len(p.html)/8)} // parts are of about one size
	for i, e := range s.open {
		p.html = append(p.html, "</"+s.open[len(s.open)-1-i].name+">"...)
		next.html = append(next.html, withoutID(e.start)...)
	}
	s.parts = append(s.parts, next)
}

func tagName(tag []byte) string {
	name := bytes.TrimLeft(tag, "</")
	end := bytes.IndexAny(name, " \n/>")
	if end <= 0 || name[0] == '!' {
		return ""
	}
	return string(name[:end])
}

func sizeBefore(name string) int {
	switch name {
	case "tr", "li", "section", "article":
		return partSize
	}
	return partLimit
}

func staysWhole(name string) int {
	if name == "svg" || name == "thead" {
		return 1
	}
	return 0
}

func isVoid(name string) bool {
	return name == "br" || name == "hr" || name == "img" || name == "input" || name == "wbr"
}

func withoutID(tag []byte) []byte {
	before, rest, ok := bytes.Cut(tag, []byte(` id="`))
	if !ok {
		return tag
	}
	_, after, _ := bytes.Cut(rest, []byte(`"`))
	return append(bytes.Clone(before), after...)
}

// partAddress returns the address of part n, from 1, of a page.
func partAddress(address string, n int) string {
	if n == 1 {
		return address
	}
	return strings.TrimSuffix(address, ".html") + "." + strconv.Itoa(n) + ".html"
}

// homesOf returns the index of the part that holds each id.
func homesOf(parts []part) map[string]int {
	homes := map[string]int{}
	for i, p := range parts {
		for _, id := range p.ids {
			homes[id] = i
		}
	}
	return homes
}

// writePart appends one of several parts. The first also forwards the links
// to anchors that have moved to a later one.
func (s *site) writePart(b *htmltext.Buffer, p page, parts []part, homes map[string]int, i int) {
	address := func(n int) string { return path.Base(partAddress(p.Address, n)) }
	b.Raw(`<span id="parts" data-stem="`).Attr(strings.TrimSuffix(address(1), ".html")).Raw(`" data-part="`).Int(i + 1).Raw(`" data-count="`).Int(len(parts)).Raw(`"></span>`)
	if i > 0 {
		b.Raw(`<header class="head"><h1>`).Text(htmltext.Clip(p.Title, 200)).Raw("</h1></header>\n")
		layout.Pager(b, s.View, i+1, len(parts), address)
	}
	for rest := parts[i].html; len(rest) > 0; {
		// A link within the page may now lead to another part.
		before, after, found := bytes.Cut(rest, []byte(` href="#`))
		b.B = append(b.B, before...)
		rest = after
		if found {
			id, _, _ := bytes.Cut(after, []byte(`"`))
			b.Raw(` href="`).Attr(address(homes[string(id)] + 1)).Raw("#")
		}
	}
	layout.Pager(b, s.View, i+1, len(parts), address)
	if i > 0 {
		return
	}
	limit := len(b.B) + maxForward
	b.Raw(`<p class="forward">`)
	for n, later := range parts[1:] {
		for _, id := range later.ids {
			if len(b.B) < limit {
				b.Raw(`<a id="`).Raw(id).Raw(`" href="`).Attr(address(n + 2)).Raw("#").Raw(id).Raw(`">`).Text(s.T("pager.page", n+2)).Raw("</a>")
			}
		}
	}
	b.Raw("</p>\n")
}
