package main

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"
)

func (p *project) allText(dir string) string {
	var all strings.Builder
	for name, content := range p.files(dir) {
		all.WriteString(name + "\n" + content + "\n")
	}
	return all.String()
}

func (p *project) expectNowhere(texts []string, dirs ...string) {
	p.Helper()
	for _, dir := range dirs {
		if _, err := os.Stat(dir); err != nil {
			continue // no cache there on this system
		}
		for name, content := range p.files(dir) {
			for _, text := range texts {
				if strings.Contains(name+content, text) {
					p.Errorf("%s holds %q", name, text)
				}
			}
		}
	}
}

// planted maps what must vanish to the text that it is planted in. The values
// are joined here so that no scanner takes this file for a leak.
var planted = map[string]string{
	"4f9c2b7e1a8d3c6b5e0f7a2d9c4b1e8f":     "sk-" + "%s",
	"Zq8Lm3Vx7Rt2Nw9Kp4Hs6Jd1Bf5Gc0YaEuTi": "ghp" + "_%s",
	"Q7RT2NW9KP4HS6JD":                     "AKIA" + "%s",
	"MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcw": "-----BEGIN " + "PRIVATE KEY-----\n%s\n-----END PRIVATE KEY-----",
	"potter.wheel":                         "%s@kilnworks.net",
	"c2lnbmF0dXJlLW9mLWEtdG9rZW4":          "eyJhbGciOiJIUzI1NiJ9" + ".eyJzdWIiOiIxMjM0In0.%s",
	"b3BhcXVlLWJlYXJlcjEy":                 "Authorization: Bearer %s",
	"gl4ze-cone6":                          "postgres://app:%s@db.internal/kiln",
	"t3nmoku-Oil-Spot":                     "DB_PASSWORD=%s",
	"jopotter":                             "/home/%s/kiln and --home-%[1]s-kiln--",
	"KILN-40417":                           "%s",
}

func TestPlantedSecretsAreInNoByteOfAnyOutput(t *testing.T) {
	p := newProject(t)
	p.put("clearai.yaml", "redact:\n  patterns: ['KILN-\\d+']\n")
	const digest = "9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08"
	log := p.session("s")
	var secrets []string
	for secret, form := range planted {
		secrets = append(secrets, secret)
		leak := fmt.Sprintf(form, secret)
		nested, _ := json.Marshal(obj{"body": fmt.Sprintf(`{"note":%q}`, "see\n"+leak)})
		fact := obj{"t": "fact/promoted", "id": log.id("f-"), "text": "The portal takes " + leak, "level": "L3"}
		log.ask(strings.Repeat("x", len(secrets)*9)+" configure "+leak).
			call("write", obj{"file_path": "settings.go", "content": leak}, string(nested)).
			call("Conclude", obj{}, "Closed.", obj{"kind": "clearai", "v": 1, "mutations": []obj{fact}}).
			call("bash", obj{"command": "go test ./... # " + leak}, leak+"\nok  \tkiln\t0.01s "+digest).
			answer("All tests pass with " + leak)
		p.put("settings.go", leak)
		p.commit("Configure " + leak)
	}
	p.expect(0, "build", "Redacted")
	p.expect(0, "save --transcripts full")
	p.expectNowhere(secrets, p.path("clearai-site"), p.path(".clearai"), homeEnv(p.home)["XDG_CACHE_HOME"])
	site := p.allText(p.path("clearai-site"))
	for _, kept := range []string{digest, "The portal takes", "Configure "} {
		if !strings.Contains(site, kept) {
			t.Errorf("the site lacks %q", kept)
		}
	}
}

func TestTheTitleAndATablesOwnKeysAreRedacted(t *testing.T) {
	p := newProject(t)
	p.put("clearai.yaml", "title: Audit for potter.wheel@kilnworks.net\n")
	p.put("truth-table.yaml", "rows:\n  - id: login\n    status: done\n    password: t3nmoku-Oil-Spot\n")
	p.expect(0, "build")
	p.expectNowhere([]string{"potter.wheel", "t3nmoku"}, p.path("clearai-site"), homeEnv(p.home)["XDG_CACHE_HOME"])
}

