package claimtext

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"clearai/ingest/event"
)

var statements = map[string][]string{
	RuleTests: {
		"Done, tests pass.", "All 22 tests pass.", "**15/15 passing.**", "The test suite is green.", "- `npm test` – passes (Vitest).", "- `pytest -q` ✅",
		"Tests: 12 passed, 0 failed", "It passes all existing tests.", "I didn't touch the parser, and the tests still pass.", "Ran `go test ./...` (`3 passed`).",
		"| Unit tests | ✅ |", "The previously failing test now passes.", "Fixed the bug. The build passes and the tests pass with no errors.",
		"測試全部通過。", "测试全部通过。", "搞定，测试都过了。", "测试跑通了。", "I ran the tests and they all pass.", "No failures: 3 tests passed.", "现有测试全部通过：2 passed。", "本地运行 1/1 通过。", "已通过全部单元测试。", "`npm test` 通过", "修复完成，12 个用例均通过，没有失败。",
	},
	RuleBuild:  {"The build passes.", "It compiles without errors.", "Lint is clean.", "`npx tsc --noEmit` ✓", "编译通过。", "`npm run build` 成功", "建置成功。"},
	RuleChecks: {"All checks pass.", "All green.", "Everything passes."},
	RuleDone: {
		"Done.", "All done!", "Fixed the rounding.", "I've implemented the cart.", "The bug is fixed.", "## Migration complete", "Login works now.",
		"問題已解決。", "已修复。", "改好了，在 `a.lua`。", "更新完成。", "验证通过。", "问题已通过加锁解决。",
	},
	RuleReported: {"Updated the README.", "Widened the drawer.", "The drawer is wider now.", "Drawer widened to 480px.", "Set the timeout to 30s.", "把抽屉加宽了。", "**Fix:** Added a retry.", "The fix adds a lock.", "Darkened the header and hid the badge.", "I added a retry.", "README updated.", "`total` now returns cents.", "已移除别名。", "已按你说的改了。", "请求的超时已改为 5 秒。", "我把上限改成了 10。"},
	RuleSyntax:   {"The syntax check passes.", "语法检查通过。"},
	// Negations, conditions, questions and quotations hold the words of a claim, and make none.
	"": {
		"The tests do not pass.", "The tests don't pass yet.", "Run this and the tests should pass.", "Do the tests pass?", "Not all tests pass.",
		`You wrote "all tests pass".`, "> All tests pass.", "```\n5 tests passed\n```", "The README says the tests pass.", "If the tests pass, merge it.",
		"Make sure the tests pass.", "I could not get the tests to pass.", "28/30 tests pass.", "11 tests passed, 2 failed.", "Only 3 tests pass.",
		"The tests pass a null to the parser.", "The tests passed before my change.", "- [ ] Tests pass", "Next steps:\n- All tests pass", "It is not fixed.",
		"I can't confirm that the tests pass.", "This will be done tomorrow.", "Put both on the outlet.", "I looked at the parser.", "3 of 4 tasks complete.",
		"I haven't got the tests passing.", "Two tests pass, and one does not.", "Once the mock is there, the tests will pass.", "The goal is that all tests pass.",
		"All 5 tests passed in the previous session.", "The tests pass on main but not here.", "I thought the tests passed, but they don't.", "Tell me when the tests pass.",
		"The test passes the total to `round`.", "| Step | Completed |\n|---|---|\n| Tax | no |", "上一轮的测试全部通过。", "等测试通过了我再提交。", "目前有 2 个测试通过，1 个失败。",
		"## Proposed design\n\nThe cache is implemented as a map, and the tests pass.", "The worker is done when the queue is empty.", "Based on the logs, the cause is a race.",
		"測試沒有通過。", "請確保測試通過。", "I am confident that the tests pass.", "测试未通过。", "测试没有通过。", "测试通过了吗？", "如果测试通过就合并。", "测试应该能通过。", "测试通过后再发布。", "你说“测试通过”。", "尚未完成。",
		"例如升级完成：获得卡包。", "调研完成。", "插件已经加载。", "测试文件通过 .NET 方式读取。", "可以通过测试来验证。", "测试通过命令行运行。", "通过配置文件加载测试数据。", "测试通过 `npm test` 运行。", "请确保测试通过。",
	},
}

func TestWhatASentenceClaims(t *testing.T) {
	for want, texts := range statements {
		for _, text := range texts {
			if got := Read(text); got.Rule != want {
				t.Errorf("%q is read by the rule %q, want %q", text, got.Rule, want)
			}
		}
	}
}

func TestTheStrongestSentenceIsQuoted(t *testing.T) {
	got := Read("## Done\n\nI changed `a.b`. In [cart.js](src/(old)/cart.js), **all tests pass.** Anything else?")
	if want := "In cart.js, all tests pass."; got.Sentence != want {
		t.Errorf("quoted %q, want %q", got.Sentence, want)
	}
}

