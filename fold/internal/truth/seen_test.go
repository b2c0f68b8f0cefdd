package truth

import (
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"clearai/ingest/event"
	"clearai/ingest/projectinfo"
)

func TestWhatARunSaw(t *testing.T) {
	const (
		runTime = 50_000
		start   = "func Ramp() {\n\tcheckDoor()\n\trate := limit - heat\n}\n"
	)
	fixed := strings.Replace(start, "limit - heat", "limit + heat", 1)
	unguarded := strings.Replace(fixed, "\tcheckDoor()\n", "", 1)
	adding := func(how string, lines ...string) []edit {
		change := &event.Change{How: how}
		for _, line := range lines {
			change.Added = append(change.Added, event.DigestLine(line))
		}
		change.Removed = len(lines) // each takes the place of another
		return []edit{{change, runTime - 1}}
	}
	fix := adding("", "rate := limit + heat")
	for name, c := range map[string]struct {
		edits []edit
		later []string // the file's texts after the run, in order
		want  sight
	}{
		"nothing happened":         {nil, nil, seen},
		"the edit was committed":   {fix, []string{fixed}, seen},
		"a part of a line":         {adding("", "+ heat"), []string{fixed}, seen},
		"a recorded deletion":      {adding(""), []string{strings.Replace(start, "\tcheckDoor()\n", "", 1)}, seen},
		"an edit by hand":          {nil, []string{fixed}, unseen},
		"by hand, in one commit":   {fix, []string{fixed + "func Soak() {}\n"}, unseen},
		"a line deleted later":     {fix, []string{fixed, unguarded}, unseen},
		"deleted beside the edit":  {fix, []string{unguarded}, unseen},
		"a written line deleted":   {adding(event.ChangeWritten, strings.Split(strings.TrimSpace(fixed), "\n")...), []string{unguarded}, unseen},
		"the edit was reverted":    {fix, []string{fixed, start}, unseen},
		"the edit never arrived":   {fix, nil, unseen},
		"a program changed it":     {adding(""), []string{fixed}, unsure},
		"a program, then a person": {adding(""), []string{fixed, fixed + "func Soak() {}\n"}, unseen},
	} {
		text, revisions := start, []projectinfo.Revision{{Time: 1000}}
		for _, next := range c.later {
			diff := strings.TrimPrefix(udiff.Unified("a", "b", text, next), "--- a\n+++ b\n")
			text, revisions = next, append([]projectinfo.Revision{{Time: runTime + 1000, Diff: diff}}, revisions...)
		}
		past := &projectinfo.Past{Revisions: map[string][]projectinfo.Revision{"a.go": revisions}, Texts: map[string]string{"a.go": text}}
		if got := sightOf(past, "a.go", runTime, c.edits); got != c.want {
			t.Errorf("%s: got %d, want %d", name, got, c.want)
		}
	}
}
