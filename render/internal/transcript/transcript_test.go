package transcript

import (
	"fmt"
	"iter"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/sebdah/goldie/v2"

	"clearai/fold/ledger"
	"clearai/ingest/event"
	"clearai/render/internal/sample"
	"clearai/render/internal/view"
)

// script is the events of the first session. One with no line follows the one before.
type script []event.Event

func (script) Stamp(*ledger.Session) string { return "" }

func (s script) Events(session *ledger.Session) iter.Seq2[*event.Event, error] {
	return func(yield func(*event.Event, error) bool) {
		line := 0
		for _, e := range s {
			if line++; e.Line != 0 {
				line = e.Line
			}
			if e.Line = line; session.ID != "main" || !yield(&e, nil) {
				return
			}
		}
	}
}

func newView(cited ...int) *view.View {
	l := &ledger.Ledger{Sessions: []ledger.Session{
		{Key: "session-1", ID: "main", Source: "a.jsonl", Title: "Fix the pump", Agent: "dsh", Dir: "/srv/shop"},
		{Key: "session-2", ID: "helper", Source: "b.jsonl", Title: "Review", Parent: "main"},
	}}
	for _, line := range cited {
		l.Claims = append(l.Claims, ledger.Claim{RanAfter: []ledger.Run{{At: ledger.Ref{Source: "a.jsonl", Line: line}}}})
	}
	return view.New(l, view.Options{Zone: time.UTC, Transcripts: "full"})
}

func render(t *testing.T, v *view.View, s script) map[string]string {
	t.Helper()
	files, _ := renderPages(t, v, s)
	return files
}

// renderPages also returns the lines at which the pages start.
func renderPages(t *testing.T, v *view.View, s script) (files map[string]string, starts map[string][]int) {
	t.Helper()
	out := &sample.Output{Files: map[string]string{}}
	written, err := Write(t.Context(), v, s, out)
	if err != nil {
		t.Fatal(err)
	}
	return out.Files, written.PageStarts
}

func call(id, command string) event.Event {
	return event.Event{Kind: event.KindCall, Call: &event.Call{ID: id, Tool: "bash", Command: command}}
}

func result(r event.Result, text string) event.Event {
	return event.Event{Kind: event.KindResult, Result: &r, Text: text}
}

func TestAConversation(t *testing.T) {
	edit := &event.Call{ID: "e", Tool: "edit", Paths: []string{"/srv/shop/pump.py"}, Edits: []event.Edit{{Path: "/srv/shop/pump.py", Old: "a\nb\nc\nd", New: "a\nB\nc\nd\ne"}}}
	page := render(t, newView(4), script{
		{Kind: event.KindPrompt, Text: "Said before the fork.", Inherited: true},
		{Kind: event.KindTurnStart, Turn: 1, Time: 1_800_000_000_000},
		{Kind: event.KindPrompt, Text: "Fix the **pump**.", Time: 1_800_000_000_000},
		{Kind: event.KindUsage},
		{Kind: event.KindCall, Call: edit},
		call("t", "go test ./..."),
		result(event.Result{Call: "t", Outcome: event.Failed, Exit: event.Some(1)}, "FAIL"),
		result(event.Result{Call: "e", Outcome: event.Succeeded}, ""),
		{Kind: event.KindRecord, Line: 8, Record: &event.Record{Producer: "plugin", Type: "note", Data: []byte(`{"a":1}`)}},
		{Kind: event.KindCall, Call: &event.Call{ID: "d", Tool: "delegate", Args: `{"prompt":"Look\nclosely","description":"Review it"}`}},
		result(event.Result{Call: "d", Outcome: event.Running, Child: "helper"}, "started"),
		{Kind: event.KindCompaction, Name: event.Manual, Text: "So far, so good."},
		result(event.Result{Call: "d", Outcome: event.Succeeded, Late: true}, "fine"),
		{Kind: event.KindMessage, Lane: "side", Text: "From a lane."},
		{Kind: event.KindTurnEnd, Name: "aborted"},
	})["transcripts/session-1.html"]
	_, content, _ := strings.Cut(page, `<div class="transcript">`)
	content, _, _ = strings.Cut(content, "</main>")
	goldie.New(t).Assert(t, "conversation", []byte(content))
}

