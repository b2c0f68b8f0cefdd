package governor

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"clearai/fold/internal/producer"
	"clearai/fold/ledger"
)

// claims returns the declared claims, each id once. A contract that declares
// none claims its objective, by all of its checks.
func (c *contract) claims() []claim {
	var claims []claim
	for _, declared := range c.terms.Claims {
		if !slices.ContainsFunc(claims, func(other claim) bool { return other.ID == declared.ID }) {
			claims = append(claims, declared)
		}
	}
	if len(claims) > 0 {
		return claims
	}
	whole := claim{ID: "objective", Statement: c.terms.Objective}
	for _, check := range c.terms.Checks {
		whole.CheckIDs = append(whole.CheckIDs, check.ID)
	}
	return []claim{whole}
}

// result returns how a check ended in the last attempt, and its place there.
func (c *contract) result(id string) (*result, int) {
	if last := c.last(); last != nil {
		if i := slices.IndexFunc(last.Results, func(r result) bool { return r.ID == id }); i >= 0 {
			return &last.Results[i], i
		}
	}
	return nil, 0
}

// proof is the evidence of one check, with why it is stale if it is.
type proof struct {
	ledger.Evidence
	change string
}

// addClaims adds the claims with the last attempt's results as their evidence.
// Earlier attempts were superseded, and are items.
func (c *contract) addClaims(a *audit) []ledger.Claim {
	proofs := map[string]*proof{}
	for i := range c.terms.Checks {
		check := &c.terms.Checks[i]
		if p := c.proof(check); p != nil && proofs[check.ID] == nil {
			proofs[check.ID] = p
			c.b.Evidence = append(c.b.Evidence, p.Evidence)
		}
	}
	var claims []ledger.Claim
	for _, declared := range c.claims() {
		claim := ledger.Claim{
			Key: producer.Key("claim", c.key, declared.ID), ID: declared.ID, Kind: ledger.ClaimContract,
			Session: c.log.Header.ID, Workspace: c.w.Key, Task: c.key, Text: declared.Statement,
			Status: c.status(), At: c.at(c.terms), Details: c.claimDetails(declared),
		}
		for _, id := range declared.CheckIDs {
			if p := proofs[id]; p != nil && !slices.Contains(claim.Evidence, p.Key) {
				claim.Evidence = append(claim.Evidence, p.Key)
			}
		}
		claim.Standing, claim.Reason = c.standing(declared, proofs, a)
		claims = append(claims, claim)
	}
	c.b.Claims = append(c.b.Claims, claims...)
	return claims
}

func (c *contract) proof(check *check) *proof {
	r, i := c.result(check.ID)
	if r == nil {
		return nil
	}
	last := c.last()
	replayed := last.seal(sealReplay + strconv.Itoa(i))
	p := &proof{Evidence: ledger.Evidence{
		Key: producer.Key("evidence", c.key, check.ID), ID: check.ID, Kind: "attempt", Verdict: ledger.Inconclusive,
		Title: check.describe(c.b.Lang), Basis: r.Evidence, At: c.at(last),
		Details: producer.Details("attempt", strconv.Itoa(last.Attempt), "replay", c.describeReplay(last, i)),
	}}
	switch {
	case r.Kind == "governor_error" || disagrees(replayed):
	case r.Passed:
		p.Verdict = ledger.Support
		p.change = c.changeSince(check)
		p.Stale = p.change != ""
	case check.Kind != codeVerified || replayed.Got == replayFailed:
		p.Verdict = ledger.Refute
	}
	return p
}

// standing derives a claim's standing from its checks, since attempts score
// checks only.
func (c *contract) standing(declared claim, proofs map[string]*proof, a *audit) (ledger.Standing, string) {
	var failed, undecided []string
	change := ""
	for _, id := range declared.CheckIDs {
		switch p := proofs[id]; {
		case p == nil || p.Verdict == ledger.Inconclusive:
			undecided = append(undecided, id)
		case p.Verdict == ledger.Refute:
			failed = append(failed, id)
		default:
			change = cmp.Or(change, p.change)
		}
	}
	last := c.last()
	switch {
	case len(failed) > 0:
		return ledger.Refuted, c.b.Say("{0} failed in attempt {1}, the last one.", checkNames(c.b.Lang, failed), last.Attempt)
	case a.questioned:
		return ledger.Contested, c.b.Say("The contract's record does not agree with its own receipts or tool calls, so its results cannot be relied on.")
	case len(declared.CheckIDs) == 0 || declared.Verification != "" && declared.Verification != "deterministic":
		return ledger.Unverified, c.b.Say("No check of the governor's can decide it.")
	case last == nil:
		return ledger.Unverified, c.b.Say("Its checks were never evaluated; the contract is {0}.", c.b.Word(c.status()))
	case len(undecided) > 0:
		return ledger.Unverified, c.b.Say("{0} gave no usable result in attempt {1}, the last one.", checkNames(c.b.Lang, undecided), last.Attempt)
	}
	checks := checkNames(c.b.Lang, declared.CheckIDs)
	switch {
	case change != "":
		return ledger.Stale, c.b.Say("{0} passed in attempt {1}, but {2}.", checks, last.Attempt, change)
	case c.status() == certified:
		return ledger.Supported, c.b.Say("{0} passed in attempt {1}, and the contract was certified.", checks, last.Attempt)
	}
	return ledger.Supported, c.b.Say("{0} passed in attempt {1}, though the contract as a whole is {2}, not certified.", checks, last.Attempt, c.b.Word(c.status()))
}

func checkNames(lang producer.Lang, ids []string) string {
	if len(ids) == 1 {
		return lang.Say("The check {0}", ids[0])
	}
	return lang.Say("The checks {0}", lang.List(ids))
}

func (c *contract) claimDetails(declared claim) []ledger.Detail {
	details := producer.Details("importance", declared.Importance, "verification", declared.Verification)
	assessment := c.terms.CoverageAssessment
	if assessment == nil {
		return details
	}
	for _, covered := range assessment.Claims {
		if covered.ClaimID == declared.ID {
			details = append(details, producer.Details("evidence-sources", strings.Join(covered.EvidenceSources, ", "))...)
		}
	}
	for _, f := range assessment.Findings {
		if f.ClaimID == declared.ID {
			details = append(details, ledger.Detail{Name: "coverage-warning", Value: f.Message + " (" + f.Code + ")"})
		}
	}
	return details
}
