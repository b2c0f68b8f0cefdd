package linematch

import (
	"path"
	"strings"

	"clearai/fold/internal/sourcepath"
)

// WorldlineDir is the folder in which ClearAI checks out its worldlines.
const WorldlineDir = "clear/worldlines/"

// maxBelow is how many folders below the project a session may have run.
const maxBelow = 12

// placeSteps gives each change its path from the project's top.
func placeSteps(sessions []*Session, known map[string]bool) {
	byDir := map[string][]*Step{}
	for _, s := range sessions {
		for i := range s.Steps {
			if step := &s.Steps[i]; step.Change != nil {
				dir := strings.ReplaceAll(step.Log.Header.Dir, `\`, "/")
				byDir[dir] = append(byDir[dir], step)
			}
		}
	}
	for dir, steps := range byDir {
		edited := map[string]bool{}
		for _, step := range steps {
			edited[step.Change.Path] = true
		}
		below := folderOf(dir, edited, known)
		for _, step := range steps {
			step.Path = fromTop(dir, below, step.Change.Path)
		}
	}
}

// folderOf returns the part of a session's directory that lies below the
// project's top. Logs come from other machines and moved folders, so it is the
// tail under which most of the edited paths are known; of equals, the longest.
func folderOf(dir string, edited, known map[string]bool) string {
	if i := strings.LastIndex(dir, "/"+WorldlineDir); i >= 0 {
		return dir[i+1:]
	}
	parts := strings.Split(strings.Trim(dir, "/"), "/")
	best, most := "", 1
	for n := range min(len(parts), maxBelow) {
		below := path.Join(parts[len(parts)-n:]...)
		votes := 0
		for p := range edited {
			if known[fromTop(dir, below, p)] {
				votes++
			}
		}
		if votes >= most {
			best, most = below, votes
		}
	}
	return best
}

// fromTop returns a call's path as seen from the project's top, given that
// the session's directory lies at below.
func fromTop(dir, below, p string) string {
	if inside, ok := strings.CutPrefix(p, strings.TrimSuffix(dir, below)); ok && below != "" {
		return inside
	}
	if sourcepath.IsOutside(p) && !strings.HasPrefix(p, "../") {
		return p
	}
	return path.Join(below, p)
}
