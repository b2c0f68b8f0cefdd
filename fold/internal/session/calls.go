package session

import (
	"cmp"
	"hash/fnv"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"clearai/fold/internal/work"
	"clearai/ingest/event"
)

func (o *observer) call(e *event.Event, pos work.Pos) {
	in := e.Call
	c := Call{
		Pos: pos, ID: strings.Clone(in.ID), Tool: work.Excerpt(in.Tool, titleLength), Action: in.Action,
		Lane: strings.Clone(e.Lane), Nested: in.Parent != "", Inherited: e.Inherited, Digest: digest(in),
	}
	for _, p := range PathsOf(in) {
		c.Paths = append(c.Paths, o.path(in.Dir, p))
	}
	if in.Action == event.ActionShell {
		c.Command, c.Shell = work.Excerpt(in.Command, commandLength), strings.Clone(in.Shell)
	}
	o.calls[c.ID] = len(o.part.Calls)
	o.part.Calls = append(o.part.Calls, c)
}

// PathsOf returns the paths that a call reads or edits, each once.
func PathsOf(c *event.Call) []string {
	if c.Action != event.ActionEdit && c.Action != event.ActionRead {
		return nil
	}
	paths := slices.Clone(c.Paths)
	for _, edit := range c.Edits {
		if !slices.Contains(paths, edit.Path) {
			paths = append(paths, edit.Path)
		}
	}
	return slices.DeleteFunc(paths, func(p string) bool { return p == "" })
}

// digest is equal for two calls of one command in one directory, and for two
// reads of one range. It is empty for the read of a whole file.
func digest(c *event.Call) string {
	var text string
	switch c.Action {
	case event.ActionShell:
		text = c.Dir + "\x00" + strings.TrimSpace(c.Command)
	case event.ActionRead:
		for _, name := range []string{"offset", "limit", "view_range", "pages"} {
			if v := gjson.Get(c.Args, name); v.Exists() {
				text += name + v.Raw
			}
		}
	default:
	}
	if text == "" {
		return ""
	}
	h := fnv.New64a()
	h.Write([]byte(text))
	return strconv.FormatUint(h.Sum64(), 36)
}

// result completes the call that a result answers, and returns it.
func (o *observer) result(e *event.Event, pos work.Pos) *Call {
	r := e.Result
	i, ok := o.calls[r.Call]
	if !ok {
		return nil
	}
	c := &o.part.Calls[i]
	if r.Placeholder {
		if c.Outcome == "" {
			c.End, c.Outcome = pos, event.Unknown
		}
		return c
	}
	c.End, c.Outcome, c.Exit, c.Code = pos, r.Outcome, r.Exit, strings.Clone(r.Code)
	c.Child = cmp.Or(strings.Clone(r.Child), c.Child)
	if !r.Late {
		c.IsError, c.Size = r.IsError, r.Size
	}
	if strings.Contains(c.Command, "git") {
		c.Commits = append(c.Commits, commitsIn(e.Text)...)
	}
	return c
}

// commitsIn returns the hashes of the lines "[branch hash] subject" that git
// prints for a new commit.
func commitsIn(output string) []string {
	var hashes []string
	for line := range strings.Lines(output) {
		head, _, ok := strings.Cut(line, "] ")
		if !ok || !strings.HasPrefix(head, "[") || !strings.Contains(head, " ") {
			continue
		}
		hash := head[strings.LastIndexByte(head, ' ')+1:]
		if len(hash) >= 7 && len(hash) <= 64 && strings.Trim(hash, "0123456789abcdef") == "" {
			hashes = append(hashes, strings.Clone(hash))
		}
	}
	return hashes
}
