package input

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"clearai/fold"
	"clearai/ingest"
	"clearai/ingest/event"
	"clearai/site/internal/cache"
	"clearai/site/internal/redact"
	"clearai/site/settings"
)

// Set is some inputs that have been read.
type Set struct {
	List []*Input
	// Secrets are those that were recognised in any of them.
	Secrets Secrets
}

// ReadFunc observes the inputs that are not skipped.
type ReadFunc func(context.Context, []*Input) (Set, error)

// Reader observes inputs, through the cache.
type Reader struct {
	settings    *settings.Settings
	cache       *cache.Cache
	index       func() *index
	keepsEvents bool
}

// NewReader starts to load a shelf of the cache, so that it is ready once the inputs are found.
func NewReader(set *settings.Settings, c *cache.Cache, shelf Shelf) Reader {
	index := sync.OnceValue(func() *index { return loadIndex(c, shelf) })
	go index()
	return Reader{settings: set, cache: c, index: index}
}

// ReadAndKeepEvents is Read, and spools the events so that they can be replayed cheaply.
func (r Reader) ReadAndKeepEvents(ctx context.Context, inputs []*Input) (Set, error) {
	r.keepsEvents = true
	return r.Read(ctx, inputs)
}

// Read observes every input that is not skipped. A value that is recognised as
// a secret must also go from what was read before it, so the inputs of its
// family that may hold it are read again. Others are read at most once.
func (r Reader) Read(ctx context.Context, inputs []*Input) (Set, error) {
	index := r.index()
	var pending []*Input
	for _, in := range inputs {
		if in.Skipped == "" && !r.reuse(in, index.byPlace[in.place()]) {
			pending = append(pending, in)
		}
	}
	families := groupFamilies(r.settings.Rules, inputs)
	shareSecrets(r.settings.Rules, inputs, families)
	for {
		if err := r.readEach(ctx, pending); err != nil {
			return Set{}, err
		}
		secrets := shareSecrets(r.settings.Rules, inputs, families)
		pending = slices.DeleteFunc(slices.Clone(inputs), func(in *Input) bool {
			return in.Skipped != "" || in.Seen != nil && in.Removed == in.Secrets.Digest
		})
		if len(pending) == 0 {
			index.store(r.cache, inputs)
			redactNames(inputs)
			return Set{inputs, secrets}, nil
		}
	}
}

// readEach reads inputs in parallel.
func (r Reader) readEach(ctx context.Context, pending []*Input) error {
	var total int64
	for _, in := range pending {
		total += in.Source.Size
	}
	orderByFamily(pending)
	var done atomic.Int64
	g, groupCtx := errgroup.WithContext(ctx)
	g.SetLimit(r.settings.Jobs)
	for _, in := range pending {
		g.Go(func() (err error) {
			left := in.Source.Size
			advance := func(bytes int64) {
				bytes = min(bytes, left)
				if bytes > 0 {
					left -= bytes
					r.settings.Progress("reading", done.Add(bytes), total)
				}
			}
			var witness *redact.Witness
			if in.Digest != "" || !r.reuse(in, r.index().find(in)) {
				witness, err = r.observe(groupCtx, in, func(bytes int) { advance(int64(bytes)) })
			}
			in.family.finish(in, witness)
			advance(left)
			return cmp.Or(groupCtx.Err(), err)
		})
	}
	return g.Wait()
}

// reuse gives the input a cached reading, if that holds all that is needed.
func (r Reader) reuse(in *Input, cached *reading) bool {
	if cached == nil || r.keepsEvents && cached.Spool == "" {
		return false
	}
	in.adopt(*cached)
	return true
}

// observe reads an input, and returns the witness of its redaction. One that
// cannot be opened is skipped with a diagnostic, and the rest are still built.
// The only error is ingest.ErrMoved.
func (r Reader) observe(ctx context.Context, in *Input, progress func(bytes int)) (*redact.Witness, error) {
	want := r.settings.Want()
	want.Progress = progress
	observer := fold.NewObserver(r.settings.ObserveOptions())
	clean, gate := in.Cleaner()
	witness := gate.Witness(witnessed)
	read := func(store func(*event.Event)) (err error) {
		in.SHA256, err = in.Stream(ctx, want, clean, func(e *event.Event) error {
			observer.Observe(e)
			store(e)
			return nil
		})
		return err
	}
	var err error
	if r.keepsEvents {
		in.Spool, err = r.cache.Spool(read)
	} else {
		err = read(func(*event.Event) {})
	}
	learned := redact.Union(in.Learned, gate.Learned())
	if errors.Is(err, ingest.ErrMoved) {
		return nil, err
	}
	if err != nil {
		in.Seen, in.Digest, in.Learned = nil, in.SHA256, learned
		in.Skipped = gate.Text("could not be read: " + err.Error())
		in.Faulty = true
		return nil, nil
	}
	in.reading = reading{
		Place: in.place(), Content: in.content(in.SHA256), Size: in.Source.Size, Digest: in.SHA256, Spool: in.Spool,
		Seen: observer.Observation(), Redacted: gate.Counts, Learned: learned, Removed: in.Secrets.Digest,
	}
	return witness, nil
}

// OncePerSession returns a wrapper for the readers of several revisions. It
// keeps from each reader the sessions that an earlier one has read.
func OncePerSession() func(ReadFunc) ReadFunc {
	byContent := map[string]reading{}
	adopt := func(in *Input) bool {
		if in.Skipped != "" || !in.IsSession() {
			return false
		}
		sum, err := in.Source.Digest()
		earlier, ok := byContent[in.content(sum)]
		if err != nil || !ok {
			return false
		}
		in.adopt(earlier)
		return true
	}
	return func(read ReadFunc) ReadFunc {
		return func(ctx context.Context, inputs []*Input) (Set, error) {
			unseen, err := read(ctx, slices.DeleteFunc(slices.Clone(inputs), adopt))
			for _, in := range unseen.List {
				if in.Seen != nil && in.IsSession() {
					byContent[in.Content] = in.reading
				}
			}
			return Set{inputs, unseen.Secrets}, err
		}
	}
}
