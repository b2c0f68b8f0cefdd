package htmltext

import "testing"

func TestTextAndAttributesAreEscaped(t *testing.T) {
	for text, want := range map[string]string{
		`<a href="x">&`:           `&lt;a href=&#34;x&#34;&gt;&amp;`,
		"\x1b[1;31mFAIL\x1b[0m\n": "FAIL\n",
		"a\r\nb\rc\x00\x1b\x7f":   "a\nb\nc␀␛␡",
		"\x1b[<script>":           "cript&gt;",
		"\x1b[":                   "␛[",
	} {
		if got := new(Buffer).Attr(text).String(); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func TestCutKeepsCharactersAndPrefersLineEnds(t *testing.T) {
	for text, want := range map[string]string{"short": "short", "水泵选型": "水泵", "abcde\nfghij": "abcde\n", "a\nbcdefghij": "a\nbcdefg"} {
		if head, rest := Cut(text, 8); head != want || head+rest != text {
			t.Errorf("%q is cut into %q and %q", text, head, rest)
		}
	}
}

func TestClipCountsColumns(t *testing.T) {
	for text, want := range map[string]string{" fits ": "fits", "水泵选型": "水泵选型", "水泵选型表格": "水泵选型表…", "the north pump": "the north…"} {
		if got := Clip(text, 10); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func TestARunOfChangedLinesIsOneElement(t *testing.T) {
	got := new(Buffer).Raw(`<ins class="other">+z</ins>`).Patch("+a\n+<b>\n@@ f\n-c\n-d\n e\n+f").String()
	want := `<ins class="other">+z</ins>` + "<ins>+a\n+&lt;b&gt;\n</ins><i>@@ f\n</i><del>-c\n-d\n</del> e\n<ins>+f</ins>"
	if got != want {
		t.Errorf("got %q", got)
	}
}
