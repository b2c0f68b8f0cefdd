package site

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"clearai/site/internal/config"
	"clearai/site/internal/hooks"
	"clearai/templates"
)

// InitOptions say which starting files a project gets besides clearai.yaml.
type InitOptions struct {
	// Project is the project's folder; the current one when empty.
	Project string
	// CI is github or gitlab, for a workflow, or empty.
	CI         string
	TruthTable bool
	// Hooks adds a git hook that saves before each commit, and the agents' Stop hook.
	Hooks bool
}

// InitFile is one starting file.
type InitFile struct {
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
func Init(o InitOptions) ([]InitFile, error) {
	project, err := filepath.Abs(o.Project)
	if err != nil {
		return nil, err
	}
	if info, err := os.Stat(project); err != nil || !info.IsDir() {
		return nil, fmt.Errorf("the project %s is not a folder", project)
	}
	if o.CI, err = config.Word(o.CI, "github", "gitlab"); err != nil {
		return nil, fmt.Errorf("--ci: %w", err)
	}
	repository, below := repositoryOf(project)
	var gitHook hooks.Git
	if o.Hooks {
		if gitHook, err = gitHookOf(repository, below); err != nil {
			return nil, err
		}
	}
	fill := strings.NewReplacer(`"{{title}}"`, strconv.Quote(filepath.Base(project)), `"{{project}}"`, strconv.Quote(below))
	var files []InitFile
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
	installed, err := installHooks(project, gitHook)
	return append(files, installed...), err
}

func starters(o InitOptions, project, repository string) []starter {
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

// repositoryOf returns the top of the git work tree that holds the project,
// the only place where a workflow counts, and the project's path from there.
func repositoryOf(project string) (top, below string) {
	below = "."
	for dir := project; ; dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return dir, filepath.ToSlash(below)
		}
		if dir == filepath.Dir(dir) {
			return project, "."
		}
		below = filepath.Join(filepath.Base(dir), below)
	}
}

func (s starter) write(fill *strings.Replacer) (InitFile, error) {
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
		return InitFile{}, fmt.Errorf("cannot write %s: %w", path, err)
	}
	return InitFile{Path: path, Todo: s.todo}, nil
}

func (s starter) keep(path string) InitFile {
	file := InitFile{Path: path, Kept: true}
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
