package sitetest

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"clearai/fold/ledger"
	"clearai/ingest/event"
	"clearai/site/settings"
)

// oneSession returns a ledger with one session, whose log is s.jsonl.
func oneSession() *ledger.Ledger {
	return &ledger.Ledger{Sessions: []ledger.Session{{Key: "session-1", ID: "s", Source: "s.jsonl", Title: "Tune the pump", Counts: ledger.Counts{Turns: 1}}}}
}

// show renders a ledger, and points the browser at it on disk.
func (b *browser) show(l *ledger.Ledger, events logs) files {
	b.t.Helper()
	built := new(memory).render(b.t, l, events)
	b.use(fromDisk(built.save(b.t, b.t.TempDir())))
	return built
}

func TestTheClaimsThatAreNotSupportedHaveAPage(t *testing.T) {
	b := newBrowser(t)
	dir := buildDemo(t, settings.Options{})
	b.use(fromDisk(dir)).open("claims.html")
	b.follow(`.tabs a[href="claims-not-supported.html"]`)
	want := slices.DeleteFunc(read(t, dir).ledger(t).Claims, func(c ledger.Claim) bool { return c.Standing == ledger.Supported || c.PromotedTo != "" })
	if shown := b.texts("tbody td:first-child"); len(shown) != len(want) || len(want) == 0 || slices.Contains(shown, "Supported") {
		t.Errorf("it lists %q, want %d claims", shown, len(want))
	}
}

func TestATablesViewIsInItsAddressAndCoversAllItsPages(t *testing.T) {
	b := newBrowser(t)
	l := oneSession()
	for i := range 900 {
		c := ledger.Claim{Key: fmt.Sprint("claim-", i), Kind: ledger.ClaimCompletion, Text: fmt.Sprintf("Valve %03d holds", i), Standing: ledger.Supported}
		c.Scope = strings.Repeat("&", 150)
		if i == 3 || i == 40 || i == 890 {
			c.Standing = ledger.Stale
		} else if i < 3 { // only on the last page
			c.Standing = ledger.Refuted
		}
		l.Claims = append(l.Claims, c)
	}
	built := b.show(l, nil)
	if built["claims.2.html"] == nil {
		t.Fatal("the table has one page")
	}
	const view = `[...document.querySelectorAll("tbody .main a")].map((a) => a.textContent.slice(6, 9)).join() === "003,040,890" &&
		document.querySelector(".toolbar select").value === "Stale" && document.querySelector(".toolbar input").value === "valve"`
	for _, base := range []string{b.base, underSubPath(t, built.save(t, t.TempDir()))} {
		b.use(base).open("claims.html")
		b.typeInto(".toolbar input", "valve")
		b.await(first(`option[value="Refuted"]`))
		b.run(`const menu = document.querySelector(".toolbar select"); menu.value = "Stale"; menu.dispatchEvent(new Event("input", {bubbles: true}))`)
		b.do(chromedp.Click(chromedp.CSS("th.main button")))
		b.await(view)
		query := eval[string](b, "location.search")

		b.follow("tbody .main a")
		b.run("setTimeout(() => history.back(), 100)") // a script that leaves the page cannot report its end
		b.await(view)
		b.open("claims.2.html" + query)
		b.await(view)

		b.media("print")
		if named := b.texts(".printed"); !slices.Equal(named, []string{"Filter: “valve” · Standing: Stale · Sorted by Claim, ascending · 3 of 900"}) {
			t.Errorf("paper says %q", named)
		}
		b.media("screen")
	}
}

func TestALargeCommitsLinesAreWholeOrMarked(t *testing.T) {
	b := newBrowser(t)
	l, counted := oneSession(), ledger.CommitFile{Path: "a.go", Added: 1282, Cut: true}
	l.Commits = []ledger.Commit{
		{Key: "commit-1", Hash: "1", Files: []ledger.CommitFile{counted}},
		{Key: "commit-2", Hash: "2", Files: []ledger.CommitFile{counted, {Path: "big.json", Cut: true}}, Unlisted: 2},
	}
	b.show(l, nil)
	b.open("timeline.html")
	if lines := b.texts("td:last-child"); !slices.Equal(lines, []string{"+1,282 −0 partial: 3 files not counted", "+1,282 −0"}) {
		t.Errorf("the lines are %q", lines)
	}
}

func TestLongWordsFitAPhoneAndItsTablesSort(t *testing.T) {
	b := newBrowser(t)
	long := strings.Repeat("long_word/", 30)
	l, at := oneSession(), ledger.Ref{Source: "s.jsonl", Line: 123456}
	details := []ledger.Detail{{Name: "url", Value: "https://example.org/" + long}, {Name: long, Value: long[:70]}}
	l.Tasks = []ledger.Task{
		{Key: "task-1", Kind: ledger.TaskResearch, Session: "s", Title: long, Status: long, Result: long + "\n\n| a | b |\n|-|-|\n|" + long + "|x|", Details: details, At: at},
		{Key: "task-2", Kind: ledger.TaskRequest, Session: "s", Title: "Add a valve"},
		{Key: "task-3", Kind: ledger.TaskRequest, Session: "s", Title: "Zero the gauge"},
	}
	l.Items = []ledger.Item{{Key: "item-1", Kind: "source", Task: "task-1", Title: long, Status: long, Details: details, At: ledger.Ref{Source: long}}}
	l.Activity = ledger.Activity{Tools: []ledger.ToolUse{{Tool: long, Calls: 2}}, Files: []ledger.Tally{{Name: long, Count: 2}}}
	l.Sessions[0].Title, l.Sessions[0].ToolCalls = long, 2
	l.Activity.Days = []ledger.Day{{Date: "2026-03-01", Counts: ledger.Counts{Turns: 2}}, {Date: "2026-03-02"}, {Date: "2026-04-20", Counts: ledger.Counts{Turns: 1}}}
	b.show(l, logs{
		{Kind: event.KindPrompt, Line: 1, Text: long},
		{Kind: event.KindMessage, Line: 2, Lane: long, Text: "`" + long + "`"},
		{Kind: event.KindCall, Line: 3, Call: &event.Call{ID: "c", Tool: long, Command: long}},
		{Kind: event.KindResult, Line: 4, Result: &event.Result{Call: "c", Outcome: event.Refused, Code: long}},
		{Kind: event.KindPrompt, Line: 123456, Text: long},
	})
	b.do(chromedp.EmulateViewport(390, 800))
	for _, address := range []string{"index.html", "tasks/task-1.html", "transcripts/session-1.html", "activity.html", "tasks.html"} {
		b.open(address)
		b.run(`document.querySelectorAll("details").forEach((fold) => fold.open = true)`)
		b.expect("document.documentElement.scrollWidth <= 390")
	}
	b.do(chromedp.Click(chromedp.CSS("th.main button")))
	b.await(first("tbody a") + `.textContent === "Add a valve"`)
}
