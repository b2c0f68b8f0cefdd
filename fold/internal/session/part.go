// Package session folds what every agent's log has in common: turns, tool
// calls and tokens, the requests that a person made, and how the work went.
//
// Other producers read turns and calls from a log's Part instead of observing
// them again.
package session

import (
	"encoding/gob"
	"path"
	"slices"
	"sort"
	"strings"

	"clearai/fold/internal/producer"
	"clearai/fold/internal/sourcepath"
	"clearai/fold/ledger"
	"clearai/ingest/event"
)

func init() {
	gob.Register(&Part{})
	gob.Register(&PluginRuns{})
}

// PluginRuns is the part in which a plugin offers the checks that it ran itself.
type PluginRuns struct{ Calls []Call }

// PluginRunsOf returns the checks that plugins ran in a session.
func PluginRunsOf(l *producer.Log) []Call {
	if runs := producer.PartOf[PluginRuns](l); runs != nil {
		return runs.Calls
	}
	return nil
}

// Part is what one session's log records. Every list is in the log's order.
type Part struct {
	Title  string
	Label  string // what a sub-agent was started for
	Models []string
	// Settings are the permissions that the session began with.
	Settings []ledger.Detail
	// Turns are the session's own: not those of a Lane, nor inherited ones.
	Turns []Turn
	// Calls include those of lanes and programs, and inherited ones; see Own.
	Calls   []Call
	Notes   []Note
	Ticks   []Tick
	Usages  []Usage
	Unknown []ledger.Tally
	// Inherits says that the log itself marks a prefix as inherited.
	Inherits bool
}

// Turn is one run of the agent.
type Turn struct {
	Pos    producer.Pos // its start
	Number int
	// Implicit marks a turn whose start the log does not hold.
	Implicit  bool
	Withdrawn bool
	Prompts   []Prompt
	Answer    string // an excerpt of the final answer
	AnswerAt  producer.Pos
	Asks      bool   // the final answer ends with a question
	Ended     string // the reason; empty while it is open
	Last      producer.Pos
	Calls     int
}

// Prompt is something that the agent was told in a turn.
type Prompt struct {
	Pos    producer.Pos
	ID     string
	Text   string // an excerpt
	Title  string
	Intent Intent
}

// Call is a tool call with its result.
type Call struct {
	Pos       producer.Pos
	ID        string
	Tool      string
	Action    event.Action
	Lane      string
	Nested    bool // a program made it
	Inherited bool
	// ByPlugin marks one of PluginRuns. The plugin reports its failure itself.
	ByPlugin bool
	// Housekeeping says that only a Stop hook asked for it.
	Housekeeping bool
	// Paths are the files that it reads or edits, with forward slashes, and
	// relative to the session's directory where they lie inside it.
	Paths []string
	// Digest is equal for calls that run the same command or read the same
	// part of a file.
	Digest string

	Command string // an excerpt, without the contents of the files that it writes
	Shell   string
	// Changed is what it does to files if it takes effect; see Made. The paths are like Paths.
	Changed []event.Change
	// Runs are the checks of its command, and Output is an excerpt of what those printed.
	Runs   []event.Run
	Output string
	// Commits are the hashes that git printed, for a command that MakesCommit.
	MakesCommit bool
	Commits     []string

	// End is the place of the result that settled it; End.N is 0 without one.
	End producer.Pos
	// Outcome is empty without a result. A placeholder's is Unknown.
	Outcome event.Outcome
	IsError bool
	Code    string
	Exit    event.Int
	Child   string
	Size    event.Size
}

// Made reports whether one of the call's changes took effect. In a command line
// that did not succeed, it did if a check after it was reached.
func (c *Call) Made(change *event.Change) bool {
	isLater := func(run event.Run) bool { return run.Step > change.Step }
	return c.Outcome == event.Succeeded || c.Outcome != "" && c.Outcome != event.Refused && slices.ContainsFunc(c.Runs, isLater)
}

// Changes returns the paths that the call changed: with an edit tool, or by a
// plain shell write to a file that is not temporary.
func (c *Call) Changes() []string {
	var paths []string
	for i, change := range c.Changed {
		isPlain := path.Ext(change.Path) != "" && !sourcepath.IsTemporary(change.Path) && change.How != event.ChangeCaptured && !strings.ContainsAny(change.Path, "*?")
		if (c.Action == event.ActionEdit || isPlain && change.Path != ".") && c.Made(&c.Changed[i]) && !slices.Contains(paths, change.Path) {
			paths = append(paths, change.Path)
		}
	}
	return paths
}

// Own reports whether the call is counted in l, and not in another log.
func (c *Call) Own(l *producer.Log) bool { return !c.Inherited && !l.Repeated[c.Pos.N] }

// Note is a record of state that attaches to a request: a todo list, a goal,
// an approval, a setting, a delivery or a child session.
type Note struct {
	Pos            producer.Pos
	Kind           event.Kind
	ID, Name, Text string
	Approval       event.Approval
	Todos          []event.Todo
	Files          []event.File
}

// Tick is an event that adds one to some of the counts.
type Tick struct {
	N      int
	Time   int64
	Counts counter
}

// Usage is the last usage of one model response.
type Usage struct {
	N                                    int
	Time                                 int64
	Input, Output, CacheRead, CacheWrite int64
	Model                                string
}

// Of returns the log's part; an empty one for a log that is no session.
func Of(l *producer.Log) *Part {
	if p := producer.PartOf[Part](l); p != nil {
		return p
	}
	return &Part{}
}

// TurnAt returns the index of the last turn that starts at or before the
// place n of the stream, or -1.
func (p *Part) TurnAt(n int) int {
	return sort.Search(len(p.Turns), func(i int) bool { return p.Turns[i].Pos.N > n }) - 1
}

// Index returns the ledger's sessions by their key, which is also Log.Key.
func Index(b *producer.Builder) map[string]*ledger.Session {
	index := make(map[string]*ledger.Session, len(b.Sessions))
	for i := range b.Sessions {
		index[b.Sessions[i].Key] = &b.Sessions[i]
	}
	return index
}

// TurnOf returns the last turn of s that starts at or before a line of its
// log, or nil. Its Task is the request that the line belongs to.
func TurnOf(s *ledger.Session, line int) *ledger.Turn {
	i := sort.Search(len(s.History), func(i int) bool { return s.History[i].At.Line > line })
	if i == 0 {
		return nil
	}
	return &s.History[i-1]
}

// IsSubagent reports whether another agent started the log's session.
func IsSubagent(l *producer.Log) bool { return l.Header.Origin == "subagent" }
