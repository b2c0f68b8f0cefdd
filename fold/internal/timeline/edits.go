package timeline

import (
	"cmp"
	"path"
	"slices"
	"sort"
	"strings"

	"clearai/fold/internal/session"
	"clearai/fold/internal/work"
	"clearai/fold/ledger"
)

const (
	maxCalls     = 20 // the latest that are listed for one file of a commit
	worldlineDir = "clear/worldlines/"
	maxBelow     = 12 // how many folders below the project a session may have run
)

// edit is one call's change to one file.
type edit struct {
	log *work.Log
	at  ledger.Ref
}

// tieEdits gives each changed file the calls that wrote to it after the commit
// that last changed it. It is a guess from paths and times: a person may have
// changed the file too.
func tieEdits(w *work.Workspace, sessions map[string]*ledger.Session, commits []ledger.Commit, branches map[string]string) {
	if len(commits) == 0 {
		return
	}
	edits := editsByPath(w, commits)
	taken := map[[2]string]int{} // by repository and path
	for i := range commits {
		c := &commits[i]
		if len(c.Parents) > 1 {
			continue // a merge repeats the changes of its branch
		}
		var last edit
		for j := range c.Files {
			file, branch := c.Files[j].Path, branches[c.Hash]
			if branch != "" {
				file = worldlineDir + branch + "/" + file
			}
			key := [2]string{c.Repo, file}
			open := edits[file][taken[key]:]
			open = open[:sort.Search(len(open), func(n int) bool { return open[n].at.Time > cutoff(c) })]
			if !c.Aside || branch != "" { // the commit that replaced an amended one has its edits too
				taken[key] += len(open)
			}
			for _, e := range open[max(0, len(open)-maxCalls):] {
				c.Files[j].Calls = append(c.Files[j].Calls, e.at)
				if e.at.Time >= last.at.Time {
					last = e
				}
			}
		}
		if c.At.Source == "" && last.log != nil {
			c.At, c.Session, c.Inferred = last.at, last.at.Session, true
			if turn := session.TurnOf(sessions[last.log.Key], last.at.Line); turn != nil {
				c.Turn, c.Task = turn.Number, turn.Task
			}
		}
	}
}

// cutoff is the last moment at which an edit can have gone into a commit. Git
// keeps whole seconds; the record of the commit, if there is one, is finer.
func cutoff(c *ledger.Commit) int64 {
	if !c.Inferred && c.At.Time >= c.Time {
		return min(c.At.Time, c.Time+999)
	}
	return c.Time + 999
}

// editsByPath lists, in order of time, the edits of each path from the project's top.
func editsByPath(w *work.Workspace, commits []ledger.Commit) map[string][]edit {
	byDir := map[string]map[string][]edit{}
	for _, l := range w.Logs {
		dir, calls := strings.ReplaceAll(l.Header.Dir, `\`, "/"), session.Of(l).Calls
		if byDir[dir] == nil {
			byDir[dir] = map[string][]edit{}
		}
		for i := range calls {
			if c := &calls[i]; c.Own(l) && c.Pos.Time != 0 {
				for _, p := range c.Changes() {
					byDir[dir][p] = append(byDir[dir][p], edit{l, l.Ref(c.Pos)})
				}
			}
		}
	}
	committed := map[string]bool{}
	for _, c := range commits {
		for _, f := range c.Files {
			committed[f.Path] = true
		}
	}
	edits := map[string][]edit{}
	for dir, byPath := range byDir {
		below := folderOf(dir, byPath, committed)
		for p, list := range byPath {
			p = fromTop(dir, below, p)
			edits[p] = append(edits[p], list...)
		}
	}
	for _, list := range edits {
		slices.SortFunc(list, func(a, b edit) int {
			return cmp.Or(cmp.Compare(a.at.Time, b.at.Time), cmp.Compare(a.at.Session, b.at.Session), cmp.Compare(a.at.Line, b.at.Line))
		})
	}
	return edits
}

// folderOf returns the part of a session's directory that lies below the
// project's top. Logs come from other machines and moved folders, so it is the
// tail under which most of the edited paths were committed; of equals, the longest.
func folderOf(dir string, edited map[string][]edit, committed map[string]bool) string {
	if i := strings.LastIndex(dir, "/"+worldlineDir); i >= 0 {
		return dir[i+1:]
	}
	parts := strings.Split(strings.Trim(dir, "/"), "/")
	best, most := "", 1
	for n := range min(len(parts), maxBelow) {
		below, votes := path.Join(parts[len(parts)-n:]...), 0
		for p := range edited {
			if committed[fromTop(dir, below, p)] {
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
	if session.Outside(p) && !strings.HasPrefix(p, "../") {
		return p
	}
	return path.Join(below, p)
}
