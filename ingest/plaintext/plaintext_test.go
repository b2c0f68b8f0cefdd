package plaintext

import (
	"strings"
	"testing"
)

func TestEscapeSequencesGoAndTextStays(t *testing.T) {
	for text, want := range map[string]string{
		"\x1b[1;31mFAIL\x1b(B\x1b[m\x1b[?25h":                  "FAIL",
		"\x1b]8;;file:///a\x1b\\a.go\x1b]8;;\x1b\\ \x1b]0;t\a": "a.go ",
		"\x1b]never ends\nok\a":                                "]never ends\nok\a",
		"\x1b[通过\x1b":                                          "[通过",
	} {
		if got := WithoutEscapes(text); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func TestOnlyItsOwnFenceClosesABlock(t *testing.T) {
	var fences Fences
	var prose []string
	for _, line := range []string{"```a```", "````md", "```", "~~~~", "````go", " ````` ", "b", "~~~", "c"} {
		if !fences.Cross(line) && !fences.InCode() {
			prose = append(prose, line)
		}
	}
	if got := strings.Join(prose, " "); got != "```a``` b" {
		t.Error(got)
	}
}

func TestAByteOrderMarkSaysHowToDecode(t *testing.T) {
	for _, file := range []string{"é", "\uFEFFé", "\xff\xfe\xe9\x00", "\xfe\xff\x00\xe9"} {
		if got := string(Decode([]byte(file))); got != "é" {
			t.Errorf("%q gives %q", file, got)
		}
	}
}

func FuzzWithoutEscapes(f *testing.F) {
	f.Add("\x1b[0m\x1b]8;;a\x1b\\")
	f.Fuzz(func(t *testing.T, text string) {
		if strings.Contains(WithoutEscapes(text), "\x1b") {
			t.Errorf("%q keeps an escape", text)
		}
	})
}
