package ingest

import (
	"bytes"
	"io"
	"io/fs"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
)

// walk collects the files of one tree that may be inputs.
type walk struct {
	*discovery
	tree    *tree
	files   []candidate
	sources []*Source // that need no recognising
	// inArchive stops archives from being opened inside archives.
	inArchive bool
}

// candidate is a file whose content has not been looked at.
type candidate struct {
	name     string
	siblings []string
	direct   bool
	regular  bool // its folder lists it as a plain file
}

// given searches a file or a folder that a person named.
func (d *discovery) given(t *tree, name string, isDir bool) []*Source {
	w := &walk{discovery: d, tree: t}
	switch {
	case !isDir:
		w.files = []candidate{{name: name, siblings: t.names(path.Dir(name)), direct: true}}
	case w.isOutput(name, []string{manifestFile}):
		return faulty(t.source(name), "it is a site that clearai built, not an input")
	default:
		w.folder(name)
	}
	return w.recognise()
}

// folder collects everything below dir. It enters no link to a folder.
func (w *walk) folder(dir string) { w.descend(dir, dir) }

func (w *walk) descend(dir, searched string) {
	if w.ctx.Err() != nil || filepath.Base(w.tree.place(dir)) == clearFolder && w.clear(dir) {
		return
	}
	entries, err := fs.ReadDir(w.tree.forLooking(dir != searched), dir)
	if err != nil {
		w.sources = append(w.sources, faulty(w.tree.source(dir), "the folder cannot be read: "+cause(err))...)
	}
	names := namesOf(entries)
	if w.isOutput(dir, names) {
		return
	}
	for _, entry := range entries {
		if entry.Type()&fs.ModeSymlink != 0 && !skipsFolder(entry.Name()) {
			w.sources = append(w.sources, w.tree.unfollowed(path.Join(dir, entry.Name()), searched)...)
		}
		switch name := entry.Name(); {
		case entry.IsDir() && !skipsFolder(name):
			w.descend(path.Join(dir, name), searched)
		case !entry.IsDir() && !skipsFile(name):
			w.files = append(w.files, candidate{name: path.Join(dir, name), siblings: names, regular: entry.Type().IsRegular()})
		}
	}
}

func namesOf(entries []fs.DirEntry) []string {
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
	}
	return names
}

func skipsFolder(name string) bool {
	switch name {
	case ".git", "node_modules", ".clearai-reruns", "__MACOSX", ".ssh", ".gnupg", ".aws":
		return true
	case "tool-results": // what Claude Code's tools printed, which may well be a log or a table
		return true
	}
	return strings.HasPrefix(name, ".") && strings.Contains(name, ".staging")
}

// skipsFile knows the files that hold credentials, which are never opened,
// and those that are another file's work in progress.
func skipsFile(name string) bool {
	name = strings.ToLower(name)
	switch name {
	case settingsFile, "auth.json", ".claude.json", ".netrc", ".npmrc", ".git-credentials":
		return true
	}
	return slices.ContainsFunc([]string{".env", ".credentials", "credentials.", "._"}, func(p string) bool { return strings.HasPrefix(name, p) }) ||
		slices.ContainsFunc([]string{".tmp", ".lock", ".pem", ".key", "-wal", "-shm"}, func(s string) bool { return strings.HasSuffix(name, s) })
}

const manifestFile = "manifest.json"

// isOutput reports whether a folder that holds these names is a built site.
func (w *walk) isOutput(dir string, names []string) bool {
	if !slices.Contains(names, manifestFile) {
		return false
	}
	name := path.Join(dir, manifestFile)
	if info := w.tree.stat(name); len(info) == 0 || !info[0].Mode().IsRegular() {
		return false
	}
	head := headOf(openFile(w.tree.FS, name))
	return bytes.HasPrefix(bytes.Join(bytes.Fields(head), nil), []byte(`{"tool":"clearai"`))
}

// headOf returns the first stored bytes of an input.
func headOf(open opener) []byte {
	stored, err := open()
	if err != nil {
		return nil
	}
	defer stored.Close()
	head := make([]byte, 512)
	n, _ := io.ReadFull(stored, head) // a short file has a short head
	return head[:n]
}

// recognise looks into the collected files, several at a time.
func (w *walk) recognise() []*Source {
	found := make([][]*Source, len(w.files))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, c := range w.files {
		group.Go(func() error {
			if w.ctx.Err() == nil {
				found[i] = w.file(c)
			}
			return nil
		})
	}
	_ = group.Wait() // a failure is a Faulty source
	return append(slices.Concat(found...), w.sources...)
}
