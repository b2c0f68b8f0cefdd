package shell

import (
	"path"
	"slices"
	"strings"

	"clearai/ingest/event"
	"clearai/ingest/plaintext"
)

// op is how a node's children are run.
type op int

const (
	opCommand op = iota
	opList       // one after the other
	opAnd        // each if those before it succeeded
	opOr         // the second if the first failed
	opPipe
	opSubshell // a list whose directory and options do not last
	opOpaque   // perhaps, or in the background: the exit status says nothing of them
	opGuard    // ends the script if the statement before it failed
)

// node is a script in a form that all three shells share.
type node struct {
	op       op
	children []*node

	words   []string
	assigns [][2]string
	input   string   // a here-document
	outputs []string // the files that standard output goes to
	appends bool     // it is added to their ends
	texts   []string // its quoted strings and here-documents, as they stand in the script
}

// context is what the script's ending says about a node.
type context struct {
	Visibility
	// canExit says that an exit from here ends the whole line, and is reached.
	canExit bool
	remote  bool
	piped   string // literal text on its standard input
}

// blind is the context of a node about which the ending says nothing.
func (c context) blind() context {
	return context{Visibility: Visibility{Filtered: c.Filtered, Head: c.Head}, remote: c.remote}
}

// walker reads a tree into a Line.
type walker struct {
	source string
	line   Line
	texts  []string // what may be the content of the files that it writes
	steps  int
	depth  int
	vars   map[string]string
	// muffled says that silence proves nothing anywhere in the line.
	muffled bool
	// writesUnseen says that it writes a file that is not among the line's Writes.
	writesUnseen bool
	state
}

// state is what a subshell does not pass back.
type state struct {
	dir               string
	errexit, pipefail bool
}

func (w *walker) script(shell, script string, c context) {
	tree := parse(shell, script)
	if tree == nil || w.depth > maxDepth {
		w.line.Opaque = true
		return
	}
	outer := w.state
	w.errexit, w.pipefail = false, false
	c.canExit = c.Proves
	w.depth += maxDepth / 4 // scripts within scripts are parsed again, so few may nest
	w.walk(tree, c)
	w.depth -= maxDepth / 4
	w.state = outer
}

func (w *walker) walk(n *node, c context) {
	switch n.op {
	case opCommand:
		w.command(n, c)
	case opList:
		w.list(n.children, c)
	case opSubshell:
		outer := w.state
		c.canExit = c.Proves
		w.list(n.children, c)
		w.state = outer
	case opAnd:
		w.and(n.children[0], n.children[1], c)
	case opOr:
		w.or(n.children[0], n.children[1], c)
	case opPipe:
		w.pipe(n.children, c)
	case opOpaque:
		w.line.Opaque = w.line.Opaque || c.Decides
		for _, child := range n.children {
			w.walk(child, c.blind())
		}
	case opGuard:
	}
}

func (w *walker) list(statements []*node, c context) {
	for i, s := range statements {
		if i == len(statements)-1 {
			w.walk(s, c)
			return
		}
		inner := c.blind()
		next := statements[i+1]
		inner.canExit = c.canExit
		// Under set -e a failure ends the script, except on the left of &&.
		if c.canExit && (next.op == opGuard || w.errexit && s.op != opAnd) {
			inner.Proves, inner.Decides = true, true
		}
		if text, ok := next.printed(); ok {
			inner.Witness, inner.Numbered = statusLabel(text)
		}
		w.walk(s, inner)
	}
}

func (w *walker) and(left, right *node, c context) {
	inner := c
	if text, ok := right.printed(); ok && c.Witness == "" && !c.Numbered {
		inner.Witness, inner.Numbered = statusLabel(text)
		if !inner.Numbered && !strings.ContainsAny(text, `$\%`) {
			inner.Witness = strings.TrimSpace(text)
		}
	}
	w.walk(left, inner)
	c.canExit = false
	w.walk(right, c)
}

func (w *walker) or(left, right *node, c context) {
	inner := c.blind()
	if c.canExit && right.fails() {
		inner.Proves, inner.Decides = true, true
		w.walk(left, inner)
		return
	}
	w.walk(left, inner)
	inner.Decides = c.Decides
	w.walk(right, inner)
}

// literal is the program of a PowerShell statement that is only a string.
const literal = "write-output"

var printers = Words("echo printf write-host write-output")

// printed returns the text of a command that only prints its arguments.
func (n *node) printed() (string, bool) {
	if n.op != opCommand || len(n.words) < 2 || len(n.outputs) > 0 || !printers.Has(Program(n.words[0])) {
		return "", false
	}
	return strings.Join(SkipFlags(n.words[1:], ""), " "), true
}

// statusLabel returns what a printed text puts before the last exit status.
func statusLabel(text string) (string, bool) {
	for _, variable := range []string{"$?", "${?}", "$lastexitcode", "$($lastexitcode)", "%errorlevel%"} {
		if label, _, ok := strings.Cut(strings.ToLower(text), variable); ok && !strings.Contains(label, "$") {
			return strings.TrimSpace(strings.ReplaceAll(label, `\n`, "")), true
		}
	}
	return "", false
}

