// Package git reads a repository's revisions, tags and history. It needs no
// git program, and never writes to the repository.
package git

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/go-git/go-billy/v5"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/plumbing/object"
	"github.com/go-git/go-git/v5/storage/filesystem"
	"github.com/go-git/go-git/v5/storage/filesystem/dotgit"
)

// ErrNoRepository says that a folder lies in no git repository.
var ErrNoRepository = errors.New("not in a git repository")

const (
	objectCache   = 16 * cache.MiByte
	maxAlternates = 8
)

// Repo is a repository, seen from one of its folders. It is safe for
// concurrent use, and holds no file open between calls.
type Repo struct {
	*store
	// folder is the project's path from the top of the work tree; "" at the top.
	folder string
}

// store guards go-git's storage, which is not safe for concurrent use.
type store struct {
	mu     sync.Mutex
	gitDir string
	common string // the git directory that all worktrees share
	packs  string // the names of the packs when it was opened
	// own holds the refs. objects holds it too, and the stores that it borrows from.
	own     *filesystem.Storage
	objects []*filesystem.Storage
	// damage is the first failure to read a pack or an object. After one, go-git
	// takes what the pack holds to be absent.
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
	if start, err = filepath.Abs(start); err != nil {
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
		latest.store = newStore(gitDir, common, cache.NewObjectLRU(objectCache), filesystem.Options{KeepDescriptors: true})
		latest.packs = packs
	}
	return &Repo{store: latest.store}, nil
}

func newStore(gitDir, common string, shared cache.Object, options filesystem.Options) *store {
	open := func(dir billy.Filesystem) *filesystem.Storage {
		return filesystem.NewStorageWithOptions(dir, shared, options)
	}
	dir := openGitDir(gitDir)
	if common != gitDir {
		dir = dotgit.NewRepositoryFilesystem(dir, openGitDir(common))
	}
	s := &store{gitDir: gitDir, common: common, own: open(dir)}
	s.objects = append(s.objects, s.own)
	folders := []string{filepath.Join(common, "objects")}
	for i := 0; i < len(folders) && i < maxAlternates; i++ {
		list, _ := os.ReadFile(filepath.Join(folders[i], "info", "alternates")) // most have none
		for line := range strings.Lines(string(list)) {
			if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
				borrowed := absolute(folders[i], line)
				folders = append(folders, borrowed)
				s.objects = append(s.objects, open(openGitDir(filepath.Dir(borrowed))))
			}
		}
	}
	slices.Reverse(s.objects) // a miss in a store that borrows is slow
	return s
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
		for _, o := range s.objects {
			_ = o.Close() // the packs were only read, and reopen on demand
		}
		s.mu.Unlock()
	}
}

func (s *store) object(kind plumbing.ObjectType, h plumbing.Hash) (o plumbing.EncodedObject, err error) {
	for _, from := range s.objects {
		if o, err = from.EncodedObject(kind, h); err == nil {
			return o, nil
		}
		if s.damage == nil && !errors.Is(err, plumbing.ErrObjectNotFound) {
			s.damage = fmt.Errorf("a pack or an object cannot be read (%w); `git fsck` finds the damage", err)
		}
	}
	return nil, fmt.Errorf("git object %s: %w", h, err)
}

func (s *store) size(h plumbing.Hash) (n int64, err error) {
	for _, from := range s.objects {
		if n, err = from.EncodedObjectSize(h); err == nil {
			return n, nil
		}
	}
	return 0, fmt.Errorf("git object %s: %w", h, err)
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
	if h.IsZero() || h.String() == emptyTree {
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
const emptyTree = "4b825dc642cb6eb9a060e54bf8d69288fbee4904"

func (s *store) blob(h plumbing.Hash) ([]byte, error) {
	o, err := s.object(plumbing.BlobObject, h)
	if err != nil {
		return nil, err
	}
	r, err := o.Reader()
	if err != nil {
		return nil, err
	}
	defer r.Close()
	return io.ReadAll(r)
}

// isShallow reports whether the clone lacks the start of its history.
func (s *store) isShallow() bool {
	cut, _ := s.own.Shallow() // an unreadable list says nothing
	return len(cut) > 0
}
