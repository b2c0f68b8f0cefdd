package claimtext

import (
	"slices"
	"strings"

	"clearai/fold/internal/producer"
	"clearai/fold/internal/shell"
	"clearai/ingest/event"
)

// The patterns of this file match plain sentences; see plainOf.
var newPattern = producer.NewPattern

// patterns are alternatives, usually one for each language.
type patterns []producer.Pattern

// Matches reports whether any of them matches.
func (list patterns) Matches(text string) bool {
	return slices.ContainsFunc(list, func(p producer.Pattern) bool { return p.Matches(text) })
}

// Pieces of the patterns.
const (
	// lead is the start of a clause, with any symbols before its first word.
	lead = `(?:^|[:：] *)[^\pL\pN‹]*`
	// closing follows a word that takes no object: "the tests pass" is a claim,
	// "the tests pass a null" is not.
	closing = `(?: *$| *[^\pL\pN ‹'/_-]| +[-\d]| +(?:and|now|again|with|without|after|on|in|for|locally|successfully|cleanly|clean|too|as expected|as well|` +
		`as before|here|across|under|at|including|except|using|via|out of|consistently|reliably|fine|unchanged|so|both|against|end)\b)`
	// closingHan keeps 通过 "passed" apart from 通过 "by means of".
	closingHan = `(?:了|啦)?(?: *$| *[^\pL\pN ‹./~$<\[_-]| *\d+ *(?:/|个|项|$)|且|并)`
	adverbs    = `(?:(?:now|all|also|just|already|fully|successfully|both|been|finally|completely) )*`

	testNouns  = `\b(?:tests?|specs|suites?|pytest|jest|vitest|unittest|rspec|ctest|e2e)\b|测试|用例|单测|回归`
	lintNouns  = `\b(?:lint|lints|linters?|linting|clippy|eslint|ruff|vet|rubocop|flake8)\b|静态检查`
	typeNouns  = `\b(?:type[ -]?check(?:s|ing|er)?|types|typescript|tsc|mypy|pyright)\b|\btype\b +✓|类型检查`
	buildNouns = `\b(?:builds?|compil(?:ation|es|ed))\b|编译|构建|打包`
	checkNouns = `(?:` + testNouns + `|` + lintNouns + `|` + typeNouns + `|` + buildNouns + `|\b(?:checks?|type)\b|检查)`

	hanVerbList = `添加|新增|增加|加入|加上|加好|补充|补上|补齐|修改|更新|改|调整|删除|删掉|移除|去掉|替换|重构|重写|创建|新建|生成|写|编写|` +
		`统一|迁移|优化|修正|接入|集成|拆分|合并|整理|清理|配置|升级|恢复|还原|回退|同步|固化|落地|换成|切换|设置|支持|处理|应用|` +
		`保存|部署|安装|落盘|记录|追加|加到|删|注释|屏蔽|关闭|开启|启用|禁用|完善|简化|重命名|接上|接好`
	hanChangeVerbs = `(?:` + hanVerbList + `)`
)

// kindNames are the words that name each kind of check.
var kindNames = []struct {
	kind  event.CheckKind
	names producer.Pattern
}{
	{event.CheckTest, newPattern("test|spec|suite|jest|e2e|测|用例|回归", testNouns)},
	{event.CheckBuild, newPattern("build|compil|编译|构建|打包", buildNouns)},
	{event.CheckLint, newPattern("lint|clippy|ruff|vet|rubocop|flake8|静态", lintNouns)},
	{event.CheckTypes, newPattern("type|tsc|mypy|pyright|类型", typeNouns)},
	{event.CheckSyntax, newPattern("syntax|语法", `\bsyntax\b|语法`)},
}

