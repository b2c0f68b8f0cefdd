package governor

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"clearai/fold/internal/producer"
	"clearai/fold/ledger"
)

// add puts the contract into the ledger. One that a fork only inherited is its
// parent's; one that the fork went on with is a task of its own.
func (c *contract) add() {
	if !slices.ContainsFunc(c.entries, func(e *entry) bool { return !e.Inherited }) {
		return
	}
	audit := c.audit()
	if c.terms != nil {
		claims := c.addClaims(audit)
		c.addTask()
		c.reportStatus(claims)
	}
	c.addItems()
	c.addAudit(audit)
}

func (c *contract) at(e *entry) ledger.Ref { return c.log.Ref(e.Pos) }

// last returns the latest attempt, or nil.
func (c *contract) last() *entry {
	if len(c.attempts) == 0 {
		return nil
	}
	return c.attempts[len(c.attempts)-1]
}

// name is what a message calls the contract.
func (c *contract) name() string {
	if c.terms == nil {
		return c.b.Say("the governor")
	}
	return c.b.Say("the contract “{0}”", producer.Title(cmp.Or(c.terms.Objective, c.terms.ContractID), 60))
}

func (c *contract) addTask() {
	terms := c.terms
	task := ledger.Task{
		Key: c.key, ID: terms.ContractID, Kind: ledger.TaskContract, Session: c.log.Header.ID, Workspace: c.w.Key,
		Title: cmp.Or(producer.Title(terms.Objective, 120), terms.ContractID), Text: terms.Objective, Status: c.status(),
		At: c.at(terms), End: c.entries[len(c.entries)-1].Pos.Time, Details: c.details(),
	}
	for i := range terms.Checks {
		task.Steps = append(task.Steps, c.step(&terms.Checks[i]))
	}
	c.b.Tasks = append(c.b.Tasks, task)
}

func (c *contract) step(check *check) ledger.Step {
	step := ledger.Step{ID: check.ID, Title: check.describe(c.b.Lang), Status: "not evaluated", At: c.at(c.terms)}
	if r, _ := c.result(check.ID); r != nil {
		step.Status, step.At, step.Details = passedOr(r.Passed), c.at(c.last()), producer.Details("result", r.Evidence)
	}
	for _, claim := range c.claims() {
		if slices.Contains(claim.CheckIDs, check.ID) {
			step.Claims = append(step.Claims, producer.Key("claim", c.key, claim.ID))
		}
	}
	return step
}

func (c *contract) details() []ledger.Detail {
	terms := c.terms
	reason := c.b.Say("The contract has no verdict, which is not a success.")
	if c.terminal != nil {
		reason = c.terminal.Reason
	}
	approval := c.b.Say("No review is recorded.")
	if terms.Review != nil {
		approval = c.b.Say("Approved in a review before the work began.")
	}
	details := producer.Details(
		"reason", reason,
		"attempts", c.b.Say("{0} of at most {1}", len(c.attempts), terms.MaxAttempts),
		"calls-after-certification", c.describeLaterCalls(),
		"approval", approval,
		"written-by", describeAuthor(c.b.Lang, &terms.payload),
		"coverage", describeCoverage(c.b.Lang, terms.CoverageAssessment),
		"contract-version", strconv.Itoa(terms.Version),
	)
	if in := terms.Intent; in != nil {
		details = append(details, producer.Details(
			"intent", in.Objective,
			"constraints", strings.Join(in.Constraints, "\n"),
			"assumptions", strings.Join(in.Assumptions, "\n"),
			"non-goals", strings.Join(in.NonGoals, "\n"),
			"ambiguities", strings.Join(in.Ambiguities, "\n"),
		)...)
	}
	return details
}

func describeAuthor(lang producer.Lang, p *payload) string {
	switch a := p.Authorship; a.Mode {
	case "current-agent":
		return lang.Say("the agent that did the work, by its own word")
	case "manual":
		return lang.Say("a person, by the agent's word")
	case "auxiliary-model":
		return lang.Say("a second model, {0}/{1}", a.Provider, a.Model)
	default:
		return a.Mode
	}
}

// describeCoverage gives counts, never the percentage: only a fully covered
// contract is ever opened, so 100% would read as a certainty that it is not.
func describeCoverage(lang producer.Lang, c *coverage) string {
	if c == nil {
		return ""
	}
	covered := 0
	for _, claim := range c.Claims {
		if claim.Sufficient {
			covered++
		}
	}
	return lang.Say("Enough checks are declared for {0} of {1}. That does not say that they passed, or that the claims cover the objective.",
		covered, lang.Count(len(c.Claims), "claim"))
}

// describeLaterCalls lists the calls of other tools that follow a certification.
func (c *contract) describeLaterCalls() string {
	if c.status() != certified {
		return ""
	}
	const shown = 5
	later := c.callsAfter(c.terminal)
	var words []string
	for _, call := range later[:min(len(later), shown)] {
		words = append(words, c.b.Say("{0} (line {1})", call.describe(c.b.Lang), call.Pos.Line))
	}
	if len(later) > shown {
		words = append(words, c.b.Say("{0} more", len(later)-shown))
	}
	return c.b.List(words)
}

// reportStatus raises what the contract's end calls for. A later certification
// in the session closes it.
func (c *contract) reportStatus(claims []ledger.Claim) {
	if c.answered {
		return
	}
	f := ledger.Finding{Subject: c.key, At: c.at(cmp.Or(c.terminal, c.last(), c.terms))}
	refuted := slices.ContainsFunc(claims, func(claim ledger.Claim) bool { return claim.Standing == ledger.Refuted })
	switch status := c.status(); {
	case status == certified:
		change := c.changeAfter(c.terminal)
		if change == nil {
			return
		}
		f.Rule, f.At = producer.StaleEvidence.Name, c.log.Ref(change.Pos)
		f.Message = c.b.Say("Work went on after {0} was certified, starting with {1}.", c.name(), change.describe(c.b.Lang))
	case status == exhausted:
		f.Rule = producer.FailedCheck.Name
		f.Message = c.b.Say("The governor gave up on {0} after {1}; still failing: {2}.", c.name(), c.b.Count(len(c.attempts), "attempt"), c.b.List(failedChecks(c.last())))
	case status == active && refuted:
		f.Rule = producer.FailedCheck.Name
		f.Message = c.b.Say("The last attempt at {0} failed on {1}, and the contract is still active.", c.name(), c.b.List(failedChecks(c.last())))
	case status == active:
		f.Rule = openContract.Name
		f.Message = c.b.Say("The log ends with {0} still active.", c.name())
	default:
		f.Rule, f.Message = openContract.Name, c.b.Say("The agent left {0} as {1}: {2}", c.name(), c.b.Word(status), producer.Title(c.terminal.Reason, 200))
	}
	c.b.Find(c.w, f, c.key)
}

func failedChecks(attempt *entry) []string {
	if attempt == nil {
		return nil
	}
	var ids []string
	for _, r := range attempt.Results {
		if !r.Passed {
			ids = append(ids, r.ID)
		}
	}
	return ids
}
