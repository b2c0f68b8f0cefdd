package transcript

import (
	"path"
	"sort"
	"strconv"

	"clearai/render/internal/htmltext"
	"clearai/render/internal/layout"
)

// fileOf returns the address of page n from another page of the transcript.
func (p *pages) fileOf(n int) string { return path.Base(p.subject.Session.transcript(n)) }

func (p *pages) pageOf(line int) int { return max(sort.SearchInts(p.starts, line+1), 1) }

// linkTo returns the address of a line that is already on a page.
func (p *pages) linkTo(line int) string {
	if line == 0 {
		return p.fileOf(1)
	}
	return p.fileOf(p.pageOf(line)) + "#L" + strconv.Itoa(line)
}

// writePage puts a frame round a part of the conversation. Until the log has
// ended, the number of pages and the outline are unknown.
func (p *pages) writePage(page body, ended bool) {
	p.framed(page.n, func(b *htmltext.Buffer) {
		if p.v.Transcripts == "evidence" {
			b.Raw(`<p class="notice">`).Text(p.v.T("transcript.evidence")).Raw("</p>\n")
		}
		if page.n < p.pageOf(p.ownLine) {
			b.Raw(`<p class="notice"><a id="own" href="`).Attr(p.linkTo(p.ownLine)).Raw(`">`).Text(p.v.T("transcript.own")).Raw("</a></p>\n")
		}
		p.guide(b, page.n, ended)
		p.lines(b.Raw(`<div class="transcript"`), page.n)
		b.Raw(">\n")
		b.B = append(b.B, page.html...)
		b.Raw("</div>\n")
		if len(p.starts) > 1 {
			layout.Pager(b, p.v, page.n, len(p.starts), p.turnTo)
		}
	})
}

// turnTo returns the address by which a reader turns to page n. A bare address
// of the first page would lead on to the session's own work.
func (p *pages) turnTo(n int) string {
	if n == 1 && p.pageOf(p.ownLine) > 1 {
		return p.fileOf(1) + "#content"
	}
	return p.fileOf(n)
}

// lines appends the attributes by which assets/transcript.js finds the page of
// a line. Each page has its own range, and the first has where all pages start.
func (p *pages) lines(b *htmltext.Buffer, n int) {
	if len(p.starts) == 1 {
		return
	}
	b.Raw(` data-first="`).Attr(p.fileOf(1)).Raw(`" data-from="`).Int(p.starts[n-1]).Raw(`"`)
	if n < len(p.starts) {
		b.Raw(` data-until="`).Int(p.starts[n] - 1).Raw(`"`)
	}
	if n == 1 {
		b.Raw(` data-starts="`)
		for _, start := range p.starts[1:] {
			b.Int(start).Raw(" ")
		}
		b.Raw(`"`)
	}
}

// guide appends the bar that stays in view: the outline, and the page's number.
func (p *pages) guide(b *htmltext.Buffer, n int, ended bool) {
	last := len(p.starts)
	if last == 1 && p.outline.count < 2 {
		return
	}
	b.Raw(`<div class="guide">`)
	if !ended {
		b.Raw(`<a href="`).Attr(p.fileOf(1)).Raw(`#outline">`).Text(p.v.T("transcript.outline")).Raw("</a> <span>").Text(p.v.T("pager.page", n)).Raw("</span></div>\n")
		return
	}
	b.Raw(`<details id="outline"><summary>`).Text(p.v.T("transcript.outline") + " · " + p.v.T("count.prompts", p.outline.count)).Raw("</summary><ol>")
	for _, prompt := range p.outline.prompts {
		address := p.linkTo(prompt.line)
		if p.pageOf(prompt.line) == n {
			address = "#L" + strconv.Itoa(prompt.line)
		}
		b.Raw(`<li value="`).Int(prompt.number).Raw(`"><a href="`).Attr(address).Raw(`">`).Text(prompt.words).Raw("</a></li>")
	}
	b.Raw("</ol></details>")
	if last > 1 {
		b.Raw(" <span>")
		p.turn(b, n-1, "←", "pager.previous")
		b.Text(p.v.T("pager.page-of", n, last))
		p.turn(b, n+1, "→", "pager.next")
		b.Raw("</span>")
	}
	b.Raw("</div>\n")
}

func (p *pages) turn(b *htmltext.Buffer, n int, arrow, label string) {
	if n >= 1 && n <= len(p.starts) {
		b.Raw(`<a href="`).Attr(p.turnTo(n)).Raw(`" aria-label="`).Attr(p.v.T(label)).Raw(`">`).Raw(arrow).Raw("</a>")
	}
}

// framed writes page n: the site's frame and the session's heading, round some content.
func (p *pages) framed(n int, content func(*htmltext.Buffer)) {
	buffer := buffers.Get().(*[]byte)
	defer buffers.Put(buffer)
	b := &htmltext.Buffer{B: (*buffer)[:0]}
	address := p.subject.Session.transcript(n)
	layout.Of(p.v).Open(b, address, "sessions", p.v.T("transcript.of", p.subject.Session.Title))
	p.heading(b)
	content(b)
	layout.Of(p.v).Close(b, address, "sessions")
	p.write(address, b.B)
	*buffer = b.B
}

func (p *pages) heading(b *htmltext.Buffer) {
	v, s := p.v, p.subject
	b.Raw(`<header class="head"><p class="eyebrow">`).Text(v.T("transcript")).Raw("</p><h1>").Text(s.Session.Title).Raw(`</h1><p class="meta">`)
	for _, fact := range []string{v.T("agent." + htmltext.Clip(s.Agent, 80)), v.DateTime(s.Start)} {
		if fact != "" {
			b.Raw("<span>").Text(fact).Raw("</span> ")
		}
	}
	b.Raw(`<span class="path">`).Text(htmltext.Clip(s.Source, 400)).Raw(`</span></p><p class="actions">`)
	button := func(address, label string) {
		b.Raw(`<a class="button" href="../`).Attr(address).Raw(`">`).Text(v.T(label)).Raw("</a> ")
	}
	button(s.Session.summary(), "transcript.summary")
	if s.Parent.Key != "" {
		button(s.Parent.summary(), "transcript.parent")
	}
	b.Raw(`<button type="button" class="button scripted" data-unfold aria-pressed="false">`).Text(v.T("transcript.unfold")).Raw("</button></p></header>\n")
}
