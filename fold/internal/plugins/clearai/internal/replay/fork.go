package replay

import (
	"cmp"
	"slices"

	"clearai/fold/internal/plugins/clearai/internal/payload"
	"clearai/fold/ledger"
)

// Orphaned is the phase of a fork that is undecided while its step is void.
const Orphaned = "orphaned"

const exploring = "exploring"

// Fork splits a step into competing worldlines.
type Fork struct {
	ID, Question, StepID string
	Branches             []*Branch
	Notes                payload.Notes
	// Provisional marks a merge that still waits for a person.
	Provisional bool
	Goal        *Goal
	At          ledger.Ref

	step               *Step
	settled, abandoned bool
}

// Branch is one worldline of a fork.
type Branch struct {
	ID, Label, Approach, Child string
	Notes                      payload.Notes
	At                         ledger.Ref

	status          string
	running, failed bool
}

// Scout is a read-only investigation by a sub-agent.
type Scout struct {
	ID, Trigger, Child, Conclusion, Status string
	Notes                                  payload.Notes
	Goal                                   *Goal
	At                                     ledger.Ref
}

// Commit is a commit that a log names.
type Commit struct {
	Hash, Role, Step string
	Turn             int
	Goal             *Goal
	At               ledger.Ref
}

func (r *Run) createFork(m Mutation) {
	s := r.step(m)
	taken := func(f *Fork) bool { return f.ID == m.Text("id") || f.StepID == m.Text("step") && f.step == s }
	if slices.ContainsFunc(r.Forks, taken) {
		return
	}
	f := &Fork{ID: m.Text("id"), Question: m.Text("question"), StepID: m.Text("step"), Goal: r.goalOf(s, m), At: m.At, step: s}
	by := m.Nested("decide_by")
	f.Notes.Add("step", f.StepID)
	f.Notes.Add("decided-by", payload.Phrase(" ", by.Text("direction"), by.Text("metric")))
	for _, o := range m.Objects("options") {
		f.Branches = append(f.Branches, &Branch{
			ID: o.Text("id"), Label: cmp.Or(o.Text("label"), o.Text("id")), Approach: o.Text("approach"),
			Notes: o.Notes("done_criteria", "artifacts", "level"), At: m.At, status: exploring,
		})
	}
	r.forks[f.ID] = f
	r.Forks = append(r.Forks, f)
}

// branch returns a throwaway for an unknown id, so that such a record changes nothing.
func (f *Fork) branch(id string) *Branch {
	if i := slices.IndexFunc(f.Branches, func(b *Branch) bool { return b.ID == id }); i >= 0 {
		return f.Branches[i]
	}
	return &Branch{Label: id}
}

// say sets a note to a branch's label followed by some of the mutation's fields.
func (f *Fork) say(name string, m Mutation, branchKey string, keys ...string) {
	parts := []string{f.branch(m.Text(branchKey)).Label}
	for _, d := range m.Notes(keys...) {
		if d.Value != "false" {
			parts = append(parts, d.Name+": "+d.Value)
		}
	}
	f.Notes.Set(name, cmp.Or(payload.Phrase("; ", parts...), "yes"))
}

var forkHandlers = map[string]func(*Fork, Mutation){
	"worldline/prepared": func(f *Fork, m Mutation) {
		f.Notes.Set("isolation", payload.Phrase(": ", m.Text("tier"), m.Text("reason")))
		for _, o := range m.Objects("branches") {
			f.branch(o.Text("id")).Notes.Set("git-branch", o.Text("branch"))
		}
	},
	"worldline/executing": func(f *Fork, m Mutation) {
		b := f.branch(m.Text("branch"))
		b.Child = m.Text("child")
		b.running = true
		b.failed = false
	},
	"worldline/executed": func(f *Fork, m Mutation) {
		b := f.branch(m.Text("branch"))
		b.Child = cmp.Or(b.Child, m.Text("child"))
		b.running = false
		b.failed = !m.Bool("ok")
		b.Notes.Set("conclusion", m.Text("conclusion"))
		b.Notes.Set("note", m.Text("note"))
	},
	"branch/delivered": func(f *Fork, m Mutation) {
		b := f.branch(m.Text("branch"))
		b.At = m.At
		if b.status == exploring {
			b.status = "evaluated"
		}
		b.Notes.Merge(m.Notes("reading", "validity", "verdict", "basis", "evaluator"))
	},
	"worldline/removed": func(f *Fork, m Mutation) { f.branch(m.Text("branch")).Notes.Set("working-copy", "removed") },

	"fork/recommended":            func(f *Fork, m Mutation) { f.say("recommended", m, "branch", "margin", "provisional", "by") },
	"fork/arbitration_dispatched": func(f *Fork, m Mutation) { f.Notes.Set("arbiter", m.Text("arbiter_session")) },
	"fork/arbitrated":             func(f *Fork, m Mutation) { f.say("arbiter-opinion", m, "winner", "confidence", "reason") },
	"fork/undecidable":            func(f *Fork, m Mutation) { f.say("undecidable", m, "", "code", "reason", "readings") },
	"fork/converged":              (*Fork).converge,
	"fork/merged":                 (*Fork).merge,
	"fork/merge_conflict":         func(f *Fork, m Mutation) { f.say("merge-conflict", m, "branch", "detail") },
	"fork/merge_skipped":          func(f *Fork, m Mutation) { f.say("merge-skipped", m, "branch", "reason") },
	"fork/abandoned": func(f *Fork, m Mutation) {
		f.abandoned = true
		f.Notes.Set("reason", m.Text("reason"))
	},

	"gate/adopt_branch": func(f *Fork, m Mutation) {
		f.Notes.Set("decision", payload.Phrase(m.Run.Mark(": "), m.Run.Say("A person chose {0}", f.branch(m.Text("branch")).Label), m.Text("note")))
	},
	"gate/abandon_fork": func(f *Fork, m Mutation) {
		f.Notes.Set("decision", payload.Phrase(m.Run.Mark(": "), m.Run.Say("A person chose to abandon it"), m.Text("note")))
	},
	"gate/confirm_provisional": func(f *Fork, _ Mutation) {
		if f.Provisional {
			f.Provisional = false
			f.Notes.Set("confirmed-by", "user")
		}
	},
}

