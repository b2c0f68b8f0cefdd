package site

import (
	"cmp"
	"context"
	"errors"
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
	"clearai/site/internal/redact"
)

// reader observes inputs, through the cache.
type reader struct {
	*run
	cache *cache.Cache
	spool bool
	index func() *index
	// known holds the values that were recognised in any input.
	known knowledge
}

func (r *run) newReader(req request) *reader {
	root := r.cacheRoot()
	if r.NoCache || req.only != nil || req.seen != nil {
		root = ""
	}
	c := r.openCache(root)
	index := sync.OnceValue(func() *index { return loadIndex(c, req.shelf()) })
	go index() // while the inputs are being discovered
	return &reader{run: r, cache: c, spool: req.events, index: index}
}

// openCache opens the cache for the settings and the choice of inputs.
func (r *run) openCache(root string) *cache.Cache {
	settings := digest(r.toolIdentity(), r.config.Redact, r.config.Checks, r.config.Timezone, r.config.Exclude.Sessions, r.ExcludePaths, r.Reasoning, r.SystemPrompts, r.Images, r.forgotten.stamp())
	scope := digest(slices.Sorted(slices.Values(r.originalPaths())), len(r.Paths) > 0, r.All)
	return cache.Open(root, digest(r.Project), settings, scope)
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

// readAll gives an entry to every input that is not skipped. A value that is
// recognised as a secret must also go from what was read before it, so the
// inputs of its family that may hold it are read again. Others are read at most once.
func (r *reader) readAll(ctx context.Context, inputs []*input) error {
	index := r.index()
	var pending []*input
	for _, in := range inputs {
		if in.Skipped == "" && !r.reuse(in, index.byPlace[place(in)]) {
			pending = append(pending, in)
		}
	}
	r.shareKnowledge(inputs)
	for {
		if err := r.readEach(ctx, inputs, pending); err != nil {
			return err
		}
		r.known = r.shareKnowledge(inputs)
		pending = slices.DeleteFunc(slices.Clone(inputs), func(in *input) bool {
			return in.Skipped != "" || in.Seen != nil && in.Removed == in.known.digest
		})
		if len(pending) == 0 {
			index.store(r.cache, inputs)
			redactNames(inputs)
			return nil
		}
	}
}

// readEach reads the pending ones of the inputs in parallel.
func (r *reader) readEach(ctx context.Context, inputs, pending []*input) error {
	var total int64
	for _, in := range pending {
		total += in.source.Size
	}
	families := r.orderByFamily(inputs, pending)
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
			var witness *redact.Witness
			var err error
			if in.Digest != "" || !r.reuse(in, r.index().find(in)) {
				witness, err = r.observe(groupCtx, in, func(bytes int) { advance(int64(bytes)) })
			}
			r.finish(families[in], in, witness)
			advance(left)
			return cmp.Or(groupCtx.Err(), err)
		})
	}
	return g.Wait()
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

// observe reads an input, and returns the witness of its redaction. One that
// cannot be opened is skipped with a diagnostic, and the rest are still built.
// The only error is ingest.ErrMoved.
func (r *reader) observe(ctx context.Context, in *input, progress func(bytes int)) (*redact.Witness, error) {
	want := r.want()
	want.Progress = progress
	observer := fold.NewObserver(r.observeOptions())
	clean, gate := r.cleaner(in)
	witness := gate.Witness(witnessed)
	read := func(store func(*event.Event)) (err error) {
		in.SHA256, err = stream(ctx, in, want, clean, func(e *event.Event) error {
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
	in.Seen, in.Digest, in.Learned = nil, in.SHA256, redact.Union(in.Learned, gate.Learned())
	if errors.Is(err, ingest.ErrMoved) {
		return nil, err
	}
	if err != nil {
		in.Skipped, in.Faulty = gate.Text("could not be read: "+err.Error()), true
		return nil, nil
	}
	in.Seen, in.Size, in.Redacted, in.Removed = observer.Observation(), in.source.Size, gate.Counts, in.known.digest
	in.Place, in.Content = place(in), content(in, in.SHA256)
	return witness, nil
}

// stream is the only way that events leave ingest: sealed, then cleaned. It
// returns the input's digest.
func stream(ctx context.Context, in *input, want ingest.Want, clean func(*event.Event) bool, yield func(*event.Event) error) (string, error) {
	seal := fold.NewSealer()
	return in.source.Read(ctx, want, func(e *event.Event) error {
		seal(e)
		if !clean(e) {
			return nil
		}
		return yield(e)
	})
}
