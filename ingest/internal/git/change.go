package git

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/object"

	"clearai/ingest/projectinfo"
)

const (
	maxBlob  = 512 << 10 // bytes of a file that is compared
	maxTexts = 64 << 20  // bytes of all the files of one comparison
	maxDepth = 200       // of folders
)

// Detail says how closely two states are compared.
type Detail struct {
	// Files is the most files that are listed.
	Files int
	// Lines asks for their texts and diffs, and not only their names.
	Lines bool
}

// pair is one path in two trees. An absent side is the zero entry.
type pair struct {
	path, from    string
	before, after object.TreeEntry
	// uncommitted says that after is in the working tree only.
	uncommitted bool
}

// Compare returns what differs between two commits, given by their hashes. An
// empty base stands for no files at all.
func (r *Repo) Compare(base, head string, detail Detail) (projectinfo.Comparison, error) {
	unlock := r.lock()
	pairs, err := r.pairsBetween(base, head)
	c := describePairs(pairs, detail, r.texts)
	unlock() // comparing lines needs no store, so several commits can be compared at once
	return withDiffs(c), err
}

// CompareWorkTree returns what differs between a commit and the working tree.
func (r *Repo) CompareWorkTree(project, base string, detail Detail) (projectinfo.Comparison, error) {
	files, err := WorkFiles(project)
	if err != nil {
		return projectinfo.Comparison{}, err
	}
	root, err := os.OpenRoot(project)
	if err != nil {
		return projectinfo.Comparison{}, err
	}
	defer root.Close()
	defer r.lock()()
	pairs, err := r.pairsWith(base, files)
	texts := func(p pair) (before, after string, ok bool) {
		if !p.uncommitted || p.after.Hash.IsZero() {
			return r.texts(p)
		}
		before, okBefore := r.text(p.before)
		after, okAfter := workText(root, p)
		if !strings.Contains(before, "\r\n") { // git may take them out again when the file is added
			after = strings.ReplaceAll(after, "\r\n", "\n")
		}
		return before, after, okBefore && okAfter
	}
	return withDiffs(describePairs(pairs, detail, texts)), err
}

func (r *Repo) pairsBetween(base, head string) ([]pair, error) {
	before, err := r.folderAt(base)
	if err != nil {
		return nil, err
	}
	after, err := r.folderAt(head)
	if err != nil {
		return nil, err
	}
	return r.differences(nil, "", before, after)
}

// folderAt returns the tree of the project's folder in a revision; the zero hash for "".
func (r *Repo) folderAt(revision string) (plumbing.Hash, error) {
	if revision == "" {
		return plumbing.ZeroHash, nil
	}
	c, err := r.resolve(revision)
	if err != nil {
		return plumbing.ZeroHash, err
	}
	return r.root(c)
}

// pairsWith returns the files that differ between a commit and the working tree.
func (r *Repo) pairsWith(base string, files []WorkFile) ([]pair, error) {
	inBase, err := r.pairsBetween("", base)
	if err != nil {
		return nil, fmt.Errorf("the files of %s are not in this clone: %w", base, err)
	}
	committed, err := r.pairsBetween(base, "HEAD")
	if err != nil {
		return nil, err
	}
	byPath, inHead := map[string]pair{}, map[string]plumbing.Hash{}
	for _, p := range inBase {
		byPath[p.path] = pair{path: p.path, before: p.after}
	}
	for _, p := range slices.Concat(inBase, committed) {
		inHead[p.path] = p.after.Hash
	}
	for _, f := range files {
		byPath[f.Path] = pair{path: f.Path, before: byPath[f.Path].before, after: object.TreeEntry{Hash: f.Hash, Mode: f.Mode}}
	}
	var pairs []pair
	for _, name := range slices.Sorted(maps.Keys(byPath)) {
		if p := byPath[name]; p.before.Hash != p.after.Hash {
			p.uncommitted = p.after.Hash != inHead[name]
			pairs = append(pairs, p)
		}
	}
	return pairs, nil
}

// describePairs lists the changed files, with their texts if lines are asked for.
func describePairs(pairs []pair, detail Detail, texts func(pair) (before, after string, ok bool)) projectinfo.Comparison {
	pairs = joinRenames(pairs)
	c := projectinfo.Comparison{Unlisted: max(0, len(pairs)-detail.Files)}
	room := maxTexts
	for _, p := range pairs[:len(pairs)-c.Unlisted] {
		change := projectinfo.Change{
			Path: validText(p.path), From: validText(p.from), Status: p.status(),
			Uncounted: p.before.Hash != p.after.Hash, Uncommitted: p.uncommitted,
		}
		if change.Uncounted && detail.Lines && room > 0 && !isSavedLog(p.path) {
			if before, after, ok := texts(p); ok {
				change.Before, change.After, change.Uncounted = before, after, false
				room -= len(before) + len(after)
			}
		}
		change.Cut = change.Uncounted
		c.Files = append(c.Files, change)
	}
	return c
}

