package claude

import (
	"cmp"
	"hash/fnv"
	"strconv"

	"clearai/ingest/event"
	"clearai/ingest/internal/conversation"
	"clearai/ingest/internal/format"
	"clearai/ingest/internal/jsonl"
	"clearai/ingest/plaintext"
)

// The sources of a title. One does not replace a title of a higher rank.
const (
	titleSummary = iota
	titleGenerated
	titleCustom
)

// reader follows one log. Every branch of its tree is read in file order: the
// tools of an abandoned branch did run, and its tokens were spent.
type reader struct {
	*conversation.Writer
	in        format.Input
	header    event.Header
	sessionID string

	seen      map[uint64]int64  // the time of each record, by the hash of its uuid
	summaries map[uint64]string // titles that wait for the record which they name
	titleRank int
	answers   map[uint64]int  // the turn of each record that a prompt can follow, by the hash of its uuid
	logged    map[string]bool // whether a sub-agent has a log of its own, by its id

	restatement restatement

	lanes     map[string]string // of each inline sub-agent's record, by uuid
	delegated []*call           // calls whose inline sub-agent has not begun

	usages map[uint64]event.Usage // the greatest of each response
	calls  map[string]*call
	jobs   map[string]string // the call that started each background command
	tasks  []task
}

func read(in format.Input, emit format.Emit) error {
	header, sessionID := identify(in)
	r := &reader{
		Writer: conversation.NewWriter(header, emit), in: in, header: header, sessionID: sessionID,
		seen: map[uint64]int64{}, summaries: map[uint64]string{}, lanes: map[string]string{},
		usages: map[uint64]event.Usage{}, calls: map[string]*call{}, jobs: map[string]string{},
		answers: map[uint64]int{}, logged: map[string]bool{},
	}
	if r.isSubagent() {
		sidecar := readSidecar(in)
		r.Line = 1
		r.Setting(event.SettingLabel, cmp.Or(sidecar.Get("description").Str(), sidecar.Get("agentType").Str(), hostLabel(header.ID)))
	}
	return r.Read(in, name, r.record)
}

// hostLabel describes the sub-agents that Claude Code starts for itself.
func hostLabel(id string) string {
	switch {
	case plaintext.HasAnyPrefix(id, "agent-acompact-"):
		return "Compaction"
	case plaintext.HasAnyPrefix(id, "agent-aprompt_suggestion-"):
		return "Prompt suggestion"
	case plaintext.HasAnyPrefix(id, "agent-aside_question-"):
		return "Side question"
	}
	return ""
}

func (r *reader) isSubagent() bool { return r.header.Origin == "subagent" }

func hash(text []byte) uint64 {
	h := fnv.New64a()
	h.Write(text)
	return h.Sum64()
}

func (r *reader) record(v jsonl.Value) {
	kind := v.Get("type")
	if !r.place(v) {
		return
	}
	if r.Lane == "" && !kind.Is("progress") {
		r.Move(v.Get("cwd").Str(), kind.Is("user"))
	}
	switch string(kind.Word()) {
	case "user":
		r.user(v)
	case "assistant":
		r.assistant(v)
		r.noteAnswer(v)
	case "system":
		r.system(v)
		r.noteAnswer(v)
	case "progress":
		r.progress(v)
	case "attachment":
		r.attachment(v)
	case "queue-operation":
		r.queued(v)
	case "summary":
		r.summary(v)
	case "ai-title":
		r.title(titleGenerated, v.Get("aiTitle").Str())
	case "custom-title":
		r.title(titleCustom, v.Get("customTitle").Str())
	case "permission-mode":
		r.Setting(event.SettingApproval, v.Get("permissionMode").Str())
	case "pr-link":
		r.Text(event.KindContext, "pull request", v.Get("prUrl").Str())
	default:
		if _, known := bookkeeping[string(kind.Word())]; !known {
			r.Unknown(kind.Str(), v)
		}
	}
}

