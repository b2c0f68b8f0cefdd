// Package replay goes through the mutations of ClearAI's sessions: goals, plans,
// audits, evidence and forks. Each mutation is folded by its own shape, since
// no record names its version and a session can span an upgrade.
package replay

import (
	"cmp"
	"slices"

	"clearai/fold/internal/plugins/clearai/internal/payload"
	"clearai/fold/internal/producer"
	"clearai/fold/ledger"
)

// Run is the state of a session together with the sessions forked from it,
// which go on with its goals under the same ids.
type Run struct {
	producer.Lang
	ID string

	Goals        []*Goal
	Hypotheses   []*Hypothesis
	Plans        []*Plan
	Observations []*Observation
	Audits       []*Audit
	Evidence     []*Evidence
	Anomalies    []*Anomaly
	Scouts       []*Scout
	Forks        []*Fork
	Commits      []Commit
	// Events are the records that change no state but are worth showing.
	Events []Event
	// Knowledge holds the records that outlive their session: those about
	// facts, lessons, vocabulary and entities.
	Knowledge []Mutation
	Breaches  []Breach
	// Integrity is the latest sync that listed the files that ClearAI distrusts.
	Integrity *Mutation
	// Receipts are the digests of the files that ClearAI wrote, by path.
	Receipts map[string]string

	era int
	// The log that is being replayed, and its current goal.
	log     *producer.Log
	part    *payload.Part
	current *Goal

	goals      map[string]*Goal
	hypotheses map[string]*Hypothesis
	plans      map[string]*Plan
	audits     map[string]*Audit
	evidence   map[string]*Evidence
	anomalies  map[string]*Anomaly
	scouts     map[string]*Scout
	forks      map[string]*Fork
	outages    map[string]bool
	releases   []Mutation
}

// Mutation is a decoded record and where it stands.
type Mutation struct {
	payload.Object
	Kind, Seal string
	At         ledger.Ref
	Log        *producer.Log
	Run        *Run
	n          int // its place in its log
}

// Event is a record that is only shown.
type Event struct {
	Kind, ID, Title, Text, Status string
	Open                          bool
	Notes                         payload.Notes
	Goal                          *Goal
	Hypotheses                    []string
	At                            ledger.Ref
}

// Breach is a broken invariant.
type Breach struct {
	Rule, Message string
	// About tells it from other breaches of its rule in the run.
	About string
	Goal  *Goal
	At    ledger.Ref
}

// The rules that a Breach can break.
const (
	RuleUnknownStep   = "unknown-step"
	RuleUnadmitted    = "unadmitted-step"
	RuleVoidAdvanced  = "void-step-advanced"
	RuleUndispatched  = "undispatched-result"
	RuleUnsupported   = "unsupported-fact"
	RuleSelfJudged    = "self-judged-evidence"
	RuleUnreleased    = "unreleased-evidence"
	RuleSelfWritten   = "self-written-evidence"
	RuleMissingRecord = "missing-records"
)

// NewRun returns a run with no records.
func NewRun(id string, lang producer.Lang) *Run {
	return &Run{
		Lang: lang, ID: id, Receipts: map[string]string{},
		goals: map[string]*Goal{}, hypotheses: map[string]*Hypothesis{}, plans: map[string]*Plan{},
		audits: map[string]*Audit{}, evidence: map[string]*Evidence{}, anomalies: map[string]*Anomaly{},
		scouts: map[string]*Scout{}, forks: map[string]*Fork{}, outages: map[string]bool{},
	}
}

// Replay folds the sessions of a workspace, oldest first.
func Replay(w *producer.Workspace, lang producer.Lang) []*Run {
	var ids []string
	families := map[string][]member{}
	for _, l := range w.Logs {
		if p := producer.PartOf[payload.Part](l); p != nil && len(p.Records)+len(p.Unrecorded) > 0 {
			id, depth := origin(l)
			if families[id] == nil {
				ids = append(ids, id)
			}
			families[id] = append(families[id], member{l, p, depth})
		}
	}
	runs := make([]*Run, len(ids))
	for i, id := range ids {
		family := families[id]
		slices.SortStableFunc(family, func(a, b member) int { return cmp.Compare(a.depth, b.depth) })
		runs[i] = NewRun(id, lang)
		seen := map[string]bool{}
		for j, m := range family {
			runs[i].replay(m, seen)
			for k := 0; j < len(family)-1 && k < len(m.part.Records); k++ {
				seen[payload.Parse(m.part.Records[k].JSON).Identity()] = true
			}
		}
	}
	return runs
}

type member struct {
	log   *producer.Log
	part  *payload.Part
	depth int
}

// origin returns the id of the session whose records a log goes on from, and
// how many forks lie between them.
func origin(l *producer.Log) (id string, depth int) {
	for {
		p := producer.PartOf[payload.Part](l)
		if p == nil || len(p.Records) == 0 || !p.Records[0].Inherited {
			return l.Header.ID, depth
		}
		depth++
		if l.Parent == nil {
			return cmp.Or(l.Header.Parent, l.Header.ID), depth
		}
		l = l.Parent
	}
}

