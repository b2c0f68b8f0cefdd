package cache

import (
	"bufio"
	"bytes"
	"encoding/gob"
	"io"
	"sync"

	"clearai/ingest/event"
)

// A gob stream begins by describing its types, and to read that costs more than
// all the events of a small session. So every spool begins with the same
// preamble, the description and an empty event, and encoders and decoders that
// are past it serve one spool after another.

type encoder struct {
	*gob.Encoder
	io.Writer
	preamble []byte
}

var encoders = sync.Pool{New: func() any {
	var preamble bytes.Buffer
	e := &encoder{Writer: &preamble}
	e.Encoder = gob.NewEncoder(e)
	if err := e.Encode(&event.Event{}); err != nil {
		panic(err) // only for a type that gob cannot express
	}
	e.preamble = preamble.Bytes()
	return e
}}

// encodeEvents writes a spool of the events that produce stores.
func encodeEvents(w io.Writer, produce func(store func(*event.Event))) error {
	e := encoders.Get().(*encoder)
	e.Writer = w
	_, err := w.Write(e.preamble)
	produce(func(stored *event.Event) {
		if err == nil {
			err = e.Encode(stored)
		}
	})
	if err == nil {
		e.Writer = nil
		encoders.Put(e)
	}
	return err
}

type decoder struct {
	*gob.Decoder
	in *bufio.Reader
	// preamble is what it has been given. That of another process may differ,
	// since gob numbers types as it meets them.
	preamble []byte
}

var decoders sync.Pool

// maxPreamble is far more than the description of an event takes.
const maxPreamble = 32 << 10

// openDecoder returns a decoder that is at the first event of a spool. It may be
// put into decoders afterwards, unless it has failed.
func openDecoder(r io.Reader) (*decoder, error) {
	d, _ := decoders.Get().(*decoder)
	if d == nil {
		d = &decoder{in: bufio.NewReaderSize(nil, maxPreamble)}
	}
	d.in.Reset(r)
	start, _ := d.in.Peek(maxPreamble) // a short spool ends before that
	if d.Decoder != nil && bytes.HasPrefix(start, d.preamble) {
		_, err := d.in.Discard(len(d.preamble))
		return d, err
	}
	d.Decoder = gob.NewDecoder(d.in)
	err := d.Decode(&event.Event{})
	d.preamble = bytes.Clone(start[:len(start)-min(len(start), d.in.Buffered())])
	return d, err
}
