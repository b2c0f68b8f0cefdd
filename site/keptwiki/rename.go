package keptwiki

import (
	"errors"
	"io/fs"
	"path"
)

// removeRenamed removes a page that has a new name. If something that a person
// wrote links to it, a note in _archive/ leads from the old name to the new one.
func (u *updater) removeRenamed(name string, old document) error {
	linked, err := u.linkedByPeople()
	if err != nil {
		return err
	}
	if linked[name] {
		note := old
		note.body = "\n[[" + slugOf(u.paths[old.field("clearai_key")]) + "]]\n"
		if err := u.write(path.Join("_archive", name), stamp(note, ""), nil); err != nil {
			return err
		}
	}
	u.Deleted = append(u.Deleted, name)
	return u.root.Remove(name)
}

// findLinkedByPeople returns those of the files to which a page links that a
// person wrote or edited. No update rewrites such a page.
func (u *updater) findLinkedByPeople(present []string) (map[string]bool, error) {
	files, linked := newResolver(present), map[string]bool{}
	for _, name := range present {
		if !isMarkdown(name) || isRaw(name) || name == indexFile || name == logFile {
			continue
		}
		data, err := u.root.ReadFile(name)
		if errors.Is(err, fs.ErrNotExist) {
			continue // this update has archived it
		}
		if err != nil {
			return nil, err
		}
		text := unix(string(data))
		if isUnedited(split(text)) {
			continue
		}
		for _, l := range links(text) {
			linked[files.find(name, l.target)] = true
		}
	}
	return linked, nil
}
