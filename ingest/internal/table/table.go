// Package table reads truth tables: ClearAI's JSON and the Markdown made from
// it, our own YAML form, spreadsheets, and the status pages that people write by hand.
package table

import (
	"errors"
	"fmt"
	"path"
	"strings"

	"golang.org/x/text/unicode/norm"

	"clearai/ingest/event"
	"clearai/ingest/internal/format"
	"clearai/ingest/plaintext"
)

// The limits on one table. The largest public ones have a few thousand rows in 200 kB.
const (
	maxBytes = 16 << 20
	maxRows  = 50_000
)

var (
	errTooLarge    = fmt.Errorf("it is larger than %d MiB, the limit for a truth table", maxBytes>>20)
	errTooManyRows = fmt.Errorf("it has more than %d rows, the limit for a truth table", maxRows)
)

// Format reads a truth table. It must be tried after the formats of logs.
var Format = format.Format{Name: "truth table", Sniff: sniff, Read: read, Expects: IsNamed}

// document is a table and what could not be read of it.
type document struct {
	event.Table
	form     string
	problems []problem
	// ours says that the rows are under our key or ClearAI's, and statusColumn
	// that a page has a column that is headed as a status.
	ours, statusColumn bool
	// strict says that it is in our own form, where a status that is not
	// understood is a slip of the pen.
	strict bool
}

func (d *document) report(line int, text string) {
	d.problems = append(d.problems, problem{line, text})
}

func (d *document) header() event.Header {
	return event.Header{Content: event.ContentTable, Format: d.form + " truth table"}
}

func sniff(in format.Input) (event.Header, bool) {
	name := path.Base(in.Path)
	promised := IsNamed(name)
	// In a folder, a sheet with a status column is more likely data than promises.
	if !in.Direct && !promised && (!HasForm(name) || formOfName(name) == formCSV) {
		return event.Header{}, false
	}
	text, err := load(in, promised)
	d := &document{form: formOf(name, text)}
	if isLog := strings.Count(text, "}\n{") > 1; !promised && (isLog && d.form != formMarkdown || !in.Direct && !mentionsStatus(text)) {
		return event.Header{}, false
	}
	if err == nil {
		d, err = parse(name, text)
	}
	h := d.header()
	if err == nil {
		isStray := d.form == formJSON && len(d.Rows) == 1 && len(d.Rows[0].Fields) == 0 // one value that happens to be a status word
		return h, promised || in.Direct && !isStray || d.convinces()
	}
	h.Unsupported = "it cannot be read as a " + h.Format + ": " + err.Error()
	// Any other file that was given by mistake is better described by what it seems to be.
	isMeant := HasForm(name) || d.form != formMarkdown
	if d.form == formJSON {
		isMeant = mentionsStatus(text) && !errors.Is(err, errNoRows)
	}
	return h, promised || in.Direct && isMeant || strings.Contains(text, schemaName)
}

// IsLikely reports whether a file that nobody has named as a table seems to be one.
func IsLikely(in format.Input) bool {
	text, err := load(in, false)
	if err != nil || !mentionsStatus(text) {
		return false
	}
	d, err := parse(in.Path, text)
	known := d.known()
	return err == nil && (d.convinces() || known > 2 && known*2 > len(d.Rows))
}

const schemaName = `"clearai-truth-table/`

// mentionsStatus spares most files the parser.
func mentionsStatus(text string) bool {
	return plaintext.ContainsAny(strings.ToLower(text), "status", "状态", "结论", "known", "已知", "passes")
}

// known counts the rows that state a status in words or marks.
func (d *document) known() (n int) {
	for _, row := range d.Rows {
		if row.Status != event.RowUnknown && row.RawStatus != listed && !strings.HasPrefix(row.RawStatus, "[") {
			n++
		}
	}
	return n
}

// convinces reports whether a file that was met in a folder is surely a table.
// A page with a to-do list or a few ticks is not.
func (d *document) convinces() bool {
	known := d.known()
	if d.Markdown {
		return d.statusColumn && known >= 2 && known*2 > len(d.Rows) || namesGaps(canonical(d.Title))
	}
	return known*2 > len(d.Rows) && d.ours
}

