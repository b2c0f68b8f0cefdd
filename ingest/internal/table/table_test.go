package table

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"clearai/ingest/event"
	"clearai/ingest/internal/lines"
)

// open reads a file that was named directly. It gives the reason when the file is refused.
func open(t testing.TB, name, text string) (table *event.Table, problems []string) {
	t.Helper()
	in := lines.FromBytes(name, []byte(text))
	in.Direct = true
	if h, ok := sniff(in); !ok || h.Unsupported != "" {
		return nil, []string{h.Unsupported}
	}
	if err := read(in, func(e *event.Event) error {
		if e.Kind == event.KindProblem {
			problems = append(problems, fmt.Sprint(e.Line, ": ", e.Text))
		} else if e.Table != nil {
			table = e.Table
		}
		return nil
	}); err != nil {
		t.Fatal(err)
	}
	return table, problems
}

// outline gives a row as "id|group|title|status|anchors".
func outline(r event.Row) string {
	return strings.Join([]string{r.ID, r.Group, r.Title, r.Status, anchorsText(r.Anchors)}, "|")
}

func expectRows(t *testing.T, name, text string, want ...string) *event.Table {
	t.Helper()
	table, problems := open(t, name, text)
	if table == nil || len(problems) > 0 {
		t.Fatalf("%s was not read in full: %q", name, problems)
	}
	var got []string
	for _, r := range table.Rows {
		got = append(got, outline(r))
	}
	if !slices.Equal(got, want) {
		t.Errorf("%s:\n got %s\nwant %s", name, strings.Join(got, "\n     "), strings.Join(want, "\n     "))
	}
	return table
}

const jsonTable = `{
  "schema": "clearai-truth-table/1",
  "mechanisms": [
    {"id": "ramp", "name": "升温限速", "name_en": "Ramp limit", "layer": "harness", "status": "implemented",
     "hardness": "hard", "blocks_execution": true, "known_mismatch": null, "colour": "red",
     "source": {"code": "src/ramp.js:12 limitRamp; checkRate", "tests": "test/a.mjs, test/b.mjs(冷; 热)", "docs": "—", "prompt": "kiln/loop"}},
    {"id": "soak", "name": "保温", "status": "experimental-ish", "known_mismatch": "The docs say 10; the code waits 12."}
  ]
}`

const yamlTable = `title: Kiln
rows:
  - id: 1.10
    title: Ramp limit
    status: implemented
    code: [src/ramp.go Limit, src/rate.go]
    check: go test ./...
  - title: Soak
    status: planned
`

const markdownTable = `# Kiln

## Firing

| Feature | Status | Code |
|---|:-:|---|
| Ramp limit | ✅ Done | ` + "`src/ramp.go` `Limit`" + ` |
| Soak | Planned | |
`

func TestJSON(t *testing.T) {
	table := expectRows(t, "any.name", jsonTable,
		"ramp|harness|Ramp limit|implemented|src/ramp.js(limitRamp) src/ramp.js(checkRate) test/a.mjs test/b.mjs", "soak||保温|partial|")
	ramp, soak := table.Rows[0], table.Rows[1]
	if ramp.Line != 4 || soak.Line != 7 || ramp.Enforcement != "hard" || ramp.Blocks != "yes" || ramp.Mismatch != "" || soak.Mismatch == "" || soak.RawStatus != "experimental-ish" {
		t.Errorf("rows = %+v", table.Rows)
	}
	for _, want := range []event.Field{{Name: "colour", Value: "red"}, {Name: "known_mismatch", Role: event.FieldMismatch}, {Name: "source.prompt", Value: "kiln/loop"}} {
		if !slices.Contains(ramp.Fields, want) {
			t.Errorf("field %v was not kept", want)
		}
	}
}

func TestYAML(t *testing.T) {
	table := expectRows(t, "t.yaml", yamlTable, "1.10||Ramp limit|implemented|src/ramp.go(Limit) src/rate.go", "||Soak|design-only|")
	if r := table.Rows[0]; table.Title != "Kiln" || r.Line != 3 || !slices.Equal(r.Cites, []event.Cite{{Kind: "check", Text: "go test ./..."}}) {
		t.Errorf("table = %+v", table)
	}
	expectRows(t, "t.yaml", "base: &b {status: partial, group: G}\nrows:\n  a:\n    <<: *b\n  b:\n    <<: *b\n    status: no\n", "a|G|a|partial|", "b|G|b|missing|")
}

