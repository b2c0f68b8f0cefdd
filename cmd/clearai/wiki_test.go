package main

import (
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// only returns the one file whose name starts with a prefix.
func (p *project) only(files map[string]string, prefix string) (name string) {
	p.Helper()
	for other := range files {
		if strings.HasPrefix(other, prefix) {
			if name != "" {
				p.Fatalf("both %s and %s start with %s", name, other, prefix)
			}
			name = other
		}
	}
	if name == "" {
		p.Fatalf("no file starts with %s", prefix)
	}
	return name
}

func TestTheDemoWikiKeepsTheRules(t *testing.T) {
	p := demoProject(t)
	for _, flags := range []string{"", "--lang zh", "--transcripts evidence", "--transcripts none"} {
		p.expect(0, "build --wiki notes "+flags)
		p.expect(0, "wiki lint clearai-site/wiki --fail-on warning", "0 errors, 0 warnings")
		p.expect(0, "wiki lint notes --fail-on warning", "0 errors, 0 warnings")
		before := p.files(p.path("notes"))
		p.expect(0, "build --wiki notes "+flags, "up to date")
		p.expectSameFiles(p.files(p.path("notes")), before)
	}
}

func TestTheCorpusWikiKeepsTheRules(t *testing.T) {
	corpus := os.Getenv("CLEARAI_CORPUS")
	if corpus == "" {
		t.Skip("CLEARAI_CORPUS is not set")
	}
	p := newProject(t)
	if o := p.try("build", corpus); o.code != 0 {
		t.Fatal(o.stderr)
	}
	p.expect(0, "wiki lint clearai-site/wiki --fail-on warning", "0 errors, 0 warnings")
}

func TestRawPagesComeFromFinishedTurnsAndStay(t *testing.T) {
	p := newProject(t)
	log := p.session("s1").work(true)
	log.ask("Add a cooling stage to the programme in cool.go.").edit("cool.go")
	p.expect(0, "build --wiki notes")
	before := p.files(p.path("notes"))
	raw := p.only(before, "raw/")
	if !strings.Contains(before[raw], "`go test ./...`") || strings.Contains(before[raw], "cooling") {
		t.Errorf("the raw page of the first turn is\n%s", before[raw])
	}

	log.test(true).answer("Added it. All tests pass.")
	p.expect(0, "build --wiki notes --lang zh")
	after := p.files(p.path("notes"))
	if after[raw] != before[raw] || !strings.HasPrefix(after["log.md"], before["log.md"]) || after["log.md"] == before["log.md"] {
		t.Errorf("the raw page changed, or the log was not appended to:\n%s\n%s", after[raw], after["log.md"])
	}
	p.expect(0, "wiki lint notes --fail-on warning", "2 raw files")
}

func TestANewRedactionRuleReachesTheWiki(t *testing.T) {
	p := newProject(t)
	p.session("s1").ask("Fix the ramp for customer acme*77 in ramp.go.").edit("ramp.go").answer("Done for acme*77.")
	p.expect(0, "build --wiki notes")
	p.put("clearai.yaml", "redact:\n  patterns: ['acme\\*\\d+']\n")
	p.expect(0, "build --wiki notes", "1 file redacted")
	for name, content := range p.files(p.path("notes")) {
		if name != "log.md" && strings.Contains(name+content, "acme") {
			t.Errorf("%s still names the customer:\n%s", name, content)
		}
	}
	p.expect(0, "wiki lint notes --fail-on warning")
}

func TestAnEditedPageIsReported(t *testing.T) {
	p := newProject(t)
	p.session("s1").work(true)
	p.expect(0, "build --wiki notes")
	files := p.files(p.path("notes"))
	page := p.only(files, "entities/ramp-go")
	p.put("notes/"+page, files[page]+"\nSee [[nowhere]].\n")
	p.expect(0, "build --wiki notes", "was edited, so it is kept")
	p.expect(1, "wiki lint notes", "[[nowhere]] leads to no file [broken-link]")
	p.expect(0, "wiki lint notes --fail-on never --format json", `"rule": "broken-link"`)
}

func TestWrongWikiFoldersAreRefused(t *testing.T) {
	p := newProject(t)
	p.session("s1").work(true)
	p.put("file", "x")
	p.expect(2, "build --wiki clearai-site/wiki", "lies in the site's folder")
	p.expect(2, "build --wiki file", "is not a folder")
	p.expect(2, "wiki lint absent", "cannot read the wiki")
	p.expect(0, "build")
	p.expect(2, "wiki lint clearai-site", "is not a wiki; try")
	p.expect(2, "wiki lint clearai-site/wiki --format xml", "--format")
}

func TestTeammatesGetNoLastingConflict(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not installed")
	}
	for _, style := range []string{"merge", "diff3"} {
		p := newProject(t)
		git := func(command string) error {
			settings := []string{"-C", p.dir, "-c", "user.name=dev", "-c", "user.email=dev@example.com", "-c", "merge.conflictStyle=" + style}
			return exec.CommandContext(t.Context(), "git", append(settings, strings.Fields(command)...)...).Run()
		}
		// Each teammate has a home of their own, and shares only what is committed.
		work := func(id string) {
			p.home = t.TempDir()
			p.session(id).ask("Tune the ramp as " + id + " wants it.").edit("ramp.go").test(true).answer("All tests pass.")
			p.expect(0, "save")
			p.expect(0, "build --wiki notes")
			p.put("notes/.gitattributes", "raw/** -text\n") // as the first release wrote it
			p.commit("Work of " + id)
		}
		work("first")
		p.check(git("branch other"))
		work("ours")
		p.check(git("checkout other"))
		work("theirs")
		if git("merge -") == nil {
			t.Fatal("the merge has no conflict")
		}
		page := "notes/" + p.only(p.files(p.path("notes")), "entities/ramp-go")
		edited := p.files(p.dir)[page] + "\nA note by hand.\n"
		if style == "diff3" { // as a checkout on Windows has it
			edited = strings.ReplaceAll(edited, "\n", "\r\n")
		}
		p.put(page, edited)

		p.expect(0, "build --wiki notes", "mended", "their text is in")
		files := p.files(p.path("notes"))
		all := strings.Join(slices.Collect(maps.Values(files)), "")
		if strings.Contains(all, "<<<<<<<") || !strings.Contains(all, "A note by hand.") || strings.Count(files["index.md"], "[[ramp-go") != 1 ||
			!strings.Contains(files["index.md"], "Changed by 3 requests") {
			t.Errorf("%s: the wiki is\n%s", style, all)
		}
		p.expect(0, "wiki lint notes --fail-on warning")
		p.expect(0, "build --wiki notes", "up to date")
	}
}

func TestThePageOfATermWithNothingMoreToSayIsArchived(t *testing.T) {
	p := kilnProject(t)
	p.expect(0, "build --wiki notes")
	p.put("clear/knowledge/facts/f-9.json", `{"id":"f-9","text":"Pots may cool overnight","level":"L3"}`)
	p.expect(0, "build --wiki notes", "1 file archived")
	p.only(p.files(p.path("notes")), "_archive/entities/k2-")
	p.expect(0, "wiki lint notes --fail-on warning")
}
