// Package query answers the questions of people and agents about a project.
package query

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"clearai/fold/ledger"
	"clearai/render"
	"clearai/site/internal/cache"
	"clearai/site/internal/digest"
	"clearai/site/internal/lastrun"
	"clearai/site/internal/safefile"
	"clearai/site/pipeline"
	"clearai/site/review"
	"clearai/site/settings"
)

// Question is what `clearai search`, `show` or `mcp` is asked.
type Question struct {
	settings.Options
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
	return q.answer(ctx, func(in *inquiry) (Answer, error) {
		found, err := render.Search(in.Ledger, in.settings.RenderOptions(), q.Text, q.Limit, in.sayings(ctx))
		return Answer{Text: found.Text, Found: found}, err
	})
}

// Show tells of one thing or, with no name, of the project.
func Show(ctx context.Context, q Question) (Answer, error) {
	// Answers print a key in brackets, and it may be copied with them.
	name := strings.TrimSpace(q.Text)
	if strings.HasPrefix(name, "[") && strings.HasSuffix(name, "]") {
		name = strings.Trim(name, `[]"`)
	}
	return q.answer(ctx, func(in *inquiry) (Answer, error) {
		if rel, inside := safefile.Inside(in.settings.Project, name); inside {
			name = rel
		}
		text, err := render.Show(in.Ledger, in.settings.RenderOptions(), cmp.Or(name, "project"), q.Limit, in.sayings(ctx))
		return Answer{Text: text}, err
	})
}

// ListFindings lists what needs attention.
func ListFindings(ctx context.Context, q Question) (Answer, error) {
	return q.answer(ctx, func(in *inquiry) (Answer, error) {
		return Answer{Text: render.ListFindings(in.Ledger, in.settings.RenderOptions(), q.Limit)}, nil
	})
}

// folded is what questions are answered from. The cache keeps it until an input changes.
type folded struct {
	Ledger *ledger.Ledger
	// Logs holds the stamp of each session's log, by the session's key.
	Logs map[string]string
}

const foldedName = "folded"

// inquiry is the state of one question.
type inquiry struct {
	folded
	settings *settings.Settings
	watch    *lastrun.Watch
	// project is nil for as long as the cache has all that is needed.
	project *pipeline.Project
}

// answer folds the project, unless the cache has it, and has tell make the answer.
func (q Question) answer(ctx context.Context, tell func(*inquiry) (Answer, error)) (Answer, error) {
	if q.Limit < 0 {
		return Answer{}, fmt.Errorf("the limit %d is negative", q.Limit)
	}
	set, err := settings.Load(q.Options)
	if err != nil {
		return Answer{}, err
	}
	watch := lastrun.Look(ctx, set)
	kept, unchanged := lastrun.Recall[folded](ctx, watch, foldedName)
	in := &inquiry{folded: kept, settings: set, watch: watch}
	defer in.close()
	if !unchanged {
		if err := in.fold(ctx); err != nil {
			return Answer{}, err
		}
	}
	answer, err := tell(in)
	answer.Diagnostics = in.Ledger.Diagnostics
	return answer, err
}

func (in *inquiry) fold(ctx context.Context) error {
	stages := in.watch.WorkingTree(in.settings)
	stages.Read = stages.Reader.ReadAndKeepEvents
	p, err := stages.RunWithInput(ctx)
	if err != nil {
		return err
	}
	in.project = p
	if err := review.AddTo(ctx, p); err != nil {
		return err
	}
	dropUnasked(p.Ledger)
	in.folded = folded{Ledger: p.Ledger, Logs: map[string]string{}}
	logs := p.Logs(ctx)
	for i := range p.Ledger.Sessions {
		session := &p.Ledger.Sessions[i]
		in.Logs[session.Key] = digest.Of(logs.Stamp(session), session.Key, session.Repeated, p.Settings.Transcripts)
	}
	lastrun.Remember(in.watch, p, foldedName, in.folded)
	return nil
}

func (in *inquiry) close() {
	if in.project != nil {
		in.project.Close()
	}
	in.watch.Close()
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
		if byStamp == nil && in.settings.Transcripts != "none" {
			byStamp, err = in.readSayings(ctx)
		}
		return byStamp[in.Logs[session.Key]], err
	}
}

// readSayings returns the sayings of every session, by the stamp of its log.
func (in *inquiry) readSayings(ctx context.Context) (map[string][]render.Saying, error) {
	known := map[string][]render.Saying{}
	for _, kept := range cache.Load[spoken](in.watch.Cache, sayingsName) {
		known[kept.Stamp] = kept.Sayings
	}
	isUnknown := func(stamp string) bool {
		_, ok := known[stamp]
		return !ok
	}
	if len(known) == len(in.Logs) && !slices.ContainsFunc(slices.Collect(maps.Values(in.Logs)), isUnknown) {
		return known, nil
	}
	if in.project == nil {
		if err := in.fold(ctx); err != nil {
			return nil, err
		}
	}
	logs := in.project.Logs(ctx)
	sessions := in.Ledger.Sessions
	all := make([]spoken, len(sessions))
	var g errgroup.Group
	g.SetLimit(in.settings.Jobs)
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
	cache.Store(in.watch.Cache, sayingsName, all)
	for _, one := range all {
		known[one.Stamp] = one.Sayings
	}
	return known, nil
}