// passes are the ways to say that a check passes. The check is named within
// the match or just before it.
var passes = patterns{
	newPattern("pass|green|succe", `\b(?:pass|passes|passed|passing|green|succeeds?|succeeded|successful)`+closing),
	newPattern("pass", `\b(?:passes|passed|passing|pass) (?:(?:all|every|the (?:full|whole|entire|existing)|its|\d+) (?:\S+ ){0,3}?(?:tests|test suite)\b|`+
		`(?:the )?‹?(?:tests›|lint|typecheck|build›))|\b(?:all|\d+) passing tests`),
	newPattern("successfully|clean|fine", `\b(?:ran|run|runs) (?:\S+ ){0,3}?(?:tests›?|test suite) successfully|`+
		`(?:\b(?:compiles|compiled|builds|built|type-?checks|build (?:completed|completes|finished))|› (?:ran|runs|completed|completes)) (?:cleanly|successfully|fine|clean)\b`),
	newPattern("compiles", `\b(?:it|code|project|everything|typescript) (?:now |still )?compiles\b`),
	newPattern("clean|ok|valid", checkNouns+`›?(?: *\([^)]*\))?(?: (?:is|are|runs?|came back|stays?|remains?|was|were))?(?: (?:now|all|both|also|still))*[ :：–—→-]+(?:clean|ok)`+closing+
		`|\bsyntax (?:is )?valid\b`).Narrowed("clean|syntax| ok|:ok|：ok|–ok|—ok|→ok|-ok"),
	// A tick, or "no errors", counts only beside the bare name of a check.
	newPattern("✅|✔|✓", `(?:`+lead+`|\band )(?:all |the |unit |integration |\d+ )*‹?(?:some )?`+checkNouns+`›?(?: *\([^)]*\))?(?: (?:has|reports?|shows?|finds?|found|gives?|runs?|ran|returns?))?[ :：(–—→-]*[✅✔✓]|`+
		`^[✅✔✓]\x{fe0f}? *‹?(?:some )?`+checkNouns+`›?(?: *\([^)]*\))?$|\b(?:compiles|builds) +✓`),
	newPattern("通过|全绿|全过|跑通|过了|pass", `(?:通过|全绿|全过|跑通|都过了|\p{Han} ?pass(?:ed)?)`+closingHan+`|(?:已通过|通过了|通过全部|通过所有).{0,12}(?:测试|用例|单测)(?: *$|[^\pL])`),
	newPattern("成功|正确|无误", `(?:编译|构建|打包|‹build›).{0,12}?成功`+closingHan+`|语法.{0,8}?(?:正确|无误)`+closingHan),
}

var (
	// countsPasses says that tests pass without naming them.
	countsPasses = newPattern("pass|green|通过", `\b[1-9]\d*(?: ?/ ?\d+)? (?:passed|passing)\b|\b\d+ ?/ ?\d+ (?:pass|green)\b|\d+ ?/ ?\d+ ?(?:全部|均|项)? ?通过`)
	// notTests are other things that pass by the number.
	notTests = newPattern("", `checklist|criteria|score|checks\b|items|requirements|gates?\b|review|audit|检查|清单|标准`)
	// allChecks is the subject of a pass that names no kind.
	allChecks = newPattern("", `(?:^|‹|(?:all|the|ci|quality|static|commit|these|following) )checks\b|^[^\pL]*(?:all|everything)(?: \d+)?(?: is| now)? (?:pass|green)|所有检查|检查(?:均|全部|都)`)
	// anything is the subject of a pass that stands for what was named before it, or is listed after it.
	anything = newPattern("all|both|they|everything|each|these|following|verification|validation|which|pass|green|通过|均|都|全部|验|实测|自检",
		`\b(?:all|both|they|everything|each|these|following|verifications?|validations?|which)\b|^[^\pL]*(?:pass|green|通过)|均|都|全部|验证|校验|实测|自检|验收`)
	startsWithAll = newPattern("all ", `^[^\pL]*all (?:\d+ )?(?:pass|green)`)
	// verifies leads in to a list of checks that passed.
	verifies = newPattern("verified|validated|已验证", `(?:^|\bi |'ve )(?:verified|validated)(?: (?:it|this|locally))?(?: (?:with|by|via|using)(?: running)?)?:$|^已验证`)
	// listsPasses is a sentence that goes on to name the checks that passed.
	listsPasses = newPattern("verified|validated|pass", `^(?:(?:i |i've )?(?:verified|validated)(?: (?:it|this|locally))? (?:with|by running|via|using) |(?:(?:verification|validation|all checks|checks) )?pass(?:ed|ing): ).*‹\pL`)
	// someTests speaks of a part of the tests. wholeSuite are the words before "tests" that do not.
	someTests = newPattern("", `‹some |\btest (?:now |still |also )?(?:passes|passed|is)\b|\btests? (?:i |for |in |of |that |which |added|covering|under )|新增|新的|新测试|相关|其余|其他|针对|定向`)
	exception = newPattern("except|apart from|other than|除了", `\b(?:except|apart from|other than)\b|除了`)
	// noFault is good news that is worded with a fault.
	noFault = newPattern("error|fail|warning|regression|issue|problem|violation|失败|报错|错误|警告",
		`\b(?:with )?(?:no|zero|0|without|none) (?:\pL+ ){0,2}?(?:errors?|fail\pL*|warnings?|regressions?|issues?|problems?|violations?)(?: or \pL+)?`+
			`|\b(?:fail\pL*|errors?)[:=] ?0\b|(?:无|没有|零|\b0 ?个?).{0,3}?(?:失败|报错|错误|警告)|失败[:： ]*0`).Narrowed("no |none |zero |without |0|无|没有|零")
	// faultless is such news with the check's name inside, as in "no lint errors".
	faultless = newPattern("error|warning|issue|fail|violation", `\b(?:no|zero|0) (lint\pL*|eslint|typescript|type|build|compil\pL+|test) (?:errors?|warnings?|issues?|failures?|violations?)`).
			Narrowed("no |zero |0 ")
	formerly = newPattern("failing", `\b(?:previously|formerly)[ -]failing\b`)
)

