package claude

import (
	"cmp"
	"strconv"
	"strings"

	"clearai/ingest/event"
	"clearai/ingest/internal/conversation"
	"clearai/ingest/internal/jsonl"
	"clearai/ingest/plaintext"
)

// result reads a tool's answer. Detail is the record's toolUseResult, which a
// sub-agent's log often lacks, so the text has to be enough.
func (r *reader) result(block, detail jsonl.Value) {
	id := block.Get("tool_use_id").Str()
	c := r.calls[id]
	if c == nil {
		c = &call{id: id}
	} else if c.answered {
		return
	}
	c.answered = true
	text, images := r.content(block.Get("content"))
	result := &event.Result{Call: id, Outcome: event.Succeeded, IsError: block.Get("is_error").Bool()}
	switch {
	case result.IsError:
		failed(result, c, text)
	case c.acp && c.action == event.ActionShell:
		text = r.ranInEditor(result, text)
	case c.acp && plaintext.HasAnyPrefix(text, "Editing file failed:", "Writing file failed:", "Reading file failed:"):
		result.Outcome = event.Failed // early versions do not mark these
	case c.action == event.ActionShell:
		r.ran(result, c, text, detail)
	}
	if c.action == event.ActionDelegate {
		r.started(result, c, text, detail)
	}
	r.Emit(&event.Event{Kind: event.KindResult, Result: result, Text: r.whole(text, detail), Images: images})
	switch {
	case result.IsError:
	case c.acp && c.action == event.ActionJob:
		r.polledInEditor(c, text)
	case c.action == event.ActionJob:
		r.polled(c, text)
	case c.tool == "TaskCreate":
		c.task.id = strconv.FormatInt(conversation.NumberAfter(text, "Task #").N, 10)
		r.updateTasks(c.task)
	case c.tool == "TaskUpdate":
		r.updateTasks(c.task)
	}
}

// failed tells apart what is_error covers: a call that failed, one that never
// ran, and one that was cut off.
func failed(result *event.Result, c *call, text string) {
	head, _, _ := strings.Cut(text, "\n")
	switch {
	case strings.HasPrefix(head, "Exit code "):
		conversation.Exited(result, conversation.NumberAfter(head, "Exit code "))
		if rest := text[len(head):]; plaintext.HasAnyPrefix(rest, "\nCommand timed out") {
			result.Outcome, result.Code = event.Unknown, "timeout"
		} else if plaintext.HasAnyPrefix(rest, "\n[Request interrupted") || !result.Exit.Set {
			result.Outcome = event.Unknown
		}
	case plaintext.HasAnyPrefix(head, "The user doesn't want to", "User rejected", "The user rejected"):
		result.Outcome, result.Code = event.Refused, "rejected"
	case deniesPermission(head):
		result.Outcome, result.Code = event.Refused, "permission-denied"
	case plaintext.HasAnyPrefix(head, "<tool_use_error>", "Failed to parse command", "Sibling tool call errored") || text == "Warmup":
		result.Outcome = event.Refused
	case plaintext.HasAnyPrefix(head, "[Request interrupted", "Interrupted by user", "Command was aborted"):
		result.Outcome, result.Code = event.Unknown, event.Interrupted
	case c.action == event.ActionShell && strings.HasPrefix(head, "Command timed out"):
		result.Outcome, result.Code = event.Unknown, "timeout"
	default:
		result.Outcome = event.Failed
	}
}

// deniesPermission recognises the host's own refusals, and not a program's
// "Permission denied".
func deniesPermission(head string) bool {
	return plaintext.HasAnyPrefix(head, "Permission to use ", "Permission for this ", "Claude requested permissions",
		"This command requires approval", "This Bash command contains multiple operations", "PreToolUse:", "Hook PreToolUse") ||
		strings.Contains(head, "operation blocked by hook") || strings.Contains(head, "was blocked. For security, Claude Code")
}

