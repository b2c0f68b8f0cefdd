package render

import (
	"errors"
	"iter"

	"clearai/fold/ledger"
	"clearai/ingest/event"
	"clearai/render/internal/ask"
	"clearai/render/internal/search"
	"clearai/render/internal/view"
)

type (
	// Saying is a prompt, a message or a command of a log, as it is searched.
	Saying = ask.Saying
	// Sayings gives what can be found in a session's log.
	Sayings = ask.Sayings
	// Found is the result of a search.
	Found = ask.Found
)

// ReadSayings takes from a session's events what can be found in them.
func ReadSayings(s *ledger.Session, events iter.Seq2[*event.Event, error]) ([]Saying, error) {
	return ask.ReadSayings(s, events)
}

// Search finds what the site's search finds: at most limit results, and all for 0.
func Search(l *ledger.Ledger, o Options, query string, limit int, said Sayings) (Found, error) {
	words := search.ParseQuery(query)
	if len(words) == 0 {
		return Found{}, errors.New("give at least one word to search for")
	}
	return ask.Search(view.New(l, o), words, limit, said)
}

// Show tells of the thing that a key, an id, a label or a path names.
func Show(l *ledger.Ledger, o Options, name string, limit int, said Sayings) (string, error) {
	return ask.Show(view.New(l, o), name, limit, said)
}

// ListFindings lists at most limit findings in the form of Search and Show.
func ListFindings(l *ledger.Ledger, o Options, limit int) string {
	return ask.Findings(view.New(l, o), limit)
}
