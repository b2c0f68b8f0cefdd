package main

import (
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"
)

// expectAsCold builds with the cache and without, and wants the same bytes and
// the same summary. So it does of a second build, which finds nothing changed.
func (p *project) expectAsCold(flags string) {
	p.Helper()
	summary := func(o outcome) string {
		rows, _, _ := strings.Cut(o.stdout, "\nOpen")
		return rows
	}
	coldDir := filepath.Join(p.TempDir(), "cold")
	cold := summary(p.expect(0, "build --no-cache -o "+coldDir+" "+flags))
	for range 2 {
		if cached := summary(p.expect(0, "build "+flags)); cached != cold {
			p.Fatalf("with the cache:\n%s\nwithout:\n%s", cached, cold)
		}
		p.expectSameFiles(p.files(p.path("clearai-site")), p.files(coldDir))
	}
}

// expectSameAnswer runs a command twice with the cache and once without.
func (p *project) expectSameAnswer(command string) {
	p.Helper()
	cold := p.try(strings.Fields(command + " --no-cache")...)
	for range 2 {
		if cached := p.try(strings.Fields(command)...); cached != cold || cold.code > 1 {
			p.Fatalf("%s with the cache:\n%+v\nwithout:\n%+v", command, cached, cold)
		}
	}
}

func TestACachedBuildEqualsAColdOne(t *testing.T) {
	p := demoProject(t)
	demoSettings := p.files(p.dir)["clearai.yaml"]
	p.put(".gitignore", "/out\n")
	p.put("kiln/truth-table.md", "| Feature | Status | Code |\n|-|-|-|\n| Ramps | implemented | `ramp.go` `rampRate`; `out/made.go` |\n")
	p.put("out/results.tap", passingTAP)
	start := p.commit("Start")
	random := rand.New(rand.NewPCG(9, 2))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	ids, logs := []string{"first"}, []*sessionLog{p.session("first").work(true)}
	flags, step, i := "--results out/results.tap", 0, 0
	add := func(header ...obj) {
		ids = append(ids, fmt.Sprint("added-", step))
		logs = append(logs, p.session(ids[len(ids)-1], header...).work(random.IntN(2) == 0))
	}
	changes := []func(){
		func() { add() },
		func() { add(obj{"parentSession": ids[i], "origin": "subagent"}) },
		func() { logs[i].work(random.IntN(2) == 0) },
		func() {
			if len(logs) > 1 {
				p.check(os.Remove(logs[i].file))
				logs, ids = slices.Delete(logs, i, i+1), slices.Delete(ids, i, i+1)
			}
		},
		func() { p.check(os.Chtimes(logs[i].file, time.Time{}, time.Unix(int64(step), 0))) },
		func() {
			flags = "--results out/results.tap " + pick("", "--lang zh", "--transcripts evidence", "--transcripts none", "--reasoning")
		},
		func() {
			p.put("clearai.yaml", demoSettings+pick("", "redact: {patterns: [ramp]}\n", "timezone: Asia/Tokyo\n", "rules: {failed-check: error}\n", "stylesheet: out/own.css\n"))
		},
		func() { p.put("out/own.css", fmt.Sprintf("p { order: %d }\n", step)) },
		func() { p.expect(0, pick("fold", "save")) },
		func() { p.commit(fmt.Sprint("Step ", step)) },
		func() { p.put(fmt.Sprint(".git/refs/tags/v", step), p.commit("Release")+"\n") },
		func() { p.put(fmt.Sprint(".git/refs/tags/early-", step), start+"\n") },
		func() {
			p.put("ramp.go", fmt.Sprintf("package kiln\n\nvar %s = %d\n", pick("rampRate", "soakTime"), step))
		},
		func() { p.put("out/made.go", "package made\n") },
		func() { p.expect(0, "run -- go version") },
		func() {
			p.put("out/results.tap", strings.Replace(passingTAP, "ok 1 - ramps", fmt.Sprint(pick("ok", "not ok"), " 1 - ramps ", step), 1))
		},
		func() { p.put("clearai-site/index.html", "edited") },
		func() { p.check(os.RemoveAll(p.path(pick("clearai-site", "clearai-site/wiki")))) },
	}
	p.put("out/own.css", "p {}\n")
	p.expect(0, "build "+flags)
	for range 2 {
		for _, change := range random.Perm(len(changes)) {
			step, i = step+1, random.IntN(len(logs))
			changes[change]()
			p.expectAsCold(flags)
			p.expectSameAnswer("review " + start)
			p.expectSameAnswer(pick("show", "search programme"))
		}
	}
}

func TestABuildWithNothingChangedLeavesTheFolderAlone(t *testing.T) {
	p := demoProject(t)
	p.commit("Start")
	first := p.expect(0, "build --wiki notes")
	p.expect(0, "build --wiki notes") // the wiki is new to the working tree
	before, err := os.Stat(p.path("clearai-site"))
	p.check(err)
	wiki := p.files(p.path("notes"))
	if again := p.expect(0, "build"); again.stderr != first.stderr {
		t.Errorf("it printed %q, and then %q", first.stderr, again.stderr)
	}
	p.expect(0, "build --wiki other")
	p.expectSameFiles(p.files(p.path("other")), wiki)
	if after, err := os.Stat(p.path("clearai-site")); err != nil || !os.SameFile(before, after) {
		t.Errorf("the site was replaced: %v", err)
	}
}

