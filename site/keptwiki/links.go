package keptwiki

import (
	"net/url"
	"path"
	"strings"

	"golang.org/x/text/unicode/norm"

	"clearai/ingest/plaintext"
)

// link is a link in a file.
type link struct {
	target string // without its heading and its label
	line   int
	wiki   bool // a wikilink, not a Markdown link
}

// links returns the links of a file. Code and escaped brackets hold none.
func links(text string) (found []link) {
	var fences plaintext.Fences
	number := 0
	for line := range strings.Lines(text) {
		number++
		if !fences.Cross(strings.TrimLeft(line, " \t>")) && !fences.InCode() && strings.Contains(line, "[") {
			found = appendLinks(found, line, number)
		}
	}
	return found
}

// maxLink bounds the search for the end of a link or a code span.
const maxLink = 4096

func appendLinks(found []link, line string, number int) []link {
	for i := 0; i < len(line); i++ {
		switch rest := line[i:min(len(line), i+maxLink)]; {
		case rest[0] == '\\':
			i++
		case rest[0] == '`':
			i += codeLength(rest) - 1
		case strings.HasPrefix(rest, "[["):
			inside, _, closed := strings.Cut(rest[2:], "]]")
			if !closed || strings.Contains(inside, "[") {
				continue
			}
			i += len(inside) + 3
			if end := strings.IndexAny(inside, "|#^"); end >= 0 {
				inside = strings.TrimSuffix(inside[:end], `\`)
			}
			if target := strings.TrimSpace(inside); target != "" {
				found = append(found, link{target, number, true})
			}
		case strings.HasPrefix(rest, "]("):
			address, _, _ := strings.Cut(rest[2:], ")")
			address, _, _ = strings.Cut(strings.Trim(address, "<> "), "#")
			if target, err := url.PathUnescape(address); err == nil && isMarkdown(target) && !strings.Contains(target, "://") {
				found = append(found, link{target, number, false})
			}
		}
	}
	return found
}

// codeLength returns the length of the code span that s starts with or, if it
// does not close, of its backticks.
func codeLength(s string) int {
	run := func(i int) int { return len(s[i:]) - len(strings.TrimLeft(s[i:], "`")) }
	open := run(0)
	for i := open; i < len(s); i++ {
		if n := run(i); n == open {
			return i + n
		} else if n > 0 {
			i += n - 1
		}
	}
	return open
}

// resolver finds the file that a link means, as Obsidian does: by its path or by
// the end of it, in any letter case, with or without ".md".
type resolver map[string]string

func fold(name string) string {
	return strings.TrimSuffix(norm.NFC.String(strings.ToLower(name)), ".md")
}

func newResolver(names []string) resolver {
	r := resolver{}
	for _, name := range names {
		r["/"+fold(name)] = name
		for end, more := fold(name), true; more; _, end, more = strings.Cut(end, "/") {
			// A page goes before a raw or an archived file of the same name.
			if old := r[end]; old == "" || isPage(name) && !isPage(old) {
				r[end] = name
			}
		}
	}
	return r
}

// find returns the file that a link in the file from leads to, or "".
func (r resolver) find(from, target string) string {
	target = fold(target)
	for _, key := range []string{path.Join("/", path.Dir(fold(from)), target), path.Join("/", target), target} {
		if name := r[key]; name != "" {
			return name
		}
	}
	return ""
}
