package dsh

import (
	"strconv"
	"strings"

	"clearai/ingest/event"
	"clearai/ingest/internal/jsonl"
)

func (r *reader) toolResult(data jsonl.Value) {
	if r.replaces() {
		return
	}
	r.enter(data)
	message := messageIn(data)
	body := message
	if wrapper := message.Get("content").First(); wrapper.Get("toolCallId").Exists() {
		body = wrapper // formats 0 to 3
	}
	id := message.Get("source").Get("callId").Or(body.Get("toolCallId")).Or(data.Get("callId"))
	if !id.Exists() && !data.Get("meta").Get("kind").Exists() { // a plugin's record needs no call
		r.drift("call id")
	}
	blocks := body.Get("content")
	result := &event.Result{Call: id.Str(), IsError: body.Get("isError").Or(data.Get("isError")).Bool()}
	r.result(data, event.Event{Kind: event.KindResult, ID: message.Get("id").Str(), Result: result, Text: textOf(blocks), Images: r.images(blocks)})
	r.meta(data.Get("meta"), event.CarrierResult, id.Str())
}

// dispatch reads the result of a call that a code-mode program made.
func (r *reader) dispatch(data jsonl.Value) {
	id := data.Get("subCallId").Str()
	if _, started := r.calls[id]; !started {
		r.dispatchStart(data)
	}
	blocks := data.Get("content")
	failed := data.Get("isError").Bool()
	text := textOf(blocks)
	var raven ravenComment
	if data.Get("name").Is("raven_task") && !failed {
		text, raven = cutRavenComment(text)
	}
	result := &event.Result{Call: id, IsError: failed, Nested: true}
	r.result(data, event.Event{Kind: event.KindResult, Result: result, Text: text, Images: r.images(blocks)})
	if !r.meta(data.Get("meta"), event.CarrierDispatch, id) {
		r.ravenDispatch(raven, text, id)
	}
}

// result decides how a call ended and emits e, and then what it says about a job.
func (r *reader) result(data jsonl.Value, e event.Event) {
	res := e.Result
	id, call := res.Call, r.calls[res.Call]
	res.Outcome = event.Succeeded
	res.Code = data.Get("error").Get("code").Str()
	var job string
	switch {
	case res.IsError:
		failure(res, call.action, e.Text)
	case call.action == event.ActionShell:
		job = shellStatus(res, e.Text)
	case call.action == event.ActionDelegate:
		if rest, ok := strings.CutPrefix(e.Text, "started subagent "); ok {
			res.Child = firstWord(rest)
		}
	case data.Get("meta").Get("stopped").Bool():
		res.Outcome = event.Unknown // a patch that was applied in part
	}
	if !res.Placeholder { // the real result may still follow one
		delete(r.calls, id)
	}
	polled := call.job != "" && !res.IsError
	r.emit(e)
	if job != "" {
		r.jobs[job] = id
		r.late(job, call.settled, "")
	} else if polled {
		r.jobOutput(call.job, e.Text)
	}
}

// failure tells apart the calls that DSH marks as errors.
func failure(res *event.Result, action event.Action, text string) {
	switch code := res.Code; {
	case code == "TOOL_OUTCOME_UNKNOWN", code == "TOOL_NOT_STARTED":
		res.Outcome, res.Placeholder = event.Unknown, true
	case code == "UNKNOWN_TOOL", code == "INVALID_ARGS", code == "ABORTED_BEFORE_DISPATCH", strings.Contains(code, "DENIED"):
		res.Outcome = event.Refused
	case strings.Contains(code, "ABORTED"), strings.Contains(code, "TIMEOUT"),
		// Before format 4, a call that a program made has no code.
		strings.HasPrefix(text, "Error: tool call aborted"), strings.HasPrefix(text, "Error: tool call timed out"):
		res.Outcome = event.Unknown
	case action == event.ActionShell:
		// A command that ran and failed is no error to DSH, so this one was stopped.
		res.Outcome = event.Refused
	default:
		res.Outcome = event.Failed
	}
}

func firstWord(text string) string {
	if i := strings.IndexAny(text, " \t\r\n]"); i >= 0 {
		text = text[:i]
	}
	return strings.Clone(strings.TrimRight(text, ".,;"))
}

func lastLine(text string) (before, line string) {
	i := strings.LastIndexByte(text, '\n')
	return text[:max(i, 0)], text[i+1:]
}

// between returns what text holds between a prefix and a suffix.
func between(text, prefix, suffix string) (string, bool) {
	text, hasPrefix := strings.CutPrefix(text, prefix)
	text, hasSuffix := strings.CutSuffix(text, suffix)
	return text, hasPrefix && hasSuffix
}

func exitWith(res *event.Result, code string) bool {
	n, err := strconv.ParseInt(code, 10, 64)
	if err != nil {
		return false
	}
	res.Exit = event.Some(n)
	res.Outcome = event.Succeeded
	if n != 0 {
		res.Outcome = event.Failed
	}
	return true
}
