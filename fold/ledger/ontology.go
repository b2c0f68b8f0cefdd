package ledger

// Ontology is the vocabulary and the entities of all workspaces.
type Ontology struct {
	Concepts   []Concept   `json:"concepts"`
	Predicates []Predicate `json:"predicates"`
	Entities   []Entity    `json:"entities"`
}

// Term is what concepts, predicates and entities have in common.
type Term struct {
	Key       string   `json:"key"`
	ID        string   `json:"id"`
	Label     string   `json:"label"`
	Workspace string   `json:"workspace"`
	Gloss     string   `json:"gloss,omitempty"`
	Aliases   []string `json:"aliases,omitempty"`
	Status    string   `json:"status,omitempty"`
	Details   []Detail `json:"details,omitempty"`
	At        Ref      `json:"at"`
	// Ties lead to the claims and lessons that speak of it, oldest first.
	Ties []Tie `json:"ties,omitempty"`
}

// Kinds of Tie, the closest first.
const (
	TieAsserts  = "asserts"  // a typed assertion uses the term
	TieDefines  = "defines"  // the record lists the term's definition as one that it rests on
	TieAbout    = "about"    // the record names the term as its subject
	TieMentions = "mentions" // the text holds the term's id, label or alias
)

// Tie leads from a term to a claim or an item. Only a mention is inferred.
type Tie struct {
	Key      string `json:"key"`
	Kind     string `json:"kind"`
	Inferred bool   `json:"inferred,omitempty"`
}

// Concept is a kind of thing.
type Concept struct {
	Term
	Parent string `json:"parent,omitempty"` // a concept's key
}

// Predicate is a relation. Domain and Range are concepts' keys; a predicate
// whose range is a value has a Form in place of a Range.
type Predicate struct {
	Term
	Domain     string `json:"domain,omitempty"`
	Range      string `json:"range,omitempty"`
	Form       string `json:"form,omitempty"`
	Unit       string `json:"unit,omitempty"`
	Functional bool   `json:"functional"`
}

// Entity is an instance of a concept.
type Entity struct {
	Term
	Type   string `json:"type,omitempty"`   // a concept's key
	PartOf string `json:"partOf,omitempty"` // an entity's key
	// Assertions are sourced statements about it that no audit has weighed.
	// Those that facts make are on the facts.
	Assertions []Assertion `json:"assertions,omitempty"`
}

// Assertion is a typed statement. Subject, Predicate and Object are keys, and
// are empty where the ontology has no such entry; Text always reads in full.
type Assertion struct {
	Text      string `json:"text"`
	Subject   string `json:"subject"`
	Predicate string `json:"predicate"`
	Object    string `json:"object,omitempty"`
	Value     string `json:"value,omitempty"` // a literal object, with its unit
	// Qualifiers narrow the statement, as in "state = dry".
	Qualifiers string `json:"qualifiers,omitempty"`
	Source     string `json:"source,omitempty"`
	At         Ref    `json:"at,omitzero"`
}
