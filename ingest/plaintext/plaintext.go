// Package plaintext holds what every stage needs to handle text: its encoding,
// a terminal's escape sequences, Markdown's code fences and lists of words.
// It imports nothing of clearai, so any package may use it.
package plaintext

import (
	"crypto/sha256"
	"encoding/hex"
	"strconv"
	"unicode"
	"unicode/utf8"

	encoding "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode returns a file's content as its byte order mark says to read it, and
// without the mark. Editors add one, and PowerShell redirects into UTF-16.
func Decode(file []byte) []byte {
	text, _, _ := transform.Bytes(encoding.BOMOverride(transform.Nop), file) // it replaces what it cannot decode
	return text
}

// SHA256 returns the digest of data in hexadecimal.
func SHA256(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

// Capital returns s with its first letter in upper case.
func Capital(s string) string {
	first, size := utf8.DecodeRuneInString(s)
	if !unicode.IsLower(first) {
		return s
	}
	return string(unicode.ToUpper(first)) + s[size:]
}

// Count writes a number with an English noun, which takes an s unless there is one.
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}
