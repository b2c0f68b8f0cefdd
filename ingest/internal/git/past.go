package git

import (
	"context"
	"iter"
	"sync"

	"github.com/go-git/go-git/v5/plumbing"
)

// maxPast is how many commits back a file's past is followed.
const maxPast = 2000

// step is what one commit changed in the project's folder, against its first parent.
type step struct {
	time   int64 // when it was committed, in Unix milliseconds
	parent plumbing.Hash
	pairs  []pair
	// unknown says that its parent is not at hand, as in a shallow clone.
	unknown bool
}

// stepKey names a commit as one folder of the repository sees it.
type stepKey struct {
	commit plumbing.Hash
	folder string
}

// steps keeps each step by its stepKey, because the tags of a project share most of their past.
var steps sync.Map

func (r *Repo) rememberedStep(h plumbing.Hash) step {
	if s, known := steps.Load(stepKey{h, r.folder}); known {
		return s.(step)
	}
	s := r.stepOf(h)
	if !s.unknown {
		steps.Store(stepKey{h, r.folder}, s)
	}
	return s
}

// past yields the steps that led to a revision, the latest first.
func (r *Repo) past(ctx context.Context, revision string) iter.Seq[step] {
	return func(yield func(step) bool) {
		tip, err := r.resolve(revision)
		if err != nil {
			return // a new repository has no commit yet
		}
		at := tip.Hash
		for n := 0; !at.IsZero() && ctx.Err() == nil; n++ {
			s := r.rememberedStep(at)
			s.unknown = s.unknown || n == maxPast
			if !yield(s) || s.unknown {
				return
			}
			at = s.parent
		}
	}
}

func (r *Repo) stepOf(h plumbing.Hash) step {
	c, err := r.commit(h)
	if err != nil {
		return step{unknown: true}
	}
	s := step{time: c.Committer.When.UnixMilli(), unknown: true}
	var before plumbing.Hash
	if len(c.ParentHashes) > 0 {
		s.parent = c.ParentHashes[0]
		parent, err := r.commit(s.parent)
		if err != nil {
			return s
		}
		before, _ = r.root(parent) // a folder that cannot be read had no files
	}
	after, err := r.root(c)
	if err == nil {
		s.pairs, err = r.differences(nil, "", before, after)
	}
	s.unknown = err != nil
	return s
}

// FormerFiles lists the files that the project's folder had at a revision or before it.
// One that has not changed in the last maxPast commits is left out.
func (r *Repo) FormerFiles(ctx context.Context, revision string) (paths []string) {
	defer r.lock()()
	seen := map[string]bool{}
	for s := range r.past(ctx, revision) {
		for _, p := range s.pairs {
			if !seen[p.path] {
				seen[p.path], paths = true, append(paths, p.path)
			}
		}
	}
	return paths
}
