package dsh

import (
	"cmp"
	"strconv"
	"strings"

	"clearai/ingest/event"
	"clearai/ingest/internal/format"
	"clearai/ingest/internal/jsonl"
)

// handler reads the data of one type of record.
type handler func(*reader, jsonl.Value)

// handlers has every type that DSH or a known plugin writes, but the governor's.
var handlers = map[string]handler{
	"turn/start": (*reader).turnStart,
	"turn/end":   (*reader).turnEnd,
	"step/start": (*reader).stepBoundary,
	"step/end":   (*reader).stepBoundary,

	"user/message":      (*reader).userMessage,
	"steering/message":  (*reader).userMessage,
	"developer/message": (*reader).developerMessage,
	"system/message":    (*reader).systemMessage,
	"assistant/message": (*reader).assistantMessage,
	"assistant/attempt": (*reader).attempt,
	"assistant/chunk":   (*reader).chunkRecord,
	"text-chunks":       func(r *reader, data jsonl.Value) { r.packedRecord(&r.stream.text, data) },
	"reasoning-chunks":  func(r *reader, data jsonl.Value) { r.packedRecord(r.reasoning(), data) },
	"request/header":    (*reader).requestHeader,
	"request/context":   (*reader).useModel,
	"model/selection":   (*reader).useModel,
	"llm/retry":         (*reader).retry,
	"llm/retry-started": (*reader).retryStarted,

	"tool/call":                (*reader).toolCall,
	"tool/result":              (*reader).toolResult,
	"tool/code-dispatch-start": (*reader).dispatchStart,
	"tool/ptc-dispatch-start":  (*reader).dispatchStart,
	"tool/code-dispatch":       (*reader).dispatch,
	"tool/ptc-dispatch":        (*reader).dispatch,
	"job/settled":              (*reader).jobSettled,

	"compaction/summary":        (*reader).compaction,
	"compact/summary":           (*reader).compaction,
	"todo/write":                (*reader).todos,
	"goal/change":               (*reader).goal,
	"approval/asked":            (*reader).approval,
	"approval/decided":          (*reader).approval,
	"command/run":               (*reader).command,
	"deliverables/presented":    (*reader).deliverables,
	"subagent/catalog":          (*reader).child,
	"tool-workflow/agent-start": (*reader).child,
	"team/member":               func(r *reader, data jsonl.Value) { r.child(data.Get("member")) },
	"plan/mode":                 (*reader).planMode,
	"session/title":             setting(event.SettingTitle, "title"),
	"sandbox/mode":              setting(event.SettingSandbox, "mode"),
	"approval/policy":           setting(event.SettingApproval, "policy"),
	"agent-preset/selected":     setting(event.SettingPreset, "agentPreset"),
	"working-directory/change":  setting(event.SettingDir, "cwd"),
	"workspace-root/change":     setting(event.SettingDir, "cwd"),
	"subagent/descriptor":       setting(event.SettingLabel, "label"),

	"hook/result":   (*reader).hookResult,
	"clearai/facts": func(r *reader, data jsonl.Value) { r.sections(data, event.CarrierEvent) },
	ravenKind:       func(r *reader, data jsonl.Value) { r.snapshot(data, event.CarrierEvent, "") },

	// These repeat other records, or say nothing about the work.
	"agent/inbox/spliced": ignore, "tool-call-chunks": ignore, "session/end-seed": ignore,
	"compaction/start": ignore, "compaction/end": ignore, "compaction/prune": ignore,
	"compact/start": ignore, "compact/end": ignore, "compact/prune": ignore,
	"job/registered": ignore, "command/done": ignore, "hook/invoked": ignore, "permission/preset": ignore,
	"team/task": ignore, "team/mode": ignore, "team/message/queued": ignore, "team/message/delivered": ignore,
	"tool-workflow/run-start": ignore, "tool-workflow/agent-end": ignore, "tool-workflow/run-end": ignore,
	"session/title-llm-request": ignore, "web/deepseek-search-llm-request": ignore,
	"session-log-deepseek/delivery-accepted": ignore, "subagent/model-selection-policy": ignore,
	"feedback/record": ignore, "feedback/message-put": ignore, "feedback/message-delete": ignore,
	"workspace/changes": ignore, "schedule/change": ignore, "image/offload": ignore,
	"subagent-name/bound": ignore, "clearai/turn-ended": ignore, "agent/retry": ignore, "action-cards/decision": ignore,
}

