package fold

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"clearai/fold/internal/producer"
	"clearai/fold/ledger"
	"clearai/ingest/event"
)

var lostInput = ledger.Rule{
	Name: "lost-input", Severity: ledger.Error,
	Summary: "A change deletes or excludes a truth table or a saved session, so the gate no longer sees it.",
	Advice:  "Restore it. If it is meant to go, list the table's path under `removed` in clearai.yaml with a reason, or run `clearai save --forget` on the session.",
}

// Gate is what a verdict depends on, besides the ledger that is judged.
type Gate struct {
	// FailOn is the lowest severity that fails the gate, or "never".
	FailOn string
	// Today is the date, as YYYY-MM-DD, on which waivers are judged.
	Today string
	// Known is the ledger whose findings do not count; nil when all count.
	Known *ledger.Ledger
	// Base is the ledger that the change started from, whose tables and saved
	// sessions must still be there; nil when there is no change to judge.
	Base *ledger.Ledger
	// Unfiltered is the change's end without the exclusions that it adds, or nil.
	// It has the sessions that the change both saves and excludes.
	Unfiltered *ledger.Ledger
	// Judged holds the hashes of the change's commits. Known cannot hold other
	// people's findings, so those are new if they are tied to one of these.
	Judged map[string]bool
}

// Judge decides which of a ledger's findings count, and adds those that only
// a comparison with the base can show.
func Judge(l *ledger.Ledger, g Gate, o *Options) ledger.Verdict {
	all := &ledger.Ledger{Findings: slices.Clone(l.Findings)}
	if g.Base != nil {
		all.Findings = slices.Concat(lostTables(g.Base, l, o), lostSessions(g, l, o.Lang), lostFailures(g.Base, l, o.Lang), l.Findings)
		weigh(all, o)
		slices.SortStableFunc(all.Findings, func(a, b ledger.Finding) int { return cmp.Compare(gravity(b.Severity), gravity(a.Severity)) })
	}
	known := map[string]int{}
	if g.Known != nil {
		for _, f := range g.Known.Findings {
			known[f.Key] = f.Count
		}
	}
	verdict := ledger.Verdict{FailOn: g.FailOn}
	unused := maps.Clone(o.Waivers)
	for _, f := range all.Findings {
		delete(unused, f.Key)
		if f.Waiver != nil && f.Waiver.Expires != "" && f.Waiver.Expires < g.Today {
			f.Waiver = nil
			verdict.Expired = append(verdict.Expired, f.Key)
		}
		isJudged := slices.ContainsFunc(f.Commits, func(hash string) bool { return g.Known == nil || g.Judged[hash] })
		// An input that stays unreadable hides whatever each later change breaks.
		if f.Count-f.Others <= known[f.Key] && !isJudged && f.Rule != unreadableInput.Name {
			verdict.Old++
			continue
		}
		verdict.Findings = append(verdict.Findings, f)
	}
	verdict.Unused = slices.Sorted(maps.Keys(unused))
	return verdict
}

// gravity orders severities; "off" is the lowest.
func gravity(severity string) int {
	return slices.Index([]string{ledger.Note, ledger.Warning, ledger.Error}, severity)
}

// StricterSeverities returns the severities by which a change is judged: its
// own where it raises one, and otherwise those of its base.
func StricterSeverities(base, changed map[string]string) map[string]string {
	stricter := map[string]string{}
	for _, rule := range Rules() {
		before, after := base[rule.Name], changed[rule.Name]
		if gravity(cmp.Or(after, rule.Severity)) > gravity(cmp.Or(before, rule.Severity)) {
			stricter[rule.Name] = after
		} else {
			stricter[rule.Name] = before
		}
	}
	return stricter
}

