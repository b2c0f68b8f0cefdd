package ingest

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"clearai/ingest/internal/format"
	"clearai/ingest/internal/lines"
	"clearai/ingest/internal/table"
)

// file returns the sources that a file holds. An unrelated file holds none,
// and is reported only when it was meant to be read.
func (w *walk) file(c candidate) []*Source {
	s := w.tree.source(c.name)
	isTable := table.IsNamed(path.Base(c.name))
	if advice := table.Advice(c.name); advice != "" && (isTable || c.direct && table.IsWorkbook(c.name)) {
		return unreadForm(s, c, advice)
	}
	if isTable {
		return asTables(w.open(s, c), s)
	}
	return w.open(s, c)
}

func (w *walk) open(s *Source, c candidate) []*Source {
	file, info, err := w.openRegular(c)
	if err != nil {
		if errors.Is(err, fs.ErrNotExist) || !c.meant() && path.Ext(c.name) != ".jsonl" {
			return nil
		}
		return faulty(s, "it cannot be opened: "+cause(err))
	}
	defer file.Close()
	s.Size = info.Size()
	s.Modified = info.ModTime()
	s.Stamp = w.tree.stamp(s.place, info)
	open := openFile(w.tree.FS, c.name)
	look := open
	if at, ok := file.(io.ReaderAt); ok {
		look = openSection(at, s.Size) // spares each format an open
	}
	return w.content(s, c, open, look)
}

// openRegular opens a candidate, unless it is a pipe or a device, which could
// block, or a link to a folder. Those count as absent.
func (w *walk) openRegular(c candidate) (fs.File, fs.FileInfo, error) {
	if !c.regular {
		info, err := fs.Stat(w.tree.FS, c.name)
		if err != nil {
			return nil, nil, err
		}
		if !info.Mode().IsRegular() {
			return nil, nil, fs.ErrNotExist
		}
	}
	file, err := w.tree.forLooking(c.regular).Open(c.name)
	if err != nil {
		return nil, nil, err
	}
	info, err := file.Stat()
	if err != nil {
		return nil, nil, errors.Join(err, file.Close())
	}
	return file, info, nil
}

// meant reports whether a file is surely meant as an input.
func (c candidate) meant() bool {
	name := path.Base(c.name)
	saved := path.Ext(name) == ".jsonl" && slices.Contains(strings.Split(c.name, "/"), savedFolder)
	return c.direct || saved || slices.ContainsFunc(formats, func(f format.Format) bool { return f.Expects != nil && f.Expects(name) })
}

// content recognises the stored bytes of s. Open gives them at any time; look
// gives them cheaply, but only now.
func (w *walk) content(s *Source, c candidate, open, look opener) []*Source {
	head := headOf(look)
	switch {
	case bytes.HasPrefix(head, []byte(zipMagic)):
		return w.archive(s, c, open)
	case bytes.HasPrefix(head, []byte(sqliteMagic)), isNewerStore(s.place):
		return w.database(s, c, open, head)
	}
	in := format.Input{Path: c.name, Dir: w.tree.FS, Direct: c.direct, Siblings: c.siblings, Open: lines.RememberFirst(look.lines(w.ctx))}
	if mayBeText(head) && w.sniff(s, in, open) {
		return []*Source{s}
	}
	if !c.meant() {
		return nil
	}
	s.content = &stream{open: open}
	return faulty(s, "it is no log, ledger or truth table: it seems to be "+describeUnrecognised(head, in))
}

// sniff completes s if a format recognises it.
func (w *walk) sniff(s *Source, in format.Input, open opener) bool {
	for i := range formats {
		f := &formats[i]
		header, ok := f.Sniff(in)
		if !ok {
			continue
		}
		s.Header = header
		if header.Unsupported != "" {
			faulty(s, header.Unsupported)
		} else if header.Ignored != "" {
			s.Skipped = header.Ignored
		}
		if f.SupersededBy != nil {
			if name := f.SupersededBy(in); name != "" {
				s.replacedBy = filepath.Join(filepath.Dir(s.place), name)
			}
		}
		if f.Sidecars != nil && s.Stamp != "" {
			s.Scope = w.tree.stamp("", w.tree.stat(f.Sidecars(in)...)...)
			s.Stamp += s.Scope
		}
		in.Open = nil
		s.content = &stream{open: open, format: f, input: in}
		return true
	}
	return false
}
