package claude

import (
	"strings"

	"clearai/ingest/event"
	"clearai/ingest/internal/conversation"
	"clearai/ingest/plaintext"
)

// acpPrefix begins the names of the tools that Zed's ACP adapter puts in place
// of Claude Code's own. A command that fails there has no error mark: only the
// first line of its result tells.
const acpPrefix = "mcp__acp__"

// earlyACPNames are the adapter's first names for its file tools.
var earlyACPNames = map[string]string{"read": "Read", "edit": "Edit", "multi-edit": "MultiEdit", "write": "Write"}

// ownName returns Claude Code's name for a tool, and whether it is the adapter's.
func ownName(tool string) (string, bool) {
	name, acp := strings.CutPrefix(tool, acpPrefix)
	if own, ok := earlyACPNames[name]; ok && acp {
		name = own
	}
	return name, acp
}

// acpStatus reads the line before a command's output into a result, and returns
// the output. The outcome is Running when the line tells of no end.
func acpStatus(result *event.Result, text string) (output string) {
	head, output, _ := strings.Cut(text, "\n")
	exit := conversation.NumberAfter(head, "Exited with code ")
	if !exit.Set {
		exit = conversation.NumberAfter(head, "Failed with exit code ")
	}
	switch {
	case strings.HasPrefix(head, "Timed out."):
		result.Outcome, result.Code = event.Unknown, "timeout"
	case strings.HasPrefix(head, "Killed."):
		result.Outcome, result.Code = event.Unknown, "killed"
	case plaintext.HasAnyPrefix(head, "Interrupted by the user.", "Tool cancelled by user"):
		result.Outcome, result.Code = event.Unknown, event.Interrupted
	case head == "New output:" || strings.HasPrefix(head, "Interrupted. "): // early versions say so of one that goes on
		result.Outcome = event.Running
	case head == "Output:": // early versions name only a status that is not zero
		result.Outcome = event.Succeeded
	case !exit.Set || !plaintext.HasAnyPrefix(head, "Exited with code ", "Failed with exit code "):
		result.Outcome = event.Unknown
		return text
	case exit.N < 0 || exit.N == 0 && strings.Contains(head, "Signal `") ||
		strings.Contains(head, "Signal `Killed") || strings.Contains(head, "Signal `Terminated"):
		// It never started, or was killed. Other signals say nothing: an ordinary
		// failure is reported as "code 1" with the signal Hangup.
		result.Outcome, result.Exit = event.Unknown, exit
	default:
		conversation.Exited(result, exit)
	}
	return strings.TrimPrefix(output, "\n")
}

// ranInEditor reads the result of the adapter's Bash, and returns the output.
func (r *reader) ranInEditor(result *event.Result, text string) string {
	if id, ok := strings.CutPrefix(text, "Command started in background with id: "); ok {
		result.Outcome = event.Running
		r.jobs[firstWord(id)] = result.Call
		return text
	}
	output := acpStatus(result, text)
	if result.Exit.Set && result.Code == "" && result.Outcome != event.Unknown {
		return output
	}
	return text // the first line says what became of it
}

// polledInEditor reads the adapter's look at a background command, or its stop.
// Each look shows only the output that is new.
func (r *reader) polledInEditor(c *call, text string) {
	result := &event.Result{Call: r.jobs[c.job], Late: true}
	switch {
	case result.Call == "":
	case c.tool == "BashOutput":
		output := acpStatus(result, text)
		if result.Outcome != event.Running {
			delete(r.jobs, c.job)
		}
		r.Emit(&event.Event{Kind: event.KindResult, Result: result, Text: output})
	case !strings.HasPrefix(text, "Command had already exited"):
		r.settle(c.job, "killed", event.Int{}, "")
	}
}
