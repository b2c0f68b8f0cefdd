package ask

import (
	"cmp"
	"iter"
	"slices"
	"strconv"
	"strings"

	"clearai/fold/ledger"
	"clearai/ingest/event"
	"clearai/render/internal/factsheet"
	"clearai/render/internal/markdown"
	"clearai/render/internal/search"
	"clearai/render/internal/view"
)

// Saying is a prompt, a message or a command of a log, as it is searched.
type Saying struct {
	Kind, Text string
	Line       int
	Time       int64
}

// Sayings gives what can be found in a session's log.
type Sayings func(*ledger.Session) ([]Saying, error)

// ReadSayings takes from a session's events what the site's search has of them:
// nothing that restates another session, and each command once.
func ReadSayings(s *ledger.Session, events iter.Seq2[*event.Event, error]) ([]Saying, error) {
	var sayings []Saying
	commands := map[string]bool{}
	for e, err := range events {
		if err != nil {
			return nil, err
		}
		kind, text := search.OfEvent(e)
		if text == "" || view.IsBorrowed(e, s.Repeated) || e.Call != nil && commands[text] {
			continue
		}
		text = strings.Clone(text)
		if e.Call != nil {
			commands[text] = true
		}
		sayings = append(sayings, Saying{Kind: kind, Text: text, Line: e.Line, Time: e.Time})
	}
	return sayings, nil
}

func (s Saying) entry(v *view.View, session *ledger.Session) factsheet.Entry {
	e := factsheet.Entry{Key: session.Key + "#L" + strconv.Itoa(s.Line), Label: v.T("search." + s.Kind), Text: s.Text}
	if date := v.Date(s.Time); date != "" {
		e.Tags = []string{date}
	}
	return e
}

// Found is the result of a search. As JSON it is the output of --format json.
type Found struct {
	Schema  int   `json:"schema"`
	Results []Hit `json:"results"`
	// More counts the results past the limit.
	More int `json:"more"`
	// Text is the same for people and agents.
	Text string `json:"-"`
}

// Hit is one result. Its Key can be given to Show.
type Hit struct {
	Key      string          `json:"key"`
	Kind     string          `json:"kind"`
	Text     string          `json:"text"`
	Standing ledger.Standing `json:"standing,omitempty"`
	Scope    string          `json:"scope,omitempty"`
}

// Search finds what the site's search finds: first in the ledger, and then in
// the logs, latest first. It gives at most limit results, and all for 0.
func Search(v *view.View, q search.Query, limit int, said Sayings) (Found, error) {
	found := Found{Schema: 1, Results: []Hit{}}
	a := newAnswer(v)
	add := func(kind string, e factsheet.Entry) {
		if limit > 0 && len(found.Results) == limit {
			found.More++
			return
		}
		hit := Hit{Key: e.Key, Kind: kind, Scope: e.Scope}
		if kind == "claim" || kind == ledger.ClaimFact {
			hit.Standing, e.Text = ledger.Standing(e.Tone), markdown.Cut(e.Text, maxText)
		} else {
			e.Text = markdown.Cut(q.Around(e.Text, maxNote), maxNote)
		}
		hit.Text = e.Text
		found.Results = append(found.Results, hit)
		a.entry(e)
	}
	for _, d := range inLedger(v, q) {
		add(d.Type, entryOf(v, d))
	}
	for i := range slices.Backward(v.Sessions) {
		sayings, err := said(&v.Sessions[i])
		if err != nil {
			return Found{}, err
		}
		for _, saying := range sayings {
			if q.Finds(saying.Text) {
				add(saying.Kind, saying.entry(v, &v.Sessions[i]))
			}
		}
	}
	a.more(found.More)
	if len(found.Results) == 0 {
		a.line(v.T("ask.nothing"))
	}
	found.Text = a.String()
	return found, nil
}

func inLedger(v *view.View, q search.Query) []search.Document {
	var byRank [10][]search.Document
	for d := range search.Ledger(v) {
		if q.Finds(d.Title + "\n" + d.Text) {
			rank := max(q.Rank(d), 0)
			byRank[rank] = append(byRank[rank], d)
		}
	}
	return slices.Concat(byRank[:]...)
}

// entryOf shows a document. A claim and a lesson are stated as everywhere else,
// with their standing and scope.
func entryOf(v *view.View, d search.Document) factsheet.Entry {
	if e, ok := factsheet.Of(v).Statement(d.Key); ok && d.Type != "command" {
		e.Notes = nil
		return e
	}
	text := cmp.Or(d.Text, d.Title)
	if !strings.HasPrefix(text, strings.TrimSuffix(d.Title, "…")) {
		text = d.Title + " — " + text
	}
	e := factsheet.Entry{Key: d.Key, Label: d.Kind, Text: text}
	if d.Status != "" {
		e.Tags = append(e.Tags, d.Status)
	}
	if d.Context != "" && d.Type != "file" { // whose context is a title from a log
		e.Tags = append(e.Tags, d.Context)
	}
	return e
}
