package ingest

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"

	"clearai/ingest/event"
)

// inMemory is the size up to which piped bytes stay off the disk.
const inMemory = 16 << 20

// pipe reads a path that can be read only once, as a shell makes for <(command).
func (d *discovery) pipe(name string) []*Source {
	file, err := os.Open(name)
	if err != nil {
		return faulty(&Source{Input: event.Input{Name: filepath.Base(name)}, place: name}, "it cannot be opened: "+cause(err))
	}
	defer file.Close()
	return d.piped(filepath.Base(name), file)
}

// piped keeps all of from, because an input is read more than once.
func (d *discovery) piped(name string, from io.Reader) []*Source {
	s := &Source{Input: event.Input{Name: name}, place: name, folder: name}
	if from == nil {
		from = bytes.NewReader(nil)
	}
	held, err := d.holdUnlessCancelled(from)
	if err != nil {
		return faulty(s, "it cannot be read: "+cause(err))
	}
	s.Size = held.Size()
	open := openSection(held, s.Size)
	w := &walk{discovery: d, tree: &tree{}}
	return w.content(s, candidate{name: name, direct: true}, open, open)
}

// holdUnlessCancelled does not wait for a terminal or a pipe that stays silent.
func (d *discovery) holdUnlessCancelled(from io.Reader) (*io.SectionReader, error) {
	var held *io.SectionReader
	done := make(chan error, 1)
	go func() {
		var err error
		held, err = d.hold(from)
		done <- err
	}()
	select {
	case err := <-done:
		return held, err
	case <-d.ctx.Done():
		return nil, d.ctx.Err()
	}
}

// hold copies from to where it can be read at any offset.
func (d *discovery) hold(from io.Reader) (*io.SectionReader, error) {
	start, err := io.ReadAll(io.LimitReader(from, inMemory))
	if err != nil || len(start) < inMemory {
		return io.NewSectionReader(bytes.NewReader(start), 0, int64(len(start))), err
	}
	file, err := os.CreateTemp("", "clearai-*")
	if err != nil {
		return nil, err
	}
	// The bytes are not redacted. Where the system allows it, they have no name
	// from here on, and so vanish even if the process is killed.
	if os.Remove(file.Name()) == nil {
		d.keep(file)
	} else {
		d.keep(closer(func() error { return errors.Join(file.Close(), os.Remove(file.Name())) }))
	}
	size, err := io.Copy(file, io.MultiReader(bytes.NewReader(start), from))
	return io.NewSectionReader(file, 0, size), err
}

type closer func() error

func (c closer) Close() error { return c() }
