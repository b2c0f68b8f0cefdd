package ingest

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"clearai/ingest/internal/format"
	"clearai/ingest/internal/jsonl"
)

// signatures name the files that people give by mistake, by their first bytes.
var signatures = []struct{ magic, name string }{
	{"\x89PNG", "a PNG image"},
	{"\xff\xd8\xff", "a JPEG image"},
	{"GIF8", "a GIF image"},
	{"%PDF-", "a PDF document"},
	{"\x7fELF", "a program"},
	{"MZ\x90", "a Windows program"},
	{"\xfd7zXZ", "an xz archive; unpack it first"},
	{"BZh", "a bzip2 archive; unpack it first"},
	{"7z\xbc\xaf", "a 7-Zip archive; unpack it first"},
	{"Rar!", "a RAR archive; unpack it first"},
	{"PK\x05\x06", "an empty ZIP archive"},
	{"# v2 git bundle", "a git bundle"},
	{"# v3 git bundle", "a git bundle"},
	{"version https://git-lfs", "a Git LFS pointer; run `git lfs pull`"},
}

func signatureOf(head []byte) string {
	for _, s := range signatures {
		if bytes.HasPrefix(head, []byte(s.magic)) {
			return s.name
		}
	}
	return ""
}

// mayBeText spares the formats the files that are plainly something else.
func mayBeText(head []byte) bool { return len(head) > 0 && signatureOf(head) == "" }

// describeUnrecognised describes a file that no format recognises. It quotes none of its
// values, which may be secret.
func describeUnrecognised(head []byte, in format.Input) string {
	if name := signatureOf(head); name != "" {
		return name
	}
	lines, err := in.Open()
	if err != nil {
		return "unreadable: " + cause(err)
	}
	defer lines.Close()
	for lines.Next() {
		line := lines.Line()
		if line.Problem != nil {
			return "damaged or too large (" + line.Problem.Cause + ")"
		}
		if text := bytes.TrimSpace(line.Bytes); len(text) > 0 {
			return describeLine(text, line.Unterminated)
		}
	}
	return "empty"
}

func describeLine(text []byte, last bool) string {
	v, err := jsonl.Parse(text)
	switch {
	case err == nil && v.IsObject():
		return describeObject(v)
	case bytes.Contains(text[:min(300, len(text))], []byte("\x00ustar")):
		return "a tar archive; unpack it first"
	case bytes.IndexByte(text, 0) >= 0 || bytes.Count(text, []byte("\ufffd")) > 1:
		return "binary data"
	case errors.Is(err, jsonl.ErrTooDeep), errors.Is(err, jsonl.ErrTooMany):
		return "JSON that is not read: " + err.Error()
	case text[0] == '{' && last && len(text) > 1:
		return "JSON that is cut short in its first line"
	case text[0] == '{' || text[0] == '[':
		return "a JSON document, where a log has one JSON object a line"
	case text[0] == '<':
		return "HTML or XML; if it is a saved web page, download the raw file"
	case text[0] == '#':
		return "Markdown or a script, with no status table"
	}
	return "plain text"
}

func describeObject(v jsonl.Value) string {
	const most, longest = 5, 24
	switch {
	case v.Get("type").Is("thread.started"):
		return "what `codex exec --json` prints; give the session's rollout file, from Codex's sessions folder"
	case v.Get("hypothesis").Exists() && v.Get("goal").Exists():
		return "one of ClearAI's facts; give the whole clear/ folder"
	}
	var keys []string
	for key := range v.Fields {
		if name := key.Str(); len(name) <= longest && len(keys) < most {
			keys = append(keys, fmt.Sprintf("%q", name))
		}
	}
	if len(keys) == 0 {
		return "JSON of an unknown kind"
	}
	slices.Sort(keys)
	return "JSON of an unknown kind, with the fields " + strings.Join(keys, ", ")
}
