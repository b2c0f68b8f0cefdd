package sitetest

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"clearai/fold/ledger"
	"clearai/ingest/event"
)

func TestSearchFindsFilesRulesCommandsAndCommits(t *testing.T) {
	b := newBrowser(t)
	l := oneSession()
	l.Tasks = []ledger.Task{{Key: "task-1", Session: "s", Title: "Tune", Files: []ledger.FileChange{{Path: "pumps/curve.go"}}}}
	l.Findings = []ledger.Finding{{Key: "finding-1", Rule: "stale-evidence", Severity: ledger.Warning, Message: "Old."}}
	l.Commits = []ledger.Commit{{Key: "commit-1", Hash: "4be1c0ffee12", Subject: "Count the elbows"}}
	lint := &event.Call{Tool: "bash", Command: "make lint-pipes"}
	b.show(l, logs{{Kind: event.KindCall, Line: 1, Call: lint}, {Kind: event.KindCall, Line: 2, Call: lint}})
	for query, want := range map[string]string{
		"curve.go": "tasks/task-1.html", "stale-evidence": "findings.html", "lint-pipes": "transcripts/session-1.html",
		"4be1c0f": "commits/commit-1.html", "elbows": "commits/commit-1.html",
	} {
		b.open("index.html?q=" + query)
		if hits := b.results(query); len(hits) != 1 {
			t.Fatalf("%q finds %q", query, hits)
		}
		b.follow(".results a")
		b.expect(fmt.Sprintf("location.pathname.endsWith(%q) && %s", want, first("main mark")))
	}
}

// manyAnswers are 70 messages about pumps. The last has a word far down.
func manyAnswers() logs {
	var events logs
	for line := 1; line <= 70; line++ {
		events = append(events, event.Event{Kind: event.KindMessage, Line: line, Text: fmt.Sprint("The pump, 水泵 ", line)})
	}
	events[69].Text += strings.Repeat("\n\nAnd so on.", 200) + "\n\nThe pump has an impeller." + strings.Repeat("\n\nAnd so on.", 50)
	return events
}

func TestEnterOpensTheFirstResultOfWhatWasJustTyped(t *testing.T) {
	b := newBrowser(t)
	b.show(oneSession(), manyAnswers())
	b.open("index.html")
	b.search("pump")
	// In one step, so that no pause lets the results catch up.
	b.run(`const box = document.getElementById("query");
		box.value += " impeller";
		box.dispatchEvent(new InputEvent("input"));
		box.dispatchEvent(new KeyboardEvent("keydown", {key: "Enter", bubbles: true}))`)
	b.await(`location.hash === "#L70" && document.readyState === "complete"`)
	b.await(inView("mark + mark") + " && " + first("mark + mark") + `.textContent === "impeller"`)
}

func TestShowMoreAndEscapeKeepFocusAndPlace(t *testing.T) {
	b := newBrowser(t)
	b.show(oneSession(), manyAnswers())
	b.open("transcripts/session-1.html")
	b.run(`document.querySelector("#L40 a").focus()`)
	place := eval[int](b, "Math.round(scrollY)")
	b.pressSlash()
	b.do(chromedp.KeyEvent("水泵"))
	b.results("水泵")

	b.run(first(".results button") + ".focus()")
	end := eval[int](b, "Math.round(scrollY)")
	b.do(chromedp.KeyEvent("\r"))
	b.await(`document.activeElement === ` + first(".results li:nth-child(31) a"))
	b.expect(fmt.Sprintf("%d > 0 && Math.round(scrollY) === %[1]d && %s", end, inView(":focus")))

	b.do(chromedp.KeyEvent("\x1b"))
	b.expect(fmt.Sprintf(`%d > 0 && Math.round(scrollY) === %[1]d && document.activeElement === %s && !location.search`, place, first("#L40 a")))
}

func TestSearchWaitsForAnInputMethod(t *testing.T) {
	b := newBrowser(t)
	b.show(oneSession(), manyAnswers())
	b.open("index.html")
	b.pressSlash()
	// With no delay, a search that the letters started would be there at once.
	b.run(`window.setTimeout = (act) => act()`)
	_, err := chromedp.Call(b.ctx, input.ImeSetComposition, input.ImeSetCompositionParams{Text: "shuibeng", SelectionStart: 8, SelectionEnd: 8})
	must(t, err)
	b.run(first("#query") + `.dispatchEvent(new KeyboardEvent("keydown", {key: "Enter", isComposing: true, bubbles: true}))`)
	b.expect(first("#query") + `.value === "shuibeng" && !` + first(".results"))
	_, err = chromedp.Call(b.ctx, input.InsertText, input.InsertTextParams{Text: "水泵"})
	must(t, err)
	if hits := b.results("水泵"); len(hits) == 0 {
		t.Error("the composed word finds nothing")
	}
}
