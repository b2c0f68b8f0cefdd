package redact

import (
	"bytes"
	"encoding/json"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
	"unsafe"

	"github.com/tidwall/gjson"
)

// borrow views bytes as a string without copying them. The string must not
// outlive the next change to b.
func borrow(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

// raw redacts valid JSON. It returns data itself when nothing was found.
func (g *Gate) raw(data json.RawMessage) json.RawMessage {
	if out := g.jsonStrings(borrow(data)); out != nil {
		return out
	}
	return data
}

// maybeJSON redacts text that is usually JSON, and keeps it valid if it is.
func (g *Gate) maybeJSON(s string) string {
	if !oneOf(s, 0, `{["`) || !gjson.Valid(s) {
		return g.Text(s)
	}
	if out := g.jsonStrings(s); out != nil {
		return borrow(out)
	}
	return s
}

// jsonStrings redacts each string of a JSON text, keys too, and leaves every other
// byte as it is. It returns nil when nothing was found.
func (g *Gate) jsonStrings(s string) (out []byte) {
	done := 0
	key, keyEnd := "", 0
	named := "" // the value of the last member, which may name the next one
	for i := strings.IndexByte(s, '"'); i >= 0; {
		end := closingQuote(s, i+1)
		plain := unescape(s[i+1 : end])
		if strings.Trim(s[keyEnd:i], " \t\r\n") != ":" {
			key = ""
		}
		if key == "value" && named != "" {
			key = named
		}
		if key == "name" || key == "key" {
			named = s[i+1 : end]
		} else if key != "" {
			named = ""
		}
		if clean := g.member(key, plain); clean != plain {
			out = appendQuoted(append(out, s[done:i]...), clean)
			done = min(end+1, len(s))
		}
		key = s[i+1 : end]
		keyEnd = min(end+1, len(s))
		i = strings.IndexByte(s[keyEnd:], '"')
		if i >= 0 {
			i += keyEnd
		}
	}
	if out == nil {
		return nil
	}
	return append(out, s[done:]...)
}

// member redacts the value of an object's member; key is empty for other strings.
func (g *Gate) member(key, value string) string {
	g.command = key == "command" || key == "cmd"
	value = g.Text(value)
	g.command = false
	if len(value) < 4 || key == "" {
		return value
	}
	g.s, g.hits = value, g.hits[:0]
	switch a := (assignment{name: key, role: roleOf(key), form: colon}); a.role {
	case plainName:
	case headerName:
		g.credentials(0)
	case cookieName:
		g.cookies(0)
	default:
		if a.isSecret(value) {
			g.add(0, len(value), a.role.kind())
		}
	}
	if len(g.hits) > 0 {
		return g.Text(g.replace())
	}
	return value
}

// closingQuote returns the place of the quote that ends the string whose inside
// starts at i.
func closingQuote(s string, i int) int {
	for {
		n := strings.IndexByte(s[i:], '"')
		if n < 0 {
			return len(s)
		}
		i += n
		escapes := 0
		for s[i-1-escapes] == '\\' {
			escapes++
		}
		if escapes%2 == 0 {
			return i
		}
		i++
	}
}

// unescape decodes the inside of a JSON string.
func unescape(s string) string {
	i := strings.IndexByte(s, '\\')
	if i < 0 {
		return s
	}
	b := make([]byte, 0, len(s))
	for ; i >= 0 && i+1 < len(s); i = strings.IndexByte(s, '\\') {
		b = append(b, s[:i]...)
		s = s[i:]
		if r, ok := codeUnit(s); ok {
			s = s[6:]
			if low, ok := codeUnit(s); ok && utf16.DecodeRune(r, low) != utf8.RuneError {
				r = utf16.DecodeRune(r, low)
				s = s[6:]
			}
			b = utf8.AppendRune(b, r)
		} else if n := strings.IndexByte("nrtbf", s[1]); n >= 0 {
			b = append(b, "\n\r\t\b\f"[n])
			s = s[2:]
		} else {
			b = append(b, s[1])
			s = s[2:]
		}
	}
	return borrow(append(b, s...))
}

// codeUnit reads the \uXXXX at the start of s.
func codeUnit(s string) (rune, bool) {
	if len(s) < 6 || s[:2] != `\u` {
		return 0, false
	}
	n, err := strconv.ParseUint(s[2:6], 16, 16)
	return rune(n), err == nil
}

func appendQuoted(out []byte, s string) []byte {
	buf := bytes.NewBuffer(out)
	encoder := json.NewEncoder(buf)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(s) // a string always encodes
	return bytes.TrimSuffix(buf.Bytes(), []byte("\n"))
}