const wholeSuite shell.Words = "all the and & + full entire whole existing complete every its our your my project project's of that ran run passes passed passing pass now go"

// done are the ways to say that the work is finished.
var done = patterns{
	newPattern("done|finished|all set|fixed|implemented|complete|solved|addressed|repaired|verified",
		lead+`(?:all |and )?(?:done|finished|all set)`+closing+`|`+lead+adverbs+`(?:fixed|implemented|completed|resolved|solved|addressed)\b(?:[^-]|$)`+
			`|\b(?:i|we)(?:'ve| have)? `+adverbs+`(?:fixed|implemented|completed|resolved|solved|finished|addressed|repaired)\b`+
			`|(?:\b(?:is|are|has been|have been|was|were)|'s) `+adverbs+`(?:(?:done|complete|completed|finished|fixed|resolved|implemented|solved|addressed|repaired)\b|verified`+closing+`)`+
			`|[\pL\d›] (?:complete|completed|fixed|done|resolved|implemented|addressed)[^\pL\pN]*$|\band (?:fixed|completed|implemented|verified)\b`),
	newPattern(" working| ready| in place| live| up and running| functional",
		`(?:\b(?:is|are|has been|have been|was|were)|'s) `+adverbs+`(?:working|ready|in place|live|up and running|functional)`+closing),
	newPattern("work|successfully", `\b(?:now|everything|it|all) works?`+closing+`|\b(?:works?|working) (?:now|again|correctly|properly|perfectly|as expected|end.to.end)`+
		`|\bsuccessfully \pL+ed\b|\pL+ed successfully\b`),
	newPattern("clean", `^(?:all|everything is|everything's) clean`+closing),
	newPattern("完成|完毕|修复|解决|实现|好|搞定|生效|就绪|成功|正常",
		`(?:已|已经|均|都|全部).{0,10}?(?:完成|修复|解决|实现|修好|搞定|生效|就绪)(?:[^的后时]|$)|(?:完成|修复|解决|修好|改好|做好|写好|搞定|实现)了`+
			`|^[^（(]{0,24}?(?:^|[^秒钟时天内])(?:完成|完毕|搞定|(?:测试|验证|运行|部署|启动|安装|修复|升级|迁移|更新)成功)(?: *$| *[^\pL\pN ‹）)])|(?:现在|已).{0,8}正常`),
}

// changeVerb is any verb in the past, so that "Widened the drawer" needs no list.
const changeVerb = `(?:\pL{2,}ed|made|wrote|rewrote|written|rewritten|built|rebuilt|set|split|put|cut|hid|kept|took|gave|undid|redid|shrank|brought|swept)\b`

// reported are the ways to tell of a change without saying that it works.
var reported = patterns{
	newPattern("ed|made|wrote|built|split|hid|did|shrank|t the|gave",
		`^[^\pL\pN‹]*(?:(?:\S+ ){0,2}\S+: )?`+adverbs+`(?:\pL{2,}ed|made|wrote|rewrote|built|rebuilt|split|hid|undid|redid|shrank|set the|cut the|gave)\b(?:[^-:]|$)`),
	newPattern("ed to |ed from |ed by | now", `^[^\pL\pN‹]*(?:the )?(?:\S+ ){1,2}\pL{3,}ed (?:to|from|by) [\d‹]|\b(?:is|are) (?:\S+ ){1,2}now\b`),
	newPattern("i |i'|we |we'", `\b(?:i|we)(?:'ve| have)? `+adverbs+changeVerb),
	newPattern("been |now |change|what |fix", `\b(?:has|have) `+adverbs+`been `+adverbs+changeVerb+`|\b(?:is|are) now \pL|\bnow (?:\pL+ly )?(?:\pL{2,}s|use|have|return|show|go)\b|^now (?:the|it|we're|they)\b`+
		`|\bchanges (?:made|applied)|\bsummary of (?:the )?(?:changes?|fix)|^th(?:e|is) (?:fix|change) \pL+s\b|\bwhat (?:i |was )?(?:changed|did|built|added)\b`),
	newPattern("ed", `^[^\pL\pN‹]*(?:\S+ ){1,3}(?:added|updated|changed|created|removed|deleted|renamed|moved|replaced|applied|reverted|saved)(?: (?:to|in|at|with) ‹›)?[^\pL\pN‹]*$`),
	newPattern("已|了|现在", `已.{0,40}?`+hanChangeVerbs+`(?:[^的]|$)|`+hanChangeVerbs+`(?:好|完|成)?了|现在(?:会|可以|支持)`+
		`|已经?(?:[把将给按在为调减缩换移]|加[^载])|^把.{1,30}了|我.{0,30}?(?:`+hanChangeVerbs+`|[加删补换调做移]).{0,12}?了`).
		Narrowed("已|现在|把|我|好了|完了|成了|" + strings.ReplaceAll(hanVerbList, "|", "了|") + "了"),
}

