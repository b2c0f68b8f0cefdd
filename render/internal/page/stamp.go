package page

import (
	"clearai/fold/ledger"
	"clearai/render/internal/stamp"
)

// stamp digests everything that pages can show: their data, and what the
// look-ups give for each key, session id and reference in it.
func (s *site) stamp(pages []page) string {
	return stamp.Lookups{
		String: func(d *stamp.Digest, text string) {
			s.things[text].addTo(d)
			s.sessionThing(s.Session(text)).addTo(d)
		},
		Ref: func(d *stamp.Digest, at ledger.Ref) {
			d.Text(s.LogLine(at))
			s.sessionThing(s.SessionAt(at)).addTo(d)
		},
	}.Of(s.layout.Stamp(), pages)
}

func (t *thing) addTo(d *stamp.Digest) {
	if t == nil {
		return
	}
	d.Text(t.address, t.title, t.kind, t.status, t.level, t.scope, string(t.lastCheck))
	if t.followUp != nil {
		d.Text(t.followUp.Text)
	}
}
