package main

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"clearai/fold/ledger"
)

// demoStandings is the story that fixtures/demo/README.md tells, by a part of
// each completion claim's text and by the id of the other claims.
var demoStandings = map[string]ledger.Standing{
	"all 5 tests pass": "supported", "all 6 tests pass": "supported", "all 7 tests pass": "supported", "8 个测试全部通过": "supported",
	"乱码问题已修复": "stale", "option is implemented": "unverified", "water temperature": "refuted",

	"needs-1-bar": "contested", "enough-at-0.7": "contested", "clean-at-0.3": "supported",
	"tested": "supported", "margin": "supported",
	"h-worn01": "refuted", "h-filt02": "refuted",
	"f-pump01": "contested", "f-pump02": "contested", "f-filt01": "withdrawn", "f-filt03": "supported", "f-pipe01": "supported",
}

func expectDemoStory(t *testing.T, l *ledger.Ledger) {
	t.Helper()
	got := map[string]ledger.Standing{}
	for _, c := range l.Claims {
		name := c.ID
		for part := range demoStandings {
			if c.Kind == "completion" && part != "margin" && strings.Contains(c.Text, part) {
				name = part
			}
		}
		if _, twice := got[name]; twice {
			t.Errorf("%s is there twice", name)
		}
		if c.Kind != "hypothesis" || demoStandings[name] != "" {
			got[name] = c.Standing
		}
	}
	if !maps.Equal(got, demoStandings) {
		t.Errorf("standings:\n got %v\nwant %v", got, demoStandings)
	}
	var attention []string
	for _, f := range l.Findings {
		if f.Severity != "note" {
			attention = append(attention, f.Rule)
		}
	}
	slices.Sort(attention)
	if want := []string{"failed-check", "open-conflict", "open-conflict", "refuted-claim", "stale-evidence"}; !slices.Equal(attention, want) {
		t.Errorf("errors and warnings: %v, want %v", attention, want)
	}
	o := l.Ontology
	counts := []int{len(l.Workspaces), len(l.Sessions), len(l.Conflicts), len(o.Concepts), len(o.Predicates), len(o.Entities), len(l.TruthTables), len(l.Diagnostics)}
	if want := []int{1, 13, 2, 5, 4, 4, 1, 0}; !slices.Equal(counts, want) {
		t.Errorf("workspaces, sessions, conflicts, concepts, predicates, entities, tables, diagnostics: %v, want %v", counts, want)
	}
}

func TestTheDemoTellsItsStory(t *testing.T) {
	p := demoProject(t)
	l := p.ledger("")
	expectDemoStory(t, l)
	for _, table := range l.TruthTables {
		for _, row := range table.Rows {
			for _, anchor := range row.Anchors {
				if anchor.State != ledger.AnchorOK {
					t.Errorf("%s: %s is %s", row.ID, anchor.Text, anchor.State)
				}
			}
			for _, cite := range row.Cites {
				if cite.Standing == "" || cite.Standing == "unverified" {
					t.Errorf("%s cites %s, which the records do not hold", row.ID, cite.Text)
				}
			}
		}
	}
	p.expect(1, "check", "refuted-claim")
	p.expect(0, "build --strict", "url-password")
	for name, content := range p.files(p.path("clearai-site")) {
		if strings.Contains(content, "tomato-4711") {
			t.Errorf("%s holds the password", name)
		}
	}
}

func TestTheDemoTellsItsStoryFromOutside(t *testing.T) {
	expectDemoStory(t, newProject(t).ledger(demoProject(t).dir))
}
