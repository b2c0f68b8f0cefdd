package table

import (
	"strings"
	"testing"

	"clearai/ingest/event"
)

func TestEachLineOfTheWordTable(t *testing.T) {
	if lines := strings.Count(wordTable, " | ") / 3; lines-1 != len(entries()) { // one is the header's
		t.Errorf("%d of %d lines were read", len(entries()), lines-1)
	}
	for _, e := range entries() {
		cells := []string{e.sample}
		for _, text := range e.phrases {
			finished := "done"
			if !isASCII(text) {
				finished = "完成"
			}
			switch e.place {
			case "before", "verb":
				text += " " + finished
			case "after":
				text = finished + " " + text
			}
			cells = append(cells, text)
		}
		for _, cell := range cells {
			if got := legend(nil).recognise(cell); got != e.status {
				t.Errorf("%q is %q, want %s", cell, got, e.status)
			}
		}
	}
}

func TestStatus(t *testing.T) {
	for want, cells := range map[string]string{
		event.RowImplemented: "✔️ Yes|DONE|Pass (0 failed)|❌ implemented|已实现|✅ 已通过|100%|implemented, not tested|Ｙｅｓ|✅ no issues|12/12 tests pass|" +
			"Built and tested|Done in v1.2|✅ Ready|已完成开发|100% done|✅ Login works",
		event.RowPartial: "🚧 Partial|partially implemented|not fully supported|✅ 部分实现|A implemented; B pending|Done (in part)|60%|架构完整，体验层缺失|" +
			"✅ almost done|nearly complete|80% done|3 of 5 done|完成 80%|working on it|正在实现|Yes but slowly",
		event.RowDesignOnly: "design-only|🔲 待实现|🚧 设计中|to be implemented|计划支持|TODO|Ready to start|will be built and released|needs to be done|即将完成|done soon|✅ soon",
		event.RowMissing:    "❌ No|✅ not implemented|not yet implemented|Fail|未实现|不支持|❌ 空桩|未通过|will not be supported|far from complete|0% done|[ ] Done",
		event.RowUnknown: "|Not Needed|N/A|x|-|?|passport|通过配置文件调整参数|Ready|done?|should be done|was done|Complete rewrite|spec done|" +
			"Available upon request|pretend it passes|done when merged|accepted|完成度低|no issues",
	} {
		for cell := range strings.SplitSeq(cells, "|") {
			if got := legend(nil).status(cell); got != want {
				t.Errorf("%q is %s, want %s", cell, got, want)
			}
		}
	}
}
