package clearai

import (
	"cmp"
	"slices"
	"strings"

	"clearai/fold/internal/plugins/clearai/internal/knowledge"
	"clearai/fold/internal/plugins/clearai/internal/payload"
	"clearai/fold/internal/plugins/clearai/internal/replay"
	"clearai/fold/internal/producer"
	"clearai/fold/ledger"
)

func (x *writer) addEvidence(r *replay.Run, e *replay.Evidence) {
	var n payload.Notes
	n.Add("step", e.Step)
	n = slices.Concat(n, e.Notes, x.child("evaluator-session", e.Child))
	for _, f := range e.Files {
		state := x.fileState(f)
		n.Add("file-now", f.Path+x.Mark(": ")+x.Word(state))
		if state == fileChanged || state == fileGone {
			x.changed[e] = append(x.changed[e], f)
		}
	}
	title := x.Say("Judged by the worker")
	if e.Evaluator == "independent" {
		title = x.Say("Independent audit")
	}
	title = payload.Phrase(x.Mark(": "), title, cmp.Or(e.Do, r.Subject(e.Step)))
	x.Evidence = append(x.Evidence, ledger.Evidence{
		Key: x.keys[e], ID: e.ID, Verdict: e.Verdict, Kind: "evaluation", Title: producer.Title(title, titleLength),
		Basis: producer.Excerpt(e.Basis, textLength), Level: e.Level, Stale: len(x.changed[e]) > 0, Details: details(n), At: e.At,
	})
}

func (x *writer) claim(key, id, kind, text string, g *replay.Goal, evidence []*replay.Evidence, at ledger.Ref) ledger.Claim {
	c := ledger.Claim{Key: key, ID: id, Kind: kind, Session: at.Session, Workspace: x.w.Key, Task: x.keys[g],
		Text: producer.Excerpt(text, textLength), Evidence: []string{}, At: at}
	for _, e := range evidence {
		if !slices.Contains(c.Evidence, x.keys[e]) {
			c.Evidence = append(c.Evidence, x.keys[e])
		}
	}
	return c
}

func (x *writer) addHypotheses(r *replay.Run) {
	doubts := map[string]*replay.Anomaly{}
	for _, a := range r.Anomalies {
		for _, id := range a.Touches {
			if a.Status == replay.Open {
				doubts[id] = a
			}
		}
	}
	for _, h := range r.Hypotheses {
		c := x.claim(x.keys[h], h.ID, ledger.ClaimHypothesis, h.Claim, h.Goal, h.Evidence, h.At)
		c.Status, c.Level, c.Assertions = h.Status(), replay.SupportedLevel(h.Evidence), x.assertions(h.Assertions, h.At)
		c.Scope, c.RefutedIf = scopeOf(h), producer.Excerpt(h.Notes.Get("refute-when"), textLength)
		c.Standing, c.Reason = x.judgeHypothesis(r, h, &c, doubts[h.ID])
		c.PromotedTo = x.restatingFact(h, &c)
		c.Details = details(h.Notes.Without("refute-when"), x.hypothesisNotes(r, h))
		x.Claims = append(x.Claims, c)
	}
}

func scopeOf(h *replay.Hypothesis) string {
	return producer.Excerpt(h.Scope.Over(h.Goal.Conditions).String(), textLength)
}

// restatingFact returns the key of the fact that says all that c says, or "".
func (x *writer) restatingFact(h *replay.Hypothesis, c *ledger.Claim) string {
	for _, f := range slices.Backward(x.factsOf[h]) {
		if fact := &x.Claims[x.claimOf[f]]; fact.Text == c.Text && fact.Standing == c.Standing {
			return fact.Key
		}
	}
	return ""
}

