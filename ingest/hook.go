package ingest

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"clearai/ingest/internal/git"
)

// GitHooks returns where git looks for the hooks of the work tree whose top is given.
func GitHooks(top string) (git.Hooks, error) {
	repo, err := git.Open(top)
	if err != nil {
		return git.Hooks{}, err
	}
	return repo.Hooks(top), nil
}

// SubagentLogs returns the places that hold the logs of the sub-agents which a
// log started, by their ids. It opens no other session's log.
func SubagentLogs(o Options, log string, ids []string) (places []string) {
	// Claude Code keeps them in a folder of the session's. Older versions put
	// each beside the log, and named it as its id starts.
	if folder := filepath.Join(strings.TrimSuffix(log, ".jsonl"), "subagents"); isThere(folder) {
		return []string{folder}
	}
	for _, id := range ids {
		name, _, isClaudes := strings.Cut(id, "@")
		if !isClaudes {
			places = append(places, LogOf(o, id))
		} else if beside := filepath.Join(filepath.Dir(log), filepath.Base(name)+".jsonl"); isThere(beside) {
			places = append(places, beside)
		}
	}
	return slices.DeleteFunc(places, func(place string) bool { return place == "" })
}

// LogOf finds a session's log in the agents' homes by the names of files alone.
// It returns a file or a folder, or "".
func LogOf(o Options, id string) string {
	if id == "" || id != filepath.Base(id) || !filepath.IsLocal(id) {
		return ""
	}
	d := &discovery{Options: o}
	d.locateHomes()
	for _, h := range d.homes {
		find := findByDate
		if h.ByProject {
			find = findByProject
		}
		if place := find(h.dir, id); place != "" {
			return place
		}
	}
	return ""
}

// findByProject looks in each project's folder for a file or a folder that is named after the session.
func findByProject(dir, id string) string {
	projects, _ := os.ReadDir(dir) // most machines have only one agent
	for _, project := range projects {
		for _, name := range []string{id + ".jsonl", id} {
			if place := filepath.Join(dir, project.Name(), name); isThere(place) {
				return place
			}
		}
	}
	return ""
}

// findByDate looks, from the latest day back, for a file whose name ends in the session's id.
func findByDate(dir, id string) string {
	entries, _ := os.ReadDir(dir) // most machines have only one agent
	for _, entry := range slices.Backward(entries) {
		place := filepath.Join(dir, entry.Name())
		if entry.IsDir() {
			place = findByDate(place, id)
		} else if !strings.Contains(entry.Name(), id+".jsonl") {
			continue
		}
		if place != "" {
			return place
		}
	}
	return ""
}

func isThere(place string) bool {
	_, err := os.Stat(place)
	return err == nil
}
