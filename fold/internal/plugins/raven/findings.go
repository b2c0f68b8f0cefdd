package raven

import (
	"cmp"
	"slices"
	"strings"

	"clearai/fold/internal/producer"
	"clearai/fold/ledger"
)

// find reports a finding about the task, one for each rule.
func (t *task) find(f ledger.Finding) {
	if t.state != nil {
		f.Subject = t.key
	}
	t.b.Find(t.w, f, producerName, t.id)
}

// name is what a message calls the task.
func (t *task) name() string {
	if t.state != nil && t.state.Request != "" {
		return t.b.Say("the research task “{0}”", producer.Title(t.state.Request, 60))
	}
	return strings.TrimSpace(t.b.Say("the research task {0}", t.id))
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
	f.Message = t.b.Say("The log lost {0} of {1}.", t.b.Count(len(lost), "snapshot"), t.name()) + t.b.Mark(" ")
	switch {
	case t.state == nil:
		f.Message += t.b.Say("None survives, so the task cannot be shown.")
	case t.ahead == nil:
		f.Severity = ledger.Note
		f.Message += t.b.Say("A later one survives, so the task shown is current.")
	default:
		f.Message += t.outOfDate()
		t.addItem(ledger.Item{
			Kind: "lost-snapshot", ID: t.id, At: f.At, Open: true, Status: "lost",
			Title: t.b.Say("The latest state of the task was lost"), Text: t.outOfDate(),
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
		return t.b.Say("What is shown is revision {0}, and may be out of date.", t.state.Revision)
	}
	return t.b.Say("What is shown is revision {0} ({1}) and is out of date: a status line shows revision {2} ({3}).",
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
			Rule: producer.ReceiptMismatch.Name, At: c.at(),
			Message: t.b.Say("Revision {0} of {1} does not match its own {2}{3}.", c.Revision, t.name(), t.b.List(fields), c.log.CheckedWhen(t.b.Lang)),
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
				Message: t.b.Say("Revision {0} of {1} was logged with two different contents, in sessions {2} and {3}.",
					c.Revision, t.name(), first.log.Header.ID, c.log.Header.ID),
			})
		}
	}
}

func (t *task) reportBrokenRules() {
	if broken := append(brokenCompletion(t.b.Lang, t.state), brokenReferences(t.b.Lang, t.state)...); len(broken) > 0 {
		t.find(ledger.Finding{
			Rule: inconsistentRecord.Name, At: t.winner.log.Ref(t.winner.BestAt), Count: len(broken),
			Message: t.b.Say("The snapshot of {0} is inconsistent: {1}.", t.name(), strings.Join(broken[:min(len(broken), 3)], t.b.Mark("; "))),
		})
	}
}

func brokenCompletion(lang producer.Lang, s *state) []string {
	var broken []string
	n := len(s.Checkpoints)
	if n > 0 && s.LatestArtifact == "" {
		broken = append(broken, lang.Say("it has a checkpoint and no artifact"))
	}
	if s.completed() != (s.FinalArtifactSha256 != "") {
		broken = append(broken, lang.Say("its phase and its final hash disagree on whether it is complete"))
	}
	if s.completed() && (n == 0 || s.Checkpoints[n-1].SteeringRevision != s.SteeringRevision) {
		broken = append(broken, lang.Say("it is complete with no checkpoint under the latest steering"))
	}
	if v := s.Verification; v != nil && v.Checked != v.Reachable+v.Failed+v.Unavailable {
		broken = append(broken, lang.Say("the counts of its source check do not add up"))
	}
	return broken
}

func brokenReferences(lang producer.Lang, s *state) []string {
	var broken []string
	for i := range s.Claims {
		c := &s.Claims[i]
		if s.claim(c.ClaimID) != c {
			broken = append(broken, lang.Say("two claims have the id {0}", c.ClaimID))
		}
		for _, id := range c.SourceIDs {
			if s.source(id) == nil {
				broken = append(broken, lang.Say("claim {0} cites the missing source {1}", c.ClaimID, id))
			}
		}
		for _, id := range slices.Concat(c.Contradicts, c.DerivedFromClaimIDs) {
			if s.claim(id) == nil {
				broken = append(broken, lang.Say("claim {0} names the missing claim {1}", c.ClaimID, id))
			}
		}
	}
	for _, l := range s.Limitations {
		if l.SourceID != "" && s.source(l.SourceID) == nil {
			broken = append(broken, lang.Say("limitation {0} names the missing source {1}", l.LimitationID, l.SourceID))
		}
	}
	return broken
}
