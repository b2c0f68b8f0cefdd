package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/go-git/go-git/v5"
	"github.com/go-git/go-git/v5/plumbing/object"
	"github.com/klauspost/compress/zstd"

	"clearai/fold/ledger"
)

// asCommand makes the test binary act as clearai, for tests that need a process.
const asCommand = "CLEARAI_TEST_AS_COMMAND"

func TestMain(m *testing.M) {
	if os.Getenv(asCommand) != "" {
		main()
	}
	home, err := os.MkdirTemp("", "clearai-home-")
	must(err)
	for name, value := range homeEnv(home) {
		must(os.Setenv(name, value))
	}
	code := m.Run()
	os.RemoveAll(home)
	os.Exit(code)
}

func homeEnv(home string) map[string]string {
	env := map[string]string{"HOME": home, "USERPROFILE": home}
	for _, name := range []string{"DSH_HOME", "CLAUDE_CONFIG_DIR", "CODEX_HOME", "XDG_CACHE_HOME", "LocalAppData"} {
		env[name] = filepath.Join(home, name)
	}
	return env
}

// project is a folder that an agent worked in, with agent homes and a cache of its own.
type project struct {
	*testing.T
	dir, home string
}

func newProject(t *testing.T) *project {
	t.Helper()
	p := &project{T: t, dir: filepath.Join(t.TempDir(), "kiln"), home: t.TempDir()}
	p.check(os.Mkdir(p.dir, 0o777))
	return p
}

// demoProject is a copy of the demo, away from this repository's own history.
func demoProject(t *testing.T) *project {
	t.Helper()
	p := newProject(t)
	p.check(os.CopyFS(p.dir, os.DirFS("../../fixtures/demo")))
	p.check(os.RemoveAll(p.path("clearai-site")))
	return p
}

