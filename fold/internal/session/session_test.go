package session_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"clearai/fold"
	"clearai/fold/internal/foldtest"
	"clearai/fold/internal/session"
	"clearai/fold/ledger"
	"clearai/ingest/event"
)

type log = foldtest.Log

func foldLogs(logs ...*log) *ledger.Ledger { return foldtest.Fold(fold.Options{}, logs...) }

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s:\n got %+v\nwant %+v", what, got, want)
	}
}

func show[T any](list []T, format func(T) string) string {
	var texts []string
	for _, item := range list {
		texts = append(texts, format(item))
	}
	return strings.Join(texts, "; ")
}

func TestIntents(t *testing.T) {
	for want, prompts := range map[session.Intent][]string{
		session.Greeting: {"hi", "Hello there!", "thanks", "你好", "你好，你是谁？", "在吗"},
		session.FollowUp: {"yes", "ok, go ahead", "continue", "commit it", "fix it", "fix this", "修复一下", "2", "继续", "好的", "再试一次", "选方案二", ""},
		session.Brief:    {"Fix the login bug", "Add tests", "修复登录", "Now add a README for it", "Hi, add a dark mode", "Notify users by mail", "修复登录页面的崩溃", "Commit what we have."},
		session.Request:  {"Write a parser for the config format and document it in the manual.", "列出所有文件，并为每个模块写一份简短的中文说明。"},
		session.Control:  {"/compact", "/review the cart"},
	} {
		for _, p := range prompts {
			equal(t, p, session.IntentOf(p), want)
		}
	}
}

func TestRequests(t *testing.T) {
	s := foldtest.New("s").Ask("hello").Answer("Hi!").
		Ask("# Fix the rounding of discounts\nIt is off by a cent.").Edit("/shop/a.js").Answer("Round up or down?").
		Ask("round down to cents").Edit("a.js").Add(event.Event{Kind: event.KindPrompt, Text: "Please take care not to touch the tax code at all."}).Answer("Rounded.").
		Ask("").Add(event.Event{Kind: event.KindContext, Text: "A job finished."}).Answer("Noted.").
		Ask("/compact").Answer("Compacted.").
		Ask("给购物车加一个优惠券功能").Edit(`docs\a.md`)
	child := s.Delegate("child", func(l *log) {
		l.Ask("Write the coupon module, please.").Run("echo x > coupon.js", 0, "").Answer("Here.")
	})
	s.Ask("继续").Say("好")
	l := foldLogs(child, s)

	equal(t, "tasks", show(l.Tasks, func(t ledger.Task) string { return t.Title + " " + t.Status + " " + t.Result }),
		"Fix the rounding of discounts completed Noted.; 给购物车加一个优惠券功能 open 好")
	first, second := l.Tasks[0].Key, l.Tasks[1].Key
	equal(t, "turns", show(l.Sessions[0].History, func(t ledger.Turn) string { return t.Task }),
		strings.Join([]string{"", first, first, first, "", second, second}, "; "))
	files := func(f ledger.FileChange) string { return fmt.Sprint(f.Path, " ", f.Count, f.Prose, f.Inferred) }
	equal(t, "files", show(l.Tasks[0].Files, files), "a.js 2 false false")
	equal(t, "files with a sub-agent's", show(l.Tasks[1].Files, files), "coupon.js 1 false true; docs/a.md 1 true false")
	equal(t, "title", l.Sessions[0].Title, "Fix the rounding of discounts")
	equal(t, "the sub-agent's request", l.Sessions[1].History[0].Task, second)
	equal(t, "the sub-agent's start", s.Events[l.Sessions[1].StartedAt.Line-1].Call.Tool, "subagent")
}

func TestARequestsOutcome(t *testing.T) {
	setting := func(mode string) event.Event {
		return event.Event{Kind: event.KindSetting, Name: event.SettingSandbox, Text: mode}
	}
	todos := func(list ...event.Todo) event.Event { return event.Event{Kind: event.KindTodos, Todos: list} }
	s := foldtest.New("s").Add(setting("read-only")).Ask("Publish the price list on the site.").
		Add(event.Event{Kind: event.KindGoal, ID: "g", Name: "active", Text: "Publish"}).
		Add(todos(event.Todo{Text: "Draft", Status: "pending"}, event.Todo{Text: "Mail", Status: "pending"})).
		RunTo("touch /etc/a", event.Result{Outcome: event.Refused, Code: "sandbox"}, "").
		RunTo("deploy", event.Result{Outcome: event.Refused, Code: "rejected"}, "").
		Add(event.Event{Kind: event.KindApproval, ID: "a", Approval: &event.Approval{Tool: "bash", Call: "s-call-2"}}).
		Add(event.Event{Kind: event.KindApproval, ID: "a", Approval: &event.Approval{Outcome: "rejected"}}).
		Add(setting("read-only")).Add(setting("workspace-write")).
		Add(todos(event.Todo{Text: "Draft", Status: "completed"})).
		Add(event.Event{Kind: event.KindDelivery, Files: []event.File{{Path: "/shop/prices.pdf", Description: "Prices"}}}).
		Add(event.Event{Kind: event.KindGoal, ID: "g", Name: "complete"}).
		Run("git commit -m x", 0, "[main (root-commit) e4c4440] x").Run("cat log", 0, "[main 1234567] x").Answer("Here.")
	l := foldLogs(s)
	task := l.Tasks[0]
	equal(t, "steps", show(task.Steps, func(s ledger.Step) string { return s.Plan + " " + s.Title + " " + s.Status }),
		"goal Publish complete; todos Draft completed; todos Mail dropped")
	equal(t, "permissions", show(task.Permissions, func(p ledger.Permission) string { return p.Kind + " " + p.Subject + " " + p.Outcome }),
		"denial bash: touch /etc/a denied; approval bash: deploy rejected; sandbox sandbox workspace-write")
	equal(t, "deliverables", show(task.Deliverables, func(f ledger.FileChange) string { return f.Path + " " + f.Note }), "prices.pdf Prices")
	equal(t, "details", l.Sessions[0].Details, []ledger.Detail{{Name: "sandbox", Value: "read-only"}})
	equal(t, "commits", l.Sessions[0].Commits, []string{"e4c4440"})
}

