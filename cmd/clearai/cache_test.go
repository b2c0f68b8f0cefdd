package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

// expectAsCold builds with the cache and without, and wants the same bytes.
func (p *project) expectAsCold(flags string) {
	p.Helper()
	cold := filepath.Join(p.TempDir(), "cold")
	p.expect(0, "build "+flags)
	p.expect(0, "build --no-cache -o "+cold+" "+flags)
	p.expectSameFiles(p.files(p.path("clearai-site")), p.files(cold))
}

func TestACachedBuildEqualsAColdOne(t *testing.T) {
	p := demoProject(t)
	demoSettings := p.files(p.dir)["clearai.yaml"]
	random := rand.New(rand.NewPCG(9, 2))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	var logs []*sessionLog
	var ids []string
	flags := ""
	for step := range 30 {
		i := random.IntN(max(len(logs), 1))
		switch action := random.IntN(9); {
		case len(logs) == 0 || action == 0:
			ids = append(ids, fmt.Sprint("added-", step))
			logs = append(logs, p.session(ids[len(ids)-1]).work(random.IntN(2) == 0))
		case action == 1:
			ids = append(ids, fmt.Sprint("helper-", step))
			logs = append(logs, p.session(ids[len(ids)-1], obj{"parentSession": ids[i], "origin": "subagent"}).work(true))
		case action <= 3:
			logs[i].work(random.IntN(2) == 0)
		case action == 4:
			p.check(os.Remove(logs[i].file))
			logs, ids = slices.Delete(logs, i, i+1), slices.Delete(ids, i, i+1)
		case action == 5:
			p.check(os.Chtimes(logs[i].file, time.Time{}, time.Unix(int64(step), 0)))
		case action == 6:
			flags = pick("", "--lang zh", "--transcripts evidence", "--transcripts none", "--reasoning")
		case action == 7:
			p.put("clearai.yaml", demoSettings+pick("", "redact: {patterns: [ramp]}\n", "timezone: Asia/Tokyo\n", "rules: {failed-check: error}\n"))
		default:
			p.expect(0, pick("fold", "save"))
		}
		p.expectAsCold(flags)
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
