package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const gatedTable = "rows:\n  - id: ramp\n    status: implemented\n    code: heat/ramp.go Ramp\n  - id: soak\n    status: planned\n"

// gatedProject has a table whose anchor holds and a saved session, as CI
// sees them, and returns the commit.
func gatedProject(t *testing.T) (*project, string) {
	p := newProject(t)
	p.put("truth-table.yaml", gatedTable)
	p.put("heat/ramp.go", "func Ramp() {}\n")
	p.put("heat/soak.go", "\n")
	p.session("kiln-session").work(true)
	p.expect(0, "save")
	p.home = t.TempDir()
	return p, p.commit("Promise")
}

func (p *project) remove(name string) { p.check(os.RemoveAll(p.path(name))) }

func TestAChangeCannotPassByBlindingTheGate(t *testing.T) {
	breakAnchor := func(p *project) { p.remove("heat/ramp.go") }
	for name, test := range map[string]struct {
		change func(*project)
		report string
	}{
		"unreadable table": {func(p *project) { p.put("truth-table.yaml", gatedTable+"  - id: [\n") }, "unreadable-input"},
		"mistyped status": {func(p *project) {
			p.put("truth-table.yaml", strings.Replace(gatedTable, "implemented", "implemneted", 1))
		}, "implemneted"},
		"emptied table":       {func(p *project) { p.put("truth-table.yaml", "rows: []\n") }, "truth-table.yaml"},
		"deleted table":       {func(p *project) { p.remove("truth-table.yaml") }, "lost-input"},
		"table out of sight":  {func(p *project) { p.remove("truth-table.yaml"); p.put("vendor/truth-table.yaml", gatedTable) }, "lost-input"},
		"excluded table":      {func(p *project) { p.put("clearai.yaml", "exclude:\n  paths: ['*.yaml']\n") }, "lost-input"},
		"deleted session":     {func(p *project) { p.remove(".clearai") }, "kiln-session"},
		"excluded session":    {func(p *project) { p.put("clearai.yaml", "exclude:\n  sessions: [kiln-session]\n") }, "kiln-session"},
		"session out of date": {func(p *project) { p.put("clearai.yaml", "after: 2999-01-01\n") }, "kiln-session"},
		"nothing left":        {func(p *project) { p.remove(".clearai"); p.remove("truth-table.yaml") }, "lost-input"},
		"ignored file":        {func(p *project) { breakAnchor(p); p.put(".gitignore", "ramp.go\n") }, "broken-anchor"},
		"rule turned off":     {func(p *project) { breakAnchor(p); p.put("clearai.yaml", "rules:\n  broken-anchor: off\n") }, "from the next change on"},
		"its own rule lowered": {func(p *project) {
			p.remove("truth-table.yaml")
			p.put("clearai.yaml", "rules:\n  lost-input: note\n")
		}, "lost-input"},
	} {
		t.Run(name, func(t *testing.T) {
			p, base := gatedProject(t)
			p.expect(0, "check --since "+base, "No findings")
			test.change(p)
			if report := p.expect(1, "check --format markdown --since "+base).stdout; !strings.Contains(report, test.report) {
				t.Errorf("the report lacks %q:\n%s", test.report, report)
			}
		})
	}
}

func TestAChangeCannotExcludeASessionThatItSaves(t *testing.T) {
	p, base := gatedProject(t)
	p.session("failing-session").work(false)
	p.expect(0, "save")
	p.home = t.TempDir()
	p.put("clearai.yaml", "exclude:\n  sessions: [failing-session]\nredact:\n  patterns: ['KILN-\\d+']\n")
	p.expect(1, "check --since "+base, "lost-input", "Adds redact.patterns")
	p.commit("Hide the failure")
	p.expect(1, "review "+base+"..HEAD", "lost-input")
}

func TestWhatAChangeOwnsUpToPassesAndIsListed(t *testing.T) {
	p, base := gatedProject(t)
	p.remove("truth-table.yaml")
	p.put("docs/truth-table.yaml", gatedTable)
	p.expect(0, "check --since "+base, "No findings")

	p.remove("docs")
	p.put("clearai.yaml", "removed:\n  - id: truth-table.yaml\n    reason: The kiln is sold.\n")
	p.expect(0, "check --since "+base, "waived error", "Adds removed: truth-table.yaml. Reason: The kiln is sold.")

	p.put("truth-table.yaml", gatedTable)
	p.remove("heat/ramp.go")
	p.put("clearai.yaml", "waivers:\n  - finding: "+p.ledger("").Findings[0].Key+"\n    reason: It returns tomorrow.\n")
	p.expect(0, "check --format json --since "+base, `"setting": "waivers"`, "It returns tomorrow.")

	p.expect(0, "save --forget kiln-session")
	p.expect(0, "check --since "+base, "Adds forgotten")
}

func TestALoweredSeverityHoldsFromTheNextChange(t *testing.T) {
	p, _ := gatedProject(t)
	p.put("clearai.yaml", "rules:\n  broken-anchor: warning\n")
	base := p.commit("Lower")
	p.remove("heat/ramp.go")
	p.expect(0, "check --since "+base, "warning: ")
	p.remove("clearai.yaml")
	p.expect(1, "check --since "+base, "Changes rules: broken-anchor from warning to error.")
}

func TestWhatTheBaseGainedLaterIsNotLost(t *testing.T) {
	p, parted := gatedProject(t)
	p.put("docs/truth-table.yaml", "rows:\n  - {id: glaze, status: planned}\n")
	ahead := p.commit("Promise more")
	p.remove("docs")
	p.put(".git/HEAD", parted+"\n")
	p.expect(0, "check --since "+ahead, "No findings")
}

func TestAnUnreadableInputFailsEveryCheckAndTheBadge(t *testing.T) {
	p, _ := gatedProject(t)
	p.put("truth-table.yaml", gatedTable+"  - id: [\n")
	base := p.commit("Break")
	p.expect(1, "check", "truth-table.yaml cannot be read whole")
	p.expect(1, "check --since "+base, "unreadable-input")
	p.expect(0, "build")
	if badge := p.files(p.path("clearai-site"))["badge.svg"]; !strings.Contains(badge, "1 error") {
		t.Errorf("the badge is %s", badge)
	}

	p.put("truth-table.yaml", gatedTable)
	for name, text := range p.files(p.path(".clearai")) {
		if filepath.Ext(name) == ".jsonl" {
			p.put(".clearai/"+name, text[:len(text)-20])
		}
	}
	p.expect(1, "check", "unreadable-input")
}

func TestSARIFNamesPathsFromTheRepositoryAndOpensNoWaivedAlert(t *testing.T) {
	p := newProject(t)
	p.put("oven/truth-table.yaml", gatedTable)
	p.commit("Promise")
	p.dir = p.path("oven")
	p.expect(1, "check --format sarif", `"uri": "oven/truth-table.yaml"`)
	p.put("clearai.yaml", "waivers:\n  - finding: "+p.ledger("").Findings[0].Key+"\n    reason: Later.\n")
	p.expect(0, "check --format sarif", `"results": []`)
}

func TestAFailedRunCannotBeDeleted(t *testing.T) {
	if _, err := exec.LookPath("false"); err != nil {
		t.Skip(err)
	}
	p, _ := gatedProject(t)
	p.expect(1, "run -- false")
	base := p.commit("Record a failure")
	p.remove(".clearai/runs")
	p.expect(1, "check --since "+base, "failed run of `false` is gone")
	p.expect(1, "run -- false")
	p.expect(0, "check --since "+base)
}
