package governor

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"clearai/fold/internal/producer"
	"clearai/fold/ledger"
)

// addItems adds the contract's history.
func (c *contract) addItems() {
	seen := map[string]int{}
	outcome := ""
	for _, e := range c.entries {
		item := c.item(e)
		if item.Kind == "" || e.Inherited && e.Type != typeOutcomeContract {
			continue
		}
		// Two reviews of one proposal can have the same receipt.
		item.ID = e.id()
		item.At = c.at(e)
		seen[item.ID]++
		if seen[item.ID] > 1 {
			item.ID += "/" + strconv.Itoa(seen[item.ID])
		}
		if e.Type == typeObservation {
			item.Parent = outcome
		}
		key := c.addItem(item)
		if e.Type == typeOutcomeContract {
			outcome = key
		}
	}
}

// addItem completes an item that has its Kind, ID, At and content, and returns its key.
func (c *contract) addItem(item ledger.Item) string {
	item.Key = c.b.Key(c.w, "item", producerName, c.log.Header.ID, c.key, item.Kind, item.ID)
	item.Producer, item.Workspace, item.Session, item.Task = producerName, c.w.Key, c.log.Header.ID, c.key
	c.b.Items = append(c.b.Items, item)
	return item.Key
}

func (c *contract) item(e *entry) ledger.Item {
	switch e.Type {
	case typeIntentReview:
		return ledger.Item{Kind: "review", Title: c.b.Say("Review of the intent"), Status: e.Decision}
	case typeContractReview:
		return ledger.Item{Kind: "review", Title: c.b.Say("Review of the contract"), Status: e.Decision, Details: producer.Details("contract-kind", e.ContractKind)}
	case typeDraft:
		return ledger.Item{
			Kind: "contract-draft", Title: c.b.Say("Draft: {0}", producer.Title(e.Objective, 120)), Status: "proposed",
			Details: producer.Details("written-by", describeAuthor(c.b.Lang, &e.payload), "coverage", describeCoverage(c.b.Lang, e.CoverageAssessment)),
		}
	case typeAttempt:
		return c.attemptItem(e)
	case typeRun:
		return runItem(c.b.Lang, e)
	case typeOutcomeContract:
		return c.outcomeItem(e)
	case typeObservation:
		return observationItem(c.b.Lang, e)
	}
	return ledger.Item{}
}

func (c *contract) attemptItem(e *entry) ledger.Item {
	failed := failedChecks(e)
	item := ledger.Item{
		Kind: "attempt", Status: passedOr(e.Passed && len(failed) == 0),
		Title:   c.b.Say("Attempt {0}: {1} of {2} passed", e.Attempt, len(e.Results)-len(failed), c.b.Count(len(e.Results), "check")),
		Details: producer.Details("trigger", e.Trigger),
	}
	for i, r := range e.Results {
		text := r.ID + ": " + strings.TrimSuffix(producer.Excerpt(r.Evidence, 300), ".") + "."
		if e.seal(sealReplay+strconv.Itoa(i)).Name != "" {
			text += " " + c.describeReplay(e, i)
		}
		item.Details = append(item.Details, ledger.Detail{Name: passedOr(r.Passed), Value: text})
	}
	return item
}

func runItem(lang producer.Lang, e *entry) ledger.Item {
	exit := ""
	if e.ExitCode.Set {
		exit = strconv.FormatInt(e.ExitCode.N, 10)
	}
	return ledger.Item{
		Kind: "profile-run", Title: lang.Say("Run of the profile {0}", e.profileName()), Status: passedOr(e.Passed),
		Details: producer.Details("failure", e.FailureKind, "exit", exit, "signal", e.Signal,
			"duration", number(e.DurationMs)+" ms", "sandbox", e.SandboxMode),
	}
}

