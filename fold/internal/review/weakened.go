package review

import (
	"iter"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"clearai/fold/internal/sourcepath"
	"clearai/fold/internal/weaken"
	"clearai/fold/ledger"
	"clearai/ingest/event"
	"clearai/ingest/projectinfo"
)

// Weakened returns the tests that a diff skips, removes or leaves with fewer
// assertions. A test that moved, or went with the code that it tested, is not
// among them. The files have their texts, which are quoted only through redact.
func Weakened(files []projectinfo.Change, redact func(string) string) []ledger.TestChange {
	isCode := func(f *projectinfo.Change) bool { return !weaken.IsTestFile(f.Path) && !sourcepath.IsProse(f.Path) }
	goneCode := sync.OnceValue(func() map[string]bool { return removedNames(files, isCode) })
	var changes []event.Change
	for i := range files {
		f := &files[i]
		if !weaken.MayHoldTests(f.Path) && weaken.IsTestFile(f.From) { // no runner finds it under its new name
			changes = append(changes, event.Change{Path: f.From, How: event.ChangeRemoved})
		}
		if !weaken.MayHoldTests(f.Path) || wentWithItsFile(f, files) {
			continue
		}
		before := redact(f.Before)
		lines := strings.Split(before, "\n")
		wentWithCode := func(test event.TestEdit) bool {
			if isOfHelpers := test.Test == "" && test.Skips <= 0 && test.Exclusives <= 0; isOfHelpers {
				return len(test.Lost) > len(test.Gained) && removesHelper(f, files)
			}
			return test.Removed && mentions(bodyAt(lines, test.Line), goneCode())
		}
		change := event.Change{Path: f.Path, Tests: slices.DeleteFunc(weaken.Compare(f.Path, before, redact(f.After)), wentWithCode)}
		if f.Status == projectinfo.FileDeleted {
			change.How = event.ChangeRemoved
		}
		if len(change.Tests) > 0 {
			changes = append(changes, change)
		}
	}
	return slices.DeleteFunc(weaken.Net(changes), func(t ledger.TestChange) bool { return !t.Weakens() })
}

// wentWithItsFile reports whether a file of tests is deleted together with the
// file that it is named after, as ramp_test.go is after ramp.go.
func wentWithItsFile(tests *projectinfo.Change, files []projectinfo.Change) bool {
	if tests.Status != projectinfo.FileDeleted {
		return false
	}
	subject := testAffix().ReplaceAllString(path.Base(tests.Path), "$1")
	return slices.ContainsFunc(files, func(f projectinfo.Change) bool {
		return f.Status == projectinfo.FileDeleted && path.Base(f.Path) == subject && !weaken.IsTestFile(f.Path)
	})
}

var testAffix = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:test_|Test)|(?:[._-](?:tests?|spec)|Tests?)(\.\w+)$`)
})

// removesHelper reports whether a file of tests loses a function that is no
// test and that nothing uses any more. Its assertions checked nothing by themselves.
func removesHelper(tests *projectinfo.Change, files []projectinfo.Change) bool {
	for name := range removedNames(files, func(f *projectinfo.Change) bool { return f == tests }) {
		if !strings.HasPrefix(strings.ToLower(name), "test") {
			return true
		}
	}
	return false
}

// definition matches a line that defines a name which other files can use: a
// function, a type, a constant, a variable, or a member of a group of these.
var definition = sync.OnceValue(func() *regexp.Regexp {
	const modifiers = `(?:(?:export|default|pub(?:\(\w+\))?|public|protected|private|static|final|abstract|async) +)`
	return regexp.MustCompile(`^\s*` + modifiers + `*(?:func(?: \([^)]*\))?|def|function\*?|fn|class|module|struct|enum|trait|interface) +(?:self\.)?(\w+)` +
		`|^` + modifiers + `*(?:type|const|var|let) +(\w+)` +
		`|^\s*` + modifiers + `+[\w<>\[\], ]+ (\w+)\(` +
		`|^\t?([A-Z]\w*) +[\w=*\[]`)
})

// removedNames returns the names whose definitions a diff removes from some
// of its files, and that none of its files uses any more.
func removedNames(files []projectinfo.Change, from func(*projectinfo.Change) bool) map[string]bool {
	names := map[string]bool{}
	for i := range files {
		if !from(&files[i]) {
			continue
		}
		for line := range strings.Lines(files[i].Diff) {
			if line[0] != '-' {
				continue
			}
			if groups := definition().FindStringSubmatch(line[1:]); groups != nil {
				names[strings.Join(groups[1:], "")] = true
			}
		}
	}
	for _, f := range files {
		if len(names) > 0 && !sourcepath.IsProse(f.Path) {
			for word := range wordsOf(strings.Split(f.After, "\n")) {
				delete(names, word)
			}
		}
	}
	return names
}

// bodyEnd matches a line that closes a function, or begins the next one in Python.
var bodyEnd = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\s*(?:\}|end\b|(?:async )?def |class |@)`) })

// bodyAt returns the lines of the test that begins at a line number.
func bodyAt(lines []string, number int) []string {
	indent := func(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }
	body := lines[min(max(number, 1), len(lines))-1:]
	for i, line := range body[1:] {
		if indent(line) <= indent(body[0]) && bodyEnd().MatchString(line) {
			return body[:i+1]
		}
	}
	return body
}

func mentions(lines []string, names map[string]bool) bool {
	for word := range wordsOf(lines) {
		if names[word] {
			return true
		}
	}
	return false
}

// wordsOf yields the words of the lines that are no comments.
func wordsOf(lines []string) iter.Seq[string] {
	endsWord := func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	return func(yield func(string) bool) {
		for _, line := range lines {
			line = strings.TrimSpace(line)
			if strings.HasPrefix(line, "//") || strings.HasPrefix(line, "# ") {
				continue
			}
			for word := range strings.FieldsFuncSeq(line, endsWord) {
				if !yield(word) {
					return
				}
			}
		}
	}
}
