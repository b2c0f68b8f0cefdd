package site

import (
	"context"
	"fmt"
	"os"
	"slices"

	"clearai/ingest"
	"clearai/ingest/world"
	"clearai/site/internal/cache"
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
	Questions world.Questions
	Base      string
	Stamp     string
}

// lookout keeps the sight of one command. A nil lookout remembers nothing.
type lookout struct {
	sight
	cache *cache.Cache
	// found is what the look discovered, until a load takes it.
	found *ingest.Inputs
}

// look gives the run a lookout, unless no result can be kept. The extra values
// are whatever else the result depends on. The caller must call stopLooking.
func (r *run) look(ctx context.Context, extra ...any) {
	if r.NoCache || slices.ContainsFunc(slices.Concat(r.Paths, r.Results), readableOnce) {
		return
	}
	c := r.openCache(r.cacheRoot())
	repository := ingest.RepositoryStamp(r.Project)
	found, err := discover(ctx, c, r.ingestOptions(""))
	if err != nil {
		c.Close()
		return // loading reports it
	}
	r.lookout = &lookout{cache: c, found: found}
	r.lookout.Inputs = digest(r.settingsStamp(), repository, found.Stamp(), extra)
}

// readableOnce reports whether a path is standard input or a pipe.
func readableOnce(path string) bool {
	info, err := os.Stat(path)
	return path == "-" || err == nil && !info.IsDir() && !info.Mode().IsRegular()
}

// settingsStamp covers every flag and setting that bears on a result.
func (r *run) settingsStamp() string {
	o := r.Options
	o.Stdin, o.Progress, o.Jobs, o.start = nil, nil, 0, ""
	withheld, err := readIDs(r.Project, withheldFile)
	return digest(fmt.Sprintf("%#v", o), r.flags.ExcludeSessions, r.config, withheld, fmt.Sprint(err))
}

func (r *run) stopLooking() {
	if l := r.lookout; l != nil {
		l.dropFound()
		l.cache.Close()
	}
}

// takeFound hands over what the look discovered, if nobody has taken it yet.
func (l *lookout) takeFound() *ingest.Inputs {
	if l == nil {
		return nil
	}
	found := l.found
	l.found = nil
	return found
}

// dropFound makes the next load search for the inputs again.
func (l *lookout) dropFound() {
	if found := l.takeFound(); found != nil {
		found.Close()
	}
}

// note adds to the sight some questions that are about to be answered.
func (l *lookout) note(ctx context.Context, o ingest.Options, q world.Questions) {
	if l != nil && o.Revision == "" {
		l.Asked = append(l.Asked, asked{q, o.Base, ingest.AnswersStamp(ctx, o, q)})
	}
}

// remember keeps a command's result under a name. The sight has a file of its
// own, so that a large result is loaded only when it holds.
func remember[T any](s *state, name string, result T) {
	// A failure to read an input may pass without any change to it.
	unread := slices.ContainsFunc(s.inputs, func(in *input) bool { return in.Faulty && !in.source.Faulty })
	if l := s.lookout; l != nil && !unread {
		cache.Store(l.cache, name, []remembered[T]{{l.digest(), result}})
		cache.Store(l.cache, name+sightSuffix, []sight{l.sight})
	}
}

const sightSuffix = "-sight"

// remembered is a result, and the digest of the sight that it was made from.
type remembered[T any] struct {
	Sight  string
	Result T
}

// recall returns the result that was kept under a name, if no input has changed since.
func recall[T any](ctx context.Context, r *run, name string) (result T, ok bool) {
	l := r.lookout
	if l == nil {
		return result, false
	}
	then := cache.Load[sight](l.cache, name+sightSuffix)
	if len(then) == 0 || then[0].Inputs != l.Inputs {
		return result, false
	}
	for _, a := range then[0].Asked {
		o := r.ingestOptions("")
		o.Base = a.Base
		if ingest.AnswersStamp(ctx, o, a.Questions) != a.Stamp {
			return result, false
		}
	}
	kept := cache.Load[remembered[T]](l.cache, name)
	if len(kept) == 0 || kept[0].Sight != then[0].digest() {
		return result, false
	}
	return kept[0].Result, true
}

func (s sight) digest() string {
	stamps := []string{s.Inputs}
	for _, a := range s.Asked {
		stamps = append(stamps, a.Stamp)
	}
	return digest(stamps)
}
