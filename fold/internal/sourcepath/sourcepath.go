// Package sourcepath holds the one list of the paths that are not source. A
// change to any other path outdates the checks before it.
package sourcepath

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"clearai/ingest/filetype"
)

// A group lists paths by their extension, by a folder that they are or lie in,
// or by how their name begins. All are in lower case.
type group struct {
	extensions        filetype.Kind
	folders, prefixes []string
}

var (
	prose  = group{extensions: filetype.Prose}
	images = group{extensions: filetype.Image}
	logs   = group{
		extensions: filetype.Log,
		folders:    []string{".clearai"},
	}
	temporary = group{
		extensions: filetype.Temporary,
		folders: []string{"tmp", "temp", ".tmp", "scratch", ".scratch", "scratchpad", ".git", ".cache", "node_modules", "__pycache__",
			".venv", ".next", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".turbo", "dist", "clearai-site"},
		prefixes: []string{"tmp_", "tmp-", "tmp.", "scratch_", "scratch-", "scratch."},
	}

	// proseNames are the documents that often have no extension.
	proseNames = []string{"readme", "license", "licence", "copying", "notice", "authors", "contributors", "changelog", "changes", "news", "todo"}
	// buildTexts are parts of the names of the .txt files that builds read.
	buildTexts = []string{"cmakelists", "requirements", "constraints"}
)

// holds reports whether the group lists a path that is in lower case.
func (g group) holds(p string) bool {
	name := strings.TrimLeft(path.Base(p), "._")
	if g.extensions.Has(p) || slices.ContainsFunc(g.prefixes, func(s string) bool { return strings.HasPrefix(name, s) }) {
		return true
	}
	for part := range strings.SplitSeq(p, "/") {
		if slices.Contains(g.folders, part) {
			return true
		}
	}
	return false
}

// Is reports whether a path is source. The path has forward slashes, and is
// relative to the top of its worktree if it lies in one. The patterns in more
// are the project's own additions to the list.
func Is(p string, more []string) bool {
	lower := strings.ToLower(p)
	if IsOutside(p) || IsProse(p) || images.holds(lower) || isLog(lower) || temporary.holds(lower) {
		return false
	}
	return !slices.ContainsFunc(more, func(pattern string) bool { return matches(pattern, p) })
}

// isLog reports whether a path is a log, or a record that an agent's plugin keeps.
func isLog(p string) bool {
	isData := filetype.Records.Has(p)
	isOfClearAI := strings.HasPrefix(p, "clear/") && !strings.HasPrefix(p, "clear/worldlines/")
	return logs.holds(p) || isData && (strings.HasPrefix(p, "logs/") || isOfClearAI)
}

// matches reads a pattern as .gitignore does: one without a slash matches at
// any depth, and a folder matches all that is in it.
func matches(pattern, p string) bool {
	pattern = strings.TrimSuffix(strings.ReplaceAll(pattern, `\`, "/"), "/")
	if !strings.Contains(pattern, "/") {
		pattern = "**/" + pattern
	}
	pattern = strings.TrimPrefix(strings.TrimPrefix(pattern, "./"), "/")
	return doublestar.MatchUnvalidated(pattern, p) || doublestar.MatchUnvalidated(pattern+"/**", p)
}

// IsProse reports whether a path names a document for people.
func IsProse(p string) bool {
	p = strings.ToLower(p)
	if path.Ext(p) == ".txt" && slices.ContainsFunc(buildTexts, func(part string) bool { return strings.Contains(p, part) }) {
		return false
	}
	return prose.holds(p) || slices.Contains(proseNames, path.Base(p))
}

// IsTemporary reports whether a path names a temporary or a generated file.
func IsTemporary(p string) bool {
	return temporary.holds(strings.ToLower(p)) || strings.HasPrefix(p, "/var/folders/")
}

// IsOutside reports whether a path lies outside the folder that paths are relative to.
func IsOutside(p string) bool {
	hasDrive := len(p) >= 2 && p[1] == ':'
	return p == "" || hasDrive || strings.ContainsRune("/~$%", rune(p[0])) || p == ".." || strings.HasPrefix(p, "../")
}

// IsReport reports whether a file to which a program's output was sent is a log
// of that program, and not generated source.
func IsReport(p string) bool {
	return path.Ext(p) == "" || filetype.Report.Has(p)
}

// IsBuilt reports whether what a command removes looks like a product of a
// build: one of the usual folders, or a program, which has no extension.
func IsBuilt(p string, isFolder bool) bool {
	name := path.Base(p)
	if isFolder && slices.Contains([]string{"build", "bin", "obj", "out", "target", "coverage", "htmlcov", "venv"}, name) {
		return true
	}
	return filetype.Built.Has(name) || !isFolder && path.Ext(name) == "" && name == strings.ToLower(name)
}
