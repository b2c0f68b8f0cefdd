package replay

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/tidwall/gjson"

	"clearai/fold/internal/plugins/clearai/internal/payload"
	"clearai/fold/ledger"
)

// Statuses of an Audit that has no answer. One that has is yes, no or unclear.
const (
	Pending = "pending"
	Reused  = "reused"
	// Lost means that the evaluator vanished; Uncollected that it ended and its
	// verdict could not be read.
	Lost        = "lost"
	Uncollected = "ended_uncollected"
	Unknown     = "unknown"
)

// Audit asks an independent evaluator whether a delivery holds.
type Audit struct {
	ID, Kind, Step, Child string
	Card                  string // the path of its card
	Verdict
	Notes payload.Notes
	Goal  *Goal
	// Answered says that a later audit of the same thing gave a verdict.
	Answered bool
	At       ledger.Ref

	step       *Step
	dispatched bool
	criteria   []payload.Object
	files      []File
}

// Verdict is what an evaluator said.
type Verdict struct {
	Status, Basis string
	// Results are its verdicts on single hypotheses.
	Results  []payload.Object
	Findings payload.Notes
}

// Anomaly is an observation that nothing explains yet.
type Anomaly struct {
	ID, What, Status, Reason string
	Touches                  []string
	Notes                    payload.Notes
	Goal                     *Goal
	At                       ledger.Ref

	step, by string
}

// ParseVerdict decodes a settlement, an audit card or an evaluator's own output.
func ParseVerdict(o payload.Object) Verdict {
	v := Verdict{Status: Unknown, Basis: cmp.Or(o.Text("basis"), o.Text("card")), Results: o.Objects("results")}
	switch cmp.Or(o.Text("holds"), o.Text("verdict")) {
	case "yes", ledger.Support:
		v.Status = "yes"
	case "no", ledger.Refute:
		v.Status = "no"
	case "unclear", ledger.Inconclusive:
		v.Status = "unclear"
	}
	for _, item := range o.List("shortfalls") {
		s := payload.ObjectOf(item)
		cause := cmp.Or(payload.Text(item), s.Text("what"))
		if cause == "auditor_lost" && v.Status == Unknown {
			v.Status = Lost
		} else if cause == "auditor_ended_uncollected" && v.Status == Unknown {
			v.Status = Uncollected
		}
		v.Findings.Add("shortfall", payload.Phrase(": ", s.Text("criterion"), cause, s.Text("missing")))
	}
	for _, c := range o.Objects("criteria") {
		v.Findings.Add("criterion", payload.Phrase(": ", payload.Phrase(" ", c.Text("criterion"), c.Text("result")), c.Text("basis")))
	}
	v.Findings = append(v.Findings, o.Notes("rechecks", "reuse")...)
	return v
}

// HasAnswer reports whether the evaluator's answer is known.
func (v *Verdict) HasAnswer() bool {
	return v.Status == "yes" || v.Status == "no" || v.Status == "unclear"
}

// AddAudit adds an audit to the run and to its goal.
func (r *Run) AddAudit(a *Audit) {
	r.Audits = append(r.Audits, a)
	if a.Goal != nil {
		a.Goal.Audits = append(a.Goal.Audits, a)
	}
}

// audit returns the audit with a mutation's id. It may be known only from its
// working copy so far, which is recorded before the dispatch.
func (r *Run) audit(m Mutation) *Audit {
	id := m.Text("id")
	if r.audits[id] == nil {
		r.audits[id] = &Audit{ID: id, Verdict: Verdict{Status: Pending}}
	}
	return r.audits[id]
}

func (r *Run) begin(a *Audit, m Mutation) {
	a.dispatched = true
	a.At = m.At
	a.step = r.step(m)
	a.Kind = cmp.Or(m.Text("kind"), "evidence_audit")
	a.Step = m.Text("step")
	a.Goal = r.goalOf(a.step, m)
	r.AddAudit(a)
}

func (r *Run) dispatchAudit(m Mutation) {
	a := r.audit(m)
	if !a.dispatched {
		r.begin(a, m)
		a.criteria = m.Objects("criteria")
	}
	a.Child = cmp.Or(m.Text("evaluator_session"), a.Child)
}

