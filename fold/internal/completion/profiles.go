package completion

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"clearai/fold/internal/session"
	"clearai/fold/internal/shell"
	"clearai/fold/internal/work"
	"clearai/ingest/event"
)

// profileRun returns the governor's run of a code profile as a call. The record
// holds no command, so the profile's name grades it, as a task's name does. A
// run that it cannot grade, or whose receipt is wrong, is no check: it is only
// something that may have been one.
func profileRun(e *event.Event, pos work.Pos) (session.Call, bool) {
	r := e.Record
	if r == nil || r.Producer != event.ProducerGovernor || r.Type != "code-verification" {
		return session.Call{}, false
	}
	data := gjson.ParseBytes(r.Data)
	name := work.Title(data.Get("profile").String(), 60)
	c := session.Call{
		Pos: pos, End: pos, ID: work.Title(data.Get("verificationId").String(), 100), Tool: profileTool, Action: event.ActionShell,
		Lane: strings.Clone(e.Lane), Inherited: e.Inherited, Command: "governor profile " + name, Outcome: event.Unknown,
	}
	if exit := data.Get("exitCode"); exit.Type == gjson.Number {
		c.Exit = event.Some(exit.Int())
	}
	switch kind := data.Get("failureKind").String(); {
	case data.Get("passed").Type == gjson.True:
		c.Outcome = event.Succeeded
	case kind == "exit":
		c.Outcome = event.Failed
	case kind == "configuration" || kind == "infrastructure":
		c.Outcome = event.Refused
	}
	check := shell.Named(name)
	isSound := !slices.ContainsFunc(e.Seals, func(s event.Seal) bool { return s.Want != s.Got })
	if isSound && (check.Grade == shell.Test || check.Grade == shell.Build && check.Aspect != shell.Script) {
		check.Text, check.Proves, check.Decides = c.Command, true, true
		c.Line.Checks = []shell.Check{check}
	} else {
		c.Line.Unknown = c.Command
	}
	return c, true
}

// profileTool stands as the tool of a profile's run.
const profileTool = "code-verification"
