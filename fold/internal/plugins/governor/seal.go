package governor

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"clearai/fold/internal/jsjson"
	"clearai/ingest/event"
)

// The prefixes of the seals' names. A receipt or a link is followed by its
// field, and the others by the place of a result in its attempt.
const (
	sealReceipt = "receipt:"
	sealLink    = "link:"
	sealReplay  = "replay:"
	sealFresh   = "fresh:"
)

// sealProposal is made twice for a contract with a business outcome, because
// the receipt covers a profile that is logged after it. The later seal holds.
const sealProposal = sealReceipt + "review.proposalReceipt"

// Values of a link's seal. One that holds has Got equal to Want.
const (
	linkHolds   = "holds"
	linkBroken  = "broken"
	linkUnknown = "unknown" // its target may lie in a part of the log that could not be read
)

// selfKinds gives the kind under which each type of record hashes itself.
var selfKinds = map[string]string{
	typeAttempt: "attempt", typeTerminal: "terminal", typeDraft: "contract-draft",
	typeRun:             "code-verification-result",
	typeIntentReview:    "reliability-intent-review-v1",
	typeContractReview:  "reliability-contract-review-v",
	typeOutcomeContract: "business-outcome-contract",
	typeObservation:     "business-outcome-observation",
	typeOutcomeTerminal: "business-outcome-terminal",
}

// sealer recomputes receipts from the JSON as it was logged, never from a
// struct, so that unknown keys count.
type sealer struct {
	// earlier holds each record by its type and stated receipt, and each
	// contract by its id.
	earlier map[[2]string]gjson.Result
	damaged bool
	replay  replay
	seals   []event.Seal
}

func newSealer() func(*event.Event) {
	s := &sealer{earlier: map[[2]string]gjson.Result{}}
	return func(e *event.Event) {
		s.damaged = s.damaged || e.Kind == event.KindProblem
		if e.Record == nil || e.Record.Producer != event.ProducerGovernor {
			s.replay.watch(e)
			return
		}
		data := gjson.ParseBytes(e.Record.Data)
		s.seals = s.replay.record(e, data)
		s.seal(e.Record.Type, data)
		e.Seals = append(e.Seals, s.seals...)
	}
}

func (s *sealer) seal(kind string, data gjson.Result) {
	if self, ok := selfKinds[kind]; ok {
		if kind == typeContractReview {
			self += strconv.FormatInt(data.Get("version").Int(), 10)
		}
		s.recompute(data, "receipt", self, without(data, "receipt"))
		s.earlier[[2]string{kind, data.Get("receipt").Str}] = data
	}
	switch kind {
	case typeContract:
		s.earlier[[2]string{kind, data.Get("contractId").Str}] = data
		s.contract(data)
	case typeDraft:
		s.coverage(data)
	case typeTerminal:
		s.terminal(data)
	case typeOutcomeContract:
		s.outcomeContract(data)
	case typeObservation:
		s.outcomeObservation(data, "probe")
	case typeOutcomeTerminal:
		if data.Get("observationReceipt").Exists() {
			s.link(data, "observationReceipt", typeObservation, func(observation gjson.Result) bool {
				return same(observation, data, "outcomeContractId")
			})
		}
	}
}

func (s *sealer) contract(data gjson.Result) {
	version := data.Get("version").Int()
	if version > newestContract {
		return // what its receipts cover is not known
	}
	if version >= 2 || data.Get("coverageAssessment").Exists() {
		s.coverage(data)
	}
	if data.Get("authorship.draftReceipt").Exists() {
		s.link(data, "authorship.draftReceipt", typeDraft, func(gjson.Result) bool { return true })
	}
	if intent := data.Get("intent"); version >= 5 || intent.Exists() {
		s.recompute(data, "intent.proposalReceipt", "reliability-intent-proposal-v1",
			without(intent, "proposalReceipt", "reviewReceipt", "channel", "presentation"))
		s.link(data, "intent.reviewReceipt", typeIntentReview, approves(intent))
		s.verdict("review.intentProposalReceipt", data.Get("review.intentProposalReceipt").Str == intent.Get("proposalReceipt").Str)
	}
	if review := data.Get("review"); version >= 4 || review.Exists() {
		s.proposal(data)
		s.link(data, "review.reviewReceipt", typeContractReview, approves(review))
	}
}

func approves(proposal gjson.Result) func(review gjson.Result) bool {
	return func(review gjson.Result) bool {
		return review.Get("decision").Str == "approved" && same(review, proposal, "proposalReceipt")
	}
}

