// Package jsjson writes JSON as JavaScript does, so that a hash which a plugin
// made there can be made again here. Go's encoder escapes more characters, and
// its decoder loses lone surrogates, so both work on the logged text instead.
package jsjson

import (
	"crypto/sha256"
	"encoding/hex"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"clearai/ingest/plaintext"
)

// maxDepth bounds the recursion. Anything deeper is copied as it stands.
const maxDepth = 200

const hashPrefix = "sha256:"

// Hash returns "sha256:" and the digest of data in hex.
func Hash(data []byte) string { return hashPrefix + plaintext.SHA256(data) }

// Stated returns the hash that a log states, in a form that is safe to keep
// unredacted: anything but a well-formed hash is only named.
func Stated(v gjson.Result) string {
	digits, ok := strings.CutPrefix(v.Str, hashPrefix)
	switch {
	case v.Type == gjson.Null:
		return "absent"
	case !ok || len(digits) != 2*sha256.Size || strings.Trim(digits, "0123456789abcdef") != "":
		return "malformed"
	}
	return strings.Clone(v.Str)
}

// Canonical appends v with no white space and with keys sorted by UTF-16 code
// unit. A value that does not exist is written as null.
func Canonical(dst []byte, v gjson.Result) []byte { return appendValue(dst, v, 0) }

func appendValue(dst []byte, v gjson.Result, depth int) []byte {
	switch {
	case v.Type == gjson.String:
		return appendString(dst, v.Raw)
	case v.Type == gjson.Number:
		return appendNumber(dst, v.Num)
	case !v.Exists():
		return append(dst, "null"...)
	case v.Type != gjson.JSON || depth > maxDepth:
		return append(dst, v.Raw...)
	case v.IsObject():
		return appendObject(dst, v, depth)
	}
	dst = append(dst, '[')
	start := len(dst)
	v.ForEach(func(_, element gjson.Result) bool {
		if len(dst) > start {
			dst = append(dst, ',')
		}
		dst = appendValue(dst, element, depth+1)
		return true
	})
	return append(dst, ']')
}

func appendObject(dst []byte, v gjson.Result, depth int) []byte {
	type member struct {
		order []uint16
		key   string
		value gjson.Result
	}
	members := make([]member, 0, 12)
	v.ForEach(func(key, value gjson.Result) bool {
		members = append(members, member{Units(key.Raw), key.Raw, value})
		return true
	})
	slices.SortStableFunc(members, func(a, b member) int { return slices.Compare(a.order, b.order) })
	dst = append(dst, '{')
	start := len(dst)
	for i, m := range members {
		if i+1 < len(members) && slices.Equal(m.order, members[i+1].order) {
			continue // of two equal keys, JavaScript keeps the last
		}
		if len(dst) > start {
			dst = append(dst, ',')
		}
		dst = append(appendString(dst, m.key), ':')
		dst = appendValue(dst, m.value, depth+1)
	}
	return append(dst, '}')
}

func appendNumber(dst []byte, f float64) []byte {
	size := math.Abs(f)
	switch {
	case math.IsInf(f, 0) || math.IsNaN(f):
		return append(dst, "null"...)
	case f == 0:
		return append(dst, '0')
	case size >= 1e-6 && size < 1e21:
		return strconv.AppendFloat(dst, f, 'f', -1, 64)
	}
	return append(dst, strings.Replace(strconv.FormatFloat(f, 'e', -1, 64), "e-0", "e-", 1)...)
}

// The characters that have an escape of one letter, and those letters.
const (
	escaped = "\"\\\b\f\n\r\t"
	letters = `"\bfnrt`
)

// appendString rewrites a string literal with JavaScript's escapes.
func appendString(dst []byte, literal string) []byte {
	if !strings.Contains(literal, `\u`) && !strings.Contains(literal, `\/`) {
		return append(dst, literal...)
	}
	dst = append(dst, '"')
	units := Units(literal)
	for i := 0; i < len(units); i++ {
		r := rune(units[i])
		if i+1 < len(units) {
			if pair := utf16.DecodeRune(r, rune(units[i+1])); pair != utf8.RuneError {
				r = pair
				i++
			}
		}
		if at := strings.IndexRune(escaped, r); at >= 0 {
			dst = append(dst, '\\', letters[at])
		} else if r < ' ' || utf16.IsSurrogate(r) {
			dst = hex.AppendEncode(append(dst, `\u`...), []byte{byte(r >> 8), byte(r)})
		} else {
			dst = utf8.AppendRune(dst, r)
		}
	}
	return append(dst, '"')
}

// Units decodes a string literal, quotes included, into UTF-16 code units.
func Units(literal string) []uint16 {
	if len(literal) < 2 {
		return nil
	}
	s := literal[1 : len(literal)-1]
	units := make([]uint16, 0, len(s))
	for len(s) > 0 {
		r, size := utf8.DecodeRuneInString(s)
		switch {
		case r != '\\' || len(s) < 2:
			units = utf16.AppendRune(units, r)
		case s[1] == 'u' && len(s) >= 6:
			unit, _ := strconv.ParseUint(s[2:6], 16, 16)
			units = append(units, uint16(unit))
			size = 6
		default:
			c := s[1]
			if at := strings.IndexByte(letters, c); at >= 0 {
				c = escaped[at]
			}
			units = append(units, uint16(c))
			size = 2
		}
		s = s[size:]
	}
	return units
}

// UTF8 encodes code units as Node does: a lone surrogate becomes U+FFFD.
func UTF8(units []uint16) []byte { return []byte(string(utf16.Decode(units))) }
