package sitetest

import (
	"fmt"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"clearai/fold/ledger"
	"clearai/ingest/event"
	"clearai/site/settings"
)

func TestAReaderUsesTheSite(t *testing.T) {
	chromium(t)
	english, chinese := buildDemo(t, settings.Options{}), buildDemo(t, settings.Options{Lang: "zh"})
	for name, base := range map[string]string{
		"from disk":                    fromDisk(english),
		"under a sub-path, in Chinese": underSubPath(t, chinese),
	} {
		t.Run(name, func(t *testing.T) {
			b := newBrowser(t).use(base)
			searchInBothLanguages(b)
			filterAndSortATable(b)
			followAClaimToItsLogLine(b)
			moveAGraph(b)
			switchTheTheme(b)
		})
	}
}

func searchInBothLanguages(b *browser) {
	b.open("records/index.html")
	for query, want := range map[string]string{
		"水泵":            "导出水泵选型表", // two Chinese characters
		"excel":         "全是乱码",    // a Latin word inside Chinese text
		"Excel打开":       "全是乱码",
		"FRICTION cold": "cold water",
		"泵":             "水泵",
	} {
		if hits := b.search(query); !slices.ContainsFunc(hits, func(hit string) bool { return strings.Contains(hit, want) }) {
			b.t.Errorf("%q finds %q, want %q", query, hits, want)
		}
	}
	if hits := b.search("xylophone"); len(hits) > 0 {
		b.t.Errorf("a word that is nowhere finds %q", hits)
	}
	b.search("乱码")
	b.follow(`.results a[href*="transcripts/"]`)
	if shown := b.texts(":target"); len(shown) != 1 || !strings.Contains(shown[0], "乱码") {
		b.t.Errorf("a result leads to %q", shown)
	}
}

func filterAndSortATable(b *browser) {
	b.open("claims.html")
	all := b.texts("tbody .main a")
	b.typeInto(".toolbar input", "pump 18.5")
	some := b.texts("tbody .main")
	if len(some) == 0 || len(some) >= len(all) || slices.ContainsFunc(some, func(row string) bool { return !strings.Contains(row, "18.5") }) {
		b.t.Errorf("of %d rows the filter leaves %q", len(all), some)
	}
	b.open("claims.html")
	eval[bool](b, `{ const s = document.querySelector(".toolbar select"); s.value = document.querySelector(".badge.stale").textContent; s.dispatchEvent(new Event("input", {bubbles: true})) }`)
	if rows, stale := len(b.texts("tbody tr")), len(b.texts("td > .badge.stale")); rows != stale || rows == 0 {
		b.t.Errorf("choosing a standing leaves %d rows, %d with it", rows, stale)
	}
	b.do(chromedp.Navigate(b.base+"tasks.html"), chromedp.Click(chromedp.CSS("th.num button")))
	numbers := eval[[]int](b, `[...document.querySelectorAll("td.num")].map((cell) => Number(cell.textContent))`)
	if slices.Reverse(numbers); !slices.IsSorted(numbers) || numbers[0] == numbers[len(numbers)-1] {
		b.t.Errorf("not sorted: %v", numbers)
	}
}

func followAClaimToItsLogLine(b *browser) {
	b.open("index.html")
	b.follow(".claims li:has(.bad) a")
	output := b.texts(".decides .run pre")
	if len(output) == 0 || !strings.Contains(output[0], "FAILED") {
		b.t.Fatalf("the refuted claim shows %q", output)
	}
	b.follow(".decides .run a.log")
	if shown := b.texts(":target pre"); len(shown) == 0 || !strings.Contains(shown[0], "FAILED") {
		b.t.Errorf("the log line shows %q", shown)
	}
	if !eval[bool](b, `{ const e = document.querySelector(":target"), top = e.getBoundingClientRect().top; top >= 0 && top < innerHeight && getComputedStyle(e).boxShadow !== "none" }`) {
		b.t.Error("the log line is not in view and highlighted")
	}
}

func moveAGraph(b *browser) {
	b.open("ontology.html")
	box := func() []float64 {
		return eval[[]float64](b, `{ const b = document.querySelector(".graph").viewBox.baseVal; [b.x, b.width] }`)
	}
	home := box()
	b.do(chromedp.Click(chromedp.CSS(".zoom button")))
	zoomed := box()
	// The drag starts on a link, which it must not follow.
	at := eval[[]float64](b, `{ const r = document.querySelector(".graph .node a").getBoundingClientRect(); [r.x + r.width / 2, r.y + r.height / 2] }`)
	b.do(chromedp.DragAndDropXY(at[0], at[1], at[0]+80, at[1]))
	panned := box()
	b.do(chromedp.Click(chromedp.CSS(".zoom button:last-child")))
	if zoomed[1] >= home[1] || panned[0] >= zoomed[0] || !slices.Equal(box(), home) {
		b.t.Errorf("the view went from %v to %v, %v and %v", home, zoomed, panned, box())
	}
	b.follow(".graph .node a")
}

func switchTheTheme(b *browser) {
	const colour = `getComputedStyle(document.body).backgroundColor`
	before := eval[string](b, colour)
	b.do(chromedp.Click(chromedp.CSS("#theme")))
	b.open("inputs.html")
	if after := eval[string](b, colour); after == before {
		b.t.Errorf("the background is still %s", after)
	}
}

