package sitetest

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"clearai/fold/ledger"
	"clearai/ingest/event"
	"clearai/site/settings"
)

func TestEveryPageIsReachedAndNoLinkIsDead(t *testing.T) {
	for _, transcripts := range []string{"full", "evidence", "none"} {
		t.Run(transcripts, func(t *testing.T) {
			built := read(t, buildDemo(t, settings.Options{Transcripts: transcripts}))
			if lost := unreachable(crawl(t, built)); len(lost) > 0 {
				t.Errorf("nothing leads to %v", lost)
			}
			first := "transcripts/" + built.ledger(t).Sessions[0].Key + ".html"
			if _, exists := built[first]; exists != (transcripts != "none") {
				t.Errorf("%s exists: %v", first, exists)
			}
		})
	}
}

func TestEveryAddressInTheManualHasAPage(t *testing.T) {
	built := read(t, buildDemoRepository(t))
	if lost := unreachable(crawl(t, built)); len(lost) > 0 {
		t.Errorf("nothing leads to %v", lost)
	}
	maps.Copy(built, new(memory).render(t, richLedger(t), nil))
	manual, err := os.ReadFile("../../../docs/site.md")
	must(t, err)
	_, table, _ := strings.Cut(string(manual), "| Address |")
	table, _, _ = strings.Cut(table, "\n\n")
	addresses := regexp.MustCompile(`[\w/-]+\.html`).FindAllString(table, -1)
	for _, address := range addresses {
		pattern := regexp.MustCompile("^" + regexp.MustCompile("[A-Z]+").ReplaceAllString(address, "[a-z0-9-]+") + "$")
		if !slices.ContainsFunc(slices.Collect(maps.Keys(built)), pattern.MatchString) {
			t.Errorf("no page is at %s", address)
		}
	}
	if len(addresses) < 20 {
		t.Errorf("the manual lists only %q", addresses)
	}
}

func TestTheCorpusHasNoDeadLink(t *testing.T) {
	corpus := os.Getenv("CLEARAI_CORPUS")
	if corpus == "" {
		t.Skip("CLEARAI_CORPUS is not set")
	}
	built := read(t, build(t, settings.Options{Project: t.TempDir(), Paths: []string{corpus}}))
	if lost := unreachable(crawl(t, built)); len(lost) > 0 {
		t.Errorf("nothing leads to %v", lost)
	}
}

func TestEveryClaimLinksToItsEvidenceAndItsLine(t *testing.T) {
	built := read(t, buildDemo(t, settings.Options{}))
	pages := crawl(t, built)
	for _, c := range built.ledger(t).Claims {
		p := pages["claims/"+c.Key+".html"]
		if !slices.ContainsFunc(p.links, func(link string) bool { return strings.HasSuffix(link, fmt.Sprintf(".html#L%d", c.At.Line)) }) {
			t.Errorf("%q does not link to line %d", c.Text, c.At.Line)
		}
		for _, key := range c.Evidence {
			if !p.ids[key] {
				t.Errorf("%q does not show %s", c.Text, key)
			}
		}
	}
}

func TestEmptySectionsStayOutOfTheNavigation(t *testing.T) {
	l := &ledger.Ledger{Sessions: []ledger.Session{{Key: "session-1", ID: "s", Source: "s.jsonl"}}}
	built := new(memory).render(t, l, nil)
	crawl(t, built)
	for section, want := range map[string]bool{"sessions": true, "inputs": true, "claims": false, "ontology": false, "timeline": false, "findings": false} {
		_, exists := built[section+".html"]
		if named := bytes.Contains(built["index.html"], []byte(`"`+section+`.html"`)); exists != want || named != want {
			t.Errorf("%s: exists %v, named %v, want %v", section, exists, named, want)
		}
	}
}

