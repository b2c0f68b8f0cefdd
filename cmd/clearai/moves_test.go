package main

import (
	"strings"
	"testing"
)

// A log that starts in the project is first assumed to stay there.
func TestASessionThatLeavesAfterABuildKeepsItsOtherWorkOut(t *testing.T) {
	p := demoProject(t)
	log := p.session("wanderer").work(true)
	p.expectAsCold("")
	log.event("workspace-root/change", obj{"cwd": t.TempDir()})
	for range 2 {
		log.ask("Reglaze the greenhouse.").edit("pane.go").answer("Done.")
		p.expectAsCold("")
		for name, content := range p.files(p.path("clearai-site")) {
			if strings.Contains(content, "Reglaze") {
				t.Fatalf("%s shows work that was done elsewhere", name)
			}
		}
	}
}
