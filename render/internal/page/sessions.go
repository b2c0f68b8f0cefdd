package page

import (
	"cmp"
	"html/template"
	"slices"

	"clearai/fold/ledger"
	"clearai/render/internal/htmltext"
	"clearai/render/internal/view"
)

// family is a session with the sub-agents below it.
type family struct {
	session *ledger.Session
	last    int64 // the latest time in any of them
	Agents  agents
}

// agents is a folded list of sub-agents.
type agents struct {
	N    int // at every depth
	List template.HTML
}

// subordinate reports whether a session is shown under another. A fork is a
// person's own work, and stands by itself.
func subordinate(s *ledger.Session) bool { return s.Origin == "subagent" || s.Origin == "side" }

// families returns the sessions that people started, latest first, and
// together the sub-agents whose parents are not at hand.
func (s *site) families() (families []family, orphans agents) {
	l := linker{site: s}
	seen := map[*ledger.Session]bool{}
	for _, session := range latestFirst(pointers(s.Sessions)) {
		if !subordinate(session) {
			f := family{session: session, last: max(session.Start, session.End)}
			f.Agents = l.agents(s.children[session.ID], seen, &f.last)
			families = append(families, f)
		}
	}
	slices.SortStableFunc(families, func(a, b family) int { return cmp.Compare(b.last, a.last) })
	rest := latestFirst(pointers(s.Sessions))
	// Those with a parent come last, for the case that parents form a ring.
	rest = slices.Concat(view.Filter(rest, func(x *ledger.Session) bool { return s.Session(x.Parent) == nil }), rest)
	return families, l.agents(rest, seen, new(int64))
}

func (l linker) agents(sessions []*ledger.Session, seen map[*ledger.Session]bool, last *int64) agents {
	var b htmltext.Buffer
	before := len(seen)
	l.agentList(&b, sessions, seen, last)
	return agents{len(seen) - before, trusted(b.B)}
}

func (l linker) agentList(b *htmltext.Buffer, sessions []*ledger.Session, seen map[*ledger.Session]bool, last *int64) {
	opened := false
	for _, s := range sessions {
		if !subordinate(s) || seen[s] {
			continue
		}
		seen[s], *last = true, max(*last, s.End)
		if !opened {
			b.Raw(`<ul class="agents">`)
			opened = true
		}
		l.link(b.Raw("<li>"), s.Key)
		b.Raw(` <span class="meta"><span>`).Raw(l.DateTime(s.Start)).Raw("</span> <span>").Text(l.T("count.calls", s.ToolCalls)).Raw("</span> ")
		if s.Ended != "completed" {
			l.status(b, s.Ended)
		}
		l.tally(b, tallyClaims(l.sessionClaims[s.ID]))
		l.agentList(b.Raw("</span>"), l.children[s.ID], seen, last)
		b.Raw("</li>\n")
	}
	if opened {
		b.Raw("</ul>")
	}
}

func (s *site) sessionList() []page {
	families, orphans := s.families()
	l := linker{site: s}
	var b htmltext.Buffer
	for _, f := range families {
		x := f.session
		l.link(b.Raw(`<tr><td class="main">`), x.Key)
		if x.Unrelated {
			b.Raw(` <span class="tag">`).Text(s.T("session.unrelated")).Raw("</span>")
		}
		if f.Agents.N > 0 {
			b.Raw(`<details class="fold"><summary>`).Text(s.T("count.agents", f.Agents.N)).Raw("</summary>").Raw(string(f.Agents.List)).Raw("</details>")
		}
		b.Raw("</td><td>").Text(s.T("agent." + x.Agent)).Raw("</td><td>")
		l.tally(&b, tallyClaims(s.sessionClaims[x.ID]))
		b.Raw("</td>")
		l.numberCell(&b, "turns", int64(x.Turns))
		l.numberCell(&b, "calls", int64(x.ToolCalls))
		l.numberCell(&b, "tokens", x.InputTokens+x.OutputTokens)
		b.Raw(`<td class="when">`).Raw(s.DateTime(f.last)).Raw("</td></tr>\n")
	}
	return s.section("sessions", struct {
		Rows    template.HTML
		Orphans agents
	}{trusted(b.B), orphans})
}

// numberCell appends a number with its column's name, which a phone shows beside it.
func (l linker) numberCell(b *htmltext.Buffer, column string, n int64) {
	b.Raw(`<td class="num" data-label="`).Attr(l.T("column." + column)).Raw(`">`).Raw(view.Number(n)).Raw("</td>")
}

// work is a task, with the claims that one session made in it.
type work struct {
	Key, Kind, Status string // empty for claims that have no task
	Files             int
	Result            string
	Claims            []string
	MoreClaims        int
}

// workOf returns what a session worked on, latest first. Each task has up to
// maxClaims of its claims, the worst first.
func (s *site) workOf(id string, maxClaims int) []work {
	tasks := slices.Clone(s.sessionTasks[id])
	claims := map[*ledger.Task][]*ledger.Claim{}
	for _, t := range tasks {
		claims[t] = nil
	}
	for _, c := range s.sessionClaims[id] {
		t := s.TaskOf[c.Task]
		if _, listed := claims[t]; !listed {
			tasks = append(tasks, t)
		}
		claims[t] = append(claims[t], c)
	}
	var all []work
	for _, t := range latestFirst(tasks) {
		var w work
		if t != nil {
			w = work{Key: t.Key, Kind: t.Kind, Status: t.Status, Files: len(t.Files), Result: gist(t.Result)}
		}
		made := latestFirst(claims[t])
		slices.SortStableFunc(made, graver)
		w.Claims, w.MoreClaims = first(keysOf(made), maxClaims)
		all = append(all, w)
	}
	return all
}

type sessionData struct {
	*ledger.Session
	Heading    string
	Transcript string
	Record     string
	Work       []work
	Standings  []count
	Findings   []finding
	Agents     agents
	Forks      []string
	Timeline   []string
	Changes    []string
	Items      []itemGroup
}

func (s *site) sessionPage(x *ledger.Session) page {
	d := sessionData{
		Session: x, Heading: s.SessionTitle(x), Record: view.RecordPage(x),
		Work:      s.workOf(x.ID, len(s.Claims)),
		Standings: tallyClaims(s.sessionClaims[x.ID]),
		Findings:  s.advised(s.sessionFindings[x.ID]),
		Agents:    linker{s, "../"}.agents(s.children[x.ID], map[*ledger.Session]bool{x: true}, new(int64)),
		Timeline:  s.sessionCommits[x.ID],
		Changes:   s.changes[x.ID],
		Items:     s.groupItems(s.sessionItems[x.ID], false),
	}
	if s.HasTranscript(x) {
		d.Transcript = view.TranscriptPage(x, 1)
	}
	for _, child := range s.children[x.ID] {
		if !subordinate(child) {
			d.Forks = append(d.Forks, child.ID)
		}
	}
	return page{view.SessionPage(x), "sessions", d.Heading, "session", d}
}
