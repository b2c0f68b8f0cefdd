package wiki

import (
	"fmt"
	"strings"
	"testing"

	"github.com/sebdah/goldie/v2"

	"clearai/fold/ledger"
	"clearai/render/internal/sample"
	"clearai/render/internal/view"
)

func TestWiki(t *testing.T) {
	out := sample.Render(t, view.New(sample.Ledger(""), sample.Options()), "", Write)
	delete(out.Files, "wiki/SCHEMA.md")
	goldie.New(t).Assert(t, "wiki", out.Archive())
}

func TestWithheldTranscriptsStayOut(t *testing.T) {
	o := sample.Options()
	o.Transcripts = "none"
	if all := string(sample.Render(t, view.New(sample.Ledger(""), o), " private", Write).Archive()); strings.Contains(all, "private") {
		t.Errorf("text from the log is in\n%s", all)
	}
}

func TestALargeWikiHasShortPagesAndNoOrphan(t *testing.T) {
	l := sample.Ledger("")
	for i := range 600 {
		task, claim, loner := l.Tasks[0], l.Claims[1], l.Ontology.Entities[0]
		task.Key, claim.Key, loner.Key, loner.Type = fmt.Sprint("task-", i), fmt.Sprint("claim-", i), fmt.Sprint("entity-", i), ""
		loner.Ties = []ledger.Tie{{Key: claim.Key, Kind: ledger.TieMentions}}[:i%2]
		task.At.Time += int64(i) * 86_400_000
		l.Tasks, l.Claims, l.Ontology.Entities = append(l.Tasks, task), append(l.Claims, claim), append(l.Ontology.Entities, loner)
	}
	linked := map[string]bool{}
	pages := map[string]string{}
	files := sample.Render(t, view.New(l, sample.Options()), "", Write).Files
	for path, text := range files {
		if parts := strings.Split(path, "/"); len(parts) == 3 {
			pages[strings.TrimSuffix(parts[2], ".md")] = text
			for _, link := range strings.Split(text, "[[")[1:] {
				linked[link[:strings.IndexAny(link, "|]")]] = true
			}
		}
	}
	for slug, text := range pages {
		if n := strings.Count(text, "\n"); !linked[slug] || n > 200 || strings.Count(text, "[[")-strings.Count(text, "[[raw/") < 2 {
			t.Errorf("%s: linked to: %v, %d lines", slug, linked[slug], n)
		}
	}
}

func TestAPageWithAnOpenConflictIsNeverHighlyConfident(t *testing.T) {
	l := sample.Ledger("")
	l.Tasks[2].Confidence = "high"
	for task, want := range map[string]string{"task-goal": "confidence: high\n", "task-read": "confidence: medium\ncontested: true\n"} {
		l.Claims[1].Task = task
		for path, text := range sample.Render(t, view.New(l, sample.Options()), "", Write).Files {
			if strings.Contains(path, "read-up") && !strings.Contains(text, want) {
				t.Errorf("want %q in\n%s", want, text)
			}
		}
	}
}

func TestAFactIsNeverStatedWithoutItsScopeAndStanding(t *testing.T) {
	l := sample.Ledger("")
	stated := 0
	for path, text := range sample.Render(t, view.New(l, sample.Options()), "", Write).Files {
		for line := range strings.Lines(text) {
			if strings.Contains(line, "It peaks at 1200 C") || strings.Contains(line, "peak 1200 C") && !strings.Contains(path, "fact-") {
				stated++
				if !strings.Contains(line, "only when dry") || !strings.Contains(line, "Contested") {
					t.Errorf("%s has %s", path, line)
				}
			}
		}
	}
	if stated < 6 {
		t.Errorf("the fact is stated %d times", stated)
	}
}

func TestATermWithNothingToSayIsALineOnItsConceptsPage(t *testing.T) {
	l := sample.Ledger("")
	l.Ontology.Entities = append(l.Ontology.Entities, ledger.Entity{Term: ledger.Term{Key: "spare", ID: "spare", Label: "Spare kiln", Workspace: "project"}, Type: "kiln"})
	var pages []string
	for path, text := range sample.Render(t, view.New(l, sample.Options()), "", Write).Files {
		if strings.Contains(text, "Spare kiln") {
			pages = append(pages, path)
		}
	}
	if len(pages) != 1 || !strings.HasPrefix(pages[0], "wiki/concepts/kiln-") {
		t.Errorf("it is on %q", pages)
	}
}

func TestKeptPagesAreThoseThatWouldBeWritten(t *testing.T) { sample.CheckStamps(t, Write) }

// keeping is an Output that has every unit already, or none.
type keeping bool

func (keeping) Write(string, []byte) error { return nil }

func (k keeping) Unit(_, _ string, produce func(view.Output) ([]byte, error)) ([]byte, error) {
	if k {
		return nil, nil
	}
	return produce(k)
}

func BenchmarkWrite(b *testing.B) {
	for _, requests := range []int{1000, 10_000} {
		l := sample.Ledger(strings.Repeat(" and more words", 20))
		for i := range requests {
			task, claim := l.Tasks[0], l.Claims[0]
			task.Key, task.Workspace = fmt.Sprint("task-", i), fmt.Sprint("space-", i/10)
			claim.Key, claim.Task = fmt.Sprint("claim-", i), task.Key
			l.Tasks, l.Claims = append(l.Tasks, task), append(l.Claims, claim)
			if i%10 == 0 {
				l.Workspaces = append(l.Workspaces, ledger.Workspace{Key: task.Workspace})
			}
		}
		for _, kept := range []keeping{false, true} {
			b.Run(fmt.Sprintf("requests=%d/kept=%t", requests, kept), func(b *testing.B) {
				for b.Loop() {
					if err := Write(b.Context(), view.New(l, sample.Options()), sample.Logs(""), kept); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}

func TestSlug(t *testing.T) {
	for name, want := range map[string]string{
		"../../Etc/passwd": "etc-passwd", "水泵: P-40?": "水泵-p-40", "🙂": "page", strings.Repeat("长", 40): strings.Repeat("长", 18),
	} {
		if got := slug(name); got != want {
			t.Errorf("slug(%q) = %q, want %q", name, got, want)
		}
	}
}
