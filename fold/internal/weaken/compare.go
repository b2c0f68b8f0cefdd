// Package weaken tells when a change leaves a test checking less than it did.
// Compare reads one edit, and Net weighs several together, because a test that
// one edit removes may be added by the next.
package weaken

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"clearai/fold/internal/producer"
	"clearai/ingest/event"
)

// maxShown is the length in characters at which a shown line is cut.
const maxShown = 160

// block is the lines of one test, of one group's head, or of all that lies
// outside the tests, which has no name.
type block struct {
	name string
	line int
	// tests counts the tests of this name. It is 0 for a group.
	tests int
	// lines are all of its lines, and body those between its head and its end.
	lines, body []string
	// These are set by note.
	assertions, skips, exclusive []string
}

// Compare returns what replacing one text by another does to the tests of a
// file. The texts are the whole file, or the same part of it.
func Compare(file, before, after string) []event.TestEdit {
	lang := languageOf(file)
	if lang == nil || before == after {
		return nil
	}
	isTestFile := IsTestFile(file)
	old, current := lang.blocks(before, isTestFile), lang.blocks(after, isTestFile)
	partners := pair(old, current)
	var edits []event.TestEdit
	kept := map[*block]bool{}
	for _, b := range current {
		was := partners[b]
		kept[was] = true
		if was != nil && was.tests == b.tests && slices.Equal(was.lines, b.lines) {
			continue // most tests of a file, which are spared the search for assertions
		}
		edit := difference(lang.note(cmp.Or(was, &block{})), lang.note(b))
		edit.Added = was == nil && b.name != ""
		edit.Removed = was != nil && b.tests < was.tests
		if edit.Added {
			edit.Old, edit.New = "", ""
		}
		if edit.Added || edit.Removed || edit.Skips != 0 || edit.Exclusives != 0 || len(edit.Lost)+len(edit.Gained) > 0 {
			edits = append(edits, edit)
		}
	}
	for _, b := range old {
		if !kept[b] && b.tests > 0 {
			edit := difference(lang.note(b), &block{name: b.name, line: b.line})
			edit.Removed = true
			edits = append(edits, edit)
		}
	}
	forgetDisabled(edits)
	return edits
}

// forgetDisabled keeps a test that lost its mark, or the name that a runner looks
// for, from passing as moved. Its assertions are now outside any test, and
// with no new test to call them they check nothing.
func forgetDisabled(edits []event.TestEdit) {
	outside := slices.IndexFunc(edits, func(e event.TestEdit) bool { return e.Test == "" })
	if outside < 0 || slices.ContainsFunc(edits, func(e event.TestEdit) bool { return e.Added }) {
		return
	}
	for _, edit := range edits {
		if edit.Removed {
			_, edits[outside].Gained = cancel(nil, edits[outside].Gained, edit.Lost)
		}
	}
}

// blocks divides a text by its tests. The first block is the one without a
// name. In a file of other code, a function is left out unless it looks like a
// test, whose mark may lie just before the text.
func (l *language) blocks(text string, isTestFile bool) []*block {
	outside := &block{}
	list := []*block{outside}
	byName := map[string]*block{"": outside}
	current, depth := outside, 0
	var annotations []string
	if l.long.MayMatch(text) {
		text = l.long.Regexp().ReplaceAllStringFunc(text, func(s string) string { return strings.Repeat("\n", strings.Count(s, "\n")) })
	}
	for i, raw := range strings.Split(text, "\n") {
		line := strings.TrimSpace(raw)
		if line == "" || strings.HasPrefix(line, l.comment) && !strings.HasPrefix(line, "//go:build") {
			continue
		}
		indent := len(raw) - len(strings.TrimLeft(raw, " \t"))
		name, isTest, begins := l.header(line, annotations)
		isNested := current.tests > 0 && indent > depth
		switch {
		case begins && name == "" && isNested: // a function within the test
		case begins && name == "" && !isTestFile && !strings.Contains(line, "test_") && !slices.ContainsFunc(annotations, l.skip.Matches):
			current = &block{}
		case begins:
			if byName[name] == nil {
				byName[name] = &block{name: name, line: i + 1}
				list = append(list, byName[name])
			}
			current, depth = byName[name], indent
			if isTest {
				current.tests++
			}
		case l.continuesAnnotation(annotations, line):
			annotations = append(annotations, line)
			continue
		default:
			current.body = append(current.body, line)
		}
		current.lines = append(append(current.lines, annotations...), line)
		annotations = annotations[:0]
	}
	outside.lines = append(outside.lines, annotations...) // an edit can end before the definition that they belong to
	return list
}

// continuesAnnotation reports whether a line begins an annotation, or lies within the brackets of one.
func (l *language) continuesAnnotation(annotations []string, line string) bool {
	if l.annotation != "" && strings.HasPrefix(line, l.annotation) {
		return true
	}
	open := 0
	for _, a := range annotations {
		open += strings.Count(a, "(") - strings.Count(a, ")")
	}
	return open > 0
}