// noteAnswer remembers the turn of a record. A prompt that follows it after
// later turns have begun has rewound them.
func (r *reader) noteAnswer(v jsonl.Value) {
	if uuid := v.Get("uuid").Word(); len(uuid) > 0 && r.Lane == "" {
		r.answers[hash(uuid)] = r.Turn()
	}
}

// progress reads the record of a sub-agent that its parent's log repeats, unless
// the sub-agent's own log is at hand.
func (r *reader) progress(v jsonl.Value) {
	data := v.Get("data")
	lane := v.Get("parentToolUseID").Str()
	inner := data.Get("message")
	agent := data.Get("agentId").Str()
	if !data.Get("type").Is("agent_progress") || lane == "" {
		return
	}
	if _, asked := r.logged[agent]; !asked {
		r.logged[agent] = hasOwnLog(r.in, agent)
	}
	r.Time = cmp.Or(inner.Get("timestamp").Time(), r.Time)
	r.Shared = inner.Get("uuid").Str()
	r.Lane = lane
	if r.logged[agent] || r.Shared != "" && r.isRepeat(hash([]byte(r.Shared))) {
		return
	}
	if c := r.calls[lane]; c != nil {
		c.lane = lane
	}
	switch kind := inner.Get("type"); {
	case kind.Is("user"):
		r.user(inner)
	case kind.Is("assistant"):
		r.assistant(inner)
	}
}

// isRepeat reports whether the log has had the current record before.
func (r *reader) isRepeat(uuid uint64) bool {
	time, seen := r.seen[uuid]
	r.seen[uuid] = r.Time
	return seen && time == r.Time
}

// place finds where a record belongs. It reports false for one that the log
// has had before, as when a resume writes the history again.
func (r *reader) place(v jsonl.Value) bool {
	uuid := v.Get("uuid").Str()
	if uuid == "" {
		return true
	}
	key := hash([]byte(uuid))
	if r.isRepeat(key) {
		return false
	}
	if title, ok := r.summaries[key]; ok {
		r.title(titleSummary, title)
	}
	if !v.Get("isSidechain").Bool() && r.isRestated(v, key) {
		return false
	}
	r.Shared = uuid
	if v.Get("isSidechain").Bool() && !r.isSubagent() {
		r.Lane = r.lane(v, uuid)
		r.lanes[uuid] = r.Lane
	}
	return true
}

// lane names the inline sub-agent that wrote a record. Parallel ones
// interleave, and each begins with the prompt of the call that started it.
func (r *reader) lane(v jsonl.Value, uuid string) string {
	if lane, ok := r.lanes[v.Get("parentUuid").Or(v.Get("logicalParentUuid")).Str()]; ok {
		return lane
	}
	text, _ := r.content(v.Get("message").Get("content"))
	prompt := hash([]byte(text))
	for i, c := range r.delegated {
		if c.prompt == prompt {
			r.delegated = append(r.delegated[:i], r.delegated[i+1:]...)
			c.lane = c.id
			return c.lane
		}
	}
	return cmp.Or(v.Get("agentId").Str(), uuid)
}

// summary titles the conversation that holds its leaf, often another log's.
func (r *reader) summary(v jsonl.Value) {
	leaf := hash(v.Get("leafUuid").Word())
	title := v.Get("summary").Str()
	if _, here := r.seen[leaf]; here {
		r.title(titleSummary, title)
	} else {
		r.summaries[leaf] = title
	}
}

func (r *reader) title(rank int, title string) {
	if rank >= r.titleRank && title != "" {
		r.titleRank = rank
		r.Setting(event.SettingTitle, title)
	}
}

func (r *reader) system(v jsonl.Value) {
	switch subtype := v.Get("subtype").Str(); subtype {
	case "compact_boundary":
		trigger := event.Automatic
		if v.Get("compactMetadata").Get("trigger").Is("manual") {
			trigger = event.Manual
		}
		r.Emit(&event.Event{Kind: event.KindCompaction, Name: trigger})
	case "api_error":
		r.Emit(&event.Event{Kind: event.KindRetry, Text: failure(v.Get("error"))})
	case "turn_duration":
		r.EndTurn("completed", "")
	default:
		r.Text(event.KindContext, cmp.Or(subtype, "system"), v.Get("content").Str())
	}
}