func TestSavedAsPeopleSaveThem(t *testing.T) {
	replace := func(pairs ...string) func(string) string { return strings.NewReplacer(pairs...).Replace }
	variants := map[string]func(string) string{
		"CRLF":         replace("\n", "\r\n"),
		"CR":           replace("\n", "\r"),
		"BOM":          func(s string) string { return "\uFEFF" + s },
		"fence":        func(s string) string { return "```text\n" + s + "\n```\n" },
		"no-break":     replace(": ", ":\u00a0", " |", "\u00a0|"),
		"no last end":  strings.TrimSpace,
		"blank lines":  replace("\n", "\n\n"),
		"trailing":     replace("\n", "  \n"),
		"letter case":  replace("status", "STATUS", "Status", "STATUS", "implemented", "Implemented", "Done", "DONE", "rows", "Rows"),
		"spacing":      replace(" | ", "|", `": `, `"  :  `, "status: ", "status:    "),
		"empty rows":   replace("| Soak", "| | | |\n| Soak", "  - title: Soak", "  -\n  - title: Soak", `{"id": "soak"`, `{}, null, {"id": "soak"`),
		"title above":  replace("| Feature", "Our features:\n| Feature", "title: Kiln\n", "# Promises\n---\ntitle: Kiln\n"),
		"short rule":   replace("|---|:-:|---|", "|--|"),
		"no rule":      replace("|---|:-:|---|\n", ""),
		"title inside": replace("| Feature | Status | Code |\n|---|:-:|---|", "| Promises | | |\n|---|---|---|\n| Feature | Status | Code |"),
	}
	for name, clean := range map[string]string{"t.json": jsonTable, "t.yaml": yamlTable, "t.md": markdownTable} {
		table, _ := open(t, name, clean)
		var want []string
		for _, r := range table.Rows {
			want = append(want, outline(r))
		}
		for kind, change := range variants {
			t.Run(name+"/"+kind, func(t *testing.T) { expectRows(t, name, change(clean), want...) })
		}
	}
}

const sheet = "id,title,status,code,check\nramp,\"Ramps, slowly\",Done,src/ramp.go Limit,go test ./...\nsoak,\"Soaks\nfor an hour\",Planned,,\n"

func TestSheets(t *testing.T) {
	tabs := strings.NewReplacer(", ", ", ", ",", "\t").Replace(sheet)
	semicolons := strings.NewReplacer(", ", ", ", ",", ";", "\n", "\r\n").Replace(sheet)
	for name, text := range map[string]string{
		"t.csv": sheet, "t.tsv": tabs, "stdin": sheet, "hint.csv": "sep=;\r\n" + semicolons,
		"titled.csv": "\uFEFFKiln, as built;;\r\n;;\r\n" + semicolons + ";;;;\r\n",
	} {
		table := expectRows(t, name, text, "ramp||Ramps, slowly|implemented|src/ramp.go(Limit)", "soak||Soaks\nfor an hour|design-only|")
		if want := []event.Cite{{Kind: "check", Text: "go test ./..."}}; !slices.Equal(table.Rows[0].Cites, want) {
			t.Errorf("%s cites %v", name, table.Rows[0].Cites)
		}
	}
}

func TestTheOrderOfColumnsMeansNothing(t *testing.T) {
	expectRows(t, "t.csv", "Notes,Status,Sub-feature,Feature\nslow,Done,--gas,fire\n", "||fire --gas|implemented|")
	expectRows(t, "t.csv", "Status,Title,ID\nDone,Cafe\u0301,a\n", "a||Café|implemented|")
}

func TestShapesThatAreNotOurs(t *testing.T) {
	expectRows(t, "map.json", `{"Ramp-Up": "done", "soak": false}`, "Ramp-Up||Ramp-Up|implemented|", "soak||soak|missing|")
	expectRows(t, "sprint.yaml", "project: kiln\nstories:\n  1-ramp: done\n  1-retro: optional\n  2-soak: review\n",
		"1-ramp|stories|1-ramp|implemented|", "1-retro|stories|1-retro|unknown|", "2-soak|stories|2-soak|partial|")
	expectRows(t, "list.json", `[{"category": "heat", "description": "Ramps", "passes": true}, {"description": "Soaks", "passes": false}]`,
		"|heat|Ramps|implemented|", "||Soaks|missing|")
	expectRows(t, "epics.json", `{"epics": [{"name": "Heat", "stories": [{"id": "S1", "title": "Ramps", "done": true}]}]}`, "S1|epics › Heat › stories|Ramps|implemented|")
	expectRows(t, "parts.yaml", "title: Kiln\n---\nrows: [{id: a, status: done}]\n---\n- {id: b, status: no}\n---\nid: c\nstatus: planned\n",
		"a||a|implemented|", "b||b|missing|", "c||c|design-only|")
}

