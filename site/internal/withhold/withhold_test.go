package withhold

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/syntax"

	"clearai/ingest/event"
	"clearai/site/internal/redact"
)

// content is text that no rule of the gate would remove.
const content = "harbour bakery"

func newWithholder(tb testing.TB) *Withholder {
	tb.Helper()
	rules, err := redact.Compile(nil, nil)
	if err != nil {
		tb.Fatal(err)
	}
	return New(func(file string) bool { return strings.Contains("/"+file+"/", "/customers/") }, rules.NewGate())
}

// play withholds from a call and its result, checks that a second pass changes
// and counts nothing, and returns them.
func play(t *testing.T, call event.Call, output string) (event.Call, string) {
	t.Helper()
	events := []*event.Event{{Call: &call}, {Result: &event.Result{}, Text: output}}
	var passes [2][]byte
	for i := range passes {
		w := newWithholder(t)
		for _, e := range events {
			w.Event(e)
		}
		passes[i], _ = json.Marshal(events)
		if i > 0 && (!slices.Equal(passes[0], passes[1]) || len(w.gate.Counts) > 0) {
			t.Errorf("a second pass turned %s into %s, and counted %v", passes[0], passes[1], w.gate.Counts)
		}
	}
	return call, events[1].Text
}

func shell(command string) event.Call {
	args, _ := json.Marshal(map[string]string{"command": command})
	return event.Call{Action: event.ActionShell, Command: command, Args: string(args)}
}

func TestEachSecretFileIsKnownByItsSample(t *testing.T) {
	all := patternsByLastByte
	defer func() { patternsByLastByte = all }()
	for _, row := range secretFiles {
		for b, patterns := range all {
			patternsByLastByte[b] = slices.DeleteFunc(slices.Clone(patterns), func(p filePattern) bool { return p.glob != row.pattern })
		}
		if !HoldsSecrets(row.sample) {
			t.Errorf("%s does not match %s", row.pattern, row.sample)
		}
	}
}

func TestOrdinaryFilesHoldNoSecrets(t *testing.T) {
	for _, file := range []string{
		"", ".", "/", ".env.example", ".env.local.sample", "app.example.env", "config/secrets.template.toml", "id_rsa.pub", ".ssh/id_work.pub",
		"env.go", "environment.yml", "process.env", ".env/bin/python", "credentials.go", "internal/credentials", "config", "secrets_test.go", "keys.json",
	} {
		if HoldsSecrets(file) {
			t.Errorf("%q is taken for a secret file", file)
		}
	}
}

func TestPrintedFilesAreWithheld(t *testing.T) {
	commands := []string{
		"cat .env", "sudo head -5 /etc/app/prod.env", `cat "$HOME/.netrc" | tr a b`, "cd ~/.aws && cat credentials", "grep -v '^#' .env.local",
		"tr -d x <.pgpass", "git show HEAD:.env", "git diff -- .envrc", "docker exec api cat /app/.env", `bash -lc 'cat .env'`, "ssh web cat .env",
		`ssh web "cd /srv && sed -n 1,9p .env"`, "for f in .env .env.test; do cat $f; done", "find . -name .env | xargs cat", "find . -name .env -exec cat {} +",
		`python3 -c "print(open('.env').read())"`, "node <<E\nconsole.log(fs.readFileSync('tls.key'))\nE", "source .env && echo $UPSTREAM",
		`Get-Content C:\shop\.env`, `if (Test-Path .env) { gc .env }`, "while read l; do echo $l; done < .env", "cat .env*",
		`echo "$DB_PASSWORD"`, "printenv API_TOKEN", "wc -l customers/b.csv", "cd customers && ls",
	}
	for _, command := range slices.Concat(commands, secretPrinters) {
		call, output := play(t, shell(command), content+"\n")
		if output != note || call.Command != command {
			t.Errorf("%q became %q, with the output %q", command, call.Command, output)
		}
	}
}

func TestEveryPrinterIsWithheld(t *testing.T) {
	for name, u := range programs {
		if _, output := play(t, shell(name+" x .env"), content); u&prints != 0 && output != note {
			t.Errorf("%s: %q", name, output)
		}
	}
}