// outcomeItem describes a business metric that was followed after delivery. It
// never changes the standing of the contract's claims.
func (c *contract) outcomeItem(e *entry) ledger.Item {
	var profile outcomeProfile
	_ = json.Unmarshal(e.Profile, &profile) // what does not decode is left out
	item := ledger.Item{
		Kind: "outcome", Title: producer.Title(cmp.Or(profile.Description, profile.ID), 160), Status: "observing",
		Details: producer.Details("target", profile.Target.describe(c.b.Lang)),
	}
	for _, p := range profile.Guardrails {
		item.Details = append(item.Details, ledger.Detail{Name: "guardrail", Value: p.describe(c.b.Lang)})
	}
	attribution := c.b.Say("{0}; it does not show that the change was the cause", profile.Attribution)
	for _, later := range c.entries {
		switch {
		case later.OutcomeContractID != e.OutcomeContractID:
		case later.Evaluation.CausalClaimPermitted:
			attribution = profile.Attribution
		case later.Type == typeOutcomeTerminal:
			item.Status, item.Text = later.Status, later.Reason
			c.reportMiss(later, item.Title)
		}
	}
	item.Open = item.Status != "achieved" && item.Status != "missed"
	item.Details = append(item.Details, producer.Details("baseline", e.Baseline.describe(c.b.Lang), "attribution", attribution)...)
	if e.DeadlineAt > 0 {
		deadline := time.UnixMilli(e.DeadlineAt).In(cmp.Or(c.b.Options.Zone, time.UTC))
		item.Details = append(item.Details, ledger.Detail{Name: "deadline", Value: deadline.Format(time.DateOnly)})
	}
	return item
}

func (c *contract) reportMiss(terminal *entry, title string) {
	if terminal.Status == "missed" && !terminal.Inherited {
		c.b.Find(c.w, ledger.Finding{
			Rule: missedOutcome.Name, Subject: c.key, At: c.at(terminal),
			Message: c.b.Say("The outcome “{0}” of {1} was missed: {2}", title, c.name(), producer.Title(terminal.Reason, 200)),
		}, terminal.OutcomeContractID)
	}
}

func observationItem(lang producer.Lang, e *entry) ledger.Item {
	v := e.Evaluation
	item := ledger.Item{Kind: "outcome-observation", Title: lang.Say("Observed: {0}", e.Probe.describe(lang)), Status: v.Status, Text: v.Reason}
	results := v.Guardrails
	if v.Target != nil {
		results = append([]predicate{*v.Target}, results...)
	}
	for _, p := range results {
		item.Details = append(item.Details, ledger.Detail{Name: passedOr(p.Passed), Value: p.describe(lang)})
	}
	return item
}

func (p predicate) describe(lang producer.Lang) string {
	value := number(p.Value)
	switch p.Operator {
	case "gte":
		return lang.Say("{0} is at least {1}", p.Metric, value)
	case "lte":
		return lang.Say("{0} is at most {1}", p.Metric, value)
	case "eq":
		return lang.Say("{0} equals {1}", p.Metric, value)
	case "delta-gte":
		return lang.Say("{0} changes from the baseline by at least {1}", p.Metric, value)
	case "delta-lte":
		return lang.Say("{0} changes from the baseline by at most {1}", p.Metric, value)
	}
	return p.Metric + " " + p.Operator + " " + value
}

func (p outcomeObservation) describe(lang producer.Lang) string {
	metrics := p.Snapshot.Metrics
	if len(metrics) == 0 {
		return lang.Say("no data ({0})", cmp.Or(p.FailureKind, lang.Say("no reason given")))
	}
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(metrics)) {
		parts = append(parts, name+" "+number(metrics[name]))
	}
	if p.Snapshot.SampleSize > 0 {
		parts = append(parts, lang.Say("from {0}", lang.Count(p.Snapshot.SampleSize, "sample")))
	}
	return strings.Join(parts, lang.Mark(", "))
}

func number(f float64) string { return strconv.FormatFloat(f, 'f', -1, 64) }
