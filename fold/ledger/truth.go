package ledger

import "clearai/ingest/event"

// Statuses of a Row.
const (
	RowImplemented = event.RowImplemented
	RowPartial     = event.RowPartial
	RowDesignOnly  = event.RowDesignOnly
	RowMissing     = event.RowMissing
	RowRemoved     = event.RowRemoved
	RowUnknown     = event.RowUnknown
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
	// Checked says that a source tree was at hand for its anchors.
	Checked bool `json:"checked,omitempty"`
	// Copies are the sources of the Markdown pages that were generated from it.
	Copies []string `json:"copies,omitempty"`
	Fields []Field  `json:"fields,omitempty"`
}

// Field is a value in the table's own terms. It is there to be compared;
// Details hold what is there to be shown.
type Field = event.Field

// Row is one promise.
type Row struct {
	Key       string   `json:"key"`
	ID        string   `json:"id"`
	Title     string   `json:"title"`
	Group     string   `json:"group,omitempty"`
	Status    string   `json:"status"`
	RawStatus string   `json:"rawStatus"`
	Anchors   []Anchor `json:"anchors"`
	// LastCheck is how its check command and its named tests last ended.
	LastCheck LastCheck `json:"lastCheck,omitempty"`
	// Mismatch is a known difference between the docs and the code.
	Mismatch string     `json:"mismatch,omitempty"`
	Cites    []Citation `json:"cites,omitempty"`
	Details  []Detail   `json:"details,omitempty"`
	At       Ref        `json:"at"`

	// Unnamed says that the table gives it no id of its own, so that ID is made
	// from what its cells say.
	Unnamed bool `json:"unnamed,omitempty"`
	// Feature is the start of a Title that further cells complete: "init" of "init --bare".
	Feature string `json:"feature,omitempty"`
	// Column heads its status in a grid with several. Title ends in it, in brackets.
	Column string `json:"column,omitempty"`
	// FormerKeys are keys that the row had before. Links to them still lead to it.
	FormerKeys []string `json:"formerKeys,omitempty"`
	// Enforcement is hard, native, advisory, prompt-only, deprecated or the
	// table's own word; Blocks is yes or no.
	Enforcement string  `json:"enforcement,omitempty"`
	Blocks      string  `json:"blocks,omitempty"`
	Fields      []Field `json:"fields,omitempty"`
}

// Anchor ties a row to code, a test or a document.
type Anchor struct {
	Kind  string `json:"kind"` // code, test or doc
	Text  string `json:"text"`
	State string `json:"state"`
	// Path and Symbols are what Text was read as. Missing are the symbols that
	// the file lacks.
	Path    string   `json:"path,omitempty"`
	Symbols []string `json:"symbols,omitempty"`
	Missing []string `json:"missing,omitempty"`
}

// Citation is a claim, a fact, a check command or a test that a row cites.
type Citation struct {
	Kind     string   `json:"kind,omitempty"` // claim, fact, check or test
	Text     string   `json:"text"`
	Reason   string   `json:"reason,omitempty"` // for the standing
	Standing Standing `json:"standing"`
	// LastCheck is set for a check and a test.
	LastCheck LastCheck `json:"lastCheck,omitempty"`
	Claim     string    `json:"claim,omitempty"`
	At        Ref       `json:"at,omitzero"`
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
