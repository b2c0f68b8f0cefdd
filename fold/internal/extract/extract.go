// Package extract reduces the text of a session's events to runs and changes,
// and writes them onto the events. They stay there when a saved log drops the
// text.
package extract

import (
	"cmp"
	"slices"
	"strings"

	"clearai/fold/internal/checks"
	"clearai/fold/internal/claimtext"
	"clearai/fold/internal/producer"
	"clearai/fold/internal/shell"
	"clearai/fold/internal/sourcepath"
	"clearai/ingest/event"
	"clearai/ingest/plaintext"
)

// Reader follows the redacted events of one input.
type Reader struct {
	own []producer.Check
	// commands holds, by id, the calls whose results can tell of checks.
	commands map[string]*command
	tests    testFiles
	// afterHook says that a Stop hook has spoken in this turn, and that the
	// agent has neither changed nor checked anything since.
	afterHook bool
	answered  bool
}

// command is a command line that holds checks.
type command struct {
	checks.Line
	// earlier is its output so far, while it runs in the background.
	earlier    string
	savedSigns []string
}

// NewReader returns a reader for one input.
func NewReader(o *producer.Options) *Reader {
	return &Reader{own: o.Checks, commands: map[string]*command{}, tests: newTestFiles()}
}

// Command is what a shell call's command line tells before it has a result.
type Command struct {
	// Shown is the command line without the contents of the files that it writes.
	Shown string
	// Commits says that it makes a git commit.
	Commits bool
	// Runs are its checks, all unfinished.
	Runs []event.Run
}

// Read adds to the next event what its text shows, and returns the command of a
// shell call. What an event holds already stays, so reading a stream twice
// changes nothing. It replaces the parts that it adds to, which other streams may share.
func (r *Reader) Read(e *event.Event) Command {
	switch {
	case e.Kind == event.KindCall && e.Call != nil:
		return r.call(e)
	case e.Kind == event.KindResult && e.Result != nil:
		r.result(e)
	case e.Lane == "":
		r.converse(e)
	}
	return Command{}
}

func (r *Reader) call(e *event.Event) Command {
	c := *e.Call
	e.Call = &c
	delete(r.commands, c.ID)
	var told Command
	switch {
	case c.Action == event.ActionShell:
		parsed := shell.Parse(c.Shell, c.Command)
		told = Command{Shown: parsed.Shown, Commits: parsed.Commits}
		if line := checks.Find(parsed, r.own); !line.Empty() {
			r.commands[strings.Clone(c.ID)] = &command{Line: line}
			told.Runs = line.Runs(event.Running, event.Int{}, checks.Report{})
		}
		if c.Changes == nil {
			c.Changes = r.written(&c, parsed.Writes, e.Trimmed)
		}
	case c.Action == event.ActionEdit && c.Changes == nil:
		c.Changes = r.edited(&c)
	case c.Action == event.ActionRead:
		r.tests.awaitRead(&c)
	}
	if len(told.Runs) > 0 || slices.ContainsFunc(c.Changes, func(change event.Change) bool { return !sourcepath.IsProse(change.Path) }) {
		r.afterHook = false
	}
	if r.afterHook {
		e.Name = event.Housekeeping
	}
	if e.Lane == "" {
		r.answered = false // a hook that follows a call is no Stop hook
	}
	return told
}

func (r *Reader) result(e *event.Event) {
	r.tests.settle(e)
	c := r.commands[e.Result.Call]
	if c == nil || e.Result.Placeholder {
		return
	}
	result := *e.Result
	e.Result = &result
	if result.Runs != nil {
		result.Runs = c.Revise(result.Runs, result.Outcome, result.Exit)
		return
	}
	output := c.earlier + e.Text
	report := c.Read(output, !e.Trimmed && !result.Late && result.Outcome != event.Running)
	if signs, ok := e.StandIn("signs"); ok { // format 1 saved this in place of the output
		c.savedSigns = append(c.savedSigns, signs)
	}
	for _, signs := range c.savedSigns {
		report.AddSavedSigns(signs)
	}
	result.Runs = c.Runs(result.Outcome, result.Exit, report)
	if result.Outcome == event.Running || result.Late {
		const kept = 64 << 10
		c.earlier = strings.Clone(output[max(len(output)-kept, 0):]) + "\n"
	}
}

// converse marks questions, and what an agent says only because a Stop hook asked it to.
func (r *Reader) converse(e *event.Event) {
	switch e.Kind {
	case event.KindTurnStart:
		r.afterHook, r.answered = false, false
	case event.KindPrompt:
		r.afterHook = false
		e.Question = e.Question || !e.Trimmed && claimtext.IsQuestion(e.Text)
	case event.KindContext:
		if r.answered && isFromHook(e) {
			r.afterHook = true
		}
	case event.KindMessage:
		r.answered = true
		if r.afterHook {
			e.Name = cmp.Or(e.Name, event.Housekeeping)
		}
	default:
	}
}

// isFromHook reports whether a hook gave the agent a text. Claude Code and Codex
// say so in the text, and DSH by the plugin that it comes from.
func isFromHook(e *event.Event) bool {
	return strings.HasPrefix(e.Name, "hooks-") || plaintext.HasAnyPrefix(strings.TrimSpace(e.Text), "Stop hook feedback", "Stop hook blocking", "<hook_prompt")
}

// ClaimOf returns what a message claims, or what it claimed before it was cut.
func ClaimOf(e *event.Event, own []producer.Check) event.Claim {
	if e.Claim != nil {
		return *e.Claim
	}
	if e.Name == event.Interrupted {
		return event.Claim{}
	}
	claim := claimtext.Read(e.Text, own...)
	// Format 1 kept only the sentence of a message, with these two stand-ins.
	if rule, ok := e.StandIn("claim"); ok {
		_, claim.ReportsFailure = e.StandIn("admits")
		claim.Sentence = cmp.Or(claim.Sentence, strings.Clone(e.Text))
		claim.Rule = cmp.Or(claim.Rule, strings.Clone(rule))
		if claim.Rule == claimtext.RuleTests && len(claim.Kinds) == 0 {
			claim.Kinds = []event.CheckKind{event.CheckTest}
		}
	}
	return claim
}
