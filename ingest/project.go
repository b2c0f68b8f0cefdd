package ingest

import (
	"fmt"
	"io"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"clearai/ingest/event"
	"clearai/ingest/internal/git"
	"clearai/ingest/internal/workdir"
)

const (
	savedFolder  = ".clearai"
	clearFolder  = "clear"
	settingsFile = "clearai.yaml"
	// tableDepth is how many folders deep a project is searched for truth tables.
	tableDepth = 6
)

// notOwn are the folders whose truth tables are not the project's promises.
var notOwn = []string{"testdata", "vendor", "third_party", "venv", "site-packages", "__pycache__", "target", "node_modules"}

func (d *discovery) openProject() error {
	if d.Project == "" {
		return nil
	}
	d.project = resolve(d.Project)
	if d.Revision == "" {
		d.own, _ = d.openTree(d.project, "") // paths can be read without it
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
	w.tables(".", 0)
	for _, name := range []string{savedFolder, clearFolder} {
		if info, err := fs.Stat(d.own.FS, name); err != nil || !info.IsDir() || d.TablesOnly {
			continue
		}
		if name == savedFolder {
			w.folder(name)
		} else {
			w.clear(name)
		}
	}
	sources := w.recognise()
	d.add(sources)
	d.note(fmt.Sprintf("%s (%s/, %s/, truth-table.*)", d.Project, savedFolder, clearFolder), summarise(sources))
	for _, extra := range slices.Sorted(slices.Values(d.Extra)) {
		sources := d.extra(extra)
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
func (d *discovery) extra(given string) []*Source {
	name := path.Clean(filepath.ToSlash(given))
	if filepath.IsAbs(given) {
		name, _ = below(d.project, resolve(given))
	}
	if !fs.ValidPath(name) {
		return faulty(d.own.source(filepath.Base(given)), "it lies outside the project; give it on the command line")
	}
	info, err := fs.Stat(d.own.FS, name)
	switch {
	case err == nil:
		return d.given(d.own, name, info.IsDir())
	case d.Revision != "":
		return nil // it is younger than the revision, or is not committed
	}
	return faulty(d.own.source(name), "it cannot be opened: "+cause(err))
}

// tables collects the files named truth-table.* in the project's own folders.
func (w *walk) tables(dir string, depth int) {
	entries, _ := fs.ReadDir(w.tree.FS, dir) // a folder that is closed to us holds no promise of ours
	names := namesOf(entries)
	if w.ctx.Err() != nil || depth > 0 && (slices.Contains(names, settingsFile) || slices.Contains(names, ".git") || w.isOutput(dir, names)) {
		return
	}
	for _, entry := range entries {
		name := entry.Name()
		switch {
		case !entry.IsDir() && isTableName(name):
			w.files = append(w.files, candidate{name: path.Join(dir, name), siblings: names})
		case entry.IsDir() && depth < tableDepth && isOwnFolder(name):
			w.tables(path.Join(dir, name), depth+1)
		}
	}
}

func isTableName(name string) bool { return strings.HasPrefix(strings.ToLower(name), "truth-table.") }

func isOwnFolder(name string) bool {
	return !slices.Contains(notOwn, name) && (!strings.HasPrefix(name, ".") || name == ".github")
}

// recordedInProject returns the path of a recorded directory from the project.
func (d *discovery) recordedInProject(dir string) (string, bool) {
	for _, root := range slices.Concat([]string{d.Project, d.project}, d.Folders) {
		if rel, ok := workdir.Within(root, dir); ok {
			return rel, true
		}
	}
	return "", false
}

// inNestedProject reports whether a path of the project lies under a folder
// with settings of its own.
func (d *discovery) inNestedProject(rel string) bool {
	if rel == "." || d.own == nil || !fs.ValidPath(rel) {
		return false
	}
	nested, known := d.nested[rel]
	if !known {
		nested = d.inNestedProject(path.Dir(rel)) || len(d.own.stat(path.Join(rel, settingsFile))) > 0
		d.nested[rel] = nested
	}
	return nested
}
