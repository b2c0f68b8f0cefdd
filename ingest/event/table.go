package event

// The statuses of a Row.
const (
	RowImplemented = "implemented"
	RowPartial     = "partial"
	RowDesignOnly  = "design-only"
	RowMissing     = "missing"
	RowRemoved     = "removed"
	RowUnknown     = "unknown"
)

// Table is a truth table or a hand-written status page, as it was read.
type Table struct {
	Title string `json:"title,omitempty"`
	Rows  []Row  `json:"rows"`
	// Fields are those of the table as a whole.
	Fields []Field `json:"fields,omitempty"`
	// Markdown is set for a page, and Generated for one that says that a
	// program wrote it from another file.
	Markdown  bool `json:"markdown,omitempty"`
	Generated bool `json:"generated,omitempty"`
	// Restated holds what a generated page says about its rows a second time.
	Restated []Row `json:"restated,omitempty"`
}

// Row is one promise of a Table. Its texts are not shortened.
type Row struct {
	ID        string `json:"id"` // empty when the table gives it none
	Title     string `json:"title"`
	Group     string `json:"group,omitempty"`
	Line      int    `json:"line"`
	RawStatus string `json:"rawStatus"`
	Status    string `json:"status"`
	// Feature is the start of a Title that further cells complete: "init" of
	// "init --bare". It is empty when one cell is the whole title.
	Feature string `json:"feature,omitempty"`
	// Column heads the row's status in a grid with several. Title ends in it, in brackets.
	Column string `json:"column,omitempty"`
	// Outer is the heading above Group, where the page repeats the group's own.
	Outer string `json:"outer,omitempty"`
	// Enforcement is hard, native, advisory, prompt-only, deprecated, or the
	// table's own word. Blocks is yes or no. Both may be empty.
	Enforcement string   `json:"enforcement,omitempty"`
	Blocks      string   `json:"blocks,omitempty"`
	Mismatch    string   `json:"mismatch,omitempty"`
	Anchors     []Anchor `json:"anchors,omitempty"`
	Cites       []Cite   `json:"cites,omitempty"`
	// Fields are all that the row says but its id and status, in the table's own terms.
	Fields []Field `json:"fields,omitempty"`
}

// The roles of a Field. One with none is further information.
const (
	FieldTitle       = "title"
	FieldQualifier   = "qualifier"  // it completes the title
	FieldDescribing  = "describing" // it says what the row is about, and is not needed in the title
	FieldGroup       = "group"
	FieldAnchor      = "anchor"
	FieldMismatch    = "mismatch"
	FieldEnforcement = "enforcement"
	FieldCite        = "cite"
)

// Field is a named value. A null is a field with no Value; an absent key is none.
type Field struct {
	Name  string `json:"name"`
	Value string `json:"value,omitempty"`
	Role  string `json:"role,omitempty"`
}

// Anchor is one place that a row points to. Prose has no Path.
type Anchor struct {
	Kind    string   `json:"kind"` // code, test or doc
	Text    string   `json:"text"`
	Path    string   `json:"path,omitempty"` // with forward slashes; it may hold *
	Symbols []string `json:"symbols,omitempty"`
	// Tests are the tests that it names, each with the class or parent test that it
	// is written with: "TestCart::test_total". They may stand without a Path.
	Tests []string `json:"tests,omitempty"`
	// Short says that Path may lack its first folders.
	Short bool `json:"short,omitempty"`
	// Unsure says that Path may be no path at all, as in "read/write" or "Node.js".
	Unsure bool `json:"unsure,omitempty"`
	// Link says that Path starts from the table's own folder.
	Link bool `json:"link,omitempty"`
	// Passing says that a sentence only mentions Path. It is an anchor if the
	// repository has or once had such a file, and otherwise prose.
	Passing bool `json:"passing,omitempty"`
}

// Cite names the evidence behind a row.
type Cite struct {
	Kind string `json:"kind"` // claim, fact or check
	Text string `json:"text"`
}
