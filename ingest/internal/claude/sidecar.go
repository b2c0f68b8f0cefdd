package claude

import (
	"bytes"
	"io/fs"
	"path"
	"slices"
	"strings"

	"clearai/ingest/internal/format"
	"clearai/ingest/internal/jsonl"
	"clearai/ingest/plaintext"
)

// maxSidecar bounds a file that is read beside a log. Past it, the preview in
// the log stands for an output.
const maxSidecar = 16 << 20

// stem is the log's path without its extensions.
func stem(in format.Input) string {
	base, _, _ := strings.Cut(path.Base(in.Path), ".")
	return path.Join(path.Dir(in.Path), base)
}

func sidecarPath(in format.Input) string { return stem(in) + ".meta.json" }

// sessionDir holds the session's long outputs and its sub-agents' logs.
func sessionDir(in format.Input) string {
	session := stem(in)
	if i := strings.LastIndex("/"+session, "/subagents/"); i >= 0 {
		session = session[:i]
	}
	return session
}

func resultsDir(in format.Input) string { return path.Join(sessionDir(in), "tool-results") }

func subagentsDir(in format.Input) string { return path.Join(sessionDir(in), "subagents") }

// hasOwnLog reports whether a sub-agent's log lies where Claude Code puts it.
// Earlier versions put it beside its parent's.
func hasOwnLog(in format.Input, agent string) bool {
	names := in.Siblings
	if in.Dir != nil {
		entries, _ := fs.ReadDir(in.Dir, subagentsDir(in)) // most sessions have none
		for _, entry := range entries {
			names = append(slices.Clip(names), entry.Name())
		}
	}
	return slices.ContainsFunc(names, func(name string) bool { return strings.HasPrefix(name, "agent-"+agent+".jsonl") })
}

// sidecars names the two folders and not their files, of which only the names matter.
func sidecars(in format.Input) []string {
	return []string{sidecarPath(in), resultsDir(in), subagentsDir(in)}
}

// readSidecar returns what is noted beside a sub-agent's log, if anything.
func readSidecar(in format.Input) jsonl.Value {
	v, _ := jsonl.Parse(plaintext.Decode(readBeside(in, sidecarPath(in))))
	return v
}

// spilled returns an output that was too long for the log, or "". Only the last
// part of the path that the log gives is used.
func spilled(in format.Input, logged string) string {
	base := logged[strings.LastIndexAny(logged, `/\`)+1:]
	if base == "" || strings.HasPrefix(base, ".") {
		return ""
	}
	return string(readBeside(in, path.Join(resultsDir(in), base)))
}

func readBeside(in format.Input, name string) []byte {
	if in.Dir == nil {
		return nil
	}
	if info, err := fs.Stat(in.Dir, name); err != nil || !info.Mode().IsRegular() || info.Size() > maxSidecar {
		return nil
	}
	data, err := fs.ReadFile(in.Dir, name)
	if err != nil {
		return nil
	}
	return bytes.ToValidUTF8(data, []byte("\uFFFD"))
}