func TestOutputStaysWhereAFileIsOnlyNamed(t *testing.T) {
	const output = "cart_test.go:12: got 3, want 4\n--- FAIL: TestTotal (0.00s)\n"
	for _, command := range []string{
		"source .env && go test ./... | tail -5", "dotenv -e .env.test -- jest", "node --env-file=.env --test", "export $(cat .env | xargs) && pytest",
		"cp .env.example .env && make test", "cat .env.example", `grep -rn "process.env" src`, `grep "\.env" .gitignore`, "jq .env a.json",
		`git commit -m "Ignore .env"`, "git check-ignore .env", "ls -la .env; echo $?", "echo .env >> .gitignore", `node -e "console.log(item.key)"`,
		"cat > README.md <<E\nCopy it to .env\nE", "ssh -i deploy.pem web uptime", `TOKEN=$(gh auth token) go test ./...`, "go test ./kubeconfig",
	} {
		call, got := play(t, shell(command), output)
		if got != output || call.Command != command || call.Args == "" {
			t.Errorf("%q became %q, with the output %q", command, call.Command, got)
		}
	}
}

func TestVerdictsStayBesideAPrintedFile(t *testing.T) {
	file := "# test account\nh:5432:test:app:plain\nPASS=1 passed\n  name: test\n"
	for _, report := range []string{
		"ok  \tshop\t0.01s\n", "--- FAIL: TestTotal (0.00s)\nFAIL\n", "==== 1 failed, 3 passed in 0.1s ====\n", "# pass 3\n# fail 0\n",
		"Tests:       3 passed, 3 total\n", "test result: ok. 3 passed; 0 failed\n", "Ran 3 tests in 0.1s\n\nOK\n", "?   \tshop\t[no test files]\n",
	} {
		if _, got := play(t, shell("cat .pgpass && make test | tail"), file+report); got != note+"\n"+report {
			t.Errorf("%q became %q", report, got)
		}
	}
	if _, got := play(t, shell("set -a; . ./.env; env; make"), "UPSTREAM=plain\nbuilt\n"); got != note+"\nbuilt\n" {
		t.Errorf("a loaded file's settings: %q", got)
	}
}

func TestWrittenContentIsWithheld(t *testing.T) {
	for command, want := range map[string]string{
		"cat > customers/b.csv <<E\n@\nE\ngo test":                        "cat > customers/b.csv <<E\n#\nE\ngo test",
		"cd customers; cat <<-'E' >b.csv\n\t@\n\tE":                       "cd customers; cat <<-'E' >b.csv\n#\n\tE",
		"cat <<E | sudo tee -a /etc/a.env\nA=$B\n@\nE":                    "cat <<E | sudo tee -a /etc/a.env\n#\nE",
		"echo 'A=@' >> .env && echo done":                                 "echo # >> .env && echo done",
		`{ printf '%s\n' "@"; echo -n b; } > .envrc`:                      "{ printf # #; echo -n #; } > .envrc",
		"sed -i 's/a/@/' .env":                                            "sed -i # .env",
		`tee .netrc <<< "@"`:                                              "tee .netrc <<< #",
		`ssh web "echo '@' > .env"`:                                       `ssh web "echo # > .env"`,
		`python -c "open('.env','w').write('@')"`:                         `python -c "open('.env','w').write('#')"`,
		`Set-Content -Path .env -Value "@"`:                               "Set-Content -Path .env -Value #",
		`"@" | Out-File .env`:                                             "# | Out-File .env",
		`if ($a) { Add-Content .env '@' }`:                                `if ($a) { Add-Content .env '#' }`,
		"apply_patch <<E\n*** Begin Patch\n*** Add File: .env\n+@\nE\nls": "apply_patch <<E\n#\nE\nls",
	} {
		command, want = strings.ReplaceAll(command, "@", content), strings.ReplaceAll(want, "#", placeholder)
		if call, _ := play(t, shell(command), ""); call.Command != want || call.Args != "" {
			t.Errorf("%q\n got %q\nwant %q", command, call.Command, want)
		}
	}
}

