// Package view is what all outputs share: the settings, look-ups into the
// ledger, and the address of every page.
package view

import (
	"sync"
	"time"

	"clearai/fold/ledger"
)

// Options are the settings that bear on rendering.
type Options struct {
	Title       string
	URL         string // where the site is published, or ""
	Lang        string // en or zh
	Zone        *time.Location
	Transcripts string // full, evidence or none
	Logo        []byte
	LogoExt     string // with its dot
	Stylesheet  []byte
	Rules       []ledger.Rule
	Jobs        int // how many goroutines may work at once
}

// View is a ledger made ready for rendering. It is never changed, so stages
// can share it while they run side by side.
type View struct {
	*ledger.Ledger
	Options

	// By key.
	TaskOf      map[string]*ledger.Task
	ClaimOf     map[string]*ledger.Claim
	EvidenceOf  map[string]*ledger.Evidence
	ConflictOf  map[string]*ledger.Conflict
	ConceptOf   map[string]*ledger.Concept
	PredicateOf map[string]*ledger.Predicate
	EntityOf    map[string]*ledger.Entity

	pageStarts map[string][]int // see WithTranscripts
	once       *sync.Map        // see Once

	sessionBySource map[string]*ledger.Session
	sessionByID     map[string]*ledger.Session
}

// New indexes a ledger.
func New(l *ledger.Ledger, o Options) *View {
	o.Rules = translated(o.Rules, o.Lang)
	return &View{
		Ledger:          l,
		Options:         o,
		TaskOf:          index(l.Tasks, func(t *ledger.Task) string { return t.Key }),
		ClaimOf:         index(l.Claims, func(c *ledger.Claim) string { return c.Key }),
		EvidenceOf:      index(l.Evidence, func(e *ledger.Evidence) string { return e.Key }),
		ConflictOf:      index(l.Conflicts, func(c *ledger.Conflict) string { return c.Key }),
		ConceptOf:       index(l.Ontology.Concepts, func(c *ledger.Concept) string { return c.Key }),
		PredicateOf:     index(l.Ontology.Predicates, func(p *ledger.Predicate) string { return p.Key }),
		EntityOf:        index(l.Ontology.Entities, func(e *ledger.Entity) string { return e.Key }),
		once:            new(sync.Map),
		sessionBySource: index(l.Sessions, func(s *ledger.Session) string { return s.Source }),
		sessionByID:     index(l.Sessions, func(s *ledger.Session) string { return s.ID }),
	}
}

// WithTranscripts returns a view whose references lead into the transcripts.
// pageStarts holds, by session key, the first line of each of their pages.
func (v *View) WithTranscripts(pageStarts map[string][]int) *View {
	linked := *v
	linked.pageStarts = pageStarts
	linked.once = new(sync.Map) // what was derived from v has no such links
	return &linked
}

func index[T any](list []T, key func(*T) string) map[string]*T {
	m := make(map[string]*T, len(list))
	for i := range list {
		m[key(&list[i])] = &list[i]
	}
	return m
}

// Session returns the session with an id, or nil when its log is not at hand.
func (v *View) Session(id string) *ledger.Session { return v.sessionByID[id] }

// SessionAt returns the session that a reference points into, or nil.
func (v *View) SessionAt(at ledger.Ref) *ledger.Session { return v.sessionBySource[at.Source] }

// Date formats a record's time as a date in the configured zone; "" for none.
func (v *View) Date(ms int64) string { return v.format(ms, time.DateOnly) }

// DateTime formats a record's time to the minute; "" for none.
func (v *View) DateTime(ms int64) string { return v.format(ms, "2006-01-02 15:04") }

func (v *View) format(ms int64, layout string) string {
	if ms == 0 {
		return ""
	}
	return time.UnixMilli(ms).In(v.Zone).Format(layout)
}
