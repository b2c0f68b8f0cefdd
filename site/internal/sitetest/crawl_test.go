package sitetest

import (
	"bytes"
	"encoding/json"
	"net/url"
	"path"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/net/html"
)

const maxPage = 1_000_000

// elements are all that a page may hold. Markup from a log would add others.
var elements = strings.Fields(`html head meta title link script body header nav main footer section article
	h1 h2 h3 p div span a b i em strong small code pre ins del br hr blockquote ul ol li dl dt dd img input label button
	table thead tbody tr th td details summary figure figcaption svg g rect path polygon line text`)

var void = strings.Fields("meta link br hr img input")

// page is what the crawler keeps of one HTML file.
type page struct {
	// spare marks a page of a transcript that is there only for old links.
	spare bool
	ids   map[string]bool
	links []string
}

// crawl checks every page and all search data of a site: each is small, well
// formed and inert, and no link is dead or loads anything from outside.
func crawl(t *testing.T, site files) map[string]*page {
	t.Helper()
	faults := 0
	fault := func(address, what, detail string) {
		t.Helper()
		if t.Errorf("%s: %s: %.200q", address, what, detail); faults > 20 {
			t.FailNow()
		}
		faults++
	}
	pages := map[string]*page{}
	for address, data := range site {
		report := func(what, detail string) { fault(address, what, detail) }
		switch {
		case path.Ext(address) == ".html":
			pages[address] = readPage(data, report)
		case path.Dir(address) == "search":
			pages[address] = readSearchData(data, report)
		}
	}
	for address, p := range pages {
		for _, link := range p.links {
			u, err := url.Parse(link)
			if err != nil || u.Scheme != "" || strings.HasPrefix(link, "/") {
				fault(address, "not a relative address", link)
				continue
			}
			target := address
			if u.Path != "" {
				target = path.Join(path.Dir(address), u.Path)
			}
			if _, exists := site[target]; !exists {
				fault(address, "dead link", link)
			} else if u.Fragment != "" && !pages[target].ids[u.Fragment] {
				fault(address, "dead anchor", link)
			}
		}
	}
	return pages
}

func readPage(data []byte, report func(what, detail string)) *page {
	if len(data) > maxPage || !utf8.Valid(data) {
		report("too large, or not UTF-8", "")
	}
	p := &page{ids: map[string]bool{}, spare: bytes.Contains(data, []byte(` data-until="0"`))}
	var open []string
	for z := html.NewTokenizer(bytes.NewReader(data)); z.Next() != html.ErrorToken; {
		switch token := z.Token(); token.Type {
		case html.StartTagToken, html.SelfClosingTagToken:
			p.readTag(token, report)
			if token.Type == html.StartTagToken && !slices.Contains(void, token.Data) {
				open = append(open, token.Data)
			}
		case html.EndTagToken:
			if len(open) == 0 || open[len(open)-1] != token.Data {
				report("stray end tag", token.Data+" in "+strings.Join(open, " "))
				return p
			}
			open = open[:len(open)-1]
		case html.CommentToken:
			report("comment", token.Data)
		}
	}
	if len(open) > 0 {
		report("unclosed", strings.Join(open, " "))
	}
	return p
}

func (p *page) readTag(tag html.Token, report func(what, detail string)) {
	ownScript := len(tag.Attr) == 1 && strings.TrimPrefix(tag.Attr[0].Val, "../") == "assets/site.js"
	if !slices.Contains(elements, tag.Data) || tag.Data == "script" && !ownScript {
		report("foreign element", tag.String())
	}
	for _, a := range tag.Attr {
		switch web := strings.HasPrefix(a.Val, "https://") || strings.HasPrefix(a.Val, "http://"); {
		case a.Key == "style" || strings.HasPrefix(a.Key, "on"):
			report("active attribute", tag.String())
		case a.Key == "id" && p.ids[a.Val]:
			report("repeated id", a.Val)
		case a.Key == "id":
			p.ids[a.Val] = true
		case a.Key == "src", a.Key == "href" && (tag.Data != "a" || !web):
			p.links = append(p.links, a.Val)
		}
	}
}

// readSearchData reads a shard or a piece of the catalogue, as a page that
// links to all that it names.
func readSearchData(data []byte, report func(what, detail string)) *page {
	payload, ok := bytes.CutPrefix(bytes.TrimSuffix(data, []byte(";\n")), []byte("document.currentScript.payload="))
	if !ok || !json.Valid(payload) || bytes.ContainsAny(payload, "<>") {
		report("not inert data", string(data))
	}
	p := &page{}
	var documents []struct{ A string }
	var catalogue struct {
		Shards []struct{ Name string }
		Next   string
	}
	if json.Unmarshal(payload, &documents) != nil && json.Unmarshal(payload, &catalogue) != nil {
		report("neither a shard nor a catalogue", string(data))
	}
	for _, d := range documents {
		p.links = append(p.links, "../"+d.A)
	}
	for _, s := range catalogue.Shards {
		p.links = append(p.links, s.Name+".js")
	}
	if catalogue.Next != "" {
		p.links = append(p.links, catalogue.Next+".js")
	}
	return p
}

// unreachable returns the HTML pages that no chain of links from the overview leads to.
func unreachable(pages map[string]*page) []string {
	reached := map[string]bool{"index.html": true}
	for queue := []string{"index.html"}; len(queue) > 0; queue = queue[1:] {
		for _, link := range pages[queue[0]].links {
			link, _, _ = strings.Cut(link, "#")
			if target := path.Join(path.Dir(queue[0]), link); pages[target] != nil && !reached[target] {
				reached[target], queue = true, append(queue, target)
			}
		}
	}
	var lost []string
	for address := range pages {
		if !reached[address] && !pages[address].spare && path.Ext(address) == ".html" {
			lost = append(lost, address)
		}
	}
	return lost
}
