package site

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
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

// Answer is what was read, and the answer to a question about it.
type Answer struct {
	Result
	Text string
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
	found, err := render.Search(s.ledger, s.renderOptions(), q.Text, q.Limit, s.sayings(ctx))
	return Answer{s.result(), found.Text, found}, err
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
	text, err := render.Show(s.ledger, s.renderOptions(), cmp.Or(name, "project"), q.Limit, s.sayings(ctx))
	return Answer{Result: s.result(), Text: text}, err
}

// ListFindings lists what needs attention.
func ListFindings(ctx context.Context, q Question) (Answer, error) {
	s, err := q.open(ctx)
	if err != nil {
		return Answer{}, err
	}
	defer s.close()
	return Answer{Result: s.result(), Text: render.ListFindings(s.ledger, s.renderOptions(), q.Limit)}, nil
}

// pastChanges is the part of the ledger that takes git's diffs to make, without
// the diffs themselves. The cache keeps it until a commit or a session is added.
type pastChanges struct {
	Stamp   string
	Commits []ledger.Commit
	Reviews []ledger.Review
}

const pastChangesName = "past-changes"

// open folds the project. It compares commits only when the history has changed
// since the last question.
func (q Question) open(ctx context.Context) (*state, error) {
	if q.Limit < 0 {
		return nil, fmt.Errorf("the limit %d is negative", q.Limit)
	}
	r, err := newRun(q.Options)
	if err != nil {
		return nil, err
	}
	s, err := r.open(ctx, request{events: true, withoutDiffs: true})
	if err != nil || len(s.answers.History) == 0 {
		return s, err
	}
	var parts []string
	for i := range s.answers.History {
		parts = append(parts, s.answers.History[i].Hash)
	}
	for i := range s.ledger.Sessions {
		parts = append(parts, s.ledger.Sessions[i].Key)
	}
	stamp := digest(parts, s.foldOptions())
	if known := cache.Load[pastChanges](s.cache, pastChangesName); len(known) == 1 && known[0].Stamp == stamp {
		s.ledger.Commits, s.ledger.Reviews = known[0].Commits, known[0].Reviews
		return s, nil
	}
	s.close()
	if s, err = r.open(ctx, request{events: true}); err != nil {
		return nil, err
	}
	if err := s.addReviews(ctx); err != nil {
		s.close()
		return nil, err
	}
	cache.Store(s.cache, pastChangesName, []pastChanges{keepPastChanges(s.ledger, stamp)})
	return s, nil
}

// keepPastChanges takes from a ledger its diffs, and the judgement of the open
// branch, which every edit outdates. It returns the history that is left.
func keepPastChanges(l *ledger.Ledger, stamp string) pastChanges {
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
	return pastChanges{stamp, l.Commits, l.Reviews}
}

// spoken is what can be found in one session's log, as the cache keeps it.
type spoken struct {
	Stamp   string
	Sayings []render.Saying
}

const sayingsName = "sayings"

// sayings returns a function that gives what can be found in a session's log.
// At its first call it reads the logs that changed since the last search.
func (s *state) sayings(ctx context.Context) render.Sayings {
	var bySession map[*ledger.Session][]render.Saying
	return func(session *ledger.Session) (_ []render.Saying, err error) {
		if bySession == nil && s.Transcripts != "none" {
			bySession, err = s.readSayings(ctx)
		}
		return bySession[session], err
	}
}

func (s *state) readSayings(ctx context.Context) (map[*ledger.Session][]render.Saying, error) {
	known := map[string][]render.Saying{}
	for _, kept := range cache.Load[spoken](s.cache, sayingsName) {
		known[kept.Stamp] = kept.Sayings
	}
	logs, sessions := s.logs(ctx), s.ledger.Sessions
	all := make([]spoken, len(sessions))
	changed := len(known) != len(all)
	var g errgroup.Group
	g.SetLimit(s.Jobs)
	for i := range sessions {
		stamp := digest(logs.Stamp(&sessions[i]), sessions[i].Key, sessions[i].Repeated, s.Transcripts)
		sayings, ok := known[stamp]
		all[i] = spoken{stamp, sayings}
		if !ok {
			changed = true
			g.Go(func() (err error) {
				all[i].Sayings, err = render.ReadSayings(&sessions[i], logs.Events(&sessions[i]))
				return err
			})
		}
	}
	if err := g.Wait(); err != nil {
		return nil, err
	}
	if changed {
		cache.Store(s.cache, sayingsName, all)
	}
	bySession := make(map[*ledger.Session][]render.Saying, len(all))
	for i := range all {
		bySession[&sessions[i]] = all[i].Sayings
	}
	return bySession, nil
}
