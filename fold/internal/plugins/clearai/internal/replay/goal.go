package replay

import (
	"cmp"
	"slices"
	"strings"

	"clearai/fold/internal/plugins/clearai/internal/payload"
	"clearai/fold/internal/producer"
	"clearai/fold/ledger"
)

// Statuses that several kinds of thing share.
const (
	Open       = "open"
	Superseded = "superseded"
	Retracted  = "retracted"
	Refuted    = "refuted"
)

// Goal is what a session set out to establish.
type Goal struct {
	ID, Headline, Claim, DoneWhen string
	Status, PromoteAt             string
	Revision                      int64
	Criteria                      []string
	Questions                     []Question
	Conditions                    []payload.Condition
	Notes                         payload.Notes
	// Closing is the note that it was closed with.
	Closing   string
	ClosedAt  ledger.Ref
	At        ledger.Ref
	End       int64
	Plans     []*Plan
	Proposals []*Hypothesis
	Audits    []*Audit

	setBy   *producer.Log
	waiting bool
}

// Question is one part of what a goal asks.
type Question struct{ ID, Text, Status, Area string }

// Hypothesis is a claim under test.
type Hypothesis struct {
	ID, Claim string
	// Retests is the id of the fact that it tests again.
	Retests    string
	Uses       []payload.Object
	Scope      payload.Scope
	Assertions []payload.Assertion
	Notes      payload.Notes
	Goal       *Goal
	Evidence   []*Evidence
	Promoted   bool
	// Stored is a status that does not follow from the evidence at hand:
	// superseded, retracted, or whatever a goal sheet says.
	Stored       string
	SupersededBy string
	At           ledger.Ref

	skipped []string
}

func (r *Run) setGoal(m Mutation) {
	g := r.goals[m.Text("id")]
	if previous := r.current; previous != nil && previous != g && previous.Status == Open && previous.setBy == m.Log {
		previous.Status = Superseded
	}
	revision := max(m.Int("revision"), 1)
	switch {
	case g == nil:
		g = r.AddGoal(&Goal{ID: m.Text("id"), Status: Open, At: m.At})
	case g != r.current || revision <= g.Revision && g.setBy == m.Log:
		g.Status = Open
	default:
		r.show(m, Event{Kind: "revision", ID: g.ID + "@" + m.Text("revision"), Title: r.Say("Goal revised, revision {0}", m.Text("revision")),
			Text: m.Text("reason"), Notes: formerWording(g, m)})
	}
	r.current = g
	g.setBy = m.Log
	g.Revision = revision
	g.Claim = m.Text("claim")
	g.DoneWhen = m.Joined("done_criteria")
	g.PromoteAt = cmp.Or(m.Text("promote_at_level"), "L3")
	g.setOptional(m)
	for _, entry := range m.Objects("hypotheses") {
		r.propose(entry, m.At)
	}
}

func formerWording(g *Goal, m Mutation) (n payload.Notes) {
	if g.Claim != m.Text("claim") {
		n.Add("former-claim", g.Claim)
	}
	if g.DoneWhen != m.Joined("done_criteria") {
		n.Add("former-criteria", g.DoneWhen)
	}
	return n
}

// setOptional takes the fields that a revision replaces only when it has them.
func (g *Goal) setOptional(m Mutation) {
	g.Headline = cmp.Or(m.Text("headline"), g.Headline)
	g.Notes.Merge(m.Notes("criteria_note", "mode", "workflow", "about", "areas", "irreversible"))
	if m.Get("criteria").IsArray() {
		g.Criteria = m.Texts("criteria")
	}
	if m.Get("conditions").IsObject() {
		g.Conditions = payload.ParseConditions(m.Nested("conditions"))
	}
	if m.Get("questions").IsArray() {
		g.Questions = nil
		for _, q := range m.Objects("questions") {
			g.Questions = append(g.Questions, Question{q.Text("id"), q.Text("text"), cmp.Or(q.Text("status"), Open), q.Text("area")})
		}
	}
}

// AddGoal adds a goal to the run and returns it.
func (r *Run) AddGoal(g *Goal) *Goal {
	r.goals[g.ID] = g
	r.Goals = append(r.Goals, g)
	return g
}

// AddHypothesis adds a hypothesis to the run and to its goal, and returns it.
func (r *Run) AddHypothesis(h *Hypothesis) *Hypothesis {
	r.hypotheses[h.ID] = h
	r.Hypotheses = append(r.Hypotheses, h)
	h.Goal.Proposals = append(h.Goal.Proposals, h)
	return h
}

func (r *Run) propose(entry payload.Object, at ledger.Ref) {
	h := r.hypotheses[entry.Text("id")]
	if h == nil {
		h = r.AddHypothesis(&Hypothesis{ID: entry.Text("id"), Claim: entry.Text("claim"), Goal: r.current, At: at})
	}
	if h.Claim != entry.Text("claim") {
		return // an id never comes to mean another claim
	}
	h.Retests = cmp.Or(entry.Text("retests"), h.Retests)
	h.Notes.Merge(entry.Notes("name", "refute_when", "question", "from", "about", "use"))
	if entry.Get("assertions").IsArray() {
		h.Assertions = payload.Assertions(entry, "")
	}
	if entry.Get("scope").IsObject() {
		h.Scope = payload.ParseScope(entry.Nested("scope"))
	}
	if entry.Get("uses").IsArray() {
		h.Uses = entry.Objects("uses")
	}
}