func TestAnEditThatKeepsSizeAndTimeIsSeen(t *testing.T) {
	if runtime.GOOS != "linux" && runtime.GOOS != "darwin" {
		t.Skip("this system does not tell when a file changed")
	}
	p := newProject(t)
	for _, feature := range []string{"Ramps", "Soaks"} {
		p.put("truth-table.md", "| Feature | Status |\n|-|-|\n| "+feature+" | implemented |\n")
		p.check(os.Chtimes(p.path("truth-table.md"), time.Time{}, time.Unix(1, 0)))
		p.expectAsCold("")
	}
}

func TestABaseIsCachedUnlessTheChangeExcludesAPartOfIt(t *testing.T) {
	p := newProject(t)
	p.session("public").work(false)
	p.session("private").ask("Draft my resignation.").answer("Done.")
	p.expect(0, "save")
	base := p.commit("Start")
	ci := p.clone()
	cache := homeEnv(ci.home)["XDG_CACHE_HOME"]
	ci.expectSameAnswer("check --since " + base)
	ci.expectSameAnswer("review " + base)
	isShelf := func(name string) bool { return strings.Contains(name, "revision-inputs") }
	if !slices.ContainsFunc(slices.Collect(maps.Keys(ci.files(cache))), isShelf) && runtime.GOOS == "linux" {
		t.Error("the cache has nothing of the base")
	}
	ci.expectAsCold("")
	ci.put("clearai.yaml", "exclude: {sessions: [private]}\n")
	ci.expectSameAnswer("review " + base)
	ci.expectNowhere([]string{"resignation"}, cache)
}

func TestTheKeptStageHoldsNothingThatTheSiteLost(t *testing.T) {
	p := newProject(t)
	p.session("public").work(true)
	p.session("private").ask("Draft my resignation.").answer("Done.")
	p.expect(0, "build")
	p.put("clearai-site/CNAME", "stray.example.org")
	p.expect(0, "build --exclude-session private")
	p.expectNowhere([]string{"resignation"}, p.dir)
	p.expectNowhere([]string{"resignation", "stray.example.org"}, homeEnv(p.home)["XDG_CACHE_HOME"])
	p.check(os.Remove(p.path("clearai-site/CNAME")))
	p.expectAsCold("")
}

func TestASiteThatPagesWouldRefuseIsNamed(t *testing.T) {
	for size, warned := range map[int64]bool{999_000_000: false, 1_200_000_000: true} {
		var stderr strings.Builder
		newApp(nil, io.Discard, &stderr).warnOfSize(size)
		if strings.Contains(stderr.String(), "1.20 GB") != warned || !warned && stderr.Len() > 0 {
			t.Errorf("%d bytes: %q", size, stderr.String())
		}
	}
}

func TestADamagedOrUnwritableCacheIsNeverTrusted(t *testing.T) {
	p := demoProject(t)
	cache := homeEnv(p.home)["XDG_CACHE_HOME"]
	if dir, _ := os.UserCacheDir(); filepath.Base(dir) != filepath.Base(cache) {
		t.Skip("this system keeps caches elsewhere")
	}
	for name, damage := range map[string]func(path, content string) error{
		"flipped": func(path, content string) error {
			data := []byte(content)
			data[len(data)/2] ^= 1
			return os.WriteFile(path, data, 0o600)
		},
		"cut":     func(path, content string) error { return os.Truncate(path, int64(len(content)/2)) },
		"removed": func(path, _ string) error { return os.Remove(path) },
	} {
		for _, pattern := range []string{"*.events", "*"} {
			p.expect(0, "build")
			damaged := 0
			for file, content := range p.files(cache) {
				if matched, _ := filepath.Match(pattern, filepath.Base(file)); matched {
					p.check(damage(filepath.Join(cache, file), content))
					damaged++
				}
			}
			if damaged == 0 {
				t.Fatalf("%s: the cache holds no %s", name, pattern)
			}
			p.expectAsCold("--lang zh")
			p.check(os.RemoveAll(cache))
		}
	}
	p.check(os.WriteFile(cache, []byte("a file where the folder should be"), 0o600))
	p.expectAsCold("")
}

func TestUnchangedFilesAreNotWrittenAgain(t *testing.T) {
	p := demoProject(t)
	p.expect(0, "build")
	before := map[string]os.FileInfo{}
	for name := range p.files(p.path("clearai-site")) {
		before[name], _ = os.Stat(p.path("clearai-site/" + name))
	}
	for _, flags := range []string{"", "--no-cache"} {
		p.expect(0, "build "+flags)
		for name, info := range before {
			if after, err := os.Stat(p.path("clearai-site/" + name)); err != nil || !after.ModTime().Equal(info.ModTime()) {
				t.Fatalf("build %s wrote %s again", flags, name)
			}
		}
	}
}
