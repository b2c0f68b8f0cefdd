package replay

import (
	"cmp"
	"slices"
	"strings"

	"clearai/fold/internal/plugins/clearai/internal/payload"
	"clearai/fold/internal/producer"
	"clearai/fold/ledger"
)

// Statuses of plans and steps, besides Open.
const (
	Active   = "active"
	Closed   = "closed"
	Advanced = "advanced"
	Void     = "void"
)

// Plan is a sequence of steps towards a goal.
type Plan struct {
	ID, Brief, Summary, Status string
	ConfirmedBy                string
	Block                      *Block
	Steps                      []*Step
	Goal                       *Goal
	At                         ledger.Ref

	closedBy *producer.Log
}

// Block says at which step a plan is stuck.
type Block struct {
	Step, Reason string
	Attempts     int64
	At           ledger.Ref
}

// Step is one delivery of a plan.
type Step struct {
	ID, Do, DoneWhen, Status string
	Artifacts, Tests         []string
	Notes                    payload.Notes
	Predictions              []payload.Object
	Evidence                 []*Evidence
	Plan                     *Plan
	At                       ledger.Ref
	// Delivery is the mutation that advanced it.
	Delivery Mutation

	admitted     bool
	voidedBy     *producer.Log
	observations []*Observation
}

func (r *Run) createPlan(m Mutation) {
	if r.plans[m.Text("id")] != nil {
		return
	}
	p := &Plan{ID: m.Text("id"), Brief: m.Text("brief"), Status: Active, Goal: cmp.Or(r.goals[m.Text("goal")], r.current), At: m.At}
	p.ConfirmedBy = m.Text("confirmed_by")
	if m.Text("confirmed_at") != "" {
		p.ConfirmedBy = cmp.Or(p.ConfirmedBy, "user")
	}
	r.plans[p.ID] = p
	r.Plans = append(r.Plans, p)
	if p.Goal != nil {
		p.Goal.Plans = append(p.Goal.Plans, p)
	}
	for _, step := range m.Objects("steps") {
		p.add(step, m.At)
	}
}

func (p *Plan) add(o payload.Object, at ledger.Ref) {
	tests := o.Nested("tests")
	s := &Step{
		ID: o.Text("id"), Do: o.Text("do"), DoneWhen: o.Joined("done_criteria"), Status: Open, Plan: p, At: at,
		Tests: append(tests.Texts("hypotheses"), tests.Texts("hypothesis")...),
		Notes: append(tests.Notes("level"), o.Notes("expect", "serves")...), Predictions: o.Objects("predictions"),
	}
	for _, v := range o.List("artifacts") {
		if path := cmp.Or(payload.Text(v), payload.ObjectOf(v).Text("path")); path != "" {
			s.Artifacts = append(s.Artifacts, path)
		}
	}
	p.Steps = append(p.Steps, s)
}

func (p *Plan) step(id string) *Step {
	if p == nil {
		return nil
	}
	if i := slices.IndexFunc(p.Steps, func(s *Step) bool { return s.ID == id }); i >= 0 {
		return p.Steps[i]
	}
	return nil
}

// step finds the step that a mutation names. Ids recur from plan to plan, so
// one that names no plan means the active plan, or else the latest with that step.
func (r *Run) step(m Mutation) *Step {
	id := m.Text("step")
	if plan := m.Text("plan"); plan != "" {
		return r.plans[plan].step(id)
	}
	var latest *Step
	for _, p := range slices.Backward(r.Plans) {
		if s := p.step(id); s != nil && p.Status == Active {
			return s
		} else if latest == nil {
			latest = s
		}
	}
	return latest
}

// isPseudo reports whether an id stands for a goal's closing, a review or a
// worldline, none of which a plan declares.
func isPseudo(step string) bool { return step == "" || step == "goal" || strings.Contains(step, ":") }

// declared is step for a mutation that must name one.
func (r *Run) declared(m Mutation, what string) *Step {
	s := r.step(m)
	if id := m.Text("step"); s == nil && !isPseudo(id) && len(r.Plans) > 0 {
		r.breach(m, RuleUnknownStep, m.Text("plan")+"/"+id, r.Say("{0} names the step {1}, which no plan declares.", what, id))
	}
	return s
}

