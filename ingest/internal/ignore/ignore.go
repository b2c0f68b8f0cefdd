// Package ignore applies the rules of .gitignore files.
package ignore

import (
	"path"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"

	"clearai/ingest/plaintext"
)

// Rules says which paths of a project are ignored. It reads each folder's
// .gitignore when it is first needed, and is not safe for concurrent use.
type Rules struct {
	// Read returns a file of the project, or nil.
	Read func(name string) []byte
	// Folder leads from the top of the repository to the project.
	Folder []string
	// Inherited are the patterns of the files outside the project.
	Inherited []gitignore.Pattern

	byFolder map[string][]gitignore.Pattern
}

// Parse reads a file of patterns that holds for a folder of the repository.
func Parse(file []byte, folder []string) []gitignore.Pattern {
	var patterns []gitignore.Pattern
	for line := range strings.Lines(string(plaintext.Decode(file))) {
		line = strings.TrimRight(line, "\r\n")
		if strings.TrimSpace(line) != "" && line[0] != '#' {
			patterns = append(patterns, gitignore.ParsePattern(line, folder))
		}
	}
	return patterns
}

// Match reports whether the rules ignore a path whose folder they do not ignore.
func (r *Rules) Match(name string, isFolder bool) bool {
	parts := strings.Split(name, "/")
	return gitignore.NewMatcher(r.patternsIn(parts[:len(parts)-1])).Match(slices.Concat(r.Folder, parts), isFolder)
}

// Cover reports whether the rules ignore a file or any folder above it. No rule
// brings back what lies in an ignored folder.
func (r *Rules) Cover(file string) bool {
	for i, c := range file {
		if c == '/' && r.Match(file[:i], true) {
			return true
		}
	}
	return r.Match(file, false)
}

func (r *Rules) patternsIn(folder []string) []gitignore.Pattern {
	name := path.Join(folder...)
	if patterns, known := r.byFolder[name]; known {
		return patterns
	}
	inherited := r.Inherited
	if len(folder) > 0 {
		inherited = r.patternsIn(folder[:len(folder)-1])
	}
	if r.byFolder == nil {
		r.byFolder = map[string][]gitignore.Pattern{}
	}
	r.byFolder[name] = slices.Concat(inherited, Parse(r.Read(path.Join(name, ".gitignore")), slices.Concat(r.Folder, folder)))
	return r.byFolder[name]
}
