package completion_test

import (
	"strings"
	"testing"
	"time"

	"clearai/fold"
	"clearai/fold/internal/foldtest"
	"clearai/ingest/event"
	"clearai/ingest/projectinfo"
)

const hour = 3_600_000

// findingsWith folds logs in a repository with a history, and lists the findings about runs.
func findingsWith(history []projectinfo.Commit, logs ...*log) string {
	o := &fold.Options{Zone: time.UTC}
	var inputs []fold.Input
	for _, l := range logs {
		observer := fold.NewObserver(o)
		for _, e := range l.Events {
			observer.Observe(e)
		}
		inputs = append(inputs, fold.Input{Input: l.Input, Seen: observer.Observation()})
	}
	var found []string
	for _, f := range fold.Arrange(inputs, o).Join(projectinfo.Answers{History: history}).Findings {
		if f.Rule == "refuted-claim" || f.Rule == "weakened-test" {
			found = append(found, f.Severity+" "+f.Rule)
		}
	}
	return strings.Join(found, ", ")
}

// squashed is a history in which the default branch gained a line of a file after two hours.
func squashed(path, line string, merged bool) []projectinfo.Commit {
	file := projectinfo.Change{Path: path, Lines: []event.LineDigest{event.DigestLine(line)}}
	return []projectinfo.Commit{
		{Hash: "a1", Repo: projectinfo.RepoWorkspace, Committed: foldtest.Start - hour, Merged: true},
		{Hash: "b2", Repo: projectinfo.RepoWorkspace, Committed: foldtest.Start + 2*hour, Merged: merged, Parents: []string{"a1"}, Comparison: projectinfo.Comparison{Files: []projectinfo.Change{file}}},
	}
}

func TestAPassOnTheDefaultBranchClosesWhatWasMergedBeforeIt(t *testing.T) {
	passAfter := func(hours int64) *log {
		l := foldtest.New("later")
		l.Header().Branch, l.Now = "main", l.Now+hours*hour
		return l.Ask("Run the tests").Run(test, 0, green).Answer("Here.")
	}
	for name, c := range map[string]struct {
		want, line string
		hours      int64
	}{
		"after the merge":             {"", "written text", 3},
		"before the merge":            {"error refuted-claim", "written text", 1},
		"other work on the same file": {"error refuted-claim", "another person's line", 3},
	} {
		topic := failed().Answer(pass)
		topic.Header().Branch = "topic"
		if got := findingsWith(squashed("src/cart.js", c.line, true), topic, passAfter(c.hours)); got != c.want {
			t.Errorf("%s: the findings are %q, want %q", name, got, c.want)
		}
	}
}

func TestAWeakenedTestIsANoteOnceMerged(t *testing.T) {
	for merged, want := range map[bool]string{false: "warning weakened-test", true: "note weakened-test"} {
		topic := skip(failed()).Run(test, 0, green).Answer(pass)
		topic.Header().Branch = "topic"
		if got := findingsWith(squashed("cart.test.js", "it.skip('rounds', () => {", merged), topic); got != want {
			t.Errorf("merged %t: the findings are %q, want %q", merged, got, want)
		}
	}
}
