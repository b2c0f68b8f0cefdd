package codex

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/tdewolff/parse/v2/js"

	"clearai/ingest/event"
)

// script is a call of the tool exec: JavaScript that calls other tools. Its own
// outcome says nothing about theirs. Paginated logs record each inner command;
// in the others, they are read from the source and matched to what it printed.
type script struct {
	body    []js.IStmt
	steps   []step
	printed []string
	// itemised says that the log has records of its commands.
	itemised bool
}

// scriptReport reads the output of a script, or of a wait for it.
func (r *reader) scriptReport(c *call, texts []string) report {
	p := report{text: strings.Join(texts, "\n")}
	if len(texts) > 0 {
		if _, first, _ := strings.Cut(texts[0], "\nOutput:\n"); first != "" {
			c.script.printed = append(c.script.printed, first)
		}
		c.script.printed = append(c.script.printed, texts[1:]...)
	}
	if rest, ok := strings.CutPrefix(p.text, "Script running with cell ID "); ok {
		cell, _, _ := strings.Cut(rest, "\n")
		p.Outcome = event.Running
		r.cells[strings.Clone(strings.TrimSpace(cell))] = c
		if !c.script.itemised && !r.paginated {
			r.announceUpToPatch(c) // other calls may come before its end, or no end at all
		}
		return p
	}
	switch {
	case strings.HasPrefix(p.text, "Script completed"):
		p.Outcome = event.Succeeded
	case strings.HasPrefix(p.text, "Script failed"):
		p.Outcome = event.Failed
	}
	if !c.script.itemised {
		r.answerSteps(c, p.Outcome == event.Succeeded)
	}
	c.script.body, c.script.steps, c.script.printed = nil, nil, nil
	if r.script == c {
		r.script = nil
	}
	return p
}

// answerSteps gives each command of a script its result. Where it is not certain
// which of the printed results is its own, the outcome is unknown.
// A patch that has no record is taken from the source, if the script completed.
func (r *reader) answerSteps(parent *call, completed bool) {
	s := parent.script
	reports := s.reports(completed)
	for i := range s.steps {
		st := &s.steps[i]
		if st.tool == "apply_patch" {
			if completed && !st.applied && st.patch != "" {
				c := &event.Call{ID: st.id(parent), Tool: st.tool, Parent: parent.id}
				setPatch(c, st.patch)
				r.answer(r.begin(c), report{Result: event.Result{Outcome: event.Succeeded}}, nil)
			}
			continue
		}
		if st.tool != "write_stdin" {
			if c := r.announce(parent, st); c != nil {
				st.process = reports[i].process
				r.answer(c, reports[i], nil)
			}
			continue
		}
		if st.follows != nil {
			st.process = st.follows.process
		}
		if reports[i].Outcome == "" {
			r.glimpsed(st.process, reports[i].text)
		} else {
			r.polled(st.process, reports[i])
		}
	}
}

// reports returns one report for each step.
func (s *script) reports(completed bool) []report {
	var commands []int
	for i, st := range s.steps {
		if st.tool != "apply_patch" {
			commands = append(commands, i)
		}
	}
	if len(commands) == 0 {
		return nil
	}
	texts, thrown := s.printed, ""
	if last := len(texts) - 1; !completed && last >= 0 && strings.HasPrefix(unwarned(texts[last]), scriptError) {
		texts, thrown = texts[:last], unwarned(texts[last])[len(scriptError):]
	}
	var found findings
	prints, traced := trace(s.body, s.steps)
	if !traced || !found.pair(prints, texts, completed) {
		found = nil
	}
	reports := found.reports(len(s.steps))
	if only := &reports[commands[0]]; len(commands) == 1 && only.Outcome == "" {
		// A lone command needs no pairing, but its output is not its status.
		if printed := printedReports(texts); len(printed) == 1 && len(found) == 0 {
			*only = printed[0]
		} else if only.text == "" {
			only.text = strings.TrimSpace(strings.Join(s.printed, "\n"))
		}
	}
	// A tool throws its result when it fails, and that ends the script.
	open := slices.DeleteFunc(commands, func(i int) bool { return reports[i].Outcome != "" })
	if p := printedReports([]string{thrown}); len(open) == 1 && len(p) == 1 {
		reports[open[0]] = p[0]
	}
	return reports
}

func (st *step) id(parent *call) string { return parent.id + "#" + strconv.Itoa(st.offset) }

// printedReports returns the texts that are a command's whole result.
func printedReports(printed []string) []report {
	var reports []report
	for _, text := range printed {
		if p := parseOutput("exec_command", unwarned(text)); p.Exit.Set || p.process != "" || p.Code != "" {
			reports = append(reports, p)
		}
	}
	return reports
}

// announce emits the call of a step once. It returns nil for a step whose
// command the script computes.
func (r *reader) announce(parent *call, st *step) *call {
	if st.call == nil && st.command != "" {
		c := &event.Call{
			ID: st.id(parent), Tool: st.tool, Action: event.ActionShell,
			Parent: parent.id, Shell: cmp.Or(shellNamed(st.shell), r.shell), Dir: st.dir,
		}
		setCommandLine(c, st.command)
		st.call = r.begin(c)
	}
	return st.call
}

func (r *reader) begin(c *event.Call) *call {
	pending := &call{id: c.ID, tool: c.Tool, action: c.Action, nested: c.Parent != ""}
	r.calls[c.ID] = pending
	r.Emit(&event.Event{Kind: event.KindCall, Call: c})
	return pending
}

// unannounced emits a command or a patch that only a structured record shows:
// one of a script's, or one that the person ran. The model did not call it, so
// it is not counted either way.
func (r *reader) unannounced(c *event.Call, p report) {
	c.Parent = "host"
	if parent := r.script; parent != nil {
		s := parent.script
		c.Parent = parent.id
		if c.ID == parent.id {
			c.ID += "#" + digest(c.Command, strconv.Itoa(r.Line))
		}
		if c.Tool != "apply_patch" {
			s.itemised = true
			if announced := s.awaiting(c.Command); announced != nil {
				r.answer(announced, p, nil)
				return
			}
		} else if !s.itemised {
			r.announceBeforePatch(parent)
		}
	}
	r.answer(r.begin(c), p, nil)
}

// awaiting returns the call of this command that was emitted and has no result.
func (s *script) awaiting(command string) *call {
	for _, st := range s.steps {
		if st.call != nil && st.call.outcome == "" && st.command == command {
			return st.call
		}
	}
	return nil
}

// announceBeforePatch keeps the order of a script that checks and then edits,
// although its commands get their results only when it ends.
func (r *reader) announceBeforePatch(parent *call) {
	if slices.ContainsFunc(parent.script.steps, func(st step) bool { return st.isPending() }) {
		r.announceUpToPatch(parent).applied = true
	}
}

// isPending reports whether a step is a patch that the log has not reported.
func (st *step) isPending() bool { return st.tool == "apply_patch" && !st.applied }

// announceUpToPatch emits the commands before the next patch, and returns that, if any.
func (r *reader) announceUpToPatch(parent *call) *step {
	for i := range parent.script.steps {
		st := &parent.script.steps[i]
		if st.isPending() {
			return st
		}
		r.announce(parent, st)
	}
	return nil
}
