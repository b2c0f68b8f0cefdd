package codex

import (
	"cmp"
	"path"
	"strings"

	"clearai/ingest/event"
	"clearai/ingest/internal/jsonl"
	"clearai/ingest/internal/patch"
)

var actions = map[string]event.Action{
	"shell": event.ActionShell, "local_shell": event.ActionShell, "container.exec": event.ActionShell,
	"shell_command": event.ActionShell, "exec_command": event.ActionShell,
	"write_stdin": event.ActionJob, "apply_patch": event.ActionEdit, "exec": event.ActionProgram,
	"read_file": event.ActionRead, "view_image": event.ActionRead,
	"list_dir": event.ActionSearch, "grep_files": event.ActionSearch,
	"spawn_agent": event.ActionDelegate, "send_input": event.ActionDelegate,
	"send_message": event.ActionDelegate, "followup_task": event.ActionDelegate,
}

// call is what is remembered of a call until it has ended.
type call struct {
	id, tool string
	action   event.Action
	nested   bool
	// outcome is that of its latest result, and empty before the first.
	outcome event.Outcome
	// ended is what a structured record said ahead of the output.
	ended *event.Result
	asked bool // for permission to leave the sandbox

	process, cell string // what it polls
	polled        string // the end of what polls have shown of its output
	script        *script
}

func (r *reader) call(v jsonl.Value) {
	raw := v.Get("arguments").Or(v.Get("input")).Or(v.Get("action"))
	c := &event.Call{ID: v.Get("call_id").Or(v.Get("id")).Str(), Tool: cmp.Or(v.Get("name").Str(), "local_shell"), Args: raw.Text()}
	if earlier := r.calls[c.ID]; earlier != nil && earlier.outcome == "" && earlier.tool == c.Tool {
		return // written twice, after a fault
	}
	c.Action = cmp.Or(actions[c.Tool], event.ActionOther)
	var args jsonl.Value
	if !v.Get("input").Exists() {
		args, _ = jsonl.Parse([]byte(c.Args)) // the model's own text, so it need not parse
	}
	pending := &call{id: c.ID, tool: c.Tool}
	r.describe(c, pending, args)
	pending.action, r.calls[c.ID] = c.Action, pending
	r.share("call", c.ID)
	r.Emit(&event.Event{Kind: event.KindCall, Call: c})

	escalates := args.Get("sandbox_permissions").Is("require_escalated") || args.Get("with_escalated_permissions").Bool()
	pending.asked = escalates && r.policy != "never"
	if pending.asked {
		r.Emit(&event.Event{
			Kind: event.KindApproval, ID: pending.id, Text: args.Get("justification").Str(),
			Approval: &event.Approval{Tool: pending.tool, Call: pending.id},
		})
	}
	if plan := args.Get("plan"); pending.tool == "update_plan" && plan.IsArray() {
		e := &event.Event{Kind: event.KindTodos}
		for step := range plan.Items {
			e.Todos = append(e.Todos, event.Todo{Text: step.Get("step").Str(), Status: step.Get("status").Str()})
		}
		r.Emit(e)
	}
}

func (r *reader) describe(c *event.Call, pending *call, args jsonl.Value) {
	switch c.Action {
	case event.ActionShell:
		c.Dir = args.Get("workdir").Or(args.Get("working_directory")).Str()
		c.Shell = cmp.Or(shellNamed(args.Get("shell").Str()), r.shell)
		setCommand(c, args.Get("command").Or(args.Get("cmd")))
	case event.ActionEdit:
		setPatch(c, cmp.Or(args.Get("input").Or(args.Get("patch")).Str(), c.Args))
	case event.ActionRead:
		if name := args.Get("file_path").Or(args.Get("path")).Str(); name != "" {
			c.Paths = []string{name}
		}
	case event.ActionJob:
		pending.process = args.Get("session_id").Text()
	case event.ActionProgram:
		pending.script, r.script = parseScript(c.Args), pending
	default:
		if c.Tool == "wait" && args.Get("cell_id").Exists() {
			c.Action = event.ActionJob
			pending.cell = args.Get("cell_id").Text()
			r.script = cmp.Or(r.cells[pending.cell], r.script)
		}
	}
}

// hosted reads a call that the provider ran.
func (r *reader) hosted(v jsonl.Value) {
	c := &event.Call{
		Tool: strings.TrimSuffix(v.Get("type").Str(), "_call"), Action: event.ActionOther, Hosted: true,
		Args: v.Get("action").Or(v.Get("arguments")).Text(),
	}
	if c.Tool == "web_search" {
		c.Action = event.ActionWeb
	}
	r.share("hosted", c.Args)
	c.ID = cmp.Or(v.Get("id").Str(), r.Shared)
	r.Emit(&event.Event{Kind: event.KindCall, Call: c})
}

// shellNamed returns the syntax of the shell with this name or path, or "".
func shellNamed(program string) string {
	switch strings.TrimSuffix(strings.ToLower(path.Base(strings.ReplaceAll(program, `\`, "/"))), ".exe") {
	case "bash", "zsh", "sh", "dash":
		return "bash"
	case "powershell", "pwsh":
		return "pwsh"
	case "cmd":
		return "cmd"
	}
	return ""
}

// setCommand takes a command line, or a list of arguments.
func setCommand(c *event.Call, command jsonl.Value) {
	if !command.IsArray() {
		setCommandLine(c, command.Str())
		return
	}
	var argv []string
	for word := range command.Items {
		argv = append(argv, word.Text())
	}
	n := len(argv)
	switch {
	case n == 2 && argv[0] == "apply_patch":
		setPatch(c, argv[1])
	case n >= 3 && shellNamed(argv[0]) != "" && takesCommand(argv[n-2]):
		c.Shell = shellNamed(argv[0])
		setCommandLine(c, argv[n-1])
	default:
		for i, word := range argv {
			if word == "" || strings.ContainsAny(word, " \t\n\"'`$&|;<>()*?[]{}#~!\\") {
				argv[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
			}
		}
		c.Shell = "bash"
		c.Command = strings.Join(argv, " ")
	}
}

func takesCommand(flag string) bool {
	flag = strings.ToLower(flag)
	return flag == "-c" || flag == "-lc" || flag == "-ic" || flag == "-command" || flag == "/c"
}

// setCommandLine takes a command, unless it only hands a patch to apply_patch:
// Codex applies that itself, and no shell runs.
func setCommandLine(c *event.Call, line string) {
	head, _, _ := strings.Cut(strings.TrimSpace(line), "\n")
	dir := ""
	if cd, rest, ok := strings.Cut(head, " && "); ok && strings.HasPrefix(cd, "cd ") {
		dir = strings.Trim(cd[len("cd "):], `"' `)
		head = rest
	}
	_, after, isPatch := strings.Cut(line, "\n*** End Patch")
	if !isPatch || !strings.HasPrefix(head, "apply_patch") || len(strings.Fields(after)) > 1 {
		c.Command = line
		return
	}
	if dir != "" && (path.IsAbs(dir) || c.Dir == "") {
		c.Dir = dir
	} else if dir != "" {
		c.Dir += "/" + dir
	}
	setPatch(c, line)
}

// setPatch makes the call an edit of the files that a patch names.
func setPatch(c *event.Call, text string) {
	c.Action, c.Shell = event.ActionEdit, ""
	patch.Describe(c, text)
}
