package redact

import (
	"strings"
	"sync"
)

// hit is a stretch of the scanned text that has to go.
type hit struct {
	start, end int
	kind       kind
	continues  bool // a further piece of a value that is already counted
}

// scanner finds the hits in one text at a time.
type scanner struct {
	rules *Rules
	index *index
	s     string
	hits  []hit
	// command says that s is a shell command, whose operators must all stay.
	command bool
	// owner is the account in the session's own directory. Knowing it settles
	// where a name with a space or a hyphen in it ends.
	owner string
	// judged is the end of the last name that was looked at, and unwrapped that
	// of the last base64 run, so that no stretch is read again and again.
	judged, unwrapped int
	// weighed says that a rule judged some value by how it looks.
	weighed bool
}

// A trigger is a word, in any letter case, that may stand in or beside a
// secret. The scan looks only for its three bytes from offset, which are chosen
// to be rare, and then calls match with the place of the whole word.
type trigger struct {
	word   string
	offset int
	match  func(sc *scanner, at int)
}

func triggers() []trigger {
	list := []trigger{
		{"private key", 3, (*scanner).pem},
		{"eyj", 0, (*scanner).encodedJSON},
		{":aa", 0, (*scanner).telegram},
		{"bearer ", 3, (*scanner).bearer},
		{"%40", 0, func(sc *scanner, at int) { sc.mail(at, at+3) }},
		{"~0040", 0, func(sc *scanner, at int) { sc.mail(at, at+5) }}, // in DSH's folder names
		{" -u ", 1, (*scanner).curlUser},
		{" --user ", 1, (*scanner).curlUser},
		{"sshpass -p", 1, (*scanner).sshpass},
		{"mysql", 1, (*scanner).mysql},
		{"home", 0, (*scanner).home},
		{"users/", 3, (*scanner).home},
		{`users\`, 3, (*scanner).home},
		{"users-", 3, (*scanner).home},
		{"users%", 3, (*scanner).home},
	}
	list = append(list, nameTriggers...)
	for _, p := range providers {
		list = append(list, trigger{strings.ToLower(p.prefix), len(p.prefix) - 3, p.match})
	}
	return list
}

const indexBits = 15

// index maps the hash of three bytes to the triggers that have them.
type index struct {
	bucket  [1 << indexBits]uint8
	buckets [][]trigger
}

var triggerIndex = sync.OnceValue(func() *index {
	x := &index{buckets: [][]trigger{nil}}
	for _, t := range triggers() {
		slot := &x.bucket[hashAt(t.word, t.offset)]
		if *slot == 0 {
			*slot = uint8(len(x.buckets))
			x.buckets = append(x.buckets, nil)
		}
		x.buckets[*slot] = append(x.buckets[*slot], t)
	}
	return x
})

// caseBits, set in every byte, makes capitals equal to small letters.
const caseBits = 0x2020202020202020

// hash hashes the low three bytes of w; the multiplier shifts the fourth out.
func hash(w uint32) uint32 { return w * 0x3779b100 >> (32 - indexBits) }

func hashAt(s string, i int) uint32 {
	return hash(uint32(s[i]) | uint32(s[i+1])<<8 | uint32(s[i+2])<<16 | 0x202020)
}

// next returns the first place from i on whose three bytes may belong to a
// trigger, or -1. Nearly all of the gate's time is spent here, so it tests six
// places for each load and each branch.
func (x *index) next(s string, i int) int {
	b := &x.bucket
	for ; i+8 <= len(s); i += 6 {
		p := s[i : i+8]
		w := uint64(p[0]) | uint64(p[1])<<8 | uint64(p[2])<<16 | uint64(p[3])<<24 |
			uint64(p[4])<<32 | uint64(p[5])<<40 | uint64(p[6])<<48 | uint64(p[7])<<56
		w |= caseBits
		if b[hash(uint32(w))]|b[hash(uint32(w>>8))]|b[hash(uint32(w>>16))]|
			b[hash(uint32(w>>24))]|b[hash(uint32(w>>32))]|b[hash(uint32(w>>40))] != 0 {
			break
		}
	}
	for ; i+3 <= len(s); i++ {
		if b[hashAt(s, i)] != 0 {
			return i
		}
	}
	return -1
}

// scan leaves the hits of s in sc.hits, in no particular order.
func (sc *scanner) scan(s string) {
	sc.s, sc.hits, sc.judged, sc.unwrapped = s, sc.hits[:0], 0, 0
	sc.weighed = false
	x := sc.index
	for i := x.next(s, 0); i >= 0; i = x.next(s, i+1) {
		found := len(sc.hits)
		for _, t := range x.buckets[x.bucket[hashAt(s, i)]] {
			if at := i - t.offset; at >= 0 && hasPrefixFold(s[at:], t.word) {
				t.match(sc, at)
			}
		}
		if len(sc.hits) > found && sc.hits[found].start <= i {
			i = max(i, sc.hits[found].end-1)
		}
	}
	for i := 0; ; i++ {
		n := strings.IndexByte(s[i:], '@')
		if n < 0 {
			break
		}
		if i += n; !sc.userinfo(i) {
			sc.mail(i, i+1)
		}
	}
	sc.dottedKeys()
	sc.projectPatterns()
}

func (sc *scanner) projectPatterns() {
	for _, re := range sc.rules.patterns {
		group := 2 * max(re.SubexpIndex("secret"), 0)
		for _, m := range re.FindAllStringSubmatchIndex(sc.s, -1) {
			if start, end := m[group], m[group+1]; start >= 0 && !sc.inPlaceholder(start, end) {
				sc.add(start, end, custom)
			}
		}
	}
}

// inPlaceholder reports whether a stretch lies within one placeholder.
func (sc *scanner) inPlaceholder(start, end int) bool {
	for _, k := range kinds[:account] {
		n := len(k.placeholder)
		if end-start <= n && strings.Contains(sc.s[max(end-n, 0):min(start+n, len(sc.s))], k.placeholder) {
			return true
		}
	}
	return false
}

// isCutPlaceholder reports whether the first n bytes of s are what shortening
// left of a placeholder, as in /home/us….
func isCutPlaceholder(s string, n int) bool {
	const ellipsis = "…"
	left := strings.TrimSuffix(s[:n], ellipsis)
	if !strings.HasPrefix(s[len(left):], ellipsis) {
		return false
	}
	for _, k := range kinds {
		if strings.HasPrefix(k.placeholder, left) {
			return true
		}
	}
	return false
}

// add notes a hit, unless the value is allowed or is a placeholder already.
func (sc *scanner) add(start, end int, k kind) {
	if start < end && !sc.inPlaceholder(start, end) && !isCutPlaceholder(sc.s[start:], end-start) && !sc.rules.allows(sc.s[start:end]) {
		sc.hits = append(sc.hits, hit{start: start, end: end, kind: k})
	}
}
