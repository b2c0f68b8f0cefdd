package clearfolder

import (
	"encoding/json"
	"io/fs"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"unicode/utf8"

	"clearai/ingest/event"
)

// read returns one line for each event after the header.
func read(t *testing.T, dir fs.FS) []string {
	t.Helper()
	var lines []string
	err := Read(dir, func(e *event.Event) error {
		line := string(e.Kind) + " " + e.Text
		if r := e.Record; r != nil {
			line = r.Path + " " + string(r.Data) + "|" + e.Text
			if r.Data != nil && !json.Valid(r.Data) {
				t.Errorf("%s is no valid JSON", r.Path)
			}
		}
		if !utf8.ValidString(line) {
			t.Errorf("%q is no valid UTF-8", line)
		}
		lines = append(lines, line)
		return nil
	})
	if err != nil || lines[0] != "header " {
		t.Fatalf("%v, %q", err, lines)
	}
	return lines[1:]
}

func file(content string) *fstest.MapFile { return &fstest.MapFile{Data: []byte(content)} }

func TestRead(t *testing.T) {
	got := read(t, fstest.MapFS{
		"ontology/concepts/pump/booster.json": file("\ufeff{\"label\":\"泵\"}\r\n"),
		"ontology/concepts/tank.json":         file("\xff\xfe{\x00}\x00"),
		"ontology/concepts/torn.json":         file(`{"label":`),
		"ontology/concepts/link.json":         {Data: []byte("../SCHEMA.json"), Mode: fs.ModeSymlink},
		"ontology/SCHEMA.json":                file("{}"),
		"knowledge/facts/INDEX.md":            file("## f1"),
		"knowledge/facts/big.json":            file(strings.Repeat(" ", maxFileBytes+1)),
		"goals/g1.md":                         file("# g1\r\n"),
		"goals/plans/p1.md":                   file("# p1"),
		"worldlines/k1/b1/clear/goals/g2.md":  file("# g2"),
	})
	want := []string{
		"problem ontology/concepts/link.json was not read: it is a link or a device, which is not followed",
		"clear/goals/g1.md |# g1\n",
		"clear/knowledge/facts/INDEX.md |## f1",
		"problem knowledge/facts/big.json was not read: it passes the limit of 8 MB",
		`clear/ontology/concepts/pump/booster.json {"label":"泵"}|`,
		"clear/ontology/concepts/tank.json {}|",
		`clear/ontology/concepts/torn.json |{"label":`,
		"clear/worldlines/k1 |",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got\n%q\nwant\n%q", got, want)
	}
}

func TestAnotherFolderNamedClear(t *testing.T) {
	if files := Files(fstest.MapFS{"clear.go": file("package clear"), "notes/a.json": file("{}")}); len(files) > 0 {
		t.Errorf("took %v", files)
	}
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{"{}", "\xfe\xff\x00{", "\xef\xbb\xbf\"\xff\""} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content string) {
		if got := read(t, fstest.MapFS{"knowledge/facts/f.json": file(content)}); len(got) != 1 {
			t.Errorf("got %q", got)
		}
	})
}
