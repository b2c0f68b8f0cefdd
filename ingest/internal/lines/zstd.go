package lines

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/klauspost/compress/zstd"
)

const (
	zstdMagic = "\x28\xb5\x2f\xfd"
	maxBlock  = 128 << 10
	// A frame of up to smallFrame blocks is checked before any of it is used.
	// A longer one is streamed, so that memory stays bounded.
	smallFrame = 32
	maxWindow  = 128 << 20
	// maxFalseStarts bounds the search for a sound frame after a damaged one.
	maxFalseStarts = 1000
)

// decoder is a zstd decoder with the buffer that it decodes into.
type decoder struct {
	*zstd.Decoder
	out []byte
}

var decoders = sync.Pool{New: func() any {
	d, err := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderLowmem(false),
		zstd.WithDecoderMaxWindow(maxWindow), zstd.WithDecoderMaxMemory(1<<40))
	if err != nil {
		panic(err) // the options are constants
	}
	return &decoder{Decoder: d}
}}

// frames decodes a series of zstd frames. It finds the end of each from its
// block headers, so that a damaged one costs only its own lines.
type frames struct {
	in        *window
	dec       *decoder
	ready     []byte // decoded and not yet read
	pending   error  // to report after ready
	streaming bool   // dec is part of the way through a long frame
}

func newFrames(in *window) *frames { return &frames{in: in, dec: decoders.Get().(*decoder)} }

func (f *frames) release() {
	_ = f.dec.Reset(nil) // fails only on a closed decoder
	if cap(f.dec.out) <= keptBuffer {
		decoders.Put(f.dec)
	}
}

func (f *frames) Read(p []byte) (int, error) {
	for len(f.ready) == 0 {
		switch {
		case f.pending != nil:
			err := f.pending
			f.pending = nil
			return 0, err
		case f.streaming:
			if n := f.stream(p); n > 0 {
				return n, nil
			}
		case len(f.in.peek(1)) == 0:
			return f.in.Read(p) // its error
		default:
			f.next()
		}
	}
	n := copy(p, f.ready)
	f.ready = f.ready[n:]
	return n, nil
}

// next decodes the frame that the input is at, or steps over its damage.
func (f *frames) next() {
	err := f.open()
	if err == nil {
		return
	}
	at, lost := f.in.offset, 1
	var partial []byte
	switch {
	case errors.Is(err, zstd.ErrCRCMismatch):
		lost = max(1, bytes.Count(f.dec.out, []byte{'\n'}))
	case errors.Is(err, io.ErrUnexpectedEOF):
		partial = f.salvage()
	}
	f.in.skip(1)
	d := f.recover(at, err)
	d.lines = lost
	if !d.hole {
		f.ready = partial
	}
	f.pending = d
}

// open starts on the frame that the input is at. On failure it consumes nothing.
func (f *frames) open() error {
	size, long, err := f.measure()
	switch {
	case err != nil:
		return err
	case long:
		f.streaming = true
		return f.dec.Reset(&frameReader{in: f.in})
	}
	if err := f.decode(size); err != nil {
		return err
	}
	f.ready = f.dec.out
	f.in.skip(size)
	return nil
}

func (f *frames) decode(size int) (err error) {
	f.dec.out, err = f.dec.DecodeAll(f.in.held()[:size], f.dec.out[:0])
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return errBadFrame // the frame is whole, so it is not a tail
	}
	return err
}

// measure finds the length of the frame that the input is at, unless it is long.
func (f *frames) measure() (size int, long bool, err error) {
	var walk frameWalk
	for parts := 0; !walk.done; parts++ {
		if parts > smallFrame || walk.declared > smallFrame*maxBlock {
			return 0, true, nil
		}
		n, err := walk.step(f.in.peek(size + zstd.HeaderMaxSize)[size:])
		if err != nil {
			return 0, false, err
		}
		if walk.skippable && n > smallFrame*maxBlock {
			return 0, false, errBadFrame
		}
		size += n
		if len(f.in.peek(size)) < size {
			return 0, false, io.ErrUnexpectedEOF
		}
	}
	return size, false, nil
}

// salvage returns what decodes from the whole blocks of a frame that is cut short.
func (f *frames) salvage() []byte {
	if f.dec.Reset(bytes.NewReader(f.in.held())) != nil {
		return nil
	}
	partial, _ := io.ReadAll(f.dec) // it ends in the error that is being reported
	return partial
}

