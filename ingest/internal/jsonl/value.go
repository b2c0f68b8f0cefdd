package jsonl

import (
	"bytes"
	"math"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"clearai/ingest/event"
)

// Value is one value of a parsed text. The zero Value is absent, and every
// method accepts it.
type Value struct {
	p *Parser
	i uint32
}

// Raw returns the value's own text, which it shares with the line.
func (v Value) Raw() []byte {
	if v.p == nil {
		return nil
	}
	n := v.p.nodes[v.i]
	return v.p.text[n.start:n.end]
}

func (v Value) first() byte {
	if v.p == nil {
		return 0
	}
	return v.p.text[v.p.nodes[v.i].start]
}

// Exists reports whether the value is there and is not null.
func (v Value) Exists() bool { return v.p != nil && v.first() != 'n' }

// IsObject reports whether the value is an object.
func (v Value) IsObject() bool { return v.first() == '{' }

// IsArray reports whether the value is an array.
func (v Value) IsArray() bool { return v.first() == '[' }

// IsString reports whether the value is a string.
func (v Value) IsString() bool { return v.first() == '"' }

// Bool reports whether the value is true.
func (v Value) Bool() bool { return v.first() == 't' }

// Get returns the field of an object. The key must be one that needs no escape.
func (v Value) Get(key string) Value {
	if !v.IsObject() {
		return Value{}
	}
	nodes := v.p.nodes
	for i, end := v.i+1, nodes[v.i].next; i < end; i = nodes[i+1].next {
		if k := nodes[i]; int(k.end-k.start) == len(key)+2 && string(v.p.text[k.start+1:k.end-1]) == key {
			return Value{v.p, i + 1}
		}
	}
	return Value{}
}

// Or returns v if it exists, and otherwise other.
func (v Value) Or(other Value) Value {
	if v.Exists() {
		return v
	}
	return other
}

// Items yields the elements of an array: for item := range v.Items.
func (v Value) Items(yield func(Value) bool) {
	if !v.IsArray() {
		return
	}
	nodes := v.p.nodes
	for i, end := v.i+1, nodes[v.i].next; i < end && yield(Value{v.p, i}); {
		i = nodes[i].next
	}
}

// Fields yields the keys and values of an object: for key, value := range v.Fields.
func (v Value) Fields(yield func(key, value Value) bool) {
	if !v.IsObject() {
		return
	}
	nodes := v.p.nodes
	for i, end := v.i+1, nodes[v.i].next; i < end && yield(Value{v.p, i}, Value{v.p, i + 1}); {
		i = nodes[i+1].next
	}
}

// First returns the first element of an array.
func (v Value) First() Value {
	for item := range v.Items {
		return item
	}
	return Value{}
}

// Len counts the elements of an array.
func (v Value) Len() int {
	n := 0
	for range v.Items {
		n++
	}
	return n
}

// Number returns a number, without its fraction. It is absent for anything
// else, and for a number that JavaScript could not hold exactly.
func (v Value) Number() event.Int {
	if c := v.first(); c != '-' && c-'0' > 9 {
		return event.Int{}
	}
	raw := v.Raw()
	var n int64
	for i, c := range raw {
		if c-'0' > 9 || i >= 15 {
			f, err := strconv.ParseFloat(string(raw), 64)
			if err != nil || math.Abs(f) > 1<<53 {
				return event.Int{}
			}
			return event.Some(int64(f))
		}
		n = n*10 + int64(c-'0')
	}
	return event.Some(n)
}

// Int is Number, with 0 for an absent one.
func (v Value) Int() int64 { return v.Number().N }

// Escaped returns what lies between a string's quotes, without copying it.
func (v Value) Escaped() []byte {
	if !v.IsString() {
		return nil
	}
	raw := v.Raw()
	return raw[1 : len(raw)-1]
}

// Word returns a string without copying it, unless it has escapes. It is for
// comparing: switch string(v.Word()) does not allocate.
func (v Value) Word() []byte {
	text := v.Escaped()
	if bytes.IndexByte(text, '\\') < 0 {
		return text
	}
	return []byte(Unescape(text))
}

// Is reports whether the value is the string s.
func (v Value) Is(s string) bool { return v.IsString() && string(v.Word()) == s }

// Str returns a copy of a string, decoded, and "" for anything else.
func (v Value) Str() string { return Unescape(v.Escaped()) }

// Text returns a string decoded, and any other value that exists as JSON.
func (v Value) Text() string {
	if v.IsString() || !v.Exists() {
		return v.Str()
	}
	return string(v.Raw())
}

// Unescape decodes the inside of a JSON string. A lone surrogate becomes
// U+FFFD, and an escape that JSON does not have stays as it is written.
func Unescape(text []byte) string {
	i := bytes.IndexByte(text, '\\')
	if i < 0 {
		return string(text)
	}
	var out strings.Builder
	out.Grow(len(text))
	for ; i >= 0; i = bytes.IndexByte(text, '\\') {
		out.Write(text[:i])
		r, n := escape(text[i:])
		if r < utf8.RuneSelf {
			out.WriteByte(byte(r))
		} else {
			out.WriteRune(r)
		}
		text = text[i+n:]
	}
	out.Write(text)
	return out.String()
}

var shortEscapes = [256]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}

// escape decodes the escape that text starts with, and gives its length.
func escape(text []byte) (rune, int) {
	if len(text) > 1 && shortEscapes[text[1]] != 0 {
		return rune(shortEscapes[text[1]]), 2
	}
	r := codeUnit(text)
	switch {
	case r < 0:
		return '\\', 1
	case !utf16.IsSurrogate(r):
		return r, 6
	}
	if pair := utf16.DecodeRune(r, codeUnit(text[6:])); pair != utf8.RuneError {
		return pair, 12
	}
	return utf8.RuneError, 6
}

// codeUnit reads \uXXXX, or returns -1.
func codeUnit(text []byte) rune {
	if len(text) < 6 || text[0] != '\\' || text[1] != 'u' {
		return -1
	}
	var r rune
	for _, c := range text[2:6] {
		switch {
		case c-'0' <= 9:
			r = r<<4 | rune(c-'0')
		case (c|0x20)-'a' <= 5:
			r = r<<4 | rune((c|0x20)-'a'+10)
		default:
			return -1
		}
	}
	return r
}
