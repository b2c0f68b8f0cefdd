package governor

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"clearai/fold/internal/checks"
	"clearai/fold/internal/producer"
	sessions "clearai/fold/internal/session"
	"clearai/ingest/event"
)

// Profiles offers the runs of code profiles as checks, which can back what the agent claims.
var Profiles = producer.Producer{Name: "governor profiles", Observer: func(*producer.Options) producer.Observer { return &profileObserver{} }}

type profileObserver struct{ runs []sessions.Call }

func (o *profileObserver) Observe(e *event.Event, pos producer.Pos) {
	if c, ok := profileRun(e, pos); ok {
		o.runs = append(o.runs, c)
	}
}

func (o *profileObserver) Part() any {
	if len(o.runs) == 0 {
		return nil
	}
	return &sessions.PluginRuns{Calls: o.runs}
}

// profileRun returns a run of a code profile as a call. The record
// holds no command, so the profile's name tells its kind, as a task's name does.
// A run of no known kind, or whose receipt is wrong, is no check.
func profileRun(e *event.Event, pos producer.Pos) (sessions.Call, bool) {
	r := e.Record
	if r == nil || r.Producer != event.ProducerGovernor || r.Type != typeRun {
		return sessions.Call{}, false
	}
	data := gjson.ParseBytes(r.Data)
	name := producer.Title(data.Get("profile").String(), 60)
	run := checks.OfTask(name)
	if run.Kind == "" || slices.ContainsFunc(e.Seals, func(s event.Seal) bool { return s.Want != s.Got }) {
		return sessions.Call{}, false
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
	c := sessions.Call{
		Pos: pos, End: pos, ID: producer.Title(data.Get("verificationId").String(), 100), Tool: typeRun, Action: event.ActionShell,
		Lane: strings.Clone(e.Lane), Inherited: e.Inherited, Command: run.Check, Runs: []event.Run{run}, ByPlugin: true,
	}
	if exit := data.Get("exitCode"); exit.Type == gjson.Number {
		c.Exit = event.Some(exit.Int())
	}
	return c, true
}