// fails reports whether the node ends the script with a status other than 0.
func (n *node) fails() bool {
	if len(n.children) > 0 && (n.op == opList || n.op == opAnd) {
		return n.children[len(n.children)-1].fails()
	}
	name := strings.ToLower(First(n.words))
	return n.op == opGuard || name == "throw" || name == "exit" && n.words[len(n.words)-1] != "0"
}

func (w *walker) command(n *node, c context) {
	w.steps++
	cmd := Command{Argv: w.assign(n), Input: n.input + c.piped, Step: w.steps, Visibility: c.Visibility, remote: c.remote}
	cmd.Heard = cmd.Heard && len(n.outputs) == 0 && !w.muffled
	if inner, ok := cmd.unwrap(); ok {
		known := len(w.texts)
		w.script(inner.shell, inner.script, context{Visibility: cmd.Visibility, remote: cmd.remote})
		// Quoting can hide the inner script's texts, and then all of it has to go.
		if slices.ContainsFunc(w.texts[known:], func(text string) bool { return !strings.Contains(w.source, text) }) {
			w.texts = append(w.texts, n.texts...)
		}
	} else {
		w.run(cmd)
		w.noteTexts(n, cmd.Program)
	}
	if text, ok := n.printed(); ok {
		w.line.Echoes = append(w.line.Echoes, strings.TrimSpace(text))
	}
	for _, target := range n.outputs {
		w.write(cmd.redirected(w.expand(target), n.appends), c.remote)
	}
}

// assign notes the variables that a command sets, and returns its words with those expanded.
func (w *walker) assign(n *node) []string {
	if w.vars == nil && len(n.assigns) > 0 {
		w.vars = map[string]string{}
	}
	for _, a := range n.assigns {
		w.vars[a[0]] = w.expand(a[1])
	}
	if len(w.vars) == 0 {
		return n.words
	}
	argv := make([]string, len(n.words))
	for i, word := range n.words {
		argv[i] = w.expand(word)
	}
	return argv
}

// run notes what one plain command does.
func (w *walker) run(cmd Command) {
	if len(cmd.Argv) == 0 {
		return
	}
	w.follow(cmd.Program, cmd.Argv[1:])
	for _, write := range cmd.writes() {
		w.write(write, cmd.remote)
	}
	if cmd.Program == "git" && Words("commit cherry-pick revert").Has(First(SkipFlags(cmd.Argv[1:], "-C -c"))) {
		w.line.Commits = true
	}
	if len(w.line.Commands) < maxCommands {
		w.line.Commands = append(w.line.Commands, cmd)
	}
}

// follow tracks the directory and the options of the shell.
func (w *walker) follow(name string, args []string) {
	switch name {
	case "cd", "pushd", "chdir", "set-location", "push-location", "sl":
		if to := Operands(args, ""); len(to) > 0 {
			w.dir = w.locate(to[len(to)-1])
		}
	case "popd", "pop-location":
		w.dir = ""
	case "set":
		for i, arg := range args {
			on := strings.HasPrefix(args[max(i-1, 0)], "-")
			switch {
			case arg == "pipefail":
				w.pipefail = on
			case arg == "errexit":
				w.errexit = on
			case plaintext.HasAnyPrefix(arg, "-", "+") && strings.Contains(arg, "e"):
				w.errexit = arg[0] == '-'
			}
		}
	}
}

// locate returns a path as seen from where the line began.
func (w *walker) locate(p string) string {
	p = strings.ReplaceAll(p, `\`, "/")
	if p == "" || strings.ContainsRune("/~$%", rune(p[0])) || len(p) > 1 && p[1] == ':' {
		return p
	}
	return path.Join(w.dir, p)
}

func (w *walker) write(write Write, remote bool) {
	if lower := strings.ToLower(write.Path); strings.HasPrefix(lower, "/dev/") || Words("nul $null - &1 &2").Has(lower) {
		return
	}
	// An edit in place changes the project whatever the file is called. Other
	// writes to a computed path are mostly of temporary files.
	isComputed := write.Path == "" || len(write.Path) > 1000 || strings.ContainsAny(write.Path, "$%`{}()\n")
	if isComputed && write.inPlace {
		write.Path = Unnamed
		isComputed = false
	}
	if remote || isComputed || len(w.line.Writes) == maxWrites {
		w.writesUnseen = w.writesUnseen || write.How == "" || write.How == event.ChangeWritten
		return
	}
	write.Path = w.locate(write.Path)
	write.Step = w.steps
	w.line.Writes = append(w.line.Writes, write)
}

// expand replaces a variable that the line itself set, at the start of a word.
func (w *walker) expand(word string) string {
	if !strings.HasPrefix(word, "$") {
		return word
	}
	name := strings.TrimPrefix(word[1:], "{")
	end := strings.IndexFunc(name, func(r rune) bool { return r != '_' && !isAlphanumeric(r) })
	if end < 0 {
		end = len(name)
	}
	if value, ok := w.vars[name[:end]]; ok && value != "" && len(value) < 4096 {
		return value + strings.TrimPrefix(name[end:], "}")
	}
	return word
}

func isAlphanumeric(r rune) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
}