func (s *sealer) coverage(data gjson.Result) {
	members := append(only(data, "objective", "claims", "checks"),
		`"assessment":`+object(without(data.Get("coverageAssessment"), "receipt")))
	s.recompute(data, "coverageAssessment.receipt", "coverage-assessment", members)
}

// proposal recomputes the receipt of what the reviewer approved. It needs the
// review, which alone says the contract's kind; without it the link is broken.
func (s *sealer) proposal(contract gjson.Result, more ...string) {
	review, ok := s.earlier[[2]string{typeContractReview, contract.Get("review.reviewReceipt").Str}]
	if !ok {
		return
	}
	members := slices.Concat(only(review, "contractKind"), more,
		only(contract, "contractId", "objective", "claims", "checks", "maxAttempts", "authorship", "coverageAssessment", "intent"))
	kind := "reliability-contract-proposal-v1"
	if contract.Get("version").Int() >= 5 {
		kind = "reliability-contract-proposal-v2"
	}
	s.recompute(contract, "review.proposalReceipt", kind, members)
}

// terminal checks that a verdict names an attempt of its contract that bears it out.
func (s *sealer) terminal(data gjson.Result) {
	if status := data.Get("status").Str; status == certified || status == exhausted {
		s.link(data, "attemptReceipt", typeAttempt, func(attempt gjson.Result) bool {
			passed := attempt.Get("passed").Bool()
			for _, result := range attempt.Get("results").Array() {
				passed = passed && result.Get("passed").Bool()
			}
			return same(attempt, data, "contractId") && passed == (status == certified)
		})
	}
}

func (s *sealer) outcomeContract(data gjson.Result) {
	s.outcomeObservation(data, "baseline")
	contract, ok := s.earlier[[2]string{typeContract, data.Get("deliveryContractId").Str}]
	if !ok {
		s.missing("deliveryContractId")
		return
	}
	s.recompute(data, "deliveryContractReceipt", "delivery-contract", without(contract))
	if profile := data.Get("profile"); contract.Get("version").Int() == 5 && profile.Exists() {
		s.proposal(contract, `"businessOutcome":`+profile.Raw)
	}
}

func (s *sealer) outcomeObservation(data gjson.Result, field string) {
	if probe := data.Get(field); probe.IsObject() {
		s.recompute(data, field+".receipt", "business-outcome-probe", without(probe, "receipt"))
	}
}

// recompute seals a field of data with the receipt of an object's members.
func (s *sealer) recompute(data gjson.Result, field, kind string, members []string) {
	s.seals = append(s.seals, event.Seal{Name: sealReceipt + field, Want: jsjson.Stated(data.Get(field)), Got: receipt(kind, object(members))})
}

// link seals a field that must name the receipt of an earlier record which fits.
func (s *sealer) link(data gjson.Result, field, kind string, fits func(gjson.Result) bool) {
	if target, ok := s.earlier[[2]string{kind, data.Get(field).Str}]; ok {
		s.verdict(field, fits(target))
	} else {
		s.missing(field)
	}
}

func (s *sealer) missing(field string) {
	if s.damaged {
		s.seals = append(s.seals, event.Seal{Name: sealLink + field, Want: linkHolds, Got: linkUnknown})
	} else {
		s.verdict(field, false)
	}
}

func (s *sealer) verdict(field string, holds bool) {
	seal := event.Seal{Name: sealLink + field, Want: linkHolds, Got: linkBroken}
	if holds {
		seal.Got = linkHolds
	}
	s.seals = append(s.seals, seal)
}

// receipt hashes a payload, given as JSON, as the governor does.
func receipt(kind, payload string) string {
	return jsjson.Hash(jsjson.Canonical(nil, gjson.Parse(`{"kind":"`+kind+`","payload":`+payload+`}`)))
}

func same(a, b gjson.Result, field string) bool { return a.Get(field).Str == b.Get(field).Str }

func object(members []string) string { return "{" + strings.Join(members, ",") + "}" }

// only returns the JSON text of an object's members that have one of the keys.
func only(data gjson.Result, keys ...string) []string { return membersOf(data, keys, true) }

// without returns the JSON text of an object's other members.
func without(data gjson.Result, keys ...string) []string { return membersOf(data, keys, false) }

func membersOf(data gjson.Result, keys []string, listed bool) []string {
	var members []string
	if data.IsObject() {
		data.ForEach(func(key, value gjson.Result) bool {
			if slices.Contains(keys, key.Str) == listed {
				members = append(members, key.Raw+":"+value.Raw)
			}
			return true
		})
	}
	return members
}