// load returns the input's text. Unless all is wanted, it stops early in what
// is plainly JSON lines.
func load(in format.Input, all bool) (string, error) {
	lines, err := in.Open()
	if err != nil {
		return "", err
	}
	defer lines.Close()
	var b strings.Builder
	for lines.Next() {
		line := lines.Line()
		if line.Problem != nil {
			return b.String(), &problem{line.Number, line.Problem.String()}
		}
		if line.Mended {
			b.Write(line.Bytes)
			return b.String(), &problem{line.Number, "it is not UTF-8; save the file again as UTF-8"}
		}
		if b.Len()+len(line.Bytes) > maxBytes {
			b.Write(line.Bytes[:maxBytes-min(b.Len(), maxBytes)])
			return b.String(), errTooLarge
		}
		b.Write(line.Bytes)
		b.WriteByte('\n')
		if !all && line.Number == 4 && strings.Count(b.String(), "}\n{") > 1 {
			break
		}
	}
	return b.String(), nil
}

// formOf goes by the content where that is plain, and else by the name.
func formOf(name, text string) string {
	start := strings.TrimSpace(text)
	named := formOfName(name)
	lower := "\n" + strings.ToLower(text)
	first, _, _ := strings.Cut(start, "\n")
	switch {
	case named == formCSV && !strings.Contains(text, "\n|"):
		return named
	case strings.HasPrefix(start, "{") && named != formYAML && !strings.HasPrefix(start, "{{") && !strings.HasPrefix(start, "{%"):
		return formJSON
	case named == formMarkdown && strings.Contains(text, "|"), named == formYAML && !strings.Contains(text, "\n|"):
		return named
	case plaintext.ContainsAny(lower, "\nrows:\n", "\nmechanisms:\n") && !strings.Contains(text, "\n```"):
		return formYAML
	case named == formJSON && !strings.Contains(text, "\n|"):
		return named
	case named == "" && !strings.Contains(text, "|") && isSheetHeader(first):
		return formCSV
	}
	return formMarkdown
}

// parse reads a table. With an error, the document still says which form was tried.
func parse(name, text string) (*document, error) {
	text = asTyped(text)
	d := &document{form: formOf(name, text)}
	if line := conflictLine(text); line > 0 {
		return d, &problem{line, "it holds the markers of an unfinished git merge"}
	}
	var err error
	switch d.form {
	case formMarkdown:
		err = d.readMarkdown(text)
	case formCSV:
		err = d.readSheet(text)
	default:
		d.strict = d.form == formYAML && IsNamed(path.Base(name))
		err = d.readTree(text)
	}
	if err == nil && len(d.Rows) > maxRows {
		err = errTooManyRows
	}
	return d, err
}

// asTyped undoes what copying does to a file: a terminal's colours, no-break
// spaces, split accents, old line ends, and the fence that a chat puts round it. Lines keep
// their numbers.
func asTyped(text string) string {
	text = plaintext.WithoutEscapes(text)
	text = norm.NFC.String(text)
	text = strings.ReplaceAll(strings.ReplaceAll(text, "\u00a0", " "), "\x00", "")
	if !strings.Contains(strings.TrimRight(text, "\n"), "\n") {
		text = strings.ReplaceAll(text, "\r", "\n")
	}
	if inside, closed := strings.CutSuffix(strings.TrimRight(text, " \n"), "\n```"); closed && strings.HasPrefix(text, "```") && !strings.Contains(inside, "\n```") {
		_, inside, _ = strings.Cut(inside, "\n")
		return "\n" + inside + "\n"
	}
	return text
}

func conflictLine(text string) int {
	before, after, found := strings.Cut("\n"+text, "\n<<<<<<< ")
	if !found || !strings.Contains(after, "\n>>>>>>> ") {
		return 0
	}
	return strings.Count(before, "\n") + 1
}

func read(in format.Input, emit format.Emit) error {
	text, err := load(in, true)
	d := &document{form: formOf(in.Path, text)}
	if err == nil {
		d, err = parse(in.Path, text)
	}
	h := d.header()
	events := []*event.Event{{Kind: event.KindHeader, Line: 1, Header: &h}}
	if err == nil {
		events = append(events, &event.Event{Kind: event.KindTable, Line: 1, Table: &d.Table})
	} else if p, ok := errors.AsType[*problem](err); ok { // it changed since it was recognised
		d.report(p.line, p.text)
	} else {
		d.report(1, err.Error())
	}
	for _, p := range d.problems {
		events = append(events, &event.Event{Kind: event.KindProblem, Line: p.line, Text: p.text})
	}
	for _, e := range events {
		if err := emit(e); err != nil {
			return err
		}
	}
	return nil
}