func (x *writer) hypothesisNotes(r *replay.Run, h *replay.Hypothesis) (n payload.Notes) {
	n.Add("trust", h.Trust())
	n.Link("retests", h.Retests, x.keys[x.base.Fact(h.Retests)])
	for _, use := range h.Uses {
		n.Link("uses", payload.Phrase(": ", use.Text("id"), use.Text("verdict")), x.keys[x.base.Fact(use.Text("id"))])
	}
	n.Link("superseded-by", h.SupersededBy, x.keys[r.Hypothesis(h.SupersededBy)])
	for _, f := range x.factsOf[h] {
		n.Link("promoted-to", f.ID, x.keys[f])
	}
	return n
}

func (x *writer) judgeHypothesis(r *replay.Run, h *replay.Hypothesis, c *ledger.Claim, doubt *replay.Anomaly) (ledger.Standing, string) {
	refutation := replay.Latest(h.Evidence, ledger.Refute)
	fact := x.doubtedFact(h)
	switch {
	case c.Status == replay.Retracted:
		return ledger.Withdrawn, x.Say("The fact that states it was retracted.")
	case c.Status == replay.Superseded:
		return ledger.Withdrawn, x.Say("A revision of its goal replaced it.")
	case refutation != nil:
		return ledger.Refuted, x.Say("{0} refutes it.", source(x.Lang, refutation))
	case c.Status == replay.Refuted:
		return ledger.Refuted, x.Say("Its goal sheet records a refutation; the log with that evidence is not at hand.")
	case fact != nil && (doubt == nil || fact.Standing == ledger.Refuted):
		return fact.Standing, x.Say("The fact promoted from it is {0}. {1}", x.Word(string(fact.Standing)), fact.Reason)
	case doubt != nil:
		return ledger.Contested, x.Say("An open anomaly touches it: {0}", producer.Title(doubt.What, titleLength))
	case replay.Latest(h.Evidence, ledger.Support) != nil:
		return x.judgeSupport(c, h.Evidence, len(x.factsOf[h]) == 0)
	case len(h.Evidence) > 0:
		return ledger.Unverified, x.Say("Its evidence is inconclusive.")
	case r.Era() == "" && h.Promoted:
		return ledger.Supported, x.Say("It was promoted to a fact; the log with its evidence is not at hand.")
	case r.Era() == "":
		return ledger.Unverified, x.Say("Only its goal sheet is at hand, which holds no evidence.")
	}
	return ledger.Unverified, x.Say("No evidence has touched it.")
}

// doubtedFact returns a fact from the hypothesis that no longer simply holds.
// The two say the same, so they must not stand differently.
func (x *writer) doubtedFact(h *replay.Hypothesis) *ledger.Claim {
	for _, f := range x.factsOf[h] {
		if c := &x.Claims[x.claimOf[f]]; c.Standing == ledger.Refuted || c.Standing == ledger.Contested || c.Standing == ledger.Stale {
			return c
		}
	}
	return nil
}

// source words who gave a piece of evidence, as the subject of a sentence.
func source(lang producer.Lang, e *replay.Evidence) string {
	switch independent := e.Evaluator == "independent"; {
	case independent && e.Level == "":
		return lang.Say("An independent audit")
	case independent:
		return lang.Say("An independent audit at {0}", e.Level)
	case e.Level == "":
		return lang.Say("The worker's own judgement")
	}
	return lang.Say("The worker's own judgement at {0}", e.Level)
}

