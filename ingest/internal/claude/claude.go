// Package claude reads the session logs of Claude Code.
package claude

import (
	"bytes"
	"path"
	"strings"

	"clearai/ingest/event"
	"clearai/ingest/internal/format"
	"clearai/ingest/internal/jsonl"
)

const name = "Claude Code"

// Format reads Claude Code's logs.
var Format = format.Format{Name: "claude-code", Sniff: sniff, Read: read, Sidecars: sidecars, Moves: moves, Homes: homes}

// homes are where Claude Code keeps its sessions. Some installs use the second.
var homes = []format.Home{
	{Agent: name, Variable: "CLAUDE_CONFIG_DIR", Default: ".claude", Folders: []string{"projects"}, ByProject: true, KeptDays: keptDays},
	{Agent: name, Variable: "CLAUDE_CONFIG_DIR", Default: ".config/claude", Folders: []string{"projects"}, ByProject: true, Alternative: true, KeptDays: keptDays},
}

// A log shows what it is within sniffLines, but any amount of bookkeeping can
// come before its first conversation record.
const (
	sniffLines = 8
	headLines  = 20_000
)

// bookkeeping gives the types of record that are no part of the conversation,
// each with a field that tells it from another program's, where it has one.
var bookkeeping = map[string]string{
	"summary": "leafUuid", "file-history-snapshot": "messageId", "queue-operation": "operation",
	"custom-title": "customTitle", "ai-title": "aiTitle", "last-prompt": "sessionId", "pr-link": "prUrl",
	"mode": "sessionId", "permission-mode": "permissionMode", "progress": "toolUseID", "agent-name": "agentName",
	"started": "agentId", "result": "agentId", "agent-color": "", "agent-setting": "", "tag": "",
	"atis-latch": "", "bridge-session": "", "frame-link": "", "relocated": "", "worktree-state": "",
}

// isConversation goes by the fields that such records share, not by their type,
// so that a log whose types have changed is still taken for what it is.
func isConversation(v jsonl.Value) bool {
	return v.Get("sessionId").IsString() && v.Get("type").IsString() &&
		(v.Get("uuid").IsString() || v.Get("message").Get("role").IsString())
}

func moves(in format.Input) []string {
	return jsonl.Dirs(in, func(record jsonl.Value) jsonl.Value { return record.Get("cwd") })
}

func sniff(in format.Input) (event.Header, bool) {
	ours := false
	jsonl.Head(in, sniffLines, func(_ int, v jsonl.Value) bool {
		field := bookkeeping[string(v.Get("type").Word())]
		ours = isConversation(v) || field != "" && v.Get(field).Exists()
		return !ours
	})
	if !ours {
		return event.Header{}, false
	}
	header, _ := identify(in)
	return header, true
}

// identify makes the header, since the log has none. It also returns the id
// that the log's records carry, which for a sub-agent is its parent's.
func identify(in format.Input) (h event.Header, sessionID string) {
	h = event.Header{Content: event.ContentSession, Format: name, Agent: "claude-code", Shares: event.SharesAny}
	rest := sniffLines // how far to look for a directory once the session is known
	jsonl.Head(in, headLines, func(_ int, v jsonl.Value) bool {
		if !isConversation(v) {
			return true
		}
		if sessionID == "" {
			sessionID = v.Get("sessionId").Str()
			h.Created = v.Get("timestamp").Time()
			h.ID = sessionID
			if agent := v.Get("agentId").Str(); agent != "" && v.Get("isSidechain").Bool() {
				h.ID = childID(sessionID, agent)
				h.Parent = sessionID
				h.Origin = "subagent"
			}
		}
		h.Dir = v.Get("cwd").Str()
		h.Version = v.Get("version").Str()
		h.Branch = v.Get("gitBranch").Str()
		rest--
		return h.Dir == "" && rest > 0
	})
	switch {
	case sessionID == "":
		h.Ignored = "it holds only " + name + "'s bookkeeping, and no conversation"
	case h.Origin == "subagent":
		h.ParentCall = readSidecar(in).Get("toolUseId").Str()
	case !strings.HasPrefix(path.Base(in.Path), sessionID):
		followForks(in, &h)
		sessionID = h.ID
	}
	return h, sessionID
}

// childID names a sub-agent, whose own id is unique only within its session.
func childID(sessionID, agentID string) string { return "agent-" + agentID + "@" + sessionID }

// followForks finds the log's own id when it is not named after its first one.
// A fork may begin with copies that still carry the id of their source.
func followForks(in format.Input, h *event.Header) {
	lines, err := in.Open()
	if err != nil {
		return
	}
	defer lines.Close()
	var parser jsonl.Parser
	seen := map[string]bool{h.ID: true}
	current := []byte(`"` + h.ID + `"`)
	for lines.Next() {
		if bytes.Contains(lines.Line().Bytes, current) {
			continue
		}
		v, _ := parser.Object(lines.Line())
		if id := v.Get("sessionId").Str(); id != "" && !seen[id] && isConversation(v) && !v.Get("isSidechain").Bool() {
			h.ID, h.Parent, h.Origin = id, h.ID, "fork"
			seen[id] = true
			current = []byte(`"` + id + `"`)
		}
	}
}