// failure words an API error without its headers, which can hold cookies.
func failure(err jsonl.Value) string {
	status := err.Get("status").Text()
	for err.IsObject() && !err.Get("message").IsString() {
		err = err.Get("error").Or(err.Get("cause"))
	}
	message := cmp.Or(err.Get("message").Or(err).Str(), "the request failed")
	if status != "" {
		return "HTTP " + status + ": " + message
	}
	return message
}

func (r *reader) assistant(v jsonl.Value) {
	message := v.Get("message")
	content := message.Get("content")
	id := message.Get("id").Str()
	if r.isSubagent() {
		r.Explained() // those that the host starts log no prompt
	}
	if message.Get("model").Is("<synthetic>") {
		text, _ := r.content(content)
		r.Text(event.KindContext, "host", text)
		if v.Get("isApiErrorMessage").Bool() {
			r.Ending("error")
		}
		return
	}
	if !content.IsString() && !content.IsArray() {
		r.Problem("an assistant record has no content that can be read")
	}
	r.say(id, content.Str())
	for block := range content.Items {
		r.block(block, id, v)
	}
	if message.Get("stop_reason").Is("tool_use") {
		r.Ending("")
	}
	r.usage(message, cmp.Or(id, v.Get("requestId").Str(), r.Shared))
}

func (r *reader) say(id, text string) {
	if text != "" && text != "(no content)" {
		r.Emit(&event.Event{Kind: event.KindMessage, ID: id, Text: text})
	}
}

func (r *reader) block(block jsonl.Value, response string, record jsonl.Value) {
	switch kind := block.Get("type"); string(kind.Word()) {
	case "text":
		r.say(response, block.Get("text").Str())
	case "thinking":
		if r.in.Want.Reasoning {
			r.Text(event.KindReasoning, "", block.Get("thinking").Str())
		}
	case "tool_use":
		r.call(block, response, record.Get("cwd"))
	case "server_tool_use":
		r.Emit(&event.Event{Kind: event.KindCall, Call: &event.Call{
			ID: block.Get("id").Str(), Tool: block.Get("name").Str(), Action: event.ActionWeb, Args: block.Get("input").Text(), Hosted: true,
		}})
	case "redacted_thinking", "tool_result", "web_search_tool_result", "web_fetch_tool_result":
	default:
		r.Unknown("block:"+kind.Str(), block)
	}
}

// usage reads the tokens of a response, and those of the advisors that it
// consulted, which its totals leave out.
func (r *reader) usage(message jsonl.Value, id string) {
	usage := message.Get("usage")
	r.count(usage, id, message.Get("model"))
	advice := 0
	for step := range usage.Get("iterations").Items {
		if step.Get("type").Is("advisor_message") {
			advice++
			r.count(step, id+"/advisor-"+strconv.Itoa(advice), step.Get("model"))
		}
	}
}

// count keeps, of the lines of one response, the one with the most output.
func (r *reader) count(v jsonl.Value, id string, model jsonl.Value) {
	if !r.Countable(v) {
		return
	}
	u := event.Usage{
		Input: v.Get("input_tokens").Int(), Output: v.Get("output_tokens").Int(),
		CacheRead: v.Get("cache_read_input_tokens").Int(), CacheWrite: v.Get("cache_creation_input_tokens").Int(),
	}
	key := hash([]byte(id))
	if best, ok := r.usages[key]; ok && id != "" && (u == best || u.Output < best.Output) {
		return
	}
	r.usages[key] = u
	u.Model = model.Str()
	// Some gateways make ids from the clock, so that parallel sessions get the
	// same one. A true copy also has the same model and input.
	shared := r.Shared
	if id != "" {
		shared = id + " " + u.Model + " " + strconv.FormatInt(u.Input+u.CacheRead+u.CacheWrite, 36)
	}
	r.Emit(&event.Event{Kind: event.KindUsage, ID: id, Shared: shared, Usage: &u})
}
