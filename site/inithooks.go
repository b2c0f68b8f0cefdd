package site

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"clearai/ingest"
	"clearai/site/internal/hooks"
)

// agentSettings are the files of a project that hold a Stop hook, with what a
// person has to do before it runs.
var agentSettings = []struct{ path, todo string }{
	{".claude/settings.json", "for DSH, mount @deepseek-ai/dsh-hooks-claude-code with .claude/settings.json as its configPath"},
	{".codex/hooks.json", "in Codex, trust the new hook when it asks"},
}

// gitHookOf says where the git hook of a project goes, given the top of its work tree and its path from there.
func gitHookOf(top, project string) (hooks.Git, error) {
	place, err := ingest.GitHooks(top)
	if err != nil {
		return hooks.Git{}, fmt.Errorf("--hooks: %w", err)
	}
	hook := hooks.Git{Dir: place.Dir, Project: project}
	isIn := func(dir string) bool {
		return strings.HasPrefix(place.Dir+string(filepath.Separator), dir+string(filepath.Separator))
	}
	if !isIn(top) && !isIn(place.Common) {
		hook.OnlyFor = place.Common
	}
	return hook, nil
}

// installHooks installs each hook that it can, and reports those that it cannot.
func installHooks(project string, git hooks.Git) (files []InitFile, faults error) {
	report := func(path, todo string, outcome hooks.Outcome, err error) {
		switch {
		case err != nil:
			faults = errors.Join(faults, fmt.Errorf("cannot add the hook to %s: %w", path, err))
		case outcome == hooks.Unchanged:
			files = append(files, InitFile{Path: path, Kept: true})
		default:
			files = append(files, InitFile{Path: path, Extended: outcome == hooks.Extended, Todo: todo})
		}
	}
	path, outcome, err := git.Install()
	report(path, "each commit now takes in redacted sessions; see them first with clearai save --dry-run", outcome, err)
	for _, settings := range agentSettings {
		outcome, err := hooks.InstallStop(project, settings.path)
		report(filepath.Join(project, settings.path), settings.todo, outcome, err)
	}
	return files, faults
}
