package work

import (
	"embed"
	"fmt"
	"io/fs"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// Lang is the language of the sentences that the join writes: "zh" is Chinese,
// and any other is English. Nothing that it words may enter a key, an id, a
// status or an observation.
type Lang string

const chinese Lang = "zh"

// Sayf is fmt.Sprintf with the language's version of the format, or with the
// English one if there is none. The arguments are never translated. The format
// must be a literal, so that a test can check it against the files in zh/.
func (l Lang) Sayf(format string, args ...any) string {
	if l == chinese {
		if translated, ok := catalogue()[format]; ok {
			return fill(translated, args)
		}
	}
	return fmt.Sprintf(format, args...)
}

// Word translates a status or a kind for use in a sentence. One that
// zh/words.txt lacks, as a log may hold any, stays as it is.
func (l Lang) Word(word string) string {
	if l == chinese {
		if translated, ok := catalogue()[word]; ok && !strings.Contains(word, "%") {
			return translated
		}
	}
	return word
}

// Count writes a number with its noun, which takes an s in English unless there
// is one. The noun is a literal, and is translated as the format "%d noun".
func (l Lang) Count(n int, noun string) string {
	if n != 1 && l != chinese {
		noun += "s"
	}
	return l.Sayf("%d "+noun, n)
}

// List joins words as a sentence does: "a", "a and b", "a, b and c".
func (l Lang) List(words []string) string {
	last := len(words) - 1
	if last < 1 {
		return strings.Join(words, "")
	}
	return l.Sayf("%s and %s", strings.Join(words[:last], l.Mark(", ")), words[last])
}

var chineseMarks = map[string]string{" ": "", ".": "。", ", ": "、", ", and ": "，", "; ": "；", ": ": "："}

// Mark returns the language's form of what separates or ends words, clauses
// and sentences, such as "; ", or " " between two sentences.
func (l Lang) Mark(english string) string {
	if mark, ok := chineseMarks[english]; ok && l == chinese {
		return mark
	}
	return english
}

// CheckedWhen says when a log's seals were made, to follow "checked" or
// "recomputed" in a sentence. It is empty unless the log is a saved copy.
func (l Lang) CheckedWhen(log *Log) string {
	if log.Header.Saved == nil {
		return ""
	}
	return l.Mark(" ") + l.Sayf("(in the original log when it was saved; the saved copy is not signed)")
}

// verbPattern matches the verbs that a format may use, with their index if any.
var verbPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`%(?:\[(\d)\])?([sdq])`) })

// fill formats in Chinese. An argument may be Chinese or not, so a translation
// has no spaces around its verbs, and one is put in where the script changes.
func fill(format string, args []any) string {
	var out []byte
	add := func(s string) {
		last, _ := utf8.DecodeLastRune(out)
		first, _ := utf8.DecodeRuneInString(s)
		if unicode.Is(unicode.Han, last) && isLatin(first) || isLatin(last) && unicode.Is(unicode.Han, first) {
			out = append(out, ' ')
		}
		out = append(out, s...)
	}
	at, next := 0, 0
	for _, m := range verbPattern().FindAllStringSubmatchIndex(format, -1) {
		if m[2] >= 0 {
			index, _ := strconv.Atoi(format[m[2]:m[3]])
			next = index - 1
		}
		add(format[at:m[0]])
		add(fmt.Sprintf("%"+format[m[4]:m[5]], args[next]))
		at, next = m[1], next+1
	}
	add(format[at:])
	return string(out)
}

func isLatin(r rune) bool { return r > ' ' && r < unicode.MaxLatin1 }

//go:embed zh/*.txt
var catalogueFiles embed.FS

var catalogue = sync.OnceValue(func() map[string]string {
	all := map[string]string{}
	names, _ := fs.Glob(catalogueFiles, "zh/*.txt") // the files are built in, and a test reads them
	for _, name := range names {
		for _, entry := range entries(name) {
			all[entry.english] = entry.chinese
		}
	}
	return all
})

type entry struct{ english, chinese string }

// entries reads a file of lines "English | Chinese". Blank lines and those
// that start with # are skipped.
func entries(name string) (list []entry) {
	data, _ := catalogueFiles.ReadFile(name)
	for line := range strings.Lines(string(data)) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			english, translated, _ := strings.Cut(line, " | ")
			list = append(list, entry{english, translated})
		}
	}
	return list
}
