package graph

import (
	"fmt"

	"clearai/render/internal/view"
)

var chinese = map[string]string{
	"Ontology": "本体", "Entities": "实体", "Provenance": "溯源", "Neighbourhood": "邻域",
	"Nothing recorded": "没有记录",

	"goal": "目标", "request": "请求", "research": "研究", "contract": "契约",
	"hypothesis": "假设", "fact": "事实", "completion": "完成声明", "inferred": "推断",
	"supported": "有支持", "refuted": "已推翻", "contested": "有争议", "stale": "已过期",
	"withdrawn": "已撤回", "unverified": "未验证", "deprecated": "已废止", "conflict": "冲突",
	"supports": "支持", "refutes": "推翻", "inconclusive": "无定论", "recorded at": "记录于",
	"same-quantity": "同一数量", "different-scope": "范围不同",
	"promoted-from": "升格自", "promoted-to": "升格为", "retests": "复检", "retested-by": "被复检", "repeats": "重复",

	"is a": "是一种", "part of": "属于", "instance of": "是实例", "single-valued": "单值",
	"any subject": "任意主体", "no type": "无类型", "domain": "主词域", "range": "值域",
	"statement": "陈述", "quantity": "数量", "formula": "公式", "code": "代码", "reference": "引用",

	"line %d": "第 %d 行", "%d more": "另有 %d 项", "%d below": "含 %d 个下位概念",
	"%d entities": "%d 个实体", "1 entity": "1 个实体", "%d in conflict": "%d 个有冲突", "%d withdrawn": "%d 条已撤回",
	"%d links":      "%d 条关系",
	overviewCaption: "概览：%[2]d 个节点中的 %[1]d 个，%[4]d 条边中的 %[3]d 条。各条目的页面有其邻域图，DOT 文件含全部内容。",
	typesCaption:    "概览：%d 个实体按类型归并。各实体的页面有其邻域图，DOT 文件含全部内容。",
}

const (
	overviewCaption = "Overview: %d of %d nodes and %d of %d links. Each page shows its neighbourhood, and the DOT file has everything."
	typesCaption    = "Overview: %d entities, grouped by type. Each page shows its neighbourhood, and the DOT file has everything."
)

// say returns one of our own words in the site's language.
func say(v *view.View, word string) string {
	if translated, ok := chinese[word]; ok && v.Lang == "zh" {
		return translated
	}
	return word
}

func sayf(v *view.View, format string, args ...any) string {
	return fmt.Sprintf(say(v, format), args...)
}

var signs = map[mark]string{supported: "✓", refuted: "✗", contested: "≠", stale: "↻", withdrawn: "⊘", unverified: "?"}

// signed puts a mark's sign before a word.
func signed(v *view.View, m mark, word string) string { return signs[m] + " " + say(v, word) }