func withDiffs(c projectinfo.Comparison) projectinfo.Comparison {
	c.Files = joinSimilar(c.Files)
	for i := range c.Files {
		compareLines(&c.Files[i])
	}
	return c
}

func isSavedLog(path string) bool { return strings.HasPrefix(path, ".clearai/") }

func (p pair) status() string {
	switch {
	case p.from != "":
		return projectinfo.FileRenamed
	case p.before.Hash.IsZero():
		return projectinfo.FileAdded
	case p.after.Hash.IsZero():
		return projectinfo.FileDeleted
	}
	return projectinfo.FileModified
}

// differences appends the files that differ between two trees. It opens only
// the folders that differ.
func (s *store) differences(pairs []pair, dir string, before, after plumbing.Hash) ([]pair, error) {
	if before == after || strings.Count(dir, "/") > maxDepth {
		return pairs, nil
	}
	old, err := s.entries(before)
	if err != nil {
		return nil, err
	}
	now, err := s.entries(after)
	for err == nil && len(old)+len(now) > 0 {
		var p pair
		order := compareHeads(old, now)
		if order <= 0 {
			p.before = old[0]
			old = old[1:]
		}
		if order >= 0 {
			p.after = now[0]
			now = now[1:]
		}
		if p.before == p.after {
			continue
		}
		p.path = dir + cmp.Or(p.after.Name, p.before.Name)
		if p.before.Mode == filemode.Dir || p.after.Mode == filemode.Dir {
			pairs, err = s.differences(pairs, p.path+"/", p.before.Hash, p.after.Hash)
		} else {
			pairs = append(pairs, p)
		}
	}
	return pairs, err
}

// compareHeads orders the first entries of two trees as git does: a folder
// sorts as if its name ended in a slash, and an empty list comes last.
func compareHeads(a, b []object.TreeEntry) int {
	if len(a) == 0 || len(b) == 0 {
		return len(b) - len(a)
	}
	if a[0] == b[0] {
		return 0
	}
	name := func(e object.TreeEntry) string {
		if e.Mode == filemode.Dir {
			return e.Name + "/"
		}
		return e.Name
	}
	return cmp.Compare(name(a[0]), name(b[0]))
}

// joinRenames makes one pair of a deleted and an added file with the same
// content, and moves saved logs behind the work.
func joinRenames(pairs []pair) []pair {
	deleted := map[plumbing.Hash]int{}
	for i, p := range pairs {
		if p.after.Hash.IsZero() {
			deleted[p.before.Hash] = i
		}
	}
	for i, p := range pairs {
		if j, ok := deleted[p.after.Hash]; ok && p.before.Hash.IsZero() {
			pairs[i].from, pairs[i].before = pairs[j].path, pairs[j].before
			pairs[j].path = ""
			delete(deleted, p.after.Hash)
		}
	}
	var work, saved []pair
	for _, p := range pairs {
		if isSavedLog(p.path) {
			saved = append(saved, p)
		} else if p.path != "" {
			work = append(work, p)
		}
	}
	return append(work, saved...)
}

func (s *store) texts(p pair) (before, after string, ok bool) {
	before, okBefore := s.text(p.before)
	after, okAfter := s.text(p.after)
	return before, after, okBefore && okAfter
}

// text returns a file's content, unless it is large, binary or not at hand.
func (s *store) text(e object.TreeEntry) (string, bool) {
	if e.Hash.IsZero() {
		return "", true
	}
	if size, err := s.size(e.Hash); err != nil || size > maxBlob || e.Mode == filemode.Submodule {
		return "", false
	}
	return asText(s.blob(e.Hash))
}

// workText is text for the side of a pair that lies in the working tree.
func workText(root *os.Root, p pair) (string, bool) {
	if info, err := root.Lstat(p.path); err != nil || info.Size() > maxBlob {
		return "", false
	}
	return asText(readWorkFile(root, p.path, p.after.Mode))
}

func asText(data []byte, err error) (string, bool) {
	return string(data), err == nil && bytes.IndexByte(data, 0) < 0
}
