// Package setup writes a project's starting files, and installs its hooks.
package setup

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"clearai/ingest"
	"clearai/site/internal/config"
	"clearai/site/internal/safefile"
	"clearai/site/settings"
	"clearai/templates"
)

// Options say which starting files a project gets besides clearai.yaml.
type Options struct {
	// Project is the project's folder; the current one when empty.
	Project string
	// CI is github or gitlab, for a workflow, or empty.
	CI         string
	TruthTable bool
	// Hooks adds a git hook that saves before each commit, and the agents' Stop hook.
	Hooks bool
}

// File is one starting file.
type File struct {
	// Path is absolute.
	Path string
	// Kept says that the project had such a file, which was left as it is.
	Kept bool
	// Extended says that a hook was added to the file that the project had.
	Extended bool
	// Todo is what a person still has to do about it, if anything.
	Todo string
}

// starter is a file that Init writes from templates/init.
type starter struct {
	template string
	// path is where it goes, below root.
	root, path string
	// alike are the names, in lower case, of files beside it that do its job.
	alike []string
	todo  string
}

const gitlabJobs = ".gitlab/clearai.yml"

// Init writes a project's starting files. It changes a file that exists only
// to add a hook. After an error it returns the files that it had dealt with.
func Init(o Options) ([]File, error) {
	project, err := settings.Folder(o.Project)
	if err != nil {
		return nil, err
	}
	o.CI, err = config.Word(o.CI, "github", "gitlab")
	if err != nil {
		return nil, fmt.Errorf("--ci: %w", err)
	}
	repository, below := settings.RepositoryOf(project)
	var hook gitHook
	if o.Hooks {
		hook, err = gitHookOf(repository, below)
		if err != nil {
			return nil, err
		}
	}
	fill := strings.NewReplacer(`"{{title}}"`, strconv.Quote(filepath.Base(project)), `"{{project}}"`, strconv.Quote(below))
	var files []File
	for _, s := range starters(o, project, repository) {
		file, err := s.write(fill)
		if err != nil {
			return files, err
		}
		files = append(files, file)
	}
	if !o.Hooks {
		return files, nil
	}
	installed, err := installHooks(project, hook)
	return append(files, installed...), err
}

func starters(o Options, project, repository string) []starter {
	list := []starter{{template: "clearai.yaml", root: project, path: config.FileName, alike: []string{config.FileName, "clearai.yml"}}}
	if o.TruthTable {
		list = append(list, starter{template: "truth-table.yaml", root: project, path: "truth-table.yaml",
			alike: []string{"truth-table.yaml", "truth-table.yml", "truth-table.json", "truth-table.md"},
			todo:  "replace the example row of truth-table.yaml with the project's promises"})
	}
	const variables = "set the variables CLEARAI_ARCHIVE and CLEARAI_SHA256 to a release archive's address and checksum"
	switch o.CI {
	case "github":
		list = append(list, starter{template: "github.yml", root: repository, path: ".github/workflows/clearai.yml",
			alike: []string{"clearai.yaml"}, todo: variables + `, and choose "GitHub Actions" as the source of Pages`})
	case "gitlab":
		list = append(list, starter{template: "gitlab.yml", root: repository, path: gitlabJobs, todo: variables},
			starter{template: "gitlab-ci.yml", root: repository, path: ".gitlab-ci.yml"})
	}
	return list
}

func (s starter) write(fill *strings.Replacer) (File, error) {
	path := filepath.Join(s.root, filepath.FromSlash(s.path))
	entries, _ := os.ReadDir(filepath.Dir(path)) // creating the file reports any fault
	for _, e := range entries {
		if e.Name() == filepath.Base(path) || slices.Contains(s.alike, strings.ToLower(e.Name())) {
			return s.keep(filepath.Join(filepath.Dir(path), e.Name())), nil
		}
	}
	text, err := fs.ReadFile(templates.FS, "init/"+s.template)
	if err == nil {
		err = createBelow(s.root, filepath.FromSlash(s.path), fill.Replace(string(text)))
	}
	if err != nil {
		return File{}, fmt.Errorf("cannot write %s: %w", path, err)
	}
	return File{Path: path, Todo: s.todo}, nil
}

func (s starter) keep(path string) File {
	file := File{Path: path, Kept: true}
	if s.path == ".gitlab-ci.yml" {
		if text, _ := os.ReadFile(path); !strings.Contains(string(text), gitlabJobs) {
			file.Todo = `add "- local: ` + gitlabJobs + `" under "include:" in .gitlab-ci.yml`
		}
	}
	return file
}

// createBelow writes a new file, whole or not at all, and follows no link out of dir.
func createBelow(dir, path, text string) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	if err := root.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	f, err := root.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = f.WriteString(text)
	if err = errors.Join(err, f.Close()); err != nil {
		return errors.Join(err, root.Remove(path))
	}
	return nil
}

// agentSettings are the files of a project that hold a Stop hook, with what a
// person has to do before it runs.
var agentSettings = []struct{ path, todo string }{
	{".claude/settings.json", "for DSH, mount @deepseek-ai/dsh-hooks-claude-code with .claude/settings.json as its configPath"},
	{".codex/hooks.json", "in Codex, trust the new hook when it asks"},
}

// gitHookOf says where the git hook of a project goes, given the top of its work tree and its path from there.
func gitHookOf(top, project string) (gitHook, error) {
	place, err := ingest.GitHooks(top)
	if err != nil {
		return gitHook{}, fmt.Errorf("--hooks: %w", err)
	}
	hook := gitHook{Dir: place.Dir, Project: project}
	_, inWorkTree := safefile.Inside(top, place.Dir)
	_, inRepository := safefile.Inside(place.Common, place.Dir)
	if !inWorkTree && !inRepository {
		hook.OnlyFor = place.Common
	}
	return hook, nil
}

// installHooks installs each hook that it can, and reports those that it cannot.
func installHooks(project string, git gitHook) (files []File, faults error) {
	report := func(path, todo string, done outcome, err error) {
		switch {
		case err != nil:
			faults = errors.Join(faults, fmt.Errorf("cannot add the hook to %s: %w", path, err))
		case done == unchanged:
			files = append(files, File{Path: path, Kept: true})
		default:
			files = append(files, File{Path: path, Extended: done == extended, Todo: todo})
		}
	}
	path, done, err := git.install()
	report(path, "each commit now takes in redacted sessions; see them first with clearai save --dry-run", done, err)
	for _, settings := range agentSettings {
		done, err := installStopHook(project, settings.path)
		report(filepath.Join(project, settings.path), settings.todo, done, err)
	}
	return files, faults
}
