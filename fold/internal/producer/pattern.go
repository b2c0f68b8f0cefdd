package producer

import (
	"regexp"
	"strings"
	"sync"

	"clearai/ingest/plaintext"
)

// Pattern is a regular expression that is compiled when it is first needed, and
// is tried only on a text that holds one of its cues. Most texts hold none, and
// without the cues `clearai fold` takes four times the processor time on the
// Claude Code home of fixtures/bench. The zero value matches nothing.
type Pattern struct {
	cues   []string
	closer []string
	Regexp func() *regexp.Regexp
}

// NewPattern takes its cues parted by "|". With none, it is tried on every text.
func NewPattern(cues, expression string) Pattern {
	return Pattern{cues: strings.Split(cues, "|"), Regexp: sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })}
}

// Narrowed returns the pattern with a second list of cues, of which a text must
// hold one too. It may be long, since only texts that pass the first are searched.
func (p Pattern) Narrowed(cues string) Pattern {
	p.closer = strings.Split(cues, "|")
	return p
}

// MayMatch reports whether the text holds the cues.
func (p Pattern) MayMatch(text string) bool {
	return plaintext.ContainsAny(text, p.cues...) && (p.closer == nil || plaintext.ContainsAny(text, p.closer...))
}

// Matches reports whether the pattern matches within the text.
func (p Pattern) Matches(text string) bool { return p.MayMatch(text) && p.Regexp().MatchString(text) }

// Find returns the start and the end of the first match, or nil.
func (p Pattern) Find(text string) []int {
	if !p.MayMatch(text) {
		return nil
	}
	return p.Regexp().FindStringIndex(text)
}

// FindAll returns the text and the groups of every match.
func (p Pattern) FindAll(text string) [][]string {
	if !p.MayMatch(text) {
		return nil
	}
	return p.Regexp().FindAllStringSubmatch(text, -1)
}

// Replace replaces every match, as regexp's ReplaceAllString does.
func (p Pattern) Replace(text, by string) string {
	if !p.MayMatch(text) {
		return text
	}
	return p.Regexp().ReplaceAllString(text, by)
}
