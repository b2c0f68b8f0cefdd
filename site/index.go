package site

import (
	"hash/crc32"
	"slices"
	"strconv"
	"sync"

	"clearai/fold"
	"clearai/ingest/event"
	"clearai/site/internal/cache"
	"clearai/site/internal/redact"
)

// entry is what reading one input gave, as the cache keeps it.
type entry struct {
	// Place digests the source's stamp, and Content its bytes and header.
	Place, Content string
	Size           int64
	Digest         string // SHA-256 of the stored bytes
	Seen           *fold.Observation
	Redacted       map[string]int
	// Learned holds the secrets that were recognised in it, and Removed digests
	// those that it was read without.
	Learned redact.Known
	Removed string
	Spool   string // empty when the events were not kept
}

// place is equal while the input's files keep their place, size and time. It
// is empty when only reading can tell.
func place(in *input) string {
	if in.source.Stamp == "" {
		return ""
	}
	return digest(in.source.Stamp)
}

// content is equal for inputs that give the same events. Other inputs than
// sessions can depend on the files beside them, which only the stamp covers.
func content(in *input, sum string) string {
	if in.source.Header.Content != event.ContentSession {
		return digest(sum, in.source.Stamp)
	}
	return digest(sum, in.source.Header, in.source.Scope)
}

// shards is how many files the entries are spread over: they load in parallel,
// and a session that grew rewrites only one.
const shards = 8

func shardName(i int) string { return "inputs-" + strconv.Itoa(i) }

// index finds cached entries.
type index struct {
	stored             [shards][]entry
	byPlace, byContent map[string]*entry
	sizes              map[int64]bool
}

func loadIndex(c *cache.Cache) *index {
	x := &index{byPlace: map[string]*entry{}, byContent: map[string]*entry{}, sizes: map[int64]bool{}}
	var loading sync.WaitGroup
	for i := range shards {
		loading.Go(func() { x.stored[i] = cache.Load[entry](c, shardName(i)) })
	}
	loading.Wait()
	for _, entries := range x.stored {
		for i := range entries {
			e := &entries[i]
			x.byPlace[e.Place], x.byContent[e.Content], x.sizes[e.Size] = e, e, true
		}
	}
	return x
}

// find returns the entry of an input that was moved or touched, but not changed.
func (x *index) find(in *input) *entry {
	if !x.sizes[in.source.Size] || in.source.Stamp == "" {
		return nil
	}
	sum, err := in.source.Digest()
	if err != nil {
		return nil
	}
	return x.byContent[content(in, sum)]
}

// store brings the cache up to date with the inputs, and drops what it holds of
// any others.
func (x *index) store(c *cache.Cache, inputs []*input) {
	var current [shards][]entry
	spools := map[string]bool{}
	for _, in := range inputs {
		spools[in.Spool] = true
		if in.Seen != nil && in.Place != "" {
			i := crc32.ChecksumIEEE([]byte(in.Name)) % shards
			current[i] = append(current[i], in.entry)
		}
	}
	var storing sync.WaitGroup
	for i, entries := range current {
		if !slices.EqualFunc(entries, x.stored[i], func(a, b entry) bool { return a.Place == b.Place && a.Seen == b.Seen }) {
			storing.Go(func() { cache.Store(c, shardName(i), entries) })
		}
	}
	c.KeepSpools(spools)
	storing.Wait()
}
