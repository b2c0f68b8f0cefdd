package completion_test

import (
	"testing"

	"clearai/fold"
	"clearai/fold/internal/completion"
	"clearai/fold/internal/work"
	"clearai/fold/ledger"
)

func TestLatestRun(t *testing.T) {
	s := edited("s").Run("make lint", 0, "").Edit("a.go").Run("go test ./...", 1, "FAIL").Run("cd . && timeout 9 go test -v ./...", 0, "").
		Run("go test ./... -run X", 1, "FAIL").Run("gate all", 1, "").Run("./smoke.sh | cat", 0, "").Edit("README.md")
	o := &fold.Options{}
	observer := fold.NewObserver(o)
	for _, e := range s.Events {
		observer.Observe(e)
	}
	w := &work.Workspace{Logs: []*work.Log{{Observation: observer.Observation()}}}
	for command, want := range map[string]ledger.Standing{
		"go test ./...": ledger.Supported, "make lint": ledger.Stale, "gate all": ledger.Refuted, "./smoke.sh": ledger.Unverified, "npm test": "", " ": "",
	} {
		if got, ran := completion.LatestRun(work.NewBuilder(o, nil), w, command); got.Standing != want || ran != (want != "") {
			t.Errorf("%q stands as %+v, want %q", command, got, want)
		}
	}
}
