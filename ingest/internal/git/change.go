package git

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/object"
	anchored "github.com/rogpeppe/go-internal/diff"

	"clearai/ingest/world"
)

// The bounds on what is shown of one commit.
const (
	maxListed     = 300       // files that are named
	maxCompared   = 40        // files that are compared line by line
	maxBlob       = 512 << 10 // bytes of a file that is compared
	maxFileDiff   = 6 << 10
	maxCommitDiff = 24 << 10
	maxDepth      = 200 // of folders
)

// pair is one path in two trees. An absent side is the zero entry.
type pair struct {
	path, from    string
	before, after object.TreeEntry
}

// compare fills in what a commit changed from its first parent.
func (w *walk) compare(c *world.Commit, n *node, depth int, known *world.Commit) {
	var before plumbing.Hash
	if len(n.ParentHashes) > 0 {
		parent := w.node(n.ParentHashes[0])
		if parent == nil {
			return
		}
		before = parent.folder
	}
	if known != nil && known.Depth == depth {
		c.Files, c.Unlisted, c.Depth = slices.Clone(known.Files), known.Unlisted, depth
		return
	}
	pairs, err := w.differences(nil, "", before, n.folder)
	if err != nil { // a partial clone lacks old trees
		return
	}
	pairs = joinRenames(pairs)
	c.Depth, c.Unlisted = depth, max(0, len(pairs)-maxListed)
	compared, room := 0, maxCommitDiff
	for _, p := range pairs[:min(len(pairs), maxListed)] {
		change := world.Change{Path: validText(p.path), From: validText(p.from), Status: p.status(), Cut: p.before.Hash != p.after.Hash}
		if change.Cut && depth > world.DepthNames && compared < maxCompared && !isSavedLog(p.path) {
			compared++
			w.compareLines(&change, p, depth, min(room, maxFileDiff))
			room -= len(change.Diff)
		}
		c.Files = append(c.Files, change)
	}
}

func isSavedLog(path string) bool { return strings.HasPrefix(path, ".clearai/") }

func (p pair) status() string {
	switch {
	case p.from != "":
		return "renamed"
	case p.before.Hash.IsZero():
		return "added"
	case p.after.Hash.IsZero():
		return "deleted"
	}
	return "modified"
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
			p.before, old = old[0], old[1:]
		}
		if order >= 0 {
			p.after, now = now[0], now[1:]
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

// compareLines counts the lines that changed and, when diffs are wanted, keeps
// as many whole lines of the diff as there is room for.
func (s *store) compareLines(change *world.Change, p pair, depth, room int) {
	before, okBefore := s.text(p.before)
	after, okAfter := s.text(p.after)
	if !okBefore || !okAfter {
		return
	}
	// An anchored diff takes n log n time at worst, and stays close to git's on
	// large changes, where a bounded Myers search gives up and replaces the rest.
	diff := string(anchored.Diff("a", before, "b", after))
	diff = diff[max(0, strings.Index(diff, "@@")):]
	change.Added, change.Removed = strings.Count(diff, "\n+"), strings.Count(diff, "\n-")
	if depth < world.DepthDiffs || holdsSecrets(p.path, before) || holdsSecrets(p.path, after) {
		return
	}
	if change.Cut = len(diff) > room; change.Cut {
		diff = diff[:strings.LastIndexByte(diff[:max(room, 0)], '\n')+1]
	}
	if strings.Count(diff, "\n") > 1 {
		change.Diff = validText(strings.Clone(diff))
	}
}

// text returns a file's content, unless it is large, binary or not at hand.
func (s *store) text(e object.TreeEntry) ([]byte, bool) {
	if e.Hash.IsZero() {
		return nil, true
	}
	if size, err := s.size(e.Hash); err != nil || size > maxBlob || e.Mode == filemode.Submodule {
		return nil, false
	}
	data, err := s.blob(e.Hash)
	return data, err == nil && bytes.IndexByte(data, 0) < 0
}

// holdsSecrets reports whether a file's diff must not be shown at all. A hunk
// from the middle of a key has nothing that redaction could know it by.
func holdsSecrets(file string, content []byte) bool {
	name := strings.ToLower(path.Base(file))
	return name == ".env" || strings.HasPrefix(name, ".env.") || bytes.Contains(content, []byte("PRIVATE KEY-----")) ||
		bytes.Contains(content, []byte("PRIVATE KEY BLOCK-----"))
}
