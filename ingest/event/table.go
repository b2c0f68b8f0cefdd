package event

// Table is a truth table or a hand-written status page, as it was read.
type Table struct {
	Title string `json:"title,omitempty"`
	Rows  []Row  `json:"rows"`
}

// Row is one promise of a Table.
type Row struct {
	ID        string `json:"id"`
	Title     string `json:"title"`
	Line      int    `json:"line"`
	RawStatus string `json:"rawStatus"`
	Status    string `json:"status"`
}