// judgeSupport tells supported from stale. A changed file is made good by later
// support that saw the file as it is now.
func (x *writer) judgeSupport(c *ledger.Claim, evidence []*replay.Evidence, report bool) (ledger.Standing, string) {
	var best *replay.Evidence
	var changed []replay.File
	seenBy := map[string]*replay.Evidence{}
	for _, e := range evidence {
		if e.Verdict != ledger.Support {
			continue
		}
		if best == nil || replay.Rank(e.Level) >= replay.Rank(best.Level) {
			best = e
		}
		for _, f := range e.Files {
			changed = slices.DeleteFunc(changed, func(g replay.File) bool { return g.Path == f.Path })
			seenBy[f.Path] = e
		}
		changed = append(changed, x.changed[e]...)
	}
	if len(changed) == 0 {
		return ledger.Supported, x.Say("{0} supports it.", source(x.Lang, best))
	}
	var paths, states []string
	for _, f := range changed {
		paths = append(paths, x.projectPath(f))
		states = append(states, x.Say("{0} ({1})", f.Path, x.Word(x.fileState(f))))
	}
	if report { // claims that went stale through the same files are one finding
		x.Find(x.w, ledger.Finding{Rule: producer.StaleEvidence.Name, Subject: c.Key, At: seenBy[changed[0].Path].At,
			Message: x.Say("What the evidence for {0} looked at is no longer the same: {1}.", x.quotedClaim(c), some(x.Lang, states))},
			slices.Sorted(slices.Values(paths))...)
	}
	return ledger.Stale, x.Say("{0} supported it, but what that looked at is no longer the same: {1}.", source(x.Lang, best), some(x.Lang, states))
}

func (x *writer) addFacts() {
	var unstructured []*knowledge.Fact
	for _, f := range x.base.Facts {
		c := x.claim(x.keys[f], f.ID, ledger.ClaimFact, f.Text, f.Goal, f.Evidence, f.At)
		c.Session = f.Session
		c.Status = f.Status()
		c.Assertions = x.assertions(f.Assertions, f.At)
		c.Level = cmp.Or(f.Level, replay.SupportedLevel(f.Evidence))
		c.Scope, c.RefutedIf = producer.Excerpt(f.Notes.Get("scope"), textLength), producer.Excerpt(f.Notes.Get("refute-when"), textLength)
		for _, h := range f.Sources { // a fact holds no more widely than what was tested
			c.Scope = cmp.Or(c.Scope, scopeOf(h))
		}
		c.Standing, c.Reason = x.judgeFact(f, &c)
		c.Details = details(f.Notes.Without("scope", "refute-when"), x.factNotes(f))
		x.claimOf[f] = len(x.Claims)
		x.Claims = append(x.Claims, c)
		x.reportFact(f, &c)
		if len(f.Assertions) == 0 && !f.Retracted() {
			unstructured = append(unstructured, f)
		}
	}
	if n := len(unstructured); n > 0 {
		x.Find(x.w, ledger.Finding{Rule: ruleUnstructured, Count: n, At: unstructured[n-1].At,
			Message: x.Say("{0} of {1} cannot be checked for conflicts, for lack of typed assertions.", n, x.Count(len(x.base.Facts), "fact"))})
	}
}

func (x *writer) judgeFact(f *knowledge.Fact, c *ledger.Claim) (ledger.Standing, string) {
	hasSupport := replay.Latest(f.Evidence, ledger.Support) != nil
	// With its session's log absent, a fact's own file is the record of its support.
	vouched := (!f.Logged || f.Goal == nil) && (len(f.Listed) > 0 || f.Level != "")
	switch {
	case f.Retracted():
		return ledger.Withdrawn, sentence(x.Lang, payload.Phrase(x.Mark(": "), x.Say("It was retracted by {0}", person(x.Lang, f.Review.By)), producer.Title(f.Review.Reason, titleLength)))
	case f.Refutation != nil && !f.Overruled():
		return ledger.Refuted, x.Say("{0} refutes it, and nobody has reviewed it since.", source(x.Lang, f.Refutation))
	case len(f.Conflicts) > 0:
		return ledger.Contested, x.Say("Facts disagree about {0}.", x.base.Topic(f.Conflicts[0].First()))
	case len(f.Questions) > 0:
		return ledger.Contested, sentence(x.Lang, x.Say("It is questioned, because {0}", f.Questions[0]))
	case !hasSupport && !vouched:
		return ledger.Unverified, x.Say("It was promoted, but the record shows no evidence that supports it.")
	case len(f.Redefined) > 0:
		return ledger.Stale, x.Say("The definition of {0} has changed since it was promoted.", x.List(f.Redefined))
	case !hasSupport && f.Level == "":
		return ledger.Supported, x.Say("Its record says that it was supported; the log with that evidence is not at hand.")
	case !hasSupport:
		return ledger.Supported, x.Say("Its record says that it was supported at {0}; the log with that evidence is not at hand.", f.Level)
	}
	standing, reason := x.judgeSupport(c, f.Evidence, true)
	if f.Overruled() {
		reason += x.Mark(" ") + x.Say("A person kept it after a refutation.")
	}
	return standing, reason
}

