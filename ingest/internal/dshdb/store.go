// Package dshdb reads the two SQLite stores of DeepSeek Harness. It gives each
// session as the lines of the log that DSH would have written to a file.
package dshdb

import (
	"context"
	"database/sql"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"

	_ "modernc.org/sqlite" // the driver
)

const (
	applicationID = 0x44534850
	newestSchema  = 17 // of the first store
)

// ErrOther is the error for a database that is not DSH's.
var ErrOther = errors.New("it is an SQLite database that holds no DSH sessions")

// Marked reports whether a database's first bytes carry DSH's mark.
func Marked(head []byte) bool {
	const offset = 68
	return len(head) >= offset+4 && binary.BigEndian.Uint32(head[offset:]) == applicationID
}

// Store is an open database.
type Store struct {
	db *sql.DB
	// second marks the newer store, which lives in a .segments folder.
	second   bool
	Sessions []Session
}

// Session is one session of a Store.
type Session struct {
	ID     string
	header []byte // its log's first line
}

// Open opens a database for reading. One that is settled has no write-ahead
// log, and is read with no lock and no file beside it. SQLite does make files
// beside any other, so that has to be a copy.
func Open(ctx context.Context, file string, settled bool) (*Store, error) {
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(file), "/")}
	address.RawQuery = "mode=ro&_pragma=trusted_schema(0)&_pragma=busy_timeout(5000)"
	if settled {
		address.RawQuery += "&immutable=1"
	}
	db, err := sql.Open("sqlite", address.String())
	if err != nil {
		return nil, err
	}
	s := &Store{db: db}
	if err := s.list(ctx); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return s, nil
}

// Close closes the database.
func (s *Store) Close() error { return s.db.Close() }

func (s *Store) list(ctx context.Context) error {
	var mark, schema int64
	err := s.db.QueryRowContext(ctx, `SELECT application_id, user_version,
		EXISTS (SELECT 1 FROM sqlite_schema WHERE name = 'session_events') AND
		EXISTS (SELECT 1 FROM pragma_table_info('sessions') WHERE name = 'inherited_count')
		FROM pragma_application_id, pragma_user_version`).Scan(&mark, &schema, &s.second)
	switch {
	case err != nil:
		return fmt.Errorf("the SQLite database cannot be read: %w", err)
	case s.second:
		err = s.scan(ctx, `SELECT session_id, header, coalesce(inherited_count, 0) FROM sessions ORDER BY 1`)
	case mark != applicationID:
		return ErrOther
	case schema > newestSchema:
		return fmt.Errorf("schema %d of DSH's SQLite store is unsupported: this clearai reads up to schema %d", schema, newestSchema)
	default:
		err = s.scan(ctx, `SELECT id, json_object('version', version, 'createdAt', created_at, 'cwd', cwd,
			'parentSession', parent_session, 'origin', origin, 'agentPreset', agent_preset),
			coalesce(seed_length, 0) FROM sessions ORDER BY 1`)
	}
	if err != nil {
		return fmt.Errorf("schema %d of DSH's SQLite store is unsupported, or the database is damaged: %w", schema, err)
	}
	return nil
}

// scan runs a query for each session's id, header and number of inherited events.
func (s *Store) scan(ctx context.Context, query string) error {
	rows, err := s.db.QueryContext(ctx, query)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		var id string
		var stored []byte
		var inherited int64
		if err := rows.Scan(&id, &stored, &inherited); err != nil {
			return err
		}
		s.Sessions = append(s.Sessions, Session{ID: id, header: headerLine(id, stored, inherited)})
	}
	return rows.Err()
}

// header is the first line of a log. It counts the inherited events, as format
// 0 does, because both stores know the count.
type header struct {
	Type          string `json:"type"`
	Version       int    `json:"version"`
	ID            string `json:"id"`
	CreatedAt     int64  `json:"createdAt"`
	Cwd           string `json:"cwd,omitempty"`
	ParentSession string `json:"parentSession,omitempty"`
	Origin        string `json:"origin,omitempty"`
	AgentPreset   string `json:"agentPreset,omitempty"`
	SeedLength    int64  `json:"seedLength,omitempty"`
}

func headerLine(id string, stored []byte, inherited int64) []byte {
	var h header
	_ = json.Unmarshal(stored, &h) // the events are worth reading whatever it lacks
	h.Type, h.ID, h.SeedLength = "session", id, inherited
	line, _ := json.Marshal(h) // strings and numbers always encode
	return append(line, '\n')
}
