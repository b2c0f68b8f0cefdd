package main

import (
	"strings"
	"testing"
)

const (
	passingTAP = "TAP version 13\nok 1 - ramps\n1..1\n"
	failingXML = `<testsuite name="kiln"><testcase name="ramps"/>
<testcase name="soaks" file="soak_test.py"><failure message="db_password=Vq83Kd02MxPw was refused"/></testcase></testsuite>`
)

func TestFailedResultsFailTheGateWhateverTheLogSays(t *testing.T) {
	p := newProject(t)
	p.session("s").work(true)
	p.put("out/a.tap", passingTAP)
	p.put("out/b.xml", failingXML)
	p.put("out/no-tests.xml", "<testsuite/>")
	p.commit("Start")
	p.expect(0, "check --results out/a.tap")
	p.expect(1, "check --since HEAD --results out/a.tap --results out/b.xml --exclude out", "failed-results", "out/b.xml", "soaks")
	results := p.ledger("--results out/*").Results
	if len(results) != 2 || results[0].Outcome != "passed" || results[1].Failed != 1 || results[1].Tests[1].File != "soak_test.py" {
		t.Fatalf("%+v", results)
	}
	p.expect(0, "build --results out/b.xml")
	p.expectNowhere([]string{"Vq83Kd02MxPw"}, p.path("clearai-site"))
	p.expect(0, "verify clearai-site")
	if len(p.ledger("").Results) > 0 {
		t.Error("results are taken without being given")
	}
}

func TestResultsThatCannotBeReadStopTheCommand(t *testing.T) {
	p := newProject(t)
	for content, cause := range map[string]string{"": "it is empty", failingXML[:50]: "cut short", "<testsuite/>": "holds no test", "All good": "is not JUnit"} {
		p.put("results.xml", content)
		for _, command := range []string{"check", "fold", "build"} {
			p.expect(2, command+" --results results.xml", "results.xml", cause)
		}
	}
	p.expect(2, "check --results missing.xml", "missing.xml")
	p.put("results.tap", strings.Replace(passingTAP, "ramps", "ramps # SKIP", 1))
	if outcome := p.ledger("--results results.tap").Results[0].Outcome; outcome != "unknown" {
		t.Errorf("with every test skipped, the outcome is %s", outcome)
	}
}

func TestPassingResultsCloseAFindingOnlyOnItsOwnBranch(t *testing.T) {
	p := newPullRequest(t)
	log := (&agentLog{project: p.project, id: "s"}).claudeTurn("EF")
	for n, record := range log.records {
		record["gitBranch"], record["timestamp"] = "topic", stampAt(100+n)
	}
	named := strings.Replace(string(log.bytes()), "FAIL: TestRamp", "FAIL: TestRamp (0.00s)", 1)
	p.store("CLAUDE_CONFIG_DIR", "projects/kiln/s.jsonl", []byte(named))
	p.put("a.tap", "1..1\nok 1 - TestRamp\n")
	p.put("other.tap", passingTAP)
	p.expect(0, "check --fail-on warning --results a.tap")
	p.expect(1, "check --results other.tap", "refuted-claim")
	p.run("checkout", "main")
	p.expect(1, "check --results a.tap", "refuted-claim")
}
