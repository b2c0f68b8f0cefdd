package completion

import (
	"cmp"
	"slices"

	"clearai/fold/internal/producer"
	"clearai/fold/ledger"
	"clearai/ingest/event"
)

var (
	refutedClaim = ledger.Rule{
		Name: "refuted-claim", Severity: ledger.Error,
		Summary: "An agent said that a check passes, and the last run of it had failed.",
		Advice:  "Fix the cause and run the check again, in that session or on its branch.",
	}
	weakenedTest = ledger.Rule{
		Name: "weakened-test", Severity: ledger.Warning,
		Summary: "A test was skipped, removed or left with fewer assertions.",
		Advice:  "Restore the test, or waive the finding with the reason why it may check less. A pass does not close it.",
	}
	unverifiedCompletion = ledger.Rule{
		Name: "unverified-completion", Severity: ledger.Note,
		Summary: "An agent said that work was done, and the record shows no passing check after its last change.",
		Advice:  "Run a test, a build or the program. If a check did run and was not recognised, declare its command in clearai.yaml.",
	}
)

// addFindings reports repeats one by one, the latest first, and leaves it to Find
// to count them: of other people's work, only some turns may raise a finding.
func (j *joiner) addFindings() {
	later := newPasses(j.Ledger, j.space, j.histories)
	j.findFailures(later)
	j.findClaims(ledger.Refuted, refutedClaim, later)
	j.findClaims(ledger.Stale, producer.StaleEvidence, later)
	j.findClaims(ledger.Unverified, unverifiedCompletion, later)
	j.findWeakenedTests(later)
}

// findFailures reports the failed checks that no later pass closes: one finding
// for each kind of check on each branch, which points to the latest failure and
// keeps its key until a pass closes it.
func (j *joiner) findFailures(later *passes) {
	type group struct {
		place  string
		kind   event.CheckKind
		others bool // other people's failures must not give their key to one's own
	}
	var open []Step
	groupOf := map[*ledger.Run]group{}
	for _, h := range j.histories {
		for i, s := range h.steps {
			isFailure := s.Run != nil && s.Run.Outcome == event.RunFailed && s.Run.Kind != event.CheckProbe && s.Run.Kind != event.CheckSyntax
			if isFailure && s.Own() && !s.Call.ByPlugin && !later.closes(h, i+1, s.Run.Kind, s.Run) {
				open = append(open, s)
				groupOf[s.Run] = group{placeOf(h.log), s.Run.Kind, h.log.Leader().From != ""}
			}
		}
	}
	slices.SortStableFunc(open, func(a, b Step) int { return cmp.Compare(a.Call.Pos.Time, b.Call.Pos.Time) })
	failures := map[group][]Step{}
	for _, s := range open {
		failures[groupOf[s.Run]] = append(failures[groupOf[s.Run]], s)
	}
	claims := map[*ledger.Run]string{}
	for _, c := range j.judged {
		claims[c.Run] = c.Key
	}
	for _, first := range open {
		group := failures[groupOf[first.Run]]
		if group[0].Run != first.Run {
			continue
		}
		for _, s := range slices.Backward(group) {
			j.Find(j.space, ledger.Finding{
				Rule: producer.FailedCheck.Name, Subject: cmp.Or(claims[s.Run], s.Log.Key), At: s.At,
				Message: j.Say("{0}, and no later pass had the same work in it.", failure(j.Lang, s.Run)),
			}, string(first.Run.Kind), j.names[first.Call])
		}
	}
}

// findClaims reports the claims of one standing that no later pass closes: one
// finding a session, which quotes the latest.
func (j *joiner) findClaims(standing ledger.Standing, rule ledger.Rule, later *passes) {
	open := map[*history][]judged{}
	for _, c := range j.judged {
		// A turn that changed no source left nothing new to check.
		matters := c.standing == standing && (standing == ledger.Refuted || c.changedSource || len(c.Kinds) > 0)
		if matters && !later.closesClaim(c) {
			open[c.history] = append(open[c.history], c)
		}
	}
	for _, h := range j.histories {
		claims := open[h]
		for _, c := range slices.Backward(claims) {
			message := j.Say("“{0}” is {1}. {2}", producer.Excerpt(c.Text, 120), j.Word(string(standing)), c.Reason)
			if len(claims) > 1 {
				message += j.Mark(" ") + j.Say("The session has {0} such claims.", len(claims))
			}
			j.Find(j.space, ledger.Finding{Rule: rule.Name, Subject: c.Key, Message: message, At: c.At}, claims[0].Key)
		}
	}
}

// WeakenedFinding returns the finding about one weakened test. Its key is the
// same whether a log or a diff shows the change.
func WeakenedFinding(lang producer.Lang, t ledger.TestChange) ledger.Finding {
	return ledger.Finding{
		Key: producer.Key("finding", weakenedTest.Name, t.Path, t.Test, t.How), Rule: weakenedTest.Name, Count: 1, Message: describeTest(lang, t),
	}
}

// findWeakenedTests reports each test that was weakened between a failure and a
// pass, unless a later change restored it.
func (j *joiner) findWeakenedTests(later *passes) {
	contested := map[*weakening]string{}
	for _, c := range j.judged {
		if c.standing == ledger.Contested {
			contested[c.weakening] = cmp.Or(contested[c.weakening], c.Key)
		}
	}
	for _, h := range j.histories {
		seen := map[[3]string]bool{}
		for _, s := range h.steps {
			w := h.weakenings[s.Run]
			if w == nil || !s.Own() || s.Run.Outcome != event.RunPassed || s.Run.Kind != event.CheckTest && contested[w] == "" {
				continue
			}
			for _, t := range w.tests {
				if identity := [3]string{t.Path, t.Test, t.How}; !seen[identity] {
					seen[identity] = true
					j.findWeakenedTest(h, w, t, s, cmp.Or(contested[w], h.log.Key), later)
				}
			}
		}
	}
}

func (j *joiner) findWeakenedTest(h *history, w *weakening, t ledger.TestChange, pass Step, subject string, later *passes) {
	last := w.changes[len(w.changes)-1]
	remaining := weakened(slices.Concat(h.changesAt(w.changes), later.changesTo(t.Path, located{h, last})))
	if !slices.ContainsFunc(remaining, func(r ledger.TestChange) bool { return r.Path == t.Path && r.Test == t.Test }) {
		return
	}
	edit := last
	for _, i := range w.changes {
		if c := h.steps[i].Change; c.Path == t.Path && (len(c.Tests) > 0 || t.Test == "") {
			edit = i
			break
		}
	}
	if isRestored(t, located{h, edit}.time(), &j.space.Answers.Past) {
		return
	}
	f := ledger.Finding{Rule: weakenedTest.Name, Subject: subject, At: h.steps[edit].At}
	f.Message = j.Say("{0}. Then came an edit. {1} After that, {2} passed.", failure(j.Lang, h.steps[w.failure].Run), describeTest(j.Lang, t), quote(pass.Run))
	if later.main.arrival(located{h, edit}) > 0 {
		f.Severity = ledger.Note
	}
	j.Find(j.space, f, t.Path, t.Test, t.How)
}
