// Package saved reads and writes the logs that `clearai save` keeps in a
// repository: the event stream as JSON lines. The first line is the header
// event with the format's version before it.
package saved

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"

	"clearai/ingest/event"
)

// version is the newest format that this package knows.
const version = 1

// Write writes events as a saved log. The same events give the same bytes.
func Write(w io.Writer, events iter.Seq2[*event.Event, error]) error {
	out := bufio.NewWriter(w)
	var line bytes.Buffer
	enc := json.NewEncoder(&line)
	enc.SetEscapeHTML(false)
	started := false
	for e, err := range events {
		if err != nil {
			return err
		}
		line.Reset()
		if started {
			err = encode(enc, &line, e)
		} else {
			err = encodeHeader(enc, e)
		}
		if err != nil {
			return err
		}
		if _, err := out.Write(line.Bytes()); err != nil {
			return err
		}
		started = true
	}
	if !started {
		return errNoHeader
	}
	return out.Flush()
}

var errNoHeader = errors.New("a saved log must start with a header that describes its original")

func isHeader(e *event.Event) bool {
	return e.Kind == event.KindHeader && e.Header != nil && e.Header.Saved != nil
}

func encodeHeader(enc *json.Encoder, e *event.Event) error {
	if !isHeader(e) {
		return errNoHeader
	}
	return enc.Encode(struct {
		Version int `json:"clearai"`
		*event.Event
	}{version, e})
}

// encode writes one event into line. The encoder would take the spaces out of
// a record's data, so that is put in afterwards, as it is.
func encode(enc *json.Encoder, line *bytes.Buffer, e *event.Event) error {
	if e.Record == nil || len(e.Record.Data) == 0 {
		return enc.Encode(e)
	}
	data := e.Record.Data
	if !json.Valid(data) {
		return fmt.Errorf("the record of line %d is not valid JSON", e.Line)
	}
	if bytes.ContainsAny(data, "\r\n") {
		return enc.Encode(e) // it has to fit one line
	}
	rest, record := *e, *e.Record
	rest.Record, record.Data = nil, nil
	err := enc.Encode(struct {
		*event.Event
		Last *event.Record `json:"record"`
	}{&rest, &record})
	if err != nil {
		return err
	}
	line.Truncate(line.Len() - len("}}\n"))
	line.WriteString(`,"data":`)
	line.Write(data)
	line.WriteString("}}\n")
	return nil
}
