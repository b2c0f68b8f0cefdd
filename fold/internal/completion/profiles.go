package completion

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"clearai/fold/internal/checks"
	"clearai/fold/internal/session"
	"clearai/fold/internal/work"
	"clearai/ingest/event"
)

// profileTool stands as the tool of a profile's run.
const profileTool = "code-verification"

// profileRun returns the governor's run of a code profile as a call. The record
// holds no command, so the profile's name tells its kind, as a task's name does.
// A run of no known kind, or whose receipt is wrong, is no check.
func profileRun(e *event.Event, pos work.Pos) (session.Call, bool) {
	r := e.Record
	if r == nil || r.Producer != event.ProducerGovernor || r.Type != profileTool {
		return session.Call{}, false
	}
	data := gjson.ParseBytes(r.Data)
	name := work.Title(data.Get("profile").String(), 60)
	run := checks.OfTask(name)
	if run.Kind == "" || slices.ContainsFunc(e.Seals, func(s event.Seal) bool { return s.Want != s.Got }) {
		return session.Call{}, false
	}
	run.Check = "governor profile " + name
	switch kind := data.Get("failureKind").String(); {
	case data.Get("passed").Type == gjson.True:
		run.Outcome, run.Basis = event.RunPassed, event.BasisExit
	case kind == "exit":
		run.Outcome, run.Basis = event.RunFailed, event.BasisExit
	case kind == "configuration" || kind == "infrastructure":
		run.Outcome, run.Basis = event.RunUnknown, event.BasisNotStarted
	default:
		run.Outcome, run.Basis = event.RunUnknown, event.BasisUnfinished
	}
	c := session.Call{
		Pos: pos, End: pos, ID: work.Title(data.Get("verificationId").String(), 100), Tool: profileTool, Action: event.ActionShell,
		Lane: strings.Clone(e.Lane), Inherited: e.Inherited, Command: run.Check, Runs: []event.Run{run},
	}
	if exit := data.Get("exitCode"); exit.Type == gjson.Number {
		c.Exit = event.Some(exit.Int())
	}
	return c, true
}
