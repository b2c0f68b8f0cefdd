package markdowntohtml

import (
	"github.com/yuin/goldmark/ast"
	tables "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/util"

	"clearai/render/internal/htmltext"
)

// inert renders the nodes that could reach outside their message.
type inert struct{}

func (inert) RegisterFuncs(r renderer.NodeRendererFuncRegisterer) {
	add := func(kind ast.NodeKind, write func(b *htmltext.Buffer, source []byte, n ast.Node, entering bool)) {
		r.Register(kind, func(w util.BufWriter, source []byte, n ast.Node, entering bool) (ast.WalkStatus, error) {
			var b htmltext.Buffer
			write(&b, source, n, entering)
			_, err := w.Write(b.B)
			return ast.WalkContinue, err
		})
	}
	add(ast.KindLink, link)
	add(ast.KindAutoLink, autoLink)
	add(ast.KindImage, image)
	add(ast.KindHeading, heading)
	add(tables.KindTable, table)
}

func link(b *htmltext.Buffer, _ []byte, n ast.Node, entering bool) {
	address := string(n.(*ast.Link).Destination)
	switch web := htmltext.IsWebAddress(address); {
	case web && entering:
		b.OutsideLink(address)
		if !n.HasChildren() {
			b.Text(address)
		}
	case web:
		b.Raw("</a>")
	case !entering && address != "":
		b.Raw(` <span class="target">(`).Text(address).Raw(")</span>")
	}
}

func autoLink(b *htmltext.Buffer, source []byte, n ast.Node, entering bool) {
	if !entering {
		return
	}
	address := string(n.(*ast.AutoLink).Label(source))
	if htmltext.IsWebAddress(address) {
		b.OutsideLink(address).Text(address).Raw("</a>")
	} else {
		b.Text("<" + address + ">")
	}
}

func image(b *htmltext.Buffer, _ []byte, n ast.Node, entering bool) {
	if entering {
		b.Raw(`<span class="target">![`)
	} else {
		b.Raw("](").Text(htmltext.Clip(string(n.(*ast.Image).Destination), 200)).Raw(")</span>")
	}
}

// heading keeps a message's headings out of the page's outline.
func heading(b *htmltext.Buffer, _ []byte, n ast.Node, entering bool) {
	if entering {
		b.Raw(`<p class="h`).Int(min(n.(*ast.Heading).Level, 3)).Raw(`">`)
	} else {
		b.Raw("</p>\n")
	}
}

func table(b *htmltext.Buffer, _ []byte, _ ast.Node, entering bool) {
	if entering {
		b.Raw(`<div class="scroll" tabindex="0"><table>` + "\n")
	} else {
		b.Raw("</table></div>\n")
	}
}
