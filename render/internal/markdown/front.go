package markdown

import (
	"bytes"
	"strings"
)

// Front is YAML frontmatter under construction. It is flat, as Obsidian likes
// it. A key with no value is left out.
type Front struct{ buf bytes.Buffer }

// Bare adds a value of our own making, such as a date, without quotes.
func (f *Front) Bare(key, value string) {
	if value != "" {
		f.buf.WriteString(key + ": " + value + "\n")
	}
}

// Text adds text from a log.
func (f *Front) Text(key, value string) {
	if value != "" {
		f.Bare(key, quoteYAML(value))
	}
}

// Word is Text without the quotes where YAML needs none: for a lower-case word
// or id that is too long to be one of its constants.
func (f *Front) Word(key, value string) {
	if len(value) > len("false") && value[0] >= 'a' && !strings.HasSuffix(value, ":") && !strings.Contains(value, "--") &&
		strings.Trim(value, "abcdefghijklmnopqrstuvwxyz0123456789-:") == "" {
		f.Bare(key, value)
	} else {
		f.Text(key, value)
	}
}

// List adds a list of texts on one line. An empty list is written too.
func (f *Front) List(key string, values []string) {
	quoted := make([]string, len(values))
	for i, v := range values {
		quoted[i] = quoteYAML(v)
	}
	f.Bare(key, "["+strings.Join(quoted, ", ")+"]")
}

// Page returns the frontmatter followed directly by body.
func (f *Front) Page(body []byte) []byte {
	page := make([]byte, 0, f.buf.Len()+len(body)+8)
	page = append(append(page, "---\n"...), f.buf.Bytes()...)
	return append(append(page, "---\n"...), body...)
}

// yamlEscapes also hides what a reader that knows no frontmatter would take for
// markup, or for the end of the block.
var yamlEscapes = strings.NewReplacer(
	`\`, `\\`, `"`, `\"`, "<", `\u003c`, "[", `\u005b`, "---", `-\u002d\u002d`, "\ufeff", `\ufeff`,
)

func quoteYAML(s string) string { return `"` + yamlEscapes.Replace(OneLine(s)) + `"` }
