package dsh

import (
	"strings"

	"clearai/ingest/event"
	"clearai/ingest/internal/jsonl"
)

// withoutSpill removes the notice that ends a result whose middle was cut out.
func withoutSpill(text string) (rest string, spilled bool) {
	before, line := lastLine(text)
	if strings.HasPrefix(line, "(Omitted ") && strings.HasSuffix(line, ")") {
		return strings.TrimSuffix(before, "\n"), true
	}
	return text, false
}

// shellStatus reads a command's status from the markers that end its output,
// and returns its job if it went to the background. DSH puts no line end after
// its markers, which tells them from lines that the command printed.
func shellStatus(res *event.Result, text string) (job string) {
	text, _ = withoutSpill(text)
	job = backgroundJob(text)
	if job != "" {
		res.Outcome = event.Running
		return job
	}
	before, line := lastLine(text)
	if strings.HasPrefix(line, "The persistent ") && strings.Contains(line, " shell was reset") {
		res.Outcome = event.Unknown // unless the shell's own exit is given
		if strings.HasPrefix(text, "Your command timed out after ") {
			res.Code = "timeout"
			return ""
		}
		before, line = lastLine(strings.TrimRight(before, "\n"))
	}
	if finalMarker(res, line) {
		before, line = lastLine(before)
	}
	for cutShort(res, line) {
		before, line = lastLine(before)
	}
	if res.Outcome == event.Succeeded {
		res.Exit = event.Some(0)
	}
	return ""
}

func backgroundJob(text string) string {
	if rest, ok := strings.CutPrefix(text, "started background job "); ok {
		return firstWord(rest)
	}
	// Advice on collecting the job may follow the marker.
	for range 3 {
		var line string
		text, line = lastLine(text)
		if _, rest, ok := strings.Cut(line, "; moved to background job "); ok && strings.HasPrefix(line, "[still running after ") {
			return firstWord(rest)
		}
	}
	return ""
}

// finalMarker reads a line that gives an exit code or a signal.
func finalMarker(res *event.Result, line string) bool {
	marker, ok := between(line, "[", "]")
	if !ok {
		return false
	}
	for _, prefix := range []string{"exit code: ", "Command finished with exit code ", "shell exited: code "} {
		if code, ok := strings.CutPrefix(marker, prefix); ok {
			return exitWith(res, code)
		}
	}
	signal, killed := strings.CutPrefix(strings.TrimPrefix(marker, "shell "), "killed by signal: ")
	if killed {
		res.Code = strings.Clone(signal)
	}
	if killed || marker == "shell exited" {
		res.Outcome = event.Unknown
		return true
	}
	return false
}

// cutShort reads a line that says that a command was stopped or denied.
func cutShort(res *event.Result, line string) bool {
	marker, ok := between(line, "[", "]")
	switch {
	case !ok:
		return false
	case strings.HasPrefix(marker, "timed out after "), marker == "Command timed out or OOM":
		res.Outcome, res.Code = event.Unknown, "timeout"
	case strings.HasPrefix(marker, "stopped: "):
		res.Outcome = event.Unknown
	case strings.HasPrefix(marker, "sandbox: "):
		res.Outcome, res.Code = event.Refused, "sandbox"
	default:
		return false
	}
	return true
}

// late restates the call that started a job. Status is like "completed, exit code: 1".
func (r *reader) late(job, status, output string) {
	call, ok := r.jobs[job]
	if !ok || status == "" {
		return
	}
	res := &event.Result{Call: call, Outcome: event.Unknown, Late: true}
	state, detail, _ := strings.Cut(status, ", ")
	if state == "running" || state == "stopping" {
		res.Outcome = event.Running
		if output == "" {
			return
		}
	} else if code, ok := strings.CutPrefix(detail, "exit code: "); ok && state != "killed" {
		exitWith(res, firstWord(code))
	} else if signal, ok := strings.CutPrefix(detail, "signal: "); ok {
		res.Code = firstWord(signal)
	}
	r.emit(event.Event{Kind: event.KindResult, Result: res, Text: output})
}

// jobOutput reads the result of polling a job, which ends with its status.
func (r *reader) jobOutput(job, text string) {
	text, _ = withoutSpill(text)
	output, line := lastLine(text)
	if status, ok := between(line, "[status: ", "]"); ok {
		if output == "(no new output)" {
			output = ""
		}
		r.late(job, status, output)
	}
}

// jobNotice reads the message that tells the model that a job has ended.
func (r *reader) jobNotice(text string) {
	rest, ok := strings.CutPrefix(text, "background job ")
	_, tail, found := strings.Cut(rest, ") finished [status: ")
	if !ok || !found {
		return
	}
	status, tail, _ := strings.Cut(tail, "]")
	_, output, _ := strings.Cut(tail, "Output:\n")
	r.late(firstWord(rest), status, output)
}

// jobSettled is logged for commands in the foreground too, before their result.
func (r *reader) jobSettled(data jsonl.Value) {
	job := data.Get("jobId").Str()
	status := data.Get("status").Str() + ", " + data.Get("detail").Str()
	id := data.Get("toolCall").Get("callId").Str()
	if call, open := r.calls[id]; open && r.jobs[job] != id {
		call.settled = status
		r.calls[id] = call
		return
	}
	r.late(job, status, "")
}
