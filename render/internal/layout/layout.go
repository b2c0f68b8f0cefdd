// Package layout is the frame round every HTML page: head, navigation and
// footer, and the styles and scripts that they load.
package layout

import (
	"cmp"
	"fmt"
	"html/template"
	"strings"
	"sync"

	"clearai/render/internal/htmltext"
	"clearai/render/internal/stamp"
	"clearai/render/internal/view"
	"clearai/templates"
)

// MaxPage is the size in bytes that no HTML page passes.
const MaxPage = 1_000_000

// Layout frames the pages of one site. It is safe for concurrent use.
type Layout struct {
	v        *view.View
	groups   []group
	template *template.Template

	mu     sync.Mutex
	frames map[frameKey]frame
}

type frameKey struct{ section, root string }

// frame is the template's output, cut where the title and the content go.
type frame struct{ head, navigation, foot string }

// Of returns the layout of a view.
func Of(v *view.View) *Layout {
	return view.Once(v, func(v *view.View) *Layout {
		t := template.New("layout.html").Funcs(template.FuncMap{"t": v.T})
		return &Layout{
			v:        v,
			groups:   navigation(v),
			template: template.Must(t.ParseFS(templates.FS, "html/layout.html")),
			frames:   map[frameKey]frame{},
		}
	})
}

// Root returns the way from the page at an address to the site's root.
func Root(address string) string { return strings.Repeat("../", strings.Count(address, "/")) }

// SiteTitle returns the name of the site.
func SiteTitle(v *view.View) string { return htmltext.Clip(cmp.Or(v.Title, v.T("site.title")), 200) }

// Open appends all that comes before a page's content. The section is the
// entry of the navigation that the page belongs to.
func (l *Layout) Open(b *htmltext.Buffer, address, section, title string) {
	f := l.frame(frameKey{section, Root(address)})
	b.Raw(f.head)
	if title != "" {
		b.Text(htmltext.Clip(title, 90)).Raw(" · ")
	}
	b.Raw(f.navigation)
}

// Close appends all that comes after a page's content.
func (l *Layout) Close(b *htmltext.Buffer, address, section string) {
	b.Raw(l.frame(frameKey{section, Root(address)}).foot)
}

// Stamp changes whenever the frame does.
func (l *Layout) Stamp() string { return stamp.Lookups{}.Of(l.frame(frameKey{})) }

func (l *Layout) frame(key frameKey) frame {
	l.mu.Lock()
	defer l.mu.Unlock()
	f, ok := l.frames[key]
	if !ok {
		f = l.render(key)
		l.frames[key] = f
	}
	return f
}

func (l *Layout) render(key frameKey) frame {
	var out strings.Builder
	err := l.template.Execute(&out, struct {
		Lang, Title, Root, Section, Zone, Logo string
		Stylesheet                             bool
		Groups                                 []group
	}{
		Lang: l.v.T("site.lang"), Title: SiteTitle(l.v), Root: key.root, Section: key.section, Zone: l.v.Zone.String(),
		Logo: logo(l.v), Stylesheet: len(l.v.Stylesheet) > 0, Groups: l.groups,
	})
	if err != nil {
		panic(fmt.Sprintf("the built-in layout is faulty: %v", err))
	}
	// The template escapes its data, so these tags can only be its own.
	html := out.String()
	title := strings.Index(html, "<title>") + len("<title>")
	content := strings.Index(html, "</main>")
	return frame{html[:title], html[title:content], html[content:]}
}

// Pager appends the links between the parts of a long page.
func Pager(b *htmltext.Buffer, v *view.View, n, last int, address func(int) string) {
	b.Raw(`<p class="pager">`)
	if n > 1 {
		b.Raw(`<a rel="prev" href="`).Attr(address(n - 1)).Raw(`">← `).Text(v.T("pager.previous")).Raw("</a>")
	}
	for i := 1; i <= last; i++ {
		switch {
		case i == n:
			b.Raw(`<b aria-current="page">`).Text(v.T("pager.page", n)).Raw("</b>")
		case i == 1 || i == last || i >= n-2 && i <= n+2:
			b.Raw(`<a href="`).Attr(address(i)).Raw(`">`).Int(i).Raw("</a>")
		case i == n-3 || i == n+3:
			b.Raw("<span>…</span>")
		}
	}
	if n < last {
		b.Raw(`<a rel="next" href="`).Attr(address(n + 1)).Raw(`">`).Text(v.T("pager.next")).Raw(" →</a>")
	}
	b.Raw("</p>\n")
}
