package table

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"clearai/ingest/event"
	"clearai/ingest/filetype"
)

// The kinds of anchor. Evidence is whichever of the others its path suggests.
const (
	kindCode     = "code"
	kindTest     = "test"
	kindDoc      = "doc"
	kindEvidence = "evidence"
)

// parseAnchors reads a field that says where something is. Whatever it takes
// for a path or a symbol can become an accusation, so in doubt it takes prose.
// A hand-written cell is read more warily still.
func parseAnchors(kind, field string, handWritten bool) []event.Anchor {
	var anchors []event.Anchor
	var last event.Anchor // the latest that has a path
	for _, segment := range segments(field) {
		if isNothing(segment) {
			continue
		}
		s := segmentReader{text: segment, kind: kind, handWritten: handWritten}
		if !handWritten && kind == kindCode {
			s.previous = last
		}
		for _, a := range s.read() {
			if a.Path != "" {
				last = a
			}
			a.Kind = kind
			if kind == kindEvidence {
				a.Kind = kindOfPath(a.Path)
			}
			if a.Kind != kindTest {
				a.Tests = nil
			}
			anchors = append(anchors, a)
		}
	}
	return anchors
}

// segments splits at semicolons and line ends that lie outside brackets and code.
func segments(field string) []string {
	var list []string
	start, skip := 0, 0
	for i, r := range field + "\n" {
		switch {
		case i < skip:
		case r == '(' || r == '（' || r == '`':
			skip = i + enclosed(field[i:])
		case r == ';' || r == '；' || r == '\n':
			list = append(list, strings.TrimSpace(field[start:i]))
			start = i + utf8.RuneLen(r)
		}
	}
	return list
}

// maxEnclosed bounds the search for a closing bracket, which keeps reading linear.
const maxEnclosed = 2000

// enclosed returns the length of the bracket or quotation that s starts with,
// or 0 when it is not closed.
func enclosed(s string) int {
	s = s[:min(len(s), maxEnclosed)]
	if q := s[0]; q == '`' || q == '\'' || q == '"' {
		if n := strings.IndexByte(s[1:], q); n >= 0 {
			return n + 2
		}
		return 0
	}
	depth := 0
	for i, r := range s {
		switch r {
		case '(', '（':
			depth++
		case ')', '）':
			depth--
			if depth == 0 {
				return i + utf8.RuneLen(r)
			}
		case '\n':
			return 0
		}
	}
	return 0
}

// token is one word of a segment.
type token struct {
	text    string
	start   int  // in the segment; of the code span, for a word inside one
	code    bool // it was in backticks
	literal bool // it was in quotes
	called  bool // brackets followed it directly
	listed  bool // a comma came before it
}

// tokens splits a segment. Of a remark in brackets it keeps only what is in backticks.
func tokens(s string) []token {
	var list []token
	remark, listed := 0, false // where the open remark ends
	for i := 0; i < len(s); {
		r, size := utf8.DecodeRuneInString(s[i:])
		switch {
		case r == '`' && enclosed(s[i:]) > 0:
			size = enclosed(s[i:])
			for _, t := range codeTokens(s[i+1 : i+size-1]) {
				t.start, t.code, t.listed = i, true, t.listed || listed
				list = append(list, t)
				listed = false
			}
		case i < remark:
		case r == '(' || r == '（':
			remark = i + enclosed(s[i:])
			if remark == i {
				remark = len(s)
			}
		case (r == '\'' || r == '"') && enclosed(s[i:]) > 2:
			size = enclosed(s[i:])
			list = append(list, token{text: s[i+1 : i+size-1], start: i, literal: true})
		case isSeparator(r):
			listed = listed || !unicode.IsSpace(r)
		default:
			size = max(size, wordLength(s[i:]))
			list = append(list, token{text: s[i : i+size], start: i, called: strings.HasPrefix(s[i+size:], "()"), listed: listed})
			listed = false
		}
		i += size
	}
	return list
}

// codeTokens splits a code span, unless it is one path with spaces in it.
func codeTokens(span string) []token {
	first, _, spaced := strings.Cut(span, " ")
	if spaced && strings.Count(span, ".") == 1 && strings.Contains(first, "/") && !strings.Contains(first, ".") && hasExtension(span) {
		return []token{{text: span}}
	}
	return tokens(span)
}

func isSeparator(r rune) bool {
	return unicode.IsSpace(r) || strings.ContainsRune(",，、;；。：)）`→", r)
}

// wordLength measures the word that s starts with. Brackets end it, except
// round a folder's name.
func wordLength(s string) int {
	skip := 0
	for i, r := range s {
		switch {
		case i < skip:
		case r == '(' && i > 0 && s[i-1] == '/':
			skip = i + enclosed(s[i:])
		case isSeparator(r) || r == '(' || r == '（':
			return i
		}
	}
	return len(s)
}

// segmentReader turns one segment into anchors: one for each path in it.
type segmentReader struct {
	text, kind  string
	handWritten bool
	previous    event.Anchor // the one that a segment with no path continues

	anchors []event.Anchor
	starts  []int
	words   []token
	// sentence says that the segment has ordinary words, so that it is no mere list of places.
	sentence bool
	prose    bool // the segment has begun to read as a sentence
}