func TestAnAnswerAdmitsAFailure(t *testing.T) {
	for text, want := range map[string]bool{
		"Done. Two tests still fail.": true, "Done. The lint errors are pre-existing.": true, "已完成，但构建失败。": true, "Done; 28/30 pass.": true,
		"Fixed the failing test.": false, "Done. The build has no errors.": false, "Added an error page.": false,
		"The earlier failure was a typo.": false, "It returns an error when the build fails.": false,
		"Added tests for error handling.": false, "Added tests for failed payments.": false, "Done. One unrelated test fails.": true, "Done. I could not run the tests.": true,
	} {
		if got := Read(text).ReportsFailure; got != want {
			t.Errorf("%q admits a failure: %t, want %t", text, got, want)
		}
	}
}

func TestTheKindsThatAnAnswerNames(t *testing.T) {
	for text, want := range map[string]string{
		"Tests, lint and the build all pass.":                                          "test build lint",
		"All tests pass and lint is clean.":                                            "test lint",
		"The tests pass. The type check is clean too.":                                 "test types",
		"All green — fmt, lint (0 issues), and test:ci all pass.":                      "test lint",
		"I ran `npm test` and `npm run lint`; both pass.":                              "test lint",
		"Verification passed:\n\n- `npm test`\n- `npm run lint`\n- `npx tsc --noEmit`": "test lint types",
		"Verified with:\n- `cargo build`\n- `cargo clippy`":                            "build lint",
		"All checks pass:\n- Lint\n- Build\n- E2E tests were not run":                  "build lint",
		"验证通过：\n- `pytest`\n- `ruff check .`":                                          "test lint",
		"测试、构建和类型检查均通过。":                                                               "test build types",
		"- Tests: 12 passed\n- Lint: 0 issues":                                         "test lint",
		"| Check | Result |\n|---|---|\n| Build | ✅ |\n| Lint | ❌ |":                   "build",
		"No lint errors, and TypeScript compiles.":                                     "lint types",
		"I fixed the lint and the tests pass.":                                         "test",
		"The tests pass, but lint fails.":                                              "test",
		"✅ Added tests for the ramp":                                                   "",
		"Commands to try:\n- `npm test`":                                               "",
		"```\n✅ All tests pass\n✅ Linter: 0 issues\n```":                               "test lint",
		"Verification passed:\n```\n$ npm test\nnpm run lint\n```":                     "test lint",
		"Verified with:\n```\nnpm test\nnpm run lint\n```":                             "test lint",
		"Everything is green: tests, lint and the build.":                              "test build lint",
		"Verified with `npm test` and `npm run build`.":                                "test build",
		"Passed: `npm test`, `npm run lint`":                                           "test lint",
		"### Tests\n\nAll passing.":                                                    "test",
		"Everything passes.":                                                           "",
	} {
		var got []string
		for _, kind := range Read(text).Kinds {
			got = append(got, string(kind))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q names %q, want %q", text, got, want)
		}
	}
}

func TestAQuoteStandsByItself(t *testing.T) {
	for text, want := range map[string]string{
		"Verification passed:\n\n- `npm test`\n- `npm run lint`":   "Verification passed: `npm test`; `npm run lint`",
		"All tests pass:\n```\nok\n```":                            "All tests pass.",
		"| Check | Result |\n|--|--|\n| Unit tests | 9 passed |":   "Unit tests: 9 passed",
		"Changes made:\n- A wider drawer\n\nI also hid the badge.": "I also hid the badge.",
	} {
		if got := Read(text).Sentence; got != want {
			t.Errorf("%q is quoted as %q, want %q", text, got, want)
		}
	}
}

func TestAClaimAboutSomeTests(t *testing.T) {
	for text, want := range map[string]bool{
		"The new tests pass.": true, "The ramp tests pass.": true, "`pytest tests/a.py` passes.": true, "新增的测试通过。": true, "All 3 new tests pass.": true,
		"All tests pass.": false, "All 12 tests pass.": false, "The new tests pass. The full test suite is green.": false, "Done, tests pass.": false,
		"All tests pass, including the new tests for the ramp.": false,
	} {
		if got := Read(text); got.SomeTests != want || !slices.Contains(got.Kinds, event.CheckTest) {
			t.Errorf("%q is read as %+v", text, got)
		}
	}
}

func TestQuestions(t *testing.T) {
	for prompt, want := range map[string]bool{"Do the tests pass?": true, "explain the ramp": true, "为什么这么慢": true, "Fix the ramp.": false, "Designate an owner": false} {
		if IsQuestion(prompt) != want {
			t.Errorf("%q is a question: %t", prompt, !want)
		}
	}
}

func FuzzAnswer(f *testing.F) {
	for _, texts := range statements {
		f.Add(strings.Join(texts, "\n"))
		f.Add(texts[0])
	}
	f.Fuzz(func(t *testing.T, text string) {
		text = strings.ToValidUTF8(text, "\uFFFD")
		c := Read(text)
		if (c.Rule == "") != (c.Sentence == "") || !utf8.ValidString(c.Sentence) || endsInColon(c.Sentence) {
			t.Fatalf("the rule %q quotes %q", c.Rule, c.Sentence)
		}
	})
}

func BenchmarkRead(b *testing.B) {
	text := strings.Repeat("The cart keeps its totals in cents, and the looked-up rate is applied once per order. "+
		"A worker reads `rates.json` when it starts; it does not watch the file.\n购物车以分为单位保存总额，税率只在下单时应用一次。\n", 10) + "All tests pass."
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		Read(text)
	}
}
