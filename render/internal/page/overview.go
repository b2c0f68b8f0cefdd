package page

import (
	"slices"
	"strings"

	"clearai/fold/ledger"
	"clearai/ingest/plaintext"
	"clearai/render/internal/htmltext"
	"clearai/render/internal/layout"
	"clearai/render/internal/view"
)

// How much the overview shows before it links to a full list.
const (
	overviewSessions  = 8
	overviewTasks     = 4
	overviewClaims    = 4
	overviewFindings  = 5
	overviewChanges   = 8
	overviewLooseEnds = 3
)

type overview struct {
	Title       string
	From, Until string
	Agents      []string

	Sessions, Subagents, Tasks, Files, Claims, Supported int
	Standings, Severities, Promises                      []count
	Errors, Warnings                                     int

	Changes   *changesInBrief // nil without git history
	Attention attention

	Cards        []card
	MoreSessions int
	Orphans      agents
	// Loose is the work that no session at hand recorded.
	Loose *card

	// Notes are shown when no finding calls for action.
	Notes       []*ledger.Finding
	MoreNotes   int
	Diagnostics int
	Saved       *ledger.Saved
}

// card is a session in brief.
type card struct {
	*ledger.Session
	Transcript string
	Work       []work
	MoreWork   int
	Answer     string // for a session with no task
	Agents     agents
}

func (s *site) overview() []page {
	o := overview{
		Title: layout.SiteTitle(s.View), Sessions: len(s.Sessions), Tasks: len(s.Tasks), Files: len(s.files(changedFiles)), Claims: len(s.listed),
		Standings: s.claimCounts(), Severities: s.findingCounts(), Promises: s.rowCounts(),
		Diagnostics: len(s.Diagnostics), Saved: s.Saved, Changes: s.changesInBrief(), Attention: s.attention(),
	}
	o.Supported = counted(o.Standings, string(ledger.Supported))
	o.Errors = counted(o.Severities, ledger.Error)
	o.Warnings = counted(o.Severities, ledger.Warning)
	if len(o.Attention.Findings) == 0 {
		o.Notes, o.MoreNotes = first(view.Filter(pointers(s.Findings), func(f *ledger.Finding) bool { return f.Waiver == nil }), overviewFindings)
	}
	for _, x := range pointers(s.Sessions) {
		if subordinate(x) {
			o.Sessions, o.Subagents = o.Sessions-1, o.Subagents+1
		}
		if !slices.Contains(o.Agents, x.Agent) {
			o.Agents = append(o.Agents, x.Agent)
		}
		if o.From == "" {
			o.From = s.Date(x.Start)
		}
		o.Until = max(o.Until, s.Date(x.End))
	}

	var families []family
	families, o.Orphans = s.families()
	for _, f := range families {
		if len(o.Cards) < overviewSessions && !s.idle(f) {
			o.Cards = append(o.Cards, s.card(f))
		}
	}
	o.MoreSessions = len(families) - len(o.Cards)
	if len(s.sessionTasks[""])+len(s.sessionClaims[""]) > 0 {
		o.Loose = &card{}
		o.Loose.Work, o.Loose.MoreWork = first(s.worstFirst(s.workOf("", 2*overviewClaims)), overviewTasks)
	}
	return []page{{view.SectionPage("index"), "index", "", "index", o}}
}

// idle reports whether a session was opened and left with nothing done.
func (s *site) idle(f family) bool {
	x := f.session
	return x.Turns+x.Prompts+x.ToolCalls+f.Agents.N+len(s.sessionTasks[x.ID])+len(s.sessionClaims[x.ID]) == 0
}

func (s *site) card(f family) card {
	c := card{Session: f.session, Agents: f.Agents, Transcript: s.LogLine(ledger.Ref{Source: f.session.Source})}
	c.Work, c.MoreWork = first(s.worstFirst(s.workOf(c.ID, overviewClaims)), overviewTasks)
	if turns := c.History; len(c.Work) == 0 && len(turns) > 0 {
		c.Answer = gist(turns[len(turns)-1].Answer)
	}
	return c
}

// worstFirst orders a card's tasks by their worst claims, so that a short card
// hides none of those. Tasks with no claim come last.
func (s *site) worstFirst(all []work) []work {
	claimed := view.Filter(all, func(w work) bool { return len(w.Claims) > 0 })
	slices.SortStableFunc(claimed, func(a, b work) int { return graver(s.ClaimOf[a.Claims[0]], s.ClaimOf[b.Claims[0]]) })
	return append(claimed, view.Filter(all, func(w work) bool { return len(w.Claims) == 0 })...)
}

func counted(counts []count, word string) int {
	if i := slices.IndexFunc(counts, func(c count) bool { return c.Word == word }); i >= 0 {
		return counts[i].N
	}
	return 0
}

var emphasis = strings.NewReplacer("**", "", "~~", "")

// gist returns the start of a Markdown text as one plain line.
func gist(text string) string {
	const width = 220
	var lines []string
	var fences plaintext.Fences
	size := 0
	for line := range strings.Lines(text) {
		if fences.Cross(line) || fences.InCode() {
			continue
		}
		line = strings.TrimLeft(strings.TrimSpace(line), "#>-* ")
		if line != "" && line[0] != '|' {
			lines = append(lines, line)
			size += len(line)
		}
		if size > 2*width {
			break
		}
	}
	return htmltext.Clip(emphasis.Replace(strings.Join(lines, " ")), width)
}
