package redact

import "crypto/sha256"

// telling is how much of an id must be left for it to stay unlike the others.
const telling = 20

// ID redacts an id. Where little of it is left, a few letters of its digest
// follow, or the sessions and calls whose ids a rule removes would become one.
// A known value stays in an id, which must be the same in every copy of a log.
func (g *Gate) ID(id string) string {
	g.isID = true
	clean := g.Text(id)
	g.isID = false
	if clean == id || sharedEnds(id, clean) >= telling {
		return clean
	}
	sum := sha256.Sum256([]byte(id))
	tag := sum[:7]
	for i, b := range tag {
		tag[i] = 'g' + b%20 // no hexadecimal digit, so that the rule does not match again
	}
	return clean + "." + string(tag)
}

// sharedEnds counts the bytes that two texts share at their start and their end.
func sharedEnds(a, b string) int {
	n := min(len(a), len(b))
	head := 0
	tail := 0
	for head < n && a[head] == b[head] {
		head++
	}
	for head+tail < n && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	return head + tail
}

func (g *Gate) ids(fields ...*string) {
	for _, f := range fields {
		if *f != "" {
			*f = g.ID(*f)
		}
	}
}
