package page

import (
	"cmp"
	"slices"

	"clearai/fold/ledger"
	"clearai/render/internal/htmltext"
	"clearai/render/internal/view"
)

// thing is what a page may say about something else that it links to.
type thing struct {
	address, title string
	kind           string // a label's key
	status, level  string // for a claim, its standing
	scope          string
	lastCheck      ledger.LastCheck
	followUp       *ledger.FollowUp
}

// index holds the look-ups that the ledger does not.
type index struct {
	things map[string]*thing // by key
	// listed are the claims that lists show and count. A hypothesis that a fact
	// restates is not among them.
	listed []*ledger.Claim

	// By session id.
	sessionTasks    map[string][]*ledger.Task
	sessionClaims   map[string][]*ledger.Claim
	sessionFindings map[string][]*ledger.Finding
	sessionItems    map[string][]*ledger.Item // those with no task
	sessionCommits  map[string][]string
	children        map[string][]*ledger.Session

	// By key.
	taskClaims     map[string][]*ledger.Claim
	taskItems      map[string][]*ledger.Item
	taskCommits    map[string][]string
	findings       map[string][]*ledger.Finding // by subject
	claimConflicts map[string][]string
	claimItems     map[string][]string
	claimRows      map[string][]string
	itemParts      map[string][]*ledger.Item

	// changes holds the keys of the changes that a task's key, a session's id or a commit's hash is a part of.
	changes map[string][]string

	looseItems []*ledger.Item // with no task and no parent
	// linked marks the keys that something links to. Only such items get an anchor.
	linked map[string]bool
}

const titleWidth = 200

func newIndex(v *view.View) *index {
	listed := view.Filter(pointers(v.Claims), func(c *ledger.Claim) bool { return c.PromotedTo == "" })
	x := &index{
		listed: listed,
		things: make(map[string]*thing, len(v.Claims)+len(v.Tasks)+len(v.Evidence)),
		linked: map[string]bool{},

		sessionTasks:    groupBy(pointers(v.Tasks), func(t *ledger.Task) string { return t.Session }),
		sessionClaims:   groupBy(listed, func(c *ledger.Claim) string { return c.Session }),
		sessionFindings: groupBy(pointers(v.Findings), func(f *ledger.Finding) string { return f.At.Session }),
		children:        groupBy(pointers(v.Sessions), func(s *ledger.Session) string { return s.Parent }),
		taskClaims:      groupBy(pointers(v.Claims), func(c *ledger.Claim) string { return c.Task }),
		findings:        groupBy(pointers(v.Findings), func(f *ledger.Finding) string { return f.Subject }),
	}
	// What no session at hand recorded is kept under "".
	x.sessionTasks[""] = view.Filter(pointers(v.Tasks), func(t *ledger.Task) bool { return v.Session(t.Session) == nil })
	x.sessionClaims[""] = view.Filter(listed, func(c *ledger.Claim) bool { return v.Session(c.Session) == nil })
	x.addWork(v)
	x.addClaims(v)
	x.addHistory(v)
	x.addTerms(v)
	x.addItems(v)
	return x
}

// groupBy groups a list by a key, leaving out what has none.
func groupBy[T any](list []T, key func(T) string) map[string][]T {
	groups := map[string][]T{}
	for _, member := range list {
		if k := key(member); k != "" {
			groups[k] = append(groups[k], member)
		}
	}
	return groups
}

func (x *index) add(key string, t thing) {
	t.title = htmltext.Clip(t.title, titleWidth)
	if t.title == "" {
		t.title = key
	}
	x.things[key] = &t
}

func (x *index) noteLinks(details []ledger.Detail) {
	for _, d := range details {
		if d.Link != "" {
			x.linked[d.Link] = true
		}
	}
}

func (x *index) sessionThing(s *ledger.Session) *thing {
	if s == nil {
		return nil
	}
	return x.things[s.Key]
}

