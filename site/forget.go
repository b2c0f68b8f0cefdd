package site

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"clearai/ingest"
	"clearai/site/internal/cache"
	"clearai/site/internal/safefile"
)

// forgottenFile lists, one id a line, the sessions that are kept out for good.
const forgottenFile = savedDir + "/forgotten"

func readForgotten(project string) (map[string]bool, error) {
	ids := map[string]bool{}
	if _, err := os.Lstat(filepath.Join(project, forgottenFile)); errors.Is(err, fs.ErrNotExist) {
		return ids, nil
	}
	data, err := safefile.ReadInside(project, forgottenFile)
	if err != nil {
		return nil, fmt.Errorf("cannot tell which sessions are forgotten: %s must be a file inside the project: %w", forgottenFile, err)
	}
	for line := range strings.Lines(strings.TrimPrefix(string(data), "\ufeff")) {
		id := strings.TrimSpace(line)
		if unquoted, err := strconv.Unquote(id); err == nil {
			id = unquoted
		}
		if id != "" {
			ids[id] = true
		}
	}
	return ids, nil
}

func writeForgotten(project string, ids map[string]bool) error {
	var b strings.Builder
	for _, id := range slices.Sorted(maps.Keys(ids)) {
		if quoted := strconv.Quote(id); quoted != `"`+strings.TrimSpace(id)+`"` {
			id = quoted
		}
		b.WriteString(id + "\n")
	}
	return safefile.WriteBytes(filepath.Join(project, forgottenFile), 0o644, []byte(b.String()))
}

// Forgotten describes a session that was forgotten.
type Forgotten struct {
	ID string
	// Removed are the saved files of the session and its sub-agents.
	Removed []string
	// Forks are the ids of sessions that may hold a copy of its beginning.
	Forks []string
}

// Forget removes a session's saved copy, and keeps the session and its
// sub-agents out of later saves and builds. It never touches an original.
func Forget(ctx context.Context, o SaveOptions, typed string) (Forgotten, error) {
	o.Paths = nil
	r, err := newRun(o.Options)
	if err != nil {
		return Forgotten{}, err
	}
	found, err := ingest.Discover(ctx, r.ingestOptions(""))
	if err != nil {
		return Forgotten{}, err
	}
	defer found.Close()
	forgotten, err := readForgotten(r.Project)
	if err != nil {
		return Forgotten{}, err
	}
	headers := sessionHeaders(found.Sources)
	id, err := pickSession(typed, slices.AppendSeq(slices.Collect(maps.Keys(headers)), maps.Keys(forgotten)))
	if err != nil {
		return Forgotten{}, err
	}
	f := Forgotten{ID: id}
	forgotten[id] = true
	gate := r.rules.NewGate()
	isIt := func(other string) bool { return gate.ID(other) == gate.ID(id) } // a saved copy's id is redacted
	for _, source := range found.Sources {
		switch h := source.Header; {
		case slices.ContainsFunc(workedFor(h, headers), isIt):
			forgotten[h.ID] = true
			if isSavedFile(source) {
				f.Removed = append(f.Removed, source.Name)
			}
		case isIt(h.Parent) && !slices.Contains(f.Forks, h.ID):
			f.Forks = append(f.Forks, h.ID)
		}
	}
	if o.DryRun {
		return f, nil
	}
	if err := r.prepareSavedDir(); err != nil {
		return f, err
	}
	if err := writeForgotten(r.Project, forgotten); err != nil {
		return f, err
	}
	cache.Forget(r.cacheRoot(), digest(r.Project))
	for _, name := range f.Removed {
		err = errors.Join(err, os.Remove(r.abs(name)))
	}
	return f, err
}

// pickSession returns the one id that what a person typed names.
func pickSession(typed string, ids []string) (string, error) {
	if slices.Contains(ids, typed) {
		return typed, nil
	}
	ids = slices.DeleteFunc(ids, func(id string) bool { return !namesSession(typed, id) })
	slices.Sort(ids)
	ids = slices.Compact(ids)
	switch {
	case len(ids) == 0:
		return "", fmt.Errorf("no session of this project has the id %q; `clearai save --dry-run` lists them", typed)
	// A sub-agent's id may begin with its parent's.
	case strings.HasPrefix(ids[len(ids)-1], ids[0]):
		return ids[0], nil
	}
	return "", fmt.Errorf("%q names %d sessions; give one of %s", typed, len(ids), strings.Join(ids, ", "))
}
