package stage

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"sync"

	"clearai/render"
	"clearai/site/internal/safefile"
)

// Write adds a file to the site. One that has not changed is not written
// again, and so keeps its modification time.
func (s *Stage) Write(name string, data []byte) error {
	sum := sha256.Sum256(data)
	f := File{Path: name, SHA256: hex.EncodeToString(sum[:]), Size: int64(len(data))}
	s.linking.Wait()
	if err := s.reserve(name); err != nil {
		return err
	}
	if s.keepIfSame(f) {
		return nil
	}
	if s.linkedFile(name) != nil {
		if err := os.Remove(s.newPath(name)); err != nil {
			return err
		}
	}
	var err error
	f.ModTime, err = create(s.newPath(name), func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
	s.add(f)
	return err
}

// Stream is Write for a file that is too large to hold in memory. It is not
// safe for concurrent use.
func (s *Stage) Stream(name string, write func(io.Writer) error) error {
	s.linking.Wait()
	if err := s.reserve(name); err != nil {
		return err
	}
	sum := safefile.NewSum()
	scratch := s.newPath(name + ".tmp")
	defer os.Remove(scratch)
	modTime, err := create(scratch, func(w io.Writer) error { return write(io.MultiWriter(w, sum)) })
	if err != nil {
		return err
	}
	f := File{Path: name, SHA256: sum.Hex(), Size: sum.Written, ModTime: modTime}
	if s.keepIfSame(f) {
		return nil
	}
	s.add(f)
	return os.Rename(scratch, s.newPath(name))
}

// create writes a new file and returns its modification time. It never writes
// through a link to a file of the previous site.
func create(path string, write func(io.Writer) error) (int64, error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return 0, err
	}
	err = write(file)
	info, statErr := file.Stat()
	if err := errors.Join(err, statErr, file.Close()); err != nil {
		return 0, err
	}
	return info.ModTime().UnixNano(), nil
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

func (s *Stage) add(f File) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.written[f.Path] = f
}

// Unit implements render.Output.
func (s *Stage) Unit(name, stamp string, produce func(render.Output) ([]byte, error)) ([]byte, error) {
	sum := sha256.Sum256([]byte(s.settings + stamp))
	stamp = string(sum[:])
	s.linking.Wait()
	unit := s.oldUnits[name]
	if unit == nil || unit.Stamp != stamp || !s.keep(unit.Paths) {
		out := unitOutput{stage: s}
		note, err := produce(&out)
		if err != nil {
			return nil, err
		}
		unit = &Unit{Name: name, Stamp: stamp, Note: note, Paths: out.paths}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.units = append(s.units, *unit)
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
