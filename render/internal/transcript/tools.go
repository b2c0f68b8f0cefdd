package transcript

import (
	"bytes"
	"cmp"
	"encoding/json"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"clearai/ingest/event"
	"clearai/ingest/plaintext"
	"clearai/render/internal/htmltext"
)

// The start tags of preformatted text. It scrolls, so a keyboard must reach it.
const (
	command   = `<pre class="command" tabindex="0">`
	arguments = `<pre class="arguments" tabindex="0">`
	diff      = `<pre class="patch" tabindex="0">`
	output    = `<pre class="output" tabindex="0">`
)

// tool writes a call with its result, or either of them alone, folded to one line.
func (w *writer) tool(n *entry) {
	result := n.result
	if n.Kind == event.KindResult {
		result = n
	}
	w.Raw(`<details class="tool`)
	if n.Call != nil && n.Call.Parent != "" || result != nil && result.Result.Nested {
		w.Raw(" nested")
	}
	w.Raw(`"><summary><b>`)
	if n == result {
		w.Text(strings.TrimSpace(w.v.T("transcript.result") + " " + n.caller.tool))
	} else {
		w.Text(cmp.Or(n.caller.tool, "?"))
	}
	// A result whose call the log lacks is known by its first words.
	summary := n.caller.summary
	if summary == "" {
		summary = firstLine(n.Text)
	}
	w.Raw("</b> <code>").Text(summary).Raw("</code> ")
	if result != nil {
		w.outcome(result.Result)
	}
	w.Raw("</summary>")
	w.push(continued, "</details>")
	if n != result {
		w.call(n)
	}
	if result != nil {
		w.result(result, n != result)
	}
	w.pop()
}

// summary says in one line what a call was given.
func (w *writer) summary(c *event.Call) string {
	switch {
	case c.Command != "":
		return firstLine(c.Command)
	case len(c.Paths) > 0 && (c.Action != event.ActionSearch || c.Args == ""):
		paths := w.relative(c.Paths[0])
		for _, path := range c.Paths[1:min(len(c.Paths), 4)] {
			paths += ", " + w.relative(path)
		}
		return firstLine(paths)
	case !strings.HasPrefix(c.Args, "{"):
		return firstLine(c.Args)
	}
	args := gjson.Parse(c.Args)
	for _, path := range tellingArguments {
		if value := args.Get(path); value.Type == gjson.String && value.Str != "" {
			return firstLine(value.Str + w.searchedIn(c, args))
		}
	}
	return firstLine(firstString(args, 3))
}

// tellingArguments are those that say best what a call is for, as gjson paths.
var tellingArguments = []string{"questions.0.question", "question", "pattern", "query", "queries.0", "subject", "title", "description", "url"}

// searchedIn returns the folder that a search names, to follow its pattern.
func (w *writer) searchedIn(c *event.Call, args gjson.Result) string {
	if folder := args.Get("path").Str; c.Action == event.ActionSearch && folder != "" && folder != w.subject.Dir {
		return " · " + w.relative(folder)
	}
	return ""
}

// firstString returns the first text in a JSON value, down to some depth.
func firstString(value gjson.Result, depth int) string {
	if value.Type != gjson.JSON || depth == 0 {
		return value.Str
	}
	first := ""
	value.ForEach(func(_, member gjson.Result) bool {
		first = firstString(member, depth-1)
		return first == ""
	})
	return first
}

// relative shortens a path that lies in the session's directory.
func (w *writer) relative(path string) string {
	if rest, ok := strings.CutPrefix(path, w.subject.Dir); ok && w.subject.Dir != "" && len(rest) > 1 && (rest[0] == '/' || rest[0] == '\\') {
		return rest[1:]
	}
	return path
}

func (w *writer) outcome(r *event.Result) {
	if r.Exit.Set {
		w.Raw(`<span class="exit">`).Text(w.v.T("run.exit", strconv.FormatInt(r.Exit.N, 10))).Raw("</span> ")
	} else if r.Code != "" {
		w.Raw(`<span class="exit">`).Text(htmltext.Clip(r.Code, 40)).Raw("</span> ")
	}
	if r.Placeholder {
		w.Badge("unknown", w.v.T("transcript.placeholder"))
	} else {
		w.Raw(w.words.outcomes[r.Outcome])
	}
}

func (w *writer) call(n *entry) {
	switch c := n.Call; {
	case c.Command != "":
		w.pre(command, c.Command, (*htmltext.Buffer).Text)
	case len(c.Edits) > 0:
		for _, edit := range c.Edits {
			if path := w.relative(edit.Path); path != n.caller.summary {
				w.remark("", "", path, "")
			}
			w.pre(diff, patch(edit), (*htmltext.Buffer).Patch)
		}
	default:
		w.arguments(c.Args)
	}
	if n.result == nil || !n.result.Trimmed {
		w.extras(n)
	}
}

