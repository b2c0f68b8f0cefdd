package redact

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

var (
	// sharedHomes are folders beside the accounts' that name nobody.
	sharedHomes = words{"user", "public", "default", "default user", "all users", "shared", "linuxbrew"}
	// mounts are the folders under which home folders are also found.
	mounts = words{"/var", "/usr", "/export", "/data", "/mnt", "/nfs", "/host", "/@fs", "//file", "../../..", "//localhost"}
	// pageEndings show that /home/x is an address on a site, not a folder.
	pageEndings = words{".html", ".htm", ".php", ".js", ".jsx", ".ts", ".tsx", ".vue", ".css", ".json", ".md", ".png", ".svg", ".jpg"}
)

// home looks at the word "home" or "Users" in what may be a path.
func (sc *scanner) home(at int) {
	s := sc.s
	end := at + len("home")
	if s[at]|0x20 == 'u' {
		end = at + len("users")
	}
	if oneOf(s, at-1, "-") && oneOf(s, end, "-") {
		sc.encodedHome(at, end+1)
		return
	}
	root, width := separatorBefore(s, at)
	name := separatorAfter(s, end, width)
	if root == at || name == end {
		return
	}
	if n := len(sc.owner); n > 0 && strings.HasPrefix(s[name:], sc.owner) && nameEnd(s, name+n, width, false) == name+n {
		sc.add(name, name+n, account)
		return
	}
	folder := s[at:end]
	if drive := driveBefore(s, root); drive >= 0 && len(folder) == len("users") {
		sc.addAccount(name, windowsNameEnd(s, drive, name, width))
	} else if (folder == "home" || folder == "Users") && isRoot(s, root) {
		sc.addAccount(name, nameEnd(s, name, width, name < len(s) && s[name] >= utf8.RuneSelf))
	}
}

func (sc *scanner) addAccount(start, end int) {
	name := sc.s[start:end]
	isPage := pageEndings.ending(name) > 0 && !oneOf(sc.s, end, `/\`)
	if !sharedHomes.has(name) && !isPage && !oneOf(name, 0, ".-") {
		sc.add(start, end, account)
		if !sc.accounts[name] {
			sc.accounts[strings.Clone(name)] = true
		}
	}
}

// separatorBefore returns the start of the path separator that ends at i, and
// how many backslashes make one at this depth of escaping (0 for a slash).
func separatorBefore(s string, i int) (start, width int) {
	if hasSuffixFold(s[:i], "%2f") || hasSuffixFold(s[:i], "%5c") {
		return i - 3, 0
	}
	start = i
	slash := oneOf(s, i-1, "/")
	if slash {
		start--
	}
	for start > i-16 && oneOf(s, start-1, `\`) {
		start--
	}
	if slash {
		return start, 0
	}
	return start, i - start
}

// separatorAfter returns the end of the path separator at i, or i.
func separatorAfter(s string, i, width int) int {
	n := backslashes(s, i)
	switch {
	case hasPrefixFold(s[i:], "%2f"), hasPrefixFold(s[i:], "%5c"):
		return i + 3
	case oneOf(s, i+n, "/"):
		return i + n + 1
	case width > 0 && n >= width:
		return i + width
	case width == 0 && n > 0 && !oneOf(s, i+n, `nrt"`):
		return i + n
	}
	return i
}

// driveBefore returns the start of the drive that ends at i, or -1. A drive is
// C:, or /c as in /mnt/c and /cygdrive/c.
func driveBefore(s string, i int) int {
	switch {
	case oneOf(s, i-1, ":") && is(s, i-2, letter) && startsWord(s, i-2):
		return i - 2
	case hasSuffixFold(s[:i], "%3a") && is(s, i-4, letter):
		return i - 4
	case is(s, i-1, letter) && oneOf(s, i-2, "/"):
		if start := skipBack(s, i-2, letter); s[start:i-2] == "mnt" || s[start:i-2] == "cygdrive" {
			return max(start-1, 0)
		} else if startsWord(s, i-2) {
			return i - 2
		}
	}
	return -1
}

