package raven

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"clearai/fold/internal/producer"
	"clearai/fold/ledger"
)

// addItems adds all that the common vocabulary has no type for.
func (t *task) addItems() {
	start := len(t.b.Items)
	t.addHistory()
	t.addCalls()
	t.addSources()
	t.addReasoning()
	// An id that a damaged snapshot repeats must not give two items one key.
	seen := map[string]bool{}
	added := slices.DeleteFunc(t.b.Items[start:], func(item ledger.Item) bool {
		repeated := seen[item.Key]
		seen[item.Key] = true
		return repeated
	})
	t.b.Items = t.b.Items[:start+len(added)]
}

// addItem completes an item that has its Kind, ID, At and content.
func (t *task) addItem(item ledger.Item) {
	item.Key = t.keyOf("item", item.Kind, item.ID)
	item.Producer, item.Workspace, item.Task, item.Session = producerName, t.w.Key, t.key, item.At.Session
	t.b.Items = append(t.b.Items, item)
}

func (t *task) addHistory() {
	for _, c := range t.state.Checkpoints {
		t.addItem(ledger.Item{
			Kind: "checkpoint", ID: c.CheckpointID, At: t.origin("checkpoints", c.CheckpointID),
			Title: t.b.Say("Checkpoint {0}", c.Ordinal), Text: c.Summary, Status: c.Stage,
			Details: producer.Details("artifact-sha256", c.ArtifactSha256, "artifact-length", strconv.Itoa(c.ArtifactChars),
				"steering-revision", strconv.Itoa(c.SteeringRevision)),
		})
	}
	for _, s := range t.state.Steering {
		id := strconv.Itoa(s.Revision)
		item := ledger.Item{
			Kind: "steering", ID: id, At: t.origin("steering", id),
			Title: producer.Title(s.Correction, 160), Text: beyondTitle(s.Correction), Status: "followed",
		}
		if !slices.ContainsFunc(t.state.Checkpoints, func(c checkpoint) bool { return c.SteeringRevision >= s.Revision }) {
			item.Title = t.b.Say("No checkpoint follows the correction “{0}”", item.Title)
			item.Status, item.Open = "pending", t.ahead == nil
		}
		t.addItem(item)
	}
	for _, l := range t.state.Limitations {
		t.addItem(ledger.Item{
			Kind: "limitation", ID: l.LimitationID, At: t.origin("limitations", l.LimitationID), Open: true,
			Title: producer.Title(l.Detail, 160), Text: beyondTitle(l.Detail), Status: l.Kind,
			Claims: t.citing(l.SourceID), Details: producer.Details("source", l.SourceID),
		})
	}
}

// beyondTitle returns a text unless its title already says all of it.
func beyondTitle(text string) string {
	if producer.Title(text, 160) == strings.TrimSpace(text) {
		return ""
	}
	return text
}

// addCalls adds what only the calls tell: stops, resumes and refusals.
func (t *task) addCalls() {
	published := map[string]bool{"": true}
	for _, c := range t.calls {
		item := ledger.Item{ID: cmp.Or(c.Call, c.Action) + "@" + strconv.Itoa(c.Revision), At: c.at()}
		switch {
		case c.Action == "stop":
			item.Kind = "pause"
			item.Title = t.b.Say("Stopped")
			item.Text = c.Reason
			item.Status = "stopped"
		case c.Action == "resume":
			item.Kind = "pause"
			item.Title = t.b.Say("Resumed")
			item.Status = "resumed"
		case c.Lost:
		case c.Action == "checkpoint" && published[c.Checkpoint]:
			item.Kind = "refusal"
			item.Title = t.b.Say("Raven refused a checkpoint")
			item.Text = c.Issues
			item.Status = "refused"
		case c.Action == "complete" && (c.Phase == phaseActive || c.Revision == 0 && c.Issues != ""):
			item.Kind = "refusal"
			item.Title = t.b.Say("Raven refused to complete the task")
			item.Text = c.Issues
			item.Status = "refused"
		}
		published[c.Checkpoint] = true
		if item.Kind != "" {
			t.addItem(item)
		}
	}
}

func (t *task) addSources() {
	for i := range t.state.Sources {
		s := &t.state.Sources[i]
		t.addItem(ledger.Item{
			Kind: ledger.ItemSource, ID: s.SourceID, At: t.origin("sources", s.SourceID),
			Title: s.name(), Text: s.Excerpt, Status: s.status(), Claims: t.citing(s.SourceID), Details: s.details(),
			Confirmed: s.status() == reachable, Properties: t.sourceProperties(s),
		})
	}
}

// sourceProperties are the keys of a raw file in Raven's export.
func (t *task) sourceProperties(s *source) []ledger.Detail {
	verification := s.status()
	if verification == unchecked {
		verification = "unverified"
	}
	return producer.Details("source_url", s.webAddress(), "source_uri", s.URL, "locator", s.Locator, "source_role", s.Role,
		"source_family", s.SourceFamily, "source_origin", s.Resource.Origin, "as_of", s.AsOf, "verified_at", s.Check.CheckedAt,
		"verification", verification, "raven_task", t.id)
}

// addReasoning adds what later schemas record of the agent's thinking. None of
// it is evidence.
func (t *task) addReasoning() {
	for _, in := range t.state.InsightCandidates {
		adopted := slices.ContainsFunc(t.state.Claims, func(c claim) bool { return c.InsightID == in.InsightID })
		t.addItem(ledger.Item{
			Kind: "insight", ID: in.InsightID, At: t.origin("insightCandidates", in.InsightID), Open: !adopted,
			Title: producer.Title(in.Text, 160), Text: in.Rationale, Status: "hypothesis", Claims: t.claimKeys(in.ClaimIDs),
			Details: producer.Details("pattern", in.Pattern, "stated-confidence", in.Confidence,
				"assumptions", strings.Join(in.Assumptions, "\n"), "would-change-mind", in.WouldChangeMind),
		})
	}
	for _, s := range t.state.Syntheses {
		id := strconv.Itoa(s.Ordinal)
		t.addItem(ledger.Item{
			Kind: "synthesis", ID: id, At: t.origin("syntheses", id), Title: producer.Title(s.Scope, 160),
			Text: s.SummaryDebtDetail, Claims: t.claimKeys(s.ClaimIDs), Details: producer.Details("summary-debt", s.SummaryDebt),
		})
	}
	for _, d := range t.state.Drafts {
		id := strconv.Itoa(d.Ordinal)
		item := ledger.Item{Kind: "draft", ID: id, At: t.origin("drafts", id), Title: t.b.Say("Draft round {0}", id), Text: d.Instruction}
		for _, r := range d.Routes {
			item.Details = append(item.Details, ledger.Detail{Name: "model", Value: r.Provider + "/" + r.Model + ": " + r.Status})
		}
		t.addItem(item)
	}
}

// citing returns the keys of the claims that cite a source.
func (t *task) citing(sourceID string) []string {
	var keys []string
	for i := range t.state.Claims {
		if c := &t.state.Claims[i]; slices.Contains(c.SourceIDs, sourceID) {
			keys = append(keys, t.keyOf("claim", c.ClaimID))
		}
	}
	return keys
}

func (t *task) claimKeys(ids []string) []string {
	var keys []string
	for _, id := range ids {
		if t.state.claim(id) != nil {
			keys = append(keys, t.keyOf("claim", id))
		}
	}
	return keys
}
