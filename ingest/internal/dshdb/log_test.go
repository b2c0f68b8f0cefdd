package dshdb

import (
	"bytes"
	"encoding/json"
	"testing"

	"github.com/klauspost/compress/zstd"

	"clearai/ingest/internal/lines"
)

// FuzzRow checks that whatever a database holds, a row gives one line or one hole.
func FuzzRow(f *testing.F) {
	encoder, _ := zstd.NewWriter(nil)
	f.Add("user/message", []byte(`{"op":"replace"}`), codecText, []byte("{\n\"a\": 1\n}"))
	f.Add(`"`, []byte("append"), codecZstd, encoder.EncodeAll([]byte(`{"version":4}`), nil))
	f.Add("", []byte(nil), codecArchived, []byte(nil))
	f.Fuzz(func(t *testing.T, kind string, surface []byte, codec int, data []byte) {
		var line bytes.Buffer
		err := (&row{kind: kind, surface: surface, codec: codec, data: data}).write(&line)
		if ends := bytes.Count(line.Bytes(), []byte("\n")); lines.IsHole(err) != (ends == 0) || ends > 1 {
			t.Fatalf("%q, %v", line.Bytes(), err)
		}
		if header := headerLine(kind, data, 1); !json.Valid(header) {
			t.Fatalf("the header is %q", header)
		}
	})
}
