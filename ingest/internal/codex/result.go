package codex

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"clearai/ingest/event"
	"clearai/ingest/internal/jsonl"
)

// maxPolled bounds what is kept of a running command's output for its last result.
const maxPolled = 16 << 10

func (r *reader) output(v jsonl.Value) {
	id := v.Get("call_id").Str()
	c := r.calls[id]
	if c == nil {
		c = &call{id: id, action: event.ActionShell} // its call is lost; the output may still tell
	} else if c.outcome != "" {
		return // written twice, after a fault
	}
	r.share("result", id)
	texts, images := r.parts(v.Get("output"))
	text := strings.Join(texts, "\n")
	if len(texts) == 0 && v.Get("output").IsObject() {
		text = v.Get("output").Text()
	}
	waited := r.cells[c.cell]
	if !strings.HasPrefix(text, "Script ") {
		waited = nil // the wait was cut off, and the script goes on
	}
	var p report
	switch {
	case c.script != nil:
		p = r.scriptReport(c, texts)
	case waited != nil:
		p = r.scriptReport(waited, texts)
	case c.action == event.ActionShell || c.action == event.ActionEdit || c.action == event.ActionJob:
		p = parseOutput(c.tool, text)
	default:
		p = otherReport(c, text)
	}
	r.answer(c, p, images)
	if waited != nil && p.Outcome != event.Running {
		delete(r.cells, c.cell)
		r.late(waited, report{Result: p.Result})
	}
}

// otherReport reads the output of a tool that has no exit status.
func otherReport(c *call, text string) report {
	p := parseRefusal(c.tool, text)
	p.Outcome = cmp.Or(p.Outcome, event.Succeeded)
	if c.tool == "spawn_agent" {
		v, _ := jsonl.Parse([]byte(text))
		p.Child = v.Get("agent_id").Str()
	}
	return p
}

// answer emits a call's result, and what that says about a running command.
func (r *reader) answer(c *call, p report, images []event.Image) {
	if e := c.ended; e != nil && p.Outcome != event.Refused && p.Code == "" {
		// A poll that follows will report the exit, and is the one to count it.
		p.IsError = e.IsError && p.process == ""
		p.Outcome, p.Exit, p.Code, p.process = e.Outcome, e.Exit, e.Code, ""
	}
	result := p.Result
	result.Call = c.id
	result.Nested = c.nested
	result.Outcome = cmp.Or(p.Outcome, event.Unknown)
	c.outcome, c.ended = result.Outcome, nil
	if c.asked && (p.Code == "rejected" || p.Exit.Set || p.Outcome == event.Running) {
		decision := "allowed"
		if p.Code == "rejected" {
			decision = "rejected"
		}
		r.Emit(&event.Event{Kind: event.KindApproval, ID: c.id, Approval: &event.Approval{Tool: c.tool, Call: c.id, Outcome: decision}})
	}
	r.Emit(&event.Event{Kind: event.KindResult, Result: &result, Text: p.text, Images: images})
	if c.action == event.ActionShell && p.process != "" {
		r.processes[p.process] = c
	}
	r.polled(c.process, p)
}

// polled credits what a poll shows to the command that opened the session.
func (r *reader) polled(process string, p report) {
	command := r.processes[process]
	if command == nil || !p.Exit.Set && p.Outcome != event.Running {
		return
	}
	output := command.polled + p.text
	command.polled = strings.ToValidUTF8(strings.Clone(output[max(len(output)-maxPolled, 0):]), "")
	if p.Exit.Set {
		delete(r.processes, process)
		if command.outcome == event.Running {
			r.late(command, report{Result: p.Result, text: command.polled})
		}
		command.polled = ""
	}
}

// glimpsed credits a command with the output of a poll whose status the script
// did not print. No later poll may tell more, so the output is not held back.
func (r *reader) glimpsed(process, text string) {
	if command := r.processes[process]; command != nil && command.outcome == event.Running && text != "" {
		r.late(command, report{Result: event.Result{Outcome: event.Running}, text: command.polled + text})
		command.polled = ""
	}
}