func TestARepeatedHeadingIsToldByTheOneAbove(t *testing.T) {
	table, _ := open(t, "t.md", "# Kiln\n## Gas\n### Heat\n- [x] Ramp\n## Wood\n### Heat\n- [ ] Ramp\n### Door\n- [ ] Lock\n")
	var got []string
	for _, r := range table.Rows {
		got = append(got, r.Outer)
	}
	if !slices.Equal(got, []string{"Gas", "Wood", ""}) {
		t.Errorf("got %q", got)
	}
}

func TestColourCodesShiftNoColumn(t *testing.T) {
	const page = "\x1b[1m| ID | Feature | Status |\x1b[0m\n|---|---|---|\n\x1b[1;32m| a | Ramps | \x1b[4mdone |\x1b(B\x1b[m\n"
	expectRows(t, "truth-table.md", page, "a||Ramps|implemented|")
}

func TestFaultsAreNamed(t *testing.T) {
	for _, c := range [][3]string{
		{"truth-table.json", "{\"rows\": [\n{\"id\": \"a\"},\n]}", "line 3: not valid JSON"},
		{"truth-table.json", "Kiln\n{}", "nothing may stand before"},
		{"truth-table.json", `{"schema": 1}`, `no list of "rows"`},
		{"truth-table.json", strings.Repeat("[", 99) + strings.Repeat("]", 99), "nested more than"},
		{"truth-table.yaml", "rows:\n  - id: a\n    title: Note: this\n", "line 3: not valid YAML"},
		{"truth-table.yaml", "rows:\n  - id: a\n    staus: done\n", `2: this row has no "status"`},
		{"truth-table.yaml", "rows:\n  - just words\n", "2: this row is left out"},
		{"truth-table.yaml", "rows: &a [*a]\n", "nested more than"},
		{"truth-table.yaml", "rows:\n  - id: a\n    status: implemnted\n", `3: the status "implemnted" is not understood`},
		{"promises.yaml", "rows:\n  a: done\n  b: dun\n", `3: the status "dun" is not understood`},
		{"truth-table.yaml", "rows:\n  - {id: caf\xe9, status: done}\n", "line 2: it is not UTF-8"},
		{"truth-table.csv", "id,status\n", "no row with a name"},
		{"truth-table.csv", "p,q\n1,0\n", "no header with a status column"},
		{"truth-table.csv", "id,status\n\"a,done\nb,planned\n", "line 2: a quotation mark is opened and not closed"},
		{"truth-table.csv", "title,status\nRamp, soak,done\n", "line 2: it has more values than the header"},
		{"truth-table.md", "# Gates\n\n| p | q |\n|-|-|\n| T | F |\n", "no table with a status column"},
		{"truth-table.md", markdownTable + "<<<<<<< HEAD\n=======\n>>>>>>> b\n", "line 9: it holds the markers of an unfinished git merge"},
		{"truth-table.md", markdownTable + strings.Repeat("| a | Done |\n", maxRows), "more than 50000 rows"},
		{"truth-table.md", strings.Repeat(strings.Repeat("x", 1<<20)+"\n", 17), "larger than 16 MiB"},
	} {
		if _, problems := open(t, c[0], c[1]); !strings.Contains(strings.Join(problems, "\n"), c[2]) {
			t.Errorf("%.60q: got %q, want %q", c[1], problems, c[2])
		}
	}
}

func TestOnlyTablesAreTakenFromFolders(t *testing.T) {
	for _, c := range []struct {
		name, text string
		want       bool
	}{
		{"old.json", jsonTable, true}, {"promises.yml", yamlTable, true}, {"FEATURES.md", markdownTable, true},
		{"README.md", "# Status\n\n- [x] write\n- [ ] read\n", false},
		{"api.json", `{"items": [{"id": 1, "status": "ok"}]}`, false},
		{"orders.csv", sheet, false}, {"Truth_Table.csv", sheet, true}, {"truth_table.py", "status = 1", false},
		{"truth-table.test.mjs", "test('status')", false}, {"truth-table.schema.json", `{"type": "object"}`, false},
	} {
		if _, got := sniff(lines.FromBytes(c.name, []byte(c.text))); got != c.want {
			t.Errorf("%s taken = %v", c.name, got)
		}
	}
}

