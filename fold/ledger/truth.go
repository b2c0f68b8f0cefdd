package ledger

// Statuses of a Row.
const (
	RowImplemented = "implemented"
	RowPartial     = "partial"
	RowDesignOnly  = "design-only"
	RowMissing     = "missing"
	RowRemoved     = "removed"
	RowUnknown     = "unknown"
)

// States of an Anchor.
const (
	AnchorOK            = "ok"
	AnchorMissingFile   = "missing-file"
	AnchorMissingSymbol = "missing-symbol"
	AnchorUnchecked     = "unchecked"
)

// TruthTable is a product's declared promises.
type TruthTable struct {
	Key    string `json:"key"`
	Source string `json:"source"`
	Title  string `json:"title"`
	Rows   []Row  `json:"rows"`
}

// Row is one promise.
type Row struct {
	Key       string   `json:"key"`
	ID        string   `json:"id"`
	Title     string   `json:"title"`
	Group     string   `json:"group,omitempty"`
	Status    string   `json:"status"`
	RawStatus string   `json:"rawStatus"`
	Anchors   []Anchor `json:"anchors"`
	// Mismatch is a known difference between the docs and the code.
	Mismatch string     `json:"mismatch,omitempty"`
	Cites    []Citation `json:"cites,omitempty"`
	Details  []Detail   `json:"details,omitempty"`
	At       Ref        `json:"at"`
}

// Anchor ties a row to code, a test or a document.
type Anchor struct {
	Kind  string `json:"kind"` // code, test or doc
	Text  string `json:"text"`
	State string `json:"state"`
}

// Citation is a claim, a fact or a check command that a row cites.
type Citation struct {
	Text     string   `json:"text"`
	Standing Standing `json:"standing"`
	Claim    string   `json:"claim,omitempty"`
	At       Ref      `json:"at,omitzero"`
}

// Release is the project at one tag, oldest first in the ledger.
type Release struct {
	Key    string `json:"key"`
	Tag    string `json:"tag"`
	Commit string `json:"commit"`
	Time   int64  `json:"time"`
	// Rows holds each declared row's status at the tag.
	Rows []RowState `json:"rows"`
	// Changes are those since the release before.
	Changes []Change `json:"changes"`
}

// RowState is a row as one release had it.
type RowState struct {
	Key    string `json:"key"`
	ID     string `json:"id"`
	Title  string `json:"title"`
	Status string `json:"status"`
}
