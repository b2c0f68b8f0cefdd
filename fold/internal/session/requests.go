package session

import (
	"cmp"
	"slices"
	"sort"
	"strconv"

	"clearai/fold/internal/producer"
	"clearai/fold/ledger"
	"clearai/ingest/event"
)

// request is a task under construction.
type request struct {
	ledger.Task
	turns, followUps int
	files            Files
	steps            map[string]int // by kind and id or text
}

// addRequests adds the workspace's requests and ties each turn to its own.
func addRequests(b *producer.Builder, w *producer.Workspace, sessions map[string]*ledger.Session) {
	byKey := map[string]*request{}
	var all []*request
	var visit func(l *producer.Log)
	visit = func(l *producer.Log) {
		s := sessions[l.Key]
		if IsSubagent(l) {
			serveParent(l, s, sessions)
		} else {
			for _, r := range splitRequests(b, l, s) {
				byKey[r.Key] = r
				all = append(all, r)
			}
		}
		attach(l, s, byKey)
		for _, child := range l.Children {
			if child.Workspace == w && IsSubagent(child) {
				visit(child)
			}
		}
	}
	for _, l := range w.Logs {
		if l.IsSession() && (l.Parent == nil || !IsSubagent(l)) {
			visit(l)
		}
	}
	for _, r := range all {
		r.Files = r.files.List()
		slices.SortStableFunc(r.Permissions, func(a, b ledger.Permission) int { return cmp.Compare(a.At.Time, b.At.Time) })
		r.Details = append(r.Details, ledger.Detail{Name: "turns", Value: strconv.Itoa(r.turns)})
		if r.followUps > 0 {
			r.Details = append(r.Details, ledger.Detail{Name: "follow-ups", Value: strconv.Itoa(r.followUps)})
		}
		b.Tasks = append(b.Tasks, r.Task)
	}
}

// splitRequests divides a session's turns among requests.
func splitRequests(b *producer.Builder, l *producer.Log, s *ledger.Session) []*request {
	var requests []*request
	var current *request
	var previous *Turn
	for i, t := range OwnTurns(l) {
		if current != nil && current.Status == "withdrawn" && !t.Withdrawn {
			current = lastStanding(requests)
		}
		if p, ok := opening(l, t, previous, current != nil); ok {
			current = &request{steps: map[string]int{}, Task: ledger.Task{
				Key: b.Key(l.Workspace, "task", s.History[i].Key), ID: cmp.Or(p.ID, "turn-"+strconv.Itoa(t.Number)),
				Kind: ledger.TaskRequest, Session: s.ID, Workspace: s.Workspace,
				Title: cmp.Or(p.Title, b.Say("Turn {0}", t.Number)), Text: p.Text, Steps: []ledger.Step{}, At: l.Ref(p.Pos),
			}}
			requests = append(requests, current)
		}
		if current != nil && !t.isAside() {
			current.extend(l, t)
			s.History[i].Task = current.Key
		}
		previous = t
	}
	return requests
}

func lastStanding(requests []*request) *request {
	for _, r := range slices.Backward(requests) {
		if r.Status != "withdrawn" {
			return r
		}
	}
	return nil
}

// isAside reports whether the turn is only a greeting or a command to the host.
func (t *Turn) isAside() bool {
	return t.Calls == 0 && len(t.Prompts) > 0 &&
		!slices.ContainsFunc(t.Prompts, func(p Prompt) bool { return p.Intent != Greeting && p.Intent != Control })
}

// opening returns the prompt with which a turn begins a new request, if it does.
func opening(l *producer.Log, t, previous *Turn, canJoin bool) (Prompt, bool) {
	for i, p := range t.Prompts {
		// What a person types while the agent works steers the work in hand.
		if steers := i > 0 && len(Of(l).Between(t.Pos.N, p.Pos.N)) > 0; steers && canJoin {
			break
		}
		answers := canJoin && previous != nil && previous.Asks
		switch {
		case p.Intent == Request, p.Intent == Brief && !answers, p.Intent == Complaint && !canJoin:
			return p, true
		case p.Intent == Control && t.Calls > 0, p.Intent == FollowUp && !canJoin && t.Calls > 0:
			return p, true
		}
	}
	if canJoin || t.Calls == 0 {
		return Prompt{}, false
	}
	// A goal that was set by a command runs turns that no prompt starts.
	for _, n := range Of(l).Notes {
		if n.Kind == event.KindGoal && n.Text != "" && n.Pos.N <= t.Last.N {
			return Prompt{Pos: n.Pos, ID: n.ID, Text: n.Text, Title: TitleOf(n.Text)}, true
		}
	}
	return Prompt{}, false
}

// extend adds a turn to the request.
func (r *request) extend(l *producer.Log, t *Turn) {
	r.turns++
	for _, p := range t.Prompts {
		if p.Pos.Line != r.At.Line && p.Intent != Relayed {
			r.followUps++
		}
	}
	r.End = max(r.End, t.Last.Time)
	if t.Withdrawn {
		r.Status = cmp.Or(r.Status, "withdrawn")
		return
	}
	r.Status = cmp.Or(t.Ended, "open")
	if t.AnswerAt.N != 0 {
		r.Result = t.Answer
		r.ResultAt = l.Ref(t.AnswerAt)
	}
}

// serveParent ties a sub-agent's turns to the requests that its parent was working on.
func serveParent(l *producer.Log, s *ledger.Session, sessions map[string]*ledger.Session) {
	if l.Parent == nil {
		return
	}
	parent := sessions[l.Parent.Key]
	for i := range s.History {
		turn := &s.History[i]
		var at *ledger.Turn
		if s.StartedAt.Line != 0 && (i == 0 || turn.At.Time == 0) {
			at = TurnOf(parent, s.StartedAt.Line)
		} else if j := sort.Search(len(parent.History), func(j int) bool { return parent.History[j].At.Time > turn.At.Time }); j > 0 {
			at = &parent.History[j-1]
		}
		if at != nil {
			turn.Task = at.Task
		}
	}
}
