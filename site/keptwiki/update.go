package keptwiki

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"sync"
)

// Source is a freshly generated wiki.
type Source struct {
	Files fs.FS
	// Redact removes secrets under today's rules.
	Redact func(string) string
	// Knows reports whether the build knew the claim or the term with this key.
	Knows func(key string) bool
}

// Changes says what an update did. The lists hold paths from the wiki's root.
type Changes struct {
	Created, Updated, Redacted, Archived, Deleted []string
	// Mended are files that held conflict markers. Rescued are the files that keep
	// both sides of those that someone may have edited.
	Mended, Rescued []string
	// Kept are generated files that someone edited, and that were left so.
	Kept []string
	// Tags are those that pages go without, because the wiki's schema lacks them.
	Tags []string
}

type updater struct {
	Source
	Changes
	root *os.Root

	tags       map[string]bool // nil when any tag will do
	fresh, old map[string]entry
	index      indexEdit
	paths      map[string]string // of the generated pages, by key
	// linkedByPeople reads the wiki on its first call, which only a renamed page needs.
	linkedByPeople func() (map[string]bool, error)
}

// Update merges a generated wiki into the one in dir, which it makes if need
// be. It never loses what someone else wrote, never follows a link out of dir,
// and changes nothing when it is run again.
func Update(ctx context.Context, dir string, source Source) (Changes, error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return Changes{}, err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return Changes{}, err
	}
	defer root.Close()
	u := &updater{Source: source, root: root, paths: map[string]string{}, index: indexEdit{map[string]string{}, map[string][]string{}}}
	err = u.run(ctx)
	slices.Sort(u.Tags)
	return u.Changes, err
}

func (u *updater) run(ctx context.Context) error {
	generated, err := list(u.Files)
	if err != nil {
		return err
	}
	present, err := list(u.root.FS())
	if err != nil {
		return err
	}
	u.linkedByPeople = sync.OnceValues(func() (map[string]bool, error) { return u.findLinkedByPeople(present) })
	freshIndex, oldIndex, err := u.prepare(present)
	if err != nil {
		return err
	}
	// Raw files go first, so that no page is ever without its sources.
	for _, step := range []struct {
		names []string
		want  func(string) bool
		do    func(name string) error
	}{
		{generated, isRaw, u.mergeRaw},
		{generated, isPage, u.mergePage},
		{present, func(name string) bool { return isMarkdown(name) && !u.generates(name) }, u.leftover},
	} {
		for _, name := range step.names {
			if err := ctx.Err(); err != nil {
				return err
			}
			if step.want(name) {
				if err := step.do(name); err != nil {
					return fmt.Errorf("%s: %w", name, err)
				}
			}
		}
	}
	if err := u.writeIndex(freshIndex, oldIndex); err != nil {
		return err
	}
	return u.appendLog(lastUpdated(freshIndex))
}

func (u *updater) generates(name string) bool {
	_, err := fs.Stat(u.Files, name)
	return err == nil
}

// both returns the generated file and the wiki's own, which is "" when absent.
func (u *updater) both(name string) (fresh, old string, exists bool, err error) {
	data, err := fs.ReadFile(u.Files, name)
	if err != nil {
		return "", "", false, err
	}
	own, err := u.root.ReadFile(name)
	if errors.Is(err, fs.ErrNotExist) {
		return string(data), "", false, nil
	}
	return string(data), string(own), true, err
}

// prepare adds the root files that are missing, mends those that hold a
// conflict, and reads the schema and both indexes.
func (u *updater) prepare(present []string) (freshIndex, oldIndex string, err error) {
	for _, name := range []string{".gitattributes", schemaFile} {
		fresh, old, exists, err := u.both(name)
		if err == nil && !exists {
			err = u.write(name, fresh, &u.Created)
		}
		if err != nil {
			return "", "", err
		}
		if tags := taxonomy(old); len(tags) > 0 {
			u.tags = tags
		}
	}
	freshIndex, oldIndex, _, err = u.both(indexFile)
	if err != nil {
		return "", "", err
	}
	u.fresh = entries(freshIndex)
	if m := unmerge(oldIndex); m.conflicts > 0 {
		oldIndex = u.mendIndex(m, present)
		err = u.write(indexFile, oldIndex, &u.Mended)
	}
	u.old = entries(oldIndex)
	return freshIndex, oldIndex, errors.Join(err, u.mendLog())
}

// write replaces a file in one step, and notes it in a list.
func (u *updater) write(name, text string, noted *[]string) error {
	temp := path.Join(path.Dir(name), fmt.Sprintf(".clearai-%d.tmp", os.Getpid()))
	err := u.root.MkdirAll(path.Dir(name), 0o777)
	if err == nil {
		err = u.root.WriteFile(temp, []byte(text), 0o666)
	}
	if err == nil {
		err = u.root.Rename(temp, name)
	}
	if err != nil {
		_ = u.root.Remove(temp) // it may not have been made
		return err
	}
	if noted != nil {
		*noted = append(*noted, name)
	}
	return nil
}

func (u *updater) writeIndex(fresh, old string) error {
	index := u.index.apply(old)
	if strings.TrimSpace(old) == "" {
		// Only the header and the headings: the entries come from the edit.
		kept := slices.DeleteFunc(strings.Split(fresh, "\n"), func(line string) bool { return entrySlug(line) != "" || headingLevel(line) > 2 })
		index = u.index.apply(strings.Join(slices.Compact(kept), "\n"))
		if maps.Equal(entries(index), u.fresh) {
			index = fresh
		}
	} else if len(u.index.add)+len(u.index.replace)+len(u.Created)+len(u.Updated)+len(u.Mended) == 0 {
		return nil
	}
	names, err := list(u.root.FS())
	if err != nil {
		return err
	}
	pages := slices.DeleteFunc(names, func(name string) bool { return !isPage(name) })
	index = withHeader(index, lastUpdated(fresh), len(pages))
	if index == old {
		return nil
	}
	return u.write(indexFile, index, nil)
}

// appendLog adds an entry for each kind of change. Its date is that of the
// newest record, as no output depends on the clock.
func (u *updater) appendLog(date string) error {
	fresh, old, _, err := u.both(logFile)
	if err != nil {
		return err
	}
	var b strings.Builder
	if old == "" {
		header, _, _ := strings.Cut(fresh, "\n## ")
		b.WriteString(header)
	} else if !strings.HasSuffix(old, "\n") {
		b.WriteString("\n")
	}
	changed := old == ""
	for _, e := range []struct {
		action, subject string
		names           []string
	}{
		{"ingest", "new files", u.Created}, {"update", "regenerated pages", u.Updated}, {"update", "redaction", u.Redacted},
		{"update", "mended merge conflicts", u.Mended}, {"archive", "ended pages", u.Archived}, {"delete", "renamed pages", u.Deleted},
	} {
		if len(e.names) > 0 {
			changed = true
			fmt.Fprintf(&b, "\n## [%s] %s | clearai: %s\n\n", date, e.action, e.subject)
		}
		for _, name := range e.names {
			fmt.Fprintf(&b, "- `%s`\n", u.Redact(name))
		}
	}
	if !changed {
		return nil
	}
	f, err := u.root.OpenFile(logFile, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	_, err = f.WriteString(lineEndsOf(old, b.String()))
	return errors.Join(err, f.Close())
}
