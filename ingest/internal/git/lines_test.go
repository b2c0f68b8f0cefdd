package git

import (
	"strconv"
	"strings"
	"testing"

	"clearai/ingest/projectinfo"
)

// patched applies a diff by the line numbers in the heads of its hunks.
func patched(t *testing.T, text, diff string) string {
	t.Helper()
	old, out := strings.SplitAfter(text, "\n"), ""
	next, last := 0, byte(0)
	for line := range strings.Lines(diff) {
		switch line[0] {
		case '@':
			start, _, _ := strings.Cut(strings.Fields(line)[1][1:], ",")
			for number, _ := strconv.Atoi(start); next < number-1; next++ {
				out += old[next]
			}
		case '+':
			out += line[1:]
		case ' ':
			out += old[next]
			next++
		case '-':
			next++
		case '\\':
			if last == '+' {
				out = strings.TrimSuffix(out, "\n")
			}
		}
		last = line[0]
	}
	return out + strings.Join(old[next:], "")
}

func FuzzADiffLeadsFromOneTextToTheOther(f *testing.F) {
	f.Add("a\nb\nc\n", "a\nc\nd")
	f.Add("", "a\n")
	f.Add("a", "a\nb\n")
	f.Add("a\n"+strings.Repeat("}\n", 20)+"b\n"+strings.Repeat("{\n", 5)+"c\n"+strings.Repeat("}\n", 20)+"d\n", strings.Repeat("}\n", 20)+strings.Repeat("{\n", 5)+strings.Repeat("}\n", 20))
	f.Fuzz(func(t *testing.T, before, after string) {
		change := projectinfo.Change{Before: validText(before), After: validText(after)}
		compareLines(&change)
		if got := patched(t, change.Before, change.Diff); got != change.After {
			t.Errorf("got %q, want %q, by\n%s", got, change.After, change.Diff)
		}
	})
}

func TestALargeChangeAmongRepeatedLinesAddsOnlyItsOwn(t *testing.T) {
	block := "if err != nil {\nreturn err\n}\n"
	change := projectinfo.Change{Before: strings.Repeat(block, 200), After: strings.Repeat(block+"log()\n", 200)}
	if compareLines(&change); change.Added != 200 || change.Removed != 0 {
		t.Errorf("+%d -%d", change.Added, change.Removed)
	}
}
