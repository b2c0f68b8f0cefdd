package table

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"clearai/ingest/event"
)

// vocabulary lists the phrases of each status, separated by "|". One that
// starts with "^" is a common word, which counts only at the start of a cell
// or a clause; one that starts with "=" counts only as the whole of it.
var vocabulary = [][2]string{
	{event.RowImplemented, "implemented|done|complete|completed|supported|pass|passed|passes|passing|shipped|released|verified|finished|delivered|" +
		"^works|^working|^available|^stable|^ready|^fixed|^resolved|^covered|^met|^accepted|^satisfied|^enforced|^tested|^built|^merged|^compliant|^wired|^addressed|^mitigated|^success|^ok|^yes|" +
		"full support|=full|=y|=true|=live|=green|=ga|=closed|" +
		"实现|完成|通过|支持|已上线|已发布|已验证|已验收|已交付|已修复|已解决|已落地|已覆盖|已接入|已接线|已具备|已有|已做|可用|满足|达标|符合|=是|=有|=正常|=成功|=完整|=合格"},
	{event.RowPartial, "partial|partially|partly|in progress|inprogress|wip|incomplete|mostly|underway|ongoing|in development|under development|" +
		"being implemented|work in progress|not fully|not completely|half|^limited|^experimental|^beta|^alpha|^basic|^started|^doing|^in review|^prototype|^preview|^flaky|" +
		"部分|进行中|开发中|实现中|实施中|测试中|施工中|不完整|不完全|未完全|基本|^基础|^初步|有限|实验性|半成品|有条件|待完善|待优化"},
	{event.RowDesignOnly, "design only|designonly|design target|design targets|design goal|planned|proposed|roadmap|todo|to do|pending|backlog|deferred|postponed|coming soon|" +
		"to be implemented|to be done|will be implemented|will be supported|in design|draft|^designed|^design|^planning|^future|^later|^specified|^spec only|documented only|=plan|=idea|" +
		"设计目标|设计中|仅设计|已设计|规划|计划|待实现|待开发|待完成|待支持|待做|待办|待开始|待接入|待实施|暂缓|延期|草案|=设计"},
	{event.RowMissing, "not started|notstarted|unimplemented|notimplemented|unsupported|missing|absent|fail|fails|failed|failing|broken|blocked|stub|stubbed|unavailable|unmet|" +
		"not yet|not planned|wontfix|won't fix|won't do|are not|is not|not built|not available|not working|not met|not covered|not ready|not enforced|not fixed|" +
		"^failure|^gap|does not exist|^no|=open|=n|=false|=red|" +
		"未开始|未开发|未做|没做|未接入|未覆盖|未上线|未修复|未解决|未落地|未启动|不存在|缺失|失败|阻塞|空桩|占位|不合格|=否|=没有"},
	{event.RowRemoved, "^removed|^deleted|^dropped|^retired|^deprecated|^obsolete|^withdrawn|^cancelled|^canceled|^abandoned|no longer supported|" +
		"已删除|已移除|已废弃|已弃用|已下线|已取消|^删除|^移除|^废弃|^弃用"},
	{event.RowUnknown, "unknown|not known|n/a|not applicable|not needed|notneeded|not required|not run|not tested|untested|not verified|unverified|^skipped|^tbd|=na|" +
		"未知|不适用|不需要|未测|未验证|未执行|未验收|待验证|待测|未实测|待验收|待确认|待定"},
}

// marks lists the symbols of each status. They count where no word does.
var marks = [][2]string{
	{event.RowImplemented, "✅✔✓☑🟢🟩💚√👍●"},
	{event.RowPartial, "⚠🚧🟡🟨🟠🟧🔶🔄🔨🛠🏗◐◑△"},
	{event.RowDesignOnly, "📋📝📅🗓💡🔜⏳⌛🔲📐🔮"},
	{event.RowMissing, "❌✗✘✖❎🔴🟥⛔🚫×☐"},
	{event.RowRemoved, "🗑"},
}

type phrase struct {
	text, status string
	place        byte // '^', '=' or 0
}

