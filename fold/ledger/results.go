package ledger

import (
	"slices"

	"clearai/ingest/event"
	"clearai/ingest/projectinfo"
)

// Results are what one file given with --results says of the checked-out tree.
type Results struct {
	Source string `json:"source"`
	Format string `json:"format"`
	// Outcome is failed if a test failed, passed if one passed, and unknown if
	// all were skipped.
	Outcome string `json:"outcome"`
	Passed  int    `json:"passed"`
	Failed  int    `json:"failed"`
	Skipped int    `json:"skipped"`
	Tests   []Test `json:"tests"`
}

// Test is one test of a results file, with its outcome.
type Test = event.Test

// ManualRun is a command that a person ran with `clearai run`.
type ManualRun struct {
	Key string `json:"key"`
	Run Run    `json:"run"`
	// By is the git user name of the person, and System the machine's kind,
	// such as linux/amd64.
	By     string `json:"by,omitempty"`
	System string `json:"system"`
	// Dir is the folder that it ran in, from the project; "." at its top.
	Dir    string `json:"dir"`
	Branch string `json:"branch,omitempty"`
	Commit string `json:"commit,omitempty"`
	// Current says that no source file was added, changed or deleted since.
	Current bool `json:"current"`
	// Changed names the first ten source files that it did not see as they are now.
	Changed []string `json:"changed,omitempty"`

	// Then is the state of the files when it began, and Now their present state.
	Then projectinfo.FileStates           `json:"-"`
	Now  map[string]projectinfo.FileState `json:"-"`
}

// Saw reports whether the run saw a file as it is now. The path is from the
// project. It is false for a file that is gone, or that git ignores.
func (r *ManualRun) Saw(path string) bool {
	state, exists := r.Now[path]
	return exists && r.Then.Has(state)
}

// Lacked reports whether the run saw no file at a path.
func (r *ManualRun) Lacked(path string) bool { return !r.Then.HasPath(path) }

// Unseen lists the present files that the run did not see as they are now.
func (r *ManualRun) Unseen() []string {
	var paths []string
	for path, state := range r.Now {
		if !r.Then.Has(state) {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return paths
}
