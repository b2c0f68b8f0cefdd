package stage

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
)

// A spare is the replaced site, cut down to the files that it shares with the
// new one. They are hard links, so it takes no room and holds nothing that the
// site does not. The next build starts from it, and so need not link every file
// again. It lies in the cache, where nobody commits or publishes it.

// keepSpare makes the spare once the sites are exchanged. Where it cannot, as
// when the cache is on another disk, Close removes the replaced site.
func (s *Stage) keepSpare() {
	if s.spare == "" {
		return
	}
	unshared := s.strays
	for _, old := range s.owned {
		if !old.kept {
			unshared = append(unshared, old.Path)
		}
	}
	for _, name := range unshared {
		if !filepath.IsLocal(name) || os.RemoveAll(s.newPath(name)) != nil {
			return
		}
	}
	_ = os.Rename(s.fresh(), s.spare)
}

// takeSpare makes the spare the stage, and reports whether there was one.
func (s *Stage) takeSpare() bool {
	if s.spare == "" {
		return false
	}
	if s.previous != nil && os.Rename(s.spare, s.fresh()) == nil {
		return true
	}
	_ = removeTree(s.spare) // it could hold what the new site leaves out
	return false
}

// adopt takes the files in a folder of the spare that are as they were
// remembered, and removes all else. It reports whether any file is left.
func (s *Stage) adopt(dir string) (holdsFiles bool) {
	folder, err := os.OpenRoot(s.newPath(dir))
	if err != nil {
		s.spoiled = errors.Join(s.spoiled, err)
		return false
	}
	defer folder.Close()
	entries, err := os.ReadDir(s.newPath(dir))
	s.spoiled = errors.Join(s.spoiled, err)
	for _, e := range entries {
		name := path.Join(dir, e.Name())
		switch old := s.ownedAt[name]; {
		case e.IsDir() && s.adopt(name):
			holdsFiles = true
		case old != nil && old.SHA256 != "" && old.isIn(folder):
			old.linked = true
			holdsFiles = true
		default:
			s.spoiled = errors.Join(s.spoiled, os.RemoveAll(s.newPath(name)))
		}
	}
	return holdsFiles
}

// isIn reports whether f has its size and its time. Looking from its own folder
// spares the system a walk down the whole path.
func (f File) isIn(folder *os.Root) bool {
	info, err := folder.Lstat(path.Base(f.Path))
	return err == nil && f.matches(info)
}

func (f File) matches(info fs.FileInfo) bool {
	return info.Mode().IsRegular() && info.Size() == f.Size && info.ModTime().UnixNano() == f.ModTime
}

// Intact reports whether the site in dir still has the files that a build
// gave it, and no other build is at work on it or was killed there.
func Intact(dir string, files []File) bool {
	dir = resolve(dir)
	if _, err := os.Lstat(workFolder(dir)); !errors.Is(err, fs.ErrNotExist) {
		return false
	}
	byFolder := map[string][]*File{}
	for i := range files {
		name, _ := path.Split(files[i].Path)
		byFolder[name] = append(byFolder[name], &files[i])
	}
	for name, files := range byFolder {
		if !allIn(filepath.Join(dir, name), files) {
			return false
		}
	}
	return true
}

func allIn(dir string, files []*File) bool {
	folder, err := os.OpenRoot(dir)
	if err != nil {
		return false
	}
	defer folder.Close()
	return !slices.ContainsFunc(files, func(f *File) bool { return !f.isIn(folder) })
}
