package completion

import (
	"strings"
	"sync"
)

// cues is a set of the groups of words that a text holds. Patterns are slow,
// so one quick pass finds the cues, and a pattern runs only where its own are.
type cues uint64

func (c cues) has(all cues) bool { return c&all == all }

// The groups of cues.
const (
	cuePass cues = 1 << iota
	cueTest
	cueTestHan
	cuePassHan
	cueBuild
	cueSuccessHan
	cueDone
	cueWorks
	cueDoneHan
	cueVerifyHan
	cueChange
	cueChangeHan
	cueAspectHan
	cueSyntax
	cueValid
	cueFault
	cueNone
	cueCheck
	cueHedge
	cueExcuse
)

// cueWords lists each group's words, parted by "|". One in Latin letters counts
// at the start of a word; others count anywhere.
var cueWords = map[cues]string{
	cuePass:       "pass|green|succe|✅|✔|✓|ok|clean|fine|compiles",
	cueTest:       "test|specs|suite|pytest|jest|vitest|unittest|rspec|ctest|e2e|passed|passing|/ |/1|/2|/3|/4|/5|/6|/7|/8|/9",
	cueTestHan:    "测试|用例|单测|回归|test|specs|suite|pytest|jest|vitest|unittest|rspec|ctest|e2e|/ |/1|/2|/3|/4|/5|/6|/7|/8|/9",
	cuePassHan:    "通过|全绿|全过|跑通|pass",
	cueBuild:      "buil|compil|lint|eslint|type|tsc|clippy|mypy|ruff|checks|编译|构建|打包|类型检查|静态检查",
	cueSuccessHan: "通过|成功",
	cueDone:       "done|complete|finished|fixed|solved|resolved|implemented|addressed|repaired|verified|all set|ready|in place|live|up and|functional|working",
	cueWorks:      "work|successfully|green|pass",
	cueDoneHan:    "完成|完毕|修复|解决|实现|修好|搞定|生效|就绪|改好|做好|写好|成功|正常",
	cueVerifyHan:  "验证|校验|实测|自检|验收",
	cueChange:     changeVerbs + "|i |i'|we |we'|now |changes|what ",
	cueChangeHan:  hanChangeVerbs + "|现在|已把|已将|已给|已按|已在|已为|已经|补|换|调|做|移",
	cueAspectHan:  "已|了|现在",
	cueSyntax:     "syntax|语法",
	cueValid:      "pass|green|succe|ok|valid|通过|正确|无误",
	cueFault: "fail|error|warning|regression|issue|broken|blocked|red |unable|pre-existing|preexisting|unrelated|timed out|crash|" +
		"'t pass|'t run|'t build|'t compile|'t be run|not pass|not build|not compile|失败|报错|错误|警告|未通过|没通过|不通过|无法|未能|没过|跑不|❌",
	cueNone:   "no |none|zero|0 |0个|0失|:0|: 0|=0|= 0| 0|without|previously|formerly|无|没有|零|：0|败0",
	cueCheck:  "test|specs|suite|pytest|jest|vitest|unittest|rspec|ctest|e2e|buil|compil|lint|eslint|type|tsc|clippy|mypy|ruff|check|script|run|fail|测试|用例|编译|构建|检查|脚本|运行",
	cueExcuse: "false pos|known |flaky|pre-existing|preexisting|unrelated|red phase|non-zero|nonzero|误报|已知问题|历史遗留|无关|既有问题|原有问题|环境问题",
	cueHedge:  "should|ought|still|应该|如果还|如果仍",
}

type cueWord struct {
	text  string
	group cues
}

// cueTable files the words by a hash of their first bytes.
type cueTable [1024][]cueWord

// slot hashes the first two bytes of a Latin word, or a whole Chinese character.
func slot(s string) int {
	h := int(s[0])*131 + int(s[1])
	if s[0] >= 0xe0 && len(s) > 2 {
		h = h*67 + int(s[2])
	}
	return h % len(cueTable{})
}

var cueIndex = sync.OnceValue(func() *cueTable {
	var table cueTable
	for group, list := range cueWords {
		for word := range strings.SplitSeq(list, "|") {
			table[slot(word)] = append(table[slot(word)], cueWord{word, group})
		}
	}
	return &table
})

// cuesIn returns the cues of a lower-case text.
func cuesIn(text string) cues {
	table := cueIndex()
	var found cues
	inWord := false
	for i := 0; i+1 < len(text); i++ {
		isLetter := text[i]-'a' < 26
		skip := isLetter && inWord || text[i]&0xc0 == 0x80
		if inWord = isLetter; skip {
			continue
		}
		for _, w := range table[slot(text[i:])] {
			if strings.HasPrefix(text[i:], w.text) {
				found |= w.group
			}
		}
	}
	return found
}
