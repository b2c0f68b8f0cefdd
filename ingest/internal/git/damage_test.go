package git

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func packFiles(f *fixture, pattern string) []string {
	names, _ := filepath.Glob(filepath.Join(f.dir, ".git", packFolder, pattern))
	if len(names) == 0 {
		f.Fatalf("no pack matches %s", pattern)
	}
	return names
}

func TestPacksOfAnyNameAreRead(t *testing.T) {
	f := story(t)
	want := outline(history(t, f.dir, Query{}))
	f.git("repack", "-ad")
	for _, name := range packFiles(f, "pack-*") {
		if err := os.Rename(name, filepath.Join(filepath.Dir(name), strings.Replace(filepath.Base(name), "pack-", "loose-", 1))); err != nil {
			t.Fatal(err)
		}
	}
	f.put(".git/objects/pack/pack-"+strings.Repeat("1", hashLength)+".pack", "a fetch is still writing this")
	if got := outline(history(t, f.dir, Query{})); got != want {
		t.Errorf("got %s\nwant %s", got, want)
	}
}

func TestDamageIsNeverAnEmptyHistory(t *testing.T) {
	replace := func(name, content string) error {
		_ = os.Remove(name) // packs are read-only
		return os.WriteFile(name, []byte(content), 0o666)
	}
	for name, damage := range map[string]func(f *fixture, git string) error{
		"HEAD is garbage":  func(_ *fixture, git string) error { return replace(git+"/HEAD", "\x00\x00\x00") },
		"HEAD is empty":    func(_ *fixture, git string) error { return replace(git+"/HEAD", "") },
		"HEAD is missing":  func(_ *fixture, git string) error { return os.Remove(git + "/HEAD") },
		"branch is empty":  func(_ *fixture, git string) error { return replace(git+"/refs/heads/main", "") },
		"pack is cut":      func(f *fixture, _ string) error { return replace(packFiles(f, "*.pack")[0], "PACK") },
		"index is garbage": func(f *fixture, _ string) error { return replace(packFiles(f, "*.idx")[0], "nonsense") },
		"index is missing": func(f *fixture, _ string) error { return os.Remove(packFiles(f, "*.idx")[0]) },
	} {
		f := newFixture(t)
		f.commit("Start", "README", "hello\n")
		f.git("repack", "-ad")
		if err := damage(f, filepath.Join(f.dir, ".git")); err != nil {
			t.Fatal(err)
		}
		r, err := Open(f.dir)
		if err == nil {
			_, err = r.History(t.Context(), Query{})
		}
		if err == nil || strings.Contains(err.Error(), "no commit yet") || strings.Contains(err.Error(), ErrNoRepository.Error()) {
			t.Errorf("%s: %v", name, err)
		}
	}
	if commits := history(t, newFixture(t).dir, Query{}); len(commits) != 0 {
		t.Errorf("a new repository has %d commits", len(commits))
	}
}
