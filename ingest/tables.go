package ingest

import (
	"context"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"clearai/ingest/event"
	"clearai/ingest/internal/git"
	"clearai/ingest/internal/lines"
	"clearai/ingest/internal/table"
)

// tableDepth is how many folders deep a project is searched for truth tables.
const tableDepth = 6

// notOwn are the folders whose truth tables are not the project's promises.
var notOwn = []string{"testdata", "vendor", "third_party", "venv", "site-packages", "__pycache__", "target", "node_modules"}

func isOwnFolder(name string) bool {
	return !slices.Contains(notOwn, name) && (!strings.HasPrefix(name, ".") || name == ".github")
}

// searchTables finds the tables that are named as such, and those that the
// settings list. In a sparse checkout, git holds some of them.
func (d *discovery) searchTables() []*Source {
	whole := *d.own
	if d.Revision == "" {
		whole.FS = git.WithUncheckedFiles(d.project, whole.FS)
		whole.plain = nil
	}
	for _, listed := range slices.Sorted(slices.Values(d.Tables)) {
		sources := d.extra(&whole, listed)
		if len(sources) > 0 || d.Revision == "" { // it may be younger than a revision
			sources = asTables(sources, whole.source(listed))
		}
		d.add(sources)
		d.note(listed, summarise(sources))
	}
	w := &walk{discovery: d, tree: &whole}
	w.ownFiles(".", 0, table.IsNamed)
	return w.recognise()
}

// isWholeTree reports whether the project has all that lies below its folder,
// as the home folder has not.
func (d *discovery) isWholeTree() bool { return d.scope == nil || d.scope.alone == "" }

// asTables takes the sources of a path that is meant to hold a truth table, and
// marks those that cannot be read as tables. With none, the path itself is at fault.
func asTables(sources []*Source, meant *Source) []*Source {
	if len(sources) == 0 {
		sources = faulty(meant, "it holds no truth table: it is a link to nothing, or a folder with none")
	}
	for _, s := range sources {
		if s.Faulty {
			s.Header.Content = event.ContentTable
		}
	}
	return sources
}

// unreadForm gives up on a table in a form that is not read, such as a workbook.
// That is no fault once it has been saved beside itself in one that is.
func unreadForm(s *Source, c candidate, advice string) []*Source {
	s.Header.Content = event.ContentTable
	if export := table.ExportOf(path.Base(c.name), c.siblings); export != "" && !c.direct {
		s.Skipped, s.Superseded = "superseded by "+export, true
		return []*Source{s}
	}
	return faulty(s, advice)
}

// ownFiles collects the wanted files of the project's own folders.
func (w *walk) ownFiles(dir string, depth int, wanted func(name string) bool) {
	entries, _ := fs.ReadDir(w.tree.FS, dir) // a folder that is closed to us holds no promise of ours
	names := namesOf(entries)
	if w.ctx.Err() != nil || depth > 0 && (slices.Contains(names, settingsFile) || slices.Contains(names, ".git") || w.isOutput(dir, names)) {
		return
	}
	for _, entry := range entries {
		name := entry.Name()
		switch {
		case !entry.IsDir() && wanted(name):
			w.files = append(w.files, candidate{name: path.Join(dir, name), siblings: names})
		case entry.IsDir() && depth < tableDepth && isOwnFolder(name) && w.isWholeTree():
			w.ownFiles(path.Join(dir, name), depth+1, wanted)
		}
	}
}

// LikelyTables names a few files of the project that seem to be truth tables,
// those nearest to its top first.
func LikelyTables(ctx context.Context, project string) (names []string) {
	const mostNamed, mostOpened, largest = 5, 500, 1 << 20
	root, err := os.OpenRoot(project)
	if err != nil {
		return nil
	}
	defer root.Close()
	w := &walk{discovery: &discovery{ctx: ctx}, tree: &tree{FS: root.FS(), dir: project}}

	w.ownFiles(".", 0, func(name string) bool { return table.HasForm(name) && !skipsFile(name) })
	slices.SortStableFunc(w.files, func(a, b candidate) int { return strings.Count(a.name, "/") - strings.Count(b.name, "/") })
	for _, c := range w.files[:min(len(w.files), mostOpened)] {
		info, err := root.Stat(c.name)
		if err == nil && info.Mode().IsRegular() && info.Size() <= largest && len(names) < mostNamed && table.IsLikely(lines.FromFS(root.FS(), c.name)) {
			names = append(names, c.name)
		}
	}
	return names
}
