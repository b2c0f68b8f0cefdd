package labels

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"clearai/ingest/plaintext"
)

// Lang is a language: "zh" is Chinese, and any other is English.
type Lang string

// Chinese is the one language besides English.
const Chinese Lang = "zh"

// Text returns the text of a key or a sentence as it is written, or "" if the files lack it.
func (l Lang) Text(key string) string {
	if l == Chinese {
		return catalogue()[key].chinese
	}
	return catalogue()[key].english
}

// Group returns the texts whose keys have a prefix, by the rest of the key.
func (l Lang) Group(prefix string) map[string]string {
	texts := map[string]string{}
	for key := range catalogue() {
		if name, ok := strings.CutPrefix(key, prefix); ok {
			texts[name] = l.Text(key)
		}
	}
	return texts
}

// Say translates an English sentence and fills in its arguments, which are never
// translated. The sentence must be a literal, so that a test can find it.
func (l Lang) Say(english string, args ...any) string {
	if l != Chinese {
		return l.Fill(english, args...)
	}
	return l.Fill(cmp.Or(l.Text(english), english), args...)
}

// Fill puts arguments into a text of the language.
func (l Lang) Fill(text string, args ...any) string {
	if len(args) == 0 {
		return text
	}
	var out strings.Builder
	add := func(piece string) {
		if l == Chinese && changesScript(out.String(), piece) {
			out.WriteByte(' ')
		}
		out.WriteString(piece)
	}
	for {
		before, rest, _ := strings.Cut(text, "{")
		slot, after, closed := strings.Cut(rest, "}")
		if !closed {
			add(text)
			return out.String()
		}
		add(before)
		add(fillSlot(slot, args))
		text = after
	}
}

func fillSlot(slot string, args []any) string {
	index, forms, isPlural := strings.Cut(slot, "?")
	i, err := strconv.Atoi(index)
	if err != nil || i < 0 || i >= len(args) {
		return "{" + slot + "}"
	}
	value := fmt.Sprint(args[i])
	one, many, _ := strings.Cut(forms, ":")
	switch {
	case !isPlural:
		return value
	case value == "1":
		return one
	}
	return many
}

// changesScript reports whether a Chinese character meets a Latin one between two texts.
func changesScript(before, after string) bool {
	isLatin := func(r rune) bool { return r > ' ' && r < unicode.MaxLatin1 }
	last, _ := utf8.DecodeLastRuneInString(before)
	first, _ := utf8.DecodeRuneInString(after)
	return isLatin(first) && unicode.Is(unicode.Han, last) || isLatin(last) && unicode.Is(unicode.Han, first)
}

// Word translates a status or a kind for use inside a sentence. One that
// inline.txt lacks, as a log may hold any, stays as it is.
func (l Lang) Word(word string) string {
	if l != Chinese {
		return word
	}
	return cmp.Or(l.Text("inline."+word), word)
}

// Count writes a number with its noun, which takes an s in English unless there
// is one. The noun is a literal, and is translated as the sentence "{0} noun".
func (l Lang) Count(n int, noun string) string {
	if l != Chinese {
		return plaintext.Count(n, noun)
	}
	return l.Fill(l.Text("{0} "+noun), n)
}

// List joins words as a sentence does: "a", "a and b", "a, b and c".
func (l Lang) List(words []string) string {
	last := len(words) - 1
	if last < 1 {
		return strings.Join(words, "")
	}
	return l.Say("{0} and {1}", strings.Join(words[:last], l.Mark(", ")), words[last])
}

var chineseMarks = map[string]string{" ": "", ".": "。", ", ": "、", ", and ": "，", "; ": "；", ": ": "："}

// Mark returns the language's form of what separates or ends words, clauses
// and sentences, such as "; ", or " " between two sentences.
func (l Lang) Mark(english string) string {
	if mark, ok := chineseMarks[english]; ok && l == Chinese {
		return mark
	}
	return english
}
