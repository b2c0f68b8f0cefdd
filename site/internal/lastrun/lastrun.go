// Package lastrun keeps a command's result for as long as its inputs stay the same.
package lastrun

import (
	"context"
	"slices"

	"clearai/ingest"
	"clearai/ingest/projectinfo"
	"clearai/site/internal/cache"
	"clearai/site/internal/digest"
	"clearai/site/internal/input"
	"clearai/site/pipeline"
	"clearai/site/settings"
)

// sight is how a command's inputs looked before it read them. While they look
// the same, the command's result holds. Because the look comes first, an input
// that changes during the command makes the next one do the work again.
type sight struct {
	// Inputs digests the settings, the sources and the repository.
	Inputs string
	// Asked holds what the fold wanted to know about the working tree.
	Asked []asked
}

// asked is one set of the fold's questions, and the stamp of their answers.
type asked struct {
	Questions projectinfo.Questions
	Base      string
	Stamp     string
}

// Watch keeps the sight of one command. The caller must close it.
type Watch struct {
	// Inputs digests all that the result depends on, apart from the fold's
	// questions. While it is empty, no result is kept or recalled.
	Inputs string
	Cache  *cache.Cache

	settings *settings.Settings
	asked    []asked
	// found is what Look discovered, until a pipeline takes it.
	found *ingest.Inputs
}

// New returns a watch whose Inputs are for the caller to set.
func New(set *settings.Settings) *Watch { return &Watch{settings: set, Cache: set.OpenCache()} }

// Look returns a watch on the settings, the sources and the repository. The
// extra values are whatever else the result depends on.
func Look(ctx context.Context, set *settings.Settings, extra ...any) *Watch {
	w := New(set)
	if set.NoCache || slices.ContainsFunc(slices.Concat(set.Paths, set.Results), settings.IsReadableOnce) {
		return w
	}
	repository := ingest.RepositoryStamp(set.Project)
	found, err := pipeline.Rediscover(ctx, w.Cache, set.IngestOptions(""))
	if err == nil { // otherwise the pipeline reports it
		w.found = found
		w.Inputs = digest.Of(set.Stamp(), repository, found.Stamp(), extra)
	}
	return w
}

// Close releases what the watch holds.
func (w *Watch) Close() {
	w.DropFound()
	w.Cache.Close()
}

// DropFound makes the next pipeline search for the inputs again.
func (w *Watch) DropFound() {
	if w.found != nil {
		w.found.Close()
		w.found = nil
	}
}

// WorkingTree returns a pipeline that starts from what Look discovered, and
// whose questions are watched.
func (w *Watch) WorkingTree(set *settings.Settings) *pipeline.Pipeline {
	p := pipeline.WorkingTree(set)
	p.Answer = w.Answer
	discover := p.Discover
	p.Discover = func(ctx context.Context, where ingest.Options) (*ingest.Inputs, error) {
		found := w.found
		w.found = nil
		if found == nil {
			return discover(ctx, where)
		}
		return found, nil
	}
	return p
}

// Answer adds some questions about the working tree to the sight, and answers them.
func (w *Watch) Answer(ctx context.Context, where ingest.Options, q projectinfo.Questions) (projectinfo.Answers, error) {
	if w.Inputs != "" {
		w.asked = append(w.asked, asked{q, where.Base, ingest.AnswersStamp(ctx, where, q)})
	}
	return ingest.Answer(ctx, where, q)
}

const sightSuffix = "-sight"

// remembered is a result, and the digest of the sight that it was made from.
type remembered[T any] struct {
	Sight  string
	Result T
}

// Remember keeps under a name the result that a command made from a project.
// The sight has a file of its own, so that a large result is loaded only when it holds.
func Remember[T any](w *Watch, p *pipeline.Project, name string, result T) {
	// A failure to read an input may pass without any change to it.
	unread := slices.ContainsFunc(p.Inputs, func(in *input.Input) bool { return in.Faulty && !in.Source.Faulty })
	if w.Inputs == "" || unread {
		return
	}
	now := sight{w.Inputs, w.asked}
	cache.StoreOne(w.Cache, name, remembered[T]{now.digest(), result})
	cache.StoreOne(w.Cache, name+sightSuffix, now)
}

// Recall returns the result that was kept under a name, if no input has changed since.
func Recall[T any](ctx context.Context, w *Watch, name string) (result T, ok bool) {
	then := cache.LoadOne[sight](w.Cache, name+sightSuffix)
	if w.Inputs == "" || then.Inputs != w.Inputs {
		return result, false
	}
	for _, a := range then.Asked {
		where := w.settings.IngestOptions("")
		where.Base = a.Base
		if ingest.AnswersStamp(ctx, where, a.Questions) != a.Stamp {
			return result, false
		}
	}
	kept := cache.LoadOne[remembered[T]](w.Cache, name)
	return kept.Result, kept.Sight == then.digest()
}

func (s sight) digest() string {
	stamps := []string{s.Inputs}
	for _, a := range s.Asked {
		stamps = append(stamps, a.Stamp)
	}
	return digest.Of(stamps)
}
