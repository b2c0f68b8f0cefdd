//go:build unix

package main

import (
	"os"
	"slices"
	"strings"
	"testing"
)

func TestARunIsCurrentUntilItsFilesChange(t *testing.T) {
	p := newProject(t)
	p.put("ramp.go", "package kiln\n")
	p.put(".gitignore", "/out\n")
	p.commit("Start")
	p.put("soak.go", "package kiln // not yet committed\n")
	if o := p.try("run", "--", "sh", "-c", "echo fired; echo warm >&2"); o.code != 0 || o.stdout != "fired\n" || !strings.HasPrefix(o.stderr, "warm\n") {
		t.Fatalf("%+v", o)
	}
	p.put("notes.md", "Prose is no source.\n")
	p.put("out/kiln.go", "ignored\n")
	p.commit("Soak")
	expectRun := func(p *project, current bool, changed ...string) {
		t.Helper()
		run := p.ledger("--strict").Runs[0]
		if run.Current != current || !slices.Equal(run.Changed, changed) || run.Run.Outcome != "passed" || run.Run.Command != "sh -c 'echo fired; echo warm >&2'" {
			t.Errorf("%+v", run)
		}
	}
	expectRun(p.clone(), true)
	p.put("soak.go", "package kiln // changed\n")
	expectRun(p, false, "soak.go")
	p.put("soak.go", "package kiln // not yet committed\n")
	expectRun(p, true)
	p.check(os.Remove(p.path("ramp.go")))
	expectRun(p, false)
}

func TestARunPassesItsEndOnAndNeverSeemsBetterThanItWas(t *testing.T) {
	p := newProject(t)
	for script, code := range map[string]int{"echo '3 passed'; exit 7": 7, "kill -9 $$": 137} {
		if o := p.try("run", "sh", "-c", script); o.code != code {
			t.Errorf("%s: %+v", script, o)
		}
	}
	p.expect(127, "run -- ./no-such-program", "no-such-program")
	p.expect(2, "run", "give the command")
	p.expect(0, "run true")
	for name, content := range p.files(p.path(".clearai/runs")) {
		p.put(".clearai/runs/"+name, strings.Replace(content, `"command":"true"`, `"command":"make test"`, 1))
	}
	runs := p.ledger("").Runs
	for _, run := range runs {
		if run.Run.Outcome == "passed" || len(runs) != 3 {
			t.Errorf("of %d runs: %+v", len(runs), run.Run)
		}
	}
}

func TestARunCountsTheTestsOfAllItsOutput(t *testing.T) {
	p := newProject(t)
	p.put("pytest", "#!/bin/sh\necho \"=== $1 in 0.1s ===\"; seq 5000\n")
	p.check(os.Chmod(p.path("pytest"), 0o755))
	p.try("run", "./pytest", "3 passed")
	p.try("run", "./pytest", "3 skipped")
	runs := p.ledger("").Runs
	if first := runs[0].Run; first.Kind != "test" || first.Passed != 3 || first.Label() != "passed" || runs[1].Run.Label() != "unknown" {
		t.Errorf("%+v, then %+v", first.Run, runs[1].Run.Run)
	}
}

func TestARunKeepsOnlyTheRedactedEndOfItsOutput(t *testing.T) {
	p := newProject(t)
	p.put("fire.sh", "echo first-line; seq 5000; echo trying Vq83Kd02MxPw; echo db_password=Vq83Kd02MxPw; echo last-line\n")
	p.put(".env", "CONTROLLER=otter-77-river\n")
	p.expect(0, "run sh fire.sh", "first-line", "Vq83Kd02MxPw")
	p.expect(0, "run cat .env", "otter-77-river")
	p.expectNowhere([]string{"Vq83Kd02MxPw", "first-line", "otter-77-river"}, p.path(".clearai"))
	if run := p.ledger("").Runs[0]; !strings.Contains(run.Run.Output, "last-line") || !run.Current {
		t.Errorf("%+v", run)
	}
}
