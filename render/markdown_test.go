package render

import (
	"regexp"
	"strings"
	"testing"

	"github.com/goccy/go-yaml"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer/html"

	"clearai/render/internal/sample"
	"clearai/render/internal/truthtable"
	"clearai/render/internal/verification"
	"clearai/render/internal/view"
	"clearai/render/internal/wiki"
)

func TestMarkupInEveryFieldStaysTextInMarkdown(t *testing.T) {
	const markup = "\" ]] | `x` <evil> [a](javascript:evil) ![b](https://evil.example/x) [[evil]] #evil\n---\n# evil\n```\n\x1b[2J\\"
	parser := goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(html.WithUnsafe()))
	active := regexp.MustCompile(`<evil|<img|<hr|href="[^"]*(javascript:|//evil)|<h\d>evil|\x1b`)
	code := regexp.MustCompile("(?s)````.*?````|  ```text\n.*?\n  ```")
	for _, lang := range []string{"en", "zh"} {
		o := sample.Options()
		o.Lang, o.Title = lang, markup
		v := view.New(sample.Ledger(markup), o)
		out := sample.Render(t, v, markup, sample.OneFile(verification.WriteProject), sample.OneFile(truthtable.Write), wiki.Write)
		for i := range v.Sessions {
			s := &v.Sessions[i]
			out.Files[verification.File(s)] = string(verification.Markdown(v, verification.ForSession(v, s)))
		}
		for path, text := range out.Files {
			if rest, ok := strings.CutPrefix(text, "---\n"); ok {
				front, body, _ := strings.Cut(rest, "\n---\n")
				var keys map[string]any
				if err := yaml.Unmarshal([]byte(front), &keys); err != nil || keys["updated"] == nil && keys["sha256"] == nil {
					t.Errorf("%s: %v in\n%s", path, err, front)
				}
				text = body
			}
			var page strings.Builder
			if err := parser.Convert([]byte(text), &page); err != nil {
				t.Fatal(err)
			}
			if found := active.FindString(page.String()); found != "" || strings.Contains(code.ReplaceAllString(text, ""), "[[evil]]") {
				t.Errorf("%s has %q:\n%s", path, found, text)
			}
			if strings.ContainsAny(path, " \\<>:\"|?*#[]\n") {
				t.Errorf("the name %q is not safe", path)
			}
		}
	}
}
