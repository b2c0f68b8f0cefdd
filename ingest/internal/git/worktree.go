package git

import (
	"bytes"
	"cmp"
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

	"github.com/go-git/go-git/v5/config"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/format/gitignore"
	"github.com/go-git/go-git/v5/plumbing/format/index"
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
		w.inheritPatterns(repo, project)
	}
	if err != nil && !errors.Is(err, ErrNoRepository) {
		return nil, err
	}
	w.addUntracked(".", w.patterns)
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
	// folder leads from the top of the repository to the project.
	folder []string
	// patterns are those of the ignore files outside the project.
	patterns []gitignore.Pattern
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

// inheritPatterns reads the person's ignore file, the repository's, and those
// of the folders above the project.
func (w *workTree) inheritPatterns(r *Repo, project string) {
	read := func(file string, domain []string) {
		data, _ := os.ReadFile(file) // most of these files do not exist
		w.patterns = append(w.patterns, ignorePatterns(data, domain)...)
	}
	common := cmp.Or(pointedTo(filepath.Join(r.gitDir, "commondir"), ""), r.gitDir)
	read(personalIgnoreFile(), nil)
	read(filepath.Join(common, "info", "exclude"), nil)
	if r.folder != "" {
		w.folder = strings.Split(r.folder, "/")
	}
	for i := range w.folder {
		read(filepath.Join(project, strings.Repeat("../", len(w.folder)-i), ".gitignore"), w.folder[:i])
	}
}

func personalIgnoreFile() string {
	home, _ := os.UserHomeDir() // without one, the file is not found
	if settings, err := config.LoadConfig(config.GlobalScope); err == nil {
		if file := settings.Raw.Section("core").Option("excludesfile"); file != "" {
			return strings.Replace(file, "~/", home+"/", 1)
		}
	}
	return filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), "git", "ignore")
}

func ignorePatterns(data []byte, domain []string) []gitignore.Pattern {
	var patterns []gitignore.Pattern
	for line := range strings.Lines(strings.TrimPrefix(string(data), "\uFEFF")) {
		line = strings.TrimRight(line, "\r\n")
		if strings.TrimSpace(line) != "" && line[0] != '#' {
			patterns = append(patterns, gitignore.ParsePattern(line, domain))
		}
	}
	return patterns
}

// addUntracked walks a folder, apart from what is ignored and other repositories.
func (w *workTree) addUntracked(dir string, inherited []gitignore.Pattern) {
	children, _ := fs.ReadDir(w.root.FS(), dir) // git passes over a folder that it cannot list, too
	domain := w.folder
	if dir != "." {
		if slices.ContainsFunc(children, func(e fs.DirEntry) bool { return e.Name() == ".git" }) {
			return
		}
		domain = slices.Concat(w.folder, strings.Split(dir, "/"))
	}
	own, _ := w.root.ReadFile(path.Join(dir, ".gitignore")) // most folders have none
	patterns := slices.Concat(inherited, ignorePatterns(own, domain))
	matcher := gitignore.NewMatcher(patterns)
	for _, child := range children {
		name := path.Join(dir, child.Name())
		switch {
		case w.entries[name] != nil || child.Name() == ".git":
		case matcher.Match(append(slices.Clip(domain), child.Name()), child.IsDir()):
		case child.IsDir():
			w.addUntracked(name, patterns)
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