func (r *Run) closeGoal(m Mutation) {
	g := r.current
	if g == nil || g.ID != m.Text("id") {
		return
	}
	g.Status = cmp.Or(m.Text("status"), "closed")
	g.Closing = m.Text("note")
	g.ClosedAt = m.At
	g.End = m.At.Time
	g.Notes.Set("closing-verdict", m.Text("verdict"))
	if unjudged := m.Texts("unjudged"); len(unjudged) > 0 {
		r.show(m, Event{Kind: "gap", ID: "unjudged", Status: "unjudged", Hypotheses: unjudged,
			Title: r.Say("The goal was closed with hypotheses that no evidence had touched")})
	}
	for _, answer := range m.Objects("answers") {
		r.show(m, g.answer(answer))
		for _, point := range g.openPoints(answer) {
			r.show(m, point)
		}
	}
}

func (g *Goal) answer(a payload.Object) Event {
	e := Event{Kind: "answer", ID: a.Text("question"), Text: a.Text("conclusion"), Status: "answered", Hypotheses: a.Texts("claims")}
	e.Title = cmp.Or(g.Headline, g.Claim)
	if i := slices.IndexFunc(g.Questions, func(q Question) bool { return q.ID == e.ID }); i >= 0 {
		e.Title = g.Questions[i].Text
	}
	if why := a.Text("unanswered"); why != "" && why != "false" {
		e.Status, e.Open = "unanswered", true
		if why != "true" {
			e.Notes.Add("reason", why)
		}
	}
	for _, basis := range a.Texts("basis") {
		e.Notes.Add("basis", basis)
	}
	e.Notes.Add("scope", payload.ParseScope(a.Nested("scope")).String())
	e.Notes = append(e.Notes, a.Notes("uses", "uses_review")...)
	return e
}

// openPoints returns what an answer leaves open, and what it leaves to a person.
func (g *Goal) openPoints(a payload.Object) []Event {
	var points []Event
	add := func(kind, text string) {
		if text != "" {
			points = append(points, Event{Kind: kind, ID: g.ID + "/" + payload.Digest(text), Title: text, Open: true})
		}
	}
	for _, open := range a.Objects("open") {
		add("open-point", payload.Phrase(": ", open.Joined("about"), open.Text("effect")))
	}
	for _, decision := range a.Texts("decide") {
		add("decision-needed", decision)
	}
	return points
}

func (r *Run) reviseCriteria(m Mutation) {
	if g := r.goals[m.Text("goal")]; g != nil {
		e := Event{Kind: "revision", ID: g.ID + "@" + m.Text("revision") + "/criteria", Goal: g, Text: m.Text("reason"),
			Title: r.Say("Criteria revised")}
		if revision := m.Text("revision"); revision != "" {
			e.Title = r.Say("Criteria revised, revision {0}", revision)
		}
		e.Notes.Add("former-criteria", m.Joined("from"))
		e.Notes.Add("done-criteria", m.Joined("to"))
		e.Notes.Add("audit", m.Joined("audit"))
		r.show(m, e)
	}
}

func (r *Run) supersede(m Mutation) {
	if h := r.hypotheses[m.Text("id")]; h != nil && !h.Promoted {
		h.Stored = Superseded
		h.SupersededBy = m.Text("by")
	}
}

func (r *Run) skipLevels(m Mutation) {
	if h := r.hypotheses[m.Text("hypothesis")]; h != nil {
		levels := m.Texts("levels")
		h.skipped = append(h.skipped, levels...)
		r.show(m, Event{Kind: "level-skip", ID: h.ID, Goal: h.Goal, Hypotheses: []string{h.ID},
			Title: r.Say("Skipped {0}", strings.Join(levels, r.Mark(", "))), Text: m.Text("reason")})
	}
}

func (r *Run) setContinuation(m Mutation) {
	if g := cmp.Or(r.current, r.goals[m.Text("goal")]); g != nil {
		g.Notes.Set("auto-continue", payload.Phrase(": ", m.Text("state"), m.Text("why")))
	}
}

// Sources returns the hypotheses that a fact came from: the one that it names
// or, in the oldest logs, all those with its text.
func (r *Run) Sources(hypothesis, text string) []*Hypothesis {
	if hypothesis != "" {
		if h := r.hypotheses[hypothesis]; h != nil {
			return []*Hypothesis{h}
		}
		return nil
	}
	var twins []*Hypothesis
	for _, h := range r.Hypotheses {
		if h.Claim == text {
			twins = append(twins, h)
		}
	}
	return twins
}

func (r *Run) promote(m Mutation) {
	r.keep(m)
	var evidence []*Evidence
	sources := r.Sources(m.Text("hypothesis"), m.Text("text"))
	for _, h := range sources {
		h.Promoted = true
		evidence = append(evidence, h.Evidence...)
	}
	if len(sources) == 0 {
		evidence = r.Listed(m.Texts("evidence"))
	}
	g := cmp.Or(r.goals[m.Text("goal")], r.current)
	if g == nil {
		return
	}
	if reached := SupportedLevel(evidence); Rank(reached) < Rank(g.PromoteAt) {
		support := r.Say("no support")
		if reached != "" {
			support = r.Say("{0} support", reached)
		}
		r.breach(m, RuleUnsupported, m.Text("id"), r.Say("The fact “{0}” was promoted with {1}, but its goal requires {2}.",
			producer.Title(m.Text("text"), 80), support, g.PromoteAt))
	}
}

// Listed returns the evidence of the run that has one of the ids.
func (r *Run) Listed(ids []string) []*Evidence {
	var found []*Evidence
	for _, id := range ids {
		if e := r.evidence[id]; e != nil {
			found = append(found, e)
		}
	}
	return found
}
