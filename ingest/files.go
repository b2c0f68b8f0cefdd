package ingest

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"clearai/ingest/internal/git"
	"clearai/ingest/projectinfo"
)

// Ignores tells which of a project's paths git ignores.
type Ignores = git.Ignores

// NewIgnores reads a project's ignore rules.
func NewIgnores(project string) *Ignores { return git.NewIgnores(project) }

// UserName returns the git user name that holds in the project, or "".
func UserName(project string) string { return git.UserName(project) }

// CurrentBranch returns the branch that the project has checked out, or "".
func CurrentBranch(project string) string { return git.CurrentBranch(project) }

// FileStates returns the state of the project's files, apart from what git
// ignores and the saved logs, in the working tree or at a revision. It goes by
// git's names for their content, so it reads only the files that git would.
func FileStates(project, revision string) (map[string]projectinfo.FileState, error) {
	states := map[string]projectinfo.FileState{}
	add := func(name string, content []byte) {
		if !strings.HasPrefix(name, savedFolder+"/") {
			states[name] = projectinfo.StateOf(name, content)
		}
	}
	if revision == "" {
		files, err := git.WorkFiles(project)
		for _, f := range files {
			add(f.Path, f.Hash[:])
		}
		return states, err
	}
	tree, err := git.Tree(project, revision)
	if err != nil {
		return nil, err
	}
	return states, fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return nil //nolint:nilerr // a file that cannot be listed counts as gone, so no run seems current
		}
		if info, err := entry.Info(); err == nil {
			object, _ := info.Sys().(string)
			content, _ := hex.DecodeString(object)
			add(name, content)
		}
		return nil
	})
}

// LogsStamp changes whenever an original log that Discover could find does. It
// opens no file, and is empty for input that can be read only once.
func LogsStamp(o Options) string {
	d := &discovery{Options: o}
	d.locateHomes()
	var places []string
	for _, h := range d.homes {
		places = append(places, h.dir)
		for _, name := range h.Ledgers {
			places = append(places, filepath.Join(h.top, name))
		}
	}
	for _, extra := range o.Extra {
		places = append(places, filepath.Join(o.Project, extra))
	}
	for _, name := range o.Paths {
		info, err := os.Stat(name)
		if err != nil || !info.IsDir() && !info.Mode().IsRegular() {
			return ""
		}
	}
	return Stamp(slices.Concat(places, o.Paths)...)
}

// Stamp digests the names, sizes and times of all files at or below some places.
func Stamp(places ...string) string {
	sum := sha256.New()
	var record []byte
	for _, place := range places {
		// What cannot be listed cannot be read either, and changes the stamp when it can.
		_ = filepath.WalkDir(resolve(place), func(name string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return nil //nolint:nilerr // as above
			}
			if info, err := os.Stat(name); err == nil {
				record = append(record[:0], name...)
				record = binary.AppendVarint(binary.AppendVarint(record, info.Size()), info.ModTime().UnixNano())
				record = binary.AppendVarint(record, changeTime(info))
				sum.Write(record)
			}
			return nil
		})
	}
	return hex.EncodeToString(sum.Sum(nil))
}
