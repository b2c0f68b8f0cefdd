package transcript

import (
	"bytes"
	"slices"
	"sync"

	"clearai/render/internal/htmltext"
	"clearai/render/internal/layout"
	"clearai/render/internal/markdowntohtml"
	"clearai/render/internal/view"
)

// A page ends between two lines once it has reached pageSize, and inside one
// once it has reached pageLimit. No single piece is larger than
// markdowntohtml.MaxOutput, which leaves room for the frame under layout.MaxPage.
const (
	pageSize  = 400 << 10
	pageLimit = layout.MaxPage - markdowntohtml.MaxOutput - 160<<10
	textPiece = 32 << 10 // escaping makes it at most seven times as long
	// maxFinished is how many pages wait for the end of the log, which tells
	// their number and the outline. It bounds the memory of a very long session.
	maxFinished = 24
)

var buffers = sync.Pool{New: func() any { return new([]byte) }}

// pages is a stream of HTML that cuts itself into pages. It knows which
// elements are open, so that a cut can close them and open them again.
type pages struct {
	htmltext.Buffer
	v       *view.View
	subject *subject
	out     view.Output

	starts []int // the first line of each page so far
	line   int   // the highest line that has an anchor
	open   []element
	// finished are the pages that are not written yet. The first always waits.
	finished []body
	outline  outline
	// ownLine is the first line that is not taken over from another session.
	ownLine int
	// whole forbids cuts, while lines are written out of order.
	whole bool
	err   error
}

// body is the conversation on page n, from 1.
type body struct {
	n    int
	html []byte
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
	p.closeAll()
	p.finished = append(p.finished, body{len(p.starts), bytes.Clone(p.B)})
	p.begin()
	if len(p.finished) > maxFinished {
		p.writePage(p.finished[1], false)
		p.finished = slices.Delete(p.finished, 1, 2)
	}
}

// long appends text of any length, piece by piece, with write.
func (p *pages) long(text string, write func(*htmltext.Buffer, string) *htmltext.Buffer) {
	for text != "" {
		var piece string
		piece, text = htmltext.Cut(text, textPiece)
		p.cutAt(pageLimit)
		write(&p.Buffer, piece)
	}
}

// begin starts a page. A line that is continued on it belongs to the page
// before, so this one starts with the line after.
func (p *pages) begin() {
	p.starts = append(p.starts, p.line+1)
	p.B = p.B[:0]
	for _, e := range p.open {
		p.Raw(e.again)
	}
}

func (p *pages) closeAll() {
	for _, e := range slices.Backward(p.open) {
		p.Raw(e.end)
	}
}

// end writes the pages that are left, and returns the size of the conversation, roughly.
func (p *pages) end() int {
	p.closeAll()
	for _, page := range append(p.finished, body{len(p.starts), p.B}) {
		p.writePage(page, true)
	}
	return (len(p.starts)-1)*pageSize + min(len(p.B), pageSize-1)
}

func (p *pages) write(address string, data []byte) {
	if p.err == nil {
		p.err = p.out.Write(address, data)
	}
}
