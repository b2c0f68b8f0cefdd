package ingest

import (
	"os"
	"path/filepath"
	"strings"
	"unicode"
)

// unfollowed returns a source that names a link to a folder outside the one
// that is searched; none for any other path. What such a link leads to is not
// read, and would otherwise be missing without a word.
func (t *tree) unfollowed(name, searched string) []*Source {
	if !t.onDisk {
		return nil
	}
	target := resolve(t.place(name))
	_, isInside := below(t.place(searched), target)
	if info, err := os.Stat(target); err != nil || !info.IsDir() || isInside {
		return nil
	}
	s := t.source(name)
	s.link = true
	return faulty(s, "it is a link out of the folder that is searched, and is not followed; give its target as a PATH")
}

// concernsProject reports whether a link in an agent's home may lead to the
// project's sessions. The names of other projects' folders must not be published.
func (h *home) concernsProject(link *Source, project string) bool {
	letters := func(name string) string {
		return strings.Map(func(r rune) rune {
			if r < unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r)) {
				return r
			}
			return -1
		}, name)
	}
	return !h.ByProject || letters(filepath.Base(link.place)) == letters(project)
}
