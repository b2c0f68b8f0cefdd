package main

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"clearai/fold/ledger"
)

// judgement lists all that saving must not change.
func judgement(l *ledger.Ledger) []string {
	var lines []string
	for _, s := range l.Sessions {
		lines = append(lines, fmt.Sprint(s.Key, s.ID, s.Source, s.Counts))
	}
	for _, t := range l.Tasks {
		lines = append(lines, fmt.Sprint(t.Key, t.Title, t.Status, t.At))
	}
	for _, c := range l.Claims {
		lines = append(lines, fmt.Sprint(c.Key, c.Text, c.Standing, c.Evidence, c.At))
	}
	for _, f := range l.Findings {
		lines = append(lines, fmt.Sprint(f.Key, f.Rule, f.Severity))
	}
	return lines
}

func (p *project) expectJudgement(got, want *ledger.Ledger) {
	p.Helper()
	if g, w := judgement(got), judgement(want); !reflect.DeepEqual(g, w) {
		p.Errorf("got\n%s\nwant\n%s", strings.Join(g, "\n"), strings.Join(w, "\n"))
	}
}

func TestACloneBuildsTheSameClaimsFromWhatWasSaved(t *testing.T) {
	for _, transcripts := range []string{"evidence", "full"} {
		p := demoProject(t)
		p.session("live").work(true).work(false)
		p.put(".gitignore", "/logs/\n")
		p.commit("Start")
		live := p.ledger("")
		p.expect(0, "save --transcripts "+transcripts, "0 updated, 0 unchanged")
		p.expectJudgement(p.ledger(""), live) // a copy and its original count once
		p.commit("Save")

		clone := p.clone()
		clone.expect(0, "build")
		clone.expectJudgement(clone.ledger(""), live)
		saved := clone.files(clone.path(".clearai"))
		clone.expect(0, "save", "0 added, 0 updated")
		clone.expectSameFiles(clone.files(clone.path(".clearai")), saved)
	}
}

func TestSavingUpdatesWhatGrewAndDropsNothing(t *testing.T) {
	p := newProject(t)
	grows, vanishes := p.session("grows").work(true), p.session("vanishes").work(true)
	p.expect(0, "save --dry-run", "2 added")
	if len(p.files(p.dir)) > 0 {
		t.Fatal("a dry run wrote files")
	}
	p.expect(0, "build", "2 live sessions only on this machine")
	p.expect(0, "save", "2 added")
	first := p.files(p.path(".clearai"))
	if !strings.Contains(first[".gitattributes"], "-text") {
		t.Errorf(".gitattributes holds %q", first[".gitattributes"])
	}
	p.expect(0, "save", "0 added, 0 updated, 2 unchanged")
	p.expectSameFiles(p.files(p.path(".clearai")), first)
	if o := p.expect(0, "build"); strings.Contains(o.stdout, "Unsaved") {
		t.Errorf("all is saved, yet: %s", o.stdout)
	}

	older := filepath.Join(t.TempDir(), "older.zstd")
	data, err := os.ReadFile(grows.file)
	p.check(err)
	p.check(os.Remove(vanishes.file))
	p.check(os.WriteFile(older, data, 0o666))
	grows.work(false)
	p.expect(0, "build", "1 live session not in .clearai/")
	p.expect(0, "save", "0 added, 1 updated, 1 unchanged")
	p.expect(0, "save "+older, "0 added, 0 updated")
	p.expect(0, "build", "2 sessions", "3 claims")
}

func TestTheSiteKnowsOfCommitsSinceTheLastSave(t *testing.T) {
	p := newProject(t)
	p.session("s").work(true)
	p.expect(0, "save")
	p.commit("Save")
	p.put("cool.go", "package kiln\n")
	hash := p.commit("Add cooling")
	saved := p.clone().ledger("").Saved
	if saved == nil || saved.Last != "s" || !reflect.DeepEqual(saved.CommitsSince, []string{hash}) {
		t.Errorf("got %+v", saved)
	}
}

func TestEvidenceLeavesOutWhatWasRead(t *testing.T) {
	p := newProject(t)
	p.session("s").ask("Fix the ramp rate in ramp.go and run the tests.").
		call("read", obj{"file_path": "ramp.go"}, "the-whole-file").edit("ramp.go").test(true).answer("All tests pass.")
	p.expect(0, "save")
	p.expect(0, "build --transcripts evidence")
	p.expectNowhere([]string{"the-whole-file"}, p.path(".clearai"), p.path("clearai-site"))
}

