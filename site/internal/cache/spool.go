package cache

import (
	"crypto/rand"
	"errors"
	"io"
	"iter"
	"os"
	"path/filepath"
	"strings"
	"time"

	"clearai/ingest/event"
)

// A spool is one input's redacted events, kept so that transcripts and saved
// copies can be written after the join without decoding the input again.
const spoolSuffix = ".events"

// Spool calls read with a function that stores each event, and returns read's
// error and the spool's name. The name is empty if the events were not stored.
func (c *Cache) Spool(read func(store func(*event.Event)) error) (string, error) {
	name := rand.Text()
	var readErr error
	started := false
	err := c.write(name+spoolSuffix, func(w io.Writer) error {
		started = true
		err := encodeEvents(w, func(store func(*event.Event)) { readErr = read(store) })
		return errors.Join(readErr, err)
	})
	if !started {
		readErr = read(func(*event.Event) {})
	}
	if err != nil {
		return "", readErr
	}
	return name, nil
}

// Replay returns the events of a spool, to be ranged over once, or false when
// it is gone or damaged.
func (c *Cache) Replay(name string) (iter.Seq2[*event.Event, error], bool) {
	r, err := c.open(name + spoolSuffix)
	if err != nil {
		return nil, false
	}
	return func(yield func(*event.Event, error) bool) {
		defer r.Close()
		d, err := openDecoder(r)
		for more := true; err == nil && more; {
			var e event.Event
			err = d.Decode(&e)
			more = err == nil && yield(&e, nil)
		}
		if err != nil && !errors.Is(err, io.EOF) {
			yield(nil, err)
			return
		}
		decoders.Put(d)
	}, true
}

// KeepSpools removes every other spool, and what killed builds left behind.
func (c *Cache) KeepSpools(names map[string]bool) {
	if c.temporary {
		return
	}
	removeEntries(c.dir, func(e os.DirEntry) bool {
		if name, ok := strings.CutSuffix(e.Name(), spoolSuffix); ok {
			return !names[name]
		}
		info, err := e.Info()
		return filepath.Ext(e.Name()) == ".tmp" && err == nil && time.Since(info.ModTime()) > time.Hour
	})
}
