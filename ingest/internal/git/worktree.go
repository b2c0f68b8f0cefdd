package git

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/format/index"

	"clearai/ingest/internal/ignore"
)

// WorkFile is a file of the working tree.
type WorkFile struct {
	Path string // from the project's folder
	// Hash is the name that git has, or would give, for the file's content.
	Hash plumbing.Hash
	Mode filemode.FileMode
}

// WorkFiles lists, by path, the project's files that git tracks or does not
// ignore. Outside a repository, the project's own .gitignore files apply.
func WorkFiles(project string) ([]WorkFile, error) {
	root, err := os.OpenRoot(project)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	w := &workTree{root: root, entries: map[string]*index.Entry{}}
	repo, err := Open(project)
	if err == nil {
		err = w.readIndex(repo)
	}
	if err != nil && !errors.Is(err, ErrNoRepository) {
		return nil, err
	}
	rules := ignoreRules(repo, project)
	rules.Read = func(name string) []byte {
		data, _ := root.ReadFile(name) // most folders have none
		return data
	}
	w.addUntracked(".", rules)
	var files []WorkFile
	for _, name := range slices.Sorted(maps.Keys(w.entries)) {
		file, err := w.file(name)
		if err != nil {
			return nil, err
		}
		if !file.Hash.IsZero() {
			files = append(files, file)
		}
	}
	return files, nil
}

type workTree struct {
	root *os.Root
	// entries has a nil value for an untracked file.
	entries map[string]*index.Entry
	indexed time.Time // when the index was written
}

func (w *workTree) readIndex(r *Repo) error {
	defer r.lock()()
	tracked, err := r.own.Index()
	if err != nil {
		return fmt.Errorf("git's index cannot be read (a split or a sparse index is not supported): %w", err)
	}
	if info, err := os.Stat(filepath.Join(r.gitDir, "index")); err == nil {
		w.indexed = info.ModTime()
	}
	prefix := strings.TrimPrefix(r.folder+"/", "/")
	for _, e := range tracked.Entries {
		if name, inside := strings.CutPrefix(e.Name, prefix); inside {
			w.entries[name] = e
		}
	}
	return nil
}

// addUntracked walks a folder, apart from what is ignored and other repositories.
func (w *workTree) addUntracked(dir string, rules *ignore.Rules) {
	children, _ := fs.ReadDir(w.root.FS(), dir) // git passes over a folder that it cannot list, too
	if dir != "." && slices.ContainsFunc(children, func(e fs.DirEntry) bool { return e.Name() == ".git" }) {
		return
	}
	for _, child := range children {
		name := path.Join(dir, child.Name())
		switch {
		case w.entries[name] != nil || child.Name() == ".git":
		case rules.Match(name, child.IsDir()):
		case child.IsDir():
			w.addUntracked(name, rules)
		default:
			w.entries[name] = nil
		}
	}
}

// file returns the state of a path. Its hash is zero when no file is there.
func (w *workTree) file(name string) (WorkFile, error) {
	e := w.entries[name]
	if e != nil && (e.SkipWorktree || e.Mode == filemode.Submodule) {
		return WorkFile{name, e.Hash, e.Mode}, nil
	}
	info, err := w.root.Lstat(name)
	if err != nil || info.Mode().Type()&^fs.ModeSymlink != 0 {
		return WorkFile{}, nil //nolint:nilerr // the file was deleted, or something else is in its place
	}
	// A file that changed in the instant in which it was indexed may have changed again.
	if e != nil && !e.IntentToAdd && int64(e.Size) == info.Size() && e.ModifiedAt.Equal(info.ModTime()) && info.ModTime().Before(w.indexed) {
		return WorkFile{name, e.Hash, e.Mode}, nil
	}
	file := WorkFile{Path: name, Mode: filemode.Regular}
	if info.Size() > maxBlob {
		file.Hash, err = w.hashLarge(name, info.Size())
		return file, err
	}
	if !info.Mode().IsRegular() {
		file.Mode = filemode.Symlink
	}
	data, err := readWorkFile(w.root, name, file.Mode)
	file.Hash = plumbing.ComputeHash(plumbing.BlobObject, data)
	if e != nil && e.Hash == plumbing.ComputeHash(plumbing.BlobObject, withoutCarriageReturns(data)) {
		file.Hash = e.Hash // git checked it out with CRLF
	}
	return file, err
}

func (w *workTree) hashLarge(name string, size int64) (plumbing.Hash, error) {
	f, err := w.root.Open(name)
	if err != nil {
		return plumbing.ZeroHash, err
	}
	defer f.Close()
	hasher := plumbing.NewHasher(plumbing.BlobObject, size)
	_, err = io.Copy(hasher, f)
	return hasher.Sum(), err
}

// readWorkFile returns what git would store for a file. A link is not followed.
func readWorkFile(root *os.Root, name string, mode filemode.FileMode) ([]byte, error) {
	if mode != filemode.Symlink {
		return root.ReadFile(name)
	}
	target, err := root.Readlink(name)
	return []byte(filepath.ToSlash(target)), err
}

func withoutCarriageReturns(text []byte) []byte {
	return bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
}
