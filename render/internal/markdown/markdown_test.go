package markdown

import (
	"slices"
	"strings"
	"testing"

	"github.com/goccy/go-yaml"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
)

var markup = []string{
	"<script>alert(1)</script>", "<img src=x onerror=alert(1)>", "[x](javascript:alert(1))", "![x](https://example.org/x.png)",
	"[[page]] ![[embed]] ]]", "a | b \\| c", "`a|<b>`", "`` ` ``", "a\n# h\n---\n- i", "[r]: https://example.org\n[r]", "***b*** _i_ ~~s~~",
	"www.example.org https://example.org a@example.org", "```\n<b>\n", "1. x", "&lt;b&gt; &#60;", "\x1b]8;;https://example.org\ahi\x1b[31m\r\u202e",
	"x\\", "\"q\" 'r': #s", "| a |\n|---|\n| `x|<i>` |", "- [ ] todo\n  > `a`", "<https://example.org>", "a\n===", "<1@example.org>",
}

// kinds returns the kinds of node in a document, as GitHub would parse it.
func kinds(doc []byte) (found []string) {
	root := goldmark.New(goldmark.WithExtensions(extension.GFM)).Parser().Parse(text.NewReader(doc))
	_ = ast.Walk(root, func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		if kind := n.Kind().String(); entering && !slices.Contains([]string{"Document", "Text", "String", "CodeSpan", "Paragraph", "TextBlock"}, kind) {
			found = append(found, kind)
		}
		return ast.WalkContinue, nil
	})
	return found
}

func FuzzLogTextStaysText(f *testing.F) {
	for _, s := range markup {
		f.Add(s)
	}
	f.Fuzz(func(t *testing.T, s string) {
		if OneLine(s) == "" {
			return
		}
		var d Doc
		d.Heading(2, Text(s))
		d.Para(Text(s), Code(s))
		d.List(WithOutput(Code(s), s))
		d.Quote(s)
		d.Fence("text", s)
		d.Table([]Inline{"a", "b"}, [][]Inline{{Text(s), Code(s)}})
		d.Para(Link(s, "#r1"))
		want := "Heading List ListItem FencedCodeBlock Blockquote FencedCodeBlock Table TableHeader TableCell TableCell TableRow TableCell TableCell Link"
		if got := strings.Join(kinds(d.Bytes()), " "); got != want {
			t.Errorf("%q gave %s in\n%s", s, got, d.Bytes())
		}

		d = Doc{}
		d.Para(Wikilink("page", s))
		d.Prose(s, nil)
		for _, kind := range kinds(d.Bytes()) {
			if slices.Contains([]string{"Link", "AutoLink", "Image", "RawHTML", "HTMLBlock", "Heading"}, kind) {
				t.Errorf("%q gave a %s in\n%s", s, kind, d.Bytes())
			}
		}

		var front Front
		front.Text("title", s)
		front.Word("word", s)
		var got struct{ Title, Word string }
		if err := yaml.Unmarshal(front.buf.Bytes(), &got); err != nil || got.Title != OneLine(s) || got.Word != got.Title {
			t.Errorf("%s reads as %q (%v)", front.buf.Bytes(), got, err)
		}
	})
}

func TestText(t *testing.T) {
	for s, want := range map[string]Inline{
		"snake_case, C# and 3 > 2 (a.b)":      "snake_case, C# and 3 > 2 (a.b)",
		"run `go test` at https://a.example.": "run `go test` at `https://a.example`.",
		"#tag %%hidden%% $x$ [[page]] ==m==":  `\#tag \%\%hidden\%\% \$x\$ \[\[page\]\] \=\=m\=\=`,
		"x in [0,1], a[i](j) and b^[c]":       `x in [0,1], a[i]\(j) and b^\[c]`,
		"x <= 5, y<1 and <b>":                 "x <= 5, y<1 and &lt;b>",
		"`[[ -f x ]]`":                        `\[\[ -f x \]\]`,
		"\x1b[31mred\x1b[0m\r\n\x07":          "red \ufffd",
	} {
		if got := Text(s); got != want {
			t.Errorf("Text(%q) = %q, want %q", s, got, want)
		}
	}
}

func TestAWikilinkKeepsItsLabelsMeaning(t *testing.T) {
	for label, want := range map[string]Inline{
		"Fix `total`": "[[page|Fix total]]", "Clamp to [0,1]": "Clamp to [0,1] [[page|→]]", "a | b > $5": `a | b > \$5 [[page|→]]`,
	} {
		if got := Wikilink("page", label); got != want {
			t.Errorf("Wikilink(%q) = %q, want %q", label, got, want)
		}
	}
}

func TestProseKeepsItsShape(t *testing.T) {
	var d Doc
	d.Prose("# Plan\n* **one** [doc](a.md)\n  2. [S](s:1)\n\n```mermaid\nx\n```\n| a |\n|:-|", func(address string) Inline {
		if address == "s:1" {
			return "[[source]]"
		}
		return ""
	})
	want := "**Plan**\n\n- **one** doc (`a.md`)\n  2. ([[source]])\n\n```text\nx\n```\n\n| a |\n|:-|\n"
	if got := string(d.Bytes()); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestEmptySectionsAndColumnsAreLeftOut(t *testing.T) {
	var d Doc
	d.Section(2, "Empty")
	d.List("")
	d.Section(2, "Full")
	d.Heading(3, "Part")
	d.Table([]Inline{"a", "b"}, [][]Inline{{"", "1"}})
	if got, want := string(d.Bytes()), "## Full\n\n### Part\n\n| b |\n| --- |\n| 1 |\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
