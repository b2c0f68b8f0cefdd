package page

import (
	"clearai/fold/ledger"
	"clearai/render/internal/markdown"
	"clearai/render/internal/stamp"
	"clearai/render/internal/view"
)

// stamp digests everything that pages can show: their data, and what the
// look-ups give for each key, session and reference in it.
func (s *site) stamp(pages []page) string {
	shared := view.Once(s.View, s.newSharedStamps)
	return stamp.Lookups{
		String: func(d *stamp.Digest, text string) { d.Text(shared.named[text]) },
		Ref:    func(d *stamp.Digest, at ledger.Ref) { d.Text(s.LogLine(at)) },
	}.Of(shared.frame, pages)
}

// sharedStamps digest once what any number of pages show.
type sharedStamps struct {
	frame string
	// named holds the stamp of what a key, a session's id or its source stands for.
	named map[string]string
}

func (s *site) newSharedStamps(v *view.View) *sharedStamps {
	named := make(map[string]string, len(s.things)+2*len(s.Sessions))
	for key, t := range s.things {
		named[key] = stamp.Lookups{}.Of(t)
	}
	for _, x := range pointers(s.Sessions) {
		session := named[x.Key]
		named[x.ID] += session + markdown.Words{View: v}.ShortID(x.ID)
		named[x.Source] += session
	}
	return &sharedStamps{s.layout.Stamp(), named}
}
