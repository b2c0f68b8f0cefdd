package redact

import (
	"slices"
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
	// accounts holds the names that home paths have shown so far.
	accounts map[string]bool
	// isID says that s is an id.
	isID bool
	// judged is the end of the last name that was looked at, unwrapped that of
	// the last base64 run, and table holds the rows of the last table, so that no
	// stretch is read again and again.
	judged, unwrapped int
	table             span
	// weighed says that a rule judged some value by how it looks.
	weighed bool
	// witness, when set, is given each text in which known values are looked for.
	witness *Witness
}

func (r *Rules) newScanner() scanner {
	return scanner{rules: r, index: triggerIndex(), accounts: map[string]bool{}}
}

// A trigger is a word, in any letter case, that may stand in or beside a
// secret. The scan calls match with each place of it.
type trigger struct {
	word  string
	match func(sc *scanner, at int)
}

func triggers() []trigger {
	list := []trigger{
		{"private key", (*scanner).pem},
		{"eyj", (*scanner).encodedJSON},
		{":aa", (*scanner).telegram},
		{"bearer ", (*scanner).bearer},
		{"%40", func(sc *scanner, at int) { sc.mail(at, at+3) }},
		{"~0040", func(sc *scanner, at int) { sc.mail(at, at+5) }}, // in DSH's folder names
		{"identified ", (*scanner).identifiedBy},
		{"data:", (*scanner).secretData},
		{"rw-", (*scanner).listing},
		{"rwx", (*scanner).listing},
		{"r--", (*scanner).listing},
		{"r-x", (*scanner).listing},
	}
	for _, folder := range []string{"home", "users/", `users\`, "users-", "users%"} {
		list = append(list, trigger{folder, (*scanner).home})
	}
	for _, login := range []string{"root/", "root:", "root /", "admin/", "admin:", "admin /"} {
		list = append(list, trigger{login, func(sc *scanner, at int) {
			if !is(sc.s, at-1, urlSafe) && !oneOf(sc.s, at-1, "/") {
				sc.loginPair(skip(sc.s, at, letter))
			}
		}})
	}
	for _, name := range tellingWords {
		list = append(list, trigger{name, (*scanner).assignment})
	}
	for _, call := range passwordCalls {
		list = append(list, trigger{call, func(sc *scanner, at int) { sc.passwordCall(at + len(call)) }})
	}
	for _, p := range providers {
		list = append(list, trigger{strings.ToLower(p.prefix), p.match})
	}
	for _, p := range infixes {
		list = append(list, trigger{strings.ToLower(p.prefix), p.matchInside})
	}
	for _, signature := range imageSignatures {
		list = append(list, trigger{strings.ToLower(signature), func(sc *scanner, at int) { sc.image(at, signature) }})
	}
	return slices.Concat(list, commandTriggers(), chineseTriggers())
}

// byFrequency lists the commonest bytes of logs, the commonest first.
const byFrequency = " etrsnioac.ldp/umhf_-gb(v=:w0yk1x2"

// commonParts are frequent in logs although their letters are not.
const commonParts = "ook log cre add ali cal ifi cod ong std in( on( al( red htt ity win qui rel cor con pat cur ion tio ect get" //nolint:misspell // parts of words

// rarestPart returns the offset of the three bytes of a word that should occur least often.
func rarestPart(word string) (offset int) {
	best := 0
	for i := 0; i+3 <= len(word); i++ {
		score := 1
		for _, b := range []byte(word[i : i+3]) {
			rank := strings.IndexByte(byFrequency, b)
			if rank < 0 {
				rank = len(byFrequency)
			}
			score *= rank + 2
		}
		if strings.Contains(commonParts, word[i:i+3]) {
			score = 1
		}
		if score > best {
			best, offset = score, i
		}
	}
	return offset
}

const indexBits = 16

// index maps the hash of three bytes to the triggers that may have them. The
// scan looks only for those three bytes of each trigger.
type index struct {
	bucket  [1 << indexBits]uint8 // 0 where there is none
	buckets [256][]placed
}

// placed is a trigger and the offset of its three bytes.
type placed struct {
	trigger
	offset int
}

var triggerIndex = sync.OnceValue(func() *index {
	x, used := &index{}, 0
	for _, t := range triggers() {
		offset := rarestPart(t.word)
		slot := &x.bucket[hashAt(t.word, offset)]
		if *slot == 0 {
			*slot = uint8(used%255 + 1)
			used++
		}
		x.buckets[*slot] = append(x.buckets[*slot], placed{t, offset})
	}
	return x
})

// caseBits, set in every byte, makes capitals equal to small letters.
const caseBits = 0x2020202020202020

// hash hashes the low three bytes of w; the multiplier shifts the fourth out.
func hash(w uint32) uint32 { return w * 0x9e377900 >> (32 - indexBits) }

func hashAt(s string, i int) uint32 {
	return hash(uint32(s[i]) | uint32(s[i+1])<<8 | uint32(s[i+2])<<16 | 0x202020)
}

// next returns the first place from i on whose three bytes may belong to a
// trigger, or -1. Nearly all of the gate's time is spent here, so it tests six
// places for each load and each branch.
func (x *index) next(s string, i int) int {
	b := &x.bucket
	for ; i+8 <= len(s); i += 6 {
		w := load64(s, i) | caseBits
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
	sc.s, sc.hits, sc.judged, sc.unwrapped, sc.table = s, sc.hits[:0], 0, 0, span{}
	sc.weighed = false
	x := sc.index
	for i := x.next(s, 0); i >= 0; i = x.next(s, i+1) {
		found := len(sc.hits)
		bucket := x.buckets[x.bucket[hashAt(s, i)]]
		for n := range bucket {
			t := &bucket[n]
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
		i += n
		if !sc.userinfo(i) && !sc.dataSource(i) {
			sc.mail(i, i+1)
			sc.shellPrompt(i)
		}
	}
	sc.hexKeys()
	sc.tildes()
	sc.projectPatterns()
	if sc.isID {
		return
	}
	sc.ownersName()
	if sc.rules.known != nil {
		sc.knownValues(sc.rules.known)
	}
	sc.witness.note(s, sc.hits)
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
