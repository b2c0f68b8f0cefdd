package stage

import (
	"os"
	"path"
	"path/filepath"

	"clearai/site/internal/safefile"
)

// Reuse starts to link the previous site's files into the new one, so that this
// is done by the time the inputs are folded. recall returns what the previous
// build remembered. The settings are a part of every unit's stamp. In the
// folder spare, if one is named, the links last from one build to the next.
func (s *Stage) Reuse(settings, spare string, recall func() Memory) {
	s.settings, s.spare = settings, spare
	s.linking.Go(func() {
		memory := recall()
		s.units = make([]Unit, 0, len(memory.Units))
		s.oldUnits = make(map[string]*Unit, len(memory.Units))
		for i := range memory.Units {
			s.oldUnits[memory.Units[i].Name] = &memory.Units[i]
		}
		for _, f := range memory.Files {
			if old := s.ownedAt[f.Path]; old != nil {
				old.File = f
			}
		}
		if s.takeSpare() {
			s.adopt(".")
		}
		for i := range s.owned {
			if !s.owned[i].linked {
				s.link(&s.owned[i])
			}
		}
	})
}

// link links one file if it can, and forgets its digest if it was touched.
func (s *Stage) link(old *ownedFile) {
	name := old.Path
	if s.reserve(name) != nil {
		return
	}
	info, err := os.Lstat(s.oldPath(name))
	if err != nil || !info.Mode().IsRegular() || os.Link(s.oldPath(name), s.newPath(name)) != nil {
		return
	}
	old.linked = true
	if !old.matches(info) {
		old.File = File{Path: name, Size: info.Size(), ModTime: info.ModTime().UnixNano()}
	}
}

// linkedFile returns the previous site's file of a name, or nil unless the stage links to it.
func (s *Stage) linkedFile(name string) *ownedFile {
	if old := s.ownedAt[name]; old != nil && old.linked {
		return old
	}
	return nil
}

// keepIfSame keeps the linked file that already is f, and reports whether there is one.
func (s *Stage) keepIfSame(f File) bool {
	old := s.linkedFile(f.Path)
	if old == nil || old.Size != f.Size {
		return false
	}
	if old.SHA256 == "" && s.sumOf(f.Path) == f.SHA256 {
		old.SHA256 = f.SHA256
	}
	return old.SHA256 == f.SHA256 && s.keep([]string{f.Path})
}

// sumOf returns the digest of a file of the stage, or "" if it cannot be read.
func (s *Stage) sumOf(name string) string {
	sum, err := safefile.SumOf(s.newPath(name))
	if err != nil {
		return ""
	}
	return sum.Hex()
}

// keep makes linked files a part of the site, if none of them was touched.
func (s *Stage) keep(names []string) bool {
	files := make([]*ownedFile, len(names))
	for i, name := range names {
		files[i] = s.linkedFile(name)
		if files[i] == nil || files[i].SHA256 == "" {
			return false
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, old := range files {
		old.kept = true
	}
	return true
}

// unlinkOutdated removes the linked files that the new site does not have, and
// the folders that are then empty.
func (s *Stage) unlinkOutdated() error {
	if s.spoiled != nil {
		return s.spoiled
	}
	for _, old := range s.owned {
		name := old.Path
		if old.kept || s.has(name) {
			continue
		}
		if old.linked {
			if err := os.Remove(s.newPath(name)); err != nil {
				return err
			}
		}
		for dir := path.Dir(name); filepath.IsLocal(name) && dir != "." && os.Remove(s.newPath(dir)) == nil; {
			dir = path.Dir(dir)
		}
	}
	return nil
}