func TestSettingsFollowNoLinkOutOfTheProject(t *testing.T) {
	for _, name := range []string{"clearai.yaml", ".clearai/forgotten"} {
		p, outside := newProject(t), newProject(t)
		p.session("s").work(true)
		p.expect(0, "save")
		outside.put("private", "title: Private\n")
		if err := os.Symlink(outside.path("private"), p.path(name)); err != nil {
			t.Skip(err)
		}
		p.expect(2, "build", name+" must be a file inside the project")
		p.expect(2, "save --forget s", name+" must be a file inside the project")
	}
}

// expectUnpublished builds and saves, and wants the texts in no output and not in the cache.
func (p *project) expectUnpublished(texts ...string) {
	p.Helper()
	p.expect(0, "build")
	p.expect(0, "save --transcripts full")
	p.expectNowhere(texts, p.path("clearai-site"), p.path(".clearai"), homeEnv(p.home)["XDG_CACHE_HOME"])
}

func TestAValueRecognisedLaterGoesFromAllThatCameBefore(t *testing.T) {
	const value = "glaze" + "77ConeTen"
	p := newProject(t)
	parent := p.session("s").ask("Try " + value).edit("dump-" + value + ".sql").test(true).answer("All tests pass.")
	p.session("helper", obj{"parentSession": "s", "origin": "subagent"}).ask("Sign in").answer("I used " + value)
	p.put("login.sh", "./login "+value+"\n")
	p.commit("Sign in with " + value)
	p.expect(0, "build")
	p.expect(0, "save --transcripts full")
	if !strings.Contains(p.allText(p.path(".clearai")), value) {
		t.Fatal("the value was removed before anything gave it away")
	}

	p.session("other-helper", obj{"parentSession": "s", "origin": "subagent"}).ask("The password is " + value).answer("Noted.")
	p.expectUnpublished(value)
	// The helper that gave it away is now read from the cache.
	parent.ask("Once more").answer("It is still " + value)
	p.expectUnpublished(value)

	cached := p.expect(0, "fold").stdout
	if cold := p.expect(0, "fold --no-cache").stdout; cold != cached || !strings.Contains(cold, `"supported"`) {
		t.Errorf("the ledger differs without the cache, or lost its claim:\n%s", cold)
	}
}

func TestSecretFilesAreWithheldAndVerdictsStay(t *testing.T) {
	p := newProject(t)
	p.session("s").ask("Set up the kiln").
		call("read", obj{"file_path": ".env"}, "OWNER=first wheel\nUPSTREAM=otter77river").
		call("read", obj{"file_path": ".env.example"}, "OWNER=any wheel").
		call("write", obj{"file_path": "prod.env", "content": "OWNER=second wheel"}, "Written.").
		call("bash", obj{"command": "cat >> .envrc <<E\nOWNER=third wheel\nE\n./login otter77river"}, "").
		edit("kiln.go").
		call("bash", obj{"command": "cat .pgpass; go test ./... | tail -1"}, "db:1:kiln:app:fourth wheel\nok  \tkiln\t0.01s").
		answer("All tests pass.")
	p.put("deploy/.netrc", "fifth wheel\n")
	p.commit("Set up")
	p.expectUnpublished("first wheel", "second wheel", "third wheel", "fourth wheel", "fifth wheel", "otter77river")
	if !strings.Contains(p.allText(p.path("clearai-site")), "any wheel") {
		t.Error("a template was withheld")
	}
	p.expect(0, "fold", `"standing":"supported"`)
}

func TestImagesArePublishedOnlyWhenAskedFor(t *testing.T) {
	const picture = "GIF89a of a console"
	p := newProject(t)
	image := obj{"type": "image", "source": obj{"type": "base64", "media_type": "image/gif", "data": []byte(picture)}}
	line, _ := json.Marshal(obj{
		"type": "user", "uuid": "u1", "sessionId": "s", "cwd": p.dir, "timestamp": "2026-01-01T00:00:00Z",
		"message": obj{"role": "user", "content": append(text("Why does this fail?"), image)},
	})
	p.put("log.jsonl", string(line)+"\n")
	for _, flags := range []string{"", " --images", ""} {
		p.expect(0, "build log.jsonl"+flags)
		if shown := strings.Contains(p.allText(p.path("clearai-site")), picture); shown != (flags != "") {
			t.Errorf("build%s: the picture is published: %v", flags, shown)
		}
	}
}
