package lines

import (
	"bytes"

	"clearai/ingest/internal/format"
)

// RememberFirst wraps open so that the first line is decoded once, however
// often the input is opened. Most formats need no more to turn an input down.
// The result is not safe for concurrent use.
func RememberFirst(open func() (format.Lines, error)) func() (format.Lines, error) {
	var first *format.Line
	alone := new(bool)
	return func() (format.Lines, error) {
		if first != nil {
			return &replay{line: *first, open: open, alone: alone}, nil
		}
		rest, err := open()
		if err != nil || !rest.Next() {
			return rest, err
		}
		first = new(rest.Line())
		first.Bytes = bytes.Clone(first.Bytes)
		return &replay{line: *first, rest: rest, alone: alone}, nil
	}
}

// replay gives a remembered line, and opens the input only to go beyond it.
type replay struct {
	line  format.Line
	given int   // how many lines
	alone *bool // no line follows the first
	open  func() (format.Lines, error)
	rest  format.Lines // at the current line, once it is opened
}

func (r *replay) Line() format.Line { return r.line }

func (r *replay) Next() bool {
	r.given++
	if r.given == 1 || *r.alone {
		return r.given == 1
	}
	if r.rest == nil {
		rest, err := r.open()
		if err != nil {
			return false
		}
		r.rest = rest
		rest.Next()
	}
	more := r.rest.Next()
	r.line, *r.alone = r.rest.Line(), !more && r.given == 2
	return more
}

func (r *replay) Close() error {
	if r.rest == nil {
		return nil
	}
	return r.rest.Close()
}
