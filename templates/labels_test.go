package templates

import (
	"regexp"
	"slices"
	"testing"
	"testing/fstest"
)

func TestBothLanguagesTakeTheSameArguments(t *testing.T) {
	all, err := readLabels(FS)
	if err != nil {
		t.Fatal(err)
	}
	argument := regexp.MustCompile(`\{\d\}`)
	arguments := func(text string) []string {
		return slices.Compact(slices.Sorted(slices.Values(argument.FindAllString(text, -1))))
	}
	for key, en := range all.en {
		if zh := all.zh[key]; !slices.Equal(arguments(en), arguments(zh)) {
			t.Errorf("%s: %q and %q take different arguments", key, en, zh)
		}
	}
}

func TestFaultyLabelsAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		"# note\n\na | A":      "labels/x.txt:3: 2 cells, want key | English | Chinese",
		"a | A | 甲\na | B | 乙": `labels/x.txt:2: the label "a" is defined twice`,
	} {
		_, err := readLabels(fstest.MapFS{"labels/x.txt": {Data: []byte(text)}})
		if err == nil || err.Error() != want {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}
