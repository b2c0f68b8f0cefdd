package sitetest

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"clearai/fold/ledger"
	"clearai/site/settings"
)

func TestFollowingAConflictsAdviceEndsIt(t *testing.T) {
	b := newBrowser(t)
	project := demoProject(t)
	dir := build(t, settings.Options{Project: project})
	isOfFacts := func(c ledger.Conflict) bool { return c.Kind == ledger.ConflictValue }
	conflicts := read(t, dir).ledger(t).Conflicts
	key := conflicts[slices.IndexFunc(conflicts, isOfFacts)].Key
	b.use(fromDisk(dir)).open("conflicts/" + key + ".html")

	file, setting := filepath.Join(project, b.texts("#ending .path")[0]), b.texts("#ending code")[0]
	fact, err := os.ReadFile(file)
	must(t, err)
	must(t, os.WriteFile(file, bytes.Replace(fact, []byte(`"review": null`), []byte(setting), 1), 0o644))
	after := read(t, build(t, settings.Options{Project: project})).ledger(t)
	if slices.ContainsFunc(after.Findings, func(f ledger.Finding) bool { return f.Subject == key }) {
		t.Errorf("%s in %s leaves the conflict open", setting, file)
	}
}

func TestAFactWithNoLogGivesOneAccountOfItsEvidence(t *testing.T) {
	b := newBrowser(t)
	project := t.TempDir()
	files{"clear/knowledge/facts/f-1.json": []byte(`{"id":"f-1","text":"The tank holds 200 L.","level":"L2","evidence":["e-1"]}`)}.save(t, project)
	dir := build(t, settings.Options{Project: project})
	b.use(fromDisk(dir)).open("claims/" + read(t, dir).ledger(t).Claims[0].Key + ".html")
	page := b.texts("main")[0]
	if strings.Contains(page, "Recorded evidence speaks for it") || strings.Contains(page, "holds no evidence") || !strings.Contains(page, "not at hand") {
		t.Errorf("the page says:\n%s", page)
	}
}

func TestAGraphHasALegendForEachOfItsLines(t *testing.T) {
	b := newBrowser(t)
	b.use(fromDisk(buildDemo(t, settings.Options{}))).open("ontology.html")
	b.run(`window.linesOf = (part) => [...new Set([...part.querySelectorAll(".edge .line")].map((line) => {
		const style = getComputedStyle(line);
		return [style.stroke, style.strokeWidth, style.strokeDasharray].join();
	}))].sort().join(";")`)
	b.expect(`[...document.querySelectorAll(".drawing")].every((drawing) => linesOf(drawing) === linesOf(drawing.nextElementSibling))`)
	if names := b.texts(".lines span"); !slices.Contains(names, "In conflict, or contested") {
		t.Errorf("the legends name %q", names)
	}
}
