package completion

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"clearai/fold/internal/checks"
	"clearai/fold/internal/producer"
	"clearai/fold/internal/session"
	"clearai/fold/internal/shell"
	"clearai/fold/ledger"
	"clearai/ingest/event"
)

// Step is one thing that a session or one of its sub-agents did. It has either
// a Run, a Change or Unseen.
type Step struct {
	Log  *producer.Log
	Call *session.Call
	// At is the call for a change, and its result for a run.
	At     ledger.Ref
	Run    *ledger.Run
	Change *event.Change
	// Unseen marks the start of a sub-agent whose log is absent.
	Unseen bool

	when instant
}

// Own reports whether the step is counted in its log, and not in another.
func (s Step) Own() bool { return s.Call.Own(s.Log) }

// isOtherCommand reports whether the step is a command that neither checks nor
// changes anything that the log shows. Only stories list these.
func (s Step) isOtherCommand() bool { return s.Run == nil && s.Change == nil && !s.Unseen }

// Add adds a step to the trail.
func (t *Trail) Add(s Step) {
	switch {
	case s.Run != nil:
		t.Run(s.Run)
	case s.Unseen:
		t.Unseen()
	case s.Change == nil:
	case s.Change.How == event.ChangeRestored:
		t.Restore()
	default:
		t.Change()
	}
}

// instant orders the calls of a session and of its sub-agents. A sub-agent's
// call has the place n of the call that started the sub-agent.
type instant struct {
	time int64
	n    int
}

func (a instant) compare(b instant) int {
	return cmp.Or(cmp.Compare(a.time, b.time), cmp.Compare(a.n, b.n))
}

// clock gives the instants of one log's positions. A machine's clock can step
// back, and the order of a log does not.
type clock struct {
	calls []session.Call
	now   int64
}

// at takes positions in their order.
func (c *clock) at(pos producer.Pos) instant {
	for len(c.calls) > 0 && c.calls[0].Pos.N <= pos.N {
		c.now = max(c.now, c.calls[0].Pos.Time)
		c.calls = c.calls[1:]
	}
	return instant{max(c.now, pos.Time), pos.N}
}

// Steps returns the runs and changes of a session and of its sub-agents, in
// order. Those that a fork copied from its parent are among them.
func Steps(l *producer.Log) []Step { return slices.DeleteFunc(allSteps(l), Step.isOtherCommand) }

func allSteps(l *producer.Log) []Step {
	calls := session.Of(l).Calls
	helpers := subagentsOf(l)
	var steps []Step
	own := clock{calls: calls}
	for i := range calls {
		c := &calls[i]
		step := Step{Log: l, Call: c, At: l.Ref(c.Pos), when: own.at(c.Pos)}
		if c.Action == event.ActionDelegate && c.Outcome != event.Refused && lacksLog(calls[i:], helpers) {
			step.Unseen = true
			steps = append(steps, step)
		}
		steps = appendSteps(steps, step)
	}
	steps = withoutStashedPasses(steps, session.Of(l))
	pluginRuns := session.PluginRunsOf(l)
	ofPlugins := clock{calls: calls}
	for i := range pluginRuns {
		steps = appendSteps(steps, Step{Log: l, Call: &pluginRuns[i], when: ofPlugins.at(pluginRuns[i].Pos)})
	}
	ofHelpers := clock{calls: calls}
	for _, h := range helpers {
		start := ofHelpers.at(producer.Pos{N: h.n})
		for _, step := range allSteps(h.log) {
			if step.Own() {
				step.when = instant{max(step.when.time, start.time), h.n}
				steps = append(steps, step)
			}
		}
	}
	if len(pluginRuns)+len(helpers) > 0 {
		slices.SortStableFunc(steps, func(a, b Step) int { return a.when.compare(b.when) })
	}
	return steps
}