func moves(in format.Input) []string {
	return jsonl.Dirs(in, func(record jsonl.Value) jsonl.Value {
		if kind := record.Get("type"); kind.Is("working-directory/change") || kind.Is("workspace-root/change") {
			return record.Get("data").Get("cwd")
		}
		return jsonl.Value{}
	})
}

func ignore(*reader, jsonl.Value) {}

func setting(name, field string) handler {
	return func(r *reader, data jsonl.Value) { r.set(name, data.Get(field).Str()) }
}

func (r *reader) set(name, value string) {
	if value != "" {
		r.emit(event.Event{Kind: event.KindSetting, Name: name, Text: value})
	}
}

func (r *reader) planMode(data jsonl.Value) {
	r.set(event.SettingPlanMode, strconv.FormatBool(data.Get("active").Bool()))
}

func (r *reader) turnStart(data jsonl.Value) {
	r.flush()
	r.marked = true
	r.at.Turn++
	r.enter(data)
	r.emit(event.Event{Kind: event.KindTurnStart})
}

func (r *reader) turnEnd(data jsonl.Value) {
	r.flush()
	r.enter(data)
	reason := data.Get("reason")
	cause := reason.Get("reason")
	detail := reason.Get("error").Get("message").Or(reason.Get("failure").Get("message")).Or(reason.Get("message")).Or(cause.Get("kind")).Or(cause)
	r.emit(event.Event{Kind: event.KindTurnEnd, Name: reason.Get("kind").Or(reason).Str(), Text: detail.Str()})
	r.at.Turn = 0
}

func (r *reader) stepBoundary(data jsonl.Value) {
	r.flush()
	r.enter(data)
	r.retries = 0
}

func (r *reader) retry(data jsonl.Value) {
	failure := data.Get("failure")
	r.failure = cmp.Or(failure.Get("message").Str(), failure.Get("code").Str())
}

func (r *reader) retryStarted(jsonl.Value) {
	r.flush()
	r.emit(event.Event{Kind: event.KindRetry, Text: r.failure})
	r.retries, r.failure = r.retries+1, ""
}

func (r *reader) compaction(data jsonl.Value) {
	name := event.Automatic
	if data.Get("sourceCommandId").Exists() {
		name = event.Manual
	}
	r.emit(event.Event{Kind: event.KindCompaction, ID: data.Get("compactionId").Str(), Name: name, Text: textOf(data.Get("summary"))})
}

func (r *reader) todos(data jsonl.Value) {
	var list []event.Todo
	for todo := range data.Get("todos").Items {
		list = append(list, event.Todo{Text: todo.Get("content").Str(), Status: todo.Get("status").Str()})
	}
	r.emit(event.Event{Kind: event.KindTodos, Todos: list})
}

func (r *reader) goal(data jsonl.Value) {
	if goal := data.Get("goal"); goal.Exists() {
		r.emit(event.Event{Kind: event.KindGoal, ID: goal.Get("id").Str(), Name: goal.Get("phase").Str(), Text: goal.Get("objective").Str()})
		return
	}
	cleared := data.Get("cleared")
	r.emit(event.Event{Kind: event.KindGoal, ID: cleared.Get("id").Or(cleared).Str(), Name: "cleared"})
}

func (r *reader) approval(data jsonl.Value) {
	a := &event.Approval{Tool: data.Get("toolName").Str(), Call: data.Get("callId").Str(), Outcome: data.Get("outcome").Str()}
	r.emit(event.Event{Kind: event.KindApproval, ID: data.Get("id").Str(), Text: data.Get("reason").Str(), Approval: a})
}

func (r *reader) command(data jsonl.Value) {
	r.emit(event.Event{
		Kind: event.KindCommand, ID: data.Get("commandId").Str(),
		Name: data.Get("name").Str(), Text: strings.TrimSpace(data.Get("args").Text()),
	})
}

func (r *reader) deliverables(data jsonl.Value) {
	var files []event.File
	for file := range data.Get("files").Items {
		files = append(files, event.File{Path: file.Get("path").Or(file).Str(), Description: file.Get("description").Str()})
	}
	r.emit(event.Event{Kind: event.KindDelivery, Files: files})
}

// child announces a sub-agent once; a team restates its members at each change.
func (r *reader) child(data jsonl.Value) {
	if id := data.Get("childId").Or(data.Get("id")).Str(); id != "" && !r.children[id] {
		r.children[id] = true
		r.emit(event.Event{Kind: event.KindChild, ID: id, Text: data.Get("label").Or(data.Get("name")).Str()})
	}
}
