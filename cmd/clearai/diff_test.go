package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-git/go-git/v5"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/object"

	"clearai/fold/ledger"
)

const (
	promises = `rows:
  - id: ramp
    title: The ramp is limited
    status: implemented
    code: ramp.go limitRamp
  - id: soak
    title: The soak is timed
    status: implemented
`
	rampCode = "package kiln\n\nfunc limitRamp() {}\n"
)

// release commits all files under an annotated tag.
func (p *project) release(tag string) {
	p.Helper()
	hash := p.commit("Release " + tag)
	repo, err := git.PlainOpen(p.dir)
	p.check(err)
	tagger := &object.Signature{Name: "dev", Email: "dev@example.org", When: time.UnixMilli(logStart)}
	_, err = repo.CreateTag(tag, plumbing.NewHash(hash), &git.CreateTagOptions{Tagger: tagger, Message: tag})
	p.check(err)
}

func promisingProject(t *testing.T) *project {
	t.Helper()
	p := newProject(t)
	p.put("docs/truth-table.yaml", promises)
	p.put("ramp.go", rampCode)
	p.release("v1")
	return p
}

func (p *project) changes(states string) []ledger.Change {
	p.Helper()
	var d ledger.Diff
	p.check(json.Unmarshal([]byte(p.expect(0, "diff --format json "+states).stdout), &d))
	return d.Changes
}

func (p *project) expectChanges(states string, want ...string) {
	p.Helper()
	var got []string
	for _, c := range p.changes(states) {
		got = append(got, fmt.Sprintf("%s %s %s %s>%s %v", c.Subject, c.ID, c.Change, c.From, c.To, c.Regression))
	}
	if !slices.Equal(got, want) {
		p.Errorf("diff %s:\n got %q\nwant %q", states, got, want)
	}
}

func TestDiffGatesOnRegressions(t *testing.T) {
	p := promisingProject(t)
	p.put("docs/truth-table.yaml", strings.TrimSuffix(promises, "implemented\n")+"partial\n")
	p.release("v2")
	p.put("ramp.go", "package kiln\n\nfunc limitRampLater() {}\n")
	p.expectChanges("v2", "row ramp edited implemented>implemented true")
	p.release("v3")

	p.expect(1, "diff v1 v2 --fail-on regression", "row soak: implemented → partial")
	p.expect(1, "diff v2..v3 --fail-on regression", "limitRamp does not occur in ramp.go")
	p.expect(1, "diff v2...v3 --fail-on regression", "limitRamp does not occur in ramp.go")
	p.expect(0, "diff v3...v1 --fail-on change", "No changes.")
	p.expect(0, "diff ..v1", "from HEAD to v1")
	p.expect(0, "diff v1 .", "from v1 to the working tree")
	p.expect(0, "diff v3 v3 --fail-on change", "No changes.")
	p.expect(0, "diff v1 v3")
	p.expect(0, "diff v3 v1 --fail-on regression", "0 regressions, 2 gains")
	p.expect(1, "diff v3 v1 --fail-on change")
	p.expect(1, "check", "broken-anchor")
}

func TestDiffSaysWhatItCannotCompare(t *testing.T) {
	p := newProject(t)
	p.expect(2, "diff v1", "not in a git repository")
	p.put("notes/a.txt", "a")
	p.release("v0")
	p.expect(2, "diff v0", "nothing to compare")
	p.expect(2, "diff v9", `unknown revision "v9"`, "git fetch")
	p.expect(2, "diff old.json", "old.json does not exist")
	p.expect(2, "diff notes", "no built site")
	p.expect(2, "diff notes/a.txt", "notes/a.txt: ")
	p.expect(2, "diff v0 --format pdf", "--format")
	p.expect(2, "diff v0 --fail-on often", "--fail-on")
	p.put("truth-table.json", `{"rows": [{"id": "a", "status": "done"},]}`)
	p.expect(2, "diff v0", "truth-table.json in the working tree", "remove the comma")
}

func TestDiffTakesEveryKindOfState(t *testing.T) {
	p := promisingProject(t)
	p.session("s1").work(true)
	p.expect(0, "build -o site")
	p.put("old.yaml", promises)
	p.put("piped.json", "\uFEFF"+p.expect(0, "fold").stdout)
	for _, old := range []string{"v1", "site", "site/ledger.json", "piped.json", "old.yaml"} {
		p.expectChanges(old)
	}
	withoutSoak, _, _ := strings.Cut(promises, "  - id: soak")
	p.put("docs/truth-table.yaml", withoutSoak)
	for _, states := range []string{"v1", "site", "piped.json", "old.yaml", "old.yaml docs/truth-table.yaml", "v1 docs/truth-table.yaml"} {
		p.expectChanges(states, "row soak removed implemented> true")
	}
	p.put("clearai.yaml", "removed:\n  - id: soak\n    reason: The controller does it now.\n")
	p.expect(0, "diff v1 --fail-on regression", "Acknowledged: The controller does it now.")
}

