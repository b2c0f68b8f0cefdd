package jsonl

import (
	"bytes"

	"clearai/ingest/internal/format"
)

// Dirs lists the distinct working directories that dirOf finds in a log's
// records. Every agent calls the field cwd, so only the lines that hold a new
// value of such a field are parsed.
func Dirs(in format.Input, dirOf func(record Value) Value) []string {
	lines, err := in.Open()
	if err != nil {
		return nil
	}
	defer lines.Close()
	var dirs []string
	var p Parser
	known := map[string]bool{}
	for lines.Next() {
		if !hasNewDir(lines.Line().Bytes, known) {
			continue
		}
		for record := range p.records(lines.Line()) {
			if dir := dirOf(record); dir.IsString() && !known[string(dir.Escaped())] {
				known[string(dir.Escaped())] = true
				dirs = append(dirs, dir.Str())
			}
		}
	}
	return dirs
}

func hasNewDir(line []byte, known map[string]bool) bool {
	for {
		_, rest, found := bytes.Cut(line, []byte(`cwd":`))
		if !found {
			return false
		}
		value, _, _ := bytes.Cut(bytes.TrimLeft(rest, ` "`), []byte(`"`))
		if !known[string(value)] {
			return true
		}
		line = rest
	}
}
