package git

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/go-git/go-git/v5/plumbing/format/config"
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
	dir := r.coreSetting("hooksPath")
	if dir == "" {
		return Hooks{filepath.Join(r.common, "hooks"), r.common}
	}
	return Hooks{absolute(top, expandHome(dir)), r.common}
}

// coreSetting returns a setting of the section core, from the last of git's
// files that has it.
func (r *Repo) coreSetting(name string) (value string) {
	files := []string{filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), expandHome("~/.config")), "git", "config"), expandHome("~/.gitconfig")}
	if global := os.Getenv("GIT_CONFIG_GLOBAL"); global != "" {
		files = []string{global}
	}
	if os.Getenv("GIT_CONFIG_NOSYSTEM") == "" {
		value = r.coreSettingIn(cmp.Or(os.Getenv("GIT_CONFIG_SYSTEM"), "/etc/gitconfig"), name, 0)
	}
	for _, file := range append(files, filepath.Join(r.common, "config"), filepath.Join(r.gitDir, "config.worktree")) {
		value = cmp.Or(r.coreSettingIn(file, name, 0), value)
	}
	return value
}

func (r *Repo) coreSettingIn(file, name string, depth int) (value string) {
	data, err := os.ReadFile(file)
	settings := config.New()
	if err != nil || depth > maxIncludes || config.NewDecoder(bytes.NewReader(bytes.TrimPrefix(data, []byte("\uFEFF")))).Decode(settings) != nil {
		return ""
	}
	included := settings.Section("include").OptionAll("path")
	for _, condition := range settings.Section("includeIf").Subsections {
		if r.meets(condition.Name) {
			included = append(included, condition.OptionAll("path")...)
		}
	}
	value = settings.Section("core").Option(name)
	for _, other := range included {
		value = cmp.Or(r.coreSettingIn(absolute(filepath.Dir(file), expandHome(other)), name, depth+1), value)
	}
	return value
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