var pages = []struct {
	name, text string
	want       []string
}{
	{"grid", "`+` means it is supported, `-` means it is not supported, `N/A` means it is not applicable.\n\n## Ovens\n" +
		"| Feature | Optional | Gas | Wood |\n|-|-|-|-|\n| [Heat](h.md) | Optional | Gas | Wood |\n| Ramp | X | + | [-][why] |\n| Soak | | N/A | |\n",
		[]string{"|Ovens › Heat|Ramp (Gas)|implemented|", "|Ovens › Heat|Ramp (Wood)|missing|", "|Ovens › Heat|Soak (Gas)|unknown|", "|Ovens › Heat|Soak (Wood)|unknown|"}},
	{"a link heads a part of a grid", "| Feature | Gas | Wood |\n|-|-|-|\n| [Heat](https://example.org) | | |\n| Ramp | + | - |\n",
		[]string{"|Heat|Ramp (Gas)|implemented|", "|Heat|Ramp (Wood)|missing|"}},
	{"dash for nothing", "| Feature | Status |\n|-|-|\n| Ramp | - |\n| Soak | Yes |\n", []string{"||Ramp|unknown|", "||Soak|implemented|"}},
	{"checklist", "### kiln\n* **fire** - the main command\n    * [x] ramp\n      by the hour\n        * [ ] in `°F`\n* [X] cool\n* [link](a.md)\n```\n- [ ] code\n```\n",
		[]string{"|kiln › fire|ramp by the hour|implemented|", "|kiln › fire › ramp by the hour|in °F|missing|", "|kiln|cool|implemented|"}},
	{"Chinese with a legend", "图例：✅ 已通过 🟡 部分通过 ⏳ 未开始\n\n| 模块 | 功能 | 当前状态 | 证据路径 |\n|-|-|-|-|\n" +
		"| 控温 | **升温** | ✅ | `tests/test_ramp.py::test_limit`；人工确认 |\n| | 保温 | ⏳ | — |\n",
		[]string{"|控温|升温|implemented|tests/test_ramp.py(test_limit) ?", "|控温|保温|missing|"}},
	{"legend as a table", "| Symbol | Meaning |\n|-|-|\n| ⚠️ | Planned |\n| ❌ | Removed |\n\n| Status | Count |\n|-|-|\n| Done | 4 |\n\nItem | State\n-|-\nRamp | ⚠\nSoak | ❌\n",
		[]string{"||Ramp|design-only|", "||Soak|removed|"}},
	{"ticks are no legend", "- ✅ Removed the old timer\n- ❌ Done button flickers\n\n| Feature | Status |\n|-|-|\n| Ramp | ✅ |\n", []string{"||Ramp|implemented|"}},
	{"traceability", "| Requirement ID | Design Docs | Implementation Areas | Tests | Status |\n|-|-|-|-|-|\n" +
		"| FR-1..3 | plan.md, heat specs | ui/page.py, page controller | tests (TBD) | list view; editing pending |\n",
		[]string{"FR-1..3||FR-1..3|partial|plan.md ui/page.py"}},
	{"soul map", "| Principle | Surface / code | Tests / status |\n|-|-|-|\n" +
		"| Never overheat | `src/guard.js` (`LIMITS`, `ctx.stop()`); host alarm/relay; `cool()` | `test/guard.mjs`; implemented for gas. The wood kiln and its door are not. |\n",
		[]string{"||Never overheat|partial|src/guard.js(LIMITS,ctx,stop) ? ? test/guard.mjs"}},
	{"known gaps", "# Known gaps\n\n## Not built\n\n- **A door sensor.** None yet.\n\n  More on that.\n- ~~**A timer.**~~ Shipped.\n\n## 只验到写明的深度\n\n- **冷却。** 只测过一次。\n\n## Structural limits\n\n- **One kiln.** By design.\n",
		[]string{"|Not built|A door sensor|missing|", "|Not built|A timer|implemented|", "|只验到写明的深度|冷却|partial|", "|Structural limits|One kiln|unknown|"}},
	{"a space in a link", "| Feature | Status | Code |\n|-|-|-|\n| Ramp | ✅ | [here](gas%20kiln/ramp.go) |\n", []string{"||Ramp|implemented|? gas kiln/ramp.go"}},
	{"a status that is struck out", "| Feature | Status |\n|-|-|\n| Ramp | ~~done~~ |\n| Soak | ~~planned~~ done |\n", []string{"||Ramp|unknown|", "||Soak|implemented|"}},
	{"evidence only", "| Criterion | Evidence |\n|-|-|\n| Ramps slowly | [the test](../test/ramp.test.js) and `npm test` |\n", []string{"||Ramps slowly|implemented|../test/ramp.test.js"}},
	{"finer rows", "| Command | Sub-feature | Status |\n|-|-|-|\n| `fire` | — | ✅ |\n| `fire` | `--slow` | ❌ |\n| | --fast | ✅ |\n",
		[]string{"||fire|implemented|", "||fire --slow|missing|", "||fire --fast|implemented|"}},
	{"repeated titles", "| Feature | Owner | Fuel | Status | Notes |\n|-|-|-|-|-|\n| Ramp | a | gas | ✅ | x |\n| Ramp | b | wood | ❌ | y |\n| Soak | a | gas | ✅ | |\n",
		[]string{"||Ramp gas|implemented|", "||Ramp wood|missing|", "||Soak|implemented|"}},
	{"links", "| Feature | Status | Notes |\n|-|-|-|\n| [Ramp](#ramp) | ✅ | [demo](../demo/a%20b.go#L3), [named][n], ![i](i.png), [web](https://example.org/a.go), `[x](y.go)` |\n\n- [x] [Soak](soak.md)\n\n[n]: /src/n.go\n",
		[]string{"||Ramp|implemented|../demo/a b.go src/n.go", "||Soak|implemented|soak.md"}},
	{"numbered record", "# Record\n\n## R1. It starts\n\n## R2b — It stops\n\n## Results\n", []string{"R1||It starts|implemented|", "R2b||It stops|implemented|"}},
	{"pipes and markup", "| # | Name | Status |\n|-|-|-|\n| 1 | `a|b` and c \\| d | _done_ |\n| 2 | count(*) in __init__.py<br>Vec<T> | <b>No</b> |\n",
		[]string{"||a|b and c | d|implemented|", "||count(*) in __init__.py Vec<T>|missing|"}},
}

