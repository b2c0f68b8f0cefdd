// Package claimtext finds the sentence in which an answer says that the work is
// done, and the kinds of check that it says pass. It reads English and Chinese.
package claimtext

import (
	"cmp"
	"slices"
	"strings"

	"clearai/fold/internal/producer"
	"clearai/ingest/event"
	"clearai/ingest/plaintext"
)

// The rules that find a claim.
const (
	RuleTests    = "tests-pass"
	RuleBuild    = "build-passes" // or lint, or a type check
	RuleChecks   = "checks-pass"  // of no named kind
	RuleDone     = "done"
	RuleReported = "change-reported"
	RuleSyntax   = "syntax-passes"
)

// strength orders the rules by how well a sentence can be judged. It is 0 for none.
func strength(rule string) int {
	return slices.Index([]string{RuleSyntax, RuleReported, RuleDone, RuleChecks, RuleBuild, RuleTests}, rule) + 1
}

// SaysChecksPass reports whether a claim speaks of checks, and not only of the work.
func SaysChecksPass(c event.Claim) bool {
	return c.Rule != "" && c.Rule != RuleDone && c.Rule != RuleReported
}

// maxQuote is the length of a quoted sentence, in characters.
const maxQuote = 300

// nearby is how many sentences after a reported change a "done" still speaks of
// the whole work. Further on it is a detail of what was changed.
const nearby = 3

// Read returns what an answer claims. The project's own checks tell the kinds
// of the commands that it quotes.
func Read(answer string, own ...producer.Check) event.Claim {
	sentences := sentencesOf(answer)
	if n := len(sentences); n > 0 && endsInColon(strings.TrimSpace(answer)) && leadsOn(sentences[n-1].text) {
		return event.Claim{}
	}
	var claim event.Claim
	quotesLeadIn, distance := false, 0
	for _, s := range sentences {
		distance++
		plain := plainOf(s.text, own)
		found := readPass(s, plain, own)
		wantsGeneral := claim.Rule == "" || claim.Rule == RuleSyntax || quotesLeadIn && !SaysChecksPass(claim) || claim.Rule == RuleReported && distance <= nearby
		isDangling := s.leadsIn && len(s.items) == 0 && dangling.Matches(plain)
		if found.Rule == "" && wantsGeneral && !isDangling {
			found.Rule = generalRule(plain)
		}
		found.ReportsFailure = reportsFailure(plain)
		if found.Rule != "" {
			found.Sentence = quote(s)
		}
		merged := Merge(claim, found)
		// A sentence that stands by itself reads better than a lead-in.
		if quotesLeadIn && !s.leadsIn && found.Rule == claim.Rule && len(found.Kinds) >= len(claim.Kinds) {
			merged.Sentence = found.Sentence
		}
		if merged.Sentence != claim.Sentence {
			quotesLeadIn, distance = s.leadsIn, 0
		}
		claim = merged
	}
	return claim
}

// Merge returns the claim that two parts of one answer make together: the
// stronger sentence, and the kinds of both.
func Merge(a, b event.Claim) event.Claim {
	merged := a
	if strength(b.Rule) > strength(a.Rule) {
		merged.Rule, merged.Sentence = b.Rule, b.Sentence
	}
	isWhole := func(c event.Claim) bool { return slices.Contains(c.Kinds, event.CheckTest) && !c.SomeTests }
	merged.SomeTests = (a.SomeTests || b.SomeTests) && !isWhole(a) && !isWhole(b)
	merged.ReportsFailure = a.ReportsFailure || b.ReportsFailure
	merged.Kinds = nil
	for _, row := range kindNames {
		// A syntax check backs so little that it counts only as the whole of a claim.
		counts := row.kind != event.CheckSyntax || merged.Rule == RuleSyntax
		if counts && (slices.Contains(a.Kinds, row.kind) || slices.Contains(b.Kinds, row.kind)) {
			merged.Kinds = append(merged.Kinds, row.kind)
		}
	}
	return merged
}

// IsQuestion reports whether a prompt asks for an answer, and not for work.
func IsQuestion(prompt string) bool {
	const enough = 60 // bytes at either end
	prompt = strings.TrimSpace(prompt)
	if len(prompt) > 2*enough {
		prompt = prompt[:enough] + " " + prompt[len(prompt)-enough:]
	}
	return question.Matches(simplified(strings.ToLower(strings.ToValidUTF8(prompt, ""))))
}

// leadsOn reports whether a sentence announces the next step. At the end of a
// message it makes all of that a note on the way to a call that never came.
func leadsOn(text string) bool {
	text = strings.ToLower(text)
	return plaintext.HasAnyPrefix(text, "now ", "next", "现在", "接下来") || plaintext.ContainsAny(text, "let me ", "let's ", "i'll ", "让我")
}

// quote returns a sentence in a form that stands by itself. A lead-in takes its
// list with it.
func quote(s sentence) string {
	if !s.leadsIn {
		return producer.Excerpt(s.text, maxQuote)
	}
	bare := func(text string) string { return strings.TrimRight(text, ":：.。 ") }
	if len(s.items) == 0 {
		if strings.HasSuffix(s.text, "：") {
			return producer.Excerpt(bare(s.text)+"。", maxQuote)
		}
		return producer.Excerpt(bare(s.text)+".", maxQuote)
	}
	var items []string
	for _, item := range s.items {
		items = append(items, bare(item))
	}
	return producer.Excerpt(bare(s.text)+": "+strings.Join(items, "; "), maxQuote)
}

// statement returns where a clause states one of the phrases as a fact, or nil.
func (c clause) statement(phrases patterns) []int {
	for _, p := range phrases {
		at := p.Find(c.text)
		if at == nil {
			continue
		}
		head, tail := c.text[:at[1]], c.text[at[1]:]
		end := strings.TrimRight(c.text+c.after, " )）")
		isQuestion := strings.HasSuffix(end, "?") || strings.HasSuffix(end, "？")
		if !isQuestion && !denied.Matches(head) && !unreal.Matches(c.before+head) && !belated.Matches(tail) && !retracted.Matches(tail+c.after) {
			return at
		}
	}
	return nil
}

// generalRule returns the rule by which a sentence says that work was done, if it does.
func generalRule(plain string) string {
	clauses := clausesOf(plain)
	for _, c := range clauses {
		if c.statement(done) != nil && !studied.Matches(c.text) && !percent.Matches(plain) && !fallsShort(c.text) {
			return RuleDone
		}
	}
	for i, c := range clauses {
		phrases := reported
		if i > 0 { // only a sentence begins with a bare verb
			phrases = reported[1:]
		}
		if at := c.statement(phrases); at != nil && !looked.Matches(c.text[at[0]:at[1]]) && !strings.Contains(c.text, " through its ") {
			return RuleReported
		}
	}
	if marker.Matches(plain) {
		return RuleDone
	}
	return ""
}

// fallsShort reports whether a text counts failures, as in "3 failed" or "28/30".
func fallsShort(plain string) bool {
	return slices.ContainsFunc(shortfall.FindAll(plain), func(m []string) bool {
		return m[1] == "" || cmp.Or(cmp.Compare(len(m[1]), len(m[2])), cmp.Compare(m[1], m[2])) < 0
	})
}

// reportsFailure reports whether a sentence says that a check fails or could not be run.
func reportsFailure(plain string) bool {
	if plaintext.ContainsAny(plain, "pass", "通过") && fallsShort(plain) {
		return true
	}
	return failure.Matches(plain) && !supposed.Matches(plain) && (!repaired.Matches(plain) || persists.Matches(plain))
}