// appendSteps appends the changes and runs of a step's call, in the order of its command line.
func appendSteps(steps []Step, call Step) []Step {
	c, first := call.Call, len(steps)
	for i := range c.Changed {
		step := call
		if c.Made(&c.Changed[i]) {
			step.Change = &c.Changed[i]
			steps = append(steps, step)
		}
	}
	for _, run := range c.Runs {
		steps = append(steps, call.withRun(run))
	}
	if len(steps) == first && c.Action == event.ActionShell {
		return append(steps, call)
	}
	slices.SortStableFunc(steps[first:], func(a, b Step) int { return cmp.Compare(a.order(), b.order()) })
	return steps
}

func (s Step) order() int {
	if s.Run != nil {
		return s.Run.Step
	}
	return s.Change.Step
}

// withRun returns the step as one check of its call.
func (s Step) withRun(check event.Run) Step {
	c := s.Call
	s.At = s.Log.Ref(cmp.Or(c.End, c.Pos))
	run := ledger.NewRun(c.Command, check, s.At)
	run.Shell, run.Output, run.Exit = c.Shell, c.Output, c.Code
	if c.Exit.Set {
		run.Exit = strconv.FormatInt(c.Exit.N, 10)
	}
	s.Run = &run
	return s
}

// helper is a sub-agent, and the place in its parent's stream that started it.
type helper struct {
	log *producer.Log
	n   int
}

// subagentsOf returns the log's sub-agents in the order of their starts, with
// those that the part which it copied from its parent had started.
func subagentsOf(l *producer.Log) []helper {
	helpers := inheritedSubagents(l)
	for _, child := range l.Children {
		if session.IsSubagent(child) {
			pos, _ := session.StartedAt(child)
			helpers = append(helpers, helper{child, pos.N})
		}
	}
	slices.SortStableFunc(helpers, func(a, b helper) int { return cmp.Compare(a.n, b.n) })
	return helpers
}

func inheritedSubagents(l *producer.Log) []helper {
	if l.Parent == nil || session.IsSubagent(l) {
		return nil
	}
	copied := map[string]int{}
	for _, c := range session.Of(l).Calls {
		if c.Action == event.ActionDelegate && !c.Own(l) {
			copied[c.ID] = c.Pos.N
		}
	}
	if len(copied) == 0 {
		return nil
	}
	var helpers []helper
	for _, h := range subagentsOf(l.Parent) {
		starts := session.Of(l.Parent).Between(0, h.n)
		if len(starts) > 0 && copied[starts[len(starts)-1].ID] != 0 {
			helpers = append(helpers, helper{h.log, copied[starts[len(starts)-1].ID]})
		}
	}
	return helpers
}

// lacksLog reports whether nothing shows what the sub-agent of the first of the calls did.
func lacksLog(calls []session.Call, helpers []helper) bool {
	start := &calls[0]
	i, _ := slices.BinarySearchFunc(helpers, start.Pos.N, func(h helper, n int) int { return cmp.Compare(h.n, n) })
	if i < len(helpers) && helpers[i].n <= max(start.End.N, start.Pos.N) {
		return false
	}
	for _, c := range calls[1:] {
		if c.Pos.N >= start.End.N {
			break
		}
		if c.Lane != "" {
			return false
		}
	}
	return true
}

// RunsOf returns the steps of a log in which a command ran, whatever wrapped
// it. A command that is no known check counts too, by its exit status.
func RunsOf(l *producer.Log, command string) []Step {
	own := []producer.Check{{Command: command, Grade: string(event.CheckProbe)}}
	isRun := checks.RunsOf(command)
	program := shell.Program(shell.First(strings.Fields(command)))
	var found []Step
	for _, step := range allSteps(l) {
		switch c := step.Call; {
		case step.Run != nil && isRun(step.Run.Check):
			found = append(found, step)
		case step.isOtherCommand() && strings.Contains(c.Command, program):
			for _, run := range checks.Find(shell.Parse(c.Shell, c.Command), own).Runs(c.Outcome, c.Exit, checks.Report{}) {
				if isRun(run.Check) {
					found = append(found, step.withRun(run))
				}
			}
		}
	}
	return found
}
