package redact

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"maps"
	"net/url"
	"slices"
	"strings"
)

const (
	// minKnown is the length from which a recognised value is looked for elsewhere.
	minKnown = 8
	// maxKnown is how much of a value is looked for.
	maxKnown = 1024
)

// Fingerprint lets a gate find a value again without holding it, so that it can
// be kept in the cache.
type Fingerprint struct {
	Head   uint16 // a hash of the first minKnown bytes
	Length uint16
	Sum    [6]byte // the start of the SHA-256
}

func fingerprint(value string) Fingerprint {
	sum := sha256.Sum256([]byte(value))
	return Fingerprint{headAt(value, 0), uint16(len(value)), [6]byte(sum[:])}
}

func headAt(s string, i int) uint16 { return uint16(load64(s, i) * 0x9e3779b97f4a7c15 >> 48) }

// Known lists values that were recognised as secrets, in order and each once.
type Known []Fingerprint

// Union returns the values of all the lists.
func Union(lists ...Known) Known {
	all := slices.Concat(lists...)
	slices.SortFunc(all, func(a, b Fingerprint) int {
		return cmp.Or(cmp.Compare(a.Head, b.Head), cmp.Compare(a.Length, b.Length), bytes.Compare(a.Sum[:], b.Sum[:]))
	})
	return slices.Compact(all)
}

// Knowing returns rules that also remove the known values wherever they occur.
func (r *Rules) Knowing(known Known) *Rules {
	if len(known) == 0 {
		return r
	}
	index := &knownIndex{lengths: map[uint16][]int{}, values: map[Fingerprint]bool{}}
	for _, f := range known {
		index.heads[f.Head/8] |= 1 << (f.Head % 8)
		index.values[f] = true
		if !slices.Contains(index.lengths[f.Head], int(f.Length)) {
			index.lengths[f.Head] = append(index.lengths[f.Head], int(f.Length))
		}
	}
	return &Rules{patterns: r.patterns, allow: r.allow, known: index}
}

// knownIndex finds known values in a text with one test of a bit for each byte.
type knownIndex struct {
	heads   [1 << 13]byte
	lengths map[uint16][]int
	values  map[Fingerprint]bool
}

func (sc *scanner) knownValues(x *knownIndex) {
	s := sc.s
	for i := 0; i+minKnown <= len(s); i++ {
		head := headAt(s, i)
		if x.heads[head/8]&(1<<(head%8)) == 0 {
			continue
		}
		for _, n := range x.lengths[head] {
			if end := i + n; end <= len(s) && x.values[fingerprint(s[i:end])] && !isInsideNumber(s, i, end) {
				sc.add(i, end, repeated)
			}
		}
	}
}

// isInsideNumber reports whether digits are only a part of a longer number or a hash.
func isInsideNumber(s string, start, end int) bool {
	return only(s[start:end], digit) && (is(s, start-1, hexDigit) || is(s, end, hexDigit))
}

// Learned returns the values that the gate has recognised and that are worth
// looking for elsewhere.
func (g *Gate) Learned() Known { return Union(slices.Collect(maps.Keys(g.learned))) }

// learn takes note of a value, and of the spellings that it gets in an address,
// in JSON and in base64.
func (g *Gate) learn(value string) {
	if len(value) < minKnown || isPlainWord(value) || strings.Contains(value, mark) || g.rules.allows(value) {
		return
	}
	unescaped, _ := url.PathUnescape(value) // empty if it is no valid escape
	quoted := appendQuoted(nil, value)
	spellings := []string{
		value, unescaped, url.QueryEscape(value), string(quoted[1 : len(quoted)-1]),
		base64.RawStdEncoding.EncodeToString([]byte(value)),
	}
	for _, spelling := range spellings {
		if len(spelling) >= minKnown {
			g.learned[fingerprint(spelling[:min(len(spelling), maxKnown)])] = true
		}
	}
}

// isPlainWord reports whether a value could be a word of ordinary text, as
// "postgres" could: letters that can be spoken, with no capital after the first
// unless all are capitals.
func isPlainWord(v string) bool {
	const longestWord, mostConsonants = 15, 4
	isSpelledAsWord := only(v, upper) || is(v, 0, letter) && only(v[1:], lower)
	if len(v) > longestWord || !isSpelledAsWord {
		return false
	}
	consonants := strings.FieldsFunc(v, func(r rune) bool { return strings.ContainsRune("aeiouyAEIOUY", r) })
	return !slices.ContainsFunc(consonants, func(run string) bool { return len(run) > mostConsonants })
}

// Learn takes note of the secrets in the content of a file that exists to hold
// them. There a value that looks made up is one under almost any name.
func (g *Gate) Learn(content string) {
	witness := g.witness
	g.witness = nil // the content is withheld, whatever it holds
	g.scan(content)
	g.witness = witness
	for _, h := range g.hits {
		g.learnHit(h)
	}
	for line := range strings.Lines(content) {
		line = strings.TrimSpace(line)
		name, value, found := strings.Cut(line, "=")
		if !found {
			last := strings.LastIndexAny(line, ":\t→")
			name = line[:max(last, 0)]
			value = strings.TrimPrefix(line[last+1:], "→"[1:])
		}
		value, _, _ = strings.Cut(value, " #")
		value = strings.Trim(value, " \t\"',")
		isCommit := name == "" && only(value, hexDigit) && len(value) <= 40
		isSetting := attributes.ending(strings.Trim(name, ` "`)) > 0
		if !isCommit && !isSetting && !strings.ContainsAny(value, " \t:") && isGenerated(value) && couldBeSecret(value) {
			g.learn(value)
		}
	}
}

// learnHit takes note of a hit, unless it is in an id, or of a kind that is
// known by its shape wherever it stands.
func (g *Gate) learnHit(h hit) {
	if g.isID {
		return
	}
	switch h.kind {
	case apiKey, urlPassword, authorization, password, secret, custom:
		g.learn(g.s[h.start:h.end])
	default:
	}
}
