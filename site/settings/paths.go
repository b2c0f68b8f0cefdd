package settings

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"clearai/site/internal/savedfolder"
	"clearai/site/internal/withhold"
)

// Folder returns the absolute path of the folder that a command runs in.
func Folder(typed string) (string, error) {
	dir, err := filepath.Abs(typed)
	if err != nil {
		return "", err
	}
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return "", fmt.Errorf("the project %s is not a folder", dir)
	}
	return dir, nil
}

// RepositoryOf returns the top of the git work tree that holds the project,
// the only place where a workflow counts, and the project's path from there.
func RepositoryOf(project string) (top, below string) {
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

// Abs resolves a path against the project.
func (s *Settings) Abs(path string) string { return resolve(s.Project, path) }

// Typed resolves a path from the command line, unless it is empty.
func (s *Settings) Typed(path string) string {
	if path == "" {
		return ""
	}
	return resolve(s.Start, path)
}

func resolve(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

// typedInputs resolves typed paths, and leaves "-" for standard input as it is.
func (s *Settings) typedInputs(paths []string) []string {
	paths = slices.Clone(paths)
	for i, p := range paths {
		if p != "-" {
			paths[i] = s.Typed(p)
		}
	}
	return paths
}

// OriginalPaths returns the PATHs without .clearai/, which a save adds to them once it exists.
func (s *Settings) OriginalPaths() []string {
	return slices.DeleteFunc(slices.Clone(s.Paths), func(p string) bool { return p == s.Abs(savedfolder.Name) })
}

// IsReadableOnce reports whether a path is standard input or a pipe.
func IsReadableOnce(path string) bool {
	info, err := os.Stat(path)
	return path == "-" || err == nil && !info.IsDir() && !info.Mode().IsRegular()
}

// ExcludesPath reports whether a pattern matches the file or a folder above
// it. Patterns match from any folder down, since logs write one file's path in
// many ways.
func (s *Settings) ExcludesPath(file string) bool {
	file = strings.TrimLeft(strings.ReplaceAll(file, `\`, "/"), "/")
	return slices.ContainsFunc(s.ExcludePaths, func(pattern string) bool {
		pattern = "**/" + strings.Trim(path.Clean(pattern), "/")
		return doublestar.MatchUnvalidated(pattern, file) || doublestar.MatchUnvalidated(pattern+"/**", file)
	})
}

// Withholds reports whether a file's content is never shown.
func (s *Settings) Withholds(file string) bool {
	return withhold.HoldsSecrets(file) || s.ExcludesPath(file)
}
