package dsh

import (
	"clearai/ingest/event"
	"clearai/ingest/internal/jsonl"
	"clearai/ingest/internal/patch"
)

// openCall is what a result needs to know about its call.
type openCall struct {
	action event.Action
	job    string // the job that it polls
	// settled is how its job ended, when that is logged before its result.
	settled string
}

var actions = map[string]event.Action{
	"bash": event.ActionShell, "pwsh": event.ActionShell,
	"read": event.ActionRead, "read_image": event.ActionRead,
	"grep": event.ActionSearch, "glob": event.ActionSearch,
	"edit": event.ActionEdit, "write": event.ActionEdit, "str_replace_editor": event.ActionEdit, "apply_patch": event.ActionEdit,
	"run_code": event.ActionProgram,
	"subagent": event.ActionDelegate, "subagent_fork": event.ActionDelegate, "spawn_teammate": event.ActionDelegate,
	"workflow": event.ActionDelegate, "ralph": event.ActionDelegate, "send_message": event.ActionDelegate, "subagent_oar": event.ActionDelegate,
	"job_output": event.ActionJob, "job_kill": event.ActionJob, "terminal_send": event.ActionJob, "terminal_read": event.ActionJob,
	"web_search": event.ActionWeb, "web_fetch": event.ActionWeb,
}

func (r *reader) toolCall(data jsonl.Value) {
	r.enter(data)
	r.call(data, data.Get("callId").Str(), "")
}

func (r *reader) dispatchStart(data jsonl.Value) {
	parent := data.Get("parentCallId").Or(data.Get("rootCallId")).Str()
	if parent == "" {
		parent = "?" // a nested call is never counted, whatever made it
	}
	r.call(data, data.Get("subCallId").Str(), parent)
}

func (r *reader) call(data jsonl.Value, id, parent string) {
	args := data.Get("arguments")
	c := &event.Call{ID: id, Tool: data.Get("name").Str(), Action: event.ActionOther, Args: args.Text(), Parent: parent}
	if c.Tool == "" {
		r.drift("tool name")
	}
	var job string
	if action, ok := actions[c.Tool]; ok {
		if args.IsString() {
			args, _ = r.args.Parse([]byte(c.Args)) // the model may write anything
		}
		c.Action = action
		job = args.Get("job_id").Str()
		describe(c, args)
	}
	r.calls[id] = openCall{action: c.Action, job: job}
	r.emit(event.Event{Kind: event.KindCall, Call: c})
}

// describe fills in what a built-in tool was asked to do.
func describe(c *event.Call, args jsonl.Value) {
	path := args.Get("file_path").Or(args.Get("path")).Str()
	switch c.Tool {
	case "bash", "pwsh":
		c.Shell = c.Tool
		c.Command = args.Get("command").Str()
		c.Dir = args.Get("workdir").Str()
	case "edit":
		c.Edits = []event.Edit{{Path: path, Old: args.Get("old_string").Str(), New: args.Get("new_string").Str()}}
	case "write":
		c.Edits = []event.Edit{{Path: path, New: args.Get("content").Str()}}
	case "str_replace_editor":
		if args.Get("command").Is("view") {
			c.Action = event.ActionRead
		} else {
			c.Edits = []event.Edit{{Path: path, Old: args.Get("old_str").Str(), New: args.Get("new_str").Or(args.Get("file_text")).Str()}}
		}
	case "apply_patch":
		patch.Describe(c, args.Get("input").Str())
		return
	}
	if path == "" {
		c.Edits = nil
	} else if c.Action == event.ActionRead || c.Action == event.ActionEdit {
		c.Paths = []string{path}
	}
}
