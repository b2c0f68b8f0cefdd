// Package codex reads the session logs ("rollouts") of Codex CLI, in their three
// generations: bare response items, envelopes, and paginated envelopes.
package codex

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"clearai/ingest/event"
	"clearai/ingest/internal/format"
	"clearai/ingest/internal/jsonl"
)

const name = "Codex"

// Format reads Codex's logs.
var Format = format.Format{Name: "codex", Sniff: sniff, Read: read, SupersededBy: plainTwin, Expects: isRollout, Moves: moves, Homes: []format.Home{home}}

// home is where Codex keeps its sessions.
var home = format.Home{Agent: name, Variable: "CODEX_HOME", Default: ".codex", Folders: []string{"sessions", "archived_sessions"}}

// sniffLines lets a log begin with a few damaged lines.
const sniffLines = 8

func isRollout(file string) bool {
	return strings.HasPrefix(file, "rollout-2") && strings.HasSuffix(strings.TrimSuffix(file, ".zst"), ".jsonl")
}

// plainTwin names the file that a compressed log was expanded to, to be resumed.
func plainTwin(in format.Input) string {
	if plain, ok := strings.CutSuffix(path.Base(in.Path), ".zst"); ok && slices.Contains(in.Siblings, plain) {
		return plain
	}
	return ""
}

// opening is what the first lines of a log say.
type opening struct {
	event.Header
	thread string // the id that its records carry
	// ownFrom is the ordinal at which a copy of the parent's history ends.
	ownFrom         int64
	bare, paginated bool
}

func sniff(in format.Input) (event.Header, bool) {
	o := identify(in)
	return o.Header, o.ID != ""
}

func identify(in format.Input) opening {
	o := opening{Header: event.Header{Content: event.ContentSession, Format: name, Agent: "codex", Shares: event.SharesLineage}}
	headless, described := "", false
	jsonl.Head(in, sniffLines, func(_ int, v jsonl.Value) bool {
		kind, payload := v.Get("type"), v.Get("payload")
		switch {
		case described:
			// A fork that does not name its parent goes on with the parent's own first line.
			if id := payload.Get("id").Str(); kind.Is("session_meta") && id != o.thread && o.Parent == "" {
				o.Parent = id
				o.Origin = cmp.Or(o.Origin, "fork")
			}
			return false
		case kind.Is("session_meta") && payload.Get("id").IsString() && headless == "":
			o.describe(payload, in.Path)
			described = true
		case headless == "" && isBareHeader(v):
			o.describe(v, in.Path)
			o.Format, o.bare = name+" (bare)", true
			return false
		case payload.IsObject() && (kind.Is("response_item") || kind.Is("event_msg") || kind.Is("turn_context")):
			headless = cmp.Or(headless, "codex-"+digest(v.Get("timestamp").Str(), string(payload.Raw())))
			o.Dir = cmp.Or(o.Dir, payload.Get("cwd").Str())
		}
		return true
	})
	o.ID = cmp.Or(o.ID, headless)
	if o.bare && o.Dir == "" {
		o.Dir = bareDir(in)
	}
	return o
}

// isBareHeader recognises the first line of the oldest logs, which has no type.
func isBareHeader(v jsonl.Value) bool {
	if !v.Get("id").IsString() || v.Get("timestamp").Time() == 0 && v.Get("instructions").Raw() == nil {
		return false
	}
	for key := range v.Fields {
		if !key.Is("id") && !key.Is("timestamp") && !key.Is("instructions") && !key.Is("git") && !key.Is("cwd") {
			return false
		}
	}
	return true
}

func (o *opening) describe(meta jsonl.Value, file string) {
	o.thread = meta.Get("id").Str()
	o.ID = o.thread
	o.Created = meta.Get("timestamp").Time()
	o.Dir = meta.Get("cwd").Str()
	o.Version = meta.Get("cli_version").Str()
	o.Branch = meta.Get("git").Get("branch").Str()
	o.Commit = meta.Get("git").Get("commit_hash").Str()
	o.ownFrom = meta.Get("subagent_history_start_ordinal").Int()
	if meta.Get("history_mode").Is("paginated") {
		o.Format, o.paginated = name+" (paginated)", true
	}
	subagent, base := meta.Get("source").Get("subagent"), meta.Get("history_base")
	spawner := meta.Get("parent_thread_id").Or(subagent.Get("thread_spawn").Get("parent_thread_id"))
	o.Parent = spawner.Or(meta.Get("forked_from_id")).Or(base.Get("thread_id")).Str()
	switch {
	case subagent.Exists() || spawner.Exists():
		o.Origin = "subagent"
	case o.Parent != "":
		o.Origin = "fork"
	}
	// A reverted thread goes on in a further file under the same id. It is read
	// as a fork, so that neither file takes the other's place.
	if o.Parent == o.thread || strings.Contains(path.Base(file), o.thread+"_") {
		o.ID = o.thread + "_" + digest(meta.Get("timestamp").Str(), base.Text())
		o.Parent = o.thread
		o.Origin = cmp.Or(o.Origin, "fork")
	}
}
