package clearai

import (
	"encoding/gob"

	"clearai/fold/internal/work"
	"clearai/ingest/event"
	"clearai/ingest/world"
)

// BypassLedgers asks for the history of the repositories that ClearAI keeps in
// the DSH home, one for each working directory that has none of its own.
var BypassLedgers = work.Producer{
	Name:     "bypass ledgers",
	Sealer:   func() func(*event.Event) { return sealSlug },
	Observer: func(*work.Options) work.Observer { return &slugObserver{} },
	Ask:      askForBypassLedgers,
}

const slugSeal = "ledger-slug"

func init() { gob.Register(&bypassPart{}) }

// bypassPart names the bypass ledger of a session's working directory.
type bypassPart struct{ Slug string }

// sealSlug digests the directory before redaction takes the account name out of it.
func sealSlug(e *event.Event) {
	if h := e.Header; h != nil && h.Agent == "dsh" && h.Dir != "" {
		e.Seals = append(e.Seals, event.Seal{Name: slugSeal, Got: world.LedgerSlug(h.Dir)})
	}
}

type slugObserver struct{ slug string }

func (o *slugObserver) Observe(e *event.Event, _ work.Pos) {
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

func askForBypassLedgers(w *work.Workspace, q *world.Questions) {
	for _, l := range w.Logs {
		if p := work.PartOf[bypassPart](l); p != nil {
			q.LedgerSlugs = append(q.LedgerSlugs, p.Slug)
		}
	}
}
