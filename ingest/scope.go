package ingest

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"

	"clearai/ingest/internal/git"
	"clearai/ingest/internal/workdir"
	"clearai/ingest/plaintext"
)

// usualWorktrees are where agents make worktrees inside a repository. A session
// there is known for one of another worktree even after that is removed.
const usualWorktrees = "{.claude/worktrees,.agents/worktrees,.worktrees}/*"

// scope decides which recorded directories are the project's. It is safe for
// concurrent use once its roots are complete.
type scope struct {
	roots []root
	// alone says that the project is the home folder, or one above it, and so has
	// only the sessions that ran in that very folder.
	alone  string
	nested sync.Map // whether a folder on disk lies in another project
}

// root is a folder that stands for the project's top: dir itself, or each
// folder below it that matches the pattern.
type root struct {
	dir, pattern string
	// other marks another worktree than the one that clearai runs in.
	other bool
	// onDisk is the folder in which to look for nested projects.
	onDisk string
}

// spot is where a directory lies in the project.
type spot struct {
	root
	top, rel string // top is spelt as it was recorded
}

// newScope returns the scope of a project. The repository may be nil.
func newScope(given string, repo *git.Repo, folders []string, home string) *scope {
	s := &scope{}
	if given == "" {
		return s
	}
	project := resolve(given)
	if holdsHome(project, home) {
		s.alone = project
	}
	s.roots = []root{{dir: given, onDisk: project}, {dir: project, onDisk: project}}
	if repo != nil {
		s.addWorktrees(project, repo)
	}
	for _, folder := range folders {
		if rest, ok := strings.CutPrefix(folder, "~/"); ok {
			folder = filepath.Join(home, rest)
		}
		folder = workdir.Resolve(project, folder)
		s.roots = append(s.roots, root{dir: folder, onDisk: project})
		if dir, pattern := doublestar.SplitPattern(folder); strings.ContainsAny(pattern, "*?[{") {
			s.roots = append(s.roots, root{dir: dir, pattern: pattern, onDisk: project})
		}
	}
	return s
}

func holdsHome(dir, home string) bool {
	_, ok := below(dir, resolve(home))
	return ok && home != ""
}

func (s *scope) addWorktrees(project string, repo *git.Repo) {
	var tops []string
	for _, top := range repo.Worktrees() {
		dir := filepath.Join(top, filepath.FromSlash(repo.Folder()))
		usual, _ := (&scope{roots: usualRoots(tops, repo.Folder(), project)}).find(dir)
		if usual.rel == "." && resolve(dir) != project {
			continue // leaving it out keeps the digest as it is while such worktrees come and go
		}
		tops = append(tops, top)
		s.roots = append(s.roots, root{dir: dir, other: resolve(dir) != project, onDisk: dir})
	}
	s.roots = append(s.roots, usualRoots(tops, repo.Folder(), project)...)
}

// usualRoots gives the roots of the usual worktrees inside the given ones.
func usualRoots(tops []string, folder, onDisk string) []root {
	roots := make([]root, len(tops))
	for i, top := range tops {
		roots[i] = root{dir: top, pattern: path.Join(usualWorktrees, folder), other: true, onDisk: onDisk}
	}
	return roots
}

// digest changes when the scope may place a path differently.
func (s *scope) digest() string { return plaintext.SHA256(fmt.Append(nil, s.roots)) }

// find returns the deepest top that a recorded path lies under; of equals, the first.
func (s *scope) find(name string) (best spot, found bool) {
	for _, r := range s.roots {
		rel, ok := workdir.Within(r.dir, name)
		if ok && r.pattern != "" {
			rel, ok = afterMatch(r.pattern, rel, workdir.IsWindows(name))
		}
		if !ok {
			continue
		}
		top := workdir.Clean(name)
		if rel != "." {
			top = strings.TrimSuffix(top, "/"+rel)
		}
		if !found || len(top) > len(best.top) {
			best = spot{r, top, rel}
			found = true
		}
	}
	return best, found
}

// afterMatch returns what follows the fewest leading folders of rel that match.
func afterMatch(pattern, rel string, anyCase bool) (string, bool) {
	parts := strings.Split(rel, "/")
	for i := range parts {
		head := strings.Join(parts[:i+1], "/")
		if anyCase {
			pattern, head = strings.ToLower(pattern), strings.ToLower(head)
		}
		if rel != "." && doublestar.MatchUnvalidated(pattern, head) {
			return cmp.Or(strings.Join(parts[i+1:], "/"), "."), true
		}
	}
	return "", false
}

// locate is find for a working directory, which is not the project's if it lies
// in another project below the top.
func (s *scope) locate(dir string) (spot, bool) {
	at, ok := s.find(dir)
	if ok && at.other && at.pattern != "" && holds(filepath.FromSlash(at.top), ".git/objects") {
		return at, false // a clone lies where worktrees usually do
	}
	if !ok || at.rel == "." {
		return at, ok
	}
	underHome := s.alone != "" && at.pattern == "" && resolve(at.dir) == s.alone
	return at, !underHome && !s.isNested(at.onDisk, at.rel)
}

// worldlines is where ClearAI makes working copies of the project, each with a
// .git. The fold knows them, and takes their paths from their own tops.
const worldlines = clearFolder + "/worldlines/"

// isNested reports whether a path from a top lies in a folder that has a
// repository or settings of its own.
func (s *scope) isNested(top, rel string) bool {
	if rel == "." || strings.HasPrefix(rel, worldlines) {
		return false
	}
	dir := filepath.Join(top, filepath.FromSlash(rel))
	nested, known := s.nested.Load(dir)
	if !known {
		nested = s.isNested(top, path.Dir(rel)) || holds(dir, settingsFile, ".git")
		s.nested.Store(dir, nested)
	}
	return nested == true
}

// holds reports whether a folder holds any of the names.
func holds(dir string, names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		_, err := os.Lstat(filepath.Join(dir, name))
		return err == nil
	})
}

// ProjectOf returns the project that a command run in an absolute folder works
// on: the nearest folder of its repository, from there up, that has settings or
// saved logs. With none, it is the folder itself.
func ProjectOf(dir, home string) string {
	nearest := ""
	for at := dir; at == dir || !holdsHome(resolve(at), home); at = filepath.Dir(at) {
		if nearest == "" && holds(at, settingsFile, savedFolder) {
			nearest = at
		}
		if holds(at, ".git") {
			return cmp.Or(nearest, dir)
		}
		if at == filepath.Dir(at) {
			break
		}
	}
	return dir
}
