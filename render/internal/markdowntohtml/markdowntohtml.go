// Package markdowntohtml renders Markdown from a log as HTML that can do nothing:
// raw HTML is shown as text, no image is loaded, and only web addresses link.
package markdowntohtml

import (
	"bytes"
	"strings"
	"sync"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/util"

	"clearai/render/internal/htmltext"
)

// Limits past which text is not taken for Markdown. Parsing time can grow
// with the square of a line's length, and output with the square of the input.
const (
	maxInput = 128 << 10
	maxLine  = 8 << 10
	// MaxOutput bounds what one call of Write appends.
	MaxOutput = 320 << 10
)

// Write appends text as HTML blocks. It reports false, and appends nothing,
// when the text is too large for that and should be shown as it is.
func Write(b *htmltext.Buffer, text string) bool {
	if len(text) > maxInput {
		return false
	}
	for line := range strings.Lines(text) {
		if len(line) > maxLine {
			return false
		}
	}
	start := len(b.B)
	out := sink{Buffer: bytes.NewBuffer(b.B), limit: start + MaxOutput}
	if err := converter().Convert([]byte(text), out); err != nil {
		return false
	}
	html := htmltext.WithoutEscapes(out.Bytes()[start:])
	if len(html) > MaxOutput {
		return false
	}
	b.B = out.Bytes()
	b.B = append(b.B[:start], html...)
	return true
}

// sink lets goldmark write straight into the page, and stops keeping what it
// writes once that is too much anyway.
type sink struct {
	*bytes.Buffer
	limit int
}

func (s sink) Write(p []byte) (int, error) {
	if s.Len() > s.limit {
		return len(p), nil
	}
	return s.Buffer.Write(p)
}

func (sink) Buffered() int { return 0 }
func (sink) Flush() error  { return nil }

// converter has every parser of CommonMark but the two for raw HTML, so that
// tags are ordinary text.
var converter = sync.OnceValue(func() goldmark.Markdown {
	return goldmark.New(
		goldmark.WithParser(parser.NewParser(
			parser.WithBlockParsers(
				util.Prioritized(parser.NewSetextHeadingParser(), 100),
				util.Prioritized(parser.NewThematicBreakParser(), 200),
				util.Prioritized(parser.NewListParser(), 300),
				util.Prioritized(parser.NewListItemParser(), 400),
				util.Prioritized(parser.NewCodeBlockParser(), 500),
				util.Prioritized(parser.NewATXHeadingParser(), 600),
				util.Prioritized(parser.NewFencedCodeBlockParser(), 700),
				util.Prioritized(parser.NewBlockquoteParser(), 800),
				util.Prioritized(parser.NewParagraphParser(), 1000),
			),
			parser.WithInlineParsers(
				util.Prioritized(parser.NewCodeSpanParser(), 100),
				util.Prioritized(parser.NewLinkParser(), 200),
				util.Prioritized(parser.NewAutoLinkParser(), 300),
				util.Prioritized(parser.NewEmphasisParser(), 500),
			),
			// Link definitions are left as text: they would vanish from the page.
		)),
		goldmark.WithExtensions(
			extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute)),
			extension.Strikethrough,
		),
		goldmark.WithRendererOptions(
			html.WithHardWraps(),
			renderer.WithNodeRenderers(util.Prioritized(inert{}, 1)),
		),
	)
})
