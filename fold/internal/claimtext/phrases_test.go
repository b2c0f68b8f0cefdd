package claimtext

import (
	"math/rand/v2"
	"regexp/syntax"
	"slices"
	"testing"
)

// Cues only save time, so they have to admit every text that the expression matches.
func TestCuesAdmitWhatTheExpressionsMatch(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, p := range slices.Concat(passes, done, reported, failure[1:], patterns{anything, noFault, faultless}) {
		tree, err := syntax.Parse(p.Regexp().String(), syntax.Perl)
		if err != nil {
			t.Fatal(err)
		}
		for range 2000 {
			if text := sampleOf(tree, random); !p.MayMatch(text) && p.Regexp().MatchString(text) {
				t.Errorf("the cues refuse %q, which matches %.60s", text, p.Regexp())
				break
			}
		}
	}
}

// sampleOf returns a text that an expression matches, if its anchors allow.
func sampleOf(e *syntax.Regexp, random *rand.Rand) string {
	var parts []*syntax.Regexp
	switch e.Op {
	case syntax.OpLiteral:
		return string(e.Rune)
	case syntax.OpCharClass:
		return string(e.Rune[random.IntN(len(e.Rune))])
	case syntax.OpAnyCharNotNL:
		return "x"
	case syntax.OpAlternate:
		return sampleOf(e.Sub[random.IntN(len(e.Sub))], random)
	case syntax.OpQuest, syntax.OpStar:
		parts = e.Sub[:random.IntN(2)]
	case syntax.OpRepeat:
		parts = slices.Repeat(e.Sub, max(e.Min, random.IntN(2)))
	default:
		parts = e.Sub
	}
	text := ""
	for _, part := range parts {
		text += sampleOf(part, random)
	}
	return text
}
