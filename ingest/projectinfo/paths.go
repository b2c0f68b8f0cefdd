package projectinfo

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// PathIndex finds files by their path, their folder or a pattern. The zero value is empty.
type PathIndex struct {
	names  []string            // of the files and their folders
	byTail map[string][]string // the names, by their last part and by their last two
	below  map[string][]string // the files at or under each name
}

// Add adds a file, unless it is there already.
func (x *PathIndex) Add(file string) {
	if x.below == nil {
		x.below, x.byTail = map[string][]string{}, map[string][]string{}
	}
	if slices.Contains(x.below[file], file) {
		return
	}
	for name := file; name != "." && name != "/"; name = path.Dir(name) {
		if x.below[name] == nil {
			x.names = append(x.names, name)
			for _, tail := range tails(name) {
				x.byTail[tail] = append(x.byTail[tail], name)
			}
		}
		x.below[name] = append(x.below[name], file)
	}
}

func tails(name string) []string {
	dir, base := path.Split(name)
	if dir == "" {
		return []string{base}
	}
	return []string{base, path.Base(dir) + "/" + base}
}

// Match returns the files and folders that a pattern matches.
func (x *PathIndex) Match(pattern string) (names []string) {
	candidates := x.names
	for _, tail := range tails(pattern) {
		if !strings.ContainsAny(tail, `*?[]{}\`) {
			candidates = x.byTail[tail]
		}
	}
	for _, name := range candidates {
		if doublestar.MatchUnvalidated(pattern, name) {
			names = append(names, name)
		}
	}
	return names
}

// Files returns the files at or under a place: a path, or a pattern with a star.
func (x *PathIndex) Files(place string) (files []string) {
	if !strings.Contains(place, "*") {
		return x.below[place]
	}
	for _, name := range x.Match(place) {
		files = append(files, x.below[name]...)
	}
	return files
}
