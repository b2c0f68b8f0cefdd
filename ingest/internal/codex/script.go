package codex

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"clearai/ingest/event"
	"clearai/ingest/internal/talk"
)

// script is a call of the tool exec: JavaScript that calls other tools. Its own
// outcome says nothing about theirs. Paginated logs record each inner command;
// in the others, they are read from the source and matched to what it printed.
type script struct {
	steps   []step
	printed []string
	// itemised says that the log has records of its commands.
	itemised bool
}

// scriptReport reads the output of a script, or of a wait for it.
func (r *reader) scriptReport(c *call, texts []string) report {
	p := report{text: strings.Join(texts, "\n")}
	if len(texts) > 0 {
		_, first, _ := strings.Cut(texts[0], "\nOutput:\n")
		c.script.printed = append(append(c.script.printed, first), texts[1:]...)
	}
	if cell := talk.NumberAfter(p.text[:min(len(p.text), 60)], "Script running with cell ID "); cell.Set {
		p.Outcome, r.cells[strconv.FormatInt(cell.N, 10)] = event.Running, c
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
	c.script.steps, c.script.printed = nil, nil
	if r.script == c {
		r.script = nil
	}
	return p
}

// answerSteps gives each command of a script its result. Results are matched
// only when the script printed exactly one for each; else the outcome is unknown.
// A patch that has no record is taken from the source, if the script completed.
func (r *reader) answerSteps(parent *call, completed bool) {
	s := parent.script
	reports := s.reports()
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
		if st.tool == "write_stdin" {
			r.polled(st.process, reports[0])
		} else if c := r.announce(parent, st); c != nil {
			r.answer(c, reports[0], nil)
		}
		reports = reports[1:]
	}
}

// reports returns one report for each step that is no patch.
func (s *script) reports() []report {
	commands := 0
	for _, st := range s.steps {
		if st.tool != "apply_patch" {
			commands++
		}
	}
	if printed := printedReports(s.printed); len(printed) == commands {
		return printed
	}
	reports := make([]report, commands)
	if commands == 1 {
		reports[0].text = strings.TrimSpace(strings.Join(s.printed, "\n"))
	}
	return reports
}

func (st *step) id(parent *call) string { return parent.id + "#" + strconv.Itoa(st.offset) }

func printedReports(printed []string) []report {
	var reports []report
	for _, text := range printed {
		if strings.HasPrefix(text, "Warning: truncated output") {
			_, text, _ = strings.Cut(text, "\n\n")
		}
		if p := parseOutput("exec_command", strings.TrimPrefix(text, "Script error:\n")); p.Exit.Set || p.process != "" || p.Code != "" {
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
		if c.Parent = parent.id; c.ID == parent.id {
			c.ID += "#" + digest(c.Command, strconv.Itoa(r.Line))
		}
		if c.Tool != "apply_patch" {
			s.itemised = true
		} else if !s.itemised {
			r.announceBeforePatch(parent)
		}
	}
	r.answer(r.begin(c), p, nil)
}

// announceBeforePatch keeps the order of a script that checks and then edits,
// although its commands get their results only when it ends.
func (r *reader) announceBeforePatch(parent *call) {
	steps := parent.script.steps
	next := slices.IndexFunc(steps, func(st step) bool { return st.tool == "apply_patch" && !st.applied })
	for i := range next {
		r.announce(parent, &steps[i])
	}
	if next >= 0 {
		steps[next].applied = true
	}
}
