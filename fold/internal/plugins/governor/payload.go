package governor

import (
	"encoding/json"

	"clearai/fold/internal/producer"
	"clearai/ingest/event"
)

// The types of record.
const (
	typeContract        = "contract"
	typeAttempt         = "attempt"
	typeTerminal        = "terminal"
	typeRun             = "code-verification"
	typeDraft           = "contract-draft"
	typeIntentReview    = "intent-review"
	typeContractReview  = "contract-review"
	typeOutcomeContract = "outcome-contract"
	typeObservation     = "outcome-observation"
	typeOutcomeTerminal = "outcome-terminal"
)

// The statuses of a contract.
const (
	active    = "active"
	certified = "certified"
	exhausted = "exhausted"
)

// The kinds of check that can be repeated from the log.
const (
	toolSucceeded = "tool_succeeded"
	toolNotCalled = "tool_not_called"
	noToolErrors  = "no_tool_errors"
	codeVerified  = "code_verification_succeeded"
)

const newestContract = 5

// payload holds the data of any of the governor's events; each sets its own
// fields. They take their JSON names from their own, since decoding ignores case.
type payload struct {
	Version        int
	Receipt        string
	ContractID     string
	Status, Reason string

	// A contract or a draft.
	Objective          string
	Checks             []check
	Claims             []claim
	MaxAttempts        int
	CoverageAssessment *coverage
	Authorship         struct{ Mode, Provider, Model string }
	Intent             *intent
	Review             *struct{}

	// An attempt.
	Attempt int
	Trigger string
	Passed  bool
	Results []result

	// A run of a profile. Profile is its name there, and an object in an outcome contract.
	Profile                          json.RawMessage
	FailureKind, Signal, SandboxMode string
	ExitCode                         event.Int
	DurationMs                       float64

	// A review.
	Decision, ContractKind string

	// A business outcome.
	OutcomeContractID, DeliveryContractID string
	DeadlineAt                            int64
	Baseline, Probe                       outcomeObservation
	Evaluation                            evaluation
}

type check struct {
	ID, Kind, Path, Text, Pointer   string
	Tool, ArgumentsContain, Profile string
	Value                           json.RawMessage
	MinCount                        int
}

type claim struct {
	ID, Statement, Importance, Verification string
	CheckIDs                                []string
}

type result struct {
	ID, Kind, Evidence string
	Passed             bool
}

type intent struct {
	Objective                                       string
	Constraints, Assumptions, NonGoals, Ambiguities []string
}

type coverage struct {
	Claims []struct {
		ClaimID         string
		EvidenceSources []string
		Sufficient      bool
	}
	Findings []struct{ Code, Message, ClaimID string }
}

type outcomeProfile struct {
	ID, Description, Attribution string
	Target                       predicate
	Guardrails                   []predicate
}

type predicate struct {
	Metric, Operator, Evidence string
	Value                      float64
	Passed                     bool
}

type outcomeObservation struct {
	FailureKind string
	Snapshot    struct {
		Metrics    map[string]float64
		SampleSize int
	}
}

type evaluation struct {
	Status, Reason       string
	CausalClaimPermitted bool
	Target               *predicate
	Guardrails           []predicate
}

// profileName is the name of the profile that a run ran.
func (p *payload) profileName() string {
	var name string
	_ = json.Unmarshal(p.Profile, &name) // any other value leaves it empty
	return name
}

// describe says what the check requires.
func (c *check) describe(lang producer.Lang) string {
	text := "“" + producer.Title(c.Text, 80) + "”"
	switch c.Kind {
	case "file_exists":
		return lang.Say("{0} must exist", c.Path)
	case "file_absent":
		return lang.Say("{0} must not exist", c.Path)
	case "file_contains":
		return lang.Say("{0} must contain {1}", c.Path, text)
	case "file_not_contains":
		return lang.Say("{0} must not contain {1}", c.Path, text)
	case "file_equals":
		return lang.Say("{0} must be exactly {1}", c.Path, text)
	case "json_equals":
		return lang.Say("{0} must have {1} at “{2}”", c.Path, producer.Excerpt(string(c.Value), 80), c.Pointer)
	case toolSucceeded:
		return c.describeSuccess(lang)
	case toolNotCalled:
		return lang.Say("The tool {0} must not be called", c.Tool)
	case noToolErrors:
		return lang.Say("No tool call may fail")
	case codeVerified:
		if c.MinCount > 1 {
			return lang.Say("The profile {0} must pass at least {1} times after the last other tool call", c.Profile, c.MinCount)
		}
		return lang.Say("The profile {0} must pass after the last other tool call", c.Profile)
	}
	return c.ID + " (" + c.Kind + ")"
}

func (c *check) describeSuccess(lang producer.Lang) string {
	switch text := producer.Title(c.ArgumentsContain, 80); {
	case c.MinCount > 1 && c.ArgumentsContain != "":
		return lang.Say("The tool {0} must succeed at least {1} times with “{2}” in its arguments", c.Tool, c.MinCount, text)
	case c.MinCount > 1:
		return lang.Say("The tool {0} must succeed at least {1} times", c.Tool, c.MinCount)
	case c.ArgumentsContain != "":
		return lang.Say("The tool {0} must succeed with “{1}” in its arguments", c.Tool, text)
	}
	return lang.Say("The tool {0} must succeed", c.Tool)
}
