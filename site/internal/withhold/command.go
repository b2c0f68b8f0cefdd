package withhold

import (
	"cmp"
	"iter"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"clearai/site/internal/redact"
)

// command returns a command line without what it writes to private files, and
// what its output exposes. The line keeps its shape, so that the checks and the
// changes in it are read as before.
func (w *Withholder) command(text, dir string) (string, pending) {
	p, worthParsing := w.scanWords(text, dir)
	if !worthParsing {
		return text, p
	}
	l := &line{Withholder: w, text: text, dir: dir}
	l.read(0, len(text))
	switch {
	case l.namesExcluded:
		p.exposure, p.excluded = everything, !l.namesSecret
	case l.printed || l.namesSecret && l.printsVariable:
		p.exposure = everything
		if l.runsMore {
			p.exposure = allButReports
		}
	case l.namesSecret:
		p.exposure = assignments
	}
	return l.blanked(p), p
}

// scanWords looks at the words of a command without parsing it, which few commands need.
func (w *Withholder) scanWords(text, dir string) (p pending, worthParsing bool) {
	previous, echoed := "", false
	for start, word := range roughWords(text) {
		if previous == "cd" {
			dir = within(dir, word)
		}
		previous = word
		p.lists = p.lists || programs[word]&lists != 0 || word == "git" || word == "Select-String"
		echoed = echoed || word == "echo" || word == "printenv"
		worthParsing = worthParsing || w.isPrivate(within(dir, word)) ||
			echoed && isSecretVariable(word) || printsSecret(text[start:])
	}
	return p, worthParsing
}

// roughWords splits a command or code into what could be paths, and gives their places.
func roughWords(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		start := 0
		for i := 0; i <= len(text); i++ {
			if i < len(text) && !endsWord[text[i]] {
				continue
			}
			word := strings.TrimRight(text[start:i], `\`)
			if word != "" && !yield(start, word) {
				return
			}
			start = i + 1
		}
	}
}

func wordsOf(text string) (words []string) {
	for _, word := range roughWords(text) {
		words = append(words, word)
	}
	return words
}

var endsWord = func() (table [256]bool) {
	for _, b := range []byte(" \t\r\n\"'`;|&<>()=,:") {
		table[b] = true
	}
	return table
}()

func isSecretVariable(word string) bool {
	return word == strings.ToUpper(word) && redact.IsSecretName(strings.Trim(word, "${}"))
}

func printsSecret(command string) bool {
	return slices.ContainsFunc(secretPrinters, func(words string) bool { return words[0] == command[0] && strings.HasPrefix(command, words) })
}

// pathsInCode lists the words of code that end a string, or a line inside one.
// That tells "tls.key" from item.key.
func pathsInCode(code string) (paths []string) {
	for start, word := range roughWords(code) {
		word, _, endsLine := strings.Cut(word, `\n`)
		after := strings.TrimLeft(code[start+len(word):], `\`)
		if endsLine || after != "" && strings.ContainsAny(after[:1], "\"'`") || strings.HasSuffix(code[:start], " File: ") {
			paths = append(paths, word)
		}
	}
	return paths
}

// span is a stretch of a command line.
type span struct{ start, end int }

// line is what was found in one command line.
type line struct {
	*Withholder
	text string
	dir  string
	// content lists the stretches that are written to private files.
	content []span

	namesSecret, namesExcluded bool
	// printed says that a secret is printed, and printsVariable that something
	// is which only the running shell knew.
	printed, printsVariable bool
	// runsMore says that some program may run a check.
	runsMore bool
}

// read looks at the shell code in a stretch of the line.
func (l *line) read(start, end int) {
	file, err := syntax.NewParser().Parse(strings.NewReader(l.text[start:end]), "")
	if err != nil {
		l.code(span{start, end}, wordsOf(l.text[start:end])) // PowerShell, or a command that was cut short
		return
	}
	script{l, start}.walk(file, false)
}

// names reports whether a word is the path of a private file, and takes note of it.
func (l *line) names(word string) bool {
	file := within(l.dir, word[strings.LastIndexAny(word, ":=")+1:]) // HEAD:.env, --env-file=.env
	secret := HoldsSecrets(file)
	excluded := l.excludes(file)
	l.namesSecret, l.namesExcluded = l.namesSecret || secret, l.namesExcluded || excluded
	return secret || excluded
}

var (
	writingCode   = regexp.MustCompile(`(?i)write|append|set_key|dump|-content|out-file|put_contents|\s>>?\s`)
	stringLiteral = regexp.MustCompile(`(?s)""".*?"""|'''.*?'''|"(\\.|[^"\\])*"|'(\\.|[^'\\])*'` + "|`[^`]*`")
)

// code looks at a program in another language. If one of its paths is
// private, it may print it, and any of its strings may be written to it.
func (l *line) code(s span, paths []string) {
	code := l.text[s.start:s.end]
	l.runsMore = true
	named := slices.ContainsFunc(paths, l.names)
	l.printed = l.printed || named
	if !named || !writingCode.MatchString(code) {
		return
	}
	for _, m := range stringLiteral.FindAllStringIndex(code, -1) {
		inside := unquoted(l.text, span{s.start + m[0], s.start + m[1]})
		if text := l.text[inside.start:inside.end]; len(text) > len("utf-8") && !l.isPrivate(text) {
			l.content = append(l.content, inside)
		}
	}
}

// unquoted returns a stretch without the quotes around it.
func unquoted(text string, s span) span {
	for _, quote := range [...]string{`"""`, "'''", `"`, "'", "`"} {
		inside, opens := strings.CutPrefix(text[s.start:s.end], quote)
		if opens && strings.HasSuffix(inside, quote) {
			return span{s.start + len(quote), s.end - len(quote)}
		}
	}
	return s
}

// blanked returns the line with a placeholder for each stretch of content.
func (l *line) blanked(p pending) string {
	slices.SortFunc(l.content, func(a, b span) int { return cmp.Or(a.start-b.start, b.end-a.end) })
	var out strings.Builder
	done := 0
	for _, s := range l.content {
		if s.start >= done && s.start < s.end {
			l.learn(l.text[s.start:s.end], p)
			out.WriteString(l.text[done:s.start] + placeholder)
			done = s.end
		}
	}
	return out.String() + l.text[done:]
}
