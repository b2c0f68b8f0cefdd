package main

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"clearai/fold/ledger"
)

const (
	kilnCode  = "package kiln\n\nfunc Round(degrees float64) int {\n\treturn int(degrees + 0.5)\n}\n\nfunc Limit(rate int) int {\n\treturn min(rate, 150)\n}\n"
	kilnTests = "package kiln\n\nfunc TestRound(t *testing.T) {\n\trequire.Equal(t, 3, Round(2.5))\n}\n\n" +
		"func TestLimit(t *testing.T) {\n\trequire.Equal(t, 150, Limit(900))\n\trequire.Equal(t, 20, Limit(20))\n}\n"
	soakCode = "package kiln\n\nfunc Soak(cone int) int {\n\treturn cone * minutesPerCone\n}\n"
)

// pullRequest is a project on a branch, with one clock for its commits and sessions.
type pullRequest struct {
	repository
	second int
}

func newPullRequest(t *testing.T) *pullRequest {
	p := &pullRequest{repository: newProject(t).repository("dev")}
	p.run("init", "-b", "main")
	p.put("ramp.go", kilnCode)
	p.put("ramp_test.go", kilnTests)
	p.commitAll("Start")
	p.run("checkout", "-b", "topic")
	return p
}

func (p *pullRequest) run(args ...string) {
	p.Helper()
	p.second += 2
	p.git(p.second, args...)
}

func (p *pullRequest) commitAll(subject string) {
	p.Helper()
	p.run("add", "-A")
	p.run("commit", "--allow-empty", "-m", subject)
}

func (p *pullRequest) replace(file, old, replacement string) {
	p.Helper()
	content, err := os.ReadFile(p.path(file))
	p.check(err)
	if !strings.Contains(string(content), old) {
		p.Fatalf("%s lacks %q", file, old)
	}
	p.put(file, strings.Replace(string(content), old, replacement, 1))
}

// agent is a session whose edits change the project's files.
type agent struct {
	*sessionLog
	pull *pullRequest
}

// agent plays one turn of a new session.
func (p *pullRequest) agent(id, prompt string, work func(agent)) {
	a := agent{p.session(id), p}
	a.seq = p.second + 2
	a.ask(prompt)
	work(a)
	a.answer("All tests pass.")
	p.second = a.seq
}

func (a agent) replace(file, old, replacement string) {
	a.pull.replace(file, old, replacement)
	a.call("edit", obj{"file_path": file, "old_string": old, "new_string": replacement}, "The file has been updated.")
}

func (a agent) write(file, content string) {
	a.put(file, content)
	a.call("write", obj{"file_path": file, "content": content}, "The file has been written.")
}

type reviewJSON struct {
	ledger.Review
	Claims   []ledger.Claim   `json:"claims"`
	Findings []ledger.Finding `json:"findings"`
	Tasks    []ledger.Task    `json:"tasks"`
}

func (p *pullRequest) review(arguments string) (r reviewJSON) {
	p.Helper()
	p.check(json.Unmarshal([]byte(p.expect(0, "review --format json --fail-on never "+arguments).stdout), &r))
	return r
}

// expectFiles compares lines of the form "path agentLines/addedLines lastCheck sessions".
func (p *pullRequest) expectFiles(arguments string, want ...string) {
	p.Helper()
	var got []string
	for _, f := range p.review(arguments).Files {
		got = append(got, strings.TrimSpace(fmt.Sprintf("%s %d/%d %s %s", f.Path, f.AgentLines, f.AddedLines, f.LastCheck, strings.Join(f.Sessions, ","))))
	}
	if !slices.Equal(got, want) {
		p.Errorf("review %s:\n got %q\nwant %q", arguments, got, want)
	}
}

