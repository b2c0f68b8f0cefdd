package git

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"clearai/ingest/projectinfo"
)

const epoch = 1790000000

// fixture is a repository that the real git program writes.
type fixture struct {
	testing.TB
	dir    string
	minute int
}

func newFixture(t testing.TB) *fixture {
	t.Helper()
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not installed")
	}
	f := &fixture{TB: t, dir: t.TempDir()}
	f.git("init", "-b", "main")
	return f
}

func (f *fixture) command(args ...string) *exec.Cmd {
	cmd := exec.Command("git", append([]string{"-c", "user.name=Jo", "-c", "user.email=jo@example.org"}, args...)...)
	date := fmt.Sprint(epoch+60*f.minute, " +0000")
	cmd.Dir, cmd.Env = f.dir, append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1", "GIT_AUTHOR_DATE="+date, "GIT_COMMITTER_DATE="+date)
	return cmd
}

func (f *fixture) git(args ...string) string {
	f.Helper()
	out, err := f.command(args...).CombinedOutput()
	if err != nil {
		f.Fatalf("git %s: %v\n%s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

// commit writes names and contents, a minute after the last commit.
func (f *fixture) commit(subject string, files ...string) string {
	f.Helper()
	f.put(files...)
	f.minute++
	f.git("add", "-A")
	f.git("commit", "--allow-empty", "-m", subject)
	return f.git("rev-parse", "HEAD")
}

// story is a repository whose project is the folder kiln.
func story(t *testing.T) *fixture {
	f := newFixture(t)
	f.commit("Start", "README", "hello\n")
	f.git("tag", "v0")
	f.commit("Add the ramp", "kiln/ramp.go", "a\nb\n", "kiln/lib.go", "x\n", "kiln/lib/y.go", "y\n")
	f.git("tag", "-a", "-m", "First", "v1")
	f.commit("Elsewhere", "README", "bye\n")
	f.git("mv", "kiln/lib.go", "kiln/util.go")
	f.git("rm", "-r", "kiln/lib")
	f.commit("Slow the ramp", "kiln/ramp.go", "a\nc\nd\n")
	f.git("tag", "v2")
	return f
}

func history(t testing.TB, dir string, q Query) []projectinfo.Commit {
	t.Helper()
	r, err := Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	commits, err := r.History(t.Context(), q)
	if err != nil {
		t.Fatal(err)
	}
	for i, c := range commits {
		if !c.Orphaned {
			commits[i].Comparison, err = r.Compare(c.FirstParent(), c.Hash, Detail{Files: 10, Lines: true})
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return commits
}

func outline(commits []projectinfo.Commit) string {
	var b strings.Builder
	for _, c := range commits {
		fmt.Fprint(&b, c.Subject, c.Refs)
		for _, f := range c.Files {
			fmt.Fprintf(&b, " %s %s%s +%d-%d;", f.Status, f.From, f.Path, f.Added, f.Removed)
		}
		b.WriteString("\n")
	}
	return b.String()
}

func TestHistoryInEveryKindOfRepository(t *testing.T) {
	const want = "Add the ramp[v1] added lib.go +1-0; added lib/y.go +1-0; added ramp.go +2-0;\n" +
		"Slow the ramp[v2] deleted lib/y.go +0-1; modified ramp.go +2-1; renamed lib.goutil.go +0-0;\n"
	for name, prepare := range map[string]func(f *fixture, other string) string{
		"loose":           func(f *fixture, _ string) string { return f.dir },
		"packed":          func(f *fixture, _ string) string { f.git("gc", "--aggressive"); return f.dir },
		"linked worktree": func(f *fixture, other string) string { f.git("worktree", "add", "-b", "side", other); return other },
		"shared clone":    func(f *fixture, other string) string { f.git("clone", "--shared", ".", other); return other },
	} {
		t.Run(name, func(t *testing.T) {
			project := filepath.Join(prepare(story(t), filepath.Join(t.TempDir(), "other")), "kiln")
			commits := history(t, project, Query{})
			if got := outline(commits); got != want {
				t.Fatalf("got\n%swant\n%s", got, want)
			}
			if got := commits[1].Files[1].Diff; got != "@@ -1,2 +1,3 @@\n a\n-b\n+c\n+d\n" {
				t.Errorf("diff = %q", got)
			}
			tree, err := Tree(project, "v1")
			if err == nil {
				err = fstest.TestFS(tree, "ramp.go", "lib.go", "lib/y.go")
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
}

func TestShallowClone(t *testing.T) {
	clone := filepath.Join(t.TempDir(), "clone")
	f := story(t)
	f.git("clone", "--depth", "1", "file://"+filepath.ToSlash(f.dir), clone)
	commits := history(t, clone, Query{})
	if len(commits) != 1 || !commits[0].Orphaned || len(commits[0].Files) != 0 {
		t.Errorf("a commit with its parent cut off must not seem to add every file: %+v", commits)
	}
	for _, revision := range []string{"v1", "HEAD~1"} {
		if _, err := Tree(clone, revision); err == nil || !strings.Contains(err.Error(), "git fetch --unshallow --tags") {
			t.Errorf("%s: %v", revision, err)
		}
	}
}

func TestResolve(t *testing.T) {
	f := story(t)
	f.git("checkout", "-b", "side", "v1")
	side := f.commit("Aside", "side", "s")
	f.git("checkout", "main")
	f.git("merge", "side")
	r, err := Open(filepath.Join(f.dir, "kiln"))
	if err != nil {
		t.Fatal(err)
	}
	for _, revision := range []string{"HEAD", "@", "main", "v1", "refs/tags/v1", "v1^{}", "v1^0", "HEAD~2", "HEAD^2", "HEAD^2~", side, side[:7], strings.ToUpper(side[:8])} {
		if got, err := r.Resolve(revision); got != f.git("rev-parse", revision+"^{commit}") {
			t.Errorf("%s = %s, %v", revision, got, err)
		}
	}
	if got, err := r.Resolve("HEAD^1...side"); got != f.git("merge-base", "HEAD^1", "side") {
		t.Errorf("the merge base is %s, %v", got, err)
	}
	for _, revision := range []string{"v9", "", "HEAD~99", "HEAD^3", "config", "../HEAD", "0000000"} {
		if _, err := r.Resolve(revision); err == nil || !strings.Contains(err.Error(), "git fetch") {
			t.Errorf("%q: %v", revision, err)
		}
	}
	if tags, err := r.Tags(); err != nil || len(tags) != 2 || tags[0].Name != "v1" || tags[0].Commit != f.git("rev-parse", "v1^{}") {
		t.Errorf("tags = %+v, %v; v0 is older than the project", tags, err)
	}
}

func TestTreeFollowsNoLinkOutOfTheProject(t *testing.T) {
	f := story(t)
	for name, target := range map[string]string{"in": "ramp.go", "out": "../README", "ring": "ring"} {
		if err := os.Symlink(target, filepath.Join(f.dir, "kiln", name)); err != nil {
			t.Skip(err)
		}
	}
	f.commit("Link")
	tree, err := Tree(filepath.Join(f.dir, "kiln"), "HEAD")
	if err != nil {
		t.Fatal(err)
	}
	if data, err := fs.ReadFile(tree, "in"); string(data) != "a\nc\nd\n" {
		t.Errorf("in = %q, %v", data, err)
	}
	for _, name := range []string{"out", "ring", "../README"} {
		if _, err := fs.ReadFile(tree, name); err == nil || errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%s: %v; want a refusal", name, err)
		}
	}
}

func TestHistoryIsBounded(t *testing.T) {
	f := newFixture(t)
	first := f.commit("Oldest", "a", "1\n")
	f.commit("Old", "a", "2\n")
	f.commit("Base", "a", "3\n")
	f.git("checkout", "-b", "private")
	f.commit("Not for publishing", "a", "4\n")
	f.git("checkout", "main")
	f.commit("Large", "big", strings.Repeat("a line\n", maxBlob), "bin", "\x00")
	q := Query{Since: (epoch + 60*4) * 1000, Named: []string{first}}
	commits := history(t, f.dir, q)
	if len(commits) != 3 || commits[0].Subject != "Oldest" || commits[1].Subject != "Base" || commits[0].Aside {
		t.Fatalf("got\n%s", outline(commits))
	}
	for _, file := range commits[2].Files {
		if !file.Cut || !file.Uncounted || file.Diff != "" {
			t.Errorf("%s was compared", file.Path)
		}
	}
}

func BenchmarkHistory(b *testing.B) {
	for _, n := range []int{1000, 10000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			f := newFixture(b)
			var script strings.Builder
			for i := range n {
				text := strings.Repeat("unchanged\n", 200) + fmt.Sprintln(i)
				fmt.Fprintf(&script, "commit refs/heads/main\ncommitter Jo <jo@example.org> %d +0000\ndata 1\nc\nM 644 inline d%d/f%d\ndata %d\n%s\n", epoch+i, i%20, i%400, len(text), text)
			}
			cmd := f.command("fast-import")
			cmd.Stdin = strings.NewReader(script.String())
			if err := cmd.Run(); err != nil {
				b.Fatal(err)
			}
			for b.Loop() {
				latest.store = nil
				if got := len(history(b, f.dir, Query{})); got != n {
					b.Fatalf("%d commits", got)
				}
			}
		})
	}
}

func TestResolveSaysThatABranchHasNoCommit(t *testing.T) {
	f := story(t)
	f.git("checkout", "--orphan", "empty")
	r, err := Open(f.dir)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := r.Resolve("HEAD"); err == nil || !strings.Contains(err.Error(), "no commit yet") {
		t.Errorf("got %v", err)
	}
}
