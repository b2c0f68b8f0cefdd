package session

import (
	"strings"

	"clearai/fold/ledger"
	"clearai/ingest/event"
)

// counter is a set of the counts that an event adds to.
type counter uint16

const (
	countTurn counter = 1 << iota
	countPrompt
	countCall
	countResult
	countError
	countNested
	countNestedError
	countFailedCommand
	countCompaction
	countManual
	countRetry
)

// when returns c if the condition holds, and else nothing.
func (c counter) when(condition bool) counter {
	if condition {
		return c
	}
	return 0
}

// counted says which counts an event adds to. For a result, call is the call
// that it answers, if the log has it.
func counted(e *event.Event, call *Call) counter {
	switch e.Kind {
	case event.KindTurnStart:
		return countTurn.when(e.Name != event.Delegated && e.Lane == "")
	case event.KindPrompt:
		return countPrompt.when(e.Lane == "")
	case event.KindCall:
		return countCall.when(e.Call != nil && e.Call.Parent == "" && !e.Call.Hosted)
	case event.KindResult:
		return countedResult(e.Result, call)
	case event.KindCompaction:
		return countCompaction | countManual.when(e.Name == event.Manual)
	case event.KindRetry:
		return countRetry
	default:
		return 0
	}
}

func countedResult(r *event.Result, call *Call) counter {
	if r == nil || r.Late {
		return 0
	}
	c := countFailedCommand.when(call != nil && call.Action == event.ActionShell && commandFailed(r))
	if r.Nested {
		return c | countNested | countNestedError.when(r.IsError)
	}
	return c | countResult | countError.when(r.IsError)
}

// commandFailed reports whether a command ran and exited non-zero or was
// killed, by a signal or for taking too long.
func commandFailed(r *event.Result) bool {
	if r.Placeholder || r.Outcome == event.Succeeded {
		return false
	}
	return r.Outcome == event.Failed || r.Exit.N != 0 || strings.HasPrefix(r.Code, "SIG") || r.Code == "timeout" && !r.IsError
}

func (t Tick) addTo(c *ledger.Counts) {
	for bit, n := range []*int{
		&c.Turns, &c.Prompts, &c.ToolCalls, &c.ToolResults, &c.ToolErrors, &c.NestedCalls,
		&c.NestedErrors, &c.FailedCommands, &c.Compactions, &c.ManualCompactions, &c.Retries,
	} {
		*n += int(t.Counts >> bit & 1)
	}
}

func (u Usage) addTo(c *ledger.Counts) {
	c.InputTokens += u.Input
	c.OutputTokens += u.Output
	c.CacheReadTokens += u.CacheRead
	c.CacheWriteTokens += u.CacheWrite
}