func TestNewRulesApplyToWhatIsSaved(t *testing.T) {
	p := newProject(t)
	log := p.session("s").ask("Use the account KILN-40417 for the supplier's portal.").answer("Noted.")
	p.expect(0, "save")
	p.expect(0, "build")
	p.check(os.Remove(log.file))
	p.put("clearai.yaml", "redact:\n  patterns: ['KILN-\\d+']\n")
	p.expect(0, "save", "1 updated")
	p.expect(0, "build", "1 session")
	p.expectNowhere([]string{"KILN-40417"}, p.dir, p.home)
}

func TestAForgottenSessionStaysOut(t *testing.T) {
	p := newProject(t)
	p.session("session-0a1b2c3d").ask("Draft the resignation letter in letter.md.").answer("Drafted.")
	p.session("helper", obj{"parentSession": "session-0a1b2c3d", "origin": "subagent"}).ask("Proofread the resignation letter.").answer("Fine.")
	p.session("kept").work(true)
	p.expect(0, "save", "3 added")
	p.expect(0, "build")
	p.expect(2, "save --forget ffffff", "no session")
	p.expect(0, "save --forget 0a1b2c3d", "2 saved files removed", "git history still holds")
	p.expect(0, "save", "0 added")
	p.expect(0, "build", "1 session")
	p.expectNowhere([]string{"resignation"}, p.dir, homeEnv(p.home)["XDG_CACHE_HOME"])
}

func TestASavedFileThatCannotBeReadIsNamed(t *testing.T) {
	p := newProject(t)
	log := p.session("s").work(true)
	p.expect(0, "save")
	for name, content := range p.files(p.path(".clearai/sessions")) {
		name = ".clearai/sessions/" + name
		later := strings.Replace(content, `"clearai":2`, `"clearai":3`, 1)
		p.put(name, later)
		p.expect(2, "save", "refusing to replace "+name, "update it")
		if p.files(p.dir)[name] != later {
			t.Error("a later format was overwritten")
		}
		p.put(name, strings.Replace(content, "\n", "\n<<<<<<< HEAD\n", 1))
		p.check(os.Remove(log.file))
		p.expect(0, "fold", name+":2: git conflict markers")
	}
}

func TestASessionExcludedAfterItWasSavedIsNamedAndRedacted(t *testing.T) {
	p := newProject(t)
	p.session("kept").work(true)
	p.session("private").ask("Open KILN-40417").answer("No.")
	p.expect(0, "save")
	p.expect(0, "save --exclude-session private", "private is excluded, but", "0 updated, 2 unchanged")
	p.put("clearai.yaml", "exclude:\n  sessions: private\nredact:\n  patterns: 'KILN-\\d+'\n")
	p.expect(0, "save", "1 updated")
	p.expectNowhere([]string{"KILN-40417"}, p.path(".clearai"))
}

func TestSessionsStayApartWhenARuleRemovesTheirIDs(t *testing.T) {
	p := newProject(t)
	p.put("clearai.yaml", "redact:\n  patterns: '[0-9a-f]{8}'\n")
	p.session("0a1b2c3d").work(true)
	p.session("4e5f6a7b").work(false)
	p.expect(0, "save", "2 added")
	p.expect(0, "save", "0 added, 0 updated, 2 unchanged")
	p.expect(0, "build", "2 sessions", "1 supported, 1 refuted")
	p.expectNowhere([]string{"0a1b2c3d", "4e5f6a7b"}, p.path(".clearai"), p.path("clearai-site"))
	p.expect(0, "save --forget 4e5f6a7b", "1 saved file removed")
	p.expect(0, "build", "1 session", "(1 supported)")
}

func (p *project) standings() map[string]ledger.Standing {
	byKey := map[string]ledger.Standing{}
	for _, c := range p.ledger("").Claims {
		byKey[c.Key] = c.Standing
	}
	return byKey
}

func TestACheckoutWithWindowsLineEndsKeepsTheStandings(t *testing.T) {
	p := demoProject(t)
	want := p.standings()
	for name, content := range p.files(p.dir) {
		p.put(name, strings.ReplaceAll(content, "\n", "\r\n"))
	}
	if got := p.standings(); len(want) == 0 || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAnIgnoredFileThatACloneLacksIsNotGone(t *testing.T) {
	p := demoProject(t)
	p.put(".gitignore", "data/\n")
	p.commit("Start")
	want := p.standings()
	if got := p.clone().standings(); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
