// Package governor folds the events of the reliability governor into contract
// tasks. It recomputes their receipts, and repeats the checks that the log
// alone can answer.
package governor

import (
	"encoding/gob"
	"encoding/json"
	"slices"
	"strings"

	"clearai/fold/internal/producer"
	"clearai/fold/ledger"
	"clearai/ingest/event"
)

const producerName = "governor"

var (
	replayDisagreement = ledger.Rule{
		Name: "replay-disagreement", Severity: ledger.Error,
		Summary: "The governor recorded a check as passed, and the tool calls in the same log say that it failed. A recorded failure that the log shows as passed is only a note.",
		Advice:  "Check whether the log was edited, and verify the contract again.",
	}
	openContract = ledger.Rule{
		Name: "uncertified-contract", Severity: ledger.Note,
		Summary: "A governor contract is still active, or the agent abstained from it. Neither is a success.",
		Advice:  "Resume the session and verify the contract, or treat its objective as not done.",
	}
	missedOutcome = ledger.Rule{
		Name: "missed-outcome", Severity: ledger.Warning,
		Summary: "A business metric that the governor followed after delivery missed its target or broke a guardrail.",
		Advice:  "Read the observations, and decide whether to keep the change.",
	}
)

// Producer folds the governor's records.
var Producer = producer.Producer{
	Name:     producerName,
	Rules:    []ledger.Rule{producer.ReceiptMismatch, producer.StaleEvidence, producer.FailedCheck, replayDisagreement, openContract, missedOutcome},
	Sealer:   newSealer,
	Observer: newObserver,
	Join:     join,
}

func init() { gob.Register(&part{}) }

// entry is a record, decoded.
type entry struct {
	record
	payload
}

// contract is one contract of a log with all its entries. The entries that
// belong to no contract, such as a rejected proposal, have one with no terms.
type contract struct {
	*session
	key      string
	terms    *entry
	entries  []*entry
	attempts []*entry
	terminal *entry
	// answered says that a later contract of the session was certified.
	answered bool
}

// session is one log during the join.
type session struct {
	b     *producer.Builder
	w     *producer.Workspace
	log   *producer.Log
	calls []call
	// edits holds the workspace's latest change to each path.
	edits map[string]ledger.Ref
}

func join(b *producer.Builder) {
	var edits map[string]map[string]ledger.Ref
	for _, w := range b.Spaces {
		for _, l := range w.Logs {
			p := producer.PartOf[part](l)
			if p == nil {
				continue
			}
			if edits == nil {
				edits = latestEdits(b.Tasks)
			}
			s := &session{b: b, w: w, log: l, calls: p.Calls, edits: edits[w.Key]}
			for _, c := range s.arrange(p.Records) {
				c.add()
			}
		}
	}
}

// arrange groups a log's records by contract. Upstream keeps only the latest
// contract; a report wants them all.
func (s *session) arrange(records []record) []*contract {
	var contracts []*contract
	var open *contract
	loose := &contract{session: s}
	byID := map[string]*contract{}
	for _, r := range records {
		e := s.decode(r)
		c := byID[e.owner()]
		switch {
		case e.Type == typeContract && c == nil:
			c = &contract{session: s, terms: e, key: s.b.Key(s.w, "task", producerName, s.log.Header.ID, e.ContractID)}
			c.entries, loose.entries = splitProposals(loose.entries)
			contracts = append(contracts, c)
			byID[e.owner()] = c
			open = c
		case e.Type == typeRun && open != nil:
			c = open
		case c == nil:
			c = loose
		case e.Type == typeAttempt:
			c.attempts = append(c.attempts, e)
		case e.Type == typeTerminal && c.terminal == nil:
			c.terminal = e
			open = nil
		case e.Type == typeOutcomeContract:
			byID["outcome "+e.OutcomeContractID] = c
		}
		c.entries = append(c.entries, e)
	}
	answered := false
	for _, c := range slices.Backward(contracts) {
		c.answered, answered = answered, answered || c.status() == certified
	}
	return append(contracts, loose)
}

// splitProposals parts the drafts and reviews that lead up to a contract from
// the other entries that have none.
func splitProposals(entries []*entry) (proposals, rest []*entry) {
	for _, e := range entries {
		if e.Type == typeDraft || e.Type == typeIntentReview || e.Type == typeContractReview {
			proposals = append(proposals, e)
		} else {
			rest = append(rest, e)
		}
	}
	return proposals, rest
}

func (s *session) decode(r record) *entry {
	e := &entry{record: r}
	err := json.Unmarshal(r.Data, &e.payload)
	switch {
	case r.Inherited:
	case err != nil:
		s.b.Diagnose(s.log.Ref(r.Pos), "a part of a governor "+r.Type+" event was not understood: "+err.Error())
	case r.Type == typeContract && e.Version > newestContract:
		s.b.Diagnose(s.log.Ref(r.Pos), "a governor contract is newer than version 5; only the keys known from that one were read")
	}
	return e
}

// owner names the contract that an entry says it belongs to.
func (e *entry) owner() string {
	switch e.Type {
	case typeContract, typeAttempt, typeTerminal:
		return "contract " + e.ContractID
	case typeOutcomeContract:
		return "contract " + e.DeliveryContractID
	case typeObservation, typeOutcomeTerminal:
		return "outcome " + e.OutcomeContractID
	}
	return ""
}

// seal returns the entry's seal of that name, or an empty one.
func (e *entry) seal(name string) event.Seal {
	if i := slices.IndexFunc(e.Seals, func(s event.Seal) bool { return s.Name == name }); i >= 0 {
		return e.Seals[i]
	}
	return event.Seal{}
}

// status is the terminal's word, or active.
func (c *contract) status() string {
	if c.terminal == nil {
		return active
	}
	return c.terminal.Status
}

// isGovernorTool reports whether a tool is one of the governor's own.
func isGovernorTool(name string) bool {
	rest, ok := strings.CutPrefix(name, "reliability_")
	return ok && slices.Contains(toolNames, rest)
}

var toolNames = []string{
	"draft", "begin", "assess", "begin_code", "verify", "status", "abstain",
	"code_profiles", "code_verify", "outcome_profiles", "outcome_observe", "outcome_status",
}