// What keeps a phrase from being a claim.
var (
	// unreal, anywhere before the phrase, makes a sentence a condition, a wish, an order or hearsay.
	unreal = patterns{
		newPattern("", `\b(?:if|once|until|unless|whether|assuming|as soon as|(?:when|after|before) (?:you|the|all|they|it)|make sure|ensure|please|let me|let's|`+
			`i'll|we'll|you said|you wrote|you mentioned|you reported|says|said|claims|claimed|according to|supposedly|requires? that|(?:goal|aim|requirement|idea|plan) is|`+
			`thought|assumed|believes?|confiden(?:t|ce)|to say|(?:get|keep) (?:the|all|them)|keeping|for example|for instance|(?:can|could|did)(?:not|n't|'t| not) (?:say|confirm|verify|tell|claim))\b`+
			`|^[^\pL]*(?:then |now |just )?(?:run|re-?run|try|verify|confirm|check that|goal|next|todo|expected)\b`),
		newPattern("如|若|旦|只|到|否|请|确|你|称|据|下|标|预|建",
			`如果|假如|若[^干]|一旦|只要|只有|等到|直到|是否|能否|(?:^|[^申邀])请[^求]|确保|你说[^的]|声称|据说|下一步|接下来|^目标|预期|(?:^|我)建议|例如|比如`),
	}
	// denied, in the phrase or in its clause before it, denies or hedges it.
	denied = patterns{
		newPattern("", `\b(?:not|no|never|none|neither|nor|nothing|cannot|unable|should|would|could|might|may|must|will|can|shall|needs?|hopefully|`+
			`probably|likely|expects?|wants?|almost|nearly|partially|partly|half|mostly|most|only|previously|prior|earlier|yet|going to|`+
			`to (?:pass|be|make|get|keep|see|verify|confirm|check)|(?:a|one|this|forward|backward|first|second|next|final|another|review) pass)\b|(?:^| )some\b|n't\b|'ll\b`),
		newPattern("未|没|尚|无|不|非|应|可|概|将|需|必|才|就|待|哪|正|分|逐|部|前|基|轮|由|等",
			`未|没|尚|无法|不能|不通过|不成功|不正常|不会|并非|不是|应该|应当|应能|可能|大概|将会|需要|必须|才能|才算|即可|就能|^等|(?:^|[^等])待|可以开始|哪|正在|分阶段|分批|逐步|(?:^|[^这那该])部分|之前|此前|基本|上一?轮|由于`),
	}
	// belated, after the phrase, puts it in the past or under a condition.
	belated = newPattern("", `^ ?when\b|^.{0,12}?\b(?:before (?:my|the|this|these|i)|earlier|previously|if|once|only when|unless)\b`+
		`|^ ?(?:\S+ ){0,4}?(?:(?:prior|previous) (?:session|turn|commit)|baseline)\b|^[^\pL]{0,2}(?:后|之后|以后|时|吗|的话)`)
	// retracted, later in the sentence, takes the phrase back.
	retracted = newPattern(" not|n't", `\bbut not (?:here|now|on|in|with|locally|any)|\b(?:they|it|one|two|\d+|some|others?|rest) (?:do|does|did|is|are)(?:n't| not)[.!]?$`)
	// looked is a report of reading or trying, which is no change.
	looked = newPattern("", `\b(?:based|need|failed|tried|attempted|checked|looked|reviewed|investigated|inspected|examined|explored|searched|analy[sz]ed|`+
		`noticed|noted|expected|recommended|suggested|proposed|related|started|stopped|skipped|blocked|asked|used|detailed|advanced|required|compared|`+
		`identified|missed|overlooked|assumed|realized|realised|learned|discovered|mentioned|wanted|confirmed|observed|interrupted|paused|limited|un\pL+ed|`+
		`tested|speed|proceed|indeed|red|agreed|passed|embed|seed|feed|shared|nested|supported|affected|estimated)\b`)
	// dangling is a lead-in that says nothing without the block that follows it.
	dangling = newPattern("", `\b(?:like|is|are|be|to|with|as|follows|this|shows|reads):$`)
	// studied is finished reading, which is no finished work.
	studied = newPattern("", `(?:research|analysis|review|investigation|exploration|audit|summary) (?:is )?(?:complete|done|finished)|(?:调研|核实|分析|审查|阅读|排查|搜索|测试)已?(?:完成|完毕)`)
	// percent, beside "done", is a share that is less than the whole.
	percent = newPattern("%", `(?:^|[^\d.])\d\d?(?:\.\d+)?% (?:complete|done|finished)|完成度?[ :：]*\d\d?(?:\.\d+)?%`)
	// shortfall is a count of failures, or a fraction, whose numbers are compared.
	shortfall = newPattern("fail|失败|/| of ", `\b[1-9]\d* (?:\pL+ )?(?:failed|failing|failures?|fails?)\b|[1-9]\d* ?[个项条]?(?:测试|用例)?失败|\b(\d+) ?(?:/|of|out of) ?(\d+)\b`)
	// marker is the line by which an agent that runs in a loop says that it is done.
	marker = newPattern("<", `^<(?:promise>)?(?:[a-z]+_)*(?:complete|done)(?:</promise)?>$`)
)

