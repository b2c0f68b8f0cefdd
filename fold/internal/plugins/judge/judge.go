// Package judge folds the ledger of jev-judge, a small model that answers fixed
// questions beside a session. Its answers are a model's opinions: they are
// shown and joined to turns, and never change the standing of a claim.
package judge

import (
	"cmp"
	"encoding/gob"
	"slices"
	"sort"
	"strings"

	"clearai/fold/internal/producer"
	"clearai/fold/ledger"
)

const producerName = "judge"

// maxUnjoined bounds the decisions of a workspace that are listed one by one
// although they join no session. The summaries count them all.
const maxUnjoined = 200

var judgeUnavailable = ledger.Rule{
	Name: "judge-unavailable", Severity: ledger.Note,
	Summary: "The judge could not answer at an active decision point, so the host went on with that point's fallback.",
	Advice:  "Check the judge's provider, key and time limit. The reasons are in the point's summary.",
}

// Producer folds the judge's records.
var Producer = producer.Producer{
	Name:     producerName,
	Rules:    []ledger.Rule{judgeUnavailable},
	Observer: newObserver,
	Join:     join,
}

func init() { gob.Register(&part{}) }

// placed is a decision with its record and, if it is at hand, its session.
type placed struct {
	*decision
	at      ledger.Ref
	session *ledger.Session
}

// join gives each decision to the workspace of its session, or else to that of
// its ledger: one ledger serves every project on a machine.
func join(b *producer.Builder) {
	sessions := map[string]*ledger.Session{}
	for i := range b.Sessions {
		sessions[b.Sessions[i].ID] = &b.Sessions[i]
	}
	seen, byWorkspace := map[string]bool{}, map[string][]placed{}
	for _, w := range b.Spaces {
		for _, l := range w.Logs {
			p := producer.PartOf[part](l)
			if p == nil {
				continue
			}
			for i := range p.Decisions {
				d := placed{decision: &p.Decisions[i], at: l.Ref(p.Decisions[i].Pos), session: sessions[p.Decisions[i].Session]}
				if seen[d.ID] || d.session == nil && isMachineWide(l) {
					continue
				}
				seen[d.ID] = true
				d.at.Session = ""
				home := w.Key
				if d.session != nil {
					home = d.session.Workspace
				}
				byWorkspace[home] = append(byWorkspace[home], d)
			}
		}
	}
	for _, w := range b.Spaces {
		if decisions := byWorkspace[w.Key]; len(decisions) > 0 {
			slices.SortStableFunc(decisions, func(a, b placed) int { return cmp.Compare(a.Pos.Time, b.Pos.Time) })
			addSummaries(b, w, decisions)
			addDecisions(b, w, decisions)
		}
	}
}

// isMachineWide reports whether a ledger came to the project from the agent's
// home, so that a decision about no session at hand may be another project's.
func isMachineWide(l *producer.Log) bool {
	return l.Workspace.IsProject() && strings.HasPrefix(l.Source, "$")
}

func unjoined(decisions []placed) int {
	return producer.CountFunc(decisions, func(d placed) bool { return d.session == nil })
}

func addDecisions(b *producer.Builder, w *producer.Workspace, decisions []placed) {
	skip := unjoined(decisions) - maxUnjoined
	for _, d := range decisions {
		if d.session == nil && skip > 0 {
			skip--
		} else {
			item := d.item(b.Lang)
			item.Key, item.Workspace = b.Key(w, "item", producerName, d.ID), w.Key
			b.Items = append(b.Items, item)
		}
		if d.Mode == modeActive && d.failed() {
			b.Find(w, ledger.Finding{
				Rule: judgeUnavailable.Name, At: d.at,
				Message: b.Say("The judge could not answer at {0} ({1}), so the host used its fallback.", d.Point, d.Reason),
			}, d.Point)
		}
	}
}

func (d placed) item(lang producer.Lang) ledger.Item {
	item := ledger.Item{ID: d.ID, Kind: "judge-decision", Producer: producerName, Title: d.Point + lang.Mark(": ") + d.describe(lang), Status: d.Mode, At: d.at}
	if d.session != nil {
		item.Session = d.session.ID
		if turn := turnAt(d.session, d.Pos.Time); turn != nil {
			item.Task = turn.Task
			item.Details = producer.Details("turn", lang.Say("{0} (inferred from the time)", turn.Number))
		}
	}
	item.Details = append(item.Details, producer.Details(
		"effect", d.Effect.describe(lang), "answers", d.Answers, "model", d.Model, "latency", milliseconds(d.Latency))...)
	return item
}

// describe says what happened, keeping the judge's opinion apart from what the
// host was handed.
func (d *decision) describe(lang producer.Lang) string {
	switch {
	case d.Acted:
		return d.Outcome
	case d.Opinion == "":
		return lang.Say("{0}, as the fallback ({1})", d.Outcome, cmp.Or(d.Reason, noVerdict))
	case d.Opinion == d.Outcome:
		return lang.Say("{0}, and the judge agreed", d.Outcome)
	}
	return lang.Say("{0}, where the judge would have said {1}", d.Outcome, d.Opinion)
}

// turnAt returns the last turn that started at or before a time. No record
// names its turn.
func turnAt(s *ledger.Session, time int64) *ledger.Turn {
	i := sort.Search(len(s.History), func(i int) bool { return s.History[i].At.Time > time })
	if i == 0 || time == 0 {
		return nil
	}
	return &s.History[i-1]
}
