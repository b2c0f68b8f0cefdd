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

// A shelf holds the entries of the inputs that were last read in one way. A
// review reads a project in all three, and none must push out the others' entries.
type shelf string

const (
	workingShelf  shelf = "inputs"
	revisionShelf shelf = "revision-inputs"
	ownShelf      shelf = "own-inputs"
)

func (req request) shelf() shelf {
	switch {
	case req.revision != "":
		return revisionShelf
	case req.own:
		return ownShelf
	}
	return workingShelf
}

func (s shelf) shardName(i int) string { return string(s) + "-" + strconv.Itoa(i) }

func (s shelf) load(c *cache.Cache) (stored [shards][]entry) {
	var loading sync.WaitGroup
	for i := range shards {
		loading.Go(func() { stored[i] = cache.Load[entry](c, s.shardName(i)) })
	}
	loading.Wait()
	return stored
}

// index finds cached entries.
type index struct {
	shelf              shelf
	stored             [shards][]entry
	byPlace, byContent map[string]*entry
	sizes              map[int64]bool
}

// loadIndex loads a shelf. One that is empty borrows from the others, so that
// a first run reads a saved log once, though a revision has it too.
func loadIndex(c *cache.Cache, own shelf) *index {
	x := &index{shelf: own, stored: own.load(c), byPlace: map[string]*entry{}, byContent: map[string]*entry{}, sizes: map[int64]bool{}}
	x.add(x.stored)
	for _, other := range []shelf{revisionShelf, workingShelf} {
		if len(x.byPlace) == 0 && other != own {
			x.add(other.load(c))
		}
	}
	return x
}

func (x *index) add(stored [shards][]entry) {
	for _, entries := range stored {
		for i := range entries {
			e := &entries[i]
			x.byPlace[e.Place], x.byContent[e.Content], x.sizes[e.Size] = e, e, true
		}
	}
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
			storing.Go(func() { cache.Store(c, x.shelf.shardName(i), entries) })
		}
	}
	if x.shelf == workingShelf { // the others keep no events
		c.KeepSpools(spools)
	}
	storing.Wait()
}
