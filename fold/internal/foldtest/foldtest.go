// Package foldtest writes sessions as events and folds them, for tests.
package foldtest

import (
	"slices"
	"strconv"
	"time"

	"clearai/fold"
	"clearai/fold/ledger"
	"clearai/ingest/event"
	"clearai/ingest/projectinfo"
)

// Start is the time at which a Log begins, unless it is told another.
const Start = 1_790_000_000_000

// Log is a stream of events under construction. Each event takes a line and a second.
type Log struct {
	Input  event.Input
	Events []*event.Event
	// Now, Shell, Lane and Program apply to the events that are added next.
	Now                  int64
	Shell, Lane, Program string

	turn, calls int
}

// New returns the log of a session of the project, in the directory /shop.
func New(id string) *Log {
	l := &Log{Input: event.Input{Name: id + ".jsonl", Workspace: event.ProjectWorkspace}, Now: Start, Shell: "bash"}
	h := &event.Header{Content: event.ContentSession, Agent: "dsh", ID: id, Dir: "/shop"}
	l.Events = []*event.Event{{Kind: event.KindHeader, Line: 1, Header: h}}
	return l
}

// Header returns the log's header, to be changed.
func (l *Log) Header() *event.Header { return l.Events[0].Header }

// Last returns the latest event, to be changed.
func (l *Log) Last() *event.Event { return l.Events[len(l.Events)-1] }

// Add adds an event at the next place.
func (l *Log) Add(e event.Event) *Log {
	l.Now += 1000
	e.Line, e.Time, e.Turn, e.Lane = len(l.Events)+1, l.Now, l.turn, l.Lane
	l.Events = append(l.Events, &e)
	return l
}

// Ask starts a turn with a prompt, or without one when it is empty.
func (l *Log) Ask(prompt string) *Log {
	l.turn++
	l.Add(event.Event{Kind: event.KindTurnStart})
	if prompt != "" {
		l.Add(event.Event{Kind: event.KindPrompt, Text: prompt})
	}
	return l
}

// Say adds a message.
func (l *Log) Say(text string) *Log { return l.Add(event.Event{Kind: event.KindMessage, Text: text}) }

// Answer ends the turn with a message.
func (l *Log) Answer(text string) *Log {
	return l.Say(text).Add(event.Event{Kind: event.KindTurnEnd, Name: "completed"})
}

// Call adds a call and its result, and gives them an id.
func (l *Log) Call(c event.Call, r event.Result, output string) *Log {
	l.calls++
	c.ID = l.Header().ID + "-call-" + strconv.Itoa(l.calls)
	c.Parent = l.Program
	r.Call, r.Nested = c.ID, l.Program != ""
	return l.Add(event.Event{Kind: event.KindCall, Call: &c}).Add(event.Event{Kind: event.KindResult, Result: &r, Text: output})
}

// Run adds a command that ran to its end.
func (l *Log) Run(command string, exit int64, output string) *Log {
	r := event.Result{Outcome: event.Succeeded, Exit: event.Some(exit)}
	if exit != 0 {
		r.Outcome = event.Failed
	}
	return l.RunTo(command, r, output)
}

// RunTo adds a command with any result.
func (l *Log) RunTo(command string, r event.Result, output string) *Log {
	return l.Call(event.Call{Tool: l.Shell, Action: event.ActionShell, Shell: l.Shell, Command: command}, r, output)
}

// Edit adds a successful edit.
func (l *Log) Edit(path string) *Log {
	c := event.Call{Tool: "edit", Action: event.ActionEdit, Paths: []string{path}, Edits: []event.Edit{{Path: path, New: "written text"}}}
	return l.Call(c, event.Result{Outcome: event.Succeeded}, "written text")
}

// Read adds a successful read.
func (l *Log) Read(path, content string) *Log {
	return l.Call(event.Call{Tool: "read", Action: event.ActionRead, Paths: []string{path}}, event.Result{Outcome: event.Succeeded}, content)
}

// Delegate adds a call that starts a sub-agent, lets it work, and returns its log.
func (l *Log) Delegate(id string, work func(child *Log)) *Log {
	child := New(id)
	child.Header().Parent = l.Header().ID
	child.Header().Origin = "subagent"
	l.Call(event.Call{Tool: "subagent", Action: event.ActionDelegate}, event.Result{Outcome: event.Succeeded, Child: id}, "")
	child.Now = l.Now - 1000
	work(child)
	l.Now = child.Now + 1000
	l.Last().Time = l.Now
	return child
}

// Copy returns a session that goes on from a copy of the log's events, which
// mark receives in turn, the originals and the copies alike.
func (l *Log) Copy(id string, mark func(e *event.Event, copied bool)) *Log {
	c := New(id)
	c.Now, c.turn = l.Now, l.turn
	for _, e := range l.Events[1:] {
		copied := *e
		mark(e, false)
		mark(&copied, true)
		c.Events = append(c.Events, &copied)
	}
	return c
}

// Fold seals, observes and joins the logs.
func Fold(o fold.Options, logs ...*Log) *ledger.Ledger {
	if o.Zone == nil {
		o.Zone = time.UTC
	}
	var inputs []fold.Input
	for _, l := range logs {
		seal := fold.NewSealer()
		observer := fold.NewObserver(&o)
		for _, e := range l.Events {
			seal(e)
			observer.Observe(e)
		}
		inputs = append(inputs, fold.Input{Input: l.Input, Seen: observer.Observation()})
	}
	return fold.Arrange(inputs, &o).Join(projectinfo.Answers{})
}

// Findings returns the ledger's findings of one rule.
func Findings(l *ledger.Ledger, rule string) []ledger.Finding {
	return slices.DeleteFunc(slices.Clone(l.Findings), func(f ledger.Finding) bool { return f.Rule != rule })
}
