package sitetest

import (
	"context"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"clearai/site"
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
	b.await(`document.title.includes("Renamed")`)
	b.use("about:").open("blank") // before the server stops, which the page would report
}
