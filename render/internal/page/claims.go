package page

import (
	"cmp"
	"html/template"
	"slices"

	"clearai/fold/ledger"
	"clearai/render/internal/factsheet"
	"clearai/render/internal/graph"
	"clearai/render/internal/htmltext"
	"clearai/render/internal/view"
)

// claimData is a claim with all that speaks about it.
type claimData struct {
	*ledger.Claim
	Heading   string
	Shortened bool // whether the heading leaves some of the text out
	Records   []*ledger.Evidence
	Conflicts []string
	Mentions  []string // the items and declared rows that name it
	Terms     [][]factsheet.Field
	Findings  []finding
	Graph     string // the address of the provenance graph's files, less the extension
}

func (s *site) claimData(c *ledger.Claim) claimData {
	d := claimData{Claim: c, Heading: s.things[c.Key].title, Conflicts: s.claimConflicts[c.Key], Findings: s.advised(s.findings[c.Key])}
	d.Shortened = len(d.Heading) != len(c.Text) && c.Text != ""
	d.Mentions = slices.Concat(s.claimRows[c.Key], s.claimItems[c.Key])
	d.Records = s.EvidenceFor(c)
	return d
}

func (s *site) claimPage(c *ledger.Claim) page {
	d := s.claimData(c)
	section := "claims"
	d.Graph, d.Terms = graph.ProvenanceFile(c), factsheet.Grouped(factsheet.Of(s.View).TermsOf(c))
	if c.Kind == ledger.ClaimFact {
		section = "facts"
	}
	return page{s.Page(c.Key), section, d.Heading, "claim", d}
}

// claimList is a table of claims, with tabs that lead to those of one standing.
type claimList struct {
	Title, Lede string
	Tabs        []tab
	Rows        template.HTML
}

type tab struct {
	count
	Label   string
	Current bool
}

func standingAddress(standing string) string { return "claims-" + standing + ".html" }

// claimCounts counts all claims by standing, with the addresses of their lists.
func (s *site) claimCounts() []count {
	counts := tallyClaims(s.listed)
	for i := range counts {
		counts[i].Address = standingAddress(counts[i].Word)
	}
	return counts
}

// notSupported names the list of the claims of every other standing.
const notSupported = "not-supported"

func (s *site) claimLists() []page {
	standings := s.claimCounts()
	all := count{Word: "all", N: len(s.listed), Address: view.SectionPage("claims")}
	open := count{Word: notSupported, N: all.N - counted(standings, string(ledger.Supported)), Address: standingAddress(notSupported)}
	counts := append([]count{all, open}, standings...)
	var pages []page
	for _, shown := range counts {
		list := claimList{Title: s.T("nav.claims"), Lede: s.T("claims.lede")}
		if shown != all {
			list.Title = s.T("claims.of", s.T("standing."+shown.Word))
			list.Lede = s.T("meaning." + shown.Word)
		}
		for _, c := range counts {
			list.Tabs = append(list.Tabs, tab{c, s.T("standing." + c.Word), c == shown})
		}
		list.Rows = s.claimTable(func(c *ledger.Claim) bool {
			return shown == all || string(c.Standing) == shown.Word || shown == open && c.Standing != ledger.Supported
		})
		pages = append(pages, page{shown.Address, "claims", list.Title, "claims", list})
	}
	return pages
}

func (s *site) factList() []page {
	rows := s.claimTable(func(c *ledger.Claim) bool { return c.Kind == ledger.ClaimFact })
	return []page{{view.SectionPage("facts"), "facts", s.T("nav.facts"), "claims", claimList{Title: s.T("nav.facts"), Lede: s.T("facts.lede"), Rows: rows}}}
}

// claimRows holds each claim as a row, since several tables show the same ones.
type claimRows struct{ rows [][]byte }

// claimTable returns the rows of some claims, latest first, for a page at the root.
func (s *site) claimTable(keep func(*ledger.Claim) bool) template.HTML {
	rows := view.Once(s.View, func(*view.View) *claimRows {
		all := &claimRows{}
		var b htmltext.Buffer
		for _, c := range s.listed {
			b.B = b.B[:0]
			linker{site: s}.claimRow(&b, c)
			all.rows = append(all.rows, slices.Clone(b.B))
		}
		return all
	}).rows
	var kept [][]byte
	for i := range slices.Backward(rows) {
		if keep(s.listed[i]) {
			kept = append(kept, rows[i])
		}
	}
	return trusted(slices.Concat(kept...))
}

func (l linker) claimRow(b *htmltext.Buffer, c *ledger.Claim) {
	l.standing(b.Raw("<tr><td>"), c.Standing)
	l.link(b.Raw(`</td><td class="main">`), c.Key)
	l.claimNotes(b, l.things[c.Key])
	if task := l.things[c.Task]; task != nil {
		inline(b.Raw(`<small class="within">`), htmltext.Clip(task.title, 100))
		b.Raw("</small>")
	}
	b.Raw("</td><td>").Text(l.T(l.things[c.Key].kind)).Raw("</td><td>").Text(cmp.Or(l.lastCheck(l.things[c.Key]), c.Level)).Raw("</td><td>")
	l.tally(b, tally("verdict", verdicts, c.Evidence, func(key string) string {
		if e := l.EvidenceOf[key]; e != nil {
			return e.Verdict
		}
		return ""
	}))
	b.Raw(`</td><td class="when">`).Raw(l.Date(c.At.Time)).Raw("</td></tr>\n")
}

type conflictData struct {
	*ledger.Conflict
	Positions []position
	Findings  []finding
	Graph     template.HTML
}

// position is one side of a conflict, with the evidence for it.
type position struct {
	Value  string
	Claims []claimData
	// Files are where a person can retract its facts.
	Files []string
}

func (s *site) conflictPages() []page {
	pages := s.section("conflicts", latestFirst(pointers(s.Conflicts)))
	for _, c := range pointers(s.Conflicts) {
		d := conflictData{Conflict: c, Findings: s.advised(s.findings[c.Key]), Graph: drawing(graph.Neighbourhood(s.View, c.Key, "../"))}
		sides := c.Sides
		if len(sides) == 0 {
			for _, key := range c.Claims {
				sides = append(sides, ledger.Side{Claims: []string{key}})
			}
		}
		for _, side := range sides {
			p := position{Value: side.Value}
			for _, key := range side.Claims {
				if claim := s.ClaimOf[key]; claim != nil {
					p.Claims = append(p.Claims, s.claimData(claim))
					if claim.Kind == ledger.ClaimFact {
						p.Files = append(p.Files, "clear/knowledge/facts/"+htmltext.Clip(claim.ID, 80)+".json")
					}
				}
			}
			d.Positions = append(d.Positions, p)
		}
		pages = append(pages, page{s.Page(c.Key), "conflicts", s.things[c.Key].title, "conflict", d})
	}
	return pages
}

func listed(details []ledger.Detail, value string) bool {
	return slices.ContainsFunc(details, func(d ledger.Detail) bool { return d.Value == value })
}
