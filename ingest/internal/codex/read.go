package codex

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"slices"
	"strconv"
	"strings"

	"clearai/ingest/event"
	"clearai/ingest/internal/conversation"
	"clearai/ingest/internal/format"
	"clearai/ingest/internal/jsonl"
)

// reader follows one log.
//
// A fork may begin with a copy of its parent's records under new times. So each
// event gets a Shared identity that is made from ids and content alone, and the
// join finds the copy by comparing the two logs.
type reader struct {
	*conversation.Writer
	opening
	in      format.Input
	ordinal int64 // of the last record

	// evented says that the log has events for what the user said, so that
	// response items are not needed to find the turns.
	evented bool
	said    []speech // recent messages that were seen in only one of their two forms
	turnID  string   // of the turn that the next prompt belongs to
	lastID  string   // of the latest turn that had a prompt
	scope   string   // identifies the current turn in every log that holds it

	model, shell, policy string
	tokens               tokens
	calls                map[string]*call
	processes            map[string]*call // commands that are still running, by session id
	cells                map[string]*call // scripts that are still running, by cell id
	script               *call            // the script that was last started or waited for, until it ends
}

// restated lists the records that say nothing which another record does not,
// or nothing about the work.
var restated = []string{
	"session_meta", "world_state", "inter_agent_communication_metadata", "ghost_snapshot", "tool_search_output",
	"agent_reasoning", "agent_reasoning_raw_content", "context_compacted", "thread_settings_applied", "web_search_end",
	"image_generation_end", "view_image_tool_call", "undo_completed", "item_started", "sub_agent_activity",
	"collab_agent_interaction_end", "collab_close_end", "collab_waiting_end", "collab_resume_end",
	"dynamic_tool_call_request", "dynamic_tool_call_response", "exec_command_begin", "patch_apply_begin",
	"mcp_tool_call_begin", "compaction", "compaction_summary", "exited_review_mode",
	"Reasoning", "Extension", "WebSearch", "ImageView", "ImageGeneration", "ContextCompaction",
}

func read(in format.Input, emit format.Emit) error {
	o := identify(in)
	r := &reader{
		Writer: conversation.NewWriter(o.Header, emit), opening: o, in: in, evented: !o.bare && hasPromptEvents(in), shell: "bash",
		calls: map[string]*call{}, processes: map[string]*call{}, cells: map[string]*call{},
	}
	if len(o.Dir) > 1 && o.Dir[1] == ':' || strings.HasPrefix(o.Dir, `\\`) {
		r.shell = "pwsh"
	}
	return r.Read(in, name, r.record)
}

// digest is a short, stable name for a list of texts.
func digest(parts ...string) string {
	h := fnv.New64a()
	for _, part := range parts {
		h.Write([]byte(part))
		h.Write([]byte{0})
	}
	return strconv.FormatUint(h.Sum64(), 36)
}

// share identifies the record's events within their turn. The start of a long
// text is enough for that. The instructions before the first turn are the same
// in many logs, and are no sign of a copy.
func (r *reader) share(kind, text string) {
	if r.scope != "" || kind != "context" && kind != "system" {
		r.Shared = digest(r.scope, kind, text[:min(len(text), 256)])
	}
}

func (r *reader) record(v jsonl.Value) {
	kind, payload := v.Get("type"), v.Get("payload")
	r.Seq = v.Get("ordinal").Number()
	if r.Seq.N > 0 && r.Seq.N <= r.ordinal {
		r.Problem(fmt.Sprintf("ordinal %d follows %d, as after a fault in writing; both records are kept", r.Seq.N, r.ordinal))
	}
	r.ordinal = r.Seq.N
	r.Inherited = r.Seq.Set && r.Seq.N < r.ownFrom
	if r.bare && !payload.Exists() {
		if !v.Get("record_type").Exists() && !isBareHeader(v) {
			r.item(v)
		}
		return
	}
	switch string(kind.Word()) {
	case "response_item":
		r.item(payload)
	case "event_msg":
		r.event(payload)
	case "turn_context":
		r.context(payload)
	case "token_usage_record":
		r.usageRecord(payload)
	case "inter_agent_communication":
		r.receive(mailOf(payload))
	case "compacted":
		r.compacted(payload)
	default:
		r.other("", v)
	}
}

func (r *reader) other(prefix string, v jsonl.Value) {
	if kind := v.Get("type").Str(); !slices.Contains(restated, kind) {
		r.Unknown(prefix+kind, v)
	}
}

// item reads what the model saw or said.
func (r *reader) item(v jsonl.Value) {
	switch kind := v.Get("type"); string(kind.Word()) {
	case "message":
		r.message(v)
	case "agent_message": // from another agent
		text, _ := r.content(v.Get("content"))
		r.receive(mail{author: v.Get("author").Str(), text: text})
	case "reasoning":
		if r.in.Want.Reasoning {
			text, _ := r.content(v.Get("summary"))
			r.share("reasoning", text)
			r.Text(event.KindReasoning, "", text)
		}
	case "function_call", "custom_tool_call", "local_shell_call":
		r.call(v)
	case "function_call_output", "custom_tool_call_output", "local_shell_call_output":
		r.output(v)
	case "web_search_call", "tool_search_call", "image_generation_call":
		r.hosted(v)
	default:
		r.other("response_item:", v)
	}
}

