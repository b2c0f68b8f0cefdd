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
		s.oldUnits = make(map[string]Unit, len(memory.Units))
		for _, u := range memory.Units {
			s.oldUnits[u.Name] = u
		}
		remembered := make(map[string]File, len(memory.Files))
		for _, f := range memory.Files {
			remembered[f.Path] = f
		}
		s.linked = make(map[string]File, len(s.owned))
		if s.takeSpare() {
			s.adopt(".", remembered)
		}
		for name := range s.owned {
			if _, adopted := s.linked[name]; !adopted {
				s.link(name, remembered[name])
			}
		}
	})
}

// link links one file if it can. Its digest is known if it was not touched.
func (s *Stage) link(name string, remembered File) {
	if s.reserve(name) != nil {
		return
	}
	info, err := os.Lstat(s.oldPath(name))
	if err != nil || !info.Mode().IsRegular() || os.Link(s.oldPath(name), s.newPath(name)) != nil {
		return
	}
	f := File{Path: name, Size: info.Size(), ModTime: info.ModTime().UnixNano()}
	if f.Size == remembered.Size && f.ModTime == remembered.ModTime {
		f.SHA256 = remembered.SHA256
	}
	s.linked[name] = f
}

// holds reports whether the linked file old already is f.
func (s *Stage) holds(old, f File) bool {
	if old.SHA256 != "" || old.Size != f.Size {
		return old.SHA256 == f.SHA256
	}
	sum, err := safefile.SumOf(s.newPath(f.Path))
	return err == nil && sum.Hex() == f.SHA256
}

// keep makes linked files a part of the site, if none of them was touched.
func (s *Stage) keep(names []string) bool {
	for _, name := range names {
		if s.linked[name].SHA256 == "" {
			return false
		}
	}
	for _, name := range names {
		s.add(s.linked[name], 0)
	}
	return true
}

// unlinkOutdated removes the linked files that the new site does not have, and
// the folders that are then empty.
func (s *Stage) unlinkOutdated() error {
	if s.spoiled != nil {
		return s.spoiled
	}
	for name := range s.owned {
		if _, kept := s.files[name]; kept {
			continue
		}
		if _, linked := s.linked[name]; linked {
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