// replay applies one log. An inherited record counts only when no log before
// it has shown that record, as when the parent is not at hand.
func (r *Run) replay(in member, seen map[string]bool) {
	r.log, r.part, r.current = in.log, in.part, nil
	for _, rec := range in.part.Records {
		m := Mutation{Object: payload.Parse(rec.JSON), Kind: rec.Kind, Seal: rec.Seal, At: in.log.Ref(rec.Pos), Log: in.log, Run: r, n: rec.Pos.N}
		if rec.Inherited && len(seen) > 0 && seen[m.Identity()] {
			if m.Kind == "goal/set" {
				r.current = r.goals[m.Text("id")]
			}
			continue
		}
		r.era = max(r.era, eraOf(m))
		r.apply(m)
		if r.current != nil && r.current.Status == Open {
			r.current.End = max(r.current.End, m.At.Time)
		}
	}
	if r.current != nil {
		r.current.waiting = in.part.Waiting
	}
	for _, call := range in.part.Unrecorded {
		r.breach(Mutation{At: in.log.Ref(call.Pos)}, RuleMissingRecord, in.log.Header.ID,
			r.Say("ClearAI's tool {0} was called from a code-mode program, so what it recorded is probably missing from the log.", call.Text))
	}
}

func (r *Run) apply(m Mutation) {
	if handle := handlers[m.Kind]; handle != nil {
		handle(r, m)
	} else if handle := forkHandlers[m.Kind]; handle != nil && r.forks[m.Text("fork")] != nil {
		handle(r.forks[m.Text("fork")], m)
	}
}

var handlers = map[string]func(*Run, Mutation){
	"goal/set":              (*Run).setGoal,
	"goal/closed":           (*Run).closeGoal,
	"criteria/revised":      (*Run).reviseCriteria,
	"hypothesis/superseded": (*Run).supersede,
	"level/skipped":         (*Run).skipLevels,
	"continuation/set":      (*Run).setContinuation,

	"plan/created":   (*Run).createPlan,
	"plan/confirmed": (*Run).confirmPlan,
	"plan/amended":   (*Run).amendPlan,
	"plan/refined":   (*Run).refineStep,
	"step/expected":  (*Run).expect,
	"plan/voided":    (*Run).voidStep,
	"step/advanced":  (*Run).advanceStep,
	"plan/closed":    (*Run).closePlan,
	"block/counted":  (*Run).countRefusal,
	"plan/blocked":   (*Run).blockPlan,
	"block/cleared":  (*Run).clearBlock,

	"observation/recorded": (*Run).observe,
	"admission/checked":    (*Run).admit,
	"evidence/recorded":    (*Run).recordEvidence,
	"human/released":       (*Run).release,
	"audit/dispatched":     (*Run).dispatchAudit,
	"audit/settled":        (*Run).settleAudit,
	"audit/reused":         (*Run).reuseAudit,
	"audit/notified":       (*Run).notifyAudit,
	"audit/copy":           (*Run).copyForAudit,
	"anomaly/opened":       (*Run).openAnomaly,
	"anomaly/resolved":     (*Run).resolveAnomaly,

	"fork/created":     (*Run).createFork,
	"scout/dispatched": (*Run).dispatchScout,
	"scout/settled":    (*Run).settleScout,
	"git/committed":    (*Run).commit,
	"git/snapshot":     (*Run).commit,
	"git/restored":     (*Run).restore,

	"host/inactive":      (*Run).noteOutage,
	"integrity/recorded": (*Run).noteReceipt,
	payload.KindSynced:   (*Run).sync,

	"fact/promoted":                 (*Run).promote,
	"fact/reviewed":                 (*Run).keep,
	"fact/bounded":                  (*Run).keep,
	"fact/questioned":               (*Run).keep,
	"lesson/recorded":               (*Run).keep,
	"ontology/term_added":           (*Run).keep,
	"ontology/predicate_added":      (*Run).keep,
	"ontology/term_revised":         (*Run).keep,
	"ontology/predicate_revised":    (*Run).keep,
	"ontology/term_deprecated":      (*Run).keep,
	"ontology/predicate_deprecated": (*Run).keep,
	"entity/registered":             (*Run).keep,
	"entity/asserted":               (*Run).keep,
	"gate/retract_fact":             (*Run).keep,
	"gate/keep_fact":                (*Run).keep,
	"gate/register_term":            (*Run).keep,
	"gate/register_predicate":       (*Run).keep,
	"gate/revise_term":              (*Run).keep,
	"gate/deprecate_entry":          (*Run).keep,
}

func (r *Run) keep(m Mutation) { r.Knowledge = append(r.Knowledge, m) }

func (r *Run) sync(m Mutation) {
	if m.Has("integrity") && !payload.InCopy(m.Log) {
		r.Integrity = &m
	}
}

func (r *Run) noteReceipt(m Mutation) {
	receipt := m.Nested("receipt")
	r.Receipts[payload.Clean(receipt.Text("path"))] = receipt.Text("digest")
}

func (r *Run) noteOutage(m Mutation) {
	if id := m.Text("id"); !r.outages[id] {
		r.outages[id] = true
		r.show(m, Event{Kind: "host-outage", ID: id, Title: r.Say("A host service was unavailable: {0}", m.Text("scope")), Text: m.Joined("detail")})
	}
}

func (r *Run) show(m Mutation, e Event) {
	e.At = m.At
	e.Goal = cmp.Or(e.Goal, r.current)
	r.Events = append(r.Events, e)
}

func (r *Run) breach(m Mutation, rule, about, message string) {
	r.Breaches = append(r.Breaches, Breach{Rule: rule, About: about, Message: message, Goal: r.current, At: m.At})
}

// Goal returns the goal with an id, or nil.
func (r *Run) Goal(id string) *Goal { return r.goals[id] }

// Hypothesis returns the hypothesis with an id, or nil.
func (r *Run) Hypothesis(id string) *Hypothesis { return r.hypotheses[id] }

// EvidenceByID returns the evidence with an id, or nil.
func (r *Run) EvidenceByID(id string) *Evidence { return r.evidence[id] }
