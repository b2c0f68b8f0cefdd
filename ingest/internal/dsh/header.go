// Package dsh reads the session logs of DeepSeek Harness, formats 0 to 4, and
// the shapes in which ClearAI publishes them.
package dsh

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"path"
	"strconv"
	"strings"

	"clearai/ingest/event"
	"clearai/ingest/internal/format"
	"clearai/ingest/internal/jsonl"
)

const (
	agent     = "dsh"
	newest    = 4  // the highest format that is known
	headLines = 16 // how far to look for a first record
)

// Format reads DSH session logs.
var Format = format.Format{Name: "DSH session log", Sniff: sniff, Read: read, SupersededBy: supersededBy, Expects: expects, Moves: moves, SeldomMoves: true, Homes: []format.Home{home}}

// home is where DSH keeps its sessions.
var home = format.Home{
	Agent: "DSH", Variable: "DSH_HOME", Default: ".dsh", Folders: []string{"sessions"}, ByProject: true,
	LedgersAbout: "dsh", Ledgers: []string{"judge-ledger.ndjson.1", "judge-ledger.ndjson"}, // jev-judge's, the rotated one first
	Repositories: "storages/clearai/ledger",
}

// opening is what the start of a log says about all of it.
type opening struct {
	event.Header
	line       int // of the header; 0 when there is none
	seedLength int64
	seeded     bool // a marker, not seedLength, ends the inherited events
}

func sniff(in format.Input) (event.Header, bool) {
	o, ok := open(in)
	return o.Header, ok
}

func open(in format.Input) (o opening, ok bool) {
	var first []byte // the records that a log without an id is known by
	jsonl.Head(in, headLines, func(line int, v jsonl.Value) bool {
		if h := headerIn(v); h.Exists() && !ok {
			o = readHeader(h, line)
			ok = true
			if o.ID == "" {
				first = canonical(h)
			}
			return false
		}
		kind := v.Get("type").Str()
		if kind == "" || !v.Get("data").IsObject() {
			return false
		}
		if _, known := handlers[kind]; !ok && (known || strings.HasPrefix(kind, governorPrefix)) {
			o.Header = event.Header{Content: event.ContentSession, Agent: agent, Format: "DSH events without a header"}
			ok = true
		}
		if kind == "subagent/descriptor" && first == nil {
			o.Origin = "subagent"
		}
		first = append(first, canonical(v)...)
		// A record without a time could open any log, so more go into the id.
		return !ok || !v.Get("time").Exists()
	})
	if ok && o.ID == "" {
		sum := sha256.Sum256(first)
		o.ID = "log-" + hex.EncodeToString(sum[:8])
	}
	return o, ok
}

// canonical writes a value in the same way whatever its spacing, escapes and
// order of keys, which a tool such as jq changes.
func canonical(v jsonl.Value) []byte {
	var decoded any
	if json.Unmarshal(v.Raw(), &decoded) == nil {
		if text, err := json.Marshal(decoded); err == nil {
			return text
		}
	}
	return bytes.Clone(v.Raw())
}

// headerIn returns the header that a line holds, if any. Other agents start
// with {"type":"session"} too, but give a timestamp in place of createdAt.
func headerIn(v jsonl.Value) jsonl.Value {
	kind := v.Get("type")
	if h := v.Get("header"); !kind.Exists() && h.Get("id").IsString() && h.Get("createdAt").Or(h.Get("version")).Number().Set {
		return h
	}
	if kind.Is("session") && (v.Get("createdAt").Number().Set || v.Get("version").Number().Set && !v.Get("timestamp").Exists()) {
		return v
	}
	return jsonl.Value{}
}

func readHeader(h jsonl.Value, line int) opening {
	version := h.Get("version").Int()
	o := opening{line: line, seedLength: h.Get("seedLength").Int(), seeded: h.Get("isSeeded").Bool()}
	o.Header = event.Header{
		Content: event.ContentSession,
		Agent:   agent,
		Format:  fmt.Sprintf("DSH format %d", version),
		ID:      h.Get("id").Str(),
		Parent:  h.Get("parentSession").Str(),
		Origin:  h.Get("origin").Str(),
		Created: h.Get("createdAt").Int(),
		Dir:     h.Get("cwd").Str(),
		Preset:  h.Get("agentPreset").Str(),
	}
	if o.Parent != "" || o.seeded || o.seedLength > 0 {
		o.Origin = cmp.Or(o.Origin, "fork")
	}
	if stated := h.Get("version"); version > newest || version < 0 || stated.Exists() && !stated.Number().Set {
		o.Format = fmt.Sprintf("DSH format %.20s", stated.Raw())
		o.Unsupported = fmt.Sprintf("%s is unsupported: this clearai reads formats 0 to %d", o.Format, newest)
	}
	return o
}

// seedEnd finds the line of the last marker that ends an inherited prefix. It
// takes a pass of its own, because a fork of a fork has several.
func seedEnd(in format.Input) (int, error) {
	lines, err := in.Open()
	if err != nil {
		return 0, err
	}
	defer lines.Close()
	var p jsonl.Parser
	end := 0
	for lines.Next() {
		line := lines.Line()
		if !bytes.Contains(line.Bytes, []byte(`-seed"`)) {
			continue
		}
		if v, _ := p.Object(line); v.Get("type").Is("session/end-seed") && v.Get("data").Get("inherited").Bool() {
			end = line.Number
		}
	}
	return end, nil
}

// generation splits a name like session.v4.jsonl.zstd into its stem and its
// format number. Upstream's fixtures have stems like session.1.
func generation(name string) (stem string, number uint64, ok bool) {
	name = strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(name), ".gz"), ".zstd")
	stem, ok = strings.CutSuffix(name, ".jsonl")
	if !ok || !strings.HasPrefix(stem, "session") {
		return "", 0, false
	}
	if digits, found := strings.CutPrefix(path.Ext(stem), ".v"); found {
		if n, err := strconv.ParseUint(digits, 10, 64); err == nil {
			return strings.TrimSuffix(stem, path.Ext(stem)), n, true
		}
	}
	return stem, 0, true
}

// supersededBy names the highest generation beside a log, if that is another.
func supersededBy(in format.Input) string {
	stem, highest, ok := generation(path.Base(in.Path))
	winner := ""
	for _, name := range in.Siblings {
		if s, n, is := generation(name); ok && is && s == stem && n > highest {
			winner, highest = name, n
		}
	}
	return winner
}

// expects recognises the names that only DSH gives to a file.
func expects(name string) bool {
	stem, n, ok := generation(name)
	return ok && stem == "session" && (n > 0 || strings.HasSuffix(name, ".zstd"))
}
