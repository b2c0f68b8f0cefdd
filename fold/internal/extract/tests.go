package extract

import (
	"strings"

	"clearai/fold/internal/weaken"
	"clearai/ingest/event"
)

// maxKnown bounds the bytes of test files that are remembered for one input.
const maxKnown = 16 << 20

// testFiles remembers the text of the test files that a session has read or
// written. An edit shows only a few lines, and a rewritten file none of its old
// ones, so that text tells which test an edit lies in and what a rewrite drops.
type testFiles struct {
	// known is keyed by a file's name, since commands and tools spell one path in different ways.
	known map[string]testFile
	size  int
	// reads holds the path of each read that awaits its result, and edits that
	// of each edit, by the id of the call.
	reads, edits map[string]string
}

type testFile struct{ path, text string }

func newTestFiles() testFiles {
	return testFiles{known: map[string]testFile{}, reads: map[string]string{}, edits: map[string]string{}}
}

func (t *testFiles) text(p string) (string, bool) {
	f, ok := t.known[baseOf(p)]
	p = strings.TrimPrefix(p, "./")
	if !ok || !strings.HasSuffix(f.path, p) && !strings.HasSuffix(p, f.path) {
		return "", false
	}
	return f.text, true
}

func (t *testFiles) remember(p, text string) {
	t.forget(p)
	if t.size+len(text) <= maxKnown {
		p = strings.Clone(strings.TrimPrefix(p, "./"))
		t.known[baseOf(p)] = testFile{p, strings.Clone(text)}
		t.size += len(text)
	}
}

func (t *testFiles) forget(p string) {
	t.size -= len(t.known[baseOf(p)].text)
	delete(t.known, baseOf(p))
}

// compare returns what a change, which replaces one text by another, does to tests.
func (t *testFiles) compare(call string, change event.Change, before, after string) []event.TestEdit {
	p := change.Path
	if !weaken.MayHoldTests(p) {
		return nil
	}
	t.edits[strings.Clone(call)] = strings.Clone(p)
	whole, isKnown := t.text(p)
	if change.How == event.ChangeWritten || change.How == event.ChangeRemoved {
		t.remember(p, after)
		return weaken.Compare(p, whole, after)
	}
	start := strings.Index(whole, before)
	if !isKnown || before == "" || start < 0 || strings.Contains(whole[start+1:], before) {
		t.forget(p)
		return weaken.Compare(p, before, after)
	}
	end := start + len(before)
	t.remember(p, whole[:start]+after+whole[end:])
	head := weaken.Context(p, whole[:start])
	tail := whole[end:]
	tail, _, _ = strings.Cut(tail, "\n\n")
	return weaken.Compare(p, head+before+tail, head+after+tail)
}

// awaitRead notes a call that reads the whole of a test file.
func (t *testFiles) awaitRead(c *event.Call) {
	isPart := strings.Contains(c.Args, `"offset"`) || strings.Contains(c.Args, `"limit"`) || strings.Contains(c.Args, `"view_range"`)
	if len(c.Paths) == 1 && !isPart && weaken.MayHoldTests(c.Paths[0]) {
		t.reads[strings.Clone(c.ID)] = strings.Clone(c.Paths[0])
	}
}

// settle takes the text that a read returned, and forgets a file whose edit did not take effect.
func (t *testFiles) settle(e *event.Event) {
	id, succeeded := e.Result.Call, e.Result.Outcome == event.Succeeded
	if p, ok := t.reads[id]; ok && succeeded && !e.Trimmed {
		t.remember(p, withoutLineNumbers(e.Text))
	}
	if p, ok := t.edits[id]; ok && !succeeded {
		t.forget(p)
	}
	delete(t.reads, id)
	delete(t.edits, id)
}

// withoutLineNumbers returns the file that a read tool printed with a number
// before each line. A text with no such line is the file as it is.
func withoutLineNumbers(printed string) string {
	var text strings.Builder
	for line := range strings.Lines(printed) {
		number := strings.TrimLeft(line, " ")
		rest := strings.TrimLeft(number, "0123456789")
		for _, separator := range []string{"→", "\t", ": ", "|"} {
			if body, ok := strings.CutPrefix(rest, separator); ok && rest != number {
				text.WriteString(body)
				break
			}
		}
	}
	if text.Len() == 0 {
		return printed
	}
	return text.String()
}
