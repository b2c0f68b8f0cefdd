// Package withhold removes from a log the content of files that must not be
// published: those that exist to hold secrets, and those that the project
// excludes. It goes by where text came from, so it needs to recognise nothing
// in it. The path, and the fact that the file changed, stay, because standings
// depend on them.
package withhold

import (
	"path"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"clearai/ingest/event"
	"clearai/site/internal/redact"
)

const (
	// note stands in for lines of output.
	note = "[left out: the content of a secret or excluded file]"
	// placeholder stands in for a part of a command, and is one plain word.
	placeholder = "REDACTED_CONTENT"
	// countedAs is the name of withheld content in the gate's counts.
	countedAs = "withheld"
	// contextHead is how far into a text of the host's its source is looked for.
	contextHead = 200
)

// exposure is how much of a call's output can be a private file's content.
type exposure uint8

const (
	nothing exposure = iota
	// assignments: a program loaded the file, and may list its settings.
	assignments
	// allButReports: the file was printed beside the output of another program.
	allButReports
	everything
)

// pending is what a call leaves for its results.
type pending struct {
	exposure exposure
	// excluded says that the content is of an excluded path, so that the values
	// in it are not looked for elsewhere.
	excluded bool
	// lists says that the output can label text with the file that it is from.
	lists bool
}

// and returns what is pending for output that can come from either of two calls.
func (p pending) and(other pending) pending {
	return pending{max(p.exposure, other.exposure), p.excluded || other.excluded, p.lists || other.lists}
}

// Withholder follows the events of one log. It serves one goroutine.
type Withholder struct {
	excludes func(file string) bool
	gate     *redact.Gate
	calls    map[string]pending
	// typed is the last command that the person ran in the agent's own shell.
	typed pending
	// jobs stands for the commands that went on running. A look at one does not say which.
	jobs pending
}

// New returns a withholder for the secret files, and the paths that excludes
// reports. The gate counts what is withheld, and learns the secrets in it.
func New(excludes func(file string) bool, gate *redact.Gate) *Withholder {
	return &Withholder{excludes: excludes, gate: gate, calls: map[string]pending{}}
}

// Event withholds content from an event in place. Doing so twice changes nothing more.
func (w *Withholder) Event(e *event.Event) {
	switch {
	case e.Call != nil:
		w.call(e)
	case e.Result != nil:
		w.output(e, w.calls[e.Result.Call])
		if e.Result.Outcome == event.Running {
			w.jobs = w.jobs.and(w.calls[e.Result.Call])
		}
	case e.Kind == event.KindCommand && e.Name == "bash":
		e.Text, w.typed = w.command(e.Text, "")
	case e.Kind == event.KindContext && e.Name == "command output":
		w.output(e, w.typed)
	case e.Kind == event.KindContext:
		// What the host adds, such as the lines selected in an editor, names its file first.
		w.output(e, w.touching(wordsOf(e.Text[:min(len(e.Text), contextHead)])))
	}
}

func (w *Withholder) isPrivate(file string) bool { return HoldsSecrets(file) || w.excludes(file) }

func (w *Withholder) call(e *event.Event) {
	c := e.Call
	args := c.Args
	var p pending
	switch c.Action {
	case event.ActionShell:
		command := c.Command
		c.Command, p = w.command(command, c.Dir)
		if c.Command != command {
			c.Args = ""
		}
	case event.ActionRead:
		p = w.touching(c.Paths)
	case event.ActionEdit:
		p = w.touching(c.Paths)
		if p.exposure == everything {
			c.Args, c.Command = "", ""
			w.edits(c.Edits, p)
		}
	case event.ActionSearch:
		p = w.touching(pathArguments(c.Args))
		p.lists = true
	case event.ActionProgram:
		if slices.ContainsFunc(pathsInCode(c.Args), w.isPrivate) {
			c.Args = ""
			p.exposure = assignments
		}
	default:
		p = w.touching(pathArguments(c.Args))
		if p.exposure == everything {
			w.learn(c.Args, p)
			c.Args = pathsOnly(c.Args)
		}
	}
	if c.Action == event.ActionJob {
		p = p.and(w.jobs)
	}
	if c.Args != args {
		e.Trimmed = true
		w.gate.Counts[countedAs]++
	}
	w.changes(c.Changes)
	w.remember(c, p)
}

// remember keeps what the call's results need. A program prints what its calls returned.
func (w *Withholder) remember(c *event.Call, p pending) {
	if p == (pending{}) {
		delete(w.calls, c.ID)
		return
	}
	w.calls[strings.Clone(c.ID)] = p
	if c.Parent != "" {
		w.calls[strings.Clone(c.Parent)] = w.calls[c.Parent].and(p)
	}
}

// touching returns what is pending after a tool was given the files.
func (w *Withholder) touching(files []string) pending {
	if !slices.ContainsFunc(files, w.isPrivate) {
		return pending{}
	}
	return pending{exposure: everything, excluded: !slices.ContainsFunc(files, HoldsSecrets)}
}

// edits empties the edits of private files. One patch can change others too.
func (w *Withholder) edits(edits []event.Edit, p pending) {
	for i, edit := range edits {
		if w.isPrivate(edit.Path) {
			w.learn(edit.Old+"\n"+edit.New+"\n"+edit.Patch, p)
			edits[i] = event.Edit{Path: edit.Path}
		}
	}
}

// changes empties what a saved log says about the lines of private files.
func (w *Withholder) changes(changes []event.Change) {
	for i := range changes {
		if c := &changes[i]; len(c.Added)+len(c.Tests) > 0 && w.isPrivate(c.Path) {
			c.Added, c.Tests = nil, nil
			w.gate.Counts[countedAs]++
		}
	}
}

func (w *Withholder) learn(content string, p pending) {
	if !p.excluded {
		w.gate.Learn(content)
	}
}

// output removes from a result what its call exposed.
func (w *Withholder) output(e *event.Event, p pending) {
	text := e.Text
	if p.lists {
		text = w.withoutSections(text)
	}
	if p.exposure != nothing {
		text = dropLines(text, p.exposure.covers, func(line string) { w.learn(line, p) })
	}
	hidesImages := p.exposure == everything && len(e.Images) > 0
	if hidesImages {
		e.Images = nil
	}
	if text != e.Text || hidesImages {
		e.Text, e.Trimmed = text, true
		w.gate.Counts[countedAs]++
	}
}

// namesFile reports whether an argument of a tool, such as file_path, names files.
func namesFile(argument string) bool {
	argument = strings.ToLower(argument)
	return strings.Contains(argument, "path") || strings.Contains(argument, "file") ||
		argument == "glob" || argument == "include" || argument == "uri"
}

// pathArguments lists the files that the JSON arguments of any tool name.
func pathArguments(args string) (files []string) {
	for name, value := range gjson.Parse(args).ForEach {
		if namesFile(name.Str) {
			for _, item := range value.Array() {
				files = append(files, item.Str)
			}
		}
	}
	return files
}

// pathsOnly leaves of a tool's JSON arguments those that name files on one line.
func pathsOnly(args string) string {
	var members []string
	for name, value := range gjson.Parse(args).ForEach {
		if namesFile(name.Str) && !strings.Contains(value.Raw, "=") && !strings.Contains(value.Raw, "\n") {
			members = append(members, name.Raw+":"+value.Raw)
		}
	}
	return "{" + strings.Join(members, ",") + "}"
}

// within returns the path of a file that a command names while it is in dir.
func within(dir, file string) string {
	if dir == "" || file == "" || strings.ContainsAny(file[:1], `/\~$`) {
		return file
	}
	return path.Join(dir, file)
}
