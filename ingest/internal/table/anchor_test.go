package table

import (
	"strings"
	"testing"
	"unicode/utf8"

	"clearai/ingest/event"
)

// anchorsText gives each anchor as path(symbols), with ~ for an unsure path and ? for prose.
func anchorsText(anchors []event.Anchor) string {
	var list []string
	for _, a := range anchors {
		text := a.Path
		if a.Unsure {
			text = "~" + text
		}
		if len(a.Symbols) > 0 {
			text += "(" + strings.Join(a.Symbols, ",") + ")"
		}
		if a.Path == "" {
			text = "?"
		}
		list = append(list, text)
	}
	return strings.Join(list, " ")
}

var anchorCases = []struct {
	kind, field, want string
	handWritten       bool
}{
	{kindCode, "a/b.js:24-26 check; 调用点 :27 CreatePlan; :31", "a/b.js(check) a/b.js(CreatePlan)", false},
	{kindCode, "a/b.js MAX_N=2; ; c/d.js/323/330", "a/b.js(MAX_N) c/d.js", false},
	{kindCode, "a/b.js case 'goal/set'; CFG.rate", "a/b.js(goal/set) a/b.js(CFG,rate)", false},
	{kindCode, "a/b.js open/close / Reset、stop(甲、乙); derive", "a/b.js(open,close,Reset,stop) a/b.js(derive)", false},
	{kindCode, "a/b.js derive（未闭合 Extra; c.js", "a/b.js(derive) c.js", false},
	{kindCode, "宿主（见 provider/model）; a/b.yml 使用 JSON 格式; 由宿主 DSH 提供", "? a/b.yml ?", false},
	{kindCode, "a/b.go handles the retry in retryLoop; provided by the host; host provided", "a/b.go(retryLoop) ? ?", false},
	{kindCode, `src\win\a.ps1 Get-Thing, src/b.go#Open, ./c.py::Kiln::fire, d.go#L12-L14`, "src/win/a.ps1(Get-Thing) src/b.go(Open) c.py(Kiln,fire) d.go", false},
	{kindCode, "app/(shop)/[id]/page.tsx Page; docs/设计.md; src/*.go; internal/git; Node.js", "app/(shop)/[id]/page.tsx(Page) docs/设计.md src/*.go ~internal/git ~Node.js", false},
	{kindCode, "`src/a b.go` Run", "src/a b.go(Run)", false},
	{kindCode, `https://example.org/a.js; C:\a\b.js; —; TBD`, "? ? ?", false},
	{kindTest, "t/a.mjs(冷; 热 a/b), t/b_test.go TestRamp smoke", "t/a.mjs t/b_test.go(TestRamp)", false},
	{kindCode, "main.c start; CFG.log", "main.c(start) ~CFG.log", false},
	{kindCode, `a.go run; C:\Users\jo\b.go; /etc/kiln; src/<name>.go; jo@example.org; lib/View.qml show`, "a.go(run) ? ? ? ? ~lib/View.qml(show)", false},
	{kindDoc, "CHANGELOG.md 0.1.2; docs/a.md#the-ramp", "CHANGELOG.md docs/a.md", false},
	{kindCode, "src/a.js total", "src/a.js(total)", true},
	{kindCode, "`src/a.js` entry point for `other()`; `ctx.json`", "src/a.js ~ctx.json", true},
	{kindCode, "`src/a.rs:53-60`、`2545-2564` L27-31", "src/a.rs", true},
}

func TestAnchors(t *testing.T) {
	for _, c := range anchorCases {
		if got := anchorsText(parseAnchors(c.kind, c.field, c.handWritten)); got != c.want {
			t.Errorf("%s\n got %s\nwant %s", c.field, got, c.want)
		}
	}
}

func TestNamesInPassing(t *testing.T) {
	for field, want := range map[string]string{
		"`src/a.go` writes a temporary `app.yml`": "app.yml", "见 `src/a.go`": "src/a.go",
		"`src/a.go` `Run`, `b.go`": "", "src/a.go total": "", "`b.go` (the loop)": "",
	} {
		got := ""
		for _, a := range parseAnchors(kindEvidence, field, true) {
			if a.Passing {
				got += a.Path
			}
		}
		if got != want {
			t.Errorf("%s: %q is in passing, want %q", field, got, want)
		}
	}
}

func TestNamedTests(t *testing.T) {
	for field, want := range map[string]string{
		"a_test.go TestRamp, TestSoak/slow": "TestRamp|TestSoak::slow", "t/a.py::TestKiln::test_ramp[1]": "TestKiln::test_ramp",
		`t/a.test.js "ramps in an hour"`: "ramps in an hour", "TestRamp": "TestRamp", "t/a.test.js": "", "tested by eye with some_tool": "",
	} {
		var got []string
		for _, a := range parseAnchors(kindTest, field, false) {
			got = append(got, a.Tests...)
		}
		if strings.Join(got, "|") != want {
			t.Errorf("%s names %q, want %q", field, got, want)
		}
	}
}

func FuzzAnchors(f *testing.F) {
	for _, c := range anchorCases {
		f.Add(c.field, c.handWritten)
	}
	f.Fuzz(func(t *testing.T, field string, handWritten bool) {
		field = strings.ToValidUTF8(field, "?")
		for _, kind := range []string{kindCode, kindTest, kindEvidence} {
			for _, a := range parseAnchors(kind, field, handWritten) {
				if !utf8.ValidString(a.Text+a.Path) || a.Path == "" && len(a.Symbols) > 0 {
					t.Fatalf("anchor %+v", a)
				}
				for _, symbol := range a.Symbols {
					if !strings.Contains(strings.ReplaceAll(field, `\`, "/"), strings.ReplaceAll(symbol, `\`, "/")) {
						t.Fatalf("the symbol %q is not in the field", symbol)
					}
				}
			}
		}
	})
}
