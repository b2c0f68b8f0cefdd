//go:build linux

package main

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/goccy/go-yaml"
)

// ciRun is one run of a workflow: what the host tells it, and what came of it.
type ciRun struct {
	branch, before  string
	pullRequest     bool
	archive, sha256 string

	failed  bool
	summary string
	// site is the folder that would be deployed, if any.
	site string
	// page is the review that would be uploaded, if any.
	page string
	log  string
}

// ciShell runs scripts with no agent's home and no git settings of this machine's.
type ciShell struct {
	t   *testing.T
	dir string
	env map[string]string
}

func newCIShell(t *testing.T) *ciShell {
	t.Helper()
	return &ciShell{t, t.TempDir(), map[string]string{
		"PATH": os.Getenv("PATH"), "HOME": t.TempDir(), "TMPDIR": t.TempDir(), "GIT_CONFIG_NOSYSTEM": "1",
		"GIT_AUTHOR_NAME": "dev", "GIT_AUTHOR_EMAIL": "dev@example.org", "GIT_COMMITTER_NAME": "dev", "GIT_COMMITTER_EMAIL": "dev@example.org",
	}}
}

func (s *ciShell) try(script string) (string, bool) {
	cmd := exec.Command("bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", script)
	cmd.Dir = s.dir
	for name, value := range s.env {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	out, err := cmd.CombinedOutput()
	return string(out), err == nil
}

func (s *ciShell) run(script string) string {
	s.t.Helper()
	out, ok := s.try(script)
	if !ok {
		s.t.Fatalf("%s\nfailed:\n%s", script, out)
	}
	return strings.TrimSpace(out)
}

func (s *ciShell) decode(file string, into any) {
	s.t.Helper()
	if err := yaml.Unmarshal([]byte(s.run("cat "+file)), into); err != nil {
		s.t.Fatalf("%s: %v", file, err)
	}
}

// ciArchive returns $CLEARAI_ARCHIVE, or else an archive that runs this test binary as
// clearai, and its checksum.
func ciArchive(t *testing.T) (path, sum string) {
	t.Helper()
	if path = os.Getenv("CLEARAI_ARCHIVE"); path == "" {
		s := newCIShell(t)
		self, err := os.Executable()
		must(err)
		s.env["PROGRAM"] = fmt.Sprintf("#!/bin/sh\n%s=1 exec '%s' \"$@\"", asCommand, self)
		s.run(`mkdir release; echo "$PROGRAM" > release/clearai; chmod +x release/clearai; tar -czf clearai.tar.gz release`)
		path = filepath.Join(s.dir, "clearai.tar.gz")
	}
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return path, fmt.Sprintf("%x", sha256.Sum256(data))
}

// ciRepository follows the publishing guide with the demo. Its branch "broken"
// renames a function that a promise is anchored to; "later" adds a harmless
// commit to that; "bare" has the workflows and nothing saved.
func ciRepository(t *testing.T, archive string) *ciShell {
	t.Helper()
	s := newCIShell(t)
	s.dir, s.env["ARCHIVE"] = demoProject(t).dir, archive
	s.run(`tar -xzf "$ARCHIVE" -C "$HOME" --strip-components=1; PATH=$HOME:$PATH
		git init -qb main; git commit -qm Start --allow-empty; git tag start
		rm logs/claude-code/5c391c49-* # its refuted claim would fail every gate
		clearai init --ci github; clearai init --ci gitlab; clearai save
		rm -r logs; sed -i '/^inputs:/d' clearai.yaml
		git add -A; git commit -qm 'Publish the audit site'; git tag v1
		git switch -qc broken; sed -i s/choose_pump/pick_pump/ dripline/pumps.py; git commit -qam 'Rename a function'
		git switch -qc later; echo >> README.md; git commit -qam 'Edit the README'
		git switch -qc bare start; git checkout -q v1 .github .gitlab; git commit -qm 'Forget to save'`)
	return s
}

// onGitHub runs the audit job's shell steps in a clone, under their conditions.
func onGitHub(s *ciShell, r *ciRun) {
	var workflow struct {
		Env  map[string]string
		Jobs map[string]struct {
			Steps []struct {
				ID, If, Run, Uses string
				Env, With         map[string]string
			}
		}
	}
	s.decode(".github/workflows/clearai.yml", &workflow)
	temp := s.t.TempDir()
	const mainRef = "format('refs/heads/{0}', github.event.repository.default_branch)"
	values := map[string]string{"vars.CLEARAI_ARCHIVE": r.archive, "vars.CLEARAI_SHA256": r.sha256, "runner.temp": temp,
		"github.event.before": r.before, "github.ref": "refs/heads/main", mainRef: "refs/heads/main"}
	maps.Copy(s.env, map[string]string{"RUNNER_TEMP": temp, "GITHUB_EVENT_NAME": "push",
		"GITHUB_PATH": temp + "/path", "GITHUB_ENV": temp + "/env", "GITHUB_STEP_SUMMARY": temp + "/summary"})
	s.run(`touch "$GITHUB_PATH" "$GITHUB_ENV" "$GITHUB_STEP_SUMMARY"`)
	if r.pullRequest {
		s.env["GITHUB_EVENT_NAME"], values["github.event.before"], values["github.ref"] = "pull_request", "", "refs/pull/1/merge"
		s.run("git checkout -q " + r.before + "; git merge -q --no-ff -m Merge origin/" + r.branch)
	}
	expression := regexp.MustCompile(`\$\{\{ (.*?) \}\}`)
	expand := func(text string) string {
		return expression.ReplaceAllStringFunc(text, func(e string) string { return values[e[4:len(e)-3]] })
	}
	for _, step := range workflow.Jobs["audit"].Steps {
		if !githubCondition(s.t, step.If, r.failed, values) {
			continue
		}
		if strings.HasPrefix(step.Uses, "actions/upload-pages-artifact@") {
			r.site = expand(step.With["path"])
		}
		if strings.HasPrefix(step.Uses, "actions/upload-artifact@") {
			r.page = expand(step.With["path"])
		}
		for _, env := range []map[string]string{workflow.Env, step.Env} {
			for name, value := range env {
				s.env[name] = expand(value)
			}
		}
		out, ok := s.try(step.Run)
		r.log, r.failed = r.log+out, r.failed || !ok
		if ok {
			values["steps."+step.ID+".outcome"] = "success"
		}
		for _, line := range strings.Fields(s.run(`cat "$GITHUB_ENV"`)) {
			name, value, _ := strings.Cut(line, "=")
			s.env[name], values["env."+name] = value, value
		}
		s.env["PATH"] = strings.Join(append(strings.Fields(s.run(`cat "$GITHUB_PATH"`)), os.Getenv("PATH")), ":")
	}
	r.summary = s.run(`cat "$GITHUB_STEP_SUMMARY"`)
}

// githubCondition evaluates a step's "if": comparisons joined by &&.
func githubCondition(t *testing.T, condition string, failed bool, values map[string]string) bool {
	t.Helper()
	value := func(operand string) string {
		if strings.HasPrefix(operand, "'") {
			return strings.Trim(operand, "'")
		}
		return values[operand]
	}
	holds := !failed || strings.Contains(condition, "!cancelled()")
	for term := range strings.SplitSeq(strings.Trim(condition, "${} "), " && ") {
		if a, b, ok := strings.Cut(term, " == "); ok {
			holds = holds && value(a) == value(b)
		} else if a, b, ok := strings.Cut(term, " != "); ok {
			holds = holds && value(a) != value(b)
		} else if term != "" && term != "!cancelled()" {
			t.Fatalf("the test cannot evaluate %q", term)
		}
	}
	return holds
}

// onGitLab runs the jobs' scripts in a clone.
func onGitLab(s *ciShell, r *ciRun) {
	var jobs map[string]struct {
		Extends      string
		Variables    map[string]string
		BeforeScript []string `yaml:"before_script"`
		Script       []string
		Rules        []struct{ If string }
		Pages        struct{ Publish string }
	}
	s.decode(".gitlab/clearai.yml", &jobs)
	maps.Copy(s.env, map[string]string{"CLEARAI_ARCHIVE": r.archive, "CLEARAI_SHA256": r.sha256, "CI_PROJECT_DIR": s.dir, "CI_COMMIT_BEFORE_SHA": r.before,
		"CI_DEFAULT_BRANCH": "main", "CI_COMMIT_BRANCH": "main"})
	names := []string{"clearai-check", "clearai-pages"}
	if r.pullRequest {
		// A branch pipeline knows nothing of the merge request.
		s.run("git update-ref refs/remotes/origin/main " + r.before)
		s.env["CI_COMMIT_BRANCH"], s.env["CI_COMMIT_BEFORE_SHA"], names = "topic", noCommit, names[:1]
	}
	for _, name := range names {
		job, shared := jobs[name], jobs[jobs[name].Extends]
		for _, rule := range job.Rules {
			if !strings.HasPrefix(rule.If, "$CI_COMMIT_BRANCH ==") {
				s.t.Errorf("the rule %q of %s may start a merge request pipeline", rule.If, name)
			}
		}
		maps.Copy(s.env, shared.Variables)
		out, ok := s.try(strings.Join(shared.BeforeScript, "\n") + "\n" + strings.Join(job.Script, "\n"))
		r.log, r.failed = r.log+out, r.failed || !ok
		if ok && job.Pages.Publish != "" {
			r.site = filepath.Join(s.dir, job.Pages.Publish)
		}
	}
	r.page = filepath.Join(s.dir, "clearai-review.html")
	r.summary = s.run("cat clearai-summary.md 2>/dev/null || true")
}

// noCommit is what a host gives as the commit before a first push.
const noCommit = "0000000000000000000000000000000000000000"

func TestWorkflowStepsRunInAClone(t *testing.T) {
	for _, program := range []string{"bash", "git", "tar", "curl", "sha256sum"} {
		if _, err := exec.LookPath(program); err != nil {
			t.Skip(err)
		}
	}
	archive, sum := ciArchive(t)
	origin := ciRepository(t, archive)
	server := httptest.NewServer(http.FileServer(http.Dir(filepath.Dir(archive))))
	defer server.Close()
	address := server.URL + "/" + filepath.Base(archive)
	commit := func(revision string) string { return origin.run("git rev-parse " + revision) }

	tests := []struct {
		name           string
		run            ciRun
		fails, deploys bool
		summary, log   string
	}{
		{name: "first push", run: ciRun{branch: "main", before: noCommit, archive: address, sha256: sum}, deploys: true, summary: "open-conflict"},
		{name: "base without records", run: ciRun{branch: "main", before: commit("start"), pullRequest: true, archive: archive, sha256: sum}, summary: "gains"},
		{name: "nothing saved", run: ciRun{branch: "bare", before: commit("start"), pullRequest: true, archive: archive, sha256: sum}, fails: true, log: "clearai save"},
		{name: "new error", run: ciRun{branch: "broken", before: commit("v1"), pullRequest: true, archive: archive, sha256: sum}, fails: true, summary: "choose"},
		{name: "old error", run: ciRun{branch: "later", before: commit("broken"), pullRequest: true, archive: archive, sha256: sum}},
		{name: "failed gate on main", run: ciRun{branch: "broken", before: commit("v1"), archive: archive, sha256: sum}, fails: true, deploys: true, summary: "broken-anchor"},
		{name: "wrong checksum", run: ciRun{branch: "main", archive: archive, sha256: strings.Repeat("0", 64)}, fails: true, log: "FAILED"},
		{name: "no setting", run: ciRun{branch: "main"}, fails: true, log: "CLEARAI_ARCHIVE: set this variable"},
	}
	for host, runOn := range map[string]func(*ciShell, *ciRun){"github": onGitHub, "gitlab": onGitLab} {
		for _, test := range tests {
			t.Run(host+"/"+test.name, func(t *testing.T) {
				s, r := newCIShell(t), test.run
				s.env["ORIGIN"] = origin.dir
				s.run(`git clone -qb ` + r.branch + ` "$ORIGIN" .`)
				runOn(s, &r)
				_, err := os.Stat(r.site + "/manifest.json")
				if r.failed != test.fails || (err == nil) != test.deploys || !strings.Contains(r.summary, test.summary) || !strings.Contains(r.log, test.log) {
					t.Errorf("failed: %v, deployed: %q (%v)\nsummary:\n%s\nlog:\n%s", r.failed, r.site, err, r.summary, r.log)
				}
				if page, _ := os.ReadFile(r.page); r.pullRequest && !strings.Contains(string(page), "</html>") {
					t.Errorf("the review's page is %q", page)
				}
			})
		}
	}
}

func TestWorkflowPassesActionlint(t *testing.T) {
	actionlint, err := exec.LookPath("actionlint")
	if err != nil {
		t.Skip(err)
	}
	if out, err := exec.Command(actionlint, "../../templates/init/github.yml").CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, out)
	}
}
