package main

import (
	"os"
	"slices"
	"strings"
	"testing"

	"clearai/fold/ledger"
)

func (p *project) rows(args string) []ledger.Row {
	p.Helper()
	var rows []ledger.Row
	for _, t := range p.ledger(args).TruthTables {
		rows = append(rows, t.Rows...)
	}
	return rows
}

func TestATableThatIsNotReadSaysWhy(t *testing.T) {
	for _, c := range []struct{ name, text, cause string }{
		{"Truth_Table.xlsx", "PK\x03\x04", "save it as CSV"},
		{"truth-table.csv", "id,status\ncaf\xe9,done\n", "line 2: it is not UTF-8"},
		{"truth-table.yaml", "rows:\n  - id: a\n    status: implemnted\n", `"implemnted" is not understood`},
		{"truth-table.json", "", "empty"},
		{"listed.txt", "only words\n", "plain text"},
	} {
		p := promisingProject(t)
		p.put(c.name, c.text)
		if c.name == "listed.txt" {
			p.put("clearai.yaml", "truthTables: [listed.txt]\n")
		}
		p.expect(1, "check", "unreadable-input", c.name, c.cause)
	}
	p := promisingProject(t)
	p.put("truth-table.xlsx", "PK\x03\x04")
	p.put("truth-table.csv", "id,status\ndoor,done\n")
	p.expect(0, "check", "No findings.")
}

func TestWithNoTableLikelyFilesAreNamed(t *testing.T) {
	p := newProject(t)
	p.put("docs/SUPPORT.md", "| Feature | Status |\n|-|-|\n| Ramp | Done |\n| Soak | No |\n")
	p.release("v1")
	p.expect(2, "diff v1", "truthTables: [docs/SUPPORT.md]")
	p.expect(2, "build", "truthTables: [docs/SUPPORT.md]")
}

func TestLinksAndNamesInPassing(t *testing.T) {
	p := newProject(t)
	p.put("docs/truth-table.md", "| Criterion | Evidence | Notes |\n|-|-|-|\n| Ramps | `ramp.go` reads `kiln.yml` and `cone.yml`. | [demo](../demo/main.go) |\n")
	for _, name := range []string{"ramp.go", "conf/cone.yml", "demo/main.go", "docs/demo/main.go"} {
		p.put(name, "x\n")
	}
	p.release("v1")
	p.expect(0, "check", "No findings.")
	p.check(os.RemoveAll(p.path("conf")))
	p.check(os.RemoveAll(p.path("demo")))
	p.release("v2")
	if out := p.expect(1, "check", "cone.yml does not exist", "demo/main.go does not exist").stdout; strings.Contains(out, "kiln.yml") {
		t.Errorf("a file that never existed is reported: %s", out)
	}
}

func TestASparseCheckoutIsCompletedFromGit(t *testing.T) {
	p := newProject(t)
	p.put("spec/truth-table.yaml", strings.Replace(promises, "ramp.go", "src/ramp.go", 1)+"    code: ui/soak.go\n")
	p.put("src/ramp.go", rampCode)
	p.put("ui/soak.go", "")
	p.release("v1")
	p.put(".git/config.worktree", "[core]\n\tsparseCheckout = true\n")
	p.put(".git/info/sparse-checkout", "/*\n!/*/\n/ui/\n")
	p.check(os.RemoveAll(p.path("src")))
	p.check(os.RemoveAll(p.path("spec")))
	p.expectChanges("v1")
	p.check(os.RemoveAll(p.path("ui")))
	p.expectChanges("v1", "row soak edited implemented>implemented true")
}

func TestARowKeepsItsLineAndItsLinks(t *testing.T) {
	const head = "| Feature | Sub-feature | Status |\n|-|-|-|\n"
	p := newProject(t)
	p.put("truth-table.md", head+"| fire | | ✅ |\n| door | | ✅ |\n")
	p.release("v1")
	first := p.rows("")[0].Key
	p.put("truth-table.md", head+"| fire | --wet | ❌ |\n| fire | --slow | ✅ |\n")
	p.release("v2")
	p.put("truth-table.md", head+"| `Fire` | --slow | ⚠️ |\n| fire | --wet | ❌ |\n")
	l := p.ledger("")
	now := l.TruthTables[0].Rows
	if l.Releases[0].Rows[0].Key != now[0].Key || l.Releases[1].Rows[1].Key != now[0].Key {
		t.Errorf("the row %+v has the history %+v", now[0], l.Releases)
	}
	p.expect(0, "build -o site")
	page, err := os.ReadFile(p.path("site/truth.html"))
	p.check(err)
	if strings.Count(string(page), `id="`+first+`"`) != 1 {
		t.Errorf("no single place for the link to %s", first)
	}
	matrix, err := os.ReadFile(p.path("site/releases.html"))
	p.check(err)
	if n := strings.Count(string(matrix), `<td class="now">`); n != 3 {
		t.Errorf("the matrix has %d lines, want 3", n)
	}
}

func TestRowsRestOnResults(t *testing.T) {
	p := newProject(t)
	p.put("kiln_test.go", "TestRamp TestSoak TestDoor TestCool")
	table := "rows:\n"
	for _, name := range []string{"Ramp", "Soak", "Door", "Cool"} {
		table += "  - {id: " + name + ", status: done, tests: kiln_test.go Test" + name + "}\n"
	}
	p.put("truth-table.yaml", table)
	const results = `<testsuite name="kiln"><testcase name="TestRamp"/><testcase name="TestSoak">FAULT</testcase><testcase name="TestDoor"><skipped/></testcase></testsuite>`
	p.put("green.xml", strings.Replace(results, "FAULT", "", 1))
	p.put("red.xml", strings.Replace(results, "FAULT", "<failure/>", 1))
	var got []ledger.LastCheck
	for _, r := range slices.Concat(p.rows("--results red.xml"), p.rows("")[:1]) {
		got = append(got, r.LastCheck)
	}
	if want := []ledger.LastCheck{"passed", "failed", "unknown", "unknown", "none"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	p.expect(0, "check --results green.xml", "untested-row", "`TestDoor` was skipped", "`TestCool` is not in the results")
	p.expect(1, "check --results red.xml", "failed-row", "`TestSoak` failed")
	p.put("old.json", p.expect(0, "fold --results green.xml").stdout)
	p.put("new.json", p.expect(0, "fold --results red.xml").stdout)
	p.expectChanges("old.json new.json", "row Soak edited implemented>implemented true")
}
