package session

import (
	"cmp"
	"hash/fnv"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"clearai/fold/internal/checks"
	"clearai/fold/internal/extract"
	"clearai/fold/internal/producer"
	"clearai/ingest/event"
)

func (o *observer) call(e *event.Event, command extract.Command, pos producer.Pos) {
	in := e.Call
	c := Call{
		Pos: pos, ID: strings.Clone(in.ID), Tool: producer.Excerpt(in.Tool, titleLength), Action: in.Action,
		Lane: strings.Clone(e.Lane), Nested: in.Parent != "", Inherited: e.Inherited, Housekeeping: e.Name == event.Housekeeping,
	}
	for _, p := range PathsOf(in) {
		c.Paths = append(c.Paths, o.path(in.Dir, p))
	}
	for _, change := range in.Changes {
		change.Path = o.path(in.Dir, change.Path)
		c.Changed = append(c.Changed, change)
	}
	switch in.Action {
	case event.ActionShell:
		c.Command = producer.Excerpt(command.Shown, commandLength)
		c.Shell = strings.Clone(in.Shell)
		c.Runs, c.MakesCommit = command.Runs, command.Commits
		c.Digest = digest(in.Dir + "\x00" + strings.TrimSpace(command.Shown))
	case event.ActionRead:
		c.Digest = digest(Range(in.Args))
	default:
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

// Range returns those arguments of a read that say which part of the file it
// wants, as JSON. It is empty for the whole file.
func Range(args string) string {
	var fields []string
	for _, name := range []string{"offset", "limit", "view_range", "pages"} {
		if v := gjson.Get(args, name); v.Exists() {
			fields = append(fields, `"`+name+`":`+v.Raw)
		}
	}
	if len(fields) == 0 {
		return ""
	}
	return "{" + strings.Join(fields, ",") + "}"
}

func digest(text string) string {
	if text == "" {
		return ""
	}
	h := fnv.New64a()
	h.Write([]byte(text))
	return strconv.FormatUint(h.Sum64(), 36)
}

// result completes the call that a result answers, and returns it.
func (o *observer) result(e *event.Event, pos producer.Pos) *Call {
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
	c.End = pos
	c.Outcome = r.Outcome
	c.Exit = r.Exit
	c.Code = strings.Clone(r.Code)
	c.Child = cmp.Or(strings.Clone(r.Child), c.Child)
	if !r.Late {
		c.IsError, c.Size = r.IsError, r.Size
	}
	if r.Runs != nil {
		c.Runs = r.Runs
		c.Output = checks.Excerpt(c.Output + "\n" + checks.Excerpt(e.Text))
	}
	if c.MakesCommit {
		c.Commits = append(c.Commits, CommitsOf(e)...)
	}
	return c
}

// CommitsOf returns the hashes in the lines "[branch hash] subject" with which
// git announces a new commit, or those that were noted when the output was cut.
func CommitsOf(e *event.Event) []string {
	if noted, ok := e.StandIn(StandInCommits); ok {
		return strings.Fields(strings.Clone(noted))
	}
	var hashes []string
	for line := range strings.Lines(e.Text) {
		head, _, ok := strings.Cut(line, "]")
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
