package ledger

// Diff is what changed between two states: regressions, then gains, then edits.
type Diff struct {
	Schema  int      `json:"schema"`
	Changes []Change `json:"changes"`
	// Old and New name the states, as the person gave them.
	Old string `json:"old,omitempty"`
	New string `json:"new,omitempty"`
}

// Change is one difference. From and To are statuses, or ids for a rename.
type Change struct {
	Subject    string `json:"subject"` // row, claim, conflict, concept or predicate
	ID         string `json:"id"`
	Change     string `json:"change"` // added, removed, status, edited or renamed
	From       string `json:"from"`
	To         string `json:"to"`
	Regression bool   `json:"regression"`
	Gain       bool   `json:"gain,omitempty"`
	Title      string `json:"title,omitempty"`
	// Scope says under which conditions a claim is made.
	Scope string `json:"scope,omitempty"`
	// Note says in one sentence what happened.
	Note string `json:"note,omitempty"`
	// Guess marks a rename, a split or a merge that nobody declared.
	Guess bool `json:"guess,omitempty"`
	// Acknowledged is the reason that clearai.yaml gives for a removal or a rename.
	Acknowledged string `json:"acknowledged,omitempty"`
	// Words shows a changed title word by word.
	Words []Span `json:"words,omitempty"`
	// Fields are the values that differ, apart from the status.
	Fields []FieldChange `json:"fields,omitempty"`
	// Rows are the ids of the rows that one table-wide edit touched. Its ID is WholeTable.
	Rows []string `json:"rows,omitempty"`
	// At is where the thing stands in the new state, or stood in the old.
	At Ref `json:"at,omitzero"`
}

// WholeTable is the ID of a Change to many rows at once, or to a table's own fields.
const WholeTable = "*"

// Subjects of a Change.
const (
	SubjectRow       = "row"
	SubjectClaim     = "claim"
	SubjectConflict  = "conflict"
	SubjectConcept   = "concept"
	SubjectPredicate = "predicate"
)

// Kinds of Change. A FieldChange is added, removed or edited.
const (
	ChangeAdded   = "added"
	ChangeRemoved = "removed"
	ChangeStatus  = "status"
	ChangeEdited  = "edited"
	ChangeRenamed = "renamed"
)

// FieldChange is one value that differs.
type FieldChange struct {
	Name   string `json:"name"`
	Change string `json:"change"`
	From   string `json:"from,omitempty"`
	To     string `json:"to,omitempty"`
}

// Span is a run of words that stayed, went or came.
type Span struct {
	Op   string `json:"op"` // same, removed or added
	Text string `json:"text"`
}
