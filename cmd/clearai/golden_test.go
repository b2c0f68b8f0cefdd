package main

import (
	"maps"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/sebdah/goldie/v2"
)

// TestTheDemoMatchesItsGoldenFiles compares the list of the demo's files, the
// summary, every text output at the top of its folder, and the first file of
// each kind below.
func TestTheDemoMatchesItsGoldenFiles(t *testing.T) {
	p := demoProject(t)
	summary, _, _ := strings.Cut(p.expect(0, "build --strict").stdout, "Open ")
	site := p.files(p.path("clearai-site"))
	names := slices.Sorted(maps.Keys(site))

	g := goldie.New(t, goldie.WithFixtureDir("../../fixtures/golden"), goldie.WithDiffEngine(goldie.ClassicDiff))
	g.Assert(t, "summary", []byte(summary))
	g.Assert(t, "files", []byte(strings.Join(names, "\n")+"\n"))
	whole := []string{
		"index.html", "ledger.json", "truth-table.md", "llms.txt", "badge.svg", "graphs/ontology.dot", "graphs/ontology.svg",
		"records/verification.md", "wiki/index.md", "wiki/log.md", "wiki/SCHEMA.md",
	}
	for _, name := range whole {
		g.Assert(t, name, []byte(site[name]))
	}
	for _, pattern := range []string{
		"tasks/*.html", "claims/*.html", "sessions/*.html", "transcripts/*.html", "conflicts/*.html",
		"records/session-*.md", "wiki/concepts/*.md", "wiki/queries/*.md", "wiki/raw/transcripts/*.md",
	} {
		first := slices.IndexFunc(names, func(name string) bool {
			matched, _ := path.Match(pattern, name)
			return matched && path.Base(name) != "index.html"
		})
		if first < 0 {
			t.Fatalf("the demo has no %s", pattern)
		}
		g.Assert(t, path.Dir(pattern)+"/first"+path.Ext(pattern), []byte(site[names[first]]))
	}
}
