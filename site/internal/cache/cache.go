// Package cache keeps what a build learned, for the next one. Everything in it
// is redacted and checksummed. A cache that is damaged, absent or unwritable
// only costs time: no method lets such a fault fail a build.
package cache

import (
	"bufio"
	"encoding/binary"
	"encoding/gob"
	"errors"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"time"

	"clearai/site/internal/safefile"
)

// maxIdle is how long the cache of a project outlives its last use.
const maxIdle = 30 * 24 * time.Hour

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// Cache is the folder for one selection of one project's inputs.
type Cache struct {
	dir       string // empty when nothing can be stored
	temporary bool
}

// Root returns the folder for the caches of all projects, or "" if the user has none.
func Root() string {
	dir, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "clearai")
}

// Open returns the cache of a scope under root, for settings. It discards what
// the project stored under other settings, because that may hold what the new
// ones redact. With no root, or one that cannot be written, the cache is a
// temporary folder.
func Open(root, project, settings, scope string) *Cache {
	if root != "" {
		removeEntries(filepath.Join(root, project), func(e os.DirEntry) bool { return e.Name() != settings })
		dir := filepath.Join(root, project, settings, scope)
		now := time.Now()
		if os.MkdirAll(dir, 0o700) == nil && os.Chtimes(dir, now, now) == nil {
			_ = os.Chtimes(filepath.Join(root, project), now, now) // at worst it is dropped early
			removeEntries(root, idle)
			removeEntries(filepath.Dir(dir), idle)
			return &Cache{dir: dir}
		}
	}
	dir, _ := os.MkdirTemp("", "clearai-")
	return &Cache{dir: dir, temporary: true}
}

// Forget removes all that is cached for a project.
func Forget(root, project string) {
	if root != "" {
		_ = safefile.RemoveAll(filepath.Join(root, project))
	}
}

// Close removes a temporary cache.
func (c *Cache) Close() {
	if c.temporary && c.dir != "" {
		_ = safefile.RemoveAll(c.dir)
	}
}

// Folder returns the path of a folder that the caller keeps in the cache, and
// checks for itself. It is empty when the cache does not last.
func (c *Cache) Folder(name string) string {
	if c.temporary {
		return ""
	}
	return filepath.Join(c.dir, name)
}

func idle(e os.DirEntry) bool {
	info, err := e.Info()
	return err == nil && time.Since(info.ModTime()) > maxIdle
}

func removeEntries(dir string, remove func(os.DirEntry) bool) {
	entries, _ := os.ReadDir(dir)
	for _, e := range entries {
		if remove(e) {
			_ = safefile.RemoveAll(filepath.Join(dir, e.Name()))
		}
	}
}

// Store saves a list under a name.
func Store[T any](c *Cache, name string, list []T) {
	if c.temporary {
		return
	}
	_ = c.write(name, func(w io.Writer) error {
		encoder := gob.NewEncoder(w)
		for i := range list {
			if err := encoder.Encode(&list[i]); err != nil {
				return err
			}
		}
		return nil
	})
}

// Load returns the list stored under a name, or nil.
func Load[T any](c *Cache, name string) []T {
	r, err := c.open(name)
	if err != nil {
		return nil
	}
	defer r.Close()
	var list []T
	for decoder := gob.NewDecoder(bufio.NewReaderSize(r, 64<<10)); ; {
		var item T
		if err := decoder.Decode(&item); errors.Is(err, io.EOF) {
			return list
		} else if err != nil {
			return nil
		}
		list = append(list, item)
	}
}

// StoreOne saves one value under a name.
func StoreOne[T any](c *Cache, name string, value T) { Store(c, name, []T{value}) }

// LoadOne returns the value stored under a name, or the zero value.
func LoadOne[T any](c *Cache, name string) (value T) {
	if list := Load[T](c, name); len(list) > 0 {
		return list[0]
	}
	return value
}

var errUnusable = errors.New("the cache is unusable")

// write stores a file that ends in the checksum of its content.
func (c *Cache) write(name string, write func(io.Writer) error) error {
	if c.dir == "" {
		return errUnusable
	}
	return safefile.Write(filepath.Join(c.dir, name), 0o600, func(w io.Writer) error {
		sum := crc32.New(castagnoli)
		if err := write(io.MultiWriter(w, sum)); err != nil {
			return err
		}
		_, err := w.Write(sum.Sum(nil))
		return err
	})
}

// reader is the content of a checked file.
type reader struct {
	io.Reader
	io.Closer
}

// open returns a file's content once its checksum has been found to match.
func (c *Cache) open(name string) (io.ReadCloser, error) {
	if c.dir == "" {
		return nil, errUnusable
	}
	f, err := os.Open(filepath.Join(c.dir, name))
	if err != nil {
		return nil, err
	}
	size, err := checkedSize(f)
	if err != nil {
		f.Close()
		os.Remove(f.Name())
		return nil, err
	}
	return reader{io.NewSectionReader(f, 0, size), f}, nil
}

func checkedSize(f *os.File) (int64, error) {
	info, err := f.Stat()
	if err != nil {
		return 0, err
	}
	size := info.Size() - crc32.Size
	sum := crc32.New(castagnoli)
	if _, err := io.CopyN(sum, f, size); err != nil {
		return 0, err
	}
	var stored uint32
	if err := binary.Read(f, binary.BigEndian, &stored); err != nil || stored != sum.Sum32() {
		return 0, errUnusable
	}
	return size, nil
}