// event reads what the interface showed.
func (r *reader) event(v jsonl.Value) {
	switch kind := v.Get("type"); string(kind.Word()) {
	case "token_count":
		r.tokenCount(v.Get("info"))
	case "user_message":
		r.userMessage(v)
	case "agent_message":
		r.say(v.Get("message").Str(), true)
	case "item_completed":
		r.completed(v.Get("item"))
	case "exec_command_end":
		r.commandEnded(v.Get("call_id").Str(), v)
	case "patch_apply_end":
		r.patchEnded(v.Get("call_id").Str(), v, v.Get("success").Bool())
	case "mcp_tool_call_end":
		result := v.Get("result")
		r.mcpEnded(v.Get("call_id").Str(), result.Get("Err").Exists() || result.Get("Ok").Get("isError").Bool())
	case "task_started", "turn_started":
		r.turnID = v.Get("turn_id").Str()
	case "task_complete", "turn_complete":
		r.share("end", "")
		if failure := v.Get("error"); failure.Exists() {
			r.EndTurn("error", failure.Get("message").Or(failure).Str())
		} else {
			r.EndTurn("completed", "")
		}
	case "turn_aborted":
		r.share("end", "")
		r.EndTurn(cmp.Or(v.Get("reason").Str(), "aborted"), "")
	case "error":
		r.share("error", v.Get("message").Str())
		r.EndTurn("error", v.Get("message").Str())
	default:
		r.notice(v)
	}
}

// notice reads the events about the thread as a whole.
func (r *reader) notice(v jsonl.Value) {
	kind := v.Get("type").Str()
	r.share(kind, string(v.Raw()))
	switch kind {
	case "thread_rolled_back":
		r.Emit(&event.Event{Kind: event.KindRollback, Count: int(v.Get("num_turns").Int())})
	case "thread_name_updated":
		r.Setting(event.SettingTitle, v.Get("thread_name").Str())
	case "thread_goal_updated":
		goal := v.Get("goal")
		r.Emit(&event.Event{Kind: event.KindGoal, ID: "goal", Name: goal.Get("status").Str(), Text: goal.Get("objective").Str()})
	case "collab_agent_spawn_end":
		r.Emit(&event.Event{Kind: event.KindChild, ID: v.Get("new_thread_id").Str(), Text: v.Get("new_agent_nickname").Str()})
	case "entered_review_mode":
		r.Explained()
		r.Text(event.KindContext, "review", v.Get("user_facing_hint").Str())
	case "stream_error":
		r.Emit(&event.Event{Kind: event.KindRetry, Text: v.Get("message").Str()})
	case "guardian_assessment":
		if status := v.Get("status").Str(); status != "in_progress" {
			r.Emit(&event.Event{
				Kind: event.KindApproval, ID: v.Get("id").Str(), Text: v.Get("rationale").Str(),
				Approval: &event.Approval{Tool: v.Get("action").Get("type").Str(), Call: v.Get("target_item_id").Str(), Outcome: status},
			})
		}
	default:
		r.other("event_msg:", v)
	}
}

// completed reads an item of a paginated log.
func (r *reader) completed(item jsonl.Value) {
	id := item.Get("id").Str()
	switch kind := item.Get("type"); string(kind.Word()) {
	case "UserMessage":
		r.prompt(r.content(item.Get("content")))
	case "AgentMessage":
		text, _ := r.content(item.Get("content"))
		r.say(text, true)
	case "Plan":
		r.share("plan", id)
		r.Text(event.KindContext, "plan", item.Get("text").Str())
	case "CommandExecution":
		r.commandEnded(id, item)
	case "FileChange":
		r.patchEnded(id, item, item.Get("status").Is("completed"))
	case "McpToolCall":
		r.mcpEnded(id, item.Get("status").Is("failed") || item.Get("result").Get("isError").Bool())
	default:
		r.other("item:", item)
	}
}

func moves(in format.Input) []string {
	return jsonl.Dirs(in, func(record jsonl.Value) jsonl.Value {
		if record.Get("type").Is("turn_context") {
			return record.Get("payload").Get("cwd")
		}
		return jsonl.Value{}
	})
}

func (r *reader) context(v jsonl.Value) {
	r.turnID = cmp.Or(v.Get("turn_id").Str(), r.turnID)
	r.model = cmp.Or(v.Get("model").Str(), r.model)
	r.policy = v.Get("approval_policy").Str()
	sandbox := v.Get("sandbox_policy")
	r.Setting(event.SettingModel, r.model)
	r.Setting(event.SettingDir, v.Get("cwd").Str())
	r.Setting(event.SettingApproval, r.policy)
	r.Setting(event.SettingSandbox, sandbox.Get("type").Or(sandbox.Get("mode")).Or(sandbox).Str())
}

// compacted leaves replacement_history alone: it restates old messages. The log
// does not say who asked for a compaction, but a person cannot in mid-turn.
func (r *reader) compacted(v jsonl.Value) {
	e := &event.Event{Kind: event.KindCompaction, Text: v.Get("message").Str()}
	if r.Working() {
		e.Name = event.Automatic
	}
	r.Explained()
	r.share("compacted", r.tokens.chain)
	r.Emit(e)
}
