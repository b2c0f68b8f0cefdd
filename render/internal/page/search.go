package page

import (
	"slices"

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
	for _, x := range slices.Backward(s.Sessions) {
		shards = append(shards, s.sessionShards[x.Key]...)
	}
	return search.WriteCatalogue(out, shards)
}
