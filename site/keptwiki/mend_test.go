package keptwiki

import (
	"strings"
	"testing"
)

func TestUnmerge(t *testing.T) {
	got := unmerge("a\n<<<<<<< HEAD\r\nb\n||||||| base\nc\n=======\nd\n>>>>>>> other\nTitle\n=======\n")
	if want := (unmerged{"a\nb\nTitle\n=======\n", "a\nd\nTitle\n=======\n", "a\nb\nd\nTitle\n=======\n", 1}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func FuzzUnmergeChangesOnlyConflicts(f *testing.F) {
	f.Add("a\n<<<<<<< x\nb\n=======\nc\n>>>>>>> y\n")
	f.Add("<<<<<<< x\nb\n")
	f.Fuzz(func(t *testing.T, text string) {
		m := unmerge(text)
		if m.conflicts == 0 && (m.ours != text || m.theirs != text || m.both != text) {
			t.Errorf("%q has no conflict, and became %+v", text, m)
		}
		for line := range strings.Lines(m.ours + "\n" + m.theirs) {
			if !strings.Contains(m.both, strings.TrimSuffix(line, "\n")) {
				t.Errorf("%q lost %q", text, line)
			}
		}
	})
}
