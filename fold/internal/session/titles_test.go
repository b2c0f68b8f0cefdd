package session_test

import (
	"strings"
	"testing"

	"clearai/fold/internal/foldtest"
	"clearai/fold/internal/producer"
	"clearai/fold/internal/session"
	"clearai/fold/ledger"
	"clearai/ingest/event"
)

func TestATitleIsThePlansHeading(t *testing.T) {
	for prompt, want := range map[string]string{
		"Implement the following plan:\n\n# Plan: Round prices down\n\n## Context": "Round prices down",
		"Execute this plan\n## Cache the tax table":                                "Cache the tax table",
		"按以下计划实现：\n\n# 计划：缓存税率表":                                                   "缓存税率表",
		"Implement the following plan:\n\n## Context\nPrices are off.":             "Implement the following plan:",
		"This is the script:\n```sh\n# build the shop\n```":                        "This is the script:",
		"This is the output:\npanic: nil cart":                                     "This is the output:",
		"Round prices down\n# Notes on rounding":                                   "Round prices down",
		"<task>\n**Add a coupon field**":                                           "Add a coupon field",
	} {
		equal(t, prompt, session.TitleOf(prompt), want)
	}
}

// A saved log may hold only the title, which must then give the same one.
func FuzzTitlesAndIntents(f *testing.F) {
	f.Add("Implement the following plan:\n\n# Plan: Round prices down")
	f.Add("还是报错。\n```")
	f.Fuzz(func(t *testing.T, prompt string) {
		session.IntentOf(prompt)
		if title := []rune(session.TitleOf(prompt)); len(title) > 100 {
			t.Errorf("a title of %d characters", len(title))
		}
	})
}

func TestAnEmptyTitleGivesWayToTheAgentsOrTheCommits(t *testing.T) {
	titled := foldtest.New("a").Ask("/review").Read("a.js", "").Answer("Here.").Ask("Add tests").Edit("a.js").Answer("Here.")
	titled.Add(event.Event{Kind: event.KindSetting, Name: event.SettingTitle, Text: "Review the coupon code"})
	later := foldtest.New("b").Ask("commit and push").Edit("a.js").Answer("Here.").Ask("Rename the tax module").Edit("a.js").Answer("Here.")
	l := foldLogs(titled, later)
	equal(t, "sessions", show(l.Sessions, func(s ledger.Session) string { return s.Title }), "Review the coupon code; Rename the tax module")

	rambling := foldtest.New("c").Ask(strings.Repeat("I was wondering about the cart. ", 5)).Answer("Yes?")
	rambling.Add(event.Event{Kind: event.KindSetting, Name: event.SettingTitle, Text: "Cart questions"})
	equal(t, "a prompt that is too long", foldLogs(rambling).Tasks[0].Title, "Cart questions")

	for _, task := range l.Tasks {
		if task.Session == "b" {
			l.Commits = append(l.Commits,
				ledger.Commit{Session: "b", Task: task.Key, Time: 1, Subject: "Merge the main line", Parents: []string{"x", "y"}},
				ledger.Commit{Session: "b", Task: task.Key, Time: 3, Subject: "Mend a typo"},
				ledger.Commit{Session: "b", Task: task.Key, Time: 2, Subject: "Round prices down"})
		}
	}
	session.Finisher.Join(&producer.Builder{Ledger: l})
	titles := map[string]string{}
	for _, task := range l.Tasks {
		titles[task.Text] = task.Title
	}
	equal(t, "requests", titles, map[string]string{
		"/review": "Review the coupon code", "Add tests": "Add tests",
		"commit and push": "Round prices down", "Rename the tax module": "Rename the tax module",
	})
}

func TestComplaints(t *testing.T) {
	for want, prompts := range map[bool][]string{
		true: {
			"still failing on CI", "The checkout page still crashes when the cart is empty, and the log says nothing of it.",
			"That didn't fix it, the total is a cent too high whenever a coupon applies.", "I ran it twice. Same error as before:\n```\npanic\n```",
			"hmm, I'm still getting a blank page", "nope doesn't work", "还是不行", "导出的表格用 Excel 打开仍然是乱码，请再看看", "问题没有解决",
		},
		false: {
			"Is the old tax table still used?", "Add a test that an empty cart still fails validation", "The search box doesn't work in Safari",
			"If it still fails, roll back the release", "Make sure that guests still get a receipt", "Fix the importer: it still crashes on empty rows",
			"Explain this:\n```\nstill failing\n```", "用表格还是列表比较好", "如果还是失败就回滚",
		},
	} {
		for _, p := range prompts {
			equal(t, p, session.IntentOf(p) == session.Complaint, want)
		}
	}
}

func TestAComplaintJoinsItsRequestAndStandsBesideTheClaimBeforeIt(t *testing.T) {
	const complaint = "The checkout page still crashes when the cart is empty, and the log says nothing of it."
	l := foldLogs(foldtest.New("s").Ask("Fix the crash at checkout").Edit("a.js").Answer("Fixed.").
		Ask(complaint).Edit("a.js").Answer("Done."))
	equal(t, "requests", len(l.Tasks), 1)
	followUp := func(c ledger.Claim) string {
		if c.FollowUp == nil {
			return "none"
		}
		return c.FollowUp.Text
	}
	equal(t, "follow-ups", show(l.Claims, followUp), complaint+"; none")

	opening := foldLogs(foldtest.New("s").Ask(complaint).Answer("Which browser?"))
	equal(t, "a complaint with nothing before it", show(opening.Tasks, func(t ledger.Task) string { return t.Title }), complaint)
}
