package verification

import (
	"slices"

	"clearai/fold/ledger"
	"clearai/render/internal/view"
)

// scope is the part of the ledger that one record covers, in the ledger's order.
type scope struct {
	sessions    []*ledger.Session
	tasks       []*ledger.Task
	claims      []*ledger.Claim
	conflicts   []*ledger.Conflict
	items       []*ledger.Item
	findings    []*ledger.Finding
	commits     []*ledger.Commit
	diagnostics []*ledger.Diagnostic
	// claimsOf holds the claims by task, and under "" those of none.
	claimsOf map[string][]*ledger.Claim
	// Only the project has promises and changes.
	rows      []*ledger.Row
	reviews   []*ledger.Review
	isProject bool
}

// index holds every record's scope, made in one pass over the ledger.
type index struct {
	view      *view.View
	all       scope
	bySession map[*ledger.Session]*scope
	digests   map[string]string // of the inputs, by source
}

// covering returns the scopes that hold something from these sessions: the
// project's, their own, and those of the sessions whose sub-agents they are.
func (x *index) covering(sessions ...*ledger.Session) []*scope {
	scopes := []*scope{&x.all}
	for _, s := range sessions {
		for s != nil && !slices.Contains(scopes, x.bySession[s]) {
			scopes = append(scopes, x.bySession[s])
			if s.Origin != "subagent" {
				break
			}
			s = x.view.Session(s.Parent)
		}
	}
	return scopes
}

// spread adds each item of a list to the scopes that cover its sessions.
func spread[T any](x *index, list []T, field func(*scope) *[]*T, sessions func(*T) []*ledger.Session) {
	for i := range list {
		for _, sc := range x.covering(sessions(&list[i])...) {
			*field(sc) = append(*field(sc), &list[i])
		}
	}
}

func newIndex(v *view.View) *index {
	x := &index{view: v, all: scope{isProject: true}, bySession: map[*ledger.Session]*scope{}, digests: map[string]string{}}
	for i := range v.Sessions {
		x.bySession[&v.Sessions[i]] = &scope{}
	}
	of := func(id string, at ledger.Ref) []*ledger.Session {
		return []*ledger.Session{v.Session(id), v.SessionAt(at)}
	}
	spread(x, v.Sessions, func(s *scope) *[]*ledger.Session { return &s.sessions },
		func(s *ledger.Session) []*ledger.Session { return []*ledger.Session{s} })
	spread(x, v.Tasks, func(s *scope) *[]*ledger.Task { return &s.tasks },
		func(t *ledger.Task) []*ledger.Session { return of(t.Session, t.At) })
	spread(x, v.Claims, func(s *scope) *[]*ledger.Claim { return &s.claims },
		func(c *ledger.Claim) []*ledger.Session { return of(c.Session, c.At) })
	spread(x, v.Items, func(s *scope) *[]*ledger.Item { return &s.items },
		func(i *ledger.Item) []*ledger.Session { return of(i.Session, i.At) })
	spread(x, v.Findings, func(s *scope) *[]*ledger.Finding { return &s.findings },
		func(f *ledger.Finding) []*ledger.Session { return of(f.At.Session, f.At) })
	spread(x, v.Commits, func(s *scope) *[]*ledger.Commit { return &s.commits },
		func(c *ledger.Commit) []*ledger.Session { return of(c.Session, c.At) })
	spread(x, v.Diagnostics, func(s *scope) *[]*ledger.Diagnostic { return &s.diagnostics },
		func(d *ledger.Diagnostic) []*ledger.Session { return of("", ledger.Ref{Source: d.Source}) })
	spread(x, v.Conflicts, func(s *scope) *[]*ledger.Conflict { return &s.conflicts },
		func(c *ledger.Conflict) (sessions []*ledger.Session) {
			for _, key := range c.Claims {
				if claim := v.ClaimOf[key]; claim != nil {
					sessions = append(sessions, of(claim.Session, claim.At)...)
				}
			}
			return sessions
		})
	for _, sc := range x.bySession {
		sc.groupClaims(v)
	}
	x.all.groupClaims(v)
	x.addProject()
	return x
}

// groupClaims files the claims under their tasks, and adds the tasks that began
// in another session. A hypothesis that became a fact is left to the fact.
func (sc *scope) groupClaims(v *view.View) {
	sc.claims = slices.DeleteFunc(sc.claims, func(c *ledger.Claim) bool { return c.PromotedTo != "" })
	sc.claimsOf = map[string][]*ledger.Claim{}
	for _, t := range sc.tasks {
		sc.claimsOf[t.Key] = nil
	}
	for _, c := range sc.claims {
		key := ""
		if t := v.TaskOf[c.Task]; t != nil {
			key = t.Key
			if _, listed := sc.claimsOf[key]; !listed {
				sc.tasks = append(sc.tasks, t)
			}
		}
		sc.claimsOf[key] = append(sc.claimsOf[key], c)
	}
}

func (x *index) addProject() {
	v := x.view
	for _, in := range v.Inputs {
		x.digests[in.Source] = in.SHA256
	}
	for _, table := range v.TruthTables {
		for i := range table.Rows {
			x.all.rows = append(x.all.rows, &table.Rows[i])
		}
	}
	for i := range v.Reviews {
		// A change with no source has nothing to verify, and may be the commit of this record.
		if v.Reviews[i].Verdict != ledger.VerdictNoSource {
			x.all.reviews = append(x.all.reviews, &v.Reviews[i])
		}
	}
}
