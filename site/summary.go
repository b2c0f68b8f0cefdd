package site

import (
	"clearai/fold/ledger"
	"clearai/site/pipeline"
)

// Summary is what a build says of the project, in figures.
type Summary struct {
	Sessions, Subagents, TruthTables, Commits, Tasks int
	// Inputs counts the inputs by state.
	Inputs map[string]int
	// Claims counts a hypothesis and the fact that restates it once.
	Claims map[ledger.Standing]int
	// Unverified counts the unverified claims by how their last check stood.
	Unverified map[ledger.LastCheck]int
	// Attention holds the errors and warnings that are not waived.
	Attention   []ledger.Finding
	Diagnostics []ledger.Diagnostic
	// Redacted counts the values that were removed, by kind.
	Redacted map[string]int
	// Chosen says that PATHs or --all gave the inputs, not the project.
	Chosen bool
	// HasSaved says that the project has saved logs, and Unsaved counts the live
	// sessions with work that is not saved.
	HasSaved bool
	Unsaved  int
}

func summarize(p *pipeline.Project) Summary {
	l := p.Ledger
	sum := Summary{
		TruthTables: len(l.TruthTables), Commits: len(l.Commits), Tasks: len(l.Tasks),
		Inputs: map[string]int{}, Claims: map[ledger.Standing]int{}, Unverified: map[ledger.LastCheck]int{},
		Diagnostics: l.Diagnostics, Redacted: p.Redacted,
		Chosen: len(p.Settings.Paths) > 0 || p.Settings.All, HasSaved: l.Saved != nil, Unsaved: p.Arranged.Unsaved,
	}
	for i := range l.Sessions {
		if l.Sessions[i].Origin == "subagent" {
			sum.Subagents++
		} else {
			sum.Sessions++
		}
	}
	for i := range l.Inputs {
		sum.Inputs[l.Inputs[i].State]++
	}
	for i := range l.Claims {
		c := &l.Claims[i]
		if c.PromotedTo == "" {
			sum.Claims[c.Standing]++
		}
		if c.Standing == ledger.Unverified {
			sum.Unverified[c.LastCheck]++
		}
	}
	for _, f := range l.Findings {
		if f.Waiver == nil && f.Severity != ledger.Note {
			sum.Attention = append(sum.Attention, f)
		}
	}
	return sum
}
