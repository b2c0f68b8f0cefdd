package main

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestTheGateFollowsSeveritiesAndWaivers(t *testing.T) {
	p := newProject(t)
	p.session("s").ask("Fix the ramp.").edit("ramp.go").test(false).answer("One test fails.")
	key := p.ledger("").Findings[0].Key
	p.expect(0, "check", "failed-check", key)
	p.expect(1, "check --fail-on warning")
	p.expect(0, "check --format junit", `failures="0"`, `skipped="1"`)
	p.expect(1, "check --format junit --fail-on warning", `failures="1"`)
	p.expect(2, "check --format pdf", "--format")
	for _, format := range []string{"json", "sarif"} {
		if report := p.expect(1, "check --fail-on warning --format "+format).stdout; !json.Valid([]byte(report)) {
			t.Errorf("the %s report is %s", format, report)
		}
	}

	raised := "rules:\n  failed-check: error\n"
	p.put("clearai.yaml", raised)
	p.expect(1, "check")
	p.expect(0, "check --fail-on never")
	waived := raised + "waivers:\n  - finding: " + key + "\n    reason: The sensor is on order.\n"
	p.put("clearai.yaml", waived+"    expires: 2999-01-01\n")
	p.expect(0, "check")
	p.expect(0, "build")
	if !strings.Contains(p.files(p.path("clearai-site"))["findings.html"], "The sensor is on order.") {
		t.Error("the site does not show the waiver")
	}
	p.put("clearai.yaml", waived+"    expires: 2001-01-01\n")
	p.expect(1, "check", "has expired")
	p.put("clearai.yaml", strings.Replace(waived, key, "finding-0", 1))
	p.expect(1, "check", "matches no finding")
}

func TestSinceCountsOnlyNewFindings(t *testing.T) {
	p := newProject(t)
	p.session("old").ask("Fix the ramp.").edit("ramp.go").test(false).answer("One test fails.")
	p.expect(0, "save")
	base := p.commit("Save")
	p.expect(0, "check --fail-on warning --since "+base, "Not shown: 1 finding")
	p.put("clearai.yaml", "waivers:\n  - finding: "+p.ledger("").Findings[0].Key+"\n    reason: Later.\n    expires: 2001-01-01\n")
	p.expect(0, "check --fail-on warning --since "+base, "has expired")
	p.put("truth-table.yaml", "rows:\n  - id: ramp\n    title: Ramps\n    status: implemented\n    code: ramp.go\n")
	p.expect(1, "check --since "+base, "broken-anchor")
	broken := p.commit("Promise")
	p.expect(0, "check --since "+broken)
	p.put("truth-table.yaml", "rows:\n  - id: ramp\n    title: Ramps\n    status: implemented\n    code: [ramp.go, soak.go]\n")
	p.expect(1, "check --since "+broken, "soak.go")
	p.expect(2, "check --since v9", "v9", "fetch")
}
