package checks

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"clearai/fold/ledger"
)

func TestEveryRunnerReadsItsSamples(t *testing.T) {
	samples, err := txtar.ParseFile("testdata/samples.txt")
	if err != nil {
		t.Fatal(err)
	}
	sampled := map[string]bool{}
	for _, sample := range samples.Files {
		sampled[sample.Name] = true
		parts := strings.SplitN(string(sample.Data), "\n", 4)
		command := strings.TrimPrefix(parts[0], "$ ")
		exit, err := strconv.ParseInt(strings.TrimPrefix(parts[1], "exit "), 10, 64)
		runs := runsOf("bash", command, ending(exit, parts[3]))
		if err != nil || len(runs) != 1 {
			t.Fatalf("%s has the runs %+v (%v)", command, runs, err)
		}
		run := ledger.NewRun(command, runs[0], ledger.Ref{})
		got := []string{"is", string(run.Kind), run.Label()}
		if run.Passed+run.Failed+run.Skipped > 0 {
			got = append(got, fmt.Sprintf("%d/%d/%d", run.Passed, run.Failed, run.Skipped))
		}
		if line := strings.Join(append(got, run.FailedTests...), " "); line != parts[2] {
			t.Errorf("%s %s, and not what it %s", command, line, parts[2])
		}
	}
	for _, row := range runners {
		if !sampled[row.name] {
			t.Errorf("testdata/samples.txt needs a section -- %s -- with a real run of that row's tool", row.name)
		}
	}
}

// A row must not hide a command of one below it.
func TestEveryCommandOfTheTableHasItsRowsKind(t *testing.T) {
	for _, row := range runners {
		for command := range strings.SplitSeq(row.commands, ", ") {
			if got := kinds("bash", command, nil); row.kind != "" && got != string(row.kind) {
				t.Errorf("%q is of the kind %q, and its row of %q", command, got, row.kind)
			}
		}
	}
}
