package git

import (
	"os"
	"path/filepath"
)

// Folder returns the project's path from the top of its worktree, with forward
// slashes; "" at the top.
func (r *Repo) Folder() string { return r.folder }

// Worktrees returns the top of every worktree that the repository knows of,
// even one whose folder was deleted.
func (r *Repo) Worktrees() []string {
	var tops []string
	if filepath.Base(r.common) == ".git" { // a bare repository has no worktree of its own
		tops = append(tops, filepath.Dir(r.common))
	}
	linked := filepath.Join(r.common, "worktrees")
	entries, _ := os.ReadDir(linked) // most repositories have none
	for _, e := range entries {
		if dotGit := pointedTo(filepath.Join(linked, e.Name(), "gitdir"), ""); dotGit != "" {
			tops = append(tops, filepath.Dir(dotGit))
		}
	}
	return tops
}