func (l *sessionLog) mutate(mutations ...obj) *sessionLog {
	return l.call("Advance", obj{}, "Recorded.", obj{"kind": "clearai", "v": 1, "mutations": mutations})
}

func TestDiffAndCitationsFollowSavedKnowledge(t *testing.T) {
	p := newProject(t)
	p.put("truth-table.yaml", "rows:\n  - id: cone\n    status: implemented\n    fact: f-1\n    check: go test ./...\n    claim: nobody said this\n")
	s := p.session("s1").work(true).ask("Find the firing temperature of this clay.").mutate(
		obj{"t": "goal/set", "id": "g-1", "claim": "Find the temperature"},
		obj{"t": "plan/created", "id": "p-1", "goal": "g-1", "steps": []obj{{"id": "s1"}}},
		obj{"t": "evidence/recorded", "id": "e-1", "plan": "p-1", "step": "s1", "verdict": "support", "level": "L3"},
		obj{"t": "fact/promoted", "id": "f-1", "goal": "g-1", "evidence": []string{"e-1"}, "text": "Cone 6 is enough.", "level": "L3"},
	).answer("Cone 6.")
	expectCites := func(want string) {
		t.Helper()
		got := ""
		for _, c := range p.ledger("").TruthTables[0].Rows[0].Cites {
			got += c.Kind + " " + string(c.Standing) + "; "
		}
		if got != want {
			t.Errorf("citations: %s, want %s", got, want)
		}
	}
	expectCites("check supported; claim unverified; fact supported; ")
	p.expect(0, "save")
	p.release("v1")

	s.work(false).ask("The pots cracked; review that fact.").mutate(obj{"t": "fact/reviewed", "fact": "f-1", "decision": "retracted"}).answer("Retracted.")
	p.expectChanges("v1") // the working tree has not saved it yet
	expectCites("check refuted; claim unverified; fact withdrawn; ")
	p.expect(1, "check --fail-on warning", "contradicted-row")
	p.expect(0, "save")
	p.release("v2")
	p.expectChanges("v1 v2", "row cone edited implemented>implemented true", "claim f-1 status supported>withdrawn true")
	if r := p.ledger("").Releases; len(r) != 2 || len(r[1].Changes) != 2 || !r[1].Changes[0].Regression {
		t.Errorf("releases = %+v", r)
	}
}

func TestReleasesFollowARowThroughItsHistory(t *testing.T) {
	p := newProject(t)
	p.put("ramp.go", rampCode)
	p.release("v0.1")
	p.put("truth-table.yaml", strings.Replace(promises, "implemented", "planned", 1))
	p.release("v0.9")
	p.put("truth-table.yaml", "rows: [unclosed\n")
	p.release("v0.10-rc1")
	p.check(os.Remove(p.path("truth-table.yaml")))
	p.put("docs/truth-table.yaml", strings.Replace(promises, "id: ramp", "id: ramp-limit", 1))
	p.release("v0.10")

	cold := p.expect(0, "fold").stdout
	if p.expect(0, "fold").stdout != cold || p.expect(0, "fold --no-cache").stdout != cold {
		t.Error("the cache changed the ledger")
	}
	l := p.ledger("")
	var got []string
	for _, r := range l.Releases {
		line := fmt.Sprint(r.Tag, " ", len(r.Changes))
		for _, row := range r.Rows {
			if row.Key == l.TruthTables[0].Rows[0].Key {
				line += " " + row.ID + " " + row.Status
			}
		}
		got = append(got, line)
	}
	if want := []string{"v0.9 2 ramp design-only", "v0.10-rc1 0", "v0.10 1 ramp-limit implemented"}; !slices.Equal(got, want) {
		t.Errorf("got %q\nwant %q", got, want)
	}
}

func TestAnchorsAndGeneratedPages(t *testing.T) {
	p := newProject(t)
	p.put("pkg/src/ramp.js", "function limitRamp() {}")
	p.put("pkg/truth-table.json", `{"mechanisms": [
{"id": "a", "name_en": "A", "status": "implemented", "source": {"code": "src/ramp.js limitRamp; limitRate; src/gone.js; ../../out.js", "tests": "done by eye"}},
{"id": "b", "name_en": "B", "status": "design-only", "source": {"code": "src/later.js"}, "known_mismatch": "The docs promise it."}]}`)
	page := "> Generated from `truth-table.json`.\n\n| id | Mechanism | Status |\n|-|-|-|\n| `a` | A | Implemented |\n| `b` | B | Design only |\n"
	p.put("pkg/truth-table.md", page)
	summary := func(l *ledger.Ledger) (s string) {
		for _, a := range l.TruthTables[0].Rows[0].Anchors {
			s += a.State + " "
		}
		for _, f := range l.Findings {
			s += f.Rule + " "
		}
		return fmt.Sprint(s, len(l.TruthTables))
	}
	const states = "ok missing-symbol missing-file unchecked unchecked "
	if got := summary(p.ledger("")); got != states+"broken-anchor known-mismatch 1" {
		t.Errorf("got %s", got)
	}
	p.put("pkg/truth-table.md", strings.Replace(page, "Design only", "Implemented", 1))
	p.expect(1, "check", "outdated-table-copy", `"b" is implemented in the page and design-only in the table`)
	if got := summary(newProject(t).ledger(p.path("pkg/truth-table.json"))); got != strings.Repeat("unchecked ", 5)+"known-mismatch 1" {
		t.Errorf("with no source tree at hand: %s", got)
	}
}