func (s *segmentReader) read() []event.Anchor {
	s.words = tokens(s.text)
	s.prose = !s.handWritten && slices.ContainsFunc(s.words, func(t token) bool { return !t.code && isStopWord(t.text) })
	s.sentence = s.prose || s.handWritten && isSentence(s.words)
	var orphan event.Anchor // what stands before any path
	for i, t := range s.words {
		if a, ok := s.pathAt(i); ok {
			a.Tests = testName(token{}, a.Symbols)
			s.anchors, s.starts = append(s.anchors, a), append(s.starts, t.start)
			s.prose = s.prose && !s.handWritten
			continue
		}
		last := &orphan
		if n := len(s.anchors); n > 0 {
			last = &s.anchors[n-1]
		}
		symbols := s.symbolsAt(i)
		last.Symbols = append(last.Symbols, symbols...)
		if last.Path != "" && !s.sentence || t.literal || strings.Contains(strings.ToLower(t.text), "test") {
			last.Tests = append(last.Tests, testName(t, symbols)...)
		}
	}
	if len(s.anchors) == 0 {
		return s.withoutPath(orphan)
	}
	for i := range s.anchors {
		a := &s.anchors[i]
		start, end := s.starts[i], len(s.text)
		if i == 0 {
			start = 0
		}
		if i+1 < len(s.anchors) {
			end = s.starts[i+1]
		}
		a.Text = tidy(s.text[start:end])
		if !strings.Contains(a.Text, a.Path[strings.LastIndex(a.Path, "/")+1:]) {
			a.Text = a.Path // several paths share one code span
		}
	}
	return s.anchors
}

// testName returns the test that a word names, if any: its text if it is in
// quotes, and else its symbols.
func testName(t token, symbols []string) []string {
	switch {
	case t.literal:
		return []string{t.text}
	case len(symbols) > 0:
		return []string{strings.Join(symbols, "::")}
	}
	return nil
}

// isSentence reports whether a hand-written segment has a word that is neither a
// place nor a name in the code. One such word after a bare path is its symbol.
func isSentence(words []token) bool {
	return slices.ContainsFunc(words, func(t token) bool {
		_, isPath := parsePath(t.text)
		isSymbol := looksLikeCode(t.text) || t.called || len(words) == 2 && t == words[1] && !words[0].code && isASCII(t.text)
		return !t.code && !t.literal && !isPath && !isSymbol && strings.ContainsFunc(t.text, unicode.IsLetter)
	})
}

func tidy(text string) string {
	return strings.Trim(strings.ReplaceAll(text, "`", ""), " \t,，、(（")
}

// withoutPath reads a segment that continues the last path, or is prose.
func (s *segmentReader) withoutPath(orphan event.Anchor) []event.Anchor {
	a := s.previous
	switch {
	case a.Path != "" && len(orphan.Symbols) > 0:
		a.Text = a.Path + " " + tidy(s.text)
		a.Symbols = orphan.Symbols
		return []event.Anchor{a}
	case strings.Trim(s.text, ":0123456789-/ ") == "": // line numbers
		return nil
	}
	return []event.Anchor{{Text: tidy(s.text), Tests: orphan.Tests}}
}

func (s *segmentReader) pathAt(i int) (event.Anchor, bool) {
	t := s.words[i]
	a, ok := parsePath(t.text)
	opens := i == 0 || t.listed // it does not follow a path as a symbol would
	switch bare := !strings.Contains(a.Path, "/"); {
	case !ok, t.literal && (a.Unsure || !opens), t.called:
		return a, false
	case bare && !opens && !isSourceName(a.Path):
		return a, false // config.log is more likely a member
	case !bare && filetype.Extension(a.Path) != "": // a kind of file that we do not know
	case a.Unsure && !bare && (!opens || s.handWritten && !t.code && len(s.words) > 1 || len(s.anchors) > 0 && !t.code):
		return a, false
	case a.Unsure && !bare && s.previous.Path != "" && strings.ToLower(a.Path) != a.Path:
		return a, false // Open/Close continues the last path
	case bare && !s.handWritten && s.previous.Path == "" && filetype.Extension(a.Path) != "js":
		a.Unsure = false // there is no file yet for it to be a member in
	}
	a.Short = s.handWritten || !strings.Contains(a.Path, "/") && s.kind != kindCode
	if s.handWritten {
		a.Path = withoutParents(a.Path)
	}
	// A sentence that opens with a whole path is about that file.
	a.Passing = s.sentence && (i > 0 || !strings.Contains(a.Path, "/"))
	if s.kind == kindDoc || kindOfPath(a.Path) == kindDoc {
		a.Symbols = nil // a fragment is not spelled as its heading is
	}
	return a, true
}

// symbolsAt returns the symbols that a word names, if it is not commentary.
func (s *segmentReader) symbolsAt(i int) []string {
	t := s.words[i]
	switch {
	case s.kind == kindDoc, s.handWritten && s.prose, isKeyword(t.text) && i+1 < len(s.words):
		return nil
	case t.literal && s.kind == kindCode && !s.handWritten && !s.prose:
		return []string{t.text}
	case t.literal, isAddress(t.text):
		return nil
	}
	names, foreign := identifiers(t.text)
	s.prose = s.prose || foreign
	if !t.called && !s.trustsPlainWord(i) {
		if !slices.ContainsFunc(names, looksLikeCode) {
			s.prose = s.prose || s.handWritten
			return nil
		}
	}
	return names
}

// trustsPlainWord reports whether an ordinary word is a symbol where it stands.
func (s *segmentReader) trustsPlainWord(i int) bool {
	t := s.words[i]
	switch {
	case t.code:
		return !strings.HasPrefix(t.text, "-") && (s.kind == kindCode || !s.handWritten)
	case s.prose || s.kind != kindCode || isStopWord(t.text):
		return false
	case s.handWritten:
		return len(s.words) == 2 && !t.listed && !s.words[0].code
	case len(s.anchors) == 0: // with no path before it, only a list of names is no sentence
		return i+1 == len(s.words) && (i == 0 || t.listed) || i+1 < len(s.words) && s.words[i+1].listed && (i == 0 || t.listed)
	}
	return true
}
