package stage

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"sync"

	"clearai/render"
)

// Write adds a file to the site. One that has not changed is linked, not
// written again, and so keeps its modification time.
func (s *Stage) Write(name string, data []byte) error {
	_, err := s.write(name, data)
	return err
}

func (s *Stage) write(name string, data []byte) (File, error) {
	sum := sha256.Sum256(data)
	f := File{Path: name, SHA256: hex.EncodeToString(sum[:]), Size: int64(len(data))}
	if err := s.reserve(name); err != nil {
		return f, err
	}
	var same bool
	if f.ModTime, same = s.unchanged(f, data); same && os.Link(s.oldPath(name), s.newPath(name)) == nil {
		s.add(f, 0)
		return f, nil
	}
	// O_EXCL: the name must never be a link to a file of the previous site.
	file, err := os.OpenFile(s.newPath(name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return f, err
	}
	_, err = file.Write(data)
	info, statErr := file.Stat()
	if err := errors.Join(err, statErr, file.Close()); err != nil {
		return f, err
	}
	f.ModTime = info.ModTime().UnixNano()
	s.add(f, 1)
	return f, nil
}

func (s *Stage) oldPath(name string) string { return filepath.Join(s.target, name) }
func (s *Stage) newPath(name string) string { return filepath.Join(s.fresh(), name) }

// reserve makes the folder for a file.
func (s *Stage) reserve(name string) error {
	if err := s.ctx.Err(); err != nil {
		return err
	}
	if !filepath.IsLocal(name) {
		return fmt.Errorf("%q is not a path inside the site", name)
	}
	dir := path.Dir(name)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.dirs[dir] {
		return nil
	}
	s.dirs[dir] = true
	return os.MkdirAll(s.newPath(dir), 0o777)
}

func (s *Stage) add(f File, written int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.files[f.Path] = f
	s.written += written
}

// unchanged reports whether the previous site has this very file, and its time.
func (s *Stage) unchanged(f File, data []byte) (int64, bool) {
	old, known := s.oldFiles[f.Path]
	if !s.owned[f.Path] {
		return 0, false
	}
	info, err := os.Lstat(s.oldPath(f.Path))
	if err != nil || !info.Mode().IsRegular() || info.Size() != f.Size {
		return 0, false
	}
	modTime := info.ModTime().UnixNano()
	if known && old.Size == f.Size && old.ModTime == modTime {
		return modTime, old.SHA256 == f.SHA256
	}
	content, err := os.ReadFile(s.oldPath(f.Path))
	return modTime, err == nil && bytes.Equal(content, data)
}

// Unit implements render.Output.
func (s *Stage) Unit(name, stamp string, produce func(render.Output) ([]byte, error)) ([]byte, error) {
	sum := sha256.Sum256([]byte(s.settings + stamp))
	stamp = string(sum[:])
	unit, known := s.oldUnits[name]
	if !known || unit.Stamp != stamp || !s.keep(unit.Files) {
		out := unitOutput{stage: s}
		note, err := produce(&out)
		if err != nil {
			return nil, err
		}
		unit = Unit{Name: name, Stamp: stamp, Note: note, Files: out.files}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.units = append(s.units, unit)
	return unit.Note, nil
}

// keep links all the files from the previous site, if none has been touched.
func (s *Stage) keep(files []File) bool {
	for i, f := range files {
		info, err := os.Lstat(s.oldPath(f.Path))
		intact := err == nil && s.owned[f.Path] && info.Mode().IsRegular() && info.Size() == f.Size && info.ModTime().UnixNano() == f.ModTime
		if !intact || s.reserve(f.Path) != nil || os.Link(s.oldPath(f.Path), s.newPath(f.Path)) != nil {
			for _, linked := range files[:i] {
				os.Remove(s.newPath(linked.Path))
			}
			return false
		}
	}
	for _, f := range files {
		s.add(f, 0)
	}
	return true
}

// unitOutput notes which files a unit writes.
type unitOutput struct {
	stage *Stage
	mu    sync.Mutex
	files []File
}

func (u *unitOutput) Write(name string, data []byte) error {
	f, err := u.stage.write(name, data)
	u.mu.Lock()
	defer u.mu.Unlock()
	u.files = append(u.files, f)
	return err
}

func (u *unitOutput) Unit(name, _ string, _ func(render.Output) ([]byte, error)) ([]byte, error) {
	return nil, fmt.Errorf("unit %s is inside another", name)
}
