package git

import (
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Stamp changes whenever a ref or a setting does, or an object comes or goes.
// It opens no object.
func (r *Repo) Stamp() string {
	sum := sha256.New()
	fmt.Fprintln(sum, r.gitDir, r.folder)
	for _, dir := range slices.Compact([]string{r.gitDir, r.common}) {
		entries, _ := os.ReadDir(dir) // whatever reads the repository reports this
		for _, e := range entries {
			switch name := e.Name(); {
			case strings.HasSuffix(name, "HEAD"), slices.Contains(stateFiles, name):
				writeContents(sum, filepath.Join(dir, name))
			case name == "worktrees":
				heads, _ := fs.Glob(os.DirFS(dir), "worktrees/*/HEAD") // the pattern is valid
				for _, head := range heads {
					writeContents(sum, filepath.Join(dir, head))
				}
			}
		}
	}
	for _, objects := range r.objects.folders {
		// A folder's time changes when a loose object is put there or taken away.
		writeTimes(sum, objects)
		writeTimes(sum, filepath.Join(objects, "pack"))
	}
	return fmt.Sprintf("%x", sum.Sum(nil))
}

// stateFiles are the files and folders of a git directory, besides HEAD and its
// like, that bear on what is read from it.
var stateFiles = []string{"refs", "packed-refs", "shallow", "config", "config.worktree", "info"}

// writeContents goes by content, because a ref has the same size whatever it names.
func writeContents(w io.Writer, place string) {
	_ = filepath.WalkDir(place, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			data, err := os.ReadFile(name)
			fmt.Fprintf(w, "%q %v %d %s", name, err, len(data), data)
		}
		return nil
	})
}

func writeTimes(w io.Writer, dir string) {
	entries, _ := os.ReadDir(dir) // a repository may have no packs
	for _, e := range entries {
		if info, err := e.Info(); err == nil {
			fmt.Fprintln(w, e.Name(), info.Size(), info.ModTime().UnixNano())
		}
	}
}
