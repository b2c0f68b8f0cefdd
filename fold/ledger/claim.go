package ledger

import "clearai/ingest/event"

// Kinds of Claim.
const (
	ClaimHypothesis = "hypothesis"
	ClaimFact       = "fact"
	ClaimResearch   = "research"
	ClaimContract   = "contract"
	ClaimCompletion = "completion"
)

// Standing puts all claims on one scale.
type Standing string

// The standings. The first that applies wins.
const (
	Withdrawn  Standing = "withdrawn"
	Refuted    Standing = "refuted"
	Contested  Standing = "contested"
	Stale      Standing = "stale"
	Supported  Standing = "supported"
	Unverified Standing = "unverified"
)

// Claim is a statement that evidence can speak for or against.
type Claim struct {
	Key       string   `json:"key"`
	ID        string   `json:"id"`
	Kind      string   `json:"kind"`
	Session   string   `json:"session"`
	Workspace string   `json:"workspace"`
	Task      string   `json:"task"`
	Text      string   `json:"text"`
	Status    string   `json:"status"` // the producer's word
	Standing  Standing `json:"standing"`
	// Reason says in one sentence why the claim has its standing.
	Reason   string   `json:"reason"`
	Level    string   `json:"level"` // L0 to L4, or empty
	Inferred bool     `json:"inferred"`
	Rule     string   `json:"rule,omitempty"` // the rule that inferred it
	Evidence []string `json:"evidence"`
	At       Ref      `json:"at"`

	// Scope says under which conditions the claim is made. Whatever states the
	// claim states its scope too. RefutedIf says what would refute it.
	Scope     string `json:"scope,omitempty"`
	RefutedIf string `json:"refutedIf,omitempty"`
	// PromotedTo is the key of a fact with the same words and standing as this
	// hypothesis. Lists show that fact and leave the hypothesis out.
	PromotedTo string `json:"promotedTo,omitempty"`

	// FollowUp is what a person said after a completion claim, if it was that
	// the work is still broken. It does not change the standing.
	FollowUp *FollowUp `json:"followUp,omitempty"`

	// Commit is the commit that the claim was made at, where that is known.
	Commit string `json:"commit,omitempty"`
	// CommitInferred says that the log does not name that commit: it is the
	// latest one by the clock.
	CommitInferred bool `json:"commitInferred,omitempty"`
	// LastCheck is set on every completion claim: passed, failed, outdated, unknown or none.
	LastCheck LastCheck `json:"lastCheck,omitempty"`
	// Kinds are the kinds of check that a completion claim says pass.
	Kinds []event.CheckKind `json:"kinds,omitempty"`
	// Story tells in order what changed and what ran on the way to a completion
	// claim. Omitted counts the steps that a very long one leaves out.
	Story   []StoryStep `json:"story,omitempty"`
	Omitted int         `json:"omitted,omitempty"`
	// Changed lists the story's files, each once, and RanAfter its commands
	// after the last change to source.
	Changed    []FileChange `json:"changed,omitempty"`
	RanAfter   []Run        `json:"ranAfter,omitempty"`
	Assertions []Assertion  `json:"assertions,omitempty"`
	Details    []Detail     `json:"details,omitempty"`
}

// FollowUp is the start of a person's prompt.
type FollowUp struct {
	Text string `json:"text"`
	At   Ref    `json:"at"`
}

// Verdicts of Evidence.
const (
	Support      = "support"
	Refute       = "refute"
	Inconclusive = "inconclusive"
)

// Evidence is a record that speaks about claims.
type Evidence struct {
	Key     string `json:"key"`
	ID      string `json:"id"`
	Verdict string `json:"verdict"`
	// Kind is check, evaluation, source or attempt.
	Kind  string `json:"kind"`
	Title string `json:"title"`
	Basis string `json:"basis,omitempty"`
	Level string `json:"level,omitempty"`
	// Stale marks evidence whose subject has changed since.
	Stale   bool     `json:"stale,omitempty"`
	Run     *Run     `json:"run,omitempty"`
	URL     string   `json:"url,omitempty"`
	Details []Detail `json:"details,omitempty"`
	At      Ref      `json:"at"`
}

// Kinds and hints of a Conflict.
const (
	ConflictValue      = "value"
	ConflictContested  = "contested"
	HintSameQuantity   = "same-quantity"
	HintDifferentScope = "different-scope"
)

// Conflict is a set of claims that cannot all hold. It is never settled here.
type Conflict struct {
	Key       string   `json:"key"`
	Kind      string   `json:"kind"`
	Workspace string   `json:"workspace"`
	Title     string   `json:"title"`
	Claims    []string `json:"claims"`
	Hint      string   `json:"hint"`
	Subject   string   `json:"subject,omitempty"`   // an entity's key
	Predicate string   `json:"predicate,omitempty"` // a predicate's key
	Sides     []Side   `json:"sides"`
	At        Ref      `json:"at"`
}

// Side is one position in a Conflict.
type Side struct {
	Value  string   `json:"value"`
	Claims []string `json:"claims"`
}
