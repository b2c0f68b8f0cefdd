package dshdb

import (
	"bytes"
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"io"
	"sync"

	"github.com/klauspost/compress/zstd"

	"clearai/ingest/internal/lines"
)

// How a row's data is stored. The first store has only the first two.
const (
	codecText     = 0
	codecZstd     = 1
	codecArchived = 254
)

const (
	firstEvents = `SELECT seq, type, time, surface_op, ignorable IS 0, typeof(data) = 'blob', data
		FROM events WHERE session_id = ? ORDER BY seq`
	secondEvents = `SELECT seq, type, time, surface_op, 0, codec, data
		FROM session_events WHERE session_id = ? ORDER BY seq`
)

var decoder = sync.OnceValues(func() (*zstd.Decoder, error) {
	return zstd.NewReader(nil, zstd.WithDecoderMaxMemory(lines.MaxLine))
})

// Log reads a session as JSON lines: its header, and then one line a row.
func (s *Store) Log(session Session) io.ReadCloser {
	l := &log{store: s, id: session.ID}
	l.line.Write(session.header)
	return l
}

type log struct {
	store *Store
	id    string
	rows  *sql.Rows // nil until the header has been read
	line  bytes.Buffer
}

func (l *log) Close() error {
	if l.rows == nil {
		return nil
	}
	return l.rows.Close()
}

func (l *log) Read(p []byte) (int, error) {
	if l.line.Len() == 0 {
		if err := l.next(); err != nil {
			return 0, err
		}
	}
	return l.line.Read(p)
}

func (l *log) next() (err error) {
	if l.rows == nil {
		query := firstEvents
		if l.store.second {
			query = secondEvents
		}
		// The reader of the lines checks its own context between rows.
		l.rows, err = l.store.db.QueryContext(context.Background(), query, l.id)
		if err != nil {
			return err
		}
	}
	if !l.rows.Next() {
		if err := l.rows.Err(); err != nil {
			return err
		}
		return io.EOF
	}
	var r row
	if err := l.rows.Scan(&r.seq, &r.kind, &r.time, &r.surface, &r.packed, &r.codec, &r.data); err != nil {
		return lines.Hole("a row of the database is skipped: one of its columns has the wrong type")
	}
	return r.write(&l.line)
}

// row is one stored event, or a packed run of stream chunks.
type row struct {
	seq, time int64
	kind      string
	surface   []byte
	packed    bool
	codec     int
	data      []byte
}

func (r *row) write(line *bytes.Buffer) error {
	data, problem := r.decode()
	if problem != "" {
		return lines.Hole(fmt.Sprintf("the event with seq %d is skipped: %s", r.seq, problem))
	}
	kind, _ := json.Marshal(r.kind) // a string always encodes
	layout := `{"type":%s,"seq":%d,"time":%d,`
	if r.packed {
		layout = `{"type":%s,"seq0":%d,"time0":%d,`
	}
	fmt.Fprintf(line, layout, kind, r.seq, r.time)
	if bytes.HasPrefix(r.surface, []byte("{")) {
		fmt.Fprintf(line, `"surfaceOp":%s,`, oneLine(r.surface))
	}
	fmt.Fprintf(line, "\"data\":%s}\n", oneLine(data))
	return nil
}

func (r *row) decode() (data []byte, problem string) {
	switch r.codec {
	case codecText:
		return r.data, ""
	case codecZstd:
		d, err := decoder()
		if err == nil {
			data, err = d.DecodeAll(r.data, nil)
		}
		if err != nil {
			return nil, "its zstd data is damaged, or passes the limit for one line"
		}
		return data, ""
	case codecArchived:
		return nil, "DSH has moved it to an archive outside the database"
	}
	return nil, fmt.Sprintf("its data is stored in a way that cannot be read (codec %d)", r.codec)
}

// oneLine keeps the meaning of JSON, which has line ends only between its tokens.
func oneLine(text []byte) []byte { return bytes.ReplaceAll(text, []byte("\n"), []byte(" ")) }
