package git

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/go-git/go-git/v5/plumbing/format/config"

	"clearai/ingest/plaintext"
)

// maxIncludes bounds how deeply settings files include each other, as git does.
const maxIncludes = 10

// Hooks says where git looks for a repository's hooks.
type Hooks struct {
	Dir string
	// Common is the git directory that the repository's worktrees share.
	Common string
}

// Hooks returns the place of the hooks for the work tree whose top is given.
func (r *Repo) Hooks(top string) Hooks {
	dir := setting(r, "core", "hooksPath")
	if dir == "" {
		return Hooks{filepath.Join(r.common, "hooks"), r.common}
	}
	return Hooks{absolute(top, expandHome(dir)), r.common}
}

// UserName returns the name under which this person's commits to the project
// are published, or "".
func UserName(project string) string {
	repo, _ := Open(project) // outside a repository, the person's own settings still hold
	return strings.TrimSpace(cmp.Or(os.Getenv("GIT_AUTHOR_NAME"), setting(repo, "user", "name")))
}

// personalFile returns the path of a file in the person's own folder of git settings.
func personalFile(name string) string {
	return filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), expandHome("~/.config")), "git", name)
}

// setting returns the value that the last of git's files gives to a name. The repository may be nil.
func setting(r *Repo, section, name string) string {
	return settingsOf(r).Section(section).Option(name)
}

// settingsOf reads all of git's files of settings, in git's order.
func settingsOf(r *Repo) *config.Config {
	files := []string{personalFile("config"), expandHome("~/.gitconfig")}
	if global := os.Getenv("GIT_CONFIG_GLOBAL"); global != "" {
		files = []string{global}
	}
	if os.Getenv("GIT_CONFIG_NOSYSTEM") == "" {
		files = slices.Insert(files, 0, cmp.Or(os.Getenv("GIT_CONFIG_SYSTEM"), "/etc/gitconfig"))
	}
	if r != nil {
		files = append(files, filepath.Join(r.common, "config"), filepath.Join(r.gitDir, "config.worktree"))
	}
	all := config.New()
	for _, file := range files {
		addSettings(all, r, file, 0)
	}
	return all
}

// addSettings adds the settings of a file, and then of those that it includes.
func addSettings(all *config.Config, r *Repo, file string, depth int) {
	data, err := os.ReadFile(file)
	if err != nil || depth > maxIncludes {
		return
	}
	all.RemoveSection("include").RemoveSection("includeIf") // those of the files before this one
	if config.NewDecoder(bytes.NewReader(plaintext.Decode(data))).Decode(all) != nil {
		return
	}
	included := all.Section("include").OptionAll("path")
	for _, condition := range all.Section("includeIf").Subsections {
		if r != nil && r.meets(condition.Name) {
			included = append(included, condition.OptionAll("path")...)
		}
	}
	for _, other := range included {
		addSettings(all, r, absolute(filepath.Dir(file), expandHome(other)), depth+1)
	}
}

// meets reports whether the repository is one that "gitdir:PATTERN" names.
func (r *Repo) meets(condition string) bool {
	pattern, ok := strings.CutPrefix(condition, "gitdir:")
	if strings.HasSuffix(pattern, "/") {
		pattern += "**"
	}
	pattern = "**/" + strings.TrimPrefix(filepath.ToSlash(expandHome(pattern)), "/")
	return ok && doublestar.MatchUnvalidated(pattern, strings.TrimPrefix(filepath.ToSlash(r.gitDir), "/"))
}

func expandHome(name string) string {
	rest, ok := strings.CutPrefix(name, "~/")
	if !ok {
		return name
	}
	home, _ := os.UserHomeDir() // without one, the file is not found
	return filepath.Join(home, rest)
}
