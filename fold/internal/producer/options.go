package producer

import (
	"time"

	"clearai/fold/ledger"
	"clearai/templates/labels"
)

// How much of the logs and git diffs is published or saved.
const (
	TranscriptsFull     = "full"
	TranscriptsEvidence = "evidence"
	TranscriptsNone     = "none"
)

// Lang is the language of the sentences that the join writes. Nothing that it
// words may enter a key, an id, a status or an observation.
type Lang = labels.Lang

// Options are the project's settings that bear on the fold.
type Options struct {
	Zone        *time.Location
	Transcripts string
	// Lang is for the join and the diff. Observers do not get it.
	Lang Lang
	// Checks are the project's own check commands.
	Checks []Check
	// NotSource holds the project's patterns for more paths that are not source.
	NotSource []string
	// Tolerance is the relative difference within which two quantities get
	// the hint same-quantity.
	Tolerance float64
	// SameEntities lists groups of entity ids that name one thing.
	SameEntities [][]string
	// Severities overrides a rule's severity; "off" drops its findings.
	Severities map[string]string
	// Waivers are keyed by finding.
	Waivers map[string]ledger.Waiver
	// Removed gives the reason for each acknowledged removal, by id.
	Removed map[string]string
	Renamed []Rename
}

// Check declares that commands which begin with the words of Command are
// checks of a Grade: test, build, lint, types, probe or syntax.
type Check struct {
	Command, Grade string
}

// Rename declares that a row or a term changed its id.
type Rename struct {
	From, To, Reason string
}
