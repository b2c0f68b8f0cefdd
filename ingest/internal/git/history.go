package git

import (
	"cmp"
	"container/heap"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/object"

	"clearai/ingest/projectinfo"
)

const (
	// maxCommits bounds a history.
	maxCommits = 10000
	// lookBack is how far past Since the last earlier change to the project is
	// sought. skew is how many old commits may hide a new one made with a wrong clock.
	lookBack = 2000
	skew     = 10

	maxMessage = 16 << 10
)

// ErrTooLong says that a sound history was not read to its start.
var ErrTooLong = fmt.Errorf("only the newest %d commits are read; --after DATE shortens the history", maxCommits)

// trailer matches anywhere in a message, since a squash lists the messages of
// all its commits.
var trailer = regexp.MustCompile(`(?m)^[ \t]*Entire-Checkpoint:[ \t]*([0-9a-f]{12})[ \t\r]*$`)

// Query says which commits are wanted.
type Query struct {
	Since     int64    // Unix milliseconds
	Named     []string // full hashes that are wanted wherever they are
	NamedOnly bool     // and no others
	Tip       string   // the commit to start from in place of HEAD
}

// Expand returns the full form of each hash that names exactly one commit.
func (r *Repo) Expand(hashes []string) map[string]string {
	defer r.lock()()
	short := abbreviations{store: r.store}
	full := map[string]string{}
	for _, h := range hashes {
		if c, err := short.commit(h); err == nil {
			full[h] = c.Hash.String()
		}
	}
	return full
}

// Shallow reports whether the clone lacks the start of its history.
func (r *Repo) Shallow() bool {
	defer r.lock()()
	return r.isShallow()
}

// History returns, oldest first and without their files, the commits that touch
// the project's folder and lead to HEAD or to one of ClearAI's worldlines. Other
// branches are left out: they differ from clone to clone, and may not be meant
// for publishing. With an error it still returns what could be read.
func (r *Repo) History(ctx context.Context, q Query) ([]projectinfo.Commit, error) {
	defer r.lock()()
	w := &walk{Repo: r, since: q.Since - q.Since%1000, seen: map[plumbing.Hash]*node{}}
	labels, worldlines, err := r.labels()
	if !q.NamedOnly {
		if head, err := r.resolve(cmp.Or(q.Tip, "HEAD")); err == nil {
			w.descend(ctx, w.node(head.Hash), false)
		} else if !r.isUnborn() {
			w.problem = err
		}
		for _, h := range worldlines {
			w.keep(w.node(h), true)
			w.descend(ctx, w.node(h), true)
		}
	}
	for _, h := range q.Named {
		w.keep(w.node(plumbing.NewHash(h)), true)
	}

	ordered := w.ordered()
	isMerged := w.merged(ctx, cmp.Or(q.Tip, "HEAD"))
	commits := make([]projectinfo.Commit, 0, len(ordered))
	for _, n := range ordered {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		c := n.describe()
		c.Refs = labels[n.Hash]
		c.Merged = !n.aside && isMerged(n)
		c.Orphaned = len(n.ParentHashes) > 0 && w.node(n.ParentHashes[0]) == nil
		commits = append(commits, c)
	}
	return commits, cmp.Or(r.damage, err, w.problem)
}

// labels returns the tags and worldline branches of each commit, and the tips
// of those branches. In a clone, the branches are a remote's.
func (r *Repo) labels() (labels map[plumbing.Hash][]string, worldlines []plumbing.Hash, err error) {
	refs, err := r.refs()
	labels = map[plumbing.Hash][]string{}
	for _, ref := range refs {
		name := ref.Name().Short()
		if ref.Name().IsRemote() {
			_, name, _ = strings.Cut(name, "/")
		}
		isWorldline := !ref.Name().IsTag() && strings.HasPrefix(name, "clearai/") && strings.Count(name, "/") >= 2
		if !isWorldline && !ref.Name().IsTag() {
			continue
		}
		c, err := r.peel(ref.Hash())
		name = validText(name)
		if err != nil || slices.Contains(labels[c.Hash], name) {
			continue
		}
		labels[c.Hash] = append(labels[c.Hash], name)
		if isWorldline {
			worldlines = append(worldlines, c.Hash)
		}
	}
	return labels, worldlines, err
}

// node is a commit during a walk.
type node struct {
	*object.Commit
	folder                     plumbing.Hash // the tree of the project's folder
	queued, kept, aside, taken bool
}

