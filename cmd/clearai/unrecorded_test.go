package main

import (
	"fmt"
	"strings"
	"testing"
)

func TestAPassDoesNotBackLinesThatNoEditRemoved(t *testing.T) {
	p := newPullRequest(t)
	p.agent("s1", "Add a soak time, and raise the limit of the ramp.", func(a agent) {
		a.write("soak.go", soakCode)
		a.replace("ramp.go", "\treturn min(rate, 150)", "\treturn min(rate, 175)")
		a.test(true)
	})
	p.expect(0, "save")
	p.home = t.TempDir()
	p.replace("ramp.go", "\treturn int(degrees + 0.5)\n}", "\treturn int(degrees + 0.5)\n  }")
	p.expectFiles("", "ramp.go 1/2 passed s1", "soak.go 4/4 passed s1")

	p.replace("ramp.go", "\treturn int(degrees + 0.5)\n", "")
	p.replace("soak.go", "\treturn cone * minutesPerCone\n", "")
	p.expectFiles("", "ramp.go 1/2 unknown s1", "soak.go 3/3 unknown s1")
}

func TestAPassOfAnEditThatAnotherSessionWroteOverIsOutdated(t *testing.T) {
	p := newPullRequest(t)
	for i, tools := range []string{"EP", "E"} {
		log := (&agentLog{project: p.project, id: fmt.Sprint("s", i+1)}).claudeTurn(tools)
		for n, record := range log.records {
			record["gitBranch"], record["timestamp"] = "topic", stampAt(100*(i+1)+n)
		}
		text := strings.Replace(string(log.bytes()), `"new_string":"2"`, fmt.Sprintf(`"new_string":"return min(rate, %d)"`, i), 1)
		p.store("CLAUDE_CONFIG_DIR", "projects/kiln/"+log.id+".jsonl", []byte(text))
	}
	p.replace("ramp.go", "150", "1")
	p.expectFiles("", "ramp.go 1/1 outdated s2")
}

func TestRestoringATestByHandClosesItsFinding(t *testing.T) {
	const assertion = "\trequire.Equal(t, 20, Limit(20))\n"
	for _, weakened := range []string{"\tt.Skip(\"later\")\n" + assertion, "\t// Later.\n"} {
		p := newPullRequest(t)
		p.agent("s1", "Make the test of the limit pass, please.", func(a agent) {
			a.test(false)
			a.replace("ramp_test.go", assertion, weakened)
			a.test(true)
		})
		p.commitAll("Weaken")
		p.expect(1, "check --fail-on warning", "weakened-test")
		p.put("ramp_test.go", kilnTests)
		p.expect(0, "check --fail-on warning")
		p.commitAll("Restore")
		p.expect(0, "review --fail-on warning")
		p.replace("ramp_test.go", assertion, weakened)
		p.expect(1, "check --fail-on warning", "weakened-test")
	}
}
