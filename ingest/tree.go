package ingest

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"clearai/ingest/event"
)

// tree is a folder that inputs are found in. No link leads out of it.
type tree struct {
	fs.FS
	dir    string // absolute, with links resolved
	label  string // what the names of its files start with
	onDisk bool   // false for a revision and for an archive
	// plain is the same folder without the guard against links, which costs a call
	// for each part of a path. It is nil unless the disk has the whole tree.
	plain fs.FS

	listed map[string][]string // the names in the folders of files that were given
}

// openTree opens a folder on disk until the inputs are closed.
func (d *discovery) openTree(dir, label string) (*tree, error) {
	key := [2]string{dir, label}
	if t, ok := d.trees[key]; ok {
		return t, nil
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	d.keep(root)
	d.trees[key] = &tree{FS: root.FS(), dir: dir, label: label, onDisk: true, plain: os.DirFS(dir)}
	return d.trees[key], nil
}

// forLooking returns the files in which to take a first look at a path. One that
// its folder lists as no link cannot lead out of the tree, and needs no guard.
func (t *tree) forLooking(noLink bool) fs.FS {
	if noLink && t.plain != nil {
		return t.plain
	}
	return t.FS
}

// names lists a folder once, however many of its files a shell pattern gave.
func (t *tree) names(dir string) []string {
	if t.listed == nil {
		t.listed = map[string][]string{}
	}
	if _, ok := t.listed[dir]; !ok {
		entries, _ := fs.ReadDir(t.FS, dir) // its files may be readable all the same
		t.listed[dir] = namesOf(entries)
	}
	return t.listed[dir]
}

func (t *tree) place(name string) string { return filepath.Join(t.dir, filepath.FromSlash(name)) }

// source starts the Source of a file or folder of the tree.
func (t *tree) source(name string) *Source {
	s := &Source{Input: event.Input{Name: path.Join(t.label, name)}, place: t.place(name)}
	s.Name = strings.ToValidUTF8(s.Name, "\ufffd")
	s.folder = filepath.Dir(s.place)
	if before, _, found := strings.Cut(s.place, string(filepath.Separator)+savedFolder+string(filepath.Separator)); found {
		s.folder = before
	}
	if t.onDisk {
		s.File = s.place
	}
	return s
}

// stamp sums up the size and times of files, or in a revision their git object
// names. It is empty where neither is known.
func (t *tree) stamp(place string, files ...fs.FileInfo) string {
	sum := sha256.New()
	fmt.Fprintf(sum, "%q", place)
	for _, f := range files {
		object, inGit := f.Sys().(string)
		if !inGit && !t.onDisk {
			return ""
		}
		fmt.Fprintf(sum, " %q %d %d %d %s", f.Name(), f.Size(), f.ModTime().UnixNano(), changeTime(f), object)
	}
	return fmt.Sprintf("%x", sum.Sum(nil)[:16])
}

// stat describes those of the named files that exist.
func (t *tree) stat(names ...string) []fs.FileInfo {
	var infos []fs.FileInfo
	for _, name := range names {
		if t.FS == nil {
			break // piped bytes have no files around them
		}
		if info, err := fs.Stat(t.FS, name); err == nil {
			infos = append(infos, info)
		}
	}
	return infos
}

// resolve follows the links in a path that a person gave, where it can.
func resolve(name string) string {
	if resolved, err := filepath.EvalSymlinks(name); err == nil {
		return resolved
	}
	return filepath.Clean(name)
}

// below returns the slash-separated path from dir to name, if it lies there.
func below(dir, name string) (string, bool) {
	rel, err := filepath.Rel(dir, name)
	return filepath.ToSlash(rel), err == nil && dir != "" && filepath.IsLocal(rel)
}

// shortLabels names each path by its base name, with as many of its parents as
// it takes to tell it from the others.
func shortLabels(paths []string) map[string]string {
	tails := func(name string) (list []string) {
		parts := strings.Split(strings.Trim(filepath.ToSlash(name[len(filepath.VolumeName(name)):]), "/"), "/")
		for i := range slices.Backward(parts) {
			list = append(list, path.Join(parts[i:]...))
		}
		return list
	}
	uses := map[string]int{}
	for _, name := range paths {
		for _, tail := range tails(name) {
			uses[tail]++
		}
	}
	labels := map[string]string{}
	for _, name := range paths {
		for _, tail := range tails(name) {
			labels[name] = tail
			if uses[tail] == 1 {
				break
			}
		}
	}
	return labels
}
