package lines

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/gzip"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"clearai/ingest/internal/format"
)

// Limits, far above real use.
const (
	// MaxLine is the length of the longest line that is read, in bytes.
	MaxLine = 64 << 20
	// MaxRatio is how many times its stored size an input may expand to, once
	// it is larger than FreeSize.
	MaxRatio = 500
	FreeSize = 256 << 20

	// An input may have any number of lines, unless they are mostly shorter
	// than any record: each costs time, and they compress to nothing.
	maxTinyLines = 1_000_000
	tinyLine     = 16

	maxLayers = 3 // of compression
)

// ExpandsTooFar says why an input of these sizes is refused, or returns "".
func ExpandsTooFar(stored, decoded int64) string {
	if decoded <= FreeSize || decoded/MaxRatio <= stored {
		return ""
	}
	return fmt.Sprintf("it passes the limit on expansion: over %d MiB, and over %d times its stored size", FreeSize>>20, MaxRatio)
}

// damage is a read error that reading can go on after.
type damage struct {
	cause, effect string
	hole          bool // sound data follows
	lines         int  // how many line numbers the lost data takes
}

func (d *damage) Error() string { return d.problem().String() }

func (d *damage) problem() *format.Problem { return &format.Problem{Cause: d.cause, Effect: d.effect} }

// Hole is the error with which stored bytes say that one line is missing here,
// and that more follow.
func Hole(why string) error { return &damage{cause: why, hole: true, lines: 1} }

// IsHole reports whether reading can go on after err.
func IsHole(err error) bool {
	d, ok := errors.AsType[*damage](err)
	return ok && d.hole
}

// decode stacks the decoders that the content calls for.
func (s *scanner) decode(ctx context.Context, stored io.Reader) {
	source := &meter{ctx: ctx, from: stored}
	s.push(source)
	for range maxLayers {
		switch head := s.in.peek(len(zstdMagic)); {
		case isZstd(head):
			f := newFrames(s.in)
			s.cleanup = append(s.cleanup, f.release)
			s.push(&meter{ctx: ctx, from: f, source: source})
		case bytes.HasPrefix(head, []byte("\x1f\x8b\x08")):
			s.push(&meter{ctx: ctx, from: &gunzip{from: s.in}, source: source})
		}
	}
	if order, ok := utf16Order(s.in.peek(4)); ok {
		s.push(transform.NewReader(s.in, unicode.UTF16(order, unicode.IgnoreBOM).NewDecoder()))
		s.sticky = true
	}
}

func (s *scanner) push(from io.Reader) {
	s.in = newWindow(from)
	s.cleanup = append(s.cleanup, s.in.release)
}

func isZstd(head []byte) bool {
	skippable := len(head) >= 4 && head[0]&0xf0 == 0x50 && string(head[1:4]) == "\x2a\x4d\x18"
	return skippable || bytes.HasPrefix(head, []byte(zstdMagic))
}

// utf16Order recognises UTF-16 by its byte order mark, or by two ASCII characters.
func utf16Order(head []byte) (unicode.Endianness, bool) {
	if len(head) < 4 {
		return unicode.LittleEndian, false
	}
	ascii := func(low, high byte) bool { return high == 0 && low >= '\t' && low < 0x7f }
	if head[0] == 0xff && head[1] == 0xfe || ascii(head[0], head[1]) && ascii(head[2], head[3]) {
		return unicode.LittleEndian, true
	}
	return unicode.BigEndian, head[0] == 0xfe && head[1] == 0xff || ascii(head[1], head[0]) && ascii(head[3], head[2])
}

// meter counts the bytes of one layer. It ends the stream when the context is
// done, or when the layer has grown too far beyond its source.
type meter struct {
	ctx     context.Context
	from    io.Reader
	source  *meter
	count   int64
	stopped bool
}

func (m *meter) Read(p []byte) (int, error) {
	if m.stopped || m.ctx.Err() != nil {
		return 0, io.EOF
	}
	if m.source != nil {
		if why := ExpandsTooFar(m.source.count, m.count); why != "" {
			m.stopped = true
			return 0, &damage{cause: "the rest is not read: " + why}
		}
	}
	n, err := m.from.Read(p)
	m.count += int64(n)
	return n, err
}

// gunzip decodes gzip, which cannot be picked up again after damage.
type gunzip struct {
	from io.Reader
	zip  *gzip.Reader
	done bool
}

func (g *gunzip) Read(p []byte) (n int, err error) {
	if g.done {
		return 0, io.EOF
	}
	if g.zip == nil {
		g.zip, err = gzip.NewReader(g.from)
	}
	if err == nil {
		n, err = g.zip.Read(p)
	}
	g.done = err != nil
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		err = &damage{cause: "torn tail: the gzip data is cut short", effect: "the lines before it are kept"}
	case errors.Is(err, gzip.ErrChecksum):
		err = &damage{cause: "the gzip data fails its checksum", effect: "its lines are kept, but some may be altered"}
	case err != nil && !errors.Is(err, io.EOF):
		err = &damage{cause: "damaged tail: the rest of the gzip data cannot be decoded", effect: "the lines before it are kept"}
	}
	return n, err
}