func (r *reader) late(c *call, p report) {
	c.outcome = cmp.Or(p.Outcome, event.Unknown)
	r.Emit(&event.Event{Kind: event.KindResult, Text: p.text, Result: &event.Result{
		Call: c.id, Outcome: c.outcome, Exit: p.Exit, Code: p.Code, Nested: c.nested, Late: true,
	}})
}

// ended takes a structured record of how a call ended. It restates the call's
// output, which may come before or after it.
func (r *reader) ended(c *call, p report) {
	switch {
	case p.Outcome == "":
	case c.outcome == "":
		c.ended = &p.Result
	case c.outcome == event.Running:
		r.late(c, p)
	}
}

func (r *reader) commandEnded(id string, v jsonl.Value) {
	c := r.calls[id]
	if c != nil && c.script == nil && c.outcome != "" && c.outcome != event.Running {
		return
	}
	r.share("ended", id)
	p := report{text: v.Get("aggregated_output").Str()}
	exit := v.Get("exit_code").Number()
	if v.Get("status").Is("declined") {
		p.Outcome, p.Code = event.Refused, "rejected"
	} else if exit.Set {
		p.exited(exit)
	}
	if c != nil && c.script == nil {
		r.ended(c, p)
		return
	}
	inner := &event.Call{ID: id, Tool: "exec_command", Action: event.ActionShell, Shell: r.shell, Dir: localPath(v.Get("cwd").Str())}
	setCommand(inner, v.Get("command"))
	r.unannounced(inner, p)
}

// localPath turns a file URL into the path that it names.
func localPath(dir string) string {
	u, err := url.Parse(dir)
	if err != nil || u.Scheme != "file" {
		return dir
	}
	if len(u.Path) > 2 && u.Path[2] == ':' {
		return u.Path[1:]
	}
	return strings.ToValidUTF8(u.Path, "\uFFFD")
}

func (r *reader) patchEnded(id string, v jsonl.Value, success bool) {
	r.share("ended", id)
	p := report{text: v.Get("stdout").Str() + v.Get("stderr").Str()}
	switch {
	case success:
		p.Outcome = event.Succeeded
	case v.Get("status").Is("declined"):
		p.Outcome, p.Code = event.Refused, "rejected"
	default:
		p.Outcome, p.IsError = event.Failed, true
	}
	if c := r.calls[id]; c != nil && c.script == nil {
		if !success {
			r.ended(c, p)
		} else if c.outcome == "" {
			c.ended = &event.Result{Outcome: event.Succeeded, Exit: event.Some(0)}
		}
		return
	}
	inner := &event.Call{ID: id, Tool: "apply_patch", Action: event.ActionEdit}
	for name, change := range v.Get("changes").Fields {
		inner.Edits = append(inner.Edits, editOf(name.Str(), change))
	}
	slices.SortFunc(inner.Edits, func(a, b event.Edit) int { return cmp.Compare(a.Path, b.Path) })
	for _, edit := range inner.Edits {
		inner.Paths = append(inner.Paths, edit.Path)
	}
	r.unannounced(inner, p)
}

func editOf(name string, change jsonl.Value) event.Edit {
	edit := event.Edit{Path: cmp.Or(change.Get("move_path").Str(), name)}
	switch content := change.Get("content").Str(); {
	case change.Get("type").Is("add"):
		edit.New = content
	case change.Get("type").Is("delete"):
		edit.Old = content
	default:
		edit.Patch = strings.ReplaceAll("\n"+change.Get("unified_diff").Str(), "\n@@", "\n @@")[1:]
	}
	return edit
}

func (r *reader) mcpEnded(id string, failed bool) {
	if c := r.calls[id]; c != nil && failed {
		r.ended(c, report{Result: event.Result{Outcome: event.Failed, IsError: true}})
	}
}
