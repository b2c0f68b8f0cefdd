package redact

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// BenchmarkText redacts the file that CLEARAI_BENCH_TEXT names, or else this
// project's manual and source, in pieces the size of a tool's output.
func BenchmarkText(b *testing.B) {
	names := []string{os.Getenv("CLEARAI_BENCH_TEXT")}
	if names[0] == "" {
		docs, _ := filepath.Glob("../../../docs/*.md")
		source, _ := filepath.Glob("../../../fold/internal/*/*.go")
		names = slices.Concat(docs, source)
	}
	var all strings.Builder
	for _, name := range names {
		data, err := os.ReadFile(name)
		if err != nil {
			b.Fatal(err)
		}
		all.Write(data)
	}
	text, g := all.String(), newGate(b)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		for i := 0; i < len(text); i += 8192 {
			g.Text(text[i:min(i+8192, len(text))])
		}
	}
}
