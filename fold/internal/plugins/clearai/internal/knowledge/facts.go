package knowledge

import (
	"cmp"
	"math"
	"slices"

	"clearai/fold/internal/plugins/clearai/internal/payload"
	"clearai/fold/internal/plugins/clearai/internal/replay"
	"clearai/fold/internal/producer"
	"clearai/fold/ledger"
)

// Fact is a hypothesis that was promoted to the workspace's knowledge.
type Fact struct {
	ID, Text, Level, Session string
	// Listed are the ids of the evidence that its record names.
	Listed     []string
	Scope      payload.Scope
	Assertions []payload.Assertion
	Notes      payload.Notes
	Goal       *replay.Goal
	Sources    []*replay.Hypothesis
	Retests    []*replay.Hypothesis
	Evidence   []*replay.Evidence
	Review     *Review
	At         ledger.Ref
	// Log is the input that its paths are relative to.
	Log *producer.Log
	// Logged says that the session which promoted it is at hand.
	Logged bool

	// Refutation is the latest evidence against it, from a test within its scope.
	Refutation *replay.Evidence
	// Questions say why it is questioned, and Redefined which of its terms
	// have changed their meaning.
	Questions, Redefined []string
	Conflicts            []*Conflict
	// Repeats is the earlier fact that was promoted from the same hypothesis.
	Repeats *Fact

	run                  *replay.Run
	goalID, hypothesisID string
	definitions          payload.Object
	challenges, rechecks []payload.Object
	challengedAt         []int64
	boundedBy            []string
	records              []payload.Object
	onSheet              bool
}

// Review is a person's decision about a fact.
type Review struct {
	Retracted  bool
	Reason, By string
	At         ledger.Ref
}

// Retracted reports whether a person withdrew the fact.
func (f *Fact) Retracted() bool { return f.Review != nil && f.Review.Retracted }

// DefinedTerms returns the ids of the terms whose definitions the fact rests on.
func (f *Fact) DefinedTerms() []string {
	ids := make([]string, len(f.definitions))
	for i, field := range f.definitions {
		ids[i] = field.Key
	}
	return ids
}

// Receipt returns the digest that ClearAI last recorded for the fact's file.
func (f *Fact) Receipt() string { return f.run.Receipts["clear/knowledge/facts/"+f.ID+".json"] }

func newFact(o payload.Object, seal string, at ledger.Ref, l *producer.Log) *Fact {
	f := &Fact{
		ID: o.Text("id"), Text: o.Text("text"), Level: o.Text("level"), Listed: o.Texts("evidence"), At: at, Log: l,
		Scope: payload.ParseScope(o.Nested("scope_spec")), Assertions: payload.Assertions(o, seal),
		goalID: o.Text("goal"), hypothesisID: o.Text("hypothesis"), definitions: o.Nested("definitions"),
	}
	// Before scopes had a structure, "scope" held the condition of refutation.
	if !o.Has("scope_spec") && !o.Has("refute_when") {
		f.Notes.Add("refute-when", o.Text("scope"))
	} else {
		f.Notes.Add("refute-when", o.Text("refute_when"))
		f.Notes.Add("scope", cmp.Or(f.Scope.String(), o.Text("scope")))
	}
	f.Notes = append(f.Notes, o.Notes("about", "use")...)
	return f
}

func (b *Base) addFact(f *Fact) {
	b.facts[f.ID], b.Facts = append(b.facts[f.ID], f), append(b.Facts, f)
}

// gatherFacts takes each fact from its log or, failing that, from its file,
// and then applies what any session said about it.
func (b *Base) gatherFacts(mutations []replay.Mutation) {
	for _, m := range mutations {
		if m.Kind != "fact/promoted" {
			continue
		}
		f := newFact(m.Object, m.Seal, m.At, m.Log)
		f.run, f.Session, f.Logged = m.Run, m.At.Session, true
		// Ids are random and unchecked, so another text under one id is another fact.
		if !slices.ContainsFunc(b.facts[f.ID], func(g *Fact) bool { return g.Text == f.Text }) {
			b.addFact(f)
		}
	}
	filed := map[*Fact]*Review{}
	for _, file := range b.filesOfKind(payload.FileFact) {
		if o := b.open(file, "id", "text"); o != nil {
			f := b.readFact(file, o)
			filed[f] = reviewOnFile(file, o.Nested("review"))
		}
	}
	b.readFactSheets(filed)
	for _, m := range mutations {
		b.applyToFact(m, filed)
	}
	for f, review := range filed {
		if review != nil && (f.Review == nil || review.Retracted != f.Review.Retracted && review.time() > f.Review.time()) {
			f.Review = review
		}
	}
	slices.SortStableFunc(b.Facts, func(x, y *Fact) int { return cmp.Compare(x.At.Time, y.At.Time) })
	b.traceFacts()
}