// Results that come out of order, at sizes round each limit, must not lose a line.
func TestEveryLineIsOnThePageThatItsLinkNames(t *testing.T) {
	var s script
	for i, size := range []int{10, 30_000, 70_000, 130_000, 399_000, 10, 2_000_000, 60_000, 60_000, 10} {
		ids := []string{fmt.Sprint("a", i), fmt.Sprint("b", i), fmt.Sprint("c", i)}
		s = append(s, call(ids[0], "x"), call(ids[1], "y"), call(ids[2], "z"), event.Event{Kind: event.KindUsage})
		for _, id := range []string{ids[2], ids[0], ids[1]} {
			s = append(s, result(event.Result{Call: id}, strings.Repeat("&x"[i%2:][:1], size)))
		}
	}
	lines := make([]int, len(s))
	for i := range lines {
		lines[i] = i + 1
	}
	v := newView(lines...)
	files, starts := renderPages(t, v, s)
	v = v.WithTranscripts(starts)
	for _, line := range lines {
		address, anchor, _ := strings.Cut(v.LogLine(ledger.Ref{Source: "a.jsonl", Line: line}), "#")
		if n := strings.Count(files[address], ` id="`+anchor+`"`); n != 1 {
			t.Errorf("%s has %s %d times", address, anchor, n)
		}
	}
	for address, data := range files {
		if len(data) > 1_000_000 {
			t.Errorf("%s has %d bytes", address, len(data))
		}
	}
}

func TestAVeryLongSessionHasABoundedOutlineOnItsFirstPage(t *testing.T) {
	var s script
	for i := range 1000 {
		s = append(s, event.Event{Kind: event.KindPrompt, Text: fmt.Sprint("Step ", i+1, strings.Repeat("&", 100))},
			result(event.Result{}, strings.Repeat("x", 12_000)))
	}
	files, starts := renderPages(t, newView(), s)
	first, last := files["transcripts/session-1.html"], len(starts["session-1"])
	if entries := strings.Count(first, "<li value="); last <= maxFinished+1 || entries != 125 || !strings.Contains(first, `<li value="993">`) {
		t.Errorf("%d pages, and an outline of %d entries", last, entries)
	}
	if !strings.Contains(first, fmt.Sprint("Page 1 of ", last)) || !strings.Contains(files["transcripts/session-1-2.html"], `"session-1.html#outline"`) {
		t.Error("the first page does not count the pages, or the second does not lead to the outline")
	}
}

func TestOnlyPlainPicturesArePublished(t *testing.T) {
	png := event.Image{Name: "a.svg", MediaType: "image/svg+xml", Data: []byte("\x89PNG\r\n\x1a\n...")}
	svg := event.Image{Name: "b.png", MediaType: "image/png", Data: []byte("<svg/>")}
	files := render(t, newView(), script{{Kind: event.KindPrompt, Images: []event.Image{png, svg, png}}})
	sources := regexp.MustCompile(`<img loading="lazy" src="([^"]+\.png)"`).FindAllStringSubmatch(files["transcripts/session-1.html"], -1)
	if len(sources) != 2 || files["transcripts/"+sources[0][1]] != string(png.Data) || len(files) != 3 {
		t.Errorf("the page shows %v, among %d files", sources, len(files))
	}
}

type discard struct{}

func (discard) Write(string, []byte) error { return nil }

func (d discard) Unit(_, _ string, produce func(view.Output) ([]byte, error)) ([]byte, error) {
	return produce(d)
}

func BenchmarkWrite(b *testing.B) {
	var s script
	size := 0
	for range 200 {
		s = append(s, event.Event{Kind: event.KindPrompt, Text: "Make `head` count the elbows, 然后运行测试。"})
		for range 4 {
			s = append(s, event.Event{Kind: event.KindMessage, Text: "I will look at `pump.py` first. 先看一下这个文件。"}, call("c", "cat pump.py"),
				result(event.Result{Call: "c", Outcome: event.Succeeded}, strings.Repeat("    if flow > limit and head < 20: return choose(pumps)  # 选择水泵\n", 130)))
		}
		s = append(s, event.Event{Kind: event.KindMessage, Text: "## Done\n\n" + strings.Repeat("- **Elbows** now count as 30 bores of pipe in `hydraulics.py`，测试通过。\n", 15)})
	}
	for _, e := range s {
		size += weight(&e)
	}
	b.SetBytes(int64(size))
	for v := newView(); b.Loop(); {
		if _, err := Write(b.Context(), v, s, discard{}); err != nil {
			b.Fatal(err)
		}
	}
}
