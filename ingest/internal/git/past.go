package git

import (
	"cmp"
	"context"
	"iter"
	"math"
	"sync"

	"github.com/go-git/go-git/v5/plumbing"

	"clearai/ingest/projectinfo"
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

// FormerFiles lists the files that were added, changed or deleted on the way to a revision.
// One that changed several times is listed as often.
func (r *Repo) FormerFiles(ctx context.Context, revision string) (paths []string) {
	defer r.lock()()
	for s := range r.past(ctx, revision) {
		for _, p := range s.pairs {
			paths = append(paths, p.path)
		}
	}
	return paths
}

// maxDiffs is how many of a file's latest changes are compared line by line.
const maxDiffs = 8

// Revisions answers a watch for a revision or, with "", for the working tree of
// the project's folder. It also returns the past's horizon.
func (r *Repo) Revisions(ctx context.Context, project, revision string, w projectinfo.Watch) (map[string][]projectinfo.Revision, int64) {
	var uncommitted projectinfo.Comparison
	if revision == "" {
		revision = "HEAD"
		var err error
		uncommitted, err = r.CompareWorkTree(project, revision, Detail{Files: math.MaxInt, Lines: true})
		if _, errHead := r.Resolve(revision); err != nil && errHead == nil {
			return nil, projectinfo.Uncommitted
		}
	}
	defer r.lock()()
	var horizon int64
	var changed projectinfo.PathIndex
	recent := []step{}
	for s := range r.past(ctx, revision) {
		if s.unknown {
			horizon = cmp.Or(s.time, projectinfo.Uncommitted)
		} else if s.time < w.Since {
			break
		}
		recent = append(recent, s)
		for _, p := range s.pairs {
			changed.Add(p.path)
		}
	}
	for _, change := range uncommitted.Files {
		changed.Add(change.Path)
	}
	revisions := map[string][]projectinfo.Revision{}
	for _, place := range w.Places {
		for _, file := range changed.Files(place) {
			revisions[file] = nil
		}
	}
	for _, change := range uncommitted.Files {
		if _, watched := revisions[change.Path]; watched {
			revisions[change.Path] = []projectinfo.Revision{{Time: projectinfo.Uncommitted, Diff: change.Diff}}
		}
	}
	for _, s := range recent {
		for _, p := range s.pairs {
			later, watched := revisions[p.path]
			if watched && p.before.Hash != p.after.Hash {
				revisions[p.path] = append(later, projectinfo.Revision{Time: s.time, Root: s.parent.IsZero(), Diff: r.diffOf(p, len(later) < maxDiffs)})
			}
		}
	}
	return revisions, horizon
}

func (r *Repo) diffOf(p pair, wanted bool) string {
	if !wanted {
		return ""
	}
	before, after, ok := r.texts(p)
	change := projectinfo.Change{Before: before, After: after, Uncounted: !ok}
	compareLines(&change)
	return change.Diff
}
