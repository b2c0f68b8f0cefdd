package completion

import (
	"slices"
	"strings"

	"clearai/fold/internal/session"
	"clearai/fold/internal/shell"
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

// LatestRun finds the last time that any session of a workspace ran a command,
// whatever wrapped it. A run with further arguments, which may select less, is
// another command. It reports false when no session ran it.
func LatestRun(b *work.Builder, w *work.Workspace, command string) (Check, bool) {
	var wanted [][]string
	for _, c := range shell.Analyze("bash", command, b.Options.Checks).Checks {
		wanted = append(wanted, strings.Fields(c.Text))
	}
	if len(wanted) != 1 {
		wanted = [][]string{strings.Fields(command)}
	}
	if len(wanted[0]) == 0 {
		return Check{}, false
	}
	var latest, change *run
	for _, l := range w.Logs {
		calls := session.Of(l).Calls
		for i := range calls {
			if c := &calls[i]; c.Own(l) {
				for _, s := range stepsWith(l, c, wanted[0]) {
					r := &run{&moment{log: l, call: c}, s}
					if s.code && (change == nil || r.isAfter(change)) {
						change = r
					} else if s.check != nil && !s.verdict.NeverRan && isRunOf(s.check.Text, wanted[0]) && (latest == nil || r.isAfter(latest)) {
						latest = r
					}
				}
			}
		}
	}
	if latest == nil {
		return Check{}, false
	}
	if change != nil && !change.isAfter(latest) {
		change = nil
	}
	return standingOf(b.Lang, *latest, change), true
}

func (c *run) isAfter(other *run) bool {
	return c.place().after(other.place()) || c.call == other.call && c.order > other.order
}

// stepsWith returns a call's steps, with the wanted command as a check even
// where nothing declares it as one. Its exit status is then all that is known.
func stepsWith(l *work.Log, c *session.Call, wanted []string) []step {
	whole := !strings.HasSuffix(c.Command, "…")
	if len(c.Line.Checks) > 0 || !whole || !strings.Contains(c.Command, wanted[len(wanted)-1]) {
		return stepsIn(l, c)
	}
	declared := *c
	line := shell.Analyze(c.Shell, c.Command, []work.Check{{Command: strings.Join(wanted, " "), Grade: string(shell.Probe)}})
	declared.Line.Checks, declared.Line.Shared = line.Checks, line.Shared
	return stepsOf(&declared)
}

func isRunOf(text string, wanted []string) bool {
	harmless := func(arg string) bool {
		return slices.Contains([]string{"-v", "-vv", "-q", "-s", "--verbose", "--quiet", "--silent", "--", "--run", "-race", "-count=1"}, arg)
	}
	argv, wanted := slices.DeleteFunc(strings.Fields(text), harmless), slices.DeleteFunc(slices.Clone(wanted), harmless)
	return shell.BeginsWith(argv, wanted) && (len(argv) == len(wanted) || len(argv) == len(wanted)+1 && !shell.BeginsWith(argv[:1], wanted[:1]))
}

func standingOf(lang work.Lang, c run, change *run) Check {
	out := Check{Run: runOf(c.log, c.call, c.verdict), Standing: ledger.Unverified}
	switch outcome := c.verdict.Outcome; {
	case outcome == shell.Inconclusive:
		out.Reason = lang.Sayf("The latest run of %s proves nothing, because %s.", quote(lang, c), c.verdict.Basis.Describe(lang))
	case change != nil:
		out.Reason = lang.Sayf("The latest run of %s %s, but `%s` changed after it.", quote(lang, c), lang.Word(string(outcome)), change.path)
		if outcome == shell.Passed {
			out.Standing = ledger.Stale
		}
	case outcome == shell.Passed:
		out.Standing, out.Reason = ledger.Supported, lang.Sayf("The latest run of %s passed, and no session changed code after it.", quote(lang, c))
	default:
		out.Standing, out.Reason = ledger.Refuted, lang.Sayf("The latest run of %s failed, and no session changed code after it.", quote(lang, c))
	}
	return out
}
