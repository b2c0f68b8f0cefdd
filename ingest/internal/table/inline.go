package table

import (
	"html"
	"net/url"
	"strings"

	"clearai/ingest/plaintext"
)

// plain returns the text of inline Markdown.
func plain(markdown string) string { return strip(markdown, false) }

// withCode is plain, but keeps backticks and line breaks, and shows a link into
// the project by its target.
func withCode(markdown string) string { return strip(markdown, true) }

func strip(s string, keepCode bool) string {
	var b strings.Builder
	for i := 0; i < len(s); {
		text, size := markup(s, i, keepCode)
		if size == 0 {
			text, size = s[i:i+1], 1
		}
		b.WriteString(text)
		i += size
	}
	lines := strings.Split(b.String(), "\n")
	for i, line := range lines {
		lines[i] = strings.Join(strings.Fields(line), " ")
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

// markup returns the text and the size of the markup at s[i], or 0 for none.
func markup(s string, i int, keepCode bool) (string, int) {
	rest := s[i:min(len(s), i+maxEnclosed)]
	switch rest[0] {
	case '\\':
		if len(rest) > 1 && strings.ContainsAny(rest[1:2], "`*_[]()#+-.!|<>~") {
			return rest[1:2], 2
		}
	case '`':
		fence := rest[:len(rest)-len(strings.TrimLeft(rest, "`"))]
		code, _, closed := strings.Cut(rest[len(fence):], fence)
		if !closed {
			return fence, len(fence)
		}
		if keepCode {
			return "`" + code + "`", len(code) + 2*len(fence)
		}
		return code, len(code) + 2*len(fence)
	case '*', '~', '_':
		return emphasis(s, i)
	case '!', '[':
		return link(rest, keepCode)
	case '<':
		return tag(rest, keepCode)
	case '&':
		if end := strings.IndexByte(rest[:min(len(rest), 10)], ';'); end > 0 && isASCII(rest[:end]) && !strings.ContainsAny(rest[1:end], " &`*") {
			return html.UnescapeString(rest[:end+1]), end + 1
		}
	}
	return "", 0
}

// emphasis drops the marks of emphasis, but not those of a name or a pattern,
// such as __init__.py, count(*) and src/**/*.go.
func emphasis(s string, i int) (string, int) {
	run := s[i : len(s)-len(strings.TrimLeft(s[i:], s[i:i+1]))]
	before, after := s[:i], s[i+len(run):]
	opens := before == "" || strings.HasSuffix(before, " ")
	closes := after == "" || strings.HasPrefix(after, " ")
	inPath := strings.HasSuffix(before, "/") || strings.HasPrefix(after, "/")
	switch {
	case opens && closes, inPath:
	case run[0] != '_' && len(run) > 1:
		return "", len(run)
	case run[0] == '~':
	case opens && !strings.HasPrefix(after, ".") && hasClosing(after, run), closes && hasOpening(before, run):
		return "", len(run)
	}
	return run, len(run)
}

func hasClosing(after, run string) bool {
	return strings.Contains(after[:min(len(after), maxEnclosed)]+" ", run+" ")
}

func hasOpening(before, run string) bool {
	return strings.Contains(" "+before[max(0, len(before)-maxEnclosed):], " "+run)
}

// link reads [text](target), [text][label] and their images.
func link(s string, keepCode bool) (string, int) {
	image := len(s) - len(strings.TrimPrefix(s, "!"))
	label, rest, ok := strings.Cut(strings.TrimPrefix(s[image:], "["), "]")
	if !strings.HasPrefix(s[image:], "[") || !ok || rest == "" || strings.Contains(label, "[") {
		return "", 0
	}
	size := 0
	switch rest[0] {
	case '(':
		size = enclosed(rest)
	case '[':
		size = strings.IndexByte(rest, ']') + 1
	}
	if size == 0 {
		return "", 0
	}
	text := strip(label, keepCode)
	target, _, _ := strings.Cut(strings.TrimRight(rest[1:size], ")）"), " ")
	if keepCode && rest[0] == '(' {
		text = linkAsCode(text, target)
	}
	return text, len(s) - len(rest) + size
}

// linkAsCode says what a link anchors: the file that it leads to, and the
// symbol that it is labelled with. One that leads elsewhere anchors nothing.
func linkAsCode(text, target string) string {
	u, err := url.Parse(target)
	if err != nil || u.Path == "" && u.Host == "" {
		return text
	}
	if u.Scheme != "" || u.Host != "" {
		return target
	}
	if strings.Contains(u.Path, " ") { // as code it would be read as two words; withLinks anchors it
		return text
	}
	file := "`" + strings.TrimPrefix(linkedPath(target), "/") + "`"
	if a, ok := parsePath(strings.Trim(text, "`")); ok && len(a.Symbols) > 0 {
		return file + " `" + strings.Join(a.Symbols, " ") + "`"
	} else if !ok && strings.HasPrefix(text, "`") {
		return file + " " + text
	}
	return file
}

// tag drops the HTML that people put into cells, and leaves Vec<T> alone.
func tag(s string, keepCode bool) (string, int) {
	end := strings.IndexByte(s, '>') + 1
	if end == 0 {
		return "", 0
	}
	name, _, _ := strings.Cut(strings.ToLower(strings.Trim(s[:end], "</> ")), " ")
	switch {
	case name == "br" && keepCode:
		return "\n", end
	case name == "br":
		return " ", end
	case name == "code" && keepCode:
		return "`", end
	case strings.HasPrefix(name, "!--"), plaintext.Words("a b i u s p em strong code kbd sub sup span del small font img div ul li details summary nobr center mark").Has(name):
		return "", end
	}
	return "", 0
}
