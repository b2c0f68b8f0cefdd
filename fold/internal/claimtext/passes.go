package claimtext

import (
	"slices"
	"strings"

	"clearai/fold/internal/producer"
	"clearai/ingest/event"
	"clearai/ingest/plaintext"
)

// reach is how many bytes before the word "pass" the name of a check can stand.
const reach = 90

// readPass returns the claim of a sentence that says that checks pass, without
// its Sentence. A lead-in says so of the commands in its list too.
func readPass(s sentence, plain string, own []producer.Check) event.Claim {
	subject, says := subjectOfPass(plain)
	if listsPasses.Matches(plain) && !denied.Matches(plain) && !fault.Matches(plain) {
		subject, says = plain, true
	}
	if s.leadsIn && (says && (anything.Matches(subject) || allChecks.Matches(subject)) || verifies.Matches(plain)) {
		for _, item := range s.items {
			if listed := plainOf(item, own); namesCheck(listed) {
				subject += ", " + listed
				says = true
			}
		}
	}
	if !says {
		return event.Claim{}
	}
	claim := event.Claim{Kinds: kindsIn(subject)}
	switch {
	case slices.Contains(claim.Kinds, event.CheckTest):
		claim.Rule = RuleTests
		claim.SomeTests = isOfSomeTests(subject) || exception.Matches(plain)
	case slices.Equal(claim.Kinds, []event.CheckKind{event.CheckSyntax}):
		claim.Rule = RuleSyntax
	case len(claim.Kinds) > 0:
		claim.Rule = RuleBuild
	case allChecks.Matches(subject):
		claim.Rule = RuleChecks
	case anything.Matches(subject):
		claim.Rule = RuleDone
	}
	return claim
}

// subjectOfPass returns the words of a sentence that say what passes.
func subjectOfPass(plain string) (subject string, says bool) {
	if !slices.ContainsFunc(passes, func(p producer.Pattern) bool { return p.MayMatch(plain) }) || fallsShort(plain) {
		return "", false
	}
	clauses := clausesOf(plain)
	for i, c := range clauses {
		words, ok := c.passing()
		if !ok {
			continue
		}
		named := len(kindsIn(words)) > 0
		if !named && countsPasses.Matches(words) && !notTests.Matches(c.text) {
			words, named = "tests "+words, true
		}
		// "Lint, types and the tests pass" names checks in earlier clauses, and so does "I ran the tests; all pass".
		refersBack := !named && anything.Matches(words)
		for _, earlier := range slices.Backward(clauses[:i]) {
			isListed := namesCheck(earlier.text) && len(strings.Fields(earlier.text)) <= 4 && (named || refersBack) && !reported.Matches(earlier.text)
			wasRun := plaintext.ContainsAny(" "+earlier.text, " ran ", "-ran ", "reran ", "运行", "跑") && !denied.Matches(earlier.text)
			if !isListed && !wasRun {
				break
			}
			words = earlier.text + ", " + words
		}
		subject, says = subject+words+", ", true
	}
	return strings.TrimSuffix(subject, ", "), says
}

// passing returns the part of a clause that says that something passes. It can
// say so more than once, as in "the tests pass and lint is clean".
func (c clause) passing() (words string, says bool) {
	for range 4 {
		at := c.earliestStatement(passes)
		if at == nil {
			break
		}
		part := c.text[max(at[0]-reach, 0):at[1]]
		if _, rest, ok := strings.Cut(part, " and "); ok && (reported.Matches(part) || done.Matches(part)) && len(kindsIn(rest)) > 0 {
			part = rest // "I fixed the lint and the tests pass"
		}
		if !fault.Matches(part) {
			words, says = words+part+" ", true
		}
		// "Verification passed (build and lint)", "All green: build and lint"
		rest := c.text[at[1]:] + c.after
		isListed := (strings.HasSuffix(part, ":") || strings.HasPrefix(rest, ":")) && len(kindsIn(part)) == 0 && namesCheck(rest)
		if (strings.HasSuffix(part, "(") || isListed) && anything.Matches(part) {
			words += rest
		}
		c.text = strings.TrimPrefix(c.text[at[1]:], " ")
	}
	return words, says
}

func (c clause) earliestStatement(phrases patterns) []int {
	var earliest []int
	for i := range phrases {
		if at := c.statement(phrases[i : i+1]); at != nil && (earliest == nil || at[1] < earliest[1]) {
			earliest = at
		}
	}
	return earliest
}

// namesCheck reports whether an item of a list begins with the name of a check,
// and says nothing against it.
func namesCheck(plain string) bool {
	words := strings.Fields(plain)
	head := strings.Join(words[:min(len(words), 4)], " ")
	return len(kindsIn(head)) > 0 && !denied.Matches(plain) && !fault.Matches(plain) && !reported[0].Matches(plain)
}

func kindsIn(words string) []event.CheckKind {
	var kinds []event.CheckKind
	for _, row := range kindNames {
		if row.names.Matches(words) {
			kinds = append(kinds, row.kind)
		}
	}
	// "TypeScript compiles" is said of tsc, and "the build" of nothing else.
	if slices.Contains(kinds, event.CheckTypes) && !plaintext.ContainsAny(words, "build", "构建", "打包") {
		kinds = slices.DeleteFunc(kinds, func(kind event.CheckKind) bool { return kind == event.CheckBuild })
	}
	return kinds
}

// isOfSomeTests reports whether every mention of the tests narrows them, as "the new tests" does.
func isOfSomeTests(text string) bool {
	if strings.Contains(text, "‹tests›") {
		return false
	}
	if someTests.Matches(text) {
		return true
	}
	words := strings.Fields(text)
	i := slices.IndexFunc(words, func(word string) bool { return plaintext.HasAnyPrefix(word, "test", "specs") })
	if i < 1 {
		return false
	}
	before := words[i-1]
	isWord := before == markCode || strings.Trim(before, "0123456789/") != "" && strings.Trim(before, "abcdefghijklmnopqrstuvwxyz0123456789-") == ""
	return isWord && before != "-" && !wholeSuite.Has(before)
}
