package main

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode"

	"clearai/fold"
	"clearai/fold/ledger"
	"clearai/templates/labels"
)

func hasChinese(s string) bool {
	return strings.ContainsFunc(s, func(r rune) bool { return unicode.Is(unicode.Han, r) })
}

// withoutSentences returns a ledger's JSON but for the fields that may hold the
// fold's own words. A claim's text is always a quotation, so it stays.
func withoutSentences(t *testing.T, l *ledger.Ledger) string {
	t.Helper()
	var strip func(parent string, v any)
	strip = func(parent string, v any) {
		switch v := v.(type) {
		case []any:
			for _, element := range v {
				strip(parent, element)
			}
		case map[string]any:
			for key, value := range v {
				worded := slices.Contains([]string{"reason", "message", "title", "basis", "note"}, key) ||
					parent == "details" && key == "value" || parent == "items" && key == "text" || parent == "tasks" && key == "result"
				if strip(key, value); worded {
					v[key] = ""
				}
			}
		}
	}
	var tree any
	data, err := json.Marshal(l)
	if err != nil || json.Unmarshal(data, &tree) != nil {
		t.Fatal("the ledger is not JSON", err)
	}
	strip("", tree)
	data, _ = json.MarshalIndent(tree, "", " ")
	return string(data)
}

func TestChineseChangesOnlyTheSentences(t *testing.T) {
	p := demoProject(t)
	en, zh := p.ledger(""), p.ledger("--lang zh")
	p.expectSameFiles(map[string]string{"ledger": withoutSentences(t, zh)}, map[string]string{"ledger": withoutSentences(t, en)})
	for i, c := range zh.Claims {
		if !hasChinese(c.Reason) || c.Reason == en.Claims[i].Reason {
			t.Errorf("a reason is not translated: %s", c.Reason)
		}
	}
	for i, f := range zh.Findings {
		if !hasChinese(f.Message) || f.Message == en.Findings[i].Message {
			t.Errorf("a finding is not translated: %s", f.Message)
		}
	}
}

func TestEveryRuleIsTranslated(t *testing.T) {
	for _, rule := range fold.Rules() {
		if !hasChinese(labels.Chinese.Text("summary."+rule.Name)) || !hasChinese(labels.Chinese.Text("advice."+rule.Name)) {
			t.Errorf("templates/labels/rules.txt lacks the summary or the advice of %s", rule.Name)
		}
	}
}

func TestOneCacheServesBothLanguages(t *testing.T) {
	p := demoProject(t)
	chinese := p.expect(0, "fold --lang zh").stdout
	p.expectSameFiles(map[string]string{"en": p.expect(0, "fold").stdout, "zh": p.expect(0, "fold --lang zh").stdout},
		map[string]string{"en": p.expect(0, "fold --no-cache").stdout, "zh": chinese})
}

func TestReleasesAreNotedInTheLanguageAskedFor(t *testing.T) {
	p := newProject(t)
	for i, status := range []string{"partial", "implemented"} {
		p.put("truth-table.yaml", "rows:\n- {id: a, title: A, status: "+status+"}\n")
		hash := p.commit(status)
		p.put(".git/refs/tags/v"+strconv.Itoa(i), hash+"\n")
	}
	p.expect(0, "fold", "The status rose from partial to implemented.")
	p.expect(0, "fold --lang zh", "状态从“部分实现”升为“已实现”。")
}

func TestASiteIsVerifiedInItsOwnLanguage(t *testing.T) {
	p := demoProject(t)
	p.expect(0, "build -o en")
	p.expect(0, "build -o zh --lang zh")
	en, zh := slices.Sorted(maps.Keys(p.files(p.path("en")))), slices.Sorted(maps.Keys(p.files(p.path("zh"))))
	if !slices.Equal(en, zh) {
		t.Errorf("the files differ by language:\n%v\n%v", en, zh)
	}
	english := p.expect(0, "verify en").stdout
	if chinese := p.expect(0, "verify zh").stdout; chinese != english {
		t.Errorf("verify says\n%s\nof the Chinese site, and of the English one\n%s", chinese, english)
	}
	p.put("clearai.yaml", p.files(p.dir)["clearai.yaml"]+"\nlang: zh\n")
	p.expect(0, "verify en", english)
}

func TestCheckAndDiffFollowTheProjectsLanguage(t *testing.T) {
	p := newProject(t)
	p.put("clearai.yaml", "lang: zh\n")
	p.put("truth-table.yaml", "rows:\n- {id: a, title: A, status: implemented, anchors: [gone.go]}\n")
	p.put("new.yaml", "rows:\n- {id: a, title: A, status: partial, anchors: [gone.go]}\n")
	p.expect(1, "check", "行“a”自述为“已实现”，但 gone.go 不存在。", "如果代码移动了，请更正锚点")
	p.expect(0, "diff truth-table.yaml new.yaml --format json", "状态从“已实现”降为“部分实现”。")
}
