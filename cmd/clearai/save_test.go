package main

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"clearai/fold/ledger"
	"clearai/ingest/event"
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

func TestASavedFileThatCannotBeReadIsNamed(t *testing.T) {
	p := newProject(t)
	log := p.session("s").work(true)
	p.expect(0, "save")
	for name, content := range p.files(p.path(".clearai/sessions")) {
		name = ".clearai/sessions/" + name
		later := strings.Replace(content, `"clearai":2`, `"clearai":3`, 1)
		p.put(name, later)
		p.expect(2, "save", "refusing to add to "+name, "update it")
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

// savedFiles returns the content of the saved sessions' files, by their paths in the project.
func (p *project) savedFiles() map[string]string {
	files := map[string]string{}
	for name, content := range p.files(p.path(".clearai/sessions")) {
		if strings.HasSuffix(name, ".jsonl") {
			files[".clearai/sessions/"+name] = content
		}
	}
	return files
}

func (p *project) expectSaved(texts ...string) {
	p.Helper()
	all := strings.Join(slices.Collect(maps.Values(p.savedFiles())), "")
	for _, text := range texts {
		if !strings.Contains(all, text) {
			p.Errorf("no saved file holds %q", text)
		}
	}
}

// elsewhere is the project's folder as it is, on a machine without the live logs.
func (p *project) elsewhere() *project { return &project{T: p.T, dir: p.dir, home: p.TempDir()} }

func (p *project) expectStandings(want ...ledger.Standing) {
	p.Helper()
	var got []ledger.Standing
	for _, c := range p.ledger("").Claims {
		got = append(got, c.Standing)
	}
	if !slices.Equal(got, want) {
		p.Errorf("the standings are %v, want %v", got, want)
	}
}

func TestSavingAtAnyLineOnlyAddsAndFoldsAsTheOriginalDoes(t *testing.T) {
	for _, name := range []string{"claude-code/*.jsonl", "codex/*.jsonl", "dsh/2-emitters/*.jsonl"} {
		found, _ := filepath.Glob("../../fixtures/demo/logs/" + name)
		data, err := os.ReadFile(found[0])
		p := newProject(t)
		p.check(err)
		p.put("clearai.yaml", "inputs: logs\n")
		log, before := "", map[string]string{}
		for i, line := range slices.Collect(strings.Lines(string(data))) {
			// The agent has begun the next line, too.
			p.put("logs/"+filepath.Base(found[0]), log+line[:i%3*len(line)/3])
			if log += line; i < 3 {
				continue
			}
			p.expect(0, "save")
			after := p.savedFiles()
			for file, content := range before {
				if after[file] != content {
					t.Fatalf("%s: %s was changed at line %d", name, file, i)
				}
			}
			before = after
		}
		p.put("logs/"+filepath.Base(found[0]), log)
		p.expect(0, "save")
		live := p.ledger("")
		p.check(os.RemoveAll(p.path("logs")))
		p.put("clearai.yaml", "")
		p.expectJudgement(p.ledger("--strict"), live)
	}
}

func TestWhatAReaderTakesBackDoesNotStayInTheCopy(t *testing.T) {
	p := newProject(t)
	p.put("clearai.yaml", "inputs: log.jsonl\n")
	log := ""
	for second, record := range []string{
		`"type":"session_meta","payload":{"id":"s","cwd":"/kiln"}`,
		`"type":"a_later_kind","payload":{}`,
		`"type":"turn_context","payload":{"model":"m"}`,
		`"type":"response_item","payload":{"type":"message","role":"user","content":[{"type":"input_text","text":"Describe the kiln."}]}`,
		`"type":"event_msg","payload":{"type":"user_message","message":"Describe the kiln."}`,
		`"type":"event_msg","payload":{"type":"agent_message","message":"It is a box."}`,
	} {
		log += fmt.Sprintf(`{"timestamp":"2026-11-03T10:00:%02dZ",%s}`+"\n", second, record)
		if p.put("log.jsonl", log); second > 1 {
			p.expect(0, "save")
		}
	}
	p.put("clearai.yaml", "")
	if l := p.ledger("--strict"); len(l.Sessions) != 1 || l.Sessions[0].Turns != 1 {
		t.Errorf("%+v", l.Sessions)
	}
}

func TestADamagedCopySupportsNothingAndIsSavedAgain(t *testing.T) {
	p := newProject(t)
	log := p.session("s").work(true)
	p.expect(0, "save")
	log.ask("Fix the soak time in soak.go and run the tests.").edit("soak.go").test(true).test(false).answer("All tests pass.")
	p.expect(0, "save")
	sound, ci := p.savedFiles(), p.elsewhere()
	ci.expectStandings(ledger.Supported, ledger.Refuted)
	for name, content := range sound {
		lines := slices.Collect(strings.Lines(content))
		for i := range lines {
			p.put(name, strings.Join(slices.Delete(slices.Clone(lines), i, i+1), ""))
			l := ci.ledger("")
			if !slices.ContainsFunc(l.Inputs, func(in ledger.Input) bool { return in.Session == "s" && strings.Contains(in.Reason, "damaged") }) {
				t.Errorf("without line %d of %s, the inputs are %+v", i+1, name, l.Inputs)
			}
			if i > 0 && slices.ContainsFunc(l.Evidence, func(e ledger.Evidence) bool { return e.Verdict == ledger.Support }) {
				t.Errorf("without line %d of %s, a run still counts as passed", i+1, name)
			}
			// Only the first turn's claim is sound, where its own file is.
			if slices.ContainsFunc(l.Claims, func(c ledger.Claim) bool { return c.Standing == ledger.Supported && (i > 0 || len(l.Claims) > 1) }) {
				t.Errorf("without line %d of %s, a claim is supported", i+1, name)
			}
		}
		ci.expect(1, "check", "unreadable-input")
		p.put(name, content)
	}
	for name, content := range sound {
		p.put(name, strings.Replace(content, "failed", "succeeded", 1))
	}
	p.expect(0, "save", "1 updated")
	ci.expect(0, "fold --strict")
	ci.expectStandings(ledger.Supported, ledger.Refuted)
}

func TestALostEarlierPartIsDamage(t *testing.T) {
	p := newProject(t)
	log := p.session("s").work(false)
	p.expect(0, "save")
	first := p.savedFiles()
	log.work(true)
	p.expect(0, "save")
	for name := range first {
		p.check(os.Remove(p.path(name)))
		p.elsewhere().expect(1, "check", filepath.Base(name)+" is missing")
	}
	p.elsewhere().expectStandings(ledger.Unverified)
}

func TestADamagedOriginalTakesNothingFromItsCopy(t *testing.T) {
	p := newProject(t)
	log := p.session("s").work(true)
	start := log.size()
	log.work(false)
	end := log.size()
	log.work(true)
	p.expect(0, "save")
	data, err := os.ReadFile(log.file)
	p.check(err)
	clear(data[start+20 : end-20])
	p.check(os.WriteFile(log.file, data, 0o666))
	p.expect(0, "save", "1 unchanged")
	p.expectStandings(ledger.Supported, ledger.Refuted, ledger.Supported)
	log.work(true)
	p.expect(0, "save", "1 updated")
	p.elsewhere().expectStandings(ledger.Supported, ledger.Refuted, ledger.Supported, ledger.Supported)
}

func (l *sessionLog) size() int64 {
	info, err := os.Stat(l.file)
	l.check(err)
	return info.Size()
}

func TestBothWaysOfContinuingASessionAreKept(t *testing.T) {
	p := newProject(t)
	log := p.session("s").work(true).work(true)
	parted := log.size()
	log.work(false)
	p.expect(0, "save")
	p.check(os.Truncate(log.file, parted))
	log.turn--
	log.ask("Fix the venting in vent.go and run the tests.").edit("vent.go").test(true).answer("All tests pass.")
	live := p.ledger("")
	p.expect(0, "save", "1 updated")
	ci := p.elsewhere()
	ci.expectStandings(ledger.Supported, ledger.Supported, ledger.Refuted, ledger.Supported)
	if l := ci.ledger(""); len(l.Sessions) != 2 || l.Activity.Totals != live.Activity.Totals || l.Activity.Totals.Turns != 4 {
		t.Errorf("%d sessions with %+v, and live %+v", len(l.Sessions), l.Activity.Totals, live.Activity.Totals)
	}
	ci.expect(0, "build")
	p.expect(0, "save --no-cache", "0 added, 0 updated")

	ci.session("another").work(true)
	ci.expect(0, "save --forget s")
	if said := ci.expect(0, "build").stderr; strings.Contains(said, "no longer be found") {
		t.Errorf("a forgotten way is missed: %s", said)
	}
}

func TestWhatTwoBranchesSavedOfOneSessionMerges(t *testing.T) {
	p := newProject(t)
	log := p.session("s").ask("Use KILN-40417 for the order.").answer("Noted.").work(true)
	p.expect(0, "save")
	base := p.savedFiles()
	branch := func() map[string]string {
		p.expect(0, "save")
		changed := p.savedFiles()
		p.check(os.RemoveAll(p.path(".clearai/sessions")))
		for name, content := range base {
			p.put(name, content)
		}
		maps.DeleteFunc(changed, func(name, content string) bool { return base[name] == content })
		return changed
	}
	log.work(false)
	p.put("clearai.yaml", "redact:\n  patterns: 'KILN-\\d+'\n")
	one := branch()
	p.put("clearai.yaml", "")
	log.work(true)
	for name, content := range branch() {
		if _, conflict := one[name]; conflict {
			t.Errorf("both branches change %s", name)
		}
		one[name] = content
	}
	for name, content := range one {
		p.put(name, content)
	}
	p.expectNowhere([]string{"KILN-40417"}, p.path(".clearai"))
	p.elsewhere().expectStandings(ledger.Supported, ledger.Refuted, ledger.Supported)
	p.elsewhere().expect(0, "build --strict", "1 session")
}

func TestWhatASaveWithheldStaysOutUntilItIsAskedFor(t *testing.T) {
	p := newProject(t)
	long := strings.Repeat("Describe the kiln. ", 20)
	log := p.session("s").ask(long + "Cobalt-Street").answer("It is a box.")
	p.session("private").ask("Plan the Quartz-Lane studio.").answer("Planned.")
	p.expect(0, "save --transcripts none --exclude-session private", "1 added", "Withheld")
	log.ask(long + "Feldspar-Road").answer("Still a box.")
	p.expect(0, "save", "0 added, 1 updated", "stricter setting")
	p.expectNowhere([]string{"Cobalt-Street", "Feldspar-Road", "Quartz-Lane"}, p.path(".clearai"))
	if o := p.expect(0, "build"); strings.Contains(o.stdout, "Unsaved") {
		t.Errorf("a withheld session is asked for: %s", o.stdout)
	}
	p.put(".clearai/withheld", "")
	p.expect(0, "save --transcripts evidence", "1 added, 1 updated")
	p.expectSaved("Cobalt-Street", "Feldspar-Road", "Quartz-Lane")
	p.elsewhere().expect(0, "save --transcripts none", "2 updated")
	p.expectNowhere([]string{"Cobalt-Street", "Feldspar-Road"}, p.path(".clearai"))
	p.elsewhere().expect(0, "fold --strict")
}

func TestAnExcludedPathStaysOutOfTheNextSave(t *testing.T) {
	p := newProject(t)
	log := p.session("s").ask("Look at the orders.").call("read", obj{"file_path": "orders/a.csv"}, "Cobalt-Street")
	p.expect(0, "save --transcripts full --exclude orders")
	log.answer("One order.")
	p.expect(0, "save --transcripts full", "1 updated")
	p.expectNowhere([]string{"Cobalt-Street"}, p.path(".clearai"))
}

func TestASecretRecognisedLaterLeavesTheEarlierParts(t *testing.T) {
	p := newProject(t)
	log := p.session("s").ask("Try Vq83Kd02MxPw on the controller.").answer("Tried.")
	p.expect(0, "save")
	p.expectSaved("Vq83Kd02MxPw")
	log.ask("Read the settings.").call("read", obj{"file_path": "kiln.yaml"}, "db_password: Vq83Kd02MxPw").answer("Read.")
	p.expect(0, "save", "1 updated")
	p.expectNowhere([]string{"Vq83Kd02MxPw"}, p.path(".clearai"))
	p.elsewhere().expect(0, "fold --strict")
}

func TestLineDigestsAreKeptOnlyForWhatGitWouldCommit(t *testing.T) {
	p := newProject(t)
	p.put("private/.gitignore", "*\n")
	p.put(".gitignore", "*.local\n")
	p.commit("Start")
	log := p.session("s").ask("Note the settings of the kiln.")
	write := func(path, line string) string {
		log.call("write", obj{"file_path": path, "content": line + "\n"}, "Written.")
		return fmt.Sprint(uint32(event.DigestLine(line)))
	}
	var private []string
	for _, path := range []string{"private/cone.go", "cone.local", "../cone.go", "/etc/cone", "~/cone"} {
		private = append(private, write(path, "the cone of "+path))
	}
	kept, secret := write(p.path("kiln/cone.go"), "const cone = 10"), write("login.go", "try(Vq83Kd02MxPw)")
	log.answer("Noted.")
	p.expect(0, "save")
	p.expectSaved(kept, secret)
	log.ask("Read the settings.").call("read", obj{"file_path": "kiln.yaml"}, "db_password: Vq83Kd02MxPw").answer("Read.")
	p.expect(0, "save")
	p.expectSaved(kept)
	p.expectNowhere(append(private, secret), p.path(".clearai"))
}

func TestAnExclusionThatNamesNoSessionWritesNothing(t *testing.T) {
	p := newProject(t)
	p.session("0a1b2c3d").work(true)
	for _, command := range []string{"save", "build"} {
		p.expect(2, command+" --exclude-session 0a1b2", "no session has the id")
	}
	if files := p.files(p.dir); len(files) > 0 {
		t.Errorf("it wrote %v", slices.Collect(maps.Keys(files)))
	}
}

func TestAnIgnoreRuleDoesNotSilentlyKeepTheLogsOutOfGit(t *testing.T) {
	p := newProject(t)
	p.put(".gitignore", "*.jsonl\nsessions/\n")
	p.commit("Start")
	p.session("s").work(true)
	p.expect(0, "save")
	p.put(".gitignore", ".clearai/\n")
	p.expect(2, "save", "git ignores .clearai/")
}

func TestASaveNamesWhoSavedButNotTheirAddress(t *testing.T) {
	p := newProject(t)
	t.Setenv("GIT_AUTHOR_NAME", "")
	p.check(os.WriteFile(filepath.Join(p.home, ".gitconfig"), []byte("[user]\nname = Kiln Keeper\nemail = keeper@example.org\n"), 0o666))
	p.session("s").work(true)
	p.expect(0, "save")
	p.expectNowhere([]string{"keeper@"}, p.path(".clearai"))
	for _, machine := range []*project{p, p.elsewhere()} {
		if by := machine.ledger("").Sessions[0].SavedBy; !slices.Equal(by, []string{"Kiln Keeper"}) {
			t.Errorf("saved by %q", by)
		}
	}
}

func TestPartsAreReadAtARevision(t *testing.T) {
	p := newProject(t)
	log := p.session("s").work(true)
	p.expect(0, "save")
	log.work(false)
	p.expect(0, "save")
	p.commit("Save")
	p.commit("Nothing")
	ci := p.clone()
	ci.expect(1, "check --fail-on warning")
	ci.expect(0, "check --fail-on warning --since HEAD~1", "had already")
	if saved := ci.ledger("").Saved; len(saved.CommitsSince) > 0 {
		t.Errorf("all is saved, yet %+v", saved)
	}
}

func TestAFormatOneCopyIsContinuedAndLeftAsItIs(t *testing.T) {
	p := newProject(t)
	log := p.session("s").work(false)
	p.expect(0, "save")
	var old, content string
	for name, text := range p.savedFiles() {
		old = name[:strings.LastIndex(name, "-")] + ".jsonl"
		text, _, _ = strings.Cut(text, `{"k":"end"`)
		content = strings.Replace(text, `"clearai":2`, `"clearai":1`, 1)
		p.check(os.Remove(p.path(name)))
	}
	p.put(old, content)
	log.work(true)
	p.expect(0, "save", "1 updated")
	if p.savedFiles()[old] != content {
		t.Error("the earlier file was rewritten")
	}
	p.elsewhere().expectStandings(ledger.Refuted, ledger.Supported)
}
