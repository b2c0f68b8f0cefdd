package raven

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"clearai/fold/internal/work"
	"clearai/fold/ledger"
)

// find reports a finding about the task, one for each rule.
func (t *task) find(f ledger.Finding) {
	if t.state != nil {
		f.Subject = t.key
	}
	t.b.Find(t.w, f, producer, t.id)
}

// name is what a message calls the task.
func (t *task) name() string {
	if t.state != nil && t.state.Request != "" {
		return "the research task “" + work.Title(t.state.Request, 60) + "”"
	}
	return strings.TrimSpace("the research task " + t.id)
}

// reportLosses reports the snapshots that DSH cut, and notes whether any of
// them was later than the winner.
func (t *task) reportLosses() {
	var lost []*call
	for i := range t.calls {
		c := &t.calls[i]
		if !c.Lost {
			continue
		}
		lost = append(lost, c)
		later := t.state == nil || c.Revision > t.state.Revision || c.Revision == 0 && c.Pos.Time >= t.winner.BestAt.Time
		if later && (t.ahead == nil || c.Revision > t.ahead.Revision) {
			t.ahead = c
		}
	}
	if len(lost) == 0 {
		return
	}
	f := ledger.Finding{Rule: lostSnapshot.Name, Count: len(lost), At: cmp.Or(t.ahead, lost[0]).at()}
	f.Message = fmt.Sprintf("The log lost %s of %s. ", work.Count(len(lost), "snapshot"), t.name())
	switch {
	case t.state == nil:
		f.Message += "None survives, so the task cannot be shown."
	case t.ahead == nil:
		f.Severity, f.Message = ledger.Note, f.Message+"A later one survives, so the task shown is current."
	default:
		f.Message += t.outOfDate()
		t.addItem(ledger.Item{
			Kind: "lost-snapshot", ID: t.id, At: f.At, Open: true, Status: "lost",
			Title: "The latest state of the task was lost", Text: t.outOfDate(),
		})
	}
	t.find(f)
}

// outOfDate says how far the winner is behind a lost snapshot.
func (t *task) outOfDate() string {
	switch {
	case t.ahead == nil:
		return ""
	case t.ahead.Revision == 0:
		return fmt.Sprintf("What is shown is revision %d, and may be out of date.", t.state.Revision)
	}
	return fmt.Sprintf("What is shown is revision %d (%s) and is out of date: a status line shows revision %d (%s).",
		t.state.Revision, t.state.Phase, t.ahead.Revision, t.ahead.Phase)
}

func (t *task) reportMismatches() {
	for _, c := range t.calls {
		if len(c.Mismatches) == 0 {
			continue
		}
		var fields []string
		for _, seal := range c.Mismatches {
			fields = append(fields, seal.Name)
		}
		t.find(ledger.Finding{
			Rule: work.ReceiptMismatch.Name, At: c.at(),
			Message: fmt.Sprintf("Revision %d of %s does not match its own %s%s.", c.Revision, t.name(), work.List(fields), c.log.CheckedWhen()),
		})
	}
}

// reportDivergence reports revisions that were logged with two contents. A
// state that a newer build upgraded keeps its revision, and is not one of them.
func (t *task) reportDivergence() {
	firsts := map[[2]int]call{}
	for _, c := range t.calls {
		if c.Content == "" {
			continue
		}
		version := [2]int{c.Revision, c.Schema}
		if first, ok := firsts[version]; !ok {
			firsts[version] = c
		} else if first.Content != c.Content {
			t.find(ledger.Finding{
				Rule: divergentSnapshot.Name, At: c.at(),
				Message: fmt.Sprintf("Revision %d of %s was logged with two different contents, in sessions %s and %s.",
					c.Revision, t.name(), first.log.Header.ID, c.log.Header.ID),
			})
		}
	}
}

func (t *task) reportBrokenRules() {
	if broken := append(brokenCompletion(t.state), brokenReferences(t.state)...); len(broken) > 0 {
		t.find(ledger.Finding{
			Rule: inconsistentRecord.Name, At: t.winner.log.Ref(t.winner.BestAt), Count: len(broken),
			Message: fmt.Sprintf("The snapshot of %s is inconsistent: %s.", t.name(), strings.Join(broken[:min(len(broken), 3)], "; ")),
		})
	}
}

func brokenCompletion(s *state) []string {
	var broken []string
	n := len(s.Checkpoints)
	if n > 0 && s.LatestArtifact == "" {
		broken = append(broken, "it has a checkpoint and no artifact")
	}
	if s.completed() != (s.FinalArtifactSha256 != "") {
		broken = append(broken, "its phase and its final hash disagree on whether it is complete")
	}
	if s.completed() && (n == 0 || s.Checkpoints[n-1].SteeringRevision != s.SteeringRevision) {
		broken = append(broken, "it is complete with no checkpoint under the latest steering")
	}
	if v := s.Verification; v != nil && v.Checked != v.Reachable+v.Failed+v.Unavailable {
		broken = append(broken, "the counts of its source check do not add up")
	}
	return broken
}

func brokenReferences(s *state) []string {
	var broken []string
	for i := range s.Claims {
		c := &s.Claims[i]
		if s.claim(c.ClaimID) != c {
			broken = append(broken, "two claims have the id "+c.ClaimID)
		}
		for _, id := range c.SourceIDs {
			if s.source(id) == nil {
				broken = append(broken, "claim "+c.ClaimID+" cites the missing source "+id)
			}
		}
		for _, id := range slices.Concat(c.Contradicts, c.DerivedFromClaimIDs) {
			if s.claim(id) == nil {
				broken = append(broken, "claim "+c.ClaimID+" names the missing claim "+id)
			}
		}
	}
	for _, l := range s.Limitations {
		if l.SourceID != "" && s.source(l.SourceID) == nil {
			broken = append(broken, "limitation "+l.LimitationID+" names the missing source "+l.SourceID)
		}
	}
	return broken
}
