package ingest

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"clearai/ingest/event"
	"clearai/ingest/internal/clearfolder"
	"clearai/ingest/internal/workdir"
	"clearai/ingest/plaintext"
)

// recordedDirs gives the directory that each source counts as recorded in. A
// sub-agent has its parent's, since it may have run in a working copy elsewhere.
func recordedDirs(sources []*Source) map[*Source]string {
	dirs := make(map[*Source]string, len(sources))
	for s, leader := range leaders(sources) {
		dirs[s] = leader.Header.Dir
	}
	return dirs
}

// leaders gives for a sub-agent the session at the top of those that it worked
// for, and for any other source itself.
func leaders(sources []*Source) map[*Source]*Source {
	type identity struct{ agent, id string }
	logs := map[identity][]*Source{}
	for _, s := range sources {
		if s.Header.ID != "" {
			key := identity{s.Header.Agent, s.Header.ID}
			logs[key] = append(logs[key], s)
		}
	}
	const deepest = 32 // parents may form a ring
	leader := make(map[*Source]*Source, len(sources))
	for _, s := range sources {
		top := s
		for range deepest {
			parents := logs[identity{top.Header.Agent, top.Header.Parent}]
			if top.Header.Origin != "subagent" || !oneDir(parents) {
				break
			}
			top = parents[0]
		}
		leader[s] = top
	}
	return leader
}

// oneDir reports whether the logs of a session agree on its directory.
func oneDir(logs []*Source) bool {
	return len(logs) > 0 && logs[0].Header.Dir != "" &&
		!slices.ContainsFunc(logs, func(s *Source) bool { return s.Header.Dir != logs[0].Header.Dir })
}

// groups is a union-find structure over names.
type groups map[string]string

func (g groups) find(name string) string {
	parent, ok := g[name]
	if !ok {
		return name
	}
	g[name] = g.find(parent)
	return g[name]
}

// join merges two groups under the lesser name, so that order does not matter.
func (g groups) join(a, b string) {
	a, b = g.find(a), g.find(b)
	if a != b {
		g[max(a, b)] = min(a, b)
	}
}

// What a group can be named by, from the most to the least stable: the least
// name of a group gives its workspace. A source always has one before byFolder.
const (
	byProject = "0"
	byDir     = "1 "
	byID      = "2 "
	byName    = "3 "
	byFolder  = "4 "
)

// assignWorkspaces decides which sources may join.
func (d *discovery) assignWorkspaces() {
	dirs := recordedDirs(d.found.Sources)
	hosts := map[string]bool{} // the folders that hold a clear/
	for _, s := range d.found.Sources {
		if s.Header.Content == event.ContentWorkspace {
			hosts[s.folder] = true
		}
	}
	g, recorded := groups{}, map[string]bool{}
	for _, s := range d.found.Sources {
		self := byName + s.Name
		if s.Skipped != "" {
			continue
		}
		switch {
		case s.Workspace == event.ProjectWorkspace || d.belongs(s, dirs[s]):
			g.join(self, byProject)
		case dirs[s] != "":
			g.join(self, byDir+workdir.Key(dirs[s]))
			recorded[workdir.Key(dirs[s])] = true
		case s.Header.Content == event.ContentSession:
			g.join(self, byID+s.Header.ID)
		}
		if hosts[s.folder] || s.Header.Content != event.ContentSession || isSavedFile(s.Name) {
			g.join(self, byFolder+s.folder)
		}
	}
	for dir := range recorded {
		// The project's own sessions have joined it already.
		if folder := nearest(hosts, dir); folder != "" && folder != d.project {
			g.join(byFolder+folder, byDir+dir)
		}
	}
	d.joinAuthors(g)
	d.joinOtherProjects(g)
	for _, s := range d.found.Sources {
		s.Workspace = cmp.Or(s.Workspace, workspaceOf(g.find(byName+s.Name)))
	}
}

// joinAuthors joins a clear/ to the sessions that its facts name, if their logs
// are kept below its folder: a workspace that was handed over with its logs.
func (d *discovery) joinAuthors(g groups) {
	for _, s := range d.found.Sources {
		files, ok := s.content.(clearFiles)
		if !ok || s.Skipped != "" {
			continue
		}
		authors := sync.OnceValue(func() map[string]bool { return clearfolder.Sessions(files.dir) })
		for _, log := range d.found.Sources {
			if log.Skipped != "" || log.Header.ID == "" || g.find(byName+log.Name) == g.find(byName+s.Name) {
				continue
			}
			if _, inside := below(s.folder, log.folder); inside && authors()[log.Header.ID] {
				g.join(byName+log.Name, byName+s.Name)
			}
		}
	}
}

// nearest returns the deepest of the folders that a recorded directory lies in.
func nearest(folders map[string]bool, dir string) string {
	best := ""
	for folder := range folders {
		if _, ok := workdir.Within(folder, dir); ok && len(folder) > len(best) {
			best = folder
		}
	}
	return best
}

// joinOtherProjects makes one workspace of each path that is a folder with
// settings of its own, as it would be if clearai ran there.
func (d *discovery) joinOtherProjects(g groups) {
	for _, dir := range d.Paths {
		if _, err := os.Stat(filepath.Join(dir, settingsFile)); err != nil {
			continue
		}
		dir = resolve(dir)
		if dir == d.project {
			continue
		}
		for _, s := range d.found.Sources {
			if _, inside := below(dir, s.folder); inside && s.Skipped == "" && g.find(byName+s.Name) != byProject {
				g.join(byName+s.Name, byFolder+dir)
			}
		}
	}
}

func workspaceOf(group string) string {
	if group == byProject {
		return event.ProjectWorkspace
	}
	return plaintext.SHA256([]byte(group))[:12]
}

func isSavedFile(name string) bool { return slices.Contains(strings.Split(name, "/"), savedFolder) }

// belongs reports whether a source that was given by its path is the project's.
func (d *discovery) belongs(s *Source, dir string) bool {
	folder, inside := below(d.project, s.folder)
	if inside && d.scope.isNested(d.project, folder) {
		return false
	}
	if _, ok := d.scope.find(dir); ok {
		return d.scope.has(dir)
	}
	switch {
	case !inside:
		return false
	case s.Header.Content == event.ContentTable:
		return folder == "." || !slices.ContainsFunc(strings.Split(folder, "/"), func(name string) bool { return !isOwnFolder(name) })
	case s.Header.Content == event.ContentSession:
		return folder == "." && isSavedFile(path.Dir(s.Name))
	}
	return folder == "."
}
