package ingest

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"strings"

	"clearai/ingest/filetype"
	"clearai/ingest/internal/lines"
)

const (
	zipMagic   = "PK\x03\x04"
	maxMembers = 100_000
)

// archive returns the sources in a ZIP, which is searched like a folder.
// Nothing is unpacked to disk.
func (w *walk) archive(s *Source, c candidate, open opener) []*Source {
	if w.inArchive || !c.direct && isDocument(c.name) {
		return nil
	}
	exported := c.direct || strings.HasPrefix(path.Base(c.name), "dsh-session-")
	files, release, err := w.openArchive(s, c, open)
	if err != nil {
		if !exported {
			return nil
		}
		return faulty(s, "the ZIP archive is not read: "+cause(err))
	}
	inside := &walk{discovery: w.discovery, tree: &tree{FS: files, dir: s.place + "!"}, inArchive: true}
	inside.folder(".")
	members := inside.recognise()
	for _, m := range members {
		m.Name, m.File = s.Name+"!"+m.Name, s.File
		if s.Stamp != "" {
			m.Stamp = s.Stamp + m.place
		}
	}
	if len(members) > 0 {
		w.keep(release)
		return members
	}
	_ = release.Close() // it was only read
	if !exported {
		return nil
	}
	return faulty(s, "it is a ZIP archive with no log, ledger or truth table in it")
}

// isDocument knows the ZIP files that are another program's format.
func isDocument(name string) bool {
	return filetype.Package.Has(name)
}

func (w *walk) openArchive(s *Source, c candidate, open opener) (fs.FS, io.Closer, error) {
	at, release, err := w.randomAccess(c, open)
	if err != nil {
		return nil, nil, err
	}
	files, err := zip.NewReader(at, s.Size)
	if errors.Is(err, zip.ErrFormat) {
		err = errors.New("it is damaged or cut short")
	} else if err == nil || errors.Is(err, zip.ErrInsecurePath) { // names are never used on disk
		err = withinLimits(files, s.Size)
	}
	if err != nil {
		return nil, nil, errors.Join(err, release.Close())
	}
	for _, f := range files.File {
		f.Name = strings.ReplaceAll(f.Name, `\`, "/") // as PowerShell's Compress-Archive writes them
	}
	return files, release, nil
}

// randomAccess gives a file's bytes at any offset, until the closer is called.
func (w *walk) randomAccess(c candidate, open opener) (io.ReaderAt, io.Closer, error) {
	if w.tree.onDisk {
		file, err := w.tree.Open(c.name)
		if onDisk, ok := file.(*os.File); ok || err != nil {
			return onDisk, onDisk, err
		}
		defer file.Close()
	}
	stored, err := open()
	if err != nil {
		return nil, nil, err
	}
	defer stored.Close()
	held, err := w.hold(stored)
	return held, closer(func() error { return nil }), err
}

// withinLimits goes by the sizes that an archive declares, which reading enforces.
func withinLimits(files *zip.Reader, stored int64) error {
	if len(files.File) > maxMembers {
		return fmt.Errorf("it passes the limit of %d members", maxMembers)
	}
	var total int64
	for _, f := range files.File {
		total += int64(min(f.UncompressedSize64, 1<<44))
	}
	if why := lines.ExpandsTooFar(stored, total); why != "" {
		return errors.New(why)
	}
	return nil
}
