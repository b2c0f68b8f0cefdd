package input

import (
	"hash/crc32"
	"slices"
	"strconv"
	"sync"

	"clearai/fold"
	"clearai/site/internal/cache"
	"clearai/site/internal/digest"
	"clearai/site/internal/redact"
)

// reading is what reading one input gave, as the cache keeps it.
type reading struct {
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
func (in *Input) place() string {
	if in.Source.Stamp == "" {
		return ""
	}
	return digest.Of(in.Source.Stamp)
}

// content is equal for inputs that give the same events. Other inputs than
// sessions can depend on the files beside them, which only the stamp covers.
func (in *Input) content(sum string) string {
	if !in.IsSession() {
		return digest.Of(sum, in.Source.Stamp)
	}
	return digest.Of(sum, in.Source.Header, in.Source.Scope)
}

// adopt takes an earlier reading of the same content for the input's own.
func (in *Input) adopt(earlier reading) {
	in.reading = earlier
	in.Place = in.place()
	in.SHA256 = earlier.Digest
}

// shards is how many files the readings are spread over: they load in parallel,
// and a session that grew rewrites only one.
const shards = 8

// A Shelf holds the readings of the inputs that were last read in one way. A
// review reads a project in all three, and none must push out the others' readings.
type Shelf string

// The shelves of the working tree, of a revision, and of the project's own files.
const (
	WorkingShelf  Shelf = "inputs"
	RevisionShelf Shelf = "revision-inputs"
	OwnShelf      Shelf = "own-inputs"
)

func (s Shelf) shardName(i int) string { return string(s) + "-" + strconv.Itoa(i) }

func (s Shelf) load(c *cache.Cache) (stored [shards][]reading) {
	var loading sync.WaitGroup
	for i := range shards {
		loading.Go(func() { stored[i] = cache.Load[reading](c, s.shardName(i)) })
	}
	loading.Wait()
	return stored
}

// index finds cached readings.
type index struct {
	shelf              Shelf
	stored             [shards][]reading
	byPlace, byContent map[string]*reading
	sizes              map[int64]bool
}

// loadIndex loads a shelf. One that is empty borrows from the others, so that
// a first run reads a saved log once, though a revision has it too.
func loadIndex(c *cache.Cache, own Shelf) *index {
	x := &index{shelf: own, stored: own.load(c), byPlace: map[string]*reading{}, byContent: map[string]*reading{}, sizes: map[int64]bool{}}
	x.add(x.stored)
	for _, other := range []Shelf{RevisionShelf, WorkingShelf} {
		if len(x.byPlace) == 0 && other != own {
			x.add(other.load(c))
		}
	}
	return x
}

func (x *index) add(stored [shards][]reading) {
	for _, readings := range stored {
		for i := range readings {
			e := &readings[i]
			x.byPlace[e.Place] = e
			x.byContent[e.Content] = e
			x.sizes[e.Size] = true
		}
	}
}

// find returns the reading of an input that was moved or touched, but not changed.
func (x *index) find(in *Input) *reading {
	if !x.sizes[in.Source.Size] || in.Source.Stamp == "" {
		return nil
	}
	sum, err := in.Source.Digest()
	if err != nil {
		return nil
	}
	return x.byContent[in.content(sum)]
}

// store brings the cache up to date with the inputs, and drops what it holds of
// any others.
func (x *index) store(c *cache.Cache, inputs []*Input) {
	var current [shards][]reading
	spools := map[string]bool{}
	for _, in := range inputs {
		spools[in.Spool] = true
		if in.Seen != nil && in.Place != "" {
			i := crc32.ChecksumIEEE([]byte(in.Name)) % shards
			current[i] = append(current[i], in.reading)
		}
	}
	var storing sync.WaitGroup
	for i, readings := range current {
		if !slices.EqualFunc(readings, x.stored[i], func(a, b reading) bool { return a.Place == b.Place && a.Seen == b.Seen }) {
			storing.Go(func() { cache.Store(c, x.shelf.shardName(i), readings) })
		}
	}
	if x.shelf == WorkingShelf { // the others keep no events
		c.KeepSpools(spools)
	}
	storing.Wait()
}