func TestSubAgentsFoldUnderParentsAndParentlessOnesTogether(t *testing.T) {
	l := &ledger.Ledger{}
	for i, s := range [][3]string{{"old"}, {"new"}, {"helper", "old", "subagent"}, {"stray", "gone", "subagent"}, {"ring-a", "ring-b", "subagent"}, {"ring-b", "ring-a", "subagent"}} {
		at := int64(i+1) * 1e9
		l.Sessions = append(l.Sessions, ledger.Session{Key: "session-" + s[0], ID: s[0], Title: "T-" + s[0], Parent: s[1], Origin: s[2], Source: s[0], Start: at, End: at, Counts: ledger.Counts{Turns: 1}})
	}
	built := new(memory).render(t, l, nil)
	crawl(t, built)
	_, rest, _ := strings.Cut(string(built["index.html"]), "Latest session")
	// The older session is the latest, since its sub-agent worked last.
	for _, want := range []string{"T-old", "<summary>1 sub-agent<", "T-helper", "T-new", "3 sub-agents with no parent", "T-stray", "T-ring-b", "T-ring-a"} {
		var found bool
		if _, rest, found = strings.Cut(rest, want); !found {
			t.Fatalf("%q is missing or out of order", want)
		}
	}
}

func TestTitleLogoAndStylesheetAreUsed(t *testing.T) {
	project := demoProject(t)
	files{
		"clearai.yaml": []byte("title: Pumps & pipes\ninputs: [logs]\nlogo: mark.svg\nstylesheet: look.css\n"),
		"mark.svg":     []byte(`<svg xmlns="http://www.w3.org/2000/svg"/>`),
		"look.css":     []byte(":root { --accent: teal }"),
	}.save(t, project)
	built := read(t, build(t, settings.Options{Project: project}))
	links := crawl(t, built)["records/index.html"].links
	for asset, source := range map[string]string{"assets/logo.svg": "mark.svg", "assets/custom.css": "look.css"} {
		want, err := os.ReadFile(filepath.Join(project, source))
		must(t, err)
		if !slices.Contains(links, "../"+asset) || !bytes.Equal(built[asset], want) {
			t.Errorf("%s is not used as %s", source, asset)
		}
	}
	if !bytes.Contains(built["index.html"], []byte("<title>Pumps &amp; pipes</title>")) {
		t.Error("the title is not used")
	}
}

func TestALongSessionIsSplitByBytesAndDeepLinksLand(t *testing.T) {
	const messages, huge = 8000, 4001
	events := logs{{Kind: event.KindTurnStart, Line: 1, Turn: 1}}
	for line := 2; line <= messages; line++ {
		e := event.Event{Kind: event.KindMessage, Line: line, Text: fmt.Sprintf("Message **%d**. %s", line, strings.Repeat("水 & water ", 20))}
		switch line {
		case huge - 2, huge - 1:
			e = event.Event{Kind: event.KindCall, Line: line, Call: &event.Call{ID: fmt.Sprint(line), Tool: "bash", Command: "cat big"}}
		case huge:
			e = event.Event{Kind: event.KindResult, Line: line, Result: &event.Result{Call: fmt.Sprint(huge - 2)}, Text: strings.Repeat("<管>&", 10<<20/6)}
		case 7000:
			e = event.Event{Kind: event.KindUsage, Line: line}
		}
		events = append(events, e)
	}
	l := &ledger.Ledger{Sessions: []ledger.Session{{Key: "session-1", ID: "s", Source: "s.jsonl"}}}
	for _, line := range []int{1, 2, 1500, huge - 2, huge - 1, huge, huge + 1, 7000, messages, messages + 9} {
		at := ledger.Ref{Source: "s.jsonl", Session: "s", Line: line}
		l.Claims = append(l.Claims, ledger.Claim{Key: fmt.Sprint("claim-", line), Session: "s", Text: "x", Standing: ledger.Unverified, At: at})
	}

	built := new(memory).render(t, l, events)
	pages := crawl(t, built)
	shown, parts := 0, 0
	for address, data := range built {
		if path.Dir(address) == "transcripts" {
			shown, parts = shown+bytes.Count(data, []byte("管")), parts+1
		}
	}
	if shown != 10<<20/6 || parts < 30 || len(unreachable(pages)) > 0 {
		t.Errorf("%d pages show %d of the result's %d characters; lost: %v", parts, shown, 10<<20/6, unreachable(pages))
	}
	for _, c := range l.Claims {
		if !slices.ContainsFunc(pages["claims/"+c.Key+".html"].links, func(link string) bool { return strings.HasSuffix(link, fmt.Sprint("#L", c.At.Line)) }) {
			t.Errorf("no link to line %d", c.At.Line)
		}
	}
}