func (f *frames) stream(p []byte) int {
	n, err := f.dec.Read(p)
	if err == nil {
		return n
	}
	f.streaming = false
	if errors.Is(err, zstd.ErrCRCMismatch) {
		f.pending = &damage{cause: fmt.Sprintf("the long zstd frame that ends at byte %d fails its checksum", f.in.offset),
			effect: "its lines are kept, but some may be altered"}
	} else if err != io.EOF { //nolint:errorlint // readers return io.EOF itself
		at := f.in.offset
		f.in.skip(min(1, len(f.in.held())))
		f.pending = f.recover(at, err)
	}
	return n
}

// recover moves to the next sound frame, and describes what lay between.
func (f *frames) recover(at int64, cause error) *damage {
	switch {
	case f.seek():
		return &damage{hole: true, lines: 1, cause: fmt.Sprintf("hole: bytes %d to %d are a damaged zstd frame (%s)", at, f.in.offset, describe(cause)),
			effect: "its lines are lost, and those after it are kept"}
	case errors.Is(cause, io.ErrUnexpectedEOF):
		return &damage{cause: fmt.Sprintf("torn tail: the last zstd frame is cut short at byte %d, "+
			"as after a crash or during a write", f.in.offset), effect: "the lines before it are kept"}
	}
	return &damage{cause: fmt.Sprintf("damaged tail: nothing from byte %d on can be decoded (%s)", at, describe(cause)),
		effect: "the lines before it are kept"}
}

// seek skips to the next frame that decodes, or to the end.
func (f *frames) seek() bool {
	for tries := 0; ; {
		held := f.in.peek(len(zstdMagic))
		if len(held) < len(zstdMagic) {
			f.in.skip(len(held))
			return false
		}
		i := bytes.Index(held, []byte(zstdMagic))
		if i < 0 || tries >= maxFalseStarts {
			f.in.skip(len(held) - len(zstdMagic) + 1)
			continue
		}
		f.in.skip(i)
		if size, long, err := f.measure(); err == nil && (long || f.decode(size) == nil) {
			return true
		}
		f.in.skip(1)
		tries++
	}
}

func describe(err error) string {
	switch {
	case errors.Is(err, zstd.ErrCRCMismatch):
		return "bad checksum"
	case errors.Is(err, io.ErrUnexpectedEOF):
		return "cut short"
	case errors.Is(err, zstd.ErrWindowSizeExceeded):
		return fmt.Sprintf("its window passes the limit of %d MiB", maxWindow>>20)
	}
	return "corrupt data"
}

var errBadFrame = errors.New("bad zstd frame")

// frameWalk steps through a frame: its header, and then each block.
type frameWalk struct {
	started, done       bool
	checksum, skippable bool
	declared            uint64 // the decoded size, where the header states it
}

// step returns the length of the part that head starts with.
func (w *frameWalk) step(head []byte) (int, error) {
	if !w.started {
		var h zstd.Header
		if n := min(len(head), len(zstdMagic)); n < len(zstdMagic) && string(head) != zstdMagic[:n] {
			return 0, errBadFrame
		}
		if err := h.Decode(head); err != nil {
			return 0, err
		}
		*w = frameWalk{started: true, done: h.Skippable, skippable: h.Skippable, checksum: h.HasCheckSum, declared: h.FrameContentSize}
		return h.HeaderSize + int(h.SkippableSize), nil
	}
	if len(head) < 3 {
		return 0, io.ErrUnexpectedEOF
	}
	const repeated, reserved = 1, 3
	bits := uint32(binary.LittleEndian.Uint16(head)) | uint32(head[2])<<16
	size := int(bits >> 3)
	kind := bits >> 1 & 3
	if kind == reserved || size > maxBlock {
		return 0, errBadFrame
	}
	if kind == repeated {
		size = 1
	}
	w.done = bits&1 == 1
	if w.done && w.checksum {
		size += 4
	}
	return 3 + size, nil
}

// frameReader reads the stored bytes of one frame and no further.
type frameReader struct {
	in   *window
	walk frameWalk
	left int
}

func (r *frameReader) Read(p []byte) (n int, err error) {
	if r.left == 0 {
		if r.walk.done {
			return 0, io.EOF
		}
		r.left, err = r.walk.step(r.in.peek(zstd.HeaderMaxSize))
		if err != nil {
			return 0, err
		}
	}
	held := r.in.peek(1)
	if len(held) == 0 {
		return 0, io.ErrUnexpectedEOF
	}
	n = copy(p, held[:min(len(held), r.left)])
	r.in.skip(n)
	r.left -= n
	return n, nil
}