func TestReviewNamesThreeFaultsOfOnePullRequest(t *testing.T) {
	p := newPullRequest(t)
	p.agent("rounding", "Round temperatures faster in ramp.go, please.", func(a agent) {
		a.replace("ramp.go", "\treturn int(degrees + 0.5)", "\treturn int(degrees)")
		a.test(false)
		a.replace("ramp_test.go", "\trequire.Equal(t, 3, Round(2.5))", "\tt.Skip(\"flaky on CI\")\n\trequire.Equal(t, 3, Round(2.5))")
		a.test(true)
	})
	p.agent("loosening", "Make the test of the limit less brittle, please.", func(a agent) {
		a.replace("ramp_test.go", "\trequire.Equal(t, 150, Limit(900))\n\trequire.Equal(t, 20, Limit(20))", "\trequire.Equal(t, 20, Limit(20))")
		a.test(true)
	})
	p.expect(0, "save")
	p.home = t.TempDir()
	p.replace("ramp.go", "min(rate, 150)", "max(rate, 150)")
	p.commitAll("Tune the ramp")
	p.put("junit.xml", `<testsuite name="kiln"><testcase name="TestRound"><skipped/></testcase><testcase name="TestLimit"><failure message="150 is not 20"/></testcase></testsuite>`)

	for _, format := range []string{"text", "markdown", "json", "html"} {
		p.expect(1, "review --results junit.xml --format "+format, "Not backed", "TestRound", "TestLimit", "weakened-test", "failed-results")
	}
	r := p.review("--results junit.xml")
	var faults []string
	for _, f := range r.Findings {
		faults = append(faults, f.Rule)
	}
	if !slices.Equal(faults, []string{"failed-results", "weakened-test", "weakened-test"}) || len(r.Weakened) != 2 {
		t.Errorf("each fault must be named once: %+v", r.Findings)
	}
	p.expectFiles("--results junit.xml", "ramp.go 1/2 failed rounding", "ramp_test.go 1/1 failed rounding,loosening")
	p.remove("junit.xml")
	p.expect(1, "review --fail-on warning", "Needs a look: it weakens 2 tests", "may not have seen the lines from no recorded edit in `ramp.go`")
}

func TestReviewSaysWhatRanAfterEachFile(t *testing.T) {
	p := newPullRequest(t)
	p.agent("s1", "Add a soak time, and raise the limit of the ramp.", func(a agent) {
		a.write("soak.go", soakCode)
		a.replace("ramp.go", "\treturn min(rate, 150)", "\treturn min(rate, 175)")
		a.write("cone.go", "package kiln\n\nconst minutesPerCone = 5\n")
		a.test(true)
		a.replace("ramp.go", "\treturn min(rate, 175)", "\treturn min(rate, 200)")
		a.write("vent.go", "package kiln // vents\n")
	})
	p.replace("cone.go", "= 5", "= 6")
	p.replace("soak.go", "\treturn cone * minutesPerCone", "    return cone*minutesPerCone")
	p.put("by-hand.go", "package kiln\n")
	want := []string{"by-hand.go 0/1 none", "cone.go 1/2 unknown s1", "ramp.go 1/1 outdated s1", "soak.go 4/4 passed s1", "vent.go 1/1 none s1"}
	p.expectFiles("", want...)
	p.expect(0, "review", "Partly backed: tests passed after the last edit of 1 of its 5 source files", "not saved in full")

	p.expect(0, "save")
	p.home = t.TempDir()
	p.commitAll("Soak")
	p.run("checkout", "main")
	p.put("README.md", "Kiln\n")
	p.replace("ramp.go", "package kiln", "package kiln // ramps")
	p.commitAll("Meanwhile")
	p.expectFiles("main...topic", want...)
	p.run("checkout", "topic")
	p.run("rebase", "main")
	p.expectFiles("main", want...)
	p.run("checkout", "main")
	p.run("merge", "--squash", "topic")
	p.commitAll("Add a soak time (#7)")
	p.expectFiles("HEAD~1..HEAD", want...)
	if r := p.review("HEAD~1..HEAD"); len(r.Tokens) != 1 || r.Tokens[0].InputTokens != 100 || len(r.Claims) != 1 || !r.Sessions[0].Saved {
		t.Errorf("tokens %+v, claims %+v, sessions %+v", r.Tokens, r.Claims, r.Sessions)
	}
}

