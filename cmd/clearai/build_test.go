package main

import (
	"os"
	"strings"
	"sync"
	"testing"
)

func TestBuildFindsTheProjectsSessionsAndWritesEveryOutput(t *testing.T) {
	p := newProject(t)
	p.session("ours").work(true)
	p.session("theirs", obj{"cwd": "/srv/other"}).work(true)
	p.expect(0, "build", "1 session", "1 supported", "index.html")
	for _, name := range []string{
		"index.html", "ledger.json", "truth-table.md", "manifest.json", "llms.txt", "badge.svg", ".gitignore",
		"wiki/index.md", "wiki/log.md", "wiki/SCHEMA.md", "graphs/ontology.svg", "graphs/ontology.dot", "records",
	} {
		if _, err := os.Stat(p.path("clearai-site/" + name)); err != nil {
			t.Error(err)
		}
	}
	p.expect(0, "build --all", "2 sessions")
	if o := p.expect(0, "build --quiet"); o.stdout+o.stderr != "" {
		t.Errorf("--quiet printed %q", o.stdout+o.stderr)
	}
}

func TestWithNothingToReadItSaysWhereItLooked(t *testing.T) {
	p := newProject(t)
	p.expect(2, "build", "found nothing to read", "DSH_HOME", "--all")
	if files := p.files(p.dir); len(files) > 0 {
		t.Errorf("it left %v behind", files)
	}
}

func TestWrongUsageExitsTwo(t *testing.T) {
	p := newProject(t)
	p.session("s").work(true)
	p.expect(0, "--version", "clearai ")
	p.expect(0, "completion bash", "clearai")
	p.expect(2, "biuld", "build")
	p.expect(2, "build --colour", "clearai build --help")
	p.expect(2, "build --transcripts some", "full, evidence, none")
	p.expect(2, "build no-such-log", "no-such-log")
	p.expect(2, "build -o .", "refusing")
	p.put("clearai.yaml", "title: Kiln\nlogo: ../outside.png\n")
	p.expect(2, "build", "logo must be a file inside the project")
}

func TestDamageIsAWarningUnlessStrict(t *testing.T) {
	p := newProject(t)
	log := p.session("s").work(true).ask("Now fix the cooling curve in cool.go as well.")
	info, err := os.Stat(log.file)
	p.check(err)
	p.check(os.Truncate(log.file, info.Size()-20))
	p.expect(0, "build", "warning:", "session.v4.jsonl.zstd:", "1 supported")
	p.expect(1, "build --strict", "--strict")
}

func TestDiagnosticsPastTheLimitAreCounted(t *testing.T) {
	p := newProject(t)
	p.put("log.jsonl", `{"type":"session","version":4,"id":"s","createdAt":1}`+"\n"+strings.Repeat("this line is not JSON at all\n", 130))
	p.expect(0, "fold log.jsonl", "30 more problems")
}

func TestAfterAndExcludeLeaveSessionsOut(t *testing.T) {
	p := newProject(t)
	p.session("session-0a1b2c3d").work(true)
	p.session("helper", obj{"parentSession": "session-0a1b2c3d", "origin": "subagent"}).work(true)
	p.session("other").work(true)
	l := p.ledger("--exclude-session 0a1b2c")
	if len(l.Sessions) != 1 || l.Sessions[0].ID != "other" || len(l.Inputs) != 3 {
		t.Errorf("got %d sessions and %d inputs", len(l.Sessions), len(l.Inputs))
	}
	p.expect(0, "build --after 2026-09-21", "2 sessions")
	p.expect(2, "build --after 2026-09-22", "ended before 2026-09-22")
}

func TestAnExcludedPathKeepsItsContentToItself(t *testing.T) {
	p := newProject(t)
	p.session("s").ask("Compare the glaze recipes and update the second one.").
		call("read", obj{"file_path": p.path("recipes/a.txt")}, "cobalt-first").
		call("bash", obj{"command": "cat recipes/b.txt"}, "cobalt-second").
		call("write", obj{"file_path": "recipes/b.txt", "content": "cobalt-third"}, "Written.").
		call("read", obj{"file_path": "kiln.txt"}, "public-text").answer("Updated.")
	p.expect(0, "build --exclude recipes")
	p.expectNowhere([]string{"cobalt"}, p.path("clearai-site"), homeEnv(p.home)["XDG_CACHE_HOME"])
	if !strings.Contains(p.allText(p.path("clearai-site")), "public-text") {
		t.Error("other files' content is gone too")
	}
}

func TestTheSameInputsGiveTheSameBytesAnywhere(t *testing.T) {
	p, elsewhere := demoProject(t), demoProject(t)
	p.expect(0, "build --jobs 1")
	cmd := elsewhere.process("build", "--jobs", "5")
	cmd.Env = append(cmd.Env, "TZ=Pacific/Kiritimati", "LANG=zh_CN.UTF-8", "LC_ALL=zh_CN.UTF-8")
	p.check(cmd.Run())
	p.expectSameFiles(p.files(elsewhere.path("clearai-site")), p.files(p.path("clearai-site")))
}

func TestALogThatGrowsDuringBuildsDoesNoHarm(t *testing.T) {
	p := newProject(t)
	log := p.session("s").work(true)
	var writer sync.WaitGroup
	writer.Go(func() {
		for range 60 {
			log.work(true)
		}
	})
	for range 4 {
		p.expect(0, "build")
	}
	writer.Wait()
	p.expect(0, "build --strict", "61 supported")
	p.expect(0, "verify clearai-site", "the inputs give this ledger")
}

func TestTwoBuildsAtOnceLeaveOneWholeSite(t *testing.T) {
	p := demoProject(t)
	var builds sync.WaitGroup
	for _, lang := range []string{"en", "zh", "en"} {
		cmd := p.process("build", "--lang", lang)
		builds.Go(func() {
			if output, err := cmd.CombinedOutput(); err != nil {
				t.Errorf("%v\n%s", err, output)
			}
		})
	}
	builds.Wait()
	p.expect(0, "verify clearai-site")
}
