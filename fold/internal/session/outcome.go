package session

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"clearai/fold/internal/producer"
	"clearai/fold/internal/sourcepath"
	"clearai/fold/ledger"
	"clearai/ingest/event"
)

// Files gathers changes by path.
type Files struct {
	list  []ledger.FileChange
	index map[string]int
}

// Add notes that a call of the log changed a path.
func (f *Files) Add(l *producer.Log, c *Call, path string) {
	i, ok := f.index[path]
	if !ok {
		if f.index == nil {
			f.index = map[string]int{}
		}
		i = len(f.list)
		f.index[path] = len(f.list)
		f.list = append(f.list, ledger.FileChange{Path: path, Prose: sourcepath.IsProse(path), Inferred: true})
	}
	change := &f.list[i]
	change.Count++
	change.Inferred = change.Inferred && c.Action != event.ActionEdit
	if c.Pos.Time >= change.At.Time {
		change.At = l.Ref(c.Pos)
	}
}

// List returns the changes in the order of their paths.
func (f *Files) List() []ledger.FileChange {
	return slices.SortedFunc(slices.Values(f.list), func(a, b ledger.FileChange) int { return cmp.Compare(a.Path, b.Path) })
}

// attach gives each request what the log records about its turns.
func attach(l *producer.Log, s *ledger.Session, requests map[string]*request) {
	p := Of(l)
	asked := map[string]bool{} // calls whose refusal an approval already tells
	for _, n := range p.Notes {
		asked[n.Approval.Call] = true
	}
	for i := range p.Calls {
		c := &p.Calls[i]
		t := TurnOf(s, c.Pos.Line)
		if t == nil || requests[t.Task] == nil || !c.Own(l) {
			continue
		}
		r := requests[t.Task]
		for _, path := range c.Changes() {
			r.files.Add(l, c, path)
		}
		if c.denied() && !asked[c.ID] {
			r.Permissions = append(r.Permissions, ledger.Permission{
				Kind: "denial", Subject: c.subject(), Outcome: "denied", Reason: c.Code, At: l.Ref(c.End),
			})
		}
	}
	t := trail{log: l, approvals: map[string]approval{}}
	for _, n := range p.Notes {
		if r := requests[taskOfNote(s, n)]; r != nil && !l.Repeated[n.Pos.N] {
			t.add(r, n)
		}
	}
}

// taskOfNote returns the request that a note belongs to. A setting or a new
// goal between turns governs the turn that follows.
func taskOfNote(s *ledger.Session, n Note) string {
	t := TurnOf(s, n.Pos.Line)
	looksAhead := n.Kind == event.KindSetting || n.Kind == event.KindGoal && n.Name == "active"
	if t == nil || t.Task == "" || looksAhead && n.Pos.Line > t.LastLine {
		from, _ := slices.BinarySearchFunc(s.History, n.Pos.Line, func(t ledger.Turn, line int) int { return cmp.Compare(t.At.Line, line) })
		for _, next := range s.History[from:] {
			if next.Task != "" {
				return next.Task
			}
		}
	}
	if t == nil {
		return ""
	}
	return t.Task
}

// denied reports whether a person, a policy or the sandbox stopped the call.
func (c *Call) denied() bool {
	code := strings.ToLower(c.Code)
	return c.Outcome == event.Refused && slices.ContainsFunc([]string{"sandbox", "denied", "reject", "permission", "approval", "blocked"},
		func(word string) bool { return strings.Contains(code, word) })
}

// subject names what a call wanted to do.
func (c *Call) subject() string {
	if what := cmp.Or(producer.Title(c.Command, titleLength), strings.Join(c.Paths, ", ")); what != "" {
		return c.Tool + ": " + what
	}
	return c.Tool
}

// trail adds one log's notes to their requests.
type trail struct {
	log       *producer.Log
	approvals map[string]approval
}

// approval is where a request for permission waits for its answer.
type approval struct {
	request *request
	index   int
}

func (t *trail) add(r *request, n Note) {
	at := t.log.Ref(n.Pos)
	switch {
	case n.Kind == event.KindApproval:
		t.approval(r, n)
	case n.Kind == event.KindDelivery:
		for _, f := range n.Files {
			r.Deliverables = slices.DeleteFunc(r.Deliverables, func(d ledger.FileChange) bool { return d.Path == f.Path })
			r.Deliverables = append(r.Deliverables, ledger.FileChange{Path: f.Path, Note: f.Description, Prose: sourcepath.IsProse(f.Path), At: at})
		}
	case IsSubagent(t.log):
		// A sub-agent's own lists and settings are not the request's.
	case n.Kind == event.KindSetting:
		kind := "policy"
		if n.Name == event.SettingSandbox {
			kind = "sandbox"
		}
		r.Permissions = append(r.Permissions, ledger.Permission{Kind: kind, Subject: settingNames[n.Name], Outcome: n.Text, At: at})
	case n.Kind == event.KindGoal:
		r.setStep(ledger.Step{ID: n.ID, Plan: "goal", Title: n.Text, Status: n.Name, At: at}, n.ID)
	case n.Kind == event.KindTodos:
		r.setTodos(n.Todos, at)
	}
}

func (t *trail) approval(r *request, n Note) {
	if a, ok := t.approvals[n.ID]; ok && n.Approval.Outcome != "" {
		a.request.Permissions[a.index].Outcome = n.Approval.Outcome
		delete(t.approvals, n.ID)
		return
	}
	subject := n.Approval.Tool
	if n.Approval.Call != "" {
		for _, c := range slices.Backward(Of(t.log).Between(0, n.Pos.N)) {
			if c.ID == n.Approval.Call {
				subject = c.subject()
				break
			}
		}
	}
	t.approvals[n.ID] = approval{r, len(r.Permissions)}
	r.Permissions = append(r.Permissions, ledger.Permission{
		Kind: "approval", Subject: subject, Outcome: cmp.Or(n.Approval.Outcome, "unanswered"), Reason: n.Text, At: t.log.Ref(n.Pos),
	})
}

// setStep adds a step, or updates the one with the same plan and identity.
func (r *request) setStep(step ledger.Step, identity string) {
	i, ok := r.steps[step.Plan+"\x00"+identity]
	if !ok {
		r.steps[step.Plan+"\x00"+identity] = len(r.Steps)
		r.Steps = append(r.Steps, step)
		return
	}
	old := &r.Steps[i]
	old.Title = cmp.Or(step.Title, old.Title)
	if old.Status != step.Status {
		old.Status, old.At = step.Status, step.At
	}
}

// setTodos takes a new todo list. Items have no ids, so the text is the
// identity; an unfinished item that leaves the list is shown as dropped. An
// empty list only clears the host's display.
func (r *request) setTodos(todos []event.Todo, at ledger.Ref) {
	listed := map[string]bool{}
	for _, todo := range todos {
		listed[todo.Text] = true
		id := "todo-" + strconv.Itoa(len(r.Steps)+1)
		r.setStep(ledger.Step{ID: id, Plan: "todos", Title: todo.Text, Status: todo.Status, At: at}, todo.Text)
	}
	for i := range r.Steps {
		if s := &r.Steps[i]; len(todos) > 0 && s.Plan == "todos" && !listed[s.Title] && s.Status != "completed" && s.Status != "dropped" {
			s.Status, s.At = "dropped", at
		}
	}
}
