package codex

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"clearai/ingest/event"
	"clearai/ingest/internal/readtest"
)

const (
	completed = "Script completed\nOutput:\n"
	yielded   = "Script running with cell ID 7\nOutput:\n"
	passed    = `{"exit_code":0,"output":"ok"}`
	broke     = `{"exit_code":1,"output":"bad"}`
	cutHeader = "Warning: truncated output (original token count: 99)\nTotal output lines: 2\n\n"
	twoNamed  = `const a = await tools.exec_command({cmd:"make"}); const b = await tools.exec_command({cmd:"lint"});`
	twoListed = `const rs = await Promise.all([tools.exec_command({cmd:"make"}), tools.exec_command({cmd:"lint"})]);`
)

func execCall(id, source string) string {
	return fmt.Sprintf(`{"type":"response_item","payload":{"type":"custom_tool_call","name":"exec","call_id":%q,"input":%q}}`, id, source)
}

func waitCall(id string) string {
	return fmt.Sprintf(`{"type":"response_item","payload":{"type":"function_call","name":"wait","call_id":%q,"arguments":"{\"cell_id\":\"7\"}"}}`, id)
}

func callOutput(id string, texts ...string) string {
	parts, _ := json.Marshal(texts)
	return fmt.Sprintf(`{"type":"response_item","payload":{"type":"custom_tool_call_output","call_id":%q,"output":%s}}`, id, parts)
}

// outcomes gives each command with its last outcome and all of its output.
func outcomes(t *testing.T, records ...string) string {
	t.Helper()
	events := readtest.Lines(t, Format, records...)
	var all []string
	for _, c := range events {
		if c.Call == nil || c.Call.Action != event.ActionShell {
			continue
		}
		outcome, text := event.Outcome("none"), ""
		for _, e := range events {
			if e.Result != nil && e.Result.Call == c.Call.ID {
				outcome, text = e.Result.Outcome, text+e.Text
			}
		}
		all = append(all, strings.TrimSpace(fmt.Sprint(c.Call.Command, " ", outcome, " ", text)))
	}
	return strings.Join(all, ", ")
}

func TestResultsArePairedOnlyWhereThatIsCertain(t *testing.T) {
	const both, neither = "make succeeded ok, lint failed bad", "make unknown, lint unknown"
	for _, c := range []struct {
		source  string
		printed []string
		want    string
	}{
		{twoNamed + `text(b); text(a)`, []string{broke, passed}, both},
		{twoNamed + `text(JSON.stringify({a: b, b: a}, null, 2))`, []string{`{"a":` + broke + `,"b":` + passed + `}`}, both},
		{twoNamed + `text({a, b})`, []string{`{"a":` + passed + `,"b":` + broke + `}`}, both},
		{twoNamed + `text(b)`, []string{broke}, "make unknown, lint failed bad"},
		{twoListed + `text(JSON.stringify(rs))`, []string{"[" + passed + "," + broke + "]"}, both},
		{twoListed + `rs.forEach(text)`, []string{passed, broke}, both},
		{twoListed + `for (const [i, r] of rs.entries()) text({i, ...r})`, []string{passed, broke}, both},
		{twoListed + "rs.forEach((r, i) => { text(`#${i+1}\\n${r.output}\\nexit=${r.exit_code}`) })", []string{"#1\nok\nexit=0", "#2\nbad\nexit=1"}, both},
		{twoListed + `for (let i = 0; i < rs.length; i++) { text(rs[i].output); text("exit " + rs[i].exit_code) }`, []string{"ok", "exit 0", "bad", "exit 1"}, both},
		{
			strings.Replace(twoListed, "all", "allSettled", 1) + `text(rs)`,
			[]string{`[{"status":"rejected"},{"status":"fulfilled","value":` + broke + `}]`}, "make unknown, lint failed bad",
		},
		// An output is never a status.
		{twoListed + `for (const r of rs) text(r.output)`, []string{"", passed}, "make unknown, lint unknown " + passed},
		{`const r = await tools.exec_command({cmd:"cat"}); text(r.output)`, []string{"Exit code: 0"}, "cat unknown Exit code: 0"},
		{twoListed + `text(rs.map(r => r.output).join("\n--\n"))`, []string{"ok\n--\nbad"}, "make unknown ok, lint unknown bad"},
		{twoListed + `text(rs.map(r => r.output).join("\n--\n"))`, []string{"ok\n--\nor\n--\nbad"}, neither},
		{twoListed + "for (const r of rs) text(`exit=${r.exit_code ?? 0}`)", []string{"exit=0", "exit=0"}, neither},
		// The order is not that of the source.
		{twoListed + `rs.reverse(); rs.forEach(text)`, []string{broke, passed}, neither},
		{twoListed + `rs[0] = rs[1]; rs.forEach(text)`, []string{broke, broke}, neither},
		{twoNamed + `if (a.exit_code) text(a); else text(b)`, []string{broke}, neither},
		{twoNamed + "if (a.exit_code) text(`e=${a.exit_code}`); text('-'); if (b.exit_code) text(`e=${b.exit_code}`)", []string{"-", "e=1"}, "make unknown, lint failed"},
		{twoNamed + "if (a.exit_code) text(`e=${a.exit_code}`); if (b.exit_code) text(`e=${b.exit_code}`)", []string{"e=1"}, neither},
		{`tools.exec_command({cmd:"make"}).then(text); tools.exec_command({cmd:"lint"}).then(text)`, []string{broke, passed}, neither},
		// The cut joins the start of one result to the end of another.
		{twoListed + `text(rs)`, []string{cutHeader + `[{"exit_code":0,"output":"o…9 tokens truncated…ad"}]`}, "make succeeded o…9 tokens truncated…, lint unknown"},
		{twoListed + `rs.forEach(text)`, []string{cutHeader + passed + "\n" + broke}, both},
		{twoListed + `rs.map(r => () => text(r)).forEach(f => f())`, []string{passed, broke}, both},
		{twoListed + `rs.forEach(async r => text(await r))`, []string{broke, passed}, neither},
		// A quote in a regular expression hides nothing, and a script that does not parse ran nothing.
		{`const quote = /"/; ` + twoNamed + `text(a); text(b)`, []string{passed, broke}, both},
		{twoNamed + `text(a`, nil, ""},
		{twoNamed + `const f = x => f(x); f(1)`, nil, neither},
	} {
		if got := outcomes(t, execCall("s", c.source), callOutput("s", append([]string{completed}, c.printed...)...)); got != c.want {
			t.Errorf("%s\ngives %q, want %q", c.source, got, c.want)
		}
	}
}