func (f *Fork) converge(m Mutation) {
	f.settled = true
	f.Notes.Set("undecidable", "")
	f.say("winner", m, "winner", "margin", "tie")
	for _, b := range f.Branches {
		switch {
		case b.status == "adopted" || b.status == "pruned":
		case b.ID == m.Text("winner"):
			b.status = "adopted"
		default:
			b.status = "pruned"
		}
	}
}

func (f *Fork) merge(m Mutation) {
	f.Provisional = m.Bool("provisional")
	f.Notes.Set("merge-conflict", "")
	f.say("merged", m, "branch", "commit", "by", "provisional", "decision_note")
	m.Run.addCommit(m, m.Text("snapshot_commit"), "snapshot", f.StepID, f.Goal)
	m.Run.addCommit(m, m.Text("commit"), "merge", f.StepID, f.Goal)
}

// Phase says how far the fork has come.
func (f *Fork) Phase() string {
	switch {
	case f.abandoned:
		return "abandoned"
	case f.settled:
		return "settled"
	case f.step != nil && f.step.Status == Void:
		return Orphaned
	case slices.ContainsFunc(f.Branches, func(b *Branch) bool { return b.status == exploring }):
		return exploring
	}
	return "deciding"
}

// Ended reports whether the fork was settled or abandoned.
func (f *Fork) Ended() bool { return f.settled || f.abandoned }

// Status returns a branch's status. The executor of an unreturned one had not
// reported when the fork ended.
func (f *Fork) Status(b *Branch) (status string, unreturned bool) {
	if b.status == exploring && b.failed {
		return "failed", false
	}
	return b.status, b.running && f.Ended()
}

func (r *Run) dispatchScout(m Mutation) {
	step := r.declared(m, r.Say("A scout"))
	if r.scouts[m.Text("id")] == nil {
		s := &Scout{ID: m.Text("id"), Trigger: m.Joined("trigger"), Child: m.Text("child"), Status: Pending,
			Notes: m.Notes("step"), Goal: r.goalOf(step, m), At: m.At}
		r.scouts[s.ID] = s
		r.Scouts = append(r.Scouts, s)
	}
}

func (r *Run) settleScout(m Mutation) {
	s := r.scouts[m.Text("id")]
	if s == nil {
		r.breach(m, RuleUndispatched, m.Text("id"), r.Say("A scout reported on {0} that had never been dispatched.", r.Subject(m.Text("step"))))
		return
	}
	s.Conclusion = m.Text("conclusion")
	s.At = m.At
	s.Notes.Set("note", m.Text("note"))
	switch m.Text("note") {
	case "":
		s.Status = "reported"
	case "失联":
		s.Status = Lost
	default:
		s.Status = "ended"
	}
}

func (r *Run) commit(m Mutation) {
	role := "delivery"
	if m.Kind == "git/snapshot" {
		role = "snapshot"
	}
	r.addCommit(m, m.Text("commit"), role, m.Text("step"), r.goalOf(r.step(m), m))
}

func (r *Run) addCommit(m Mutation, hash, role, step string, g *Goal) {
	if hash != "" {
		r.Commits = append(r.Commits, Commit{Hash: hash, Role: role, Step: step, Turn: int(m.Int("turn")), Goal: g, At: m.At})
	}
}

func (r *Run) restore(m Mutation) {
	r.addCommit(m, m.Text("commit"), "", "", r.current)
	r.show(m, Event{Kind: "restore", ID: m.Text("path"), Title: payload.Phrase(r.Mark(": "), r.Say("Restored from history"), m.Text("path")),
		Text: m.Text("reason"), Notes: m.Notes("from", "commit")})
}
