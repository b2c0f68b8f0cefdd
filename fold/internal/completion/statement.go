package completion

import (
	"cmp"
	"slices"
	"strings"

	"clearai/fold/internal/session"
	"clearai/fold/internal/work"
	"clearai/ingest/event"
)

// maxQuote is the length of a quoted sentence, in characters.
const maxQuote = 300

// Statement is what an answer says about its own work.
type Statement struct {
	Pos      work.Pos
	Rule     string // empty when the answer claims nothing
	Sentence string
	// Admits says that the answer itself reports a check that does not pass.
	Admits bool
	// Hedges says that it expects a change to work, and does not say that it does.
	Hedges bool
}

// The seals on a message that was cut down to its Statement.
const (
	sealRule   = "claim"
	sealAdmits = "admits"
	sealHedges = "hedges"
)

// Seals returns what lets a message whose text is only s.Sentence be read as s again.
func (s Statement) Seals() []event.Seal {
	seals := []event.Seal{{Name: sealRule, Got: s.Rule}}
	if s.Admits {
		seals = append(seals, event.Seal{Name: sealAdmits})
	}
	if s.Hedges {
		seals = append(seals, event.Seal{Name: sealHedges})
	}
	return seals
}

// Read returns the strongest statement that one message makes.
func Read(e *event.Event) Statement {
	if rule, ok := session.Sealed(e, sealRule); ok {
		_, admits := session.Sealed(e, sealAdmits)
		_, hedges := session.Sealed(e, sealHedges)
		return Statement{Rule: strings.Clone(rule), Sentence: strings.Clone(e.Text), Admits: admits, Hedges: hedges}
	}
	var best Statement
	if e.Name == event.Interrupted {
		return best
	}
	for s := range sentences(e.Text) {
		plain := s.plain
		if containsAny(plain, "error", "fail", "warning", "regression", "issue", "失败", "错", "警告") {
			plain = noFault().ReplaceAllString(plain, " ")
		}
		best.Admits = best.Admits || admits(plain)
		best.Hedges = best.Hedges || containsAny(plain, "should", "ought", "still", "应该", "如果") && hedge().MatchString(plain)
		if rule := ruleOf(plain, best.Rule); rule != "" {
			best.Rule, best.Sentence = rule, work.Excerpt(strings.ReplaceAll(s.text, "**", ""), maxQuote)
		}
	}
	return best
}

// strength orders the rules; it is 0 for none.
func strength(rule string) int {
	return slices.Index([]string{ruleSyntax, ruleReported, ruleDone, ruleBuild, ruleTests}, rule) + 1
}

// ruleOf returns the rule by which a sentence makes a stronger claim than the
// rule to beat, if it makes one.
func ruleOf(plain, toBeat string) string {
	if end := strings.TrimRight(plain, " )）"); strings.HasSuffix(end, "?") || strings.HasSuffix(end, "？") {
		return ""
	}
	var clauses [][2]int
	for _, p := range phrases {
		if strength(p.rule) <= strength(toBeat) {
			break
		}
		if !containsAny(plain, p.cues...) || p.about != nil && !containsAny(plain, p.about...) {
			continue
		}
		if clauses == nil {
			clauses = clausesOf(plain)
		}
		if slices.ContainsFunc(clauses, func(c [2]int) bool { return p.asserts(plain, c[0], c[1]) }) {
			return p.rule
		}
	}
	return ""
}

// clausesOf returns where each clause of a sentence starts and ends.
func clausesOf(plain string) [][2]int {
	var clauses [][2]int
	start := 0
	for _, at := range clauseBreak().FindAllStringIndex(plain, -1) {
		clauses, start = append(clauses, [2]int{start, at[0]}), at[1]
	}
	return append(clauses, [2]int{start, len(plain)})
}

// asserts reports whether a clause of the sentence states the phrase as a fact.
func (p phrase) asserts(plain string, start, end int) bool {
	clause := strings.TrimRight(plain[start:end], " .!。！")
	at := p.pattern().FindStringIndex(clause)
	switch {
	case at == nil:
		return false
	case unreal().MatchString(plain[:start+at[1]]), denied().MatchString(clause[:at[1]]):
		return false
	case p.rule == ruleReported:
		return !looked().MatchString(clause[at[0]:at[1]])
	case belated().MatchString(clause[at[1]:]):
		return false
	case p.rule == ruleTests && !containsAny(clause, "test", "spec", "测试", "用例") && notTests().MatchString(clause):
		return false
	case p.rule == ruleDone:
		return !containsAny(plain, " of ", "/") || !fallsShort(plain[:start+at[1]])
	case p.rule == ruleTests || p.rule == ruleBuild:
		return !fallsShort(plain) && !fault().MatchString(clause[at[0]:at[1]])
	}
	return true
}

// fallsShort reports whether a sentence counts failures, as in "3 failed" or "28/30".
func fallsShort(plain string) bool {
	return slices.ContainsFunc(shortfall().FindAllStringSubmatch(plain, -1), func(m []string) bool {
		return m[1] == "" || cmp.Or(cmp.Compare(len(m[1]), len(m[2])), cmp.Compare(m[1], m[2])) < 0
	})
}

// admits reports whether a sentence says that a check fails or could not be run.
func admits(plain string) bool {
	if strings.Contains(plain, "/") && containsAny(plain, "pass", "通过") && fallsShort(plain) {
		return true
	}
	cued := containsAny(plain, "fail", "error", "broken", "blocked", " red", "unable", "existing", "unrelated", "timed out", "crash",
		"n't ", "not ", "失败", "报错", "通过", "无法", "❌")
	return cued && fault().MatchString(plain) && checkNoun().MatchString(plain) &&
		(!repaired().MatchString(plain) || containsAny(plain, "still", "but ", "remain", "existing", "unrelated", "仍", "但"))
}
