package redact

import "strings"

// class is a set of kinds of byte.
type class uint16

const (
	lower class = 1 << iota
	upper
	digit
	hexDigit
	underscore
	hyphen
	dot
	dollar
	tilde
	base64Sign // + / =
	localSign  // what else the local part of a mail address holds
	blank      // space and tab
	bare       // what an unquoted value is made of: no quote, space or shell operator

	letter    = lower | upper
	alnum     = letter | digit
	word      = alnum | underscore
	urlSafe   = word | hyphen
	base64Std = alnum | base64Sign
)

var classes = func() (table [256]class) {
	for c, members := range map[class]string{
		lower: "abcdefghijklmnopqrstuvwxyz", upper: "ABCDEFGHIJKLMNOPQRSTUVWXYZ", digit: "0123456789",
		hexDigit: "0123456789abcdefABCDEF", underscore: "_", hyphen: "-", dot: ".", dollar: "$", tilde: "~",
		base64Sign: "+/=", localSign: "+", blank: " \t",
	} {
		for i := range len(members) {
			table[members[i]] |= c
		}
	}
	for b := byte('!'); b <= '~'; b++ {
		if strings.IndexByte("\"'`\\;&|<>(){}[],", b) < 0 {
			table[b] |= bare
		}
	}
	return table
}()

// is reports whether s has a byte of the class at i, which may be out of range.
func is(s string, i int, c class) bool { return uint(i) < uint(len(s)) && classes[s[i]]&c != 0 }

// oneOf reports whether s has one of the bytes at i, which may be out of range.
func oneOf(s string, i int, bytes string) bool {
	return uint(i) < uint(len(s)) && strings.IndexByte(bytes, s[i]) >= 0
}

// maxRun bounds the stretch that a matcher reads before it has found anything,
// which keeps the scan linear on any input.
const maxRun = 512

// skip returns the end of the run of the class that starts at i.
func skip(s string, i int, c class) int {
	for is(s, i, c) {
		i++
	}
	return i
}

// skipShort is skip for at most maxRun bytes.
func skipShort(s string, i int, c class) int { return skip(s[:min(i+maxRun, len(s))], i, c) }

// skipBack returns the start of the run of the class that ends at i, looking at
// most maxRun bytes back.
func skipBack(s string, i int, c class) int {
	for limit := i - maxRun; i > limit && is(s, i-1, c); {
		i--
	}
	return i
}

// backslashes counts the backslashes from i on.
func backslashes(s string, i int) int {
	n := 0
	for n < 32 && i+n < len(s) && s[i+n] == '\\' {
		n++
	}
	return n
}

// classesOf returns the classes of all the bytes of s.
func classesOf(s string) (all class) {
	for i := range len(s) {
		all |= classes[s[i]]
	}
	return all
}

func only(s string, c class) bool { return skip(s, 0, c) == len(s) }

// hasPrefixFold is strings.HasPrefix for a lower-case prefix and any case in s.
func hasPrefixFold(s, prefix string) bool {
	if len(s) < len(prefix) {
		return false
	}
	for i := range len(prefix) {
		if b := s[i]; b != prefix[i] && (classes[b]&upper == 0 || b|0x20 != prefix[i]) {
			return false
		}
	}
	return true
}

func hasSuffixFold(s, suffix string) bool {
	return len(s) >= len(suffix) && hasPrefixFold(s[len(s)-len(suffix):], suffix)
}

func indexFold(s, part string) int {
	for i := 0; i+len(part) <= len(s); i++ {
		if hasPrefixFold(s[i:], part) {
			return i
		}
	}
	return -1
}

func containsFold(s, part string) bool { return indexFold(s, part) >= 0 }

// load64 returns the eight bytes at i as one number.
func load64(s string, i int) uint64 {
	p := s[i : i+8]
	return uint64(p[0]) | uint64(p[1])<<8 | uint64(p[2])<<16 | uint64(p[3])<<24 |
		uint64(p[4])<<32 | uint64(p[5])<<40 | uint64(p[6])<<48 | uint64(p[7])<<56
}

// words is a list of lower-case words that are compared in any case.
type words []string

func (list words) has(s string) bool {
	for _, w := range list {
		if len(w) == len(s) && hasPrefixFold(s, w) {
			return true
		}
	}
	return false
}

// ending returns the length of the first word that s ends with, or 0.
func (list words) ending(s string) int {
	for _, w := range list {
		if hasSuffixFold(s, w) {
			return len(w)
		}
	}
	return 0
}

// afterEscape reports whether an escape that ends in a letter or a digit comes
// just before i: \n, \u003d, %20 or a terminal's colour code.
func afterEscape(s string, i int) bool {
	switch {
	case oneOf(s, i-2, `\`):
		return oneOf(s, i-1, "nrtbf0")
	case oneOf(s, i-3, "%"):
		return only(s[i-2:i], hexDigit)
	case oneOf(s, i-6, `\`) && s[i-5] == 'u':
		return only(s[i-4:i], hexDigit)
	case oneOf(s, i-1, "mK"):
		j := i - 2
		for j > i-24 && oneOf(s, j, "0123456789;") {
			j--
		}
		return oneOf(s, j, "[") && (oneOf(s, j-1, "\x1b") || hasSuffixFold(s[:j], "001b") || strings.HasSuffix(s[:j], "x1b"))
	}
	return false
}

// startsWord reports whether i is not in the middle of a word.
func startsWord(s string, i int) bool { return !is(s, i-1, alnum) || afterEscape(s, i) }

// pastEscape moves the start of a word that was found by reading backwards past
// the tail of an escape, such as the n of \n. The word ends at end.
func pastEscape(s string, start, end int) int {
	if oneOf(s, start-1, `\%[;`) {
		for i := start + 1; i <= min(start+5, end); i++ {
			if afterEscape(s, i) {
				return i
			}
		}
	}
	return start
}

// endsLine reports whether only blanks lie between i and the end of a line,
// which may be an escaped one.
func endsLine(s string, i int) bool {
	i = skipShort(s, i, blank)
	n := backslashes(s, i)
	return i == len(s) || oneOf(s, i, "\r\n") || n > 0 && oneOf(s, i+n, "rn")
}

// lineBefore returns the part of the line that comes before i, up to maxRun bytes.
func lineBefore(s string, i int) string {
	line := s[max(i-maxRun, 0):i]
	return line[strings.LastIndexByte(line, '\n')+1:]
}