func TestCounts(t *testing.T) {
	usage := func(output int64) event.Event {
		return event.Event{Kind: event.KindUsage, ID: "r1", Usage: &event.Usage{Input: 5, Output: output, Model: "m"}}
	}
	s := foldtest.New("s").Ask("Count things").Add(usage(9)).Add(usage(159)).Run("false", 1, "").
		Add(event.Event{Kind: event.KindResult, Result: &event.Result{Call: "s-call-1", Outcome: event.Failed, Late: true}}).
		Add(event.Event{Kind: event.KindCall, Call: &event.Call{ID: "w", Hosted: true}}).
		Add(event.Event{Kind: event.KindCompaction, Name: event.Manual}).Add(event.Event{Kind: event.KindRetry}).
		Add(event.Event{Kind: event.KindUnknown, Name: "plugin/x"})
	s.Program = "p"
	s.RunTo("sleep 9", event.Result{Outcome: event.Unknown, Code: "timeout"}, "")
	s.Call(event.Call{Tool: "read"}, event.Result{Outcome: event.Failed, IsError: true}, "")
	got := foldLogs(s).Sessions[0]
	equal(t, "counts", got.Counts, ledger.Counts{
		Turns: 1, Prompts: 1, ToolCalls: 1, ToolResults: 1, NestedCalls: 2, NestedErrors: 1, FailedCommands: 2,
		InputTokens: 5, OutputTokens: 159, Compactions: 1, ManualCompactions: 1, Retries: 1,
	})
	equal(t, "unknown", got.Unknown, []ledger.Tally{{Name: "plugin/x", Count: 1}})
	equal(t, "models", got.Models, []string{"m"})
	equal(t, "ended", got.Ended, "open")
}

func TestAForkIsUncertainOnlyWithoutItsParent(t *testing.T) {
	parent := foldtest.New("a").Ask("Add a tax function").Edit("a.js").Answer("Here.")
	fork := parent.Copy("b", func(e *event.Event, _ bool) { e.Shared = fmt.Sprint(e.Line) }).Ask("Try another tax rate").Answer("Here.")
	fork.Header().Parent, fork.Header().Shares, parent.Header().Shares = "a", event.SharesLineage, event.SharesLineage

	l := foldLogs(fork, parent)
	equal(t, "notes with the parent", len(l.Findings), 0)
	equal(t, "repeated lines", l.Sessions[1].Repeated, [][2]int{{2, 7}})
	equal(t, "tasks", show(l.Tasks, func(t ledger.Task) string { return t.Session }), "a; b")
	equal(t, "notes without it", len(foldtest.Findings(foldLogs(fork), "uncertain-counts")), 1)
}

func TestActivity(t *testing.T) {
	noise := strings.Repeat("same line\n", 500)
	var dense strings.Builder
	for i := range 500 {
		fmt.Fprintf(&dense, "line %04d\n", i)
	}
	s := foldtest.New("s").Ask("Look around").Read("a.js", dense.String()).Read("a.js", "").Run("make", 2, noise).Run("make", 0, strings.Repeat("字", 4000)).
		Edit("a.js").Read("a.js", "").Run("make", 0, "").Answer("Here.")
	s.Now += 11 * time.Hour.Milliseconds()
	s.Ask("Look again at the cart").Answer("Here.")
	a := foldtest.Fold(fold.Options{Zone: time.FixedZone("", -3*3600)}, s).Activity

	equal(t, "tools", a.Tools, []ledger.ToolUse{
		{Tool: "bash", Calls: 3, Failures: 1, Chars: 9000, Large: 1, LargeChars: 5000, NoiseChars: 5000},
		{Tool: "read", Calls: 3, Chars: 5000, Large: 1, LargeChars: 5000, DenseChars: 5000},
		{Tool: "edit", Calls: 1, Chars: 12},
	})
	equal(t, "commands", a.RepeatedCommands, []ledger.Tally{{Name: "make", Count: 1}})
	equal(t, "reads", a.RepeatedReads, []ledger.Tally{{Name: "a.js", Count: 1}})
	equal(t, "files", a.Files, []ledger.Tally{{Name: "a.js", Count: 1}})
	days := func(d ledger.Day) string { return fmt.Sprint(d.Date, " ", d.Turns) }
	equal(t, "days three hours west", show(a.Days, days), "2026-09-21 2")
	equal(t, "days in UTC", show(foldLogs(s).Activity.Days, days), "2026-09-21 1; 2026-09-22 1")
}

func TestWindowsPathsAreRelativeInAnyCase(t *testing.T) {
	s := foldtest.New("s").Ask("Change three files").Edit(`c:\shop\src\a.js`).Edit("/c/Shop/src/a.js").Edit(`C:\Shopping\b.js`)
	s.Header().Dir = `C:\Shop`
	equal(t, "files", foldLogs(s).Activity.Files, []ledger.Tally{{Name: "src/a.js", Count: 2}, {Name: "C:/Shopping/b.js", Count: 1}})
}
