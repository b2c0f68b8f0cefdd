package claude

import (
	"slices"

	"clearai/ingest/event"
	"clearai/ingest/internal/jsonl"
)

var actions = map[string]event.Action{
	"Bash": event.ActionShell, "PowerShell": event.ActionShell,
	"Read": event.ActionRead, "NotebookRead": event.ActionRead,
	"Grep": event.ActionSearch, "Glob": event.ActionSearch, "LS": event.ActionSearch,
	"Edit": event.ActionEdit, "MultiEdit": event.ActionEdit, "Write": event.ActionEdit, "NotebookEdit": event.ActionEdit,
	"Task": event.ActionDelegate, "Agent": event.ActionDelegate, "SendMessage": event.ActionDelegate, "Workflow": event.ActionDelegate,
	"BashOutput": event.ActionJob, "TaskOutput": event.ActionJob, "KillShell": event.ActionJob,
	"KillBash": event.ActionJob, "TaskStop": event.ActionJob,
	"WebFetch": event.ActionWeb, "WebSearch": event.ActionWeb,
}

// maxDelegated bounds the calls that wait for an inline sub-agent. Later
// versions write none inline, so those calls would wait for ever.
const maxDelegated = 64

// call is what a result needs to know of its call.
type call struct {
	id, tool string
	action   event.Action
	response uint64
	answered bool
	acp      bool   // the tool is that of Zed's adapter
	detached bool   // it asked to run in the background
	noticed  string // the status of the notice of its end

	prompt uint64 // of a sub-agent
	lane   string
	job    string // the background command that it polls or stops
	task   task   // the entry that it makes or changes
}

// task is an entry of the list that TaskCreate and TaskUpdate keep.
type task struct {
	id string
	event.Todo
}

func (r *reader) call(block jsonl.Value, response string, cwd jsonl.Value) {
	input := block.Get("input")
	c := &event.Call{ID: block.Get("id").Str(), Tool: block.Get("name").Str(), Args: input.Text(), Action: event.ActionOther}
	tool, acp := ownName(c.Tool)
	if action, ok := actions[tool]; ok {
		c.Action = action
	}
	pending := &call{id: c.ID, tool: tool, acp: acp, action: c.Action, response: hash([]byte(response))}
	pending.detached = c.Action == event.ActionShell && input.Get("run_in_background").Bool()
	if earlier := r.calls[c.ID]; earlier != nil && earlier.response == pending.response && c.ID != "" {
		return // a later line of one response can restate its blocks
	}
	r.calls[c.ID] = pending
	r.describe(c, pending, input, cwd)
	r.Emit(&event.Event{Kind: event.KindCall, Call: c})
	if c.Tool == "TodoWrite" && input.Get("todos").IsArray() {
		e := &event.Event{Kind: event.KindTodos}
		for todo := range input.Get("todos").Items {
			e.Todos = append(e.Todos, event.Todo{Text: todo.Get("content").Str(), Status: todo.Get("status").Str()})
		}
		r.Emit(e)
	}
}

func (r *reader) describe(c *event.Call, pending *call, input, cwd jsonl.Value) {
	switch c.Action {
	case event.ActionShell:
		c.Command = input.Get("command").Str()
		c.Shell = "bash"
		if c.Tool == "PowerShell" {
			c.Shell = "pwsh"
		}
		if !cwd.Is(r.header.Dir) {
			c.Dir = cwd.Str()
		}
	case event.ActionRead, event.ActionEdit:
		if path := input.Get("file_path").Or(input.Get("notebook_path")).Or(input.Get("abs_path")).Str(); path != "" {
			c.Paths = []string{path}
			if c.Action == event.ActionEdit {
				c.Edits = edits(path, input)
			}
		}
	case event.ActionDelegate:
		pending.prompt = hash(input.Get("prompt").Word())
		r.delegated = append(r.delegated[max(len(r.delegated)-maxDelegated, 0):], pending)
	case event.ActionJob:
		pending.job = input.Get("task_id").Or(input.Get("bash_id")).Or(input.Get("shell_id")).Or(input.Get("id")).Text()
	default:
		if c.Tool == "TaskCreate" || c.Tool == "TaskUpdate" {
			pending.task = task{input.Get("taskId").Text(), event.Todo{Text: input.Get("subject").Str(), Status: input.Get("status").Str()}}
		}
	}
}

func edits(path string, input jsonl.Value) []event.Edit {
	one := func(v jsonl.Value) event.Edit {
		return event.Edit{
			Path: path, Old: v.Get("old_string").Or(v.Get("old_text")).Str(),
			New: v.Get("new_string").Or(v.Get("content")).Or(v.Get("new_source")).Or(v.Get("new_text")).Str(),
		}
	}
	var list []event.Edit
	for edit := range input.Get("edits").Items {
		list = append(list, one(edit))
	}
	if list == nil {
		list = append(list, one(input))
	}
	return list
}

// updateTasks applies a change to the task list, and emits the whole list.
func (r *reader) updateTasks(change task) {
	i := slices.IndexFunc(r.tasks, func(t task) bool { return t.id == change.id })
	switch {
	case i < 0 && change.Text == "":
		return // an entry that another session made
	case i < 0:
		r.tasks, i = append(r.tasks, task{change.id, event.Todo{Status: "pending"}}), len(r.tasks)
	}
	if change.Text != "" {
		r.tasks[i].Text = change.Text
	}
	if change.Status == "deleted" {
		r.tasks = slices.Delete(r.tasks, i, i+1)
	} else if change.Status != "" {
		r.tasks[i].Status = change.Status
	}
	e := &event.Event{Kind: event.KindTodos}
	for _, t := range r.tasks {
		e.Todos = append(e.Todos, t.Todo)
	}
	r.Emit(e)
}