// expectedPair is one step of the corpus's expected-diff.json.
type expectedPair struct {
	From, To       string
	Added, Removed []struct{ ID, Status string }
	Statuses       []struct{ ID, From, To string } `json:"status_changes"`
	Renames        []struct{ From, To string }     `json:"likely_renames"`
	Others         []expectedFields                `json:"other_changes"`
	Top            expectedFields                  `json:"top_level"`
}

type expectedFields struct {
	ID      string
	Changed []string
	Added   []string `json:"fields_added"`
	Removed []string `json:"fields_removed"`
}

func (e expectedPair) facts() (facts []string) {
	for _, r := range e.Added {
		facts = append(facts, r.ID+" added >"+r.Status)
	}
	for _, r := range e.Removed {
		facts = append(facts, r.ID+" removed "+r.Status+">")
	}
	for _, r := range e.Renames { // one change, in place of two
		facts = slices.DeleteFunc(facts, func(f string) bool { return strings.HasPrefix(f, r.From+" ") || strings.HasPrefix(f, r.To+" ") })
		facts = append(facts, r.To+" renamed "+r.From+">"+r.To)
	}
	for _, r := range e.Statuses {
		facts = append(facts, r.ID+" status "+r.From+">"+r.To)
	}
	e.Top.ID = ledger.WholeTable
	for _, r := range append(e.Others, e.Top) {
		for change, names := range map[string][]string{"edited": r.Changed, "added": r.Added, "removed": r.Removed} {
			for _, name := range names {
				facts = append(facts, r.ID+" field "+strings.ToLower(name)+" "+change)
			}
		}
	}
	return facts
}

func TestDiffOfTheCorpusTables(t *testing.T) {
	if os.Getenv("CLEARAI_CORPUS") == "" {
		t.Skip("CLEARAI_CORPUS is not set")
	}
	p, dir := newProject(t), filepath.Join(os.Getenv("CLEARAI_CORPUS"), "clearai", "truth-table")
	data, err := os.ReadFile(filepath.Join(dir, "expected-diff.json"))
	p.check(err)
	var expected struct{ Pairs []expectedPair }
	p.check(json.Unmarshal(data, &expected))
	states := ""
	for _, pair := range expected.Pairs {
		var got []string
		states = filepath.Join(dir, pair.From) + " " + filepath.Join(dir, pair.To)
		for _, c := range p.changes(states) {
			if c.Change != ledger.ChangeEdited {
				got = append(got, c.ID+" "+c.Change+" "+c.From+">"+c.To)
			}
			if c.Rows == nil && c.Change != ledger.ChangeRenamed {
				c.Rows = []string{c.ID}
			}
			for _, id := range c.Rows {
				for _, f := range c.Fields {
					got = append(got, id+" field "+f.Name+" "+f.Change)
				}
			}
		}
		got = slices.DeleteFunc(got, func(f string) bool { return strings.HasPrefix(f, "graph-projection field ") }) // not compared there
		if want := slices.Sorted(slices.Values(pair.facts())); !slices.Equal(slices.Sorted(slices.Values(got)), want) {
			t.Errorf("%s:\n got %q\nwant %q", pair.To, slices.Sorted(slices.Values(got)), want)
		}
	}
	p.expect(0, "diff "+states, "renamed from knowledge-graph-projection (a guess)", "[-not mounted-]{+mounted", "affected_by_autonomy was dropped from 10 of 10 rows")
}

func TestATableWithoutItsSourceTreeIsUnchecked(t *testing.T) {
	p := newProject(t)
	p.put("docs/truth-table.yaml", "rows:\n  - id: ramp\n    status: done\n    code: [src/ramp.go, src/soak.go]\n    docs: docs/ramp.md\n")
	p.expect(0, "check", "No findings.")
	if table := p.ledger("").TruthTables[0]; table.Checked || table.Rows[0].Anchors[0].State != ledger.AnchorUnchecked {
		t.Errorf("got %+v", table)
	}
	p.put("src/other.go", "")
	p.expect(1, "check", "broken-anchor")
	p.check(os.RemoveAll(p.path("src")))
	p.commit("Remove the code")
	p.expect(1, "check", "broken-anchor")
}
