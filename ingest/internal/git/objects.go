package git

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/objfile"
)

const (
	maxAlternates = 8
	// maxWhole bounds an object, which is held in memory.
	maxWhole = 1 << 30
)

var errTooLarge = fmt.Errorf("it passes the limit of %d MiB", maxWhole>>20)

// database knows where a repository's objects lie. It is safe for concurrent use.
type database struct {
	// folders are its own folder of objects, and those that it borrows from.
	folders []string
	packs   func() ([]*pack, error)
}

func openDatabase(gitDir string) *database {
	folders := []string{filepath.Join(gitDir, "objects")}
	for i := 0; i < len(folders) && i < maxAlternates; i++ {
		list, _ := os.ReadFile(filepath.Join(folders[i], "info", "alternates")) // most have none
		for line := range strings.Lines(string(list)) {
			line = strings.TrimSpace(line)
			if line != "" && line[0] != '#' {
				folders = append(folders, absolute(folders[i], line))
			}
		}
	}
	return &database{folders, sync.OnceValues(func() (all []*pack, problem error) {
		for _, folder := range folders {
			packs, err := loadPacks(folder)
			all = append(all, packs...)
			problem = cmp.Or(problem, err)
		}
		return all, problem
	})}
}

// rawObject is a commit, tree, blob or tag as git stores it. Its bytes are shared
// with a cache, and must not be changed.
type rawObject struct {
	kind plumbing.ObjectType
	data []byte
}

// read returns an object. The error for one that is absent is plumbing.ErrObjectNotFound.
func (d *database) read(r *packReader, h plumbing.Hash) (o rawObject, err error) {
	if at, ok := d.find(h); ok {
		return r.read(at, 0)
	}
	err = d.openLoose(h, func(kind plumbing.ObjectType, size int64, content io.Reader) (err error) {
		o.kind = kind
		o.data, err = readWhole(content, size)
		return err
	})
	return o, err
}

// size returns the length of an object, for less than it costs to read it.
func (d *database) size(r *packReader, h plumbing.Hash) (n int64, err error) {
	if at, ok := d.find(h); ok {
		return r.size(at)
	}
	err = d.openLoose(h, func(_ plumbing.ObjectType, size int64, _ io.Reader) error {
		n = size
		return nil
	})
	return n, err
}

func (d *database) find(h plumbing.Hash) (place, bool) {
	packs, _ := d.packs() // openLoose reports a damaged index, when an object is missed
	for _, p := range packs {
		if offset, err := p.index.FindOffset(h); err == nil {
			return place{p, offset}, true
		}
	}
	return place{}, false
}

// openLoose gives use an object that has a file of its own.
func (d *database) openLoose(h plumbing.Hash, use func(plumbing.ObjectType, int64, io.Reader) error) error {
	name := h.String()
	for _, folder := range d.folders {
		f, err := os.Open(filepath.Join(folder, name[:2], name[2:]))
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return err
		}
		defer f.Close()
		content, err := objfile.NewReader(f)
		if err != nil {
			return err
		}
		defer content.Close()
		kind, size, err := content.Header()
		if err != nil {
			return err
		}
		return use(kind, size, content)
	}
	_, damage := d.packs()
	return cmp.Or(damage, plumbing.ErrObjectNotFound)
}

// readWhole reads a compressed stream of a known length to its end, where its checksum is tested.
func readWhole(r io.Reader, size int64) ([]byte, error) {
	if size < 0 || size > maxWhole {
		return nil, errTooLarge
	}
	data := make([]byte, size)
	if _, err := io.ReadFull(r, data); err != nil {
		return nil, err
	}
	if _, err := io.ReadFull(r, make([]byte, 1)); !errors.Is(err, io.EOF) {
		return nil, cmp.Or(err, errors.New("it is longer than it says"))
	}
	return data, nil
}

// names returns the name of every object, in order. What cannot be listed is left out.
func (d *database) names() []plumbing.Hash {
	names := []plumbing.Hash{}
	packs, _ := d.packs()
	for _, p := range packs {
		for _, joined := range p.index.Names {
			for name := range slices.Chunk(joined, len(plumbing.ZeroHash)) {
				names = append(names, plumbing.Hash(name))
			}
		}
	}
	for _, folder := range d.folders {
		files, _ := fs.Glob(os.DirFS(folder), "??/*")
		for _, file := range files {
			if name := strings.Replace(file, "/", "", 1); plumbing.IsHash(name) {
				names = append(names, plumbing.NewHash(name))
			}
		}
	}
	slices.SortFunc(names, func(x, y plumbing.Hash) int { return bytes.Compare(x[:], y[:]) })
	return slices.Compact(names)
}

// encoded is a rawObject as go-git's decoders take it, which only read. Its name
// is known, so they need not compute it.
type encoded struct {
	plumbing.EncodedObject
	rawObject
	name plumbing.Hash
}

func (e encoded) Hash() plumbing.Hash       { return e.name }
func (e encoded) Type() plumbing.ObjectType { return e.kind }
func (e encoded) Size() int64               { return int64(len(e.data)) }

func (e encoded) Reader() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(e.data)), nil }