func (n *node) describe() projectinfo.Commit {
	message := n.Message
	if len(message) > maxMessage { // cut between words, so that no secret is left half
		message = message[:max(0, strings.LastIndexAny(message[:maxMessage], " \n"))]
	}
	subject, body, _ := strings.Cut(strings.TrimSpace(validText(message)), "\n")
	c := projectinfo.Commit{
		Hash: n.Hash.String(), Author: validText(n.Author.Name), Time: max(0, n.Author.When.UnixMilli()),
		Subject: strings.TrimSpace(subject), Body: strings.TrimSpace(body), Aside: n.aside,
		Committed: max(0, n.Committer.When.UnixMilli()),
	}
	if strings.Contains(n.Message, "Entire-Checkpoint:") {
		for _, match := range trailer.FindAllStringSubmatch(n.Message, -1) {
			c.Checkpoints = append(c.Checkpoints, match[1])
		}
	}
	for _, p := range n.ParentHashes {
		c.Parents = append(c.Parents, p.String())
	}
	return c
}

type walk struct {
	*Repo
	since   int64
	seen    map[plumbing.Hash]*node
	kept    []*node
	problem error
}

// node returns a commit, or nil for one that is not at hand.
func (w *walk) node(h plumbing.Hash) *node {
	if n, ok := w.seen[h]; ok {
		return n
	}
	var n *node
	c, err := w.commit(h)
	if err == nil {
		n = &node{Commit: c}
		n.folder, err = w.root(c)
	}
	if err != nil && w.problem == nil && !w.isShallow() {
		w.problem = err
	}
	w.seen[h] = n
	return n
}

func (w *walk) keep(n *node, aside bool) {
	if n == nil || n.kept {
		return
	}
	if !n.queued {
		n.aside = aside
	}
	n.kept = true
	w.kept = append(w.kept, n)
}

// touches reports whether a commit belongs to the project's history.
func (w *walk) touches(n *node) bool {
	if w.folder == "" {
		return true
	}
	if len(n.ParentHashes) > 0 {
		if parent := w.node(n.ParentHashes[0]); parent != nil {
			return parent.folder != n.folder
		}
	}
	return !n.folder.IsZero()
}

// descend keeps the commits from tip back to since, newest first. On the
// checked-out line it also keeps the one before, which the work started from.
func (w *walk) descend(ctx context.Context, tip *node, aside bool) {
	var queue byTime
	push := func(n *node) {
		if n != nil && !n.queued {
			n.queued, n.aside = true, aside
			heap.Push(&queue, n)
		}
	}
	push(tip)
	hasBase := aside
	for old := 0; len(queue) > 0 && old < lookBack && (!hasBase || old < skew) && ctx.Err() == nil; {
		if len(w.kept) >= maxCommits {
			w.problem = ErrTooLong
			return
		}
		n := heap.Pop(&queue).(*node)
		isOld := n.Committer.When.UnixMilli() < w.since
		if isOld {
			old++
		}
		if (!isOld || !hasBase) && w.touches(n) {
			w.keep(n, aside)
			hasBase = hasBase || isOld
		}
		for _, p := range n.ParentHashes {
			push(w.node(p))
		}
	}
}

// ordered sorts the kept commits by time, but never a child before its parent.
func (w *walk) ordered() []*node {
	slices.Reverse(w.kept) // within one second, the walk's order is the true one
	slices.SortStableFunc(w.kept, func(a, b *node) int { return a.Author.When.Compare(b.Author.When) })
	list := make([]*node, 0, len(w.kept))
	var take func(n *node)
	take = func(n *node) {
		if n == nil || !n.kept || n.taken {
			return
		}
		n.taken = true
		for _, p := range n.ParentHashes {
			take(w.seen[p])
		}
		list = append(list, n)
	}
	for _, n := range w.kept {
		take(n)
	}
	return list
}

// byTime is a heap of commits, the newest on top.
type byTime []*node

func (h byTime) Len() int           { return len(h) }
func (h byTime) Less(i, j int) bool { return h[i].Committer.When.After(h[j].Committer.When) }
func (h byTime) Swap(i, j int)      { h[i], h[j] = h[j], h[i] }
func (h *byTime) Push(n any)        { *h = append(*h, n.(*node)) }

func (h *byTime) Pop() any {
	last := len(*h) - 1
	n := (*h)[last]
	*h = (*h)[:last]
	return n
}
