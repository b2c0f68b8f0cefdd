package git

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/idxfile"
	"github.com/go-git/go-git/v5/plumbing/format/packfile"
	gitbinary "github.com/go-git/go-git/v5/utils/binary"
	"github.com/klauspost/compress/zlib"
)

// maxDeltas is the longest chain of deltas that git writes. A longer one is a ring.
const maxDeltas = 4095

var errBadEntry = errors.New("an entry of a pack is malformed")

// packFolder is where a git directory keeps its packs.
var packFolder = filepath.Join("objects", "pack")

// pack is a file of many objects, most of them stored as changes to another.
type pack struct {
	path  string
	index *idxfile.MemoryIndex
}

// place is where an object begins in a pack.
type place struct {
	pack   *pack
	offset int64
}

// loadPacks reads the indexes in a folder of objects. A pack without one is left
// out, as git leaves it out: a fetch is still writing it. With an error it still
// returns the sound packs.
func loadPacks(folder string) (packs []*pack, problem error) {
	folder = filepath.Join(folder, "pack")
	files, _ := os.ReadDir(folder) // a repository may have none
	for _, file := range files {
		name, ok := strings.CutSuffix(file.Name(), ".idx")
		if !ok || strings.HasPrefix(name, ".") {
			continue
		}
		index, err := loadIndex(filepath.Join(folder, file.Name()))
		if err != nil {
			problem = err
			continue
		}
		packs = append(packs, &pack{filepath.Join(folder, name+".pack"), index})
	}
	return packs, problem
}

func loadIndex(path string) (*idxfile.MemoryIndex, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	index := idxfile.NewMemoryIndex()
	return index, idxfile.NewDecoder(f).Decode(index)
}

// listPacks returns a text that changes whenever the packs of a git directory do.
func listPacks(dir string) string {
	entries, _ := os.ReadDir(filepath.Join(dir, packFolder)) // a repository may have none
	var names []string
	for _, e := range entries {
		names = append(names, e.Name())
	}
	return fmt.Sprint(names)
}

// packReader reads objects out of packs. go-git's own reader hashes every object
// that it keeps, and inflates a base again for each delta on it, which made it
// the larger part of a build.
type packReader struct {
	files    map[*pack]*os.File
	buffered *bufio.Reader
	inflater io.ReadCloser
	recent   recentObjects
}

func newPackReader(cacheBytes int) *packReader {
	return &packReader{files: map[*pack]*os.File{}, buffered: bufio.NewReader(nil), recent: recentObjects{limit: cacheBytes}}
}

// close closes the packs. They are opened again on demand.
func (r *packReader) close() {
	for _, f := range r.files {
		_ = f.Close() // it was only read
	}
	clear(r.files)
}

// packEntry is what precedes an object's compressed bytes.
type packEntry struct {
	kind plumbing.ObjectType
	size int64 // of the object, or of its delta
	base place // of a delta
}

// seek reads the entry at a place, and readies the inflater for its bytes.
func (r *packReader) seek(at place) (e packEntry, err error) {
	if r.files[at.pack] == nil {
		f, err := os.Open(at.pack.path)
		if err != nil {
			return e, err
		}
		r.files[at.pack] = f
	}
	r.buffered.Reset(io.NewSectionReader(r.files[at.pack], at.offset, math.MaxInt64))
	// The entry begins with a varint whose bits 4 to 6 are the kind, and the rest the size.
	head, err := binary.ReadUvarint(r.buffered)
	if err != nil {
		return e, err
	}
	e = packEntry{kind: plumbing.ObjectType(head >> 4 & 7), size: int64(head>>7<<4 | head&15), base: at} //nolint:gosec // three bits, and 61
	if e.kind.IsDelta() {
		e.base.offset, err = r.baseOffset(e.kind, at)
		if err != nil {
			return e, err
		}
	}
	if r.inflater == nil {
		r.inflater, err = zlib.NewReader(r.buffered)
		return e, err
	}
	return e, r.inflater.(zlib.Resetter).Reset(r.buffered, nil)
}

// baseOffset reads where a delta's base lies, which is always in the same pack.
func (r *packReader) baseOffset(kind plumbing.ObjectType, at place) (int64, error) {
	if kind == plumbing.REFDeltaObject {
		base, err := gitbinary.ReadHash(r.buffered)
		if err != nil {
			return 0, err
		}
		return at.pack.index.FindOffset(base)
	}
	back, err := gitbinary.ReadVariableWidthInt(r.buffered)
	if err == nil && (back <= 0 || back > at.offset) {
		err = errBadEntry
	}
	return at.offset - back, err
}

// read returns the object at a place, which that many deltas are waiting for.
func (r *packReader) read(at place, deltas int) (rawObject, error) {
	if o, ok := r.recent.get(at); ok {
		return o, nil
	}
	if deltas > maxDeltas {
		return rawObject{}, errBadEntry
	}
	e, err := r.seek(at)
	if err != nil {
		return rawObject{}, err
	}
	o := rawObject{kind: e.kind}
	o.data, err = readWhole(r.inflater, e.size)
	if err != nil {
		return rawObject{}, err
	}
	if e.kind.IsDelta() {
		base, err := r.read(e.base, deltas+1)
		if err != nil {
			return rawObject{}, err
		}
		o.kind = base.kind
		o.data, err = packfile.PatchDelta(base.data, o.data)
		if err != nil {
			return rawObject{}, err
		}
	}
	r.recent.put(at, o)
	return o, nil
}

// size returns the length of the object at a place, without making it.
func (r *packReader) size(at place) (int64, error) {
	if o, ok := r.recent.get(at); ok {
		return int64(len(o.data)), nil
	}
	e, err := r.seek(at)
	if err != nil || !e.kind.IsDelta() {
		return e.size, err
	}
	// A delta begins with the lengths of its base and of its result.
	delta := bufio.NewReaderSize(r.inflater, 2*binary.MaxVarintLen64)
	_, errBase := binary.ReadUvarint(delta)
	size, err := binary.ReadUvarint(delta)
	return int64(min(size, math.MaxInt64)), errors.Join(errBase, err) //nolint:gosec // it is bounded
}

// recentObjects keeps the objects that were used last, in about limit bytes.
// When the young half is full, it becomes the old half.
type recentObjects struct {
	young, old  map[place]rawObject
	used, limit int
}

func (c *recentObjects) get(at place) (rawObject, bool) {
	if o, ok := c.young[at]; ok {
		return o, true
	}
	o, ok := c.old[at]
	if ok {
		c.put(at, o)
	}
	return o, ok
}

func (c *recentObjects) put(at place, o rawObject) {
	const overhead = 100 // of a map's entry
	size := cap(o.data) + overhead
	if size > c.limit {
		return
	}
	if c.young == nil || c.used+size > c.limit/2 {
		c.young, c.old, c.used = map[place]rawObject{}, c.young, 0
	}
	c.young[at] = o
	c.used += size
}
