package knowledge

import (
	"cmp"
	"slices"

	"clearai/fold/internal/plugins/clearai/internal/payload"
	"clearai/fold/internal/plugins/clearai/internal/replay"
	"clearai/fold/ledger"
)

// Entry is a lesson, a negative or a calculation.
type Entry struct {
	Kind, ID, Text, Status string
	// Open marks a negative that still stands against what it touches.
	Open       bool
	Notes      payload.Notes
	Goal       *replay.Goal
	Hypothesis *replay.Hypothesis
	Facts      []*Fact
	Session    string
	At         ledger.Ref

	scope   payload.Scope
	targets []string
}

func (b *Base) gatherEntries(mutations []replay.Mutation) {
	goals := map[string]*replay.Goal{}
	for _, r := range append(slices.Clip(b.Runs), b.unlogged) {
		for _, g := range r.Goals {
			goals[g.ID] = g
		}
	}
	lessons := map[string]*Entry{}
	for _, m := range mutations {
		if id := m.Text("id"); m.Kind == "lesson/recorded" && lessons[id] == nil {
			lessons[id] = &Entry{Goal: m.Run.Goal(m.Text("goal")), Session: m.At.Session, At: m.At}
			lessons[id].setLesson(m.Object)
			b.Entries = append(b.Entries, lessons[id])
		}
	}
	for _, f := range b.filesOfKind(payload.FileLesson) {
		if o := b.open(f, "id", "text"); o != nil {
			id := o.Text("id")
			if lessons[id] == nil {
				lessons[id] = &Entry{Goal: goals[o.Text("goal")], Session: o.Text("session"), At: f.dated(o.Int("at"))}
				b.Entries = append(b.Entries, lessons[id])
			}
			lessons[id].setLesson(o)
		}
	}
	for _, f := range b.filesOfKind(payload.FileNegative) {
		if o := b.open(f, "id", "statement"); o != nil {
			b.addNegative(f, o, goals[o.Nested("source").Text("goal")])
		}
	}
	for _, f := range b.filesOfKind(payload.FileCalculation) {
		if o := b.open(f); o != nil {
			b.Entries = append(b.Entries, &Entry{Kind: "calculation", ID: f.ID, Text: cmp.Or(o.Text("label"), f.ID), At: f.At,
				Notes: o.Notes("command", "inputs", "output", "baseline", "tolerance")})
		}
	}
}

func (e *Entry) setLesson(o payload.Object) {
	e.Kind = "lesson"
	e.ID = o.Text("id")
	e.Text = o.Text("text")
	e.Status = "active"
	if o.Text("status") == replay.Retracted {
		e.Status = replay.Retracted
	}
	e.Notes = o.Notes("kind", "about", "boundary", "evidence", "basis")
	e.Notes.Add("scope", payload.ParseScope(o.Nested("scope_spec")).String())
}

func (b *Base) addNegative(f File, o payload.Object, g *replay.Goal) {
	source := o.Nested("source")
	n := &Entry{
		Kind: "negative", ID: o.Text("id"), Text: o.Text("statement"), Status: cmp.Or(o.Text("status"), o.Text("kind"), "unresolved"),
		Goal: g, Session: source.Text("session"), At: f.dated(o.Int("at")),
		Notes: o.Notes("kind", "about", "strength", "resolution"), scope: payload.ParseScope(o.Nested("scope")), targets: o.Texts("touches"),
	}
	if o.Nested("review").Text("decision") == replay.Retracted {
		n.Status = replay.Retracted
	}
	n.Open = n.Status == "unresolved" || n.Status == "defect" || n.Status == "escalated"
	n.Notes.Add("scope", n.scope.String())
	if len(n.targets) == 0 && source.Text("anomaly") != "" {
		n.targets = o.Texts("about")
	}
	for _, id := range n.targets {
		if fact := b.Fact(id); fact != nil {
			n.Facts = append(n.Facts, fact)
		}
	}
	if g != nil {
		if i := slices.IndexFunc(g.Proposals, func(h *replay.Hypothesis) bool { return h.ID == source.Text("hypothesis") }); i >= 0 {
			n.Hypothesis = g.Proposals[i]
		}
	}
	b.Entries = append(b.Entries, n)
}