// lostTables reports the base's tables that the change leaves out or empties.
// One that it moved, converted or merged into another is not lost.
func lostTables(base, l *ledger.Ledger, o *Options) []ledger.Finding {
	present, rows := map[string]bool{}, map[string]int{}
	for _, f := range l.Findings {
		if f.Rule == unreadableInput.Name {
			present[f.At.Source] = true // it has its own finding
		}
	}
	for _, t := range l.TruthTables {
		present[t.Source] = present[t.Source] || len(t.Rows) > 0
		for _, row := range t.Rows {
			rows[row.ID]++
		}
	}
	for _, t := range base.TruthTables {
		for _, row := range t.Rows {
			if present[t.Source] {
				rows[row.ID]-- // it was there before, so it did not come from a lost table
			}
		}
	}
	var findings []ledger.Finding
	for _, t := range base.TruthTables {
		moved := 0
		for _, row := range t.Rows {
			if rows[row.ID] > 0 {
				moved++
			}
		}
		if present[t.Source] || 2*moved >= len(t.Rows) {
			continue
		}
		findings = append(findings, ledger.Finding{
			Key: producer.Key("finding", lostInput.Name, t.Source), Rule: lostInput.Name, Count: 1,
			Message:   o.Lang.Say("The truth table {0} is gone, emptied or newly excluded.", t.Source),
			Workspace: event.ProjectWorkspace, At: ledger.Ref{Source: t.Source}, Waiver: acknowledgement(t, o.Removed),
		})
	}
	return findings
}

// acknowledgement returns the reason that `removed` gives for a table's path,
// or for every one of its rows; nil when it gives none.
func acknowledgement(t ledger.TruthTable, removed map[string]string) *ledger.Waiver {
	if reason, ok := removed[t.Source]; ok {
		return &ledger.Waiver{Reason: reason}
	}
	for _, row := range t.Rows {
		if _, ok := removed[row.ID]; !ok {
			return nil
		}
	}
	return &ledger.Waiver{Reason: removed[t.Rows[0].ID]}
}

// lostSessions reports the saved sessions that the change leaves out or
// cuts short. Forgotten sessions are in neither ledger.
func lostSessions(g Gate, l *ledger.Ledger, lang Lang) []ledger.Finding {
	const named = 5
	before, after := savedCopies(g.Base.Inputs), savedCopies(l.Inputs)
	if g.Unfiltered != nil {
		before = savedCopies(slices.Concat(g.Base.Inputs, g.Unfiltered.Inputs))
	}
	waysBefore, waysAfter := ways(g.Base), ways(l)
	var lost, identity []string
	for _, id := range slices.Sorted(maps.Keys(before)) {
		if kept, ok := after[id]; !ok || kept.End < before[id].End || waysAfter[id] < waysBefore[id] {
			lost = append(lost, id)
			identity = append(identity, id, strconv.FormatInt(before[id].End, 10))
		}
	}
	if len(lost) == 0 {
		return nil
	}
	list := strings.Join(lost[:min(named, len(lost))], ", ")
	if len(lost) > named {
		list += ", …"
	}
	// The key names the sessions, so that a waiver covers these and no later loss.
	return []ledger.Finding{{
		Key: producer.Key("finding", append([]string{lostInput.Name}, identity...)...), Rule: lostInput.Name, Count: len(lost),
		Message:   lang.Say("A saved session is gone, cut short or newly excluded, and was not forgotten: {0}", list),
		Workspace: event.ProjectWorkspace, At: ledger.Ref{Source: before[lost[0]].Source, Session: lost[0]},
	}}
}

// savedCopies returns, by session id, the saved copy that reaches furthest.
func savedCopies(inputs []ledger.Input) map[string]ledger.Input {
	copies := map[string]ledger.Input{}
	for _, in := range inputs {
		if in.Session != "" && in.Original != "" && in.End >= copies[in.Session].End {
			copies[in.Session] = in
		}
	}
	return copies
}

// ways counts, by session id, the ways in which each was continued.
func ways(l *ledger.Ledger) map[string]int {
	counts := map[string]int{}
	for _, s := range l.Sessions {
		counts[WithoutWay(s.ID)]++
	}
	return counts
}

// lostFailures reports a person's failed runs that the change deletes with no
// later run of the command in their place. Any other run may be cleared away.
func lostFailures(base, l *ledger.Ledger, lang Lang) []ledger.Finding {
	latest := map[string]int64{}
	for _, r := range l.Runs {
		latest[r.Run.Command] = max(latest[r.Run.Command], r.Run.At.Time)
	}
	var findings []ledger.Finding
	for _, r := range base.Runs {
		if r.Current && r.Run.Outcome == event.RunFailed && latest[r.Run.Command] < r.Run.At.Time {
			findings = append(findings, ledger.Finding{
				Key: producer.Key("finding", lostInput.Name, r.Key), Rule: lostInput.Name, Count: 1,
				Message:   lang.Say("The record of a failed run of `{0}` is gone, and no later run replaces it.", producer.Excerpt(r.Run.Command, 120)),
				Workspace: event.ProjectWorkspace, At: r.Run.At,
			})
		}
	}
	return findings
}
