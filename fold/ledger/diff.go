package ledger

// Diff is what changed between two states: regressions, then gains, then edits.
type Diff struct {
	Schema  int      `json:"schema"`
	Changes []Change `json:"changes"`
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
	// Note says in one sentence what happened.
	Note string `json:"note,omitempty"`
	// Guess marks a rename that nobody declared.
	Guess bool `json:"guess,omitempty"`
	// Acknowledged is the reason that clearai.yaml gives for a removal or a rename.
	Acknowledged string `json:"acknowledged,omitempty"`
	// Words shows a changed title word by word.
	Words []Span `json:"words,omitempty"`
}

// Span is a run of words that stayed, went or came.
type Span struct {
	Op   string `json:"op"` // same, removed or added
	Text string `json:"text"`
}