// ran reads a command's result that has no error mark, which does not yet
// mean that it ended well.
func (r *reader) ran(result *event.Result, c *call, text string, detail jsonl.Value) {
	job := detail.Get("backgroundTaskId").Or(detail.Get("shellId")).Str()
	if job == "" && strings.HasPrefix(text, "Command ") {
		head, _, _ := strings.Cut(text, "\n")
		if _, id, ok := strings.Cut(head, "ID: "); ok && strings.Contains(head, "background") {
			job = firstWord(id)
		}
	}
	switch {
	case job != "":
		result.Outcome = event.Running
		r.jobs[job] = result.Call
	case c.detached && !detail.Exists():
		result.Outcome = event.Running // nothing says that the host waited for it
	case detail.Get("interrupted").Bool():
		result.Outcome, result.Code = event.Unknown, event.Interrupted
	case detail.Get("returnCodeInterpretation").Exists():
		result.Outcome = event.Failed // the exit was not zero, as when grep finds nothing
	}
}

func firstWord(text string) string {
	if end := strings.IndexAny(text, " .)\n"); end >= 0 {
		text = text[:end]
	}
	return strings.Clone(text)
}

// started links a call to the sub-agent that it started.
func (r *reader) started(result *event.Result, c *call, text string, detail jsonl.Value) {
	agent := detail.Get("agentId").Str()
	if i := strings.LastIndex(text, "\nagentId: "); agent == "" && i >= 0 {
		agent = firstWord(text[i+len("\nagentId: "):])
	}
	result.Child = c.lane
	if c.lane == "" && agent != "" {
		result.Child = childID(r.sessionID, agent)
	}
	if detail.Get("isAsync").Bool() {
		result.Outcome = event.Running
		r.jobs[agent] = c.id
	}
}

// whole returns the full output where the log has only its preview.
func (r *reader) whole(text string, detail jsonl.Value) string {
	logged := detail.Get("persistedOutputPath").Str()
	if logged == "" && strings.HasPrefix(text, "<persisted-output>") {
		_, rest, _ := strings.Cut(text, "saved to: ")
		logged, _, _ = strings.Cut(rest, "\n")
	}
	return cmp.Or(spilled(r.in, logged), text)
}

// polled reads a look at a background command, or its stop.
func (r *reader) polled(c *call, text string) {
	if c.tool != "BashOutput" && c.tool != "TaskOutput" {
		if started := r.calls[r.jobs[c.job]]; started != nil && started.noticed == "" { // else it had ended before
			r.settle(c.job, "killed", event.Int{}, "")
		}
		return
	}
	// What follows the header is the program's, and could imitate it.
	head := text
	for _, tag := range []string{"<stdout>", "<stderr>", "<output>"} {
		head, _, _ = strings.Cut(head, tag)
	}
	body := text[len(head):]
	output := strings.TrimSpace(cmp.Or(conversation.Tag(body, "output"), conversation.Tag(body, "stdout")+"\n"+conversation.Tag(body, "stderr")))
	r.settle(c.job, conversation.Tag(head, "status"), conversation.NumberAfter(head, "<exit_code>"), output)
}

// settle restates how the call that started a job ended, and reports whether it
// had. A notice has no output, so the job stays known for a later look at it.
func (r *reader) settle(job, status string, exit event.Int, output string) bool {
	result := &event.Result{Call: r.jobs[job], Late: true}
	switch {
	case result.Call == "":
		return false
	case status == "killed" || status == "stopped":
		result.Outcome, result.Code = event.Unknown, "killed"
	case status != "completed" && status != "failed":
		return false
	case exit.Set:
		conversation.Exited(result, exit)
	case status == "failed":
		result.Outcome = event.Failed
	case r.calls[result.Call].action == event.ActionDelegate:
		result.Outcome = event.Succeeded
	default:
		result.Outcome = event.Unknown
	}
	if output != "" || result.Code == "killed" {
		delete(r.jobs, job)
	}
	r.Emit(&event.Event{Kind: event.KindResult, Result: result, Text: output})
	return true
}