// What tells of a check that does not pass.
var (
	fault   = newPattern("", `\b(?:fail\pL*|errors?|errored|broken|red|skipped|timed out|crash\pL*)\b|失败|报错|❌`)
	failure = patterns{
		newPattern("fail|errored|lint error|linter error|type error|typescript error|build error|compile error|compilation error|lint issue|broken| red|timed out|t pass|t run|t build|t compile|t be run|t yet|unable|❌",
			checkNouns+`.{0,40}?(?:\b(?:fail(?:s|ed|ing|ures?)?|errored|broken|(?:is|are|still) red|timed out)`+`(?:`+closing+`| (?:because|due|when|are|is|were|was|remain\pL*|that|which|if|only)\b)`+
				`|(?:n't|not) (?:yet )?(?:pass|run|build|compile|be run)|❌)`+
				`|\b(?:failing|failed|broken) (?:\S+ ){0,2}?`+checkNouns+`|\b(?:lint\pL*|type|typescript|build|compil\pL+) errors?\b.{0,30}\b(?:are|is|remain\pL*)\b`+
				`|\b(?:pre-?existing|unrelated|remaining|known|flaky|one|two|three|[1-9]\d*) (?:\S+ ){0,2}?(?:fail(?:ures?|s|ing|ed)|(?:lint|type|typescript|build) (?:errors?|issues?))\b`+
				`|\bfailures? (?:is|are|was|were|remains?)\b|\bstill fail|(?:unable to|could not|couldn't) run`),
		newPattern("失败|报错|未通过|没通过|没有通过|不通过|无法运行|未能运行|没过|跑不", `(?:`+checkNouns+`|\d ?[个项条]).{0,20}?(?:失败|报错|未通过|没有?通过|不通过|无法运行|没过|跑不)|失败的(?:测试|用例)|(?:无法|未能)运行`),
	}
	repaired = newPattern("", `\b(?:fix|fixed|fixes|resolved|no longer|earlier|previous|initial|original|was failing|were failing|failing tests? (?:was|were)|now pass\pL*)\b|修复|解决`)
	// supposed is a failure that the work is meant to handle.
	supposed = newPattern("when|if ", `\b(?:when|whenever|if) (?:\S+ ){1,4}fails?\b`)
	// persists says of a fault, in a sentence that also tells of a repair, that it is still there.
	persists = newPattern("", `\b(?:still|but|though|remain\pL*|(?:pre-?)?existing|unrelated|fails|fail|could not|cannot|unable)\b|n't |仍|但|无法|未能`)
)

// question is a prompt that asks for an answer, and not for work.
var question = newPattern("", `[?？]$|^(?:please |so |and |ok,? )?(?:what|why|how|where|which|who|explain|describe|summari[sz]e|tell me|propose|design|discuss|compare|think)\b`+
	`|吗$|^(?:请|帮我)?(?:为什么|怎么|如何|解释|介绍|说明|讲讲|设计|讨论)`)
