package ingest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"

	"clearai/ingest/event"
	"clearai/ingest/internal/checkpointbranch"
	"clearai/ingest/internal/git"
	"clearai/ingest/plaintext"
)

// discovery is the state of one search for inputs.
type discovery struct {
	Options
	ctx      context.Context
	project  string // with links resolved
	own      *tree  // the project's files; nil when they cannot be opened
	homes    []home
	trees    map[[2]string]*tree // by folder and label
	userHome string
	repo     *git.Repo // nil when the project is in none that can be read
	scope    *scope

	mu    sync.Mutex // guards found.closers and found.Memory
	found Inputs
	seen  map[string]bool // the places of found.Sources
}

// Discover finds the inputs. It fails only when a path does not exist, the
// revision does not resolve, or a file of results cannot be read.
func Discover(ctx context.Context, o Options) (*Inputs, error) {
	d := &discovery{Options: o, ctx: ctx, seen: map[string]bool{}, trees: map[[2]string]*tree{}}
	if err := cmp.Or(d.search(), ctx.Err()); err != nil {
		return nil, errors.Join(err, d.found.Close())
	}
	d.supersede()
	d.linkSavedParts()
	d.exclude()
	if err := d.addResults(); err != nil {
		return nil, errors.Join(err, d.found.Close())
	}
	d.nameUniquely()
	d.assignWorkspaces()
	return new(d.found), nil
}

func (d *discovery) search() error {
	d.locateHomes()
	if err := d.openProject(); err != nil {
		return err
	}
	d.scope = newScope(d.Project, d.repo, d.Folders, d.userHome)
	if len(d.Paths) > 0 {
		return d.searchPaths(d.Paths)
	}
	if err := d.searchProject(); err != nil {
		return err
	}
	if d.Revision == "" {
		d.searchHomes()
		d.searchCheckpoints()
	}
	return nil
}

// keep holds c open until the inputs are closed.
func (d *discovery) keep(c io.Closer) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.found.closers = append(d.found.closers, c)
}

// add takes the sources that are not already known.
func (d *discovery) add(sources []*Source) {
	for _, s := range sources {
		if !d.seen[s.place] {
			d.seen[s.place] = true
			d.found.Sources = append(d.found.Sources, s)
		}
	}
}

func (d *discovery) note(place, held string) {
	d.found.Searched = append(d.found.Searched, place+": "+held)
}

// searchPaths searches the paths that a person gave. They are sorted, so a
// folder comes before what it holds, and their order does not matter.
func (d *discovery) searchPaths(given []string) error {
	paths := slices.Compact(slices.Sorted(slices.Values(given)))
	labels := shortLabels(paths)
	for _, name := range paths {
		info, err := os.Stat(name)
		var sources []*Source
		switch {
		case name == "-":
			name = "standard input"
			sources = d.piped("stdin", d.Stdin)
		case err != nil:
			return fmt.Errorf("cannot read %s: %w", name, errors.Unwrap(err))
		case info.IsDir() || info.Mode().IsRegular():
			sources = d.searchPath(resolve(name), labels[name], info.IsDir())
		default:
			sources = d.pipe(name)
		}
		d.add(sources)
		d.note(name, summarise(sources))
	}
	return nil
}

// searchPath searches one file or folder, under the best name that it has.
func (d *discovery) searchPath(name, label string, isDir bool) []*Source {
	if t, rel, ok := d.inHome(name); ok {
		return d.given(t, rel, isDir)
	}
	if rel, ok := below(d.project, name); ok {
		label = rel
	}
	dir, rel := name, "."
	if !isDir {
		dir = filepath.Dir(name)
		rel = filepath.Base(name)
		label = path.Dir(label)
	}
	t, err := d.openTree(dir, label)
	if err != nil {
		return faulty((&tree{dir: dir, label: label}).source(rel), "it cannot be opened: "+cause(err))
	}
	return d.given(t, rel, isDir)
}

// faulty gives up on a source that was meant to be read.
func faulty(s *Source, why string) []*Source {
	s.Skipped, s.Faulty = why, true
	return []*Source{s}
}

// supersede skips each source that a newer one replaces, readable or not.
func (d *discovery) supersede() {
	for _, s := range d.found.Sources {
		if d.seen[s.replacedBy] {
			s.Skipped = "superseded by " + path.Base(filepath.ToSlash(s.replacedBy))
			s.Superseded, s.Faulty = true, false
		}
	}
}

// exclude drops the sources that the settings keep out. They are not listed,
// since a name may be what is to be kept private.
func (d *discovery) exclude() {
	before := len(d.found.Sources)
	d.found.Sources = slices.DeleteFunc(d.found.Sources, func(s *Source) bool {
		return slices.ContainsFunc(d.Exclude, func(pattern string) bool { return excludes(pattern, s.Name) })
	})
	if n := before - len(d.found.Sources); n > 0 {
		d.note("the excluded paths", plaintext.Count(n, "input")+" left out")
	}
}

// excludes reports whether a pattern matches an input's name, or a folder or
// archive that holds it. A pattern without a slash matches at any depth, but
// not inside an agent's home, the saved logs or the checkpoint branch: "sessions"
// or "*.jsonl" speaks of the project's own files.
func excludes(pattern, name string) bool {
	pattern = strings.TrimSuffix(strings.TrimPrefix(filepath.ToSlash(pattern), "./"), "/")
	matches := func(name string) bool { return name == pattern || doublestar.MatchUnvalidated(pattern, name) }
	anyDepth := !strings.HasPrefix(name, "$") && !isSavedFile(name) && !strings.HasPrefix(name, checkpointbranch.Branch+"!")
	for end := range len(name) + 1 {
		if end < len(name) && name[end] != '/' && name[end] != '!' {
			continue
		}
		if matches(name[:end]) || anyDepth && matches(path.Base(name[:end])) {
			return true
		}
	}
	return false
}

// nameUniquely sorts the sources, and numbers those that still share a name.
func (d *discovery) nameUniquely() {
	byName := func(a, b *Source) int { return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.place, b.place)) }
	slices.SortFunc(d.found.Sources, byName)
	taken := map[string]bool{}
	for _, s := range d.found.Sources {
		for name, n := s.Name, 2; taken[s.Name]; n++ {
			s.Name = fmt.Sprintf("%s (%d)", name, n)
		}
		taken[s.Name] = true
	}
	slices.SortFunc(d.found.Sources, byName)
}

// summarise says what a place held.
func summarise(sources []*Source) string {
	counts := map[string]int{}
	for _, s := range sources {
		if s.Faulty {
			counts["unreadable"]++
		} else if s.Skipped == "" {
			counts[s.Header.Content]++
		}
	}
	var parts []string
	for _, kind := range [][2]string{
		{event.ContentSession, "session log"}, {event.ContentJudge, "judge ledger"},
		{event.ContentWorkspace, "clear/ folder"}, {event.ContentTable, "truth table"}, {"unreadable", "unreadable input"},
	} {
		if n := counts[kind[0]]; n > 0 {
			parts = append(parts, plaintext.Count(n, kind[1]))
		}
	}
	return cmp.Or(strings.Join(parts, ", "), "nothing to read")
}
