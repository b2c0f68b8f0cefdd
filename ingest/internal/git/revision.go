package git

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/object"
	"github.com/go-git/go-git/v5/plumbing/storer"

	"clearai/ingest/projectinfo"
)

const (
	hashLength   = 40
	shortestHash = 4
	maxTagDepth  = 16
)

var errUnknown = errors.New("unknown")

// Resolve returns the commit that a revision names: a tag, a branch, HEAD or
// a hash, followed by any number of ~N and ^N. A...B is where two of them parted.
func (r *Repo) Resolve(revision string) (string, error) {
	defer r.lock()()
	c, err := r.resolve(revision)
	if err != nil {
		return "", err
	}
	return c.Hash.String(), nil
}

func (r *Repo) resolve(revision string) (*object.Commit, error) {
	if a, b, found := strings.Cut(revision, "..."); found {
		return r.mergeBase(cmp.Or(a, "HEAD"), cmp.Or(b, "HEAD"))
	}
	name, steps := revision, ""
	if i := strings.IndexAny(revision, "~^"); i >= 0 {
		name, steps = revision[:i], revision[i:]
	}
	c, err := r.named(name)
	if err == nil {
		c, err = r.follow(c, steps)
	}
	switch {
	case err == nil:
		return c, nil
	case !errors.Is(err, errUnknown) && !errors.Is(err, plumbing.ErrObjectNotFound):
		return nil, fmt.Errorf("revision %q: %w", revision, err)
	case r.damage != nil:
		return nil, fmt.Errorf("revision %q: %w", revision, r.damage)
	case name == "HEAD" && steps == "" && !r.isUnborn():
		return nil, errors.New("HEAD cannot be read, or its commit is missing; `git fsck` finds the damage")
	case name == "HEAD" && steps == "":
		return nil, errors.New(`unknown revision "HEAD": this branch has no commit yet`)
	case r.isShallow():
		return nil, fmt.Errorf("revision %q is not in this shallow clone; fetch it with `git fetch --unshallow --tags` "+
			"(in GitHub Actions, check out with `fetch-depth: 0`; in GitLab CI, set `GIT_DEPTH: 0`)", revision)
	}
	hint := "if it exists on a remote, fetch it with `git fetch --all --tags`"
	if _, err := r.named("origin/" + name); err == nil {
		hint = fmt.Sprintf("did you mean %q? Otherwise fetch it with `git fetch --all --tags`", "origin/"+revision)
	}
	return nil, fmt.Errorf("unknown revision %q; %s", revision, hint)
}

// isUnborn reports whether the checked-out branch has no commit yet.
func (s *store) isUnborn() bool {
	head, err := s.own.Reference(plumbing.HEAD)
	if err != nil || head.Type() != plumbing.SymbolicReference || !head.Target().IsBranch() {
		return false
	}
	_, notOnDisk := os.Lstat(filepath.Join(s.common, filepath.FromSlash(head.Target().String())))
	_, err = s.own.Reference(head.Target())
	return notOnDisk != nil && errors.Is(err, plumbing.ErrReferenceNotFound)
}

// mergeBase returns the latest commit that both revisions descend from.
func (r *Repo) mergeBase(a, b string) (*object.Commit, error) {
	first, err := r.resolve(a)
	if err != nil {
		return nil, err
	}
	second, err := r.resolve(b)
	if err != nil {
		return nil, err
	}
	w := &walk{Repo: r, seen: map[plumbing.Hash]*node{}}
	base := w.parting(w.node(first.Hash), w.node(second.Hash))
	if base == nil {
		return nil, fmt.Errorf("%q and %q have no common commit here; in a shallow clone, fetch it with `git fetch --unshallow --tags`", a, b)
	}
	return base, nil
}

// named finds the commit of a name, in git's order of precedence.
func (s *store) named(name string) (*object.Commit, error) {
	if name == "@" {
		name = "HEAD"
	}
	if len(name) == hashLength && isHash(name) {
		return s.peel(plumbing.NewHash(name))
	}
	for _, rule := range plumbing.RefRevParseRules {
		full := plumbing.ReferenceName(fmt.Sprintf(rule, name))
		if !strings.HasSuffix(name, "HEAD") && !strings.HasPrefix(string(full), "refs/") || strings.Contains(name, "..") {
			continue // any other file of the git directory is no ref
		}
		if ref, err := storer.ResolveReference(s.own, full); err == nil {
			return s.peel(ref.Hash())
		}
	}
	return (&abbreviations{store: s}).commit(name)
}

