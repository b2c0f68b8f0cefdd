package stage

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
)

// carryStrays brings what clearai did not write, such as .git and CNAME, from
// the previous site into the new one. The originals stay until the swap.
func (s *Stage) carryStrays() error {
	if _, err := os.Lstat(s.target); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	ownedDirs := map[string]bool{".": true}
	for _, old := range s.owned {
		for dir := path.Dir(old.Path); !ownedDirs[dir]; dir = path.Dir(dir) {
			ownedDirs[dir] = true
		}
	}
	return fs.WalkDir(os.DirFS(s.target), ".", func(name string, d fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case d.IsDir() && ownedDirs[name], !d.IsDir() && s.ownedAt[name] != nil:
			return nil
		}
		if s.has(name) || !d.IsDir() && s.dirs[name] {
			return fmt.Errorf("%s was not written by clearai, and the site needs that name; move it away", s.oldPath(name))
		}
		s.strays = append(s.strays, name)
		if err := carry(s.oldPath(name), s.newPath(name), d); err != nil {
			return fmt.Errorf("cannot keep %s: %w", s.oldPath(name), err)
		}
		return nil
	})
}

func carry(from, to string, d fs.DirEntry) error {
	info, err := d.Info()
	if err != nil {
		return err
	}
	if d.IsDir() {
		return os.MkdirAll(to, info.Mode().Perm()|0o700)
	}
	if err := os.MkdirAll(filepath.Dir(to), 0o777); err != nil {
		return err
	}
	if d.Type() == fs.ModeSymlink {
		link, err := os.Readlink(from)
		if err != nil {
			return err
		}
		return os.Symlink(link, to)
	}
	if err := os.Link(from, to); err == nil || !d.Type().IsRegular() {
		return err
	}
	return copyFile(from, to, info)
}

func copyFile(from, to string, info fs.FileInfo) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	copied, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode().Perm())
	if err != nil {
		return err
	}
	_, err = io.Copy(copied, source)
	return errors.Join(err, copied.Close(), os.Chtimes(to, info.ModTime(), info.ModTime()))
}
