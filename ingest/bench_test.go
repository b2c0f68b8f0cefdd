package ingest

import (
	"cmp"
	"os"
	"testing"

	"clearai/ingest/event"
)

// logsToMeasure is the folder $CLEARAI_LOGS, or else a home of the corpus.
func logsToMeasure(b *testing.B) Options {
	b.Helper()
	if os.Getenv("CLEARAI_LOGS")+os.Getenv("CLEARAI_CORPUS") == "" {
		b.Skip("neither CLEARAI_LOGS nor CLEARAI_CORPUS is set")
	}
	return Options{Paths: []string{cmp.Or(os.Getenv("CLEARAI_LOGS"), os.Getenv("CLEARAI_CORPUS")+"/dsh/homes/0.1.0-rc.8")}}
}

func BenchmarkDiscover(b *testing.B) {
	o := logsToMeasure(b)
	for b.Loop() {
		in, err := Discover(b.Context(), o)
		if err != nil || in.Close() != nil {
			b.Fatal(err)
		}
	}
}

// BenchmarkRead reports its speed in stored bytes.
func BenchmarkRead(b *testing.B) {
	var readable []*Source
	var size int64
	for _, s := range discover(b, logsToMeasure(b)).Sources {
		if s.Skipped == "" {
			readable, size = append(readable, s), size+s.Size
		}
	}
	b.SetBytes(size)
	for b.Loop() {
		for _, s := range readable {
			if _, err := s.Read(b.Context(), Want{}, func(*event.Event) error { return nil }); err != nil {
				b.Fatal(err)
			}
		}
	}
}

// BenchmarkCheckpoints finds and reads, with no memory, the sessions on the
// checkpoint branch of the clone $CLEARAI_CLONE.
func BenchmarkCheckpoints(b *testing.B) {
	clone := os.Getenv("CLEARAI_CLONE")
	if clone == "" {
		b.Skip("CLEARAI_CLONE is not set")
	}
	for b.Loop() {
		for _, s := range discover(b, Options{Project: clone}).Sources {
			if s.Skipped != "" {
				continue
			}
			if _, err := s.Read(b.Context(), Want{}, func(*event.Event) error { return nil }); err != nil {
				b.Fatal(err)
			}
		}
	}
}