func TestLongListsAndTextsAreSplit(t *testing.T) {
	l := richLedger(t)
	filler := strings.Repeat("长 & long ", 40)
	for i := range 1500 {
		key := fmt.Sprintf("%012x", i)
		at := ledger.Ref{Source: l.Sessions[0].Source, Line: i + 1}
		l.Claims = append(l.Claims, ledger.Claim{Key: "claim-" + key, Task: l.Tasks[0].Key, Text: key + filler, Standing: ledger.Stale, Reason: filler, At: at})
		l.Findings = append(l.Findings, ledger.Finding{Key: "finding-" + key, Rule: "stale-evidence", Severity: ledger.Warning, Message: filler, Subject: "claim-" + key, At: at})
		l.Items = append(l.Items, ledger.Item{Key: "item-" + key, Kind: "remark", Title: key, Text: filler, Claims: []string{"claim-" + key}, At: at})
	}
	l.Tasks[1].Result = strings.Repeat("管&", 1<<20)
	l.Commits[0].Files[0].Diff = strings.Repeat("+<\n", 1<<18)

	built := new(memory).render(t, l, nil)
	if lost := unreachable(crawl(t, built)); len(lost) > 0 {
		t.Errorf("nothing leads to %v", lost)
	}
	count := func(prefix, text string) (n int) {
		for address, data := range built {
			if strings.HasPrefix(address, prefix+".") {
				n += bytes.Count(data, []byte(text))
			}
		}
		return n
	}
	listed := len(slices.DeleteFunc(slices.Clone(l.Claims), func(c ledger.Claim) bool { return c.PromotedTo != "" }))
	if rows := count("claims", `<td class="main">`); rows != listed || count("claims", "<thead>") < 2 {
		t.Errorf("%d of %d claims are listed, under %d heads", rows, listed, count("claims", "<thead>"))
	}
	if n := count("tasks/"+l.Tasks[1].Key, "管"); n != 1<<20 {
		t.Errorf("%d characters of the result are shown", n)
	}
}

// Pages are kept between builds by a stamp. Each change here is to something
// that other things' pages show.
func TestKeptPagesEqualFreshOnes(t *testing.T) {
	l, events, cached := richLedger(t), logs{}, new(memory)
	cached.render(t, l, events)
	fact := slices.IndexFunc(l.Claims, func(c ledger.Claim) bool { return len(c.Assertions) > 0 })
	for i, change := range []func(){
		func() { l.Sessions[1].Title += "!" },
		func() { l.Claims[fact].Standing = ledger.Refuted },
		func() { l.Claims[fact].Text += "!" },
		func() { l.Claims[fact].At.Line += 1000 },
		func() { l.Conflicts[0].Hint = ledger.HintSameQuantity },
		func() { l.Commits[0].Subject += "!" },
		func() { l.Ontology.Entities[0].Label += "!" },
		func() { l.TruthTables[0].Rows[0].Title += "!" },
		func() { l.Findings[0].Waiver = &ledger.Waiver{Reason: "known"} },
		func() { l.Sessions = slices.Delete(l.Sessions, 2, 3) },
		func() {
			for i := range l.Tasks {
				l.Tasks[i].Status = "aborted"
			}
		},
		func() {
			for i := range l.Evidence {
				l.Evidence[i].Verdict = ledger.Inconclusive
			}
		},
		func() { l.Releases = nil },
	} {
		change()
		kept, fresh := cached.render(t, l, events), new(memory).render(t, l, events)
		if i == 0 && cached.kept < len(cached.units)/2 {
			t.Errorf("only %d of %d units were kept", cached.kept, len(cached.units))
		}
		for address, want := range fresh {
			if path.Ext(address) == ".html" && !bytes.Equal(kept[address], want) {
				t.Fatalf("after change %d, %s is out of date", i, address)
			}
		}
	}
}
