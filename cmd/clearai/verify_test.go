package main

import (
	"crypto/sha256"
	"fmt"
	"os"
	"strings"
	"testing"
)

func TestVerifyNamesWhatDiffers(t *testing.T) {
	p := newProject(t)
	p.session("s").work(true)
	p.expect(0, "build")
	p.put("clearai-site/CNAME", "audit.example.org")
	p.expect(0, "verify clearai-site", "the inputs give this ledger", "not signatures")

	p.put("clearai-site/index.html", "All is well.")
	p.put("clearai-site/wiki/extra.md", "")
	p.check(os.Remove(p.path("clearai-site/truth-table.md")))
	p.expect(1, "verify clearai-site", "changed: index.html", "missing: truth-table.md", "extra: wiki/extra.md")
	p.expect(2, "verify .", "no manifest.json")
}

func TestVerifyFoldsTheInputsAgain(t *testing.T) {
	p := newProject(t)
	log := p.session("s").work(false)
	p.expect(0, "build")
	p.session("later").work(true)
	p.expect(0, "verify clearai-site", "the inputs give this ledger")

	site := p.files(p.path("clearai-site"))
	forged := strings.ReplaceAll(site["ledger.json"], `"standing":"refuted"`, `"standing":"supported"`)
	sum := func(s string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(s))) }
	p.put("clearai-site/ledger.json", forged)
	p.put("clearai-site/manifest.json", strings.ReplaceAll(site["manifest.json"], sum(site["ledger.json"]), sum(forged)))
	p.expect(1, "verify clearai-site", "another ledger.json")

	p.expect(0, "build")
	log.work(true)
	p.expect(1, "verify clearai-site", "changed input: $DSH_HOME/")
	p.check(os.Remove(log.file))
	p.expect(0, "verify clearai-site", "1 absent, not checked")
}

func TestASiteVerifiesWithoutItsDotFiles(t *testing.T) {
	p := demoProject(t)
	p.expect(0, "build")
	for name := range p.files(p.path("clearai-site")) {
		if strings.Contains("/"+name, "/.") {
			p.remove("clearai-site/" + name)
		}
	}
	p.expect(0, "verify clearai-site")
}
