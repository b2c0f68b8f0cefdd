package git

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/object"
)

const maxLinks = 8

// These say why a path was not opened, though it may exist.
var (
	errOutside   = errors.New("path escapes from the project")
	errSubmodule = errors.New("path lies in a submodule")
)

// Tree returns the project's folder as it is at a revision: empty, if it did
// not exist yet. The result is safe for concurrent use, and follows no link
// out of the folder. The Sys method of a file's info returns its git object
// name as a string, which changes exactly when the content does.
func Tree(project, revision string) (fs.FS, error) {
	r, err := Open(project)
	if err != nil {
		return nil, fmt.Errorf("revision %q: %w", revision, err)
	}
	defer r.lock()()
	c, err := r.resolve(revision)
	if err != nil {
		return nil, err
	}
	root, err := r.root(c)
	if err != nil {
		return nil, fmt.Errorf("the files of revision %q are not in this clone; fetch them with `git fetch --refetch --no-filter`: %w", revision, err)
	}
	return &tree{store: r.store, root: root, listed: map[plumbing.Hash][]object.TreeEntry{}}, nil
}

// root returns the tree of the project's folder in a commit, or the zero hash.
func (r *Repo) root(c *object.Commit) (plumbing.Hash, error) {
	h := c.TreeHash
	if r.folder == "" {
		return h, nil
	}
	for name := range strings.SplitSeq(r.folder, "/") {
		entries, err := r.entries(h)
		i := slices.IndexFunc(entries, func(e object.TreeEntry) bool { return e.Name == name && e.Mode == filemode.Dir })
		if i < 0 {
			return plumbing.ZeroHash, err
		}
		h = entries[i].Hash
	}
	return h, nil
}

// tree is an fs.FS over a git tree.
type tree struct {
	*store
	root   plumbing.Hash
	listed map[plumbing.Hash][]object.TreeEntry // sorted by name
}

func (t *tree) list(h plumbing.Hash) ([]object.TreeEntry, error) {
	if entries, ok := t.listed[h]; ok {
		return entries, nil
	}
	entries, err := t.entries(h)
	if err != nil {
		return nil, err
	}
	entries = slices.DeleteFunc(entries, func(e object.TreeEntry) bool {
		return e.Name == "." || !fs.ValidPath(e.Name) || strings.Contains(e.Name, "/")
	})
	slices.SortFunc(entries, func(a, b object.TreeEntry) int { return cmp.Compare(a.Name, b.Name) })
	t.listed[h] = entries
	return entries, nil
}

// find returns the entry at a path, following at most so many links.
func (t *tree) find(name string, links int) (object.TreeEntry, error) {
	at := object.TreeEntry{Name: ".", Mode: filemode.Dir, Hash: t.root}
	if !fs.ValidPath(name) {
		return at, fs.ErrInvalid
	}
	if name == "." {
		return at, nil
	}
	parts := strings.Split(name, "/")
	for i, part := range parts {
		if at.Mode == filemode.Submodule {
			return at, errSubmodule
		}
		if at.Mode != filemode.Dir {
			return at, fs.ErrNotExist
		}
		entries, err := t.list(at.Hash)
		n, ok := slices.BinarySearchFunc(entries, part, func(e object.TreeEntry, s string) int { return cmp.Compare(e.Name, s) })
		if !ok {
			return at, cmp.Or(err, fs.ErrNotExist)
		}
		at = entries[n]
		if at.Mode != filemode.Symlink {
			continue
		}
		target, err := t.blob(at.Hash)
		next := path.Join(path.Join(parts[:i]...), string(target), path.Join(parts[i+1:]...))
		if err != nil || links == 0 || path.IsAbs(string(target)) || !fs.ValidPath(next) {
			return at, cmp.Or(err, errOutside)
		}
		return t.find(next, links-1)
	}
	return at, nil
}

// Stat implements fs.StatFS, so that asking about a file does not unpack it.
func (t *tree) Stat(name string) (fs.FileInfo, error) {
	defer t.lock()()
	e, err := t.find(name, maxLinks)
	if err != nil {
		return nil, &fs.PathError{Op: "stat", Path: name, Err: err}
	}
	e.Name = path.Base(name)
	return entry{t, e}, nil
}

// Open implements fs.FS. A file is an io.ReaderAt and an io.Seeker too.
func (t *tree) Open(name string) (fs.File, error) {
	defer t.lock()()
	e, err := t.find(name, maxLinks)
	e.Name = path.Base(name)
	var data []byte
	var children []object.TreeEntry
	switch {
	case err != nil, e.Mode == filemode.Submodule:
	case e.Mode == filemode.Dir:
		children, err = t.list(e.Hash)
	default:
		data, err = t.blob(e.Hash)
	}
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: err}
	}
	if info := (entry{t, e}); info.IsDir() {
		return &folder{info, children}, nil
	}
	return file{entry{t, e}, bytes.NewReader(data)}, nil
}

// entry is both the fs.FileInfo and the fs.DirEntry of a tree's entry.
type entry struct {
	tree *tree
	of   object.TreeEntry
}

func (e entry) Name() string               { return e.of.Name }
func (e entry) IsDir() bool                { return e.Mode().IsDir() }
func (e entry) Type() fs.FileMode          { return e.Mode().Type() }
func (e entry) Info() (fs.FileInfo, error) { return e, nil }
func (e entry) ModTime() time.Time         { return time.Time{} }
func (e entry) Sys() any                   { return e.of.Hash.String() }

func (e entry) Mode() fs.FileMode {
	switch e.of.Mode {
	case filemode.Dir, filemode.Submodule:
		return fs.ModeDir | 0o555
	case filemode.Symlink:
		return fs.ModeSymlink | 0o444
	default:
		return 0o444
	}
}

func (e entry) Size() int64 {
	if e.IsDir() {
		return 0
	}
	defer e.tree.lock()()
	n, _ := e.tree.size(e.of.Hash) // Open reports a missing object
	return n
}

type file struct {
	info entry
	*bytes.Reader
}

func (f file) Stat() (fs.FileInfo, error) { return f.info, nil }
func (f file) Close() error               { return nil }

type folder struct {
	info entry
	rest []object.TreeEntry
}

func (f *folder) Stat() (fs.FileInfo, error) { return f.info, nil }
func (f *folder) Close() error               { return nil }

func (f *folder) Read([]byte) (int, error) {
	return 0, &fs.PathError{Op: "read", Path: f.info.Name(), Err: errors.New("is a directory")}
}

func (f *folder) ReadDir(n int) ([]fs.DirEntry, error) {
	if n > 0 && len(f.rest) == 0 {
		return nil, io.EOF
	}
	if n <= 0 || n > len(f.rest) {
		n = len(f.rest)
	}
	list := make([]fs.DirEntry, n)
	for i, e := range f.rest[:n] {
		list[i] = entry{f.info.tree, e}
	}
	f.rest = f.rest[n:]
	return list, nil
}
