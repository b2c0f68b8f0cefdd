package codex

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"

	"clearai/ingest/internal/jsonl"
)

const (
	// maxSteps bounds the calls that are read from one script.
	maxSteps = 256
	// maxScript is more bytes than a model writes at once. It bounds the size of the syntax tree.
	maxScript = 512 << 10
)

// step is a call of a tool in a script's source. A field is empty unless the
// source gives it as a literal.
type step struct {
	node                *js.CallExpr
	offset              int // of the end of the tool's name; it is a part of the call's id
	tool                string
	command, dir, shell string
	process, patch      string

	follows *step // the step whose session it polls, where that is no literal
	call    *call // once it has been emitted
	applied bool  // a patch that the log has reported
}

// parseScript finds the calls of tools that run commands or apply patches. A
// script that is not valid JavaScript ran nothing, and has no steps.
func parseScript(source string) *script {
	if len(source) > maxScript {
		return &script{}
	}
	input := parse.NewInputString(source)
	tree, err := js.Parse(input, js.Options{Inline: true})
	if err != nil {
		return &script{}
	}
	finder := &stepFinder{source: input.Bytes()}
	js.Walk(finder, tree)
	slices.SortFunc(finder.found, func(a, b step) int { return a.offset - b.offset })

	s := &script{body: tree.List}
	patch := "" // the latest one in the source, since it is often put in a variable first
	for _, st := range finder.found {
		switch st.tool {
		case "":
			patch = st.patch
			continue
		case "apply_patch":
			st.patch = cmp.Or(st.patch, patch)
			patch = ""
		}
		if len(s.steps) < maxSteps {
			s.steps = append(s.steps, st)
		}
	}
	return s
}

// stepFinder collects a script's steps. A patch outside a call is a step with no tool.
type stepFinder struct {
	source []byte
	found  []step
}

func (f *stepFinder) Exit(js.INode) {}

func (f *stepFinder) Enter(node js.INode) js.IVisitor {
	if text, token := literal(node); isPatch(text) {
		f.found = append(f.found, step{offset: f.endOf(token), patch: text})
	}
	call, ok := node.(*js.CallExpr)
	if !ok {
		return f
	}
	object, name := methodOf(call.X)
	if nameOf(object) != "tools" || !slices.Contains([]string{"shell_command", "exec_command", "write_stdin", "apply_patch"}, string(name)) {
		return f
	}
	st := step{node: call, offset: f.endOf(name), tool: string(name)}
	if len(call.Args.List) > 0 {
		st.readArgument(call.Args.List[0].Value)
	}
	f.found = append(f.found, st)
	if st.patch != "" {
		return nil // so that the next call does not take this patch too
	}
	return f
}

// endOf returns the offset of a token's end. The tree holds no positions, but
// its tokens are slices of the source.
func (f *stepFinder) endOf(token []byte) int {
	return int(reflect.ValueOf(token).Pointer()-reflect.ValueOf(f.source).Pointer()) + len(token)
}

func isPatch(text string) bool { return strings.Contains(text, "*** Begin Patch") }

func (st *step) readArgument(argument js.IExpr) {
	if text, _ := literal(argument); isPatch(text) {
		st.patch = text
	}
	object, ok := argument.(*js.ObjectExpr)
	if !ok {
		return
	}
	for _, field := range object.List {
		switch text, _ := literal(field.Value); keyOf(field.Name) {
		case "command", "cmd":
			st.command = text
		case "workdir":
			st.dir = text
		case "shell":
			st.shell = text
		case "session_id":
			st.process = text
		}
	}
}

// literal returns the text of a string, a whole number or a template with no
// computed part, and its token. The token is nil for any other node.
func literal(node js.INode) (text string, token []byte) {
	switch n := node.(type) {
	case *js.LiteralExpr:
		if n.TokenType == js.StringToken {
			return unescape(n.Data[1 : len(n.Data)-1]), n.Data
		}
		if n.TokenType == js.IntegerToken {
			return string(n.Data), n.Data
		}
	case *js.TemplateExpr:
		if len(n.List) > 0 {
			break
		}
		inside := n.Tail[1 : len(n.Tail)-1]
		if n.Tag == nil {
			return unescape(inside), n.Tail
		}
		if object, name := methodOf(n.Tag); nameOf(object) == "String" && string(name) == "raw" {
			return string(inside), n.Tail
		}
	}
	return "", nil
}

// jsEscapes rewrites the escapes that JavaScript has and JSON has not.
var jsEscapes = strings.NewReplacer(`\\`, `\\`, `\'`, `'`, "\\`", "`", `\$`, `$`)

func unescape(inside []byte) string {
	return strings.ToValidUTF8(jsonl.Unescape([]byte(jsEscapes.Replace(string(inside)))), "\uFFFD")
}

// methodOf splits object.name. It returns nil for any other expression.
func methodOf(e js.IExpr) (object js.IExpr, name []byte) {
	if dot, ok := e.(*js.DotExpr); ok {
		if member, ok := dot.Y.(js.LiteralExpr); ok {
			return dot.X, member.Data
		}
	}
	return nil, nil
}

// nameOf returns the name of a variable, or "" for any other node.
func nameOf(node js.INode) string {
	if variable, ok := node.(*js.Var); ok {
		return string(variable.Name())
	}
	return ""
}

// keyOf returns the name of a field, or "" if it is computed.
func keyOf(name *js.PropertyName) string {
	if name == nil {
		return ""
	}
	return strings.Trim(string(name.Literal.Data), `"'`)
}
