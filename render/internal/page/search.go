package page

import (
	"clearai/render/internal/search"
	"clearai/render/internal/view"
)

// writeSearch writes the search data of the ledger, and the catalogue that puts
// it before the prompts, answers and commands of the sessions, latest first.
func (s *site) writeSearch(out view.Output) error {
	w := search.NewWriter("ledger", out)
	for d := range search.Ledger(s.View) {
		w.Add(d)
	}
	shards, err := w.Close()
	if err != nil {
		return err
	}
	return search.WriteCatalogue(out, append(shards, s.sessionShards...))
}
