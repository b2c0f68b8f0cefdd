package site

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"clearai/fold"
	"clearai/ingest"
	"clearai/ingest/event"
	"clearai/site/internal/cache"
)

// reader observes inputs, through the cache.
type reader struct {
	*run
	cache *cache.Cache
	spool bool
	index func() *index
}

func (r *run) newReader(req request) *reader {
	root := r.cacheRoot()
	if r.NoCache || req.revision != "" || req.only != nil || req.own {
		root = ""
	}
	settings := digest(r.toolIdentity(), r.config.Redact, r.config.Checks, r.config.Timezone, r.ExcludePaths, r.Reasoning, r.SystemPrompts, r.Images)
	scope := digest(slices.Sorted(slices.Values(r.Paths)), r.All)
	c := cache.Open(root, digest(r.Project), settings, scope)
	index := sync.OnceValue(func() *index { return loadIndex(c) })
	go index() // while the inputs are being discovered
	return &reader{run: r, cache: c, spool: req.events, index: index}
}

func (r *run) cacheRoot() string {
	dir, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "clearai")
}

// toolIdentity tells builds of clearai apart, even those with one version.
func (r *run) toolIdentity() string {
	path, err := os.Executable()
	if err != nil {
		return r.Version
	}
	info, err := os.Stat(path)
	if err != nil {
		return r.Version
	}
	return digest(r.Version, info.Size(), info.ModTime().UnixNano())
}

// readAll gives an entry to every input that is not skipped.
func (r *reader) readAll(ctx context.Context, inputs []*input) error {
	index := r.index()
	var pending []*input
	var total int64
	for _, in := range inputs {
		if in.Skipped == "" && !r.reuse(in, index.byPlace[place(in)]) {
			pending = append(pending, in)
			total += in.source.Size
		}
	}
	// The largest go first, so that no worker is left alone with one at the end.
	slices.SortStableFunc(pending, func(a, b *input) int { return cmp.Compare(b.source.Size, a.source.Size) })
	var done atomic.Int64
	g, groupCtx := errgroup.WithContext(ctx)
	g.SetLimit(r.Jobs)
	for _, in := range pending {
		g.Go(func() error {
			left := in.source.Size
			advance := func(bytes int64) {
				if bytes = min(bytes, left); bytes > 0 {
					left -= bytes
					r.Progress("reading", done.Add(bytes), total)
				}
			}
			if !r.reuse(in, index.find(in)) {
				r.observe(groupCtx, in, func(bytes int) { advance(int64(bytes)) })
			}
			advance(left)
			return groupCtx.Err()
		})
	}
	if err := g.Wait(); err != nil {
		return err
	}
	index.store(r.cache, inputs)
	return nil
}

// reuse gives the input a cached entry, if that holds all that is needed.
func (r *reader) reuse(in *input, e *entry) bool {
	if e == nil || r.spool && e.Spool == "" {
		return false
	}
	in.entry = *e
	in.Place, in.SHA256 = place(in), e.Digest
	return true
}

// observe reads an input. One that cannot be opened is skipped with a
// diagnostic, and the rest are still built.
func (r *reader) observe(ctx context.Context, in *input, progress func(bytes int)) {
	want := r.want()
	want.Progress = progress
	observer := fold.NewObserver(r.observeOptions())
	read := func(store func(*event.Event)) (err error) {
		in.SHA256, in.Redacted, err = r.stream(ctx, in, want, func(e *event.Event) error {
			observer.Observe(e)
			store(e)
			return nil
		})
		return err
	}
	var err error
	if r.spool {
		in.Spool, err = r.cache.Spool(read)
	} else {
		err = read(func(*event.Event) {})
	}
	if err != nil {
		in.Skipped, in.Faulty = r.rules.NewGate().Text("could not be read: "+err.Error()), true
		return
	}
	in.Seen, in.Digest, in.Size = observer.Observation(), in.SHA256, in.source.Size
	in.Place, in.Content = place(in), content(in, in.SHA256)
}

// stream is the only way that events leave ingest: sealed, then redacted. It
// returns the input's digest and the counts of what was removed.
func (r *run) stream(ctx context.Context, in *input, want ingest.Want, yield func(*event.Event) error) (string, map[string]int, error) {
	seal, withhold, gate := fold.NewSealer(), r.withholder(), r.rules.NewGate()
	sum, err := in.source.Read(ctx, want, func(e *event.Event) error {
		seal(e)
		withhold(e)
		gate.Event(e)
		return yield(e)
	})
	return sum, gate.Counts, err
}