func TestHandWrittenPages(t *testing.T) {
	for _, page := range pages {
		t.Run(page.name, func(t *testing.T) { expectRows(t, "page.md", page.text, page.want...) })
	}
}

const generatedPage = "# 窑\n\n> 本文件由 `truth-table.json` 生成。\n\n## 总表\n\n| id | 机制 | 层 | 状态 | 强度 | 阻断执行 | 代码位置 |\n|-|-|-|-|-|-|-|\n" +
	"| `ramp` | 升温限速 | Harness | 已实现 | 硬边界 | 是 | `src/ramp.js limitRamp` |\n\n## 逐条明细\n\n### `ramp` · 升温限速\n\n" +
	"- **层**：Harness · **状态**：已实现 · **强度**：硬边界\n- **代码**：src/ramp.js limitRamp; checkRate\n- **测试**：test/a.mjs · **配置**：—\n- **已知不符**：文档说 10 · **实际** 12\n"

func TestGeneratedPage(t *testing.T) {
	table := expectRows(t, "truth-table.zh-CN.md", generatedPage, "ramp|Harness|升温限速|implemented|src/ramp.js(limitRamp) src/ramp.js(checkRate) test/a.mjs")
	if r := table.Rows[0]; !table.Generated || r.Mismatch != "文档说 10 · **实际** 12" || r.Enforcement != "hard" || r.Blocks != "yes" || len(table.Restated) != 1 {
		t.Errorf("table = %+v", table)
	}
}

func FuzzTable(f *testing.F) {
	for _, seed := range []string{jsonTable, yamlTable, markdownTable, generatedPage, sheet, "a: done\n---\n- {id: b, passes: true}", " `"} {
		f.Add(seed)
	}
	for _, page := range pages {
		f.Add(page.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, name := range []string{"truth-table.json", "truth-table.yaml", "truth-table.md", "truth-table.csv"} {
			table, _ := open(t, name, text)
			if again, _ := open(t, name, text); !reflect.DeepEqual(table, again) {
				t.Fatal("two readings differ")
			}
			if table == nil {
				continue
			}
			for _, r := range table.Rows {
				if r.Title == "" || r.Status == "" || r.Line < 1 || !utf8.ValidString(outline(r)) {
					t.Fatalf("%s gave the row %+v", name, r)
				}
			}
		}
	})
}
