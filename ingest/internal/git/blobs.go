package git

import (
	"fmt"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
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

// Size returns the length of a blob. It fails for one that a partial clone lacks.
func (r *Repo) Size(name string) (int64, error) {
	defer r.lock()()
	return r.size(plumbing.NewHash(name))
}

// Blobs reads a few related files, such as the copies of one log. They are
// stored as changes to each other, so it keeps what it has read. Several Blobs
// can read at the same time.
type Blobs struct {
	objects *database
	reader  *packReader
}

// Blobs returns a new reader of files.
func (r *Repo) Blobs() Blobs {
	const kept = 64 << 20
	return Blobs{r.objects, newPackReader(kept)}
}

// Read returns the content of a blob, which must not be changed.
func (b Blobs) Read(name string) ([]byte, error) {
	defer b.reader.close()
	o, err := b.objects.read(b.reader, plumbing.NewHash(name))
	if err != nil {
		return nil, fmt.Errorf("git object %s: %w", name, err)
	}
	return o.data, nil
}
