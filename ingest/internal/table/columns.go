package table

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"clearai/ingest/plaintext"
)

// headerRole guesses what a column is for from its canonical name.
func headerRole(name string) role {
	words := strings.FieldsFunc(name, func(r rune) bool { return r < utf8.RuneSelf && !plaintext.IsWordByte(byte(r)) || r == '_' })
	has := func(list plaintext.Words) bool {
		return list.Any(words)
	}
	switch r := keyRole(keyOf(name)); {
	case r == roleMismatch, r == roleEnforcement, r == roleBlocks:
		return r
	case plaintext.Words("# no no. nr 序号").Has(name):
		return roleOrdinal
	case has("id ids") || plaintext.ContainsAny(name, "编号") || strings.HasSuffix(name, "id") && !isASCII(name):
		return roleID
	case isFiner(name):
		return roleQualifier
	case has("expected") || plaintext.ContainsAny(name, "预期", "期望"):
		return roleOther
	case has("status state result verdict outcome progress") || plaintext.ContainsAny(name, "状态", "结论", "结果", "进度", "完成度", "情况"):
		return roleStatus
	case has("mismatch mismatches discrepancy") || plaintext.ContainsAny(name, "不符", "不一致"):
		return roleMismatch
	case has("evidence proof verification verified") || plaintext.ContainsAny(name, "证据", "验证方式"):
		return roleEvidence
	case has("test tests") || plaintext.ContainsAny(name, "测试", "用例"):
		return roleTest
	case has("code implementation source file files location path anchor anchors where") || plaintext.ContainsAny(name, "代码", "位置", "文件", "源码", "路径", "落点") || name == "实现":
		return roleCode
	case has("doc docs documentation") || plaintext.ContainsAny(name, "文档"):
		return roleDoc
	case plaintext.Words("layer area category group module component section phase 层 模块 分类 类别 分组 阶段 领域").Has(name):
		return roleGroup
	case has("feature features mechanism requirement criterion criteria principle capability promise title name item") ||
		plaintext.ContainsAny(name, "功能", "特性", "能力", "机制", "验收项", "需求", "名称", "原则", "项目", "检查项"):
		return roleTitle
	}
	return roleOther
}

// isFiner reports whether a column's name says that it divides another's cells.
func isFiner(name string) bool {
	name = strings.TrimSuffix(strings.ReplaceAll(keyOf(name), "_", ""), "s")
	finer, isSub := strings.CutPrefix(name, "sub")
	return isSub && plaintext.Words("feature command item task function capability type requirement").Has(finer) ||
		plaintext.Words("variant option flag 子功能 子特性 子项 子命令 子任务 二级功能 细项").Has(name)
}

// layout is what each column of a table is for.
type layout struct {
	names []string // as written
	keys  []string // as the names of fields
	roles []role
	// statuses are the columns that hold one. A grid has one for each
	// implementation; a record of evidence has none.
	statuses []int
	title    int
}

// layOut reads a table's header, and its cells where the header does not tell.
func layOut(rows []tableLine, l legend) layout {
	t := layout{title: -1}
	for _, header := range rows[0].cells {
		name := strings.TrimRight(plain(header), ":：")
		t.names, t.roles = append(t.names, name), append(t.roles, headerRole(canonical(name)))
		t.keys = append(t.keys, cmp.Or(keyOf(name), "column"))
	}
	t.findStatuses(rows[1:], l)
	hasID := false
	for i, r := range t.roles {
		switch {
		case slices.Contains(t.statuses, i):
			t.roles[i] = roleStatus
		case r == roleID && !hasID && (i < 2 || t.keys[i] == "id"):
			hasID = true
		case r == roleID, r == roleStatus:
			t.roles[i] = roleOther
		}
	}
	t.findTitle()
	for i, r := range t.roles {
		cited := keyRole(t.keys[i])
		switch {
		case r != roleOther:
		case t.describes(i):
			t.roles[i] = roleDescribing
		case t.isAfterStatus(i) && (cited == roleCheck || cited == roleClaim || cited == roleFact): // further left, "Check" is what is checked
			t.roles[i] = cited
		}
	}
	return t
}

