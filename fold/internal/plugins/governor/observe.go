package governor

import (
	"slices"
	"strings"

	"clearai/fold/internal/producer"
	"clearai/ingest/event"
)

// part is what one log holds of the governor.
type part struct {
	Records []record
	// Calls are those of other tools, from the first attempt on.
	Calls []call
}

// record is one of the governor's events. They are small and few, so they are
// kept whole.
type record struct {
	Type      string
	Data      []byte
	Seals     []event.Seal
	Pos       producer.Pos
	Inherited bool
}

// call is a tool call that may have outdated an attempt.
type call struct {
	Pos        producer.Pos
	Tool, Path string
	Action     event.Action
	// Changes says that it could change what the checks looked at.
	Changes bool
}

type observer struct {
	part
	attempted bool
	// waiting finds a call in Calls by its id, until it has a result.
	waiting map[string]int
}

func newObserver(*producer.Options) producer.Observer { return &observer{waiting: map[string]int{}} }

func (o *observer) Observe(e *event.Event, pos producer.Pos) {
	switch {
	case e.Record != nil && e.Record.Producer == event.ProducerGovernor:
		o.Records = append(o.Records, record{
			Type: strings.Clone(e.Record.Type), Data: slices.Clone(e.Record.Data), Seals: slices.Clone(e.Seals),
			Pos: pos, Inherited: e.Inherited,
		})
		o.attempted = o.attempted || e.Record.Type == typeAttempt
	case !o.attempted:
	case e.Call != nil && !isGovernorTool(e.Call.Tool):
		c := call{Pos: pos, Tool: producer.Excerpt(e.Call.Tool, 80), Action: e.Call.Action, Changes: canChange(e.Call)}
		if len(e.Call.Paths) > 0 {
			c.Path = producer.Excerpt(e.Call.Paths[0], 200)
		}
		o.waiting[strings.Clone(e.Call.ID)] = len(o.Calls)
		o.Calls = append(o.Calls, c)
	case e.Result != nil && !e.Result.Placeholder:
		if i, ok := o.waiting[e.Result.Call]; ok {
			c, outcome := &o.Calls[i], e.Result.Outcome
			c.Changes = c.Changes && outcome != event.Refused && (outcome != event.Failed || c.Action != event.ActionEdit)
			delete(o.waiting, e.Result.Call)
		}
	}
}

// canChange reports whether a call could change the workspace. A code-mode
// program is judged by the calls that it makes.
func canChange(c *event.Call) bool {
	switch c.Action {
	case event.ActionRead, event.ActionSearch, event.ActionWeb, event.ActionProgram:
		return false
	case event.ActionOther:
		return !slices.ContainsFunc(bookkeeping, func(word string) bool { return strings.Contains(c.Tool, word) }) ||
			strings.HasPrefix(c.Tool, "mcp__")
	}
	return true
}

// bookkeeping holds words from the names of tools that only talk or keep notes.
var bookkeeping = []string{"todo", "goal", "ask_user", "present", "skill", "plan_mode", "raven_task"}

func (o *observer) Part() any {
	if len(o.Records) == 0 {
		return nil
	}
	return &part{Records: o.Records, Calls: o.Calls}
}
