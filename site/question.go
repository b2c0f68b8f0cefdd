package site

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"clearai/fold/ledger"
	"clearai/render"
	"clearai/site/internal/cache"
)

// Question is what `clearai search`, `show` or `mcp` is asked.
type Question struct {
	Options
	// Text is the words to search for, or the name of the thing to show.
	Text string
	// Limit bounds each list of the answer; 0 lifts the bound.
	Limit int
}

// Answer is the answer to a question.
type Answer struct {
	Diagnostics []ledger.Diagnostic
	Text        string
	// Found is set by Search.
	Found render.Found
}

// Search finds what the site's search would find.
func Search(ctx context.Context, q Question) (Answer, error) {
	s, err := q.open(ctx)
	if err != nil {
		return Answer{}, err
	}
	defer s.close()
	found, err := render.Search(s.Ledger, s.renderOptions(), q.Text, q.Limit, s.sayings(ctx))
	return Answer{s.Ledger.Diagnostics, found.Text, found}, err
}

// Show tells of one thing or, with no name, of the project.
func Show(ctx context.Context, q Question) (Answer, error) {
	s, err := q.open(ctx)
	if err != nil {
		return Answer{}, err
	}
	defer s.close()
	// Answers print a key in brackets, and it may be copied with them.
	name := strings.TrimSpace(q.Text)
	if strings.HasPrefix(name, "[") && strings.HasSuffix(name, "]") {
		name = strings.Trim(name, `[]"`)
	}
	if rel, err := filepath.Rel(s.Project, name); err == nil && filepath.IsLocal(rel) {
		name = rel
	}
	text, err := render.Show(s.Ledger, s.renderOptions(), cmp.Or(name, "project"), q.Limit, s.sayings(ctx))
	return Answer{Diagnostics: s.Ledger.Diagnostics, Text: text}, err
}

// ListFindings lists what needs attention.
func ListFindings(ctx context.Context, q Question) (Answer, error) {
	s, err := q.open(ctx)
	if err != nil {
		return Answer{}, err
	}
	defer s.close()
	return Answer{Diagnostics: s.Ledger.Diagnostics, Text: render.ListFindings(s.Ledger, s.renderOptions(), q.Limit)}, nil
}

// folded is what questions are answered from. The cache keeps it until an input changes.
type folded struct {
	Ledger *ledger.Ledger
	// Logs holds the stamp of each session's log, by the session's key.
	Logs map[string]string
}

const foldedName = "folded"

// inquiry is the state of one question. The caller must close it.
type inquiry struct {
	*run
	folded
	// loaded is nil for as long as the cache has all that is needed.
	loaded *state
}

// open folds the project, unless the cache has it.
func (q Question) open(ctx context.Context) (*inquiry, error) {
	if q.Limit < 0 {
		return nil, fmt.Errorf("the limit %d is negative", q.Limit)
	}
	r, err := newRun(q.Options)
	if err != nil {
		return nil, err
	}
	r.look(ctx)
	kept, unchanged := recall[folded](ctx, r, foldedName)
	in := &inquiry{run: r, folded: kept}
	if !unchanged {
		if err := in.fold(ctx); err != nil {
			in.close()
			return nil, err
		}
	}
	return in, nil
}

func (in *inquiry) fold(ctx context.Context) error {
	s, err := in.open(ctx, request{events: true})
	if err != nil {
		return err
	}
	in.loaded = s
	if err := s.addReviews(ctx); err != nil {
		return err
	}
	dropUnasked(s.ledger)
	in.folded = folded{Ledger: s.ledger, Logs: map[string]string{}}
	logs := s.logs(ctx)
	for i := range s.ledger.Sessions {
		session := &s.ledger.Sessions[i]
		in.Logs[session.Key] = digest(logs.Stamp(session), session.Key, session.Repeated, s.Transcripts)
	}
	remember(s, foldedName, in.folded)
	return nil
}

func (in *inquiry) close() {
	if in.loaded != nil {
		in.loaded.close()
	}
	in.stopLooking()
}

// dropUnasked takes from a ledger what no answer tells of: the diffs, and the
// judgement of the open branch, which is for `clearai review` to give.
func dropUnasked(l *ledger.Ledger) {
	for i, r := range l.Reviews {
		if r.Kind == ledger.ReviewOpen {
			l.Reviews[i] = ledger.Review{Key: r.Key, Kind: r.Kind, Title: r.Title, Branch: r.Branch, Verdict: "unjudged"}
		}
	}
	for _, c := range l.Commits {
		for i := range c.Files {
			c.Files[i] = ledger.CommitFile{Path: c.Files[i].Path}
		}
	}
	for _, r := range l.Reviews {
		for i := range r.Files {
			r.Files[i] = ledger.ReviewFile{Path: r.Files[i].Path, LastCheck: r.Files[i].LastCheck}
		}
	}
}

// spoken is what can be found in one session's log, as the cache keeps it.
type spoken struct {
	Stamp   string
	Sayings []render.Saying
}

const sayingsName = "sayings"

// sayings returns a function that gives what can be found in a session's log.
// At its first call it reads the logs that changed since the last search.
func (in *inquiry) sayings(ctx context.Context) render.Sayings {
	var byStamp map[string][]render.Saying
	return func(session *ledger.Session) (_ []render.Saying, err error) {
		if byStamp == nil && in.Transcripts != "none" {
			byStamp, err = in.readSayings(ctx)
		}
		return byStamp[in.Logs[session.Key]], err
	}
}

// readSayings returns the sayings of every session, by the stamp of its log.
func (in *inquiry) readSayings(ctx context.Context) (map[string][]render.Saying, error) {
	known := map[string][]render.Saying{}
	if in.lookout != nil {
		for _, kept := range cache.Load[spoken](in.lookout.cache, sayingsName) {
			known[kept.Stamp] = kept.Sayings
		}
	}
	isUnknown := func(stamp string) bool {
		_, ok := known[stamp]
		return !ok
	}
	if len(known) == len(in.Logs) && !slices.ContainsFunc(slices.Collect(maps.Values(in.Logs)), isUnknown) {
		return known, nil
	}
	if in.loaded == nil {
		if err := in.fold(ctx); err != nil {
			return nil, err
		}
	}
	logs, sessions := in.loaded.logs(ctx), in.Ledger.Sessions
	all := make([]spoken, len(sessions))
	var g errgroup.Group
	g.SetLimit(in.Jobs)
	for i := range sessions {
		stamp := in.Logs[sessions[i].Key]
		all[i] = spoken{stamp, known[stamp]}
		if isUnknown(stamp) {
			g.Go(func() (err error) {
				all[i].Sayings, err = render.ReadSayings(&sessions[i], logs.Events(&sessions[i]))
				return err
			})
		}
	}
	if err := g.Wait(); err != nil {
		return nil, err
	}
	cache.Store(in.loaded.cache, sayingsName, all)
	for _, one := range all {
		known[one.Stamp] = one.Sayings
	}
	return known, nil
}
