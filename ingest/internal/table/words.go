package table

import (
	"cmp"
	_ "embed"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"clearai/ingest/event"
	"clearai/ingest/plaintext"
)

//go:embed words.txt
var wordTable string

// entry is one line of words.txt, which explains the places.
type entry struct {
	status, place string
	phrases       []string
	sample        string
}

func entries() (list []entry) {
	for line := range strings.Lines(wordTable) {
		if cells := strings.Split(strings.TrimSpace(line), " | "); line[0] != '#' && len(cells) == 4 {
			list = append(list, entry{cells[0], cells[1], strings.Split(cells[2], ", "), cells[3]})
		}
	}
	return list
}

type phrase struct{ text, status, place string }

// phrases are indexed by their first character, the longest first.
type phrases map[rune][]phrase

// lexicon is words.txt, arranged for looking up.
type lexicon struct {
	statuses, before, after phrases
	signs                   map[string]string
}

var vocabulary = sync.OnceValue(func() *lexicon {
	l := &lexicon{phrases{}, phrases{}, phrases{}, map[string]string{}}
	for _, e := range entries() {
		for _, text := range e.phrases {
			p := phrase{text, e.status, e.place}
			switch e.place {
			case "mark", "cell":
				l.signs[text] = e.status
			case "before", "verb":
				l.before.add(p)
			case "after":
				l.after.add(p)
			default:
				l.statuses.add(p)
			}
		}
	}
	return l
})

func (index phrases) add(p phrase) {
	first, _ := utf8.DecodeRuneInString(p.text)
	at, _ := slices.BinarySearchFunc(index[first], p, func(a, b phrase) int { return len(b.text) - len(a.text) })
	index[first] = slices.Insert(index[first], at, p)
}

// at returns the phrase at text[i]. Where there is none, it returns the word or
// character there, with no status.
func (index phrases) at(text string, i int) phrase {
	first, size := utf8.DecodeRuneInString(text[i:])
	for _, p := range index[first] {
		rest, ok := strings.CutPrefix(text[i:], p.text)
		switch {
		case !ok, p.place == "start" && i > 0, p.place == "whole" && p.text != text:
		case first < utf8.RuneSelf && rest != "" && plaintext.IsWordByte(rest[0]):
		default:
			return p
		}
	}
	for plaintext.IsWordByte(text[i]) && i+size < len(text) && plaintext.IsWordByte(text[i+size]) {
		size++
	}
	return phrase{text: text[i : i+size]}
}

// split cuts text into phrases and other words. It leaves out punctuation, and
// numbers such as 12 and v2, which change no word's meaning.
func (index phrases) split(text string) (list []phrase) {
	for i := 0; i < len(text); {
		p := index.at(text, i)
		if p.status != "" || strings.ContainsFunc(strings.TrimPrefix(p.text, "v"), unicode.IsLetter) {
			list = append(list, p)
		}
		i += len(p.text)
	}
	return list
}

// unclear is the status of a finished word among words that are not understood.
// It never makes a row implemented, but "login done; logout pending" is partial.
const unclear = "unclear"

// maxNeighbours bounds the bytes after a finished word that can change it.
const maxNeighbours = 80

// clauseStatuses finds the statuses that one clause states, from left to right.
func clauseStatuses(clause string) (found []string) {
	clause = strings.ReplaceAll(strings.ReplaceAll(clause, "-", " "), "_", " ")
	clause = strings.TrimFunc(clause, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '%' })
	end := 0 // of the last phrase
	for i := 0; i < len(clause); {
		p := vocabulary().statuses.at(clause, i)
		start := i
		i += len(p.text)
		if p.status == "" {
			continue
		}
		before := effectBefore(clause[end:start])
		switch {
		case p.status != event.RowImplemented:
			if before != event.RowMissing || p.status == event.RowDesignOnly { // "0 failed" and "未删除" state no status
				found = append(found, p.status)
			}
		case end > 0 && before == "":
			// The phrase before says it all: "not yet done", "计划支持", "built and tested".
		default:
			isAsserted := strings.Contains(clause[end:i], "已")
			after := effectAfter(clause[i:min(len(clause), i+maxNeighbours)], isAsserted)
			found = append(found, cmp.Or(before, after, event.RowImplemented))
		}
		end = i
	}
	return found
}

// effectBefore returns the status that the words before a finished word give
// it, or "" if they leave it finished.
func effectBefore(text string) (effect string) {
	for _, p := range vocabulary().before.split(text) {
		switch {
		case p.status == "" && (effect == "" || effect == event.RowMissing): // a negation reaches no further
			effect = unclear
		case p.place == "verb" && effect == unclear:
			effect = ""
		case p.status != "" && p.status != event.RowImplemented:
			effect = p.status
		}
	}
	return cmp.Or(statusOfShare(text), effect)
}

// effectAfter is effectBefore for the words that follow. After 已 a verb is in
// the past, so that any object may follow it.
func effectAfter(text string, isAsserted bool) string {
	words := vocabulary().after.split(text)
	if len(words) == 0 && strings.Contains(text, "%") {
		return statusOfShare(text)
	}
	if len(words) > 0 && words[0].status == "" {
		if isAsserted {
			return ""
		}
		return unclear
	}
	for _, p := range words {
		if p.status != "" && p.status != event.RowImplemented && (isASCII(p.text) || len(words) == 1) {
			return p.status
		}
	}
	return ""
}

var share = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(\d+) ?(?:%|(?:/|of|out of) ?(\d+))`) })

// statusOfShare returns the status that "60%" or "3 of 5" stands for, or "" if
// text holds no share that is short of the whole.
func statusOfShare(text string) string {
	match := share().FindStringSubmatch(text)
	if match == nil {
		return ""
	}
	part, _ := strconv.Atoi(match[1]) // a number that is too long counts as the largest
	whole, _ := strconv.Atoi(cmp.Or(match[2], "100"))
	switch {
	case part == 0:
		return event.RowMissing
	case part < whole:
		return event.RowPartial
	}
	return ""
}