// goalOf returns the goal that a mutation about a step serves.
func (r *Run) goalOf(s *Step, m Mutation) *Goal {
	if s != nil {
		return cmp.Or(s.Plan.Goal, r.current)
	}
	return cmp.Or(r.goals[strings.TrimPrefix(m.Text("step"), "goal:")], r.current)
}

// Subject words what a step id stands for.
func (r *Run) Subject(step string) string {
	switch {
	case step == "goal" || strings.HasPrefix(step, "goal:"):
		return r.Say("the goal")
	case strings.HasPrefix(step, "review:"):
		return r.Say("the claims under review")
	case step == "":
		return r.Say("the work")
	}
	return r.Say("step {0}", step)
}

func (r *Run) confirmPlan(m Mutation) {
	if p := r.plans[m.Text("plan")]; p != nil {
		p.ConfirmedBy = cmp.Or(p.ConfirmedBy, m.Text("by"), "user")
	}
}

// Authorization says who or what let the plan go ahead; "" when nothing has.
func (p *Plan) Authorization() string {
	if p.ConfirmedBy == "" && slices.ContainsFunc(p.Steps, func(s *Step) bool { return s.Status != Open }) {
		return "progress"
	}
	return p.ConfirmedBy
}

func (r *Run) amendPlan(m Mutation) {
	// A plan that the parent went on to close is still active in its fork.
	if p := r.plans[m.Text("plan")]; p != nil && p.closedBy != m.Log && m.Get("step").IsObject() {
		p.add(m.Nested("step"), m.At)
	}
}

func (r *Run) refineStep(m Mutation) {
	if s := r.step(m); s != nil && s.Status == Open {
		s.Notes.Add("former-criteria", s.DoneWhen)
		s.DoneWhen = m.Joined("new_criteria")
	}
}

func (r *Run) expect(m Mutation) {
	s := r.step(m)
	if s == nil || s.Status != Open {
		return
	}
	if m.Has("expect") {
		s.Notes.Set("expect", m.Text("expect"))
	}
	if m.Get("predictions").IsArray() {
		s.Predictions = m.Objects("predictions")
	}
}

func (r *Run) voidStep(m Mutation) {
	if s := r.step(m); s != nil {
		s.Status, s.voidedBy = Void, m.Log
		s.Notes.Set("void-reason", m.Text("reason"))
	}
}

func (r *Run) advanceStep(m Mutation) {
	s := r.declared(m, r.Say("A delivery"))
	if s == nil {
		return
	}
	about := s.Plan.ID + "/" + s.ID
	if !s.admitted {
		r.breach(m, RuleUnadmitted, about, r.Say("Step {0} was advanced before its artifacts were checked for admission.", s.ID))
	}
	if s.Status == Void && s.voidedBy == m.Log {
		r.breach(m, RuleVoidAdvanced, about, r.Say("Step {0} was advanced after it had been voided.", s.ID))
	}
	s.Status, s.Delivery = Advanced, m
	s.Notes.Merge(m.Notes("evaluator", "basis"))
}

func (r *Run) closePlan(m Mutation) {
	if p := r.plans[m.Text("plan")]; p != nil {
		p.Status = Closed
		p.Summary = m.Text("summary")
		p.Block = nil
		p.closedBy = m.Log
	}
}

func (r *Run) countRefusal(m Mutation) {
	s := r.step(m)
	if s == nil && !isPseudo(m.Text("step")) {
		return
	}
	if s != nil {
		s.Notes.Set("refusals", m.Text("count"))
	}
	r.show(m, Event{Kind: "refusal", ID: m.Text("step"), Goal: r.goalOf(s, m), Text: m.Joined("reason"),
		Title: r.Say("Delivery of {0} refused", r.Subject(m.Text("step"))), Notes: m.Notes("count")})
}

func (r *Run) blockPlan(m Mutation) {
	if p := r.plans[m.Text("plan")]; p != nil {
		p.Block = &Block{Step: m.Text("step"), Reason: m.Joined("reason"), Attempts: m.Int("attempts"), At: m.At}
	}
}

func (r *Run) clearBlock(m Mutation) {
	if s := r.step(m); s != nil {
		s.Notes.Set("refusals", "")
	}
	if p := r.plans[m.Text("plan")]; p != nil && p.Block != nil && p.Block.Step == m.Text("step") {
		p.Block = nil
	}
}
