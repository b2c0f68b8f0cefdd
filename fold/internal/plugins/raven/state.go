package raven

import "slices"

// newestSchema is the highest schema whose keys are known. Each schema only
// adds keys, so one struct reads them all.
const newestSchema = 5

// The words of Raven's that decide a standing.
const (
	phaseActive = "active"
	reachable   = "reachable"
	unchecked   = "unchecked"
	deferred    = "deferred"
	rejected    = "rejected"
	analysis    = "analysis"
)

// state is what is kept of a snapshot. Fields take their JSON names from their
// own, since decoding ignores case.
type state struct {
	SchemaVersion       int
	Outcome             string
	Request             string
	Grounding           string
	Phase               string
	Revision            int
	SteeringRevision    int
	StructureMode       string
	LatestArtifact      string
	FinalArtifactSha256 string

	Steering          []steering
	Checkpoints       []checkpoint
	Sources           []source
	Claims            []claim
	Limitations       []limitation
	InsightCandidates []insight
	Syntheses         []synthesis
	Drafts            []draft
	Verification      *verification
}

type steering struct {
	Revision   int
	Correction string
}

type checkpoint struct {
	CheckpointID     string
	Ordinal          int
	Stage            string
	Summary          string
	ArtifactSha256   string
	ArtifactChars    int
	SteeringRevision int
}

type source struct {
	SourceID     string
	URL          string
	Title        string
	Locator      string
	Excerpt      string
	Role         string
	SourceFamily string
	AsOf         string
	InspectedAt  string
	Resource     struct{ Origin string }
	Check        struct {
		Status, CheckedAt, ResolvedURL, Detail string
	}
}

type claim struct {
	ClaimID             string
	Text                string
	Kind                string
	Importance          string
	Disposition         string
	DeferredFrom        string
	InsightID           string
	SourceIDs           []string
	Contradicts         []string
	DerivedFromClaimIDs []string
	Assumptions         []string
}

func (c *claim) accepted() bool { return c.Disposition == "supported" || c.Disposition == "qualified" }

type limitation struct {
	LimitationID, Kind, Detail, SourceID string
}

type insight struct {
	InsightID, Text, Pattern, Rationale, WouldChangeMind, Confidence string
	ClaimIDs, Assumptions                                            []string
}

type synthesis struct {
	Ordinal                               int
	Scope, SummaryDebt, SummaryDebtDetail string
	ClaimIDs                              []string
}

type draft struct {
	Ordinal     int
	Instruction string
	Routes      []struct{ Provider, Model, Status string }
}

type verification struct {
	VerifiedAt, Mode, ArtifactSha256        string
	Checked, Reachable, Failed, Unavailable int
}

func (s *state) completed() bool { return s.Phase == "completed" || s.Phase == "completed-with-limits" }

// source returns the source with the id, or nil. A task has at most 256.
func (s *state) source(id string) *source {
	if i := slices.IndexFunc(s.Sources, func(x source) bool { return x.SourceID == id }); i >= 0 {
		return &s.Sources[i]
	}
	return nil
}

// claim returns the claim with the id, or nil. A task has at most 512.
func (s *state) claim(id string) *claim {
	for i := range s.Claims {
		if s.Claims[i].ClaimID == id {
			return &s.Claims[i]
		}
	}
	return nil
}