func TestAThrownResultIsThatOfTheOneCommandLeft(t *testing.T) {
	for source, want := range map[string]string{
		`text(await tools.shell_command({command:"make"})); text(await tools.shell_command({command:"lint"}))`: "make succeeded ok, lint failed bad",
		twoListed + `text("Exit code: 0")`: "make unknown, lint unknown",
	} {
		got := outcomes(t, execCall("s", source), callOutput("s", "Script failed\nOutput:\n", "Exit code: 0\nOutput:\nok", "Script error:\nExit code: 1\nOutput:\nbad"))
		if got != want {
			t.Errorf("%s gives %q", source, got)
		}
	}
}

func TestACommandIsFollowedThroughWaitsAndPolls(t *testing.T) {
	const poll = `const r = await tools.write_stdin({session_id: 41});`
	records := []string{
		execCall("s", "const r = await tools.exec_command({cmd:'make'}); text(r.output); if (r.session_id) text(`ID=${r.session_id}`)"),
		callOutput("s", yielded),
		waitCall("w1"), callOutput("w1", "aborted by user after 2s"),
		waitCall("w2"), callOutput("w2", yielded, "a"),
		waitCall("w3"), callOutput("w3", completed, "ID=41"),
		execCall("p1", poll+"text(r.output)"), callOutput("p1", completed, "b"),
		execCall("p2", poll+"text({r})"), callOutput("p2", completed, `{"r":{"exit_code":2,"output":"c"}}`),
	}
	for n, want := range map[int]string{4: "make none", 8: "make running a", 10: "make running ab", 12: "make failed abc"} {
		if got := outcomes(t, records[:n]...); got != want {
			t.Errorf("%d records give %q, want %q", n, got, want)
		}
	}
}

func TestAScriptPollsItsOwnCommand(t *testing.T) {
	got := outcomes(t,
		execCall("s", `const r = await tools.exec_command({cmd:"make"}); text(r); if (r.session_id) text(await tools.write_stdin({session_id: r.session_id}))`),
		callOutput("s", completed, `{"session_id":5,"output":""}`, broke))
	if got != "make failed bad" {
		t.Error(got)
	}
}

func TestTheRecordOfAnAnnouncedCommandIsNoSecondCall(t *testing.T) {
	got := outcomes(t, execCall("s", `await tools.exec_command({cmd:"make"})`), callOutput("s", yielded),
		`{"type":"event_msg","payload":{"type":"exec_command_end","call_id":"x","command":["sh","-c","make"],"exit_code":0}}`,
		waitCall("w"), callOutput("w", completed))
	if got != "make succeeded" {
		t.Error(got)
	}
}

func FuzzScript(f *testing.F) {
	f.Add(twoNamed+`text(JSON.stringify({a, b: [b.output]}))`, `{"a":{"output":"\u00…9 tokens truncated…"}}`)
	f.Add(twoListed+"for (const r of rs) text(rs.map((x, i) => `${i} ${x.output} e=${r.exit_code}`).join('-'))", "0 a e=1")
	f.Fuzz(func(_ *testing.T, source, printed string) {
		s := parseScript(source)
		s.printed = []string{printed}
		s.reports(true)
	})
}