func (b *Base) readFact(file File, o payload.Object) *Fact {
	f := b.Fact(o.Text("id"))
	if f == nil {
		f = newFact(o, file.Seal, file.dated(o.Int("at")), file.log)
		f.Session = o.Text("session")
		b.addFact(f)
	}
	f.rechecks, f.records = o.Objects("rechecks"), o.Objects("evidence_records")
	for _, c := range o.Objects("challenges") {
		f.challenge(c, cmp.Or(c.Int("at"), file.At.Time))
	}
	for _, boundary := range o.Objects("boundaries") {
		f.bound(boundary)
	}
	f.Notes.Set("calculation", o.Joined("calculation"))
	return f
}

func reviewOnFile(file File, o payload.Object) *Review {
	if o == nil {
		return nil
	}
	return newReview(o, file.dated(o.Int("at")))
}

func newReview(o payload.Object, at ledger.Ref) *Review {
	return &Review{Retracted: o.Text("decision") == replay.Retracted, Reason: o.Text("reason"), By: cmp.Or(o.Text("by"), "user"), At: at}
}

// time counts a review with no date, which a person wrote into the file, as the newest.
func (r *Review) time() int64 { return cmp.Or(r.At.Time, math.MaxInt64) }

func (b *Base) applyToFact(m replay.Mutation, filed map[*Fact]*Review) {
	all := b.facts[cmp.Or(m.Text("fact"), m.Text("value"))]
	if len(all) == 0 {
		return
	}
	f := all[len(all)-1]
	if i := slices.IndexFunc(all, func(f *Fact) bool { return f.run == m.Run }); i >= 0 {
		f = all[i]
	}
	switch m.Kind {
	case "fact/reviewed":
		f.Review = newReview(m.Object, m.At)
	case "gate/retract_fact", "gate/keep_fact":
		if earlier := filed[f]; f.Review == nil && (earlier == nil || earlier.time() >= m.At.Time) {
			f.Review = &Review{Retracted: m.Kind == "gate/retract_fact", Reason: m.Text("note"), By: "user", At: m.At}
		}
	case "fact/bounded":
		f.bound(m.Object)
	case "fact/questioned":
		f.challenge(m.Object, m.At.Time)
	}
}

// bound and challenge take a record once, though a log and the file both hold it.
func (f *Fact) bound(o payload.Object) {
	if by := o.Text("hypothesis"); by == "" || !slices.Contains(f.boundedBy, by) {
		f.boundedBy = append(f.boundedBy, by)
		f.Notes.Add("boundary", payload.Phrase(": ", o.Text("verdict"), o.Joined("reasons"), o.Text("basis")))
	}
}

func (f *Fact) challenge(o payload.Object, at int64) {
	i := slices.IndexFunc(f.challenges, func(c payload.Object) bool {
		return c.Text("hypothesis") == o.Text("hypothesis") && c.Text("basis") == o.Text("basis")
	})
	if i >= 0 {
		f.challengedAt[i] = max(f.challengedAt[i], at)
		return
	}
	f.challenges, f.challengedAt = append(f.challenges, o), append(f.challengedAt, at)
	f.Notes.Add("challenge", cmp.Or(o.Text("basis"), o.Text("hypothesis")))
}

// traceFacts ties each fact to its goal, its hypothesis and its evidence.
func (b *Base) traceFacts() {
	runOfGoal := map[string]*replay.Run{}
	for _, r := range append(slices.Clip(b.Runs), b.unlogged) {
		for _, g := range r.Goals {
			runOfGoal[g.ID] = r
		}
		for _, h := range r.Hypotheses {
			if f := b.Fact(h.Retests); f != nil && h.Retests != "" {
				f.Retests = append(f.Retests, h)
			}
		}
	}
	first := map[*replay.Hypothesis]*Fact{}
	for _, f := range b.Facts {
		f.run = cmp.Or(f.run, runOfGoal[f.goalID], b.unlogged)
		f.Goal = f.run.Goal(f.goalID)
		f.Sources = f.run.Sources(f.hypothesisID, f.Text)
		f.gatherEvidence()
		for _, h := range f.Sources {
			h.Promoted = true
			f.Goal = cmp.Or(f.Goal, h.Goal)
			if earlier := first[h]; earlier != nil && !earlier.Retracted() {
				f.Repeats = earlier
			} else {
				first[h] = f
			}
		}
	}
}

// gatherEvidence takes the evidence of the fact's own hypothesis. The list in
// the record serves only without one: up to 0.3 it names the whole session's.
func (f *Fact) gatherEvidence() {
	for _, o := range f.records {
		if f.run.EvidenceByID(o.Text("id")) == nil {
			e := replay.ParseEvidence(o, f.At)
			e.Goal = f.Goal
			f.run.AddEvidence(e, f.hypothesisID)
			f.Listed = producer.AppendNew(f.Listed, e.ID)
		}
	}
	for _, h := range f.Sources {
		for _, e := range h.Evidence {
			if !slices.Contains(f.Evidence, e) {
				f.Evidence = append(f.Evidence, e)
			}
		}
	}
	if len(f.Sources) == 0 {
		f.Evidence = f.run.Listed(f.Listed)
	}
	for _, h := range f.Retests {
		if !slices.Contains(f.boundedBy, h.ID) && !slices.Contains(f.Sources, h) {
			f.Evidence = append(f.Evidence, h.Evidence...)
		}
	}
}
