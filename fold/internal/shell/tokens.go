package shell

import (
	"strings"

	"clearai/ingest/plaintext"
)

// tokenKind is the kind of a token of PowerShell or cmd.
type tokenKind int

const (
	tokenEnd       tokenKind = iota
	tokenWord                // bare, or with quoted parts
	tokenString              // wholly quoted, or a here-string
	tokenSeparator           // a semicolon or a line end; in cmd, &
	tokenAnd
	tokenOr
	tokenPipe
	tokenCall     // PowerShell's &
	tokenRedirect // its text is the stream's number, if any
	tokenOpen     // ( { $( @( @{
	tokenClose
)

type token struct {
	kind tokenKind
	text string
	raw  string // what stands between a string's quotes
}

// tokenizer splits PowerShell, or cmd, into tokens. It accepts any text: what
// is not closed runs to the end.
type tokenizer struct {
	rest string
	cmd  bool
}

func (t *tokenizer) take(kind tokenKind, n int) token {
	text := t.rest[:n]
	t.rest = t.rest[n:]
	return token{kind: kind, text: text}
}

func (t *tokenizer) next() token {
	t.skipBlanks()
	s := t.rest
	switch {
	case s == "":
		return token{}
	case strings.HasPrefix(s, "&&"):
		return t.take(tokenAnd, 2)
	case strings.HasPrefix(s, "||"):
		return t.take(tokenOr, 2)
	case s[0] == '|':
		return t.take(tokenPipe, 1)
	case s[0] == '\n', s[0] == ';' && !t.cmd, s[0] == '&' && t.cmd:
		return t.take(tokenSeparator, 1)
	case s[0] == '&':
		return t.take(tokenCall, 1)
	case s[0] == '(', s[0] == '{' && !t.cmd:
		return t.take(tokenOpen, 1)
	case s[0] == ')', s[0] == '}' && !t.cmd:
		return t.take(tokenClose, 1)
	case s[0] == '>', len(s) > 1 && s[1] == '>' && strings.IndexByte("123456*", s[0]) >= 0:
		return t.redirect()
	case t.cmd:
	case plaintext.HasAnyPrefix(s, "$(", "@(", "@{"):
		return t.take(tokenOpen, 2)
	case plaintext.HasAnyPrefix(s, "@'\n", "@\"\n"):
		return t.hereString()
	}
	return t.word()
}

// skipBlanks skips spaces, comments and continued line ends.
func (t *tokenizer) skipBlanks() {
	for {
		for t.rest != "" && (t.rest[0] == ' ' || t.rest[0] == '\t' || t.rest[0] == '\r') {
			t.rest = t.rest[1:]
		}
		switch {
		case len(t.rest) > 1 && t.rest[0] == t.escape() && t.rest[1] == '\n':
			t.rest = t.rest[2:]
		case t.cmd:
			return
		case strings.HasPrefix(t.rest, ","):
			t.rest = strings.TrimLeft(t.rest[1:], " \t\n")
		case strings.HasPrefix(t.rest, "<#"):
			_, t.rest, _ = strings.Cut(t.rest, "#>")
		case strings.HasPrefix(t.rest, "#"):
			line, _, _ := strings.Cut(t.rest, "\n")
			t.rest = t.rest[len(line):]
		default:
			return
		}
	}
}

func (t *tokenizer) escape() byte {
	if t.cmd {
		return '^'
	}
	return '`'
}

// redirect reads > or >> with its stream. A merge such as 2>&1 names no file,
// which its text "&" says.
func (t *tokenizer) redirect() token {
	stream, rest, _ := strings.Cut(t.rest, ">")
	t.rest = strings.TrimPrefix(rest, ">")
	if len(t.rest) > 1 && t.rest[0] == '&' {
		stream = "&"
		t.rest = t.rest[2:]
	}
	return token{kind: tokenRedirect, text: stream}
}

func (t *tokenizer) hereString() token {
	body, rest, _ := strings.Cut(t.rest[2:], "\n"+t.rest[1:2]+"@")
	t.rest = rest
	body = strings.TrimPrefix(body, "\n")
	return token{kind: tokenString, text: body, raw: body}
}

func (t *tokenizer) word() token {
	stops, quotes := " \t\r\n;|&(){},>", `"'`
	if t.cmd {
		stops, quotes = " \t\r\n|&()>", `"`
	}
	if tok, ok := t.plainWord(); ok {
		return tok
	}
	var text strings.Builder
	tok := token{kind: tokenWord}
	for start := true; t.rest != "" && (start || strings.IndexByte(stops, t.rest[0]) < 0); start = false {
		switch c := t.rest[0]; {
		case strings.IndexByte(quotes, c) >= 0:
			tok.raw = t.quoted(&text)
			if start && !t.cmd {
				tok.kind = tokenString
				tok.text = text.String()
				return tok
			}
		case c == t.escape() && len(t.rest) > 1:
			text.WriteString(t.take(tokenWord, 2).text[1:])
		case strings.HasPrefix(t.rest, "${") && strings.Contains(t.rest[:min(len(t.rest), 200)], "}"):
			text.WriteString(t.take(tokenWord, strings.IndexByte(t.rest, '}')+1).text)
		default:
			text.WriteString(t.take(tokenWord, 1).text)
		}
	}
	tok.text = text.String()
	return tok
}

// special marks the bytes that may end a word, or be more than themselves in it.
var special = [256]bool{
	' ': true, '\t': true, '\r': true, '\n': true, ';': true, '|': true, '&': true, '(': true, ')': true,
	'{': true, '}': true, ',': true, '>': true, '"': true, '\'': true, '`': true, '^': true,
}

// plainWord reads the commonest tokens without copying them: a word or a string
// in which nothing is escaped or expanded.
func (t *tokenizer) plainWord() (token, bool) {
	s := t.rest
	if s[0] == '\'' && !t.cmd {
		text, rest, ok := strings.Cut(s[1:], "'")
		if !ok || strings.HasPrefix(rest, "'") {
			return token{}, false
		}
		t.rest = rest
		return token{kind: tokenString, text: text, raw: text}, true
	}
	end := 0
	for end < len(s) && !special[s[end]] {
		end++
	}
	if end == 0 || end < len(s) && strings.IndexByte(" \n|()", s[end]) < 0 && (s[end] != ';' || t.cmd) {
		return token{}, false
	}
	return t.take(tokenWord, end), true
}

// quoted adds a quoted string to text and returns it as it was written. Quotes
// within a subexpression "$( )" do not end it.
func (t *tokenizer) quoted(text *strings.Builder) string {
	s, quote := t.rest, t.rest[0]
	expands := quote == '"' && !t.cmd
	depth := 0
	for i := 1; i < len(s); i++ {
		switch c, more := s[i], i+1 < len(s); {
		case c == quote && depth == 0 && more && s[i+1] == quote:
			i++
		case c == quote && depth == 0:
			t.rest = s[i+1:]
			return s[1:i]
		case !expands:
		case c == '`' && more:
			i++
			if s[i] == 'n' {
				text.WriteByte('\n')
				continue
			}
		case c == '(' && (depth > 0 || s[i-1] == '$'):
			depth++
		case c == ')' && depth > 0:
			depth--
		}
		text.WriteByte(s[i])
	}
	t.rest = ""
	return s[1:]
}