func (x *index) addWork(v *view.View) {
	for _, s := range pointers(v.Sessions) {
		x.add(s.Key, thing{address: view.SessionPage(s), title: v.SessionTitle(s), kind: "session"})
		x.noteLinks(s.Details)
	}
	for _, t := range pointers(v.Tasks) {
		x.add(t.Key, thing{address: v.Page(t.Key), title: cmp.Or(t.Title, t.ID), kind: "task-kind." + t.Kind, status: t.Status})
		x.noteLinks(t.Details)
		for _, step := range t.Steps {
			x.noteLinks(step.Details)
		}
	}
	for _, f := range v.Findings {
		x.linked[f.Subject] = true
	}
}

func (x *index) addClaims(v *view.View) {
	for _, c := range pointers(v.Claims) {
		address := v.Page(c.Key)
		kind := "claim-kind." + c.Kind
		if c.Inferred {
			kind = "claim.inferred-kind"
		}
		x.add(c.Key, thing{
			address: address, title: cmp.Or(c.Text, c.ID), kind: kind, status: string(c.Standing), level: c.Level,
			scope: c.Scope, lastCheck: c.LastCheck, followUp: c.FollowUp,
		})
		x.noteLinks(c.Details)
		for _, key := range c.Evidence {
			if e := v.EvidenceOf[key]; e != nil && x.things[key] == nil {
				x.add(key, thing{address: address + "#" + key, title: cmp.Or(e.Title, e.ID), kind: "evidence-kind." + e.Kind})
				x.noteLinks(e.Details)
			}
		}
	}
	x.claimConflicts = map[string][]string{}
	for _, c := range v.Conflicts {
		x.add(c.Key, thing{address: v.Page(c.Key), title: c.Title, kind: "conflict", status: c.Hint})
		for _, claim := range c.Claims {
			x.claimConflicts[claim] = append(x.claimConflicts[claim], c.Key)
		}
	}
	x.claimRows = map[string][]string{}
	for _, table := range v.TruthTables {
		x.add(table.Key, thing{address: view.SectionPage("truth") + "#" + table.Key, title: cmp.Or(table.Title, table.Source), kind: "nav.truth"})
		for _, row := range table.Rows {
			x.add(row.Key, thing{address: view.SectionPage("truth") + "#" + row.Key, title: cmp.Or(row.Title, row.ID), kind: "truth.row"})
			x.noteLinks(row.Details)
			for _, cite := range row.Cites {
				x.claimRows[cite.Claim] = append(x.claimRows[cite.Claim], row.Key)
			}
		}
	}
}

func (x *index) addHistory(v *view.View) {
	x.sessionCommits, x.taskCommits = map[string][]string{}, map[string][]string{}
	for _, c := range pointers(v.Commits) {
		subject := c.Subject
		if c.Unresolved {
			subject = "· " + v.T("commit.unresolved")
		}
		x.add(c.Key, thing{address: view.CommitPage(c), title: view.ShortHash(c.Hash) + " " + subject, kind: "commit"})
		// Claims and sessions name commits by hash.
		if x.things[c.Hash] == nil {
			x.things[c.Hash] = x.things[c.Key]
		}
		if c.Session != "" {
			x.sessionCommits[c.Session] = append(x.sessionCommits[c.Session], c.Key)
		}
		if c.Task != "" {
			x.taskCommits[c.Task] = append(x.taskCommits[c.Task], c.Key)
		}
	}
	x.changes = map[string][]string{}
	for _, r := range pointers(v.Reviews) {
		x.add(r.Key, thing{address: view.ReviewPage(r), title: v.ReviewTitle(r), kind: "review.change"})
		parts := slices.Concat(r.Tasks, r.Commits, []string{r.Head})
		for _, s := range r.Sessions {
			parts = append(parts, s.ID)
		}
		for _, part := range parts {
			if !slices.Contains(x.changes[part], r.Key) {
				x.changes[part] = append(x.changes[part], r.Key)
			}
		}
	}
	for _, r := range pointers(v.Releases) {
		x.add(r.Key, thing{address: view.ReleasePage(r), title: r.Tag, kind: "release"})
	}
}
