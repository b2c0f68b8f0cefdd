package keptwiki

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

type files map[string]string

func (f files) fs() fstest.MapFS {
	m := fstest.MapFS{}
	for name, text := range f {
		m[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return m
}

func rawFile(more, body string) string {
	return "---\ningested: 2026-01-05\nsha256: " + hash(body) + "\n" + more + "---\n" + body
}

func pageFile(kind, more, body string) string {
	return "---\ntitle: T\ncreated: 2026-01-05\nupdated: 2026-01-05\ntype: " + kind +
		"\ntags: [clay]\nsources: [raw/articles/cones.md]\nconfidence: medium\n" + more + "---\n" + body
}

func soundWiki() files {
	return files{
		"SCHEMA.md":             "# Schema\n\n## Tag Taxonomy\n\n- Things: clay, `fire`\n\n## Other\n\n- Not: tags\n",
		"index.md":              "# Wiki Index\n\n## Entities\n- [[kiln]] — Ours.\n\n## Concepts\n- [Glaze](concepts/glaze.md)\n",
		"log.md":                "# Wiki Log\n\n## [2026-01-05] create | wiki\n",
		"raw/articles/cones.md": rawFile("", "# Cones\n"),
		"raw/assets/k.png":      "png",
		"entities/kiln.md":      pageFile("entity", "", "| [[Concepts/Glaze\\|glaze]] | ![[k.png]] [[#Own]] |\n"),
		"concepts/glaze.md":     pageFile("concept", "", "[[kiln#Use]] `[[code]]` \\[[escaped]]\n````\n```\n[[ -f x ]]\n````\n"),
	}
}

func lintRules(t *testing.T, wiki files) string {
	t.Helper()
	report, err := Lint(wiki.fs())
	if err != nil {
		t.Fatal(err)
	}
	var found []string
	for _, issue := range report.Issues {
		found = append(found, fmt.Sprintf("%s %s:%d", issue.Rule, issue.File, issue.Line))
	}
	return strings.Join(found, "; ")
}

func TestEachRule(t *testing.T) {
	const kiln, cones = "entities/kiln.md", "raw/articles/cones.md"
	for _, c := range []struct{ file, old, new, want string }{
		{kiln, "", "", ""},
		{kiln, "[[#Own]]", "[[gone]]", "broken-link entities/kiln.md:10"},
		{"index.md", "[[kiln]]", "[[kiln]] [[gone]]", "broken-link index.md:4"},
		{kiln, "Concepts/Glaze", "kiln", "orphan concepts/glaze.md:0"},
		{"index.md", "[[kiln]]", "kiln", "unindexed entities/kiln.md:0"},
		{kiln, "title: T\n", "", "missing-key entities/kiln.md:1"},
		{kiln, "---\n", "", "missing-key entities/kiln.md:1"},
		{kiln, "title: T", "title: a: b", "bad-frontmatter entities/kiln.md:2"},
		{kiln, "updated: 2026-01-05", "updated: Monday", "bad-frontmatter entities/kiln.md:4"},
		{kiln, "type: entity", "type: query", "wrong-type entities/kiln.md:5"},
		{kiln, "type: entity", "type: summary", ""},
		{kiln, "cones.md", "gone.md", "missing-source entities/kiln.md:7"},
		{kiln, "[clay]", "\n  - Fire\n  - tags", "unknown-tag entities/kiln.md:6"},
		{kiln, "updated: 2026-01-05", "updated: 2025-10-06", "stale entities/kiln.md:0"},
		{kiln, "updated: 2026-01-05", "updated: 2025-10-07", ""},
		{kiln, "title: T", "contested: true\ntitle: T", "contested entities/kiln.md:2"},
		{kiln, "title: T", "contradictions: [glaze]\ntitle: T", "contested entities/kiln.md:2"},
		{kiln, "medium", "low", "weak entities/kiln.md:8"},
		{kiln, "confidence: medium\n", "", "weak entities/kiln.md:0"},
		{kiln, " |\n", strings.Repeat("\n", 192), "long-page entities/kiln.md:0"},
		{kiln, " |\n", strings.Repeat("\n", 191), ""},
		{"log.md", "wiki\n", strings.Repeat("\n## [2026-01-06] lint | x", 500), "long-log log.md:0"},
		{cones, "# Cones", "# Cone", "drift raw/articles/cones.md:3"},
		{cones, "Cones\n", "Cones\r\n", "drift raw/articles/cones.md:3"},
		{cones, hash("# Cones\n"), hash("\n# Cones\n"), ""},
		{cones, "sha256", "md5", "missing-key raw/articles/cones.md:1"},
	} {
		wiki := soundWiki()
		wiki[c.file] = strings.Replace(wiki[c.file], c.old, c.new, 1)
		if got := lintRules(t, wiki); got != c.want {
			t.Errorf("%s with %.40q for %q: got %q, want %q", c.file, c.new, c.old, got, c.want)
		}
	}
}

func TestWikisAsOthersSaveThem(t *testing.T) {
	wiki := soundWiki()
	wiki["raw/articles/a,-b.md"] = rawFile("", "x")
	wiki["entities/kiln.md"] = strings.Replace(wiki["entities/kiln.md"], "cones.md", "cones.md, raw/articles/a,-b.md", 1)
	for _, name := range []string{"SCHEMA.md", "index.md", "entities/kiln.md", "concepts/glaze.md"} {
		wiki[name] = "\ufeff" + strings.ReplaceAll(wiki[name], "\n", "\r\n")
	}
	wiki[".obsidian/entities/x.md"], wiki["_archive/entities/old.md"] = "[[gone]]", "[[gone]]"
	if got := lintRules(t, wiki); got != "" {
		t.Errorf("got %s", got)
	}
	delete(wiki, "log.md")
	if got := lintRules(t, wiki); got != "missing-file log.md:0" {
		t.Errorf("got %s", got)
	}
	if _, err := Lint(files{"README.md": "x"}.fs()); !errors.Is(err, ErrNoWiki) {
		t.Errorf("a folder that is no wiki gave %v", err)
	}
}

func FuzzWikiFiles(f *testing.F) {
	wiki := soundWiki()
	for _, name := range slices.Sorted(maps.Keys(wiki)) {
		f.Add(wiki[name])
	}
	f.Add("---\na: &a [x]\ntags: [*a, {b: c}]\nsources: !!str |\n x\n---\n")
	f.Fuzz(func(t *testing.T, text string) {
		if got := split(text).String(); got != text {
			t.Errorf("split lost bytes of %q: %q", text, got)
		}
		report, err := Lint(files{"SCHEMA.md": text, "index.md": text, "log.md": text, "raw/a.md": text, "queries/a.md": text}.fs())
		if err != nil || report.Pages != 1 {
			t.Errorf("%d pages, error %v", report.Pages, err)
		}
		const line = "- [[added-0f]] — New."
		merged := indexEdit{add: map[string][]string{"## Queries": {line}}}.apply(text)
		for slug := range entries(text + "\n" + line) {
			if entries(merged)[slug].line == "" {
				t.Errorf("the entry %s is not in %q", slug, merged)
			}
		}
	})
}
