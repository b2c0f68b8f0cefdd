package git

import (
	"fmt"
	"io"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/storage/filesystem"
)

// BranchFiles returns the object name of each file of a branch, by path. It
// gives one such map for the local branch and for each remote's that differs.
// With an error it still returns what could be listed.
func (r *Repo) BranchFiles(branch string) ([]map[string]string, error) {
	defer r.lock()()
	refs, problem := r.refs()
	var lists []map[string]string
	seen := map[plumbing.Hash]bool{}
	for _, ref := range refs {
		name := ref.Name()
		isBranch := name == plumbing.NewBranchReferenceName(branch) || name.IsRemote() && strings.HasSuffix(name.String(), "/"+branch)
		if !isBranch || seen[ref.Hash()] {
			continue
		}
		seen[ref.Hash()] = true
		files := map[string]string{}
		tip, err := r.commit(ref.Hash())
		if err == nil {
			err = r.listFiles(files, "", tip.TreeHash)
		}
		if err != nil {
			problem = fmt.Errorf("%s: %w", name.Short(), err)
		}
		lists = append(lists, files)
	}
	if len(lists) == 0 {
		return nil, nil // unreadable refs are reported with the history
	}
	return lists, problem
}

func (s *store) listFiles(files map[string]string, dir string, tree plumbing.Hash) error {
	entries, problem := s.entries(tree)
	for _, e := range entries {
		switch {
		case e.Mode.IsRegular():
			files[dir+e.Name] = e.Hash.String()
		case e.Mode == filemode.Dir && strings.Count(dir, "/") < maxDepth:
			if err := s.listFiles(files, dir+e.Name+"/", e.Hash); err != nil {
				problem = err
			}
		}
	}
	return problem
}

// Blobs reads large files out of a repository, several at a time.
type Blobs struct{ *store }

// Blobs returns a reader of the repository's large files. It keeps no cache,
// since go-git hashes all that it caches, which costs as much as inflating it.
func (r *Repo) Blobs() Blobs {
	return Blobs{newStore(r.gitDir, r.common, noCache{}, filesystem.Options{})}
}

// Size returns the length of a blob. It fails for one that a partial clone lacks.
func (b Blobs) Size(name string) (int64, error) {
	defer b.lock()()
	return b.size(plumbing.NewHash(name))
}

// maxWhole bounds a blob that is held in memory.
const maxWhole = 1 << 30

// Read returns the content of a blob. It does not stream, because go-git then
// reads the base of a delta again for each step back in it, and was seen to give
// wrong bytes for such deltas.
func (b Blobs) Read(name string) ([]byte, error) {
	unlock := b.lock()
	o, err := b.object(plumbing.BlobObject, plumbing.NewHash(name))
	unlock()
	if err != nil {
		return nil, err
	}
	if o.Size() > maxWhole {
		return nil, fmt.Errorf("git object %s passes the limit of %d MiB", name, maxWhole>>20)
	}
	stored, err := o.Reader()
	if err != nil {
		return nil, err
	}
	defer stored.Close()
	data := make([]byte, o.Size())
	_, err = io.ReadFull(stored, data)
	return data, err
}

type noCache struct{}

func (noCache) Put(plumbing.EncodedObject)                       {}
func (noCache) Get(plumbing.Hash) (plumbing.EncodedObject, bool) { return nil, false }
func (noCache) Clear()                                           {}
