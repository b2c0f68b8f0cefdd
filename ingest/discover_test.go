package ingest

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-git/go-git/v5"
	"github.com/go-git/go-git/v5/plumbing/object"

	"clearai/ingest/event"
)

const (
	factFile   = "clear/knowledge/facts/f-1.json"
	headerless = `{"type":"turn/start","time":7,"data":{"turn":1}}` + "\n"
	savedLog   = `{"clearai":1,"k":"header","header":{"content":"session","id":"kept","dir":"/elsewhere","saved":{}}}` + "\n"
)

func TestFolderIsSearchedByContent(t *testing.T) {
	log := dshLog("s", "/w", "")
	dir := files{
		"logs/ANY NAME.TXT": framed(log), "logs/notes.md": "# notes", "logs/other.jsonl": `{"a":1}`,
		"logs/.git/a": log, "logs/node_modules/a": log, "logs/.clearai-reruns/a": log, "logs/.site.staging/a": log,
		"logs/site/manifest.json": "{\n  \"tool\": \"clearai\",", "logs/site/a": log,
		"logs/app/manifest.json": `{"name":"clearai"}`, "logs/app/a": log,
		"logs/.credentials.yaml": log, "logs/.env": log, "logs/auth.json": log, "logs/session.jsonl.tmp": log,
	}.write(t)
	expect(t, listing(discover(t, Options{Paths: under(dir, "logs")})), "logs/ANY NAME.TXT", "logs/app/a")
}

func TestGenerations(t *testing.T) {
	log := dshLog("s", "/w", "")
	dir := files{
		"a/session.jsonl": log, "a/session.v2.jsonl": log, "a/session.1.jsonl": log,
		"b/session.v4.jsonl.zstd": framed(log), "b/session.v10.jsonl.zstd": framed(strings.Replace(log, ":0", ":10", 1)),
		"c/session.jsonl": log, "c/session.v3.jsonl": "garbage",
	}.write(t)
	in := discover(t, Options{Project: dir, Paths: []string{dir}})
	expect(t, listing(in), "a/session.1.jsonl", "a/session.jsonl superseded", "a/session.v2.jsonl",
		"b/session.v10.jsonl.zstd faulty", "b/session.v4.jsonl.zstd superseded", "c/session.jsonl superseded", "c/session.v3.jsonl faulty")
	if why := in.Sources[3].Skipped; !strings.Contains(why, "format 10 is unsupported") {
		t.Error(why)
	}
	expect(t, listing(discover(t, Options{Paths: under(dir, "a/session.jsonl")})), "session.jsonl")
}

func TestFileThatIsNoLog(t *testing.T) {
	for content, want := range map[string]string{
		"": "empty", "\x89PNG\r\n": "a PNG image", "<!doctype html>": "HTML", "[\n  1\n]": "a JSON document",
		`{"role":"hunter2"}`: `the fields "role"`, "dear diary": "plain text", "\x00\x01\x02\x03": "binary",
		`{"type":"thread.started"}`: "codex exec --json", `{"goal":"g","hypothesis":"h"}`: "clear/ folder",
		"version https://git-lfs.github.com/spec/v1": "Git LFS", framed("words\n")[:9]: "damaged",
	} {
		s := discover(t, Options{Paths: under(files{"x": content}.write(t), "x")}).Sources[0]
		if !s.Faulty || !strings.Contains(s.Skipped, want) || strings.Contains(s.Skipped, "hunter2") {
			t.Errorf("%q: %s", content, s.Skipped)
		}
	}
}

func TestFailures(t *testing.T) {
	dir := t.TempDir()
	if _, err := Discover(t.Context(), Options{Project: dir, Paths: under(dir, "gone")}); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("a missing path: %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Discover(ctx, Options{Project: dir, Paths: []string{dir}}); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: %v", err)
	}
}

func link(t *testing.T, target, name string) {
	t.Helper()
	if err := os.Symlink(target, name); err != nil {
		t.Skip(err)
	}
}

