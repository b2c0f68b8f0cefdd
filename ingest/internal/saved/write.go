// Package saved reads and writes the logs that `clearai save` keeps in a
// repository: the event stream as JSON lines. The first line is the header
// event with the format's version before it. Since format 2, the last line
// proves that none is missing, and a file may continue another.
package saved

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"

	"clearai/ingest/event"
)

// version is the newest format that this package knows.
const version = 2

// ending is the last line of a file.
type ending struct {
	Kind event.Kind `json:"k"`
	// ID repeats the header's, so that a file which lost its first line can be named.
	ID string `json:"id"`
	// Lines counts the lines before this one, and SHA256 digests them.
	Lines  int    `json:"lines"`
	SHA256 string `json:"sha256"`
}

const kindEnd event.Kind = "end"

// Write writes events as one file of a saved log, and returns the digest that
// its last line states. The same events give the same bytes.
func Write(w io.Writer, events iter.Seq2[*event.Event, error]) (string, error) {
	out := bufio.NewWriter(w)
	sum := sha256.New()
	var line bytes.Buffer
	enc := json.NewEncoder(&line)
	enc.SetEscapeHTML(false)
	end := ending{Kind: kindEnd}
	for e, err := range events {
		if err != nil {
			return "", err
		}
		line.Reset()
		if end.Lines > 0 {
			err = encode(enc, &line, e)
		} else if err = encodeHeader(enc, e); err == nil {
			end.ID = e.Header.ID
		}
		if err != nil {
			return "", err
		}
		end.Lines++
		sum.Write(line.Bytes())
		if _, err := out.Write(line.Bytes()); err != nil {
			return "", err
		}
	}
	if end.Lines == 0 {
		return "", errNoHeader
	}
	end.SHA256 = hex.EncodeToString(sum.Sum(nil))
	return end.SHA256, errors.Join(json.NewEncoder(out).Encode(end), out.Flush())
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
	rest.Record = nil
	record.Data = nil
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
