package ingest

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"clearai/ingest/internal/dshdb"
	"clearai/ingest/internal/format"
)

const (
	sqliteMagic = "SQLite format 3\x00"
	walSuffix   = "-wal"
	// newerStore is the folder, among the sessions, of DSH's second SQLite store.
	newerStore = ".segments"
)

// isNewerStore knows that store by its place, since it may be empty or damaged.
func isNewerStore(place string) bool {
	return filepath.Base(place) == "sessions.sqlite" && filepath.Base(filepath.Dir(place)) == newerStore
}

// database returns a source for each session in one of DSH's SQLite stores.
func (w *walk) database(s *Source, c candidate, open opener, head []byte) []*Source {
	isNewer := filepath.Base(filepath.Dir(s.place)) == newerStore
	meant := c.direct || isNewer || dshdb.Marked(head)
	// A young database has its mark, like all its pages, in the write-ahead log.
	young := s.Size <= 64<<10 && slices.Contains(c.siblings, path.Base(c.name)+walSuffix)
	if !meant && !young && !strings.HasPrefix(path.Base(c.name), "sessions.") {
		return nil
	}
	stamp := s.Stamp
	if stamp != "" {
		stamp += w.tree.stamp(s.place, w.tree.stat(c.name+walSuffix)...)
	}
	store, err := w.openStore(s, c, open)
	behind := ""
	s.general = isNewer && w.holdsLogs(path.Dir(path.Dir(c.name)))
	if s.general {
		behind = "DSH's newer SQLite store is in use, so the JSONL files beside it may be behind; "
	}
	switch {
	case err != nil && meant:
		return faulty(s, behind+cause(err))
	case err != nil:
		return nil
	}
	sessions := w.sessionsOf(store, s, c.name, stamp)
	if behind != "" {
		return append(sessions, faulty(s, behind+"the sessions in the store are read as well")...)
	}
	if len(sessions) == 0 && c.direct {
		return faulty(s, dshdb.ErrOther.Error())
	}
	return sessions
}

// holdsLogs reports whether a folder of sessions has JSONL files.
func (w *walk) holdsLogs(dir string) bool {
	return slices.ContainsFunc(w.files, func(c candidate) bool {
		return (dir == "." || strings.HasPrefix(c.name, dir+"/")) && strings.Contains(path.Base(c.name), ".jsonl")
	})
}

func (w *walk) sessionsOf(store *dshdb.Store, db *Source, name, stamp string) []*Source {
	var sources []*Source
	for _, session := range store.Sessions {
		member := "!" + strings.ToValidUTF8(session.ID, "\ufffd")
		s := &Source{File: db.File, Size: db.Size / int64(len(store.Sessions)), place: db.place + member, folder: db.folder}
		s.Name = db.Name + member
		if stamp != "" {
			s.Stamp = stamp + member
		}
		open := opener(func() (io.ReadCloser, error) { return store.Log(session), nil })
		// The images of a home are found from the database's place in it.
		in := format.Input{Path: name, Dir: w.tree.FS, Open: open.lines(w.ctx)}
		if w.sniff(s, in, open) {
			sources = append(sources, s)
		}
	}
	return sources
}

// openStore opens a database without touching it or its folder. One that a
// writer has open, or that is not a file on disk, is read from a private copy.
func (w *walk) openStore(s *Source, c candidate, open opener) (*dshdb.Store, error) {
	file := s.place
	live := slices.ContainsFunc(w.tree.stat(c.name+walSuffix), func(wal fs.FileInfo) bool { return wal.Mode().IsRegular() })
	if live || !w.tree.onDisk {
		dir, err := os.MkdirTemp("", "clearai-")
		if err != nil {
			return nil, err
		}
		w.keep(closer(func() error { return os.RemoveAll(dir) }))
		file = filepath.Join(dir, "copy.db")
		if err := w.copyStore(file, c.name, open, live); err != nil {
			return nil, err
		}
	}
	store, err := dshdb.Open(w.ctx, file, !live)
	if err == nil {
		w.keep(store)
	}
	return store, err
}

// copyStore copies a database and then its write-ahead log. SQLite ignores an
// unfinished end of the log, so the two agree unless a checkpoint changed the
// database meanwhile.
func (w *walk) copyStore(to, name string, open opener, live bool) error {
	if !live {
		return copyTo(to, open)
	}
	const attempts = 10
	state := func() string {
		const logHeader = 32 // it changes when the log starts over
		head := headOf(openFile(w.tree.FS, name+walSuffix))
		return w.tree.stamp("", w.tree.stat(name)...) + string(head[:min(len(head), logHeader)])
	}
	for range attempts {
		before := state()
		if err := errors.Join(w.ctx.Err(), copyTo(to, open)); err != nil {
			return err
		}
		if err := copyTo(to+walSuffix, openFile(w.tree.FS, name+walSuffix)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		if state() == before {
			return nil
		}
	}
	return errors.New("the SQLite database changes too fast to be read; try again when DSH is idle")
}

func copyTo(name string, open opener) error {
	to, err := os.Create(name)
	if err != nil {
		return err
	}
	from, err := open()
	if err == nil {
		defer from.Close()
		_, err = io.Copy(to, from)
	}
	return errors.Join(err, to.Close())
}
