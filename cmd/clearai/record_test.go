package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/go-git/go-git/v5"
	"github.com/go-git/go-git/v5/plumbing"
)

func TestACommittedRecordSettlesOnABranch(t *testing.T) {
	p := newProject(t)
	p.put("ramp.go", "package kiln\n")
	p.commit("Start")
	repo, err := git.PlainOpen(p.dir)
	p.check(err)
	tree, err := repo.Worktree()
	p.check(err)
	p.check(tree.Checkout(&git.CheckoutOptions{Branch: plumbing.NewBranchReferenceName("slow-ramp"), Create: true}))
	p.session("s1").work(true)
	p.put("ramp.go", "package kiln\n\nconst degreesAnHour = 60\n")
	p.put("junit.xml", `<testsuite name="kiln"><testcase name="TestHold"><failure message="held too long"/></testcase></testsuite>`)
	p.expect(0, "save")
	p.commit("Slow the ramp")

	first := ""
	for round := range 3 {
		p.expect(0, "build --results junit.xml")
		record := p.files(p.path("clearai-site/records"))["verification.md"]
		if first == "" {
			first = record
		}
		if record != first || !strings.Contains(record, "`TestHold`") || !strings.Contains(record, "slow-ramp") {
			t.Fatalf("the record was\n%s\nand is\n%s", first, record)
		}
		p.put("docs/verification.md", record)
		p.put("docs/note.md", fmt.Sprint("Round ", round)) // so that no commit is empty
		p.commit("Update the record")
	}
}

func TestALongRecordLinksToThePublishedSite(t *testing.T) {
	p := newProject(t)
	log := p.session("s1")
	for i := range 150 {
		log.ask(fmt.Sprintf("Add the stage %d to the programme in ramp.go.", i)).edit("ramp.go").test(true).answer("All tests pass.")
	}
	p.put("clearai.yaml", "url: example.org\n")
	p.expect(2, "build", "clearai.yaml:1", "https://")
	p.put("clearai.yaml", "url: https://example.org/kiln/\n")
	p.expect(0, "build")
	record := p.files(p.path("clearai-site/records"))["verification.md"]
	if len(record) >= 60_000 || !strings.Contains(record, "](<https://example.org/kiln/tasks.html>)") {
		t.Errorf("the record has %d bytes, and ends\n%s", len(record), record[len(record)-600:])
	}
}
