package git

import (
	"cmp"
	"container/heap"
	"context"
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/object"

	"clearai/ingest/projectinfo"
)

// errNoDefaultBranch says that none of the usual names is a branch here.
var errNoDefaultBranch = errors.New("found no default branch: there is no origin/HEAD, main, master or trunk")

// DefaultBranch returns the branch that changes are merged into. Of its local
// and its remote copy it takes the one that HEAD parted from last, but on the
// branch itself the remote one, so that what is not pushed yet is a change.
func (r *Repo) DefaultBranch() (string, error) {
	defer r.lock()()
	return r.defaultBranch()
}

func (r *Repo) defaultBranch() (string, error) {
	names := []string{"main", "master", "trunk"}
	if ref, err := r.own.Reference("refs/remotes/origin/HEAD"); err == nil && ref.Type() == plumbing.SymbolicReference {
		names = slices.Insert(names, 0, strings.TrimPrefix(ref.Target().String(), "refs/remotes/origin/"))
	}
	for _, name := range names {
		_, errLocal := r.named("refs/heads/" + name)
		_, errRemote := r.named("refs/remotes/origin/" + name)
		switch {
		case errLocal != nil && errRemote != nil:
			continue
		case errRemote != nil, errLocal == nil && r.branch() != name && r.partedAt(name) > r.partedAt("origin/"+name):
			return name, nil
		}
		return "origin/" + name, nil
	}
	return "", errNoDefaultBranch
}

// merged returns what tells whether the default branch holds an ancestor of a revision.
func (w *walk) merged(ctx context.Context, revision string) func(*node) bool {
	name, errBranch := w.defaultBranch()
	base, errBase := w.resolve(name)
	tip, errTip := w.resolve(revision)
	if errors.Join(errBranch, errBase, errTip) != nil {
		return func(*node) bool { return false }
	}
	open := map[*node]bool{}
	ahead, _ := w.ahead(ctx, w.node(base.Hash), w.node(tip.Hash))
	for _, n := range ahead {
		open[n] = true
	}
	return func(n *node) bool { return !open[n] }
}

// partedAt returns the time of the last commit that a branch has in common with HEAD, or 0.
func (r *Repo) partedAt(branch string) int64 {
	c, err := r.mergeBase(branch, "HEAD")
	if err != nil {
		return 0
	}
	return c.Committer.When.Unix()
}

// branch returns the name of the checked-out branch; "" when HEAD is detached.
func (s *store) branch() string {
	ref, err := s.own.Reference(plumbing.HEAD)
	if err != nil || ref.Type() != plumbing.SymbolicReference {
		return ""
	}
	return validText(ref.Target().Short())
}

// Range returns the commits that lead to head and not to base. Both are
// revisions, and an empty head is the working tree.
func (r *Repo) Range(ctx context.Context, base, head string) (projectinfo.Range, error) {
	defer r.lock()()
	from, err := r.resolve(base)
	if err != nil {
		return projectinfo.Range{}, err
	}
	to, err := r.resolve(cmp.Or(head, "HEAD"))
	if err != nil {
		return projectinfo.Range{}, err
	}
	w := &walk{Repo: r, seen: map[plumbing.Hash]*node{}}
	span := w.between(ctx, w.node(from.Hash), w.node(to.Hash))
	if head == "" {
		span.Head = ""
	}
	if head == "" || head == "HEAD" {
		span.Branch = r.branch()
	} else if _, err := r.named("refs/heads/" + head); err == nil {
		span.Branch = head
	}
	return span, ctx.Err()
}

// Merged returns, oldest first, the changes that were merged on the way to a
// commit: the newest few since a time. isMerge says which commits of the line
// of first parents are such changes.
func (r *Repo) Merged(ctx context.Context, tip string, since int64, few int, isMerge func(projectinfo.Commit) bool) ([]projectinfo.Range, error) {
	defer r.lock()()
	w := &walk{Repo: r, seen: map[plumbing.Hash]*node{}}
	var merged []projectinfo.Range
	n := w.node(plumbing.NewHash(tip))
	for steps := 0; n != nil && len(n.ParentHashes) > 0 && len(merged) < few && steps < maxCommits; steps++ {
		c := n.describe()
		parent := w.node(n.ParentHashes[0])
		if parent == nil || c.Committed < since-since%1000 {
			break
		}
		if isMerge(c) && w.touches(n) {
			merged = append(merged, w.between(ctx, parent, n))
		}
		n = parent
	}
	slices.Reverse(merged)
	return merged, ctx.Err()
}

// between describes the commits of the project that lead to head and not to base.
func (w *walk) between(ctx context.Context, base, head *node) projectinfo.Range {
	span := projectinfo.Range{Base: base.Hash.String(), Head: head.Hash.String(), BaseTime: base.Committer.When.UnixMilli()}
	ahead, _ := w.ahead(ctx, base, head)
	for _, n := range slices.Backward(ahead) {
		if w.touches(n) {
			span.Commits = append(span.Commits, n.describe())
		}
	}
	return span
}

// parting returns the latest commit that two commits descend from, or nil.
func (w *walk) parting(a, b *node) *object.Commit {
	ahead, inBase := w.ahead(context.Background(), a, b)
	if inBase[b] {
		return b.Commit
	}
	var latest []*object.Commit
	for _, n := range ahead {
		for _, hash := range n.ParentHashes {
			if parent := w.node(hash); inBase[parent] {
				latest = append(latest, parent.Commit)
			}
		}
	}
	if len(latest) == 0 {
		return nil
	}
	// Of those within one second, the latest is the one that the others lead to.
	return slices.MaxFunc(latest, func(x, y *object.Commit) int {
		if order := x.Committer.When.Compare(y.Committer.When); order != 0 {
			return order
		}
		newer, _ := w.ahead(context.Background(), w.node(y.Hash), w.node(x.Hash))
		return len(newer)
	})
}

// ahead returns, newest first, the commits that lead to head and not to base.
// It walks back from both at once, until only ancestors of the base are left,
// and also says of each commit that it reached whether it is one.
func (w *walk) ahead(ctx context.Context, base, head *node) (found []*node, inBase map[*node]bool) {
	var queue byTime
	inBase = map[*node]bool{}
	waiting := map[*node]bool{} // the queued commits that are not known to be in the base
	push := func(n *node, old bool) {
		if known, reached := inBase[n]; n == nil || reached && (known || !old) {
			return
		}
		inBase[n] = old
		heap.Push(&queue, n)
		if old {
			delete(waiting, n)
		} else {
			waiting[n] = true
		}
	}
	push(base, true)
	push(head, false)
	oldest := int64(math.MaxInt64)
	// A commit of the same second as one that was found may still be its child.
	for len(queue) > 0 && (len(waiting) > 0 || queue[0].Committer.When.Unix() >= oldest) && ctx.Err() == nil {
		n := heap.Pop(&queue).(*node)
		delete(waiting, n)
		if !inBase[n] {
			found = append(found, n)
			oldest = min(oldest, n.Committer.When.Unix())
		}
		for _, parent := range n.ParentHashes {
			push(w.node(parent), inBase[n])
		}
	}
	return slices.DeleteFunc(found, func(n *node) bool { return inBase[n] }), inBase
}
