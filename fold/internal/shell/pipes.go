package shell

import (
	"slices"
	"strconv"
	"strings"

	"clearai/ingest/plaintext"
)

// view is what the later stages of a pipe leave of a command's output.
type view struct {
	filtered bool
	head     int
}

func (w *walker) pipe(stages []*node, c context) {
	piped := ""
	for i, s := range stages {
		inner := c
		if later := stages[i+1:]; len(later) > 0 {
			if !w.pipefail {
				inner = c.blind()
			}
			own := viewThrough(later)
			// A reader that stops early kills the writer, which then did not fail by itself.
			inner.Decides = inner.Decides && own == view{}
			inner.Filtered = own.filtered || c.Filtered || own.head > 0 && c.Head > 0
			inner.Head = max(own.head, c.Head)
			inner.Heard = c.Proves && !slices.ContainsFunc(later, (*node).mayHideAll)
		}
		inner.piped, inner.canExit = piped, false
		w.walk(s, inner)
		if text, ok := s.printed(); ok {
			piped = text
		} else if s.input != "" {
			piped = s.input
		}
	}
}

// viewThrough tells whether stages may keep a runner's early passes and lose a
// later failure.
func viewThrough(stages []*node) view {
	var v view
	for i, s := range stages[:min(len(stages), maxDepth)] {
		args := strings.ToLower(strings.Join(s.words, " "))
		switch name := Program(First(s.words)); {
		case name == "head", Words("select-object select").Has(name) && strings.Contains(args, "-first"):
			// Only at the end of the pipe do the lines that arrive tell whether it cut.
			v.head = s.lineLimit()
			if v.head == 0 || i < len(stages)-1 {
				return view{filtered: true}
			}
		case Words("grep egrep rg select-string sls findstr").Has(name) && !plaintext.ContainsAny(args, "fail", "result", " -v"):
			return view{filtered: true}
		}
	}
	v.filtered = len(stages) > maxDepth
	return v
}

// lineLimit returns how many lines head or its like lets through, or 0 if that is not plain.
func (n *node) lineLimit() int {
	args := n.words[1:]
	count, named := After(args, "-n -first")
	switch {
	case len(args) == 0:
		return 10
	case len(args) == 1:
		count = strings.TrimLeft(args[0], "-n")
	case len(args) > 2 || !named:
		return 0
	}
	limit, _ := strconv.Atoi(count)
	return max(limit, 0)
}

// mayHideAll reports whether a stage of a pipe may print nothing of what it reads.
func (n *node) mayHideAll() bool {
	return len(n.outputs) > 0 || !Words("head tail tee cat select-object select out-string").Has(Program(First(n.words)))
}

// muffles reports whether a command line may discard errors, or stop a command
// before it has printed any.
func muffles(command string) bool {
	return strings.Count(command, "2>") > strings.Count(command, "2>&1") || strings.Contains(command, "timeout ")
}