// arguments shows a JSON object field by field, so that strings lose their escapes.
func (w *writer) arguments(args string) {
	if !strings.HasPrefix(args, `{"`) || !gjson.Valid(args) {
		w.pre(arguments, args, (*htmltext.Buffer).Text)
		return
	}
	w.Raw(arguments)
	w.push(arguments, "</pre>")
	gjson.Parse(args).ForEach(func(key, value gjson.Result) bool {
		w.cutAt(pageLimit)
		w.Raw("<i>").Text(htmltext.Clip(key.Str, 200)).Raw(":</i> ")
		if value.Type == gjson.String {
			w.long(value.Str, (*htmltext.Buffer).Text)
		} else {
			w.long(value.Raw, (*htmltext.Buffer).Text)
		}
		w.Raw("\n")
		return true
	})
	w.pop()
}

func (w *writer) result(n *entry, ownLine bool) {
	w.cutAt(pageLimit)
	w.Raw(`<div class="result"`)
	if ownLine {
		w.endTag(n)
	} else {
		w.Raw(">")
	}
	w.push(`<div class="result">`, "</div>")
	if n.Text == "" && !n.Trimmed && len(n.Images) == 0 {
		w.Raw(`<p class="remark">`).Raw(w.words.empty).Raw("</p>")
	}
	w.pre(output, n.Text, (*htmltext.Buffer).Text)
	w.extras(n)
	for _, record := range n.carried {
		w.record(record)
	}
	w.pop()
}

// Indenting deep JSON multiplies its size, so only a modest record is laid out.
const (
	maxIndented = 64 << 10
	maxNesting  = 400
)

func (w *writer) record(n *entry) {
	w.cutAt(pageLimit)
	w.openAside("is-record", "transcript.record", htmltext.Clip(n.Record.Producer+" · "+n.Record.Type, 160))
	data := []byte(n.Record.Data)
	if len(data) <= maxIndented && bytes.Count(data, []byte("["))+bytes.Count(data, []byte("{")) <= maxNesting {
		var indented bytes.Buffer
		if json.Indent(&indented, data, "", "  ") == nil {
			data = indented.Bytes()
		}
	}
	w.pre(output, string(data), (*htmltext.Buffer).Text)
	w.pre(output, n.Text, (*htmltext.Buffer).Text)
	w.extras(n)
	w.pop()
}

func (w *writer) pre(start, text string, write func(*htmltext.Buffer, string) *htmltext.Buffer) {
	if text != "" {
		w.cutAt(pageLimit)
		w.Raw(start)
		w.push(start, "</pre>")
		w.long(text, write)
		w.pop()
	}
}

// extras writes an event's images, and says when content was left out.
func (w *writer) extras(n *entry) {
	for _, image := range n.Images {
		w.image(image)
	}
	if n.Trimmed {
		w.Raw(`<p class="remark trimmed">`).Raw(w.words.trimmed).Raw("</p>")
	}
}

// image stores a picture beside the pages. Only its bytes say what it is, and
// only formats that cannot hold a script are shown.
func (w *writer) image(image event.Image) {
	extension := imageExtension(image.Data)
	if extension == "" {
		w.remark("", w.v.T("transcript.image"), image.Name, w.v.T("transcript.unshown"))
		return
	}
	name := "images/" + w.subject.Session.Key + "-" + plaintext.SHA256(image.Data)[:16] + extension
	if !w.images[name] {
		w.images[name] = true
		w.write("transcripts/"+name, image.Data)
	}
	w.cutAt(pageLimit)
	w.Raw(`<a class="image" href="`).Attr(name).Raw(`"><img loading="lazy" src="`).Attr(name).Raw(`" alt="`)
	w.Attr(cmp.Or(htmltext.Clip(image.Name, 200), w.v.T("transcript.image"))).Raw(`"></a>`)
}

func imageExtension(data []byte) string {
	switch head := string(data[:min(len(data), 12)]); {
	case strings.HasPrefix(head, "\x89PNG\r\n\x1a\n"):
		return ".png"
	case strings.HasPrefix(head, "\xff\xd8\xff"):
		return ".jpg"
	case strings.HasPrefix(head, "GIF8"):
		return ".gif"
	case strings.HasPrefix(head, "RIFF") && strings.HasSuffix(head, "WEBP"):
		return ".webp"
	}
	return ""
}
