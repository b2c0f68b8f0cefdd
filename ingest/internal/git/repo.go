// Package git reads a repository's revisions, tags and history. It needs no
// git program, and never writes to the repository.
package git

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/plumbing/object"
	"github.com/go-git/go-git/v5/storage/filesystem"
	"github.com/go-git/go-git/v5/storage/filesystem/dotgit"
)

// ErrNoRepository says that a folder lies in no git repository.
var ErrNoRepository = errors.New("not in a git repository")

// objectCache is how many bytes of objects are kept at hand.
const objectCache = 24 << 20

// Repo is a repository, seen from one of its folders. It is safe for
// concurrent use, and holds no file open between calls.
type Repo struct {
	*store
	// folder is the project's path from the top of the work tree; "" at the top.
	folder string
}

// store guards go-git's storage and a reader of packs, which are not safe for concurrent use.
type store struct {
	mu     sync.Mutex
	gitDir string
	common string // the git directory that all worktrees share
	packs  string // the names of the packs when it was opened
	// own holds the refs, the index and the settings.
	own     *filesystem.Storage
	objects *database
	reader  *packReader
	// damage is the first failure to read a pack or an object.
	damage error
}

// latest is the store that was opened last. Loading a pack index takes time in
// proportion to the repository, which a walk over many tags must not pay for each.
var latest struct {
	sync.Mutex
	*store
}

// Open opens the repository that a folder lies in.
func Open(project string) (*Repo, error) {
	start, err := filepath.EvalSymlinks(project)
	if err != nil {
		return nil, err
	}
	start, err = filepath.Abs(start)
	if err != nil {
		return nil, err
	}
	for top := start; ; top = filepath.Dir(top) {
		if gitDir := gitDirOf(top); gitDir != "" {
			r, err := OpenDir(gitDir)
			if err == nil && top != start {
				r.folder = filepath.ToSlash(strings.TrimLeft(start[len(top):], `/\`))
			}
			return r, err
		}
		if _, err := os.Stat(filepath.Join(top, ".git", "objects")); err == nil {
			return nil, errors.New("the git repository's HEAD is missing")
		}
		if top == filepath.Dir(top) {
			return nil, ErrNoRepository
		}
	}
}

// OpenDir opens a git directory itself, such as a bypass ledger.
func OpenDir(gitDir string) (*Repo, error) {
	if !isGitDir(gitDir) {
		return nil, ErrNoRepository
	}
	common := gitDir
	if target := pointedTo(filepath.Join(gitDir, "commondir"), ""); target != "" {
		common = target
	}
	if err := checkFormat(common); err != nil {
		return nil, err
	}
	packs := listPacks(common)

	latest.Lock()
	defer latest.Unlock()
	if s := latest.store; s == nil || s.gitDir != gitDir || s.packs != packs {
		latest.store = newStore(gitDir, common)
		latest.packs = packs
	}
	return &Repo{store: latest.store}, nil
}

func newStore(gitDir, common string) *store {
	dir := osfs.New(gitDir)
	if common != gitDir {
		dir = dotgit.NewRepositoryFilesystem(dir, osfs.New(common))
	}
	own := filesystem.NewStorage(dir, cache.NewObjectLRUDefault())
	return &store{gitDir: gitDir, common: common, own: own, objects: openDatabase(common), reader: newPackReader(objectCache)}
}

// gitDirOf returns the git directory of the work tree whose top is dir, or "".
// In a linked worktree or a submodule, .git is a file that points to it.
func gitDirOf(dir string) string {
	dot := filepath.Join(dir, ".git")
	if isGitDir(dot) {
		return dot
	}
	if target := pointedTo(dot, "gitdir:"); target != "" && isGitDir(target) {
		return target
	}
	return ""
}

func isGitDir(dir string) bool {
	info, err := os.Stat(filepath.Join(dir, "HEAD"))
	return err == nil && info.Mode().IsRegular()
}

// pointedTo returns the path that a file holds after a prefix, or "".
func pointedTo(file, prefix string) string {
	data, err := os.ReadFile(file)
	target, ok := strings.CutPrefix(string(data), prefix)
	if err != nil || !ok {
		return ""
	}
	return absolute(filepath.Dir(file), strings.TrimSpace(target))
}

func absolute(base, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(base, path)
}

// checkFormat refuses by name the kinds of repository that go-git would misread.
func checkFormat(common string) error {
	config, _ := os.ReadFile(filepath.Join(common, "config")) // with none, the defaults hold
	for line := range strings.Lines(strings.ToLower(string(config))) {
		switch strings.Join(strings.Fields(line), "") {
		case "objectformat=sha256":
			return errors.New("the git repository uses SHA-256 object names, which are not supported")
		case "refstorage=reftable":
			return errors.New("the git repository keeps its refs in a reftable, which is not supported; `git refs migrate --ref-format=files` converts it")
		}
	}
	return nil
}

// lock takes the store, and returns the function that gives it back.
func (s *store) lock() (unlock func()) {
	s.mu.Lock()
	return func() {
		s.reader.close()
		s.mu.Unlock()
	}
}

// object returns an object of a kind. One of another kind counts as absent.
func (s *store) object(kind plumbing.ObjectType, h plumbing.Hash) (encoded, error) {
	o, err := s.objects.read(s.reader, h)
	if err == nil && kind != plumbing.AnyObject && kind != o.kind {
		err = plumbing.ErrObjectNotFound
	}
	if err == nil {
		return encoded{rawObject: o, name: h}, nil
	}
	if s.damage == nil && !errors.Is(err, plumbing.ErrObjectNotFound) && !errors.Is(err, errTooLarge) {
		s.damage = fmt.Errorf("a pack or an object cannot be read (%w); `git fsck` finds the damage", err)
	}
	return encoded{}, fmt.Errorf("git object %s: %w", h, err)
}

func (s *store) size(h plumbing.Hash) (int64, error) {
	n, err := s.objects.size(s.reader, h)
	if err != nil {
		return 0, fmt.Errorf("git object %s: %w", h, err)
	}
	return n, nil
}

func (s *store) commit(h plumbing.Hash) (*object.Commit, error) {
	o, err := s.object(plumbing.CommitObject, h)
	if err != nil {
		return nil, err
	}
	return object.DecodeCommit(s.own, o)
}

// entries lists a tree. The zero hash stands for an empty one.
func (s *store) entries(h plumbing.Hash) ([]object.TreeEntry, error) {
	if h.IsZero() || h == emptyTree {
		return nil, nil
	}
	o, err := s.object(plumbing.TreeObject, h)
	if err != nil {
		return nil, err
	}
	t, err := object.DecodeTree(s.own, o)
	if err != nil {
		return nil, err
	}
	return t.Entries, nil
}

// emptyTree is known to git without being stored.
var emptyTree = plumbing.NewHash("4b825dc642cb6eb9a060e54bf8d69288fbee4904")

// blob returns a file's content, which must not be changed.
func (s *store) blob(h plumbing.Hash) ([]byte, error) {
	o, err := s.object(plumbing.BlobObject, h)
	return o.data, err
}

// isShallow reports whether the clone lacks the start of its history.
func (s *store) isShallow() bool {
	cut, _ := s.own.Shallow() // an unreadable list says nothing
	return len(cut) > 0
}
