package session

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"clearai/fold/internal/producer"
	"clearai/fold/ledger"
	"clearai/ingest/event"
	"clearai/ingest/projectinfo"
)

// Producer adds the sessions, the requests and the activity. It joins first.
var Producer = producer.Producer{
	Name: "session",
	Rules: []ledger.Rule{{
		Name: "uncertain-counts", Severity: ledger.Note,
		Summary: "A fork's parent is not among the inputs and its log does not mark what it copied, so its figures may include the parent's work.",
		Advice:  "Add the parent session's log to the inputs, or read the fork's figures as an upper bound.",
	}},
	Sealer:   newSealer,
	Observer: newObserver,
	Ask:      ask,
	Join:     join,
}

func ask(project *producer.Workspace, q *projectinfo.Questions) {
	for _, l := range project.Logs {
		calls := Of(l).Calls
		for i := range calls {
			if calls[i].Own(l) {
				q.Commits = append(q.Commits, calls[i].Commits...)
			}
		}
	}
}

func join(b *producer.Builder) {
	all := newActivity()
	repeats := copiesIn(b.Spaces)
	days := &calendar{zone: cmp.Or(b.Options.Zone, time.UTC), days: map[string]*ledger.Day{}}
	for _, w := range b.Spaces {
		for _, l := range w.Logs {
			if !l.IsSession() {
				continue
			}
			s := describe(b, l)
			count(l, &s.Counts, &b.Activity.Totals, days, repeats)
			own := newActivity()
			own.add(l)
			all.add(l)
			s.Activity = own.result()
			noteUncertain(b, l, &s)
			b.Sessions = append(b.Sessions, s)
		}
	}
	totals := b.Activity.Totals
	b.Activity = all.result()
	b.Activity.Totals = totals
	b.Activity.Days = days.result()

	sessions := Index(b)
	for _, w := range b.Spaces {
		addRequests(b, w, sessions)
		for _, l := range w.Logs {
			if l.IsSession() {
				addCommits(l, sessions[l.Key])
			}
		}
	}
}

// describe returns the session of a log, without its counts.
func describe(b *producer.Builder, l *producer.Log) ledger.Session {
	h := l.Header
	p := Of(l)
	s := ledger.Session{
		Key: l.Key, ID: h.ID, Parent: h.Parent, Origin: h.Origin, Agent: h.Agent, Source: l.Source,
		Workspace: l.Workspace.Key, Start: cmp.Or(l.Start, h.Created), End: cmp.Or(l.End, h.Created),
		Format: h.Format, Version: h.Version, Models: append([]string{}, p.Models...), Dir: h.Dir, Branch: h.Branch,
		Commits: []string{}, Saved: h.Saved != nil, From: l.From, Unknown: p.Unknown,
		Title: title(l), History: history(b, l), Repeated: repeatedLines(l),
		Details: append(producer.Details("preset", h.Preset, "started-at-commit", h.Commit), p.Settings...),
	}
	if n := len(s.History); n > 0 {
		s.Ended = s.History[n-1].Ended
	}
	if pos, ok := StartedAt(l); ok {
		s.StartedAt = l.Parent.Ref(pos)
	}
	return s
}

// repeatedIn reports whether another log counts the whole of the turn.
func (t *Turn) repeatedIn(l *producer.Log) bool {
	if len(l.Repeated) == 0 {
		return false
	}
	began := l.Repeated[t.Pos.N] || len(t.Prompts) > 0 && l.Repeated[t.Prompts[0].Pos.N]
	// A saved parent lacks its notes on the way, so a message that no other log
	// has is the fork's own only if the fork paid for a response.
	paid := func(u Usage) bool { return u.N > t.Pos.N && u.N <= t.Last.N && !l.Repeated[u.N] }
	if !began || t.AnswerAt.N != 0 && !l.Repeated[t.AnswerAt.N] && slices.ContainsFunc(Of(l).Usages, paid) {
		return false
	}
	return !slices.ContainsFunc(Of(l).Between(t.Pos.N, t.Last.N), func(c Call) bool { return c.Own(l) })
}

// Between returns the calls made from the place first of the stream to last.
func (p *Part) Between(first, last int) []Call {
	at := func(c Call, n int) int { return cmp.Compare(c.Pos.N, n) }
	i, _ := slices.BinarySearchFunc(p.Calls, first, at)
	j, _ := slices.BinarySearchFunc(p.Calls, last+1, at)
	return p.Calls[i:max(i, j)]
}

// OwnTurns returns the turns that the log's History lists, in the same order.
func OwnTurns(l *producer.Log) []*Turn {
	var turns []*Turn
	p := Of(l)
	for i := range p.Turns {
		if t := &p.Turns[i]; !t.repeatedIn(l) {
			turns = append(turns, t)
		}
	}
	return turns
}