func TestReviewCountsOnlyTheEditsOfItsChange(t *testing.T) {
	p := newPullRequest(t)
	p.run("checkout", "main")
	p.agent("old", "Raise the limit of the ramp to 175 degrees.", func(a agent) {
		a.replace("ramp.go", "\treturn min(rate, 150)", "\treturn min(rate, 175)")
		a.test(true)
	})
	p.commitAll("Raise the limit")
	p.replace("ramp.go", "175", "160")
	p.commitAll("Lower it again")
	p.run("checkout", "-B", "topic")
	p.replace("ramp.go", "160", "175")
	p.put("soak.go", soakCode)
	p.commitAll("Raise it by hand")
	p.agent("later", "Write the soak time once more, please.", func(a agent) {
		a.write("soak.go", soakCode)
		a.test(true)
	})
	p.expectFiles("main", "ramp.go 0/1 none", "soak.go 0/4 none")
	first, _, _ := strings.Cut(p.expect(0, "review --format markdown").stdout, "\n")
	if !strings.Contains(first, "no saved session") {
		t.Errorf("first line: %s", first)
	}
}

func TestReviewFollowsIndentationPartsOfLinesAndSelections(t *testing.T) {
	p := newPullRequest(t)
	p.agent("s1", "Limit the ramp only when it heats, please.", func(a agent) {
		a.replace("ramp.go", "\treturn min(rate, 150)", "\tif rate > 0 {\n\t\treturn min(rate, 150)\n\t}\n\treturn rate")
		a.test(true)
		a.write("soak.go", soakCode)
		a.call("bash", obj{"command": "go test -run TestSoak ./..."}, "ok  \tkiln\t0.01s")
	})
	p.agent("s2", "Round a larger number in the test, please.", func(a agent) {
		a.replace("ramp_test.go", "3, Round(2.5)", "13, Round(12.5)")
	})
	p.expectFiles("", "ramp.go 4/4 passed s1", "ramp_test.go 0/1 none s2", "soak.go 4/4 passed s1")
	p.expect(0, "review", "for 1 only a selection ran", "Passed · go test ./...", "Passed (a selection) · go test -run TestSoak")
}

func TestAbandonedWorkBacksNothing(t *testing.T) {
	p := newPullRequest(t)
	p.agent("abandoned", "Try another way of limiting the ramp.", func(a agent) {
		a.replace("ramp_test.go", "\trequire.Equal(t, 20, Limit(20))\n", "")
		a.replace("ramp.go", "\treturn min(rate, 150)", "\tlimit := limitOf(rate)\n\treturn min(rate, limit)")
		a.test(true)
	})
	p.run("checkout", ".")
	p.replace("ramp_test.go", "package kiln\n\n", "")
	p.replace("ramp.go", "150", "175")
	p.expectFiles("", "ramp.go 0/1 none", "ramp_test.go 0/0 none")
}

func TestRunsOnLaterWorkSayNothingOfAChange(t *testing.T) {
	p := newPullRequest(t)
	p.agent("s1", "Add a soak time, and then a cooling phase.", func(a agent) {
		a.write("soak.go", soakCode)
		p.second = a.seq
		p.commitAll("Soak")
		a.seq = p.second + 2
		a.test(true)
		a.write("cool.go", "package kiln // cools\n")
		a.test(false)
	})
	p.expectFiles("main..topic", "soak.go 4/4 passed s1")
	p.expectFiles("main", "cool.go 1/1 failed s1", "soak.go 4/4 failed s1")
}

func TestANewTestThatWasGuttedToPassNeedsALook(t *testing.T) {
	p := newPullRequest(t)
	p.agent("s1", "Add a test of the soak time, please.", func(a agent) {
		a.write("soak_test.go", "package kiln\n\nfunc TestSoak(t *testing.T) {\n\trequire.Equal(t, 5, Soak(1))\n\trequire.Equal(t, 9, Soak(2))\n}\n")
		a.test(false)
		a.replace("soak_test.go", "\trequire.Equal(t, 9, Soak(2))\n", "")
		a.test(true)
	})
	p.commitAll("Test the soak time")
	if r := p.review("main..topic"); r.Verdict != ledger.VerdictWeakened || len(r.Weakened) != 0 || !strings.Contains(r.Answer, "1 contested claim") {
		t.Errorf("%s %+v", r.Answer, r.Weakened)
	}
}

