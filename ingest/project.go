package ingest

import (
	"fmt"
	"io"
	"io/fs"
	"path"
	"path/filepath"
	"slices"

	"clearai/ingest/event"
	"clearai/ingest/internal/git"
)

const (
	savedFolder  = ".clearai"
	clearFolder  = "clear"
	settingsFile = "clearai.yaml"
)

func (d *discovery) openProject() error {
	if d.Project == "" {
		return nil
	}
	d.project = resolve(d.Project)
	if d.Revision == "" {
		d.own, _ = d.openTree(d.project, "") // paths can be read without it
		d.repo, _ = git.Open(d.project)      // the timeline reports one that cannot be read
		return nil
	}
	files, err := git.Tree(d.Project, d.Revision)
	if err != nil {
		return err
	}
	if c, ok := files.(io.Closer); ok {
		d.keep(c)
	}
	d.own = &tree{FS: files, dir: d.project}
	return nil
}

// searchProject finds the project's own inputs, and those that its settings add.
func (d *discovery) searchProject() error {
	if d.own == nil {
		return fmt.Errorf("cannot open the project's folder %s", d.Project)
	}
	w := &walk{discovery: d, tree: d.own}
	for _, name := range []string{savedFolder, clearFolder} {
		info, err := fs.Stat(d.own.FS, name)
		if err != nil {
			w.sources = append(w.sources, d.own.unfollowed(name, name)...)
		}
		if err != nil || !info.IsDir() || d.TablesOnly {
			continue
		}
		if name == savedFolder {
			w.folder(name)
		} else {
			w.clear(name)
		}
	}
	sources := append(d.searchTables(), w.recognise()...)
	d.add(sources)
	d.note(fmt.Sprintf("%s (%s/, %s/, truth-table.*)", d.Project, savedFolder, clearFolder), summarise(sources))
	for _, extra := range slices.Sorted(slices.Values(d.Extra)) {
		sources := d.extra(d.own, extra)
		d.add(sources)
		d.note(extra, summarise(sources))
	}
	for _, s := range d.found.Sources {
		s.Workspace = event.ProjectWorkspace
	}
	return nil
}

// extra searches a path from the settings. A repository's settings cannot make
// a build read, and so publish, what lies outside the repository.
func (d *discovery) extra(own *tree, given string) []*Source {
	name := path.Clean(filepath.ToSlash(given))
	if filepath.IsAbs(given) {
		name, _ = below(d.project, resolve(given))
	}
	if !fs.ValidPath(name) {
		return faulty(own.source(filepath.Base(given)), "it lies outside the project; give it on the command line")
	}
	info, err := fs.Stat(own.FS, name)
	switch {
	case err == nil:
		return d.given(own, name, info.IsDir())
	case d.Revision != "":
		return nil // it is younger than the revision, or is not committed
	}
	return faulty(own.source(name), "it cannot be opened: "+cause(err))
}