// isRoot reports whether the separator at i is the start of an absolute path,
// rather than part of src/home or example.com/home.
func isRoot(s string, i int) bool {
	before := s[:i]
	if !is(s, i-1, urlSafe|dot) && !oneOf(s, i-1, "@~}") || afterEscape(s, i) || mounts.ending(before) > 0 {
		return true
	}
	start := skipBack(s, i, urlSafe|dot)
	switch last := s[start:i]; {
	case len(last) <= 2 && oneOf(last, 0, "-"), strings.HasSuffix(last, "..."): // -I/home/ana, ${X:-/home/ana}, text cut short
		return true
	case last == "a" || last == "b": // a diff of absolute paths
		return oneOf(s, start-1, " ")
	}
	parent := strings.TrimRight(s[:start], `/\`)
	return hasSuffixFold(parent, "wsl$") || hasSuffixFold(parent, "wsl.localhost") || strings.HasSuffix(parent, "/Volumes")
}

// nameEnd returns the end of the account name at i. Chinese prose runs on with
// no space, so its characters are part of a name only when han says so.
func nameEnd(s string, i, width int, han bool) int {
	end := i
	for end < min(len(s), i+maxRun) {
		n := nameChar(s, end, width, han)
		if n == 0 {
			break
		}
		end += n
	}
	return i + len(strings.TrimRight(s[i:end], "."))
}

// nameChar returns the length of the character of a name at i, or 0.
func nameChar(s string, i, width int, han bool) int {
	switch n := backslashes(s, i); {
	case is(s, i, urlSafe|dot), oneOf(s, i, "~@") && is(s, i-1, alnum) && is(s, i+1, alnum):
		return 1
	case s[i] == '%' && skipShort(s, i+1, hexDigit) >= i+3:
		if s[i+1] >= '8' || s[i+1:i+3] == "20" {
			return 3
		}
	case n > 0 && n != width && oneOf(s, i+n, "u") && skipShort(s, i+n+1, hexDigit) >= i+n+5:
		if s[i+n+1:i+n+4] >= "00c" && s[i+n+1] != '2' {
			return n + 5
		}
	case s[i] >= utf8.RuneSelf:
		if r, size := utf8.DecodeRuneInString(s[i:]); unicode.In(r, unicode.L, unicode.M) && (han || !unicode.Is(unicode.Han, r)) {
			return size
		}
	}
	return 0
}

// windowsNameEnd is nameEnd for a name that may have spaces in it. Further
// words belong to it when the path goes on after them and they are capitalised,
// or when the path is all that there is, in the text or between quotes.
func windowsNameEnd(s string, drive, name, width int) int {
	alone := drive == 0 || oneOf(s, drive-1, `"'`)
	first := nameEnd(s, name, width, true)
	if is(s, name, alnum) && separatorAfter(s, first, width) == first && (!alone || first < len(s)) {
		first = nameEnd(s, name, width, false)
	}
	end, capitals := first, true
	for range 3 {
		next := end + 1
		if strings.HasPrefix(s[end:], `\ `) {
			next++
		}
		if end == name || !oneOf(s, next-1, " ") || is(s, next, hyphen|dot) || nameEnd(s, next, width, true) == next {
			break
		}
		capitals = capitals && !is(s, next, lower)
		end = nameEnd(s, next, width, true)
		goesOn := separatorAfter(s, end, width) > end
		if goesOn && (capitals || alone) || alone && capitals && (end == len(s) || oneOf(s, end, `"'`)) {
			return end
		}
	}
	return first
}

// encodedHome looks at a folder named after a path, as agents name the folders
// of their logs: --home-ana-shop--, -Users-ana-repo, C--Users-ana-x.
func (sc *scanner) encodedHome(at, name int) {
	s := sc.s
	if n := encodedLength(s[name:], sc.owner); n > 0 {
		sc.add(name, name+n, account)
		return
	}
	start := skipBack(s, at, hyphen)
	folder := s[at : name-1]
	onDrive := is(s, start-1, letter) && startsWord(s, start-1) && (at-start > 1 || oneOf(s, start-2, "-"))
	switch {
	case folder == "Users" && (onDrive || startsWord(s, start)):
	case folder == "users" && onDrive:
	case folder != "home" || !startsWord(s, start) && !strings.HasSuffix(s[:start], "-var") && !strings.HasSuffix(s[:start], "-data"):
		return
	case at-start > 1 && !strings.Contains(s[name:encodedEnd(s, name, urlSafe|dot)], "--"):
		return // a flag or a CSS property, such as --home-dir
	}
	sc.addAccount(name, encodedEnd(s, name, word|dot))
}

// encodedEnd is skip for text in which ~ starts the code of another character.
func encodedEnd(s string, i int, c class) int {
	for limit := i + maxRun; i < limit && (is(s, i, c) || oneOf(s, i, "~") && is(s, i+1, hexDigit)); {
		i++
	}
	return i
}

// encodedLength returns the length of name at the start of s, where a hyphen may
// stand for any sign in it, or 0.
func encodedLength(s, name string) int {
	if len(s) < len(name) || is(s, len(name), word|dot) || oneOf(s, len(name), "~") {
		return 0
	}
	for i := range len(name) {
		if s[i] != name[i] && (s[i] != '-' || is(name, i, alnum) || name[i] >= utf8.RuneSelf) {
			return 0
		}
	}
	return len(name)
}

// ownerOf returns the account whose home folder holds a directory, or "".
func (sc *scanner) ownerOf(dir string) string {
	sc.owner = ""
	sc.scan(dir)
	for _, h := range sc.hits {
		if h.kind == account {
			name := dir[h.start:]
			if end := strings.IndexAny(name, `/\`); end >= 0 {
				name = name[:end]
			}
			return strings.Clone(name)
		}
	}
	return ""
}
