package page

import (
	"bytes"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"clearai/render/internal/htmltext"
)

func TestATableIsCutBetweenRowsAndKeepsItsHead(t *testing.T) {
	const open = `<section><table class="list"><thead><tr><th>Head</th></tr></thead><tbody>`
	row := "<tr><td>" + strings.Repeat("x", 1000) + "<br></td></tr>"
	page := strings.Replace(open, "<section", `<section id="top"`, 1) + strings.Repeat(row, 500) + `<tr id="last"></tr></tbody></table></section>`
	parts := split([]byte(page))
	numbered := strings.Replace(open, `"list"`, `"list" data-table="0"`, 1)
	if len(parts) != 2 || !bytes.HasSuffix(parts[0].html, []byte(row+"</tbody></table></section>")) || !bytes.HasPrefix(parts[1].html, []byte(numbered+row)) {
		t.Fatalf("%d parts; the last starts with %.120s", len(parts), parts[len(parts)-1].html)
	}
	if homes := homesOf(parts); homes["top"] != 0 || homes["last"] != 1 {
		t.Errorf("the ids are in %v", homes)
	}
}

var (
	tags     = regexp.MustCompile(`<[^>]*>`)
	entities = strings.NewReplacer("&lt;", "", "&gt;", "", "&amp;", "")
)

// FuzzSplit holds that cutting a page loses no text and breaks no character.
func FuzzSplit(f *testing.F) {
	f.Add("水 & <b>", uint8(0))
	f.Add("+added\n-removed\n", uint8(3))
	f.Add("**a** `b`\n\n- c\n  > d\n\n", uint8(7))
	f.Fuzz(func(t *testing.T, text string, shift uint8) {
		if text == "" || len(text) > 4<<10 || !utf8.ValidString(text) {
			return
		}
		var block, b htmltext.Buffer
		prose(&block, text)
		b.Raw("<div>" + strings.Repeat(" ", partLimit-4<<10+int(shift)))
		b.Raw(strings.Repeat(block.String(), int(shift%4)*(2<<10)/len(block.B)))
		b.Raw("<pre>").Patch(strings.Repeat(text, 40<<10/len(text))).Raw("</pre></div>")
		var kept []byte
		for _, p := range split(b.B) {
			shown := tags.ReplaceAll(p.html, nil)
			if len(p.html) > partLimit+64<<10 || !utf8.Valid(shown) || strings.Contains(entities.Replace(strings.ReplaceAll(string(shown), "&quot;", "")), "&") {
				t.Fatalf("a part of %d bytes ends in %q", len(p.html), p.html[len(p.html)-20:])
			}
			kept = append(kept, shown...)
		}
		if !strings.Contains(block.String(), "<thead>") && !bytes.Equal(kept, tags.ReplaceAll(b.B, nil)) {
			t.Fatal("the text changed")
		}
	})
}
