// Package stage writes a site beside its folder and then swaps it in, so that
// a failed or killed build leaves the previous site whole.
package stage

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"clearai/site/internal/manifest"
	"clearai/site/internal/safefile"
)

// Stage is a site being written. It implements render.Output.
type Stage struct {
	ctx    context.Context
	target string // the site's folder
	work   string // the sibling folder that holds the new site and the lock
	unlock func()

	previous *manifest.Manifest // nil when there is no site yet
	settings string
	spare    string // where the replaced site is kept; empty for nowhere
	// owned holds the files that clearai wrote for the previous site, in the order
	// of its manifest. ownedAt finds them by path.
	owned   []ownedFile
	ownedAt map[string]*ownedFile
	// linking ends when the owned files are linked and oldUnits is complete.
	linking  sync.WaitGroup
	oldUnits map[string]*Unit
	spoiled  error // why something of the spare could not be removed

	// strays are the files and folders of the previous site that clearai did not write.
	strays []string

	mu      sync.Mutex
	dirs    map[string]bool
	written map[string]File // the new site's files, but for the owned ones that are kept
	units   []Unit
}

// ownedFile is a file of the previous site. Its digest is empty unless the
// previous build remembered it, and it has not been touched since.
type ownedFile struct {
	File
	linked bool // the stage has a link to it
	kept   bool // that link is a part of the new site
}

// Memory is what one build tells the next, through the cache.
type Memory struct {
	Files []File
	Units []Unit
}

// File is one output file. While it keeps its size and time, its digest is
// taken to hold.
type File struct {
	Path, SHA256  string
	Size, ModTime int64
}

// Unit is a group of files that was made from one stamp.
type Unit struct {
	Name, Stamp string
	Note        []byte
	Paths       []string
}

// Open starts a new site for the folder dir. It waits for another build of the
// same folder, calling waiting first, and refuses a folder that is not empty
// and not a site of ours. The caller must Close the stage.
func Open(ctx context.Context, dir string, waiting func()) (*Stage, error) {
	dir = resolve(dir)
	s := &Stage{
		ctx:     ctx,
		target:  dir,
		work:    workFolder(dir),
		dirs:    map[string]bool{},
		written: map[string]File{},
	}
	var err error
	s.unlock, err = lock(ctx, s.work, waiting)
	if err != nil {
		return nil, fmt.Errorf("cannot write beside %s: %w", dir, err)
	}
	if err = s.clean(); err == nil {
		s.previous, err = readManifest(dir)
		s.owned, s.ownedAt = ownedFiles(s.previous)
	}
	if err == nil {
		// Keeps git quiet about what a killed build leaves behind.
		err = os.WriteFile(filepath.Join(s.work, ".gitignore"), []byte("*\n"), 0o666)
	}
	if err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

func resolve(dir string) string {
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		return resolved
	}
	return dir
}

func workFolder(dir string) string {
	return filepath.Join(filepath.Dir(dir), "."+filepath.Base(dir)+".staging")
}

// Previous returns the manifest of the site that is being replaced, or nil.
func (s *Stage) Previous() *manifest.Manifest { return s.previous }

func (s *Stage) fresh() string    { return filepath.Join(s.work, "new") }
func (s *Stage) replaced() string { return filepath.Join(s.work, "old") }

// clean puts back a site that a killed swap had moved aside, and removes what
// else is left in the work folder.
func (s *Stage) clean() error {
	if _, err := os.Lstat(s.target); errors.Is(err, fs.ErrNotExist) {
		if err := os.Rename(s.replaced(), s.target); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return errors.Join(removeTree(s.fresh()), removeTree(s.replaced()))
}

// removeTree removes a folder, and the folders at its top in parallel.
func removeTree(dir string) error {
	entries, _ := os.ReadDir(dir)
	var removing sync.WaitGroup
	for _, e := range entries {
		if e.IsDir() {
			removing.Go(func() { _ = safefile.RemoveAll(filepath.Join(dir, e.Name())) }) // the last call reports what is left
		}
	}
	removing.Wait()
	return safefile.RemoveAll(dir)
}

// readManifest returns the manifest of the site in dir; nil for a new or empty folder.
func readManifest(dir string) (*manifest.Manifest, error) {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) || err == nil && len(entries) == 0 {
		return nil, nil
	}
	var m *manifest.Manifest
	if err == nil {
		m, err = manifest.Read(dir)
	}
	if err != nil {
		return nil, fmt.Errorf("refusing to write to %s: %w; choose a new or empty folder with -o", dir, err)
	}
	return m, nil
}

