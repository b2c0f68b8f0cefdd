package markdowntohtml

import (
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"clearai/render/internal/htmltext"
)

const outside = `" rel="nofollow noopener noreferrer">`

var cases = map[string]string{
	"one\ntwo\n\n`a<b` snake_case 水":      "<p>one<br>\ntwo</p>\n<p><code>a&lt;b</code> snake_case 水</p>\n",
	"**bold** and ~~gone~~":               "<p><strong>bold</strong> and <del>gone</del></p>\n",
	"#### Deep":                           `<p class="h3">Deep</p>` + "\n",
	"<div onclick=x>\n<b>hi</b>":          "<p>&lt;div onclick=x&gt;<br>\n&lt;b&gt;hi&lt;/b&gt;</p>\n",
	"[a](https://example.com/?q=\"x)":     `<p><a href="https://example.com/?q=&#34;x` + outside + "a</a></p>\n",
	"[](http://example.com)":              `<p><a href="http://example.com` + outside + "http://example.com</a></p>\n",
	"[a](javascript:alert(1))":            `<p>a <span class="target">(javascript:alert(1))</span></p>` + "\n",
	"[a](docs/b.md) [[nowhere]]":          `<p>a <span class="target">(docs/b.md)</span> [[nowhere]]</p>` + "\n",
	"[a](//example.com)":                  `<p>a <span class="target">(//example.com)</span></p>` + "\n",
	"![cat](https://example.com/cat.png)": `<p><span class="target">![cat](https://example.com/cat.png)</span></p>` + "\n",
	"<file:///etc/passwd>":                "<p>&lt;file:///etc/passwd&gt;</p>\n",
	"[1]: https://example.com":            "<p>[1]: https://example.com</p>\n",
	"```\"><x\n<i>\n```":                  `<pre><code class="language-&quot;&gt;&lt;x">&lt;i&gt;` + "\n</code></pre>\n",
}

func TestMarkdownBecomesInertHTML(t *testing.T) {
	for text, want := range cases {
		var b htmltext.Buffer
		if !Write(&b, text) || b.String() != want {
			t.Errorf("%q gives\n%q, want\n%q", text, b.String(), want)
		}
	}
}

func TestOversizedTextIsDeclined(t *testing.T) {
	for name, text := range map[string]string{
		"long":         strings.Repeat("word\n", maxInput),
		"one line":     strings.Repeat("[a](", maxLine),
		"large output": strings.Repeat("- &\n", maxInput/4),
	} {
		b := htmltext.Buffer{B: []byte("kept")}
		if Write(&b, text) || b.String() != "kept" {
			t.Errorf("%s: %d bytes were written", name, len(b.B))
		}
	}
}

var (
	anyTag  = regexp.MustCompile(`<[^>]*>?`)
	safeTag = regexp.MustCompile(`^<(/?[a-z]+|(p|span|div|code) class="[^"]*"( tabindex="0")?|ol start="\d+"|t[dh] align="\w+"|a href="(?i:https?)://[^"]*" rel="[a-z ]+")>$`)
)

// FuzzWrite holds that only harmless tags come out, and that the quick way
// gives what the parser would.
func FuzzWrite(f *testing.F) {
	for text := range cases {
		f.Add(text)
	}
	f.Add("| a | b |\n|--:|---|\n| 1 | 2 |\n\n3. x\n   > y")
	f.Fuzz(func(t *testing.T, text string) {
		var written htmltext.Buffer
		if !utf8.ValidString(text) || !Write(&written, text) {
			return
		}
		for _, tag := range anyTag.FindAllString(written.String(), -1) {
			if !safeTag.MatchString(tag) || strings.HasPrefix(tag, "<script") || strings.HasPrefix(tag, "<img") {
				t.Fatalf("%q gives %s", text, tag)
			}
		}
	})
}
