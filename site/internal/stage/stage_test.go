package stage

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"clearai/render"
	"clearai/site/internal/manifest"
)

func open(t *testing.T, dir string) *Stage {
	t.Helper()
	s, err := Open(t.Context(), dir, func() {})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// build writes a site whose files each hold their own name.
func build(t *testing.T, dir string, names ...string) error {
	t.Helper()
	s := open(t, dir)
	defer s.Close()
	s.Reuse("", "", func() Memory { return Memory{} })
	for _, name := range names {
		if err := s.Write(name, []byte(name)); err != nil {
			return err
		}
	}
	_, err := s.Commit(manifest.Manifest{})
	return err
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func put(t *testing.T, path, content string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o777))
	must(t, os.WriteFile(path, []byte(content), 0o666))
}

func expect(t *testing.T, path, want string) {
	t.Helper()
	if got, _ := os.ReadFile(path); string(got) != want {
		t.Errorf("%s holds %q, want %q", path, got, want)
	}
}

func TestOutdatedPagesGoAndStraysStay(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "site")
	must(t, build(t, dir, "index.html", "old/a.html", "gone/b.html"))
	for _, stray := range []string{"CNAME", ".git/refs/main", "old/notes.txt"} {
		put(t, filepath.Join(dir, stray), "mine")
	}
	must(t, os.Mkdir(filepath.Join(dir, ".git/empty"), 0o777))
	before, _ := os.Stat(filepath.Join(dir, "index.html"))

	must(t, build(t, dir, "index.html"))
	for _, stray := range []string{"CNAME", ".git/refs/main", "old/notes.txt"} {
		expect(t, filepath.Join(dir, stray), "mine")
	}
	for name, exists := range map[string]bool{"old/a.html": false, "gone": false, ".git/empty": true, "../.site.staging": false} {
		if _, err := os.Stat(filepath.Join(dir, name)); (err == nil) != exists {
			t.Errorf("%s: %v", name, err)
		}
	}
	if after, _ := os.Stat(filepath.Join(dir, "index.html")); !os.SameFile(before, after) {
		t.Error("an unchanged file was written again")
	}
}

func TestAStrayIsNeverOverwritten(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "site")
	must(t, build(t, dir, "index.html"))
	put(t, filepath.Join(dir, "new.html"), "mine")
	if err := build(t, dir, "new.html"); err == nil || !strings.Contains(err.Error(), "not written by clearai") {
		t.Errorf("got %v", err)
	}
	expect(t, filepath.Join(dir, "new.html"), "mine")
	expect(t, filepath.Join(dir, "index.html"), "index.html")
}

func TestAForeignFolderIsRefused(t *testing.T) {
	for name, content := range map[string]string{"thesis.txt": "x", manifest.FileName: `{"name":"a web app"}`} {
		dir := t.TempDir()
		put(t, filepath.Join(dir, name), content)
		if _, err := Open(t.Context(), dir, func() {}); !errors.Is(err, manifest.ErrNone) {
			t.Errorf("with %s: %v", name, err)
		}
		expect(t, filepath.Join(dir, name), content)
	}
}

func TestASwapThatStoppedHalfwayIsUndone(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "site")
	must(t, build(t, dir, "index.html"))
	work := filepath.Join(filepath.Dir(dir), ".site.staging")
	put(t, filepath.Join(work, "new/half.html"), "x")
	must(t, os.Rename(dir, filepath.Join(work, "old")))
	open(t, dir).Close()
	expect(t, filepath.Join(dir, "index.html"), "index.html")
}

func TestASecondBuildWaits(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "site")
	first := open(t, dir)
	defer first.Close()
	ctx, cancel := context.WithCancel(t.Context())
	if _, err := Open(ctx, dir, cancel); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestAUnitIsKeptWhileItsStampAndFilesHold(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "site")
	var memory Memory
	produced := func(settings, stamp string) (made bool) {
		s := open(t, dir)
		defer s.Close()
		s.Reuse(settings, "", func() Memory { return memory })
		note, err := s.Unit("u", stamp, func(out render.Output) ([]byte, error) {
			made = true
			return []byte("note"), errors.Join(out.Write("a", []byte(stamp)), out.Write("b", []byte(stamp)))
		})
		must(t, err)
		memory, err = s.Commit(manifest.Manifest{})
		must(t, err)
		expect(t, filepath.Join(dir, "b"), stamp)
		if string(note) != "note" {
			t.Errorf("the note is %q", note)
		}
		return made
	}
	if !produced("en", "1") || produced("en", "1") || !produced("en", "2") || !produced("zh", "2") {
		t.Error("the unit was not made exactly when its stamp or the settings changed")
	}
	put(t, filepath.Join(dir, "b"), "edited")
	if !produced("zh", "2") {
		t.Error("an edited file was kept")
	}
}

func TestTheSpareIsUsedAndNeverTrusted(t *testing.T) {
	dir, spare := filepath.Join(t.TempDir(), "site"), filepath.Join(t.TempDir(), "spare")
	var memory Memory
	rebuild := func(names ...string) {
		s := open(t, dir)
		defer s.Close()
		s.Reuse("", spare, func() Memory { return memory })
		for _, name := range names {
			must(t, s.Write(name, []byte(name)))
		}
		var err error
		memory, err = s.Commit(manifest.Manifest{})
		must(t, err)
	}
	rebuild("kept/a", "kept/b", "gone/c")
	rebuild("kept/a", "kept/b")
	expect(t, filepath.Join(spare, "gone/c"), "")
	folder, err := os.Stat(filepath.Join(spare, "kept"))
	must(t, err)
	must(t, os.Remove(filepath.Join(spare, "kept/b")))
	put(t, filepath.Join(spare, "kept/b"), "damaged")
	put(t, filepath.Join(spare, "planted/d"), "planted")

	rebuild("kept/a", "kept/b")
	expect(t, filepath.Join(dir, "kept/b"), "kept/b")
	expect(t, filepath.Join(dir, "planted/d"), "")
	if now, _ := os.Stat(filepath.Join(dir, "kept")); !os.SameFile(folder, now) {
		t.Error("the site was not made from the spare")
	}
	if !Intact(dir, memory.Files) {
		t.Error("a new site is not intact")
	}
	must(t, os.Remove(filepath.Join(dir, "kept/a")))
	if Intact(dir, memory.Files) {
		t.Error("a site that lost a file is intact")
	}
}

func TestNoPathLeadsOutOfTheSite(t *testing.T) {
	if err := build(t, filepath.Join(t.TempDir(), "site"), "../escaped"); err == nil {
		t.Error("a path outside the site was written")
	}
}