// header reads a line that begins a test, a group, or a function, whose name stays empty.
func (l *language) header(line string, annotations []string) (name string, isTest, begins bool) {
	if name, ok := nameIn(l.test, line); ok && name != "TestMain" {
		return name, true, true
	}
	if name, ok := nameIn(l.group, line); ok {
		return name, false, true
	}
	name, begins = nameIn(l.function, line)
	if begins && (l.mark.Matches(line) || slices.ContainsFunc(annotations, l.mark.Matches)) {
		return name, true, true
	}
	return "", false, begins
}

func nameIn(header producer.Pattern, line string) (string, bool) {
	matches := header.FindAll(line)
	if matches == nil {
		return "", false
	}
	return producer.Excerpt(cmp.Or(matches[0][1:]...), maxShown), true
}

// note finds the assertions and marks in a block's lines, and returns the block.
func (l *language) note(b *block) *block {
	for _, line := range b.lines {
		for range l.assertion.FindAll(line) {
			b.assertions = append(b.assertions, line)
		}
		if l.skip.Matches(line) {
			b.skips = append(b.skips, line)
		}
		if l.exclusive.Matches(line) {
			b.exclusive = append(b.exclusive, line)
		}
	}
	return b
}

// pair finds the old block that each current one continues: the one of its
// name, or else one that is gone and had much the same words.
func pair(old, current []*block) map[*block]*block {
	partners, gone := map[*block]*block{}, map[string]*block{}
	for _, b := range old {
		gone[b.name] = b
	}
	for _, b := range current {
		if was := gone[b.name]; was != nil {
			partners[b] = was
			delete(gone, b.name)
		}
	}
	type candidate struct {
		was, is *block
		share   float64
	}
	var candidates []candidate
	words := map[*block]map[string]bool{}
	for _, was := range old {
		if gone[was.name] != was {
			continue
		}
		words[was] = wordsOf(was)
		for _, is := range current {
			if partners[is] != nil || (is.tests > 0) != (was.tests > 0) {
				continue
			}
			if words[is] == nil {
				words[is] = wordsOf(is)
			}
			if share := likeness(words[was], words[is]); share >= 0.5 {
				candidates = append(candidates, candidate{was, is, share})
			}
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.share, a.share) })
	for _, c := range candidates {
		if partners[c.is] == nil && gone[c.was.name] == c.was {
			partners[c.is] = c.was
			delete(gone, c.was.name)
		}
	}
	return partners
}

func wordsOf(b *block) map[string]bool {
	words := map[string]bool{}
	for _, line := range b.body {
		for word := range strings.FieldsFuncSeq(line, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
			words[word] = true
		}
	}
	return words
}

// likeness is the share of all the words that both sets have.
func likeness(a, b map[string]bool) float64 {
	if len(a)+len(b) == 0 {
		return 1
	}
	common := 0
	for word := range a {
		if b[word] {
			common++
		}
	}
	return float64(common) / float64(len(a)+len(b)-common)
}

// difference compares two states of one block.
func difference(was, is *block) event.TestEdit {
	edit := event.TestEdit{
		Test: is.name, Line: is.line, Skips: len(is.skips) - len(was.skips), Exclusives: len(is.exclusive) - len(was.exclusive),
	}
	lost := without(was.assertions, is.assertions)
	gained := without(is.assertions, was.assertions)
	for _, line := range lost {
		edit.Lost = append(edit.Lost, event.DigestLine(line))
	}
	for _, line := range gained {
		edit.Gained = append(edit.Gained, event.DigestLine(line))
	}
	switch {
	case edit.Skips > 0:
		edit.New = shown(without(is.skips, was.skips))
	case edit.Exclusives > 0:
		edit.New = shown(without(is.exclusive, was.exclusive))
	case len(lost) > 0:
		edit.Old, edit.New = shown(lost), shown(gained)
	}
	return edit
}

// without returns the lines that are left when each of the others cancels one that equals it.
func without(lines, others []string) []string {
	counts := map[event.LineDigest]int{}
	for _, line := range others {
		counts[event.DigestLine(line)]++
	}
	var left []string
	for _, line := range lines {
		digest := event.DigestLine(line)
		counts[digest]--
		if counts[digest] < 0 {
			left = append(left, line)
		}
	}
	return left
}

func shown(lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	return producer.Excerpt(lines[0], maxShown)
}

// Context returns the end of the text before an edit, from the start of the
// test or function that the edit lies in. Comparing that much names the test,
// and costs less than comparing the whole file.
func Context(file, head string) string {
	lang := languageOf(file)
	if lang == nil {
		return ""
	}
	start := strings.LastIndexByte(head, '\n') + 1
	found := false
	for start > 0 {
		previous := strings.LastIndexByte(head[:start-1], '\n') + 1
		line := strings.TrimSpace(head[previous:start])
		if found && !lang.continuesAnnotation(nil, line) {
			break
		}
		_, _, begins := lang.header(line, nil)
		start, found = previous, found || begins
	}
	return head[start:]
}
