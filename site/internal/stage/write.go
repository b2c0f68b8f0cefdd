package stage

import (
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

// Write adds a file to the site. One that has not changed is not written
// again, and so keeps its modification time.
func (s *Stage) Write(name string, data []byte) error {
	sum := sha256.Sum256(data)
	f := File{Path: name, SHA256: hex.EncodeToString(sum[:]), Size: int64(len(data))}
	if err := s.reserve(name); err != nil {
		return err
	}
	s.linking.Wait()
	if old, ok := s.linked[name]; ok {
		if s.holds(old, f, data) {
			f.ModTime = old.ModTime
			s.add(f, 0)
			return nil
		}
		if err := os.Remove(s.newPath(name)); err != nil {
			return err
		}
	}
	// O_EXCL: the name must never be a link to a file of the previous site.
	file, err := os.OpenFile(s.newPath(name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	info, statErr := file.Stat()
	if err := errors.Join(err, statErr, file.Close()); err != nil {
		return err
	}
	f.ModTime = info.ModTime().UnixNano()
	s.add(f, 1)
	return nil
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

// Unit implements render.Output.
func (s *Stage) Unit(name, stamp string, produce func(render.Output) ([]byte, error)) ([]byte, error) {
	sum := sha256.Sum256([]byte(s.settings + stamp))
	stamp = string(sum[:])
	s.linking.Wait()
	unit, known := s.oldUnits[name]
	if !known || unit.Stamp != stamp || !s.keep(unit.Paths) {
		out := unitOutput{stage: s}
		note, err := produce(&out)
		if err != nil {
			return nil, err
		}
		unit = Unit{Name: name, Stamp: stamp, Note: note, Paths: out.paths}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.units = append(s.units, unit)
	return unit.Note, nil
}

// unitOutput notes which files a unit writes.
type unitOutput struct {
	stage *Stage
	mu    sync.Mutex
	paths []string
}

func (u *unitOutput) Write(name string, data []byte) error {
	u.mu.Lock()
	u.paths = append(u.paths, name)
	u.mu.Unlock()
	return u.stage.Write(name, data)
}

func (u *unitOutput) Unit(name, _ string, _ func(render.Output) ([]byte, error)) ([]byte, error) {
	return nil, fmt.Errorf("unit %s is inside another", name)
}