func TestLabelledLinesAreWithheld(t *testing.T) {
	for _, output := range []string{
		"a.go:1:kept\n./.env:3:A=@\n.env-4-B=@\n.env.example:1:kept", `C:\shop\.env:A=@` + "\nb.go:kept\nkept",
		"diff --git a/prod.env b/prod.env\nindex 1..2\n--- a/prod.env\n+++ b/prod.env\n@@ -1 +1 @@ A=@\n-@\n+@\ndiff --git a/b b/b\n+kept\n kept",
		"==> a <==\nkept\n==> .pgpass <==\n@\n\n==> b <==\nkept", "customers/b.csv\n2:@\n\na.go\n1:kept\nkept",
	} {
		output = strings.ReplaceAll(strings.ReplaceAll(output, "@@", "\x00"), "@", content)
		output = strings.ReplaceAll(output, "\x00", "@@")
		for _, call := range []event.Call{shell("git grep A"), {Action: event.ActionSearch}} {
			if _, got := play(t, call, output); strings.Contains(got, content) || strings.Count(got, "kept") != 2 {
				t.Errorf("%q became %q", output, got)
			}
		}
	}
}

func TestToolsKeepOnlyThePath(t *testing.T) {
	for _, call := range []event.Call{
		{Action: event.ActionRead, Paths: []string{"/shop/.env"}},
		{Action: event.ActionSearch, Args: `{"pattern":"A","path":"/shop/.env"}`},
		{Action: event.ActionOther, Args: `{"path":"/shop/.env","content":"` + content + `"}`},
		{Action: event.ActionEdit, Paths: []string{"/shop/.env"}, Args: content, Edits: []event.Edit{{Path: "/shop/.env", New: content}}},
	} {
		got, output := play(t, call, content)
		if text, _ := json.Marshal(got); output != note || strings.Contains(string(text), content) || !strings.Contains(string(text), "/shop/.env") {
			t.Errorf("%s with the output %q", text, output)
		}
	}
	patch := event.Call{Action: event.ActionEdit, Paths: []string{"a.go", ".env"}, Edits: []event.Edit{{Path: "a.go", Patch: "+a"}, {Path: ".env", Patch: "+b"}}}
	if got, _ := play(t, patch, ""); !slices.Equal(got.Edits, []event.Edit{{Path: "a.go", Patch: "+a"}, {Path: ".env"}}) {
		t.Errorf("a patch of two files became %v", got.Edits)
	}
}

func TestProgramsPeopleAndEditorsExposeFilesToo(t *testing.T) {
	events := []*event.Event{
		{Call: &event.Call{ID: "p", Action: event.ActionProgram, Args: `await write({path: ".env", text: "` + content + `"})`}},
		{Call: &event.Call{ID: "c", Parent: "p", Action: event.ActionRead, Paths: []string{".netrc"}}},
		{Result: &event.Result{Call: "p"}, Text: content},
		{Kind: event.KindCommand, Name: "bash", Text: "cat .env"},
		{Kind: event.KindContext, Name: "command output", Text: content},
		{Kind: event.KindContext, Name: "ide_selection", Text: "The user selected line 1 from /shop/.env:\n" + content},
	}
	w := newWithholder(t)
	for _, e := range events {
		w.Event(e)
	}
	if text, _ := json.Marshal(events); strings.Contains(string(text), content) {
		t.Errorf("got %s", text)
	}
}

func FuzzCommand(f *testing.F) {
	for _, seed := range []string{"cat > .env <<E\nA=b\nE", `bash -c "echo a > .env"`, `python -c "open('.env').write('abcdefg')"`, "grep -r a . | head"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, command string) {
		w := newWithholder(t)
		clean, _ := w.command(command, "")
		w.withoutSections(command)
		if _, err := syntax.NewParser().Parse(strings.NewReader(command), ""); err == nil && clean != command && !strings.Contains(clean, placeholder) {
			t.Errorf("%q became %q", command, clean)
		}
	})
}

func TestALookAtABackgroundCommandIsWithheldAsItsOutputIs(t *testing.T) {
	for command, isKept := range map[string]bool{"tail -f .env": false, "tail -f kiln.log": true} {
		w, start := newWithholder(t), shell(command)
		look := &event.Event{Result: &event.Result{Call: "look"}, Text: content}
		w.Event(&event.Event{Call: &start})
		w.Event(&event.Event{Result: &event.Result{Outcome: event.Running}})
		w.Event(&event.Event{Call: &event.Call{ID: "look", Action: event.ActionJob}})
		w.Event(look)
		if (look.Text == content) != isKept {
			t.Errorf("after %s, a look gives %q", command, look.Text)
		}
	}
}
