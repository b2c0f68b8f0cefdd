package raven

import (
	"cmp"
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
		return t.b.Sayf("the research task “%s”", work.Title(t.state.Request, 60))
	}
	return strings.TrimSpace(t.b.Sayf("the research task %s", t.id))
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
	f.Message = t.b.Sayf("The log lost %s of %s.", t.b.Count(len(lost), "snapshot"), t.name()) + t.b.Mark(" ")
	switch {
	case t.state == nil:
		f.Message += t.b.Sayf("None survives, so the task cannot be shown.")
	case t.ahead == nil:
		f.Severity, f.Message = ledger.Note, f.Message+t.b.Sayf("A later one survives, so the task shown is current.")
	default:
		f.Message += t.outOfDate()
		t.addItem(ledger.Item{
			Kind: "lost-snapshot", ID: t.id, At: f.At, Open: true, Status: "lost",
			Title: t.b.Sayf("The latest state of the task was lost"), Text: t.outOfDate(),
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
		return t.b.Sayf("What is shown is revision %d, and may be out of date.", t.state.Revision)
	}
	return t.b.Sayf("What is shown is revision %d (%s) and is out of date: a status line shows revision %d (%s).",
		t.state.Revision, t.b.Word(t.state.Phase), t.ahead.Revision, t.b.Word(t.ahead.Phase))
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
			Message: t.b.Sayf("Revision %d of %s does not match its own %s%s.", c.Revision, t.name(), t.b.List(fields), t.b.CheckedWhen(c.log)),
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
				Message: t.b.Sayf("Revision %d of %s was logged with two different contents, in sessions %s and %s.",
					c.Revision, t.name(), first.log.Header.ID, c.log.Header.ID),
			})
		}
	}
}

func (t *task) reportBrokenRules() {
	if broken := append(brokenCompletion(t.b.Lang, t.state), brokenReferences(t.b.Lang, t.state)...); len(broken) > 0 {
		t.find(ledger.Finding{
			Rule: inconsistentRecord.Name, At: t.winner.log.Ref(t.winner.BestAt), Count: len(broken),
			Message: t.b.Sayf("The snapshot of %s is inconsistent: %s.", t.name(), strings.Join(broken[:min(len(broken), 3)], t.b.Mark("; "))),
		})
	}
}

func brokenCompletion(lang work.Lang, s *state) []string {
	var broken []string
	n := len(s.Checkpoints)
	if n > 0 && s.LatestArtifact == "" {
		broken = append(broken, lang.Sayf("it has a checkpoint and no artifact"))
	}
	if s.completed() != (s.FinalArtifactSha256 != "") {
		broken = append(broken, lang.Sayf("its phase and its final hash disagree on whether it is complete"))
	}
	if s.completed() && (n == 0 || s.Checkpoints[n-1].SteeringRevision != s.SteeringRevision) {
		broken = append(broken, lang.Sayf("it is complete with no checkpoint under the latest steering"))
	}
	if v := s.Verification; v != nil && v.Checked != v.Reachable+v.Failed+v.Unavailable {
		broken = append(broken, lang.Sayf("the counts of its source check do not add up"))
	}
	return broken
}

func brokenReferences(lang work.Lang, s *state) []string {
	var broken []string
	for i := range s.Claims {
		c := &s.Claims[i]
		if s.claim(c.ClaimID) != c {
			broken = append(broken, lang.Sayf("two claims have the id %s", c.ClaimID))
		}
		for _, id := range c.SourceIDs {
			if s.source(id) == nil {
				broken = append(broken, lang.Sayf("claim %s cites the missing source %s", c.ClaimID, id))
			}
		}
		for _, id := range slices.Concat(c.Contradicts, c.DerivedFromClaimIDs) {
			if s.claim(id) == nil {
				broken = append(broken, lang.Sayf("claim %s names the missing claim %s", c.ClaimID, id))
			}
		}
	}
	for _, l := range s.Limitations {
		if l.SourceID != "" && s.source(l.SourceID) == nil {
			broken = append(broken, lang.Sayf("limitation %s names the missing source %s", l.LimitationID, l.SourceID))
		}
	}
	return broken
}
