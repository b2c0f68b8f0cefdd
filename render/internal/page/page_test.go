package page

import (
	"io/fs"
	"regexp"
	"strings"
	"testing"
	"time"

	"clearai/fold/ledger"
	"clearai/render/internal/view"
	"clearai/templates"
	"clearai/templates/labels"
)

// A key with no label falls back to a readable form, which would hide a typing
// mistake in English and show English on a Chinese page.
func TestEveryFixedLabelExists(t *testing.T) {
	used := regexp.MustCompile(`(?:\{\{t|\(t) "([^"]+)"`)
	scripted := regexp.MustCompile(`say\("([^"]+)"`)
	check := func(files fs.FS, pattern, prefix string, find *regexp.Regexp) {
		names, _ := fs.Glob(files, pattern)
		if len(names) == 0 {
			t.Fatalf("no %s", pattern)
		}
		for _, name := range names {
			data, err := fs.ReadFile(files, name)
			if err != nil {
				t.Fatal(err)
			}
			for _, match := range find.FindAllStringSubmatch(string(data), -1) {
				if key := prefix + strings.Join(match[1:], ""); labels.Chinese.Text(key) == "" {
					t.Errorf("%s: no label %s", name, key)
				}
			}
		}
	}
	check(templates.FS, "html/*.html", "", used)
	check(templates.FS, "html/pages/*.html", "", used)
	check(templates.FS, "assets/*.js", "script.", scripted)
}

func TestAxesEndOnRoundNumbers(t *testing.T) {
	for peak, want := range map[int64]string{1: "2", 7: "8", 10: "10", 27: "30", 1001: "1.2k", 999_400: "1M", 123_456_789: "160M"} {
		if got := compact(roundUp(peak)); got != want {
			t.Errorf("%d gives %s, want %s", peak, got, want)
		}
	}
}

func TestPlotsKeepEmptyDaysAndBinLongSpans(t *testing.T) {
	for last, want := range map[string][2]int{"2026-03-10": {10, 1}, "2026-08-27": {60, 2}} {
		l := &ledger.Ledger{Activity: ledger.Activity{Days: []ledger.Day{{Date: "2026-03-01"}, {Date: "2026-03-02"}, {Date: last}}}}
		_, periods := (&site{View: view.New(l, view.Options{Zone: time.UTC})}).periods()
		if got := [2]int{len(periods), len(periods[0].members)}; got != want || len(periods[len(periods)-1].members) != 1 {
			t.Errorf("until %s: %v columns and days in the first, want %v", last, got, want)
		}
	}
}

func TestAGistIsPlainProse(t *testing.T) {
	const text = "## Done\n\n```sh\nmake\n```\n| a |\n|---|\n- **Fixed** `x`."
	if got := gist(text); got != "Done Fixed `x`." {
		t.Errorf("got %q", got)
	}
}