func history(b *producer.Builder, l *producer.Log) []ledger.Turn {
	turns := []ledger.Turn{}
	uses := map[int]int{} // a rewound log can use a number twice
	for _, t := range OwnTurns(l) {
		uses[t.Number]++
		turn := ledger.Turn{
			Key:    b.Key(l.Workspace, "turn", l.Key, strconv.Itoa(t.Number), strconv.Itoa(uses[t.Number])),
			Number: t.Number, Answer: producer.Excerpt(t.Answer, historyLength), Ended: cmp.Or(t.Ended, "open"),
			Withdrawn: t.Withdrawn, At: l.Ref(t.Pos), LastLine: t.Last.Line, End: t.Last.Time,
		}
		if len(t.Prompts) > 0 {
			turn.Prompt = producer.Excerpt(t.Prompts[len(t.Prompts)-1].Text, historyLength)
			if first := t.Prompts[0]; first.Intent != Control {
				turn.Prompt = producer.Excerpt(first.Text, historyLength)
			}
		}
		turns = append(turns, turn)
	}
	return turns
}

// count adds the log's own ticks and tokens to its session, the project and their days.
func count(l *producer.Log, session, project *ledger.Counts, days *calendar, repeats copies) {
	p := Of(l)
	for _, t := range p.Ticks {
		if !l.Repeated[t.N] {
			t.addTo(session)
			t.addTo(project)
			t.addTo(days.on(cmp.Or(t.Time, l.Header.Created)))
		}
	}
	for _, u := range p.Usages {
		if !l.Repeated[u.N] {
			u = repeats.complete(l, u)
			u.addTo(session)
			u.addTo(project)
			u.addTo(days.on(cmp.Or(u.Time, l.Header.Created)))
		}
	}
}

// repeatedLines returns the runs of shared events that another log counts.
func repeatedLines(l *producer.Log) [][2]int {
	var ranges [][2]int
	inRun := false
	for _, s := range l.Shared {
		switch {
		case !l.Repeated[s.N]:
			inRun = false
		case inRun:
			ranges[len(ranges)-1][1] = s.Line
		default:
			ranges = append(ranges, [2]int{s.Line, s.Line})
			inRun = true
		}
	}
	return ranges
}

// noteUncertain reports a fork whose copied prefix only its absent parent could show.
func noteUncertain(b *producer.Builder, l *producer.Log, s *ledger.Session) {
	h := l.Header
	if h.Parent == "" || l.Parent != nil || h.Shares != event.SharesLineage || len(l.Shared) == 0 || Of(l).Inherits {
		return
	}
	s.Details = append(s.Details, ledger.Detail{Name: "counts", Value: b.Say("uncertain: the parent's log is not at hand")})
	b.Find(l.Workspace, ledger.Finding{
		Rule: "uncertain-counts", Subject: l.Key, At: l.Ref(producer.Pos{Line: 1, Time: l.Start}),
		Message: b.Say("The figures of session {0} may include work copied from its parent {1}, whose log is not at hand.", h.ID, h.Parent),
	}, l.Key)
}

// addCommits lists the commits that the session made, and offers them to the timeline.
func addCommits(l *producer.Log, s *ledger.Session) {
	calls := Of(l).Calls
	for i := range calls {
		c := &calls[i]
		for _, hash := range c.Commits {
			if !c.Own(l) || slices.Contains(s.Commits, hash) {
				continue
			}
			s.Commits = append(s.Commits, hash)
			ref := producer.CommitRef{Hash: hash, At: l.Ref(c.End)}
			if t := TurnOf(s, c.Pos.Line); t != nil {
				ref.Turn, ref.Task = t.Number, t.Task
			}
			l.Workspace.Commits = append(l.Workspace.Commits, ref)
		}
	}
}

// StartedAt returns the place in the parent's log that started a sub-agent:
// the call that either log names, else the parent's record of the child, else
// the last delegating call before the child began.
func StartedAt(l *producer.Log) (producer.Pos, bool) {
	if l.Parent == nil || !IsSubagent(l) {
		return producer.Pos{}, false
	}
	parent := Of(l.Parent)
	began := cmp.Or(l.Header.Created, l.Start)
	var latest *Call
	for i := range parent.Calls {
		c := &parent.Calls[i]
		if c.Child == l.Header.ID || c.ID != "" && c.ID == l.Header.ParentCall {
			return c.Pos, true
		}
		running := c.End.N == 0 || c.End.Time >= began
		if c.Action == event.ActionDelegate && !c.Inherited && c.Pos.Time <= began && (running || c.Child == "") {
			latest = c
		}
	}
	for _, n := range parent.Notes {
		if n.Kind == event.KindChild && n.ID == l.Header.ID {
			return n.Pos, true
		}
	}
	if latest == nil {
		return producer.Pos{}, false
	}
	return latest.Pos, true
}