func (p *project) check(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func (p *project) path(name string) string { return filepath.Join(p.dir, name) }

func (p *project) put(name, content string) {
	p.Helper()
	p.check(os.MkdirAll(filepath.Dir(p.path(name)), 0o777))
	p.check(os.WriteFile(p.path(name), []byte(content), 0o666))
}

// outcome is how a run of clearai ended.
type outcome struct {
	code           int
	stdout, stderr string
}

func (p *project) try(args ...string) outcome {
	for name, value := range homeEnv(p.home) {
		p.Setenv(name, value)
	}
	var stdout, stderr strings.Builder
	code := run(p.Context(), append([]string{"-C", p.dir}, args...), strings.NewReader(""), &stdout, &stderr)
	return outcome{code, stdout.String(), stderr.String()}
}

// expect runs clearai and wants an exit code, and each text in what it printed.
func (p *project) expect(code int, command string, texts ...string) outcome {
	p.Helper()
	o := p.try(strings.Fields(command)...)
	if o.code != code {
		p.Fatalf("clearai %s: exit %d, want %d\n%s%s", command, o.code, code, o.stdout, o.stderr)
	}
	for _, text := range texts {
		if !strings.Contains(o.stdout+o.stderr, text) {
			p.Errorf("clearai %s did not print %q:\n%s%s", command, text, o.stdout, o.stderr)
		}
	}
	return o
}

func (p *project) ledger(flags string) *ledger.Ledger {
	p.Helper()
	var l ledger.Ledger
	p.check(json.Unmarshal([]byte(p.expect(0, "fold "+flags).stdout), &l))
	return &l
}

// process prepares clearai as a process of its own.
func (p *project) process(args ...string) *exec.Cmd {
	self, err := os.Executable()
	p.check(err)
	cmd := exec.Command(self, append([]string{"-C", p.dir}, args...)...)
	cmd.Env = append(os.Environ(), asCommand+"=1")
	for name, value := range homeEnv(p.home) {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	return cmd
}

// commit commits all files, an hour after the sessions of a log began.
func (p *project) commit(message string) string {
	p.Helper()
	repo, err := git.PlainOpen(p.dir)
	if err != nil {
		repo, err = git.PlainInit(p.dir, false)
	}
	p.check(err)
	tree, err := repo.Worktree()
	p.check(err)
	p.check(tree.AddWithOptions(&git.AddOptions{All: true}))
	author := &object.Signature{Name: "dev", Email: "dev@example.org", When: time.UnixMilli(logStart).Add(time.Hour)}
	hash, err := tree.Commit(message, &git.CommitOptions{Author: author, AllowEmptyCommits: true})
	p.check(err)
	return hash.String()
}

// clone is the project on another machine, whose agent homes are empty.
func (p *project) clone() *project {
	p.Helper()
	other := newProject(p.T)
	_, err := git.PlainClone(other.dir, false, &git.CloneOptions{URL: p.dir})
	p.check(err)
	return other
}

// files returns the content of every file below dir.
func (p *project) files(dir string) map[string]string {
	p.Helper()
	files := map[string]string{}
	p.check(fs.WalkDir(os.DirFS(dir), ".", func(name string, d fs.DirEntry, err error) error {
		if err != nil || d.IsDir() {
			return err
		}
		data, err := os.ReadFile(filepath.Join(dir, name))
		files[name] = string(data)
		return err
	}))
	return files
}

func (p *project) expectSameFiles(got, want map[string]string) {
	p.Helper()
	for name, content := range want {
		if other, ok := got[name]; !ok || other != content {
			p.Fatalf("%s is missing or differs", name)
		}
	}
	if len(got) != len(want) {
		p.Fatalf("there are %d files, want %d", len(got), len(want))
	}
}

const logStart = 1790000000000

// sessionLog is a DSH session that is being written, one frame an event.
type sessionLog struct {
	*project
	file      string
	seq, turn int
	encoder   *zstd.Encoder
}

type obj = map[string]any

func (p *project) session(id string, header ...obj) *sessionLog {
	p.Helper()
	dir := filepath.Join(homeEnv(p.home)["DSH_HOME"], "sessions", "--home-jo-kiln--", id)
	p.check(os.MkdirAll(dir, 0o777))
	encoder, err := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithEncoderLevel(zstd.SpeedFastest))
	p.check(err)
	l := &sessionLog{project: p, file: filepath.Join(dir, "session.v4.jsonl.zstd"), encoder: encoder}
	first := obj{"type": "session", "version": 4, "id": id, "createdAt": logStart, "cwd": p.dir, "isSeeded": false}
	for _, more := range header {
		for key, value := range more {
			first[key] = value
		}
	}
	l.line(first)
	return l
}

func (l *sessionLog) line(record obj) {
	var line bytes.Buffer
	must(json.NewEncoder(&line).Encode(record))
	f, err := os.OpenFile(l.file, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	must(err)
	defer f.Close()
	_, err = f.Write(l.encoder.EncodeAll(line.Bytes(), nil))
	must(err)
}

func (l *sessionLog) event(kind string, data obj) {
	l.line(obj{"type": kind, "seq": l.seq, "time": logStart + l.seq*1000, "data": data})
	l.seq++
}

func text(s string) []obj { return []obj{{"type": "text", "text": s}} }

func (l *sessionLog) id(kind string) string {
	return fmt.Sprint(kind, l.seq, filepath.Base(filepath.Dir(l.file)))
}

func (l *sessionLog) ask(prompt string) *sessionLog {
	l.turn++
	l.event("turn/start", obj{"turn": l.turn})
	l.event("user/message", obj{"id": l.id("m"), "role": "user", "content": text(prompt), "source": obj{"kind": "user"}})
	return l
}

// call logs a tool call and its result, whose data may have more fields.
func (l *sessionLog) call(tool string, args obj, output string, more ...obj) *sessionLog {
	id := l.id("call")
	arguments, err := json.Marshal(args)
	must(err)
	l.event("tool/call", obj{"turn": l.turn, "step": 1, "callId": id, "name": tool, "arguments": string(arguments)})
	result := obj{"turn": l.turn, "step": 1, "message": obj{"role": "tool", "toolCallId": id, "content": text(output), "source": obj{"kind": "tool", "callId": id}}}
	if len(more) > 0 {
		result["meta"] = more[0]
	}
	l.event("tool/result", result)
	return l
}

func (l *sessionLog) edit(path string) *sessionLog {
	return l.call("edit", obj{"file_path": path, "old_string": "1", "new_string": "2"}, "The file has been updated.")
}

func (l *sessionLog) test(passes bool) *sessionLog {
	output := "ok  \tkiln\t0.01s"
	if !passes {
		output = "--- FAIL: TestRamp\nFAIL\n[exit code: 1]"
	}
	return l.call("bash", obj{"command": "go test ./..."}, output)
}

func (l *sessionLog) answer(answer string) *sessionLog {
	l.event("assistant/message", obj{
		"turn": l.turn, "step": 1, "usage": obj{"inputTokens": 100, "outputTokens": 10},
		"message": obj{"id": l.id("a"), "role": "assistant", "content": text(answer), "source": obj{"kind": "model", "model": "m"}},
	})
	l.event("turn/end", obj{"turn": l.turn, "reason": obj{"kind": "completed"}})
	return l
}

// work logs a whole turn that claims that the tests pass.
func (l *sessionLog) work(passes bool) *sessionLog {
	prompt := fmt.Sprintf("Fix the ramp rate of firing programme %d in ramp.go and run the tests.", l.turn+1)
	return l.ask(prompt).edit("ramp.go").test(passes).answer("I changed the ramp. All tests pass.")
}
