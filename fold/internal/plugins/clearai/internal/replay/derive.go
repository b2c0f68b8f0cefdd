package replay

import (
	"cmp"
	"slices"

	"clearai/fold/internal/producer"
	"clearai/fold/ledger"
)

// levels are the levels of evidence, weakest first.
var levels = []string{"L0", "L1", "L2", "L3", "L4"}

// Rank orders levels. It is -1 for no level.
func Rank(level string) int { return slices.Index(levels, level) }

// SupportedLevel is the highest level of the supporting evidence, or "".
func SupportedLevel(evidence []*Evidence) string {
	best := ""
	for _, e := range evidence {
		if e.Verdict == ledger.Support && Rank(e.Level) > Rank(best) {
			best = e.Level
		}
	}
	return best
}

// Latest returns the last evidence with a verdict, or nil.
func Latest(evidence []*Evidence, verdict string) *Evidence {
	for _, e := range slices.Backward(evidence) {
		if e.Verdict == verdict {
			return e
		}
	}
	return nil
}

// Status is ClearAI's word for the hypothesis. A promoted one stays alive, and
// later support never undoes a refutation.
func (h *Hypothesis) Status() string {
	switch {
	case h.Stored == Retracted || h.Stored == Superseded:
		return h.Stored
	case Latest(h.Evidence, ledger.Refute) != nil:
		return Refuted
	case len(h.Evidence) > 0:
		return cmp.Or(h.Stored, "alive")
	}
	return cmp.Or(h.Stored, "proposed")
}

// Live reports whether the hypothesis is still in play.
func (h *Hypothesis) Live() bool {
	status := h.Status()
	return status != Refuted && status != Superseded && status != Retracted
}

// Trust is the group in which ClearAI's own interface shows the hypothesis.
func (h *Hypothesis) Trust() string {
	switch level := Rank(SupportedLevel(h.Evidence)); {
	case Latest(h.Evidence, ledger.Refute) != nil || h.Stored == Refuted:
		return Refuted
	case !h.Live():
		return "replaced"
	case h.Promoted || level >= Rank("L3"):
		return "credible"
	case level >= 0:
		return Pending
	case len(h.Evidence) > 0:
		return "unclear"
	}
	return "testing"
}

// UnexplainedLevels counts the levels below the highest that it used which
// have neither evidence nor a reason for being skipped.
func (h *Hypothesis) UnexplainedLevels() int {
	highest := 0
	covered := slices.Clone(h.skipped)
	for _, e := range h.Evidence {
		highest = max(highest, Rank(e.Level))
		covered = append(covered, e.Level)
	}
	return producer.CountFunc(levels[:highest], func(level string) bool { return !slices.Contains(covered, level) })
}

// Is03 reports whether the run is from version 0.3, which counted the most gaps.
func (r *Run) Is03() bool { return r.era == era03 }

// Since03 reports whether the run is from a version that has entities.
func (r *Run) Since03() bool { return r.era >= era03 }

// ActivePlan returns the goal's first active plan, or nil.
func (g *Goal) ActivePlan() *Plan {
	if i := slices.IndexFunc(g.Plans, func(p *Plan) bool { return p.Status == Active }); i >= 0 {
		return g.Plans[i]
	}
	return nil
}

// Phase says what the goal is waiting for.
func (g *Goal) Phase() string {
	switch plan := g.ActivePlan(); {
	case g.Status != Open:
		return g.Status
	case g.waiting || slices.ContainsFunc(g.Audits, func(a *Audit) bool { return a.Status == Pending }):
		return "auditing"
	case plan != nil && plan.Block != nil:
		return "stalled"
	case len(g.Plans) == 0:
		return "planning"
	case plan != nil && slices.ContainsFunc(plan.Steps, func(s *Step) bool { return s.Status == Open }):
		return "executing"
	}
	return "stage_boundary"
}

// Progress returns how many of how many things an open goal has done: steps
// advanced, or else hypotheses promoted.
// The total is 0 when there is nothing to count.
func (g *Goal) Progress() (done, total int, ofSteps bool) {
	if plan := g.ActivePlan(); plan != nil {
		total = producer.CountFunc(plan.Steps, func(s *Step) bool { return s.Status != Void })
		if total > 0 {
			return producer.CountFunc(plan.Steps, func(s *Step) bool { return s.Status == Advanced }), total, true
		}
	}
	counts := func(h *Hypothesis) bool { return h.Stored != Superseded && h.Stored != Retracted }
	return producer.CountFunc(g.Proposals, func(h *Hypothesis) bool { return h.Promoted && counts(h) }), producer.CountFunc(g.Proposals, counts), false
}