// follow takes steps such as ~2^2 from a commit.
func (s *store) follow(c *object.Commit, steps string) (*object.Commit, error) {
	steps = strings.NewReplacer("^{}", "", "^{commit}", "").Replace(steps)
	for steps != "" {
		op := steps[0]
		rest := strings.TrimLeft(steps[1:], "0123456789")
		n, err := strconv.Atoi(cmp.Or(steps[1:len(steps)-len(rest)], "1"))
		if err != nil || op != '~' && op != '^' {
			return nil, errors.New("only ~N and ^N may follow a name")
		}
		times, parent := n, 0
		if op == '^' {
			times = min(n, 1)
			parent = n - 1
		}
		for range times {
			if parent >= len(c.ParentHashes) {
				return nil, errUnknown
			}
			c, err = s.commit(c.ParentHashes[parent])
			if err != nil {
				return nil, err
			}
		}
		steps = rest
	}
	return c, nil
}

// peel returns the commit that an object is, or that its tags lead to.
func (s *store) peel(h plumbing.Hash) (*object.Commit, error) {
	for range maxTagDepth {
		o, err := s.object(plumbing.AnyObject, h)
		if err != nil {
			return nil, err
		}
		if o.Type() == plumbing.CommitObject {
			return object.DecodeCommit(s.own, o)
		}
		tag, err := object.DecodeTag(s.own, o)
		if err != nil {
			break
		}
		h = tag.Target
	}
	return nil, errors.New("it is not a commit")
}

func isHash(s string) bool {
	return len(s) >= shortestHash && len(s) <= hashLength && strings.Trim(s, "0123456789abcdefABCDEF") == ""
}

// abbreviations resolves short hashes, listing the objects once however many
// it is asked for.
type abbreviations struct {
	store  *store
	sorted []plumbing.Hash
}

func (a *abbreviations) commit(short string) (*object.Commit, error) {
	if !isHash(short) {
		return nil, errUnknown
	}
	if len(short) == hashLength {
		return a.store.peel(plumbing.NewHash(short))
	}
	if a.sorted == nil {
		a.sorted = a.store.objects.names()
	}
	short = strings.ToLower(short)
	var found *object.Commit
	first := sort.Search(len(a.sorted), func(i int) bool { return a.sorted[i].String() >= short })
	for _, h := range a.sorted[first:] {
		if !strings.HasPrefix(h.String(), short) {
			break
		}
		if c, err := a.store.commit(h); err == nil {
			if found != nil {
				return nil, errors.New("several commits begin so; give more of the hash")
			}
			found = c
		}
	}
	if found == nil {
		return nil, errUnknown
	}
	return found, nil
}

// refs returns the refs that point straight at an object, by name.
func (s *store) refs() ([]*plumbing.Reference, error) {
	iter, err := s.own.IterReferences()
	if err != nil {
		return nil, fmt.Errorf("reading git refs: %w", err)
	}
	var refs []*plumbing.Reference
	err = iter.ForEach(func(ref *plumbing.Reference) error {
		if ref.Type() == plumbing.HashReference {
			refs = append(refs, ref)
		}
		return nil
	})
	slices.SortFunc(refs, func(a, b *plumbing.Reference) int { return cmp.Compare(a.Name(), b.Name()) })
	return refs, err
}

// Tags lists the tags at which the project's folder exists, in the order of
// their names. A tag of anything but a commit is left out.
func (r *Repo) Tags() ([]projectinfo.Tag, error) {
	defer r.lock()()
	refs, err := r.refs()
	var tags []projectinfo.Tag
	for _, ref := range refs {
		name, ok := strings.CutPrefix(ref.Name().String(), "refs/tags/")
		if !ok {
			continue
		}
		c, err := r.peel(ref.Hash())
		if err != nil {
			continue
		}
		if root, err := r.root(c); err == nil && !root.IsZero() {
			tags = append(tags, projectinfo.Tag{Name: validText(name), Commit: c.Hash.String(), Tree: root.String(), Time: c.Committer.When.UnixMilli()})
		}
	}
	return tags, err
}

func validText(s string) string { return strings.ToValidUTF8(s, "\uFFFD") }
