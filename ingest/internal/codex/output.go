package codex

import (
	"strconv"
	"strings"

	"clearai/ingest/event"
	"clearai/ingest/internal/conversation"
	"clearai/ingest/internal/jsonl"
	"clearai/ingest/plaintext"
)

// report is what a tool's output says about how the tool ended.
type report struct {
	event.Result
	text    string // without the header
	process string // the session of a command that is still running
}

// parseOutput reads the output of a command or a patch in any of its forms.
// The outcome is empty when it has none of them.
func parseOutput(tool, text string) report {
	switch {
	case strings.HasPrefix(text, "{"):
		return parseJSON(text)
	case plaintext.HasAnyPrefix(text, "Exit code: ", "Chunk ID: ", "Command: ", "Wall time: ", "Process exited ", "Process running "):
		return parseHeader(text)
	}
	return parseRefusal(tool, text)
}

func (p *report) exited(exit event.Int) {
	conversation.Exited(&p.Result, exit)
	p.IsError = exit.N != 0
	if exit.N == 124 && strings.Contains(p.text[:min(len(p.text), 200)], "timed out") {
		p.Outcome, p.Code = event.Unknown, "timeout"
	}
}

func parseJSON(text string) report {
	v, _ := jsonl.Parse([]byte(text))
	exit := v.Get("metadata").Get("exit_code").Or(v.Get("exit_code")).Number()
	process := v.Get("session_id")
	if !v.Get("output").IsString() || !exit.Set && !process.Exists() {
		return report{text: text}
	}
	p := report{text: v.Get("output").Str()}
	if exit.Set {
		p.exited(exit)
	} else {
		p.Outcome = event.Running
		p.process = process.Text()
	}
	return p
}

// parseHeader looks only before the line "Output:", and after any echo of the
// command, since both the command and what it prints can imitate a header.
func parseHeader(text string) report {
	rest := text
	if strings.HasPrefix(text, "Command: ") {
		if i := strings.Index(text, "\nChunk ID: "); i >= 0 {
			rest = text[i:]
		}
	}
	header, body, ok := strings.Cut(rest, "\nOutput:")
	p := report{text: strings.TrimPrefix(body, "\n")}
	if !ok {
		p.text = text
	}
	header = "\n" + header
	exit := conversation.NumberAfter(header, "\nExit code: ")
	running := conversation.NumberAfter(header, "\nProcess running with session ID ")
	if !exit.Set {
		exit = conversation.NumberAfter(header, "\nProcess exited with code ")
	}
	switch {
	case exit.Set:
		p.exited(exit)
	case running.Set:
		p.Outcome = event.Running
		p.process = strconv.FormatInt(running.N, 10)
	case strings.Contains(header, "\naborted by user"):
		p.Outcome, p.Code = event.Unknown, event.Interrupted
	}
	return p
}

// parseRefusal reads the bare texts that stand where a tool gave no output.
// Codex blames the sandbox for many a command that ran and failed, so a check
// that is reported so is never counted as failed.
func parseRefusal(tool, text string) report {
	p := report{text: text}
	head := text[:min(len(text), 200)]
	p.IsError = strings.HasPrefix(head, tool+" failed:")
	failed := plaintext.HasAnyPrefix(head, tool+" failed", "execution error: ")
	switch {
	case strings.HasPrefix(head, "failed in sandbox") && strings.Contains(head, "timed out"):
		p.Outcome, p.Code = event.Unknown, "timeout"
	case strings.HasPrefix(head, "failed in sandbox"), failed && strings.Contains(head, "Sandbox"):
		p.Outcome, p.Code = event.Refused, "sandbox"
		if strings.Contains(head, "exit code: ") || strings.Contains(head, "exit_code: ") || strings.HasPrefix(head, "failed in sandbox:") {
			p.Outcome = event.Unknown // it ran, at least in part
		}
	case plaintext.HasAnyPrefix(head, "exec command rejected", "patch rejected", "rejected by user", "approval policy is "),
		strings.HasSuffix(text, "rejected: blocked by policy"), failed && strings.Contains(head, "rejected by user"):
		p.Outcome, p.Code = event.Refused, "rejected"
	case failed, plaintext.HasAnyPrefix(head, "failed to parse function arguments", "unsupported call: "):
		p.Outcome = event.Refused
	case strings.HasPrefix(head, "apply_patch verification failed"):
		p.Outcome = event.Failed
	case text == "aborted" || strings.HasPrefix(head, "aborted by user"):
		p.Outcome, p.Code = event.Unknown, event.Interrupted
	case strings.HasPrefix(head, "Success. Updated the following files"):
		p.Outcome = event.Succeeded
	}
	return p
}
