// Package redact is the one gate that text passes before it is shortened,
// indexed, cached, saved or rendered.
//
// One scan looks for trigger words (scan.go), and small matchers decide what
// stands around each. A secret is replaced by a single word such as
// REDACTED_API_KEY, which means nothing to a shell, to JSON or to Markdown. An
// account name becomes "user", so that a path stays a path.
package redact

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// kind is a sort of secret. Where two findings start together, the lower wins.
type kind uint8

const (
	privateKey kind = iota
	apiKey
	jwt
	urlPassword
	authorization
	password
	secret
	encoded
	email
	custom
	image
	repeated // a known value, found away from what gave it away
	account
)

// mark begins every placeholder but that of an account name.
const mark = "REDACTED_"

// kinds holds the name under which each kind is counted, and its placeholder.
var kinds = [...]struct{ name, placeholder string }{
	privateKey:    {"private-key", mark + "PRIVATE_KEY"},
	apiKey:        {"api-key", mark + "API_KEY"},
	jwt:           {"jwt", mark + "JWT"},
	urlPassword:   {"url-password", mark + "PASSWORD"},
	authorization: {"authorization", mark + "CREDENTIAL"},
	password:      {"password", mark + "PASSWORD"},
	secret:        {"secret", mark + "SECRET"},
	encoded:       {"encoded", mark + "ENCODED"},
	email:         {"email", mark + "EMAIL"},
	custom:        {"custom", mark + "CUSTOM"},
	image:         {"image", mark + "IMAGE"},
	repeated:      {"repeated", mark + "SECRET"},
	account:       {"account-name", "user"},
}

// Rules is the compiled rule set. It is safe for concurrent use.
type Rules struct {
	patterns []*regexp.Regexp
	allow    []*regexp.Regexp
	known    *knownIndex // nil when no value is known
}

// Compile returns the built-in rules plus the project's patterns. A pattern
// removes its whole match or, if it has one, its group named "secret". A value
// that one of the allow patterns matches in full is never removed.
func Compile(patterns, allow []string) (*Rules, error) {
	var r Rules
	for _, p := range patterns {
		re, err := regexp.Compile(p)
		if err != nil {
			return nil, fmt.Errorf("redaction pattern %q: %w", p, err)
		}
		if re.MatchString("") {
			return nil, fmt.Errorf("redaction pattern %q matches empty text; it must match at least one character", p)
		}
		r.patterns = append(r.patterns, re)
	}
	for _, p := range allow {
		re, err := regexp.Compile(p)
		if err != nil {
			return nil, fmt.Errorf("allowed pattern %q: %w", p, err)
		}
		re.Longest()
		r.allow = append(r.allow, re)
	}
	return &r, nil
}

func (r *Rules) allows(value string) bool {
	for _, re := range r.allow {
		if len(re.FindString(value)) == len(value) {
			return true
		}
	}
	return false
}

// Gate removes secrets and counts them. It serves one goroutine.
type Gate struct {
	// Counts holds how many values of each kind were removed.
	Counts map[string]int

	scanner
	learned map[Fingerprint]bool
}

// NewGate returns a gate with no counts yet.
func (r *Rules) NewGate() *Gate {
	return &Gate{Counts: map[string]int{}, learned: map[Fingerprint]bool{}, scanner: r.newScanner()}
}

// maxRounds bounds the passes over one text. A second is needed only when one
// replacement changes what stands beside another value.
const maxRounds = 8

// Text returns s without its secrets. Redacting twice changes nothing more.
func (g *Gate) Text(s string) string {
	for range maxRounds {
		g.scan(s)
		if len(g.hits) == 0 {
			break
		}
		settled := g.onlyPlainAccounts()
		s = g.replace()
		if settled {
			break
		}
	}
	g.s = ""
	return s
}

// onlyPlainAccounts reports whether the hits are all one-word account names that
// no other rule has looked at. That is the usual case, and needs no second pass.
func (g *Gate) onlyPlainAccounts() bool {
	return !g.weighed && len(g.rules.patterns) == 0 && !slices.ContainsFunc(g.hits, func(h hit) bool {
		return h.kind != account || !only(g.s[h.start:h.end], alnum) || !oneOf(g.s, h.end, `/\`) && h.end < len(g.s)
	})
}

// replace returns the scanned text with a placeholder for each hit. Hits that
// overlap are removed as one.
func (g *Gate) replace() string {
	slices.SortFunc(g.hits, func(a, b hit) int {
		return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(b.end, a.end), cmp.Compare(a.kind, b.kind))
	})
	var out strings.Builder
	out.Grow(len(g.s) + 24*len(g.hits))
	done := 0
	for _, h := range g.hits {
		if h.start >= done {
			out.WriteString(g.s[done:h.start])
			out.WriteString(kinds[h.kind].placeholder)
			g.learnHit(h)
			if !h.continues {
				g.Counts[kinds[h.kind].name]++
			}
		}
		done = max(done, h.end)
	}
	out.WriteString(g.s[done:])
	return out.String()
}

// AddCounts adds some counts of removed values to a total.
func AddCounts(total, counts map[string]int) {
	for kind, n := range counts {
		total[kind] += n
	}
}
