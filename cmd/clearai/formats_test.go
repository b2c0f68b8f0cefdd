package main

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"clearai/fold/ledger"
)

// testdata/format1 holds some of the demo's sessions as release 0.1 saved them,
// with the ledger and the manifest that it built from them. Never regenerate it.
func TestWhatFormatOneStoredStillOpens(t *testing.T) {
	for _, transcripts := range []string{"evidence", "none"} {
		t.Run(transcripts, func(t *testing.T) {
			p := newProject(t)
			p.check(os.CopyFS(p.dir, os.DirFS("testdata/format1/"+transcripts)))
			var stored ledger.Ledger
			p.check(json.Unmarshal([]byte(p.files(p.path("site"))["ledger.json"]), &stored))
			if len(stored.Claims) == 0 {
				t.Fatal("the stored ledger has no claims")
			}
			opened := p.ledger("--strict")
			for i := range min(len(opened.Tasks), len(stored.Tasks)) {
				stored.Tasks[i].Title = opened.Tasks[i].Title // it is chosen anew, and is not stored
			}
			for i := range min(len(opened.Claims), len(stored.Claims)) {
				// A run that a later one covers is no longer evidence, but stays in the claim's story.
				stored.Claims[i].Evidence = slices.DeleteFunc(stored.Claims[i].Evidence, func(key string) bool {
					at := stored.Evidence[slices.IndexFunc(stored.Evidence, func(e ledger.Evidence) bool { return e.Key == key })].At
					isTold := slices.ContainsFunc(opened.Claims[i].Story, func(s ledger.StoryStep) bool { return s.Run != nil && s.Run.At == at })
					return isTold && !slices.Contains(opened.Claims[i].Evidence, key)
				})
			}
			// That release had no finding for a refuted claim.
			opened.Findings = slices.DeleteFunc(opened.Findings, func(f ledger.Finding) bool { return f.Rule == "refuted-claim" })
			p.expectJudgement(opened, &stored)
			if transcripts == "evidence" { // only it has the plugins' claims, which diff compares
				p.expect(0, "diff site/ledger.json --fail-on change")
			}

			// The pages are not kept. Other rules give other bytes, which is no forgery.
			o := p.expect(1, "verify site", "missing: index.html")
			if strings.Contains(o.stdout, "changed") || strings.Contains(o.stdout, "another ledger.json") {
				t.Errorf("verify doubts the stored ledger; does the version still tell the releases apart?\n%s", o.stdout)
			}
		})
	}
}