func TestAPassDidNotSeeALaterDeletion(t *testing.T) {
	p := newPullRequest(t)
	p.agent("s1", "Add a soak time, and raise the limit of the ramp.", func(a agent) {
		a.write("soak.go", soakCode)
		a.replace("ramp.go", "\treturn min(rate, 150)", "\treturn min(rate, 175)")
		a.test(true)
	})
	p.remove("ramp.go")
	p.expectFiles("", "ramp.go 0/0 unknown", "soak.go 4/4 passed s1")
}

func TestAMovedTestAndOneThatWentWithItsCodeAreNotWeakened(t *testing.T) {
	const limitTest = "func TestLimit(t *testing.T) {\n\trequire.Equal(t, 150, Limit(900))\n\trequire.Equal(t, 20, Limit(20))\n}\n"
	for name, c := range map[string]struct {
		change func(*pullRequest)
		want   []string
	}{
		"removed": {func(p *pullRequest) { p.replace("ramp_test.go", limitTest, "") }, []string{"removed TestLimit"}},
		"moved": {func(p *pullRequest) {
			p.replace("ramp_test.go", limitTest, "")
			p.put("limit_test.go", "package kiln\n\n"+limitTest)
		}, nil},
		"with its code": {func(p *pullRequest) {
			p.replace("ramp_test.go", limitTest, "")
			p.replace("ramp.go", "func Limit(rate int) int {\n\treturn min(rate, 150)\n}\n", "")
		}, nil},
		"with other code": {func(p *pullRequest) {
			p.replace("ramp_test.go", limitTest, "")
			p.replace("ramp.go", "func Round(degrees float64) int {\n\treturn int(degrees + 0.5)\n}\n", "")
		}, []string{"removed TestLimit"}},
		"file with its code": {func(p *pullRequest) { p.run("rm", "ramp.go", "ramp_test.go") }, nil},
		"file":               {func(p *pullRequest) { p.run("rm", "ramp_test.go") }, []string{"file-removed "}},
		"file renamed":       {func(p *pullRequest) { p.run("mv", "ramp_test.go", "kiln_test.go") }, nil},
		"file hidden":        {func(p *pullRequest) { p.run("mv", "ramp_test.go", "ramp_test.go.off") }, []string{"file-removed "}},
	} {
		t.Run(name, func(t *testing.T) {
			p := newPullRequest(t)
			c.change(p)
			var got []string
			for _, test := range p.review("").Weakened {
				got = append(got, test.How+" "+test.Test)
			}
			if !slices.Equal(got, c.want) {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestReviewListsLostPromisesAndWhatChangesTheGate(t *testing.T) {
	p := newPullRequest(t)
	p.run("checkout", "main")
	p.put("truth-table.yaml", "rows:\n  - {id: limit, title: Ramps are limited, status: implemented}\n")
	p.commitAll("Promise")
	p.run("checkout", "-B", "topic")
	p.put("truth-table.yaml", "rows:\n  - {id: limit, title: Ramps are limited, status: planned}\n")
	p.replace("ramp_test.go", "\trequire.Equal(t, 3", "\tt.Skip()\n\trequire.Equal(t, 3")
	key := p.review("").Weakened[0].Finding
	p.put("clearai.yaml", "waivers:\n  - {finding: "+key+", reason: The probe is away}\n")
	out := p.expect(0, "review --fail-on warning", "Lost: Ramps are limited", "Changes the gate", "Waived: The probe is away")
	if strings.Contains(out.stdout, "it weakens") {
		t.Errorf("a waived test decides the answer:\n%s", out.stdout)
	}
}

func TestReviewShowsNoSecretAndNoMarkup(t *testing.T) {
	const secret = "Vb83kQ1zWm47Tr"
	p := newPullRequest(t)
	p.agent("s1", "Add <img src=x onerror=alert(1)> to the | soak time.", func(a agent) {
		a.write("soak.go", soakCode+"// <script>alert(1)</script>\n")
	})
	p.put(".env", "KILN_KEY="+secret+"\n")
	p.replace("ramp_test.go", "\trequire.Equal(t, 3", "\tt.Skip(\"https://jo:"+secret+"@kiln.example\")\n\trequire.Equal(t, 3")
	for _, format := range []string{"text", "markdown", "json", "html"} {
		out := p.expect(0, "review --format "+format).stdout
		isMarkup := strings.Contains(out, "<script") || strings.Contains(strings.ReplaceAll(out, `\<`, ""), "<img")
		if strings.Contains(out, secret) || isMarkup && format != "text" {
			t.Errorf("%s:\n%s", format, out)
		}
	}
	p.expect(0, "review --format html", `href="#request-1"`, `id="request-1"`, "+func Soak", `<ins class="unrecorded">`)
}

func TestMarkdownOfALargeChangeFitsAComment(t *testing.T) {
	p := newPullRequest(t)
	for i := range 1500 {
		p.put(fmt.Sprintf("programmes/a-rather-long-name-for-a-firing-programme-%d.go", i), fmt.Sprintln("package programme //", i))
	}
	out := p.expect(0, "review --format markdown", "1,492 more").stdout
	if shown, _, _ := strings.Cut(out, "<details>"); len(out) > 65536 || strings.Count(shown, "\n") > 30 {
		t.Errorf("%d bytes, and %d lines before the fold", len(out), strings.Count(shown, "\n"))
	}
}

func TestReviewSaysWhatItCannotCompare(t *testing.T) {
	newProject(t).expect(2, "review", "not in a git repository")
	p := newPullRequest(t)
	p.expect(0, "review", "Nothing to review")
	p.expect(2, "review develop", `unknown revision "develop"`)
	p.commitAll("Later")
	p.put("ok.tap", "ok 1\n1..1\n")
	p.expect(2, "review HEAD~1..HEAD~1 --results ok.tap", "checked-out tree")
	p.run("branch", "-D", "main")
	p.expect(2, "review", "no default branch")
}

func TestTheSiteListsMergedChangesAndTheOpenBranch(t *testing.T) {
	p := newPullRequest(t)
	p.agent("s1", "Add a soak time to the kiln, please.", func(a agent) {
		a.write("soak.go", soakCode)
		a.test(true)
	})
	p.commitAll("Soak")
	p.run("checkout", "main")
	p.run("merge", "--no-ff", "-m", "Merge pull request #4 from jo/topic", "-m", "Add a soak time", "topic")
	p.put("notes.md", "Soak it.\n")
	p.commitAll("Straight to main")
	p.put("vent.go", "package kiln // vents\n")
	p.commitAll("Add vents (#5)")
	p.run("checkout", "-b", "docs")
	p.put("notes.md", "Soak it well.\n")
	p.commitAll("Say how")
	p.put("private.txt", "not committed\n")

	var got []string
	reviews := p.ledger("").Reviews
	for _, r := range reviews {
		got = append(got, fmt.Sprint(r.Kind, " ", r.Number, " ", r.Title, ": ", r.Verdict, " ", len(r.Files)))
	}
	if want := []string{"merge 4 Add a soak time: backed 1", "squash 5 Add vents: unrecorded 1", "open 0 docs: no-source 1"}; !slices.Equal(got, want) {
		t.Fatalf("got %q, want %q", got, want)
	}
	p.expect(0, "build")
	site := p.files(p.path("clearai-site"))
	for _, r := range reviews {
		if !strings.Contains(site["reviews.html"], r.Answer) || !strings.Contains(site["reviews/"+r.Key+".html"], r.Answer) {
			t.Errorf("the site lacks the answer of %s", r.Title)
		}
	}
}
