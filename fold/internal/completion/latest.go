package completion

import (
	"clearai/fold/internal/source"
	"clearai/fold/internal/work"
	"clearai/fold/ledger"
)

// Check is the latest run of a command, and what it says of the code as the
// last session left it.
type Check struct {
	Run      ledger.Run
	Standing ledger.Standing
	Reason   string
}

// LatestRun finds the last time that any session of a workspace ran a command.
func LatestRun(b *work.Builder, w *work.Workspace, command string) (Check, bool) {
	var latest *ledger.Run
	var changed int64
	for _, l := range w.Logs {
		for _, s := range RunsOf(b, l, command) {
			if latest == nil || s.At.Time >= latest.At.Time {
				latest = s.Run
			}
		}
		for _, s := range Steps(l) {
			if s.Change != nil && source.Is(s.Change.Path, b.Options.NotSource) {
				changed = max(changed, s.At.Time)
			}
		}
	}
	if latest == nil {
		return Check{}, false
	}
	standing := map[string]ledger.Standing{"passed": ledger.Supported, "failed": ledger.Refuted}[latest.Label()]
	if changed > latest.At.Time && standing == ledger.Supported {
		standing = ledger.Stale
	} else if changed > latest.At.Time || standing == "" {
		standing = ledger.Unverified
	}
	return Check{*latest, standing, b.Sayf("The outcome is %s because %s.", b.Word(latest.Label()), basis(b.Lang, latest.Basis))}, true
}
