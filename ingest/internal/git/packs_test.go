package git

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/go-git/go-git/v5/plumbing/format/idxfile"
)

// Each way that git stores an object gives the bytes that were committed, also
// when the cache is too small for a delta's base.
func TestEveryStoredFormGivesTheCommittedBytes(t *testing.T) {
	f := newFixture(t)
	contents, log := map[string]string{}, ""
	for round := range 12 {
		for line := range 400 {
			log += fmt.Sprintln("firing", round, "reached", line*line, "degrees")
		}
		f.put("kiln.log", log)
		f.git("add", "-A")
		f.git("commit", "-m", strconv.Itoa(round))
		contents[strings.TrimSpace(f.git("rev-parse", "HEAD:kiln.log"))] = log
	}
	for _, repack := range []string{"status", "repack -adf", "-c repack.useDeltaBaseOffset=false repack -adf"} {
		f.git(strings.Fields(repack)...)
		repo, err := Open(f.dir)
		if err != nil {
			t.Fatal(err)
		}
		for _, blobs := range []Blobs{repo.Blobs(), {repo.objects, newPackReader(30_000)}} {
			for name, want := range contents {
				size, sizeErr := repo.Size(name)
				got, err := blobs.Read(name)
				if err != nil || sizeErr != nil || string(got) != want || size != int64(len(want)) {
					t.Errorf("after git %s: %d bytes and a size of %d, want %d (%v, %v)", repack, len(got), size, len(want), err, sizeErr)
				}
			}
		}
	}
}

func FuzzPackEntry(f *testing.F) {
	const emptyBlob = "\x30\x78\x9c\x03\x00\x00\x00\x00\x01"
	f.Add([]byte(emptyBlob), uint8(0))
	f.Add([]byte(emptyBlob+"\x60\x09"+emptyBlob[1:]), uint8(len(emptyBlob)))
	path := filepath.Join(f.TempDir(), "one.pack")
	f.Fuzz(func(t *testing.T, data []byte, offset uint8) {
		if err := os.WriteFile(path, data, 0o600); err != nil {
			t.Fatal(err)
		}
		r := newPackReader(0)
		defer r.close()
		at := place{&pack{path, idxfile.NewMemoryIndex()}, int64(offset)}
		size, sizeErr := r.size(at)
		if o, err := r.read(at, 0); err == nil && (sizeErr != nil || size != int64(len(o.data))) {
			t.Errorf("read %d bytes, but the size is %d (%v)", len(o.data), size, sizeErr)
		}
	})
}