func TestSearchLoadsOnlyThePiecesThatMayMatch(t *testing.T) {
	b := newBrowser(t)
	var events logs
	for line := 1; line <= 120; line++ {
		events = append(events, event.Event{Kind: event.KindPrompt, Line: line, Text: strings.Repeat("plain words 普通的话 ", 800)})
	}
	events[90].Text += "a Zebra 斑马"
	l := &ledger.Ledger{Sessions: []ledger.Session{{Key: "session-1", ID: "s", Source: "s.jsonl"}}}
	b.use(fromDisk(new(memory).render(t, l, events).save(t, t.TempDir())))
	for _, query := range []string{"zebr", "斑马"} {
		b.open("index.html?q=" + query)
		if hits, loaded := b.results(query), b.requested("search/session"); len(hits) != 1 || len(loaded) != 1 {
			t.Errorf("%q finds %d texts in %v", query, len(hits), loaded)
		}
	}
	first := len(b.search("普通"))
	b.do(chromedp.Click(chromedp.CSS(".results button")))
	b.await(fmt.Sprintf(`document.querySelectorAll(".results li").length === %d`, 2*first))
}

func TestTheSiteReadsWithoutJavaScript(t *testing.T) {
	b := newBrowser(t)
	b.use(fromDisk(buildDemo(t, settings.Options{})))
	_, err := chromedp.Call(b.ctx, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true})
	must(t, err)
	followAClaimToItsLogLine(b)
	if controls := b.texts("button, input"); len(controls) > 0 {
		t.Errorf("controls that need a script are shown: %q", controls)
	}
}

// oneOfEachKind returns the pages at the root, and the largest in each folder.
func oneOfEachKind(built files) []string {
	chosen := map[string]string{}
	for _, address := range slices.Sorted(maps.Keys(built)) {
		kind := path.Dir(address)
		if kind == "." {
			kind, _, _ = strings.Cut(strings.TrimSuffix(address, ".html"), "-")
			kind += ".html"
		}
		if path.Ext(address) == ".html" && len(built[address]) > len(built[chosen[kind]]) {
			chosen[kind] = address
		}
	}
	return slices.Sorted(maps.Values(chosen))
}

func TestMarkupFromALogDoesNothingInABrowser(t *testing.T) {
	b := newBrowser(t)
	built := poisonedSite(t, ownWords)
	b.use(fromDisk(built.save(t, t.TempDir())))
	const foreign = `document.querySelectorAll("blink, u, [onclick], body script").length`
	for _, address := range oneOfEachKind(built) {
		if b.open(address); eval[int](b, foreign) > 0 {
			t.Errorf("%s holds markup from the log", address)
		}
	}
	if hits := b.search("<blink"); len(hits) == 0 || !strings.Contains(hits[0], "<blink onclick=x>") || eval[int](b, foreign) > 0 {
		t.Errorf("search shows %.300q", hits)
	}
}

func TestPagesAreAccessibleAndFitAPhone(t *testing.T) {
	axe, err := os.ReadFile("../../../.ci/node_modules/axe-core/axe.min.js")
	if err != nil {
		t.Skip("axe-core is not installed: run npm ci --prefix .ci")
	}
	b := newBrowser(t)
	built := new(memory).render(t, richLedger(t), nil)
	for address, data := range read(t, buildDemoRepository(t)) {
		if path.Dir(address) == "transcripts" || strings.HasPrefix(address, "reviews") || address == "index.html" {
			built[address] = data
		}
	}
	b.use(fromDisk(built.save(t, t.ArtifactDir())))
	// axe would fetch the stylesheet, which the page's policy forbids.
	const audit = `axe.run({preload: false, resultTypes: ["violations"]}).then((r) => r.violations
		.filter((v) => v.impact === "serious" || v.impact === "critical")
		.map((v) => v.id + ": " + v.nodes[0].html + " " + v.nodes[0].failureSummary))`
	for _, address := range append(oneOfEachKind(built), "index.html?q=pump") {
		b.open(address)
		b.await(`document.querySelector("[role=status]")?.textContent !== LABELS.searching`)
		eval[bool](b, string(axe)+`; document.querySelectorAll("details").forEach((fold) => fold.open = true); true`)
		for theme, width := range map[string]int64{"light": 1280, "dark": 360} {
			b.do(chromedp.EmulateViewport(width, 800))
			eval[string](b, fmt.Sprintf("document.documentElement.dataset.theme = %q", theme))
			for _, violation := range eval[[]string](b, audit) {
				t.Errorf("%s, %s: %s", address, theme, violation)
			}
			if used := eval[int64](b, "document.documentElement.scrollWidth"); used > width {
				t.Errorf("%s is %d pixels wide on a screen of %d", address, used, width)
			}
		}
	}
	if eval[bool](b, `!document.querySelector(".results").append(document.createElement("input"))`); len(eval[[]string](b, audit)) == 0 {
		t.Error("axe does not report a field with no label")
	}
}

// This also shows that the other tests would notice an error in the console.
func TestThePolicyStopsAnInlineScript(t *testing.T) {
	b := newBrowser(t)
	b.use(fromDisk(buildDemo(t, settings.Options{}))).open("index.html")
	if eval[bool](b, `document.body.append(Object.assign(document.createElement("script"), {text: "window.ran = true"})); "ran" in window`) {
		t.Error("the script ran")
	}
	for start := time.Now(); time.Since(start) < patience; time.Sleep(20 * time.Millisecond) {
		b.mu.Lock()
		faults := b.faults
		b.faults = nil
		b.mu.Unlock()
		if strings.Contains(strings.Join(faults, " "), "Content Security Policy") {
			return
		}
	}
	t.Error("the console reported nothing")
}
