package turtle

import (
	"bytes"
	"strconv"
	"strings"
	"time"

	"clearai/fold/ledger"
	"clearai/render/internal/markdown"
)

// triple holds three terms as Turtle writes them.
type triple struct{ subject, predicate, object string }

// graph is a set of triples that remembers their order.
type graph struct {
	subjects  []string
	bySubject map[string][]triple
	has       map[triple]bool
}

func newGraph() *graph { return &graph{bySubject: map[string][]triple{}, has: map[triple]bool{}} }

// add adds a triple, unless a part of it is empty or the graph has it.
func (g *graph) add(subject, predicate, object string) {
	t := triple{subject, predicate, object}
	if subject == "" || predicate == "" || object == "" || g.has[t] {
		return
	}
	if g.bySubject[subject] == nil {
		g.subjects = append(g.subjects, subject)
	}
	g.bySubject[subject] = append(g.bySubject[subject], t)
	g.has[t] = true
}

func (g *graph) turtle(prologue string) []byte {
	b := bytes.NewBufferString(prologue)
	for _, subject := range g.subjects {
		separator := "\n" + subject + " "
		for _, t := range g.bySubject[subject] {
			b.WriteString(separator + t.predicate + " " + t.object)
			separator = " ;\n    "
		}
		b.WriteString(" .\n")
	}
	return b.Bytes()
}

// resource names the thing with a key. Keys are ours, so they need no escaping.
func resource(key string) string {
	if key == "" {
		return ""
	}
	return ":" + key
}

// escaper also hides <, so that the file is inert when a browser takes it for HTML.
var escaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\t", `\t`, "<", `\u003C`)

func literal(text string) string {
	if text == "" {
		return ""
	}
	return `"` + escaper.Replace(markdown.Printable(text)) + `"`
}

func dateTime(ms int64) string {
	if ms == 0 {
		return ""
	}
	return literal(time.UnixMilli(ms).UTC().Format(time.RFC3339)) + "^^xsd:dateTime"
}

// place names a record as file:line.
func place(at ledger.Ref) string {
	if at.Line == 0 {
		return literal(at.Source)
	}
	return literal(at.Source + ":" + strconv.Itoa(at.Line))
}
