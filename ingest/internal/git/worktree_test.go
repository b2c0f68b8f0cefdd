package git

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// put writes names and contents without committing them.
func (f *fixture) put(files ...string) {
	f.Helper()
	for pair := range slices.Chunk(files, 2) {
		name := filepath.Join(f.dir, pair[0])
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o777), os.WriteFile(name, []byte(pair[1]), 0o666)); err != nil {
			f.Fatal(err)
		}
	}
}

func TestWorkFilesAreWhatGitWouldCommit(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	f := newFixture(t)
	f.commit("Start", "kiln/same.go", "a\n", "kiln/edited.go", "b\n", "kiln/gone.go", "c\n", "kiln/out/kept.txt", "d\n", "other.go", "e\n")
	f.git("rm", "-q", "kiln/gone.go")
	f.put(".gitignore", "*.log\r\n/kiln/out/\r\n", ".git/info/exclude", "private*\n", "kiln/sub/.gitignore", "*.dat\n!keep.log\n",
		"kiln/edited.go", "c\n", "kiln/new.go", "f\n", "kiln/run.log", "g\n", "kiln/out/built.txt", "h\n", "kiln/private.txt", "i\n",
		"kiln/sub/x.dat", "j\n", "kiln/sub/keep.log", "k\n", "kiln/y.dat", strings.Repeat("large\n", maxBlob))
	files, err := WorkFiles(filepath.Join(f.dir, "kiln"))
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, file := range files {
		got = append(got, file.Hash.String()+" kiln/"+file.Path)
	}
	f.git("add", "-A")
	if want := f.git("ls-files", "--format=%(objectname) %(path)", "kiln"); strings.Join(got, "\n") != want {
		t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), want)
	}
}