// ownedFiles returns the files that clearai wrote for a site, as a list and by path.
func ownedFiles(m *manifest.Manifest) ([]ownedFile, map[string]*ownedFile) {
	if m == nil {
		return nil, nil
	}
	list := make([]ownedFile, 0, len(m.Outputs)+1) // it never moves, so pointers into it hold
	byPath := make(map[string]*ownedFile, cap(list))
	add := func(name string) {
		if byPath[name] == nil {
			list = append(list, ownedFile{File: File{Path: name}})
			byPath[name] = &list[len(list)-1]
		}
	}
	for _, o := range m.Outputs {
		add(o.Path)
	}
	add(manifest.FileName)
	return list, byPath
}

// files yields the files of the new site.
func (s *Stage) files(yield func(File) bool) {
	for i := range s.owned {
		if s.owned[i].kept && !yield(s.owned[i].File) {
			return
		}
	}
	maps.Values(s.written)(yield)
}

// has reports whether the new site has a file.
func (s *Stage) has(name string) bool {
	_, written := s.written[name]
	old := s.ownedAt[name]
	return written || old != nil && old.kept
}

// Commit adds the manifest, completed with the outputs, carries over the files
// that clearai did not write, and swaps the new site in.
func (s *Stage) Commit(m manifest.Manifest) (Memory, error) {
	count, _ := s.Counts()
	m.Outputs = make([]manifest.Output, 0, count)
	for f := range s.files {
		m.Outputs = append(m.Outputs, manifest.Output{Path: f.Path, SHA256: f.SHA256})
	}
	slices.SortFunc(m.Outputs, func(a, b manifest.Output) int { return cmp.Compare(a.Path, b.Path) })
	err := s.Stream(manifest.FileName, m.Encode)
	if err == nil {
		err = s.unlinkOutdated()
	}
	if err == nil {
		err = s.carryStrays()
	}
	if err == nil {
		err = s.ctx.Err()
	}
	if err == nil {
		err = s.swap()
	}
	if err == nil {
		s.keepSpare()
	}
	return Memory{Units: s.units, Files: slices.AppendSeq(make([]File, 0, count+1), s.files)}, err
}

// Counts returns how many files the site has, and how many of them changed.
func (s *Stage) Counts() (files, written int) {
	for range s.files {
		files++
	}
	return files, len(s.written)
}

// Close removes the work folder and lets the next build in.
func (s *Stage) Close() {
	s.linking.Wait()
	if s.clean() == nil {
		os.Remove(filepath.Join(s.work, ".gitignore"))
	}
	s.unlock()
}

func (s *Stage) swap() error {
	info, err := os.Stat(s.target)
	if errors.Is(err, fs.ErrNotExist) {
		return os.Rename(s.fresh(), s.target)
	} else if err != nil {
		return err
	}
	if err := os.Chmod(s.fresh(), info.Mode()); err != nil {
		return err
	}
	if exchange(s.fresh(), s.target) == nil {
		return nil
	}
	// Without an atomic exchange, clean undoes a swap that stopped halfway.
	if err := os.Rename(s.target, s.replaced()); err != nil {
		return fmt.Errorf("cannot replace %s (if it is a mount point, build into a folder inside it): %w", s.target, err)
	}
	return os.Rename(s.fresh(), s.target)
}