func (r *Run) settleAudit(m Mutation) {
	a := r.audits[m.Text("id")]
	if a == nil || !a.dispatched {
		r.breach(m, RuleUndispatched, m.Text("id"), r.Say("An audit of {0} was settled that had never been dispatched.", r.Subject(m.Text("step"))))
		return
	}
	a.Verdict = ParseVerdict(m.Object)
	a.At = m.At
	a.files = nil
	a.Card = payload.Rerooted(m.Text("card_path"))
	for _, ref := range m.Objects("refs") {
		if f := fileOf(m.Log, ref.Text("path"), ref.Text("digest")); f.Path != "" {
			a.files = append(a.files, f)
		}
	}
	for _, earlier := range r.Audits[:slices.Index(r.Audits, a)] {
		earlier.Answered = earlier.Answered || a.HasAnswer() && earlier.Step == a.Step && earlier.step == a.step
	}
	for i, item := range m.List("anomalies") {
		r.raise(a, a.ID+"#u"+strconv.Itoa(i+1), item)
	}
}

// Criteria returns what the evaluator was asked to check.
func (a *Audit) Criteria() (n payload.Notes) {
	for _, c := range a.criteria {
		n.Add("asked", payload.Phrase(": ", c.Text("id"), c.Text("text")))
	}
	return n
}

// Settled reports whether the work went on past the audit, so that its missing
// verdict holds nothing up.
func (a *Audit) Settled() bool { return a.Answered || a.step != nil && a.step.Status == Void }

func (r *Run) reuseAudit(m Mutation) {
	if a := r.audit(m); !a.dispatched {
		r.begin(a, m)
		a.Status = Reused
		if earlier := r.audits[m.Text("by")]; earlier != nil {
			a.Basis = r.Say("The material had not changed, so the earlier verdict was used again: {0}.", r.Word(earlier.Status))
			a.files = earlier.files
		}
	}
}

func (r *Run) notifyAudit(m Mutation) {
	r.audit(m).Notes.Set("announced-late", cmp.Or(m.Text("message_id"), "yes"))
}

func (r *Run) copyForAudit(m Mutation) {
	for _, d := range m.Notes("status", "files", "error", "cleanup") {
		r.audit(m).Notes.Set("copy-"+d.Name, d.Value)
	}
}

func (r *Run) latestAudit(id string, s *Step) *Audit {
	for _, a := range slices.Backward(r.Audits) {
		if a.Step == id && a.step == s {
			return a
		}
	}
	return nil
}

// raise opens an anomaly that an evaluator noticed.
func (r *Run) raise(a *Audit, id string, item gjson.Result) {
	o := payload.ObjectOf(item)
	what := cmp.Or(o.Text("what"), payload.Text(item))
	same := func(x *Anomaly) bool { return x.by == "evaluator" && x.step == a.Step && x.What == what }
	if what != "" && !slices.ContainsFunc(r.Anomalies, same) {
		r.addAnomaly(&Anomaly{ID: id, What: what, Touches: o.Texts("touches"), Notes: o.Notes("matters", "impact_basis"),
			Goal: a.Goal, At: a.At, step: a.Step, by: "evaluator"})
	}
}

func (r *Run) openAnomaly(m Mutation) {
	r.addAnomaly(&Anomaly{ID: m.Text("id"), What: m.Text("what"), Touches: m.Texts("touches"), Notes: m.Notes("anchor", "step"),
		Goal: r.current, At: m.At, step: m.Text("step"), by: cmp.Or(m.Text("by"), "model")})
}

func (r *Run) addAnomaly(a *Anomaly) {
	if r.anomalies[a.ID] == nil {
		a.Status = Open
		a.Notes.Add("raised-by", a.by)
		r.anomalies[a.ID] = a
		r.Anomalies = append(r.Anomalies, a)
	}
}

func (r *Run) resolveAnomaly(m Mutation) {
	a := r.anomalies[m.Text("id")]
	outcome := m.Text("outcome")
	if a == nil || a.Status != Open || !slices.Contains([]string{"explained", "ruled_out", "escalated"}, outcome) {
		return
	}
	a.Status = outcome
	a.Reason = m.Text("reason")
	a.Notes.Add("resolved-by", m.Text("by"))
	if outcome == "explained" && m.Bool("defect") {
		a.Notes.Add("defect", "yes")
	}
}
