package table

import (
	"path"
	"strings"
	"unicode"
	"unicode/utf8"

	"clearai/ingest/event"
	"clearai/ingest/filetype"
	"clearai/ingest/plaintext"
)

const (
	knownNames plaintext.Words = "makefile dockerfile license readme justfile rakefile gemfile jenkinsfile .gitignore .gitattributes .editorconfig"
	stopWords  plaintext.Words = "a an the and or of in on at to by for from with via is are was be not no see it its this that which when where only also all per as tbd todo none"
	keywords   plaintext.Words = "case func function def class type const var let fn method struct interface enum export async line lines"
)

func isStopWord(word string) bool {
	return stopWords.Has(strings.ToLower(word)) && (word == strings.ToLower(word) || word == strings.ToUpper(word) && len(word) > 2)
}
func isKeyword(word string) bool { return keywords.Has(word) }

// isSourceName reports whether a name is a file's even with no folder before it.
func isSourceName(name string) bool { return (filetype.Code + filetype.Markup).Has(name) }

func hasExtension(name string) bool {
	return isSourceName(name) || (filetype.Ambiguous + filetype.Image + " pdf").Has(name)
}

// parsePath reads a word as a path, with the line numbers or symbols that may
// be glued to it: a.js:57, a.js/323/330, a.py::test_b, a.go#Open.
func parsePath(word string) (a event.Anchor, ok bool) {
	word = strings.TrimRight(strings.ReplaceAll(word, `\`, "/"), ".:")
	if strings.Contains(word, "://") || strings.Contains(word, "...") || strings.ContainsAny(word, "<>{}$=…") || len(word) > 1 && word[1] == ':' {
		return a, false
	}
	name, suffix := word, ""
	if i := strings.IndexAny(word, ":#"); i >= 0 {
		name, suffix = word[:i], word[i:]
	}
	if trimmed := strings.TrimRight(name, "/-0123456789"); hasExtension(trimmed) && strings.IndexAny(name[len(trimmed):], "/-") == 0 {
		name = trimmed
	}
	name = strings.TrimPrefix(name, "./")
	base := path.Base(name)
	hasFolder := strings.Contains(name, "/")
	ext := filetype.Extension(base)
	switch {
	case !strings.ContainsFunc(name, unicode.IsLetter):
		return a, false
	case hasExtension(base) && len(base) > len(ext)+1, knownNames.Has(strings.ToLower(base)):
		a.Unsure = !hasFolder && (ext == "js" && unicode.IsUpper(rune(base[0])) || !isSourceName(base) && ext != "")
	case !hasFolder || !isASCII(name) || strings.Contains(name, " ") || name[0] == '/' || strings.EqualFold(name, "n/a"):
		return a, false
	default:
		a.Unsure = !strings.HasSuffix(name, "/")
	}
	a.Path = path.Clean(name)
	suffix, _, _ = strings.Cut(suffix, "[") // a test's parameters
	names, _ := identifiers(suffix)
	for _, symbol := range names {
		if strings.Trim(symbol, "L0123456789-") != "" {
			a.Symbols = append(a.Symbols, symbol)
		}
	}
	return a, true
}

// isAddress reports whether a word that is no path of the project still names
// a place or a person, so that its parts are no symbols.
func isAddress(word string) bool {
	name, _, _ := strings.Cut(word, "=")
	return strings.ContainsAny(name, `\<>{}…`) || plaintext.ContainsAny(name, ":/", "...") || strings.Index(name, "@") > 0 ||
		len(name) > 1 && strings.IndexAny(name, "/~") == 0 || strings.Contains(name, "/") && hasExtension(name)
}

func isASCII(s string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool { return r >= utf8.RuneSelf })
}

// identifiers returns the names in a word such as Object.member or NAME=2, and
// whether it also holds text in another script.
func identifiers(word string) (names []string, foreign bool) {
	word, _, _ = strings.Cut(word, "=")
	if strings.Contains(word, "*") {
		return nil, false
	}
	for name := range strings.FieldsFuncSeq(word, func(r rune) bool { return r >= utf8.RuneSelf || !plaintext.IsWordByte(byte(r)) && r != '-' }) {
		name = strings.Trim(name, "-")
		if len(name) > 1 && !unicode.IsDigit(rune(name[0])) {
			names = append(names, name)
		}
	}
	return names, !isASCII(word)
}

// looksLikeCode reports whether a name is spelled as no ordinary word or acronym is.
func looksLikeCode(name string) bool {
	if strings.Contains(name, "_") {
		return true
	}
	for i := 1; i < len(name); i++ {
		if unicode.IsUpper(rune(name[i])) && (unicode.IsLower(rune(name[i-1])) || unicode.IsDigit(rune(name[i-1])) && unicode.IsLower(rune(name[0]))) {
			return !plaintext.Words("GitHub GitLab JavaScript TypeScript PowerShell PostgreSQL MySQL GraphQL WebSocket macOS iOS gRPC OpenAI OpenAPI DeepSeek ClearAI FastAPI").Has(name)
		}
	}
	return false
}

func kindOfPath(name string) string {
	lower := strings.ToLower(name)
	switch {
	case (filetype.Markup + filetype.Office).Has(name):
		return kindDoc
	case strings.Contains(lower, "test") || strings.Contains(lower, "spec"):
		return kindTest
	}
	return kindCode
}
