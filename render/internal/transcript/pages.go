package transcript

import (
	"path"
	"sync"

	"clearai/render/internal/layout"
	"clearai/render/internal/markdown"
	"clearai/render/internal/markup"
	"clearai/render/internal/view"
)

// A page ends between two lines once it has reached pageSize, and inside one
// once it has reached pageLimit. No single piece is larger than
// markdown.MaxOutput, which keeps a page under layout.MaxPage.
const (
	pageSize  = 400 << 10
	pageLimit = layout.MaxPage - markdown.MaxOutput - 64<<10
	textPiece = 32 << 10 // escaping makes it at most seven times as long
)

var buffers = sync.Pool{New: func() any { return new([]byte) }}

// pages is a stream of HTML that cuts itself into pages. It knows which
// elements are open, so that a cut can close them and open them again.
type pages struct {
	markup.Buffer
	v       *view.View
	subject *subject
	out     view.Output

	starts []int // the first line of each page so far
	line   int   // the highest line that has an anchor
	open   []element
	// whole forbids cuts, while lines are written out of order.
	whole bool
	err   error
}

// element is an open element: how to continue it on a new page, and how to end it.
type element struct{ again, end string }

// push notes that an element was opened.
func (p *pages) push(again, end string) { p.open = append(p.open, element{again, end}) }

// pop ends the latest element.
func (p *pages) pop() {
	last := len(p.open) - 1
	p.Raw(p.open[last].end)
	p.open = p.open[:last]
}

// cutAt starts a new page if this one has reached a size.
func (p *pages) cutAt(size int) {
	if len(p.B) < size || p.whole {
		return
	}
	p.end(true)
	p.begin()
}

// long appends text of any length, piece by piece, with write.
func (p *pages) long(text string, write func(*markup.Buffer, string) *markup.Buffer) {
	for text != "" {
		var piece string
		piece, text = markup.Cut(text, textPiece)
		p.cutAt(pageLimit)
		write(&p.Buffer, piece)
	}
}

func (p *pages) pager(last int) {
	layout.Pager(&p.Buffer, p.v, len(p.starts), last, func(n int) string { return path.Base(p.subject.Session.transcript(n)) })
}

// begin starts a page. A line that is continued on it belongs to the page
// before, so this one starts with the line after.
func (p *pages) begin() {
	p.starts = append(p.starts, p.line+1)
	v, s, n := p.v, p.subject, len(p.starts)
	p.B = p.B[:0]
	layout.Of(v).Open(&p.Buffer, s.Session.transcript(n), "sessions", v.T("transcript.of", s.Session.Title))
	p.Raw(`<header class="head"><p class="eyebrow">`).Text(v.T("transcript")).Raw("</p><h1>").Text(s.Session.Title).Raw(`</h1><p class="meta">`)
	for _, fact := range []string{v.T("agent." + markup.Clip(s.Agent, 80)), v.DateTime(s.Start)} {
		if fact != "" {
			p.Raw("<span>").Text(fact).Raw("</span> ")
		}
	}
	p.Raw(`<span class="path">`).Text(markup.Clip(s.Source, 400)).Raw(`</span></p><p class="actions">`)
	p.button(s.Session.summary(), "transcript.summary")
	if s.Parent.Key != "" {
		p.button(s.Parent.summary(), "transcript.parent")
	}
	p.Raw(`<button type="button" class="button scripted" data-unfold aria-pressed="false">`).Text(v.T("transcript.unfold")).Raw("</button></p></header>\n")
	if v.Transcripts == "evidence" {
		p.Raw(`<p class="notice">`).Text(v.T("transcript.evidence")).Raw("</p>\n")
	}
	if n > 1 {
		p.pager(n)
	}
	p.Raw(`<div class="transcript">` + "\n")
	for _, e := range p.open {
		p.Raw(e.again)
	}
}

func (p *pages) button(address, label string) {
	p.Raw(`<a class="button" href="../`).Attr(address).Raw(`">`).Text(p.v.T(label)).Raw("</a> ")
}

// end writes the page out.
func (p *pages) end(more bool) {
	for i := len(p.open) - 1; i >= 0; i-- {
		p.Raw(p.open[i].end)
	}
	p.Raw("</div>\n")
	n := len(p.starts)
	if more {
		p.pager(n + 1)
	} else if n > 1 {
		p.pager(n)
	}
	address := p.subject.Session.transcript(n)
	layout.Of(p.v).Close(&p.Buffer, address, "sessions")
	p.write(address, p.B)
}

func (p *pages) write(address string, data []byte) {
	if p.err == nil {
		p.err = p.out.Write(address, data)
	}
}
