package lines

import (
	"io"
	"sync"
)

const (
	firstRead  = 4 << 10 // enough to recognise most inputs
	windowSize = 256 << 10
	keptBuffer = 4 << 20 // larger buffers are not pooled
)

var buffers = sync.Pool{New: func() any { return new(make([]byte, windowSize)) }}

// window is a read buffer that can look ahead any distance. Its reads start
// small and grow, so that looking at a header costs little.
type window struct {
	from       io.Reader
	buf        []byte
	start, end int
	step       int
	offset     int64 // of start in the stream
	err        error // what stopped the last read; it stays until it is cleared
}

func newWindow(from io.Reader) *window {
	return &window{from: from, buf: *buffers.Get().(*[]byte), step: firstRead}
}

// held returns the bytes that are read and not yet skipped.
func (w *window) held() []byte { return w.buf[w.start:w.end] }

// peek returns the held bytes, which are at least n unless the reader stopped.
func (w *window) peek(n int) []byte {
	for w.end-w.start < n && w.err == nil {
		w.fill()
	}
	return w.held()
}

func (w *window) skip(n int) {
	w.start += n
	w.offset += int64(n)
}

// fill reads once more.
func (w *window) fill() {
	if held := w.held(); len(held) == 0 || w.end == len(w.buf) {
		if len(held) > len(w.buf)/2 {
			w.buf = make([]byte, min(2*len(w.buf), len(held)+MaxLine/2))
		}
		w.start, w.end = 0, copy(w.buf, held)
	}
	var n int
	n, w.err = w.from.Read(w.buf[w.end:min(len(w.buf), w.end+w.step)])
	w.end += n
	w.step = min(2*w.step, windowSize)
}

// Read hands over the held bytes and then reads straight through. It reports
// an error once, so that reading can go on after damage.
func (w *window) Read(p []byte) (int, error) {
	if w.start < w.end {
		n := copy(p, w.held())
		w.skip(n)
		return n, nil
	}
	if err := w.err; err != nil {
		w.err = nil
		return 0, err
	}
	n, err := w.from.Read(p)
	w.offset += int64(n)
	return n, err
}

func (w *window) release() {
	if w.buf != nil && len(w.buf) <= keptBuffer {
		buffers.Put(new(w.buf))
	}
	*w = window{err: io.EOF}
}
