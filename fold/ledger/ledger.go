// Package ledger is the model that the fold builds and every output shows.
// Written as JSON it is ledger.json; docs/ledger.schema.json describes that.
//
// A Key is ours, unique and stable; an ID is the producer's, and untrusted.
// Times are Unix milliseconds, and 0 when the record gives none.
package ledger

import "clearai/ingest/event"

// Schema is the version of ledger.json.
const Schema = 1

// Ledger is everything that is known about a project.
type Ledger struct {
	Schema      int          `json:"schema"`
	Sessions    []Session    `json:"sessions"`
	Tasks       []Task       `json:"tasks"`
	Claims      []Claim      `json:"claims"`
	Evidence    []Evidence   `json:"evidence"`
	Conflicts   []Conflict   `json:"conflicts"`
	Ontology    Ontology     `json:"ontology"`
	TruthTables []TruthTable `json:"truthTables"`
	Findings    []Finding    `json:"findings"`
	Diagnostics []Diagnostic `json:"diagnostics"`
	Items       []Item       `json:"items"`
	Commits     []Commit     `json:"commits"`
	Releases    []Release    `json:"releases"`
	Reviews     []Review     `json:"reviews"`
	Activity    Activity     `json:"activity"`
	Workspaces  []Workspace  `json:"workspaces"`
	Inputs      []Input      `json:"inputs"`
	// Results are those given with --results, and Runs those of `clearai run`, oldest first.
	Results []Results   `json:"results,omitempty"`
	Runs    []ManualRun `json:"runs,omitempty"`
	// Saved is set when the project has saved sessions.
	Saved *Saved `json:"saved,omitempty"`
}

// Ref points to the record behind a statement.
type Ref struct {
	Source  string    `json:"source"`
	Session string    `json:"session"` // an id; empty for an input that is no session
	Line    int       `json:"line"`
	Seq     event.Int `json:"seq,omitzero"`
	Time    int64     `json:"time,omitempty"`
}

// Detail is one labelled value in a producer's own terms. Name is a
// lower-case, hyphenated label that the renderers translate where they can.
type Detail struct {
	Name  string `json:"name"`
	Value string `json:"value"`
	// Link is the key of the task, claim, session or other thing that Value names.
	Link string `json:"link,omitempty"`
}

// DetailValue returns the value of the detail with a name, or "".
func DetailValue(details []Detail, name string) string {
	for _, d := range details {
		if d.Name == name {
			return d.Value
		}
	}
	return ""
}

// Kinds of Item that several outputs treat apart from the others.
const (
	ItemCriterion = "criterion" // a condition on which its task is done
	ItemQuestion  = "question"
	ItemAnswer    = "answer"
	ItemLesson    = "lesson"
	ItemNegative  = "negative" // something that was tried and does not hold
	ItemAudit     = "audit"
	ItemAttempt   = "attempt" // one evaluation of a contract
	ItemAnomaly   = "anomaly"
	ItemSource    = "source" // a quotation, with the details url, locator and verified-at
)

// Item is a record that the common vocabulary has no type for: an audit, a
// scout, a checkpoint, a limitation, a judge's decision. Renderers group items
// by Kind and need to know nothing more about them.
type Item struct {
	Key       string `json:"key"`
	ID        string `json:"id"`
	Kind      string `json:"kind"` // lower-case, hyphenated, singular
	Producer  string `json:"producer"`
	Workspace string `json:"workspace"`
	Session   string `json:"session,omitempty"`
	Task      string `json:"task,omitempty"`
	// Parent is the key of the item that this one is a part of.
	Parent string `json:"parent,omitempty"`
	// Stage places the item along its task's Stages.
	Stage  string `json:"stage,omitempty"`
	Title  string `json:"title"`
	Text   string `json:"text,omitempty"`
	Status string `json:"status,omitempty"`
	// Scope says under which conditions a lesson or an answer holds.
	Scope string `json:"scope,omitempty"`
	// Withdrawn marks an item that was retracted, and Confirmed a source in which
	// the quotation was found.
	Withdrawn bool `json:"withdrawn,omitempty"`
	Confirmed bool `json:"confirmed,omitempty"`
	// Properties are the frontmatter that the producer's own wiki export gives it.
	Properties []Detail `json:"properties,omitempty"`
	// Open marks something that a verification record lists as not verified.
	Open    bool     `json:"open,omitempty"`
	Claims  []string `json:"claims,omitempty"`
	Details []Detail `json:"details,omitempty"`
	At      Ref      `json:"at"`
}

// Workspace is a set of inputs whose knowledge joins.
type Workspace struct {
	Key  string `json:"key"`
	Name string `json:"name"`
	// Checked says that its files were at hand, so that paths and digests were checked.
	Checked bool `json:"checked"`
}

// States of an Input.
const (
	InputRead       = "read"
	InputPartial    = "partly-read"
	InputSuperseded = "superseded"
	InputSkipped    = "skipped"
)

// Input accounts for one file, or one member of an archive or a database.
type Input struct {
	Source  string `json:"source"`
	Format  string `json:"format,omitempty"`
	Session string `json:"session,omitempty"`
	State   string `json:"state"`
	Reason  string `json:"reason,omitempty"`
	SHA256  string `json:"sha256,omitempty"`
	// Original is the name of the input that a saved copy was made from.
	Original string `json:"original,omitempty"`
	// End is the time of the last event that a saved copy holds.
	End int64 `json:"end,omitempty"`
}

// Diagnostic is something in an input that could not be read.
type Diagnostic struct {
	Source  string `json:"source"`
	Line    int    `json:"line"`
	Message string `json:"message"`
}

// Saved says how far the saved sessions reach.
type Saved struct {
	Sessions int    `json:"sessions"`
	Last     string `json:"last"` // the id of the saved session that ended last
	Time     int64  `json:"time"` // of its last saved event
	// CommitsSince are the hashes of later commits, other than those that only
	// store saved logs.
	CommitsSince []string `json:"commitsSince"`
	// Unsaved are the ids of live sessions that have no saved copy, or outgrew it.
	Unsaved []string `json:"unsaved"`
}