func TestLinksOutOfARootAreNotFollowed(t *testing.T) {
	dir := files{"out/a.log": dshLog("s", "/w", ""), "out/" + factFile: "{}", "in/x": ""}.write(t)
	link(t, "../out/a.log", filepath.Join(dir, "in/a.log"))
	link(t, "../out", filepath.Join(dir, "in/.clearai"))
	link(t, "../out/clear", filepath.Join(dir, "in/clear"))
	expect(t, listing(discover(t, Options{Paths: under(dir, "in")})), "in/.clearai faulty", "in/clear faulty")
	expect(t, listing(discover(t, Options{Project: filepath.Join(dir, "in"), Extra: []string{"a.log", "../out"}})), ".clearai faulty", "a.log faulty", "clear faulty", "out faulty")
	expect(t, listing(discover(t, Options{Paths: under(dir, "in/a.log")})), "a.log")
	link(t, "../out/a.log", filepath.Join(dir, "in/a.jsonl"))
	if why := discover(t, Options{Paths: under(dir, "in")}).Sources[1].Skipped; !strings.Contains(why, "give its target as a PATH") {
		t.Error(why)
	}
}

func TestNamesDoNotDependOnOrder(t *testing.T) {
	log := dshLog("s", "/w", "")
	dir := files{"x/run/a": log, "y/run/a": log, "z/b": log}.write(t)
	paths := under(dir, "x/run", "y/run", "z", "z/b", "z")
	for range 2 {
		expect(t, listing(discover(t, Options{Paths: paths})), "x/run/a", "y/run/a", "z/b")
		slices.Reverse(paths)
	}
}

func TestExclude(t *testing.T) {
	log := dshLog("s", "/w", "")
	dir := files{"a/x": log, "b/sessions/x": log, "d.jsonl": log, "f": log, ".clearai/sessions/k.jsonl": savedLog}.write(t)
	in := discover(t, Options{Project: dir, Paths: []string{dir}, Exclude: []string{"a/**", "sessions/", "*.jsonl"}})
	expect(t, listing(in), ".clearai/sessions/k.jsonl", "f")
	expect(t, in.Searched[1:], "the excluded paths: 3 inputs left out")
}

func TestProjectAndHome(t *testing.T) {
	project := files{".clearai/sessions/kept.jsonl": savedLog, ".clearai/forgotten": "x", factFile: "{}", "more/a": headerless, "stray.jsonl": headerless}.write(t)
	alias := filepath.Join(t.TempDir(), "alias")
	link(t, project, alias)
	user := files{
		".dsh/sessions/p/own/session.jsonl.zstd":    framed(dshLog("own", project, "")),
		".dsh/sessions/p/broken/session.jsonl.zstd": "\x28\xb5",
		".dsh/sessions/q/deep/session.jsonl":        dshLog("deep", project+"/src", ""),
		".dsh/sessions/q/near/session.jsonl":        dshLog("near", project+"-2", ""),
		".dsh/sessions/r/windows/session.jsonl":     dshLog("windows", `c:\work\店铺\src`, ""),
		".dsh/sessions/s/child/session.jsonl":       dshLog("child", "/copy", `,"origin":"subagent","parentSession":"own"`),
		".dsh/storages/cache.jsonl":                 dshLog("cache", project, ""),
	}.write(t)
	o := Options{Project: alias, Folders: []string{`C:\Work\店铺`}, Extra: []string{"more"}}
	o.Getenv = func(name string) string { return map[string]string{"HOME": user, "DSH_HOME": " "}[name] }
	in := discover(t, o)
	const home = "$DSH_HOME/sessions/"
	expect(t, listing(in), home+"p/broken/session.jsonl.zstd faulty", home+"p/own/session.jsonl.zstd", home+"q/deep/session.jsonl",
		home+"r/windows/session.jsonl", home+"s/child/session.jsonl", ".clearai/sessions/kept.jsonl", "clear", "more/a")
	for _, s := range in.Sources {
		if s.Workspace != event.ProjectWorkspace {
			t.Errorf("%s is not the project's", s.Name)
		}
	}
	if searched := strings.Join(in.Searched, "\n"); !strings.Contains(searched, "5 session logs, 1 unreadable input, of which 4 recorded in this project") {
		t.Error(searched)
	}
	o.All = true
	if s := byNames(discover(t, o))[home+"q/near/session.jsonl"]; s == nil || s.Workspace == event.ProjectWorkspace {
		t.Errorf("with All: %+v", s)
	}
	o.Paths = under(user, ".dsh/sessions/r")
	expect(t, listing(discover(t, o)), home+"r/windows/session.jsonl")
}