// phrases are indexed by their first character, the longest first.
var phrases = sync.OnceValue(func() map[rune][]phrase {
	index := map[rune][]phrase{}
	for _, entry := range vocabulary {
		for text := range strings.SplitSeq(entry[1], "|") {
			p := phrase{text: strings.TrimLeft(text, "^="), status: entry[0]}
			if p.text != text {
				p.place = text[0]
			}
			first, _ := utf8.DecodeRuneInString(p.text)
			index[first] = append(index[first], p)
		}
	}
	for _, list := range index {
		slices.SortStableFunc(list, func(a, b phrase) int { return len(b.text) - len(a.text) })
	}
	return index
})

// canonical removes the differences of case, width, spacing and emoji style.
func canonical(s string) string {
	s = strings.Map(func(r rune) rune {
		switch r {
		case '\uFE0F', '\uFE0E', '\u200B', '\uFEFF', '`', '*':
			return -1
		case '’':
			return '\''
		}
		return unicode.ToLower(r)
	}, norm.NFKC.String(s))
	return strings.Join(strings.Fields(s), " ")
}

// legend holds what a file says that its own marks mean, by canonical mark.
type legend map[string]string

// status normalises a cell. The file's legend comes first, then words, then symbols.
func (l legend) status(cell string) string { return cmp.Or(l.recognise(cell), event.RowUnknown) }

// recognise is status, but returns "" for a cell that says nothing known.
func (l legend) recognise(cell string) string {
	cell = canonical(cell)
	if status, ok := l[cell]; ok {
		return status
	}
	if status := statusOfWords(cell); status != "" {
		return status
	}
	var found []string
	for _, r := range cell {
		if status, ok := l[string(r)]; ok && isMark(r) {
			found = append(found, status)
		} else if i := slices.IndexFunc(marks, func(m [2]string) bool { return strings.ContainsRune(m[1], r) }); i >= 0 {
			found = append(found, marks[i][0])
		}
	}
	return cmp.Or(combine(found), statusOfSign(cell))
}

func isMark(r rune) bool {
	return unicode.Is(unicode.So, r) && r != utf8.RuneError && r != '°' || r == '√' || r == '×'
}

func statusOfSign(cell string) string {
	switch cell {
	case "+", "[x]", "100%", ":white_check_mark:", ":heavy_check_mark:":
		return event.RowImplemented
	case "[ ]", "[]", "0%", ":x:", ":no_entry:":
		return event.RowMissing
	case "[~]", "[/]", "+/-", "±", ":warning:", ":construction:":
		return event.RowPartial
	}
	if number, ok := strings.CutSuffix(cell, "%"); ok {
		if n, err := strconv.Atoi(strings.TrimSpace(number)); err == nil && n > 0 && n < 100 {
			return event.RowPartial
		}
	}
	return ""
}

// statusOfWords reads canonical text. A remark in brackets does not change the
// words before it, unless it says that they hold only in part.
func statusOfWords(text string) string {
	var outside, inside []string
	depth, start := 0, 0
	describes := false // the cell opens with a description of what there is
	for i, r := range text + ";" {
		if !strings.ContainsRune(";,.。、:()—→", r) {
			continue
		}
		if found := clauseStatuses(text[start:i]); depth > 0 {
			inside = append(inside, found...)
		} else {
			describes = describes || start == 0 && len(found) == 0 && (r == ';' || r == ',') && isDescription(text[:i])
			outside = append(outside, found...)
		}
		start = i + utf8.RuneLen(r)
		switch r {
		case '(':
			depth++
		case ')':
			depth = max(0, depth-1)
		}
	}
	status := combine(outside)
	if status == event.RowImplemented && slices.Contains(inside, event.RowPartial) ||
		describes && (status == event.RowMissing || status == event.RowDesignOnly) { // "list view; editing pending"
		return event.RowPartial
	}
	return cmp.Or(status, combine(inside))
}

func isDescription(clause string) bool {
	return (strings.Contains(clause, " ") || !isASCII(clause) && utf8.RuneCountInString(clause) > 3) && !strings.ContainsFunc(clause, isMark)
}

// combine gives one status to a cell that states several: one that is both
// done and not done is partial.
func combine(found []string) string {
	has := func(status string) bool { return slices.Contains(found, status) }
	switch {
	case len(found) == 0:
		return ""
	case found[0] == event.RowRemoved:
		return found[0]
	case has(event.RowPartial), has(event.RowImplemented) && (has(event.RowMissing) || has(event.RowDesignOnly)):
		return event.RowPartial
	case has(event.RowImplemented) && found[0] != event.RowUnknown:
		return event.RowImplemented
	}
	return found[0]
}