func (t *layout) isAfterStatus(column int) bool { return len(t.statuses) > 0 && column > t.statuses[0] }

// describes reports whether a column may say what a row is about, and not how
// it is doing: a change there makes it another row.
func (t *layout) describes(column int) bool {
	name := canonical(t.names[column])
	switch {
	case column < t.title, isRemark(name) && !plaintext.Words("description 描述").Has(name):
		return false
	case plaintext.ContainsAny(name, "owner", "assignee", "priority", "date", "since", "updated", "effort", "optional", "required", "负责", "优先级", "日期", "时间"):
		return false
	}
	return !t.isAfterStatus(column) || plaintext.Words("platform os version target backend mode 平台 版本").Has(name)
}

// findStatuses picks the column that is named as the status or, with none, those that hold statuses.
func (t *layout) findStatuses(body []tableLine, l legend) {
	most := -1
	for i, r := range t.roles {
		if r != roleStatus {
			continue
		}
		known, _, _ := t.countStatuses(body, i, l)
		// A later column must be far better to take the place.
		if (known > 0 || plaintext.ContainsAny(canonical(t.names[i]), "status", "状态")) && known > 2*most {
			t.statuses = []int{i}
			most = known
		}
	}
	for i, r := range t.roles {
		name := canonical(t.names[i])
		if most >= 0 || r == roleBlocks || r == roleQualifier || plaintext.ContainsAny(name, "optional", "required", "mandatory", "default", "可选", "必需", "必须", "必填", "默认") {
			continue
		}
		_, short, filled := t.countStatuses(body, i, l)
		if short > 0 && short*10 >= filled*6 && (i > 0 || len(t.roles) > 1 && name == "") {
			t.statuses = append(t.statuses, i)
		}
	}
}

// countStatuses counts a column's cells that state a status, those of them that
// are short, and all that are filled.
func (t *layout) countStatuses(body []tableLine, column int, l legend) (known, short, filled int) {
	repeats := map[string]int{}
	for _, row := range body {
		repeats[row.cell(column)]++
	}
	for cell, n := range repeats {
		text := plain(cell)
		if strings.Trim(text, "-—–?") == "" && l[text] == "" || text == t.names[column] {
			continue
		}
		filled += n
		if l.recognise(text) == "" {
			continue
		}
		known += n
		if utf8.RuneCountInString(text) <= 24 {
			short += n
		}
	}
	return known, short, filled
}

// findTitle picks the first column that is named as a title; failing that, the
// first one, which may have been taken for a group or a place.
func (t *layout) findTitle() {
	t.title = slices.Index(t.roles, roleTitle)
	first := slices.IndexFunc(t.roles, func(r role) bool { return r != roleID && r != roleOrdinal && r != roleStatus })
	finer := slices.Index(t.roles, roleQualifier)
	switch {
	case t.title >= 0 || first < 0:
	case finer == first:
		t.title = first
	case finer > first && t.roles[finer-1] != roleStatus:
		t.title = finer - 1
	case slices.Contains(t.roles, roleID):
		if i := slices.Index(t.roles, roleOther); i >= 0 && !plaintext.ContainsAny(canonical(t.names[i]), "note", "comment", "remark", "备注") {
			t.title = i
		}
	case t.roles[first] == roleGroup && first+1 < len(t.roles) && t.roles[first+1] == roleOther && !isRemark(t.names[first+1]):
		t.title = first + 1
	default:
		t.title = first
	}
	for i, r := range t.roles {
		if i == t.title {
			t.roles[i] = roleTitle
		} else if r == roleTitle {
			t.roles[i] = roleOther
		}
	}
}

func isRemark(name string) bool {
	return plaintext.ContainsAny(canonical(name), "note", "comment", "remark", "description", "detail", "说明", "备注", "描述")
}
