package sitetest

import (
	"context"
	"fmt"
	"net/http/httptest"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/chromedp/chromedp"

	"clearai/fold/ledger"
	"clearai/ingest/event"
	"clearai/site"
	"clearai/site/internal/preview"
)

func TestAServedPageReloadsUnderItsPolicy(t *testing.T) {
	b := newBrowser(t)
	emptyHomes(t)
	project, ready := demoProject(t), make(chan string, 1)
	o := site.ServeOptions{Ready: func(url string) { ready <- url }, Built: func(site.Built, error) {}}
	o.Project, o.NoCache = project, true
	ctx, stop := context.WithCancel(t.Context())
	var serving sync.WaitGroup
	defer serving.Wait()
	defer stop()
	serving.Go(func() {
		defer close(ready)
		if err := site.Serve(ctx, o); ctx.Err() == nil {
			t.Error(err)
		}
	})
	b.use(<-ready).open("index.html")
	must(t, os.WriteFile(filepath.Join(project, "clearai.yaml"), []byte("title: Renamed\ninputs: [logs]\n"), 0o644))
	b.await(`document.title.includes("Renamed") && document.readyState === "complete"`)
	b.do(chromedp.Navigate("about:blank")) // before the server stops, which the page would report
}

// served shows a site as serve does, and returns what shows a later state of it.
func served(b *browser, l *ledger.Ledger, events logs) (rebuild func(logs)) {
	dir := new(memory).render(b.t, l, events).save(b.t, b.t.TempDir())
	pages := preview.New(dir)
	server := httptest.NewServer(pages)
	b.use(server.URL + "/")
	b.t.Cleanup(server.Close)
	return func(events logs) {
		new(memory).render(b.t, l, events).save(b.t, dir)
		b.run("window.old = true")
		pages.Reload()
		b.await(`!window.old && document.readyState === "complete"`)
	}
}

func TestARebuildKeepsFoldsFiltersAndPlace(t *testing.T) {
	b := newBrowser(t)
	l := aMonthOfWork()
	var events logs
	for line := 2; line < 200; line++ {
		events = append(events, event.Event{Kind: event.KindCall, Line: line, Call: &event.Call{Tool: "bash", Hosted: true, Command: "make"}})
	}
	rebuild := served(b, l, events)
	b.open("transcripts/session-1.html#L5")
	b.run(`document.querySelector("#L5 details").open = false; document.querySelector("#L99 details").open = true;
		document.querySelector("#L99 summary").focus(); document.getElementById("L99").scrollIntoView()`)
	top := "Math.round(" + first("#L99") + ".getBoundingClientRect().top)"
	before := eval[int](b, top)
	// The page grows above the reader's place as well.
	events = append(logs{{Kind: event.KindPrompt, Line: 1, Text: "Build it"}}, events...)
	rebuild(events)
	b.await(fmt.Sprintf(`Math.abs(%s - %d) <= 1 && document.activeElement === %s`, top, before, first("#L99 [open] > summary")))
	b.expect(`document.querySelectorAll("[open]").length === 1`)

	b.open("tasks.html")
	b.typeInto(".toolbar input", "broken")
	rebuild(events)
	b.await(`document.querySelectorAll("tbody tr").length === 1 && document.activeElement.value === "broken"`)
}

func TestManyTabsLoadAtOnce(t *testing.T) {
	b := newBrowser(t)
	served(b, oneSession(), nil)
	b.open("index.html")
	for range 8 {
		ctx, closeTab := chromedp.NewContext(b.ctx)
		defer closeTab()
		must(t, chromedp.Do(ctx))
		tab := &browser{t: t, ctx: ctx, base: b.base}
		tab.open("inputs.html")
		tab.expect(first("h1"))
	}
}
