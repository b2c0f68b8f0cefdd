package page

import (
	"cmp"
	"strings"

	"clearai/render/internal/markup"
	"clearai/render/internal/search"
	"clearai/render/internal/view"
)

// writeSearch writes the search data of the ledger, and the catalogue that puts
// it before the prompts and answers of the sessions, latest first.
func (s *site) writeSearch(out view.Output) error {
	w := search.NewWriter("ledger", out)
	add := func(key string, d search.Document, texts ...string) {
		t := s.things[key]
		d.Address, d.Kind, d.Title = t.address, s.T(t.kind), t.title
		d.Text = strings.Join(filter(texts, func(text string) bool { return text != "" && text != t.title }), "\n")
		w.Add(d)
	}
	for _, c := range latestFirst(pointers(s.Claims)) {
		standing := string(c.Standing)
		add(c.Key, search.Document{Context: s.Date(c.At.Time), Status: s.T("standing." + standing), Tone: markup.Tone(standing)}, c.Text)
	}
	for _, t := range latestFirst(pointers(s.Tasks)) {
		// A title is often the start of the text, which is then not shown twice.
		text := cmp.Or(t.Text, t.Title)
		if rest, ok := strings.CutPrefix(text, strings.TrimSuffix(s.things[t.Key].title, "…")); ok {
			text = strings.TrimLeft(rest, ".,:; \n")
		}
		add(t.Key, search.Document{Context: s.Date(t.At.Time)}, text)
	}
	for _, t := range s.terms {
		add(t.Key, search.Document{}, t.ID, strings.Join(t.Aliases, ", "), t.Gloss)
	}
	for _, c := range s.Conflicts {
		add(c.Key, search.Document{})
	}
	for _, r := range s.declaredRows() {
		add(r.Key, search.Document{Status: s.T("row." + r.Status), Tone: markup.Tone(r.Status)}, r.ID, r.Mismatch)
	}
	sessions := latestFirst(pointers(s.Sessions))
	for _, x := range sessions {
		add(x.Key, search.Document{Context: s.Date(x.Start)}, x.ID)
	}
	shards, err := w.Close()
	if err != nil {
		return err
	}
	for _, x := range sessions {
		shards = append(shards, s.Shards[x.Key]...)
	}
	return search.WriteCatalogue(out, shards)
}
