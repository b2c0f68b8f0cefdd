package sitetest

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"clearai/fold/ledger"
	"clearai/ingest/event"
)

// longLog has 12 turns of three lines, at lines 10, 20 and so on, and fills four pages.
func longLog() logs {
	var events logs
	for turn := 1; turn <= 12; turn++ {
		output := strings.Repeat("one more line of output\n", 5000)
		events = append(events,
			event.Event{Kind: event.KindPrompt, Line: 10 * turn, Text: fmt.Sprint("Step ", turn, strings.Repeat("\n\nplease", 30))},
			event.Event{Kind: event.KindCall, Line: 10*turn + 1, Call: &event.Call{ID: "c", Tool: "bash", Command: "make"}},
			event.Event{Kind: event.KindResult, Line: 10*turn + 2, Text: output, Result: &event.Result{Call: "c", Size: event.Size{Chars: len(output)}}})
	}
	return events
}

func TestALinkToALineLandsWhereverTheLineIs(t *testing.T) {
	b := newBrowser(t)
	events := longLog()
	b.show(oneSession(), events)
	for _, address := range []string{"session-1.html#L110", "session-1-2.html#L110", "session-1-3.html#L10"} {
		b.open("transcripts/" + address)
		b.await(inView(".line:target"))
	}
	b.open("transcripts/session-1.html#L108")
	b.await(inView(".nearest") + " && " + inView(".nearest + #L110"))

	// Saved, the log fits on one page.
	for i := range events {
		if events[i].Result != nil {
			events[i].Text, events[i].Trimmed = "", true
		}
	}
	b.show(oneSession(), events)
	b.open("transcripts/session-1-3.html#L110")
	b.await(`location.pathname.endsWith("session-1.html") && ` + inView("#L110:target"))
}

func TestALongTranscriptHasAnOutlineAndCountsItsPages(t *testing.T) {
	b := newBrowser(t)
	b.show(oneSession(), longLog())
	b.open("transcripts/session-1-2.html")
	b.expect(first(".guide") + `.textContent.includes("Page 2 of 3")`)
	b.do(chromedp.Click(chromedp.CSS(".guide summary")))
	if outline := b.texts(".guide li"); len(outline) != 12 || !strings.HasPrefix(outline[3], "Step 4") {
		t.Errorf("the outline is %q", outline)
	}
	b.follow(".guide li:nth-child(3) a")
	for _, step := range []struct{ button, line string }{{"Next", "L40"}, {"Next", "L50"}, {"Previous", "L40"}, {"Previous", "L30"}} {
		b.do(chromedp.Click(chromedp.CSS(`[aria-label="` + step.button + ` prompt"]`)))
		b.await(`document.readyState === "complete" && ` + inView("#"+step.line+":target"))
	}
}

func TestASubAgentOpensAtItsOwnWork(t *testing.T) {
	b := newBrowser(t)
	l, events := oneSession(), longLog()
	l.Sessions = append(l.Sessions, ledger.Session{Key: "session-2", ID: "helper", Parent: "s", Origin: "subagent", Source: "h.jsonl", Title: "Check the seals", Repeated: [][2]int{{1, 115}}})
	events[2].Result.Child = "helper"
	b.show(l, events)
	b.open("transcripts/session-1.html")
	b.follow(".child a")
	b.await(inView("#L120:target") + " && " + first("h1") + `.textContent === "Check the seals"`)
}

func TestToolLinesSayWhatWasAsked(t *testing.T) {
	b := newBrowser(t)
	call := func(c event.Call) event.Event { return event.Event{Kind: event.KindCall, Call: &c} }
	result := func(r event.Result) event.Event { return event.Event{Kind: event.KindResult, Result: &r} }
	events := logs{
		call(event.Call{ID: "g", Tool: "Grep", Action: event.ActionSearch, Args: `{"path":"pumps","pattern":"func Head"}`}),
		call(event.Call{ID: "q", Tool: "Ask", Args: `{"questions":[{"header":"Units","question":"Metres or feet?"}]}`}),
		call(event.Call{ID: "j", Tool: "bash", Command: "make soak"}),
		result(event.Result{Call: "j", Outcome: event.Running}),
		result(event.Result{Call: "j", Outcome: event.Succeeded, Late: true}),
		call(event.Call{ID: "p", Tool: "job_output", Action: event.ActionJob, Args: `{"job_id":"bash-1"}`}),
		result(event.Result{Call: "p", Outcome: event.Succeeded}),
		result(event.Result{Call: "j", Outcome: event.Succeeded, Late: true}),
		call(event.Call{ID: "d", Tool: "Task", Args: `{"prompt":"Look at them.","description":"Check the seals"}`}),
		{Kind: event.KindMessage, Lane: "d", Text: "They hold."},
	}
	for i := range events {
		events[i].Line = i + 1
	}
	events[7].Line = events[6].Line // the answer to a look at a job also says how the job ended
	b.show(oneSession(), events)
	b.open("transcripts/session-1.html")
	want := []string{"func Head · pumps", "Metres or feet?", "make soak", "make soak", "make soak", "make soak", "Check the seals", "Sub-agent: Check the seals"}
	if lines := b.texts(".tool > summary > code, .lane-name"); !slices.Equal(lines, want) {
		t.Errorf("the lines are %q", lines)
	}
}

func TestRewoundTurnsAreFoldedAway(t *testing.T) {
	b := newBrowser(t)
	l, events := oneSession(), logs{}
	for i, prompt := range []string{"Use steel", "Use brass", "Use copper", "Use plastic"} {
		events = append(events, event.Event{Kind: event.KindPrompt, Line: i + 1, Text: prompt})
		turn := ledger.Turn{Withdrawn: i == 1 || i == 2, At: ledger.Ref{Line: i + 1}, LastLine: i + 2}
		l.Sessions[0].History = append(l.Sessions[0].History, turn)
	}
	b.show(l, events)
	b.open("transcripts/session-1.html")
	if shown := b.texts(".prompt .prose"); !slices.Equal(shown, []string{"Use steel", "Use plastic"}) || len(b.texts(".borrowed")) != 1 {
		t.Errorf("the transcript shows %q", shown)
	}
	b.open("transcripts/session-1.html#L3")
	b.await(inView("#L3"))
}