// workspaces lists the names of the sources, one workspace a line.
func workspaces(in *Inputs) []string {
	names := map[string]string{event.ProjectWorkspace: "project:"}
	for _, s := range in.Sources {
		names[s.Workspace] += " " + s.Name
	}
	var list []string
	for _, members := range names {
		list = append(list, strings.TrimSpace(members))
	}
	slices.Sort(list)
	return list
}

func TestWorkspacesOfPaths(t *testing.T) {
	dir := files{".clearai/k.jsonl": savedLog, factFile: "{}", "demo/clearai.yaml": "", "demo/" + factFile: "{}"}.write(t)
	files{
		"a/own": dshLog("1", dir+"/src", ""), "a/demo": dshLog("2", dir+"/demo", ""),
		"a/w1": dshLog("3", `C:\w`, ""), "b/w2": dshLog("4", `c:\W\`, ""), "b/w3": dshLog("5", `C:\w\sub`, ""),
		"b/alone": headerless, "run/log": strings.Replace(headerless, "7", "8", 1), "run/" + factFile: "{}",
	}.writeTo(t, dir)
	expect(t, workspaces(discover(t, Options{Project: dir, Paths: []string{dir}})),
		"a/demo demo/clear", "a/w1 b/w2", "b/alone", "b/w3", "project: .clearai/k.jsonl a/own clear", "run/clear run/log")
}

func TestAClearFolderJoinsTheSessionsThatItsFactsName(t *testing.T) {
	dir := files{factFile: `{"session":"1"}`, "logs/a": dshLog("1", "/lab", ""), "logs/b": dshLog("2", "/lab", ""), "logs/c": dshLog("3", "/shop", "")}.write(t)
	expect(t, workspaces(discover(t, Options{Project: dir, Paths: []string{dir}})), "logs/c", "project: clear logs/a logs/b")
}

func TestWorkspaceSurvivesAMove(t *testing.T) {
	run := files{"log": headerless, factFile: "{}"}
	here, there := discover(t, Options{Paths: []string{run.write(t)}}), discover(t, Options{Paths: []string{run.write(t)}})
	if a, b := here.Sources[0].Workspace, there.Sources[0].Workspace; a != b {
		t.Errorf("%s became %s", a, b)
	}
}

func TestRevision(t *testing.T) {
	dir := files{".clearai/a.jsonl": savedLog, factFile: "{}", "more.zip": files{"log": headerless}.zip(t)}.write(t)
	repo, err := git.PlainInit(dir, false)
	if err != nil {
		t.Fatal(err)
	}
	work, _ := repo.Worktree()
	err = work.AddGlob(".")
	if _, failed := work.Commit("Save", &git.CommitOptions{Author: &object.Signature{Name: "a"}}); err != nil || failed != nil {
		t.Fatal(err, failed)
	}
	files{".clearai/a.jsonl": "changed", ".clearai/b.jsonl": savedLog}.writeTo(t, dir)
	home := files{"sessions/p/s/session.jsonl": dshLog("s", dir, "")}.write(t)
	o := Options{Project: dir, Revision: "HEAD", Extra: []string{"more.zip", "later"}, Getenv: func(string) string { return home }}
	in := discover(t, o)
	expect(t, listing(in), ".clearai/a.jsonl", "clear", "more.zip!log")
	if digest, _ := in.Sources[0].Digest(); digest != sum(savedLog) || in.Sources[0].File != "" {
		t.Error("the working tree is read")
	}
	o.Revision = "no-such-tag"
	if _, err := Discover(t.Context(), o); err == nil {
		t.Error("an unknown revision resolves")
	}
}
