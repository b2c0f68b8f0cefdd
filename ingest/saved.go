package ingest

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"iter"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"clearai/ingest/event"
	"clearai/ingest/internal/format"
	"clearai/ingest/internal/saved"
)

// WriteSaved writes events as one file of a saved log, which Discover
// recognises by its content, and returns a digest of them. The first event is
// the header, with Header.Saved set. The same events give the same bytes.
func WriteSaved(w io.Writer, events iter.Seq2[*event.Event, error]) (string, error) {
	return saved.Write(w, events)
}

// After keeps the header of a log and what a part that continues it after a
// line must hold. A torn tail is not kept: it is mostly a line being written.
func After(line int, events iter.Seq2[*event.Event, error]) iter.Seq2[*event.Event, error] {
	return func(yield func(*event.Event, error) bool) {
		follows := line == 0
		for e, err := range events {
			if err == nil && e.Kind == event.KindProblem && e.Name != event.InCopy && strings.HasPrefix(e.Text, "torn tail") {
				continue
			}
			follows = follows || err == nil && saved.Follows(e, line)
			if (err != nil || follows || e.Kind == event.KindHeader) && !yield(e, err) {
				return
			}
		}
	}
}

// IsSaved reports whether the source is a readable file of a saved log.
func (s *Source) IsSaved() bool { return s.Header.Saved != nil && !s.Faulty }

// IsNewerSaved reports whether the source was saved in a format that only a later clearai reads.
func (s *Source) IsNewerSaved() bool { return s.Header.Saved != nil && s.Faulty }

// Parts returns the files that a saved log is read from, oldest first. The
// last is the source itself.
func (s *Source) Parts() []*Source {
	if c, ok := s.content.(*chain); ok {
		return c.parts
	}
	return []*Source{s}
}

// WholeFiles returns a source that gives all of each saved file in turn, its
// header included, so that they can be written again.
func WholeFiles(files []*Source) *Source {
	last := files[len(files)-1]
	return &Source{Input: event.Input{Name: last.Name}, Header: last.Header, content: &chain{parts: files, whole: true}}
}

// linkSavedParts lets each saved file that no other continues stand for the
// whole log up to it, and marks the earlier parts as superseded.
func (d *discovery) linkSavedParts() {
	byPlace, continued := map[string]*Source{}, map[*Source]bool{}
	var files []*Source
	for _, s := range d.found.Sources {
		if s.IsSaved() {
			byPlace[s.place] = s
			files = append(files, s)
		}
	}
	before := func(s *Source) *Source {
		if s.Header.Saved.Continues == "" {
			return nil
		}
		return byPlace[s.place[:len(s.place)-len(filepath.Base(s.place))]+s.Header.Saved.Continues]
	}
	for _, s := range files {
		continued[before(s)] = continued[before(s)] || !s.Header.Saved.Branches
	}
	stamps := map[*Source]string{}
	for _, head := range files {
		if continued[head] || head.Header.Saved.Continues == "" {
			continue
		}
		c, taken := &chain{}, map[*Source]bool{}
		for part := head; part != nil && !taken[part]; part = before(part) {
			c.parts = append(c.parts, part)
			taken[part] = true
			stamps[head] += part.Stamp
			if continued[part] {
				part.Skipped = "continued by " + path.Base(head.Name)
				part.Superseded = true
			}
		}
		slices.Reverse(c.parts)
		c.own, head.content = head.ownStream(), c
	}
	for head, stamp := range stamps {
		head.Stamp = stamp
	}
}

// ownStream returns the bytes of a saved file alone.
func (s *Source) ownStream() *stream {
	if c, ok := s.content.(*chain); ok {
		return c.own
	}
	own, _ := s.content.(*stream) // only a stream is recognised as a saved log
	return own
}

// chain is the content of several files of a saved log.
type chain struct {
	parts []*Source
	own   *stream // of the last
	whole bool    // each is read by itself
}

func (c *chain) read(ctx context.Context, want Want, emit format.Emit) (string, error) {
	inputs := make([]format.Input, len(c.parts))
	for i, part := range c.parts {
		own := part.ownStream()
		inputs[i] = own.input
		inputs[i].Want = want
		inputs[i].Open = own.open.lines(ctx)
	}
	if !c.whole {
		if err := saved.ReadChain(inputs, emit); err != nil {
			return "", err
		}
		return c.digest()
	}
	for _, in := range inputs {
		if err := saved.Format.Read(in, emit); err != nil {
			return "", err
		}
	}
	return "", nil
}

// digest is that of the parts' digests.
func (c *chain) digest() (string, error) {
	sum := sha256.New()
	for _, part := range c.parts {
		digest, err := part.ownStream().digest()
		if err != nil {
			return "", err
		}
		sum.Write([]byte(digest))
	}
	return hex.EncodeToString(sum.Sum(nil)), nil
}
