package git

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func (f *fixture) open() *Repo {
	f.Helper()
	r, err := Open(f.dir)
	if err != nil {
		f.Fatal(err)
	}
	return r
}

// Scripts and rebases make many commits within one second.
func TestRangesAgreeWithGitOnARandomHistory(t *testing.T) {
	const commits = 40
	f, random := newFixture(t), rand.New(rand.NewPCG(1, 2))
	var script strings.Builder
	for i := 1; i <= commits; i++ {
		fmt.Fprintf(&script, "commit refs/heads/c%d\nmark :%d\ncommitter Jo <jo@example.org> %d +0000\ndata 2\n%02d\n", i, i, epoch+i/8, i)
		if i > 1 {
			fmt.Fprintf(&script, "from :%d\n", i-1-random.IntN(min(i-1, 4)))
		}
		if i > 6 && random.IntN(3) == 0 {
			fmt.Fprintf(&script, "merge :%d\n", i-5)
		}
	}
	cmd := f.command("fast-import")
	cmd.Stdin = strings.NewReader(script.String())
	if err := cmd.Run(); err != nil {
		t.Fatal(err)
	}
	r := f.open()
	for range 30 {
		a, b := fmt.Sprint("c", 1+random.IntN(commits)), fmt.Sprint("c", 1+random.IntN(commits))
		span, err := r.Range(t.Context(), a, b)
		var got []string
		for _, c := range span.Commits {
			got = append(got, c.Hash)
		}
		want := strings.Fields(f.git("rev-list", a+".."+b))
		if slices.Sort(got); err != nil || !slices.Equal(got, slices.Sorted(slices.Values(want))) {
			t.Errorf("%s..%s has %d commits, want %d; %v", a, b, len(got), len(want), err)
		}
		if base, err := r.Resolve(a + "..." + b); err != nil || !strings.Contains(f.git("merge-base", "--all", a, b), base) {
			t.Errorf("%s and %s did not part at %s; %v", a, b, base, err)
		}
	}
}

func TestTheDefaultBranchAndWhatItHolds(t *testing.T) {
	f := newFixture(t)
	f.git("update-ref", "refs/remotes/origin/main", f.commit("Pushed"))
	f.commit("Not pushed")
	expect := func(branch string, merged ...bool) {
		t.Helper()
		var got []bool
		for _, c := range history(t, f.dir, Query{}) {
			got = append(got, c.Merged)
		}
		if name, err := f.open().DefaultBranch(); name != branch || err != nil || !slices.Equal(got, merged) {
			t.Errorf("got %s, %v, %v; want %s, %v", name, got, err, branch, merged)
		}
	}
	expect("origin/main", true, false)
	f.git("checkout", "-b", "topic")
	f.commit("Open")
	expect("main", true, true, false)
	f.git("update-ref", "refs/remotes/origin/develop", "HEAD")
	f.git("symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/develop")
	expect("origin/develop", true, true, true)
}

func TestARenamedFileIsFollowedThroughItsEdits(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	f := newFixture(t)
	text := "package kiln\n\nfunc Ramp() {}\n\nfunc Soak() {}\n"
	base := f.commit("Start", "ramp.go", text, "crlf.go", "a\nb\n")
	f.git("mv", "ramp.go", "heat.go")
	f.commit("Move", "heat.go", text+"// hot\n")
	f.put("crlf.go", "a\r\nc\r\n")
	c, err := f.open().CompareWorkTree(f.dir, base, Detail{Files: 10, Lines: true})
	var got []string
	for _, file := range c.Files {
		got = append(got, fmt.Sprint(file.From, ">", file.Path, " +", file.Added, " -", file.Removed, " ", file.Uncommitted))
	}
	if want := []string{">crlf.go +1 -1 true", "ramp.go>heat.go +1 -0 false"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}
