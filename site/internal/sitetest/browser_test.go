package sitetest

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// patience only keeps a broken test from hanging.
const patience = 15 * time.Second

// browser is a tab of Chromium. Its test fails if the console shows an error,
// or if a page asks for anything outside the site.
type browser struct {
	t   *testing.T
	ctx context.Context

	mu       sync.Mutex
	base     string // the site's address
	requests []string
	faults   []string
}

func chromium(t *testing.T) string {
	t.Helper()
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	t.Skip("chromium is not on PATH")
	return ""
}

func newBrowser(t *testing.T) *browser {
	t.Helper()
	ctx, stop := chromedp.NewExecAllocator(context.Background(), append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(chromium(t)), chromedp.WindowSize(1280, 800),
		chromedp.Flag("no-sandbox", os.Getuid() == 0),
		chromedp.Flag("disable-background-networking", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
	)...)
	ctx, closeTab := chromedp.NewContext(ctx)
	b := &browser{t: t, ctx: ctx}
	t.Cleanup(func() {
		b.mu.Lock()
		for _, fault := range b.faults {
			t.Error(fault)
		}
		b.mu.Unlock()
		closeTab()
		stop()
	})
	must(t, chromedp.Listen(ctx, b.watch))
	console := chromedp.Console(ctx)
	go func() {
		for message, err := range console {
			// A tab asks for its icon late, when an ended test's site may be gone.
			if err == nil && t.Context().Err() == nil && (message.Type == "error" || message.IsException()) {
				b.mu.Lock()
				b.faults = append(b.faults, "console: "+message.String())
				b.mu.Unlock()
			}
		}
	}()
	return b
}

func (b *browser) watch(event any) {
	if e, ok := event.(*network.EventRequestWillBeSent); ok && !strings.HasPrefix(e.Request.URL, "data:") {
		b.mu.Lock()
		defer b.mu.Unlock()
		address, inside := strings.CutPrefix(e.Request.URL, b.base)
		if b.requests = append(b.requests, address); !inside {
			b.faults = append(b.faults, "outside request: "+address)
		}
	}
}

// requested returns the addresses with a prefix that were asked for since the last call.
func (b *browser) requested(prefix string) (addresses []string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, address := range b.requests {
		if strings.HasPrefix(address, prefix) {
			addresses = append(addresses, address)
		}
	}
	b.requests = nil
	return addresses
}

// use points the browser at a site.
func (b *browser) use(base string) *browser {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.base = base
	return b
}

func fromDisk(dir string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(dir), "/") + "/"}).String()
}

// underSubPath serves a site on loopback, as project pages are served.
func underSubPath(t *testing.T, dir string) string {
	t.Helper()
	server := httptest.NewServer(http.StripPrefix("/repo/", http.FileServer(http.Dir(dir))))
	t.Cleanup(server.Close)
	return server.URL + "/repo/"
}

func (b *browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	must(b.t, chromedp.Do(ctx, steps...))
}

func (b *browser) open(address string) {
	b.t.Helper()
	b.do(chromedp.Navigate(b.base + address))
}

// follow clicks a link, and waits for the page that it leads to.
func (b *browser) follow(selector string) {
	b.t.Helper()
	eval[bool](b, "window.left = true")
	b.do(chromedp.Click(chromedp.CSS(selector)))
	b.await(`!window.left && document.readyState === "complete"`)
}

func (b *browser) typeInto(selector, text string) {
	b.t.Helper()
	b.do(chromedp.SendKeys(chromedp.CSS(selector), text))
}

func eval[T any](b *browser, expression string) T {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	value, err := chromedp.Run(ctx, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
	must(b.t, err)
	return value
}

// await waits for a condition, across page loads too.
func (b *browser) await(condition string) {
	b.t.Helper()
	for start := time.Now(); time.Since(start) < patience; time.Sleep(20 * time.Millisecond) {
		if holds, err := chromedp.Run(b.ctx, chromedp.Evaluate[bool]("Boolean("+condition+")")); err == nil && holds {
			return
		}
	}
	b.t.Fatalf("never true: %s\nat %s", condition, eval[string](b, `location.href + "\n" + document.querySelector("main").innerText.slice(0, 300)`))
}

// expect fails the test if a condition does not hold now.
func (b *browser) expect(condition string) {
	b.t.Helper()
	if !eval[bool](b, "Boolean("+condition+")") {
		b.t.Errorf("not true at %s: %s", eval[string](b, "location.href"), condition)
	}
}

// run runs a script for what it does.
func (b *browser) run(script string) {
	b.t.Helper()
	eval[bool](b, "{"+script+"}; true")
}

// first is a script's expression for the first element that a selector matches.
func first(selector string) string { return fmt.Sprintf("document.querySelector(%q)", selector) }

// inView is the condition that an element's top can be seen.
func inView(selector string) string {
	return fmt.Sprintf(`((e) => e?.checkVisibility() && e.getBoundingClientRect().top >= 0 && e.getBoundingClientRect().top < innerHeight)(%s)`, first(selector))
}

// media shows pages as for "print" or for "screen".
func (b *browser) media(name string) {
	b.t.Helper()
	_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Media: name})
	must(b.t, err)
}

// texts returns the text of each visible element that a selector matches.
func (b *browser) texts(selector string) []string {
	b.t.Helper()
	return eval[[]string](b, fmt.Sprintf(`[...document.querySelectorAll(%q)].filter((e) => e.checkVisibility()).map((e) => e.textContent.trim())`, selector))
}

// search types a query and returns the results, once they are all there.
func (b *browser) search(query string) []string {
	b.t.Helper()
	b.do(chromedp.KeyEvent("\x1b"))
	b.await(`!document.querySelector(".results") && !document.activeElement.blur()`)
	b.pressSlash()
	b.do(chromedp.KeyEvent(query))
	return b.results(query)
}

// pressSlash sends only the key. KeyEvent would also type the slash, whatever the page makes of it.
func (b *browser) pressSlash() {
	b.t.Helper()
	_, err := chromedp.Call(b.ctx, input.DispatchKeyEvent, *kb.Encode('/')[0])
	must(b.t, err)
}

func (b *browser) results(query string) []string {
	b.t.Helper()
	b.await(fmt.Sprintf(`new URLSearchParams(location.search).get("q") === %q && document.querySelector("[role=status]").textContent !== LABELS.searching`, query))
	return b.texts(".results li")
}
