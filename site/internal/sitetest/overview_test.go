package sitetest

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/go-git/go-git/v5"
	"github.com/go-git/go-git/v5/config"

	"clearai/fold/ledger"
	"clearai/site/settings"
)

const day = 24 * 60 * 60 * 1000

// aMonthOfWork has requests that ended in different ways, and no findings.
func aMonthOfWork() *ledger.Ledger {
	l := oneSession()
	for i, c := range []ledger.Claim{
		{Text: "Checked later", Standing: ledger.Unverified, LastCheck: ledger.CheckNone},
		{Text: "Disputed", Standing: ledger.Supported, LastCheck: ledger.CheckPassed, FollowUp: &ledger.FollowUp{Text: "It still leaks."}},
		{Text: "Backed", Standing: ledger.Supported, LastCheck: ledger.CheckPassed},
		{Text: "Unchecked", Standing: ledger.Unverified, LastCheck: ledger.CheckFailed},
	} {
		c.Key, c.Task, c.Kind, c.Session, c.At.Time = fmt.Sprint("claim-", i), fmt.Sprint("task-", i), ledger.ClaimCompletion, "s", int64(i+1)*day
		c.Inferred = true
		l.Claims = append(l.Claims, c)
		l.Tasks = append(l.Tasks, ledger.Task{Key: c.Task, Session: "s", Title: "Request " + c.Text})
	}
	l.Tasks = append(l.Tasks, ledger.Task{Key: "task-9", Session: "s", Title: "Request Broken", Status: "error"})
	l.Claims = append(l.Claims,
		ledger.Claim{Key: "claim-h", Kind: ledger.ClaimHypothesis, Session: "s", Task: "task-2", Text: "It holds 2 bar.", Standing: ledger.Supported, PromotedTo: "claim-f"},
		ledger.Claim{Key: "claim-f", Kind: ledger.ClaimFact, Session: "s", Task: "task-2", Text: "It holds 2 bar.", Standing: ledger.Supported})
	return l
}

func TestTheOverviewSaysWhatNeedsItsReader(t *testing.T) {
	b := newBrowser(t)
	b.show(aMonthOfWork(), nil)
	b.open("index.html")
	for selector, want := range map[string][]string{
		".big":                            {"5 tasks", "3 of 5 claims", "1 request was claimed and not checked"},
		"#attention li > a":               {"Request Unchecked", "Request Disputed", "Request Broken"},
		".session .claims a":              {"Disputed", "Unchecked", "Checked later", "It holds 2 bar.", "Backed"},
		".session .follow-up":             {"The user then said: “It still leaks.”"},
		".work:nth-of-type(2) li > small": {"Inferred claim · Last check failed"},
	} {
		if got := b.texts(selector); !slices.Equal(got, want) {
			t.Errorf("%s shows %q, want %q", selector, got, want)
		}
	}
	attentionFirst := first("#attention") + ".getBoundingClientRect().bottom <= " + first(".session") + ".getBoundingClientRect().top"
	b.media("print")
	b.expect(attentionFirst)
	b.media("screen")
	b.do(chromedp.EmulateViewport(390, 800))
	b.expect(attentionFirst + " && " + inView("#attention"))
}

func TestTheOverviewLeadsWithChanges(t *testing.T) {
	b := newBrowser(t)
	l := aMonthOfWork()
	sessions := []ledger.ReviewSession{{ID: "s"}}
	l.Reviews = []ledger.Review{
		{Key: "review-1", Kind: ledger.ReviewMerge, Title: "Old", Time: day, Verdict: ledger.VerdictFailing, SourceFiles: 1},
		{Key: "review-2", Kind: ledger.ReviewMerge, Title: "Valves", Number: 7, Time: 20 * day, Verdict: ledger.VerdictUnchecked, SourceFiles: 2, Sessions: sessions, Tasks: []string{"task-1"}},
		{Key: "review-3", Kind: ledger.ReviewSquash, Title: "Seals", Time: 22 * day, Verdict: ledger.VerdictBacked, SourceFiles: 3, CheckedFiles: 3, Sessions: sessions},
		{Key: "review-4", Kind: ledger.ReviewOpen, Title: "gauges", Verdict: ledger.VerdictPartly},
	}
	b.show(l, nil)
	b.open("index.html")
	for selector, want := range map[string][]string{
		".lead h2":         {"Not merged yet", "Merged changes", "Latest session"},
		".change-rows a":   {"gauges", "Seals", "Valves #7", "Old"},
		"#unbacked li > a": {"Valves #7"},
		".chart rect": {
			"1970-01-02 · No session is recorded: 1", "1970-01-21 · No such pass is recorded: 2", "1970-01-23 · Tests passed after the last edit: 3",
		},
	} {
		if got := b.texts(selector); !slices.Equal(got, want) {
			t.Errorf("%s shows %q, want %q", selector, got, want)
		}
	}
	b.open("tasks/task-1.html")
	b.follow(`.beside a[href$="reviews/review-2.html"]`)
}

func TestTheSiteTakesTheRepositorysName(t *testing.T) {
	for origin, want := range map[string]string{"": "checkout", "git@example.org:farm/dripline.git": "dripline", "https://example.org/farm/pumps/": "pumps"} {
		project := filepath.Join(t.TempDir(), "checkout")
		repo, err := git.PlainInit(project, false)
		must(t, err)
		if origin != "" {
			_, err = repo.CreateRemote(&config.RemoteConfig{Name: "origin", URLs: []string{origin}})
			must(t, err)
		}
		files{"truth-table.md": []byte("| Feature | Status |\n|---|---|\n| Pumps | done |\n")}.save(t, project)
		if index := string(read(t, build(t, settings.Options{Project: project}))["index.html"]); !strings.Contains(index, "<title>"+want+"</title>") {
			t.Errorf("with the origin %q, the site is not called %s", origin, want)
		}
	}
}
