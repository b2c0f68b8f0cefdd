package git

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"

	"clearai/ingest/internal/ignore"
)

// WithUncheckedFiles completes the working tree of a sparse checkout with the
// files that git keeps out of it. Any other working tree is returned as it is.
func WithUncheckedFiles(project string, work fs.FS) fs.FS {
	r, err := Open(project)
	if err != nil || !r.isSparse() {
		return work
	}
	patterns, err := os.ReadFile(filepath.Join(r.gitDir, "info", "sparse-checkout"))
	if err != nil {
		return work
	}
	head, err := Tree(project, "HEAD")
	if err != nil {
		return work
	}
	return &sparseTree{work, head, r.folder, gitignore.NewMatcher(ignore.Parse(patterns, nil))}
}

// isSparse reads the setting, since the patterns stay behind when it is switched off.
func (r *Repo) isSparse() bool {
	return strings.EqualFold(setting(r, "core", "sparseCheckout"), "true")
}

// sparseTree is a working tree over the commit that it has checked out in part.
type sparseTree struct {
	work, head fs.FS
	folder     string            // from the top of the repository to the project
	wanted     gitignore.Matcher // matches what is checked out
}

// source returns the tree that has the say on a path. A file that belongs in the
// checkout and is not there was deleted, and stays so.
func (t *sparseTree) source(name string) fs.FS {
	if _, err := fs.Stat(t.work, name); !errors.Is(err, fs.ErrNotExist) {
		return t.work
	}
	info, err := fs.Stat(t.head, name)
	if err != nil || t.wanted.Match(strings.Split(path.Join(t.folder, name), "/"), info.IsDir()) {
		return t.work
	}
	return t.head
}

func (t *sparseTree) Open(name string) (fs.File, error) { return t.source(name).Open(name) }

func (t *sparseTree) Stat(name string) (fs.FileInfo, error) { return fs.Stat(t.source(name), name) }

func (t *sparseTree) ReadDir(name string) ([]fs.DirEntry, error) {
	if t.source(name) == t.head {
		return fs.ReadDir(t.head, name)
	}
	entries, err := fs.ReadDir(t.work, name)
	committed, _ := fs.ReadDir(t.head, name) // the folder may be new
	for _, e := range committed {
		if t.source(path.Join(name, e.Name())) == t.head {
			entries = append(entries, e)
		}
	}
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return cmp.Compare(a.Name(), b.Name()) })
	return entries, err
}
