package clearai

import (
	"encoding/gob"

	"clearai/fold/internal/producer"
	"clearai/ingest/event"
	"clearai/ingest/projectinfo"
)

// BypassLedgers asks for the history of the repositories that ClearAI keeps in
// the DSH home, one for each working directory that has none of its own.
var BypassLedgers = producer.Producer{
	Name:     "bypass ledgers",
	Sealer:   func() func(*event.Event) { return sealSlug },
	Observer: func(*producer.Options) producer.Observer { return &slugObserver{} },
	Ask:      askForBypassLedgers,
}

const slugSeal = "ledger-slug"

func init() { gob.Register(&bypassPart{}) }

// bypassPart names the bypass ledger of a session's working directory.
type bypassPart struct{ Slug string }

// sealSlug digests the directory before redaction takes the account name out of it.
func sealSlug(e *event.Event) {
	if h := e.Header; h != nil && h.Agent == "dsh" && h.Dir != "" {
		e.Seals = append(e.Seals, event.Seal{Name: slugSeal, Got: projectinfo.LedgerSlug(h.Dir)})
	}
}

type slugObserver struct{ slug string }

func (o *slugObserver) Observe(e *event.Event, _ producer.Pos) {
	for _, seal := range e.Seals {
		if seal.Name == slugSeal {
			o.slug = seal.Got
		}
	}
}

func (o *slugObserver) Part() any {
	if o.slug == "" {
		return nil
	}
	return &bypassPart{o.slug}
}

func askForBypassLedgers(w *producer.Workspace, q *projectinfo.Questions) {
	for _, l := range w.Logs {
		if p := producer.PartOf[bypassPart](l); p != nil {
			q.LedgerSlugs = append(q.LedgerSlugs, p.Slug)
		}
	}
}
