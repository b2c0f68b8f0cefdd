package producer

import "testing"

func TestATitleIsCutBetweenWords(t *testing.T) {
	for text, want := range map[string]string{
		"Short one…\nand more":            "Short one…",
		"Keep the margin, leaving a note": "Keep the margin…",
		"把扬程余量保持在百分之二十并且留下一条说明和测试": "把扬程余量保持在百分之二十并且留下一条…",
	} {
		if got := Title(text, 20); got != want {
			t.Errorf("Title(%q) = %q, want %q", text, got, want)
		}
	}
}