// clauseStatuses finds the phrases of one clause, from left to right.
func clauseStatuses(clause string) (found []string) {
	clause = strings.ReplaceAll(strings.ReplaceAll(clause, "-", " "), "_", " ")
	clause = strings.TrimFunc(clause, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	end := -1 // of the last phrase
	for i := 0; i < len(clause); {
		p, ok := phraseAt(clause, i)
		if !ok {
			_, size := utf8.DecodeRuneInString(clause[i:])
			i += size
			continue
		}
		before := strings.TrimSpace(clause[max(end, 0):i])
		switch negated := isNegation(before); {
		case end >= 0 && before == "" && p.status == event.RowImplemented:
			// The phrase before qualifies this one: "not yet done", "计划支持".
		case negated && p.status == event.RowImplemented:
			found = append(found, event.RowMissing)
		case p.status == event.RowImplemented && isPassingVerb(clause, i, p.text):
		case negated && p.status != event.RowDesignOnly:
			// "0 failed" and "未删除" state no status.
		default:
			found = append(found, p.status)
		}
		i += len(p.text)
		end = i
	}
	return found
}

// isPassingVerb reports whether a two-character Chinese word is only a part of
// a sentence, where 通过 mostly means "by means of".
func isPassingVerb(clause string, i int, word string) bool {
	return len(word) == 6 && !isASCII(word) && utf8.RuneCountInString(clause) > 6 &&
		!strings.HasSuffix(clause, word) && !strings.HasSuffix(clause[:i], "已") && !strings.HasPrefix(word, "已")
}

func phraseAt(clause string, i int) (phrase, bool) {
	first, _ := utf8.DecodeRuneInString(clause[i:])
	for _, p := range phrases()[first] {
		rest, ok := strings.CutPrefix(clause[i:], p.text)
		switch {
		case !ok, p.place != 0 && i > 0, p.place == '=' && rest != "":
		case first < utf8.RuneSelf && (i > 0 && isWordByte(clause[i-1]) || rest != "" && isWordByte(rest[0])):
		case p.text == "no" && rest != "" && !strings.HasPrefix(rest, " support"): // "no issues"
		default:
			return p, true
		}
	}
	return phrase{}, false
}

func isWordByte(c byte) bool {
	return c == '_' || '0' <= c && c <= '9' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
}

// isNegation reports whether the words just before a phrase deny it.
func isNegation(before string) bool {
	for _, word := range []string{"未", "没", "没有", "不", "无", "无法", "未能", "不能", "不再", "不予"} {
		if strings.HasSuffix(before, word) {
			return true
		}
	}
	words := strings.Fields(before)
	for i, word := range slices.Backward(words) {
		switch {
		case word == "not", word == "never", word == "cannot", strings.HasSuffix(word, "n't"):
			return true
		case word == "no", word == "0", word == "none", word == "non", word == "nothing":
			return i == len(words)-1
		case word != "yet" && word != "been" && word != "be" && word != "currently":
			return false
		}
	}
	return false
}

// enforcementOf normalises how strongly a promise is enforced.
func enforcementOf(cell string) string {
	switch word := strings.ReplaceAll(keyOf(cell), "_", "-"); word {
	case "hard-boundary", "enforced", "硬边界", "强制":
		return "hard"
	case "soft", "建议":
		return "advisory"
	case "原生":
		return "native"
	case "仅提示词":
		return "prompt-only"
	case "废弃":
		return "deprecated"
	default:
		return word
	}
}

// yesOrNo normalises a boolean; it returns "" for anything else.
func yesOrNo(cell string) string {
	switch canonical(cell) {
	case "true", "yes", "y", "是":
		return "yes"
	case "false", "no", "n", "否":
		return "no"
	}
	return ""
}

// isNothing reports whether a cell is one of the ways to write "none".
func isNothing(cell string) bool {
	switch strings.Trim(canonical(cell), "-—–/.。 ") {
	case "", "none", "null", "n/a", "na", "no", "false", "无", "暂无", "否":
		return true
	}
	return false
}
