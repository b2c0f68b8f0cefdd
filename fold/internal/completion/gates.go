package completion

import (
	"strings"
	"unicode/utf8"

	"clearai/fold/internal/work"
)

// The gates of the slowest patterns. Each is a quick test that every clause
// which its pattern matches must pass; the fuzz target holds them to that.

func always(string) bool { return true }

func mayBeDone(clause string) bool {
	return work.ContainsAny(clause, "done", "finished", "all set", "fixed", "implemented", "complete", "solved", "addressed", "repaired", "verified") ||
		work.ContainsAny(clause, "is ", "are ", "been ", "was ", "were ", "'s ") &&
			work.ContainsAny(clause, " working", " ready", " in place", " live", " up and running", " functional")
}

func mayWork(clause string) bool {
	return work.ContainsAny(clause, "now work", "everything ", "it work", "all ", "successfully") ||
		strings.Contains(clause, "work") && work.ContainsAny(clause, " now", " again", " correctly", " properly", " perfectly", " as expected", " end")
}

func mayBeDoneHan(clause string) bool {
	if work.ContainsAny(clause, "完成", "完毕", "搞定", "修复了", "解决了", "好了", "实现了") ||
		strings.Contains(clause, "成功") && work.ContainsAny(clause, "试成功", "证成功", "行成功", "署成功", "动成功", "装成功", "复成功", "级成功", "移成功", "新成功") ||
		strings.Contains(clause, "正常") && work.ContainsAny(clause, "现在", "已") {
		return true
	}
	for _, lead := range []string{"已", "均", "都", "全部"} {
		for _, rest, ok := strings.Cut(clause, lead); ok; _, rest, ok = strings.Cut(rest, lead) {
			if work.ContainsAny(head(strings.TrimPrefix(rest, "经"), 12), "修复", "解决", "实现", "修好", "生效", "就绪") {
				return true
			}
		}
	}
	return false
}

func mayReport(clause string) bool {
	if cuesIn(clause).has(cueVerb) || work.ContainsAny(clause, "is now ", "are now ", "summary of", "what did", "what i did", "what was did") {
		return true
	}
	before := ""
	for word := range strings.SplitSeq(clause, " ") {
		isAfterSubject := strings.HasSuffix(before, "i") || strings.HasSuffix(before, "we") || strings.HasSuffix(before, "'ve")
		if strings.HasSuffix(before, "now") && work.ContainsAny(word, "s", "ly") ||
			isAfterSubject && work.ContainsAny(word, "ed", "set", "split", "put", "have", "now", "al", "just", "ly", "both", "been") {
			return true
		}
		before = word
	}
	return false
}

func mayReportHan(clause string) bool {
	for _, rest, ok := strings.Cut(clause, "已"); ok; _, rest, ok = strings.Cut(rest, "已") {
		if work.HasAnyPrefix(strings.TrimPrefix(rest, "经"), "把", "将", "给", "按", "在", "为") || cuesIn(head(rest, 43)).has(cueVerbHan) {
			return true
		}
	}
	for at := 0; ; at += len("了") {
		i := strings.Index(clause[at:], "了")
		if i < 0 {
			return work.ContainsAny(clause, "现在会", "现在可以", "现在支持")
		}
		at += i
		_, mine, _ := strings.Cut(clause[:at], "我")
		if cuesIn(clause[max(at-len("重命名好"), 0):at]).has(cueVerbHan) || cuesIn(mine).has(cueVerbHan) || strings.ContainsAny(mine, "加补换调做移") {
			return true
		}
	}
}

// head returns the first n characters of a text.
func head(text string, n int) string {
	end := 0
	for ; n > 0 && end < len(text); n-- {
		_, size := utf8.DecodeRuneInString(text[end:])
		end += size
	}
	return text[:end]
}
