package ingest

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"clearai/ingest/event"
	"clearai/ingest/internal/format"
)

// home is one folder of sessions in an agent's home.
type home struct {
	format.Home
	folder string // its name in the home
	dir    string // where it really is
	top    string // the home itself, with links resolved

	tree  *tree  // once it is opened
	start string // the path of the folder in tree
}

// allHomes returns the homes of every format.
func allHomes() (homes []format.Home) {
	for _, f := range formats {
		homes = append(homes, f.Homes...)
	}
	return homes
}

func userHome(getenv func(string) string) string {
	if filepath.Separator == '\\' {
		return cmp.Or(getenv("USERPROFILE"), getenv("HOME"))
	}
	return cmp.Or(getenv("HOME"), getenv("USERPROFILE"))
}

// topOf returns where a home is, with links resolved, or "" if it has no place.
func topOf(h format.Home, getenv func(string) string) string {
	moved := strings.TrimSpace(getenv(h.Variable))
	if h.Alternative && moved != "" {
		return ""
	}
	top := cmp.Or(moved, "~/"+h.Default)
	if rest, ok := strings.CutPrefix(top, "~"); ok && (rest == "" || rest[0] == '/' || rest[0] == '\\') {
		if userHome(getenv) == "" {
			return ""
		}
		top = filepath.Join(userHome(getenv), strings.TrimLeft(rest, `/\`))
	}
	if abs, err := filepath.Abs(top); err == nil {
		return resolve(abs)
	}
	return top
}

func (d *discovery) locateHomes() {
	getenv := d.Getenv
	if getenv == nil {
		getenv = os.Getenv
	}
	d.userHome = userHome(getenv)
	for _, h := range allHomes() {
		top := topOf(h, getenv)
		if top == "" {
			continue
		}
		for _, folder := range h.Folders {
			d.homes = append(d.homes, home{Home: h, folder: folder, top: top, dir: resolve(filepath.Join(top, folder))})
		}
	}
}

// openHome returns the tree of a folder of sessions, and its path there. The
// tree is the whole home, for the sake of attachments, unless the folder is a
// link to somewhere else.
func (d *discovery) openHome(h *home) (*tree, string, error) {
	label := "$" + h.Variable
	if h.dir != filepath.Join(h.top, h.folder) {
		t, err := d.openTree(h.dir, path.Join(label, h.folder))
		return t, ".", err
	}
	t, err := d.openTree(h.top, label)
	return t, h.folder, err
}

// inHome returns the tree of a path that lies among an agent's sessions.
func (d *discovery) inHome(name string) (*tree, string, bool) {
	for i := range d.homes {
		h := &d.homes[i]
		rel, ok := below(h.dir, name)
		if !ok && name != h.top {
			continue
		}
		if h.tree == nil {
			h.tree, h.start, _ = d.openHome(h) // the path is then opened on its own
		}
		if ok && h.tree != nil {
			return h.tree, path.Join(h.start, rel), true
		} else if h.tree != nil && h.start != "." {
			return h.tree, ".", true
		}
	}
	return nil, "", false
}

// searchHomes finds the sessions that were recorded in the project.
func (d *discovery) searchHomes() {
	for i := range d.homes {
		h := &d.homes[i]
		place := fmt.Sprintf("%s (%s; $%s moves it)", h.dir, h.Agent, h.Variable)
		_, err := os.Stat(h.dir)
		if err == nil {
			h.tree, h.start, err = d.openHome(h)
		}
		switch {
		case err == nil:
			d.note(place, d.searchHome(h))
		case !errors.Is(err, fs.ErrNotExist):
			d.note(place, cause(err))
		case h.folder == h.Folders[0] && !h.Alternative:
			d.note(place, "no such folder")
		}
	}
	for i := range d.homes {
		d.add(d.ledgersOf(&d.homes[i]))
	}
}

// ledgersOf finds the files that plugins keep at the top of a home, if a session
// of its agent was found. They hold every project's records; the fold picks among them.
func (d *discovery) ledgersOf(h *home) []*Source {
	isTopOpen := h.tree != nil && h.start != "."
	if len(h.Ledgers) == 0 || !isTopOpen || !slices.ContainsFunc(d.found.Sources, func(s *Source) bool { return s.Header.Agent == h.LedgersAbout }) {
		return nil
	}
	w := &walk{discovery: d, tree: h.tree}
	for _, name := range h.Ledgers {
		w.files = append(w.files, candidate{name: name})
	}
	ledgers := w.recognise()
	for _, s := range ledgers {
		if !d.All {
			s.Workspace = event.ProjectWorkspace
		}
	}
	return ledgers
}

func (d *discovery) searchHome(h *home) (held string) {
	w := &walk{discovery: d, tree: h.tree}
	w.folder(h.start)
	all := w.recognise()
	dirs := recordedDirs(all)
	if h.ByProject {
		h.lendDirs(all, dirs)
	}
	d.addRemovedWorktrees(h, all)
	d.claim(all, dirs)
	keptDays := 0
	if h.KeptDays != nil && len(all) > 0 {
		keptDays = h.KeptDays(h.top, d.project)
	}
	var taken []*Source
	for _, s := range all {
		s.KeptDays = keptDays
		if s.link && h.concernsProject(s, d.project) {
			s.Workspace = event.ProjectWorkspace
		}
		if d.All || s.Workspace != "" {
			taken = append(taken, s)
		}
	}
	// What concerns the whole home, such as a store that leaves its files
	// behind, matters as soon as one of them is read.
	if slices.ContainsFunc(taken, func(s *Source) bool { return s.Skipped == "" }) {
		taken = append(taken, slices.DeleteFunc(slices.Clone(all), func(s *Source) bool { return !s.general })...)
	}
	d.add(taken)
	if d.All || len(all) == 0 {
		return summarise(all)
	}
	ours := len(slices.DeleteFunc(taken, func(s *Source) bool { return s.Skipped != "" }))
	return fmt.Sprintf("%s, of which %d recorded in this project", summarise(all), ours)
}

// addRemovedWorktrees adds to the scope the worktrees that an agent made in its
// home, as worktrees/ID/NAME, and has removed again. Git has forgotten them, but
// a session there began at a commit of this repository.
func (d *discovery) addRemovedWorktrees(h *home, sources []*Source) {
	if d.repo == nil {
		return
	}
	managed := scope{roots: []root{{dir: filepath.Join(h.top, "worktrees"), pattern: "*/*"}}}
	tops := map[string][]string{} // by commit
	for _, s := range sources {
		if at, ok := managed.find(s.Header.Dir); ok && s.Header.Commit != "" && !holds(at.top, ".git") {
			tops[s.Header.Commit] = append(tops[s.Header.Commit], at.top)
		}
	}
	for _, commit := range slices.Sorted(maps.Keys(d.repo.Expand(slices.Collect(maps.Keys(tops))))) {
		for _, top := range tops[commit] {
			d.scope.roots = append(d.scope.roots, root{dir: path.Join(top, d.repo.Folder()), other: true, onDisk: d.project})
		}
	}
}

// lendDirs gives a log that names no directory, such as one whose header is
// damaged, that of the other logs in its project's folder.
func (h *home) lendDirs(sources []*Source, dirs map[*Source]string) {
	group := func(s *Source) string {
		rel, _ := below(h.dir, s.place)
		first, _, _ := strings.Cut(rel, "/")
		return first
	}
	known := map[string]string{}
	for _, s := range sources {
		known[group(s)] = cmp.Or(known[group(s)], dirs[s])
	}
	for _, s := range sources {
		dirs[s] = cmp.Or(dirs[s], known[group(s)])
	}
}
