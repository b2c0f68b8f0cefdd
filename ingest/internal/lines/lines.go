// Package lines turns stored bytes into lines of valid UTF-8. It recognises
// zstd, gzip and UTF-16 by content, and reads on past damage where it can.
package lines

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"unicode/utf8"

	"clearai/ingest/internal/format"
)

// FromBytes makes the input of a file with this name and content.
func FromBytes(name string, data []byte) format.Input {
	return format.Input{Path: name, Open: func() (format.Lines, error) {
		return New(context.Background(), io.NopCloser(bytes.NewReader(data))), nil
	}}
}

// FromFS makes the input of the file name in dir.
func FromFS(dir fs.FS, name string) format.Input {
	return format.Input{Path: name, Dir: dir, Open: func() (format.Lines, error) {
		file, err := dir.Open(name)
		if err != nil {
			return nil, err
		}
		return New(context.Background(), file), nil
	}}
}

// New reads the lines of stored, and closes it when they are closed. They end
// early when ctx is done, so the caller has to check ctx afterwards.
func New(ctx context.Context, stored io.ReadCloser) format.Lines {
	s := &scanner{stored: stored}
	s.decode(ctx, stored)
	return s
}

type scanner struct {
	stored  io.Closer
	in      *window // of UTF-8
	cleanup []func()
	sticky  bool // in repeats an error, so nothing follows damage
	line    format.Line
	number  int // of the last line that was given out or lost
	done    bool
	ending  byte // what ends a line; 0 until one has ended
}

func (s *scanner) Line() format.Line { return s.line }

func (s *scanner) Close() error {
	for _, release := range s.cleanup {
		release()
	}
	s.cleanup, s.done = nil, true
	return s.stored.Close()
}

func (s *scanner) Next() bool {
	if !s.done && s.number >= maxTinyLines && s.in.offset < int64(s.number)*tinyLine {
		s.line = format.Line{Number: s.number + 1, Problem: &format.Problem{Cause: fmt.Sprintf(
			"the rest is not read: it passes the limit of %d lines that average under %d bytes", maxTinyLines, tinyLine)}}
		s.done = true
		return true
	}
	for searched, tooLong := 0, false; !s.done; {
		held := s.in.held()
		if i := s.lineEnd(held, searched); i >= 0 {
			s.take(i, tooLong)
			s.in.skip(1)
			return true
		}
		if s.in.err != nil {
			return s.stop(tooLong)
		}
		searched = len(held)
		if tooLong || searched > MaxLine {
			s.in.skip(searched)
			searched, tooLong = 0, true
		}
		s.in.fill()
	}
	return false
}

// lineEnd finds the end of the line in held, which is known to have none
// before from. The first line decides whether lines end in a bare CR.
func (s *scanner) lineEnd(held []byte, from int) int {
	if s.ending == 0 {
		s.ending = firstEnding(held[max(from-1, 0):])
		from = max(from-1, 0)
	}
	if i := bytes.IndexByte(held[from:], s.ending); i >= 0 && s.ending != 0 {
		return from + i
	}
	return -1
}

// firstEnding returns LF if text has one, CR if it has only that, and else 0.
func firstEnding(text []byte) byte {
	switch {
	case bytes.IndexByte(text, '\n') >= 0:
		return '\n'
	case bytes.IndexByte(bytes.TrimRight(text, "\r"), '\r') >= 0:
		return '\r'
	}
	return 0
}

// take makes the next n bytes the current line.
func (s *scanner) take(n int, tooLong bool) {
	text := s.in.held()[:n]
	s.in.skip(n)
	s.number++
	if tooLong || n > MaxLine {
		s.line = format.Line{Number: s.number, Problem: &format.Problem{Cause: fmt.Sprintf("line skipped: it passes the limit of %d MiB for one line", MaxLine>>20)}}
		return
	}
	for len(text) > 0 && text[len(text)-1] == '\r' {
		text = text[:len(text)-1]
	}
	// Files that were joined together have a byte order mark on later lines too.
	text = bytes.TrimPrefix(text, []byte("\ufeff"))
	mended := !utf8.Valid(text)
	if mended {
		text = bytes.ToValidUTF8(text, []byte("\ufffd"))
	}
	s.line = format.Line{Number: s.number, Bytes: text, Mended: mended}
}

// stop handles the end of the input, or damage, after the last whole line.
func (s *scanner) stop(tooLong bool) bool {
	err, rest := s.in.err, len(s.in.held())
	if errors.Is(err, io.EOF) {
		s.done = true
		if rest == 0 && !tooLong {
			return false
		}
		s.take(rest, tooLong)
		s.line.Unterminated = true
		return true
	}
	s.in.skip(rest)
	s.line = format.Line{Number: s.number + 1}
	if d, ok := errors.AsType[*damage](err); ok {
		s.line.Problem = d.problem()
		s.in.err = nil
		s.done = s.sticky
		s.number += d.lines
		return true
	}
	if p, ok := errors.AsType[*fs.PathError](err); ok {
		err = p.Err // the path may be absolute
	}
	s.line.Problem = &format.Problem{Cause: "the rest cannot be read: " + err.Error()}
	s.done = true
	return true
}