// quotedClaim is the start of a claim with its scope, for use inside a sentence.
func (x *writer) quotedClaim(c *ledger.Claim) string {
	if c.Scope == "" {
		return quoted(c.Text)
	}
	return x.Say("{0} (scope: {1})", quoted(c.Text), producer.Title(c.Scope, statementLength))
}

func person(lang producer.Lang, by string) string {
	if by == "user" {
		return lang.Say("a person")
	}
	return by
}

// sentence ends text with a full stop, unless it has one.
func sentence(lang producer.Lang, text string) string {
	if strings.TrimRight(text, ".!?…。！？") == text {
		return text + lang.Mark(".")
	}
	return text
}

func (x *writer) factNotes(f *knowledge.Fact) (n payload.Notes) {
	for _, h := range f.Sources {
		n.Link("promoted-from", h.ID, x.keys[h])
	}
	for _, h := range f.Retests {
		n.Link("retested-by", h.ID, x.keys[h])
	}
	if f.Repeats != nil {
		n.Link("repeats", f.Repeats.ID, x.keys[f.Repeats])
	}
	if r := f.Review; r != nil {
		decision := x.Say("kept by {0}", person(x.Lang, r.By))
		if r.Retracted {
			decision = x.Say("retracted by {0}", person(x.Lang, r.By))
		}
		n.Link("review", payload.Phrase(x.Mark(": "), decision, r.Reason), x.sessionKey(r.At.Session))
		n.Add("reviewed-at", x.Say("{0}, line {1}", r.At.Source, r.At.Line))
	}
	for _, why := range f.Questions {
		n.Add("questioned", why)
	}
	n.Add("file-receipt", f.Receipt())
	n.Add("changed-definitions", strings.Join(f.Redefined, ", "))
	if !f.Logged && len(f.Evidence) < len(f.Listed) || len(f.Evidence) == 0 {
		n.Add("listed-evidence", strings.Join(f.Listed, ", "))
	}
	if len(f.Assertions) == 0 {
		n.Add("unstructured", x.Say("It has no typed assertions, so it joins no graph and no conflict."))
	}
	return n
}

func (x *writer) reportFact(f *knowledge.Fact, c *ledger.Claim) {
	why := slices.Clone(f.Questions)
	at := f.At
	if c.Standing == ledger.Refuted {
		why = append([]string{x.Say("it was refuted")}, why...)
		at = f.Refutation.At
	}
	if len(f.Redefined) > 0 {
		why = append(why, x.Say("the definition of {0} has changed", x.List(f.Redefined)))
	}
	if f.Retracted() {
		return
	}
	if len(why) > 0 {
		x.Find(x.w, ledger.Finding{Rule: rulePendingFact, Subject: c.Key, At: at,
			Message: sentence(x.Lang, x.Say("The fact {0} needs review: {1}", x.quotedClaim(c), strings.Join(why, x.Mark("; "))))}, c.Key)
	}
	if f.Repeats != nil {
		x.Find(x.w, ledger.Finding{Rule: ruleRepeatedFact, Subject: c.Key, At: f.At,
			Message: x.Say("The hypothesis {0} had already been promoted, as {1}.", x.quotedClaim(c), f.Repeats.ID)}, x.keys[f.Repeats])
	}
}
